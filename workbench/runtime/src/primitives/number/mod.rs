//! Primitives on numbers. The arithmetic itself is [`Number`]'s: these check arguments and
//! word errors.

use std::cmp::Ordering;

use wb_datum::{ArithmeticError, Number};

use crate::{Error, Exn, FromValue, Value};

pub(super) mod arithmetic;
pub(super) mod bits;
pub(super) mod convert;
pub(super) mod fixnum;
pub(super) mod flonum;
pub(super) mod functions;
pub(super) mod int32;
pub(super) mod int63;
pub(super) mod random;

/// Declares argument types for the numbers that satisfy a contract.
macro_rules! number_contracts {
    ($($name:ident: $expected:literal, $test:expr;)*) => {$(
        #[doc = concat!("A number that satisfies `", $expected, "`.")]
        pub(crate) struct $name(pub Number);

        impl<'v> FromValue<'v> for $name {
            const EXPECTED: &'static str = $expected;
            #[inline(always)]
            fn from_value(value: Value<'v>) -> Option<Self> {
                value.as_number().filter($test).map($name)
            }
        }

        impl From<$name> for Number {
            #[inline(always)]
            fn from(checked: $name) -> Number {
                checked.0
            }
        }
    )*};
}

number_contracts! {
    Real: "real?", |_| true;
    Rational: "rational?", Number::is_finite;
    Integer: "integer?", Number::is_integer;
    ExactInteger: "exact-integer?", Number::is_exact_integer;
}

impl From<ArithmeticError> for Error {
    fn from(error: ArithmeticError) -> Error {
        match error {
            ArithmeticError::DivisionByZero => Error::new(Exn::DivideByZero, "division by zero"),
            ArithmeticError::TooLarge => {
                wb_limits::Stop::NumberSize(wb_limits::current().number_size).into()
            }
            ArithmeticError::Complex => Error::new(
                Exn::Unsupported,
                "the result is complex, and wb does not have complex numbers",
            ),
        }
    }
}

/// Whether `holds` accepts the order of each item and the next. Unordered items fail.
#[inline]
pub(super) fn is_chain<T>(
    first: T,
    rest: impl Iterator<Item = T>,
    compare: impl Fn(&T, &T) -> Option<Ordering>,
    holds: impl Fn(Ordering) -> bool,
) -> bool {
    let mut previous = first;
    for item in rest {
        if !compare(&previous, &item).is_some_and(&holds) {
            return false;
        }
        previous = item;
    }
    true
}

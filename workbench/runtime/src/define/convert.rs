//! Rust types as arguments and results.

use std::marker::PhantomData;

use wb_datum::{Number, Symbol};

use crate::{Arity, Cx, Result, Root, Value};

/// A Rust type that some values convert to.
pub trait FromValue<'v>: Sized {
    /// The contract that those values satisfy, such as `pair?`.
    const EXPECTED: &'static str;

    /// The same, for a type that cannot give it as a constant.
    fn expected() -> &'static str {
        Self::EXPECTED
    }

    /// Converts `value`, if it satisfies the contract.
    fn from_value(value: Value<'v>) -> Option<Self>;
}

/// A Rust type that converts to a value.
pub trait IntoValue<'v> {
    /// Converts it.
    fn into_value(self, cx: Cx<'v>) -> Value<'v>;
}

impl<'v> Cx<'v> {
    /// Converts `value`, or reports a contract violation.
    #[inline(always)]
    pub fn expect<T: FromValue<'v>>(self, value: Value<'v>) -> Result<T> {
        match T::from_value(value) {
            Some(converted) => Ok(converted),
            None => Err(self.wrong_type(T::expected(), value)),
        }
    }

    /// Converts Rust data to a value.
    #[inline(always)]
    pub fn value(self, data: impl IntoValue<'v>) -> Value<'v> {
        data.into_value(self)
    }
}

macro_rules! from_value {
    ($($(#[$doc:meta])* $type:ty, $expected:literal, |$value:ident| $convert:expr;)*) => {$(
        $(#[$doc])*
        impl<'v> FromValue<'v> for $type {
            const EXPECTED: &'static str = $expected;
            #[inline(always)]
            fn from_value($value: Value<'v>) -> Option<Self> {
                $convert
            }
        }
    )*};
}

from_value! {
    Value<'v>, "any/c", |value| Some(value);
    /// Anything but `#f` is true.
    bool, "any/c", |value| Some(value.is_true());
    char, "char?", |value| value.as_char();
    u8, "byte?", |value| value.as_index()?.try_into().ok();
    i64, "fixnum?", |value| value.as_fixnum();
    /// An integer too big to be a fixnum is `usize::MAX`, which is out of any range.
    usize, "exact-nonnegative-integer?", |value| value.as_index().or_else(|| huge_index(value));
    f64, "flonum?", |value| value.as_float();
    Number, "number?", |value| value.as_number();
    String, "string?", |value| Some(value.as_string()?.iter().collect());
}

fn huge_index(value: Value<'_>) -> Option<usize> {
    let is_natural = match value.as_big()? {
        Number::Int(n) => *n > 0,
        Number::Big(n) => **n > 0.into(),
        Number::Ratio(_) | Number::Float(_) => false,
    };
    is_natural.then_some(usize::MAX)
}

macro_rules! into_value {
    ($($type:ty, |$cx:tt, $data:tt| $convert:expr;)*) => {$(
        impl<'v> IntoValue<'v> for $type {
            #[inline(always)]
            fn into_value(self, $cx: Cx<'v>) -> Value<'v> {
                let $data = self;
                $convert
            }
        }
    )*};
}

into_value! {
    Value<'v>, |_, value| value;
    bool, |_, truth| truth.into();
    char, |_, c| c.into();
    u8, |_, byte| Value::index(byte.into());
    i32, |_, n| n.into();
    u32, |_, n| Value::index(n as usize);
    i64, |cx, n| cx.integer(n);
    usize, |cx, n| match i64::try_from(n) {
        Ok(n) => cx.integer(n),
        Err(_) => cx.number(Number::Big(std::rc::Rc::new(n.into()))),
    };
    f64, |cx, x| cx.float(x);
    Number, |cx, number| cx.number(number);
    &str, |cx, text| cx.string(text);
    String, |cx, text| cx.string(&text);
    Symbol, |cx, symbol| cx.symbol_from_syntax(symbol).value();
    &Root, |cx, root| root.get(cx);
}

impl<'v> IntoValue<'v> for () {
    #[inline(always)]
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        Value::VOID
    }
}

/// `None` is `#f`.
impl<'v, T: IntoValue<'v>> IntoValue<'v> for Option<T> {
    #[inline(always)]
    fn into_value(self, cx: Cx<'v>) -> Value<'v> {
        self.map_or(Value::FALSE, |data| data.into_value(cx))
    }
}

/// A `Vec` is a list.
impl<'v, T: IntoValue<'v>> IntoValue<'v> for Vec<T> {
    fn into_value(self, cx: Cx<'v>) -> Value<'v> {
        cx.list(self.into_iter().map(|item| item.into_value(cx)))
    }
}

/// The type of a primitive's parameter.
///
/// A [`FromValue`] type or an [`OrFalse`] takes one argument, and an `Option` of one is
/// optional. `&'v [Value<'v>]` and [`Rest`] take all that remain.
pub trait Param<'v>: Sized {
    /// How many arguments it takes.
    const ARITY: Arity;

    /// Converts its arguments, and removes them from the front of `args`.
    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self>;
}

impl<'v, T: FromValue<'v>> Param<'v> for T {
    const ARITY: Arity = Arity::exactly(1);

    #[inline(always)]
    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<T> {
        let [first, rest @ ..] = *args else { unreachable!("the machine checks arity") };
        *args = rest;
        cx.expect(*first)
    }
}

impl<'v, T: Param<'v>> Param<'v> for Option<T> {
    const ARITY: Arity = Arity::between(0, 1);

    #[inline(always)]
    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        if args.is_empty() { Ok(None) } else { T::take(cx, args).map(Some) }
    }
}

impl<'v> Param<'v> for &'v [Value<'v>] {
    const ARITY: Arity = Arity::at_least(0);

    #[inline(always)]
    fn take(_: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        Ok(std::mem::take(args))
    }
}

/// An argument that is a `T` or `#f`.
pub struct OrFalse<T>(pub Option<T>);

impl<'v, T: FromValue<'v>> Param<'v> for OrFalse<T> {
    const ARITY: Arity = Arity::exactly(1);

    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        let value = Value::take(cx, args)?;
        match T::from_value(value) {
            None if value.is_true() => {
                Err(cx.wrong_type(&format!("(or/c {} #f)", T::expected()), value))
            }
            converted => Ok(OrFalse(converted)),
        }
    }
}

/// The remaining arguments, each of which has been checked to be a `T`.
pub struct Rest<'v, T>(&'v [Value<'v>], PhantomData<T>);

impl<'v, T: FromValue<'v>> Rest<'v, T> {
    /// The arguments as they came.
    pub fn values(&self) -> &'v [Value<'v>] {
        self.0
    }

    /// The arguments, converted.
    #[inline]
    pub fn iter(
        &self,
    ) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone + use<'v, T> {
        self.0.iter().map(|&value| T::from_value(value).expect("`take` has checked each"))
    }
}

impl<'v, T: FromValue<'v>> Param<'v> for Rest<'v, T> {
    const ARITY: Arity = Arity::at_least(0);

    #[inline]
    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Self> {
        args.iter().try_for_each(|&value| cx.expect::<T>(value).map(drop))?;
        Ok(Rest(std::mem::take(args), PhantomData))
    }
}

//! Numbers, text and truth.

use std::fmt::Display;

use wb_runtime::{Cx, Error, Exn, Result, Str, Sym};
use wb_syntax::{Number, Symbol};

use super::{Budget, FromValue, Heap, IntoValue};

macro_rules! scalars {
    ($($type:ty, |$cx:tt, $value:tt| $convert:expr;)*) => {$(
        impl FromValue for $type {
            #[inline]
            fn from_value<'v>($cx: Cx<'v>, $value: Heap<'v>, _: &mut Budget) -> Result<Self> {
                $convert
            }
        }
    )*};
}

scalars! {
    (), |_, _| Ok(());
    char, |cx, value| cx.expect(value);
    f32, |cx, value| Ok(cx.expect::<Number>(value)?.to_f64() as f32);
    f64, |cx, value| value.as_float().map_or_else(|| Ok(cx.expect::<Number>(value)?.to_f64()), Ok);
    Number, |cx, value| cx.expect(value);
    Symbol, |cx, value| Ok(cx.expect::<Sym>(value)?.to_syntax(cx));
}

impl FromValue for bool {
    const HAS_FALSE: bool = true;

    #[inline]
    fn from_value<'v>(_: Cx<'v>, value: Heap<'v>, _: &mut Budget) -> Result<bool> {
        Ok(value.is_true())
    }
}

impl FromValue for String {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<String> {
        let text: Str = cx.expect(value)?;
        budget.spend(cx, text.len())?;
        Ok(text.iter().collect())
    }
}

macro_rules! as_the_runtime_does {
    ($($type:ty),*) => {$(
        impl IntoValue for $type {
            #[inline]
            fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
                Ok(cx.value(self))
            }
        }
    )*};
}

as_the_runtime_does!((), bool, char, f64, Number, String, &str, Symbol);

impl IntoValue for f32 {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        Ok(cx.float(self.into()))
    }
}

impl IntoValue for &String {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        Ok(cx.string(self))
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl FromValue for $type {
            #[inline]
            fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, _: &mut Budget) -> Result<Self> {
                let converted = match (value.as_fixnum(), value.as_big()) {
                    (Some(n), _) | (_, Some(&Number::Int(n))) => Self::try_from(n).ok(),
                    (_, Some(Number::Big(n))) => Self::try_from(&**n).ok(),
                    _ => None,
                };
                converted.ok_or_else(|| out_of_range(cx, value, &Self::MIN, &Self::MAX))
            }
        }

        impl IntoValue for $type {
            #[inline]
            fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
                let big = || cx.number(Number::Big(std::rc::Rc::new(self.into())));
                Ok(i64::try_from(self).map_or_else(|_| big(), |n| cx.integer(n)))
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

#[cold]
fn out_of_range<'v>(cx: Cx<'v>, value: Heap<'v>, min: &dyn Display, max: &dyn Display) -> Error {
    match value.as_number().is_some_and(|number| number.is_exact_integer()) {
        true => cx.wrong_type(&format!("(integer-in {min} {max})"), value),
        false => cx.wrong_type("exact-integer?", value),
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Self> {
        let is_none = value == Heap::VOID || value.is_false() && !T::HAS_FALSE;
        if is_none { Ok(None) } else { T::from_value(cx, value, budget).map(Some) }
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        self.map_or(Ok(Heap::FALSE), |value| value.into_value(cx))
    }
}

/// An `Err` is raised as `NAME: MESSAGE`.
impl<T: IntoValue, E: Display> IntoValue for std::result::Result<T, E> {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        self.map_err(|error| Error::new(Exn::Fail, error.to_string()))?.into_value(cx)
    }
}

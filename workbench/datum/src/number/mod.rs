//! Integers, fractions and floats, and arithmetic on them with Racket's rules.
//!
//! Exact operands give an exact result, however large. A float among them makes the result
//! a float, unless an exact operand settles it alone, as in `(* 0 2.5)`. Nothing allocates
//! while operands and result fit a machine word.

mod arithmetic;
mod integer;
mod large;
mod parse;
mod power;
mod print;
mod round;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

pub use parse::NumberError;
pub use round::Rounding;

/// A real number. An exact one is always in the first variant that can hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    /// An integer that fits a machine word.
    Int(i64),
    /// Any other integer.
    Big(Rc<IBig>),
    /// An exact fraction that is not an integer.
    Ratio(Rc<RBig>),
    /// An inexact number.
    Float(f64),
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithmeticError {
    /// It divides by zero, or is otherwise undefined there.
    DivisionByZero,
    /// The result is not real.
    Complex,
    /// The result would pass the limit on the size of a number.
    TooLarge,
}

impl Number {
    /// Whether this is not a float.
    #[inline]
    pub fn is_exact(&self) -> bool {
        !matches!(self, Number::Float(_))
    }

    /// Whether this is an integer, exact or not.
    #[inline]
    pub fn is_integer(&self) -> bool {
        match self {
            Number::Int(_) | Number::Big(_) => true,
            Number::Ratio(_) => false,
            Number::Float(float) => float.fract() == 0.0,
        }
    }

    /// Whether this is an integer and not a float.
    #[inline]
    pub fn is_exact_integer(&self) -> bool {
        matches!(self, Number::Int(_) | Number::Big(_))
    }

    /// Whether this is neither an infinity nor the NaN.
    pub fn is_finite(&self) -> bool {
        !matches!(self, Number::Float(float) if !float.is_finite())
    }

    /// Whether this is zero, exact or not.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self, Number::Int(0) | Number::Float(0.0))
    }

    /// Whether this is below zero.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.compare(&Number::Int(0)) == Some(Ordering::Less)
    }

    /// Whether this is above zero.
    #[inline]
    pub fn is_positive(&self) -> bool {
        self.compare(&Number::Int(0)) == Some(Ordering::Greater)
    }

    /// The nearest float.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(integer) => *integer as f64,
            Number::Big(integer) => integer.to_f64().value(),
            Number::Ratio(ratio) => round::nearest_float(ratio),
            Number::Float(float) => *float,
        }
    }

    /// The exact number of the same value, which only a finite number has.
    pub fn to_exact(&self) -> Option<Number> {
        match *self {
            Number::Float(float) if float.abs() < 1e18 && float.fract() == 0.0 => {
                Some(Number::Int(float as i64))
            }
            Number::Float(float) => RBig::try_from(float).ok().map(Number::from),
            _ => Some(self.clone()),
        }
    }

    /// This number if `exact`, and otherwise the nearest float.
    #[inline]
    pub fn exact_if(self, exact: bool) -> Number {
        if exact { self } else { Number::Float(self.to_f64()) }
    }

    /// The value of an integer. Any other number is truncated, or is zero if not finite.
    fn integer(&self) -> Cow<'_, IBig> {
        match self {
            Number::Int(integer) => Cow::Owned((*integer).into()),
            Number::Big(integer) => Cow::Borrowed(integer),
            _ => Cow::Owned(self.ratio().trunc()),
        }
    }

    /// The value of a finite number, or else zero.
    fn ratio(&self) -> Cow<'_, RBig> {
        match self {
            Number::Ratio(ratio) => Cow::Borrowed(ratio),
            Number::Float(float) => Cow::Owned(RBig::try_from(*float).unwrap_or_default()),
            _ => Cow::Owned(self.integer().into_owned().into()),
        }
    }
}

impl From<IBig> for Number {
    fn from(integer: IBig) -> Number {
        i64::try_from(&integer).map_or_else(|_| Number::Big(Rc::new(integer)), Number::Int)
    }
}

impl From<RBig> for Number {
    fn from(ratio: RBig) -> Number {
        if ratio.denominator().is_one() {
            ratio.into_parts().0.into()
        } else {
            Number::Ratio(Rc::new(ratio))
        }
    }
}

impl From<f64> for Number {
    fn from(float: f64) -> Number {
        Number::Float(float)
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Number {
            #[inline]
            fn from(integer: $integer) -> Number {
                i64::try_from(integer).map_or_else(|_| IBig::from(integer).into(), Number::Int)
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

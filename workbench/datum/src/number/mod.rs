//! Integers, fractions and floats.

mod parse;
mod print;

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

pub use parse::NumberError;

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

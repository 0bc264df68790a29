//! Whole-number division, common factors and bits.
//!
//! Callers check that operands are integers where a method says so. Any other is truncated.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use dashu_base::{BitTest, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::Number::{Float, Int};
use super::large::watched;
use super::{ArithmeticError, Number};

impl Number {
    /// The quotient of two integers, rounded toward zero.
    #[inline]
    pub fn quotient(&self, divisor: &Number) -> Result<Number, ArithmeticError> {
        Ok(match (self, divisor) {
            _ if divisor.is_zero() => return Err(ArithmeticError::DivisionByZero),
            (Int(x), Int(y)) if *y != -1 => Int(x / y),
            (Int(0), _) => Int(0),
            (Float(_), _) | (_, Float(_)) => Float(self.divide(divisor)?.to_f64().trunc()),
            _ => watched(self, divisor, |x, y| (&*x.integer() / &*y.integer()).into()),
        })
    }

    /// What is left of an integer after [`Number::quotient`]. It has the sign of `self`.
    #[inline]
    pub fn remainder(&self, divisor: &Number) -> Result<Number, ArithmeticError> {
        Ok(match (self, divisor) {
            _ if divisor.is_zero() => return Err(ArithmeticError::DivisionByZero),
            (Int(0), _) | (_, Int(1 | -1)) => Int(0),
            (Int(x), Int(y)) => Int(x % y),
            // Adding zero turns a negative zero into a positive one.
            (Float(_), _) | (_, Float(_)) if self.to_f64().is_finite() => {
                Float(self.to_f64() % divisor.to_f64() + 0.0)
            }
            _ => watched(self, divisor, |x, y| (&*x.integer() % &*y.integer()).into())
                .exact_if(self.is_exact() && divisor.is_exact()),
        })
    }

    /// The remainder of two integers that has the sign of `divisor`.
    #[inline]
    pub fn modulo(&self, divisor: &Number) -> Result<Number, ArithmeticError> {
        let remainder = self.remainder(divisor)?;
        let is_across = !remainder.is_zero() && remainder.is_negative() != divisor.is_negative();
        Ok(if is_across { &remainder + divisor } else { remainder })
    }

    /// Whether an integer is even.
    #[inline]
    pub fn is_even(&self) -> bool {
        match self {
            Float(float) => float % 2.0 == 0.0,
            _ => !self.bit(0),
        }
    }

    /// The greatest number of which two finite numbers are both whole multiples.
    pub fn gcd(&self, other: &Number) -> Number {
        let divisor = match (self, other) {
            (Int(0), Int(0)) => Int(0),
            (Int(x), Int(y)) => x.unsigned_abs().gcd(y.unsigned_abs()).into(),
            _ if self.is_zero() => other.abs(),
            _ => watched(self, other, |x, y| {
                let (x, y) = (x.ratio(), y.ratio());
                let above = x.numerator().gcd(y.numerator());
                let below =
                    x.denominator() / x.denominator().gcd(y.denominator()) * y.denominator();
                RBig::from_parts(above.into(), below).into()
            }),
        };
        divisor.exact_if(self.is_exact() && other.is_exact())
    }

    /// The least number that is a whole multiple of two finite numbers.
    pub fn lcm(&self, other: &Number) -> Number {
        let divisor = self.gcd(other);
        let multiple = match self.divide(&divisor) {
            Ok(factor) if !divisor.is_zero() => (&factor * other).abs(),
            _ => Int(0),
        };
        multiple.exact_if(divisor.is_exact())
    }

    /// The greatest integer whose square is at most this integer.
    pub fn integer_sqrt(&self) -> Result<Number, ArithmeticError> {
        match self {
            _ if self.is_negative() => Err(ArithmeticError::Complex),
            _ if self.is_zero() => Ok(self.clone()),
            Int(integer) => Ok(Int(integer.isqrt())),
            _ => Ok(watched(self, self, |x, _| IBig::from(x.integer().sqrt()).into())
                .exact_if(self.is_exact())),
        }
    }

    /// An exact integer times two to the power `count`, rounded down.
    #[inline]
    pub fn shift(&self, count: i64) -> Result<Number, ArithmeticError> {
        let distance = usize::try_from(count.unsigned_abs()).unwrap_or(usize::MAX);
        Ok(match (self, count) {
            (Int(0), _) => Int(0),
            (Int(integer), ..0) => Int(integer >> distance.min(63)),
            (Int(integer), 0..64) => (i128::from(*integer) << distance).into(),
            (_, ..0) => (&*self.integer() >> distance.min(self.bit_length() + 1)).into(),
            _ => {
                Number::allow_bits(distance.saturating_add(8 * self.size()))?;
                (&*self.integer() << distance).into()
            }
        })
    }

    /// Whether a bit of an exact integer is set, in two's complement.
    #[inline]
    pub fn bit(&self, index: usize) -> bool {
        match self {
            Int(integer) => integer >> index.min(63) & 1 == 1,
            _ => self.integer().bit(index),
        }
    }

    /// The bits that an exact integer needs in two's complement, apart from its sign.
    pub fn bit_length(&self) -> usize {
        match self {
            Int(integer) => (64 - (integer ^ integer >> 63).leading_zeros()) as usize,
            _ if self.is_negative() => (!&*self.integer()).unsigned_abs().bit_len(),
            _ => self.integer().bit_len(),
        }
    }
}

macro_rules! bitwise {
    ($($trait:ident::$method:ident),*) => {$(
        /// Combines exact integers in two's complement.
        impl $trait for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: &Number) -> Number {
                match (self, other) {
                    (Int(x), Int(y)) => Int(x.$method(y)),
                    _ => (&*self.integer()).$method(&*other.integer()).into(),
                }
            }
        }
    )*};
}

bitwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

/// Flips every bit of an exact integer.
impl Not for &Number {
    type Output = Number;

    #[inline]
    fn not(self) -> Number {
        &Int(-1) - self
    }
}

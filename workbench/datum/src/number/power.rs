//! Powers, roots and logarithms.

use std::f64::consts::LN_2;

use super::Number::{Big, Float, Int, Ratio};
use super::{ArithmeticError, Number, large};

impl Number {
    /// This number to a power. The result is exact for an exact base and integer exponent.
    pub fn pow(&self, exponent: &Number) -> Result<Number, ArithmeticError> {
        Ok(match (self, exponent) {
            (_, Int(0)) | (Int(1), _) => Int(1),
            (Int(0), _) if exponent.is_negative() => return Err(ArithmeticError::DivisionByZero),
            (Int(0), _) if exponent.is_positive() => Int(0),
            (Float(base), Int(_) | Big(_)) => {
                // The exponent may lose its parity as a float.
                let size = base.abs().powf(exponent.to_f64());
                Float(if exponent.is_even() { size } else { size.copysign(*base) })
            }
            (Int(-1), Int(_) | Big(_)) => Int(if exponent.is_even() { 1 } else { -1 }),
            (_, Int(count @ ..0)) => Int(1).divide(&self.exact_pow(count.unsigned_abs())?)?,
            (_, Int(count)) => self.exact_pow(count.unsigned_abs())?,
            (_, Big(_)) => return Err(ArithmeticError::TooLarge),
            (_, Ratio(_)) if exponent + exponent == Int(1) => self.sqrt()?,
            _ if self.is_negative() && exponent.is_finite() && !exponent.is_integer() => {
                return Err(ArithmeticError::Complex);
            }
            (Big(_) | Ratio(_), _) if self.is_positive() && !self.to_f64().is_normal() => {
                Float((exponent.to_f64() * self.ln()?.to_f64()).exp())
            }
            _ => Float(self.to_f64().powf(exponent.to_f64())),
        })
    }

    fn exact_pow(&self, count: u64) -> Result<Number, ArithmeticError> {
        if let (Int(base), Ok(count)) = (self, u32::try_from(count))
            && let Some(power) = base.checked_pow(count)
        {
            return Ok(Int(power));
        }
        let (above, below) = self.fraction();
        let bits = |part: Number| part.abs().ln().map_or(0.0, |ln| ln.to_f64() / LN_2);
        let bits = ((bits(above) + bits(below)) * count as f64) as usize;
        Number::allow_bits(bits)?;
        let power: fn(&Number, &Number) -> Number =
            |base, count| match (base, count.to_f64() as usize) {
                (Ratio(ratio), count) => ratio.pow(count).into(),
                (_, count) => base.integer().pow(count).into(),
            };
        let count = Number::from(count);
        Ok(if large::is_long(bits / 8) {
            large::long(self, &count, power)
        } else {
            power(self, &count)
        })
    }

    /// The square root, which is exact if this is the square of an exact number.
    pub fn sqrt(&self) -> Result<Number, ArithmeticError> {
        match self {
            _ if self.is_negative() => Err(ArithmeticError::Complex),
            Float(float) => Ok(Float(float.sqrt())),
            Ratio(_) => {
                let (above, below) = self.fraction();
                match (above.exact_sqrt()?, below.exact_sqrt()?) {
                    (Some(above), Some(below)) => above.divide(&below),
                    _ => self.inexact_sqrt(),
                }
            }
            _ => self.exact_sqrt()?.map_or_else(|| self.inexact_sqrt(), Ok),
        }
    }

    fn exact_sqrt(&self) -> Result<Option<Number>, ArithmeticError> {
        Ok(Some(self.integer_sqrt()?).filter(|root| root * root == *self))
    }

    fn inexact_sqrt(&self) -> Result<Number, ArithmeticError> {
        if self.to_f64().is_normal() {
            return Ok(Float(self.to_f64().sqrt()));
        }
        // The root may be within the range of floats though this number is not.
        let (above, below) = self.fraction();
        let scale = below.shift(64)?;
        let root = (&above.shift(64)? * &scale).integer_sqrt()?;
        Ok(root.divide(&scale)?.exact_if(false))
    }

    /// The natural logarithm, even of a number beyond the range of floats.
    pub fn ln(&self) -> Result<Number, ArithmeticError> {
        Ok(match self {
            Int(0) => return Err(ArithmeticError::DivisionByZero),
            Int(1) => Int(0),
            _ if self.is_negative() => return Err(ArithmeticError::Complex),
            Big(_) if self.to_f64().is_infinite() => {
                let bits = self.bit_length() as i64;
                let mantissa = self.divide(&Int(1).shift(bits)?)?;
                Float(bits as f64 * LN_2 + mantissa.to_f64().ln())
            }
            Ratio(_) if !self.to_f64().is_normal() => {
                let (above, below) = self.fraction();
                &above.ln()? - &below.ln()?
            }
            _ => Float(self.to_f64().ln()),
        })
    }
}

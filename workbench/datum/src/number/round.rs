//! From one number to a simpler one nearby.

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::Number;

/// Which integer stands for a number between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// The lower.
    Floor,
    /// The higher.
    Ceiling,
    /// The one nearer zero.
    Truncate,
    /// The nearer, or the even one in a tie.
    Nearest,
}

impl Number {
    /// An integer next to this number, and as exact as it.
    #[inline]
    pub fn round(&self, rounding: Rounding) -> Number {
        match (self, rounding) {
            (Number::Int(_) | Number::Big(_), _) => self.clone(),
            (Number::Float(float), Rounding::Floor) => float.floor().into(),
            (Number::Float(float), Rounding::Ceiling) => float.ceil().into(),
            (Number::Float(float), Rounding::Truncate) => float.trunc().into(),
            (Number::Float(float), Rounding::Nearest) => float.round_ties_even().into(),
            (Number::Ratio(ratio), Rounding::Floor) => ratio.floor().into(),
            (Number::Ratio(ratio), Rounding::Ceiling) => ratio.ceil().into(),
            (Number::Ratio(ratio), Rounding::Truncate) => ratio.trunc().into(),
            (Number::Ratio(ratio), Rounding::Nearest) => {
                let away = ratio.round();
                let is_odd_tie = *ratio.denominator() == 2_u8.into() && away.bit(0);
                if is_odd_tie { ratio.trunc() } else { away }.into()
            }
        }
    }

    /// The simplest fraction that is within `tolerance` of this number.
    pub fn rationalize(&self, tolerance: &Number) -> Number {
        if !self.is_finite() || !tolerance.is_finite() {
            return Number::Float(match (self.is_finite(), tolerance.to_f64()) {
                (true, tolerance) if tolerance.is_infinite() => 0.0,
                (false, _) if tolerance.is_finite() => self.to_f64(),
                _ => f64::NAN,
            });
        }
        let (middle, radius) = (self.abs(), tolerance.abs());
        let (middle, radius) = (middle.ratio(), radius.ratio());
        let size = simplest_between((&*middle - &*radius).max(RBig::ZERO), &*middle + &*radius);
        Number::from(if self.is_negative() { -size } else { size })
            .exact_if(self.is_exact() && tolerance.is_exact())
    }
}

/// Follows the continued fractions of two bounds, neither negative, until they part.
fn simplest_between(mut low: RBig, mut high: RBig) -> RBig {
    let mut terms = Vec::new();
    while low.ceil() > high.floor() {
        let whole = low.floor();
        (low, high) = (RBig::ONE / (high - &whole), RBig::ONE / (low - &whole));
        terms.push(whole);
    }
    terms.into_iter().rfold(low.ceil().into(), |rest: RBig, whole: IBig| whole + RBig::ONE / rest)
}

/// The float nearest to a fraction, rounded only once.
pub(super) fn nearest_float(ratio: &RBig) -> f64 {
    let (above, below) = (ratio.numerator().unsigned_abs(), ratio.denominator());
    let sign = if *ratio.numerator() < IBig::ZERO { -1.0 } else { 1.0 };
    if above.bit_len().max(below.bit_len()) <= f64::MANTISSA_DIGITS as usize {
        return sign * above.to_f64().value() / below.to_f64().value();
    }
    // Divide to 55 or 56 bits, or to two more than a subnormal has, noting any remainder.
    let exponent = (above.bit_len() as i64 - below.bit_len() as i64 - 55).max(-1076);
    let (quotient, remainder) = match exponent {
        ..0 => (above << exponent.unsigned_abs() as usize).div_rem(below),
        _ => above.div_rem(below << exponent as usize),
    };
    let bits = u64::try_from(quotient).unwrap_or(u64::MAX) | u64::from(!remainder.is_zero());
    let extra = if bits >> 55 == 0 { 2 } else { 3 };
    let mantissa = (bits + (1 << (extra - 1)) - 1 + (bits >> extra & 1)) >> extra;
    // Two steps, as one power of two could itself be out of range.
    let exponent = (exponent + extra).min(2000) as i32;
    sign * mantissa as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2)
}

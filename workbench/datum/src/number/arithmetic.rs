//! The four operations, and order.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Number::{Big, Float, Int, Ratio};
use super::large::watched;
use super::{ArithmeticError, Number};

/// Applies an operator in the narrowest representation that holds both operands.
macro_rules! widened {
    ($left:ident $operator:tt $right:ident) => {
        match ($left, $right) {
            (Float(_), _) | (_, Float(_)) => {
                inexact($left, $right, |x, y| x $operator y, |x, y| x $operator y)
            }
            (Ratio(x), Ratio(y)) => (&**x $operator &**y).into(),
            (Ratio(x), y) => (&**x $operator &*y.integer()).into(),
            (x, Ratio(y)) => (&*x.integer() $operator &**y).into(),
            (x, y) => (&*x.integer() $operator &*y.integer()).into(),
        }
    };
}

/// An operation with a float operand. An exact operand may lie beyond the range of floats
/// though the result does not, and then the work is done exactly.
#[inline]
fn inexact(
    left: &Number,
    right: &Number,
    on_floats: impl Fn(f64, f64) -> f64,
    on_ratios: impl Fn(&RBig, &RBig) -> RBig,
) -> Number {
    let (x, y) = (left.to_f64(), right.to_f64());
    let is_lost =
        |number: &Number, float: f64| matches!(number, Big(_) | Ratio(_)) && !float.is_normal();
    if !is_lost(left, x) && !is_lost(right, y) {
        return Float(on_floats(x, y));
    }
    if [left, right].iter().all(|number| number.is_finite() && !number.is_zero()) {
        return Number::from(on_ratios(&left.ratio(), &right.ratio())).exact_if(false);
    }
    let in_range = |number: &Number, float: f64| match is_lost(number, float) {
        true => float.abs().clamp(f64::MIN_POSITIVE, f64::MAX).copysign(float),
        false => float,
    };
    // Beside a zero, an infinity or the NaN, only a sum keeps the other operand's size.
    let rough = on_floats(x, y);
    Float(if rough.is_nan() { on_floats(in_range(left, x), in_range(right, y)) } else { rough })
}

/// The sum of two integers of one sign. Carrying through eight words at a time keeps the carry
/// in the processor's flag, which is three times as fast as the library's loop.
fn sum(x: &IBig, y: &IBig) -> IBig {
    const WORTH_IT: usize = 32;
    let ((sign, a), (_, b)) = (x.as_sign_words(), y.as_sign_words());
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if short.len() < WORTH_IT {
        return x + y;
    }
    let mut words = [long, &[0]].concat();
    let (blocks, rest) = short.as_chunks::<8>();
    let mut carry = false;
    for (total, block) in words.as_chunks_mut::<8>().0.iter_mut().zip(blocks) {
        for index in 0..8 {
            (total[index], carry) = total[index].carrying_add(block[index], carry);
        }
    }
    for (index, total) in words[8 * blocks.len()..].iter_mut().enumerate() {
        (*total, carry) = total.carrying_add(rest.get(index).copied().unwrap_or(0), carry);
    }
    IBig::from_parts(sign, UBig::from_words(&words))
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: &Number) -> Number {
        match (self, other) {
            (Int(x), Int(y)) => (i128::from(*x) + i128::from(*y)).into(),
            (Int(0), only) | (only, Int(0)) => only.clone(),
            (Ratio(_), _) | (_, Ratio(_)) => watched(self, other, |x, y| widened!(x + y)),
            (Big(x), Big(y)) if x.sign() == y.sign() => sum(x, y).into(),
            _ => widened!(self + other),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline]
    fn sub(self, other: &Number) -> Number {
        match (self, other) {
            (Int(x), Int(y)) => (i128::from(*x) - i128::from(*y)).into(),
            (Int(0), _) => -other,
            (Ratio(_), _) | (_, Ratio(_)) => watched(self, other, |x, y| widened!(x - y)),
            _ => widened!(self - other),
        }
    }
}

impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: &Number) -> Number {
        match (self, other) {
            (Int(x), Int(y)) => (i128::from(*x) * i128::from(*y)).into(),
            (Int(0), _) | (_, Int(0)) => Int(0),
            (Int(1), only) | (only, Int(1)) => only.clone(),
            _ if Number::allow_bits(8 * (self.size() + other.size())).is_err() => Int(1),
            _ => watched(self, other, |x, y| widened!(x * y)),
        }
    }
}

impl Neg for &Number {
    type Output = Number;

    #[inline]
    fn neg(self) -> Number {
        match self {
            Int(integer) => (-i128::from(*integer)).into(),
            Big(integer) => (-&**integer).into(),
            Ratio(ratio) => (-&**ratio).into(),
            Float(float) => Float(-float),
        }
    }
}

impl Number {
    /// The quotient as a fraction or a float. Only an exact zero cannot divide.
    pub fn divide(&self, divisor: &Number) -> Result<Number, ArithmeticError> {
        Ok(match (self, divisor) {
            (_, Int(0)) => return Err(ArithmeticError::DivisionByZero),
            (Int(0), _) => Int(0),
            (Int(x), Int(y)) if x.checked_rem(*y) == Some(0) => Int(x / y),
            (Float(_), _) | (_, Float(_)) => inexact(self, divisor, |x, y| x / y, |x, y| x / y),
            (Ratio(_), _) | (_, Ratio(_)) => {
                watched(self, divisor, |x, y| (&*x.ratio() / &*y.ratio()).into())
            }
            _ => watched(self, divisor, |x, y| {
                let [above, below] = [x, y].map(|n| IBig::clone(&n.integer()));
                RBig::from_parts_signed(above, below).into()
            }),
        })
    }

    /// The distance from zero.
    #[inline]
    pub fn abs(&self) -> Number {
        match self {
            Float(float) => Float(float.abs()),
            _ if self.is_negative() => -self,
            _ => self.clone(),
        }
    }

    /// The order of the two values, with no rounding. The NaN has none.
    ///
    /// This finds `1` and `1.0` equal, where `==` tells them apart.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        let is_float = |integer: i64| integer.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
        match (self, other) {
            (Int(x), Int(y)) => Some(x.cmp(y)),
            (Float(x), Float(y)) => x.partial_cmp(y),
            (Int(x), Float(y)) if is_float(*x) => (*x as f64).partial_cmp(y),
            (Float(x), Int(y)) if is_float(*y) => x.partial_cmp(&(*y as f64)),
            _ => self.compare_exactly(other),
        }
    }

    fn compare_exactly(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Float(x), _) if !x.is_finite() => x.partial_cmp(&0.0),
            (_, Float(y)) if !y.is_finite() => 0.0.partial_cmp(y),
            (Int(_) | Big(_), Int(_) | Big(_)) => Some(self.integer().cmp(&other.integer())),
            _ => Some(self.ratio().cmp(&other.ratio())),
        }
    }

    /// The top and bottom of a finite number as a fraction in lowest terms, each as exact as it.
    pub fn fraction(&self) -> (Number, Number) {
        let (above, below) = match self.is_integer() {
            true => (self.clone(), Int(1)),
            false => {
                let (above, below) = self.ratio().into_owned().into_parts();
                (above.into(), IBig::from(below).into())
            }
        };
        (above.exact_if(self.is_exact()), below.exact_if(self.is_exact()))
    }
}

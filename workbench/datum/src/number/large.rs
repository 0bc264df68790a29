//! Keeps arithmetic on very large numbers within the limits.
//!
//! The library that does it cannot poll, so a long operation runs [`apart`](wb_limits::apart).
//! If the engine stops meanwhile the result is 1, which no program lives to see.

use dashu_ratio::RBig;
use wb_limits::Stop;

use super::{ArithmeticError, Number};

/// An operation is long if the sizes of its operands, in bytes, have a product above this.
const LONG: usize = 1 << 32;

impl Number {
    /// The bytes that its digits take beyond a word.
    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Number::Big(big) => size_of_val(big.as_sign_words().1),
            Number::Ratio(ratio) => {
                size_of_val(ratio.numerator().as_sign_words().1)
                    + size_of_val(ratio.denominator().as_words())
            }
            Number::Int(_) | Number::Float(_) => 0,
        }
    }

    /// Refuses a result of this many bits, if that is over the limit.
    #[inline]
    pub fn allow_bits(bits: usize) -> Result<(), ArithmeticError> {
        /// Less than this is not worth a look at the limits.
        const SMALL: usize = 1 << 13;
        if bits > SMALL && bits / 8 > wb_limits::current().number_size {
            wb_limits::stop(Stop::NumberSize(wb_limits::current().number_size));
            return Err(ArithmeticError::TooLarge);
        }
        Ok(())
    }
}

/// Does `operation`, whose time may grow as the product of the sizes of its operands.
#[inline]
pub(super) fn watched(a: &Number, b: &Number, operation: fn(&Number, &Number) -> Number) -> Number {
    if a.size().saturating_mul(b.size()) <= LONG { operation(a, b) } else { long(a, b, operation) }
}

/// Does `operation`, which is known to be long, on exact operands.
#[cold]
pub(super) fn long(a: &Number, b: &Number, operation: fn(&Number, &Number) -> Number) -> Number {
    let [a, b]: [RBig; 2] = [a, b].map(|it| it.ratio().into_owned());
    let work = move || operation(&a.clone().into(), &b.clone().into()).ratio().into_owned();
    wb_limits::apart(work).map_or(Number::Int(1), Number::from)
}

/// Whether an operation on two numbers of `size` bytes is long.
pub(super) fn is_long(size: usize) -> bool {
    size.saturating_mul(size) > LONG
}

/// The digits of an exact number that [`is_long`].
#[cold]
pub(super) fn long_digits(
    number: &Number,
    digits: fn(&Number, u32) -> String,
    radix: u32,
) -> String {
    let number = number.ratio().into_owned();
    wb_limits::apart(move || digits(&number.clone().into(), radix)).unwrap_or_default()
}

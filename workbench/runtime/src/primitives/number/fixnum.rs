//! Operations on fixnums alone, and fxvectors.

use std::cmp::Ordering;

use wb_datum::Number;

use super::is_chain;
use crate::primitives::arrays::{self, Index};
use crate::{Error, Exn, FxVector, Rest, Result, Value, primitives};

primitives! {
    pub static FIXNUM in "#%fixnum";

    /// The sum of fixnums.
    fn "fx+"(_, terms: Rest<'v, i64>) -> Result<i64> {
        terms.iter().try_fold(0, |x, y| fitted(x, y, x.checked_add(y)))
    }

    /// The first fixnum less the others, or the negation of just one.
    fn "fx-"(_, first: i64, rest: Rest<'v, i64>) -> Result<i64> {
        match rest.values() {
            [] => fitted_alone(first, -first),
            _ => rest.iter().try_fold(first, |x, y| fitted(x, y, x.checked_sub(y))),
        }
    }

    /// The product of fixnums.
    fn "fx*"(_, factors: Rest<'v, i64>) -> Result<i64> {
        factors.iter().try_fold(1, |x, y| fitted(x, y, x.checked_mul(y)))
    }

    /// Division toward zero.
    fn "fxquotient"(_, x: i64, y: i64) -> Result<i64> {
        fitted(x, y, Some(x / divisor(y)?))
    }

    /// The remainder with the sign of the dividend.
    fn "fxremainder"(_, x: i64, y: i64) -> Result<i64> {
        Ok(x % divisor(y)?)
    }

    /// The remainder with the sign of the divisor.
    fn "fxmodulo"(_, x: i64, y: i64) -> Result<i64> {
        Ok((x % divisor(y)? + y) % y)
    }

    /// The distance from zero.
    fn "fxabs"(_, x: i64) -> Result<i64> {
        fitted_alone(x, x.abs())
    }

    /// The low 61 bits of a sum.
    fn "fx+/wraparound"(_, x: i64, y: i64) -> Value<'v> {
        Value::wrapping_fixnum(x.wrapping_add(y))
    }

    /// The low 61 bits of a difference.
    fn "fx-/wraparound"(_, x: i64, y: i64) -> Value<'v> {
        Value::wrapping_fixnum(x.wrapping_sub(y))
    }

    /// The low 61 bits of a product.
    fn "fx*/wraparound"(_, x: i64, y: i64) -> Value<'v> {
        Value::wrapping_fixnum(x.wrapping_mul(y))
    }

    /// The low 61 bits of a shift to the left.
    fn "fxlshift/wraparound"(_, x: i64, count: i64) -> Result<Value<'v>> {
        Ok(Value::wrapping_fixnum(x << shift_count(count)?))
    }

    /// A shift to the left.
    fn "fxlshift"(_, x: i64, count: i64) -> Result<i64> {
        fitted(x, count, x.checked_mul(1 << shift_count(count)?))
    }

    /// A shift to the right that keeps the sign.
    fn "fxrshift"(_, x: i64, count: i64) -> Result<i64> {
        Ok(x >> shift_count(count)?)
    }

    /// The bits that are set in all the fixnums.
    fn "fxand"(_, fixnums: Rest<'v, i64>) -> i64 {
        fixnums.iter().fold(-1, |x, y| x & y)
    }

    /// The bits that are set in any of the fixnums.
    fn "fxior"(_, fixnums: Rest<'v, i64>) -> i64 {
        fixnums.iter().fold(0, |x, y| x | y)
    }

    /// The bits that are set in an odd number of the fixnums.
    fn "fxxor"(_, fixnums: Rest<'v, i64>) -> i64 {
        fixnums.iter().fold(0, |x, y| x ^ y)
    }

    /// The bits that are not set.
    fn "fxnot"(_, x: i64) -> i64 {
        !x
    }

    /// The number of bits that are set.
    fn "fxpopcount"(_, x: i64) -> Result<u32> {
        population(x, 60)
    }

    /// The number of bits that are set, in a fixnum of at most 32.
    fn "fxpopcount32"(_, x: i64) -> Result<u32> {
        population(x, 32)
    }

    /// The number of bits that are set, in a fixnum of at most 16.
    fn "fxpopcount16"(_, x: i64) -> Result<u32> {
        population(x, 16)
    }

    /// Whether fixnums are all equal.
    fn "fx="(_, first: i64, rest: Rest<'v, i64>) -> bool {
        in_order(first, rest, Ordering::is_eq)
    }

    /// Whether fixnums strictly increase.
    fn "fx<"(_, first: i64, rest: Rest<'v, i64>) -> bool {
        in_order(first, rest, Ordering::is_lt)
    }

    /// Whether fixnums never decrease.
    fn "fx<="(_, first: i64, rest: Rest<'v, i64>) -> bool {
        in_order(first, rest, Ordering::is_le)
    }

    /// Whether fixnums strictly decrease.
    fn "fx>"(_, first: i64, rest: Rest<'v, i64>) -> bool {
        in_order(first, rest, Ordering::is_gt)
    }

    /// Whether fixnums never increase.
    fn "fx>="(_, first: i64, rest: Rest<'v, i64>) -> bool {
        in_order(first, rest, Ordering::is_ge)
    }

    /// The least fixnum.
    fn "fxmin"(_, first: i64, rest: Rest<'v, i64>) -> i64 {
        rest.iter().fold(first, i64::min)
    }

    /// The greatest fixnum.
    fn "fxmax"(_, first: i64, rest: Rest<'v, i64>) -> i64 {
        rest.iter().fold(first, i64::max)
    }

    /// The float nearest to a fixnum.
    fn "fx->fl"(_, x: i64) -> f64 {
        x as f64
    }

    /// A float without its fraction, as a fixnum.
    fn "fl->fx"(_, x: f64) -> Result<Value<'v>> {
        Value::fixnum(x as i64).filter(|_| !x.is_nan()).ok_or_else(|| {
            let x = Number::Float(x);
            Error::contract(format!("result for {x} would be outside of fixnum range"))
        })
    }

    /// The greatest fixnum of all.
    fn "most-positive-fixnum"(_) -> i64 {
        Value::MAX_FIXNUM
    }

    /// The least fixnum of all.
    fn "most-negative-fixnum"(_) -> i64 {
        Value::MIN_FIXNUM
    }

    /// Whether a value is a fixnum even for Racket on a 32-bit machine.
    fn "fixnum-for-every-system?"(_, value: Value<'v>) -> bool {
        value.as_fixnum().is_some_and(|x| (-(1 << 29)..1 << 29).contains(&x))
    }

    /// Whether a value is an fxvector.
    fn "fxvector?"(_, value: Value<'v>) -> bool {
        value.as_fxvector().is_some()
    }

    /// A new fxvector of these fixnums.
    fn "fxvector"(cx, items: Rest<'v, i64>) -> FxVector<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// The same as `fxvector`.
    fn "shared-fxvector"(cx, items: Rest<'v, i64>) -> FxVector<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// A new fxvector that repeats one fixnum.
    fn "make-fxvector"(cx, len: Value<'v>, fill: Option<i64>) -> Result<FxVector<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The same as `make-fxvector`.
    fn "make-shared-fxvector"(cx, len: Value<'v>, fill: Option<i64>) -> Result<FxVector<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The number of items in an fxvector.
    fn "fxvector-length"(_, vector: FxVector<'v>) -> usize {
        vector.len()
    }

    /// One item of an fxvector.
    fn "fxvector-ref"(cx, vector: FxVector<'v>, index: Value<'v>) -> Result<i64> {
        arrays::get(cx, vector, index)
    }

    /// Changes one item of an fxvector.
    fn "fxvector-set!"(cx, vector: Value<'v>, index: Value<'v>, item: i64) -> Result<()> {
        arrays::set(cx, vector, index, item)
    }

    /// A new fxvector with a range of the items of another.
    fn "fxvector-copy"(
        cx, vector: FxVector<'v>, start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<FxVector<'v>> {
        arrays::slice(cx, vector, start, end)
    }
}

#[inline]
fn fitted(x: i64, y: i64, result: Option<i64>) -> Result<i64> {
    let result = result.filter(|&result| Value::fixnum(result).is_some());
    result.ok_or_else(|| overflow(format_args!("arguments {x} and {y}")))
}

fn fitted_alone(x: i64, result: i64) -> Result<i64> {
    Value::fixnum(result).map(|_| result).ok_or_else(|| overflow(format_args!("argument {x}")))
}

fn overflow(operands: std::fmt::Arguments<'_>) -> Error {
    Error::new(Exn::NonFixnumResult, format!("fixnum overflow with {operands}"))
}

fn divisor(y: i64) -> Result<i64> {
    if y == 0 { Err(Error::contract("attempt to divide by zero")) } else { Ok(y) }
}

fn shift_count(count: i64) -> Result<i64> {
    match count {
        0..=60 => Ok(count),
        _ => Err(Error::contract(format!("invalid shift count {count}"))),
    }
}

fn population(x: i64, width: u32) -> Result<u32> {
    match x >> width {
        0 => Ok(x.count_ones()),
        _ => Err(Error::contract(format!("{x} is not a nonnegative fixnum of {width} bits"))),
    }
}

fn in_order(first: i64, rest: Rest<'_, i64>, holds: impl Fn(Ordering) -> bool) -> bool {
    is_chain(first, rest.iter(), i64::partial_cmp, holds)
}

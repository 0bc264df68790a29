//! Integers of 63 bits that wrap. One that is too large for a fixnum is an ordinary big number.

use wb_datum::{ArithmeticError, Number};

use crate::{Cx, FromValue, IntoValue, Result, Value, primitives};

/// An exact integer. As a result it keeps only its low 63 bits.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Int63(pub i64);

impl Int63 {
    /// Its 63 bits, as a number that is not negative.
    pub fn unsigned(self) -> i64 {
        self.0 & i64::MAX
    }
}

impl<'v> FromValue<'v> for Int63 {
    const EXPECTED: &'static str = "(integer-in (- (expt 2 62)) (- (expt 2 62) 1))";

    #[inline(always)]
    fn from_value(value: Value<'v>) -> Option<Int63> {
        let large = || match value.as_big()? {
            &Number::Int(n) if n << 1 >> 1 == n => Some(n),
            _ => None,
        };
        value.as_fixnum().or_else(large).map(Int63)
    }
}

impl<'v> IntoValue<'v> for Int63 {
    #[inline(always)]
    fn into_value(self, cx: Cx<'v>) -> Value<'v> {
        cx.integer(self.0 << 1 >> 1)
    }
}

primitives! {
    pub static INT63 in "#%int63";

    /// The sum.
    fn "int63+"(_, x: Int63, y: Int63) -> Int63 {
        Int63(x.0 + y.0)
    }

    /// The difference.
    fn "int63-"(_, x: Int63, y: Int63) -> Int63 {
        Int63(x.0 - y.0)
    }

    /// The product.
    fn "int63*"(_, x: Int63, y: Int63) -> Int63 {
        Int63(x.0.wrapping_mul(y.0))
    }

    /// Division toward zero.
    fn "int63quotient"(_, x: Int63, y: Int63) -> Result<Int63> {
        Ok(Int63(x.0.checked_div(y.0).ok_or(ArithmeticError::DivisionByZero)?))
    }

    /// The remainder with the sign of the dividend.
    fn "int63remainder"(_, x: Int63, y: Int63) -> Result<Int63> {
        Ok(Int63(x.0.checked_rem(y.0).ok_or(ArithmeticError::DivisionByZero)?))
    }

    /// The bits that are set in both.
    fn "int63and"(_, x: Int63, y: Int63) -> Int63 {
        Int63(x.0 & y.0)
    }

    /// The bits that are set in either.
    fn "int63ior"(_, x: Int63, y: Int63) -> Int63 {
        Int63(x.0 | y.0)
    }

    /// The bits that are set in exactly one.
    fn "int63xor"(_, x: Int63, y: Int63) -> Int63 {
        Int63(x.0 ^ y.0)
    }

    /// A shift to the left, by the low 6 bits of a count.
    fn "int63lshift"(_, x: Int63, count: Int63) -> Int63 {
        Int63(x.0 << (count.0 & 63))
    }

    /// A shift to the right that keeps the sign, by the low 6 bits of a count.
    fn "int63rshift"(_, x: Int63, count: Int63) -> Int63 {
        Int63(x.0 >> (count.0 & 63))
    }

    /// A shift to the right that brings in zeros, by the low 6 bits of a count.
    fn "int63urshift"(_, x: Int63, count: Int63) -> Int63 {
        Int63(x.unsigned() >> (count.0 & 63))
    }

    /// Whether the first is less.
    fn "int63<"(_, x: Int63, y: Int63) -> bool {
        x < y
    }

    /// Whether the first is not greater.
    fn "int63<="(_, x: Int63, y: Int63) -> bool {
        x <= y
    }

    /// Whether they are equal.
    fn "int63="(_, x: Int63, y: Int63) -> bool {
        x == y
    }

    /// Whether the first is not less.
    fn "int63>="(_, x: Int63, y: Int63) -> bool {
        x >= y
    }

    /// Whether the first is greater.
    fn "int63>"(_, x: Int63, y: Int63) -> bool {
        x > y
    }

    /// The nearest float.
    fn "int63->fl"(_, x: Int63) -> f64 {
        x.0 as f64
    }

    /// A float without its fraction, or 0 if that needs more than 64 bits.
    fn "fl->int63"(_, x: f64) -> Int63 {
        Int63(if x.abs() < i64::MAX as f64 { x as i64 } else { 0 })
    }
}

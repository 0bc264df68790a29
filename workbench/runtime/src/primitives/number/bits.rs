//! Exact integers as bits in two's complement, and numbers as the bytes that store them.

use wb_datum::Number;

use super::{ExactInteger, Real};
use crate::primitives::arrays::{self, Index};
use crate::{Bytes, Cx, Error, FromValue, Rest, Result, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The bits that are set in all the integers.
    fn "bitwise-and"(_, integers: Rest<'v, ExactInteger>) -> Number {
        integers.iter().fold(Number::Int(-1), |bits, next| &bits & &next.0)
    }

    /// The bits that are set in any of the integers.
    fn "bitwise-ior"(_, integers: Rest<'v, ExactInteger>) -> Number {
        integers.iter().fold(Number::Int(0), |bits, next| &bits | &next.0)
    }

    /// The bits that are set in an odd number of the integers.
    fn "bitwise-xor"(_, integers: Rest<'v, ExactInteger>) -> Number {
        integers.iter().fold(Number::Int(0), |bits, next| &bits ^ &next.0)
    }

    /// The bits that are not set.
    fn "bitwise-not"(_, integer: ExactInteger) -> Number {
        !&integer.0
    }

    /// Whether one bit is set.
    fn "bitwise-bit-set?"(cx, integer: ExactInteger, index: Value<'v>) -> Result<bool> {
        Ok(integer.0.bit(bit_index(cx, "bit", index, 0)?))
    }

    /// The bits from `start` up to `end`, moved down to bit zero.
    fn "bitwise-bit-field"(
        cx, integer: ExactInteger, start: Value<'v>, end: Value<'v>
    ) -> Result<Number> {
        let start = bit_index(cx, "start", start, 0)?;
        let width = bit_index(cx, "end", end, start)? - start;
        let bits = integer.0.shift(-saturated(&start.into()))?;
        if !bits.is_negative() && bits.bit_length() <= width {
            return Ok(bits);
        }
        Ok(&bits & &!&Number::Int(-1).shift(saturated(&width.into()))?)
    }

    /// An integer shifted left, or right if the count is negative.
    fn "arithmetic-shift"(_, integer: ExactInteger, count: ExactInteger) -> Result<Number> {
        Ok(integer.0.shift(saturated(&count.0))?)
    }

    /// The number of bits in an integer, apart from its sign.
    fn "integer-length"(_, integer: ExactInteger) -> usize {
        integer.0.bit_length()
    }

    /// Whether this machine stores the most significant byte first.
    fn "system-big-endian?"(_) -> bool {
        BIG_ENDIAN
    }

    /// The integer that 1, 2, 4 or 8 bytes store.
    fn "integer-bytes->integer"(
        cx, bytes: Bytes<'v>, signed: bool, big_endian: Option<bool>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Number> {
        let (bits, size) = load(cx, bytes, big_endian, start, end)?;
        if ![1, 2, 4, 8].contains(&size) {
            return Err(Error::contract("length is not 1, 2, 4, or 8 bytes").field("length", size));
        }
        let unused = 64 - 8 * size;
        Ok(if signed { ((bits as i64) << unused >> unused).into() } else { bits.into() })
    }

    /// The 1, 2, 4 or 8 bytes that store an integer.
    fn "integer->integer-bytes"(
        cx, integer: ExactInteger, size: Value<'v>, signed: bool, big_endian: Option<bool>,
        target: Option<Value<'v>>, start: Option<usize>
    ) -> Result<Value<'v>> {
        let Some(size @ (1 | 2 | 4 | 8)) = size.as_index() else {
            return Err(cx.wrong_type("(or/c 1 2 4 8)", size));
        };
        let ExactInteger(integer) = integer;
        let width = integer.bit_length() + usize::from(signed);
        if width > 8 * size || (integer.is_negative() && !signed) {
            let kind = if signed { "signed" } else { "unsigned" };
            return Err(Error::contract("number is out of bounds for size in bytes")
                .field("given number", integer)
                .field(&format!("size in bytes for {kind}"), size));
        }
        let bits = (0..64).fold(0, |bits, at| bits | u64::from(integer.bit(at)) << at);
        store(cx, bits, size, big_endian, target, start)
    }

    /// The float that 4 or 8 bytes store.
    fn "floating-point-bytes->real"(
        cx, bytes: Bytes<'v>, big_endian: Option<bool>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<f64> {
        match load(cx, bytes, big_endian, start, end)? {
            (bits, 4) => Ok(f32::from_bits(bits as u32).into()),
            (bits, 8) => Ok(f64::from_bits(bits)),
            (_, size) => Err(Error::contract("length is not 4 or 8 bytes").field("length", size)),
        }
    }

    /// The 4 or 8 bytes that store a number as a float.
    fn "real->floating-point-bytes"(
        cx, real: Real, size: Value<'v>, big_endian: Option<bool>,
        target: Option<Value<'v>>, start: Option<usize>
    ) -> Result<Value<'v>> {
        let float = real.0.to_f64();
        match size.as_index() {
            Some(4) => store(cx, (float as f32).to_bits().into(), 4, big_endian, target, start),
            Some(8) => store(cx, float.to_bits(), 8, big_endian, target, start),
            _ => Err(cx.wrong_type("(or/c 4 8)", size)),
        }
    }
}

const BIG_ENDIAN: bool = cfg!(target_endian = "big");

#[inline]
fn saturated(integer: &Number) -> i64 {
    match integer {
        Number::Int(small) => *small,
        big if big.is_negative() => -i64::MAX,
        _ => i64::MAX,
    }
}

fn bit_index<'v>(cx: Cx<'v>, role: &str, index: Value<'v>, least: usize) -> Result<usize> {
    let ExactInteger(given) = cx.expect(index)?;
    let index = usize::from_value(index).filter(|&index| index >= least);
    index.ok_or_else(|| Error::contract(format!("invalid {role} index {given}")))
}

/// The bits that a range of bytes holds, and the size of that range.
fn load<'v>(
    cx: Cx<'v>,
    bytes: Bytes<'v>,
    big_endian: Option<bool>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<(u64, usize)> {
    let bytes = bytes.range(arrays::range(cx, bytes, start, end)?);
    let size = bytes.len();
    let push = |bits: u64, byte: u8| bits << 8 | u64::from(byte);
    let big_endian = big_endian.unwrap_or(BIG_ENDIAN);
    Ok((if big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) }, size))
}

fn store<'v>(
    cx: Cx<'v>,
    bits: u64,
    size: usize,
    big_endian: Option<bool>,
    target: Option<Value<'v>>,
    start: Option<usize>,
) -> Result<Value<'v>> {
    let target = target.unwrap_or_else(|| cx.array(size, [0_u8]).value());
    let cells = arrays::mutable::<u8>(cx, target)?;
    let Some(room) = cells.get(start.unwrap_or(0)..).and_then(|rest| rest.get(..size)) else {
        return Err(Error::contract("destination byte string is too small")
            .field("destination byte string length", cells.len())
            .field("number of bytes to write", size));
    };
    for (at, cell) in room.iter().enumerate() {
        let place = if big_endian.unwrap_or(BIG_ENDIAN) { size - 1 - at } else { at };
        cell.set((bits >> (8 * place)) as u8);
    }
    Ok(target)
}

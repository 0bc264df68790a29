//! The arithmetic of C's `int`: fixnums that wrap at 32 bits.

use crate::{Error, Exn, Result, primitives};

primitives! {
    pub static INT32 in "#%int32";

    /// The low 32 bits of a sum.
    fn "int32+"(_, x: i64, y: i64) -> i32 {
        x.wrapping_add(y) as i32
    }

    /// The low 32 bits of a difference.
    fn "int32-"(_, x: i64, y: i64) -> i32 {
        x.wrapping_sub(y) as i32
    }

    /// The low 32 bits of a product.
    fn "int32*"(_, x: i64, y: i64) -> i32 {
        x.wrapping_mul(y) as i32
    }

    /// Division toward zero.
    fn "int32quotient"(_, x: i64, y: i64) -> Result<i32> {
        (x as i32).checked_div(y as i32).ok_or_else(|| indivisible(x, y))
    }

    /// The remainder with the sign of the dividend.
    fn "int32remainder"(_, x: i64, y: i64) -> Result<i32> {
        (x as i32).checked_rem(y as i32).ok_or_else(|| indivisible(x, y))
    }

    /// The low 32 bits of a shift to the left.
    fn "int32lshift"(_, x: i64, count: i64) -> Result<i32> {
        Ok((x as i32) << shift_count(count)?)
    }

    /// A shift to the right that keeps the sign.
    fn "int32rshift"(_, x: i64, count: i64) -> Result<i32> {
        Ok((x as i32) >> shift_count(count)?)
    }

    /// The low 8 bits, as a signed number.
    fn "int32->int8"(_, x: i64) -> i32 {
        (x as i8).into()
    }

    /// A float without its fraction, which must fit 32 bits.
    fn "fl->int32"(_, x: f64) -> Result<i32> {
        truncate(x, i32::MIN, i32::MAX)
    }

    /// A float without its fraction, which must fit 8 bits.
    fn "fl->int8"(_, x: f64) -> Result<i32> {
        truncate(x, i8::MIN.into(), i8::MAX.into())
    }
}

#[cold]
fn indivisible(x: i64, y: i64) -> Error {
    match y as i32 {
        0 => Error::plain(Exn::DivideByZero, "division by zero"),
        _ => out_of_range(format!("the quotient of {x} and {y} does not fit 32 bits")),
    }
}

fn shift_count(count: i64) -> Result<i64> {
    match count {
        0..32 => Ok(count),
        _ => Err(out_of_range(format!("the shift count {count} is not from 0 to 31"))),
    }
}

fn truncate(x: f64, least: i32, most: i32) -> Result<i32> {
    match x > f64::from(least) - 1.0 && x < f64::from(most) + 1.0 {
        true => Ok(x as i32),
        false => Err(out_of_range(format!("{x:?} is not from {least} to {most}"))),
    }
}

#[cold]
fn out_of_range(reason: String) -> Error {
    Error::plain(Exn::Contract, format!("out of range: {reason}"))
}

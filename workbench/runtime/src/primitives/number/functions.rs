//! Powers, logarithms and trigonometry, and the complex operations as far as they stay real.

use std::cmp::Ordering;
use std::f64::consts::PI;

use wb_datum::{ArithmeticError, Number};

use super::{Integer, Real};
use crate::{Error, Exn, Result, Step, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The square root, exact if it can be.
    fn "sqrt"(_, number: Number) -> Result<Number> {
        Ok(number.sqrt()?)
    }

    /// The square root of an integer, rounded down.
    fn "integer-sqrt"(_, integer: Integer) -> Result<Number> {
        Ok(integer.0.integer_sqrt()?)
    }

    /// The integer square root, and by how much its square falls short.
    fn "integer-sqrt/remainder"(cx, integer: Integer) -> Result<Step<'v>> {
        let root = integer.0.integer_sqrt()?;
        let remainder = &integer.0 - &(&root * &root);
        Ok(cx.values(&[cx.number(root), cx.number(remainder)]))
    }

    /// A number to a power.
    fn "expt"(_, base: Number, exponent: Number) -> Result<Number> {
        base.pow(&exponent).map_err(|error| match error {
            ArithmeticError::DivisionByZero => undefined_for(&base, &exponent),
            other => other.into(),
        })
    }

    /// Euler's number to a power.
    fn "exp"(_, number: Number) -> Number {
        exact_at(0, 1, &number, f64::exp)
    }

    /// The logarithm, natural unless a base is given.
    fn "log"(_, number: Number, base: Option<Number>) -> Result<Number> {
        let natural = number.ln()?;
        let Some(base) = base else { return Ok(natural) };
        natural.divide(&base.ln()?).map_err(|error| Error::from(error).who("/"))
    }

    /// The sine of an angle in radians.
    fn "sin"(_, number: Number) -> Number {
        exact_at(0, 0, &number, f64::sin)
    }

    /// The cosine of an angle in radians.
    fn "cos"(_, number: Number) -> Number {
        exact_at(0, 1, &number, f64::cos)
    }

    /// The tangent of an angle in radians.
    fn "tan"(_, number: Number) -> Number {
        exact_at(0, 0, &number, f64::tan)
    }

    /// The angle that has this sine.
    fn "asin"(_, number: Number) -> Result<Number> {
        Ok(exact_at(0, 0, within_unit(&number)?, f64::asin))
    }

    /// The angle that has this cosine.
    fn "acos"(_, number: Number) -> Result<Number> {
        Ok(exact_at(1, 0, within_unit(&number)?, f64::acos))
    }

    /// The angle that has this tangent, or the angle of the point `(x, y)`.
    fn "atan"(cx, y: Value<'v>, x: Option<Real>) -> Result<Number> {
        let Some(Real(x)) = x else { return Ok(exact_at(0, 0, &cx.expect(y)?, f64::atan)) };
        let Real(y) = cx.expect(y)?;
        match y {
            Number::Int(0) => angle(&x).ok_or_else(|| undefined_for(&y, &x).who("atan2")),
            _ => Ok(Number::Float(y.to_f64().atan2(x.to_f64()))),
        }
    }

    /// The number itself.
    fn "real-part"(_, number: Number) -> Number {
        number
    }

    /// Zero, for any number.
    fn "imag-part"(_, _: Number) -> i32 {
        0
    }

    /// The distance from zero.
    fn "magnitude"(_, number: Number) -> Number {
        number.abs()
    }

    /// Zero for a positive number, and pi for a negative one.
    fn "angle"(_, number: Number) -> Result<Number> {
        Ok(angle(&number).ok_or(ArithmeticError::DivisionByZero)?)
    }

    /// The number with these parts. The imaginary one must be an exact zero.
    fn "make-rectangular"(_, real: Real, imaginary: Real) -> Result<Number> {
        if imaginary.0 == Number::Int(0) { Ok(real.0) } else { Err(complex()) }
    }

    /// The number with this magnitude and angle. One of them must be an exact zero.
    fn "make-polar"(_, magnitude: Real, angle: Real) -> Result<Number> {
        let is_real = magnitude.0 == Number::Int(0) || angle.0 == Number::Int(0);
        if is_real { Ok(magnitude.0) } else { Err(complex()) }
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The hyperbolic sine of a float.
    fn "%sinh"(_, x: f64) -> f64 {
        x.sinh()
    }

    /// The hyperbolic tangent of a float.
    fn "%tanh"(_, x: f64) -> f64 {
        x.tanh()
    }

    /// The greatest integer power of a base that is at most a positive exact number.
    fn "%floor-log"(_, number: Number, base: Number) -> Result<Number> {
        if base.compare(&Number::Int(2)).is_none_or(Ordering::is_lt) {
            return Err(Error::contract("the base is less than 2"));
        }
        let estimate = (number.ln()?.to_f64() / base.to_f64().ln()).floor() as i64;
        let mut exponent = estimate.saturating_add(1);
        while base.pow(&exponent.into())?.compare(&number).is_some_and(Ordering::is_gt) {
            exponent -= 1;
        }
        Ok(exponent.into())
    }
}

/// Applies a function that has an exact value at just one exact point.
fn exact_at(point: i64, value: i64, number: &Number, function: fn(f64) -> f64) -> Number {
    if *number == Number::Int(point) {
        Number::Int(value)
    } else {
        function(number.to_f64()).into()
    }
}

fn within_unit(number: &Number) -> Result<&Number> {
    if number.to_f64().abs() > 1.0 { Err(complex()) } else { Ok(number) }
}

fn angle(number: &Number) -> Option<Number> {
    match number.to_f64() {
        _ if *number == Number::Int(0) => None,
        float if float.is_nan() => Some(Number::Float(float)),
        float if float.is_sign_negative() => Some(Number::Float(PI)),
        _ => Some(Number::Int(0)),
    }
}

fn complex() -> Error {
    ArithmeticError::Complex.into()
}

fn undefined_for(first: &Number, second: &Number) -> Error {
    Error::new(Exn::DivideByZero, format!("undefined for values {first} and {second}"))
}

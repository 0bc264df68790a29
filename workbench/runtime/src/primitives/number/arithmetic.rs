//! Kinds of number, the four operations, order and rounding.

use std::cmp::Ordering;

use wb_datum::{ArithmeticError, Number, Rounding};

use super::{Integer, Rational, Real, is_chain};
use crate::{Cx, Error, Exn, FromValue, Param, Rest, Result, Step, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is a number.
    fn "number?"(_, value: Value<'v>) -> bool {
        value.is_number()
    }

    /// Whether a value is a number, since every real number is complex.
    fn "complex?"(_, value: Value<'v>) -> bool {
        value.is_number()
    }

    /// Whether a value is a real number, as every number is.
    fn "real?"(_, value: Value<'v>) -> bool {
        value.is_number()
    }

    /// Whether a value is a finite number.
    fn "rational?"(_, value: Value<'v>) -> bool {
        satisfies(value, Number::is_finite)
    }

    /// Whether a value is an integer, exact or not.
    fn "integer?"(_, value: Value<'v>) -> bool {
        satisfies(value, Number::is_integer)
    }

    /// Whether a value is an exact integer.
    fn "exact-integer?"(_, value: Value<'v>) -> bool {
        satisfies(value, Number::is_exact_integer)
    }

    /// Whether a value is an exact integer from 0 up.
    fn "exact-nonnegative-integer?"(_, value: Value<'v>) -> bool {
        usize::from_value(value).is_some()
    }

    /// Whether a value is an exact integer from 1 up.
    fn "exact-positive-integer?"(_, value: Value<'v>) -> bool {
        usize::from_value(value).is_some_and(|n| n > 0)
    }

    /// Whether a value is an exact integer of at most 61 bits.
    fn "fixnum?"(_, value: Value<'v>) -> bool {
        value.as_fixnum().is_some()
    }

    /// Whether a value is a float.
    fn "flonum?"(_, value: Value<'v>) -> bool {
        value.as_float().is_some()
    }

    /// Whether a value is a double-precision float, as every float is.
    fn "double-flonum?"(_, value: Value<'v>) -> bool {
        value.as_float().is_some()
    }

    /// Whether a value is an inexact real number.
    fn "inexact-real?"(_, value: Value<'v>) -> bool {
        value.as_float().is_some()
    }

    /// Whether a value is a single-precision float, which none is.
    fn "single-flonum?"(_, _: Value<'v>) -> bool {
        false
    }

    /// Whether there are single-precision floats.
    fn "single-flonum-available?"(_) -> bool {
        false
    }

    /// Whether a number is exact.
    fn "exact?"(_, number: Number) -> bool {
        number.is_exact()
    }

    /// Whether a number is inexact.
    fn "inexact?"(_, number: Number) -> bool {
        !number.is_exact()
    }

    /// Whether a number is zero.
    fn "zero?"(_, number: Number) -> bool {
        number.is_zero()
    }

    /// Whether a number is above zero.
    fn "positive?"(_, real: Real) -> bool {
        real.0.is_positive()
    }

    /// Whether a number is below zero.
    fn "negative?"(_, real: Real) -> bool {
        real.0.is_negative()
    }

    /// Whether an integer is even.
    fn "even?"(_, integer: Integer) -> bool {
        integer.0.is_even()
    }

    /// Whether an integer is odd.
    fn "odd?"(_, integer: Integer) -> bool {
        !integer.0.is_even()
    }

    /// The sum.
    fn "+"(cx, terms: &'v [Value<'v>]) -> Result<Value<'v>> {
        combine(cx, 0, terms, i64::checked_add, |a, b| a + b)
    }

    /// The first number less the others, or the negation of just one.
    fn "-"(_, first: Number, rest: Rest<'v, Number>) -> Number {
        match rest.values() {
            [] => -&first,
            _ => rest.iter().fold(first, |difference, term| &difference - &term),
        }
    }

    /// The product.
    fn "*"(cx, factors: &'v [Value<'v>]) -> Result<Value<'v>> {
        combine(cx, 1, factors, i64::checked_mul, |a, b| a * b)
    }

    /// The first number over the others, or the reciprocal of just one.
    fn "/"(_, first: Number, rest: Rest<'v, Number>) -> Result<Number> {
        Ok(match rest.values() {
            [] => Number::Int(1).divide(&first)?,
            _ => rest.iter().try_fold(first, |quotient, divisor| quotient.divide(&divisor))?,
        })
    }

    /// One more.
    fn "add1"(_, number: Number) -> Number {
        &number + &Number::Int(1)
    }

    /// One less.
    fn "sub1"(_, number: Number) -> Number {
        &number - &Number::Int(1)
    }

    /// The distance from zero.
    fn "abs"(_, real: Real) -> Number {
        real.0.abs()
    }

    /// Integer division, toward zero.
    fn "quotient"(_, dividend: Integer, divisor: Integer) -> Result<Number> {
        divide(&dividend, &divisor, Number::quotient)
    }

    /// The remainder with the sign of the dividend.
    fn "remainder"(_, dividend: Integer, divisor: Integer) -> Result<Number> {
        divide(&dividend, &divisor, Number::remainder)
    }

    /// The remainder with the sign of the divisor.
    fn "modulo"(_, dividend: Integer, divisor: Integer) -> Result<Number> {
        divide(&dividend, &divisor, Number::modulo)
    }

    /// Both the quotient and the remainder.
    fn "quotient/remainder"(cx, dividend: Integer, divisor: Integer) -> Result<Step<'v>> {
        let quotient = divide(&dividend, &divisor, Number::quotient)?;
        let remainder = divide(&dividend, &divisor, Number::remainder)?;
        Ok(cx.values(&[cx.number(quotient), cx.number(remainder)]))
    }

    /// The greatest common divisor.
    fn "gcd"(_, numbers: Rest<'v, Rational>) -> Number {
        numbers.iter().fold(Number::Int(0), |divisor, next| divisor.gcd(&next.0))
    }

    /// The least common multiple.
    fn "lcm"(_, numbers: Rest<'v, Rational>) -> Number {
        let sizes = numbers.iter().map(|number| number.0.abs());
        sizes.reduce(|multiple, next| multiple.lcm(&next)).unwrap_or(Number::Int(1))
    }

    /// The top of a number as a fraction in lowest terms.
    fn "numerator"(cx, number: Value<'v>) -> Result<Number> {
        Ok(fraction(cx, number)?.0)
    }

    /// The bottom of a number as a fraction in lowest terms.
    fn "denominator"(cx, number: Value<'v>) -> Result<Number> {
        Ok(fraction(cx, number)?.1)
    }

    /// Whether numbers are all equal.
    fn "="(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<bool> {
        in_order::<Number>(cx, first, rest, Ordering::is_eq)
    }

    /// Whether numbers strictly increase.
    fn "<"(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<bool> {
        in_order::<Real>(cx, first, rest, Ordering::is_lt)
    }

    /// Whether numbers never decrease.
    fn "<="(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<bool> {
        in_order::<Real>(cx, first, rest, Ordering::is_le)
    }

    /// Whether numbers strictly decrease.
    fn ">"(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<bool> {
        in_order::<Real>(cx, first, rest, Ordering::is_gt)
    }

    /// Whether numbers never increase.
    fn ">="(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<bool> {
        in_order::<Real>(cx, first, rest, Ordering::is_ge)
    }

    /// The greatest number, inexact if any is.
    fn "max"(_, first: Real, rest: Rest<'v, Real>) -> Number {
        extreme(first, rest, Ordering::Greater)
    }

    /// The least number, inexact if any is.
    fn "min"(_, first: Real, rest: Rest<'v, Real>) -> Number {
        extreme(first, rest, Ordering::Less)
    }

    /// The greatest integer that is not above a number.
    fn "floor"(_, real: Real) -> Number {
        real.0.round(Rounding::Floor)
    }

    /// The least integer that is not below a number.
    fn "ceiling"(_, real: Real) -> Number {
        real.0.round(Rounding::Ceiling)
    }

    /// A number without its fraction.
    fn "truncate"(_, real: Real) -> Number {
        real.0.round(Rounding::Truncate)
    }

    /// The nearest integer, or the even one in a tie.
    fn "round"(_, real: Real) -> Number {
        real.0.round(Rounding::Nearest)
    }

    /// The simplest fraction within a tolerance of a number.
    fn "rationalize"(_, real: Real, tolerance: Real) -> Number {
        real.0.rationalize(&tolerance.0)
    }
}

/// Folds numbers into `unit`. Fixnums, the usual arguments of a fold or an `apply`, go quickly.
#[inline(always)]
fn combine<'v>(
    cx: Cx<'v>,
    unit: i64,
    mut values: &'v [Value<'v>],
    on_words: impl Fn(i64, i64) -> Option<i64>,
    on_numbers: impl Fn(&Number, &Number) -> Number,
) -> Result<Value<'v>> {
    if let Some(result) =
        values.iter().try_fold(unit, |so_far, it| on_words(so_far, it.as_fixnum()?))
    {
        return Ok(cx.integer(result));
    }
    let numbers = Rest::<Number>::take(cx, &mut values)?;
    Ok(cx.number(numbers.iter().fold(Number::Int(unit), |so_far, it| on_numbers(&so_far, &it))))
}

#[inline]
fn satisfies(value: Value<'_>, test: impl Fn(&Number) -> bool) -> bool {
    value.as_number().is_some_and(|number| test(&number))
}

#[inline]
fn divide(
    Integer(dividend): &Integer,
    Integer(divisor): &Integer,
    operation: impl Fn(&Number, &Number) -> std::result::Result<Number, ArithmeticError>,
) -> Result<Number> {
    operation(dividend, divisor).map_err(|error| match divisor {
        Number::Float(_) => Error::new(Exn::DivideByZero, format!("undefined for {divisor}")),
        _ => error.into(),
    })
}

fn fraction<'v>(cx: Cx<'v>, value: Value<'v>) -> Result<(Number, Number)> {
    let rational = Rational::from_value(value);
    Ok(rational.ok_or_else(|| cx.wrong_type("rational-number?", value))?.0.fraction())
}

#[inline]
fn in_order<'v, T: FromValue<'v> + Into<Number>>(
    cx: Cx<'v>,
    first: Value<'v>,
    mut rest: &'v [Value<'v>],
    holds: impl Fn(Ordering) -> bool,
) -> Result<bool> {
    // A sort calls these with two fixnums more often than with anything else.
    if let [second] = rest
        && let Some((a, b)) = first.as_fixnum().zip(second.as_fixnum())
    {
        return Ok(holds(a.cmp(&b)));
    }
    let (first, rest) = (cx.expect::<T>(first)?, Rest::<T>::take(cx, &mut rest)?);
    Ok(is_chain(first.into(), rest.iter().map(T::into), Number::compare, holds))
}

#[inline]
fn extreme(first: Real, rest: Rest<'_, Real>, wanted: Ordering) -> Number {
    rest.iter().fold(first.0, |best, Real(next)| {
        let exact = best.is_exact() && next.is_exact();
        match best.compare(&next) {
            None => Number::Float(f64::NAN),
            Some(order) => if order == wanted { best } else { next }.exact_if(exact),
        }
    })
}

//! Operations on floats alone, and flvectors.

use std::cmp::Ordering;

use wb_datum::Number;

use super::random::Generator;
use super::{ExactInteger, Integer, is_chain};
use crate::primitives::arrays::{self, Index};
use crate::{FlVector, FromValue, Handle, Rest, Result, Value, primitives};

primitives! {
    pub static FLONUM in "#%flonum";

    /// The sum of floats.
    fn "fl+"(_, terms: Rest<'v, f64>) -> f64 {
        terms.iter().reduce(|sum, term| sum + term).unwrap_or(0.0)
    }

    /// The first float less the others, or the negation of just one.
    fn "fl-"(_, first: f64, rest: Rest<'v, f64>) -> f64 {
        if rest.values().is_empty() { -first } else { rest.iter().fold(first, |x, y| x - y) }
    }

    /// The product of floats.
    fn "fl*"(_, factors: Rest<'v, f64>) -> f64 {
        factors.iter().product()
    }

    /// The first float over the others, or the reciprocal of just one.
    fn "fl/"(_, first: f64, rest: Rest<'v, f64>) -> f64 {
        if rest.values().is_empty() { 1.0 / first } else { rest.iter().fold(first, |x, y| x / y) }
    }

    /// Whether floats are all equal.
    fn "fl="(_, first: f64, rest: Rest<'v, f64>) -> bool {
        in_order(first, rest, Ordering::is_eq)
    }

    /// Whether floats strictly increase.
    fn "fl<"(_, first: f64, rest: Rest<'v, f64>) -> bool {
        in_order(first, rest, Ordering::is_lt)
    }

    /// Whether floats never decrease.
    fn "fl<="(_, first: f64, rest: Rest<'v, f64>) -> bool {
        in_order(first, rest, Ordering::is_le)
    }

    /// Whether floats strictly decrease.
    fn "fl>"(_, first: f64, rest: Rest<'v, f64>) -> bool {
        in_order(first, rest, Ordering::is_gt)
    }

    /// Whether floats never increase.
    fn "fl>="(_, first: f64, rest: Rest<'v, f64>) -> bool {
        in_order(first, rest, Ordering::is_ge)
    }

    /// The least float.
    fn "flmin"(_, first: f64, rest: Rest<'v, f64>) -> f64 {
        rest.iter().fold(first, |x, y| if x < y || x.is_nan() { x } else { y })
    }

    /// The greatest float.
    fn "flmax"(_, first: f64, rest: Rest<'v, f64>) -> f64 {
        rest.iter().fold(first, |x, y| if x > y || x.is_nan() { x } else { y })
    }

    /// The distance from zero.
    fn "flabs"(_, x: f64) -> f64 {
        x.abs()
    }

    /// The nearest integer, or the even one in a tie.
    fn "flround"(_, x: f64) -> f64 {
        x.round_ties_even()
    }

    /// The greatest integer that is not above a float.
    fn "flfloor"(_, x: f64) -> f64 {
        x.floor()
    }

    /// The least integer that is not below a float.
    fn "flceiling"(_, x: f64) -> f64 {
        x.ceil()
    }

    /// A float without its fraction.
    fn "fltruncate"(_, x: f64) -> f64 {
        x.trunc()
    }

    /// The sine.
    fn "flsin"(_, x: f64) -> f64 {
        x.sin()
    }

    /// The cosine.
    fn "flcos"(_, x: f64) -> f64 {
        x.cos()
    }

    /// The tangent.
    fn "fltan"(_, x: f64) -> f64 {
        x.tan()
    }

    /// The angle that has this sine.
    fn "flasin"(_, x: f64) -> f64 {
        x.asin()
    }

    /// The angle that has this cosine.
    fn "flacos"(_, x: f64) -> f64 {
        x.acos()
    }

    /// The angle that has this tangent.
    fn "flatan"(_, x: f64) -> f64 {
        x.atan()
    }

    /// The natural logarithm, or the NaN for a negative float.
    fn "fllog"(_, x: f64) -> f64 {
        x.ln()
    }

    /// Euler's number to a power.
    fn "flexp"(_, x: f64) -> f64 {
        x.exp()
    }

    /// The square root, or the NaN for a negative float.
    fn "flsqrt"(_, x: f64) -> f64 {
        x.sqrt()
    }

    /// A float to a power.
    fn "flexpt"(_, base: f64, exponent: f64) -> f64 {
        base.powf(exponent)
    }

    /// The nearest float that has only single precision.
    fn "flsingle"(_, x: f64) -> f64 {
        (x as f32).into()
    }

    /// The float nearest to an exact integer.
    fn "->fl"(_, integer: ExactInteger) -> f64 {
        integer.0.to_f64()
    }

    /// The exact value of a float that is an integer.
    fn "fl->exact-integer"(cx, value: Value<'v>) -> Result<Number> {
        let float = Integer::from_value(value).filter(|integer| !integer.0.is_exact());
        let exact = float.and_then(|float| float.0.to_exact());
        exact.ok_or_else(|| cx.wrong_type("(and/c flonum? integer?)", value))
    }

    /// A random float strictly between 0 and 1.
    fn "flrandom"(_, generator: Handle<'v, Generator>) -> f64 {
        generator.fraction()
    }

    /// Whether a value is an flvector.
    fn "flvector?"(_, value: Value<'v>) -> bool {
        value.as_flvector().is_some()
    }

    /// A new flvector of these floats.
    fn "flvector"(cx, items: Rest<'v, f64>) -> FlVector<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// The same as `flvector`.
    fn "shared-flvector"(cx, items: Rest<'v, f64>) -> FlVector<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// A new flvector that repeats one float.
    fn "make-flvector"(cx, len: Value<'v>, fill: Option<f64>) -> Result<FlVector<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The same as `make-flvector`.
    fn "make-shared-flvector"(cx, len: Value<'v>, fill: Option<f64>) -> Result<FlVector<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The number of items in an flvector.
    fn "flvector-length"(_, vector: FlVector<'v>) -> usize {
        vector.len()
    }

    /// One item of an flvector.
    fn "flvector-ref"(cx, vector: FlVector<'v>, index: Value<'v>) -> Result<f64> {
        arrays::get(cx, vector, index)
    }

    /// Changes one item of an flvector.
    fn "flvector-set!"(cx, vector: Value<'v>, index: Value<'v>, item: f64) -> Result<()> {
        arrays::set(cx, vector, index, item)
    }

    /// A new flvector with a range of the items of another.
    fn "flvector-copy"(
        cx, vector: FlVector<'v>, start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<FlVector<'v>> {
        arrays::slice(cx, vector, start, end)
    }
}

fn in_order(first: f64, rest: Rest<'_, f64>, holds: impl Fn(Ordering) -> bool) -> bool {
    is_chain(first, rest.iter(), f64::partial_cmp, holds)
}

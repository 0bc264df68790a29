//! The common cases of arithmetic. `None` leaves a case to the primitive.

use crate::code::{Comparison, Domain, EQUAL, GREATER, LESS};
use crate::{Cx, Value};

/// The words of two fixnums, which are eight times their values.
#[inline(always)]
fn words(domain: Domain, a: Value<'_>, b: Value<'_>) -> Option<(i64, i64)> {
    let tags = a.word() | b.word() | domain as u64;
    if tags & 7 == 0 { Some((a.word() as i64, b.word() as i64)) } else { None }
}

#[inline(always)]
fn fixnum<'v>(word: i64) -> Value<'v> {
    // SAFETY: each caller has a multiple of eight, which is a fixnum.
    unsafe { Value::from_word(word as u64) }
}

#[inline(always)]
fn floats(domain: Domain, a: Value<'_>, b: Value<'_>) -> Option<(f64, f64)> {
    if matches!(domain, Domain::Fixnums) { None } else { Some((a.as_float()?, b.as_float()?)) }
}

macro_rules! operations {
    ($($name:ident: |$m:ident, $n:ident| $exact:expr, $operator:tt;)*) => {$(
        #[inline(always)]
        pub fn $name<'v>(cx: Cx<'v>, domain: Domain, a: Value<'v>, b: Value<'v>) -> Option<Value<'v>> {
            match words(domain, a, b) {
                Some(($m, $n)) => Some(fixnum($exact?)),
                None => {
                    let (x, y) = floats(domain, a, b)?;
                    Some(cx.float(x $operator y))
                }
            }
        }
    )*};
}

operations! {
    add: |m, n| m.checked_add(n), +;
    subtract: |m, n| m.checked_sub(n), -;
    multiply: |m, n| m.checked_mul(n >> 3), *;
    divide: |m, n| (n > 0 && m % n == 0).then(|| (m / n) << 3), /;
}

macro_rules! integer_operations {
    ($($name:ident: |$m:ident, $n:ident| $word:expr;)*) => {$(
        #[inline(always)]
        pub fn $name<'v>(a: Value<'v>, b: Value<'v>) -> Option<Value<'v>> {
            let ($m, $n) = words(Domain::Numbers, a, b)?;
            Some(fixnum($word))
        }
    )*};
}

integer_operations! {
    quotient: |m, n| if n > 0 { (m / n) << 3 } else { return None };
    remainder: |m, n| if n > 0 { m % n } else { return None };
    modulo: |m, n| if n > 0 { m.rem_euclid(n) } else { return None };
    and: |m, n| m & n;
    or: |m, n| m | n;
    xor: |m, n| m ^ n;
    shift: |m, n| match n >> 3 {
        by @ -63..0 => m >> -by & !7,
        by @ 0..64 if m << by >> by == m => m << by,
        _ => return None,
    };
}

#[inline(always)]
pub fn compare(comparison: Comparison, a: Value<'_>, b: Value<'_>) -> Option<bool> {
    let ordering = match words(comparison.domain, a, b) {
        Some((m, n)) => ordering(m < n, m == n, m > n),
        None => {
            let (x, y) = floats(comparison.domain, a, b)?;
            ordering(x < y, x == y, x > y)
        }
    };
    Some(comparison.orderings & ordering != 0)
}

#[inline(always)]
fn ordering(less: bool, equal: bool, greater: bool) -> u8 {
    (less as u8 * LESS) | (equal as u8 * EQUAL) | (greater as u8 * GREATER)
}

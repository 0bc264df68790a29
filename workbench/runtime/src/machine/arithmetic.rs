//! The common cases of arithmetic. `None` leaves a case to the primitive.

use std::cmp::Ordering;

use crate::code::Domain;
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

/// A float and a fixnum that a float holds exactly. In arithmetic an exact zero is special.
#[cold]
#[inline(never)]
fn mixed(domain: Domain, a: Value<'_>, b: Value<'_>, allow_zero: bool) -> Option<(f64, f64)> {
    let float = |value: Value<'_>| match value.as_fixnum() {
        Some(n) => (n.abs() < 1 << 53 && (n != 0 || allow_zero)).then_some(n as f64),
        None => value.as_float(),
    };
    float(a).zip(float(b)).filter(|_| domain == Domain::Numbers)
}

macro_rules! operations {
    ($($name:ident: |$m:ident, $n:ident| $exact:expr, $operator:tt;)*) => {$(
        #[inline(always)]
        pub fn $name<'v>(cx: Cx<'v>, domain: Domain, a: Value<'v>, b: Value<'v>) -> Option<Value<'v>> {
            match words(domain, a, b) {
                Some(($m, $n)) => Some(fixnum($exact?)),
                None => {
                    let (x, y) = floats(domain, a, b).or_else(|| mixed(domain, a, b, false))?;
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

/// Whether two numbers, neither of which is NaN, are in this order.
#[inline(always)]
pub fn compare(domain: Domain, a: Value<'_>, b: Value<'_>, order: Ordering) -> Option<bool> {
    match words(domain, a, b) {
        Some((m, n)) => Some(match order {
            Ordering::Less => m < n,
            Ordering::Equal => m == n,
            Ordering::Greater => m > n,
        }),
        None => {
            let (x, y) = floats(domain, a, b).or_else(|| mixed(domain, a, b, true))?;
            Some(x.partial_cmp(&y)? == order)
        }
    }
}

/// `a` if it comes in this order before `b`, or else `b`.
#[inline(always)]
pub fn extreme<'v>(
    domain: Domain,
    a: Value<'v>,
    b: Value<'v>,
    order: Ordering,
) -> Option<Value<'v>> {
    let (m, n) = words(domain, a, b)?;
    Some(if m.cmp(&n) == order { a } else { b })
}

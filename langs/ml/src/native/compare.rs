//! Structural comparison.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use workbench::runtime::primitives::Int63;
use workbench::runtime::{Cx, Error, Exn, FromValue, Result, Slots, Value, View, primitives};

primitives! {
    pub static COMPARISONS in "ml";

    /// -1, 0 or 1, in an order where `nan` equals itself and precedes every other float.
    fn "Stdlib.compare"(cx, a: Value<'v>, b: Value<'v>) -> Result<i32> {
        Ok(compare(cx, a, b, true)?.map_or(0, |order| order as i32))
    }

    /// Whether two values have the same structure.
    fn "Stdlib.="(cx, a: Value<'v>, b: Value<'v>) -> Result<bool> {
        holds(cx, a, b, Ordering::is_eq)
    }

    /// Whether the first comes before the second.
    fn "Stdlib.<"(cx, a: Value<'v>, b: Value<'v>) -> Result<bool> {
        holds(cx, a, b, Ordering::is_lt)
    }

    /// Whether the first comes before the second, or equals it.
    fn "Stdlib.<="(cx, a: Value<'v>, b: Value<'v>) -> Result<bool> {
        holds(cx, a, b, Ordering::is_le)
    }

    /// Whether the first comes after the second.
    fn "Stdlib.>"(cx, a: Value<'v>, b: Value<'v>) -> Result<bool> {
        holds(cx, a, b, Ordering::is_gt)
    }

    /// Whether the first comes after the second, or equals it.
    fn "Stdlib.>="(cx, a: Value<'v>, b: Value<'v>) -> Result<bool> {
        holds(cx, a, b, Ordering::is_ge)
    }

    /// The lesser value.
    fn "Stdlib.min"(cx, a: Value<'v>, b: Value<'v>) -> Result<Value<'v>> {
        Ok(if holds(cx, a, b, Ordering::is_le)? { a } else { b })
    }

    /// The greater value.
    fn "Stdlib.max"(cx, a: Value<'v>, b: Value<'v>) -> Result<Value<'v>> {
        Ok(if holds(cx, a, b, Ordering::is_ge)? { a } else { b })
    }
}

fn holds<'v>(cx: Cx<'v>, a: Value<'v>, b: Value<'v>, test: fn(Ordering) -> bool) -> Result<bool> {
    Ok(compare(cx, a, b, false)?.is_some_and(test))
}

/// The order of two values of one type. A `nan` leaves them unordered, unless the order `is_total`.
fn compare<'v>(cx: Cx<'v>, a: Value<'v>, b: Value<'v>, is_total: bool) -> Result<Option<Ordering>> {
    let (mut these, mut those) = match shallow(a, b, is_total)? {
        Comparison::Decided(order) => return Ok(order),
        Comparison::ByParts(these, those) => (these, those),
    };
    // What is left of the enclosing values. The last part of one needs no entry.
    let mut waiting = Vec::new();
    loop {
        if these.is_empty() {
            let Some(outer) = waiting.pop() else { return Ok(Some(Equal)) };
            (these, those) = outer;
        }
        let first = shallow(these.at(0), those.at(0), is_total)?;
        (these, those) = (these.slice(1..), those.slice(1..));
        match first {
            Comparison::Decided(Some(Equal)) => {}
            Comparison::Decided(order) => return Ok(order),
            Comparison::ByParts(a, b) => {
                // A cyclic value has no end.
                cx.check_interrupt()?;
                cx.reserve(waiting.len(), size_of::<[Slots; 2]>())?;
                waiting.extend((!these.is_empty()).then_some((these, those)));
                (these, those) = (a, b);
            }
        }
    }
}

enum Comparison<'v> {
    Decided(Option<Ordering>),
    /// There are as many of each.
    ByParts(Slots<'v>, Slots<'v>),
}

#[inline(always)]
fn shallow<'v>(a: Value<'v>, b: Value<'v>, is_total: bool) -> Result<Comparison<'v>> {
    let refuse = |what| Err(Error::plain(Exn::Contract, format!("compare: {what} value")));
    let order = match (a.view(), b.view()) {
        (View::Fixnum(a), View::Fixnum(b)) => a.cmp(&b),
        _ if is_total && a == b => Equal,
        (View::Float(x), View::Float(y)) => {
            let among_nans = is_total.then(|| y.is_nan().cmp(&x.is_nan()));
            return Ok(Comparison::Decided(x.partial_cmp(&y).or(among_nans)));
        }
        (View::Bytes(a), View::Bytes(b)) => a.iter().cmp(b.iter()),
        (View::Pair(a), View::Pair(b)) => return Ok(Comparison::ByParts(a.slots(), b.slots())),
        (View::Vector(a), View::Vector(b)) => {
            let (a, b) = (a.slots(), b.slots());
            // Constructors of different sizes go by their tags, and arrays by their lengths.
            let is_tag = |it: Value<'v>| {
                matches!(it.view(), View::Char(_) | View::Instance(_) | View::Symbol(_))
            };
            match a.get(0).zip(b.get(0)) {
                _ if a.len() == b.len() => return Ok(Comparison::ByParts(a, b)),
                Some((a, b)) if is_tag(a) => return Ok(Comparison::Decided(Some(tags(a, b)))),
                _ => a.len().cmp(&b.len()),
            }
        }
        (View::Procedure(_), _) => return refuse("functional"),
        _ if a == b => Equal,
        (View::Object(_), _) => return refuse("abstract"),
        (View::Fixnum(_) | View::Big(_), View::Fixnum(_) | View::Big(_)) => {
            return Ok(Comparison::Decided(
                Int63::from_value(a).partial_cmp(&Int63::from_value(b)),
            ));
        }
        (View::Fixnum(_) | View::Null | View::Bool(false), _) => Less,
        (_, View::Fixnum(_) | View::Null | View::Bool(false)) => Greater,
        _ => tags(a, b),
    };
    Ok(Comparison::Decided(Some(order)))
}

/// The order of two different tags: of constructors, of the nodes of trees, or of exceptions.
fn tags<'v>(a: Value<'v>, b: Value<'v>) -> Ordering {
    let name = |tag: Value<'v>| match tag.view() {
        View::Instance(exception) => {
            exception.fields().get(0)?.as_string().map(|it| it.to_string())
        }
        _ => tag.as_symbol().map(|it| it.as_str().to_owned()),
    };
    a.as_char().cmp(&b.as_char()).then_with(|| name(a).cmp(&name(b))).then(Less)
}

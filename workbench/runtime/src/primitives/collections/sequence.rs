//! Checks the arguments of the sequences that `for` steps through inline.
//!
//! Each primitive has the name of its sequence, which its errors then show.

use wb_datum::Number;

use crate::{Cx, Error, Result, Value, primitives};

macro_rules! indexed {
    ($($name:literal $kind:literal $cast:ident,)*) => {
        primitives! {
            pub static INDEXED in "#%internal";
            $(
                /// The index at which to stop, given any of a start, a stop and a step.
                fn $name(cx, items: Value<'v>, range: &'v [Value<'v>]) -> Result<Value<'v>> {
                    let len = items.$cast().ok_or_else(|| cx.wrong_type($kind, items))?.len();
                    match range {
                        [] => Ok(Value::index(len)),
                        _ => stop(cx, $kind, items, len, range),
                    }
                }
            )*
        }
    };
}

indexed! {
    "%in-vector" "vector" as_vector,
    "%in-string" "string" as_string,
    "%in-bytes" "bytes" as_bytes,
    "%in-flvector" "flvector" as_flvector,
    "%in-fxvector" "fxvector" as_fxvector,
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Its argument, which must be a real number.
    fn "%in-range"(cx, bound: Value<'v>) -> Result<Value<'v>> {
        real(cx, bound)
    }

    /// Its argument, which must be a real number.
    fn "%in-inclusive-range"(cx, bound: Value<'v>) -> Result<Value<'v>> {
        real(cx, bound)
    }

    /// Its argument, which must be a natural number.
    fn "%in-naturals"(cx, start: Value<'v>) -> Result<Value<'v>> {
        cx.expect::<usize>(start).map(|_| start)
    }

    /// Its argument, which must be a list.
    fn "%in-list"(cx, list: Value<'v>) -> Result<Value<'v>> {
        if cx.is_list(list) { Ok(list) } else { Err(cx.wrong_type("list?", list)) }
    }
}

#[inline]
fn real<'v>(cx: Cx<'v>, value: Value<'v>) -> Result<Value<'v>> {
    if value.is_number() { Ok(value) } else { Err(cx.wrong_type("real?", value)) }
}

/// An exact integer, or the nearest that fits 64 bits.
fn clamped(value: Value<'_>) -> Option<i64> {
    value.as_fixnum().or_else(|| match value.as_big()? {
        Number::Int(n) => Some(*n),
        Number::Big(n) => Some(if **n > 0.into() { i64::MAX } else { i64::MIN }),
        Number::Ratio(_) | Number::Float(_) => None,
    })
}

fn stop<'v>(
    cx: Cx<'v>,
    kind: &str,
    items: Value<'v>,
    len: usize,
    range: &[Value<'v>],
) -> Result<Value<'v>> {
    let end = range.get(1).and_then(|end| end.if_true()).unwrap_or(Value::index(len));
    let (start, step) = (range[0], range.get(2).copied().unwrap_or(1.into()));
    let out_of_range = |label: &str, index, low, high: i64| {
        let error = Error::contract(format!("{label} is out of range")).value(cx, label, index);
        error.field("valid range", format_args!("[{low}, {high}]")).value(cx, kind, items)
    };
    let from = i64::try_from(cx.expect::<usize>(start)?).unwrap_or(i64::MAX);
    let (len, to) = (len as i64, clamped(end).ok_or_else(|| cx.wrong_type("exact-integer?", end))?);
    if from >= len && (from, to) != (len, len) {
        return Err(out_of_range("starting index", start, 0, len - 1));
    }
    if !(-1..=len).contains(&to) {
        return Err(out_of_range("stopping index", end, -1, len));
    }
    let problem = match clamped(step) {
        Some(..=-1) if from < to => "less than stopping index, but given a negative step",
        Some(1..) if from > to => "more than stopping index, but given a positive step",
        Some(..=-1 | 1..) => return Ok(end),
        _ => return Err(cx.wrong_type("(and/c exact-integer? (not/c zero?))", step)),
    };
    let error = Error::contract(format!("starting index {problem}")).field("starting index", from);
    Err(error.field("stopping index", to).value(cx, "step", step))
}

//! What strings, byte strings, flvectors and fxvectors have in common.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use super::number::is_chain;
use crate::{Array, Cx, Element, Error, FromValue, Rest, Result, Value, printer};

/// An element, with the words that errors use for an array of them.
pub(crate) trait Item: Element {
    /// The name of the array.
    const ARRAY: &'static str;
    /// The contract on its length.
    const LENGTH: &'static str;
    /// The contract on one that is to be changed.
    const MUTABLE: &'static str;
}

macro_rules! items {
    ($($element:ty: $array:literal, $length:literal, $mutable:literal;)*) => {$(
        impl Item for $element {
            const ARRAY: &'static str = $array;
            const LENGTH: &'static str = $length;
            const MUTABLE: &'static str = $mutable;
        }
    )*};
}

items! {
    char: "string", "valid-string-length?", "mutable-string?";
    u8: "byte string", "exact-nonnegative-integer?", "(and/c bytes? (not/c immutable?))";
    f64: "flvector", "valid-flvector-length?", "flvector?";
    i64: "fxvector", "valid-fxvector-length?", "fxvector?";
}

/// An argument that is an index. It keeps the value, which may be too big for `at`, for errors.
#[derive(Clone, Copy)]
pub(crate) struct Index<'v> {
    pub at: usize,
    value: Value<'v>,
}

impl<'v> FromValue<'v> for Index<'v> {
    const EXPECTED: &'static str = usize::EXPECTED;

    #[inline(always)]
    fn from_value(value: Value<'v>) -> Option<Self> {
        Some(Index { at: usize::from_value(value)?, value })
    }
}

/// A new array that repeats `fill`, or zero.
pub(crate) fn make<'v, T: Item>(
    cx: Cx<'v>,
    len: Value<'v>,
    fill: Option<T>,
) -> Result<Array<'v, T>> {
    let count = usize::from_value(len).ok_or_else(|| cx.wrong_type(T::LENGTH, len))?;
    cx.make_array(count, fill.unwrap_or_default())
}

/// The element at an index.
#[inline]
pub(crate) fn get<'v, T: Item>(cx: Cx<'v>, array: Array<'v, T>, index: Value<'v>) -> Result<T> {
    let index = index_into(cx, array.value(), index)?;
    array.get(index.at).ok_or_else(|| out_of_range(cx, T::ARRAY, array.value(), index, array.len()))
}

/// Converts the second argument to an index, or else shows the first.
#[inline]
pub(crate) fn index_into<'v>(
    cx: Cx<'v>,
    container: Value<'v>,
    index: Value<'v>,
) -> Result<Index<'v>> {
    cx.expect(index).map_err(|error| {
        error.field("argument position", "2nd").values(cx, "first argument", &[container])
    })
}

/// Changes the element at an index.
#[inline]
pub(crate) fn set<'v, T: Item>(
    cx: Cx<'v>,
    array: Value<'v>,
    index: Value<'v>,
    item: T,
) -> Result<()> {
    let cells = mutable(cx, array)?;
    let index = index_into(cx, array, index)?;
    let cell = cells.get(index.at);
    cell.ok_or_else(|| out_of_range(cx, T::ARRAY, array, index, cells.len()))?.set(item);
    Ok(())
}

/// The error for an index into a `container` of this `kind` that has `len` items.
#[cold]
pub(crate) fn out_of_range<'v>(
    cx: Cx<'v>,
    kind: &str,
    container: Value<'v>,
    index: Index<'v>,
    len: usize,
) -> Error {
    let error = cx.out_of_range(kind, container, printer::error_text(cx, index.value), len);
    if len == 0 { error.value(cx, kind, container) } else { error }
}

/// The elements of an argument that must be a mutable array.
#[inline]
pub(crate) fn mutable<'v, T: Item>(cx: Cx<'v>, array: Value<'v>) -> Result<&'v [Cell<T>]> {
    Array::from_value(array).and_then(Array::cells).ok_or_else(|| cx.wrong_type(T::MUTABLE, array))
}

/// The part of an array that optional `start` and `end` arguments choose.
#[inline]
pub(crate) fn range<'v, T: Item>(
    cx: Cx<'v>,
    array: Array<'v, T>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<Range<usize>> {
    bounds(cx, T::ARRAY, array.value(), array.len(), start, end)
}

/// As [`range`], for any `container` of this `kind` that has `len` items.
#[inline]
pub(crate) fn bounds<'v>(
    cx: Cx<'v>,
    kind: &str,
    container: Value<'v>,
    len: usize,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<Range<usize>> {
    let (from, to) = (start.map_or(0, |start| start.at), end.map_or(len, |end| end.at));
    let error =
        match (start, end) {
            (Some(start), _) if from > len => Error::contract("starting index is out of range")
                .value(cx, "starting index", start.value),
            (_, Some(end)) if to > len => {
                Error::contract("ending index is out of range").value(cx, "ending index", end.value)
            }
            _ if to < from => Error::contract("ending index is smaller than starting index")
                .field("ending index", to)
                .field("starting index", from),
            _ => return Ok(from..to),
        };
    Err(error.field("valid range", format_args!("[0, {len}]")).value(cx, kind, container))
}

/// A new array with a range of the elements of another.
#[inline]
pub(crate) fn slice<'v, T: Item>(
    cx: Cx<'v>,
    array: Array<'v, T>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<Array<'v, T>> {
    let range = range(cx, array, start, end)?;
    Ok(cx.array(range.len(), array.range(range)))
}

/// Copies a range of `source` into `target`, which may be the same array.
pub(crate) fn copy<'v, T: Item>(
    cx: Cx<'v>,
    target: Value<'v>,
    at: Index<'v>,
    source: Array<'v, T>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<()> {
    let cells = mutable(cx, target)?;
    let room = range(cx, cx.expect::<Array<'v, T>>(target)?, Some(at), None)?;
    let from = range(cx, source, start, end)?;
    if from.len() > room.len() {
        return Err(Error::contract(format!("not enough room in target {}", T::ARRAY))
            .field("target length", cells.len())
            .field("needed length", room.start + from.len()));
    }
    let is_forward = room.start <= from.start;
    let moves = cells[room].iter().zip(source.range(from));
    let put = |(cell, item): (&Cell<T>, T)| cell.set(item);
    if is_forward {
        moves.for_each(put)
    } else {
        moves.rev().for_each(put)
    }
    Ok(())
}

/// A new array that joins `parts`.
pub(crate) fn append<'v, T: Item>(
    cx: Cx<'v>,
    parts: impl Iterator<Item = Array<'v, T>> + Clone,
) -> Result<Array<'v, T>> {
    let joined = cx.make_array(parts.clone().map(Array::len).sum(), T::default())?;
    let mut room = joined.cells().unwrap_or_default();
    for part in parts {
        room.iter().zip(part.iter()).for_each(|(cell, item)| cell.set(item));
        room = &room[part.len()..];
    }
    Ok(joined)
}

/// Whether `holds` accepts the dictionary order of each array and the next.
#[inline]
pub(crate) fn in_order<'v, T: Item + Ord>(
    first: Array<'v, T>,
    rest: Rest<'v, Array<'v, T>>,
    holds: impl Fn(Ordering) -> bool,
) -> bool {
    is_chain(first, rest.iter(), |x, y| Some(x.iter().cmp(y.iter())), holds)
}

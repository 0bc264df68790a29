//! Vectors: what `racket/base` and `racket/vector` do to them without calling a procedure.

use std::ops::Range;

use super::{argument, refinement};
use crate::primitives::arrays::{self, Index};
use crate::value::layout::Kind;
use crate::{
    Cx, Error, FromValue, List, OrFalse, Result, Slots, Step, Sym, Value, Vector, primitives,
};

refinement!(Mutable(Vector), "(and/c vector? (not/c immutable?))", |it| !it.value().is_immutable());

primitives! {
    pub static BASE in "#%base";

    /// A new mutable vector of the arguments.
    fn "vector"(cx, items: &'v [Value<'v>]) -> Vector<'v> {
        cx.vector(items)
    }

    /// A new immutable vector of the arguments.
    fn "vector-immutable"(cx, items: &'v [Value<'v>]) -> Vector<'v> {
        cx.vector(items).freeze()
    }

    /// A new mutable vector that repeats a value, or zero.
    fn "make-vector"(cx, len: Value<'v>, fill: Option<Value<'v>>) -> Result<Vector<'v>> {
        let count = usize::from_value(len).ok_or_else(|| cx.wrong_type("valid-vector-length?", len))?;
        cx.make_vector(count, fill.unwrap_or(0.into()))
    }

    /// Whether a value is a vector.
    fn "vector?"(_, value: Value<'v>) -> bool {
        value.as_vector().is_some()
    }

    /// The number of items in a vector.
    fn "vector-length"(_, vector: Vector<'v>) -> usize {
        vector.len()
    }

    /// As `vector-length`.
    fn "vector*-length"(_, vector: Vector<'v>) -> usize {
        vector.len()
    }

    /// The item at an index.
    fn "vector-ref"(cx, vector: Vector<'v>, index: Value<'v>) -> Result<Value<'v>> {
        Ok(vector.slots().at(slot(cx, vector, index)?))
    }

    /// As `vector-ref`.
    fn "vector*-ref"(cx, vector: Vector<'v>, index: Value<'v>) -> Result<Value<'v>> {
        Ok(vector.slots().at(slot(cx, vector, index)?))
    }

    /// Replaces the item at an index.
    fn "vector-set!"(cx, vector: Mutable<'v>, index: Value<'v>, item: Value<'v>) -> Result<()> {
        slot(cx, vector.0, index).map(|index| vector.0.slots().set(cx, index, item))
    }

    /// As `vector-set!`.
    fn "vector*-set!"(cx, vector: Mutable<'v>, index: Value<'v>, item: Value<'v>) -> Result<()> {
        slot(cx, vector.0, index).map(|index| vector.0.slots().set(cx, index, item))
    }

    /// Replaces the item at an index if it is `eq?` to `old`, and says whether it was.
    fn "vector-cas!"(
        cx,
        vector: Mutable<'v>,
        index: Value<'v>,
        old: Value<'v>,
        new: Value<'v>,
    ) -> Result<bool> {
        let (slots, index) = (vector.0.slots(), slot(cx, vector.0, index)?);
        Ok((slots.at(index) == old).then(|| slots.set(cx, index, new)).is_some())
    }

    /// Replaces every item with one value.
    fn "vector-fill!"(cx, vector: Mutable<'v>, item: Value<'v>) {
        let slots = vector.0.slots();
        (0..slots.len()).for_each(|index| slots.set(cx, index, item))
    }

    /// Copies a range of one vector into another, or into itself.
    fn "vector-copy!"(
        cx,
        target: Mutable<'v>,
        at: Index<'v>,
        source: Vector<'v>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<()> {
        let (to, from) = (range(cx, target.0, Some(at), None)?, range(cx, source, start, end)?);
        if from.len() > to.len() {
            let error = Error::contract("not enough room in target vector");
            let needed = to.start + from.len();
            return Err(error.field("target length", to.end).field("needed length", needed));
        }
        let (target, source) = (target.0.slots(), source.slots());
        let copy = |offset| target.set(cx, to.start + offset, source.at(from.start + offset));
        match to.start > from.start {
            true => (0..from.len()).rev().for_each(copy),
            false => (0..from.len()).for_each(copy),
        }
        Ok(())
    }

    /// A list of the items of a vector.
    fn "vector->list"(cx, vector: Vector<'v>) -> Value<'v> {
        cx.list(vector.slots().iter())
    }

    /// A new mutable vector of the items of a list.
    fn "list->vector"(cx, list: List<'v>) -> Value<'v> {
        collect(cx, list.len(), list.iter())
    }

    /// A vector if it is immutable, or else an immutable copy.
    fn "vector->immutable-vector"(cx, vector: Vector<'v>) -> Value<'v> {
        if vector.value().is_immutable() {
            return vector.value();
        }
        let copy = copy(cx, vector.slots());
        copy.freeze();
        copy
    }

    /// The items in a range, as multiple values.
    fn "vector->values"(
        cx,
        vector: Vector<'v>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Step<'v>> {
        Ok(cx.values(&vector.slots().slice(range(cx, vector, start, end)?).to_vec()))
    }
}

primitives! {
    pub static VECTOR in "#%vector";

    /// Whether a vector has no items.
    fn "vector-empty?"(_, vector: Vector<'v>) -> bool {
        vector.is_empty()
    }

    /// A new vector of the items of some others.
    fn "vector-append"(cx, args: &'v [Value<'v>]) -> Result<Value<'v>> {
        let vectors = (0..args.len()).map(|index| argument(cx, index, args));
        let vectors: Vec<Vector> = vectors.collect::<Result<_>>()?;
        let len = vectors.iter().map(|vector| vector.len()).sum();
        cx.reserve(len, size_of::<Value>())?;
        Ok(collect(cx, len, vectors.iter().flat_map(|vector| vector.slots().iter())))
    }

    /// A new vector of the items in a range.
    fn "vector-copy"(
        cx,
        vector: Vector<'v>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Value<'v>> {
        Ok(copy(cx, vector.slots().slice(range(cx, vector, start, end)?)))
    }

    /// A new vector of the first so many items.
    fn "vector-take"(cx, vector: Vector<'v>, count: Index<'v>) -> Result<Value<'v>> {
        Ok(copy(cx, split(cx, vector, count, End::Left)?[0]))
    }

    /// A new vector of all but the first so many items.
    fn "vector-drop"(cx, vector: Vector<'v>, count: Index<'v>) -> Result<Value<'v>> {
        Ok(copy(cx, split(cx, vector, count, End::Left)?[1]))
    }

    /// Both `vector-take` and `vector-drop`.
    fn "vector-split-at"(cx, vector: Vector<'v>, count: Index<'v>) -> Result<Step<'v>> {
        Ok(cx.values(&split(cx, vector, count, End::Left)?.map(|part| copy(cx, part))))
    }

    /// A new vector of the last so many items.
    fn "vector-take-right"(cx, vector: Vector<'v>, count: Index<'v>) -> Result<Value<'v>> {
        Ok(copy(cx, split(cx, vector, count, End::Right)?[1]))
    }

    /// A new vector of all but the last so many items.
    fn "vector-drop-right"(cx, vector: Vector<'v>, count: Index<'v>) -> Result<Value<'v>> {
        Ok(copy(cx, split(cx, vector, count, End::Right)?[0]))
    }

    /// Both `vector-drop-right` and `vector-take-right`.
    fn "vector-split-at-right"(cx, vector: Vector<'v>, count: Index<'v>) -> Result<Step<'v>> {
        Ok(cx.values(&split(cx, vector, count, End::Right)?.map(|part| copy(cx, part))))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// As `vector-copy`, blaming `who` for a bad range.
    fn "%subvector"(
        cx,
        who: Sym<'v>,
        vector: Vector<'v>,
        start: Index<'v>,
        end: OrFalse<Index<'v>>,
    ) -> Result<Value<'v>> {
        let range = range(cx, vector, Some(start), end.0).map_err(|error| error.who(who))?;
        Ok(copy(cx, vector.slots().slice(range)))
    }
}

#[inline]
fn collect<'v>(cx: Cx<'v>, len: usize, mut items: impl Iterator<Item = Value<'v>>) -> Value<'v> {
    cx.object(Kind::Vector, len, |_| items.next().unwrap_or(Value::FALSE))
}

fn copy<'v>(cx: Cx<'v>, items: Slots<'v>) -> Value<'v> {
    collect(cx, items.len(), items.iter())
}

#[inline]
fn slot<'v>(cx: Cx<'v>, vector: Vector<'v>, index: Value<'v>) -> Result<usize> {
    below(cx, vector, arrays::index_into(cx, vector.value(), index)?, vector.len())
}

#[inline]
fn below<'v>(cx: Cx<'v>, vector: Vector<'v>, index: Index<'v>, limit: usize) -> Result<usize> {
    let out_of_range = || arrays::out_of_range(cx, "vector", vector.value(), index, limit);
    Some(index.at).filter(|&at| at < limit).ok_or_else(out_of_range)
}

fn range<'v>(
    cx: Cx<'v>,
    vector: Vector<'v>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<Range<usize>> {
    arrays::bounds(cx, "vector", vector.value(), vector.len(), start, end)
}

#[derive(PartialEq)]
enum End {
    Left,
    Right,
}

fn split<'v>(
    cx: Cx<'v>,
    vector: Vector<'v>,
    count: Index<'v>,
    from: End,
) -> Result<[Slots<'v>; 2]> {
    let count = below(cx, vector, count, vector.len() + 1)?;
    let at = if from == End::Left { count } else { vector.len() - count };
    Ok([vector.slots().slice(..at), vector.slots().slice(at..)])
}

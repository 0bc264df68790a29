//! Vectors, boxes and mutable pairs.
//!
//! Their setters do not look at [`Value::is_immutable`]: the primitives do.

use super::layout::{Kind, marker};
use super::{Slots, Value};
use crate::{Cx, Result};

wrapper!(
    /// A vector.
    Vector, as_vector, "vector?", |value| value.is(Kind::Vector)
);

impl<'v> Vector<'v> {
    /// The items.
    #[inline(always)]
    pub fn slots(self) -> Slots<'v> {
        // SAFETY: a vector holds values alone.
        unsafe { self.0.slots() }
    }

    /// The number of items.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.slots().len()
    }

    /// Whether there are no items.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.slots().is_empty()
    }

    /// Makes this vector immutable in place.
    pub fn freeze(self) -> Self {
        self.0.freeze();
        self
    }
}

wrapper!(
    /// A box.
    Boxed, as_box, "box?", |value| value.is(Kind::Box)
);

impl<'v> Boxed<'v> {
    #[inline(always)]
    fn slots(self) -> Slots<'v> {
        // SAFETY: a box holds one value.
        unsafe { self.0.slots() }
    }

    /// The content.
    #[inline(always)]
    pub fn get(self) -> Value<'v> {
        self.slots().at(0)
    }

    /// Replaces the content.
    #[inline(always)]
    pub fn set(self, cx: Cx<'v>, value: Value<'v>) {
        self.slots().set(cx, 0, value);
    }

    /// Makes this box immutable in place.
    pub fn freeze(self) -> Self {
        self.0.freeze();
        self
    }
}

wrapper!(
    /// A mutable pair.
    MutablePair, as_mutable_pair, "mpair?", |value| value.is(Kind::MutablePair)
);

impl<'v> MutablePair<'v> {
    /// The two halves.
    #[inline(always)]
    pub fn slots(self) -> Slots<'v> {
        // SAFETY: a mutable pair holds two values.
        unsafe { self.0.slots() }
    }

    /// The first half.
    #[inline(always)]
    pub fn car(self) -> Value<'v> {
        self.slots().at(0)
    }

    /// The second half.
    #[inline(always)]
    pub fn cdr(self) -> Value<'v> {
        self.slots().at(1)
    }
}

wrapper!(
    /// A box that does not keep its content alive.
    WeakBox, as_weak_box, "weak-box?", |value| value.is(Kind::WeakBox)
);

impl<'v> WeakBox<'v> {
    /// The content, unless it has been collected.
    pub fn get(self) -> Option<Value<'v>> {
        let content = self.0.slots_of(Kind::WeakBox)?.at(0);
        (content.word() != marker::COLLECTED).then_some(content)
    }
}

impl<'v> Cx<'v> {
    /// A new mutable vector of these items.
    #[inline]
    pub fn vector(self, items: &[Value<'v>]) -> Vector<'v> {
        Vector(self.object_of(Kind::Vector, items))
    }

    /// A new mutable vector of `len` items, or a refusal if it would not fit in memory.
    #[inline]
    pub fn make_vector(self, len: usize, fill: Value<'v>) -> Result<Vector<'v>> {
        self.reserve(len, size_of::<Value>())?;
        Ok(Vector(self.object(Kind::Vector, len, |_| fill)))
    }

    /// A new mutable box.
    #[inline(always)]
    pub fn boxed(self, content: Value<'v>) -> Boxed<'v> {
        Boxed(self.object(Kind::Box, 1, |_| content))
    }

    /// A new mutable pair.
    #[inline]
    pub fn mcons(self, car: Value<'v>, cdr: Value<'v>) -> MutablePair<'v> {
        MutablePair(self.object_of(Kind::MutablePair, &[car, cdr]))
    }

    /// A new weak box.
    pub fn weak_box(self, content: Value<'v>) -> WeakBox<'v> {
        WeakBox(self.object_of(Kind::WeakBox, &[content]))
    }
}

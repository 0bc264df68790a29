//! Consecutive values inside an object.

use std::cell::Cell;
use std::ops::{Bound, RangeBounds};

use super::layout::Kind;
use super::{Value, Vector, Word};
use crate::Cx;

/// Values that the collector traces. Indexing panics out of range, as a slice's does.
#[derive(Clone, Copy)]
pub struct Slots<'v>(&'v [Cell<Value<'v>>]);

impl<'v> Slots<'v> {
    /// # Safety
    /// `start` must point to `len` values that the collector traces, in place for `'v`.
    #[inline(always)]
    pub(crate) unsafe fn new(start: *mut Word, len: usize) -> Slots<'v> {
        // SAFETY: the caller's promise; a `Cell<Value>` is laid out as a word.
        Slots(unsafe { &*std::ptr::slice_from_raw_parts(start.cast(), len) })
    }

    /// The number of values.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there are no values.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The value at `index`.
    #[inline(always)]
    pub fn at(self, index: usize) -> Value<'v> {
        self.0[index].get()
    }

    /// The value at `index`, if that is in range.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<Value<'v>> {
        if index < self.0.len() { Some(self.at(index)) } else { None }
    }

    /// Replaces the value at `index`.
    #[inline(always)]
    pub fn set(self, cx: Cx<'v>, index: usize, value: Value<'v>) {
        // SAFETY: the slot is traced, and the brand ties it and the value to this heap.
        unsafe { cx.core.heap.write(self.0[index].as_ptr().cast(), value.word()) }
    }

    /// Some of the values.
    #[inline]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Slots<'v> {
        let range: (Bound<_>, Bound<_>) =
            (range.start_bound().cloned(), range.end_bound().cloned());
        Slots(&self.0[range])
    }

    /// The values in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'v>> + DoubleEndedIterator + Clone {
        self.0.iter().map(Cell::get)
    }

    pub(crate) fn words(self) -> *const [Word] {
        std::ptr::from_ref(self.0) as *const [Word]
    }

    /// Appends `#<kind:name>`, where the name is the first slot, if that is a symbol.
    pub(crate) fn print_named(self, kind: &str, out: &mut String) {
        match self.at(0).as_symbol() {
            Some(name) => out.extend(["#<", kind, ":", name.as_str(), ">"]),
            None => out.extend(["#<", kind, ">"]),
        }
    }

    /// A new vector of the values.
    #[inline(always)]
    pub fn to_vector(self, cx: Cx<'v>) -> Vector<'v> {
        // SAFETY: nothing writes to the slots while they are copied.
        let values = unsafe { &*(self.words() as *const [Value<'v>]) };
        cx.object_joining(Kind::Vector, &[], values).as_vector().expect("a vector")
    }

    /// A copy of the values.
    pub fn to_vec(self) -> Vec<Value<'v>> {
        self.iter().collect()
    }
}

//! The machine's slots, whose changes can be undone.

use workbench::deep;
use workbench::pattern::Capture;
use workbench::runtime::{Cx, Root, Value};

use crate::macros::variable::{reveal, store};

/// What a slot holds.
#[derive(Clone)]
pub enum Held {
    Capture(Capture),
    /// What the program computed.
    Value(Root),
    /// A count, or a sequence whose latest element is the cell with this index.
    Sequence {
        len: usize,
        last: usize,
    },
}

impl Held {
    pub const ABSENT: Held = Held::Capture(Capture::Absent);
    pub const EMPTY: Held = Held::Sequence { len: 0, last: 0 };

    pub fn value<'v>(cx: Cx<'v>, value: Value<'v>) -> Held {
        if value.is_false() { Held::ABSENT } else { Held::Value(cx.root(value)) }
    }
}

#[derive(Default)]
pub struct Slots {
    held: Vec<Held>,
    /// Each slot that was overwritten, with what it held.
    trail: Vec<(usize, Held)>,
    /// The elements of sequences, each with the index of the one before it.
    cells: Vec<(Held, usize)>,
}

/// A moment that the slots can go back to.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Slots {
    /// Adds slots, some of them `filled`, and gives the index of the first.
    pub fn grow(&mut self, count: usize, filled: impl Iterator<Item = (usize, Held)>) -> usize {
        let first = self.held.len();
        self.held.resize_with(first + count, || Held::ABSENT);
        filled.for_each(|(slot, held)| self.held[first + slot] = held);
        first
    }

    pub fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub fn undo(&mut self, mark: Mark) {
        for (slot, held) in self.trail.drain(mark.0..).rev() {
            self.held[slot] = held;
        }
    }

    #[inline]
    pub fn set(&mut self, slot: usize, held: Held) {
        let old = std::mem::replace(&mut self.held[slot], held);
        self.trail.push((slot, old));
    }

    /// Empties a slot, so that the next repetition finds it absent.
    pub fn take(&mut self, slot: usize) -> Held {
        let held = self.held[slot].clone();
        self.set(slot, Held::ABSENT);
        held
    }

    pub fn count(&self, slot: usize) -> usize {
        match self.held[slot] {
            Held::Sequence { len, .. } => len,
            _ => 0,
        }
    }

    pub fn append(&mut self, slot: usize, element: Held) {
        if let Held::Sequence { len, last } = self.held[slot] {
            self.cells.push((element, last));
            self.set(slot, Held::Sequence { len: len + 1, last: self.cells.len() - 1 });
        }
    }

    /// What the storage of a pattern variable holds for this slot.
    pub fn value<'v>(&self, cx: Cx<'v>, slot: usize) -> Value<'v> {
        self.stored(cx, &self.held[slot])
    }

    fn stored<'v>(&self, cx: Cx<'v>, held: &Held) -> Value<'v> {
        match (self.capture(held), held) {
            (Some(capture), _) => store(cx, capture),
            (None, Held::Value(root)) => root.get(cx),
            (None, _) => deep(|| {
                cx.list(self.elements(held).map(|element| reveal(cx, self.stored(cx, element))))
            }),
        }
    }

    /// The same as a capture, unless the program computed some of it.
    fn capture(&self, held: &Held) -> Option<Capture> {
        match held {
            Held::Capture(capture) => Some(capture.clone()),
            Held::Value(_) => None,
            Held::Sequence { .. } => deep(|| {
                self.elements(held).map(|element| self.capture(element)).collect::<Option<_>>()
            })
            .map(Capture::Many),
        }
    }

    fn elements(&self, held: &Held) -> impl Iterator<Item = &Held> {
        let (len, mut index) =
            if let Held::Sequence { len, last } = *held { (len, last) } else { (0, 0) };
        let earlier = |_| {
            let (element, before) = &self.cells[index];
            index = *before;
            element
        };
        (0..len).map(earlier).collect::<Vec<_>>().into_iter().rev()
    }
}

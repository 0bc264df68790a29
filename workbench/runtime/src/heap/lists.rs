//! Remembers which pairs start proper lists, so that `list?` seldom walks far.
//!
//! A pair has no room for a flag. So one pair in sixteen, chosen by its address, is a
//! *checkpoint*: a walk that succeeds records the first, second, fourth and so on that it passed,
//! and a later walk stops at one that is recorded. A loop that asks about each tail of any number
//! of lists stays close to linear.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::value::{Walk, Word};
use crate::{Cx, Value};

/// A list of up to this many items is walked each time.
const SHORT: usize = 16;

#[derive(Default)]
pub(super) struct KnownLists {
    /// The long lists found last, each with its `cdr`, which a loop is likely to ask about next.
    recent: [Cell<[Word; 2]>; 4],
    /// Counts those, to choose the one to replace.
    turn: Cell<usize>,
    young: RefCell<FxHashSet<Word>>,
    old: RefCell<FxHashSet<Word>>,
}

impl KnownLists {
    /// Forgets the addresses that a collection has changed.
    pub fn forget(&self, is_major: bool) {
        self.recent.iter().for_each(|recent| recent.set([0; 2]));
        self.young.take();
        if is_major {
            self.old.take();
        }
    }
}

fn is_checkpoint(pair: Word) -> bool {
    pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60 == 0
}

impl<'v> Cx<'v> {
    /// Whether `value` is a proper list.
    #[inline]
    pub fn is_list(self, value: Value<'v>) -> bool {
        let Some(pair) = value.as_pair() else { return value.is_null() };
        let KnownLists { recent, turn, .. } = &self.core.heap.known_lists;
        let found = [value.word(), pair.cdr().word()];
        if let Some(known) = recent.iter().find(|known| known.get().contains(&value.word())) {
            known.set(found);
            return true;
        }
        let mut items = value.items();
        if items.nth(SHORT).is_none() {
            return items.rest().is_null();
        }
        let is_list = self.reaches_known_list(items.rest());
        if is_list {
            turn.set((turn.get() + 1) % recent.len());
            recent[turn.get()].set(found);
        }
        is_list
    }

    fn reaches_known_list(self, start: Value<'v>) -> bool {
        let heap = &self.core.heap;
        let KnownLists { young, old, .. } = &heap.known_lists;
        let record = |pair| if heap.in_nursery(pair) { young } else { old };
        let (mut passed, mut count) = (SmallVec::<[Word; 16]>::new(), 0_usize);
        let walk = start.search(|pair| {
            let pair = pair.value().word();
            if !is_checkpoint(pair) {
                return false;
            }
            count += 1;
            passed.extend(count.is_power_of_two().then_some(pair));
            record(pair).borrow().contains(&pair)
        });
        if matches!(walk, Walk::Improper) {
            return false;
        }
        for pair in passed {
            record(pair).borrow_mut().insert(pair);
        }
        true
    }
}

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
    /// The `cdr` of the long list found last, which a loop is likely to ask about next.
    next: Cell<Word>,
    /// That list itself.
    last: Cell<Word>,
    young: RefCell<FxHashSet<Word>>,
    old: RefCell<FxHashSet<Word>>,
}

impl KnownLists {
    /// Forgets the addresses that a collection has changed.
    pub fn forget(&self, is_major: bool) {
        self.next.take();
        self.last.take();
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
        let KnownLists { next, last, .. } = &self.core.heap.known_lists;
        if value.word() != last.get() && value.word() != next.get() {
            let mut items = value.items();
            if items.nth(SHORT).is_none() {
                return items.rest().is_null();
            }
            if !self.reaches_known_list(items.rest()) {
                return false;
            }
        }
        last.set(value.word());
        next.set(pair.cdr().word());
        true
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

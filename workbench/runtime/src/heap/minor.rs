//! Empties the nursery, by Cheney's copying algorithm.
//!
//! What is alive moves to the end of the old space. The roots are the recent part of the stack,
//! the young [`Root`](super::Root)s, the slots that the write barrier remembered and whatever
//! was allocated outside the nursery since the last time.

use std::rc::Rc;

use super::NURSERY_BYTES;
use super::collect::{Anatomy, move_object, slots, visit_machine};
use super::space::Space;
use crate::context::Core;
use crate::machine::Frame;
use crate::value::layout::{Header, address, is_pointer, marker, tag};
use crate::value::{Class, Word};

/// Moves the live young objects, and gives the bytes that the natives among them own.
///
/// # Safety
/// As for [`collect`](super::collect()), and `old` must be the heap's old space.
pub(super) unsafe fn evacuate(core: &Core, old: &mut Space, top: Frame) -> usize {
    let heap = &core.heap;
    let nursery = heap.nursery.start() as usize;
    let unscanned = old.take_unscanned();
    let region = old.room_for((heap.top.get() - nursery) / size_of::<Word>());
    let mut copier = Copier { nursery: nursery as Word, top: region.top };
    let mut weak = Vec::new();
    // SAFETY: the roots are complete, by the caller's promise, and each of these places holds
    // a value. The region has room for the whole nursery, and each run holds whole objects.
    unsafe {
        heap.remembered.borrow_mut().drain(..).for_each(|slot| copier.visit(slot));
        let mut young = heap.roots.young.borrow_mut();
        young.retain(|root| Rc::strong_count(root) > 1);
        young.iter().for_each(|root| copier.visit(root.word.as_ptr()));
        heap.roots.old.borrow_mut().append(&mut young);
        drop(young);
        visit_machine(core, core.stack.young_from.get()..top, |slot| copier.visit(slot));
        for run in unscanned {
            copier = copier.scan(run.start, Some(run.end), &mut weak);
        }
        copier = copier.scan(region.top, None, &mut weak);
        region.settle(copier.top);

        for slot in weak {
            *slot = copier.survivor(*slot).unwrap_or(marker::COLLECTED);
        }
        let identities = &mut *heap.identities.borrow_mut();
        let pairs = identities.young_pairs.drain();
        identities
            .old_pairs
            .extend(pairs.filter_map(|(pair, n)| Some((copier.survivor(pair)?, n))));
    }

    let (mut owned, mut old_natives) = (0, heap.old_natives.borrow_mut());
    for object in heap.young_natives.borrow_mut().drain(..) {
        // SAFETY: the object is listed once, and is whole where it now is or where it died.
        unsafe {
            match copier.survivor(object) {
                Some(object) => {
                    owned += (*Class::data(address(object))).owned_bytes();
                    old_natives.push(object);
                }
                None => Class::drop_data(address(object)),
            }
        }
    }
    owned
}

struct Copier {
    nursery: Word,
    /// Where the next copy goes.
    top: *mut Word,
}

impl Copier {
    #[inline(always)]
    fn is_young(&self, word: Word) -> bool {
        word.wrapping_sub(self.nursery) < NURSERY_BYTES as Word && is_pointer(word)
    }

    /// Updates the value in `slot`, copying its object if this is the first visit.
    #[inline(always)]
    unsafe fn visit(&mut self, mut slot: *mut Word) {
        // SAFETY: the caller gives a slot that holds a value. Every object has at least two
        // words, and as many as its header says.
        unsafe {
            while self.is_young(*slot) {
                let (word, copy) = (*slot, self.top);
                let object = address(word);
                if *object == Header::FORWARDED {
                    *slot = *object.add(1);
                    return;
                }
                let is_pair = word & 7 == tag::PAIR;
                if is_pair {
                    *copy.cast::<[Word; 2]>() = *object.cast();
                    self.top = copy.add(2);
                } else {
                    let words = Header(*object).words();
                    move_object(object, copy, words);
                    self.top = copy.add(words);
                }
                let moved = copy as Word | word & 7;
                (*slot, *object.cast()) = (moved, [Header::FORWARDED, moved]);
                if !is_pair {
                    return;
                }
                // Going on along a list keeps its pairs together.
                slot = copy.add(1);
            }
        }
    }

    /// Visits the values in the objects from `at` to `end`, or else to the last copy.
    #[inline(always)]
    unsafe fn scan(
        mut self,
        mut at: *mut Word,
        end: Option<*mut Word>,
        weak: &mut Vec<*mut Word>,
    ) -> Copier {
        while at < end.unwrap_or(self.top) {
            // SAFETY: the caller gives a run of whole objects.
            unsafe {
                let Anatomy { words, values, is_weak } = Anatomy::of(at);
                for slot in slots(values) {
                    self.visit(slot);
                }
                if is_weak {
                    weak.push(at.add(1));
                }
                at = at.add(words);
            }
        }
        self
    }

    /// What a value has become, if it is alive, once the scan is over.
    unsafe fn survivor(&self, word: Word) -> Option<Word> {
        if !self.is_young(word) {
            return Some(word);
        }
        // SAFETY: the nursery has not been reused, and a moved object says where it went.
        unsafe { (*address(word) == Header::FORWARDED).then(|| *address(word).add(1)) }
    }
}

//! Compacts the old space, by sliding what is alive to its start.
//!
//! Marking sets a bit for each word of each live object. An object's new place is then the
//! count of the bits before it, which a running total for every 64 words makes quick to find.
//! So one pass can both move objects and update their values (Kermany and Petrank, 2006).
//! Large objects are marked in their headers, and stay where they are.

use std::rc::Rc;

use super::abandoned::Abandoned;
use super::collect::{Anatomy, POISON, move_object, slots, visit_machine};
use super::space::{Region, Space};
use crate::context::Core;
use crate::machine::Frame;
use crate::value::layout::{Header, address, is_pointer, marker};
use crate::value::{Class, Word};

const WORD: usize = size_of::<Word>();

/// Frees the dead objects, and gives the bytes that the live natives own.
///
/// # Safety
/// As for [`collect`](super::collect()). `old` must be the heap's old space, and the nursery empty.
pub(super) unsafe fn compact(core: &Core, old: &mut Space, top: Frame, poisons: bool) -> usize {
    let heap = &core.heap;
    heap.roots.old.borrow_mut().retain(|root| Rc::strong_count(root) > 1);
    let visit_roots = |except: &Abandoned, visit: &mut dyn FnMut(*mut Word)| {
        core.globals.for_each(|global| {
            if !except.includes(global.slot) {
                visit(global.word.as_ptr());
            }
        });
        heap.roots.old.borrow().iter().for_each(|root| visit(root.word.as_ptr()));
        visit_machine(core, core.stack.bottom()..top, visit);
    };
    let mut survey = Survey { maps: old.regions.iter().map(Map::new).collect(), unmoved: 0..0 };
    let (mut pending, mut owned) = (Vec::new(), 0);
    // SAFETY: no old object has moved.
    let abandoned = unsafe { Abandoned::find(core) };
    let mut natives = heap.old_natives.borrow_mut();
    // SAFETY: the roots are complete, by the caller's promise, and each holds a value. Nothing
    // has moved yet, and each native is listed once.
    unsafe {
        visit_roots(&abandoned, &mut |slot| survey.reach(*slot, &mut pending));
        survey.mark_all(pending);
        abandoned.settle(&mut survey);
        natives.retain(|&object| {
            let is_alive = survey.is_alive(object);
            match is_alive {
                true => owned += (*Class::data(address(object))).owned_bytes(),
                false => Class::drop_data(address(object)),
            }
            is_alive
        });
    }

    let live = survey.maps.iter().map(Map::live_words).sum();
    let fresh = (!old.regions[0].suits(live)).then(|| Region::new(live));
    let start = fresh.as_ref().unwrap_or(&old.regions[0]).start();
    survey.plan(start);
    // SAFETY: each value is updated once, and the survey does not look at the small objects.
    // There is room at `start` for all that are alive, and none moves up within its region.
    unsafe {
        visit_roots(&Abandoned::default(), &mut |slot| *slot = survey.forward(*slot));
        natives.iter_mut().for_each(|object| *object = survey.forward(*object));
        let pairs = &mut heap.identities.borrow_mut().old_pairs;
        let kept = pairs.iter().filter(|&(&pair, _)| survey.is_alive(pair));
        *pairs = kept.map(|(&pair, &number)| (survey.forward(pair), number)).collect();
        for block in old.large.iter().filter(|block| *block.start() & Header::MARKED != 0) {
            survey.update(block.start());
        }
        survey.slide(start);
        if poisons && fresh.is_none() {
            start.add(live).write_bytes(POISON, old.regions[0].len().saturating_sub(live));
        }
    }
    old.regions.truncate(usize::from(fresh.is_none()));
    old.regions.extend(fresh);
    old.regions[0].settle(start.wrapping_add(live));
    old.sweep_large();
    owned
}

/// What is alive, and where it goes.
pub(super) struct Survey {
    maps: Vec<Map>,
    /// The addresses before the first dead object, whose objects stay where they are.
    unmoved: std::ops::Range<usize>,
}

/// The live words of one region.
struct Map {
    start: usize,
    bytes: usize,
    /// A bit for each word.
    bits: Vec<u64>,
    /// For each item of `bits`, the new address of the first live word from there on.
    targets: Vec<usize>,
}

impl Map {
    fn new(region: &Region) -> Map {
        let bits = vec![0; region.len() / 64 + 1];
        Map { start: region.start() as usize, bytes: region.len() * WORD, bits, targets: vec![] }
    }

    /// The number of the word that `pointer` points into, if that is in this region.
    #[inline(always)]
    fn index(&self, pointer: Word) -> Option<usize> {
        Some((pointer as usize).wrapping_sub(self.start))
            .filter(|&at| at < self.bytes)
            .map(|at| at / WORD)
    }

    #[inline(always)]
    fn has(&self, index: usize) -> bool {
        self.bits[index / 64] >> (index % 64) & 1 != 0
    }

    #[inline(always)]
    fn add(&mut self, mut index: usize, mut words: usize) {
        while words > 0 {
            let count = words.min(64 - index % 64);
            self.bits[index / 64] |= u64::MAX >> (64 - count) << (index % 64);
            (index, words) = (index + count, words - count);
        }
    }

    /// The first live word from `index` on.
    #[inline(always)]
    fn next(&self, mut index: usize) -> Option<usize> {
        loop {
            match self.bits.get(index / 64)? >> (index % 64) {
                0 => index = (index / 64 + 1) * 64,
                rest => return Some(index + rest.trailing_zeros() as usize),
            }
        }
    }

    fn live_words(&self) -> usize {
        self.bits.iter().map(|bits| bits.count_ones() as usize).sum()
    }
}

impl Survey {
    /// Where a small object is.
    #[inline(always)]
    fn find(&self, pointer: Word) -> Option<(&Map, usize)> {
        self.maps.iter().find_map(|map| Some((map, map.index(pointer)?)))
    }

    #[inline(always)]
    fn find_mut(&mut self, pointer: Word) -> Option<(&mut Map, usize)> {
        self.maps.iter_mut().find_map(|map| map.index(pointer).map(|index| (map, index)))
    }

    /// Marks the first word of a value's object, and lists it if that is news.
    #[inline(always)]
    pub unsafe fn reach(&mut self, word: Word, pending: &mut Vec<*mut Word>) {
        // SAFETY: the caller gives a value, and any object outside the regions has a header.
        if is_pointer(word) && unsafe { !self.is_alive(word) } {
            match self.find_mut(word) {
                Some((map, index)) => map.bits[index / 64] |= 1 << (index % 64),
                // SAFETY: as above.
                None => unsafe { *address(word) |= Header::MARKED },
            }
            pending.push(address(word));
        }
    }

    /// Marks the `pending` objects and all that they lead to.
    pub unsafe fn mark_all(&mut self, mut pending: Vec<*mut Word>) {
        // Each object waits here for a few turns, while the processor fetches it.
        let mut waiting = std::collections::VecDeque::with_capacity(8);
        loop {
            while waiting.len() < 8
                && let Some(object) = pending.pop()
            {
                prefetch(object);
                waiting.push_back(object);
            }
            let Some(object) = waiting.pop_front() else { return };
            // SAFETY: only whole objects are listed.
            unsafe {
                let Anatomy { words, values, .. } = Anatomy::of(object);
                if let Some((map, index)) = self.find_mut(object as Word) {
                    map.add(index, words);
                }
                for slot in slots(values) {
                    self.reach(*slot, &mut pending);
                }
            }
        }
    }

    /// Whether the object of `pointer` is marked. A large one must not have been swept.
    #[inline(always)]
    pub unsafe fn is_alive(&self, pointer: Word) -> bool {
        match self.find(pointer) {
            Some((map, index)) => map.has(index),
            // SAFETY: any object outside the regions is large, and has a header.
            None => unsafe { *address(pointer) & Header::MARKED != 0 },
        }
    }

    /// Gives the live objects places from `start` on.
    fn plan(&mut self, start: *mut Word) {
        let mut next = start as usize;
        for map in &mut self.maps {
            let sizes = map.bits.iter().map(|bits| bits.count_ones() as usize * WORD);
            map.targets.extend(sizes.map(|size| {
                next += size;
                next - size
            }));
        }
        let first = &self.maps[0];
        if first.start == start as usize {
            let full = first.bits.iter().take_while(|&&bits| bits == u64::MAX).count();
            self.unmoved = first.start..first.start + full * 64 * WORD;
        }
    }

    /// What a live value becomes.
    #[inline(always)]
    fn forward(&self, word: Word) -> Word {
        if !is_pointer(word) || self.unmoved.contains(&(word as usize)) {
            return word;
        }
        self.find(word).map_or(word, |(map, index)| {
            let before = map.bits[index / 64] & !(u64::MAX << (index % 64));
            (map.targets[index / 64] + before.count_ones() as usize * WORD) as Word | word & 7
        })
    }

    /// Forwards the values in a live object, and gives its size.
    #[inline(always)]
    unsafe fn update(&self, object: *mut Word) -> usize {
        // SAFETY: the caller gives a whole object.
        unsafe {
            let Anatomy { words, values, is_weak } = Anatomy::of(object);
            for slot in slots(values) {
                *slot = self.forward(*slot);
            }
            if is_weak {
                let word = *object.add(1);
                let is_dead = is_pointer(word) && !self.is_alive(word);
                *object.add(1) = if is_dead { marker::COLLECTED } else { self.forward(word) };
            }
            words
        }
    }

    /// Updates each live small object and moves it to its place, from `to` on.
    unsafe fn slide(&self, mut to: *mut Word) {
        for map in &self.maps {
            let mut from = 0;
            while let Some(index) = map.next(from) {
                // SAFETY: the first live word after a whole object starts another. Earlier
                // moves have written only below it, or to another region.
                unsafe {
                    let object = (map.start as *mut Word).add(index);
                    let words = self.update(object);
                    if object != to {
                        move_object(object, to, words);
                    }
                    (from, to) = (index + words, to.add(words));
                }
            }
        }
    }
}

#[inline(always)]
fn prefetch(_object: *mut Word) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every such processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_object.cast(), std::arch::x86_64::_MM_HINT_T0)
    };
}

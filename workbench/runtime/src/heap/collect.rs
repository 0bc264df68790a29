//! The collector: Cheney's copying algorithm, in two generations.
//!
//! A minor collection moves what is alive in the nursery to the end of the old space. Its
//! roots are the stack, the young [`Root`](super::Root)s, the slots that the write barrier
//! remembered and whatever was allocated outside the nursery since the last one. A major
//! collection copies everything that is alive to a new space, and only marks large objects.

use std::rc::Rc;

use wb_limits::{Governor, Stop};

use super::abandoned::Abandoned;
use super::space::{Cursor, Space};
use super::{Heap, MIN_BUDGET, NURSERY_BYTES};
use crate::Result;
use crate::context::Core;
use crate::machine::Frame;
use crate::value::layout::{Header, Kind, address, is_pointer, marker, tag};
use crate::value::{Class, Word};

/// The size that the old space may always reach before a major collection.
const MIN_OLD_BYTES: usize = 24 << 20;
/// The budget to which a nursery in which little survives falls back.
const CALM_BUDGET: usize = 4 << 20;
const MAX_BUDGET: usize = NURSERY_BYTES - MIN_BUDGET;

/// When to collect, and how much.
#[derive(Default)]
pub(super) struct Schedule {
    /// How many bytes were alive after the last major collection.
    live: usize,
    /// The bytes that native objects in the old space own outside it.
    owned: usize,
    pub wants_major: bool,
    /// Under stress, how many safe points to skip, and how many collections there have been.
    pub stress: Option<(usize, usize)>,
}

/// How much a collection looks at.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    Minor,
    Major,
}

impl Heap {
    /// The collection to make when one is due, given how many words of the stack a minor
    /// and a major one would scan.
    pub fn plan(
        &self,
        governor: &Governor,
        [recent_words, stack_words]: [usize; 2],
    ) -> Option<Extent> {
        let schedule = &mut *self.schedule.borrow_mut();
        let old_bytes = self.old.borrow().bytes();
        // A copy needs as much again, so the space may pass the limit only by enough not to thrash.
        let ceiling = governor.limits.heap.max(schedule.live + schedule.live / 8);
        let threshold = (2 * schedule.live).max(MIN_OLD_BYTES).min(ceiling);
        let mut major =
            old_bytes + schedule.owned + self.permanent.get() + governor.held() > threshold;
        major |= std::mem::take(&mut schedule.wants_major);
        if let Some((skip, count)) = &mut schedule.stress {
            // Skipping in proportion to the work keeps long runs from being quadratic.
            if *skip > 0 && !major {
                *skip -= 1;
                return None;
            }
            (*skip, *count) = (recent_words / 64 + *count / 256, *count + 1);
            major |=
                count.is_multiple_of((64 + old_bytes / 256 + stack_words / 32).next_power_of_two());
        }
        Some(if major { Extent::Major } else { Extent::Minor })
    }
}

/// Collects, and fails if what is alive is over the limit.
///
/// # Safety
/// No value may be held outside the roots, and no live word of the stack at or above `top`.
/// For a major collection the stack must have no watermark.
pub(crate) unsafe fn collect(core: &Core, extent: Extent, top: Frame) -> Result<()> {
    let (heap, major) = (&core.heap, extent == Extent::Major);
    let schedule = &mut *heap.schedule.borrow_mut();
    let old_bytes = heap.old.borrow().bytes();
    // SAFETY: the caller's promise.
    let owned =
        unsafe { if major { evacuate::<true>(core, top) } else { evacuate::<false>(core, top) } };

    let used = heap.top.replace(heap.nursery.start() as usize) - heap.nursery.start() as usize;
    if schedule.stress.is_some() {
        // SAFETY: the nursery is empty. A stale pointer into it now finds nonsense at once.
        unsafe { heap.nursery.start().cast::<u8>().write_bytes(0xd9, used) };
    }
    let new_bytes = heap.old.borrow().bytes();
    if major {
        (schedule.owned, schedule.live) =
            (owned, new_bytes + owned + heap.permanent.get() + core.governor.held());
    } else {
        schedule.owned += owned;
        adjust_budget(heap, new_bytes - old_bytes);
    }
    heap.end.set(heap.top.get() + heap.budget.get());
    heap.charged.set(0);
    heap.due.set(schedule.stress.is_some());
    if major && schedule.live > core.governor.limits.heap {
        return Err(Stop::Heap(core.governor.limits.heap).into());
    }
    Ok(())
}

/// Gives objects longer to die when a collection had much `work` for what was allocated.
fn adjust_budget(heap: &Heap, work: usize) {
    let budget = heap.budget.get();
    if work > budget / 16 {
        heap.budget.set((2 * budget).min(MAX_BUDGET));
    } else if work < budget / 256 && budget > CALM_BUDGET {
        heap.budget.set(budget / 2);
    }
}

pub(super) struct Collector<'h, const MAJOR: bool> {
    heap: &'h Heap,
    to: Space,
    /// Large objects that are yet to be scanned.
    large: Vec<*mut Word>,
    weak_boxes: Vec<*mut Word>,
}

/// Moves the live objects, and gives the bytes that the natives among them own.
unsafe fn evacuate<const MAJOR: bool>(core: &Core, top: Frame) -> usize {
    let heap = &core.heap;
    let unfinished = Unfinished;
    let mut from = heap.old.take();
    let to = if MAJOR { Space::default() } else { std::mem::take(&mut from) };
    let large = to.large[to.scanned_large..].iter().map(|block| block.start()).collect();
    let mut collector = Collector::<MAJOR> { heap, to, large, weak_boxes: Vec::new() };
    // SAFETY: the roots are complete, by the caller's promise, and each is visited once. The
    // space that objects leave is not freed until the end.
    let owned = unsafe {
        let abandoned = if MAJOR { Abandoned::find(core) } else { Abandoned::default() };
        collector.visit_roots(core, top, &abandoned);
        collector.scan();
        abandoned.settle(&mut collector);
        collector.update_weak_references();
        let owned = collector.finalise();
        for block in from.large.drain(..).filter(|block| *block.start() & Header::MARKED != 0) {
            *block.start() &= !Header::MARKED;
            collector.to.adopt(block);
        }
        core.stack.clear_from(top);
        owned
    };
    collector.to.scanned_large = collector.to.large.len();
    heap.old.replace(collector.to);
    heap.known_lists.forget(MAJOR);
    heap.collections.set(heap.collections.get().wrapping_add(1));
    core.values.borrow_mut().clear();
    std::mem::forget(unfinished);
    owned
}

/// Ends the process if a panic leaves a collection, after which every root would dangle.
struct Unfinished;

impl Drop for Unfinished {
    fn drop(&mut self) {
        std::process::abort();
    }
}

/// A word that is copied but not looked at: it may be padding, or Rust data.
type Raw = std::mem::MaybeUninit<Word>;

impl<const MAJOR: bool> Collector<'_, MAJOR> {
    unsafe fn visit_roots(&mut self, core: &Core, top: Frame, abandoned: &Abandoned) {
        let heap = self.heap;
        let (mut young, mut old) = (heap.roots.young.borrow_mut(), heap.roots.old.borrow_mut());
        let mut remembered = heap.remembered.borrow_mut();
        let mut shared = core.stack.shared.get();
        core.tail_calls.cut(top);
        // SAFETY: each of these places holds a value.
        unsafe {
            if MAJOR {
                young.append(&mut old);
                core.globals.for_each(|global| {
                    if !abandoned.includes(global.slot) {
                        self.visit(global.word.as_ptr());
                    }
                });
            } else {
                remembered.iter().for_each(|&slot| self.visit(slot));
            }
            for root in young.drain(..).filter(|root| Rc::strong_count(root) > 1) {
                self.visit(root.word.as_ptr());
                old.push(root);
            }
            self.visit(core.entries.0.as_ptr());
            core.tail_calls
                .0
                .borrow_mut()
                .iter_mut()
                .for_each(|it| self.visit(&raw mut it.closure));
            self.visit(&raw mut shared.segment);
            self.visit_all(core.stack.young_from.get().0, top.0);
        }
        remembered.clear();
        core.stack.shared.set(shared);
    }

    #[inline(always)]
    fn is_condemned(&self, word: Word) -> bool {
        (MAJOR || self.heap.in_nursery(word)) && is_pointer(word)
    }

    #[inline(always)]
    unsafe fn visit_all(&mut self, mut slot: *mut Word, end: *mut Word) {
        while slot < end {
            // SAFETY: the caller gives a range of values.
            unsafe {
                self.visit(slot);
                slot = slot.add(1);
            }
        }
    }

    #[inline(always)]
    pub unsafe fn visit(&mut self, slot: *mut Word) {
        // SAFETY: the caller gives a slot that holds a value.
        unsafe {
            if self.is_condemned(*slot) {
                *slot = self.forward(*slot);
            }
        }
    }

    /// Where a condemned object is now, copying it if this is the first visit.
    #[inline(always)]
    unsafe fn forward(&mut self, word: Word) -> Word {
        let object = address(word);
        // SAFETY: every object has at least two words, and as many as its header says.
        unsafe {
            let first = *object;
            if first == Header::FORWARDED {
                return *object.add(1);
            }
            let copy = if word & 7 == tag::PAIR {
                let copy = self.to.allocate(2);
                *copy.cast::<[Word; 2]>() = *object.cast();
                copy
            } else if MAJOR && first & Header::LARGE != 0 {
                if first & Header::MARKED == 0 {
                    *object |= Header::MARKED;
                    self.large.push(object);
                }
                return word;
            } else {
                let words = Header(first).words();
                let copy = self.to.allocate(words);
                // Most objects are too short to be worth a call to `memcpy`.
                let (from, to) = (object.cast::<Raw>(), copy.cast::<Raw>());
                *to.cast::<[Raw; 2]>() = *from.cast();
                match words {
                    ..=8 => (2..words).for_each(|at| *to.add(at) = from.add(at).read_volatile()),
                    _ => copy.copy_from_nonoverlapping(object, words),
                }
                copy
            };
            let moved = copy as Word | word & 7;
            *object.cast() = [Header::FORWARDED, moved];
            moved
        }
    }

    /// Visits the values in every object that is new to the old space.
    pub unsafe fn scan(&mut self) {
        let Cursor { mut chunk, mut at } = self.to.scanned;
        // SAFETY: a chunk is filled with whole objects from its start to its end of use.
        unsafe {
            loop {
                while at < self.to.end_of(chunk) {
                    at = self.scan_object(at);
                }
                if let Some(start) = self.to.start_of(chunk + 1) {
                    (chunk, at) = (chunk + 1, start);
                } else if let Some(object) = self.large.pop() {
                    self.scan_object(object);
                } else {
                    break;
                }
            }
        }
        self.to.scanned = Cursor { chunk, at };
    }

    /// Visits the values in an object, and gives the address after it.
    #[inline(always)]
    unsafe fn scan_object(&mut self, object: *mut Word) -> *mut Word {
        // SAFETY: the layout of each kind is as `Kind` describes it.
        unsafe {
            if *object & 7 != tag::HEADER {
                self.visit(object);
                self.visit(object.add(1));
                return object.add(2);
            }
            let header = Header(*object);
            let end = || object.add(1 + header.len());
            match header.kind() {
                kind if kind <= Kind::Record => self.visit_all(object.add(1), end()),
                Kind::Native => self.visit_all(object.add(Class::at(object).prefix), end()),
                Kind::WeakBox => self.weak_boxes.push(object.add(1)),
                _ => {}
            }
            object.add(header.words())
        }
    }

    /// What a value has become, if it is alive, once the scan is over.
    pub unsafe fn survivor(&self, word: Word) -> Option<Word> {
        if !self.is_condemned(word) {
            return Some(word);
        }
        // SAFETY: the object's old place has not been freed.
        match unsafe { *address(word) } {
            // SAFETY: the second word of a moved object says where it went.
            Header::FORWARDED => Some(unsafe { *address(word).add(1) }),
            header => (word & 7 != tag::PAIR && header & Header::MARKED != 0).then_some(word),
        }
    }

    unsafe fn update_weak_references(&mut self) {
        let identities = &mut *self.heap.identities.borrow_mut();
        let old_pairs =
            if MAJOR { std::mem::take(&mut identities.old_pairs) } else { Default::default() };
        // SAFETY: these all hold values from before the collection.
        unsafe {
            for &slot in &self.weak_boxes {
                *slot = self.survivor(*slot).unwrap_or(marker::COLLECTED);
            }
            let pairs = identities.young_pairs.drain().chain(old_pairs);
            identities
                .old_pairs
                .extend(pairs.filter_map(|(pair, n)| Some((self.survivor(pair)?, n))));
        }
    }

    /// Drops the data of dead native objects, and gives the bytes that the others own.
    unsafe fn finalise(&mut self) -> usize {
        let mut candidates = self.heap.young_natives.borrow_mut();
        let mut old = self.heap.old_natives.borrow_mut();
        if MAJOR {
            candidates.append(&mut old);
        }
        let mut owned = 0;
        for object in candidates.drain(..) {
            // SAFETY: the object is listed once, and is whole where it now is or where it died.
            unsafe {
                match self.survivor(object) {
                    Some(object) => {
                        owned += (*Class::data(address(object))).owned_bytes();
                        old.push(object);
                    }
                    None => Class::drop_data(address(object)),
                }
            }
        }
        owned
    }
}

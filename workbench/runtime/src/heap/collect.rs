//! The collector: when it runs, and what its two halves share.
//!
//! Every collection [empties the nursery](super::minor) into the old space. A major one then
//! [compacts](super::major) that space where it is, so it needs hardly any memory of its own.

use std::ops::Range;

use wb_limits::{Governor, Stop};

use super::{Heap, major, minor};
use crate::Result;
use crate::context::Core;
use crate::machine::Frame;
use crate::value::layout::{Header, Kind, tag};
use crate::value::{Class, Word};

/// The least that the old space grows between major collections.
const MIN_GROWTH: usize = 10 << 20;
/// The budget to which a nursery in which little survives falls back.
const CALM_BUDGET: usize = 4 << 20;
/// The rest of the nursery is for what a primitive makes beyond the budget.
const MAX_BUDGET: usize = 20 << 20;
/// Fills what a collection frees under stress, so that a stale pointer finds nonsense at once.
pub(super) const POISON: u8 = 0xd9;

/// When to collect, and how much.
#[derive(Default)]
pub(super) struct Schedule {
    /// How many bytes were alive after the last major collection.
    live: usize,
    /// The bytes that native objects in the old space own outside it.
    owned: usize,
    /// The bytes promoted by costly collections since the budget last grew.
    promoted: usize,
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
        let (schedule, old) = (&mut *self.schedule.borrow_mut(), self.old.borrow());
        let old_bytes = old.bytes();
        let bytes = old_bytes + schedule.owned + self.permanent.get() + governor.held();
        // The space may pass the limit only by enough not to thrash.
        let ceiling = governor.limits.heap.max(schedule.live + schedule.live / 8);
        let threshold = schedule.live + schedule.live.max(MIN_GROWTH).max(8 * stack_words);
        // What overflowed the nursery is the result of one primitive, and hardly dead yet.
        let mut major = bytes > ceiling.min(threshold + old.unscanned_bytes());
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
    let (heap, is_major) = (&core.heap, extent == Extent::Major);
    let schedule = &mut *heap.schedule.borrow_mut();
    let is_stressed = schedule.stress.is_some();
    let unfinished = Unfinished;
    let mut old = heap.old.take();
    let before = old.bytes();
    // SAFETY: the caller's promise. The nursery is empty once its survivors have left.
    unsafe {
        schedule.owned += minor::evacuate(core, &mut old, top);
        let start = heap.nursery.start();
        let used = heap.top.replace(start as usize) - start as usize;
        if is_stressed {
            start.cast::<u8>().write_bytes(POISON, used);
        }
        schedule.adjust_budget(heap, old.bytes() - before);
        if is_major {
            schedule.owned = major::compact(core, &mut old, top, is_stressed);
            schedule.live =
                old.bytes() + schedule.owned + heap.permanent.get() + core.governor.held();
        }
        core.stack.clear_from(top);
    }
    heap.old.replace(old);
    heap.known_lists.forget(is_major);
    heap.collections.set(heap.collections.get().wrapping_add(1));
    core.values.borrow_mut().clear();
    std::mem::forget(unfinished);

    heap.end.set(heap.top.get() + heap.budget.get());
    heap.charged.set(0);
    heap.due.set(is_stressed);
    if is_major && schedule.live > core.governor.limits.heap {
        return Err(Stop::Heap(core.governor.limits.heap).into());
    }
    Ok(())
}

impl Schedule {
    /// Gives objects longer to die when many survive. Touching new memory costs about as much
    /// as copying to it, so the budget doubles only once as much again has been copied.
    fn adjust_budget(&mut self, heap: &Heap, promoted: usize) {
        let budget = heap.budget.get();
        if promoted > budget / 16 {
            self.promoted += promoted;
            if self.promoted > budget {
                self.promoted = 0;
                heap.budget.set((2 * budget).min(MAX_BUDGET));
            }
        } else if promoted < budget / 256 && budget > CALM_BUDGET {
            heap.budget.set(budget / 2);
        }
    }
}

/// Ends the process if a panic leaves a collection, after which every root would dangle.
struct Unfinished;

impl Drop for Unfinished {
    fn drop(&mut self) {
        std::process::abort();
    }
}

/// Visits each value that the machine holds in a register, or on the stack in `frames`.
#[inline(always)]
pub(super) fn visit_machine(core: &Core, frames: Range<Frame>, mut visit: impl FnMut(*mut Word)) {
    core.tail_calls.cut(frames.end);
    core.tail_calls.0.borrow_mut().iter_mut().for_each(|call| visit(&raw mut call.closure));
    visit(core.entries.0.as_ptr());
    let mut shared = core.stack.shared.get();
    visit(&raw mut shared.segment);
    core.stack.shared.set(shared);
    slots(frames.start.0..frames.end.0).for_each(visit);
}

/// The address of each word in a range.
#[inline(always)]
pub(super) fn slots(Range { mut start, end }: Range<*mut Word>) -> impl Iterator<Item = *mut Word> {
    std::iter::from_fn(move || {
        let next = start.wrapping_add(1);
        (start < end).then(|| std::mem::replace(&mut start, next))
    })
}

/// What a collector must know of an object.
pub(super) struct Anatomy {
    pub words: usize,
    /// The values that it keeps alive.
    pub values: Range<*mut Word>,
    /// Whether its second word is a value that it does not keep alive.
    pub is_weak: bool,
}

impl Anatomy {
    /// # Safety
    /// `object` must be a whole object that has not been forwarded.
    #[inline(always)]
    pub unsafe fn of(object: *mut Word) -> Anatomy {
        // SAFETY: the layout of each kind is as `Kind` describes it.
        unsafe {
            if *object & 7 != tag::HEADER {
                return Anatomy { words: 2, values: object..object.add(2), is_weak: false };
            }
            let header = Header(*object);
            let from = |first| object.add(first)..object.add(1 + header.len());
            let (words, values) = match header.kind() {
                kind if kind <= Kind::Record => (header.len().max(1) + 1, from(1)),
                Kind::Native => (header.len() + 1, from(Class::at(object).prefix)),
                _ => (header.words(), object..object),
            };
            Anatomy { words, values, is_weak: header.kind() == Kind::WeakBox }
        }
    }
}

/// Copies an object to a place that does not overlap it, or is lower.
///
/// # Safety
/// Both places must have `words` words, and that must be at least two.
#[inline(always)]
pub(super) unsafe fn move_object(from: *mut Word, to: *mut Word, words: usize) {
    /// A word that is copied but not looked at: it may be padding, or Rust data.
    type Raw = std::mem::MaybeUninit<Word>;
    let (from, to) = (from.cast::<Raw>(), to.cast::<Raw>());
    // SAFETY: the caller's promise. No word is written before it has been read.
    unsafe {
        // Most objects are too short to be worth a call to `memmove`.
        match words {
            ..=8 => (0..words).for_each(|at| *to.add(at) = from.add(at).read_volatile()),
            _ => to.copy_from(from, words),
        }
    }
}

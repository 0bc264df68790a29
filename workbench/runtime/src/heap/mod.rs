//! Memory for values.
//!
//! New objects are bumped out of the nursery. Allocation never fails and never collects:
//! when the nursery's budget is spent it asks for a collection at the next safe point, and
//! carries on, in the old space if need be.

mod abandoned;
mod collect;
mod identity;
mod lists;
mod major;
mod minor;
mod root;
mod space;

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

pub(crate) use collect::{Extent, collect};
pub use root::Root;
pub(crate) use space::Block;

use crate::value::layout::{Header, address, is_pointer};
use crate::value::{Class, Word};
use crate::{Cx, Result};
use collect::Schedule;
use identity::Identities;
use lists::KnownLists;
use root::Roots;
use space::Space;

/// The address space that the nursery may grow into. Only what is used is ever touched.
const NURSERY_BYTES: usize = 32 << 20;
/// The least that is allocated between collections.
const MIN_BUDGET: usize = 1 << 20;
/// An object of more words than this has an allocation to itself.
const SMALL_WORDS: usize = 8 << 10;

/// What makes the interpreter leave its fast path. Another thread may hold this.
#[derive(Default)]
pub(crate) struct Signals {
    /// The interpreter stops at a safe point whose frame is at or above this address.
    pub frame_limit: AtomicUsize,
    /// Native code stops at a safe point at which its own stack reaches below this address.
    pub native_floor: AtomicUsize,
    pub interrupted: AtomicBool,
}

impl Signals {
    /// Makes the machine consult its governor at the next safe point.
    pub fn interrupt(&self) {
        self.interrupted.store(true, Ordering::SeqCst);
        self.stop();
    }

    /// Makes either tier stop at its next safe point.
    pub fn stop(&self) {
        for (limit, stop) in [(&self.frame_limit, 0), (&self.native_floor, usize::MAX)] {
            if limit.load(Ordering::SeqCst) != stop {
                limit.store(stop, Ordering::SeqCst);
            }
        }
    }

    /// Whether there is an interrupt, which this clears.
    #[inline]
    pub fn take_interrupt(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) && self.interrupted.swap(false, Ordering::SeqCst)
    }
}

pub(crate) struct Heap {
    /// The next free address in the nursery.
    top: Cell<usize>,
    /// The address at which allocation next takes the slow path.
    end: Cell<usize>,
    nursery: Block,
    /// The bytes to allocate between collections.
    budget: Cell<usize>,
    /// The bytes taken outside the nursery since the last collection.
    charged: Cell<usize>,
    /// The bytes that only dropping the machine gives back.
    permanent: Cell<usize>,
    /// Slots outside the nursery that may point into it.
    remembered: RefCell<Vec<*mut Word>>,
    old: RefCell<Space>,
    /// Native objects with a destructor that were made since the last collection.
    young_natives: RefCell<Vec<Word>>,
    old_natives: RefCell<Vec<Word>>,
    identities: RefCell<Identities>,
    known_lists: KnownLists,
    roots: Roots,
    schedule: RefCell<Schedule>,
    /// How many collections there have been, wrapping around.
    pub collections: Cell<u32>,
    /// Whether a collection is due at the next safe point.
    pub due: Cell<bool>,
    /// What was [held](wb_limits::hold) outside the heap when that was last charged for.
    held: Cell<usize>,
    pub signals: Arc<Signals>,
}

impl Default for Heap {
    fn default() -> Heap {
        let nursery = Block::new(NURSERY_BYTES / size_of::<Word>());
        Heap {
            top: Cell::new(nursery.start() as usize),
            end: Cell::new(nursery.start() as usize + MIN_BUDGET),
            nursery,
            budget: Cell::new(MIN_BUDGET),
            charged: Cell::new(0),
            permanent: Cell::new(0),
            remembered: RefCell::default(),
            old: RefCell::default(),
            young_natives: RefCell::default(),
            old_natives: RefCell::default(),
            identities: RefCell::default(),
            roots: Roots::default(),
            schedule: RefCell::default(),
            collections: Cell::new(0),
            due: Cell::new(false),
            held: Cell::new(0),
            known_lists: KnownLists::default(),
            signals: Arc::default(),
        }
    }
}

impl Heap {
    /// Room for an object of at most `SMALL_WORDS`, to be filled before the next safe point.
    #[inline(always)]
    pub fn allocate_small(&self, words: usize) -> *mut Word {
        let object = self.top.get();
        let top = object + words * size_of::<Word>();
        if top > self.end.get() {
            return self.allocate_over_budget(words);
        }
        self.top.set(top);
        object as *mut Word
    }

    /// Room for an object, with its header written.
    #[inline(always)]
    pub fn allocate_object(&self, header: Header) -> *mut Word {
        let words = header.words();
        if words > SMALL_WORDS {
            return self.allocate_large(header);
        }
        let object = self.allocate_small(words);
        // SAFETY: the words are ours, and there are at least two.
        unsafe { *object = header.0 };
        object
    }

    #[cold]
    fn allocate_over_budget(&self, words: usize) -> *mut Word {
        self.request_collection();
        if self.end.replace(self.nursery.end() as usize) < self.nursery.end() as usize {
            return self.allocate_small(words);
        }
        // Zeros read as pairs of fixnums, should a panic leave the object unfinished.
        let object = self.old.borrow_mut().allocate(words);
        // SAFETY: the words are ours.
        unsafe { object.write_bytes(0, words) };
        object
    }

    #[cold]
    fn allocate_large(&self, header: Header) -> *mut Word {
        self.charge(header.words() * size_of::<Word>());
        self.old.borrow_mut().allocate_large(header)
    }

    /// Where the next free address and its limit are kept, for native code to allocate.
    pub fn bump_pointers(&self) -> [*mut usize; 2] {
        [self.top.as_ptr(), self.end.as_ptr()]
    }

    /// The addresses of young objects, for the write barrier of native code.
    pub fn young(&self) -> std::ops::Range<usize> {
        self.nursery.start() as usize..self.nursery.end() as usize
    }

    /// Whether `word`, read as an address, is in the nursery.
    #[inline(always)]
    fn in_nursery(&self, word: Word) -> bool {
        word.wrapping_sub(self.nursery.start() as Word) < NURSERY_BYTES as Word
    }

    /// Stores a value, and remembers the slot if it now points from old to young.
    ///
    /// # Safety
    /// `slot` must be one that a full collection traces, and `value` a value of this heap.
    #[inline(always)]
    pub unsafe fn write(&self, slot: *mut Word, value: Word) {
        // SAFETY: the caller's promise.
        unsafe {
            let previous = *slot;
            *slot = value;
            if self.in_nursery(value) && !self.in_nursery(slot as Word) {
                self.remember(slot, previous);
            }
        }
    }

    #[inline(never)]
    fn remember(&self, slot: *mut Word, previous: Word) {
        // A slot that held a young pointer is remembered already, or its object is new.
        if !(self.in_nursery(previous) && is_pointer(previous)) {
            self.remembered.borrow_mut().push(slot);
            self.charge(size_of::<Word>());
        }
    }

    /// Counts memory outside the nursery toward the next collection.
    #[inline]
    pub fn charge(&self, bytes: usize) {
        self.charged.set(self.charged.get().saturating_add(bytes));
        if self.charged.get() > self.budget.get() {
            self.request_collection();
        }
    }

    /// Counts memory that no collection frees toward the limit.
    pub fn charge_for_life(&self, bytes: usize) {
        self.permanent.set(self.permanent.get() + bytes);
    }

    pub fn request_collection(&self) {
        self.due.set(true);
        self.signals.stop();
    }

    pub fn request_major_collection(&self) {
        self.schedule.borrow_mut().wants_major = true;
        self.request_collection();
    }

    pub fn stress(&self) {
        self.schedule.borrow_mut().stress = Some((0, 0));
        self.request_collection();
    }

    /// Under stress, leaves room for only a few objects, and says so. Native code then runs
    /// for a short and varying way between collections.
    pub fn ration(&self) -> bool {
        let Some((skip, count)) = self.schedule.borrow().stress else { return false };
        let room = (skip + count) % 41 * size_of::<Word>() * (1 + count / 256);
        self.end.set(self.end.get().min(self.top.get() + room));
        true
    }

    /// The bytes that values take now, alive or not.
    pub fn bytes(&self) -> usize {
        let young = self.top.get() - self.nursery.start() as usize;
        young + self.old.borrow().bytes() + self.permanent.get()
    }

    /// Arranges to drop the data of a new native object when it dies.
    pub fn finalise_later(&self, object: Word, owned_bytes: usize) {
        self.young_natives.borrow_mut().push(object);
        self.charge(owned_bytes);
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for &object in self.young_natives.get_mut().iter().chain(self.old_natives.get_mut().iter())
        {
            // SAFETY: these are the native objects that have not been dropped, each once.
            unsafe { Class::drop_data(address(object)) };
        }
    }
}

impl Cx<'_> {
    /// Refuses, before it is tried, to make `count` items of `size` bytes that cannot fit.
    #[inline]
    pub fn reserve(self, count: usize, size: usize) -> Result<()> {
        if count <= u32::MAX as usize && count.saturating_mul(size) <= self.limits().heap {
            return Ok(());
        }
        Err(wb_limits::Stop::Heap(self.limits().heap).into())
    }

    /// As [`Cx::reserve`], for a constructor that cannot fail. If so the engine has been
    /// stopped, and an empty result will do.
    #[inline]
    pub(crate) fn refuses(self, count: usize, size: usize) -> bool {
        count > SMALL_WORDS && self.reserve(count, size).is_err()
    }

    /// Tells the collector of whatever has been [held](wb_limits::hold) since it was last told.
    #[inline]
    pub fn charge_held(self) {
        let held = self.core.governor.held();
        self.charge(held.saturating_sub(self.core.heap.held.replace(held)));
    }

    /// Tells the collector that a native object has grown by `bytes`.
    pub fn charge(self, bytes: usize) {
        self.core.heap.charge(bytes);
    }
}

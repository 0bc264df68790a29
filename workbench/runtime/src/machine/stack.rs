//! The value stack, which never moves.
//!
//! Every word in it is something that the collector can read: a value, or an aligned address
//! or a shifted number, which pass for fixnums. That holds even of registers that a frame has
//! not written yet, because each collection clears whatever lies above the live frames.

use std::cell::Cell;

use super::snapshot::Shared;
use crate::code::{ARGUMENTS, Op, Stub};
use crate::heap::Block;
use crate::value::Word;
use crate::{Cx, Result, Value};

/// How far the stack may grow between two visits to the slow path.
const STEP: usize = 2 << 10;
/// Room for the few words that the machine pushes without asking.
const MARGIN: usize = 64;

pub(crate) struct Stack {
    memory: Block,
    /// The words in `memory`.
    capacity: usize,
    /// Every running frame starts below this.
    limit: Cell<Frame>,
    /// The size of the largest frame that any code has.
    largest_frame: Cell<usize>,
    /// Nothing from here up has been written since the last collection.
    clean: Cell<Frame>,
    /// A frame whose return is noticed, and its true return address.
    watermark: Cell<Option<(Frame, *const Op)>>,
    /// No value beneath this frame is young. It is never above the watermark.
    pub young_from: Cell<Frame>,
    /// What a continuation has copied. It never reaches above the watermark.
    pub shared: Cell<Shared>,
    /// The frame of the running primitive, or null if native code has called it.
    pub current: Cell<Frame>,
}

impl Default for Stack {
    fn default() -> Stack {
        Stack::new(0)
    }
}

impl Stack {
    /// A stack of `bytes`, or as many as the system will reserve.
    pub fn new(bytes: usize) -> Stack {
        let most = (bytes / size_of::<Word>()).min(1 << 40);
        let mut sizes = (0..40).map(|halvings| (most >> halvings).max(2 * STEP));
        let (memory, words) = sizes
            .find_map(|words| Some((Block::zeroed(words)?, words)))
            .expect("there is memory for a small stack");
        let bottom = Frame(memory.start());
        Stack {
            memory,
            capacity: words,
            limit: Cell::new(bottom),
            largest_frame: Cell::new(0),
            clean: Cell::new(bottom),
            watermark: Cell::new(None),
            young_from: Cell::new(bottom),
            shared: Cell::new(Shared::nothing(bottom)),
            current: Cell::new(bottom),
        }
    }

    #[inline]
    pub fn bottom(&self) -> Frame {
        Frame(self.memory.start())
    }

    /// Whether native code has called the running primitive, which then has no frame.
    #[inline]
    pub fn is_frameless(&self) -> bool {
        self.current.get().0.is_null()
    }

    /// The frame of the running primitive, which must be a `control` one or have detached.
    #[inline]
    pub fn own_frame(&self) -> Frame {
        assert!(!self.is_frameless(), "this primitive needs a frame");
        self.current.get()
    }

    /// Notes that a frame of `size` may start at any safe point from now on.
    pub fn allow_frame(&self, cx: Cx<'_>, size: usize) {
        if size > self.largest_frame.get() {
            self.largest_frame.set(size);
            self.limit.set(self.bottom());
            cx.core.heap.signals.stop();
        }
    }

    /// Makes sure that the words below `top` exist, and that a frame may start there.
    #[inline]
    pub fn reserve(&self, top: Frame) -> Result<()> {
        if top < self.limit.get() { Ok(()) } else { self.move_limit(top) }
    }

    #[cold]
    fn move_limit(&self, top: Frame) -> Result<()> {
        let reach = top.plus(STEP + self.largest_frame.get() + MARGIN);
        if reach.above(self.bottom()) > self.capacity {
            return Err(wb_limits::Stop::Stack(self.capacity * size_of::<Word>()).into());
        }
        self.limit.set(top.plus(STEP));
        self.clean.set(self.clean.get().max(reach));
        Ok(())
    }

    pub fn limit(&self) -> Frame {
        self.limit.get()
    }

    pub(super) fn watermark(&self) -> Option<Frame> {
        self.watermark.get().map(|(frame, _)| frame)
    }

    /// Moves the watermark to `frame`, beneath which nothing has changed since it was last set.
    pub(super) fn set_watermark(&self, frame: Frame) {
        self.lift_watermark();
        self.watermark.set(Some((frame, frame.return_address())));
        // SAFETY: every frame starts with a return address.
        frame.set_return_address(Stub::watermark(
            unsafe { Op::call_before(frame.return_address()) }.0,
        ));
        self.young_from.set(self.young_from.get().min(frame));
        let shared = self.shared.get();
        let len = shared.len.min(frame.max(shared.origin).above(shared.origin));
        self.shared.set(Shared { len, ..shared });
    }

    /// Gives the watermark's frame its return address back, on the way to setting another.
    pub(super) fn lift_watermark(&self) {
        if let Some((frame, address)) = self.watermark.take() {
            frame.set_return_address(address);
        }
    }

    /// Forgets all that the watermark protects, if it is at or above `frame`, which is about
    /// to change other than by a return.
    #[inline]
    pub(super) fn disturb(&self, frame: Frame) {
        if self.watermark().is_some_and(|watermark| watermark >= frame) {
            self.lift_watermark();
            self.young_from.set(self.bottom());
            self.shared.set(Shared::nothing(self.bottom()));
        }
    }

    /// The return address of a frame, as it would be without the watermark.
    #[inline]
    pub(super) fn return_address_of(&self, frame: Frame) -> *const Op {
        self.watermark.get().filter(|it| it.0 == frame).map_or(frame.return_address(), |it| it.1)
    }

    /// Forgets the words from `top` up, which a collection has not updated.
    ///
    /// # Safety
    /// No live word may be at or above `top`.
    pub unsafe fn clear_from(&self, top: Frame) {
        let clean = self.clean.replace(top).max(top);
        // SAFETY: `move_limit` keeps `clean` within the stack.
        unsafe { top.0.write_bytes(0, clean.above(top)) };
        self.limit.set(self.bottom());
    }
}

/// A place on the stack, usually the start of a frame.
///
/// Its accessors are safe within the machine only, which makes one just for words that
/// [`Stack::reserve`] has covered, and holds none of their values across a collection.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Frame(pub *mut Word);

impl Frame {
    #[inline(always)]
    pub(super) fn plus(self, words: usize) -> Frame {
        Frame(self.0.wrapping_add(words))
    }

    #[inline(always)]
    pub(super) fn minus(self, words: usize) -> Frame {
        Frame(self.0.wrapping_sub(words))
    }

    /// The number of words from `lower` to here.
    #[inline(always)]
    pub fn above(self, lower: Frame) -> usize {
        (self.0 as usize - lower.0 as usize) / size_of::<Word>()
    }

    #[inline(always)]
    pub(super) fn get<'v>(self, register: u32) -> Value<'v> {
        // SAFETY: see the type.
        unsafe { Value::from_word(*((self.0 as usize + register as usize * 8) as *const Word)) }
    }

    #[inline(always)]
    pub(super) fn set(self, register: u32, value: Value<'_>) {
        // SAFETY: see the type.
        unsafe { *((self.0 as usize + register as usize * 8) as *mut Word) = value.word() }
    }

    /// The `len` words from here. Nothing may write to them while the slice is in use.
    #[inline(always)]
    pub(super) fn slice<'v>(self, len: usize) -> &'v [Value<'v>] {
        // SAFETY: see the type.
        unsafe { &*std::ptr::slice_from_raw_parts(self.0.cast(), len) }
    }

    #[inline(always)]
    pub(super) fn arguments<'v>(self, count: usize) -> &'v [Value<'v>] {
        self.plus(ARGUMENTS as usize).slice(count)
    }

    /// Copies `words` here. They may overlap their new place.
    #[inline]
    pub(super) fn fill(self, words: *const [Word]) {
        // SAFETY: see the type.
        unsafe { std::ptr::copy(words.cast(), self.0, words.len()) }
    }

    #[inline(always)]
    pub(super) fn return_address(self) -> *const Op {
        self.get(0).word() as *const Op
    }

    #[inline(always)]
    pub(super) fn set_return_address(self, address: *const Op) {
        self.set(0, Value::address(address));
    }

    /// Starts a frame that returns to a stub, `size` words into this one.
    #[inline]
    pub(super) fn push_stub(self, size: usize, stub: Stub, operand: usize) -> Frame {
        let link = self.plus(size);
        link.set(0, Value::index(operand));
        link.set(1, Value::index(size + 2));
        link.plus(2).set_return_address(stub.address());
        link.plus(2)
    }

    /// For a frame that `push_stub` made, the frame beneath and the operand.
    #[inline]
    pub(super) fn stub_link(self) -> (Frame, usize) {
        let number = |register| (self.minus(2).get(register).word() >> 3) as usize;
        (self.minus(number(1)), number(0))
    }
}

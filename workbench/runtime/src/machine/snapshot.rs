//! Copies of the stack, which share what they have in common.
//!
//! A copy is a few frames of its own on top of a chain of segments. The stack remembers the
//! chain that was last taken from it, and its watermark tells how much of that is still true.
//! So capturing a continuation at each level of a deep recursion, or jumping back to one,
//! copies only the frames near the top.

use super::Frame;
use super::walk::callers;
use crate::value::Word;
use crate::value::layout::Kind;
use crate::{Cx, Slots, Value};

/// The fewest words in a segment, and above the last one.
const SEGMENT_WORDS: usize = 16;

// A segment is a record of the one beneath it, its offset and its words. Where two overlap,
// the upper one is right.
const BENEATH: usize = 0;
const OFFSET: usize = 1;
const WORDS: usize = 2;

/// The stack from `origin`, for `len` words, is as the chain from `segment` has it.
#[derive(Clone, Copy)]
pub(crate) struct Shared {
    pub origin: Frame,
    pub len: usize,
    pub segment: Word,
}

impl Shared {
    pub fn nothing(origin: Frame) -> Shared {
        Shared { origin, len: 0, segment: Value::FALSE.word() }
    }
}

/// The words of the stack from some origin, as their topmost segment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Snapshot<'v>(pub Value<'v>);

impl<'v> Snapshot<'v> {
    /// Copies from `origin` through the return address of the running primitive.
    pub fn take(cx: Cx<'v>, origin: Frame) -> Snapshot<'v> {
        let (stack, top) = (&cx.core.stack, cx.core.stack.current.get());
        let (mut beneath, mut len) = Snapshot::in_place(cx, origin);
        let start = origin.plus(len);
        if top.above(start) >= 4 * SEGMENT_WORDS
            && let Some(end) = callers(cx, top).find(|it| top.above(it.callee) >= SEGMENT_WORDS)
            && end.callee >= start.plus(SEGMENT_WORDS)
        {
            let segment = Snapshot::segment(cx, beneath, origin, start..end.callee);
            (beneath, len) = (Some(segment), end.callee.above(origin));
            stack.set_watermark(end.callee);
            stack.shared.set(Shared { origin, len, segment: segment.0.word() });
        }
        Snapshot::segment(cx, beneath, origin, origin.plus(len)..top.plus(1))
    }

    fn segment(
        cx: Cx<'v>,
        beneath: Option<Self>,
        origin: Frame,
        range: std::ops::Range<Frame>,
    ) -> Self {
        let (stack, words) = (&cx.core.stack, range.start.slice(range.end.above(range.start)));
        let head: [_; WORDS] =
            [beneath.map_or(Value::FALSE, |it| it.0), Value::index(range.start.above(origin))];
        let segment = Snapshot(cx.object_joining(Kind::Record, &head, words));
        if let Some(frame) = stack.watermark().filter(|frame| range.contains(frame)) {
            let address = Value::address(stack.return_address_of(frame));
            segment.words().set(cx, frame.above(range.start), address);
        }
        segment
    }

    /// The chain that the stack is known to hold from `origin`, and for how many words.
    fn in_place(cx: Cx<'v>, origin: Frame) -> (Option<Self>, usize) {
        let shared = cx.core.stack.shared.get();
        let len = if shared.origin == origin { shared.len } else { 0 };
        // SAFETY: the collector updates this word.
        let top = unsafe { Value::from_word(shared.segment) }.if_true().map(Snapshot);
        let mut chain = std::iter::successors(top.filter(|_| len > 0), |segment| segment.beneath());
        let segment = chain.find(|segment| segment.offset() < len);
        // Dropping the segments that have been returned from keeps the next search short.
        if let Some(segment) = segment {
            cx.core.stack.shared.set(Shared { segment: segment.0.word(), ..shared });
        }
        (segment, len)
    }

    fn slots(self) -> Slots<'v> {
        self.0.slots_of(Kind::Record).expect("a segment is a record")
    }

    fn beneath(self) -> Option<Self> {
        self.slots().at(BENEATH).if_true().map(Snapshot)
    }

    fn offset(self) -> usize {
        self.slots().at(OFFSET).as_index().expect("an offset")
    }

    fn words(self) -> Slots<'v> {
        self.slots().slice(WORDS..)
    }

    pub fn len(self) -> usize {
        self.offset() + self.words().len()
    }

    /// How many of its first words the stack already has at `origin`. A frame starts there.
    pub fn common_len(self, cx: Cx<'v>, origin: Frame) -> usize {
        let (mut ours, mut theirs) = ((Some(self), self.len()), Snapshot::in_place(cx, origin));
        while let ((Some(a), a_len), (Some(b), b_len)) = (ours, theirs) {
            if a == b {
                return a_len.min(b_len);
            } else if a.offset() >= b.offset() {
                ours = (a.beneath(), a.offset());
            } else {
                theirs = (b.beneath(), b.offset());
            }
        }
        0
    }

    /// Notes that the stack now holds all of this copy at `origin`.
    pub fn share(self, cx: Cx<'v>, origin: Frame) {
        if let Some(beneath) = self.beneath() {
            let (stack, len) = (&cx.core.stack, self.offset());
            stack.set_watermark(origin.plus(len));
            stack.shared.set(Shared { origin, len, segment: beneath.0.word() });
        }
    }

    /// Copies the words in `range` to their places above `base`.
    pub fn restore(self, base: Frame, mut range: std::ops::Range<usize>) {
        for segment in std::iter::successors(Some(self), |segment| segment.beneath()) {
            let (offset, start) = (segment.offset(), segment.offset().max(range.start));
            if start < range.end {
                base.plus(start)
                    .fill(segment.words().slice(start - offset..range.end - offset).words());
                range.end = start;
            }
            if range.is_empty() {
                break;
            }
        }
    }
}

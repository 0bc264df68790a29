//! Where in the user's program the machine is.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::walk::callers;
use super::{Frame, running_closure};
use crate::code::{Closure, Op};
use crate::value::Word;
use crate::{Cx, Native, Place, Value};

const MOST_PLACES: usize = 8;
/// How many more frames are searched once one has a place.
const SEARCH_LIMIT: usize = 48;

/// The innermost few places in a continuation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trace {
    places: [Place; MOST_PLACES],
    len: usize,
}

impl Trace {
    pub fn places(&self) -> &[Place] {
        &self.places[..self.len]
    }

    /// Adds the place of an instruction, and tells whether it has one.
    fn add(&mut self, closure: Closure<'_>, op: *const Op) -> bool {
        let code = closure.code();
        let place = Place { span: code.site(op).span, procedure: code.name };
        if !place.span.is_none() && self.len < MOST_PLACES && self.places().last() != Some(&place) {
            self.places[self.len] = place;
            self.len += 1;
        }
        !place.span.is_none()
    }
}

/// A continuation mark set. Its slots are its innermost entry and the tag at which it ends.
pub(crate) struct MarkSet(pub Trace);

impl Native for MarkSet {
    fn expected() -> &'static str {
        "continuation-mark-set?"
    }

    fn type_name(&self) -> &'static str {
        "continuation-mark-set"
    }
}

/// A tail call from the user's code to code with no place of its own. The call has
/// left no frame, so this stands in for it while the callee's frame is there.
#[derive(Clone, Copy)]
pub(crate) struct TailCall {
    /// The caller.
    pub closure: Word,
    op: *const Op,
    frame: Frame,
    return_address: *const Op,
}

/// The innermost few of those, outermost first. Some may be over.
#[derive(Default)]
pub(crate) struct TailCalls(pub RefCell<VecDeque<TailCall>>);

impl TailCalls {
    /// Forgets those whose frames were at or above `frame`.
    #[inline]
    pub fn cut(&self, frame: Frame) {
        let calls = &mut *self.0.borrow_mut();
        while calls.pop_back_if(|call| call.frame >= frame).is_some() {}
    }

    #[inline]
    pub(super) fn add(&self, call: TailCall) {
        self.cut(call.frame);
        let calls = &mut *self.0.borrow_mut();
        if calls.len() == MOST_PLACES {
            calls.pop_front();
        }
        calls.push_back(call);
    }
}

impl TailCall {
    #[inline(always)]
    pub(super) fn new(frame: Frame, op: *const Op) -> TailCall {
        let closure = running_closure(frame).0.word();
        TailCall { closure, op, frame, return_address: frame.return_address() }
    }

    fn caller<'v>(self) -> Closure<'v> {
        // SAFETY: it was a running closure, and the collector updates the one on record.
        Closure(unsafe { Value::from_word(self.closure) })
    }

    #[inline]
    pub(super) fn record(self, cx: Cx<'_>) {
        if !self.caller().code().is_library {
            cx.core.tail_calls.add(self);
        }
    }
}

impl<'v> Cx<'v> {
    /// The places that led to the running primitive.
    pub(crate) fn trace(self) -> Trace {
        let mut trace = Trace::default();
        let tail_calls = self.core.tail_calls.0.borrow();
        let (mut is_placed, mut searched) = (false, 0);
        for caller in callers(self, self.core.stack.own_frame()) {
            let addresses = [caller.callee.return_address(), caller.return_address];
            if !is_placed
                && let Some(tail_call) = tail_calls.iter().find(|it| it.frame == caller.callee)
                && addresses.contains(&tail_call.return_address)
            {
                trace.add(tail_call.caller(), tail_call.op);
            }
            is_placed = caller.op.is_some_and(|op| trace.add(running_closure(caller.frame), op));
            searched += usize::from(trace.len > 0);
            if trace.len == MOST_PLACES || searched == SEARCH_LIMIT {
                break;
            }
        }
        trace
    }

    /// The marks of the running primitive's continuation, up to a prompt with this tag.
    pub(crate) fn mark_set(self, tag: Value<'v>) -> Value<'v> {
        let entries = self.innermost_entry().map_or(Value::FALSE, |entry| entry.to_value());
        self.native(MarkSet(self.trace()), &[entries, tag]).value()
    }
}

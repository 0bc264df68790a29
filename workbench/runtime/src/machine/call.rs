//! Calls from the embedder, which may come millions of times a second.
//!
//! Every outermost run starts with the same two entries and the same frame. So the entries are
//! made once, the arguments go straight onto the stack, and a procedure that needs nothing of
//! the driver returns without meeting it. Nothing is allocated, in Rust or in the heap.

use super::dynamic::{Entry, Role};
use super::{Frame, Next, Runs, apply, fail_in, interpret, jump, prompt, return_from, tier};
use crate::code::{ARGUMENTS, CLOSURE, Stub};
use crate::value::layout::marker;
use crate::{Cx, Outcome, Result, Value};

/// A call that [`Vm::call`](crate::Vm::call) is about to make.
pub struct Call<'v> {
    cx: Cx<'v>,
    frame: Frame,
    count: usize,
}

impl<'v> Call<'v> {
    /// Adds an argument.
    #[inline]
    pub fn push(&mut self, argument: Value<'v>) -> Result<()> {
        let place = self.frame.plus(ARGUMENTS as usize + self.count);
        self.cx.core.stack.reserve(place)?;
        place.set(0, argument);
        self.count += 1;
        Ok(())
    }
}

impl Runs {
    /// # Safety
    /// As for `start`.
    #[inline]
    pub unsafe fn call<'v>(
        &mut self,
        cx: Cx<'v>,
        prepare: impl FnOnce(Cx<'v>, &mut Call<'v>) -> Result<Value<'v>>,
    ) -> std::result::Result<Value<'v>, Outcome> {
        let mut call = Call { cx, frame: self.open(cx)?, count: 0 };
        let mut next = match prepare(cx, &mut call) {
            Ok(procedure) => {
                call.frame.set(CLOSURE, procedure);
                apply::apply(cx, call.frame, call.count)
            }
            Err(error) => fail_in(cx, call.frame, error),
        };
        if let Next::Hot(frame, pc) = next {
            next = tier::promote(cx, frame, pc);
        }
        next = match next {
            Next::Run(frame, pc) => interpret(cx, frame, pc),
            Next::Return(frame, value) => return_from(cx, frame, value),
            other => other,
        };
        match next {
            Next::Done(value) if value.word() != marker::SEVERAL => {
                self.close(cx);
                Ok(value)
            }
            _ => self.drive_call(cx, next),
        }
    }

    fn drive_call<'v>(
        &mut self,
        cx: Cx<'v>,
        next: Next<'v>,
    ) -> std::result::Result<Value<'v>, Outcome> {
        match (self.drive(cx, next), &cx.core.values.borrow()[..]) {
            // SAFETY: the run has just left its result there.
            (Outcome::Done, &[result]) => Ok(unsafe { Value::from_word(result) }),
            (outcome, _) => Err(outcome),
        }
    }

    /// Begins an outermost run, and gives the frame for its body.
    #[inline]
    fn open(&mut self, cx: Cx<'_>) -> std::result::Result<Frame, Outcome> {
        assert!(self.waiting.is_empty(), "no run is waiting");
        let stack = &cx.core.stack;
        stack.reserve(stack.bottom().plus(16)).map_err(crate::Error::into_outcome)?;
        self.begin();
        let frame = stack.bottom().push_stub(2, Stub::Finish, 0);
        let entries = self.outermost.get_or_insert_with(|| {
            stack.current.set(frame);
            cx.push_entry(Role::Run, cx.cons(Value::FALSE, Value::FALSE), Value::FALSE);
            cx.push_entry(Role::Prompt, prompt::tag_or_default(cx, None), Value::FALSE);
            cx.root(cx.pop_entry().to_value())
        });
        cx.set_entries(Entry::from_value(entries.get(cx)));
        cx.core.tail_calls.cut(frame);
        Ok(prompt::push_body(frame, prompt::ENDS_RUN))
    }

    /// Ends the innermost run.
    #[inline]
    pub(super) fn close(&mut self, cx: Cx<'_>) {
        let run = cx.entries().find(|entry| entry.role() == Role::Run);
        jump::cut_to(cx, run.expect("a run is running"));
        self.running = false;
    }
}

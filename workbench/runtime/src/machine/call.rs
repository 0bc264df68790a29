//! Calls from the embedder, which may come millions of times a second.
//!
//! Every outermost run starts with the same two entries and the same frame. So a call that ends
//! without the driver leaves those in place for the next, which has only to put its arguments on
//! the stack and jump to the code. Nothing is allocated, in Rust or in the heap.

use super::dynamic::{Entry, Role};
use super::{Frame, Next, Runs, apply, fail_in, interpret, jump, prompt, tier};
use crate::code::{ARGUMENTS, CLOSURE, Stub};
use crate::value::Word;
use crate::value::layout::marker;
use crate::{Cx, Outcome, Result, Value};

/// The arguments for which [`Runs::open`] makes room.
const FEW: usize = 16;

/// A call that [`Vm::call`](crate::Vm::call) is about to make.
pub struct Call<'v> {
    cx: Cx<'v>,
    frame: Frame,
    count: usize,
}

impl<'v> Call<'v> {
    /// Adds an argument.
    #[inline(always)]
    pub fn push(&mut self, argument: Value<'v>) -> Result<()> {
        let place = self.frame.plus(ARGUMENTS as usize + self.count);
        if self.count >= FEW {
            self.cx.core.stack.reserve(place)?;
        }
        place.set(0, argument);
        self.count += 1;
        Ok(())
    }
}

type Called<'v> = std::result::Result<Value<'v>, Box<Outcome>>;

impl Runs {
    /// # Safety
    /// As for `start`.
    #[inline(always)]
    pub unsafe fn call<'v>(
        &mut self,
        cx: Cx<'v>,
        prepare: impl FnOnce(Cx<'v>, &mut Call<'v>) -> Result<Value<'v>>,
    ) -> Called<'v> {
        let frame = match self.idle.take() {
            Some(frame) => frame,
            None => self.open(cx)?,
        };
        frame.set_return_address(Stub::ResumeValues.address());
        let mut call = Call { cx, frame, count: 0 };
        let procedure = match prepare(cx, &mut call) {
            Ok(procedure) => procedure,
            Err(error) => return self.drive_call(cx, fail_in(cx, frame, error)),
        };
        frame.set(CLOSURE, procedure);
        match tier::call_directly(cx, frame, call.count) {
            Some(result) if !marker::is_marker(result) => {
                self.idle = Some(frame);
                // SAFETY: native code gives a value or a marker, and has collected nothing.
                Ok(unsafe { Value::from_word(result) })
            }
            native => self.call_slowly(cx, frame, call.count, native),
        }
    }

    /// Makes a call that has no native code, or goes on from the marker that its code gave.
    fn call_slowly<'v>(
        &mut self,
        cx: Cx<'v>,
        frame: Frame,
        count: usize,
        native: Option<Word>,
    ) -> Called<'v> {
        let mut next = match native {
            Some(marker) => tier::after_native(cx, frame, marker),
            None => apply::apply(cx, frame, count),
        };
        if let Next::Run(frame, pc) = next {
            next = interpret(cx, frame, pc);
        }
        match next {
            Next::Done(result) if result.word() != marker::SEVERAL => {
                cx.core.tail_calls.cut(frame);
                self.idle = Some(frame);
                Ok(result)
            }
            _ => self.drive_call(cx, next),
        }
    }

    fn drive_call<'v>(&mut self, cx: Cx<'v>, next: Next<'v>) -> Called<'v> {
        match (self.drive(cx, next), &cx.core.values.borrow()[..]) {
            // SAFETY: the run has just left its result there.
            (Outcome::Done, &[result]) => Ok(unsafe { Value::from_word(result) }),
            (outcome, _) => Err(Box::new(outcome)),
        }
    }

    /// Begins an outermost run, and gives the frame for its body.
    fn open(&mut self, cx: Cx<'_>) -> std::result::Result<Frame, Box<Outcome>> {
        assert!(self.waiting.is_empty(), "no run is waiting");
        let stack = &cx.core.stack;
        stack.reserve(stack.bottom().plus(16 + FEW)).map_err(crate::Error::into_outcome)?;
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

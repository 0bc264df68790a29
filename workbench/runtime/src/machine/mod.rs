//! Runs bytecode and primitives.
//!
//! [`interpret`] does what is common without leaving its loop. For anything else it hands a
//! [`Next`] to the driver here, which serves the requests of primitives. Nothing recurses on
//! the Rust stack, so the value stack and the [`dynamic`] chain are the whole continuation.

mod apply;
mod arithmetic;
mod call;
pub(crate) mod continuation;
pub(crate) mod dynamic;
pub(crate) mod exception;
mod interpret;
pub(crate) mod jump;
pub(crate) mod prompt;
mod slow;
mod snapshot;
mod spill;
mod stack;
pub mod tier;
pub(crate) mod trace;
mod walk;

use std::sync::atomic::Ordering;

use smallvec::SmallVec;

pub use call::Call;
pub(crate) use prompt::run_forms;
pub(crate) use stack::{Frame, Stack};

use crate::code::{ARGUMENTS, CLOSURE, Op, Stub};
use crate::define::Request;
use crate::error::Fault;
use crate::heap::{Extent, Signals};
use crate::value::layout::marker;
use crate::{Cx, Error, Exn, Outcome, Result, Resume, ResumeValues, Step, Value};
use dynamic::Role;

/// What the machine does next.
enum Next<'v> {
    /// Runs instructions, after a safe point.
    Enter(Frame, *const Op),
    /// Runs instructions.
    Run(Frame, *const Op),
    /// Runs instructions that have often been reached, as native code if there is any.
    Hot(Frame, *const Op),
    /// Calls what is in a frame's closure register, with this many arguments.
    Apply(Frame, usize),
    /// Returns from a frame. The value may be the marker for several.
    Return(Frame, Value<'v>),
    /// Does what the primitive in the current frame has asked.
    Obey(Result<Step<'v>>),
    /// Stops until the frame is resumed.
    Wait(Frame, Box<Outcome>),
    /// Ends the innermost run with its result, which may be the marker for several.
    Done(Value<'v>),
    /// Ends the innermost run in some other way.
    End(Box<Outcome>),
}

/// The runs that have started and not ended.
#[derive(Default)]
pub(crate) struct Runs {
    /// The frame in which each is waiting, innermost last.
    waiting: Vec<Frame>,
    /// Left set by a panic, after which the stack cannot be trusted.
    running: bool,
    /// The entries with which each [`Call`] starts.
    outermost: Option<crate::Root>,
    /// The frame for the next [`Call`], if the last has left its run open.
    idle: Option<Frame>,
}

impl Runs {
    /// # Safety
    /// No value of `cx` may be held, and no other `Runs` may ever be used with it.
    pub unsafe fn start<'v>(
        &mut self,
        cx: Cx<'v>,
        first: impl FnOnce(Cx<'v>) -> Result<Step<'v>>,
    ) -> Outcome {
        if self.idle.take().is_some() {
            self.close(cx);
        }
        self.begin();
        let stack = &cx.core.stack;
        let beneath = self.waiting.last().copied();
        if let Err(error) = stack.reserve(beneath.unwrap_or(stack.bottom()).plus(16)) {
            self.running = false;
            return error.into_outcome();
        }
        let mut frame = beneath.unwrap_or(stack.bottom()).push_stub(2, Stub::Finish, 0);
        stack.current.set(frame);
        cx.push_entry(Role::Run, cx.cons(Value::FALSE, Value::FALSE), Value::FALSE);
        if beneath.is_none() {
            frame = prompt::push_outermost(cx, frame);
        }
        frame.set(CLOSURE, Value::FALSE);
        stack.current.set(frame);
        self.drive(cx, Next::Obey(first(cx)))
    }

    /// # Safety
    /// As for `start`.
    pub unsafe fn resume<'v>(
        &mut self,
        cx: Cx<'v>,
        reply: impl FnOnce(Cx<'v>) -> Result<Step<'v>>,
    ) -> Outcome {
        let frame = self.waiting.pop().expect("a run is waiting");
        self.begin();
        cx.core.stack.current.set(frame);
        self.drive(cx, Next::Obey(reply(cx)))
    }

    #[inline]
    fn begin(&mut self) {
        assert!(!std::mem::replace(&mut self.running, true), "the machine has panicked");
    }

    fn drive<'v>(&mut self, cx: Cx<'v>, first: Next<'v>) -> Outcome {
        // Each arm assigns to a local, so results are written in place. Copying them stalls.
        let mut next = first;
        loop {
            match next {
                Next::Enter(frame, pc) => next = enter(cx, frame, pc),
                Next::Run(frame, pc) => next = interpret(cx, frame, pc),
                Next::Hot(frame, pc) => next = tier::promote(cx, frame, pc),
                Next::Apply(frame, count) => next = apply::apply(cx, frame, count),
                Next::Return(frame, value) => next = return_from(cx, frame, value),
                Next::Obey(Ok(step)) => next = obey(cx, step),
                Next::Obey(Err(error)) => next = fail(cx, error),
                Next::Wait(frame, outcome) => {
                    self.waiting.push(frame);
                    self.running = false;
                    return *outcome;
                }
                Next::Done(result) => {
                    if result.word() != marker::SEVERAL {
                        cx.set_values(&[&[result]]);
                    }
                    self.close(cx);
                    return Outcome::Done;
                }
                Next::End(outcome) => {
                    self.close(cx);
                    return *outcome;
                }
            };
        }
    }
}

#[inline]
fn interpret<'v>(cx: Cx<'v>, frame: Frame, pc: *const Op) -> Next<'v> {
    match cx.core.tier.is_observing() {
        true => interpret::run::<true>(cx, frame, pc),
        false => interpret::run::<false>(cx, frame, pc),
    }
}

/// Whether a frame may go on without [`safe_point`].
#[inline(always)]
fn may_proceed(signals: &Signals, frame: Frame) -> bool {
    (frame.0 as usize) < signals.frame_limit.load(Ordering::Relaxed)
}

/// Attends to an interrupt, the collector and the stack's limit, for a frame that has `live`
/// words so far. The caller must read every value from the stack again afterwards.
fn safe_point(cx: Cx<'_>, frame: Frame, live: usize, pc: Option<*const Op>) -> Result<()> {
    let (heap, stack) = (&cx.core.heap, &cx.core.stack);
    cx.check_interrupt()?;
    let top = frame.plus(live);
    stack.reserve(top)?;
    if heap.due.get()
        && let Some(extent) = heap.plan(
            &cx.core.governor,
            [stack.young_from.get(), stack.bottom()].map(|it| top.above(it)),
        )
    {
        if extent == Extent::Major {
            stack.disturb(stack.bottom());
            tier::release_abandoned(cx);
        }
        walk::clear_callers(cx, frame);
        pc.into_iter().for_each(|pc| walk::clear_dead(frame, pc, live));
        // SAFETY: the machine holds no value at a safe point, and nothing above `top` is live.
        let fits = unsafe { crate::heap::collect(cx.core, extent, top) };
        walk::set_watermark(cx, frame);
        stack.young_from.set(stack.watermark().unwrap_or(stack.bottom()));
        stack.reserve(top)?;
        fits?;
    }
    // An interrupt that comes after this store overwrites it; an earlier one is seen below.
    heap.signals.frame_limit.store(stack.limit().0 as usize, Ordering::SeqCst);
    if heap.due.get() || heap.signals.interrupted.load(Ordering::SeqCst) {
        heap.signals.stop();
    }
    Ok(())
}

fn enter<'v>(cx: Cx<'v>, frame: Frame, pc: *const Op) -> Next<'v> {
    match safe_point(cx, frame, running_closure(frame).code().bytecode().frame_size, Some(pc)) {
        Ok(()) if running_closure(frame).code().tiering.warm() => Next::Hot(frame, pc),
        Ok(()) => Next::Run(frame, pc),
        Err(error) => {
            // There may be no room above the frame, and it will never go on.
            cx.core.tail_calls.add(trace::TailCall::new(frame, pc));
            fail_in(cx, frame, error)
        }
    }
}

#[inline(always)]
fn running_closure<'v>(frame: Frame) -> crate::code::Closure<'v> {
    crate::code::Closure(frame.get(CLOSURE))
}

fn fail_in<'v>(cx: Cx<'v>, frame: Frame, error: Error) -> Next<'v> {
    frame.set(CLOSURE, Value::FALSE);
    cx.core.stack.current.set(frame);
    Next::Obey(Err(error))
}

/// A frame above that of an instruction which cannot finish. Returning from it tries again.
fn interrupt_instruction(frame: Frame, op: *const Op) -> Frame {
    let size = running_closure(frame).code().bytecode().frame_size;
    let above = frame.push_stub(size, Stub::Retry, op as usize);
    above.set(CLOSURE, Value::FALSE);
    above
}

fn return_from<'v>(cx: Cx<'v>, frame: Frame, value: Value<'v>) -> Next<'v> {
    let address = frame.return_address();
    // SAFETY: every frame starts with a return address.
    let (flags, base) = unsafe { Op::call_before(address) };
    if value.word() == marker::SEVERAL && !flags.takes_many() {
        return fail_in(cx, frame, wrong_result_count(1, cx.core.values.borrow().len()));
    }
    frame.set(0, value);
    // SAFETY: an instruction follows every call.
    match unsafe { *address } {
        Op::Stub(stub) => leave_stub(cx, frame, stub),
        _ => Next::Run(frame.minus(base as usize), address),
    }
}

/// Racket's "result arity mismatch", which names nobody.
pub(crate) fn wrong_result_count(expected: usize, received: usize) -> Error {
    Error::plain(Exn::Arity, "result arity mismatch;\n expected number of values not received")
        .field("expected", expected)
        .field("received", received)
}

/// Goes on after `frame` has returned to a stub, leaving its result in its first word.
fn leave_stub<'v>(cx: Cx<'v>, frame: Frame, stub: Stub) -> Next<'v> {
    let result = frame.get(0);
    if stub == Stub::Unmark {
        frame.set_return_address(cx.pop_entry().return_address());
        return Next::Return(frame, result);
    }
    if stub == Stub::Watermark {
        walk::set_watermark(cx, frame);
        return Next::Return(frame, result);
    }
    let (owner, operand) = frame.stub_link();
    let state = || owner.arguments(frame.above(owner) - ARGUMENTS as usize - 2);
    cx.core.stack.current.set(owner);
    match stub {
        Stub::Resume => {
            // SAFETY: `obey` made the operand from a function of this type.
            let resume = unsafe { std::mem::transmute::<usize, Resume>(operand) };
            Next::Obey(apply::resume(cx, resume, state(), result))
        }
        Stub::ResumeValues if operand == prompt::ENDS_RUN => Next::Done(result),
        Stub::ResumeValues => {
            // SAFETY: `obey` made the operand from a function of this type.
            let resume = unsafe { std::mem::transmute::<usize, ResumeValues>(operand) };
            if result.word() == marker::SEVERAL {
                with_values(cx, |results| resume(cx, state(), results))
            } else {
                Next::Obey(resume(cx, state(), frame.slice(1)))
            }
        }
        // Native code starts only at the heads of procedures and loops.
        Stub::Retry => match enter(cx, owner, operand as *const Op) {
            Next::Hot(frame, pc) => Next::Run(frame, pc),
            next => next,
        },
        Stub::Finish | Stub::Unmark | Stub::Watermark => Next::Done(result),
    }
}

/// Runs the body of a primitive on a copy of the values that wait in the machine.
fn with_values<'v>(cx: Cx<'v>, body: impl FnOnce(&'v [Value<'v>]) -> Result<Step<'v>>) -> Next<'v> {
    let copy = SmallVec::<[_; 8]>::from_slice(&cx.core.values.borrow());
    // SAFETY: the words are current values. `body` calls a function that is generic over
    // `'v` and returns no reference, so the slice does not outlive the copy.
    Next::Obey(body(unsafe { &*(copy.as_slice() as *const [_] as *const [Value<'v>]) }))
}

fn obey<'v>(cx: Cx<'v>, step: Step<'v>) -> Next<'v> {
    let stack = &cx.core.stack;
    let frame = stack.current.get();
    if step.0 != Step::REQUEST.0 {
        return Next::Return(frame, step.0);
    }
    let values = cx.core.values.borrow();
    let (saved, stub, resume) = match cx.core.request.get() {
        Request::Return if values.len() == 1 => {
            // SAFETY: the primitive has just put the value there.
            return Next::Return(frame, unsafe { Value::from_word(values[0]) });
        }
        Request::Return => return Next::Return(frame, Value::marker(marker::SEVERAL)),
        Request::Host(id) => return Next::Wait(frame, Box::new(Outcome::HostCall(id))),
        Request::Detach(function) => {
            drop(values);
            return with_values(cx, |args| function(cx, args));
        }
        Request::TailCall => (0, None, 0),
        Request::Call(saved, resume) => (saved, Some(Stub::Resume), resume as usize),
        Request::CallForValues(saved, resume) => (saved, Some(Stub::ResumeValues), resume as usize),
    };
    if let Err(error) = stack.reserve(frame.plus(values.len() + 8)) {
        return Next::Obey(Err(error));
    }
    let (state, call) = values.split_at(saved);
    let callee = stub.map_or(frame, |stub| {
        frame.plus(ARGUMENTS as usize).fill(state);
        frame.push_stub(ARGUMENTS as usize + saved, stub, resume)
    });
    callee.plus(CLOSURE as usize).fill(call);
    Next::Apply(callee, call.len() - 1)
}

/// Acts on the error of the primitive in the current frame.
fn fail<'v>(cx: Cx<'v>, error: Error) -> Next<'v> {
    let culprit = cx.core.stack.current.get().get(CLOSURE).as_procedure();
    let error = match culprit.and_then(|culprit| culprit.name(cx)) {
        Some(name) => error.who(name.as_str().trim_start_matches('%')),
        None => error,
    };
    Next::Obey(match *error.0 {
        Fault::Exception { kind, message, extra, shown, .. } => {
            let raised = cx.exception(kind, &message, extra.map(|extra| extra.get(cx)));
            match crate::printer::reprinted(cx, &message, &shown) {
                None => exception::raise(cx, raised),
                Some(text) => Ok(text.into_string(cx, &[raised], |cx, state, message| {
                    let message = cx.expect::<crate::Str>(message)?.to_immutable(cx);
                    cx.expect::<crate::Instance>(state[0])?.fields().set(cx, 0, message.value());
                    exception::raise(cx, state[0])
                })),
            }
        }
        Fault::Raise(value) => exception::raise(cx, value.get(cx)),
        Fault::Jump(jump) => jump::proceed(cx, jump.get(cx)),
        Fault::Retry(_) => Err(Error::contract("cannot wait for a procedure here")),
        Fault::End(mut outcome) => {
            if let Outcome::Failed(failure) = &mut outcome
                && failure.raised.is_none()
                && failure.trace.is_empty()
            {
                failure.trace = cx.trace().places().to_vec();
            }
            return Next::End(Box::new(outcome));
        }
    })
}

//! The machine as its embedder sees it.
//!
//! The machine never calls its embedder. It stops with an [`Outcome`], and for two of those
//! it waits to be resumed. While it waits the embedder may start other runs, each of which
//! must end before the one beneath it resumes.
//!
//! What a run starts with, and what it resumes with, are both written as the body of a
//! primitive: a value, [`Cx::values`], [`Cx::tail_call`], [`Cx::run_unit`] or an [`Error`].

use std::sync::Arc;
use std::sync::atomic::Ordering;

use wb_datum::{Span, Symbol};

use crate::context::Core;
use crate::define::Request;
use crate::error::Fault;
use crate::heap::Signals;
use crate::machine::Runs;
use crate::{Arity, Call, Cx, Error, Result, Root, Slot, Step, Value};

/// A heap and an interpreter.
#[derive(Default)]
pub struct Vm {
    core: Box<Core>,
    runs: Runs,
}

/// Why the machine stopped.
#[derive(Debug)]
#[must_use]
pub enum Outcome {
    /// The run is over, and [`Cx::results`] has its values.
    Done,
    /// The run is over, because of an exception that nothing in it caught, or of a limit.
    Failed(Failure),
    /// The run is over, because the program called `exit`. [`Error::exit`] passes that on.
    Exit(u8),
    /// A nested run is over, because it jumped to a continuation outside itself. Resume the
    /// run beneath with this error, and the jump goes on.
    Escaped(Error),
    /// The run waits for the result of a [`Cx::host_procedure`] with this number.
    /// [`Cx::results`] has the arguments.
    HostCall(u32),
    /// The run waits for this lazy slot, which is now undefined, to be defined. The values
    /// that it resumes with are ignored, so it can be resumed with the definition's unit.
    Initialise(Slot),
}

/// How a run failed. As an [`Error`] it fails the run beneath in the same way.
#[derive(Clone, Debug)]
pub struct Failure {
    /// What Racket would print.
    pub message: String,
    /// The places in the user's program that led to it, innermost first.
    pub trace: Vec<Place>,
    /// What was raised. A limit or an interrupt raises nothing, and cannot be caught.
    pub raised: Option<Root>,
}

/// One line of a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The expression that was being evaluated.
    pub span: Span,
    /// The name of the procedure that it is in.
    pub procedure: Option<Symbol>,
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error(Box::new(match failure.raised {
            Some(raised) => Fault::Raise(raised),
            None => Fault::End(Outcome::Failed(failure)),
        }))
    }
}

/// Stops a running machine, from any thread.
#[derive(Clone)]
pub struct Interrupt(Arc<Signals>);

impl Interrupt {
    /// Makes the run fail at its next safe point.
    pub fn trigger(&self) {
        self.0.interrupted.store(true, Ordering::SeqCst);
        self.0.frame_limit.store(0, Ordering::SeqCst);
    }

    /// Whether a trigger has yet to stop anything. Asking clears it.
    pub fn take(&self) -> bool {
        self.0.take_interrupt()
    }
}

impl<'v> Cx<'v> {
    /// The values that go with the last [`Outcome`].
    pub fn results(self) -> Vec<Value<'v>> {
        // SAFETY: each collection empties the buffer.
        self.core.values.borrow().iter().map(|&word| unsafe { Value::from_word(word) }).collect()
    }

    /// A procedure whose calls stop the machine with [`Outcome::HostCall`].
    pub fn host_procedure(self, name: &str, arity: Arity, number: u32) -> Value<'v> {
        self.function(name, arity, move |cx, args| Ok(cx.request(Request::Host(number), &[args])))
    }

    /// Fails if the machine has been interrupted. A primitive that may run long asks often.
    #[inline]
    pub fn check_interrupt(self) -> Result<()> {
        if self.core.heap.signals.take_interrupt() {
            Err(Error::fatal("user break"))
        } else {
            Ok(())
        }
    }
}

impl Vm {
    /// Gives `work` access to the heap. Nothing is collected meanwhile.
    pub fn enter<R>(&self, work: impl for<'v> FnOnce(Cx<'v>) -> R) -> R {
        work(Cx::new(&self.core))
    }

    /// Starts a run. It sees the parameters of a run that is waiting, but not its handlers.
    pub fn start(&mut self, first: impl for<'v> FnOnce(Cx<'v>) -> Result<Step<'v>>) -> Outcome {
        // SAFETY: `&mut self` shows that no value is held, and `runs` is this core's own.
        unsafe { self.runs.start(Cx::new(&self.core), first) }
    }

    /// Calls the procedure that `prepare` gives, with the arguments that it pushes, and hands a
    /// single result to `finish`. That is much quicker than [`Vm::start`], but it may give any
    /// outcome instead: [`Outcome::Done`] is for any other number of results.
    ///
    /// # Panics
    /// If a run is waiting.
    #[inline]
    pub fn call<T>(
        &mut self,
        prepare: impl for<'v> FnOnce(Cx<'v>, &mut Call<'v>) -> Result<Value<'v>>,
        finish: impl for<'v> FnOnce(Cx<'v>, Value<'v>) -> T,
    ) -> std::result::Result<T, Outcome> {
        let cx = Cx::new(&self.core);
        // SAFETY: as for `start`. The result is newer than any collection.
        unsafe { self.runs.call(cx, prepare) }.map(|result| finish(cx, result))
    }

    /// Resumes the innermost run that waits.
    ///
    /// # Panics
    /// If none does.
    pub fn resume(&mut self, reply: impl for<'v> FnOnce(Cx<'v>) -> Result<Step<'v>>) -> Outcome {
        // SAFETY: as for `start`.
        unsafe { self.runs.resume(Cx::new(&self.core), reply) }
    }

    /// A handle that stops this machine.
    pub fn interrupt(&self) -> Interrupt {
        Interrupt(self.core.heap.signals.clone())
    }

    /// Sets the most memory that live values may take.
    pub fn set_heap_limit(&mut self, bytes: usize) {
        self.core.heap.limit.set(bytes);
    }

    /// Sets the most memory that unfinished calls may take, up to the default of 1 GB.
    pub fn set_stack_limit(&mut self, bytes: usize) {
        self.core.stack.set_limit(bytes);
    }

    /// Makes the collector run at nearly every safe point, to bring its faults to light.
    pub fn stress_collector(&mut self) {
        self.core.heap.stress();
    }
}

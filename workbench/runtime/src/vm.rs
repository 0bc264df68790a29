//! The machine as its embedder sees it.
//!
//! The machine never calls its embedder. It stops with an [`Outcome`], and for two of those
//! it waits to be resumed. While it waits the embedder may start other runs, each of which
//! must end before the one beneath it resumes.
//!
//! What a run starts with, and what it resumes with, are both written as the body of a
//! primitive: a value, [`Cx::values`], [`Cx::tail_call`], [`Cx::run_unit`] or an [`Error`].

use std::rc::Rc;

use wb_datum::{Span, Symbol};
use wb_limits::{Governor, Interrupt, Limits, Stop};

use crate::context::Core;
use crate::define::Request;
use crate::error::Fault;
use crate::machine::Runs;
use crate::{Arity, Call, Cx, Error, Result, Root, Slot, Step, Value, tier};

/// A heap and an interpreter.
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

impl From<Stop> for Error {
    /// Stops the engine, unless something already has, and fails the run with the first reason.
    #[cold]
    fn from(stop: Stop) -> Error {
        Error::fatal(wb_limits::stop(stop).to_string())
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

    /// Fails if the run has been interrupted or has passed a limit. A primitive that may run
    /// long asks often.
    #[inline]
    pub fn check_interrupt(self) -> Result<()> {
        if self.core.heap.signals.take_interrupt() {
            Ok(self.core.governor.check()?)
        } else {
            Ok(())
        }
    }

    /// What the machine may spend.
    #[inline]
    pub fn limits(self) -> &'v Limits {
        &self.core.governor.limits
    }
}

impl Default for Vm {
    fn default() -> Vm {
        Vm::new(Limits::default())
    }
}

impl Vm {
    /// A machine that keeps within `limits`.
    pub fn new(limits: Limits) -> Vm {
        Vm { core: Box::new(Core::new(limits)), runs: Runs::default() }
    }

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
    #[inline(always)]
    pub fn call<T>(
        &mut self,
        prepare: impl for<'v> FnOnce(Cx<'v>, &mut Call<'v>) -> Result<Value<'v>>,
        finish: impl for<'v> FnOnce(Cx<'v>, Value<'v>) -> T,
    ) -> std::result::Result<T, Box<Outcome>> {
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
        self.core.governor.interrupt()
    }

    /// What holds this machine to its limits. It must be [entered](Governor::enter) for those
    /// on time, and those within primitives, to apply.
    pub fn governor(&self) -> &Rc<Governor> {
        &self.core.governor
    }

    /// Has `compiler` make native code of what is hot. Call this before any code runs.
    pub fn set_compiler(&mut self, compiler: Box<dyn tier::Compiler>, policy: tier::Policy) {
        self.enter(tier::discard);
        self.core.tier = tier::Tier::new(compiler, policy);
    }

    /// Makes the collector run at nearly every safe point, to bring its faults to light.
    pub fn stress_collector(&mut self) {
        self.core.heap.stress();
    }
}

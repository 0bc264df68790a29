//! One engine's limits, its clocks, and whether it has been stopped.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::alarm::{Alarm, Wake};
use crate::clock::{Clock, processor_time};
use crate::current::{self, Outer};
use crate::{Limits, Stop};

/// Decides when an engine's work must end.
pub struct Governor {
    /// What it allows.
    pub limits: Limits,
    interrupt: Interrupt,
    alarm: Alarm,
    is_on_shift: Cell<bool>,
    /// Set during work that must not be cut short.
    is_deferring: Cell<bool>,
    stop: Cell<Option<Stop>>,
    deadline: Cell<Option<Instant>>,
    compilation: Cell<Option<Clock>>,
    /// What the thread [`held`](crate::held) when the shift began.
    held_before: Cell<usize>,
}

/// Stops an engine's reading, expansion or running, from any thread.
#[derive(Clone)]
pub struct Interrupt {
    is_pending: Arc<AtomicBool>,
    wake: Wake,
}

impl Interrupt {
    /// Makes the engine's present call fail soon, or else its next.
    pub fn trigger(&self) {
        self.is_pending.store(true, Ordering::SeqCst);
        (self.wake)();
    }

    /// Withdraws a trigger that has yet to stop anything, and says whether there was one.
    pub fn take(&self) -> bool {
        self.is_pending.load(Ordering::SeqCst) && self.is_pending.swap(false, Ordering::SeqCst)
    }
}

/// One call of the engine. While it lives, its governor is the thread's current one.
pub struct Shift {
    is_outermost: bool,
    outer: Outer,
}

impl Default for Governor {
    fn default() -> Governor {
        Governor::new(Limits::DEFAULT, || {})
    }
}

impl Governor {
    /// `wake` must make code that does not poll call [`Governor::check`] soon.
    pub fn new(limits: Limits, wake: impl Fn() + Send + Sync + 'static) -> Governor {
        let wake: Wake = Arc::new(wake);
        Governor {
            limits,
            alarm: Alarm::new(Arc::clone(&wake)),
            interrupt: Interrupt { is_pending: Arc::default(), wake },
            is_on_shift: Cell::new(false),
            is_deferring: Cell::new(false),
            stop: Cell::new(None),
            deadline: Cell::new(None),
            compilation: Cell::new(None),
            held_before: Cell::new(0),
        }
    }

    /// A handle for other threads.
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    /// Begins a call of the engine. One that is made inside another shares its limits.
    #[inline(always)]
    pub fn enter(self: &Rc<Governor>) -> Shift {
        let is_outermost = !self.is_on_shift.replace(true);
        if is_outermost {
            self.stop.set(None);
            self.held_before.set(current::held());
            if let Some(time) = self.limits.run_time {
                self.start_clock(time);
            }
        }
        Shift { is_outermost, outer: current::install(Rc::clone(self)) }
    }

    fn start_clock(&self, time: Duration) {
        self.deadline.set(Instant::now().checked_add(time));
        self.alarm.set();
    }

    /// Does `work` as the compilation of `length` bytes. An enclosing one is not charged for it.
    pub fn compiling<T>(&self, length: usize, work: impl FnOnce() -> T) -> T {
        let megabytes = u32::try_from(length >> 20).unwrap_or(u32::MAX);
        let allowed = self.limits.compile_time.saturating_mul(megabytes.saturating_add(1));
        let outer = self.compilation.replace(Some(Clock::start(allowed)));
        let paused = outer.map(|clock| (clock, processor_time()));
        let was_deferring = self.is_deferring.replace(false);
        let result = work();
        self.is_deferring.set(was_deferring);
        self.compilation.set(paused.map(|(mut clock, since)| {
            clock.refund(processor_time().saturating_sub(since));
            clock
        }));
        if outer.is_none() && self.deadline.get().is_none() {
            self.alarm.clear();
        }
        result
    }

    /// Does `work`, which is brief and whose result outlasts the call, as if nothing had stopped
    /// the engine. Interrupts and clocks wait until it is done, unless it [compiles](Self::compiling).
    pub fn deferring<T>(&self, work: impl FnOnce() -> T) -> T {
        let (earlier, was_deferring) = (self.stop.take(), self.is_deferring.replace(true));
        let result = work();
        self.is_deferring.set(was_deferring);
        self.stop.set(earlier.or(self.stop.get()));
        current::hasten();
        (self.interrupt.wake)();
        result
    }

    /// Says that code which does not poll is about to run.
    #[inline]
    pub fn watch(&self) {
        if self.compilation.get().is_some() {
            self.alarm.set();
        }
    }

    /// Fails if work must end.
    pub fn check(&self) -> Result<(), Stop> {
        self.stopped().or_else(|| self.reason()).map_or(Ok(()), |stop| Err(self.stop(stop)))
    }

    fn reason(&self) -> Option<Stop> {
        if self.is_deferring.get() {
            return None;
        }
        if self.interrupt.take() {
            return Some(Stop::Interrupted);
        }
        if self.held() > self.limits.heap {
            return Some(Stop::Heap(self.limits.heap));
        }
        if self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
            return self.limits.run_time.map(Stop::RunTime);
        }
        let mut clock = self.compilation.get()?;
        let has_run_out = clock.has_run_out(Instant::now());
        self.compilation.set(Some(clock));
        has_run_out.then_some(Stop::CompileTime(clock.allowed))
    }

    /// Ends the present call, and gives the first reason that there was for doing so.
    #[cold]
    pub fn stop(&self, reason: Stop) -> Stop {
        if !self.is_on_shift.get() {
            return reason;
        }
        let first = self.stop.get().unwrap_or(reason);
        self.stop.set(Some(first));
        current::hasten();
        (self.interrupt.wake)();
        first
    }

    /// What has ended the present call.
    #[inline]
    pub fn stopped(&self) -> Option<Stop> {
        self.stop.get().filter(|_| self.is_on_shift.get())
    }

    /// What ended the latest call.
    #[inline]
    pub fn last_stop(&self) -> Option<Stop> {
        self.stop.get()
    }

    /// The bytes that the present call has [held](crate::hold) and not released.
    #[inline]
    pub fn held(&self) -> usize {
        current::held().saturating_sub(self.held_before.get())
    }

    pub(crate) fn charge(&self, waited: Duration) {
        let mut clock = self.compilation.get();
        clock.iter_mut().for_each(|clock| clock.charge(waited));
        self.compilation.set(clock);
    }
}

impl Drop for Shift {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(governor) = self.outer.restore().filter(|_| self.is_outermost) {
            governor.is_on_shift.set(false);
            governor.is_deferring.set(false);
            governor.deadline.set(None);
            governor.compilation.set(None);
            governor.alarm.clear();
        }
    }
}

//! The thread's current governor. Where there is none, nothing is ever stopped.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use crate::alarm::TICK;
use crate::{Governor, Limits, Stop};

/// How many polls share one look at the governor.
const POLLS: u32 = 256;

thread_local! {
    static GOVERNOR: RefCell<Option<Rc<Governor>>> = const { RefCell::new(None) };
    static POLLS_LEFT: Cell<u32> = const { Cell::new(0) };
    static MAY_UNWIND: Cell<bool> = const { Cell::new(false) };
    static HELD: Cell<usize> = const { Cell::new(0) };
}

/// What [`install`] replaced.
pub(crate) struct Outer(Option<Rc<Governor>>, bool);

#[inline]
pub(crate) fn install(governor: Rc<Governor>) -> Outer {
    hasten();
    Outer(GOVERNOR.replace(Some(governor)), MAY_UNWIND.replace(false))
}

impl Outer {
    /// Puts it back, and gives the governor that was installed.
    #[inline]
    pub fn restore(&mut self) -> Option<Rc<Governor>> {
        MAY_UNWIND.set(self.1);
        GOVERNOR.replace(self.0.take())
    }
}

/// Makes the next poll look at the governor.
#[inline]
pub(crate) fn hasten() {
    POLLS_LEFT.set(0);
}

fn ask<T>(question: impl FnOnce(&Governor) -> T) -> Option<T> {
    let answer = GOVERNOR.try_with(|governor| governor.borrow().as_deref().map(question));
    answer.ok().flatten()
}

/// The limits in force.
pub fn current() -> Limits {
    ask(|governor| governor.limits).unwrap_or(Limits::DEFAULT)
}

/// Fails, within a few hundred calls, if work must end. It is cheap enough for any loop.
#[inline]
pub fn poll() -> Result<(), Stop> {
    match POLLS_LEFT.get().checked_sub(1) {
        Some(left) => POLLS_LEFT.set(left),
        None => check()?,
    }
    Ok(())
}

/// Fails at once if work must end. It is for loops in which each round may take long.
#[cold]
pub fn check() -> Result<(), Stop> {
    POLLS_LEFT.set(POLLS);
    ask(Governor::check).unwrap_or(Ok(()))
}

/// A [`poll`] for code that has no way to fail.
#[inline]
pub fn is_stopped() -> bool {
    poll().is_err()
}

/// What has already ended the engine's call.
pub fn stopped() -> Option<Stop> {
    ask(Governor::stopped).flatten()
}

/// Ends the engine's call, and gives the first reason that there was for doing so.
#[cold]
pub fn stop(reason: Stop) -> Stop {
    ask(|governor| governor.stop(reason)).unwrap_or(reason)
}

/// Does `work`, which a stop may abandon at any [`checkpoint`] by unwinding. That spares a
/// recursion from passing up an error. It must leave nothing half changed that outlives the call.
#[inline]
pub fn stoppable<T>(work: impl FnOnce() -> T) -> Result<T, Stop> {
    let outer = MAY_UNWIND.replace(cfg!(panic = "unwind"));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    MAY_UNWIND.set(outer);
    result.map_err(|payload| *payload.downcast().unwrap_or_else(|it| panic::resume_unwind(it)))
}

/// Does `work`, which is not fit to be abandoned, within some that is [`stoppable`].
#[inline]
pub fn shielded<T>(work: impl FnOnce() -> T) -> T {
    let outer = MAY_UNWIND.replace(false);
    let result = work();
    MAY_UNWIND.set(outer);
    result
}

/// Polls, and leaves the work that is [`stoppable`] if that fails.
#[inline]
pub fn checkpoint() {
    if let Err(stop) = poll() {
        abandon(stop);
    }
}

#[cold]
fn abandon(stop: Stop) {
    if MAY_UNWIND.get() && !thread::panicking() {
        panic::resume_unwind(Box::new(stop));
    }
}

/// Does `wait`, which must be brief and takes no processor time, and then [`check`]s.
pub fn waiting<T>(wait: impl FnOnce() -> T) -> Result<T, Stop> {
    let (start, result) = (Instant::now(), wait());
    ask(|governor| governor.charge(start.elapsed()));
    check().map(|()| result)
}

/// Does `work`, a long call into a library that cannot poll, on a thread of its own. After a
/// stop that thread is left to finish, so another limit must bound it.
pub fn apart<T: Send + 'static>(work: impl Fn() -> T + Send + Sync + 'static) -> Result<T, Stop> {
    check()?;
    let (work, (sender, receiver)) = (std::sync::Arc::new(work), mpsc::channel());
    let shared = std::sync::Arc::clone(&work);
    let spawn = || thread::Builder::new().spawn(move || _ = sender.send(shared())).ok();
    let Some(helper) = ask(|_| spawn()).flatten() else { return Ok(work()) };
    loop {
        match waiting(|| receiver.recv_timeout(TICK))? {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(helper.join().expect_err("it sends unless it panics"))
            }
        }
    }
}

/// Counts memory outside the collected heap toward [`Limits::heap`].
#[inline]
pub fn hold(bytes: usize) {
    HELD.set(HELD.get().wrapping_add(bytes));
}

/// Undoes [`hold`].
#[inline]
pub fn release(bytes: usize) {
    HELD.set(HELD.get().wrapping_sub(bytes));
}

/// The bytes that this thread holds.
#[inline]
pub fn held() -> usize {
    HELD.get()
}

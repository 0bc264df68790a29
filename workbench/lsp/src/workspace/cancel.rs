//! Lets the thread that reads messages stop an analysis that a newer edit has made pointless.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use workbench::Interrupt;

/// How long a request may keep an edit waiting. Completion is asked for between keystrokes.
const PATIENCE: Duration = Duration::from_millis(500);

/// An analysis was abandoned for a newer message.
#[derive(Debug)]
pub struct Superseded;

#[derive(Clone, Default)]
pub struct Canceller(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The edits that have been read and not yet applied.
    waiting: usize,
    /// Until then the task at hand goes on, whatever is waiting.
    protected_until: Option<Instant>,
    running: Option<Interrupt>,
    /// The document that is being analysed, if nobody has asked for that.
    background: Option<String>,
}

impl Canceller {
    /// Says that an edit has been read.
    pub fn announce_edit(&self) {
        self.state().waiting += 1;
        self.enforce();
    }

    /// Says that an edit that was announced is being applied.
    pub fn accept_edit(&self) {
        self.state().waiting -= 1;
    }

    /// Says that a request about `document` has been read. Work on another makes way for it.
    pub fn announce_request(&self, document: &str) {
        let mut state = self.state();
        if state.background.as_ref().is_some_and(|other| other != document) {
            state.running.take().iter().for_each(Interrupt::trigger);
        }
    }

    /// Starts to answer a request, which edits wait for a little.
    pub fn start_request(&self) {
        let mut state = self.state();
        (state.protected_until, state.background) = (Some(Instant::now() + PATIENCE), None);
    }

    /// Starts to analyse a stale document, which nothing waits for.
    pub fn start_background(&self, document: String) {
        let mut state = self.state();
        (state.protected_until, state.background) = (None, Some(document));
    }

    /// Does `work`, which `interrupt` can stop, unless it is too late already.
    pub fn run<T>(&self, interrupt: Interrupt, work: impl FnOnce() -> T) -> Result<T, Superseded> {
        if self.state().reprieve() == Some(Duration::ZERO) {
            return Err(Superseded);
        }
        self.state().running = Some(interrupt.clone());
        self.enforce();
        let result = work();
        // Whoever triggers the interrupt takes it.
        let was_stopped = self.state().running.take().is_none();
        interrupt.take();
        if was_stopped { Err(Superseded) } else { Ok(result) }
    }

    /// Stops what is running if an edit is waiting, now or when its time is up.
    fn enforce(&self) {
        let mut state = self.state();
        match state.reprieve().filter(|_| state.running.is_some()) {
            Some(Duration::ZERO) => state.running.take().iter().for_each(Interrupt::trigger),
            Some(rest) => {
                let this = self.clone();
                thread::spawn(move || {
                    thread::sleep(rest);
                    this.enforce();
                });
            }
            None => {}
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// How much longer the task may take, if an edit is waiting.
    fn reprieve(&self) -> Option<Duration> {
        let rest = self.protected_until.map(|end| end.saturating_duration_since(Instant::now()));
        (self.waiting > 0).then(|| rest.unwrap_or_default())
    }
}

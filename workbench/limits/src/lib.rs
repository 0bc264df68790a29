//! Limits on time and memory, and the one way to stop work that passes them.
//!
//! An engine has a [`Governor`], which is the thread's current one while the engine works. So
//! code at any depth can [`poll`] it, with nothing passed down. The first [`Stop`] stays in force
//! until the engine's call returns, and becomes the error of that call. No handler can get past
//! it, and code that has no way to fail may give any result after it.
//!
//! Nothing here knows what is being limited.

mod alarm;
mod clock;
mod current;
mod governor;
mod stop;

use std::time::Duration;

use rustix::process::{Resource, getrlimit};

pub use current::{
    apart, check, checkpoint, current, held, hold, is_stopped, poll, release, shielded, stop,
    stoppable, stopped, waiting,
};
pub use governor::{Governor, Interrupt, Shift};
pub use stop::Stop;

/// How much an engine may spend. Passing a limit is an error that no program can catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    /// Macro steps in one module, beyond 8 for each byte of its source.
    pub macro_steps: usize,
    /// Pieces of syntax that one macro step builds or one module comes to, beyond 8 for each
    /// byte of its source.
    pub expansion_size: usize,
    /// How deep expressions may nest.
    pub nesting: usize,
    /// Processor time to read and expand one module, and as much again for each megabyte of it.
    pub compile_time: Duration,
    /// Time on the wall clock for one call of the engine.
    pub run_time: Option<Duration>,
    /// Bytes in one source file.
    pub source_size: usize,
    /// The exponent of an exact literal, as in `#e1e9`, or the length of a vector, as in `#9(0)`.
    pub literal_size: usize,
    /// Bytes in one exact number.
    pub number_size: usize,
    /// Bytes in one scanner, parser or compiled regular expression.
    pub automaton_size: usize,
    /// How often one search for a regular expression may go back on a choice.
    pub backtracking: usize,
    /// Bytes of unfinished calls.
    pub stack: usize,
    /// Bytes of live data.
    pub heap: usize,
}

impl Limits {
    /// The usual limits.
    pub const DEFAULT: Limits = Limits {
        macro_steps: 1_000_000,
        expansion_size: 8_000_000,
        nesting: 500_000,
        compile_time: Duration::from_secs(5),
        run_time: None,
        source_size: 32 << 20,
        literal_size: 1_000_000,
        number_size: 4 << 20,
        automaton_size: 1 << 30,
        backtracking: 200_000_000,
        stack: 1 << 30,
        heap: 1 << 30,
    };
}

impl Default for Limits {
    /// [`Limits::DEFAULT`], with less memory if the process has a cap on its address space. The
    /// program then meets a limit before the system refuses, which would abort the process.
    fn default() -> Limits {
        let cap = getrlimit(Resource::As).current.and_then(|it| usize::try_from(it).ok());
        let share =
            |usual: usize, parts| cap.map_or(usual, |cap| usual.min((cap / parts) >> 20 << 20));
        let Limits { stack, heap, automaton_size, .. } = Limits::DEFAULT;
        Limits {
            stack: share(stack, 5),
            heap: share(heap, 8),
            automaton_size: share(automaton_size, 8),
            ..Limits::DEFAULT
        }
    }
}

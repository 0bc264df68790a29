//! Holds each call of the engine to its limits.

use wb_limits::{Interrupt, Stop};
use wb_syntax::{Diagnostic, Source};

use crate::driver::Core;
use crate::{Engine, Result};

impl Engine {
    /// A handle with which any thread can stop this engine's reading, expansion or running.
    pub fn interrupt(&self) -> Interrupt {
        self.core.governor.interrupt()
    }

    /// The limit or the interrupt that ended the latest call, if one did.
    pub fn stopped_by(&self) -> Option<Stop> {
        self.core.governor.last_stop()
    }
}

impl Core {
    /// Does `work` as one call of the engine.
    pub fn governed<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _shift = self.governor.enter();
        self.unless_stopped(work())
    }

    /// Does `work` as the compilation of `source`, which has a limit on its time.
    pub fn compiling<T>(&self, source: &Source, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = self.governor.compiling(source.text().len(), work);
        let start = source.span(0..0);
        self.unless_stopped(result)
            .map_err(|it| if it.stop.is_some() { it.or_at(start) } else { it })
    }

    /// Neither a result nor an error can be trusted if it came after a stop.
    pub fn unless_stopped<T>(&self, result: Result<T>) -> Result<T> {
        let Some(stop) = self.governor.stopped() else { return result };
        match result {
            Err(error) if [&error].into_iter().chain(&error.others).any(|it| it.stop.is_some()) => {
                Err(error)
            }
            Err(error) => Err(Diagnostic::from(stop).or_at(error.primary.span)),
            Ok(_) => Err(stop.into()),
        }
    }
}

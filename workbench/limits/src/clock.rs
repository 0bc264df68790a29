//! Times the compilation of one module.
//!
//! It counts processor time, so a busy machine does not make a sound module fail. That is a
//! system call, so it is read only when the wall clock shows that it may have run out.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub allowed: Duration,
    /// The reading of [`processor_time`] at which it runs out.
    end: Duration,
    earliest_end: Option<Instant>,
}

impl Clock {
    pub fn start(allowed: Duration) -> Clock {
        let end = processor_time().saturating_add(allowed);
        Clock { allowed, end, earliest_end: Instant::now().checked_add(allowed) }
    }

    pub fn has_run_out(&mut self, now: Instant) -> bool {
        if self.earliest_end.is_none_or(|earliest| now < earliest) {
            return false;
        }
        let left = self.end.saturating_sub(processor_time());
        self.earliest_end = now.checked_add(left);
        left.is_zero()
    }

    /// Counts time in which the thread only waited.
    pub fn charge(&mut self, time: Duration) {
        self.end = self.end.saturating_sub(time);
    }

    /// Leaves out time that went to another module.
    pub fn refund(&mut self, time: Duration) {
        self.end = self.end.saturating_add(time);
    }
}

pub(crate) fn processor_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

//! Makes code that never polls look at the clock.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

/// How late a stop may be noticed.
pub(crate) const TICK: Duration = Duration::from_millis(10);

pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

/// Calls `wake` at every tick while it is set. Its thread starts only then, and ends soon after.
pub(crate) struct Alarm {
    state: Arc<AtomicU8>,
    wake: Wake,
}

const NO_THREAD: u8 = 0;
const SET: u8 = 1;
const CLEARED: u8 = 2;

impl Alarm {
    pub fn new(wake: Wake) -> Alarm {
        Alarm { state: Arc::default(), wake }
    }

    pub fn set(&self) {
        if self.state.load(SeqCst) == SET || self.state.swap(SET, SeqCst) != NO_THREAD {
            return;
        }
        let (state, wake) = (Arc::clone(&self.state), Arc::clone(&self.wake));
        let tick = move || {
            thread::sleep(TICK);
            while state.compare_exchange(CLEARED, NO_THREAD, SeqCst, SeqCst).is_err() {
                wake();
                thread::sleep(TICK);
            }
        };
        if thread::Builder::new().stack_size(64 << 10).spawn(tick).is_err() {
            self.state.store(NO_THREAD, SeqCst);
        }
    }

    #[inline]
    pub fn clear(&self) {
        if self.state.load(SeqCst) == SET {
            self.state.store(CLEARED, SeqCst);
        }
    }
}

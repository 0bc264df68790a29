//! Recursion over the user's input, which may be nested a million deep or stand for more
//! than could ever be visited.

use std::cell::Cell;

use wb_limits::Stop;

/// The stack that must remain for a recursion to go on where it is.
const MARGIN: usize = 256 << 10;
const SEGMENT: usize = 32 << 20;

thread_local! {
    /// The bytes in the segments that are in use.
    static GROWN: Cell<usize> = const { Cell::new(0) };
}

/// Runs one level of a recursion over the user's input, on more stack if little is left.
///
/// It is also a [`checkpoint`](wb_limits::checkpoint), so the limits hold in any reader or macro
/// that recurses through it.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    wb_limits::checkpoint();
    if is_stack_short() { on_more_stack(level) } else { level() }
}

#[inline]
pub(crate) fn is_stack_short() -> bool {
    stacker::remaining_stack().is_some_and(|left| left < MARGIN)
}

#[cold]
pub(crate) fn on_more_stack<T>(level: impl FnOnce() -> T) -> T {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            GROWN.set(self.0);
        }
    }
    let (before, limit) = (Restore(GROWN.get()), wb_limits::current().stack);
    if before.0 >= limit {
        wb_limits::stop(Stop::Stack(limit));
    }
    GROWN.set(before.0 + SEGMENT);
    stacker::grow(SEGMENT, level)
}

//! Recursion over the user's input, which may be nested a million deep or stand for more
//! than could ever be visited.

use std::cell::Cell;

use wb_limits::Stop;

use crate::Syntax;

/// The stack that must remain for a recursion to go on where it is.
const MARGIN: usize = 256 << 10;
const SEGMENT: usize = 32 << 20;
/// A walk of more levels than this has its subject measured.
const LONG_WALK: usize = 200_000;

thread_local! {
    /// The bytes in the segments that are in use.
    static GROWN: Cell<usize> = const { Cell::new(0) };
    static SUBJECT: Cell<Option<Syntax>> = const { Cell::new(None) };
    static LEVELS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Runs one level of a recursion over the user's input, on more stack if little is left.
///
/// It is also a [`checkpoint`](wb_limits::checkpoint), so the limits hold in any reader or macro
/// that recurses through it.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    match LEVELS_LEFT.get() {
        0 => measure_subject(),
        left => LEVELS_LEFT.set(left - 1),
    }
    wb_limits::checkpoint();
    let result = if is_stack_short() { on_more_stack(level) } else { level() };
    // Some recursions do their work on the way out.
    wb_limits::checkpoint();
    result
}

/// Does `work`, which may recurse over all of `subject` and is [`stoppable`](wb_limits::stoppable).
///
/// Measuring the input of every macro would take quadratic time, and would refuse a shared tree
/// that a macro only passes on. So that waits until the work has proved long.
#[inline]
pub fn walking<T>(subject: &Syntax, work: impl FnOnce() -> T) -> Result<T, Stop> {
    let outer = (SUBJECT.replace(Some(subject.clone())), LEVELS_LEFT.replace(LONG_WALK));
    let result = wb_limits::stoppable(work);
    SUBJECT.set(outer.0);
    LEVELS_LEFT.set(outer.1);
    result
}

#[cold]
fn measure_subject() {
    LEVELS_LEFT.set(usize::MAX);
    _ = SUBJECT.take().map(|subject| subject.check_size());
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

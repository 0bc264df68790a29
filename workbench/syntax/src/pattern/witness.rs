//! Tells a macro stepper which pattern took a macro's use apart.
//!
//! A transformer can be any code, so the only sign of its rules is what it matches the use
//! against. The last success counts: an earlier clause may match and then fail its guard.

use std::cell::Cell;

use crate::Syntax;

thread_local! {
    /// The [address](Syntax::address) of the use that is being watched.
    static WATCHED: Cell<usize> = const { Cell::new(0) };
    static MATCHED: Cell<Option<Syntax>> = const { Cell::new(None) };
}

/// Does `work`, and gives the last pattern that the whole of `usage` matched meanwhile.
pub fn witnessing<T>(usage: &Syntax, work: impl FnOnce() -> T) -> (T, Option<Syntax>) {
    let outer = (WATCHED.replace(usage.address()), MATCHED.take());
    let result = work();
    WATCHED.set(outer.0);
    (result, MATCHED.replace(outer.1))
}

/// Says that `input` has matched the pattern that is written as `pattern`.
#[inline]
pub fn note_match(input: &Syntax, pattern: &Syntax) {
    if WATCHED.get() == input.address() {
        MATCHED.set(Some(pattern.clone()));
    }
}

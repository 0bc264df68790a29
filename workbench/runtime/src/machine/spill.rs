//! Moves the depths of the stack to the heap, so that continuations stay small.
//!
//! A generator that yields from deep in a recursion would copy all its frames out and back for
//! each item. So before a capture, a long run of frames is cut into pieces, and all but the
//! topmost give way to one frame that holds them in a list. Returning to that frame brings back
//! the next piece.
//!
//! ```text
//! [a b c d e f g h]  →  [holds (e f) (c d) (a b)][g h]  →  [holds (c d) (a b)][e f]
//! ```
//!
//! A piece starts just after the return address of one frame, and ends with that of another.

use super::Frame;
use super::dynamic::{Role, has_marks};
use super::walk::{callers, unprotect};
use crate::code::{ARGUMENTS, CLOSURE, Stub};
use crate::define::Request;
use crate::value::layout::Kind;
use crate::{Cx, Result, ResumeValues, Step, Value};

/// A shorter run of words is left alone.
const LONG: usize = 384;
/// The fewest words in a piece.
const PIECE: usize = 64;

/// Shortens the stack beneath the running primitive, whose frame may move and is then empty.
pub(super) fn spill(cx: Cx<'_>) -> Result<()> {
    let (stack, top) = (&cx.core.stack, cx.core.stack.own_frame());
    // Entries know the places of their frames, or for marks the order, so those frames stay.
    let owner = cx.entries().find(|entry| entry.role() != Role::Marks);
    let Some(floor) = owner.map(|it| it.frame()).filter(|&it| top.above(it) >= LONG) else {
        return Ok(());
    };
    let (mut cuts, mut base) = (vec![top], top);
    for caller in callers(cx, top) {
        base = caller.callee;
        let address = stack.return_address_of(base);
        if caller.frame <= floor || address == Stub::Unmark.address() {
            break;
        } else if cuts[cuts.len() - 1].above(base) >= PIECE && !has_marks(base) {
            cuts.push(base);
        }
    }
    if top.above(base) < LONG || cuts.len() < 3 {
        return Ok(());
    }
    cuts.push(base);
    stack.disturb(base);
    cx.core.tail_calls.cut(base.plus(1));
    let pieces = cx
        .list(cuts.array_windows().map(|&[end, start]| {
            cx.object_of(Kind::Record, start.plus(1).slice(end.above(start)))
        }));
    restore(cx, base, pieces)?;
    stack.current.get().set(CLOSURE, Value::FALSE);
    Ok(())
}

/// Puts the first of `pieces` on the stack at `base`, above a frame that holds any others.
fn restore<'v>(cx: Cx<'v>, mut base: Frame, pieces: Value<'v>) -> Result<()> {
    let pieces = pieces.as_pair().expect("a piece is held");
    let words = pieces.car().slots_of(Kind::Record).expect("a piece is a record");
    cx.core.stack.reserve(base.plus(words.len() + 8))?;
    if !pieces.cdr().is_null() {
        base.set(CLOSURE, Value::FALSE);
        base.set(ARGUMENTS, pieces.cdr());
        let resume: ResumeValues =
            |cx, state, results| Ok(cx.request(Request::Detach(underflow), &[state, results]));
        base = base.push_stub(ARGUMENTS as usize + 1, Stub::ResumeValues, resume as usize);
    }
    base.plus(1).fill(words.words());
    cx.core.stack.current.set(base.plus(words.len()));
    Ok(())
}

/// Returns the values after the first to the next of the pieces that the first lists.
fn underflow<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let base = cx.core.stack.own_frame();
    unprotect(cx, base);
    restore(cx, base, args[0])?;
    Ok(cx.request(Request::Return, &[&args[1..]]))
}

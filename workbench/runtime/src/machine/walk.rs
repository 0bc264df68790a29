//! Walking down the frames, and readying them for a collection.
//!
//! After a collection the stack holds no young value, and its frames cannot change until they
//! are returned to. So one frame near the top, the *watermark*, has its return address
//! replaced by a stub. Until that is reached, minor collections skip everything beneath.

use super::dynamic::Role;
use super::{Frame, running_closure};
use crate::code::{Op, Stub};
use crate::{Cx, Value};

/// How many words are left above a new watermark.
const WATERMARK_DEPTH: usize = 1 << 10;

/// A frame that is waiting for the one above it to return.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    pub frame: Frame,
    /// The instruction that it waits in, unless it is a primitive's.
    pub op: Option<*const Op>,
    /// The frame above, and where that will return to in the end.
    pub callee: Frame,
    pub return_address: *const Op,
}

/// The frames beneath `frame`, which must be the innermost one.
pub(super) fn callers(cx: Cx<'_>, mut frame: Frame) -> impl Iterator<Item = Caller> {
    let stack = &cx.core.stack;
    let marks = cx.entries().filter(|entry| entry.role() == Role::Marks);
    let mut taken = marks.map(|entry| entry.return_address()).filter(|address| !address.is_null());
    std::iter::from_fn(move || {
        let callee = Some(frame).filter(|&frame| frame > stack.bottom())?;
        let mut return_address = stack.return_address_of(callee);
        while return_address == Stub::Unmark.address() {
            return_address = taken.next().expect("a mark took the return address");
        }
        let op;
        // SAFETY: this is a return address.
        (frame, op) = match unsafe { (&*return_address, Op::call_before(return_address).1) } {
            (Op::Stub(stub), _) => {
                let (beneath, operand) = callee.stub_link();
                (beneath, (*stub == Stub::Retry).then_some(operand as *const Op))
            }
            (_, base) => (callee.minus(base as usize), Some(return_address.wrapping_sub(1))),
        };
        Some(Caller { frame, op, callee, return_address })
    })
}

/// Clears the registers among the first `size` of a frame that are dead before `op`.
pub(super) fn clear_dead(frame: Frame, op: *const Op, size: usize) {
    let in_frame = if size < 64 { (1 << size) - 1 } else { u64::MAX };
    let mut dead = !running_closure(frame).code().live_before(op) & in_frame;
    while dead != 0 {
        frame.set(dead.trailing_zeros(), Value::FALSE);
        dead &= dead - 1;
    }
}

/// Clears the dead registers beneath `frame`, down to those that the last collection saw.
pub(super) fn clear_callers(cx: Cx<'_>, frame: Frame) {
    let young_from = cx.core.stack.young_from.get();
    for caller in callers(cx, frame).take_while(|caller| caller.callee > young_from) {
        let size = caller.callee.above(caller.frame);
        match caller.op {
            Some(_) if caller.return_address != Stub::Retry.address() => {
                clear_dead(caller.frame, caller.return_address, size);
            }
            Some(op) => clear_dead(caller.frame, op, size - 2),
            None => {}
        }
    }
}

/// Moves the watermark to some way beneath `frame`, if the stack is so deep.
pub(super) fn set_watermark(cx: Cx<'_>, frame: Frame) {
    let stack = &cx.core.stack;
    match callers(cx, frame).find(|caller| frame.above(caller.callee) >= WATERMARK_DEPTH) {
        Some(caller) => stack.set_watermark(caller.callee),
        None => stack.disturb(stack.bottom()),
    }
}

/// Puts the watermark beneath `frame`, which is innermost and is about to change.
#[inline]
pub(super) fn unprotect(cx: Cx<'_>, frame: Frame) {
    if cx.core.stack.watermark().is_some_and(|watermark| watermark >= frame) {
        set_watermark(cx, frame);
    }
}

//! What instructions do when their own case does not hold.

use super::{
    Frame, Next, apply, fail_in, interrupt_instruction, running_closure, wrong_result_count,
};
use crate::code::{CLOSURE, Global, Op};
use crate::value::layout::marker;
use crate::{Cx, Error, Exn, Outcome, Result, Step, Value};

/// Calls the primitive that an instruction stands for.
#[cold]
pub(super) fn call_primitive<'v>(
    cx: Cx<'v>,
    frame: Frame,
    op: *const Op,
    operands: &[Value<'v>],
) -> Result<Value<'v>> {
    let site = running_closure(frame).code().site(op);
    let primitive = site.primitive.expect("an inlined call has its primitive");
    // `add1` and `zero?` are compiled with a second operand that they do not take.
    let args = if primitive.takes(operands.len()) { operands } else { &operands[..1] };
    // SAFETY: the function is generic over `'v` and returns no reference, so the slice does
    // not outlive the call.
    let args = unsafe { &*std::ptr::from_ref(args) };
    let Step(value) = (primitive.function)(cx, args).map_err(|e| e.who(primitive.name))?;
    assert!(value.word() != marker::REQUEST, "an inlined primitive returns one value");
    Ok(value)
}

#[cold]
pub(super) fn fail_at<'v>(cx: Cx<'v>, frame: Frame, op: *const Op, error: Error) -> Next<'v> {
    fail_in(cx, interrupt_instruction(frame, op), error)
}

#[inline(never)]
pub(super) fn after_primitive<'v>(
    cx: Cx<'v>,
    callee: Value<'v>,
    args: &[Value<'v>],
    result: Result<Step<'v>>,
) -> Next<'v> {
    let result = result.or_else(|error| apply::retry(cx, error, callee, args));
    cx.core.stack.current.get().set(CLOSURE, callee);
    Next::Obey(result)
}

#[cold]
pub(super) fn unset_global<'v>(
    cx: Cx<'v>,
    frame: Frame,
    op: *const Op,
    global: &Global,
) -> Next<'v> {
    if global.word.replace(marker::UNDEFINED) == marker::LAZY {
        let outcome = Box::new(Outcome::Initialise(global.slot));
        return Next::Wait(interrupt_instruction(frame, op), outcome);
    }
    let name = global.name.get().expect("a slot has a name");
    // SAFETY: `op` is the running instruction.
    let error = if matches!(unsafe { &*op }, Op::SetGlobal(..)) {
        let message = "set!: assignment disallowed;\n cannot set variable before its definition";
        Error::plain(Exn::Variable, message).field("variable", name)
    } else {
        let message = "undefined;\n cannot reference an identifier before its definition";
        Error::new(Exn::Variable, message).who(name)
    };
    let error =
        if global.is_top_level.get() { error.field("in module", "top-level") } else { error };
    fail_at(cx, frame, op, error.extra(cx, cx.value(name)))
}

#[cold]
pub(super) fn uninitialised(cx: Cx<'_>, name: wb_datum::Symbol, assigning: bool) -> Error {
    let message = if assigning {
        "assignment disallowed;\n cannot assign before initialization"
    } else {
        "undefined;\n cannot use before initialization"
    };
    Error::new(Exn::Variable, message).who(name).extra(cx, cx.value(name))
}

/// The values that a call left, given what it put in its register.
pub(super) fn results<'v>(cx: Cx<'v>, result: Value<'v>) -> Vec<Value<'v>> {
    if result.word() == marker::SEVERAL { cx.results() } else { vec![result] }
}

#[cold]
pub(super) fn wrong_binding_count<'v>(
    cx: Cx<'v>,
    expected: u32,
    result: Value<'v>,
    defining: bool,
) -> Error {
    let values = results(cx, result);
    let error = wrong_result_count(expected as usize, values.len());
    let error = match defining {
        true => Error::new(Exn::Arity, error.to_string()).who("define-values"),
        false => error.field("in", "local-binding form"),
    };
    error.values(cx, "arguments", &values)
}

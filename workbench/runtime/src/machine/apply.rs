//! Calls to anything, with any arguments.

use super::{Frame, Next, fail_in, may_proceed, safe_point};
use crate::code::{ARGUMENTS, CLOSURE, Closure, Op};
use crate::error::Fault;
use crate::value::structure::Operation;
use crate::{Arity, Cx, Error, Procedure, Result, Resume, Step, Value, compiler};

/// Calls what is in the closure register of `frame`, with the `count` arguments after it.
pub(super) fn apply<'v>(cx: Cx<'v>, frame: Frame, count: usize) -> Next<'v> {
    if !may_proceed(&cx.core.heap.signals, frame)
        && let Err(error) = safe_point(cx, frame, ARGUMENTS as usize + count, None)
    {
        return fail_in(cx, frame, error);
    }
    let (callee, args) = (frame.get(CLOSURE), frame.arguments(count));
    cx.core.stack.current.set(frame);
    if let Some(closure) = Closure::of(callee) {
        if let Err(error) = compiler::bytecode(cx, closure) {
            return fail_in(cx, frame, error);
        }
        return match select_clause(cx, frame, closure, count) {
            Some(entry) if !may_proceed(&cx.core.heap.signals, frame) => Next::Enter(frame, entry),
            Some(entry) if closure.code().tiering.warm() => Next::Hot(frame, entry),
            Some(entry) => Next::Run(frame, entry),
            None => fail_in(cx, frame, refusal(cx, callee, args)),
        };
    }
    match call_foreign(cx, callee, args) {
        Some(result) => Next::Obey(result.or_else(|error| retry(cx, error, callee, args))),
        None => fail_in(cx, frame, refusal(cx, callee, args)),
    }
}

/// Calls anything but a closure, unless it cannot be called with these arguments.
#[inline]
pub(super) fn call_foreign<'v>(
    cx: Cx<'v>,
    callee: Value<'v>,
    args: &'v [Value<'v>],
) -> Option<Result<Step<'v>>> {
    let count = args.len();
    if let Some(primitive) = callee.as_primitive() {
        primitive.function_for(count).map(|function| function(cx, args))
    } else if let Some(object) = callee.as_object() {
        let callable = object.data().as_callable().filter(|it| it.arity().includes(count));
        callable.map(|callable| callable.call(cx, object, args))
    } else if let Some(operation) = Operation::of(callee) {
        operation.arity().includes(count).then(|| operation.call(cx, args))
    } else {
        let procedure = callee.as_procedure().filter(|procedure| procedure.accepts(count));
        procedure.and_then(Procedure::delegate).map(|(target, with_self)| {
            let (this, args) = (&[callee][..usize::from(with_self)], args);
            Ok(cx.request(crate::define::Request::TailCall, &[&[target], this, args]))
        })
    }
}

/// Where a call starts, once any extra arguments are in a list. `None` if the closure is not
/// compiled or does not take so many.
#[inline]
pub(super) fn select_clause<'v>(
    cx: Cx<'v>,
    frame: Frame,
    closure: Closure<'v>,
    count: usize,
) -> Option<*const Op> {
    let code = closure.code();
    let bytecode = code.compiled.get()?;
    let clause = match code.clause_for(count) {
        Some(clause) => clause,
        // The forms of a unit are called with the index of one.
        None if code.lambda.is_none() => frame.get(ARGUMENTS).as_index()?,
        None => return None,
    };
    if let Some(&Arity { min, max: None }) = code.arities.get(clause) {
        let extra = &frame.arguments(count)[min as usize..];
        let list = extra.iter().rfold(Value::NULL, |rest, &item| cx.cons(item, rest));
        frame.set(ARGUMENTS + min, list);
    }
    Some(bytecode.ops.as_ptr().wrapping_add(bytecode.entries[clause] as usize))
}

/// Why `callee` cannot be called with these arguments.
fn refusal<'v>(cx: Cx<'v>, callee: Value<'v>, args: &[Value<'v>]) -> Error {
    match callee.as_procedure() {
        Some(procedure) if procedure.delegate().is_some_and(|(_, with_self)| with_self) => {
            procedure.wrong_count(cx, args.len()).values(cx, "arguments", args)
        }
        Some(procedure) => procedure.wrong_count(cx, args.len()),
        None => Error::contract(
            "not a procedure;\n expected a procedure that can be applied to arguments",
        )
        .who("application")
        .value(cx, "given", callee),
    }
}

/// Continues a primitive with the result of its call.
#[inline]
pub(super) fn resume<'v>(
    cx: Cx<'v>,
    resume: Resume,
    state: &'v [Value<'v>],
    result: Value<'v>,
) -> Result<Step<'v>> {
    resume(cx, state, result).or_else(|error| {
        if !matches!(*error.0, Fault::Retry(_)) {
            return Err(error);
        }
        let again =
            cx.function("", Arity::at_least(1), move |cx, args| resume(cx, &args[1..], args[0]));
        retry(cx, error, again, &[&[result], state].concat())
    })
}

/// Serves [`Error::retry_after`] for a call that failed, and passes on any other error.
pub(super) fn retry<'v>(
    cx: Cx<'v>,
    error: Error,
    callee: Value<'v>,
    args: &[Value<'v>],
) -> Result<Step<'v>> {
    let Fault::Retry(thunk) = &*error.0 else { return Err(error) };
    let state = [&[callee], args].concat();
    Ok(cx.call_for_values_then(thunk.get(cx), &[], &state, |cx, state, _| {
        Ok(cx.tail_call(state[0], &state[1..]))
    }))
}

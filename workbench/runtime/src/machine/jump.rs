//! Leaving for an entry of the dynamic chain, and the forms that one may pass on the way.

use super::dynamic::{Entry, Role};
use crate::define::Request;
use crate::error::Fault;
use crate::{Cx, Error, Exn, Native, Outcome, Result, Step, Value};

/// What to do at the target, which is then the innermost entry, with what was carried there.
pub(super) type Arrive = for<'v> fn(Cx<'v>, Entry<'v>, Value<'v>) -> Result<Step<'v>>;

/// A jump that is under way. Its slots are its target and what it carries.
struct Jump(Arrive);

impl Native for Jump {
    fn type_name(&self) -> &'static str {
        "jump"
    }
}

/// Runs the post thunk of each `dynamic-wind` inside `target`, and then `arrive`.
pub(super) fn jump<'v>(
    cx: Cx<'v>,
    target: Entry<'v>,
    cargo: Value<'v>,
    arrive: Arrive,
) -> Result<Step<'v>> {
    if !cx.core.stack.is_frameless() && first_stop(cx, target) == Some(target) {
        cx.set_entries(Some(target));
        return arrive(cx, target, cargo);
    }
    proceed(cx, cx.native(Jump(arrive), &[target.to_value(), cargo]).value())
}

/// The first entry at which a jump to `target` has something to do.
#[inline]
fn first_stop<'v>(cx: Cx<'v>, target: Entry<'v>) -> Option<Entry<'v>> {
    cx.entries().find(|&entry| entry == target || matches!(entry.role(), Role::Wind | Role::Run))
}

/// Goes on with a jump. With no frame, that makes native code unwind until it is [`intercepted`].
pub(super) fn proceed<'v>(cx: Cx<'v>, jump: Value<'v>) -> Result<Step<'v>> {
    match cx.core.stack.is_frameless() {
        true => Ok(cx.detach(|cx, args| advance(cx, args[0]), &[jump])),
        false => advance(cx, jump),
    }
}

/// What the primitive that owns `entry` does next, if the waiting request is to go on with a
/// jump that stops there. The frames in between need then never be rebuilt.
pub(super) fn intercepted<'v>(cx: Cx<'v>, entry: Entry<'v>) -> Option<Result<Step<'v>>> {
    let Request::Detach(_) = cx.core.request.get() else { return None };
    // SAFETY: the operands of a waiting request are current values.
    let jump = unsafe { Value::from_word(*cx.core.values.borrow().first()?) };
    let target = Entry::from_value(jump.downcast::<Jump>()?.slots().at(0))?;
    (first_stop(cx, target)? == entry).then(|| advance(cx, jump))
}

/// Takes a jump to its next stop.
fn advance<'v>(cx: Cx<'v>, jump: Value<'v>) -> Result<Step<'v>> {
    let handle = jump.downcast::<Jump>().expect("a jump");
    for entry in cx.entries() {
        if entry.to_value() == handle.slots().at(0) {
            cx.set_entries(Some(entry));
            return handle.0(cx, entry, handle.slots().at(1));
        }
        match entry.role() {
            Role::Wind => {
                cut_to(cx, entry);
                let post = entry.key().as_pair().expect("two thunks").cdr();
                let resume = cx
                    .call_for_values_then(post, &[], &[jump], |cx, state, _| proceed(cx, state[0]));
                return Ok(resume);
            }
            Role::Run if entry.next().is_some() => {
                let onward = Error(Box::new(Fault::Jump(cx.root(jump))));
                return Err(Error::end(Outcome::Escaped(onward)));
            }
            _ => {}
        }
    }
    Err(misplaced("the target of a jump is no longer in the continuation"))
}

/// Drops `entry` and all inside it, leaving its primitive's frame as the current one.
#[inline]
pub(super) fn cut_to<'v>(cx: Cx<'v>, entry: Entry<'v>) {
    cx.set_entries(entry.next());
    if !cx.core.stack.is_frameless() {
        super::walk::unprotect(cx, entry.frame());
        cx.core.stack.current.set(entry.frame());
    }
}

pub(super) fn misplaced(message: &str) -> Error {
    Error::new(Exn::Continuation, message).who("continuation application")
}

/// Calls `procedure` inside a new entry.
#[inline]
pub(super) fn call_within<'v>(
    cx: Cx<'v>,
    (role, key, value): (Role, Value<'v>, Value<'v>),
    procedure: Value<'v>,
    args: &[Value<'v>],
) -> Step<'v> {
    cx.push_entry(role, key, value);
    cx.call_for_values_then(procedure, args, &[], pop_and_return)
}

pub(super) fn pop_and_return<'v>(
    cx: Cx<'v>,
    _: &'v [Value<'v>],
    results: &'v [Value<'v>],
) -> Result<Step<'v>> {
    cx.pop_entry();
    Ok(cx.values(results))
}

/// Returns from the current frame, which may have just changed, with the items of a list or
/// with the results of a thunk.
pub(super) fn deliver<'v>(cx: Cx<'v>, list: Value<'v>) -> Step<'v> {
    if list.as_pair().is_none() && !list.is_null() {
        return cx.tail_call(list, &[]);
    }
    if let Some(only) = list.as_pair().filter(|pair| pair.cdr().is_null())
        && cx.core.stack.is_frameless()
    {
        return only.car().into();
    }
    cx.request_spreading(Request::Return, &[], list)
}

/// `dynamic-wind`.
pub(crate) fn wind<'v>(cx: Cx<'v>, [pre, thunk, post]: [Value<'v>; 3]) -> Step<'v> {
    cx.call_for_values_then(pre, &[], &[cx.cons(pre, post), thunk], |cx, state, _| {
        cx.push_entry(Role::Wind, state[0], Value::FALSE);
        Ok(cx.call_for_values_then(state[1], &[], &[], |cx, _, results| {
            let post = cx.pop_entry().key().as_pair().expect("two thunks").cdr();
            Ok(cx.call_for_values_then(post, &[], results, |cx, results, _| Ok(cx.values(results))))
        }))
    })
}

/// `call-with-continuation-barrier`.
pub(crate) fn call_with_barrier<'v>(cx: Cx<'v>, thunk: Value<'v>) -> Step<'v> {
    call_within(cx, (Role::Barrier, cx.cons(thunk, thunk), Value::FALSE), thunk, &[])
}

//! Raising and handling.

use super::dynamic::{Entry, Role};
use super::jump::{call_within, cut_to, jump};
use super::prompt::tag_or_default;
use super::trace::MarkSet;
use crate::primitives::exceptions::UNCAUGHT_HANDLER;
use crate::{Cx, Error, Exn, Failure, Instance, Native, Outcome, Result, Step, Value, printer};

impl<'v> Cx<'v> {
    /// An exception structure with the marks of the running primitive.
    pub(crate) fn exception(self, kind: Exn, message: &str, extra: Option<Value<'v>>) -> Value<'v> {
        let struct_type = self.exception_type(kind);
        let marks = self.mark_set(tag_or_default(self, None));
        let fields = [self.immutable_string(message), marks, extra.unwrap_or(Value::NULL)];
        struct_type.instantiate(self, &fields[..struct_type.field_count()]).value()
    }

    /// `value` as a structure, if it is an exception of this kind.
    pub fn as_exception(self, value: Value<'v>, kind: Exn) -> Option<Instance<'v>> {
        value.as_instance().filter(|instance| instance.is_a(self.exception_type(kind)))
    }
}

/// `raise`.
pub(crate) fn raise<'v>(cx: Cx<'v>, raised: Value<'v>) -> Result<Step<'v>> {
    offer(cx, raised, cx.innermost_entry())
}

/// `raise` for a primitive that may have no frame, which only a `with-handlers` does not need.
pub(crate) fn raise_lightly<'v>(cx: Cx<'v>, raised: Value<'v>) -> Result<Step<'v>> {
    use Role::{Catch, Handler, Handling, Run};
    let first = cx.entries().find(|entry| matches!(entry.role(), Catch | Handler | Handling | Run));
    match first.filter(|entry| entry.role() == Catch && cx.core.stack.is_frameless()) {
        Some(catch) => offer(cx, raised, Some(catch)),
        None => Err(Error::raise(cx, raised)),
    }
}

/// Gives `raised` to the first handler from `innermost` outward.
fn offer<'v>(cx: Cx<'v>, raised: Value<'v>, innermost: Option<Entry<'v>>) -> Result<Step<'v>> {
    for entry in innermost.into_iter().flat_map(Entry::chain) {
        match entry.role() {
            Role::Catch => {
                return jump(cx, entry, raised, |cx, catch, raised| {
                    cut_to(cx, catch);
                    select(cx, raised, catch.value())
                });
            }
            Role::Handler => {
                cx.push_entry(Role::Handling, Value::FALSE, raised);
                let state = [entry.to_value()];
                return Ok(cx.call_then(entry.value(), &[raised], &state, |cx, state, raised| {
                    cx.pop_entry();
                    offer(cx, raised, Entry::from_value(state[0]).and_then(Entry::next))
                }));
            }
            Role::Handling => {
                let describe = |value| match cx.as_exception(value, Exn::Base) {
                    Some(_) => ("exception raised", message(cx, value)),
                    None => {
                        ("raise called (with non-exception value)", printer::error_text(cx, value))
                    }
                };
                let ((how, new), (how_first, first)) = (describe(raised), describe(entry.value()));
                let message =
                    format!("{how} by exception handler: {new}; original {how_first}: {first}");
                return give_up(
                    cx,
                    Outcome::Failed(Failure { message, raised: None, ..failure(cx, raised) }),
                );
            }
            Role::Run if entry.next().is_some() => {
                return give_up(cx, Outcome::Failed(failure(cx, raised)));
            }
            _ => {}
        }
    }
    cx.push_entry(Role::Handling, Value::FALSE, raised);
    Ok(cx.call_for_values_then(UNCAUGHT_HANDLER.get(cx), &[raised], &[raised], |cx, state, _| {
        give_up(cx, Outcome::Failed(failure(cx, state[0])))
    }))
}

/// Calls the first handler whose predicate accepts `raised`, or raises it again.
fn select<'v>(cx: Cx<'v>, raised: Value<'v>, clauses: Value<'v>) -> Result<Step<'v>> {
    let mut items = clauses.items();
    let (Some(predicate), Some(handler)) = (items.next(), items.next()) else {
        return raise_lightly(cx, raised);
    };
    Ok(cx.call_then(
        predicate,
        &[raised],
        &[raised, handler, items.rest()],
        |cx, state, accepts| {
            let &[raised, handler, others] = state else { unreachable!("three were saved") };
            if accepts.is_true() {
                Ok(cx.tail_call(handler, &[raised]))
            } else {
                select(cx, raised, others)
            }
        },
    ))
}

/// Calls `thunk` as the body of a `with-handlers`, whose predicates and handlers alternate.
pub(crate) fn call_with_handlers<'v>(cx: Cx<'v>, clauses: Value<'v>, thunk: Value<'v>) -> Step<'v> {
    call_within(cx, (Role::Catch, Value::FALSE, clauses), thunk, &[])
}

/// `call-with-exception-handler`.
pub(crate) fn call_with_handler<'v>(cx: Cx<'v>, handler: Value<'v>, thunk: Value<'v>) -> Step<'v> {
    call_within(cx, (Role::Handler, Value::FALSE, handler), thunk, &[])
}

/// What Racket prints for a value that nothing caught.
pub(crate) fn message<'v>(cx: Cx<'v>, raised: Value<'v>) -> String {
    match cx.as_exception(raised, Exn::Base).and_then(|exn| exn.fields().at(0).as_string()) {
        Some(message) => message.to_string(),
        None => format!("uncaught exception: {}", printer::error_text(cx, raised)),
    }
}

/// An exception is located where its marks were taken, however often it has been raised since.
pub(crate) fn failure<'v>(cx: Cx<'v>, raised: Value<'v>) -> Failure {
    let exception = cx.as_exception(raised, Exn::Base);
    let marks = exception.and_then(|exn| exn.fields().at(1).downcast::<MarkSet>());
    let trace = marks.map(|marks| marks.0).filter(|trace| !trace.places().is_empty());
    let mut trace = trace.unwrap_or_else(|| cx.trace()).places().to_vec();
    let form = super::prompt::running_form(cx);
    let form = form.filter(|form| trace.last().is_none_or(|last| !form.contains(last.span)));
    trace.extend(form.map(|span| crate::Place { span, procedure: None }));
    Failure { message: message(cx, raised), trace, raised: Some(cx.root(raised)) }
}

/// How a run will end once its winders have been left.
struct Ending(std::cell::Cell<Option<Outcome>>);

impl Native for Ending {
    fn type_name(&self) -> &'static str {
        "ending"
    }
}

/// Runs the post thunks of the innermost run, and ends it.
pub(crate) fn give_up(cx: Cx<'_>, outcome: Outcome) -> Result<Step<'_>> {
    let run = cx.entries().find(|entry| entry.role() == Role::Run).expect("a run is running");
    let ending = cx.native(Ending(Some(outcome).into()), &[]).value();
    jump(cx, run, ending, |_, _, ending| {
        let outcome = ending.downcast::<Ending>().and_then(|ending| ending.0.take());
        Err(Error::end(outcome.unwrap_or(Outcome::Exit(1))))
    })
}

//! Calls, multiple values, continuations, marks and parameters.

use crate::define::parameter::{self, Parameterization};
use crate::machine::continuation::{self, Continuation, Extent};
use crate::machine::dynamic::{Entry, Role};
use crate::machine::prompt::{self, PromptTag, tag_or_default};
use crate::machine::trace::{MarkSet, Trace};
use crate::machine::{exception, jump};
use crate::{
    Constant, Cx, Error, Handle, List, Native, OrFalse, Primitive, Procedure, Result, Slots, Step,
    Sym, Value, primitive, primitives,
};

type Tag<'v> = Option<Handle<'v, PromptTag>>;
type Marks<'v> = Handle<'v, MarkSet>;
type AnyParameter<'v> = Handle<'v, parameter::Data>;

/// How `begin0` gives back the values that it has kept.
pub(crate) static LIST_TO_VALUES: Primitive = primitive!(
    fn "#%internal", "begin0", "",
    (cx, values: List<'v>) -> Step<'v> { cx.values(&values.to_vec()) }
);

static PARAMETERIZATION_KEY: Constant = Constant::new(|_| Value::PARAMETERIZATION_KEY);
static CALL_CC: Constant = Constant::new(|cx| alias(cx, "call-with-current-continuation"));
static CALL_EC: Constant = Constant::new(|cx| alias(cx, "call-with-escape-continuation"));
static NO_PARAMETERS: Constant = Constant::new(|cx| cx.native(Parameterization, &[]).value());

fn alias<'v>(cx: Cx<'v>, name: &str) -> Value<'v> {
    BASE.iter().find(|primitive| primitive.name == name).expect("it is defined below").value(cx)
}

/// A key for continuation marks. Its one slot is its name or `#f`.
struct MarkKey;

impl Native for MarkKey {
    fn type_name(&self) -> &'static str {
        "continuation-mark-key"
    }

    fn print<'v>(&self, _: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        slots.print_named(self.type_name(), out);
    }
}

primitives! {
    pub static BASE in "#%base";

    /// Ignores its arguments.
    fn "void"(_, _ignored: &'v [Value<'v>]) {}

    /// Whether a value is the result of an effect.
    fn "void?"(_, value: Value<'v>) -> bool {
        value == Value::VOID
    }

    /// Whether a value is `#f`.
    fn "not"(_, value: Value<'v>) -> bool {
        value.is_false()
    }

    /// Returns each of its arguments.
    fn "values"(cx, values: &'v [Value<'v>]) -> Step<'v> {
        cx.values(values)
    }

    /// Calls `receiver` with the results of `producer`.
    fn "call-with-values"(cx, producer: Value<'v>, receiver: Value<'v>) -> Step<'v> {
        cx.call_for_values_then(producer, &[], &[receiver], |cx, state, results| {
            Ok(cx.tail_call(state[0], results))
        })
    }

    /// Calls a procedure with some arguments, the last of which is a list of more.
    fn "apply"(cx, procedure: Value<'v>, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<Step<'v>> {
        let (first, rest, last) = match rest.split_last() {
            Some((&last, rest)) => (&[first][..], rest, last),
            None => (&[][..], rest, first),
        };
        let last = cx.expect::<List>(last)?.value();
        Ok(cx.request_spreading(crate::define::Request::TailCall, &[&[procedure], first, rest], last))
    }

    /// Calls `thunk`, with `pre` before each entry to it and `post` after each exit.
    fn "dynamic-wind"(cx, pre: Value<'v>, thunk: Value<'v>, post: Value<'v>) -> Step<'v> {
        jump::wind(cx, [pre, thunk, post])
    }

    /// Calls a procedure with the continuation up to a prompt.
    control "call-with-current-continuation"(cx, receiver: Value<'v>, tag: Tag<'v>) -> Result<Step<'v>> {
        call_with_continuation(cx, receiver, tag, Extent::Full)
    }

    /// The same as `call-with-current-continuation`.
    const "call/cc" = CALL_CC;

    /// Calls a procedure with the continuation up to a prompt, as a function that returns.
    control "call-with-composable-continuation"(cx, receiver: Value<'v>, tag: Tag<'v>) -> Result<Step<'v>> {
        call_with_continuation(cx, receiver, tag, Extent::Composable)
    }

    /// Calls a procedure with a way to return from that call early.
    fn "call-with-escape-continuation"(cx, receiver: Value<'v>) -> Result<Step<'v>> {
        Ok(continuation::call_with_escape(cx, cx.expect_procedure(receiver, 1)?.value()))
    }

    /// The same as `call-with-escape-continuation`.
    const "call/ec" = CALL_EC;

    /// Calls a thunk that no continuation may jump back into.
    control "call-with-continuation-barrier"(cx, thunk: Value<'v>) -> Result<Step<'v>> {
        Ok(jump::call_with_barrier(cx, cx.expect_procedure(thunk, 0)?.value()))
    }

    /// Jumps to a continuation, and calls a thunk there for the values to give it.
    fn "call-in-continuation"(cx, target: Handle<'v, Continuation>, thunk: Value<'v>) -> Result<Step<'v>> {
        Ok(cx.detach(continuation::throw, &[target.value(), cx.expect_procedure(thunk, 0)?.value()]))
    }

    /// Whether a value is a captured continuation.
    fn "continuation?"(_, value: Value<'v>) -> bool {
        value.downcast::<Continuation>().is_some()
    }

    /// Calls a procedure under a prompt.
    control "call-with-continuation-prompt"(
        cx,
        procedure: Procedure<'v>,
        tag: Tag<'v>,
        handler: Option<OrFalse<Procedure<'v>>>,
        args: &'v [Value<'v>],
    ) -> Step<'v> {
        let handler = cx.value(handler.and_then(|handler| handler.0));
        prompt::call(cx, [tag_or_default(cx, tag), handler], procedure.value(), args)
    }

    /// Leaves for the nearest prompt with a tag, and calls its handler.
    control "abort-current-continuation"(cx, tag: Handle<'v, PromptTag>, values: &'v [Value<'v>]) -> Result<Step<'v>> {
        prompt::abort(cx, tag.value(), cx.list(values.iter().copied()))
    }

    /// A new prompt tag.
    fn "make-continuation-prompt-tag"(cx, name: Option<Sym<'v>>) -> Value<'v> {
        cx.native(PromptTag, &[cx.value(name)]).value()
    }

    /// The tag of the prompt around each top-level form.
    fn "default-continuation-prompt-tag"(cx) -> Value<'v> {
        tag_or_default(cx, None)
    }

    /// Whether a value is a prompt tag.
    fn "continuation-prompt-tag?"(_, value: Value<'v>) -> bool {
        value.downcast::<PromptTag>().is_some()
    }

    /// Whether a continuation, by default the current one, has a prompt with a tag.
    fn "continuation-prompt-available?"(
        cx,
        tag: Handle<'v, PromptTag>,
        continuation: Option<Handle<'v, Continuation>>,
    ) -> bool {
        let innermost = continuation.map_or(cx.innermost_entry(), |it| continuation::entries(cx, it));
        innermost.is_some_and(|it| it.chain().any(|entry| entry.is_prompt(tag.value())))
    }

    /// The marks of the current continuation, up to a prompt.
    control "current-continuation-marks"(cx, tag: Tag<'v>) -> Result<Value<'v>> {
        if let Some(tag) = tag {
            prompt::find(cx, tag.value())?;
        }
        Ok(cx.mark_set(tag_or_default(cx, tag)))
    }

    /// The marks of a continuation, up to a prompt.
    fn "continuation-marks"(cx, continuation: OrFalse<Handle<'v, Continuation>>, tag: Tag<'v>) -> Value<'v> {
        let innermost = continuation.0.and_then(|it| continuation::entries(cx, it));
        let slots = [cx.value(innermost.map(Entry::to_value)), tag_or_default(cx, tag)];
        cx.native(MarkSet(Trace::default()), &slots).value()
    }

    /// Whether a value is a set of continuation marks.
    fn "continuation-mark-set?"(_, value: Value<'v>) -> bool {
        value.downcast::<MarkSet>().is_some()
    }

    /// The values of a mark, innermost first.
    fn "continuation-mark-set->list"(cx, marks: OrFalse<Marks<'v>>, key: Value<'v>, tag: Tag<'v>) -> Value<'v> {
        cx.list(frames(cx, marks.0, tag).filter_map(|frame| frame.mark(key)))
    }

    /// A vector of the values of some marks, for each frame that has any of them.
    fn "continuation-mark-set->list*"(
        cx,
        marks: OrFalse<Marks<'v>>,
        keys: List<'v>,
        none: Option<Value<'v>>,
        tag: Tag<'v>,
    ) -> Value<'v> {
        let marked = frames(cx, marks.0, tag).filter(|it| keys.iter().any(|key| it.mark(key).is_some()));
        cx.list(marked.map(|frame| {
            let values: Vec<_> = keys.iter().map(|key| cx.value(frame.mark(key).or(none))).collect();
            cx.vector(&values).value()
        }))
    }

    /// The innermost value of a mark.
    fn "continuation-mark-set-first"(
        cx,
        marks: OrFalse<Marks<'v>>,
        key: Value<'v>,
        none: Option<Value<'v>>,
        tag: Tag<'v>,
    ) -> Option<Value<'v>> {
        frames(cx, marks.0, tag).find_map(|frame| frame.mark(key)).or(none)
    }

    /// The innermost few procedures of the user's program in a mark set, without their places.
    fn "continuation-mark-set->context"(cx, marks: Marks<'v>) -> Value<'v> {
        let names = marks.0.places().iter().filter_map(|place| place.procedure);
        cx.list(names.map(|name| cx.cons(cx.value(name), Value::FALSE)))
    }

    /// Calls a procedure with the value of a mark on the innermost frame.
    control "call-with-immediate-continuation-mark"(
        cx,
        key: Value<'v>,
        receiver: Value<'v>,
        none: Option<Value<'v>>,
    ) -> Result<Step<'v>> {
        let receiver = cx.expect_procedure(receiver, 1)?;
        Ok(cx.tail_call(receiver, &[cx.value(cx.immediate_mark(key).or(none))]))
    }

    /// A new key for continuation marks.
    fn "make-continuation-mark-key"(cx, name: Option<Sym<'v>>) -> Value<'v> {
        cx.native(MarkKey, &[cx.value(name)]).value()
    }

    /// Whether `make-continuation-mark-key` made a value.
    fn "continuation-mark-key?"(_, value: Value<'v>) -> bool {
        value.downcast::<MarkKey>().is_some()
    }

    /// A new parameter, whose later values pass through `guard`.
    fn "make-parameter"(cx, initial: Value<'v>, guard: Option<Value<'v>>, name: Option<Sym<'v>>) -> Result<Value<'v>> {
        let guard = cx.value(guard);
        if guard.is_true() && cx.expect_procedure(guard, 1).is_err() {
            return Err(cx.wrong_type("(or/c (procedure-arity-includes/c 1) #f)", guard));
        }
        let name = name.unwrap_or_else(|| cx.symbol("parameter-procedure"));
        Ok(parameter::Data::make(cx, name.value(), initial, guard))
    }

    /// A view of a parameter, through `guard` on the way in and `wrap` on the way out.
    fn "make-derived-parameter"(cx, base: AnyParameter<'v>, guard: Value<'v>, wrap: Value<'v>) -> Result<Value<'v>> {
        cx.expect_procedure(guard, 1)?;
        cx.expect_procedure(wrap, 1)?;
        Ok(parameter::Data::derive(cx, base, [guard, wrap]))
    }

    /// Whether a value is a parameter.
    fn "parameter?"(_, value: Value<'v>) -> bool {
        value.downcast::<parameter::Data>().is_some()
    }

    /// Whether two parameters are the same.
    fn "parameter-procedure=?"(_, a: AnyParameter<'v>, b: AnyParameter<'v>) -> bool {
        a.value() == b.value()
    }

    /// The bindings of all parameters.
    fn "current-parameterization"(cx) -> Value<'v> {
        cx.parameterization().if_true().unwrap_or_else(|| NO_PARAMETERS.get(cx))
    }

    /// Calls a thunk with parameters bound as they once were.
    control "call-with-parameterization"(cx, bindings: Handle<'v, Parameterization>, thunk: Value<'v>) -> Result<Step<'v>> {
        cx.expect_procedure(thunk, 0)?;
        Ok(cx.tail_call_marked([Value::PARAMETERIZATION_KEY, bindings.value()], thunk, &[]))
    }

    /// Whether a value is a parameterization.
    fn "parameterization?"(_, value: Value<'v>) -> bool {
        value.downcast::<Parameterization>().is_some()
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The key of the mark that `parameterize` sets.
    const "%parameterization-key" = PARAMETERIZATION_KEY;

    /// The current parameterization, extended with parameters and values, which alternate.
    fn "%extend-parameterization"(cx, bindings: &'v [Value<'v>]) -> Result<Step<'v>> {
        parameter::assign(cx, cx.parameterization(), cx.list(bindings.iter().copied()))
    }

    /// Calls the last argument, a thunk, under the predicates and handlers that alternate before it.
    fn "%call-with-handlers"(cx, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        let (&thunk, clauses) = args.split_last().ok_or_else(|| Error::contract("needs a thunk"))?;
        Ok(exception::call_with_handlers(cx, cx.list(clauses.iter().copied()), thunk))
    }

    /// The value that `racket/undefined` exports.
    fn "%undefined"(_) -> Value<'v> {
        Value::UNDEFINED
    }
}

fn call_with_continuation<'v>(
    cx: Cx<'v>,
    receiver: Value<'v>,
    tag: Tag<'v>,
    extent: Extent,
) -> Result<Step<'v>> {
    let receiver = cx.expect_procedure(receiver, 1)?;
    Ok(cx.tail_call(receiver, &[continuation::capture(cx, tag_or_default(cx, tag), extent)?]))
}

/// The entries with marks in a set, or else in the current continuation, up to a prompt.
fn frames<'v>(
    cx: Cx<'v>,
    marks: Option<Marks<'v>>,
    tag: Tag<'v>,
) -> impl Iterator<Item = Entry<'v>> {
    let tag = tag_or_default(cx, tag);
    let (innermost, end) = match marks.map(Handle::slots) {
        Some(slots) => (Entry::from_value(slots.at(0)), slots.at(1)),
        None => (cx.innermost_entry(), tag),
    };
    let entries = innermost.into_iter().flat_map(Entry::chain);
    let inside = entries.take_while(move |entry| !entry.is_prompt(tag) && !entry.is_prompt(end));
    inside.filter(|entry| entry.role() == Role::Marks)
}

//! Prompts, and the one around each top-level form.

use wb_datum::Span;

use super::dynamic::{Entry, Role};
use super::jump::{cut_to, jump, pop_and_return};
use super::{Frame, wrong_result_count};
use crate::code::{ARGUMENTS, CLOSURE, Closure, Stub};
use crate::define::Request;
use crate::{Constant, Cx, Error, Exn, Handle, Native, Result, ResumeValues, Slots, Step, Value};

/// A prompt tag. Its one slot is its name or `#f`.
pub(crate) struct PromptTag;

impl Native for PromptTag {
    fn expected() -> &'static str {
        "continuation-prompt-tag?"
    }

    fn type_name(&self) -> &'static str {
        "continuation-prompt-tag"
    }

    fn print<'v>(&self, _: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        slots.print_named(self.type_name(), out);
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.get(0)
    }
}

static DEFAULT_TAG: Constant =
    Constant::new(|cx| cx.native(PromptTag, &[cx.symbol("default").value()]).value());

/// `tag`, or else the default one.
pub(crate) fn tag_or_default<'v>(cx: Cx<'v>, tag: Option<Handle<'v, PromptTag>>) -> Value<'v> {
    tag.map_or_else(|| DEFAULT_TAG.get(cx), Handle::value)
}

/// The state that every prompt's frame saves, so that its body starts a known way above it.
const STATE: usize = 2;
/// Stands for the handler of a top-level form's prompt, which aborts to the next one.
const PASS_ON: Value<'static> = Value::TRUE;

/// The frame that returns to a prompt.
pub(super) fn body_of(prompt: Entry<'_>) -> Frame {
    prompt.frame().plus(ARGUMENTS as usize + STATE + 2)
}

/// The innermost prompt with this tag.
pub(crate) fn find<'v>(cx: Cx<'v>, tag: Value<'v>) -> Result<Entry<'v>> {
    cx.entries().find(|entry| entry.is_prompt(tag)).ok_or_else(|| {
        Error::new(Exn::Continuation, "no corresponding prompt in the continuation")
            .value(cx, "tag", tag)
    })
}

/// `call-with-continuation-prompt`, where a `handler` of `#f` is the default one.
pub(crate) fn call<'v>(
    cx: Cx<'v>,
    [tag, handler]: [Value<'v>; 2],
    procedure: Value<'v>,
    args: &[Value<'v>],
) -> Step<'v> {
    cx.push_entry(Role::Prompt, tag, handler);
    cx.call_for_values_then(procedure, args, &[Value::FALSE; STATE], pop_and_return)
}

/// Makes `frame` a default prompt, and gives the frame for its body.
pub(super) fn push_outermost(cx: Cx<'_>, frame: Frame) -> Frame {
    cx.push_entry(Role::Prompt, DEFAULT_TAG.get(cx), Value::FALSE);
    push_body(frame, pop_and_return as ResumeValues as usize)
}

/// In place of the function that a prompt's body returns to: its result is that of the run.
pub(super) const ENDS_RUN: usize = 0;

/// Fills in the frame of a prompt, and gives the frame for its body.
#[inline]
pub(super) fn push_body(frame: Frame, resume: usize) -> Frame {
    let size = ARGUMENTS + STATE as u32;
    (CLOSURE..size).for_each(|register| frame.set(register, Value::FALSE));
    frame.push_stub(size as usize, Stub::ResumeValues, resume)
}

/// `abort-current-continuation`, with a list of values.
pub(crate) fn abort<'v>(cx: Cx<'v>, tag: Value<'v>, values: Value<'v>) -> Result<Step<'v>> {
    let mut prompts = cx.entries().filter(|entry| entry.is_prompt(tag));
    let prompt = prompts.find(|prompt| prompt.value().word() != PASS_ON.word());
    jump(cx, prompt.map_or_else(|| find(cx, tag), Ok)?, values, |cx, prompt, values| {
        cut_to(cx, prompt);
        if prompt.value().is_true() {
            return Ok(cx.request_spreading(Request::TailCall, &[&[prompt.value()]], values));
        }
        let values: smallvec::SmallVec<[_; 4]> = values.items().collect();
        if values.len() != 1 {
            let mismatch = wrong_result_count(1, values.len()).to_string();
            return Err(Error::new(Exn::Arity, mismatch)
                .who("call-with-continuation-prompt")
                .field("in", "application of default prompt handler")
                .values(cx, "arguments", &values));
        }
        Ok(call(cx, [prompt.key(), Value::FALSE], values[0], &[]))
    })
}

/// Runs the forms of the unit whose closure is the one argument.
pub(crate) fn run_forms<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    cx.push_entry(Role::Prompt, DEFAULT_TAG.get(cx), Value::TRUE);
    Ok(run_form(cx, args[0], 0, &[Value::VOID]))
}

/// The place of the innermost top-level form that is running. Its tail calls leave no frame.
pub(super) fn running_form(cx: Cx<'_>) -> Option<Span> {
    let is_top_level =
        |entry: &Entry<'_>| entry.role() == Role::Prompt && entry.value().word() == PASS_ON.word();
    cx.entries().filter(is_top_level).find_map(|prompt| {
        let &[forms, next] = prompt.frame().arguments(STATE) else { return None };
        let unit = &Closure(forms).loaded().data().unit;
        Some(unit.nodes[unit.forms[next.as_index()? - 1]].span).filter(|span| !span.is_none())
    })
}

fn run_form<'v>(cx: Cx<'v>, forms: Value<'v>, index: usize, previous: &[Value<'v>]) -> Step<'v> {
    if index == Closure(forms).loaded().unit.forms.len() {
        cx.pop_entry();
        return cx.values(previous);
    }
    let state: [_; STATE] = [forms, Value::index(index + 1)];
    cx.call_for_values_then(forms, &[Value::index(index)], &state, |cx, state, results| {
        Ok(run_form(cx, state[0], state[1].as_index().expect("an index"), results))
    })
}

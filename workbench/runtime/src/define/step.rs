//! What a primitive does next.
//!
//! A primitive never calls a procedure on the Rust stack. It returns a request to call one,
//! with a function to resume and the values which that will need. These wait on the value
//! stack, so collections, continuations and deep recursion all work as they do for bytecode.

use crate::value::layout::marker;
use crate::{Cx, Function, IntoValue, Result, Value};

/// The result of a primitive: a value, several values, or a call.
///
/// All but the first wait in the machine, so return a step as soon as it is made.
#[derive(Clone, Copy)]
#[must_use]
pub struct Step<'v>(pub(crate) Value<'v>);

/// Continues a primitive, given the state that it saved and the result of its call.
pub type Resume = for<'v> fn(Cx<'v>, &'v [Value<'v>], Value<'v>) -> Result<Step<'v>>;

/// As [`Resume`], for a call that may give any number of results.
pub type ResumeValues = for<'v> fn(Cx<'v>, &'v [Value<'v>], &'v [Value<'v>]) -> Result<Step<'v>>;

/// What to do with the values that a primitive left in the machine.
#[derive(Clone, Copy, Default)]
pub(crate) enum Request {
    /// Return them.
    #[default]
    Return,
    /// Call the first with the rest.
    TailCall,
    /// Save this many, call the next with the rest, and resume.
    Call(usize, Resume),
    /// The same, for any number of results.
    CallForValues(usize, ResumeValues),
    /// Pass a copy of them to this function, which is then free to overwrite the stack.
    Detach(Function),
    /// Stop, and hand them to the embedder.
    Host(u32),
}

impl<'v> Step<'v> {
    pub(crate) const REQUEST: Self = Step(Value::marker(marker::REQUEST));
}

impl<'v> From<Value<'v>> for Step<'v> {
    #[inline(always)]
    fn from(value: Value<'v>) -> Self {
        Step(value)
    }
}

impl<'v> Cx<'v> {
    #[inline(always)]
    pub(crate) fn set_values(self, parts: &[&[Value<'v>]]) {
        let mut values = self.core.values.borrow_mut();
        values.clear();
        for &part in parts {
            for value in part {
                values.push(value.word());
            }
        }
    }

    #[inline(always)]
    pub(crate) fn request(self, request: Request, operands: &[&[Value<'v>]]) -> Step<'v> {
        self.set_values(operands);
        self.core.request.set(request);
        Step::REQUEST
    }

    /// As [`Cx::request`], with the items of a list for the last operands.
    #[inline]
    pub(crate) fn request_spreading(
        self,
        request: Request,
        operands: &[&[Value<'v>]],
        list: Value<'v>,
    ) -> Step<'v> {
        let step = self.request(request, operands);
        self.core.values.borrow_mut().extend(list.items().map(Value::word));
        step
    }

    /// Goes on as `function`. Whatever changes the continuation for code outside this crate
    /// does so through this, so that a step which is made and dropped has done nothing.
    pub(crate) fn detach(self, function: Function, args: &[Value<'v>]) -> Step<'v> {
        self.request(Request::Detach(function), &[args])
    }

    /// Returns any number of values.
    #[inline]
    pub fn values(self, values: &[Value<'v>]) -> Step<'v> {
        match values {
            [value] => Step(*value),
            _ => self.request(Request::Return, &[values]),
        }
    }

    /// Calls `procedure` in place of the running primitive.
    #[inline]
    pub fn tail_call(self, procedure: impl Into<Value<'v>>, args: &[Value<'v>]) -> Step<'v> {
        self.request(Request::TailCall, &[&[procedure.into()], args])
    }

    /// Calls `procedure`, and then `resume` with `state` and the result.
    ///
    /// A continuation may resume any number of times, each with the same `state`.
    #[inline]
    pub fn call_then(
        self,
        procedure: impl Into<Value<'v>>,
        args: &[Value<'v>],
        state: &[Value<'v>],
        resume: Resume,
    ) -> Step<'v> {
        self.request(Request::Call(state.len(), resume), &[state, &[procedure.into()], args])
    }

    /// As [`Cx::call_then`], for a call that may give any number of results.
    #[inline]
    pub fn call_for_values_then(
        self,
        procedure: impl Into<Value<'v>>,
        args: &[Value<'v>],
        state: &[Value<'v>],
        resume: ResumeValues,
    ) -> Step<'v> {
        let request = Request::CallForValues(state.len(), resume);
        self.request(request, &[state, &[procedure.into()], args])
    }
}

/// What a primitive can return: anything [`IntoValue`], a [`Step`], or a `Result` of either.
pub trait IntoStep<'v> {
    /// Converts it.
    fn into_step(self, cx: Cx<'v>) -> Result<Step<'v>>;
}

impl<'v, T: IntoValue<'v>> IntoStep<'v> for T {
    #[inline(always)]
    fn into_step(self, cx: Cx<'v>) -> Result<Step<'v>> {
        Ok(Step(self.into_value(cx)))
    }
}

impl<'v> IntoStep<'v> for Step<'v> {
    #[inline(always)]
    fn into_step(self, _: Cx<'v>) -> Result<Step<'v>> {
        Ok(self)
    }
}

impl<'v, T: IntoStep<'v>> IntoStep<'v> for Result<T> {
    #[inline(always)]
    fn into_step(self, cx: Cx<'v>) -> Result<Step<'v>> {
        self?.into_step(cx)
    }
}

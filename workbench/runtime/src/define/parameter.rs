//! Parameters that primitives read.

use super::constant::Number;
use crate::{Cx, Native, Result, Value};

/// Checks or converts a new value for a parameter.
pub type Guard = for<'v> fn(Cx<'v>, Value<'v>) -> Result<Value<'v>>;

/// A built-in parameter, for a `static`.
pub struct Parameter {
    number: Number,
    name: &'static str,
    initial: for<'v> fn(Cx<'v>) -> Value<'v>,
    guard: Guard,
}

struct Data;

impl Native for Data {
    fn type_name(&self) -> &'static str {
        "parameter"
    }
}

impl Parameter {
    /// A parameter that starts as `initial` says, and passes each new value through `guard`.
    pub const fn new(
        name: &'static str,
        initial: for<'v> fn(Cx<'v>) -> Value<'v>,
        guard: Guard,
    ) -> Parameter {
        Parameter { number: Number::new(), name, initial, guard }
    }

    /// A parameter that holds `#t` or `#f`.
    pub const fn flag(name: &'static str, initial: bool) -> Parameter {
        let guard: Guard = |_, value| Ok(value.is_true().into());
        Parameter::new(name, if initial { |_| Value::TRUE } else { |_| Value::FALSE }, guard)
    }

    /// The parameter itself, as a procedure.
    pub fn value<'v>(&'static self, cx: Cx<'v>) -> Value<'v> {
        self.number.value_or(cx, || cx.native(Data, &[(self.initial)(cx)]).value())
    }

    /// What the parameter holds now.
    pub fn get<'v>(&'static self, cx: Cx<'v>) -> Value<'v> {
        self.value(cx).as_object().unwrap().slots().at(0)
    }

    /// Changes what the parameter holds now, without its guard.
    pub fn set<'v>(&'static self, cx: Cx<'v>, value: Value<'v>) {
        self.value(cx).as_object().unwrap().slots().set(cx, 0, value)
    }
}

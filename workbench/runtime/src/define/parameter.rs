//! Parameters and parameterizations.
//!
//! A parameter has a box for its value outside any `parameterize`. A parameterization lists,
//! for the box of each parameter that it rebinds, the box to use in its place.

use super::constant::Number;
use crate::{Arity, Boxed, Callable, Cx, Handle, Native, Object, Result, Slots, Step, Value};

/// Checks or converts a new value for a parameter.
pub type Guard = for<'v> fn(Cx<'v>, Value<'v>) -> Result<Value<'v>>;

/// A built-in parameter, for a `static`.
pub struct Parameter {
    number: Number,
    name: &'static str,
    initial: for<'v> fn(Cx<'v>) -> Value<'v>,
    guard: Guard,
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
        self.number.value_or(cx, || {
            let (name, cell) = (cx.symbol(self.name).value(), cx.boxed((self.initial)(cx)).value());
            cx.native(Data(Some(self)), &[name, cell, Value::FALSE, Value::FALSE]).value()
        })
    }

    /// What the parameter holds now.
    pub fn get<'v>(&'static self, cx: Cx<'v>) -> Value<'v> {
        self.cell(cx).get()
    }

    /// Changes what the parameter holds now, without its guard.
    pub fn set<'v>(&'static self, cx: Cx<'v>, value: Value<'v>) {
        self.cell(cx).set(cx, value);
    }

    fn cell<'v>(&'static self, cx: Cx<'v>) -> Boxed<'v> {
        current_cell(cx, self.value(cx).as_object().expect("a parameter").slots())
    }
}

/// A parameter as a value, which may be a built-in one.
pub(crate) struct Data(Option<&'static Parameter>);

const NAME: usize = 0;
/// Its own box, or for a derived parameter the one that it is derived from.
const STORE: usize = 1;
/// A procedure, or `#f`.
const GUARD: usize = 2;
/// What a derived parameter passes its value through, or `#f` for any other.
const WRAP: usize = 3;

impl Data {
    pub fn make<'v>(
        cx: Cx<'v>,
        name: Value<'v>,
        initial: Value<'v>,
        guard: Value<'v>,
    ) -> Value<'v> {
        cx.native(Data(None), &[name, cx.boxed(initial).value(), guard, Value::FALSE]).value()
    }

    pub fn derive<'v>(
        cx: Cx<'v>,
        base: Handle<'v, Data>,
        [guard, wrap]: [Value<'v>; 2],
    ) -> Value<'v> {
        cx.native(Data(None), &[base.slots().at(NAME), base.value(), guard, wrap]).value()
    }
}

impl Native for Data {
    fn expected() -> &'static str {
        "parameter?"
    }

    fn type_name(&self) -> &'static str {
        "procedure"
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.get(NAME)
    }

    fn as_callable(&self) -> Option<&dyn Callable> {
        Some(self)
    }
}

impl Callable for Data {
    fn arity(&self) -> Arity {
        Arity::between(0, 1)
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        let slots = this.slots();
        match (args, slots.at(WRAP).if_true()) {
            (&[value], _) => assign(cx, Value::VOID, cx.list([this.value(), value])),
            (_, None) => Ok(current_cell(cx, slots).get().into()),
            (_, Some(wrap)) => {
                Ok(cx.call_then(slots.at(STORE), &[], &[wrap], |cx, state, value| {
                    Ok(cx.tail_call(state[0], &[value]))
                }))
            }
        }
    }
}

pub(crate) struct Parameterization;

impl Native for Parameterization {
    fn expected() -> &'static str {
        "parameterization?"
    }

    fn type_name(&self) -> &'static str {
        "parameterization"
    }
}

fn current_cell<'v>(cx: Cx<'v>, parameter: Slots<'v>) -> Boxed<'v> {
    let own = parameter.at(STORE);
    let rebound = cx.parameterization().downcast::<Parameterization>().and_then(|it| {
        let slots = it.slots();
        (0..slots.len()).step_by(2).find(|&at| slots.at(at) == own).map(|at| slots.at(at + 1))
    });
    rebound.unwrap_or(own).as_box().expect("the parameter is not derived")
}

/// `base`, which may be `#f`, with a new box for a parameter.
fn rebind<'v>(cx: Cx<'v>, base: Value<'v>, parameter: Slots<'v>, value: Value<'v>) -> Value<'v> {
    let own = parameter.at(STORE);
    let mut slots = smallvec::SmallVec::<[_; 16]>::from_slice(&[own, cx.boxed(value).value()]);
    if let Some(base) = base.downcast::<Parameterization>().map(Handle::slots) {
        for at in (0..base.len()).step_by(2).filter(|&at| base.at(at) != own) {
            slots.extend([base.at(at), base.at(at + 1)]);
        }
    }
    cx.native(Parameterization, &slots).value()
}

/// Passes each value in `pending`, a list in which parameters and values alternate, through
/// its guards. Gives `target` extended with them, or if that is void sets them and gives void.
pub(crate) fn assign<'v>(
    cx: Cx<'v>,
    mut target: Value<'v>,
    mut pending: Value<'v>,
) -> Result<Step<'v>> {
    loop {
        let mut items = pending.items();
        let (Some(parameter), Some(mut value)) = (items.next(), items.next()) else {
            return Ok(target.into());
        };
        let parameter = cx.expect::<Handle<Data>>(parameter)?;
        if let Some(built_in) = parameter.0 {
            value = (built_in.guard)(cx, value).map_err(|error| error.who(built_in.name))?;
        } else if let Some(guard) = parameter.slots().at(GUARD).if_true() {
            let state = [target, parameter.value(), items.rest()];
            return Ok(cx.call_then(guard, &[value], &state, |cx, state, value| {
                let (target, pending) = store(cx, state[0], cx.expect(state[1])?, value, state[2]);
                assign(cx, target, pending)
            }));
        }
        (target, pending) = store(cx, target, parameter, value, items.rest());
    }
}

/// One step of [`assign`], for a value that has passed the parameter's own guard.
fn store<'v>(
    cx: Cx<'v>,
    target: Value<'v>,
    parameter: Handle<'v, Data>,
    value: Value<'v>,
    pending: Value<'v>,
) -> (Value<'v>, Value<'v>) {
    let slots = parameter.slots();
    if slots.at(WRAP).is_true() {
        (target, cx.list_onto([slots.at(STORE), value], pending))
    } else if target == Value::VOID {
        current_cell(cx, slots).set(cx, value);
        (target, pending)
    } else {
        (rebind(cx, target, slots, value), pending)
    }
}

impl<'v> Cx<'v> {
    /// Calls `procedure` as the body of a `parameterize` that pairs parameters with values.
    /// No guard runs.
    pub fn call_parameterized(
        self,
        bindings: &[(Value<'v>, Value<'v>)],
        procedure: impl Into<Value<'v>>,
        args: &[Value<'v>],
    ) -> Step<'v> {
        let extended =
            bindings.iter().fold(self.parameterization(), |base, &(parameter, value)| {
                rebind(
                    self,
                    base,
                    parameter.downcast::<Data>().expect("a parameter").slots(),
                    value,
                )
            });
        self.detach(
            |cx, args| {
                Ok(cx.tail_call_marked([Value::PARAMETERIZATION_KEY, args[0]], args[1], &args[2..]))
            },
            &[&[extended, procedure.into()], args].concat(),
        )
    }
}

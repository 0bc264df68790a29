//! What a run-time value does when `define-syntax` binds a name to it.

use std::rc::Rc;

use wb_expander::{CompileTimeValue, NativeMacro, Transformer};
use wb_runtime::{
    Arity, Callable, Constant, Cx, FromValue, Handle, Native, Object, Property, Result, Step,
    Value, primitives,
};

use super::{Stx, opaque, root, syntax_of, with_expander};

/// What `make-rename-transformer` and `make-set!-transformer` give. The slot holds their argument.
#[derive(PartialEq)]
pub(crate) enum Wrapper {
    Rename,
    Set,
}

impl Native for Wrapper {
    fn type_name(&self) -> &'static str {
        match self {
            Wrapper::Rename => "id-rename-transformer",
            Wrapper::Set => "set!-transformer",
        }
    }
}

pub(crate) static RENAME_PROPERTY: Constant =
    Constant::new(|cx| Property::new(cx, "rename-transformer", GUARD[0].value(cx)).value());
pub(crate) static SET_PROPERTY: Constant =
    Constant::new(|cx| Property::new(cx, "set!-transformer", GUARD[0].value(cx)).value());

primitives! {
    static GUARD in "#%internal";

    /// Makes the index of a field count those of the supertype.
    fn "%transformer-guard"(_, value: Value<'v>, info: Value<'v>) -> Value<'v> {
        let inherited = info.items().nth(6).and_then(Value::as_struct_type).map_or(0, |it| it.field_count());
        value.as_index().map_or(value, |index| Value::index(inherited + index))
    }
}

impl Wrapper {
    /// The argument that made `value` this kind of transformer, or what its property stands for.
    pub fn content<'v>(self, cx: Cx<'v>, value: Value<'v>) -> Option<Value<'v>> {
        if let Some(wrapper) = Handle::<Wrapper>::from_value(value) {
            return (*wrapper == self).then(|| wrapper.slots().at(0));
        }
        let instance = value.as_instance()?;
        let property = if self == Wrapper::Rename { &RENAME_PROPERTY } else { &SET_PROPERTY };
        let content = property.property_of(cx, value)?;
        content.as_index().map_or(Some(content), |index| instance.fields().get(index))
    }
}

/// The procedure of one argument behind a `set!` transformer.
pub(crate) fn set_procedure<'v>(cx: Cx<'v>, value: Value<'v>) -> Option<Value<'v>> {
    let procedure = Wrapper::Set.content(cx, value)?;
    if procedure.as_procedure()?.accepts(1) {
        return Some(procedure);
    }
    let (procedure, this) = (cx.root(procedure), cx.root(value));
    Some(cx.function("set!-transformer", Arity::exactly(1), move |cx, stx| {
        Ok(cx.tail_call(procedure.get(cx), &[this.get(cx), stx[0]]))
    }))
}

pub(crate) fn classify<'v>(cx: Cx<'v>, value: Value<'v>) -> CompileTimeValue {
    let handle = opaque(cx, value);
    let callable = |procedure: Value<'v>| match Handle::<MacroValue>::from_value(procedure) {
        Some(native) => Transformer::Native(Rc::clone(&native.0)),
        None if procedure == value => Transformer::Procedure(handle.clone()),
        None => Transformer::Procedure(opaque(cx, procedure)),
    };
    let transformer = if let Some(target) = Wrapper::Rename.content(cx, value).and_then(syntax_of) {
        Transformer::Rename(target)
    } else if let Some(procedure) = set_procedure(cx, value) {
        Transformer::Assignable(Rc::new(callable(procedure)))
    } else if value.as_procedure().is_some_and(|procedure| procedure.accepts(1)) {
        callable(value)
    } else {
        Transformer::Data
    };
    CompileTimeValue { transformer, value: Some(handle) }
}

/// What `syntax-local-value` gives a program for `value`. A core form has none.
pub fn compile_time_value<'v>(cx: Cx<'v>, value: &CompileTimeValue) -> Option<Value<'v>> {
    match (&value.value, &value.transformer) {
        (Some(handle), _) => Some(root(handle).get(cx)),
        (_, Transformer::Native(native)) => {
            Some(cx.native(MacroValue(Rc::clone(native)), &[]).value())
        }
        (_, Transformer::Rename(target)) => {
            Some(cx.native(Wrapper::Rename, &[cx.value(Stx(target.clone()))]).value())
        }
        _ => None,
    }
}

/// A procedure that, bound as a macro, runs in Rust with no call into the machine.
pub fn macro_value(cx: Cx<'_>, native: NativeMacro) -> Value<'_> {
    cx.native(MacroValue(Rc::new(native)), &[]).value()
}

/// The macro behind a value that [`macro_value`] made.
pub fn native_macro(value: Value<'_>) -> Option<Rc<NativeMacro>> {
    Handle::<MacroValue>::from_value(value).map(|native| Rc::clone(&native.0))
}

struct MacroValue(Rc<NativeMacro>);

impl Native for MacroValue {
    fn type_name(&self) -> &'static str {
        "procedure"
    }

    fn as_callable(&self) -> Option<&dyn Callable> {
        Some(self)
    }
}

impl Callable for MacroValue {
    fn arity(&self) -> Arity {
        Arity::exactly(1)
    }

    fn call<'v>(&self, cx: Cx<'v>, _: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        let (native, Stx(usage)) = (Rc::clone(&self.0), cx.expect(args[0])?);
        Ok(with_expander(cx, move |expander| native.call(expander, &usage).map(Stx)))
    }
}

//! Reads the values that names are bound to at compile time.

use std::any::Any;
use std::rc::Rc;

use workbench::{Atom, CompileTimeValue, Context, Result, Syntax, Transformer, syntax};

/// The Rust data that `value` carries, if it is a `T`.
pub fn data<T: Any>(value: &CompileTimeValue) -> Option<Rc<T>> {
    match &value.transformer {
        Transformer::Native(native) => native.data()?.downcast().ok(),
        _ => None,
    }
}

/// What the library procedure `converter` makes of a `value` that a program computed.
pub fn converted(
    cx: &mut Context,
    converter: &Syntax,
    value: &CompileTimeValue,
) -> Result<Option<CompileTimeValue>> {
    match (&value.transformer, value.value.clone()) {
        (Transformer::Native(_), _) | (_, None) => Ok(None),
        (_, Some(value)) => {
            Ok(cx.evaluate(syntax!("($converter '$value)", value = Atom::Opaque(value)))?.pop())
        }
    }
}

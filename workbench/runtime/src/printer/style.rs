//! The parameters and structure properties that steer the printer.

use crate::{Constant, Cx, Parameter, Property, Value};

pub static GRAPH: Parameter = Parameter::flag("print-graph", false);
pub static STRUCTS: Parameter = Parameter::flag("print-struct", true);
pub static BOXES: Parameter = Parameter::flag("print-box", true);
pub static TABLES: Parameter = Parameter::flag("print-hash-table", true);
pub static VECTOR_LENGTH: Parameter = Parameter::flag("print-vector-length", false);
pub static CURLY_PAIRS: Parameter = Parameter::flag("print-pair-curly-braces", false);
pub static CURLY_MUTABLE_PAIRS: Parameter = Parameter::flag("print-mpair-curly-braces", true);
pub static LONG_BOOLEANS: Parameter = Parameter::flag("print-boolean-long-form", false);
pub static ABBREVIATIONS: Parameter = Parameter::flag("print-reader-abbreviations", false);
pub static AS_EXPRESSION: Parameter = Parameter::flag("print-as-expression", true);

pub static ERROR_WIDTH: Parameter = Parameter::new(
    "error-print-width",
    |_| 256.into(),
    |cx, width| match width.as_index() {
        Some(3..) => Ok(width),
        _ => Err(cx.wrong_type("(and/c exact-integer? (>=/c 3))", width)),
    },
);

pub static CUSTOM_WRITE: Constant =
    Constant::new(|cx| Property::new(cx, "custom-write", Value::FALSE).value());

pub static QUOTABLE: Constant =
    Constant::new(|cx| Property::new(cx, "custom-print-quotable", Value::FALSE).value());

pub fn error_width(cx: Cx<'_>) -> usize {
    ERROR_WIDTH.get(cx).as_index().unwrap_or(usize::MAX)
}

pub fn is_set(cx: Cx<'_>, flag: &'static Parameter) -> bool {
    flag.get(cx).is_true()
}

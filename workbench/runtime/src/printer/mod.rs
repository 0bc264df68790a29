//! The printed forms of values.

use crate::{Cx, Value, View};

/// `value` as an error message shows it.
pub fn error_text<'v>(_cx: Cx<'v>, value: Value<'v>) -> String {
    match value.view() {
        View::Fixnum(n) => n.to_string(),
        View::Symbol(symbol) => format!("'{symbol}"),
        _ => format!("{value:?}"),
    }
}

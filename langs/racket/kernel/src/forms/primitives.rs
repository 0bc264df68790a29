//! What the code that the forms generate calls.

use workbench::runtime::primitives::CURRENT_PRINT;
use workbench::runtime::{Cx, List, Result, Step, Value, primitives};

primitives! {
    pub static FORMS in "#%forms";

    /// Passes each result of a module-level expression to `current-print`.
    fn "%print-values"(cx, values: &'v [Value<'v>]) -> Result<Step<'v>> {
        print_each(cx, values, Value::VOID)
    }

    /// The items of a list, followed by `tail`.
    fn "%unquote-splicing"(cx, items: List<'v>, tail: Value<'v>) -> Value<'v> {
        cx.list_onto(items.iter(), tail)
    }
}

fn print_each<'v>(cx: Cx<'v>, values: &'v [Value<'v>], _: Value<'v>) -> Result<Step<'v>> {
    Ok(match values {
        [] => Value::VOID.into(),
        [first, rest @ ..] => cx.call_then(CURRENT_PRINT.get(cx), &[*first], rest, print_each),
    })
}

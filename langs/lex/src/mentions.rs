//! Finds out which of its implicit variables an action may use, so that the rest cost nothing.

use workbench::{Binding, Context, Result, Syntax};

/// The identifiers in `action`, or `None` if it uses one of the program's macros, which could
/// introduce any other.
pub fn identifiers(cx: &mut Context, action: &Syntax) -> Result<Option<Vec<Syntax>>> {
    let mut found = Vec::new();
    for stx in action.identifiers() {
        let is_built_in = |binding| matches!(binding, Binding::Global(global) if global.in_library);
        if cx.resolve(&stx).is_some_and(|binding| !is_built_in(binding))
            && cx.local_value(&stx)?.is_some()
        {
            return Ok(None);
        }
        found.push(stx);
    }
    Ok(Some(found))
}

//! The one macro that a minic program meets.

use workbench::{Context, Module, Result, Syntax, syntax};

use crate::{check, emit, library, view};

/// Declares the language.
pub fn module_begin(module: &mut Module) {
    for library in ["racket/base", "#%fixnum", "#%flonum", "#%int32", "#%buffer"] {
        module.import(library);
    }
    module.define_primitives(library::PRIMITIVES);
    module.export_macro("#%module-begin", file);
}

fn file(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    let Some(definitions) = check::file(cx, form) else {
        return Ok(syntax!("(#%plain-module-begin)"));
    };
    cx.offer_view("ast", || view::ast(&definitions));
    cx.offer_view("source", || view::source(&definitions));
    Ok(syntax!("(#%plain-module-begin $forms ...)", forms = emit::file(&definitions, form)))
}

//! The one macro that a minic program meets, and the one for the entries of a REPL.

use std::cell::RefCell;

use workbench::{Context, Module, ModuleName, Result, Syntax, syntax};

use crate::{check, emit, library, view};

/// Declares the language.
pub fn module_begin(module: &mut Module) {
    for library in ["racket/base", "#%fixnum", "#%flonum", "#%int32", "#%buffer"] {
        module.import(library);
    }
    module.define_primitives(library::PRIMITIVES);
    module.export_macro("#%module-begin", file);
    let repl = RefCell::default();
    module.export_macro("#%top-interaction", move |cx: &mut Context, form: &Syntax| {
        Ok(entry(cx, form, &mut repl.borrow_mut()))
    });
}

fn file(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    cx.forgo_reentry();
    let Some(definitions) = check::file(cx, form) else {
        return Ok(syntax!("(#%plain-module-begin)"));
    };
    cx.offer_view("ast", || view::ast(&definitions));
    cx.offer_view("source", || view::source(&definitions));
    Ok(syntax!("(#%plain-module-begin $forms ...)", forms = emit::file(&definitions, form)))
}

#[derive(Default)]
struct Repl {
    /// The session that this is about.
    session: Option<ModuleName>,
    declared: Option<check::Declared>,
    code: emit::Entries,
}

fn entry(cx: &mut Context, form: &Syntax, repl: &mut Repl) -> Syntax {
    let session = Some(cx.current_module());
    if repl.session != session {
        *repl = Repl { session, ..Repl::default() };
    }
    let items = check::entry(cx, form, &mut repl.declared).unwrap_or_default();
    syntax!("(begin $forms ... (void))", forms = repl.code.forms(&items))
}

//! What items mean. The program `4 dup *` becomes:
//!
//! ```text
//! (let ([stack (empty-stack)])
//!   (push! stack 4) (dup stack) (* stack)
//!   (when (top stack) (displayln (top stack))))
//! ```

use std::rc::Rc;

use workbench::{Atom, Context, Diagnostic, Module, Number, Result, Syntax, syntax, syntax_let};

use crate::stack::Stack;

/// What an editor says of each word.
pub const GLOSSARY: &str = "
    + ( a b → a+b ) -- Adds the top two numbers.
    - ( a b → a-b ) -- Subtracts the top number from the one beneath it.
    * ( a b → a*b ) -- Multiplies the top two numbers.
    / ( a b → a/b ) -- Divides by the top number, exactly.
    dup ( a → a a ) -- Copies the top number.
    drop ( a → ) -- Discards the top number.
    swap ( a b → b a ) -- Exchanges the top two numbers.
    over ( a b → a b a ) -- Copies the second number to the top.";

/// Declares the language. A program can use what this exports, and nothing else.
pub fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.import("stacker/stack");
    module.export(&["#%datum", "#%top"]);
    module.export_macro("#%module-begin", program);
    module.export_macro("#%top-interaction", interaction);
    module.form(syntax!("(define repl-stack (empty-stack))"));

    word(module, "+", |[a, b]| Ok([&a + &b]));
    word(module, "-", |[a, b]| Ok([&a - &b]));
    word(module, "*", |[a, b]| Ok([&a * &b]));
    word(module, "/", |[a, b]| Ok([a.divide(&b).or(Err("division by zero"))?]));
    word(module, "dup", |[a]| Ok([a.clone(), a]));
    word(module, "drop", |[_]| Ok([]));
    word(module, "swap", |[a, b]| Ok([b, a]));
    word(module, "over", |[a, b]| Ok([a.clone(), b, a]));
}

fn program(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    Ok(syntax!("(#%plain-module-begin $run)", run = run(cx, form, syntax!("(empty-stack)"))?))
}

/// The entries of a REPL share a stack.
fn interaction(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    run(cx, form, syntax!("repl-stack"))
}

/// Hygiene keeps `stack` out of the program's reach. `#%expression` spares the expander a
/// search for definitions among the steps.
fn run(cx: &mut Context, form: &Syntax, initial: Syntax) -> Result<Syntax> {
    syntax_let!("(_ item ...)" = form);
    let steps = item.iter().filter_map(|item| step(cx, item));
    Ok(syntax!(
        "(let ([stack $initial])
           (#%expression (begin $steps ... (when (top stack) (displayln (top stack))))))"
    ))
}

/// The call for an item. It takes the item's place, which is where its errors will point.
fn step(cx: &mut Context, item: &Syntax) -> Option<Syntax> {
    match item.as_atom() {
        Some(Atom::Number(_)) => Some(syntax!("(push! stack $item)").at(item.span())),
        Some(Atom::Symbol(_)) => Some(syntax!("($item stack)").at(item.span())),
        Some(Atom::String(_) | Atom::Bool(_) | Atom::Char(_)) => None,
        _ => {
            cx.report(Diagnostic::error(item, "not a stacker item").help("use a number or a word"));
            None
        }
    }
}

/// Exports a procedure that replaces the top `N` values of a stack with `M` others.
fn word<const N: usize, const M: usize>(
    module: &mut Module,
    name: &'static str,
    effect: fn([Number; N]) -> Result<[Number; M], &'static str>,
) {
    module.export_function(name, move |stack: Rc<Stack>| {
        stack.pop().and_then(effect).map(|results| stack.push(results))
    });
}

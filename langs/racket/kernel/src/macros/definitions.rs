//! The forms that bind macros and other compile-time values.

use workbench::{Context, Result, Syntax, syntax, syntax_let};

use crate::forms::procedure::definition;
use crate::identifiers::{check_distinct, error_at};

pub fn define_syntax(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    let (name, value) = definition(cx, form)?;
    Ok(syntax!("(define-syntaxes ($name) $value)").at(form.span()))
}

pub fn define_for_syntax(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    let (name, value) = definition(cx, form)?;
    let definition = syntax!("(define-values ($name) $value)").at(form.span());
    Ok(syntax!("(begin-for-syntax $definition)").at(form.span()))
}

/// The transformers are bound to hidden names first, so that they cannot see one another.
pub fn let_syntaxes(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ ([(names:id ...) values] ...) body ...+)" = form);
    let mut hide = |name: &Syntax| name.clone().in_context_of(&cx.temporary("hidden"));
    let hidden: Vec<Vec<_>> =
        names.iter().map(|names| names.iter().map(&mut hide).collect()).collect();
    Ok(syntax!(
        "(letrec-syntaxes+values ([($hidden ...) $values] ...) ()
           (letrec-syntaxes+values
               ([($names ...) (values (make-rename-transformer (quote-syntax $hidden)) ...)] ...) ()
             $body ...))"
    )
    .at(form.span()))
}

/// `splicing-syntax-parameterize`. Its body may define names in the enclosing context.
pub fn splice_parameters(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ ([names:id values] ...) body ...)" = form);
    for name in &names {
        if cx.immediate_value(name)?.is_none() {
            return Err(error_at(form, name, "not bound as a syntax parameter"));
        }
    }
    check_distinct(form, &names, "duplicate binding")?;
    Ok(syntax!("(#%with-syntax-parameters ([$names $values] ...) $body ...)").at(form.span()))
}

pub fn syntax_parameterize(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(head clauses body ...+)" = form);
    let spliced = syntax!("($head $clauses (let-values () $body ...))");
    splice_parameters(cx, &spliced.like(form))
}

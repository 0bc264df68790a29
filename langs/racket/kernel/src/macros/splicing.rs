//! The binding forms of `racket/splicing`, whose bodies define names in the enclosing context.
//!
//! The local names become definitions too, hidden by a fresh scope that only the body has.
//! Each body form is expanded far enough to find its binders, which then lose that scope.

use workbench::{Context, ContextKind, Result, Scope, Syntax, syntax, syntax_case, syntax_let};

/// `(%splicing recursive? (definition ...) body ...)`.
pub fn splicing(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ recursive:boolean (definitions ...) body ...)" = form);
    let scope = Scope::fresh();
    let hide = |definition: &Syntax| {
        if !recursive.is_false() {
            return Ok(definition.add_scope(scope));
        }
        syntax_let!("(head names value)" = definition);
        Ok(syntax!("($head $names $value)", names = names.add_scope(scope)))
    };
    let definitions = definitions.iter().map(hide).collect::<Result<Vec<_>>>()?;
    let body = body.iter().map(|form| form.add_scope(scope));
    Ok(match cx.context_kind() {
        ContextKind::Expression => {
            syntax!("(let-values () $definitions ... (let-values () $body ...))")
        }
        _ => syntax!(
            "(begin $definitions ... (%splice-out plain $marked $body) ...)",
            marked = syntax!("plain").add_scope(scope),
        ),
    })
}

/// `(%splice-out plain marked form)`: `form`, whose binders lack the scopes that `marked`
/// has and `plain` does not.
pub fn splice_out(cx: &mut Context, usage: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ plain marked form)" = usage);
    let (hidden, form) = (marked.scopes().difference(plain.scopes()), cx.expand_partially(&form)?);
    let result = syntax_case!(cx, form, {
        "(#'begin forms ...)" => syntax!("(begin (%splice-out $plain $marked $forms) ...)"),
        "(#'#%with-syntax-parameters clauses forms ...)" => {
            syntax!("(#%with-syntax-parameters $clauses (%splice-out $plain $marked $forms) ...)")
        }
        "(#'define-values names value)" => {
            syntax!("(define-values $names $value)", names = names.remove_scopes(hidden))
        }
        "(#'define-syntaxes names value)" => {
            syntax!("(define-syntaxes $names $value)", names = names.remove_scopes(hidden))
        }
        "(#'#%require . _)" => return Ok(form.remove_scopes(hidden)),
        _ => return Ok(form),
    });
    Ok(result.like(&form))
}

//! `#lang rules`. A program is a list of rules, and provides the procedure `decide`.

use workbench::{Context, Language, Module, Syntax, rules, syntax};

pub fn language() -> Language {
    Language::new("rules").extension("rules").expander(module_begin)
}

#[rustfmt::skip]
fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.export(&["#%app", "#%datum", "#%top", "and", "or", "not", "equal?", "member"]);
    module.export(&["+", "-", "*", "/", "<", "<=", "=", ">=", ">"]);
    module.import("shop");
    module.export(&["past-orders"]);

    module.export_macro("#%module-begin", rules! {
        "(_ rule ...)" =>
            "(#%module-begin
               (provide decide)
               (define (decide order)
                 (parameterize ([current-order order]) (append rule ...))))",
    });
    module.export_macro("rule", rules! {
        "(_ name 'when test 'then action)" => "(if test (list (list name action)) '())",
    });

    // Each field of the order is a name, so a misspelt one is an error before any rule runs.
    module.form(syntax!("(define current-order (make-parameter #f))"));
    for field in ["customer", "country", "total", "items"] {
        module.export_macro(field, move |_: &mut Context, _: &Syntax| {
            Ok(syntax!("(hash-ref (current-order) '$name)", name = Syntax::identifier(field)))
        });
    }

    // These make the variants of `Action`.
    module.export(&["percent-off", "free-shipping", "refuse"]);
    module.form(syntax!("(define (percent-off n) (list 'PercentOff n))"));
    module.form(syntax!("(define free-shipping 'FreeShipping)"));
    module.form(syntax!("(define (refuse why) (list 'Refuse why))"));
}

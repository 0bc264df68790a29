//! What the reader's forms mean, as pattern macros.
//!
//! The macros are hygienic. A name in a template means what it means here, so a program may
//! define its own `false` or `provide`, and the `t` of `or` captures nothing.

use workbench::{Context, Module, Result, Syntax, rules, syntax, syntax_let};

use crate::builtins;

/// Declares the language. A program can use what this exports, and nothing else.
pub fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.export(&["#%datum", "#%top"]);
    items(module);
    terms(module);
    builtins::declare(module);
}

#[rustfmt::skip]
fn items(module: &mut Module) {
    module.export_macro("#%module-begin", rules! {
        "(_ item ...)" => "(#%plain-module-begin item ...)",
    });
    module.export_macro("lambda:define", rules! {
        "(_ name value)" => "(begin (define name value) (provide name))",
    });
    module.export_macro("lambda:import", import);
    module.export_macro("lambda:print", rules! {
        "(_ term)" => "(show term)",
    });
    module.form(syntax!(
        r#"(define (show value)
             (cond [(boolean? value) (displayln (if value "true" "false"))]
                   [(procedure? value) (displayln "<function>")]
                   [(not (void? value)) (displayln value)]))"#
    ));
}

/// Imported names take the scopes of the module path. It must have the program's scopes, or
/// hygiene would hide them.
fn import(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ path)" = form);
    Ok(syntax!("(require $file)", file = syntax!("(file $path)").like(&path)))
}

#[rustfmt::skip]
fn terms(module: &mut Module) {
    module.export_macro("lambda:function", rules! {
        "(_ (x) body)" => "(lambda (x) body)",
        "(_ (x y ...) body)" => "(lambda (x) (lambda:function (y ...) body))",
    });
    module.export_macro("lambda:apply", rules! {
        "(_ function argument)" =>
            "(let ([f function] [a argument]) (if (procedure? f) (f a) (not-a-function f)))",
    });
    module.export_macro("lambda:let", rules! {
        "(_ x value body)" => "(let ([x value]) body)",
    });
    module.export_macro("lambda:if", rules! {
        "(_ test yes no)" => "(if test yes no)",
    });
    module.export_macro("lambda:and", rules! {
        "(_ a b)" => "(lambda:if a b false)",
    });
    module.export_macro("lambda:or", rules! {
        "(_ a b)" => "(lambda:let t a (lambda:if t t b))",
    });
    module.form(syntax!(
        r#"(define (not-a-function value) (error "not a function:" value))"#
    ));
}

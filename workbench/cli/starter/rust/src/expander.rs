//! What each node of the grammar means. A program can use only what this exports.

use workbench::{Module, rules};

#[rustfmt::skip]
pub fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.export(&["#%module-begin", "#%datum", "#%top", "+", "-", "*", "/", "max", "min"]);
    module.export_macro("let-variable", rules! {
        "(_ name value)" => "(define name value)",
    });
    module.export_macro("let-function", rules! {
        "(_ name parameter ... body)" => "(define (name parameter ...) body)",
    });
    module.export_macro("infix-call", rules! {
        "(_ left operator right)" => "(operator left right)",
    });
    module.export_macro("unary-minus", rules! {
        "(_ operand)" => "(- operand)",
    });
    module.export_macro("function-call", rules! {
        "(_ callee argument ...)" => "(callee argument ...)",
    });
    module.export_function("digits", digits);
}

/// Any Rust function can be one of the language's. Its types check its arguments.
fn digits(number: i64) -> usize {
    number.unsigned_abs().to_string().len()
}

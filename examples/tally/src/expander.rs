//! A price is a definition, a purchase prints a line, and the bill ends with the total.

use workbench::{Module, Symbol, rules};

#[rustfmt::skip]
pub fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.export(&["#%top"]);
    module.export_macro("#%module-begin", rules! {
        "(_ entry ...)" =>
            "(#%plain-module-begin
               (define total 0)
               (enter total entry) ...
               (displayln (line 'total total)))",
    });
    module.define_macro("enter", rules! {
        "(_ total ('price name cents))" =>
            "(begin (define name 'cents) (provide name))",
        "(_ total ('buy count name))" =>
            "(let ([cost (* 'count name)])
               (set! total (+ total cost))
               (displayln (line 'name cost)))",
    });
    module.define_function("line", line);
}

fn line(name: Symbol, cents: i64) -> String {
    format!("{:10}{:5}.{:02}", name.as_str(), cents / 100, cents % 100)
}

//! The module `'#%match`: the forms of `racket/match`.
//!
//! Patterns are read into the vocabulary of `wb_matching`, whose decision tree is then written
//! out as core forms.

mod emit;
mod forms;
mod pattern;
mod quasi;
mod sequence;
mod vocabulary;

use forms::Scoping;
use workbench::{Context, Module, Syntax, rules};

use crate::forms::marker;

pub fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.import_names("#%internal", &["%absent"]);
    module.import_names("racket/private/struct-info", &["native-struct-info"]);
    module.import("racket/match/runtime");

    module.export_macro("match", forms::match_one);
    module.export_macro("match*", forms::match_many);
    module.export_macro("match/values", forms::match_values);
    module.export_macro("match/derived", forms::derived_one);
    module.export_macro("match*/derived", forms::derived_many);
    module.export_macro("define/match", forms::define_function);
    module.export_macro("match-lambda**", forms::lambda_many);
    for (name, all) in [("match-lambda", false), ("match-lambda*", true)] {
        module.export_macro(name, move |cx: &mut Context, form: &Syntax| {
            forms::lambda(cx, form, all)
        });
    }
    for (name, several) in [("match-define", false), ("match-define-values", true)] {
        module.export_macro(name, move |cx: &mut Context, form: &Syntax| {
            forms::define(cx, form, several)
        });
    }
    for (name, scoping, several) in [
        ("match-let", Scoping::Parallel, false),
        ("match-let*", Scoping::Sequential, false),
        ("match-letrec", Scoping::Recursive, false),
        ("match-let-values", Scoping::Parallel, true),
        ("match-let*-values", Scoping::Sequential, true),
        ("match-letrec-values", Scoping::Recursive, true),
    ] {
        module.export_macro(name, move |cx: &mut Context, form: &Syntax| {
            forms::local(cx, form, scoping, several)
        });
    }

    module.export_macro(
        "define-match-expander",
        rules! {
            "(_ name:id rewrite ...+)" => "(define-syntax name (make-match-expander rewrite ...))",
        },
    );
    module.export_macro("==", marker("this match expander must be used inside match"));
    module.export_macro("struct*", marker("this match expander must be used inside match"));
    module.export_macro("failure-cont", marker("used out of context: not in match pattern"));
}

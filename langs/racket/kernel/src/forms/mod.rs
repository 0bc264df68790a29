//! The module `'#%forms`: the syntax of `racket/base`.

mod binding;
pub mod case;
pub mod conditional;
pub mod formals;
mod primitives;
pub mod procedure;
mod quasiquote;

use workbench::{Context, Diagnostic, Module, NativeMacro, Syntax, rules};

use crate::{macros, structure};

pub fn module_begin(module: &mut Module) {
    module.import("#%base");
    module.import("#%internal");
    module.import_names("#%structure", &["%struct-info", "%method-table"]);
    module.import_names("racket/private/struct-info", &["native-struct-info"]);
    module.export_all_from("#%core");
    module.define_primitives(primitives::FORMS);

    module.export_macro(
        "#%module-begin",
        rules! {
            "(_ form ...)" => "(#%printing-module-begin %print-values form ...)",
        },
    );
    module.export_macro("#%top-interaction", rules! { "(_ . form)" => "form" });
    module.export_macro("#%app", NativeMacro::new(procedure::application).only_for_keywords());
    module.export_macro("define", procedure::define);
    module.export_macro("lambda", procedure::lambda);
    module.export_macro("λ", procedure::lambda);

    module.export_macro("let", binding::parallel);
    module.export_macro("let*", binding::sequential);
    module.export_macro("letrec", binding::recursive);
    module.export_macro("let*-values", binding::sequential_values);
    module.export_macro("set!-values", binding::assign_values);
    module.export_macro("do", binding::iteration);

    module.export_macro("and", conditional::and);
    module.export_macro("or", conditional::or);
    module.export_macro("when", conditional::when);
    module.export_macro("unless", conditional::unless);
    module.export_macro("cond", conditional::cond);
    module.export_macro("case", case::case);
    module.export_macro("else", marker("not allowed as an expression"));
    module.export_macro("=>", marker("arrow not allowed as an expression"));

    module.export_macro("quasiquote", quasiquote::quasiquote);
    module.export_macro("unquote", marker("not in quasiquote"));
    module.export_macro("unquote-splicing", marker("not in quasiquote"));

    structure::export_forms(module);
    macros::export_forms(module);
    crate::loops::export_forms(module);
}

/// A name that only other forms give a meaning to. By itself it is an error with this `message`.
pub fn marker(message: &'static str) -> NativeMacro {
    NativeMacro::new(move |_: &mut Context, usage: &Syntax| {
        Err(Diagnostic::in_form(usage, message))
    })
}

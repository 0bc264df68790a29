//! The forms for writing macros.
//!
//! Those of `racket/base` are part of `'#%forms`. The others are in `'#%macros` and
//! `'#%syntax-parse`, which libraries re-export.

mod case;
mod definitions;
mod notation;
pub mod parse;
mod rules;
mod splicing;
mod template;
mod variable;

use notation::{Keyword, inert};
use workbench::{Module, NativeMacro, rules};

/// Adds the macro-writing forms of `racket/base` to `module`.
pub fn export_forms(module: &mut Module) {
    for table in [rules::PRIMITIVES, template::PRIMITIVES] {
        module.define_primitives(table);
    }
    define_matching(module);

    module.export_macro("define-syntax", definitions::define_syntax);
    module.export_macro("define-for-syntax", definitions::define_for_syntax);
    module.export_macro("let-syntaxes", definitions::let_syntaxes);
    module.export_macro(
        "define-values-for-syntax",
        rules! {
            "(_ (name:id ...) value)" => "(begin-for-syntax (define-values (name ...) value))",
        },
    );
    module.export_macro(
        "let-syntax",
        rules! {
            "(_ ([name:id value] ...) body ...+)" => "(let-syntaxes ([(name) value] ...) body ...)",
        },
    );
    module.export_macro("letrec-syntax", rules! {
        "(_ ([name:id value] ...) body ...+)" => "(letrec-syntaxes ([(name) value] ...) body ...)",
    });
    module.export_macro(
        "letrec-syntaxes",
        rules! {
            "(_ (clause ...) body ...+)" => "(letrec-syntaxes+values (clause ...) () body ...)",
        },
    );

    module.export_macro("syntax-rules", rules::syntax_rules);
    module.export_macro("syntax-id-rules", rules::syntax_id_rules);
    module.export_macro("define-syntax-rule", rules::define_syntax_rule);
    module.export_macro("syntax-case", case::syntax_case);
    module.export_macro("syntax-case*", case::syntax_case_comparing);
    module.export_macro("with-syntax", case::with_syntax);
    module.export_macro("syntax", template::syntax);
    module.export_macro("syntax/loc", template::syntax_at);
    let quasisyntax = NativeMacro::new(template::quasisyntax);
    module.export_macro("quasisyntax", quasisyntax.with_data(Keyword("quasisyntax")));
    module.export_macro("quasisyntax/loc", template::quasisyntax_at);
    module.export_macro("quote-syntax/prune", rules! { "(_ id:id)" => "(quote-syntax id)" });
    for (name, complaint) in [
        ("_", "wildcard not allowed as an expression"),
        ("...", "ellipses not allowed as an expression"),
        ("~@", "not allowed as an expression"),
        ("~?", "not allowed as an expression"),
        ("unsyntax", "illegal outside of quasisyntax"),
        ("unsyntax-splicing", "illegal outside of quasisyntax"),
    ] {
        module.export_macro(name, inert(Keyword(name), complaint));
    }
}

/// Declares `'#%macros`.
pub fn module_begin(module: &mut Module) {
    import_base(module);
    module.export_primitives(parse::CONTEXT);
    module.export_macro("define/with-syntax", case::define_with_syntax);
    module.export_macro("syntax-parameterize", definitions::syntax_parameterize);
    module.export_macro("splicing-syntax-parameterize", definitions::splice_parameters);
    module.export_macro("%splicing", splicing::splicing);
    module.define_macro("%splice-out", splicing::splice_out);
}

fn import_base(module: &mut Module) {
    module.import("#%base");
    module.import("#%forms");
    define_matching(module);
}

/// Defines what the code for matching, and for binding pattern variables, calls.
fn define_matching(module: &mut Module) {
    module.define_primitives(case::PRIMITIVES);
    module.define_primitives(variable::PRIMITIVES);
}

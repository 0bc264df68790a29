//! `syntax-parse`: patterns with classes, backtracking and precise errors.
//!
//! A use expands to one call of `%parse`, with a [`program`] for its patterns and a procedure
//! for each expression among them. [`compile`] makes these, and [`run`] is the machine that
//! runs them. Templates and pattern variables are those of `syntax-case`.

mod class;
mod compile;
mod options;
mod program;
mod run;
mod vocabulary;

use compile::{Compiler, Kind, Purpose, first_of, with_subject};
use options::Options;
use program::Builtin;
pub(super) use run::CONTEXT;
use vocabulary::Vocabulary;
use workbench::{Context, Module, Result, Syntax, syntax, syntax_let};

use super::case::as_syntax;
use super::notation::{Keyword, inert};
use super::variable::{Binders, attribute};
use crate::identifiers::error_at;

const KEYWORDS: &str = "pattern ...+ ~! ~alt ~and ~between ~bind ~commit ~datum ~delimit-cut \
    ~describe ~do ~fail ~literal ~not ~once ~optional ~or ~or* ~parse ~peek ~peek-not ~post ~rest \
    ~seq ~var";

/// Declares `'#%syntax-parse`.
pub fn module_begin(module: &mut Module) {
    super::import_base(module);
    for table in [class::PRIMITIVES, run::PRIMITIVES, vocabulary::PRIMITIVES] {
        module.define_primitives(table);
    }
    module.export_macro("syntax-parse", syntax_parse);
    module.export_macro("syntax-parser", syntax_parser);
    module.export_macro("define/syntax-parse", define_syntax_parse);
    module.export_macro("attribute", attribute);
    module.export_macro("define-syntax-class", |cx: &mut Context, form: &Syntax| {
        class::define(cx, form, false)
    });
    module.export_macro("define-splicing-syntax-class", |cx: &mut Context, form: &Syntax| {
        class::define(cx, form, true)
    });
    module.define_macro("%compile-class", class::compile);
    module.export_macro("define-literal-set", vocabulary::define_literal_set);
    module.export_macro("literal-set->predicate", vocabulary::literal_predicate);
    module.export_macro("define-conventions", vocabulary::define_conventions);
    module.export_macro("this-syntax", inert((), "used out of context: not within a syntax class"));
    for name in KEYWORDS.split(' ') {
        module.export_macro(name, inert(Keyword(name), "keyword used out of context"));
    }
    for (class, _, names) in Builtin::ALL {
        for name in names {
            module.export_macro(name, class::SyntaxClass::builtin(Builtin(class)).into_macro());
        }
    }
}

fn syntax_parse(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ input rest ...)" = form);
    let (input, body) = (as_syntax(&input), clauses(cx, form, &rest)?);
    Ok(syntax!("(let-values ([(subject) $input]) $body)").at(form.span()))
}

fn syntax_parser(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ rest ...)" = form);
    let body = clauses(cx, form, &rest)?;
    Ok(syntax!(
        "(#%plain-lambda (input) (let-values ([(subject) (datum->syntax '#f input)]) $body))"
    )
    .at(form.span()))
}

/// An expression that matches the variable `subject` against the options and clauses in `items`.
fn clauses(cx: &mut Context, form: &Syntax, items: &[Syntax]) -> Result<Syntax> {
    let (options, clauses) =
        Options::parse(form, items, &[&[("context", 1)], &vocabulary::OPTIONS[..]].concat())?;
    let vocabulary = Vocabulary::new(cx, form, &options)?;
    let mut compiler = Compiler::new(cx, form, &vocabulary, Purpose::Clauses);
    let compile = |clause: &Syntax| {
        let items: Vec<_> = clause.items().collect();
        let parts = items.split_first().filter(|_| clause.is_list());
        let (pattern, rest) = parts.ok_or_else(|| error_at(form, clause, "expected clause"))?;
        let (code, _) = compiler.enclosed(|compiler| {
            match compiler.clause(pattern, Kind::Single, rest)? {
                (_, []) => Err(error_at(form, clause, "expected non-empty clause body")),
                (compiled, body) => {
                    Ok(compiled.between(&[], &[compiler.finish(pattern, body.to_vec())]).code)
                }
            }
        })?;
        Ok(code)
    };
    let code = first_of(clauses.iter().map(compile).collect::<Result<_>>()?);
    let (program, operands) = compiler.program(code);
    let context = options.value("context").cloned().unwrap_or_else(|| syntax!("subject"));
    Ok(with_subject(&syntax!("(%parse $program subject $context $operands ...)").at(form.span())))
}

fn define_syntax_parse(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ pattern directives ... value)" = form);
    let vocabulary = Vocabulary::new(cx, form, &Options(Vec::new()))?;
    let mut compiler = Compiler::new(cx, form, &vocabulary, Purpose::Clauses);
    compiler.clause(&pattern, Kind::Single, &directives)?;
    let (variables, mut binders) = (compiler.variables, Binders::default());
    variables.iter().for_each(|variable| binders.push(cx, &variable.name, variable.contents));
    let captures = syntax!(
        "(syntax-parse $value #:context '|define/syntax-parse pattern|
           [$pattern $directives ... (values (attribute $names) ...)])",
        names = variables.iter().map(|variable| &variable.name),
    );
    Ok(binders.definitions(&captures))
}

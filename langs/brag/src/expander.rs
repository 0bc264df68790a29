//! Checks a grammar, and defines what its module exports.

use workbench::{Context, Module, Result, Syntax, syntax};

use crate::notation::Notation;
use crate::parse::{PARSE, Stored};

/// Declares the language.
pub fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.import("brag/private/parse");
    module.import_names("racket/set", &["list->set"]);
    module.define_primitives(PARSE);
    module.export_macro("#%module-begin", grammar);
}

fn grammar(cx: &mut Context, module: &Syntax) -> Result<Syntax> {
    let mut notation = Notation::default();
    for form in module.items().skip(1) {
        notation.add(&form).unwrap_or_else(|fault| cx.report(fault));
    }
    notation.note_rules(cx);
    let (parser, diagnostics) = notation.check(module);
    diagnostics.into_iter().for_each(|diagnostic| cx.report(diagnostic));
    let Some(parser) = parser else { return Ok(syntax!("(#%plain-module-begin)")) };
    Ok(syntax!(
        "(#%plain-module-begin
           (provide parse parse-to-datum parse-tree make-rule-parser all-token-types)
           (define grammar (%load-grammar $stored token-types))
           (define parse (parser %parse grammar 0 #f))
           (define parse-to-datum (parser %parse grammar 0 #t))
           (define parse-tree parse-to-datum)
           (define-syntax make-rule-parser
             (rule-parser-macro (quote-syntax %parse) (quote-syntax grammar) '($rule ...)))
           (define all-token-types (list->set '($token ...))))",
        rule = notation.grammar.rules.iter().map(|rule| rule.name),
        token = parser.token_names().chain(notation.uses_nothing.then(|| "".into())),
        stored = wb_lang_lex::stored(&Stored {
            grammar: notation.grammar.clone(),
            indents: notation.indents
        }),
    ))
}

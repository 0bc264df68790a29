//! `#lang logic`, which decides formulas. Its reader is a lexicon and a grammar, and nothing more.

use wb_grammar::{Grammar, Lexicon, Pattern, Reader, Term, cut};
use workbench::{Language, Module, Parse, Source, rules};

fn main() {
    wb_cli::main(|| {
        let logic = Language::new("logic").doc("Formulas to decide").extension("logic");
        [logic.reader(read_syntax).expander(module_begin), wb_lang_racket::language()]
    })
}

fn read_syntax(source: &Source) -> Parse {
    let lexicon = Lexicon::new()
        .trivia("Space", Pattern::regex(r"\s+|#.*"))
        .literals("for ! & | -> <-> ( ) : ;")
        .token("NAME", Pattern::regex(r"\p{Alphabetic}+"));
    let formula = Term::from(["NAME", "not", "binary"]) | (cut("("), "formula", cut(")"));
    let grammar = Grammar::new()
        .spliced("module", Term::from(("claim", cut(";"))).star())
        .rule("claim", ("NAME", cut("for"), "variables", cut(":"), "formula"))
        .nameless("variables", Term::from("NAME").plus())
        .spliced("formula", formula)
        .rule("not", (cut("!"), "formula"))
        .rule("binary", ("formula", ["<->", "->", "|", "&"], "formula"))
        .nonassociative("<->")
        .right("->")
        .left("|")
        .left("&")
        .right("!");
    Reader::new(lexicon, &grammar).expect("the grammar is sound").read(source)
}

#[rustfmt::skip]
fn module_begin(module: &mut Module) {
    module.import("racket/base");
    module.export(&["#%module-begin", "#%app", "#%top", "not"]);
    module.export_macro("claim", rules! {
        "(_ name (variable ...) formula)" =>
            r#"(printf "~a: ~a\n" 'name
                       (or (for*/first ([variable '(#t #f)] ... #:unless formula)
                             (list 'fails 'for (list 'variable variable) ...))
                           'holds))"#,
    });
    module.export_macro("binary", rules! {
        "(_ a '& b)" => "(and a b)",
        "(_ a '\\| b)" => "(or a b)",
        "(_ a '-> b)" => "(or (not a) b)",
        "(_ a '<-> b)" => "(eq? a b)",
    });
}

//! `parser-tools/lex`, `parser-tools/yacc` and their `br-` twins, as notations for `wb-grammar`.
//!
//! The forms are expanded in Rust, and leave a scanner's description or a parser's tables in
//! the module as data. The structures for tokens and the loop that runs a parser's actions are
//! written in the base language, under `lib/`.

mod lexer;
mod meaning;
mod mentions;
mod patterns;
mod scan;
mod yacc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wb_grammar::Pattern;
use workbench::runtime::{self, Bytes, Error};
use workbench::{
    Atom, Context, Diagnostic, Language, Module, NativeMacro, Symbol, Syntax, rules, syntax,
};

use self::lexer::{Ending, Wrapper};
use self::meaning::Meaning;
use self::patterns::Operator;
pub use self::scan::{peek_text, prefix, scan};

/// The libraries. They need `racket`, and there is no `#lang` for them.
pub fn language() -> Language {
    Language::new("parser-tools")
        .doc("Only libraries: parser-tools/lex, lex-sre and yacc")
        .glossary(include_str!("glossary.txt"))
        .image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
        .module("parser-tools/private/vocabulary", vocabulary)
        .module("parser-tools/lex", lex)
        .module("br-parser-tools/lex", br_lex)
        .module("parser-tools/lex-sre", lex_sre)
        .module("br-parser-tools/lex-sre", |module| module.export_all_from("parser-tools/lex-sre"))
        .module("parser-tools/yacc", yacc)
        .module("br-parser-tools/yacc", |module| module.export_all_from("parser-tools/yacc"))
}

/// All that the two `lex` modules share, so that their patterns and tokens mix.
fn vocabulary(module: &mut Module) {
    module.import("racket/base");
    module.import("parser-tools/private/tokens");
    module.define_primitives(meaning::MEANINGS);
    module.export_primitives(scan::PUBLIC);
    for (name, class) in patterns::CLASSES {
        module.export_macro(name, Meaning::Pattern(Pattern::regex(class)).into_macro());
    }
    module.export_macro("char-set", Meaning::Operator(Operator::CharSet).into_macro());
    for keyword in lexer::KEYWORDS {
        let message =
            format!("use of a lexer keyword ({keyword}) is not in an appropriate lexer action");
        module.export_macro(
            keyword,
            NativeMacro::new(move |_, form| Err(Diagnostic::in_form(form, &message))),
        );
    }
    module.export_macro(
        "define-lex-abbrev",
        rules! {
            "(_ name:id pattern)" => "(define-syntax name (%lex-abbrev (quote-syntax pattern)))",
        },
    );
    module.export_macro(
        "define-lex-abbrevs",
        rules! {
            "(_ [name:id pattern] ...)" =>
                "(begin (define-syntax name (%lex-abbrev (quote-syntax pattern))) ...)",
        },
    );
    module.export_macro(
        "define-lex-trans",
        rules! {
            "(_ name:id transformer)" => "(define-syntax name (%lex-trans transformer))",
            "(_ (name:id form:id) body ...+)" =>
                "(define-syntax name (%lex-trans (lambda (form) body ...)))",
        },
    );
    for (name, valued) in [("define-tokens", true), ("define-empty-tokens", false)] {
        module.export_macro(
            name,
            NativeMacro::new(move |_, form| meaning::define_tokens(form, valued)),
        );
    }
}

fn lexers(module: &mut Module, ending: Ending, forms: &[(&str, Wrapper)]) {
    module.import("racket/base");
    module.import("parser-tools/private/tokens");
    module.import("parser-tools/private/vocabulary");
    module.define_primitives(scan::PRIVATE);
    for &(name, wrapper) in forms {
        module.export_macro(name, move |cx: &mut Context, form: &Syntax| {
            lexer::lexer(cx, form, wrapper, ending)
        });
    }
    module.form(syntax!(
        "(provide (struct-out position) (struct-out position-token) token? token-name token-value)"
    ));
}

fn lex(module: &mut Module) {
    lexers(
        module,
        Ending::Symbol,
        &[("lexer", Wrapper::Nothing), ("lexer-src-pos", Wrapper::Positions)],
    );
    module.form(syntax!(
        "(provide (except-out (all-from-out parser-tools/private/vocabulary)
                              lexeme-srcloc return-without-srcloc))"
    ));
}

fn br_lex(module: &mut Module) {
    let forms = [
        ("lexer", Wrapper::Nothing),
        ("lexer-src-pos", Wrapper::Positions),
        ("lexer-srcloc", Wrapper::Srcloc),
    ];
    lexers(module, Ending::Bare, &forms);
    module.form(syntax!(
        "(provide (all-from-out parser-tools/private/vocabulary) (struct-out srcloc-token)
                  (rename-out [file-path lexer-file-path]))"
    ));
}

fn lex_sre(module: &mut Module) {
    for (name, operator) in patterns::SRE {
        module.export_macro(name, Meaning::Operator(operator).into_macro());
    }
}

fn yacc(module: &mut Module) {
    module.import("racket/base");
    module.import("parser-tools/private/driver");
    module.export_macro("parser", yacc::parser);
}

/// A byte-string literal that holds `data`, for [`load`] to decode when the module runs.
pub fn stored(data: &impl Serialize) -> Syntax {
    let bytes = postcard::to_allocvec(data).expect("lexicons and grammars are plain data");
    syntax!("'$bytes", bytes = Atom::Bytes(bytes.into()))
}

/// What `build` makes of the data that [`stored`] put in a module.
pub fn load<T: DeserializeOwned, U>(
    stored: Bytes<'_>,
    build: impl FnOnce(T) -> Option<U>,
) -> runtime::Result<U> {
    let built = postcard::from_bytes(&stored.contents()).ok().and_then(build);
    built.ok_or_else(|| Error::contract("the stored description is damaged"))
}

/// The spelling of an identifier, or nothing for other syntax.
fn name(id: &Syntax) -> &'static str {
    id.symbol().map_or("", Symbol::as_str)
}

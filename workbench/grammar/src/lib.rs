//! Scanners and parsers built at run time from plain data.
//!
//! A [`Lexicon`] becomes a [`Scanner`] and a [`Grammar`] becomes a [`Parser`], each in well
//! under a millisecond, because their automata grow as the input needs them. A [`Reader`] joins
//! the two into the front end of a language:
//!
//! ```
//! use wb_grammar::{Grammar, Lexicon, Pattern, Reader, Term, cut};
//! use wb_syntax::Source;
//!
//! let lexicon = Lexicon::new()
//!     .trivia("SPACE", Pattern::regex(r"\s+"))
//!     .token("NUMBER", Pattern::regex("[0-9]+"))
//!     .literals("+ - * ( ) ;");
//! let grammar = Grammar::new()
//!     .spliced("program", Term::from(("expr", cut(";"))).star())
//!     .spliced("expr", Term::from("NUMBER") | "binary" | (cut("("), "expr", cut(")")))
//!     .rule("binary", ("expr", ["+", "-", "*"], "expr"))
//!     .left("+ -")
//!     .left("*");
//! let mut reader = Reader::new(lexicon, &grammar)?.value("NUMBER", |text| text.parse::<i64>().ok());
//!
//! let parse = reader.read(&Source::new("sums", "1 + 2 * 3; (4 - ; 5;"));
//! assert_eq!(
//!     parse.dump(),
//!     "(binary 1 + (binary 2 * 3))\n5\n\
//!      error 16..17: syntax error: expected NUMBER or `(`, found `;`\n"
//! );
//! # Ok::<(), wb_grammar::ReaderError>(())
//! ```
//!
//! Nothing here knows a notation for scanners or grammars, or evaluates an action.

#[macro_use]
mod combinators;
mod offside;
mod parser;
mod reader;
mod scanner;

pub use offside::{Blocks, Misaligned, Offside};
pub use parser::{
    Ambiguity, Associativity, Builder, Event, Grammar, GrammarError, Lalr, LalrAction, LalrState,
    Parser, Phrase, Problem, Role, Rule, Shape, SyntaxError, Term, TokenKind, Tree, cut, splice,
};
pub use reader::{Reader, ReaderError};
pub use scanner::{
    Lexicon, LexiconError, Mode, Pattern, Scan, Scanner, Switch, Token, TokenRule, Tokens,
};

/// Numbers distinct values in the order that they arrive.
type Interner<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// Whether an automaton may take so many bytes. If not, the engine is stopped.
fn fits(bytes: usize) -> bool {
    let limit = wb_limits::current().automaton_size;
    if bytes > limit {
        wb_limits::stop(wb_limits::Stop::AutomatonSize(limit));
    }
    bytes <= limit
}

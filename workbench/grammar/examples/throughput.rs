//! The Rust API's side of `cargo xtask bench parsing`.
//!
//! It scans the file `input`, or parses its characters by the rule that the argument names, and
//! prints a checksum and the seconds taken.

use std::error::Error;
use std::ops::Range;
use std::time::Instant;
use std::vec::Drain;

use wb_grammar::{Builder, Grammar, Lexicon, Parser, Pattern, Phrase, Scanner, Term, cut};

fn lexicon() -> Lexicon {
    Lexicon::new()
        .token("SPACE", Pattern::regex(r"[ \t\n]+"))
        .token("KEYWORD", ["true", "false", "null"])
        .token("MARK", Pattern::one_of("[]{}:,"))
        .token("NUMBER", Pattern::regex(r"[0-9]+(\.[0-9]+)?"))
        .token("STRING", Pattern::regex(r#""[^"\n]*""#))
        .token("NAME", Pattern::regex("[a-z]+"))
}

fn grammar() -> Grammar {
    let optional = |first, second| Term::from((first, second)).optional();
    let chain = |item, link: Term| (item, Term::from((link, item)).star());
    Grammar::new()
        .rule("value", ["n", "s", "array", "record"])
        .rule("array", (cut("["), chain("value", cut(",")), cut("]")))
        .rule("record", (cut("{"), chain("field", cut(",")), cut("}")))
        .rule("field", ("s", cut(":"), "value"))
        .rule("left", (optional("left", "+"), "left-product"))
        .rule("left-product", (optional("left-product", "*"), "n"))
        .rule("right", ("right-product", optional("+", "right")))
        .rule("right-product", ("n", optional("*", "right-product")))
        .rule("sum", chain("product", "+".into()))
        .rule("product", chain("n", "*".into()))
}

/// A token or a node, whose children are a range of the arena.
#[derive(Debug)]
struct Element {
    _index: u32,
    _children: Range<u32>,
}

struct Arena(Vec<Element>);

impl Builder for Arena {
    type Output = Element;

    fn token(&mut self, index: usize) -> Element {
        Element { _index: index as u32, _children: 0..0 }
    }

    fn node(&mut self, phrase: &Phrase, children: Drain<Element>) -> Element {
        let first = self.0.len() as u32;
        self.0.extend(children);
        Element { _index: phrase.rule as u32, _children: first..self.0.len() as u32 }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(rule) = std::env::args().nth(1) else {
        let start = Instant::now();
        let count = Scanner::new(lexicon())?.tokens(&std::fs::read_to_string("input")?).count();
        println!("{count} {}", start.elapsed().as_secs_f64());
        return Ok(());
    };
    let mut parser = Parser::new(&grammar())?;
    let rule = parser.rule(rule.as_str()).ok_or("there is no such rule")?;
    let text = std::fs::read_to_string("input")?;
    let tokens: Vec<_> = text.split_inclusive(|_| true).map(|name| parser.kind(name)).collect();

    let start = Instant::now();
    let mut arena = Arena(Vec::new());
    let root = parser.parse(rule, &tokens).map_err(|error| error.message(None))?.shape(&mut arena);
    arena.0.push(root);
    println!("{} {}", std::hint::black_box(&arena.0).len(), start.elapsed().as_secs_f64());
    Ok(())
}

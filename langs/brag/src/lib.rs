//! `#lang brag`: a grammar whose module exports a parser, with `brag/support` for its lexer.

pub mod expander;
mod notation;
mod parse;
pub mod reader;
mod record;
mod tokens;
mod trees;

use workbench::Language;

/// The language and its libraries. It needs `racket` and `parser-tools`.
pub fn language() -> Language {
    Language::new("brag")
        .doc("A context-free grammar, as a module that exports its parser")
        .glossary(include_str!("glossary.txt"))
        .reader(reader::read_syntax)
        .expander(expander::module_begin)
        .image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
}

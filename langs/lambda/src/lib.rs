//! `#lang lambda`, a curried call-by-value language: `(lambda x y.add x y) 1 2` prints 3.
//!
//! The [`reader`] parses its notation into forms, and the [`expander`] rewrites those into
//! Racket. Scope, modules, tail calls and big integers then need no code here.

mod builtins;
pub mod expander;
mod lexer;
pub mod reader;

use workbench::Language;

/// The language.
pub fn language() -> Language {
    Language::new("lambda")
        .doc("The lambda calculus, with integers and modules")
        .extension("lam")
        .reader(reader::read_syntax)
        .expander(expander::module_begin)
        .glossary(builtins::GLOSSARY)
}

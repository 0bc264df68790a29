//! `#lang ml`: a subset of OCaml, with quotations and active patterns.
//!
//! The [`reader`] gives a tree for each phrase. The `#%module-begin` of the [`expander`] expands
//! their quotations, infers their types and writes base-language code. The library is in
//! `lib/`, and its types are in `library.mli`.

mod check;
mod emit;
mod environment;
pub mod expander;
mod native;
mod quotation;
pub mod reader;
mod tree;
mod types;

use workbench::Language;

/// The language. It needs `racket`.
pub fn language() -> Language {
    Language::new("ml")
        .doc("A subset of OCaml, with quotations and active patterns")
        .extension("ml")
        .reader(reader::read_syntax)
        .outlasts_syntax_errors()
        .expander(expander::module_begin)
        .module("ml/private/native", native::declare)
        .image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
        .view("check", "types", "Show the type of each top-level value")
        .view("expand", "source", "Show the expansion in the program's own notation")
        .repl(reader::phrase_end)
}

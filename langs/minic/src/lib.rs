//! `#lang minic`: memory-safe C with typed, hygienic syntax macros.
//!
//! The [`reader`] gives a node for each declaration and macro. The `#%module-begin` of the
//! [`expander`] expands the macros and checks the types in one walk, which gives a typed tree.
//! From that tree come the base-language code and the views of `wb expand`.

mod check;
mod constant;
mod emit;
pub mod expander;
mod format;
mod library;
mod literal;
pub mod reader;
mod tree;
mod types;
mod view;

use workbench::Language;

/// The language. It needs `racket`.
pub fn language() -> Language {
    Language::new("minic")
        .doc("Memory-safe C with typed, hygienic syntax macros")
        .extension("c")
        .reader(reader::read_syntax)
        .entry_reader(reader::entries)
        .expander(expander::module_begin)
        .view("expand", "ast", "Show the typed tree of each definition")
        .view("expand", "source", "Show the expansion in the program's own notation")
}

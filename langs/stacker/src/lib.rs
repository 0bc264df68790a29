//! `#lang stacker`, a stack calculator: `10 4 - dup *` prints 36.
//!
//! The [`reader`] turns text into items, the [`expander`] turns each item into a call, and the
//! calls work on a stack that is plain Rust.

pub mod expander;
pub mod reader;
mod stack;

use workbench::Language;

/// The language, with the library `stacker/stack` for those who add words to it.
pub fn language() -> Language {
    Language::new("stacker")
        .doc("A stack calculator")
        .extension("stk")
        .reader(reader::read_syntax)
        .expander(expander::module_begin)
        .glossary(expander::GLOSSARY)
        .module("stacker/stack", stack::library)
}

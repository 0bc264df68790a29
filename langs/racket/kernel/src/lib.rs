//! The part of the base language that is written in Rust: its reader, and the forms that
//! programs use most.
//!
//! Each form expands in one step into small core code. The libraries, which are written in the
//! language itself and compiled by `wb-lang-racket`, start from `#lang racket/kernel`.

mod compile_time;
mod forms;
mod identifiers;
mod matching;
pub mod reader;
mod structure;

use workbench::{Language, Module};

/// The language `racket/kernel`, with the modules that it is made of.
pub fn language() -> Language {
    Language::new("racket/kernel")
        .doc("The forms and primitives that the base language's libraries are written with")
        .reader(reader::read_syntax)
        .expander(module_begin)
        .module("#%forms", forms::module_begin)
        .module("#%structure", structure::module_begin)
        .module("#%match", matching::module_begin)
}

/// Declares `racket/kernel`.
pub fn module_begin(module: &mut Module) {
    for part in ["#%forms", "#%base", "#%internal"] {
        module.export_all_from(part);
    }
}

//! The part of the base language that is written in Rust: its reader, and the forms that
//! programs use most.
//!
//! Each form expands in one step into small core code. The libraries, which are written in the
//! language itself and compiled by `wb-lang-racket`, start from `#lang racket/kernel`.

mod compile_time;
mod forms;
mod identifiers;
mod loops;
mod macros;
mod matching;
pub mod reader;
mod structure;

use workbench::Language;

/// The language `racket` without its libraries: only the modules that are written in Rust.
pub fn language() -> Language {
    Language::new("racket")
        .reader(reader::read_syntax)
        .module("#%forms", forms::module_begin)
        .module("#%structure", structure::module_begin)
        .module("#%macros", macros::module_begin)
        .module("#%syntax-parse", macros::parse::module_begin)
        .module("#%match", matching::module_begin)
}

//! `#lang gump`: scanner specifications in the notation of Mozart's Gump, with Racket actions.

pub mod expander;
mod primitives;
pub mod reader;

use workbench::Language;

/// The language. It needs `racket`, `parser-tools` and `brag`.
pub fn language() -> Language {
    Language::new("gump")
        .doc("Scanner specifications with modes and Racket actions")
        .extension("gump")
        .reader(reader::read_syntax)
        .expander(expander::module_begin)
        .image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
}

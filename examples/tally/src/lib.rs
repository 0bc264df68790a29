//! `#lang tally`, a language for bills. `docs/tutorial-crate.md` builds it step by step.

mod expander;
mod reader;

use workbench::Language;

/// The language.
pub fn language() -> Language {
    Language::new("tally")
        .doc("Prices and purchases")
        .extension("tally")
        .reader(reader::read_syntax)
        .expander(expander::module_begin)
}

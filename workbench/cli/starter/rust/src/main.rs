//! `#lang starter`, and the command that runs it.

mod expander;
mod reader;

use workbench::Language;

fn main() {
    wb_cli::main(|| [language(), wb_lang_racket::language()])
}

fn language() -> Language {
    Language::new("starter")
        .doc("A calculator with functions")
        .extension("starter")
        .reader(reader::read_syntax)
        .expander(expander::module_begin)
}

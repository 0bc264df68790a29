//! `#lang br` and `#lang br/quicklang`: the dialect in which Beautiful Racket makes languages.
//!
//! All of it is written in the base language, under `lib/`.

use workbench::Language;

/// The language and its libraries. It needs `racket`.
pub fn language() -> Language {
    Language::new("br")
        .doc("Beautiful Racket's dialect for making languages; also br/quicklang")
        .glossary(include_str!("glossary.txt"))
        .image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
}

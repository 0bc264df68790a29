//! The base language: `#lang racket/base`, `#lang racket` and their libraries.
//!
//! The reader and the commonest forms are Rust, in `wb-lang-racket-kernel`. The rest is written
//! in the language itself, under `lib/`, and is compiled when this crate is built.

mod absent;

pub use wb_lang_racket_kernel::reader;
use workbench::Language;

/// The language `racket`. Any other language that imports its libraries needs it beside it.
pub fn language() -> Language {
    wb_lang_racket_kernel::language()
        .doc("The base language: the part of Racket that languages are made with")
        .glossary(include_str!("glossary.txt"))
        .image(include_bytes!(concat!(env!("OUT_DIR"), "/image")))
        .absences(absent::explain)
}

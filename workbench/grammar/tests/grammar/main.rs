//! Scanners, parsers and readers, through the public API.

mod random_grammars;
mod random_scanners;
mod readers;
mod scanners;

//! The base language's notation.

use workbench::{Parse, Source, sexp};

/// Reads a module as s-expressions.
pub fn read_syntax(source: &Source) -> Parse {
    sexp::read(source)
}

//! From text to items.

use workbench::{Parse, Source, sexp};

/// Items are written as Racket's data are, so the workbench's own reader does all the work.
pub fn read_syntax(source: &Source) -> Parse {
    sexp::read(source)
}

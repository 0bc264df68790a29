//! The base language's notation.

pub use workbench::sexp::read as read_syntax;

//! The two ways in which `wb expand` shows a typed tree.

mod ast;
mod expression;
mod names;
mod source;

pub use ast::ast;
pub use source::{expression_source, source, statement_source};

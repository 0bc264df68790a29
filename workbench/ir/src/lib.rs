//! The core language that every module expands to.
//!
//! Names are resolved and macros are gone, so nothing here knows of scopes. A [`Unit`] keeps
//! its expressions in flat tables: dropping or storing one never recurses.

mod expr;
mod table;
mod unit;

pub use expr::{Binding, Clause, Expr, External, Local, Node, Variable};
pub use table::{Id, Run, Table};
pub use unit::Unit;

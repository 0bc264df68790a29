//! What identifiers are bound to.
//!
//! Local bindings are in one table for the whole engine. Each module has a namespace for its
//! definitions and imports, which an identifier reaches through that module's scope.

mod candidates;
mod home;
mod local;
mod names;
mod namespace;
mod recent;
mod resolve;

pub(crate) use home::{Home, Homes};
pub(crate) use local::{LocalMeaning, Locals};
pub use names::Names;
pub(crate) use namespace::{Bulk, Entry, Namespace, Rank, Supplier};
pub(crate) use recent::Recent;
pub(crate) use resolve::Meaning;
use serde::{Deserialize, Serialize};
use wb_ir::Variable;

use crate::ModuleName;

/// What an identifier refers to. Two identifiers are `free-identifier=?` if these are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// A binding made inside an expression, by its number.
    Local(u32),
    /// A module-level definition.
    Global(Global),
}

/// A module-level definition of a variable or a macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Global {
    /// Where its value is kept.
    pub variable: Variable,
    /// Whether `define-syntaxes` made it.
    pub is_syntax: bool,
    /// Whether its module is a library.
    pub in_library: bool,
}

impl Global {
    /// The module that defines it.
    pub fn module(self) -> ModuleName {
        ModuleName(self.variable.module)
    }
}

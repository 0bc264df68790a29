//! Makes a programming language out of two parts: a reader, which turns text into syntax
//! objects, and an expander, whose hygienic macros give them meaning.
//!
//! Describe one with a [`Language`], and run its programs with an [`Engine`]. Modules, located
//! errors and a compile cache come with it.

pub mod bridge;
mod cache;
mod confine;
mod convert;
mod driver;
pub mod editor;
mod embed;
mod engine;
mod governed;
pub mod image;
mod language;
mod loader;
mod primitives;
mod read;
mod session;
mod steps;

pub use confine::{Files, Grants};
pub use convert::{Arguments, Budget, FromValue, IntoValue, Procedure, Serde, Value};
pub use embed::{Exports, Printed};
pub use engine::{Engine, Errors, Options, Program};
pub use language::{Argument, IntoFunction, IntoMacro, Language, Module, PhraseEnd, View};
pub use session::Session;
pub use steps::{Excerpt, Expansion, MacroStep, Name, Selection};
pub use wb_expander::{
    Binder, Binding, CompileTimeValue, ContextKind, Expander as Context, ModuleName, Names,
    NativeMacro, Phase, Result, Role, Stops, Transformer,
};
pub use wb_limits::{Interrupt, Limits, Stop};
pub use wb_macros::*;
pub use wb_runtime::host;
pub use wb_syntax::*;
pub use {wb_expander as expander, wb_limits as limits, wb_runtime as runtime};

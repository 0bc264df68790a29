//! Makes a programming language out of two parts: a reader, which turns text into syntax
//! objects, and an expander, whose hygienic macros give them meaning.
//!
//! Describe one with a [`Language`], and run its programs with an [`Engine`]. Modules, located
//! errors and a compile cache come with it.
//!
//! ```
//! use workbench::{Engine, Options, Procedure, Program};
//!
//! let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
//! engine.add_library("shop", |shop| {
//!     shop.export_function("price", |item: &str| if item == "tea" { Ok(4) } else { Err("sold out") });
//! })?;
//!
//! let text = "#lang racket/base
//!             (require shop)
//!             (provide total)
//!             (define (total items) (apply + (map price items)))";
//! let exports = engine.import(&Program::text("basket.rkt", text))?;
//! let total: Procedure = engine.get(&exports, "total")?;
//! assert_eq!(engine.call::<u32>(&total, (["tea", "tea"],))?, 8);
//!
//! let errors = engine.call::<u32>(&total, (["cake"],)).unwrap_err();
//! assert_eq!(errors.0[0].message, "price: sold out");
//! assert_eq!(errors.0[0].place.as_ref().map(|place| place.line), Some(4));
//! # Ok::<(), workbench::Errors>(())
//! ```
//!
//! A program has no files, environment, input or `exit` until it is given [`Grants`]. [`Limits`]
//! bound its time and memory, and [`FromValue`] lists the types that pass in and out.

pub mod bridge;
mod bundle;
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
mod native;
mod primitives;
mod read;
mod session;
mod steps;
mod testing;

pub use bundle::Bundle;
pub use confine::{Files, Grants};
pub use convert::{Arguments, Budget, FromValue, IntoValue, Procedure, Serde, Value};
pub use embed::{Exports, Printed};
pub use engine::{Engine, Errors, Options, Program};
pub use language::{Argument, IntoFunction, IntoMacro, Language, Module, PhraseEnd, View};
pub use native::Jit;
pub use session::{Session, Turn};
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

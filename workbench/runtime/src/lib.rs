//! Values, the collector, the bytecode compiler, the interpreter and the primitives on data.
//!
//! One rule keeps primitives simple: the collector runs only at the interpreter's safe
//! points, never while Rust code holds a [`Cx`]. A [`Value`] carries the lifetime of its
//! `Cx` as a brand, so it can neither outlive a collection nor stray into another machine.
//! To keep a value for longer, put it in a [`Root`] or in the slots of a [`Native`] object.
//!
//! Nothing here knows of macros or of any language.

mod code;
mod compiler;
mod context;
mod datum;
mod define;
mod equality;
mod error;
mod heap;
pub mod host;
mod machine;
pub mod path;
pub mod port;
pub mod primitives;
pub mod printer;
mod table;
mod value;
mod vm;

pub use code::{Link, Slot};
pub use context::Cx;
pub use define::{
    Arity, Constant, FromValue, Function, IntoStep, IntoValue, OrFalse, Param, Parameter,
    Primitive, Rest, Resume, ResumeValues, Step,
};
pub use error::{Error, Exn, Result};
pub use heap::Root;
pub use machine::Call;
pub use machine::tier;
pub use table::{Entry, Retention, Table};
pub use value::{
    Array, Boxed, Bytes, Callable, Element, FlVector, FxVector, Handle, Instance, Items, Keyword,
    List, MutablePair, Native, Object, Pair, Procedure, Property, Slots, Str, StructType, Sym,
    Value, Vector, View, WeakBox,
};
pub use vm::{Failure, Outcome, Place, Vm};
pub use wb_datum::Equivalence;
pub use wb_limits::Interrupt;

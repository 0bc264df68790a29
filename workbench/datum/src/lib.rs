//! Symbols, numbers and literal data, with their parsing and printing.
//!
//! This is the vocabulary that the front end and the runtime share. It knows nothing of
//! syntax objects or of the heap.

mod atom;
mod number;
mod part;
pub mod regexp;
mod span;
mod symbol;
mod symbol_map;
pub mod written;

pub use atom::{Atom, Opaque};
pub use number::{ArithmeticError, Number, NumberError, Rounding};
pub use part::{Equivalence, Part, Shape};
pub use regexp::RegexpLiteral;
pub use span::{SourceId, Span};
pub use symbol::Symbol;
pub use symbol_map::SymbolMap;

//! Sources, diagnostics and syntax objects, with the reader and the patterns that work on them.
//!
//! Nothing here knows what a name is bound to, or evaluates anything.

mod diagnostic;
mod object;
mod parse;
pub mod pattern;
mod pretty;
mod scope;
pub mod sexp;
mod source;

pub use diagnostic::{Blame, Details, Diagnostic, Label, Place, Report, Severity, closest_name};
pub use object::{Bracket, Items, Kind, Memo, Property, PropertyValue, Syntax, Tail, items_built};
pub use parse::{
    Checkpoint, Element, Lexeme, Mark, Operators, Parse, Parser, Precedence, Tree, TreeBuilder,
};
pub use pattern::embedded::ToSyntax;
pub use pattern::{Rules, Sequence};
pub use pretty::{pretty, pretty_excerpt};
pub use scope::{Scope, ScopeSet, ScopeTable, introduced_scopes, introducing};
pub use source::{Location, Position, Source, Sources};
pub use wb_datum::{
    Atom, Equivalence, Number, Opaque, Part, Shape, SourceId, Span, Symbol, symbol, written,
};

/// The stack that must remain for a recursion to go on where it is.
const STACK_MARGIN: usize = 256 << 10;

/// Runs one level of a recursion over the user's input, on more stack if little is left.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_MARGIN, 32 << 20, level)
}

//! Sources, diagnostics and syntax objects, with the reader and the patterns that work on them.
//!
//! Nothing here knows what a name is bound to, or evaluates anything.

mod deep;
mod diagnostic;
mod object;
mod parse;
pub mod pattern;
mod pretty;
mod scope;
pub mod sexp;
mod source;

pub use deep::{deep, walking};
pub use diagnostic::{Blame, Details, Diagnostic, Label, Place, Report, Severity, closest_name};
pub use object::{Bracket, Items, Kind, Memo, Property, PropertyValue, Syntax, Tail, items_held};
pub use parse::{
    Checkpoint, Element, Lexeme, Mark, Operators, Parse, Parser, Precedence, Tree, TreeBuilder,
    node,
};
pub use pattern::embedded::ToSyntax;
pub use pattern::{Rules, Sequence};
pub use pretty::{pretty, pretty_excerpt};
pub use scope::{Scope, ScopeSet, ScopeTable, introduced_scopes, introducing};
pub use source::{Coordinates, Location, Origin, Position, Source, Sources};
pub use wb_datum::{
    Atom, Equivalence, Number, Opaque, Part, Shape, SourceId, Span, Symbol, symbol, written,
};

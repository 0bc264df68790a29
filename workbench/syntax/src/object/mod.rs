//! Syntax objects: data that carry a place, properties and scopes.
//!
//! A [`Syntax`] is a shared node and a change of scopes that is still pending on it. Adding
//! a scope to a whole program therefore copies nothing: the change reaches each child when
//! that child is read.

mod context;
mod convert;
mod list;
mod memo;
mod print;
mod property;

use std::rc::Rc;

use context::Pending;
use list::Children;
pub use list::{Items, Tail, items_held};
pub use memo::Memo;
pub use property::{Property, PropertyValue};
use serde::{Deserialize, Serialize};
use wb_datum::{Atom, Number, Shape, Span, Symbol};

use crate::ScopeSet;

/// An immutable piece of a program, cheap to clone.
#[derive(Clone)]
pub struct Syntax {
    node: Rc<Node>,
    pending: Pending,
}

#[derive(Clone)]
struct Node {
    header: Header,
    body: Body,
}

#[derive(Clone, Default)]
struct Header {
    span: Span,
    scopes: ScopeSet,
    shift: i8,
    bracket: Bracket,
    original: bool,
    properties: Option<Rc<property::Entry>>,
}

#[derive(Clone)]
enum Body {
    Atom(Atom),
    List(list::List),
    Aggregate(Shape, Children),
}

/// What a syntax object holds.
#[derive(Clone, Copy, Debug)]
pub enum Kind<'a> {
    /// An identifier or a literal with nothing inside.
    Atom(&'a Atom),
    /// A datum with [`Syntax::items`]. A dotted list also has a [`Syntax::dotted_tail`].
    Compound(Shape),
}

/// The brackets that a list or vector was written with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bracket {
    /// `(` and `)`.
    #[default]
    Round,
    /// `[` and `]`.
    Square,
    /// `{` and `}`.
    Curly,
}

impl Syntax {
    #[inline]
    fn new(header: Header, body: Body) -> Syntax {
        Syntax { node: Rc::new(Node { header, body }), pending: Pending::NONE }
    }

    /// An identifier or a literal, with no place and no scopes.
    #[inline]
    pub fn atom(atom: Atom) -> Syntax {
        Syntax::new(Header::default(), Body::Atom(atom))
    }

    /// An identifier with no place and no scopes.
    #[inline]
    pub fn identifier(name: impl Into<Symbol>) -> Syntax {
        Syntax::atom(Atom::Symbol(name.into()))
    }

    /// A list or other compound datum, with no place and no scopes of its own.
    pub fn compound(shape: Shape, items: impl IntoIterator<Item = Syntax>) -> Syntax {
        match shape {
            Shape::List => Syntax::list(items),
            Shape::Dotted => Syntax::linked(items.into_iter().collect(), true),
            _ => {
                let items = Children::new(items.into_iter().collect());
                Syntax::new(Header::default(), Body::Aggregate(shape, items))
            }
        }
    }

    /// What this holds.
    #[inline]
    pub fn kind(&self) -> Kind<'_> {
        match &self.node.body {
            Body::Atom(atom) => Kind::Atom(atom),
            Body::List(list) if list.proper => Kind::Compound(Shape::List),
            Body::List(_) => Kind::Compound(Shape::Dotted),
            Body::Aggregate(shape, _) => Kind::Compound(*shape),
        }
    }

    /// The atom, if this holds one.
    #[inline]
    pub fn as_atom(&self) -> Option<&Atom> {
        match &self.node.body {
            Body::Atom(atom) => Some(atom),
            _ => None,
        }
    }

    /// The name, if this is an identifier.
    #[inline]
    pub fn symbol(&self) -> Option<Symbol> {
        match self.node.body {
            Body::Atom(Atom::Symbol(name)) => Some(name),
            _ => None,
        }
    }

    /// Whether this is an identifier.
    #[inline]
    pub fn is_identifier(&self) -> bool {
        self.symbol().is_some()
    }

    /// The name without its `#:`, if this is a keyword.
    #[inline]
    pub fn keyword(&self) -> Option<Symbol> {
        match self.node.body {
            Body::Atom(Atom::Keyword(name)) => Some(name),
            _ => None,
        }
    }

    /// The text, if this is a string literal.
    pub fn string(&self) -> Option<&str> {
        match self.as_atom()? {
            Atom::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value, if this is an exact integer that fits.
    pub fn integer(&self) -> Option<i64> {
        match self.as_atom()? {
            Atom::Number(Number::Int(value)) => Some(*value),
            _ => None,
        }
    }

    /// Whether this is the literal `#f`.
    pub fn is_false(&self) -> bool {
        matches!(self.as_atom(), Some(Atom::Bool(false)))
    }

    /// Where this was written.
    #[inline]
    pub fn span(&self) -> Span {
        self.node.header.span
    }

    /// The brackets that this was written with.
    pub fn bracket(&self) -> Bracket {
        self.node.header.bracket
    }

    /// Whether a reader made this, as opposed to a macro.
    pub fn is_original(&self) -> bool {
        self.node.header.original
    }

    /// Edits in place when nothing shares the node, as when it has just been made.
    #[inline]
    fn edit(mut self, change: impl FnOnce(&mut Header)) -> Syntax {
        change(&mut Rc::make_mut(&mut self.node).header);
        self
    }

    /// The same syntax at another place.
    #[inline]
    pub fn at(self, span: Span) -> Syntax {
        self.edit(|header| header.span = span)
    }

    /// The same syntax, marked as read from `span`.
    #[inline]
    pub fn read_at(self, span: Span) -> Syntax {
        self.edit(|header| (header.span, header.original) = (span, true))
    }

    /// The same syntax in other brackets.
    #[inline]
    pub fn with_bracket(self, bracket: Bracket) -> Syntax {
        self.edit(|header| header.bracket = bracket)
    }

    /// The same items, with the scopes, place, brackets and properties of `model`.
    #[inline]
    pub fn like(self, model: &Syntax) -> Syntax {
        let header = Header { scopes: model.scopes(), ..model.node.header.clone() };
        self.settled().edit(|own| *own = header)
    }

    /// Tells this object from all others that are alive, whatever scopes are pending on it.
    #[inline]
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.node).addr()
    }

    /// Whether the two are one object with the same scopes.
    pub fn is(&self, other: &Syntax) -> bool {
        Rc::ptr_eq(&self.node, &other.node) && self.pending == other.pending
    }
}

//! A shape for the trees of a language that checks them before it writes any code.
//!
//! A node is a list that a keyword heads, such as `(#:if test yes no)`. No program can bind a
//! keyword, so a node keeps its meaning under any scopes, and templates can hold it.

use wb_datum::{Atom, Span, Symbol};

use crate::Syntax;

/// The node `(#:tag part ...)`.
pub fn node(tag: &str, span: Span, parts: impl IntoIterator<Item = Syntax>) -> Syntax {
    let tag = Syntax::atom(Atom::Keyword(Symbol::new(tag)));
    Syntax::list([tag].into_iter().chain(parts)).at(span)
}

impl Syntax {
    /// The kind of [`node`] that this is, which is empty for any other syntax.
    #[inline]
    pub fn tag(&self) -> &'static str {
        self.head().and_then(|head| head.keyword()).map_or("", Symbol::as_str)
    }

    /// One part of a [`node`].
    ///
    /// # Panics
    /// If there are too few. A language's reader guarantees the shapes of its nodes.
    #[inline]
    pub fn part(&self, index: usize) -> Syntax {
        self.get(index + 1).expect("a node has all its parts")
    }

    /// The first `N` parts of a [`node`], as [`Syntax::part`] gives them.
    #[inline]
    pub fn parts<const N: usize>(&self) -> [Syntax; N] {
        std::array::from_fn(|index| self.part(index))
    }
}

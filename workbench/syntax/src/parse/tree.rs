//! The lossless tree of any language.
//!
//! Left recursion makes a tree as deep as its text is long, so nothing here recurses.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use rowan::{GreenNode, NodeOrToken, SyntaxKind};
use wb_datum::Symbol;

/// Nodes and tokens that spell out a whole source, comments and mistakes included.
///
/// It displays as an outline, with a line for each element.
pub struct Tree {
    /// Absent only while the tree is being dropped.
    pub(super) root: Option<GreenNode>,
    /// The name of each kind, by its number.
    pub(super) kinds: Vec<Symbol>,
}

/// A node or a token, as a walk meets it.
#[derive(Clone, Debug)]
pub struct Element<'a> {
    /// The name of its kind.
    pub kind: Symbol,
    /// Its offsets in the source.
    pub range: Range<usize>,
    /// The number of nodes around it.
    pub depth: usize,
    /// Its text, if it is a token.
    pub text: Option<&'a str>,
}

impl Tree {
    /// The rowan node for the whole source.
    pub fn green(&self) -> &GreenNode {
        self.root.as_ref().expect("the tree is not being dropped")
    }

    /// The name of a kind that occurs in the tree.
    pub fn kind_name(&self, kind: SyntaxKind) -> Symbol {
        self.kinds[usize::from(kind.0)]
    }

    /// Every element, each node before what it holds.
    pub fn elements(&self) -> impl Iterator<Item = Element<'_>> {
        let (mut ahead, mut offset) = (vec![(NodeOrToken::Node(&**self.green()), 0)], 0);
        std::iter::from_fn(move || {
            let (element, depth) = ahead.pop()?;
            let start = offset;
            let (kind, length, text) = match element {
                NodeOrToken::Node(node) => {
                    ahead.extend(node.children().rev().map(|child| (child, depth + 1)));
                    (node.kind(), node.text_len(), None)
                }
                NodeOrToken::Token(token) => {
                    offset += token.text().len();
                    (token.kind(), token.text_len(), Some(token.text()))
                }
            };
            let range = start..start + usize::from(length);
            Some(Element { kind: self.kind_name(kind), range, depth, text })
        })
    }

    /// Every token, in order. Their texts add up to the source.
    pub fn tokens(&self) -> impl Iterator<Item = Element<'_>> {
        self.elements().filter(|element| element.text.is_some())
    }
}

impl Display for Element<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{:?}", self.kind, self.range)?;
        self.text.map_or(Ok(()), |text| write!(f, " {text:?}"))
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        /// Deeper elements are numbered, which keeps the outline linear in size.
        const DEEPEST: usize = 40;
        self.elements().try_for_each(|element| {
            write!(f, "{:1$}", "", 2 * element.depth.min(DEEPEST))?;
            if element.depth > DEEPEST {
                write!(f, "[{}] ", element.depth)?;
            }
            writeln!(f, "{element}")
        })
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        // Each node's children are held here while it goes, so its drop stops at them.
        let mut ahead = Vec::from_iter(self.root.take());
        while let Some(node) = ahead.pop() {
            ahead.extend(node.children().filter_map(NodeOrToken::into_node).map(ToOwned::to_owned));
        }
    }
}

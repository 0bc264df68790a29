//! Builds a lossless tree from the bottom up.

use rowan::{GreenNode, GreenToken, NodeOrToken, SyntaxKind};
use rustc_hash::FxHashMap;
use wb_datum::Symbol;

use super::Tree;
use crate::Source;

/// Takes tokens in order, and wraps the latest of them in nodes.
///
/// It does nothing unless the source [wants a tree](Source::wants_tree), so a reader can
/// call it without asking.
#[derive(Default)]
pub struct TreeBuilder<'s>(Option<Box<Growing<'s>>>);

#[derive(Default)]
struct Growing<'s> {
    text: &'s str,
    offset: usize,
    /// The elements that have no parent yet.
    orphans: Vec<NodeOrToken<GreenNode, GreenToken>>,
    /// How many of the last orphans are trivia.
    trailing: usize,
    kinds: Vec<Symbol>,
    numbers: FxHashMap<Symbol, SyntaxKind>,
    tokens: FxHashMap<(SyntaxKind, &'s str), GreenToken>,
}

/// The place at which a node will turn out to have started.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint(u32);

impl<'s> TreeBuilder<'s> {
    /// A builder at the start of the body. What precedes that is one `Lang` token.
    pub fn new(source: &'s Source) -> TreeBuilder<'s> {
        let growing = || Box::new(Growing { text: source.text(), ..Growing::default() });
        let mut builder = TreeBuilder(source.wants_tree().then(growing));
        builder.token("Lang", source.start());
        builder
    }

    /// Whether a tree is being built.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.0.is_some()
    }

    /// Makes a token of the text from the previous token up to `end`, if there is any.
    #[inline]
    pub fn token(&mut self, kind: impl Into<Symbol>, end: usize) {
        if let Some(tree) = &mut self.0 {
            tree.token(kind.into(), end);
        }
    }

    /// Accounts for text that a scanner skipped, up to `end`: `Whitespace`, and a `Comment`
    /// for whatever else is on each line.
    #[inline]
    pub fn trivia(&mut self, end: usize) {
        if let Some(tree) = &mut self.0 {
            tree.trivia(end);
        }
    }

    /// The present place, for [`TreeBuilder::node`].
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.0.as_ref().map_or(0, |tree| tree.orphans.len() as u32))
    }

    /// Wraps all that came after `start` in a node, less any trivia at the end. A checkpoint
    /// can be used again, to wrap that node and what follows it.
    #[inline]
    pub fn node(&mut self, start: Checkpoint, kind: impl Into<Symbol>) {
        if let Some(tree) = &mut self.0 {
            tree.node(start, kind.into());
        }
    }

    /// The tree, under a `Module` node. Text that remains is taken for trivia.
    pub fn finish(self) -> Option<Tree> {
        let mut tree = self.0?;
        tree.trivia(tree.text.len());
        let root = GreenNode::new(tree.number("Module".into()), tree.orphans);
        Some(Tree { root: Some(root), kinds: tree.kinds })
    }
}

impl Growing<'_> {
    fn number(&mut self, kind: Symbol) -> SyntaxKind {
        *self.numbers.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            // rowan has room for 65,536 kinds. Any beyond share the last name.
            SyntaxKind(u16::try_from(self.kinds.len() - 1).unwrap_or(u16::MAX))
        })
    }

    fn token(&mut self, kind: Symbol, end: usize) {
        if end > self.offset {
            let (kind, text) = (self.number(kind), &self.text[self.offset..end]);
            let token = self.tokens.entry((kind, text));
            self.orphans.push(token.or_insert_with(|| GreenToken::new(kind, text)).clone().into());
            (self.offset, self.trailing) = (end, 0);
        }
    }

    fn trivia(&mut self, end: usize) {
        let significant = self.orphans.len() - self.trailing;
        while self.offset < end {
            let rest = self.text[self.offset..end].trim_start();
            let comment = rest.lines().next().unwrap_or_default().trim_end();
            self.token("Whitespace".into(), end - rest.len());
            self.token("Comment".into(), self.offset + comment.len());
        }
        self.trailing = self.orphans.len() - significant;
    }

    fn node(&mut self, start: Checkpoint, kind: Symbol) {
        let (kind, start, end) = (self.number(kind), start.0 as usize, self.orphans.len());
        if start < end - self.trailing {
            let node = GreenNode::new(kind, self.orphans.drain(start..end - self.trailing));
            self.orphans.insert(start, node.into());
        }
    }
}

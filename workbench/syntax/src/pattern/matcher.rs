//! Matches syntax against a compiled pattern.
//!
//! A list has at most one ellipsis, so its length decides which pattern each item meets, and
//! nothing backtracks. A failure is explained only on request, by matching again.

use std::mem::take;

use smallvec::{SmallVec, smallvec};
use wb_datum::Shape;

use super::shape::{Compound, Node, Repeat};
use super::{Capture, Captures, Class, Compare, NodeId, Pattern};
use crate::{Items, Kind, Syntax, deep, introduced_scopes};

/// Why a match failed.
pub(super) struct Failure {
    /// The index of each item on the way to the culprit, innermost first.
    pub path: Vec<usize>,
    pub culprit: Syntax,
    pub expected: Expected,
}

pub(super) enum Expected {
    /// The culprit does not match this node.
    Node(NodeId),
    /// The culprit ends before anything matches this node.
    More(NodeId),
    /// The culprit is one term too many.
    End,
    /// The culprit follows a dot.
    NoDot,
}

impl Pattern {
    /// What each variable captures, if `input` matches.
    #[inline]
    pub fn matches(&self, input: &Syntax, compare: &mut Compare<'_>) -> Option<Captures> {
        let mut matcher = self.matcher(compare, false);
        matcher.node(self.nodes.len() - 1, input.clone()).then(|| {
            super::note_match(input, &self.text);
            matcher.captures
        })
    }

    /// The first fault in `input`, from left to right.
    pub(super) fn failure(&self, input: &Syntax, compare: &mut Compare<'_>) -> Option<Failure> {
        let mut matcher = self.matcher(compare, true);
        matcher.node(self.nodes.len() - 1, input.clone());
        matcher.failure
    }

    #[inline]
    fn matcher<'a, 'c>(&'a self, compare: &'a mut Compare<'c>, explains: bool) -> Matcher<'a, 'c> {
        let captures = smallvec![Capture::Absent; self.variables().len()];
        Matcher { nodes: &self.nodes, compare, captures, explains, failure: None }
    }
}

struct Matcher<'a, 'c> {
    nodes: &'a [Node],
    compare: &'a mut Compare<'c>,
    captures: Captures,
    explains: bool,
    failure: Option<Failure>,
}

/// The items of a compound term that are still to be matched.
struct Cursor<'a> {
    whole: &'a Syntax,
    items: Items<'a>,
    index: usize,
    len: usize,
}

impl Matcher<'_, '_> {
    #[inline]
    fn fail(&mut self, culprit: &Syntax, expected: Expected) -> bool {
        if self.explains {
            self.failure = Some(Failure { path: Vec::new(), culprit: culprit.clone(), expected });
        }
        false
    }

    /// Notes that the failure is in item number `index`.
    #[inline]
    fn within(&mut self, index: usize) -> bool {
        if let Some(failure) = &mut self.failure {
            failure.path.push(index);
        }
        false
    }

    #[inline]
    fn node(&mut self, id: NodeId, term: Syntax) -> bool {
        let matches = match &self.nodes[id] {
            Node::Term(class, Some(slot)) if class.admits(&term) => {
                self.captures[*slot] = Capture::One(term);
                return true;
            }
            Node::Term(class, _) => class.admits(&term),
            Node::Datum(datum) => term.same_datum(datum),
            Node::Literal(literal) => {
                term.is_identifier()
                    && (self.compare)(&term, &literal.add_scopes(introduced_scopes()))
            }
            Node::Compound(compound) => match compound.items_in(&term) {
                Some(len) => return deep(|| self.compound(compound, &term, len)),
                None => false,
            },
        };
        matches || self.fail(&term, Expected::Node(id))
    }

    fn compound(&mut self, compound: &Compound, whole: &Syntax, len: usize) -> bool {
        let Compound { before, repeat, after, tail, .. } = compound;
        let fixed = before.len() + after.len();
        let is_dotted = matches!(whole.kind(), Kind::Compound(Shape::Dotted));
        let is_open = repeat.is_some() || tail.is_some();
        if !self.explains && (len < fixed || (len > fixed && !is_open)) {
            return false;
        }
        let cursor = &mut Cursor { whole, items: whole.items(), index: 0, len };
        let fits = before.iter().all(|&id| self.next(id, cursor))
            && repeat.as_ref().is_none_or(|repeat| {
                self.repeat(repeat, len.saturating_sub(fixed).max(repeat.at_least), cursor)
            })
            && after.iter().all(|&id| self.next(id, cursor));
        if !fits {
            return false;
        }
        let index = cursor.index;
        let ends = match tail {
            Some(tail) => self.node(*tail, whole.skip(index)),
            None if index < len => self.fail(&cursor.items.next().expect("counted"), Expected::End),
            None => !is_dotted || self.fail(&whole.skip(len), Expected::NoDot),
        };
        ends || self.within(index)
    }

    #[inline]
    fn next(&mut self, id: NodeId, cursor: &mut Cursor<'_>) -> bool {
        let matches = match cursor.items.next().filter(|_| cursor.index < cursor.len) {
            Some(item) => self.node(id, item),
            None => self.fail(cursor.whole, Expected::More(id)),
        };
        cursor.index += 1;
        matches || self.within(cursor.index - 1)
    }

    fn repeat(&mut self, repeat: &Repeat, count: usize, cursor: &mut Cursor<'_>) -> bool {
        let start = cursor.index;
        if let Node::Term(class, slot) = self.nodes[repeat.node]
            && start + count == cursor.len
            && cursor.whole.is_list()
        {
            if class == Class::Any {
                cursor.index = cursor.len;
            } else if !(0..count).all(|_| self.next(repeat.node, cursor)) {
                return false;
            }
            if let Some(slot) = slot {
                self.captures[slot] = Capture::Rest(cursor.whole.clone(), start as u32);
            }
            return true;
        }
        let mut rows = SmallVec::<[Capture; 16]>::new();
        for _ in 0..count {
            if !self.next(repeat.node, cursor) {
                return false;
            }
            rows.extend(self.captures[repeat.slots.clone()].iter_mut().map(take));
        }
        let width = repeat.slots.len();
        for (column, capture) in self.captures[repeat.slots.clone()].iter_mut().enumerate() {
            let cells = (0..count).map(|row| take(&mut rows[row * width + column]));
            *capture = Capture::Many(cells.collect());
        }
        true
    }
}

impl Compound {
    /// How many items `term` offers, if it has the right shape.
    #[inline]
    fn items_in(&self, term: &Syntax) -> Option<usize> {
        match term.kind() {
            Kind::Compound(Shape::Dotted) if self.shape == Shape::List => Some(term.len()),
            Kind::Compound(shape) if shape == self.shape => Some(term.len()),
            // To `(item ... . tail)`, any other term is all tail.
            _ => (self.tail.is_some() && self.before.is_empty()).then_some(0),
        }
    }
}

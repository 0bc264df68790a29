//! All the readings of some tokens, with their common parts shared.
//!
//! Each node has a list of readings, and each reading at most two children. A phrase is read as
//! the whole of some production. The rest of a production is read as its next element and the
//! rest after that.

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use super::ambiguity;
use super::bnf::Bnf;
use super::stack::{Move, SHIFT, Stack};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(NonZeroU32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label {
    Token,
    /// Something from the plain stack, whose moves have been made already.
    Settled,
    /// A phrase of this nonterminal.
    Phrase(u32),
    /// What a production matches from this item on.
    Rest(u32),
}

pub struct Node {
    pub label: Label,
    /// The tokens that it covers.
    pub start: u32,
    pub end: u32,
    /// An index into `Forest::readings`.
    newest: Option<u32>,
    pub verdict: Verdict,
    /// Once it is decided, the number of open rules from here down to its last token.
    pub last_depth: u32,
}

impl Node {
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    pub element: Option<NodeId>,
    pub rest: NodeId,
}

impl Reading {
    pub fn children(self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.element.into_iter().chain([self.rest])
    }
}

/// How far the choice among a node's readings has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Unseen,
    Deliberating,
    /// When this many nodes had been decided, every reading led back into a cycle.
    Postponed(u32),
    /// The best reading and some other, by index. A leaf has neither.
    Decided(Option<u32>, Option<u32>),
}

#[derive(Default)]
pub struct Forest {
    nodes: Vec<Node>,
    /// Each with the index of the one before it in its node's list.
    readings: Vec<(Reading, Option<NonZeroU32>)>,
}

impl Forest {
    /// The numbers of nodes and of readings.
    pub fn size(&self) -> (usize, usize) {
        (self.nodes.len(), self.readings.len())
    }

    pub fn truncate(&mut self, (nodes, readings): (usize, usize)) {
        self.nodes.truncate(nodes);
        self.readings.truncate(readings);
    }

    pub fn add(&mut self, label: Label, start: u32, end: u32) -> NodeId {
        let id = NodeId(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32));
        self.nodes.push(Node {
            label,
            start,
            end,
            newest: None,
            verdict: Verdict::Unseen,
            last_depth: 0,
        });
        id
    }

    pub fn add_reading(&mut self, node: NodeId, element: Option<NodeId>, rest: NodeId) {
        let index = self.readings.len() as u32;
        let older = self[node].newest.replace(index);
        self.readings.push((Reading { element, rest }, older.and_then(|i| NonZeroU32::new(i + 1))));
    }

    /// A node for what `moves` have matched on the plain stack.
    ///
    /// Only an empty phrase keeps its structure. Any other lies at different depths in readings
    /// that would need to look inside it, and depth is compared first.
    pub fn add_settled(&mut self, bnf: &Bnf, start: u32, end: u32, moves: &[Move]) -> NodeId {
        let settled = self.add(Label::Settled, start, end);
        let mut phrases = Vec::new();
        for &production in moves.iter().take_while(|_| start == end) {
            let production = &bnf.productions[production as usize];
            let last = production.first + production.length;
            let mut rest = self.add(Label::Rest(last as u32), start, end);
            for item in (production.first..last).rev() {
                let longer = self.add(Label::Rest(item as u32), start, end);
                self.add_reading(longer, phrases.pop(), std::mem::replace(&mut rest, longer));
            }
            phrases.push(self.add(Label::Phrase(production.nonterminal as u32), start, end));
            self.add_reading(phrases[phrases.len() - 1], None, rest);
        }
        if let Some(phrase) = phrases.pop() {
            self.add_reading(settled, None, phrase);
        }
        settled
    }

    pub fn newest_reading(&self, node: NodeId) -> Option<u32> {
        self[node].newest
    }

    pub fn older_reading(&self, index: u32) -> Option<u32> {
        self.readings[index as usize].1.map(|older| older.get() - 1)
    }

    pub fn reading(&self, index: u32) -> Reading {
        self.readings[index as usize].0
    }

    /// The reading that was chosen for `node`, unless it is a leaf.
    pub fn best(&self, node: NodeId) -> Option<Reading> {
        match self[node].verdict {
            Verdict::Decided(best, _) => best.map(|index| self.reading(index)),
            _ => None,
        }
    }

    /// Makes the moves of the tree chosen for `root`, and notes where there was a choice.
    pub fn replay(&self, bnf: &Bnf, root: NodeId, stack: &mut Stack) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            match (self[node].label, self.best(node)) {
                (Label::Settled, _) => {}
                (_, Some(reading)) => {
                    if let Verdict::Decided(Some(best), Some(other)) = self[node].verdict {
                        let readings = [best, other].map(|index| self.reading(index));
                        ambiguity::note(self, bnf, node, readings, &mut stack.ambiguities);
                    }
                    pending.extend(reading.children().rev());
                }
                (Label::Rest(end), None) => {
                    stack.moves.push(bnf.positions[end as usize].production as Move);
                }
                (_, None) => stack.moves.push(SHIFT),
            }
        }
    }
}

impl Index<NodeId> for Forest {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0.get() as usize - 1]
    }
}

impl IndexMut<NodeId> for Forest {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0.get() as usize - 1]
    }
}

//! Chooses one tree from a forest.
//!
//! A rule is *open* if it can reach recursion or unbounded repetition, and a token's depth is
//! the number of open rules above it. Of two trees, the one whose last token is shallower wins,
//! then the token before it, and so on: `(1 + 2) + 3` beats `1 + (2 + 3)` because of the `3`. If
//! all depths agree, the winner is the tree that left-to-right backtracking would find first.
//!
//! Both orders respect substitution, so the best reading of a node is made of its children's
//! best. A comparison skips the nodes that both sides share, and so costs only as much as
//! they differ.

use smallvec::SmallVec;
use std::cmp::Ordering;
use wb_syntax::deep;

use super::forest::{Forest, Label, NodeId, Reading, Verdict};
use super::table::Table;

impl Forest {
    /// Decides `root` and everything below it.
    pub fn choose(&mut self, table: &Table, root: NodeId) {
        let (depths, choices) = Default::default();
        Judge { forest: self, table, decided: 0, depths, choices }.decide(root);
    }
}

struct Judge<'a> {
    forest: &'a mut Forest,
    table: &'a Table,
    decided: u32,
    /// For each side, the nodes still to compare with their depths, the rightmost on top.
    depths: [Vec<(NodeId, u32)>; 2],
    /// For each side, what is still to compare, the leftmost on top.
    choices: [Vec<Pending>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pending {
    Node(NodeId),
    Choice(u32),
}

impl Judge<'_> {
    /// Returns whether `node` has a reading that contains no node now being decided.
    fn decide(&mut self, node: NodeId) -> bool {
        match self.forest[node].verdict {
            Verdict::Decided(..) => true,
            Verdict::Deliberating => false,
            Verdict::Postponed(when) if when == self.decided => false,
            _ => deep(|| self.deliberate(node)),
        }
    }

    fn deliberate(&mut self, node: NodeId) -> bool {
        self.forest[node].verdict = Verdict::Deliberating;
        let mut candidates = SmallVec::<[(u32, u32); 4]>::new();
        let mut next = self.forest.newest_reading(node);
        let is_leaf = next.is_none();
        while let Some(index) = next {
            next = self.forest.older_reading(index);
            let reading = self.forest.reading(index);
            if reading.children().all(|child| self.decide(child)) {
                let last = reading.children().rfind(|&child| !self.forest[child].is_empty());
                candidates.push((index, last.map_or(0, |last| self.forest[last].last_depth)));
            }
        }
        // The last token alone rules out most readings, and its depth is at hand.
        let least = candidates.iter().map(|&(_, depth)| depth).min().unwrap_or(0);
        self.forest[node].last_depth =
            least + u32::from(is_open(self.table, self.forest[node].label));
        let (mut best, mut other) = (None, None);
        for (index, depth) in candidates {
            let wins = depth == least && best.is_none_or(|best| self.beats(index, best));
            other = if wins { best.replace(index).or(other) } else { Some(index) };
        }
        let found = is_leaf || best.is_some();
        self.decided += u32::from(found);
        self.forest[node].verdict =
            if found { Verdict::Decided(best, other) } else { Verdict::Postponed(self.decided) };
        found
    }

    fn beats(&mut self, challenger: u32, holder: u32) -> bool {
        let sides = [challenger, holder].map(|index| self.forest.reading(index));
        self.by_depth(sides).then_with(|| self.by_choices(sides)).is_lt()
    }

    fn by_depth(&mut self, sides: [Reading; 2]) -> Ordering {
        let forest = &*self.forest;
        let push = |stack: &mut Vec<_>, reading: Reading, depth: u32| {
            let with_tokens = reading.children().filter(|&child| !forest[child].is_empty());
            stack.extend(with_tokens.map(|child| (child, depth)));
        };
        for (stack, reading) in self.depths.iter_mut().zip(sides) {
            stack.clear();
            push(stack, reading, 0);
        }
        while let [Some(&left), Some(&right)] = self.depths.each_ref().map(|stack| stack.last()) {
            if left.0 == right.0 {
                if left.1 != right.1 {
                    return left.1.cmp(&right.1);
                }
                self.depths.iter_mut().for_each(|stack| stack.truncate(stack.len() - 1));
                continue;
            }
            let side = usize::from(breadth(forest, right.0) > breadth(forest, left.0));
            let (node, depth) = [left, right][side];
            self.depths[side].pop();
            let open = is_open(self.table, forest[node].label);
            if let Some(reading) = forest.best(node) {
                push(&mut self.depths[side], reading, depth + u32::from(open));
            }
        }
        Ordering::Equal
    }

    fn by_choices(&mut self, sides: [Reading; 2]) -> Ordering {
        let forest = &*self.forest;
        let push = |stack: &mut Vec<_>, reading: Reading| {
            stack.extend(reading.children().rev().map(Pending::Node));
        };
        for (stack, reading) in self.choices.iter_mut().zip(sides) {
            stack.clear();
            push(stack, reading);
        }
        while let [Some(&left), Some(&right)] = self.choices.each_ref().map(|stack| stack.last()) {
            let (side, node) = match (left, right) {
                _ if left == right => {
                    self.choices.iter_mut().for_each(|stack| stack.truncate(stack.len() - 1));
                    continue;
                }
                (Pending::Choice(left), Pending::Choice(right)) => return left.cmp(&right),
                (Pending::Node(l), Pending::Node(r)) if breadth(forest, r) > breadth(forest, l) => {
                    (1, r)
                }
                (Pending::Node(node), _) => (0, node),
                (_, Pending::Node(node)) => (1, node),
            };
            let stack = &mut self.choices[side];
            stack.pop();
            if let Some(reading) = forest.best(node) {
                push(stack, reading);
            }
            if let Label::Rest(item) = forest[node].label {
                let choices = &self.table.bnf.positions[item as usize].choices;
                stack.extend(choices.iter().rev().map(|&choice| Pending::Choice(choice)));
            }
        }
        Ordering::Equal
    }
}

/// Orders two nodes so that the one which may contain the other is greater, and is opened first.
fn breadth(forest: &Forest, id: NodeId) -> impl Ord {
    let node = &forest[id];
    (!matches!(node.label, Label::Token | Label::Settled), node.end - node.start, id)
}

fn is_open(table: &Table, label: Label) -> bool {
    let Label::Phrase(nonterminal) = label else { return false };
    table.bnf.is_rule(nonterminal as usize) && table.analysis.open[nonterminal as usize]
}

//! What can be known about a grammar without any input.

use fixedbitset::FixedBitSet;
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

use super::TokenKind;
use super::bnf::{Bnf, Element, Item};

/// A graph whose nodes are the nonterminals.
type Graph = DiGraph<(), ()>;

/// Facts about each nonterminal.
pub struct Analysis {
    /// An edge for each use of one nonterminal by another.
    uses: Graph,
    /// The length of its shortest phrase, and the first item of a production that gives it.
    shortest: Vec<Option<(u64, Item)>>,
    /// The tokens that its phrases can begin with.
    first: Vec<FixedBitSet>,
    /// Whether it can reach recursion or unbounded repetition.
    pub open: Vec<bool>,
    /// Whether a parser could go on reducing for ever without taking a token.
    pub can_spin: bool,
    /// A rule that has no phrases, and not merely because it needs another such rule.
    pub endless: Option<usize>,
}

impl Analysis {
    pub fn new(bnf: &Bnf) -> Analysis {
        let count = bnf.nonterminals.len();
        let mut analysis = Analysis {
            uses: graph(bnf, |_| true),
            shortest: vec![None; count],
            first: vec![FixedBitSet::with_capacity(bnf.kinds()); count],
            open: vec![false; count],
            can_spin: false,
            endless: None,
        };
        // Components come after those they use, so each needs a fixed point only of its own.
        for component in kosaraju_scc(&analysis.uses) {
            while component.iter().fold(false, |any, n| analysis.improve(bnf, n.index()) | any) {}
            let mut used = component.iter().flat_map(|&node| analysis.uses.neighbors(node));
            let open = used.any(|node| analysis.open[node.index()] || node == component[0]);
            component.iter().for_each(|node| analysis.open[node.index()] = open);

            let endless = component.iter().filter(|node| analysis.shortest[node.index()].is_none());
            let endless = endless.map(|node| bnf.nonterminals[node.index()].rule).min();
            analysis.endless = analysis.endless.or(endless);
        }
        analysis.can_spin = analysis.has_cycle_or_hidden_left_recursion(bnf);
        analysis
    }

    /// Brings the facts about `nonterminal` up to date, and says whether they changed.
    fn improve(&mut self, bnf: &Bnf, nonterminal: usize) -> bool {
        let mut first = self.first[nonterminal].clone();
        let mut changed = false;
        for item in bnf.beginnings(nonterminal) {
            self.add_first(bnf, item, &mut first);
            if let Some(length) = self.shortest_length(bnf, item)
                && self.shortest[nonterminal].is_none_or(|(best, _)| length < best)
            {
                (self.shortest[nonterminal], changed) = (Some((length, item)), true);
            }
        }
        changed |= first != self.first[nonterminal];
        self.first[nonterminal] = first;
        changed
    }

    /// The fewest tokens that take `item` to the end of its production.
    pub fn shortest_length(&self, bnf: &Bnf, item: Item) -> Option<u64> {
        bnf.rest(item).try_fold(0, |sum: u64, element| match element {
            Element::Token(_) => Some(sum.saturating_add(1)),
            Element::Nonterminal(inner) => Some(sum.saturating_add(self.shortest[inner]?.0)),
        })
    }

    /// Appends those tokens to `phrase`.
    pub fn add_shortest(&self, bnf: &Bnf, item: Item, phrase: &mut Vec<TokenKind>) {
        let mut pending = vec![item];
        while let Some(item) = pending.pop() {
            let Some(element) = bnf.positions[item].next else { continue };
            pending.push(item + 1);
            match element {
                Element::Token(kind) => phrase.push(kind),
                Element::Nonterminal(inner) => {
                    pending.extend(self.shortest[inner].filter(|s| s.0 > 0).map(|s| s.1));
                }
            }
        }
    }

    fn is_nullable(&self, element: Element) -> bool {
        matches!(element, Element::Nonterminal(n) if matches!(self.shortest[n], Some((0, _))))
    }

    /// Adds the tokens that can come first from `item` on. Returns whether none need come.
    pub fn add_first(&self, bnf: &Bnf, item: Item, tokens: &mut FixedBitSet) -> bool {
        bnf.rest(item).all(|element| {
            match element {
                Element::Token(kind) => tokens.insert(kind.index()),
                Element::Nonterminal(inner) => tokens.union_with(&self.first[inner]),
            }
            self.is_nullable(element)
        })
    }

    /// Whether a rule can derive itself alone, or itself after something empty.
    fn has_cycle_or_hidden_left_recursion(&self, bnf: &Bnf) -> bool {
        let mut leads = vec![false; bnf.positions.len()];
        for production in &bnf.productions {
            let empties = bnf.rest(production.first).take_while(|&e| self.is_nullable(e)).count();
            leads[production.first..=production.first + empties].fill(true);
        }
        let alone = |item| leads[item] && self.shortest_length(bnf, item + 1) == Some(0);
        if toposort(&graph(bnf, alone), None).is_err() {
            return true;
        }
        let mut component = vec![0; bnf.nonterminals.len()];
        for (index, members) in kosaraju_scc(&graph(bnf, |item| leads[item])).iter().enumerate() {
            members.iter().for_each(|node| component[node.index()] = index);
        }
        uses(bnf).any(|(item, user, used)| {
            leads[item] && item > bnf.production(item).first && component[user] == component[used]
        })
    }

    /// The rules that no phrase of `start` can contain.
    pub fn unreachable_rules(&self, bnf: &Bnf, start: usize) -> Vec<usize> {
        let reached = Dfs::new(&self.uses, NodeIndex::new(start)).iter(&self.uses);
        let reached: FixedBitSet = reached.map(NodeIndex::index).collect();
        (0..bnf.rules.len()).filter(|&rule| !reached.contains(rule)).collect()
    }
}

/// Each item that is before a nonterminal, with the nonterminal it is in and that one.
pub fn uses(bnf: &Bnf) -> impl Iterator<Item = (Item, usize, usize)> {
    bnf.positions.iter().enumerate().filter_map(|(item, position)| match position.next {
        Some(Element::Nonterminal(used)) => Some((item, bnf.production(item).nonterminal, used)),
        _ => None,
    })
}

/// The graph of the uses at the items that are `wanted`.
fn graph(bnf: &Bnf, wanted: impl Fn(Item) -> bool) -> Graph {
    let mut graph = Graph::new();
    let nodes: Vec<_> = bnf.nonterminals.iter().map(|_| graph.add_node(())).collect();
    for (_, user, used) in uses(bnf).filter(|&(item, ..)| wanted(item)) {
        graph.add_edge(nodes[user], nodes[used], ());
    }
    graph
}

//! Finds which failures got furthest.
//!
//! The paths to all places are merged into a tree, in which two attempts that took the same
//! steps share a node. The furthest node is reached by always taking the greatest step.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::input::{Cursor, Input, Progress};
use crate::macros::parse::program::Rank;

const ROOT: usize = 0;

/// The paths to the places of an [`Input`], less some kinds of step.
pub struct Paths {
    /// The parent and the last step of each node. A parent precedes its children.
    nodes: Vec<(usize, Progress)>,
    children: FxHashMap<(usize, Progress), usize>,
    /// For each place, its node and the items that were behind when it was reached.
    places: Vec<(usize, usize)>,
}

impl Paths {
    /// Paths that ignore the ranks that `counts` refuses.
    pub fn new(input: &Input, counts: impl Fn(Rank) -> bool) -> Paths {
        let (nodes, places) = (vec![(ROOT, Progress::Head)], vec![(ROOT, 0)]);
        let mut paths = Paths { nodes, children: FxHashMap::default(), places };
        for (from, step, skipped) in input.arrivals() {
            let from = paths.node(from);
            let step =
                step.filter(|&step| !matches!(step, Progress::Ranked(rank) if !counts(rank)));
            let node = step.map_or(from, |step| paths.child(from, step));
            paths.places.push((node, skipped));
        }
        paths
    }

    /// A number that two cursors share if the same steps lead to both.
    pub fn node(&mut self, cursor: Cursor) -> usize {
        let (node, skipped) = self.places[cursor.place];
        match (cursor.skip - skipped, self.nodes[node]) {
            (0, _) => node,
            (count, (parent, Progress::Tail(earlier))) => {
                self.child(parent, Progress::Tail(earlier + count))
            }
            (count, _) => self.child(node, Progress::Tail(count)),
        }
    }

    fn child(&mut self, parent: usize, step: Progress) -> usize {
        *self.children.entry((parent, step)).or_insert_with(|| {
            self.nodes.push((parent, step));
            self.nodes.len() - 1
        })
    }

    /// Each node but the root that is on the way to one of `ends`, with its parent and step.
    fn leading_to(&self, ends: impl Iterator<Item = usize>) -> Vec<(usize, usize, Progress)> {
        let mut leads = vec![false; self.nodes.len()];
        ends.for_each(|end| leads[end] = true);
        let mut found = Vec::new();
        for (node, &(parent, step)) in self.nodes.iter().enumerate().skip(1).rev() {
            if leads[node] {
                leads[parent] = true;
                found.push((node, parent, step));
            }
        }
        found.reverse();
        found
    }
}

/// How far one branch from a node goes. A greater one goes further.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Step(Progress),
    /// To a side condition after this many items, which is about all the items that follow.
    Post(Reverse<usize>),
}

/// For each of `cursors`, whether none got further.
pub fn furthest(input: &Input, cursors: &[Cursor]) -> Vec<bool> {
    let mut paths = Paths::new(input, |rank| rank == Rank::Post);
    let standing = cursors.iter().zip(in_latest_conjuncts(input, cursors));
    let ends: Vec<_> =
        standing.map(|(&cursor, stands)| stands.then(|| paths.node(cursor))).collect();
    let mut greatest = vec![None; paths.nodes.len()];
    for (node, parent, step) in paths.leading_to(ends.iter().flatten().copied()).into_iter().rev() {
        let reach = match (step, greatest[node]) {
            (Progress::Ranked(_), _) => Reach::Post(Reverse(0)),
            (Progress::Tail(count), Some((Reach::Post(_), _))) => Reach::Post(Reverse(count)),
            _ => Reach::Step(step),
        };
        greatest[parent] = greatest[parent].max(Some((reach, node)));
    }
    let best = std::iter::successors(Some(ROOT), |&node| Some(greatest[node]?.1)).last();
    ends.into_iter().map(|end| end == best).collect()
}

/// For each of `cursors`, whether no other got to a later conjunct of the same group.
fn in_latest_conjuncts(input: &Input, cursors: &[Cursor]) -> Vec<bool> {
    let mut paths = Paths::new(input, |_| true);
    let ends: Vec<_> = cursors.iter().map(|&cursor| paths.node(cursor)).collect();
    let nodes = paths.leading_to(ends.iter().copied());
    let conjunct = |parent, step| match step {
        Progress::Ranked(Rank::Conjunct { group, index }) => Some(((parent, group), index)),
        _ => None,
    };
    let mut latest = FxHashMap::default();
    for (group, index) in nodes.iter().filter_map(|&(_, parent, step)| conjunct(parent, step)) {
        latest.entry(group).and_modify(|known| *known = index.max(*known)).or_insert(index);
    }
    let mut stands = vec![true; paths.nodes.len()];
    for (node, parent, step) in nodes {
        stands[node] = stands[parent]
            && conjunct(parent, step).is_none_or(|(group, index)| latest[&group] == index);
    }
    ends.into_iter().map(|end| stands[end]).collect()
}

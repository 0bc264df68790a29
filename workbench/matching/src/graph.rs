//! The decision graph: the naive matcher without the tests whose answers are known.
//!
//! A pure decision tree can be exponentially larger than its patterns. Here a test is copied
//! for only a few states of knowledge. When more reach it, they go on together with what they
//! all know, and may repeat a test. The graph is therefore linear in the patterns.

use crate::Vocabulary;
use crate::knowledge::{Frontier, Path};
use crate::matcher::{Matcher, Position, Step};

/// The most copies of one test.
const COPIES: usize = 3;
/// The most paths that are kept apart at one step.
const PATHS: usize = 64;
/// The most facts that one path remembers.
const FACTS: usize = 32;

/// A copy of a step. Edges lead only to later vertices, and the first vertex is the entry.
pub(crate) struct Vertex {
    pub step: Position,
    /// Where to go on success, and on failure.
    pub next: [Option<usize>; 2],
    /// The vertices that lead here, once for each edge.
    pub previous: Vec<usize>,
}

/// Edges that still lack a target, as a vertex and an index into its `next`.
type Edges = Vec<(usize, usize)>;

pub(crate) fn build<V: Vocabulary>(matcher: &Matcher<V>) -> Vec<Vertex> {
    let mut graph = Vec::new();
    let mut frontier = Frontier::new(matcher, Edges::new());
    for (position, step) in matcher.steps.iter().enumerate() {
        let mut paths = frontier.take(matcher, position, unite);
        limit(&mut paths, PATHS);
        let exits = match *step {
            Step::Goto(target) => {
                paths.into_iter().for_each(|path| frontier.send(target, path));
                continue;
            }
            Step::Check { check, otherwise } => {
                let mut undecided = Vec::new();
                for path in paths {
                    match path.knowledge.answer(matcher, check) {
                        Some(true) => frontier.send(position + 1, path),
                        Some(false) => frontier.send(otherwise, path),
                        None => undecided.push(path),
                    }
                }
                paths = undecided;
                [Some(position + 1), matcher.checks[check].test.as_ref().map(|_| otherwise)]
            }
            Step::Act { otherwise, .. } => [Some(position + 1), Some(otherwise)],
            Step::Supply { meet, .. } => [Some(meet), None],
            Step::Meet { .. } => [Some(position + 1), None],
            Step::Accept { guarded, .. } => [None, guarded.then_some(position + 1)],
            Step::Fail => [None, None],
        };
        limit(&mut paths, if matches!(step, Step::Check { .. }) { COPIES } else { 1 });
        for path in paths {
            let vertex = add_vertex(&mut graph, position, &path.past);
            for (exit, target) in exits.into_iter().enumerate() {
                let Some(target) = target else { continue };
                let mut knowledge = path.knowledge.clone();
                if let Step::Check { check, .. } = *step {
                    knowledge.learn(matcher, check, exit == 0);
                    knowledge.shorten(FACTS);
                }
                frontier.send(target, Path { knowledge, past: vec![(vertex, exit)] });
            }
        }
    }
    graph
}

fn add_vertex(graph: &mut Vec<Vertex>, step: Position, edges: &Edges) -> usize {
    let vertex = graph.len();
    edges.iter().for_each(|&(from, exit)| graph[from].next[exit] = Some(vertex));
    let mut previous: Vec<_> = edges.iter().map(|(from, _)| *from).collect();
    previous.sort_unstable();
    graph.push(Vertex { step, next: [None; 2], previous });
    vertex
}

fn unite(kept: &mut Edges, other: &mut Edges) {
    if kept.len() < other.len() {
        std::mem::swap(kept, other);
    }
    kept.append(other);
}

/// Makes one path of them all, if there are more than `most`.
fn limit(paths: &mut Vec<Path<Edges>>, most: usize) {
    if paths.len() > most {
        for mut path in paths.split_off(1) {
            paths[0].knowledge.intersect(&path.knowledge);
            unite(&mut paths[0].past, &mut path.past);
        }
    }
}

/// For each vertex, the shared vertices that it immediately dominates, in order.
pub(crate) fn dominated(graph: &[Vertex], is_shared: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut dominators = vec![0; graph.len()];
    let mut dominated = vec![Vec::new(); graph.len()];
    for (index, vertex) in graph.iter().enumerate().skip(1) {
        let common = |mut a: usize, mut b: usize| {
            while a != b {
                (a, b) = (dominators[a.max(b)], a.min(b));
            }
            a
        };
        // Starting from the latest climbs a chain of failing tests only once.
        let dominator = vertex.previous.iter().copied().rev().reduce(common).unwrap_or(0);
        dominators[index] = dominator;
        if is_shared(index) {
            dominated[dominator].push(index);
        }
    }
    dominated
}

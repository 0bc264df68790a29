//! Follows every possible parse at once, on a graph of stacks (Tomita, 1985).
//!
//! Stacks that reach one state after the same tokens share a vertex. An edge leads to the vertex
//! below, and carries the forest node for the phrase between the two.
//!
//! A reduction walks down one edge at a time, and walks that reach the same vertex at the same
//! item go on as one. That keeps the work cubic however long the productions are. A walk that
//! has left a vertex also follows any edge that the vertex gains later, which is all that
//! empty phrases and cycles need.

use rustc_hash::FxHashMap;

use super::TokenKind;
use super::bnf::Item;
use super::foresight::Foresight;
use super::forest::{Forest, Label, NodeId};
use super::stack::{Frame, Stack};
use super::table::{Action, Actions, State, Table};

/// The forest may fill the limit on an automaton, and have `READINGS_PER_TOKEN` more.
const READING_BYTES: usize = 24;
const READINGS_PER_TOKEN: usize = 100;

/// An index into `Graph::vertices`.
pub type VertexId = u32;

struct Vertex {
    state: State,
    /// The number of tokens taken.
    taken: u32,
    /// The newest edge, as an index into `Graph::edges`.
    edges: Option<u32>,
    /// Its index in the plain stack, if it came from there.
    frame: Option<u32>,
    /// Whether more than one stack is known to end here.
    forked: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    below: VertexId,
    phrase: NodeId,
    older: Option<u32>,
}

/// A reduction that has come down to `vertex`, having matched `rest` from `item` on.
#[derive(Clone, Copy)]
struct Walk {
    item: Item,
    vertex: VertexId,
    rest: NodeId,
}

/// Which of the stacks that take a token are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Every,
    /// One will do. That spares unwinding a long list to see whether a comma could also end it.
    Any,
}

/// The sizes of a graph at some moment, to go back to.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize, usize, (usize, usize));

#[derive(Default)]
pub struct Graph {
    vertices: Vec<Vertex>,
    edges: Vec<Edge>,
    forest: Forest,
    level: Level,
}

/// What is known only while the reductions before one token are being made.
#[derive(Default)]
struct Level {
    taken: u32,
    /// The vertices made for this level, by state.
    vertices: FxHashMap<State, VertexId>,
    /// The phrase on the edge from one of them to a vertex below.
    phrases: FxHashMap<(VertexId, VertexId), NodeId>,
    /// The `rest` of each walk.
    walks: FxHashMap<(Item, VertexId), NodeId>,
    /// The walks that have left a vertex which may yet gain edges.
    departed: Vec<Walk>,
    pending: Vec<Walk>,
    shifts: Vec<(VertexId, State)>,
}

impl Graph {
    /// Starts again from `stack`, and returns its top. The rest is copied only as needed.
    pub fn reset(&mut self, stack: &Stack) -> VertexId {
        self.roll_back(Checkpoint(0, 0, (0, 0)));
        self.copy_frame(stack, stack.frames.len() as u32 - 1)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.vertices.len(), self.edges.len(), self.forest.size())
    }

    /// Forgets all that came after a checkpoint. The graph must have begun from an empty stack.
    pub fn roll_back(&mut self, Checkpoint(vertices, edges, forest): Checkpoint) {
        self.vertices.truncate(vertices);
        self.edges.truncate(edges);
        self.forest.truncate(forest);
    }

    pub fn is_overwhelmed(&self) -> bool {
        let allowance = READINGS_PER_TOKEN * self.level.taken as usize;
        match self.forest.size().1.checked_sub(allowance) {
            None => wb_limits::is_stopped(),
            Some(excess) => {
                excess * READING_BYTES > wb_limits::current().automaton_size
                    || wb_limits::check().is_err()
            }
        }
    }

    /// Replaces `tops` by the tops of the stacks that take `tokens[0]`, less some that cannot
    /// take the tokens after it. The old tops stay valid.
    pub fn advance(
        &mut self,
        table: &mut Table,
        foresight: &mut Foresight,
        stack: &Stack,
        tops: &mut Vec<VertexId>,
        tokens: &[TokenKind],
        effort: Effort,
    ) {
        let Some(&first) = tops.first() else { return };
        let level = &mut self.level;
        level.taken = self.vertices[first as usize].taken;
        level.vertices.clear();
        level.phrases.clear();
        level.walks.clear();
        level.departed.clear();

        let oldest_open = self.vertices.len() as VertexId;
        loop {
            if let Some(top) = tops.pop() {
                let state = self.vertices[top as usize].state;
                let actions = match table.action(state, tokens[0]) {
                    Action::Conflict(id) => foresight.viable(table, id, tokens),
                    only => Actions::from_slice(&[only]),
                };
                actions.into_iter().for_each(|action| self.act(table, top, action));
                if effort == Effort::Any && !self.level.shifts.is_empty() {
                    tops.clear();
                    self.level.pending.clear();
                }
            } else if let Some(walk) = self.level.pending.pop() {
                if walk.item == table.bnf.production(walk.item).first {
                    tops.extend(self.reduce(table, walk));
                    continue;
                }
                if walk.vertex >= oldest_open {
                    self.level.departed.push(walk);
                }
                let mut next = self.newest_edge(table, stack, walk.vertex);
                while let Some(edge) = next.map(|index| self.edges[index as usize]) {
                    self.descend(walk, edge.below, edge.phrase);
                    next = edge.older;
                }
            } else {
                return self.shift(tops);
            }
        }
    }

    fn act(&mut self, table: &Table, vertex: VertexId, action: Action) {
        match action {
            Action::Shift(state) => self.level.shifts.push((vertex, state)),
            Action::Reduce(production) => {
                let production = &table.bnf.productions[production as usize];
                let item = production.first + production.length;
                let rest =
                    self.forest.add(Label::Rest(item as u32), self.level.taken, self.level.taken);
                self.level.pending.push(Walk { item, vertex, rest });
            }
            _ => {}
        }
    }

    /// Takes `walk` along an edge.
    fn descend(&mut self, walk: Walk, vertex: VertexId, phrase: NodeId) {
        let (item, level) = (walk.item - 1, &mut self.level);
        let rest = *level.walks.entry((item, vertex)).or_insert_with(|| {
            let start = self.vertices[vertex as usize].taken;
            let rest = self.forest.add(Label::Rest(item as u32), start, level.taken);
            level.pending.push(Walk { item, vertex, rest });
            rest
        });
        self.forest.add_reading(rest, Some(phrase), walk.rest);
    }

    /// Pushes the phrase of a finished walk. Returns the vertex on top of it, if that is new.
    fn reduce(&mut self, table: &mut Table, walk: Walk) -> Option<VertexId> {
        let nonterminal = table.bnf.production(walk.item).nonterminal;
        let Vertex { state, taken: start, .. } = self.vertices[walk.vertex as usize];
        let (top, new) = self.vertex(table.goto(state, nonterminal), self.level.taken);
        let phrase = self.level.phrases.get(&(top, walk.vertex)).copied().unwrap_or_else(|| {
            let phrase =
                self.forest.add(Label::Phrase(nonterminal as u32), start, self.level.taken);
            self.level.phrases.insert((top, walk.vertex), phrase);
            self.link(top, walk.vertex, phrase);
            for index in 0..if new { 0 } else { self.level.departed.len() } {
                let earlier = self.level.departed[index];
                if earlier.vertex == top {
                    self.descend(earlier, walk.vertex, phrase);
                }
            }
            phrase
        });
        self.forest.add_reading(phrase, None, walk.rest);
        new.then_some(top)
    }

    fn shift(&mut self, tops: &mut Vec<VertexId>) {
        let taken = self.level.taken + 1;
        let token = self.forest.add(Label::Token, taken - 1, taken);
        while let Some((below, state)) = self.level.shifts.pop() {
            let (top, new) = self.vertex(state, taken);
            self.link(top, below, token);
            tops.extend(new.then_some(top));
        }
    }

    /// The vertex of this level for `state`, and whether it is new. A state that follows a
    /// token never follows a phrase, so shifts and reductions do not meet here.
    fn vertex(&mut self, state: State, taken: u32) -> (VertexId, bool) {
        let fresh = self.vertices.len() as VertexId;
        let vertex = *self.level.vertices.entry(state).or_insert(fresh);
        if vertex == fresh {
            self.vertices.push(Vertex { state, taken, edges: None, frame: None, forked: false });
        }
        (vertex, vertex == fresh)
    }

    fn link(&mut self, top: VertexId, below: VertexId, phrase: NodeId) {
        let older = self.vertices[top as usize].edges.replace(self.edges.len() as u32);
        self.edges.push(Edge { below, phrase, older });
    }

    fn copy_frame(&mut self, stack: &Stack, index: u32) -> VertexId {
        let Frame { state, taken, .. } = stack.frames[index as usize];
        self.vertices.push(Vertex { state, taken, edges: None, frame: Some(index), forked: false });
        self.vertices.len() as VertexId - 1
    }

    fn newest_edge(&mut self, table: &Table, stack: &Stack, vertex: VertexId) -> Option<u32> {
        if let Vertex { edges: None, frame: Some(index @ 1..), .. } = self.vertices[vertex as usize]
        {
            let below = self.copy_frame(stack, index - 1);
            let (before, after) = (stack.frames[index as usize - 1], stack.frames[index as usize]);
            let moves = &stack.moves[before.moves as usize..after.moves as usize];
            let phrase = self.forest.add_settled(&table.bnf, before.taken, after.taken, moves);
            self.link(vertex, below, phrase);
        }
        self.vertices[vertex as usize].edges
    }

    /// If only one stack ends at `top`, makes `stack` that one and returns true.
    pub fn settle(&mut self, table: &Table, top: VertexId, stack: &mut Stack) -> bool {
        let mut path = Vec::new();
        let mut at = top;
        let base = loop {
            let vertex = &self.vertices[at as usize];
            match (vertex.frame, vertex.edges.map(|index| self.edges[index as usize])) {
                (Some(frame), _) => break frame,
                (_, Some(Edge { below, phrase, older: None })) if !vertex.forked => {
                    path.push((at, phrase));
                    at = below;
                }
                _ => {
                    path.iter().for_each(|&(at, _)| self.vertices[at as usize].forked = true);
                    return false;
                }
            }
        };
        stack.frames.truncate(base as usize + 1);
        for (at, phrase) in path.into_iter().rev() {
            self.forest.choose(table, phrase);
            self.forest.replay(&table.bnf, phrase, stack);
            let Vertex { state, taken, .. } = self.vertices[at as usize];
            stack.frames.push(Frame { state, taken, moves: stack.moves.len() as u32 });
        }
        true
    }

    /// The states of one stack that ends at `top`, from the bottom. The graph must have begun
    /// from an empty stack.
    pub fn states(&self, top: VertexId) -> Vec<State> {
        // A vertex's oldest edge leads to an older vertex, so this cannot go round in circles.
        let oldest_below = |&at: &VertexId| {
            let edges = std::iter::successors(self.vertices[at as usize].edges, |&edge| {
                self.edges[edge as usize].older
            });
            edges.last().map(|edge| self.edges[edge as usize].below)
        };
        let path = std::iter::successors(Some(top), oldest_below);
        let mut states: Vec<State> = path.map(|at| self.vertices[at as usize].state).collect();
        states.reverse();
        states
    }
}

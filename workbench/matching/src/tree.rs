//! The decision tree: the graph, nested so that it can be written as lexically scoped code.
//!
//! A vertex with several ways in becomes a [`Node::Join`] around the nearest vertex that all of
//! them pass. A place is computed where it is first needed and is not in scope.

use std::ops::Index;

use wb_syntax::deep;

use crate::graph::{self, Vertex};
use crate::matcher::{Matcher, Place, Scope, Step};
use crate::{TestKind, Vocabulary};

/// A compiled match. Each action and each case occurs in it at most once.
pub struct Tree<V: Vocabulary> {
    matcher: Matcher<V>,
    nodes: Vec<Node<V>>,
    remembered: Vec<Place>,
}

/// A node's index in its [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(usize);

/// The name of a [`Node::Join`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub usize);

/// A step of a compiled match. Every child is in tail position.
pub enum Node<V: Vocabulary> {
    /// Computes a place.
    Let {
        /// The place, which is in scope in `then`.
        place: Place,
        /// How to compute it.
        view: V::View,
        /// What to compute it from.
        of: Place,
        /// What follows.
        then: NodeId,
    },
    /// Takes the arm whose test passes. If there are several, their tests are exclusive.
    Switch {
        /// What is tested.
        place: Place,
        /// The tests, with what follows each.
        arms: Vec<(V::Test, NodeId)>,
        /// What follows if none passes.
        otherwise: NodeId,
    },
    /// Runs a [`Pattern::Action`](crate::Pattern::Action).
    Act {
        /// The code.
        action: V::Action,
        /// The value that it is to match.
        subject: Place,
        /// The variables that it sees.
        scope: Scope,
        /// The places of its results, which are in scope in `then`.
        results: Vec<Place>,
        /// What follows if it succeeds.
        then: NodeId,
        /// What follows if it fails.
        otherwise: NodeId,
    },
    /// The patterns of a case have matched.
    Accept {
        /// Which case, counted from 0.
        case: usize,
        /// Its variables.
        scope: Scope,
        /// What follows if its guard fails.
        otherwise: Option<NodeId>,
    },
    /// Names a subtree that is shared.
    Join {
        /// Its name.
        label: Label,
        /// The places that each jump supplies.
        parameters: Vec<Place>,
        /// The subtree.
        shared: NodeId,
        /// What runs now, and may jump to it.
        then: NodeId,
    },
    /// Goes to an enclosing [`Node::Join`], with the values of its parameters.
    Jump(Label, Vec<Place>),
    /// No case matches.
    Fail,
}

impl<V: Vocabulary> Tree<V> {
    /// Where the match starts. Only the subjects are in scope there.
    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len() - 1)
    }

    /// Every node, each after its children.
    pub fn nodes(&self) -> &[Node<V>] {
        &self.nodes
    }

    /// The variables of `scope` with their places, the latest first.
    pub fn bindings(&self, scope: Scope) -> impl Iterator<Item = (&V::Variable, Place)> {
        self.matcher.bound(scope, Scope::default()).map(|it| (&it.variable, it.place))
    }

    /// The calls that one path may compute twice, in order. Each needs a cell, empty at the
    /// start of the match, which its first [`Node::Let`] fills and any later one reads.
    pub fn remembered(&self) -> &[Place] {
        &self.remembered
    }
}

impl<V: Vocabulary> Index<NodeId> for Tree<V> {
    type Output = Node<V>;

    fn index(&self, id: NodeId) -> &Node<V> {
        &self.nodes[id.0]
    }
}

impl<V: Vocabulary> Matcher<V> {
    /// Compiles the match.
    pub fn decide(mut self) -> Tree<V> {
        let graph = graph::build(&self);
        let mut nester = Nester {
            actions: self.actions.iter_mut().map(|action| action.code.take()).collect(),
            matcher: &self,
            graph: &graph,
            joins: Vec::new(),
            nodes: Vec::new(),
            in_scope: vec![false; self.places.len()],
            ready: vec![false; self.bindings.len()],
            computed: vec![false; self.places.len()],
            in_join: false,
            remembered: Vec::new(),
        };
        nester.joins = graph::dominated(&graph, |vertex| nester.is_shared(vertex));
        nester.nest(0);
        let Nester { nodes, mut remembered, .. } = nester;
        remembered.sort_unstable();
        remembered.dedup();
        Tree { matcher: self, nodes, remembered }
    }
}

struct Nester<'a, V: Vocabulary> {
    matcher: &'a Matcher<V>,
    graph: &'a [Vertex],
    actions: Vec<Option<V::Action>>,
    joins: Vec<Vec<usize>>,
    nodes: Vec<Node<V>>,
    in_scope: Vec<bool>,
    /// For each binding, whether its place and those of the outer ones are in scope.
    ready: Vec<bool>,
    /// For each place, whether any node so far computes it.
    computed: Vec<bool>,
    /// Whether paths that have left the scope of some places can lead here.
    in_join: bool,
    remembered: Vec<Place>,
}

/// What one vertex brings into scope.
#[derive(Default)]
struct Needs {
    places: Vec<Place>,
    bindings: Vec<usize>,
}

impl<'a, V: Vocabulary> Nester<'a, V> {
    fn step(&self, vertex: usize) -> &'a Step {
        &self.matcher.steps[self.graph[vertex].step]
    }

    fn is_shared(&self, vertex: usize) -> bool {
        match self.step(vertex) {
            Step::Fail => false,
            Step::Meet { .. } => true,
            _ => self.graph[vertex].previous.len() > 1,
        }
    }

    fn add(&mut self, node: Node<V>) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() - 1)
    }

    /// The code for `vertex`, inside the places that it needs and the joins that it dominates.
    fn nest(&mut self, vertex: usize) -> NodeId {
        let needs = self.needs(vertex);
        let mut then = deep(|| self.node(vertex));
        let outside = std::mem::replace(&mut self.in_join, true);
        for join in std::mem::take(&mut self.joins[vertex]) {
            let parameters = match self.step(join) {
                Step::Meet { parameters } => parameters.clone(),
                _ => Vec::new(),
            };
            let shared = deep(|| self.nest(join));
            then = self.add(Node::Join { label: Label(join), parameters, shared, then });
        }
        self.in_join = outside;
        needs.bindings.into_iter().for_each(|binding| self.ready[binding] = false);
        for place in needs.places.into_iter().rev() {
            self.in_scope[place.0] = false;
            let (of, view) = self.matcher.places[place.0].origin.clone().expect("it is computed");
            then = self.add(Node::Let { place, view, of, then });
        }
        then
    }

    fn needs(&mut self, vertex: usize) -> Needs {
        let mut needs = Needs::default();
        match self.step(vertex) {
            Step::Check { check, .. } => self.need(self.matcher.checks[*check].place, &mut needs),
            Step::Act { action, .. } => {
                let action = &self.matcher.actions[*action];
                self.need_scope(action.scope, &mut needs);
                self.need(action.subject, &mut needs);
            }
            Step::Supply { arguments, .. } => {
                arguments.iter().for_each(|place| self.need(*place, &mut needs));
            }
            Step::Accept { scope, .. } => self.need_scope(*scope, &mut needs),
            Step::Goto(_) | Step::Meet { .. } | Step::Fail => {}
        }
        needs
    }

    fn need_scope(&mut self, mut scope: Scope, needs: &mut Needs) {
        while let Some(binding) = scope.0.filter(|binding| !self.ready[*binding]) {
            self.ready[binding] = true;
            needs.bindings.push(binding);
            scope = self.matcher.bindings[binding].outer;
        }
        for index in (0..needs.bindings.len()).rev() {
            self.need(self.matcher.bindings[needs.bindings[index]].place, needs);
        }
    }

    fn need(&mut self, mut place: Place, needs: &mut Needs) {
        let start = needs.places.len();
        while let Some((of, view)) = &self.matcher.places[place.0].origin
            && !self.in_scope[place.0]
        {
            if self.computed[place.0] && self.in_join && V::is_call(view) {
                self.remembered.push(place);
            }
            (self.in_scope[place.0], self.computed[place.0]) = (true, true);
            needs.places.push(place);
            place = *of;
        }
        needs.places[start..].reverse();
    }

    /// The code for an edge, if `vertex` has that one.
    fn follow(&mut self, vertex: usize, exit: usize) -> Option<NodeId> {
        let target = self.graph[vertex].next[exit]?;
        Some(match self.is_shared(target) {
            true => self.add(Node::Jump(Label(target), Vec::new())),
            false => self.nest(target),
        })
    }

    fn node(&mut self, vertex: usize) -> NodeId {
        const EDGE: &str = "the step has this exit";
        let node = match self.step(vertex) {
            Step::Check { check, .. } if self.matcher.checks[*check].test.is_some() => {
                self.switch(vertex, *check)
            }
            Step::Check { .. } | Step::Meet { .. } | Step::Goto(_) => {
                return self.follow(vertex, 0).expect(EDGE);
            }
            Step::Act { action, .. } => {
                let info = &self.matcher.actions[*action];
                Node::Act {
                    action: self.actions[*action].take().expect("an action has one vertex"),
                    subject: info.subject,
                    scope: info.scope,
                    results: info.results.clone(),
                    then: self.follow(vertex, 0).expect(EDGE),
                    otherwise: self.follow(vertex, 1).expect(EDGE),
                }
            }
            Step::Supply { arguments, .. } => {
                Node::Jump(Label(self.graph[vertex].next[0].expect(EDGE)), arguments.clone())
            }
            &Step::Accept { case, scope, .. } => {
                Node::Accept { case, scope, otherwise: self.follow(vertex, 1) }
            }
            Step::Fail => Node::Fail,
        };
        self.add(node)
    }

    /// The test at `vertex`, with the exclusive tests of the same place that follow its failure.
    fn switch(&mut self, mut vertex: usize, check: usize) -> Node<V> {
        let mut info = &self.matcher.checks[check];
        let (place, mut arms) = (info.place, Vec::new());
        loop {
            arms.extend(info.test.clone().zip(self.follow(vertex, 0)));
            let next = self.graph[vertex].next[1].expect("a test can fail");
            let Step::Check { check, .. } = self.step(next) else { break };
            let other = &self.matcher.checks[*check];
            let exclusive = ![info.kind, other.kind].contains(&TestKind::Independent);
            let plain = !self.is_shared(next) && self.joins[next].is_empty();
            if !(exclusive && plain && other.place == place) {
                break;
            }
            (vertex, info) = (next, other);
        }
        Node::Switch { place, arms, otherwise: self.follow(vertex, 1).expect("a test can fail") }
    }
}

//! The result of a parse, as a flat list of events.
//!
//! The events mention every rule and every token, so a lossless tree can be made from them.
//! [`Tree::shape`] applies the grammar's cuts and splices instead. Nothing here recurses.

use std::ops::Range;
use std::sync::Arc;

use wb_datum::Symbol;

use super::bnf::{Bnf, Element};
use super::recovery::Edit;
use super::stack::{Move, SHIFT};
use super::{Ambiguity, Shape};

/// One parse of a list of tokens.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The nodes and tokens in order. Each token of the input has one event.
    pub events: Vec<Event>,
    /// The first few places where the grammar allowed another reading.
    pub ambiguities: Vec<Ambiguity>,
    pub(super) rules: Arc<[(Symbol, Shape)]>,
}

/// One step in a walk over a [`Tree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A node begins.
    Open {
        /// The index of its rule.
        rule: u32,
        /// What its parent does with it.
        role: Role,
        /// The index just past its last token.
        end: u32,
    },
    /// The innermost node ends.
    Close,
    /// The next token.
    Token(Role),
    /// The next token, which recovery passed over.
    Skipped,
}

/// What a rule does with one of its children in the shaped tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Keeps it.
    Kept,
    /// Leaves it out.
    Cut,
    /// Takes its children in its place.
    Spliced,
}

/// A rule and what it matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    /// The index of the rule.
    pub rule: usize,
    /// Its name.
    pub name: Symbol,
    /// Whether its node begins with that name.
    pub named: bool,
    /// The indices of the tokens, cut ones included.
    pub tokens: Range<usize>,
}

/// Makes the values of a shaped tree, children first.
pub trait Builder {
    /// A leaf or a node.
    type Output;

    /// The leaf for the token with this index.
    fn token(&mut self, index: usize) -> Self::Output;

    /// The node for a phrase.
    fn node(&mut self, phrase: &Phrase, children: std::vec::Drain<Self::Output>) -> Self::Output;

    /// Marks a child that was lifted out of a spliced phrase. Inner phrases come first, and of
    /// nested phrases of one rule only the outermost is mentioned.
    fn lifted(&mut self, child: Self::Output, _from: &Phrase) -> Self::Output {
        child
    }
}

impl Tree {
    /// The name of the rule with this index.
    pub fn rule_name(&self, rule: u32) -> Symbol {
        self.rules[rule as usize].0
    }

    /// Builds the tree as the grammar's cuts and splices shape it.
    pub fn shape<B: Builder>(&self, builder: &mut B) -> B::Output {
        /// A node that is being built.
        enum Open {
            /// With the numbers of values and of splices that belong to its ancestors.
            Node(Phrase, usize, usize),
            /// With whether it added to the splices.
            Spliced(bool),
        }
        let mut open: Vec<Open> = Vec::new();
        let mut values: Vec<B::Output> = Vec::new();
        let mut splices: Vec<Phrase> = Vec::new();
        let (mut token, mut outer_splices) = (0, 0);
        let mut events = self.events.iter();
        while let Some(&event) = events.next() {
            let value = match event {
                Event::Open { role: Role::Cut, end, .. } => {
                    skip_node(&mut events);
                    token = end as usize;
                    continue;
                }
                Event::Open { rule, role, end } => {
                    let (rule, (name, shape)) = (rule as usize, self.rules[rule as usize]);
                    let named = shape != Shape::Nameless;
                    let phrase = Phrase { rule, name, named, tokens: token..end as usize };
                    if (role == Role::Spliced || shape == Shape::Spliced) && !open.is_empty() {
                        let is_new =
                            splices[outer_splices..].iter().all(|outer| outer.rule != rule);
                        splices.extend(is_new.then_some(phrase));
                        open.push(Open::Spliced(is_new));
                    } else {
                        open.push(Open::Node(phrase, values.len(), outer_splices));
                        outer_splices = splices.len();
                    }
                    continue;
                }
                Event::Close => match open.pop().expect("events are balanced") {
                    Open::Node(phrase, first, outer) => {
                        outer_splices = outer;
                        builder.node(&phrase, values.drain(first..))
                    }
                    Open::Spliced(added) => {
                        splices.truncate(splices.len() - usize::from(added));
                        continue;
                    }
                },
                Event::Token(Role::Cut) | Event::Skipped => {
                    token += 1;
                    continue;
                }
                Event::Token(_) => {
                    token += 1;
                    builder.token(token - 1)
                }
            };
            let lifts = splices[outer_splices..].iter().rev();
            values.push(lifts.fold(value, |value, from| builder.lifted(value, from)));
        }
        values.pop().expect("a tree has a root")
    }
}

/// Passes the rest of the node that has just opened.
fn skip_node(events: &mut std::slice::Iter<Event>) {
    let mut depth = 1;
    events.find(|event| {
        depth +=
            i64::from(matches!(event, Event::Open { .. })) - i64::from(**event == Event::Close);
        depth == 0
    });
}

/// The events for `moves`, which took `tokens` tokens and made one phrase of them.
///
/// Read backwards, the moves visit a parent before its children, and those from the right.
pub fn events(bnf: &Bnf, moves: &[Move], tokens: usize) -> Vec<Event> {
    struct Parent {
        /// The item after the next child, and the first item.
        item: u32,
        first: u32,
        /// Its event, unless it is a helper.
        open: Option<Event>,
    }
    let mut events = Vec::with_capacity(2 * moves.len() - tokens);
    let mut parents: Vec<Parent> = Vec::new();
    let mut end = tokens as u32;
    for &step in moves.iter().rev() {
        let mut role = Role::Kept;
        if let Some(parent) = parents.last_mut() {
            parent.item -= 1;
            let position = &bnf.positions[parent.item as usize];
            debug_assert_eq!(step == SHIFT, matches!(position.next, Some(Element::Token(_))));
            role = position.role;
        }
        if step == SHIFT {
            events.push(Event::Token(role));
            end -= 1;
        } else {
            let production = &bnf.productions[step as usize];
            let (rule, first) = (production.nonterminal as u32, production.first as u32);
            let open = bnf.is_rule(rule as usize).then_some(Event::Open { rule, role, end });
            events.extend(open.map(|_| Event::Close));
            parents.push(Parent { item: first + production.length as u32, first, open });
        }
        while let Some(finished) = parents.pop_if(|parent| parent.item == parent.first) {
            events.extend(finished.open);
        }
    }
    events.reverse();
    events
}

impl Tree {
    /// Turns the tree of some edited tokens into a tree of the original ones.
    pub(super) fn undo(&mut self, edits: &[Edit]) {
        // For each boundary between edited tokens, the number of original tokens before it.
        let mut original = vec![0];
        let mut count = 0;
        for edit in edits {
            count += usize::from(!matches!(edit, Edit::Insert(_)));
            original.extend((*edit != Edit::Skip).then_some(count));
        }
        self.ambiguities.iter_mut().for_each(|it| it.renumber(|index| original[index]));

        let mut edits = edits.iter().peekable();
        let last = self.events.len() - 1;
        for (index, event) in std::mem::take(&mut self.events).into_iter().enumerate() {
            if matches!(event, Event::Token(_)) || index == last {
                while edits.next_if_eq(&&Edit::Skip).is_some() {
                    self.events.push(Event::Skipped);
                }
            }
            match event {
                Event::Token(_) if matches!(edits.next(), Some(Edit::Insert(_))) => {}
                Event::Open { rule, role, end } => {
                    let end = if index == 0 { count - 1 } else { original[end as usize] };
                    self.events.push(Event::Open { rule, role, end: end as u32 });
                }
                _ => self.events.push(event),
            }
        }
    }
}

//! Settles conflicts by looking a few tokens further.
//!
//! In `list: "[" items ","? "]"` with `items: item | item "," items`, one token cannot tell
//! whether a comma ends the items. Trying both would unwind the whole list at every comma. So
//! each action is first tried on a cheap model of the grammar that has no stack: a finished
//! nonterminal returns to any of its uses. What the model rejects, the grammar rejects too.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::TokenKind;
use super::analysis::uses;
use super::bnf::{Bnf, Element, Item};
use super::table::{Action, Actions, Table};
use crate::Interner;

/// How many tokens the model reads.
pub const DISTANCE: usize = 4;

/// The model, as an automaton that is made on demand. A state is a set of items.
#[derive(Default)]
pub struct Foresight {
    states: Interner<Vec<Item>>,
    steps: FxHashMap<(usize, TokenKind), usize>,
    /// For each conflict met so far, the state that each action leads to.
    outcomes: FxHashMap<u32, Vec<usize>>,
    /// For each nonterminal, the items just after its uses.
    returns: Vec<Vec<Item>>,
}

impl Foresight {
    /// The actions of `conflict` that may lead on through `tokens`, the first of which caused it.
    pub fn viable(&mut self, table: &Table, conflict: u32, tokens: &[TokenKind]) -> Actions {
        let actions = &table.conflicts[conflict as usize];
        if !self.outcomes.contains_key(&conflict) {
            let outcomes = actions.iter().map(|&action| self.outcome(table, action, tokens[0]));
            let outcomes = outcomes.collect();
            self.outcomes.insert(conflict, outcomes);
        }
        let further = &tokens[1..tokens.len().min(DISTANCE)];
        let viable = actions.iter().enumerate().filter(|&(index, _)| {
            let mut state = self.outcomes[&conflict][index];
            further.iter().all(|&token| {
                state = self.step(&table.bnf, state, token);
                !self.states[state].is_empty()
            })
        });
        viable.map(|(_, &action)| action).collect()
    }

    /// Where the model is once `action` has been taken and `token` read.
    fn outcome(&mut self, table: &Table, action: Action, token: TokenKind) -> usize {
        let bnf = &table.bnf;
        if self.returns.is_empty() {
            self.returns.resize(bnf.nonterminals.len(), Vec::new());
            uses(bnf).for_each(|(item, _, used)| self.returns[used].push(item + 1));
        }
        match action {
            Action::Shift(state) => self.state(bnf, table.kernel(state).collect()),
            Action::Reduce(production) => {
                let finished = bnf.productions[production as usize].nonterminal;
                let state = self.state(bnf, self.returns[finished].clone());
                self.step(bnf, state, token)
            }
            _ => unreachable!("a conflict is between shifts and reductions"),
        }
    }

    fn step(&mut self, bnf: &Bnf, state: usize, token: TokenKind) -> usize {
        self.steps.get(&(state, token)).copied().unwrap_or_else(|| {
            let takes = |item: &&Item| bnf.positions[**item].next == Some(Element::Token(token));
            let moved = self.states[state].iter().filter(takes).map(|item| item + 1).collect();
            let next = self.state(bnf, moved);
            self.steps.insert((state, token), next);
            next
        })
    }

    /// The items that `pending` reach by entering and leaving nonterminals, and that are before
    /// a token or after the whole input.
    fn state(&mut self, bnf: &Bnf, mut pending: Vec<Item>) -> usize {
        let mut seen = FixedBitSet::with_capacity(bnf.positions.len());
        let mut entered = FixedBitSet::with_capacity(bnf.nonterminals.len());
        let mut left = entered.clone();
        while let Some(item) = pending.pop() {
            match bnf.positions[item].next {
                Some(Element::Token(_)) => seen.insert(item),
                Some(Element::Nonterminal(inner)) if !entered.put(inner) => {
                    pending.extend(bnf.beginnings(inner));
                }
                None if self.returns[bnf.production(item).nonterminal].is_empty() => {
                    seen.insert(item)
                }
                None if !left.put(bnf.production(item).nonterminal) => {
                    pending.extend(&self.returns[bnf.production(item).nonterminal]);
                }
                _ => {}
            }
        }
        self.states.insert_full(seen.ones().collect()).0
    }
}

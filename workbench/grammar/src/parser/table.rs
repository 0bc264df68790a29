//! Canonical LR(1) tables, filled in one cell at a time as the input asks.
//!
//! The full tables of a large grammar would take seconds to make, but a program visits few of
//! their states. A cell that precedence does not settle keeps all its actions.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::analysis::Analysis;
use super::bnf::{Bnf, Element, Item};
use super::{Associativity, TokenKind};
use crate::Interner;

/// The offset of a row in the table.
pub type State = u32;

/// What a parser does in a state, given the next token.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// The cell has not been filled in. [`Table::action`] never returns this.
    Unknown,
    Reject,
    Shift(State),
    /// Finishes this production.
    Reduce(u32),
    /// An index into [`Table::conflicts`].
    Conflict(u32),
}

/// The actions of a cell that has several: any shift, and then reductions in written order.
pub type Actions = SmallVec<[Action; 4]>;

/// The items that a state was entered with, in order, each with the tokens that may follow it.
type Kernel = Vec<(Item, FixedBitSet)>;

/// The nonterminals that may begin in a state, each with the tokens that may follow it.
type Predictions = IndexMap<usize, FixedBitSet, FxBuildHasher>;

pub struct Table {
    pub bnf: Bnf,
    pub analysis: Analysis,
    pub conflicts: Vec<Actions>,
    /// A row has a column for each kind of token, and then one for each nonterminal.
    cells: Vec<Action>,
    kinds: usize,
    width: usize,
    kernels: Interner<Kernel>,
    predictions: Vec<Predictions>,
}

impl Table {
    pub fn new(bnf: Bnf, analysis: Analysis) -> Table {
        // The helpers that enter the rules come last, and are never reduced.
        let (kinds, width) = (bnf.kinds(), bnf.kinds() + bnf.nonterminals.len() - bnf.rules.len());
        let (conflicts, cells, kernels, predictions) = Default::default();
        Table { bnf, analysis, conflicts, cells, kinds, width, kernels, predictions }
    }

    /// The state that begins a whole input matching `rule`.
    pub fn start(&mut self, rule: usize) -> State {
        self.state(vec![(self.bnf.entries[rule], FixedBitSet::with_capacity(self.kinds))])
    }

    #[inline]
    pub fn action(&mut self, state: State, token: TokenKind) -> Action {
        match self.cells[state as usize + token.index()] {
            Action::Unknown => self.fill_action(state, token),
            known => known,
        }
    }

    /// The state after a phrase of `nonterminal`, which `state` must have predicted.
    #[inline]
    pub fn goto(&mut self, state: State, nonterminal: usize) -> State {
        match self.cells[state as usize + self.kinds + nonterminal] {
            Action::Shift(next) => next,
            _ => self.fill_goto(state, nonterminal),
        }
    }

    /// The items that `state` was entered with.
    pub fn kernel(&self, state: State) -> impl Iterator<Item = Item> {
        self.kernels[state as usize / self.width].iter().map(|&(item, _)| item)
    }

    fn items(&self, state: State) -> impl Iterator<Item = (Item, &FixedBitSet)> {
        let row = state as usize / self.width;
        let predicted = self.predictions[row].iter().flat_map(|(&nonterminal, follow)| {
            self.bnf.beginnings(nonterminal).map(move |item| (item, follow))
        });
        self.kernels[row].iter().map(|(item, follow)| (*item, follow)).chain(predicted)
    }

    fn state(&mut self, kernel: Kernel) -> State {
        let (row, new) = self.kernels.insert_full(kernel);
        if new {
            self.predictions.push(self.predict(&self.kernels[row]));
            self.cells.resize((row + 1) * self.width, Action::Unknown);
        }
        (row * self.width) as State
    }

    fn predict(&self, kernel: &Kernel) -> Predictions {
        let mut predictions = Predictions::default();
        let mut pending: Vec<(Item, Result<&FixedBitSet, usize>)> =
            kernel.iter().map(|(item, follow)| (*item, Ok(follow))).collect();
        let mut follow = FixedBitSet::with_capacity(self.kinds);
        while let Some((item, outer)) = pending.pop() {
            let Some(Element::Nonterminal(inner)) = self.bnf.positions[item].next else { continue };
            follow.clear();
            if self.analysis.add_first(&self.bnf, item + 1, &mut follow) {
                follow.union_with(outer.unwrap_or_else(|predicted| &predictions[predicted]));
            }
            let entry = predictions.entry(inner);
            let index = entry.index();
            let known = entry.or_insert_with(|| FixedBitSet::with_capacity(self.kinds));
            if !follow.is_subset(known) {
                known.union_with(&follow);
                pending.extend(self.bnf.beginnings(inner).map(|item| (item, Err(index))));
            }
        }
        predictions
    }

    /// The state after `element`, if `state` can take it.
    fn successor(&mut self, state: State, element: Element) -> Option<State> {
        let before = self.items(state).filter(|i| self.bnf.positions[i.0].next == Some(element));
        let mut kernel: Kernel = before.map(|(item, follow)| (item + 1, follow.clone())).collect();
        kernel.sort_unstable_by_key(|&(item, _)| item);
        (!kernel.is_empty()).then(|| self.state(kernel))
    }

    #[cold]
    fn fill_goto(&mut self, state: State, nonterminal: usize) -> State {
        let next = self.successor(state, Element::Nonterminal(nonterminal));
        let next = next.expect("a state that began a phrase can take it");
        self.cells[state as usize + self.kinds + nonterminal] = Action::Shift(next);
        next
    }

    #[cold]
    fn fill_action(&mut self, state: State, token: TokenKind) -> Action {
        let shift = self.successor(state, Element::Token(token));
        let finished = self.items(state).filter_map(|(item, follow)| {
            let position = &self.bnf.positions[item];
            (position.next.is_none() && follow.contains(token.index()))
                .then_some(position.production)
        });
        let mut finished: Vec<usize> = finished.collect();
        finished.sort_unstable();

        let mut may_shift = true;
        if shift.is_some() {
            finished.retain(|&production| {
                let (shift, reduce) = self.precedence(production, token);
                may_shift &= shift;
                reduce
            });
        }
        let shift = shift.filter(|_| may_shift).map(Action::Shift);
        let reductions = finished.into_iter().map(|production| Action::Reduce(production as u32));
        let actions: Actions = shift.into_iter().chain(reductions).collect();
        let action = match actions[..] {
            [] => Action::Reject,
            [only] => only,
            _ => {
                self.conflicts.push(actions);
                Action::Conflict(self.conflicts.len() as u32 - 1)
            }
        };
        self.cells[state as usize + token.index()] = action;
        action
    }

    /// Whether precedence allows shifting `token`, and whether it allows reducing `production`.
    fn precedence(&self, production: usize, token: TokenKind) -> (bool, bool) {
        let levels = self.bnf.productions[production].level.zip(self.bnf.token_level(token));
        let Some((behind, ahead)) = levels else { return (true, true) };
        match (behind.cmp(&ahead), self.bnf.levels[ahead]) {
            (Ordering::Less, _) | (Ordering::Equal, Associativity::Right) => (true, false),
            (Ordering::Greater, _) | (Ordering::Equal, Associativity::Left) => (false, true),
            (Ordering::Equal, Associativity::None) => (false, false),
        }
    }
}

//! Canonical LR(1) tables, filled in one cell at a time as the input asks.
//!
//! The full tables of a large grammar would take seconds to make, but a program visits few of
//! their states. A cell that precedence does not settle keeps all its actions.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::TokenKind;
use super::analysis::Analysis;
use super::bnf::{Bnf, Element, Item};
use super::closure::{Closure, Kernel};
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

pub struct Table {
    pub bnf: Bnf,
    pub analysis: Analysis,
    pub conflicts: Vec<Actions>,
    /// A row has a column for each kind of token, and then one for each nonterminal.
    cells: Vec<Action>,
    kinds: usize,
    width: usize,
    kernels: Interner<Kernel>,
    closures: Vec<Closure>,
}

impl Table {
    pub fn new(bnf: Bnf, analysis: Analysis) -> Table {
        // The helpers that enter the rules come last, and are never reduced.
        let (kinds, width) = (bnf.kinds(), bnf.kinds() + bnf.nonterminals.len() - bnf.rules.len());
        let (conflicts, cells, kernels, closures) = Default::default();
        Table { bnf, analysis, conflicts, cells, kinds, width, kernels, closures }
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

    fn state(&mut self, kernel: Kernel) -> State {
        let (row, new) = self.kernels.insert_full(kernel);
        if new {
            self.closures.push(Closure::new(&self.bnf, &self.analysis, &self.kernels[row]));
            self.cells.resize((row + 1) * self.width, Action::Unknown);
            crate::fits(size_of_val(&self.cells[..]));
        }
        (row * self.width) as State
    }

    /// The state after `element`, if `state` can take it.
    fn successor(&mut self, state: State, element: Element) -> Option<State> {
        let kernel = self.closures[state as usize / self.width].after(&self.bnf, element);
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
        let closure = &self.closures[state as usize / self.width];
        let (may_shift, finished) = closure.options(&self.bnf, token, shift.is_some());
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
}

//! Whole LALR(1) tables, for callers that run actions while the tokens arrive.
//!
//! Such a caller can neither look further ahead nor follow two readings, so conflicts are
//! settled as yacc settles them: by precedence, then for shifting, then for the earlier production.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wb_datum::Symbol;

use super::analysis::Analysis;
use super::bnf::{Bnf, Element, Item};
use super::closure::{Closure, Kernel};
use super::{Grammar, GrammarError, TokenKind, lower};

/// About what a state takes while the tables are being made.
const STATE_BYTES: usize = 4 << 10;

/// The tables of a grammar, as plain data. States are numbered from zero, starts first.
///
/// If each rule is a choice among sequences of names, those sequences are the productions, and
/// they are numbered in written order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lalr {
    /// The names of the tokens that the grammar mentions.
    pub tokens: Vec<Symbol>,
    /// The nonterminal and the length of each production.
    pub productions: Vec<(usize, usize)>,
    /// What to do in each state.
    pub states: Vec<LalrState>,
    /// How many conflicts were settled by default: between a shift and a reduction, and
    /// between reductions.
    pub conflicts: (usize, usize),
}

/// One row of [`Lalr`] tables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LalrState {
    /// The action for each token that fits: an index into [`Lalr::tokens`], or `None` for the end.
    pub actions: Vec<(Option<usize>, LalrAction)>,
    /// The next state after each nonterminal that can come here.
    pub gotos: Vec<(usize, usize)>,
}

/// What to do before a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LalrAction {
    /// Take it, and enter this state. Taking the end finishes the parse.
    Shift(usize),
    /// Finish this production.
    Reduce(usize),
}

impl Lalr {
    /// The tables for parsing whole inputs as any of the rules `starts`, which must differ.
    pub fn new(grammar: &Grammar, starts: &[usize]) -> Result<Lalr, GrammarError> {
        let bnf = lower::lower(grammar)?;
        let mut lalr = Lalr {
            tokens: bnf.tokens.iter().copied().collect(),
            productions: bnf.productions.iter().map(|p| (p.nonterminal, p.length)).collect(),
            states: Vec::new(),
            conflicts: (0, 0),
        };
        for (closure, successors) in automaton(&bnf, starts) {
            let mut state = LalrState::default();
            for token in (0..bnf.kinds()).map(TokenKind::from_index) {
                let next = successors.get(&Element::Token(token));
                let (may_shift, finished) = closure.options(&bnf, token, next.is_some());
                lalr.conflicts.0 += usize::from(may_shift && !finished.is_empty());
                lalr.conflicts.1 += usize::from(finished.len() > 1);
                let shift = next.filter(|_| may_shift).map(|&next| LalrAction::Shift(next));
                let action = shift.or(finished.first().map(|&first| LalrAction::Reduce(first)));
                let token = token.index().checked_sub(TokenKind::FIRST_NAMED);
                state.actions.extend(action.map(|action| (token, action)));
            }
            state.gotos.extend(successors.iter().filter_map(|(element, &next)| match *element {
                Element::Nonterminal(nonterminal) => Some((nonterminal, next)),
                Element::Token(_) => None,
            }));
            lalr.states.push(state);
        }
        Ok(lalr)
    }
}

/// Each state with its successors. Kernels that have the same items are one state, which is
/// visited again whenever more tokens turn out to follow them.
fn automaton(bnf: &Bnf, starts: &[usize]) -> Vec<(Closure, FxHashMap<Element, usize>)> {
    let analysis = Analysis::new(bnf);
    let entry = |&rule: &usize| vec![(bnf.entries[rule], FixedBitSet::with_capacity(bnf.kinds()))];
    let mut kernels: Vec<Kernel> = starts.iter().map(entry).collect();
    let mut numbers: FxHashMap<Vec<Item>, usize> = FxHashMap::default();
    let mut pending: BTreeSet<usize> = (0..kernels.len()).collect();
    let mut states = Vec::new();
    let mut cursor = 0;
    // Sweeping through the states in turn lets many changes share one visit.
    while let Some(&state) = pending.range(cursor..).next().or(pending.first()) {
        crate::fits(kernels.len() * STATE_BYTES);
        wb_limits::checkpoint();
        pending.remove(&state);
        cursor = state + 1;
        let closure = Closure::new(bnf, &analysis, &kernels[state]);
        let successors = closure.elements(bnf).into_iter().map(|element| {
            let kernel = closure.after(bnf, element);
            let items = kernel.iter().map(|&(item, _)| item).collect();
            let next = *numbers.entry(items).or_insert(kernels.len());
            if next == kernels.len() {
                kernels.push(kernel);
                pending.insert(next);
            } else {
                for ((_, known), (_, follow)) in kernels[next].iter_mut().zip(kernel) {
                    pending.extend((!follow.is_subset(known)).then_some(next));
                    known.union_with(&follow);
                }
            }
            (element, next)
        });
        let successors = successors.collect();
        match states.get_mut(state) {
            Some(earlier) => *earlier = (closure, successors),
            None => states.push((closure, successors)),
        }
    }
    states
}

//! What an LR(1) state knows: where the parser may be, and which tokens may come afterwards.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::analysis::Analysis;
use super::bnf::{Bnf, Element, Item};
use super::{Associativity, TokenKind};

/// The items that a state is entered with, in order, each with the tokens that may follow
/// its production.
pub type Kernel = Vec<(Item, FixedBitSet)>;

/// A kernel, and all that it predicts.
pub struct Closure {
    kernel: Kernel,
    /// The nonterminals that may begin here, each with the tokens that may follow it.
    predictions: IndexMap<usize, FixedBitSet, FxBuildHasher>,
}

impl Closure {
    pub fn new(bnf: &Bnf, analysis: &Analysis, kernel: &Kernel) -> Closure {
        let mut closure = Closure { kernel: kernel.clone(), predictions: IndexMap::default() };
        // Each with the index of what may follow it, counting the kernel and then the predictions.
        let mut pending: Vec<(Item, usize)> = kernel.iter().map(|entry| entry.0).zip(0..).collect();
        let mut follow = FixedBitSet::with_capacity(bnf.kinds());
        while let Some((item, outer)) = pending.pop() {
            let Some(Element::Nonterminal(inner)) = bnf.positions[item].next else { continue };
            follow.clear();
            if analysis.add_first(bnf, item + 1, &mut follow) {
                follow.union_with(match outer.checked_sub(kernel.len()) {
                    Some(predicted) => &closure.predictions[predicted],
                    None => &kernel[outer].1,
                });
            }
            let entry = closure.predictions.entry(inner);
            let index = kernel.len() + entry.index();
            let known = entry.or_insert_with(|| FixedBitSet::with_capacity(bnf.kinds()));
            if !follow.is_subset(known) {
                known.union_with(&follow);
                pending.extend(bnf.beginnings(inner).map(|item| (item, index)));
            }
        }
        closure
    }

    fn items(&self, bnf: &Bnf) -> impl Iterator<Item = (Item, &FixedBitSet)> {
        let predicted = self.predictions.iter().flat_map(|(&nonterminal, follow)| {
            bnf.beginnings(nonterminal).map(move |item| (item, follow))
        });
        self.kernel.iter().map(|(item, follow)| (*item, follow)).chain(predicted)
    }

    /// The kernel that `element` leads to, which is empty if it cannot come here.
    pub fn after(&self, bnf: &Bnf, element: Element) -> Kernel {
        let before = self.items(bnf).filter(|&(item, _)| bnf.positions[item].next == Some(element));
        let mut kernel: Kernel = before.map(|(item, follow)| (item + 1, follow.clone())).collect();
        kernel.sort_unstable_by_key(|&(item, _)| item);
        kernel
    }

    /// The elements that can come here.
    pub fn elements(&self, bnf: &Bnf) -> crate::Interner<Element> {
        self.items(bnf).filter_map(|(item, _)| bnf.positions[item].next).collect()
    }

    /// Whether `token` may be shifted, and which productions may be finished before it, once
    /// precedence has had its say.
    pub fn options(&self, bnf: &Bnf, token: TokenKind, fits: bool) -> (bool, Vec<usize>) {
        let finished = self.items(bnf).filter_map(|(item, follow)| {
            let position = &bnf.positions[item];
            (position.next.is_none() && follow.contains(token.index()))
                .then_some(position.production)
        });
        let mut finished: Vec<usize> = finished.collect();
        finished.sort_unstable();
        let mut may_shift = fits;
        if fits {
            finished.retain(|&production| {
                let (shift, reduce) = precedence(bnf, production, token);
                may_shift &= shift;
                reduce
            });
        }
        (may_shift, finished)
    }
}

/// Whether precedence allows shifting `token`, and whether it allows finishing `production`.
fn precedence(bnf: &Bnf, production: usize, token: TokenKind) -> (bool, bool) {
    let levels = bnf.productions[production].level.zip(bnf.token_level(token));
    let Some((behind, ahead)) = levels else { return (true, true) };
    match (behind.cmp(&ahead), bnf.levels[ahead]) {
        (Ordering::Less, _) | (Ordering::Equal, Associativity::Right) => (true, false),
        (Ordering::Greater, _) | (Ordering::Equal, Associativity::Left) => (false, true),
        (Ordering::Equal, Associativity::None) => (false, false),
    }
}

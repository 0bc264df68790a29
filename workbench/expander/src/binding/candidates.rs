//! Finds, among the bindings of one name, the one that an identifier refers to.
//!
//! A binding is a candidate when its scopes are a subset of the identifier's. The candidate
//! that contains all the others wins: `x{a,b,c}` prefers `x{a,b}` to `x{a}`. Between `x{a,b}`
//! and `x{a,c}` it is ambiguous.
//!
//! Bindings are kept in the order of their newest scopes. The search steps down that list and
//! the identifier's scopes together, and forms the union of the candidates. It can stop once
//! that union holds every scope that the identifier has left.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wb_syntax::{Scope, ScopeSet};

use crate::Phase;

/// The bindings of one name.
#[derive(Clone)]
pub(crate) struct Candidates<T> {
    all: SmallVec<[Candidate<T>; 1]>,
    memo: Option<Box<Memo>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate<T> {
    newest: Scope,
    pub scopes: ScopeSet,
    pub phase: Phase,
    pub value: T,
}

/// The unions that long searches found below some of their steps.
#[derive(Clone, Default)]
struct Memo {
    unions: FxHashMap<(ScopeSet, Phase), ScopeSet>,
    newest: Option<Scope>,
}

/// No candidate contains all the others.
#[derive(Debug, PartialEq)]
pub(crate) struct Ambiguous;

impl<T> Default for Candidates<T> {
    fn default() -> Self {
        Candidates { all: SmallVec::new(), memo: None }
    }
}

impl<T: Copy> Candidates<T> {
    /// Searches shorter than this are not worth remembering.
    const LONG_SEARCH: u32 = 8;

    pub fn iter(&self) -> impl Iterator<Item = &Candidate<T>> {
        self.all.iter()
    }

    pub fn have_only_module_scopes(&self) -> bool {
        self.all.last().is_none_or(|binding| binding.newest.module_index().is_some())
    }

    /// The number of bindings whose newest scope does not exceed `scope`, among the first `end`.
    #[inline]
    fn count_up_to(&self, scope: Scope, end: usize) -> usize {
        match &self.all[..end] {
            [.., last] if last.newest <= scope => end,
            older => older.partition_point(|binding| binding.newest <= scope),
        }
    }

    /// The binding with exactly these scopes.
    pub fn exact(&mut self, scopes: ScopeSet, phase: Phase) -> Option<&mut Candidate<T>> {
        let newest = scopes.newest()?;
        let end = self.count_up_to(newest, self.all.len());
        let group = self.all[..end].iter_mut().rev().take_while(|it| it.newest == newest);
        group.into_iter().find(|it| it.scopes == scopes && it.phase == phase)
    }

    /// Adds a binding, unless `scopes` is empty. None may have exactly these scopes yet.
    pub fn insert(&mut self, scopes: ScopeSet, phase: Phase, value: T) {
        let Some(newest) = scopes.newest() else { return };
        self.memo.take_if(|memo| Some(newest) <= memo.newest);
        let index = self.count_up_to(newest, self.all.len());
        self.all.insert(index, Candidate { newest, scopes, phase, value });
    }

    /// The binding for an identifier with these scopes.
    #[inline]
    pub fn find(
        &mut self,
        scopes: ScopeSet,
        phase: Phase,
    ) -> Result<Option<Candidate<T>>, Ambiguous> {
        match self.all[..] {
            [] => Ok(None),
            [only] => Ok((only.phase == phase && only.scopes.is_subset(scopes)).then_some(only)),
            _ => match self.union_of_candidates(scopes, phase) {
                ScopeSet::EMPTY => Ok(None),
                union => self.exact(union, phase).map(|found| Some(*found)).ok_or(Ambiguous),
            },
        }
    }

    fn union_of_candidates(&mut self, scopes: ScopeSet, phase: Phase) -> ScopeSet {
        let mut union = ScopeSet::EMPTY;
        // For the steps to remember: what was left of `scopes`, and the union from there down.
        let mut trail = Vec::<(ScopeSet, ScopeSet)>::new();
        let (mut end, mut steps) = (self.all.len(), 0_u32);
        while end > 0
            && let Some(scope) = scopes.newest_up_to(self.all[end - 1].newest)
        {
            steps += 1;
            let known =
                self.memo.as_ref().and_then(|it| it.unions.get(&(scopes.up_to(scope), phase)));
            let mut found = known.copied().unwrap_or_default();
            end = if known.is_some() { 0 } else { self.count_up_to(scope, end) };
            while end > 0 && self.all[end - 1].newest == scope {
                end -= 1;
                let binding = &self.all[end];
                if binding.phase == phase && binding.scopes.is_subset(scopes) {
                    found = found.union(binding.scopes);
                }
            }
            if steps >= Self::LONG_SEARCH && steps.is_power_of_two() {
                trail.push((scopes.up_to(scope), ScopeSet::EMPTY));
            }
            if !found.is_empty() {
                union = union.union(found);
                trail.iter_mut().for_each(|(_, below)| *below = below.union(found));
                if end > 0 && found == scopes.up_to(scope) {
                    break;
                }
            }
        }
        for (left, below) in trail {
            let memo = self.memo.get_or_insert_default();
            memo.newest = memo.newest.max(left.newest());
            memo.unions.insert((left, phase), below);
        }
        union
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn naive(
        bindings: &[(ScopeSet, Phase)],
        scopes: ScopeSet,
        phase: Phase,
    ) -> Result<Option<ScopeSet>, Ambiguous> {
        let fits = bindings.iter().filter(|it| it.1 == phase && it.0.is_subset(scopes));
        let sets: Vec<ScopeSet> = fits.map(|it| it.0).collect();
        match sets.iter().find(|best| sets.iter().all(|other| other.is_subset(**best))) {
            None if !sets.is_empty() => Err(Ambiguous),
            best => Ok(best.copied()),
        }
    }

    #[test]
    fn agrees_with_a_naive_resolver() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..60 {
            let (mut candidates, mut bindings) = (Candidates::default(), Vec::new());
            // Sets grow from earlier ones, as they do under nested binding forms.
            let mut sets = vec![ScopeSet::from(Scope::fresh())];
            for _ in 0..400 {
                let back = if random.u8(..8) == 0 { random.usize(..sets.len()) } else { 0 };
                let (recent, other) =
                    (sets[sets.len() - 1 - back], sets[random.usize(..sets.len())]);
                let phase = Phase::from(random.u8(..10) == 0);
                let set = match random.u8(..6) {
                    0 => recent.union(other),
                    _ => recent.with(Scope::fresh()),
                };
                sets.push(set);
                let binder = match random.u8(..8) {
                    0 => other,
                    1 => set,
                    _ => ScopeSet::from(Scope::fresh()).union(set).with(Scope::fresh()),
                };
                if candidates.exact(binder, phase).is_none() {
                    candidates.insert(binder, phase, ());
                    bindings.push((binder, phase));
                }
                for reference in [set, other] {
                    let found = candidates.find(reference, phase).map(|it| it.map(|it| it.scopes));
                    assert_eq!(found, naive(&bindings, reference, phase));
                }
            }
        }
    }
}

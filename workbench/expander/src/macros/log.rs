//! Remembers which macro use made each scope, so that an error can tell how it came about.

use rustc_hash::FxHashMap;
use wb_syntax::{Scope, ScopeSet, Span, Symbol, Syntax, symbol};

/// The steps so far, in the order of their scopes.
#[derive(Default)]
pub(crate) struct StepLog(Vec<Record>);

struct Record {
    scope: Scope,
    name: Symbol,
    usage: Span,
    /// The scopes of the macro's name, which tell what introduced the use in its turn.
    context: ScopeSet,
}

impl StepLog {
    /// The scope for a step of the macro `id` on `usage`.
    #[inline]
    pub fn begin(&mut self, id: &Syntax, usage: &Syntax) -> Scope {
        let (scope, name) = (Scope::fresh(), id.symbol().unwrap_or_else(|| symbol!("?")));
        // A template's result takes the place of its use, but the name in it stays put.
        let is_moved = !id.span().is_none() && !usage.span().contains(id.span());
        let usage = if is_moved { id.span() } else { usage.span() };
        self.0.push(Record { scope, name, usage, context: id.scopes() });
        scope
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The scope of the step with this index.
    pub fn scope(&self, index: usize) -> Option<Scope> {
        self.0.get(index).map(|record| record.scope)
    }

    /// The newest of `scopes` that a step made. `known` keeps the answer for each older part of
    /// the set, so nested syntax costs no more than flat.
    pub fn maker(
        &self,
        mut scopes: ScopeSet,
        known: &mut FxHashMap<ScopeSet, Option<Scope>>,
    ) -> Option<Scope> {
        let mut passed = Vec::new();
        let maker = loop {
            match (known.get(&scopes), scopes.newest()) {
                (Some(&maker), _) => break maker,
                (_, Some(newest))
                    if self.0.binary_search_by_key(&newest, |it| it.scope).is_err() =>
                {
                    passed.push(scopes);
                    scopes = scopes.difference(newest.into());
                }
                (_, newest) => break newest,
            }
        };
        known.extend(passed.into_iter().map(|scopes| (scopes, maker)));
        maker
    }

    /// The macro uses that produced `stx`, innermost first.
    pub fn uses_behind(&self, stx: &Syntax) -> impl Iterator<Item = (Symbol, Span)> {
        let maker = |scopes: ScopeSet| {
            let mut records = scopes
                .iter()
                .filter_map(|scope| self.0.binary_search_by_key(&scope, |it| it.scope).ok());
            records.next().map(|index| &self.0[index])
        };
        std::iter::successors(maker(stx.scopes()), move |record| maker(record.context))
            .map(|it| (it.name, it.usage))
    }

    /// The macro that most of the latest steps used, preferring one that the user can see.
    pub fn busiest(&self) -> Option<Symbol> {
        const RECENT: usize = 1000;
        let mut counts = FxHashMap::<Symbol, (bool, usize)>::default();
        for record in self.0.iter().rev().take(RECENT) {
            let count = counts.entry(record.name).or_default();
            *count = (count.0 || !record.usage.is_none(), count.1 + 1);
        }
        let frequent = counts.into_iter().filter(|(_, count)| count.1 > RECENT / 50);
        frequent.max_by_key(|&(name, count)| (count, name.as_str())).map(|(name, _)| name)
    }
}

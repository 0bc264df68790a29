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
        std::iter::successors(self.step_behind(stx.scopes()), |record| {
            self.step_behind(record.context)
        })
        .map(|it| (it.name, it.usage))
    }

    /// The name in each step, latest first, and after each that of the macro that introduced it.
    pub fn latest_macros(&self) -> impl Iterator<Item = Syntax> {
        let steps = self.0.iter().rev();
        let records =
            steps.flat_map(|record| [record].into_iter().chain(self.step_behind(record.context)));
        records.map(|record| Syntax::identifier(record.name).with_context(record.context, 0))
    }

    /// The step that introduced syntax with these scopes.
    fn step_behind(&self, scopes: ScopeSet) -> Option<&Record> {
        let index = |scope| self.0.binary_search_by_key(&scope, |it| it.scope).ok();
        scopes.iter().find_map(index).map(|index| &self.0[index])
    }
}

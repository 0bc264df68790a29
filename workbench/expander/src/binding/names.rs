//! Name resolution for a language that must know what its names mean before it writes any code,
//! as a type checker must.
//!
//! The rule and the resolver are the expander's own. Entering a binding form makes a scope, which
//! counts as being on every identifier until the form is left. So the scopes that a macro has put
//! on an identifier keep it hygienic here too.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use wb_syntax::{Scope, ScopeSet, Symbol, Syntax};

use super::candidates::Candidates;

/// A table of bindings, each in some `Space` of names, such as values or types.
///
/// ```
/// use wb_expander::Names;
/// use wb_syntax::{Scope, Syntax};
///
/// let (mut names, x) = (Names::default(), Syntax::identifier("x"));
/// names.bind((), &x, "the user's");
/// let outer = names.enter();
/// let introduced = x.add_scope(Scope::fresh());
/// names.bind((), &introduced, "a macro's");
/// assert_eq!(names.resolve((), &x), Some(&"the user's"));
/// assert_eq!(names.resolve((), &introduced), Some(&"a macro's"));
/// names.leave(outer);
/// assert_eq!(names.resolve((), &introduced), Some(&"the user's"));
/// ```
pub struct Names<Space, Meaning> {
    bindings: FxHashMap<(Space, Symbol), Candidates<u32>>,
    meanings: Vec<Meaning>,
    entered: ScopeSet,
}

impl<Space, Meaning> Default for Names<Space, Meaning> {
    fn default() -> Self {
        let entered = Scope::fresh().into();
        Names { bindings: FxHashMap::default(), meanings: Vec::new(), entered }
    }
}

impl<Space: Copy + Eq + Hash, Meaning> Names<Space, Meaning> {
    /// Enters a binding form, and gives the scopes that were entered before.
    pub fn enter(&mut self) -> ScopeSet {
        let inner = self.entered.with(Scope::fresh());
        std::mem::replace(&mut self.entered, inner)
    }

    /// Goes back to where exactly these scopes were entered.
    pub fn leave(&mut self, outer: ScopeSet) {
        self.entered = outer;
    }

    /// The scopes that are entered.
    pub fn entered(&self) -> ScopeSet {
        self.entered
    }

    /// Binds `id` in the innermost form, and gives what that form had bound it to before.
    pub fn bind(&mut self, space: Space, id: &Syntax, meaning: Meaning) -> Option<&Meaning> {
        self.bind_name(space, id.symbol()?, id.scopes(), meaning)
    }

    /// The same for a name that is not written, but counts as having these `scopes`.
    pub fn bind_name(
        &mut self,
        space: Space,
        name: Symbol,
        scopes: ScopeSet,
        meaning: Meaning,
    ) -> Option<&Meaning> {
        let (scopes, number) = (self.entered.union(scopes), self.meanings.len() as u32);
        self.meanings.push(meaning);
        let candidates = self.bindings.entry((space, name)).or_default();
        let Some(same) = candidates.exact(scopes, 0) else {
            candidates.insert(scopes, 0, number);
            return None;
        };
        Some(&self.meanings[std::mem::replace(&mut same.value, number) as usize])
    }

    /// What `id` means here, unless it is unbound or ambiguous.
    pub fn resolve(&mut self, space: Space, id: &Syntax) -> Option<&Meaning> {
        let candidates = self.bindings.get_mut(&(space, id.symbol()?))?;
        let found = candidates.find(self.entered.union(id.scopes()), 0).ok()??;
        Some(&self.meanings[found.value as usize])
    }

    /// Every name that could stand in the place of `id`, with its meaning, in alphabetical order.
    pub fn visible(&mut self, space: Space, id: &Syntax) -> Vec<(Symbol, &Meaning)> {
        let (scopes, meanings) = (self.entered.union(id.scopes()), &self.meanings);
        let mut visible: Vec<_> = (self.bindings.iter_mut())
            .filter(|(key, _)| key.0 == space)
            .filter_map(|(key, candidates)| Some((key.1, candidates.find(scopes, 0).ok()??.value)))
            .map(|(name, number)| (name, &meanings[number as usize]))
            .collect();
        visible.sort_unstable_by_key(|(name, _)| name.as_str());
        visible
    }
}

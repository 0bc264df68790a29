//! Scopes and sets of them, the basis of hygiene (Flatt, "Binding as Sets of Scopes", 2016).
//!
//! Every binding form and every macro step makes a fresh scope and adds it to some syntax.
//! An identifier is then a name and a set of scopes. Sets are interned in a [`ScopeTable`],
//! so one is copied and compared as a number.

mod table;
mod trie;

use std::cell::Cell;
use std::fmt;

pub use table::ScopeTable;
use table::with_table;
use trie::Operation;

/// A mark that tells apart identifiers of one name. A newer scope is greater, except that
/// the scopes of modules precede all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scope(u32);

impl Scope {
    const FIRST_LOCAL: u32 = 1 << 26;

    /// A scope for a binding form or a macro step.
    #[inline]
    pub fn fresh() -> Scope {
        with_table(ScopeTable::fresh_local)
    }

    /// A scope for a module, which [`ScopeSet::module_scopes`] finds quickly.
    pub fn fresh_module() -> Scope {
        with_table(ScopeTable::fresh_module)
    }

    /// How many module scopes preceded this one, if it is one.
    #[inline]
    pub fn module_index(self) -> Option<usize> {
        (self.0 < Scope::FIRST_LOCAL).then_some(self.0 as usize)
    }
}

/// An immutable set of scopes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ScopeSet(u32);

impl ScopeSet {
    /// The set with no scope.
    pub const EMPTY: ScopeSet = ScopeSet(0);

    /// Whether there is no scope.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == ScopeSet::EMPTY
    }

    /// These scopes and `scope`.
    #[inline]
    pub fn with(self, scope: Scope) -> ScopeSet {
        with_table(|table| table.insert(self, scope))
    }

    /// The scopes in either set.
    #[inline]
    pub fn union(self, other: ScopeSet) -> ScopeSet {
        self.combine(Operation::Union, other)
    }

    /// The scopes that are not in `other`.
    #[inline]
    pub fn difference(self, other: ScopeSet) -> ScopeSet {
        self.combine(Operation::Difference, other)
    }

    /// The scopes in exactly one of the sets.
    #[inline]
    pub fn flip(self, other: ScopeSet) -> ScopeSet {
        self.combine(Operation::Flip, other)
    }

    #[inline]
    fn combine(self, operation: Operation, other: ScopeSet) -> ScopeSet {
        match operation.shortcut(self.0, other.0) {
            Some(result) => ScopeSet(result),
            None => with_table(|table| table.combine(operation, self, other)),
        }
    }

    /// Whether `other` has all of these scopes.
    #[inline]
    pub fn is_subset(self, other: ScopeSet) -> bool {
        self == other || with_table(|table| table.is_subset(self, other))
    }

    /// Whether `scope` is in the set.
    pub fn contains(self, scope: Scope) -> bool {
        self.newest_up_to(scope) == Some(scope)
    }

    /// The greatest scope.
    #[inline]
    pub fn newest(self) -> Option<Scope> {
        self.newest_up_to(Scope(u32::MAX))
    }

    /// The greatest scope that does not exceed `limit`.
    #[inline]
    pub fn newest_up_to(self, limit: Scope) -> Option<Scope> {
        with_table(|table| table.newest_up_to(self, limit))
    }

    /// The scopes that do not exceed `limit`.
    #[inline]
    pub fn up_to(self, limit: Scope) -> ScopeSet {
        with_table(|table| table.up_to(self, limit))
    }

    /// The scopes of modules.
    #[inline]
    pub fn module_scopes(self) -> ScopeSet {
        with_table(|table| table.module_part(self))
    }

    /// Every scope, newest first.
    pub fn iter(self) -> impl Iterator<Item = Scope> {
        std::iter::successors(self.newest(), move |scope| {
            self.newest_up_to(Scope(scope.0.checked_sub(1)?))
        })
    }
}

impl From<Scope> for ScopeSet {
    #[inline]
    fn from(scope: Scope) -> ScopeSet {
        ScopeSet::EMPTY.with(scope)
    }
}

impl FromIterator<Scope> for ScopeSet {
    fn from_iter<I: IntoIterator<Item = Scope>>(scopes: I) -> ScopeSet {
        scopes.into_iter().fold(ScopeSet::EMPTY, ScopeSet::with)
    }
}

impl fmt::Debug for ScopeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|scope| scope.0)).finish()
    }
}

thread_local! {
    static INTRODUCED: Cell<ScopeSet> = const { Cell::new(ScopeSet::EMPTY) };
}

/// The scopes that a template adds to its own text: those of the running macro's step and,
/// for a macro written in Rust, of its module. Outside a macro, as in a reader, there are none.
///
/// Adding them to the template alone equals flipping them on the macro's input and output,
/// and leaves the input untouched.
#[inline]
pub fn introduced_scopes() -> ScopeSet {
    INTRODUCED.get()
}

/// Runs `step` with `scopes` as the [`introduced_scopes`].
#[inline]
pub fn introducing<T>(scopes: ScopeSet, step: impl FnOnce() -> T) -> T {
    let outer = INTRODUCED.replace(scopes);
    let result = step();
    INTRODUCED.set(outer);
    result
}

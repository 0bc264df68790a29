//! The definitions and imports of one module.
//!
//! Importing a large module costs nothing for each of its names. It is recorded as a [`Bulk`],
//! and asked about a name only when that name is first looked up here.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wb_syntax::{ScopeSet, Span, Symbol};

use super::Global;
use super::candidates::Candidates;
use crate::store::Index;
use crate::{ModuleName, Phase};

#[derive(Clone, Default)]
pub(crate) struct Namespace {
    pub names: FxHashMap<Symbol, Name>,
    pub bulks: Vec<Bulk>,
    /// The entries of a stored module that are not in `names` yet.
    pub stored: Option<Index>,
    /// Names that a library imports from modules that are loaded only if it uses them.
    pub deferred: FxHashMap<Symbol, ModuleName>,
}

#[derive(Clone, Default)]
pub(crate) struct Name {
    pub candidates: Candidates<Entry>,
    /// How many of the bulks have been asked about this name.
    pub bulks_asked: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub global: Global,
    pub rank: Rank,
    /// The module that it was imported from.
    pub from: ModuleName,
    /// Whether a bulk supplied it, and so can supply it again.
    #[serde(skip)]
    pub from_bulk: bool,
    /// Another module from which the name was imported with a different binding.
    pub rival: Option<ModuleName>,
    #[serde(skip)]
    pub span: Span,
}

/// Of two entries with one name and the same scopes, the higher shadows the lower.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Rank {
    /// What a module written in Rust exports, which never hides what it imports.
    Exported,
    Language,
    Required,
    Defined,
}

/// An import of all that a module exports.
#[derive(Clone)]
pub(crate) struct Bulk {
    pub supplier: Supplier,
    pub scopes: ScopeSet,
    /// What to add to the phase of an export.
    pub shift: Phase,
    pub rank: Rank,
}

#[derive(Clone)]
pub(crate) enum Supplier {
    Loaded(Rc<crate::Module>),
    Named(ModuleName),
}

impl Supplier {
    pub fn name(&self) -> ModuleName {
        match self {
            Supplier::Loaded(module) => module.name,
            Supplier::Named(name) => *name,
        }
    }
}

impl Entry {
    pub fn new(global: Global, rank: Rank, from: ModuleName, span: Span) -> Entry {
        Entry { global, rank, from, from_bulk: false, rival: None, span }
    }
}

impl Name {
    /// Adds an entry, or gives the one of the same rank that it conflicts with.
    /// With `replace`, as at the top level, the newer entry always wins.
    pub fn add(
        &mut self,
        scopes: ScopeSet,
        phase: Phase,
        entry: Entry,
        replace: bool,
    ) -> Option<&mut Entry> {
        if self.candidates.exact(scopes, phase).is_none() {
            self.candidates.insert(scopes, phase, entry);
            return None;
        }
        let old = &mut self.candidates.exact(scopes, phase)?.value;
        if replace || entry.rank > old.rank {
            *old = entry;
            return None;
        }
        let differs = entry.rank == Rank::Defined || entry.global != old.global;
        (entry.rank == old.rank && differs).then_some(old)
    }
}

//! Names for scopes that hold from one process to the next.
//!
//! A module's two scopes are its name and 0 or 1. Any other scope is named by the first file
//! that stores it, which is the file whose expansion made it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wb_syntax::{Scope, ScopeSet};

use super::Unstorable;
use crate::{Expander, ModuleName};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ScopeName(ModuleName, u32);

#[derive(Default)]
pub(crate) struct ScopeNames {
    names: FxHashMap<Scope, ScopeName>,
    scopes: FxHashMap<ScopeName, Scope>,
    /// The last number that each file has used.
    counts: FxHashMap<ModuleName, u32>,
}

impl ScopeNames {
    fn insert(&mut self, scope: Scope, name: ScopeName) {
        self.names.insert(scope, name);
        self.scopes.insert(name, scope);
    }
}

impl Expander {
    pub(super) fn name_scopes(
        &mut self,
        scopes: ScopeSet,
        file: ModuleName,
    ) -> Result<Vec<ScopeName>, Unstorable> {
        let name =
            |scope: Scope| match (self.homes.owner(scope), self.scope_names.names.get(&scope)) {
                (Some(home), _) if home.name.is_transient() => Err(Unstorable),
                (Some(home), _) => Ok(ScopeName(home.name, u32::from(scope == home.inside))),
                (None, Some(name)) => Ok(*name),
                (None, None) => {
                    let count = self.scope_names.counts.entry(file).or_insert(1);
                    *count += 1;
                    let name = ScopeName(file, *count);
                    self.scope_names.insert(scope, name);
                    Ok(name)
                }
            };
        scopes.iter().map(name).collect()
    }

    pub(super) fn named_scopes(&mut self, names: &[ScopeName]) -> ScopeSet {
        let scope = |&name: &ScopeName| match name {
            ScopeName(module, 0) => self.homes.mention(module).outside,
            ScopeName(module, 1) => self.homes.mention(module).inside,
            _ => self.scope_names.scopes.get(&name).copied().unwrap_or_else(|| {
                let scope = Scope::fresh();
                self.scope_names.insert(scope, name);
                scope
            }),
        };
        names.iter().rev().map(scope).collect()
    }
}

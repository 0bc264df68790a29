//! Ties each module's scopes to its namespace.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_syntax::{Scope, ScopeSet};

use super::Namespace;
use crate::{ModuleKind, ModuleName, Phase};

/// The scopes and the namespace of one module.
pub(crate) struct Home {
    pub name: ModuleName,
    /// On all that was written in the module.
    pub outside: Scope,
    /// On that, and on all that macros put there. It leads to the namespace.
    pub inside: Scope,
    /// Unknown while the module has only been mentioned, by a stored scope.
    pub kind: Cell<Option<ModuleKind>>,
    pub namespace: RefCell<Namespace>,
}

impl Home {
    pub fn scopes(&self) -> ScopeSet {
        ScopeSet::from(self.outside).with(self.inside)
    }

    pub fn is(&self, kind: ModuleKind) -> bool {
        self.kind.get() == Some(kind)
    }

    /// The phase under which the namespace files a binding for `phase`.
    #[inline]
    pub fn filed_phase(&self, phase: Phase) -> Phase {
        if self.is(ModuleKind::Library) { 0 } else { phase }
    }
}

#[derive(Default)]
pub(crate) struct Homes {
    by_scope: Vec<Option<Rc<Home>>>,
    by_name: FxHashMap<ModuleName, Rc<Home>>,
}

impl Homes {
    /// The home of `name`, which may not be loaded yet.
    pub fn mention(&mut self, name: ModuleName) -> Rc<Home> {
        if let Some(home) = self.by_name.get(&name) {
            return Rc::clone(home);
        }
        let (outside, inside) = (Scope::fresh_module(), Scope::fresh_module());
        let home = Rc::new(Home {
            name,
            outside,
            inside,
            kind: Cell::new(None),
            namespace: RefCell::default(),
        });
        let index = inside.module_index().expect("a module's scope");
        self.by_scope.resize(index - 1, None);
        self.by_scope.extend([Some(Rc::clone(&home)), Some(Rc::clone(&home))]);
        self.by_name.insert(name, Rc::clone(&home));
        home
    }

    /// An empty home for a module that is being declared, perhaps not for the first time.
    pub fn open(&mut self, name: ModuleName, kind: ModuleKind) -> Rc<Home> {
        if self.mention(name).kind.get().is_some() {
            self.by_name.remove(&name);
        }
        let home = self.mention(name);
        home.kind.set(Some(kind));
        home
    }

    /// The module whose namespace `scope` leads to.
    #[inline]
    pub fn leading_from(&self, scope: Scope) -> Option<Rc<Home>> {
        self.owner(scope).filter(|home| home.inside == scope).cloned()
    }

    /// The module that has `scope` as one of its two.
    #[inline]
    pub fn owner(&self, scope: Scope) -> Option<&Rc<Home>> {
        self.by_scope.get(scope.module_index()?)?.as_ref()
    }
}

//! The lexical context of syntax: its scopes and its phase shift.

use std::rc::Rc;

use super::{Body, Header, Kind, Syntax};
use crate::{Scope, ScopeSet, deep};

/// A change to a set of scopes: first add some, then flip some. Removal does both.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pending {
    add: ScopeSet,
    flip: ScopeSet,
}

impl Pending {
    pub const NONE: Pending = Pending { add: ScopeSet::EMPTY, flip: ScopeSet::EMPTY };

    /// This change followed by `next`.
    #[inline]
    pub fn then(self, next: Pending) -> Pending {
        if self == Pending::NONE {
            return next;
        }
        Pending {
            add: self.add.union(next.add),
            flip: self.flip.difference(next.add).flip(next.flip),
        }
    }
}

impl Syntax {
    #[inline]
    pub(super) fn changed(&self, change: Pending) -> Syntax {
        Syntax { node: Rc::clone(&self.node), pending: self.pending.then(change) }
    }

    /// The scopes of this object itself. Its items have their own.
    #[inline]
    pub fn scopes(&self) -> ScopeSet {
        self.node.header.scopes.union(self.pending.add).flip(self.pending.flip)
    }

    /// How many phases above its own module's phases this syntax is being used.
    #[inline]
    pub fn shift(&self) -> i8 {
        self.node.header.shift
    }

    /// Adds a scope to this object and to all that it contains.
    #[inline]
    pub fn add_scope(&self, scope: Scope) -> Syntax {
        self.add_scopes(scope.into())
    }

    /// Adds scopes to this object and to all that it contains.
    #[inline]
    pub fn add_scopes(&self, scopes: ScopeSet) -> Syntax {
        self.changed(Pending { add: scopes, flip: ScopeSet::EMPTY })
    }

    /// Adds each scope where it is absent and removes it where it is present.
    #[inline]
    pub fn flip_scopes(&self, scopes: ScopeSet) -> Syntax {
        self.changed(Pending { add: ScopeSet::EMPTY, flip: scopes })
    }

    /// Removes scopes from this object and from all that it contains.
    #[inline]
    pub fn remove_scopes(&self, scopes: ScopeSet) -> Syntax {
        self.changed(Pending { add: scopes, flip: scopes })
    }

    /// Gives this object, but not its items, the lexical context of `model`.
    #[inline]
    pub fn in_context_of(self, model: &Syntax) -> Syntax {
        self.with_context(model.scopes(), model.shift())
    }

    /// Gives this object, but not its items, exactly these scopes and this shift.
    #[inline]
    pub fn with_context(self, scopes: ScopeSet, shift: i8) -> Syntax {
        self.settled().edit(|header| (header.scopes, header.shift) = (scopes, shift))
    }

    /// The same syntax with no change pending on its outermost node.
    #[inline]
    pub(super) fn settled(self) -> Syntax {
        if self.pending == Pending::NONE { self } else { self.map_items(|item| item) }
    }

    /// Whether a binding of one identifier would capture the other: `bound-identifier=?`.
    pub fn binds_like(&self, other: &Syntax) -> bool {
        self.symbol().is_some_and(|name| other.symbol() == Some(name))
            && self.scopes() == other.scopes()
    }

    /// The same syntax for use `phases` higher.
    pub fn shifted(&self, phases: i8) -> Syntax {
        if phases == 0 {
            return self.clone();
        }
        let copy = deep(|| self.map_items(|item| item.shifted(phases)));
        copy.edit(|header| header.shift = header.shift.saturating_add(phases))
    }

    /// Gives this object and all that it contains the lexical context of `model`, or none.
    pub fn replace_context(&self, model: Option<&Syntax>) -> Syntax {
        let (scopes, shift) = model.map_or((ScopeSet::EMPTY, 0), |it| (it.scopes(), it.shift()));
        let bare = Syntax { node: Rc::clone(&self.node), pending: Pending::NONE };
        deep(|| bare.map_items(|item| item.replace_context(model))).with_context(scopes, shift)
    }

    /// A copy whose items, and dotted tail, have gone through `change`.
    pub fn map_items(&self, change: impl FnMut(Syntax) -> Syntax) -> Syntax {
        let header = Header { scopes: self.scopes(), ..self.node.header.clone() };
        match self.kind() {
            Kind::Atom(atom) => Syntax::new(header, Body::Atom(atom.clone())),
            Kind::Compound(shape) => {
                let items = self.items().chain(self.dotted_tail()).map(change);
                Syntax::compound(shape, items).edit(|own| *own = header)
            }
        }
    }
}

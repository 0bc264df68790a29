//! The relaxed value restriction: an expression with effects may still be polymorphic in the
//! variables that stand only where values come out, as in the `'a list` of `List.rev []`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use workbench::{Symbol, deep};

use super::{Head, Type};
use crate::environment::Definition;

type Definitions = FxHashMap<Symbol, Rc<Definition>>;

/// Brings up to `level` the variables of a type that stand where a value could be stored.
pub fn weaken(of: &Type, level: u32, definitions: &Definitions) {
    let mut search = Search { definitions, open: FxHashSet::default() };
    search.any_input(of, &mut |input| !input.lower(level, None));
}

struct Search<'a> {
    definitions: &'a Definitions,
    /// The parameters that the present question has already come upon.
    open: FxHashSet<(Symbol, usize)>,
}

impl Search<'_> {
    /// Whether `test` holds of some part of a type that can take values in.
    fn any_input(&mut self, of: &Type, test: &mut dyn FnMut(&Type) -> bool) -> bool {
        let Type::Apply(head, parts) = of.expanded() else { return false };
        parts.iter().enumerate().any(|(index, part)| {
            let is_input = match &head {
                Head::Arrow => index == 0,
                Head::Tuple => false,
                Head::Named(named) => self.takes_in(named.id, index),
            };
            if is_input { test(part) } else { deep(|| self.any_input(part, test)) }
        })
    }

    /// Whether a type can take in values of its parameter at `index`, as any abstract one may.
    fn takes_in(&mut self, id: Symbol, index: usize) -> bool {
        let definition = self.definitions.get(&id).filter(|it| !it.members.is_empty());
        let Some(definition) = definition else { return true };
        let is_outermost = self.open.is_empty();
        if !self.open.insert((id, index)) {
            return false;
        }
        let mut mentions = |of: &Type| of.has_parameter(index);
        let found = definition.members.iter().any(|member| {
            member.types.iter().any(|of| match member.is_mutable {
                true => mentions(of),
                false => self.any_input(of, &mut mentions),
            })
        });
        if is_outermost {
            self.open.clear();
        } else if found {
            self.open.remove(&(id, index));
        }
        found
    }
}

impl Type {
    fn has_parameter(&self, index: usize) -> bool {
        match self {
            Type::Generic(own, _) => *own == index,
            Type::Apply(_, parts) => deep(|| parts.iter().any(|it| it.has_parameter(index))),
            Type::Variable(_) => false,
        }
    }
}

//! Types, and their unification.
//!
//! A variable records the depth of the `let` that made it. Unification keeps the least depth,
//! so the variables that are still deeper when a `let` ends are those that it can generalise.

mod print;
mod variance;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use print::{Printer, Weak};
use serde::{Deserialize, Serialize};
pub use variance::weaken;
use workbench::{Symbol, deep};

#[derive(Clone, Serialize, Deserialize)]
pub enum Type {
    Variable(Rc<Variable>),
    /// A parameter of a scheme or of a definition, with the name that the program gave it.
    Generic(usize, Option<Symbol>),
    Apply(Head, Rc<[Type]>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Head {
    Arrow,
    Tuple,
    Named(Rc<Named>),
}

#[derive(Serialize, Deserialize)]
pub struct Named {
    /// Tells it from every other type, in any file. That of a library type is its name.
    pub id: Symbol,
    pub name: Symbol,
    /// What it abbreviates.
    pub expansion: Option<Type>,
}

#[derive(Serialize, Deserialize)]
pub struct Variable {
    id: u64,
    level: Cell<u32>,
    name: Cell<Option<Symbol>>,
    link: RefCell<Option<Type>>,
    /// A weak variable that comes from another file can no longer be settled.
    #[serde(skip)]
    is_flexible: bool,
}

/// Why two types are not equal.
pub enum Clash {
    Different,
    Occurs(Type, Type),
}

impl Type {
    /// A variable that `id` tells from all others. A rigid one equals only itself.
    pub fn variable(id: u64, level: u32, name: Option<Symbol>, is_flexible: bool) -> Type {
        Type::Variable(Rc::new(Variable {
            id,
            level: level.into(),
            name: name.into(),
            link: None.into(),
            is_flexible,
        }))
    }

    /// A type of the library.
    pub fn of(name: &str, arguments: impl IntoIterator<Item = Type>) -> Type {
        let name = Symbol::new(name);
        Type::Apply(
            Head::Named(Rc::new(Named { id: name, name, expansion: None })),
            arguments.into_iter().collect(),
        )
    }

    pub fn plain(name: &str) -> Type {
        Type::of(name, [])
    }

    pub fn tuple(components: impl IntoIterator<Item = Type>) -> Type {
        Type::Apply(Head::Tuple, components.into_iter().collect())
    }

    pub fn arrow(from: Type, to: Type) -> Type {
        Type::Apply(Head::Arrow, [from, to].into())
    }

    /// `int * int`
    pub fn location() -> Type {
        Type::tuple(["int"; 2].map(Type::plain))
    }

    /// Follows links from one variable to another. The last may be linked to a structure.
    fn representative(&self) -> Type {
        let Type::Variable(variable) = self else { return self.clone() };
        let Some(next @ Type::Variable(_)) = variable.link.borrow().clone() else {
            return self.clone();
        };
        let last = deep(|| next.representative());
        variable.link.replace(Some(last.clone()));
        last
    }

    /// Follows links.
    pub fn resolved(&self) -> Type {
        let last = self.representative();
        let Type::Variable(variable) = &last else { return last };
        let target = variable.link.borrow().clone();
        target.unwrap_or(last)
    }

    /// Follows links and abbreviations.
    pub fn expanded(&self) -> Type {
        match self.resolved() {
            Type::Apply(Head::Named(ref named), ref arguments)
                if let Some(body) = &named.expansion =>
            {
                body.with(arguments).expanded()
            }
            other => other,
        }
    }

    /// The identity of its outermost named type, or nothing.
    pub fn id(&self) -> &'static str {
        match self.expanded() {
            Type::Apply(Head::Named(named), _) => named.id.as_str(),
            _ => "",
        }
    }

    pub fn as_arrow(&self) -> Option<(Type, Type)> {
        match self.expanded() {
            Type::Apply(Head::Arrow, parts) => Some((parts[0].clone(), parts[1].clone())),
            _ => None,
        }
    }

    /// Rebuilds it from the leaves up.
    pub fn map(&self, change: &mut impl FnMut(Type) -> Type) -> Type {
        let rebuilt = match self.resolved() {
            Type::Apply(head, parts) if !parts.is_empty() => {
                Type::Apply(head, deep(|| parts.iter().map(|part| part.map(change)).collect()))
            }
            leaf => leaf,
        };
        change(rebuilt)
    }

    /// Rebuilds it with what `replace` gives for its leaves. A variable that is no `deeper` than
    /// some level stays, with all that it is linked to.
    fn rewrite(&self, deeper: u32, replace: &mut impl FnMut(&Type) -> Option<Type>) -> Type {
        match self {
            Type::Variable(variable) if variable.level.get() <= deeper => self.clone(),
            Type::Variable(variable) if let Some(target) = variable.link.borrow().clone() => {
                deep(|| target.rewrite(deeper, replace))
            }
            Type::Apply(head, parts) if !parts.is_empty() => {
                let parts = deep(|| parts.iter().map(|it| it.rewrite(deeper, replace)).collect());
                Type::Apply(head.clone(), parts)
            }
            _ => replace(self).unwrap_or_else(|| self.clone()),
        }
    }

    /// Puts `arguments` for its parameters.
    pub fn with(&self, arguments: &[Type]) -> Type {
        self.rewrite(u32::MAX, &mut |it| match it {
            Type::Generic(index, _) => Some(arguments[*index].clone()),
            _ => None,
        })
    }

    /// Puts a type that `fresh` makes for each of its parameters.
    pub fn instance(&self, mut fresh: impl FnMut() -> Type) -> Type {
        let mut made = Vec::new();
        self.rewrite(u32::MAX, &mut |it| {
            let Type::Generic(index, _) = *it else { return None };
            made.resize_with(made.len().max(index + 1), &mut fresh);
            Some(made[index].clone())
        })
    }

    /// The scheme whose parameters are its variables that are deeper than `level`.
    pub fn generalised(&self, level: u32) -> Type {
        let mut seen = rustc_hash::FxHashMap::default();
        self.rewrite(level, &mut |it| {
            let (Type::Variable(variable), next) = (it, seen.len()) else { return None };
            Some(Type::Generic(*seen.entry(variable.id).or_insert(next), variable.name.get()))
        })
    }

    /// Brings its variables up to `level`, and says whether it is free of the variable `id`.
    pub fn lower(&self, level: u32, id: Option<u64>) -> bool {
        match self.resolved() {
            Type::Variable(variable) => {
                variable.level.set(variable.level.get().min(level));
                Some(variable.id) != id
            }
            Type::Generic(..) => true,
            Type::Apply(_, parts) => deep(|| parts.iter().all(|part| part.lower(level, id))),
        }
    }

    /// Whether it is a variable that is deeper than `level`.
    pub fn is_deeper_than(&self, level: u32) -> bool {
        matches!(self, Type::Variable(variable) if variable.level.get() > level)
    }

    pub fn unify(&self, other: &Type) -> Result<(), Clash> {
        let (this, that) = (self.representative(), other.representative());
        if matches!((&this, &that), (Type::Variable(a), Type::Variable(b)) if a.id == b.id) {
            return Ok(());
        }
        match (this.resolved(), that.resolved()) {
            (Type::Variable(variable), _) if variable.is_flexible => settle(variable, that),
            (_, Type::Variable(variable)) if variable.is_flexible => settle(variable, this),
            (a, b) if a.is_abbreviation() || b.is_abbreviation() => {
                deep(|| a.expanded().unify(&b.expanded()))?;
                if a.is_abbreviation() {
                    that.call_it(&this)
                } else {
                    this.call_it(&that)
                }
                Ok(())
            }
            (Type::Apply(a, left), Type::Apply(b, right))
                if a == b && left.len() == right.len() =>
            {
                deep(|| left.iter().zip(right.iter()).try_for_each(|(a, b)| a.unify(b)))?;
                // Joined, the two are never compared again.
                if let (Type::Variable(variable), Type::Variable(_)) = (&this, &that) {
                    variable.link.replace(Some(that));
                }
                Ok(())
            }
            _ => Err(Clash::Different),
        }
    }

    /// Has a variable that stands for a structure stand for its `abbreviation`, as OCaml shows it.
    fn call_it(&self, abbreviation: &Type) {
        if let Type::Variable(variable) = self
            && matches!(self.resolved(), it @ Type::Apply(..) if !it.is_abbreviation())
            && !abbreviation.passes_through(variable.id)
        {
            abbreviation.lower(variable.level.get(), None);
            variable.link.replace(Some(abbreviation.clone()));
        }
    }

    /// Whether it has a variable, even one that is settled.
    fn passes_through(&self, id: u64) -> bool {
        deep(|| match self {
            Type::Variable(it) => {
                it.id == id || it.link.borrow().iter().any(|it| it.passes_through(id))
            }
            Type::Generic(..) => false,
            Type::Apply(_, parts) => parts.iter().any(|it| it.passes_through(id)),
        })
    }

    fn is_abbreviation(&self) -> bool {
        matches!(self, Type::Apply(Head::Named(named), _) if named.expansion.is_some())
    }
}

fn settle(variable: Rc<Variable>, target: Type) -> Result<(), Clash> {
    if !target.lower(variable.level.get(), Some(variable.id)) {
        let is_itself = matches!(target.expanded(), Type::Variable(it) if it.id == variable.id);
        return if is_itself {
            Ok(())
        } else {
            Err(Clash::Occurs(Type::Variable(variable), target))
        };
    }
    if let Type::Variable(target) = &target {
        target.name.set(target.name.get().or(variable.name.get()));
    }
    variable.link.replace(Some(target));
    Ok(())
}

impl PartialEq for Head {
    fn eq(&self, other: &Head) -> bool {
        match (self, other) {
            (Head::Named(a), Head::Named(b)) => a.id == b.id,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

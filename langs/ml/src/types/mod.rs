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

    /// Follows links.
    pub fn resolved(&self) -> Type {
        let Type::Variable(variable) = self else { return self.clone() };
        let Some(target) = variable.link.borrow().clone() else { return self.clone() };
        let end = deep(|| target.resolved());
        variable.link.replace(Some(end.clone()));
        end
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

    /// Puts `arguments` for its parameters.
    pub fn with(&self, arguments: &[Type]) -> Type {
        self.map(&mut |it| {
            if let Type::Generic(index, _) = it { arguments[index].clone() } else { it }
        })
    }

    /// Puts a type that `fresh` makes for each of its parameters.
    pub fn instance(&self, mut fresh: impl FnMut() -> Type) -> Type {
        let mut made = Vec::new();
        self.map(&mut |it| match it {
            Type::Generic(index, _) => {
                made.resize_with(made.len().max(index + 1), &mut fresh);
                made[index].clone()
            }
            other => other,
        })
    }

    /// The scheme whose parameters are its variables that are deeper than `level`.
    pub fn generalised(&self, level: u32) -> Type {
        let mut seen = rustc_hash::FxHashMap::default();
        self.map(&mut |it| match it {
            Type::Variable(variable) if variable.level.get() > level => {
                let next = seen.len();
                Type::Generic(*seen.entry(variable.id).or_insert(next), variable.name.get())
            }
            other => other,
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
        match (self.resolved(), other.resolved()) {
            (Type::Variable(a), Type::Variable(b)) if a.id == b.id => Ok(()),
            (Type::Variable(variable), target) | (target, Type::Variable(variable))
                if variable.is_flexible =>
            {
                if !target.lower(variable.level.get(), Some(variable.id)) {
                    let is_itself =
                        matches!(target.expanded(), Type::Variable(it) if it.id == variable.id);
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
            (a @ Type::Apply(Head::Named(_), _), b) | (b, a @ Type::Apply(Head::Named(_), _))
                if a.is_abbreviation() =>
            {
                a.expanded().unify(&b)
            }
            (Type::Apply(a, left), Type::Apply(b, right))
                if a == b && left.len() == right.len() =>
            {
                deep(|| left.iter().zip(right.iter()).try_for_each(|(a, b)| a.unify(b)))
            }
            _ => Err(Clash::Different),
        }
    }

    fn is_abbreviation(&self) -> bool {
        matches!(self, Type::Apply(Head::Named(named), _) if named.expansion.is_some())
    }
}

impl PartialEq for Head {
    fn eq(&self, other: &Head) -> bool {
        match (self, other) {
            (Head::Named(a), Head::Named(b)) => a.id == b.id,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

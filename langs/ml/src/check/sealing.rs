//! Checks a structure against a signature, and hides what the signature does not show.
//!
//! The signature is read twice: with the structure's types put for its own, to compare them,
//! and with new types put for them, to describe the result.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use workbench::Symbol;

use super::Checker;
use crate::environment::{Definition, Entry, Item, Member, Module, Space, Value};
use crate::types::{Head, Named, Printer, Type, Weak};

/// What stands for each type of a signature, and whether each keeps its identity.
#[derive(Clone, Default)]
struct Renaming(FxHashMap<Symbol, Rc<Named>>, bool);

impl Renaming {
    fn apply(&self, original: &Type) -> Type {
        original.map(&mut |it| match it {
            Type::Apply(Head::Named(named), arguments) => {
                let renamed =
                    self.0.get(&named.id).cloned().unwrap_or_else(|| match &named.expansion {
                        Some(body) => {
                            Rc::new(Named { expansion: Some(self.apply(body)), ..*named })
                        }
                        None => named,
                    });
                Type::Apply(Head::Named(renamed), arguments)
            }
            other => other,
        })
    }

    fn member(&self, member: &Member) -> Member {
        Member { types: member.types.iter().map(|it| self.apply(it)).collect(), ..*member }
    }
}

impl Checker<'_> {
    pub(super) fn seal(
        &mut self,
        structure: &Module,
        signature: &Module,
    ) -> Result<Rc<Module>, String> {
        self.compare(structure, signature, &mut Renaming::default())?;
        Ok(self.renew(signature, Some(structure), &mut Renaming::default()))
    }

    /// A module that is known only by its signature.
    pub(super) fn specified(&mut self, signature: &Rc<Module>) -> Rc<Module> {
        if self.home.is_none() {
            signature.clone()
        } else {
            self.renew(signature, None, &mut Renaming::default())
        }
    }

    /// The module of the file `name`, with that name before the names of its types.
    pub(super) fn as_seen_from_outside(&mut self, name: Symbol, module: &Module) -> Rc<Module> {
        let outer = std::mem::replace(&mut self.prefix, format!("{name}."));
        let seen = self.alias(module);
        self.prefix = outer;
        seen
    }

    /// The same module, with its types named as those of the one that is being defined.
    pub(super) fn alias(&mut self, module: &Module) -> Rc<Module> {
        self.renew(module, Some(module), &mut Renaming(FxHashMap::default(), true))
    }

    fn renamed(&mut self, name: Symbol, old: &Named, renaming: &mut Renaming) {
        let new = self.new_type(name, old.expansion.as_ref().map(|body| renaming.apply(body)));
        let id = if renaming.1 { old.id } else { new.id };
        renaming.0.insert(
            old.id,
            Rc::new(Named { id, name: new.name, expansion: new.expansion.clone() }),
        );
    }

    fn compare(
        &mut self,
        structure: &Module,
        signature: &Module,
        renaming: &mut Renaming,
    ) -> Result<(), String> {
        for item in &signature.items {
            if let Item::Type(name, specified) = item
                && let Some(Entry::Type(actual)) = structure.get(Space::Type, *name)
                && actual.parameters.len() == specified.parameters.len()
            {
                renaming.0.insert(specified.named.id, actual.named.clone());
            }
        }
        for item in &signature.items {
            let (space, name) = match item {
                Item::Value(name, _) => (Space::Value, name),
                Item::Type(name, _) => (Space::Type, name),
                Item::Exception(member, _) => (Space::Constructor, &member.name),
                Item::Module(name, _) => (Space::Module, name),
                Item::Signature(name, _) => (Space::Signature, name),
            };
            let required = || format!("`{}` is required", item.show(&mut Weak::default()));
            let fits = match (item, structure.get(space, *name)) {
                (Item::Value(_, specified), Some(Entry::Value(actual))) => {
                    self.cx.note_use(specified.binder.span, actual.binder);
                    let shown = Printer::weak(&mut Weak::default()).show(&actual.scheme);
                    if !self.is_as_general(&actual.scheme, &renaming.apply(&specified.scheme)) {
                        return Err(format!("{}, but {name} has type {shown}", required()));
                    }
                    true
                }
                (Item::Type(_, specified), Some(Entry::Type(actual))) => {
                    self.implements(&actual, specified, renaming)
                }
                (Item::Exception(specified, _), Some(Entry::Exception(actual))) => {
                    same_member(&actual.0, &renaming.member(specified), &[])
                }
                (Item::Module(_, specified), Some(Entry::Module(actual))) => {
                    self.compare(&actual, specified, renaming).map(|()| true)?
                }
                (Item::Signature(_, specified), Some(Entry::Module(actual))) => {
                    self.compare(&actual, specified, &mut renaming.clone()).is_ok()
                }
                _ => return Err(format!("{} but not provided", required())),
            };
            if !fits {
                return Err(format!("{}, but {name} is declared differently", required()));
            }
        }
        Ok(())
    }

    fn is_as_general(&mut self, actual: &Type, specified: &Type) -> bool {
        let mut rigid = Vec::new();
        let specified = specified.instance(|| {
            rigid.push(self.variable(1, None, false));
            rigid[rigid.len() - 1].clone()
        });
        // A weak variable that took a rigid one has drawn it up to its own level.
        actual.instance(|| self.variable(1, None, true)).unify(&specified).is_ok()
            && rigid.iter().all(|it| it.is_deeper_than(0))
    }

    fn implements(
        &mut self,
        actual: &Definition,
        specified: &Definition,
        renaming: &Renaming,
    ) -> bool {
        let arguments: Vec<_> =
            actual.parameters.iter().map(|_| self.variable(1, None, false)).collect();
        let same_body = |body| {
            renaming.apply(body).with(&arguments).unify(&actual.applied(arguments.clone())).is_ok()
        };
        let same_members = || {
            (actual.is_record, actual.members.len())
                == (specified.is_record, specified.members.len())
                && actual
                    .members
                    .iter()
                    .zip(&specified.members)
                    .all(|(a, b)| same_member(a, &renaming.member(b), &arguments))
        };
        arguments.len() == specified.parameters.len()
            && specified.named.expansion.as_ref().is_none_or(same_body)
            && (specified.members.is_empty() || same_members())
    }

    /// The signature with new types, and with the addresses of the `structure`.
    fn renew(
        &mut self,
        signature: &Module,
        structure: Option<&Module>,
        renaming: &mut Renaming,
    ) -> Rc<Module> {
        for item in &signature.items {
            if let Item::Type(name, definition) = item
                && definition.named.expansion.is_none()
            {
                self.renamed(*name, &definition.named, renaming);
            }
        }
        let actual = |space, name: &Symbol| structure.and_then(|it| it.get(space, *name));
        let items = signature.items.iter().map(|item| match item {
            Item::Value(name, specified) => {
                let value = if let Some(Entry::Value(value)) = actual(Space::Value, name) {
                    value
                } else {
                    specified.clone()
                };
                Item::Value(
                    *name,
                    Rc::new(Value { scheme: renaming.apply(&specified.scheme), ..*value }),
                )
            }
            Item::Exception(member, address) => match actual(Space::Constructor, &member.name) {
                Some(Entry::Exception(actual)) => {
                    Item::Exception(renaming.member(member), actual.1)
                }
                _ => Item::Exception(renaming.member(member), *address),
            },
            Item::Type(name, old) => {
                if old.named.expansion.is_some() {
                    self.renamed(*name, &old.named, renaming);
                }
                let (named, members) = (
                    renaming.0[&old.named.id].clone(),
                    old.members.iter().map(|it| renaming.member(it)).collect(),
                );
                let definition = Rc::new(Definition {
                    named,
                    members,
                    parameters: old.parameters.clone(),
                    is_record: old.is_record,
                    binder: old.binder,
                });
                self.known.definitions.entry(definition.named.id).or_insert(definition.clone());
                Item::Type(*name, definition)
            }
            Item::Module(name, inner) => {
                let structure = if let Some(Entry::Module(module)) = actual(Space::Module, name) {
                    Some(module)
                } else {
                    None
                };
                let outer = self.prefix.clone();
                self.prefix = format!("{outer}{name}.");
                let renewed = self.renew(inner, structure.as_deref(), renaming);
                self.prefix = outer;
                Item::Module(*name, renewed)
            }
            Item::Signature(name, inner) => {
                Item::Signature(*name, self.renew(inner, None, renaming))
            }
        });
        Module::new(items.collect(), signature.binder)
    }
}

fn same_member(a: &Member, b: &Member, arguments: &[Type]) -> bool {
    let types = |member: &Member| Type::tuple(member.types.clone()).with(arguments);
    (a.name, a.is_mutable) == (b.name, b.is_mutable) && types(a).unify(&types(b)).is_ok()
}

//! Binds and resolves names, by the scopes that every language uses.
//!
//! A variable keeps its name in the generated code, where a scope of its own tells it from others.

use std::rc::Rc;

use workbench::{
    Diagnostic, Result, Scope, ScopeSet, Symbol, Syntax, closest_name, introduced_scopes,
};

use super::{Checker, already_reported};
use crate::environment::{Address, Definition, Entry, Item, Module, Space};
use crate::tree::Leaf;
use crate::types::Type;

/// After this many errors nobody reads the suggestions, each of which looks at every name.
const MOST_SUGGESTIONS: usize = 50;

impl Checker<'_> {
    /// Does `work` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.known.names.enter();
        let result = work(self);
        self.known.names.leave(outer);
        result
    }

    /// Brings an item into scope. Only variables are hygienic, so only they take these `scopes`.
    pub(super) fn declare(&mut self, item: &Item, scopes: ScopeSet) {
        item.declare(|space, name, entry| {
            let scopes = if space == Space::Value { scopes } else { ScopeSet::EMPTY };
            self.known.names.bind_name(space, name, scopes, entry);
        });
    }

    /// Binds a name for every use of it, whatever expansion that is in.
    pub(super) fn set(&mut self, space: Space, name: Symbol, entry: Entry) {
        self.known.names.bind_name(space, name, ScopeSet::EMPTY, entry);
    }

    pub(super) fn open(&mut self, path: &Syntax) -> Result<()> {
        let scopes = crate::tree::last_of(path).part(0).scopes();
        let module = self.find_module(Space::Module, path)?;
        self.list_open(&module);
        module.items.iter().for_each(|item| self.declare(item, scopes));
        Ok(())
    }

    /// The address for a binder of `name`.
    pub(super) fn address(&mut self, name: Symbol) -> Address {
        if self.home.is_none() {
            let prefix = if self.prefix.is_empty() { "Stdlib." } else { &self.prefix };
            return Address::of(&format!("{prefix}{name}"));
        }
        self.known.variables += 1;
        let scopes = self.context.scopes().with(Scope::fresh());
        Address { name, home: self.home, serial: self.known.variables, scopes }
    }

    /// The identifier for an address, which is imported if need be.
    pub fn reference(&mut self, address: Address) -> Syntax {
        let id = Syntax::identifier(address.name);
        match address.home {
            None => id.add_scopes(introduced_scopes()),
            _ if address.home == self.home => id.with_context(address.scopes, self.context.shift()),
            Some(home) => self.import(address, home),
        }
    }

    pub fn temporary(&mut self) -> Syntax {
        self.cx.temporary("t")
    }

    /// The address of the variable that `id` names, if it names one.
    pub fn variable_address(&mut self, id: &Syntax) -> Option<Address> {
        match self.known.names.resolve(Space::Value, id)? {
            Entry::Value(value) => Some(value.address),
            _ => None,
        }
    }

    /// What a path means in `space`.
    pub fn find(&mut self, space: Space, path: &Syntax) -> Result<Entry> {
        if path.tag() != "dot" {
            return self.find_in(None, space, path, "");
        }
        let (mut last, mut within, mut prefix) = (path.clone(), None, String::new());
        while last.tag() == "dot" {
            within = match self.find_in(within, Space::Module, &last.part(0), &prefix)? {
                Entry::Module(module) => Some(module),
                _ => return Err(already_reported()),
            };
            prefix.extend([last.part(0).name().as_str(), "."]);
            last = last.part(1);
        }
        self.find_in(within, space, &last.at(path.span()), &prefix)
    }

    fn find_in(
        &mut self,
        module: Option<Rc<Module>>,
        space: Space,
        leaf: &Syntax,
        prefix: &str,
    ) -> Result<Entry> {
        let (id, name) = (leaf.part(0), leaf.name());
        let found = match &module {
            Some(module) => module.get(space, name),
            None => match self.known.names.resolve(space, &id).cloned() {
                None if space == Space::Module => self.file_module(leaf)?.map(Entry::Module),
                found => found.or_else(|| self.predefined_choice(space, name.as_str())),
            },
        };
        if self.cx.is_taking_notes() {
            self.note_mention(module.as_deref(), space, &id, found.as_ref());
        }
        match found {
            Some(entry) => Ok(entry),
            None if self.is_lost => Err(already_reported()),
            None => Err(self.unbound(module.as_deref(), space, leaf, prefix)),
        }
    }

    fn unbound(
        &mut self,
        module: Option<&Module>,
        space: Space,
        leaf: &Syntax,
        prefix: &str,
    ) -> Diagnostic {
        let noun = match space {
            Space::Value => "value",
            Space::Constructor | Space::Case => "constructor",
            Space::Field => "record field",
            Space::Type => "type constructor",
            Space::Module => "module",
            Space::Signature => "module type",
        };
        let error = Diagnostic::error(leaf, format!("Unbound {noun} {prefix}{}", leaf.name()));
        if self.failures >= MOST_SUGGESTIONS {
            return error;
        }
        let known = self.known.visible(module, space, &leaf.part(0));
        match closest_name(leaf.name().as_str(), known.iter().map(|it| it.0.as_str())) {
            Some(similar) => error.help(format!("did you mean `{prefix}{similar}`?")),
            None => error,
        }
    }

    pub(super) fn find_module(&mut self, space: Space, path: &Syntax) -> Result<Rc<Module>> {
        match self.find(space, path)? {
            Entry::Module(module) => Ok(module),
            _ => Err(already_reported()),
        }
    }

    pub(super) fn find_field(&mut self, path: &Syntax) -> Result<(Rc<Definition>, usize)> {
        match self.find(Space::Field, path)? {
            Entry::Member(definition, index) => Ok((definition, index)),
            _ => Err(already_reported()),
        }
    }

    /// `choice2` and its kin are made when they are first needed.
    pub(super) fn choice(&mut self, count: usize) -> Rc<Definition> {
        let name = format!("choice{count}");
        let constructor = |index| {
            let name = format!("Choice{count}_{}", index + 1);
            (name.as_str().into(), vec![Type::Generic(index, None)])
        };
        let definition = self.known.definitions.entry(name.as_str().into());
        definition
            .or_insert_with(|| Definition::variant(&name, count, (0..count).map(constructor)))
            .clone()
    }

    fn predefined_choice(&mut self, space: Space, name: &str) -> Option<Entry> {
        let digits = name.get(1..)?.strip_prefix("hoice")?.split('_').next()?;
        let definition = self.choice(digits.parse().ok().filter(|count| (2..=32).contains(count))?);
        let index = definition.members.iter().position(|it| it.name.as_str() == name);
        match space {
            Space::Type if definition.named.id.as_str() == name => Some(Entry::Type(definition)),
            Space::Constructor | Space::Case => Some(Entry::Member(definition, index?)),
            _ => None,
        }
    }
}

impl super::Known {
    /// The names that could stand in the place of `id`, after a module's name or on their own.
    pub(super) fn visible(
        &mut self,
        module: Option<&Module>,
        space: Space,
        id: &Syntax,
    ) -> Vec<(Symbol, Entry)> {
        let Some(module) = module else {
            return self
                .names
                .visible(space, id)
                .into_iter()
                .map(|it| (it.0, it.1.clone()))
                .collect();
        };
        let members = module.index().iter().filter(|(key, _)| key.0 == space);
        members.map(|(key, entry)| (key.1, entry.clone())).collect()
    }
}

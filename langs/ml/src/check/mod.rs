//! Infers types, and writes base-language code in the same pass from left to right.
//!
//! Each expression is checked against the type that its context expects, so a clash is blamed
//! on the smallest culprit. How values are represented is left to [`crate::emit`].

mod application;
mod binding;
mod declaration;
mod expression;
mod file;
mod grammar;
mod pattern;
mod sealing;

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use workbench::{
    Context, Diagnostic, ModuleName, Result, ScopeSet, Symbol, Syntax, introduced_scopes,
};

pub use self::file::definition;
pub use self::pattern::Binders;
use crate::emit::Call;
use crate::environment::{Address, Definition, Entry, Environment, Module, Space};
use crate::quotation::Quotations;
use crate::tree::Node;
use crate::types::{Clash, Printer, Type, Weak};

/// What the phrases so far have established.
#[derive(Clone, Default)]
pub struct Known {
    pub environment: Environment,
    /// The types that values can be printed by, under their identities.
    pub definitions: im::HashMap<Symbol, Rc<Definition>, FxBuildHasher>,
    pub weak: Weak,
    /// Where files are sought, after the current file's directory.
    directories: Vec<String>,
    files: FxHashMap<Symbol, Rc<Module>>,
    /// Numbers types, type variables and top-level variables.
    pub serial: u64,
}

pub struct Checker<'a> {
    pub cx: &'a mut Context,
    pub known: Known,
    /// Has the scopes of the program's module.
    context: Syntax,
    /// The file, or nothing while the library's signature is checked.
    home: Option<ModuleName>,
    /// The path of the module that is being defined, such as `M.N.`.
    prefix: String,
    /// The depth of `let`.
    level: u32,
    /// Counts the expressions that may allocate something mutable, for the value restriction.
    effects: u32,
    /// Numbers the local variables of a phrase.
    locals: u32,
    /// The type variables that the annotations of a phrase have named.
    annotations: Vec<(Symbol, Type)>,
    pub calls: Vec<Call>,
    pub quotations: Quotations,
    /// What must be required, in order of first mention.
    requirements: Vec<Syntax>,
    imports: FxHashMap<Address, Syntax>,
    /// Whether an error has hidden names that cannot be listed.
    is_lost: bool,
    has_failed: bool,
}

/// Stops a phrase that needs something whose own error has been reported.
pub fn already_reported() -> Diagnostic {
    Diagnostic::error(workbench::Span::NONE, "")
}

impl Checker<'_> {
    fn fresh(&mut self) -> Type {
        self.variable(self.level, None, true)
    }

    fn variable(&mut self, level: u32, name: Option<Symbol>, is_flexible: bool) -> Type {
        self.known.serial += 1;
        let file = FxBuildHasher.hash_one(self.home.map(|it| it.0.as_str()));
        Type::variable(file.wrapping_add(self.known.serial), level, name, is_flexible)
    }

    fn instance(&mut self, scheme: &Type) -> Type {
        scheme.instance(|| self.fresh())
    }

    /// Fresh arguments for a type, and the type with them.
    fn instantiate(&mut self, definition: &Definition) -> (Vec<Type>, Type) {
        let arguments: Vec<_> = definition.parameters.iter().map(|_| self.fresh()).collect();
        (arguments.clone(), definition.applied(arguments))
    }

    /// Requires the `noun` at `culprit`, which has the type `actual`, to have that `expected`.
    pub fn agree(
        &self,
        noun: &str,
        culprit: &Syntax,
        actual: &Type,
        expected: &Type,
    ) -> Result<()> {
        actual.unify(expected).map_err(|clash| {
            let mut printer = Printer::default();
            let [actual, expected] = [actual, expected].map(|it| printer.show(it));
            let article = if noun == "pattern" { "a" } else { "an" };
            let mut message = format!(
                "This {noun} has type {actual} but {article} {noun} was expected of type {expected}"
            );
            if let Clash::Occurs(variable, within) = clash {
                message += &format!(
                    "; the type variable {} occurs inside {}",
                    printer.show(&variable),
                    printer.show(&within)
                );
            }
            Diagnostic::error(culprit, message)
        })
    }

    /// Does `work`, and then forgets the names that it bound.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.known.environment.clone();
        let result = work(self);
        self.known.environment = outer;
        result
    }

    /// The address for a binder of `name`.
    fn address(&mut self, name: Symbol, is_global: bool) -> Address {
        let name = if self.home.is_none() {
            format!("{}{name}", if self.prefix.is_empty() { "Stdlib." } else { &self.prefix })
        } else if is_global {
            self.known.serial += 1;
            format!("{}{name}/{}", self.prefix, self.known.serial)
        } else {
            self.locals += 1;
            format!("{name}.{}", self.locals)
        };
        Address { name: name.as_str().into(), home: self.home }
    }

    pub fn temporary(&mut self) -> Syntax {
        let address = self.address("t".into(), false);
        self.reference(address)
    }

    /// The identifier for an address, which is imported if need be.
    pub fn reference(&mut self, address: Address) -> Syntax {
        let id = Syntax::identifier(address.name);
        match address.home {
            None => id.add_scopes(introduced_scopes()),
            _ if address.home == self.home => id.in_context_of(&self.context),
            Some(home) => self.import(address, home),
        }
    }

    /// What a path means in `space`.
    fn find(&mut self, space: Space, path: &Syntax) -> Result<Entry> {
        let (mut last, mut within, mut prefix) = (path.clone(), None, String::new());
        while last.tag() == "dot" {
            within = match self.find_in(within, Space::Module, &last.part(0), &prefix)? {
                Entry::Module(module) => Some(module),
                _ => return Err(already_reported()),
            };
            prefix += &format!("{}.", last.part(0).name());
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
        let name = leaf.name();
        let found = match module {
            Some(module) => module.get(space, name),
            None => match self.find_here(space, &leaf.part(0), name) {
                None if space == Space::Module => self.file_module(leaf)?.map(Entry::Module),
                found => found.or_else(|| self.predefined_choice(space, name.as_str())),
            },
        };
        let noun = match space {
            Space::Value => "value",
            Space::Constructor | Space::Case => "constructor",
            Space::Field => "record field",
            Space::Type => "type constructor",
            Space::Module => "module",
            Space::Signature => "module type",
        };
        match found {
            Some(entry) => Ok(entry),
            None if self.is_lost => Err(already_reported()),
            None => Err(Diagnostic::error(leaf, format!("Unbound {noun} {prefix}{name}"))),
        }
    }

    /// An introduced name that its own expansion does not bind means what it meant outside.
    fn find_here(&self, space: Space, id: &Syntax, name: Symbol) -> Option<Entry> {
        let environment = &self.known.environment;
        match self.quotations.sites.get(&id.scopes()).filter(|_| space == Space::Value) {
            Some(site) => environment
                .get(space, name, id.scopes())
                .or_else(|| site.get(space, name, ScopeSet::EMPTY)),
            None => environment.get(space, name, ScopeSet::EMPTY),
        }
    }

    /// The scope of the expansion that introduced `id`, if one did.
    fn mark_of(&self, id: &Syntax) -> ScopeSet {
        Some(id.scopes())
            .filter(|scopes| self.quotations.sites.contains_key(scopes))
            .unwrap_or_default()
    }

    fn find_module(&mut self, space: Space, path: &Syntax) -> Result<Rc<Module>> {
        match self.find(space, path)? {
            Entry::Module(module) => Ok(module),
            _ => Err(already_reported()),
        }
    }

    fn find_field(&mut self, path: &Syntax) -> Result<(Rc<Definition>, usize)> {
        match self.find(Space::Field, path)? {
            Entry::Member(definition, index) => Ok((definition, index)),
            _ => Err(already_reported()),
        }
    }

    /// `choice2` and its kin are made when they are first needed.
    fn choice(&mut self, count: usize) -> Rc<Definition> {
        let name = format!("choice{count}");
        let constructor = |index| {
            (
                format!("Choice{count}_{}", index + 1).as_str().into(),
                vec![Type::Generic(index, None)],
            )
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

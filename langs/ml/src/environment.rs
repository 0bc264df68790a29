//! What names mean. A module is a list of items, which is also how a file stores its interface.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use workbench::{ModuleName, ScopeSet, Symbol};

use crate::tree::{cases_of, spelling};
use crate::types::{Head, Named, Printer, Type, Weak};

/// A variable of the generated code. Each binder has one of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    pub name: Symbol,
    /// The file that defines it, unless the library does.
    pub home: Option<ModuleName>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Value {
    pub scheme: Type,
    pub address: Address,
    /// How many arguments its procedure takes at once. With 0 it is an ordinary curried value.
    pub arity: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Definition {
    pub named: Rc<Named>,
    pub parameters: Vec<Option<Symbol>>,
    pub is_record: bool,
    /// Its constructors or fields. An abstract type or an abbreviation has none.
    pub members: Vec<Member>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: Symbol,
    pub types: Vec<Type>,
    pub is_mutable: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Item {
    Value(Symbol, Rc<Value>),
    Type(Symbol, Rc<Definition>),
    Exception(Member, Address),
    Module(Symbol, Rc<Module>),
    Signature(Symbol, Rc<Module>),
}

/// A structure, or a signature, whose addresses mean nothing.
#[derive(Serialize, Deserialize)]
pub struct Module {
    pub items: Vec<Item>,
    #[serde(skip)]
    index: OnceCell<Environment>,
}

/// Constructors are in two spaces, since the cases of a recogniser hide them only in patterns.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Constructor,
    Case,
    Field,
    Type,
    Module,
    Signature,
}

#[derive(Clone)]
pub enum Entry {
    /// A variable, or a constructor of `MLast`, which is a function.
    Value(Rc<Value>),
    /// A constructor or a field, by its index.
    Member(Rc<Definition>, usize),
    Exception(Rc<(Member, Address)>),
    /// A case of the recogniser with this name, by its index.
    Case(Symbol, Rc<Value>, usize),
    /// The same, as an expression in the recogniser's own definition.
    Choice(Rc<Definition>, usize),
    Type(Rc<Definition>),
    Module(Rc<Module>),
    /// Its definition had an error, which its uses do not repeat.
    Broken,
}

/// A name that a template introduced is filed under the scope of its expansion.
#[derive(Clone, Default)]
pub struct Environment(im::HashMap<(Space, Symbol, ScopeSet), Entry, FxBuildHasher>);

impl Environment {
    pub fn get(&self, space: Space, name: Symbol, scopes: ScopeSet) -> Option<Entry> {
        self.0.get(&(space, name, scopes)).cloned()
    }

    pub fn set(&mut self, space: Space, name: Symbol, entry: Entry) {
        self.0.insert((space, name, ScopeSet::EMPTY), entry);
    }

    pub fn bind(&mut self, name: Symbol, scopes: ScopeSet, value: &Rc<Value>) {
        for (index, case) in cases_of(name.as_str()).unwrap_or_default().0.into_iter().enumerate() {
            self.set(Space::Case, case.into(), Entry::Case(name, value.clone(), index));
        }
        match name.as_str().strip_prefix('_').filter(|_| value.address.home.is_none()) {
            Some(constructor) => {
                self.set(Space::Constructor, constructor.into(), Entry::Value(value.clone()))
            }
            None => _ = self.0.insert((Space::Value, name, scopes), Entry::Value(value.clone())),
        }
    }

    pub fn add(&mut self, item: &Item) {
        let mut constructor = |name, entry: Entry| {
            self.set(Space::Constructor, name, entry.clone());
            self.set(Space::Case, name, entry);
        };
        match item {
            Item::Value(name, value) => self.bind(*name, ScopeSet::EMPTY, value),
            Item::Exception(member, address) => {
                constructor(member.name, Entry::Exception(Rc::new((member.clone(), *address))))
            }
            Item::Type(name, definition) => {
                let members = definition
                    .members
                    .iter()
                    .enumerate()
                    .map(|(index, it)| (it.name, Entry::Member(definition.clone(), index)));
                match definition.is_record {
                    true => members.for_each(|(name, entry)| self.set(Space::Field, name, entry)),
                    false => members.for_each(|(name, entry)| constructor(name, entry)),
                }
                self.set(Space::Type, *name, Entry::Type(definition.clone()));
            }
            Item::Module(name, module) => {
                self.set(Space::Module, *name, Entry::Module(module.clone()))
            }
            Item::Signature(name, module) => {
                self.set(Space::Signature, *name, Entry::Module(module.clone()))
            }
        }
    }
}

impl Module {
    pub fn new(items: Vec<Item>) -> Rc<Module> {
        Rc::new(Module { items, index: OnceCell::new() })
    }

    pub fn get(&self, space: Space, name: Symbol) -> Option<Entry> {
        let index = self.index.get_or_init(|| {
            let mut index = Environment::default();
            self.items.iter().for_each(|item| index.add(item));
            index
        });
        index.get(space, name, ScopeSet::EMPTY)
    }
}

impl Definition {
    /// A variant of the library, whose constructors' arguments are given.
    pub fn variant(
        name: &str,
        arity: usize,
        constructors: impl IntoIterator<Item = (Symbol, Vec<Type>)>,
    ) -> Rc<Definition> {
        let members = constructors
            .into_iter()
            .map(|(name, types)| Member { name, types, is_mutable: false })
            .collect();
        let named = Rc::new(Named { id: name.into(), name: name.into(), expansion: None });
        Rc::new(Definition { named, parameters: vec![None; arity], is_record: false, members })
    }

    pub fn applied(&self, arguments: impl IntoIterator<Item = Type>) -> Type {
        Type::Apply(Head::Named(self.named.clone()), arguments.into_iter().collect())
    }

    /// The type, applied to its own parameters.
    pub fn generic(&self) -> Type {
        self.applied(
            self.parameters.iter().enumerate().map(|(index, name)| Type::Generic(index, *name)),
        )
    }
}

impl Member {
    fn show(&self, printer: &mut Printer) -> String {
        if self.types.is_empty() {
            self.name.to_string()
        } else {
            format!("{} of {}", self.name, printer.product(&self.types))
        }
    }
}

impl Item {
    /// The item as a signature would specify it.
    pub fn show(&self, weak: &mut Weak) -> String {
        let printer = &mut Printer::default();
        let mut signature =
            |module: &Module| module.items.iter().map(|it| it.show(weak) + " ").collect::<String>();
        match self {
            Item::Module(name, module) => format!("module {name} : sig {}end", signature(module)),
            Item::Signature(name, module) => {
                format!("module type {name} = sig {}end", signature(module))
            }
            Item::Value(name, value) => format!(
                "val {} : {}",
                spelling(name.as_str()),
                Printer::scheme(&value.scheme, weak)
            ),
            Item::Exception(member, _) => format!("exception {}", member.show(printer)),
            Item::Type(name, definition) => {
                let head = printer.show(&definition.generic());
                let head =
                    format!("type {}{name}", head.trim_end_matches(definition.named.name.as_str()));
                let members = definition.members.iter();
                match &definition.named.expansion {
                    Some(body) => format!("{head} = {}", printer.show(body)),
                    None if definition.members.is_empty() => head,
                    None if definition.is_record => {
                        let field = |it: &Member| {
                            format!(
                                "{}{} : {}; ",
                                if it.is_mutable { "mutable " } else { "" },
                                it.name,
                                printer.show(&it.types[0])
                            )
                        };
                        format!("{head} = {{ {}}}", members.map(field).collect::<String>())
                    }
                    None => format!(
                        "{head} = {}",
                        members.map(|it| it.show(printer)).collect::<Vec<_>>().join(" | ")
                    ),
                }
            }
        }
    }
}

/// The values among `items` that no later one hides, in order.
pub fn unshadowed(items: &[Item]) -> Vec<&Item> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut values: Vec<_> = items
        .iter()
        .rev()
        .filter(|item| matches!(item, Item::Value(name, _) if seen.insert(*name)))
        .collect();
    values.reverse();
    values
}

//! What names mean. A module is a list of items, which is also how a file stores its interface.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use workbench::{Binder, ModuleName, ScopeSet, Symbol};

use crate::tree::{cases_of, spelling};
use crate::types::{Head, Named, Printer, Type, Weak};

/// A variable of the generated code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// The name as it was written, or its path in the library.
    pub name: Symbol,
    /// The file that defines it, unless the library does.
    pub home: Option<ModuleName>,
    /// Tells it from others of its name to the files that import it.
    pub serial: u64,
    /// Tells it from them at home, where its identifier has these scopes.
    #[serde(skip)]
    pub scopes: ScopeSet,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Value {
    pub scheme: Type,
    pub address: Address,
    /// How many arguments its procedure takes at once. With 0 it is an ordinary curried value.
    pub arity: usize,
    pub binder: Binder,
}

#[derive(Serialize, Deserialize)]
pub struct Definition {
    pub named: Rc<Named>,
    pub parameters: Vec<Option<Symbol>>,
    pub is_record: bool,
    /// Its constructors or fields. An abstract type or an abbreviation has none.
    pub members: Vec<Member>,
    pub binder: Binder,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub name: Symbol,
    pub types: Vec<Type>,
    pub is_mutable: bool,
    pub binder: Binder,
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
    pub binder: Binder,
    #[serde(skip)]
    index: OnceCell<FxHashMap<(Space, Symbol), Entry>>,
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
    Choice(Rc<Definition>, usize, Binder),
    Type(Rc<Definition>),
    Module(Rc<Module>),
    /// Its definition had an error, which its uses do not repeat.
    Broken,
}

impl Address {
    /// A variable of the library.
    pub fn of(path: &str) -> Address {
        Address { name: path.into(), home: None, serial: 0, scopes: ScopeSet::EMPTY }
    }

    /// Its path, if the library defines it.
    pub fn in_library(self) -> Option<&'static str> {
        self.home.is_none().then(|| self.name.as_str())
    }

    /// The name that its file exports it by.
    pub fn export(self) -> Symbol {
        Symbol::new(&format!("{}/{}", self.name, self.serial))
    }
}

impl Module {
    pub fn new(items: Vec<Item>, binder: Binder) -> Rc<Module> {
        Rc::new(Module { items, binder, index: OnceCell::new() })
    }

    /// What each name after the module's own means.
    pub fn index(&self) -> &FxHashMap<(Space, Symbol), Entry> {
        self.index.get_or_init(|| {
            let mut index = FxHashMap::default();
            for item in &self.items {
                item.declare(|space, name, entry| _ = index.insert((space, name), entry));
            }
            index
        })
    }

    pub fn get(&self, space: Space, name: Symbol) -> Option<Entry> {
        self.index().get(&(space, name)).cloned()
    }
}

impl Definition {
    /// A variant of the library, whose constructors' arguments are given.
    pub fn variant(
        name: &str,
        arity: usize,
        constructors: impl IntoIterator<Item = (Symbol, Vec<Type>)>,
    ) -> Rc<Definition> {
        let binder = Binder::default();
        let members = constructors
            .into_iter()
            .map(|(name, types)| Member { name, types, is_mutable: false, binder })
            .collect();
        let named = Rc::new(Named { id: name.into(), name: name.into(), expansion: None });
        Rc::new(Definition {
            named,
            parameters: vec![None; arity],
            is_record: false,
            members,
            binder,
        })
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
    /// Gives `bind` each name that the item brings into scope.
    pub fn declare(&self, mut bind: impl FnMut(Space, Symbol, Entry)) {
        const CONSTRUCTORS: &[Space] = &[Space::Constructor, Space::Case];
        match self {
            Item::Value(name, value) => {
                for (index, case) in (0..).zip(cases_of(name.as_str()).unwrap_or_default().0) {
                    bind(Space::Case, case.into(), Entry::Case(*name, value.clone(), index));
                }
                let (space, name) = match name.as_str().strip_prefix('_') {
                    Some(rest) if value.address.home.is_none() => (Space::Constructor, rest.into()),
                    _ => (Space::Value, *name),
                };
                bind(space, name, Entry::Value(value.clone()));
            }
            Item::Exception(member, address) => {
                let entry = Entry::Exception(Rc::new((member.clone(), *address)));
                CONSTRUCTORS.iter().for_each(|&space| bind(space, member.name, entry.clone()));
            }
            Item::Type(name, definition) => {
                for (index, member) in definition.members.iter().enumerate() {
                    for &space in if definition.is_record { &[Space::Field] } else { CONSTRUCTORS }
                    {
                        bind(space, member.name, Entry::Member(definition.clone(), index));
                    }
                }
                bind(Space::Type, *name, Entry::Type(definition.clone()));
            }
            Item::Module(name, module) => bind(Space::Module, *name, Entry::Module(module.clone())),
            Item::Signature(name, module) => {
                bind(Space::Signature, *name, Entry::Module(module.clone()))
            }
        }
    }

    /// The item as a signature would specify it.
    pub fn show(&self, weak: &mut Weak) -> String {
        self.show_within("", weak)
    }

    /// The same, inside the module at this path, such as `M.N.`.
    fn show_within(&self, path: &str, weak: &mut Weak) -> String {
        let mut signature = |path: &str, module: &Module| {
            module.items.iter().map(|it| it.show_within(path, weak) + " ").collect::<String>()
        };
        let printer = &mut Printer::default().within(path);
        match self {
            Item::Module(name, module) => {
                format!("module {name} : sig {}end", signature(&format!("{path}{name}."), module))
            }
            Item::Signature(name, module) => {
                format!("module type {name} = sig {}end", signature(path, module))
            }
            Item::Value(name, value) => {
                let scheme = Printer::weak(weak).within(path).show(&value.scheme);
                format!("val {} : {scheme}", spelling(name.as_str()))
            }
            Item::Exception(member, _) => format!("exception {}", member.show(printer)),
            Item::Type(name, definition) => {
                let head = printer.show(&definition.generic());
                let head = format!("type {}{name}", head.trim_end_matches(|c| c != ' '));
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

//! Modules: their names, their expansion, and what remains of one afterwards.

mod body;
mod declarations;
mod expand;
mod name;
mod provide;
mod require;

use std::cell::OnceCell;
use std::rc::Rc;

use bytes::Bytes;
pub(crate) use declarations::Declarations;
pub use expand::{ModuleSource, NativeItem, Provision};
pub(crate) use name::TOP_LEVEL;
pub use name::{ModuleName, ModulePath};
pub use provide::Offer;
pub use require::Import;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use wb_ir::Variable;
use wb_syntax::{Diagnostic, Span, Symbol, Syntax};

use crate::store::Table;
use crate::{Code, Expander, Global, Phase, Result};

/// An expanded module. It holds no address, so it can be stored.
pub struct Module {
    /// Its name.
    pub name: ModuleName,
    /// How it is instantiated.
    pub kind: ModuleKind,
    /// The imports that have code to run.
    pub requirements: Vec<Requirement>,
    /// The phases at which it or its imports have code to run.
    pub effects: Phases,
    pub(crate) exports: Exports,
    /// The code that runs in order when the module is instantiated, by phase and number.
    pub(crate) body: Vec<(Phase, u32)>,
    /// The code that defines a name on demand.
    pub(crate) deferred: Table<SmallVec<[(Phase, u32); 1]>>,
    pub(crate) codes: Vec<OnceCell<Rc<Code>>>,
    /// The bytes of a stored module's code, and where each piece ends.
    pub(crate) stored_codes: (Bytes, Vec<u32>),
    /// Its macros that are rename transformers.
    pub(crate) aliases: Vec<Symbol>,
}

/// How a module's names and state relate to phases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ModuleKind {
    /// As in Racket: one instance for each shift, and fresh ones for each module compiled.
    Program,
    /// One instance for all. It has only definitions, each evaluated when first needed.
    Library,
    /// The namespace of `eval`, where a name can be defined again.
    TopLevel,
}

/// An import that has code to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requirement {
    /// The imported module.
    pub module: ModuleName,
    /// The shift that it is imported at.
    pub shift: Phase,
}

/// A set of phases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Phases(u64);

impl Phases {
    /// Whether `phase` is in the set.
    pub fn contains(self, phase: Phase) -> bool {
        self.0 & Phases(1).shifted(phase).0 != 0
    }

    /// Adds `phase`, and says whether it was absent.
    pub fn insert(&mut self, phase: Phase) -> bool {
        let absent = !self.contains(phase);
        self.merge(Phases(1).shifted(phase));
        absent
    }

    pub(crate) fn merge(&mut self, other: Phases) {
        self.0 |= other.0;
    }

    /// Phases wrap around at 64, far beyond those that can be expanded.
    pub(crate) fn shifted(self, shift: Phase) -> Phases {
        Phases(self.0.rotate_left(shift.rem_euclid(64) as u32))
    }
}

/// One meaning of an exported name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Export {
    /// The phase that it is exported at.
    pub phase: Phase,
    /// The definition.
    pub global: Global,
}

pub(crate) type ExportsOfName = SmallVec<[Export; 1]>;

pub(crate) enum Exports {
    Table(Table<ExportsOfName>),
    Variables(Box<dyn VariableNames>),
}

/// The names of a module whose variables the runtime defines.
pub trait VariableNames {
    /// Whether `name` is one.
    fn contains(&self, name: &str) -> bool;

    /// All of them.
    fn all(&self) -> Vec<&'static str>;
}

impl Module {
    /// A library of variables that the runtime defines.
    pub fn of_variables(name: ModuleName, variables: impl VariableNames + 'static) -> Module {
        Module::new(name, ModuleKind::Library, Exports::Variables(Box::new(variables)))
    }

    pub(crate) fn new(name: ModuleName, kind: ModuleKind, exports: Exports) -> Module {
        Module {
            name,
            kind,
            requirements: Vec::new(),
            effects: Phases::default(),
            exports,
            body: Vec::new(),
            deferred: Table::Live(FxHashMap::default()),
            codes: Vec::new(),
            stored_codes: Default::default(),
            aliases: Vec::new(),
        }
    }

    /// What the module exports as `name`, at each phase.
    pub fn export(&self, name: Symbol) -> ExportsOfName {
        match &self.exports {
            Exports::Table(table) => table.get(name).unwrap_or_default(),
            Exports::Variables(names) if name.is_interned() && names.contains(name.as_str()) => {
                let variable = Variable { module: self.name.0, name, phase: 0 };
                smallvec![Export {
                    phase: 0,
                    global: Global { variable, is_syntax: false, in_library: true }
                }]
            }
            Exports::Variables(_) => SmallVec::new(),
        }
    }

    /// Every name that it exports, in no particular order.
    pub fn export_names(&self) -> Vec<Symbol> {
        match &self.exports {
            Exports::Table(table) => table.names(),
            Exports::Variables(names) => names.all().into_iter().map(Symbol::new).collect(),
        }
    }

    /// Whether importing its names one by one would be slow.
    pub(crate) fn is_large(&self) -> bool {
        const MANY: usize = 200;
        self.kind == ModuleKind::Library
            || matches!(&self.exports, Exports::Table(table) if table.len() > MANY)
    }

    pub(crate) fn may_be_alias(&self, global: Global) -> bool {
        self.aliases.contains(&global.variable.name)
    }

    /// The numbers of the pieces of code to run, in order, to instantiate `phase`.
    pub fn body(&self, phase: Phase) -> impl Iterator<Item = u32> {
        self.body.iter().filter(move |piece| piece.0 == phase).map(|piece| piece.1)
    }

    /// The number of the piece of code that defines `variable` on demand.
    pub fn definition(&self, variable: Variable) -> Option<u32> {
        self.deferred
            .get(variable.name)?
            .iter()
            .find(|piece| piece.0 == variable.phase)
            .map(|piece| piece.1)
    }
}

impl Expander {
    /// Makes a module available for import, in place of any of its name.
    pub fn declare(&mut self, module: Rc<Module>) {
        self.modules.insert(module.name, module);
        self.recent.forget();
    }

    /// Forgets a module and its submodules, so that the next import loads them again.
    pub fn forget(&mut self, name: ModuleName) {
        self.modules.remove(&name);
        self.submodules.remove(&name).into_iter().flatten().for_each(|inner| self.forget(inner));
    }

    /// The module that is being expanded.
    pub fn current_module(&self) -> ModuleName {
        self.frame.home.name
    }

    /// The innermost module in which `stx` was written.
    pub fn module_of(&self, stx: &Syntax) -> Option<ModuleName> {
        let owner = |scope| self.homes.owner(scope).filter(|home| home.outside == scope);
        let names = stx.scopes().module_scopes().iter().filter_map(owner).map(|home| home.name);
        names.max_by_key(|name| (!name.is_library(), !name.is_top_level(), name.parts().count()))
    }

    /// Syntax with the lexical context of the body of the module `name`.
    pub fn module_context(&mut self, name: ModuleName) -> Syntax {
        Syntax::list([]).with_context(self.homes.mention(name).scopes(), 0)
    }

    /// The module called `name`, if it has been declared.
    pub fn declared(&self, name: ModuleName) -> Option<Rc<Module>> {
        self.modules.get(&name).cloned()
    }

    /// The module called `name`, loaded if need be.
    pub fn module(&mut self, name: ModuleName) -> Result<Rc<Module>> {
        if let Some(module) = self.declared(name) {
            return Ok(module);
        }
        if !self.modules.contains_key(&name.root()) && !self.is_expanding(name.root())
            || name.root() == name
        {
            Rc::clone(&self.driver).load(self, name.root())?;
        }
        let unknown = || {
            Diagnostic::error(
                Span::NONE,
                format!("require: unknown module\n  module name: {}", name.short()),
            )
        };
        self.declared(name).ok_or_else(unknown)
    }

    /// The modules that `name` declares directly.
    pub fn submodules(&self, name: ModuleName) -> &[ModuleName] {
        self.submodules.get(&name).map_or(&[], Vec::as_slice)
    }

    fn is_expanding(&self, root: ModuleName) -> bool {
        self.frame.home.name.root() == root
    }

    /// A piece of a module's code.
    pub fn code(&mut self, module: &Module, number: u32) -> Rc<Code> {
        Rc::clone(
            module.codes[number as usize].get_or_init(|| Rc::new(self.stored_code(module, number))),
        )
    }
}

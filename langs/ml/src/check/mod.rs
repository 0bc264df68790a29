//! Infers types, and writes base-language code in the same pass from left to right.
//!
//! Each expression is checked against the type that its context expects, so a clash is blamed
//! on the smallest culprit. How values are represented is left to [`crate::emit`].

mod alias;
mod application;
mod binding;
mod declaration;
mod editor;
mod expression;
mod file;
mod grammar;
mod names;
mod pattern;
mod recovery;
mod sealing;

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use workbench::{Context, Diagnostic, ModuleName, Names, Result, Symbol, Syntax};

pub use self::file::definition;
pub use self::pattern::Variables;
use crate::emit::{Call, Described, Procedures, Unboxing};
use crate::environment::{Address, Definition, Entry, Module, Space};
use crate::quotation::Quotations;
use crate::types::{Clash, Printer, Type, Weak};

/// What the phrases so far have established.
#[derive(Default)]
pub struct Known {
    pub names: Names<Space, Entry>,
    /// The types whose constructors or fields are known, under their identities.
    pub definitions: FxHashMap<Symbol, Rc<Definition>>,
    pub weak: Weak,
    /// Where files are sought, after the current file's directory.
    directories: Vec<String>,
    files: FxHashMap<Symbol, Rc<Module>>,
    /// Numbers types and type variables.
    serial: u64,
    /// Numbers variables.
    variables: u64,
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
    /// The type variables that the annotations of a phrase have named.
    annotations: Vec<(Symbol, Type)>,
    pub calls: Vec<Call>,
    pub unboxing: Unboxing,
    pub procedures: Procedures,
    pub described: Described,
    pub quotations: Quotations,
    /// What must be required, in order of first mention.
    requirements: Vec<Syntax>,
    imports: FxHashMap<Address, Syntax>,
    /// Those of a phrase, which are found from the inside out.
    pub warnings: Vec<Diagnostic>,
    /// Whether an error has hidden names that cannot be listed.
    is_lost: bool,
    failures: usize,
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
}

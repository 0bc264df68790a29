//! Declares a module from Rust.

use std::mem::discriminant;
use std::rc::Rc;

use wb_expander::{
    Expander, ModuleKind, ModuleName, ModuleSource, NativeItem, NativeMacro, Provision, Result,
};
use wb_runtime::{Cx, Primitive};
use wb_syntax::{Rules, Symbol, Syntax};

use super::IntoFunction;
use crate::IntoValue;

/// Makes the value of a variable when a program first refers to it.
pub(crate) type Definition =
    Rc<dyn for<'v> Fn(Cx<'v>) -> wb_runtime::Result<wb_runtime::Value<'v>>>;

/// A module that is being declared.
///
/// The names in its templates mean what it imports and defines, whatever a program binds. What
/// it exports never hides what it imports: a template in an exported `#%module-begin` can use
/// the imported one.
#[derive(Default)]
pub struct Module {
    imports: Vec<Syntax>,
    natives: Vec<(Symbol, NativeItem, Provision)>,
    definitions: Vec<(Symbol, Definition)>,
    forms: Vec<Syntax>,
    exports: Vec<Syntax>,
}

/// What can be a macro: [`rules!`](crate::rules), a [`NativeMacro`], or a function from a
/// [`Context`](crate::Context) and a use of the macro to its expansion.
pub trait IntoMacro {
    /// Converts it.
    fn into_macro(self) -> NativeMacro;
}

impl IntoMacro for NativeMacro {
    fn into_macro(self) -> NativeMacro {
        self
    }
}

impl IntoMacro for Rules {
    fn into_macro(self) -> NativeMacro {
        NativeMacro::new(move |cx, usage| self.expand(usage, |a, b| cx.same_binding(a, b)))
    }
}

impl<F: Fn(&mut Expander, &Syntax) -> Result<Syntax> + 'static> IntoMacro for F {
    fn into_macro(self) -> NativeMacro {
        NativeMacro::new(self)
    }
}

impl Module {
    pub(crate) fn declared_by(declare: impl FnOnce(&mut Module)) -> Module {
        let mut module = Module::default();
        wb_syntax::introducing(wb_syntax::ScopeSet::EMPTY, || declare(&mut module));
        module
    }

    /// Imports all that a library exports, such as `racket/base`.
    pub fn import(&mut self, library: &str) {
        self.imports.push(Syntax::identifier(library));
    }

    /// Imports some names from a built-in library, which is loaded only when one of them is used.
    /// That library may therefore import this module.
    pub fn import_names(&mut self, library: &str, names: &[&str]) {
        let from = ModuleName::new(library);
        self.natives.extend(
            names.iter().map(|&name| (name.into(), NativeItem::From(from), Provision::Private)),
        );
    }

    /// Defines and exports a macro.
    pub fn export_macro(&mut self, name: &str, transformer: impl IntoMacro) {
        self.natives.push((
            name.into(),
            NativeItem::Macro(transformer.into_macro()),
            Provision::Exported,
        ));
    }

    /// Defines a macro for this module's templates.
    pub fn define_macro(&mut self, name: &str, transformer: impl IntoMacro) {
        self.natives.push((
            name.into(),
            NativeItem::Macro(transformer.into_macro()),
            Provision::Private,
        ));
    }

    /// Defines and exports a procedure. The types of its parameters check its arguments, and
    /// an `Err` that it returns is raised at the call.
    pub fn export_function<Signature>(
        &mut self,
        name: &str,
        function: impl IntoFunction<Signature>,
    ) {
        self.variable(name, function.into_definition(name), Provision::Exported);
    }

    /// Defines a procedure for this module's templates.
    pub fn define_function<Signature>(
        &mut self,
        name: &str,
        function: impl IntoFunction<Signature>,
    ) {
        self.variable(name, function.into_definition(name), Provision::Private);
    }

    /// Defines and exports a constant.
    pub fn export_value(&mut self, name: &str, value: impl IntoValue + Clone + 'static) {
        self.variable(name, Rc::new(move |cx| value.clone().into_value(cx)), Provision::Exported);
    }

    /// Defines and exports a table of [`primitives!`](wb_runtime::primitives!), which work on the heap.
    pub fn export_primitives(&mut self, table: &'static [Primitive]) {
        self.primitives(table, Provision::Exported);
    }

    /// Defines a table of primitives for this module's templates.
    pub fn define_primitives(&mut self, table: &'static [Primitive]) {
        self.primitives(table, Provision::Private);
    }

    fn primitives(&mut self, table: &'static [Primitive], provision: Provision) {
        for primitive in table {
            self.variable(primitive.name, Rc::new(|cx| Ok(primitive.value(cx))), provision);
        }
    }

    fn variable(&mut self, name: &str, definition: Definition, provision: Provision) {
        let name = Symbol::new(name);
        self.natives.push((name, NativeItem::Variable, provision));
        self.definitions.push((name, definition));
    }

    /// Adds a definition, or any other form that is not an expression, in the imported
    /// language. A definition is evaluated when it is first needed.
    pub fn form(&mut self, form: Syntax) {
        self.forms.push(form);
    }

    /// Exports names that it imports, or defines with [`Module::form`].
    pub fn export(&mut self, names: &[&str]) {
        self.exports.extend(names.iter().copied().map(Syntax::identifier));
    }

    /// Imports a library and exports all of it, less the names that this module exports itself.
    pub fn export_all_from(&mut self, library: &str) {
        self.import(library);
        self.exports.push(Syntax::list(["all-from-out", library].map(Syntax::identifier)));
    }

    /// What it defines and exports, as far as that has a written form.
    pub(crate) fn outline(&self) -> String {
        let natives = self.natives.iter().map(|(name, item, provision)| {
            let kind = (discriminant(item), discriminant(provision));
            format!("{name:?} {kind:?}\n")
        });
        let forms = self.imports.iter().chain(&self.exports).chain(&self.forms);
        natives.chain(forms.map(|form| format!("{form}\n"))).collect()
    }

    pub(crate) fn into_source(
        self,
        name: ModuleName,
        expander: &mut Expander,
    ) -> (ModuleSource, Vec<(Symbol, Definition)>) {
        let natives = self.natives;
        let mut declaration = |head, specs: Vec<Syntax>| {
            Syntax::list([expander.core_identifier(head)].into_iter().chain(specs))
        };
        let header =
            [declaration("#%require", self.imports), declaration("#%provide", self.exports)];
        let body = Syntax::list(header.into_iter().chain(self.forms));
        (
            ModuleSource {
                name,
                kind: ModuleKind::Library,
                text: None,
                language: None,
                body,
                natives,
            },
            self.definitions,
        )
    }
}

//! The expander's one door to files and to the runtime.

use std::any::Any;
use std::rc::Rc;

use wb_datum::Opaque;
use wb_ir::Variable;
use wb_syntax::{Symbol, Syntax};

use crate::{Code, CompileTimeValue, Expander, ModuleName, ModulePath, Phase, Result};

/// Finds modules and runs compile-time code. Each method may use the expander again.
///
/// An error needs no place of its own: the expander points at the form that it was working on.
pub trait Driver: Any {
    /// Names the file or library that `path` means in the module `from`.
    fn resolve(&self, path: &ModulePath, from: ModuleName) -> Result<ModuleName>;

    /// Declares the file or library `name` with its submodules, expanding it if need be.
    fn load(&self, expander: &mut Expander, name: ModuleName) -> Result<()>;

    /// Why a program cannot have `name`, if it is one that programs are known to ask for.
    fn explain_absence(&self, name: Symbol) -> Option<String>;

    /// The built-in libraries that programs are meant to use.
    fn libraries(&self) -> Vec<ModuleName>;

    /// Runs `expand` with no module instantiated, so that it meets no state left by another.
    fn isolated(&self, expand: &mut dyn FnMut());

    /// Runs the code that `module` and its imports have for `phase`, once shifted by `shift`.
    fn instantiate(
        &self,
        expander: &mut Expander,
        module: ModuleName,
        shift: Phase,
        phase: Phase,
    ) -> Result<()>;

    /// Runs code of the module that is being expanded, and gives its values.
    fn evaluate(&self, expander: &mut Expander, code: &Rc<Code>) -> Result<Vec<CompileTimeValue>>;

    /// The value that `define-syntaxes` gave `variable`, in its module's instance at `shift`.
    fn value(
        &self,
        expander: &mut Expander,
        variable: Variable,
        shift: Phase,
    ) -> Result<CompileTimeValue>;

    /// Calls a transformer procedure.
    fn transform(&self, expander: &mut Expander, procedure: &Opaque, stx: Syntax)
    -> Result<Syntax>;
}

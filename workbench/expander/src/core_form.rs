//! The forms that the expander itself understands, and the module that exports them.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_ir::Variable;
use wb_syntax::{ScopeSet, Span, Symbol, Syntax, Tail};

use crate::binding::{Entry, Rank};
use crate::module::Exports;
use crate::store::Table;
use crate::{Expander, Export, Global, Module, ModuleKind, ModuleName, NativeMacro, Transformer};

macro_rules! core_forms {
    ($($variant:ident $name:literal $(as $exported:literal)?,)*) => {
        /// A form that no macro defines.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum CoreForm { $(#[doc = $name] $variant,)* }

        impl CoreForm {
            /// Each form with its name in expanded code, and the name it is exported under.
            const ALL: &[(CoreForm, &str, &str)] =
                &[$((CoreForm::$variant, $name, [$($exported,)? $name][0]),)*];
        }
    };
}

core_forms! {
    Quote "quote",
    QuoteSyntax "quote-syntax",
    If "if",
    Begin "begin",
    Begin0 "begin0",
    Lambda "lambda" as "#%plain-lambda",
    CaseLambda "case-lambda",
    LetValues "let-values",
    LetrecValues "letrec-values",
    LetrecSyntaxes "letrec-syntaxes+values",
    Set "set!",
    WithMark "with-continuation-mark",
    App "#%app" as "#%plain-app",
    Datum "#%datum",
    Top "#%top",
    Expression "#%expression",
    WithParameters "#%with-syntax-parameters",
    LocalRequire "local-require",
    DefineValues "define-values",
    DefineSyntaxes "define-syntaxes",
    BeginForSyntax "begin-for-syntax",
    Module "module",
    ModuleStar "module*",
    ModuleBegin "#%module-begin" as "#%plain-module-begin",
    PrintingModuleBegin "#%printing-module-begin",
    Declare "#%declare",
    Require "#%require",
    Provide "#%provide",
    OnlyIn "only-in",
    ExceptIn "except-in",
    PrefixIn "prefix-in",
    RenameIn "rename-in",
    CombineIn "combine-in",
    OnlyMetaIn "only-meta-in",
    ForSyntax "for-syntax",
    ForTemplate "for-template",
    ForLabel "for-label",
    ForMeta "for-meta",
    Submod "submod",
    File "file",
    Lib "lib",
    AllDefinedOut "all-defined-out",
    AllFromOut "all-from-out",
    RenameOut "rename-out",
    ExceptOut "except-out",
    PrefixOut "prefix-out",
    CombineOut "combine-out",
    ProtectOut "protect-out",
}

impl CoreForm {
    pub(crate) fn name(self) -> &'static str {
        CoreForm::ALL[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<CoreForm> {
        CoreForm::ALL.iter().find(|form| form.1 == name).map(|form| form.0)
    }
}

/// A primitive that the core forms expand to calls of.
pub(crate) fn primitive(name: Symbol) -> Global {
    let variable = Variable { module: wb_syntax::symbol!("#%base"), name, phase: 0 };
    Global { variable, is_syntax: false, in_library: true }
}

impl Expander {
    pub(crate) fn declare_core(&mut self) {
        let home = Rc::clone(&self.frame.home);
        let mut exports = FxHashMap::default();
        let bind = |name: Symbol, global: Global| {
            let entry = Entry::new(global, Rank::Defined, home.name, Span::NONE);
            home.namespace.borrow_mut().names.entry(name).or_default().add(
                home.scopes(),
                0,
                entry,
                false,
            );
        };
        // These are macros so that partial expansion gives the same heads as in Racket.
        let renamed = |core: CoreForm| {
            NativeMacro::new(move |expander, form| {
                crate::errors::operands(form, 0)?;
                Ok(Syntax::list_onto([expander.core_id(core)], Tail::Rest(form, 1)).like(form))
            })
        };
        let macros = [
            (renamed(CoreForm::Require), "require"),
            (renamed(CoreForm::Provide), "provide"),
            (NativeMacro::new(Expander::join_submodule), "module+"),
        ];
        let macros =
            macros.map(|(native, name)| (Transformer::Native(Rc::new(native)), name, name));
        let forms = CoreForm::ALL
            .iter()
            .map(|&(form, name, exported)| (Transformer::Core(form), name, exported));
        for (transformer, name, exported) in forms.chain(macros) {
            let variable = Variable { module: home.name.0, name: name.into(), phase: 0 };
            let global = Global { variable, is_syntax: true, in_library: true };
            self.library_macros.insert(variable, transformer.into());
            bind(variable.name, global);
            exports.insert(exported.into(), [Export { phase: 0, global }].into());
        }
        for name in ["values", "call-with-values"].map(Symbol::new) {
            bind(name, primitive(name));
        }
        self.declare(Rc::new(Module::new(
            home.name,
            ModuleKind::Library,
            Exports::Table(Table::Live(exports)),
        )));
    }

    /// An identifier that means `form` wherever it is put.
    pub(crate) fn core_id(&mut self, form: CoreForm) -> Syntax {
        Syntax::identifier(form.name()).with_context(self.core_scopes(), 0)
    }

    pub(crate) fn core_scopes(&mut self) -> ScopeSet {
        self.homes.mention(ModuleName::core()).scopes()
    }
}

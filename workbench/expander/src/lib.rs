//! Turns syntax objects into the core language, for every language alike.
//!
//! The expander owns bindings, phases, modules and the core forms. It reads no file and runs
//! no code by itself: both go through a [`Driver`].
//!
//! Names used throughout:
//!
//! - `stx` is any syntax object, `id` an identifier, and `form` a list that a keyword heads.
//! - A *phase* counts levels of compile time: a macro used at phase 0 runs at phase 1.
//! - A *shift* is how many phases above its own a module is being used.
//! - A *library* is a module with one instance for all phases, whose names mean the same at
//!   each and whose definitions are evaluated on demand.

mod binding;
mod core_form;
mod driver;
mod emit;
mod errors;
mod expression;
mod frame;
mod macros;
mod module;
mod notes;
mod reify;
mod runaway;
mod store;
mod top_level;
mod view;

use std::rc::Rc;

pub use binding::{Binding, Global, Names};
use binding::{Homes, Locals, Recent};
pub use core_form::CoreForm;
pub use driver::Driver;
pub use emit::Code;
use frame::Frame;
use macros::StepLog;
pub use macros::{
    Author, CompileTimeValue, ContextKind, DefinitionContext, NativeMacro, Provenance, Stops,
    Trace, TracedStep, Transformer,
};
pub use module::{
    Export, Import, Module, ModuleKind, ModuleName, ModulePath, ModuleSource, NativeItem, Offer,
    Phases, Provision, Requirement, VariableNames,
};
pub use notes::{Binder, Evidence, LazyText, Notes, Referent, Role, Use};
use rustc_hash::FxHashMap;
pub use store::{Index, Unstorable};
pub use top_level::{Extent, TopLevel, TopLevelForms};
use wb_ir::Variable;
use wb_limits::Limits;
use wb_syntax::{Diagnostic, Sources};

/// A level of compile time, or a difference between two.
pub type Phase = i8;

/// The outcome of a step that can find a fault in the program.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Expands modules, and answers the questions that their macros ask.
pub struct Expander {
    driver: Rc<dyn Driver>,
    sources: Rc<Sources>,
    limits: Limits,
    modules: FxHashMap<ModuleName, Rc<Module>>,
    /// The modules that each module declares directly.
    submodules: FxHashMap<ModuleName, Vec<ModuleName>>,
    homes: Homes,
    locals: Locals,
    recent: Recent,
    library_macros: FxHashMap<Variable, CompileTimeValue>,
    scope_names: store::ScopeNames,
    steps: StepLog,
    tracer: Option<Box<macros::Tracer>>,
    /// The expansion in progress. One that loads a module waits on the Rust stack.
    frame: Box<Frame>,
    warnings: Vec<Diagnostic>,
    view: Option<view::Request>,
    notebook: Option<Box<notes::Notebook>>,
    /// Numbers the things that need only be told apart.
    serial: u32,
}

impl Expander {
    /// An expander that knows only the module `'#%core`.
    pub fn new(driver: Rc<dyn Driver>, sources: Rc<Sources>, limits: Limits) -> Expander {
        let mut homes = Homes::default();
        let frame = Box::new(Frame::new(homes.open(ModuleName::core(), ModuleKind::Library)));
        let mut expander = Expander {
            driver,
            sources,
            limits,
            modules: FxHashMap::default(),
            submodules: FxHashMap::default(),
            homes,
            locals: Locals::default(),
            recent: Recent::default(),
            library_macros: FxHashMap::default(),
            scope_names: store::ScopeNames::default(),
            steps: StepLog::default(),
            tracer: None,
            frame,
            warnings: Vec::new(),
            view: None,
            notebook: None,
            serial: 0,
        };
        expander.declare_core();
        expander
    }

    /// What runs compile-time code and finds modules.
    pub fn driver(&self) -> Rc<dyn Driver> {
        Rc::clone(&self.driver)
    }

    /// The texts that spans point into.
    pub fn sources(&self) -> &Rc<Sources> {
        &self.sources
    }

    /// The warnings reported so far, oldest first.
    pub fn warnings(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.warnings
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }
}

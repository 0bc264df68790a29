//! Joins the expander to the runtime.
//!
//! The two call each other to any depth: a macro runs in the machine, asks for `local-expand`,
//! and that runs another macro. The machine never calls out, though. It stops and waits, so
//! it is borrowed only while it is running.

mod instance;
mod run;

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use instance::Instances;
use rustc_hash::FxHashMap;
use wb_datum::Opaque;
use wb_expander::{
    Code, CompileTimeValue, Driver, Expander, ModuleName, ModulePath, Phase, Result,
};
use wb_ir::Variable;
use wb_limits::Governor;
use wb_runtime::host::Host;
use wb_runtime::{Slot, Vm};
use wb_syntax::{Diagnostic, Sources, Span, Symbol, Syntax};

use crate::bridge::{self, Stx};
use crate::cache::{Cache, Watcher};
use crate::confine::Confined;
use crate::editor::Editor;
use crate::language::Definition;
use crate::loader::Loader;
use crate::{Language, Options};

/// All of an engine but its expander.
pub(crate) struct Core {
    pub vm: RefCell<Vm>,
    pub governor: Rc<Governor>,
    pub sources: Rc<Sources>,
    pub languages: Vec<Language>,
    /// The world as the engine sees it. Programs see it through `watcher` and `confined`.
    pub host: Rc<dyn Host>,
    pub watcher: Rc<Watcher>,
    pub confined: Rc<Confined>,
    pub directory: PathBuf,
    pub arguments: Vec<String>,
    pub cache: Option<Cache>,
    pub loader: RefCell<Loader>,
    pub editor: OnceCell<Editor>,
    /// The one instance of each library.
    libraries: Instances,
    /// The instances of the program that is running.
    pub running: RefCell<Rc<Instances>>,
    /// The instances that code is linked to now: those of a namespace, or of one expansion.
    pub current: RefCell<Rc<Instances>>,
    /// The library variables that have been linked but not yet needed.
    lazy: RefCell<FxHashMap<Slot, Variable>>,
    pub natives: RefCell<FxHashMap<Variable, Definition>>,
    /// The status that the program has asked to exit with.
    exit: Cell<Option<u8>>,
}

impl Core {
    pub fn new(languages: Vec<Language>, options: Options) -> Rc<Core> {
        let confined = Rc::new(Confined::new(Rc::clone(&options.host), options.grants));
        let (sources, watcher) =
            (Rc::<Sources>::default(), Rc::new(Watcher::new(confined.clone())));
        let directory = options.host.directory();
        let mut vm = Vm::new(options.limits);
        if options.stress_collector {
            vm.stress_collector();
        }
        crate::native::install(&mut vm, &options);
        vm.enter(|cx| {
            cx.install_host(watcher.clone());
            bridge::install(cx, Rc::clone(&sources), directory.clone());
        });
        let running = Rc::<Instances>::default();
        Rc::new(Core {
            governor: Rc::clone(vm.governor()),
            vm: RefCell::new(vm),
            sources,
            loader: RefCell::new(Loader::new(&options, &directory)),
            editor: OnceCell::new(),
            languages,
            host: options.host,
            watcher,
            confined,
            directory,
            arguments: options.arguments,
            cache: options.cache.and_then(Cache::new),
            libraries: Instances::default(),
            current: RefCell::new(Rc::clone(&running)),
            running: RefCell::new(running),
            lazy: RefCell::default(),
            natives: RefCell::default(),
            exit: Cell::new(None),
        })
    }

    /// The core that drives `expander`.
    pub fn of(expander: &Expander) -> Rc<Core> {
        let driver: Rc<dyn Any> = expander.driver();
        driver.downcast().unwrap_or_else(|_| panic!("the expander belongs to an engine"))
    }

    /// Does `work` with `instances` as the ones that code is linked to.
    pub fn within<T>(&self, instances: Rc<Instances>, work: impl FnOnce() -> T) -> T {
        let outer = self.current.replace(instances);
        let result = work();
        self.current.replace(outer);
        result
    }

    pub fn explain_absence(&self, name: &str) -> Option<String> {
        self.languages.iter().find_map(|language| (language.absences?)(name))
    }
}

impl Driver for Core {
    fn resolve(&self, path: &ModulePath, from: ModuleName) -> Result<ModuleName> {
        self.resolve_path(path, from)
    }

    fn load(&self, expander: &mut Expander, name: ModuleName) -> Result<()> {
        wb_limits::shielded(|| wb_syntax::deep(|| self.load_module(expander, name)))
    }

    fn explain_absence(&self, name: Symbol) -> Option<String> {
        Core::explain_absence(self, name.as_str())
    }

    fn libraries(&self) -> Vec<ModuleName> {
        self.library_names().iter().map(|name| ModuleName::new(name)).collect()
    }

    fn isolated(&self, expand: &mut dyn FnMut()) {
        self.within(Rc::default(), expand);
    }

    fn instantiate(
        &self,
        expander: &mut Expander,
        module: ModuleName,
        shift: Phase,
        phase: Phase,
    ) -> Result<()> {
        self.run_module(expander, module, shift, phase)
    }

    fn evaluate(&self, expander: &mut Expander, code: &Rc<Code>) -> Result<Vec<CompileTimeValue>> {
        self.run_code(expander, code, 0)?;
        Ok(self
            .vm
            .borrow()
            .enter(|cx| cx.results().into_iter().map(|it| bridge::classify(cx, it)).collect()))
    }

    fn value(
        &self,
        expander: &mut Expander,
        variable: Variable,
        shift: Phase,
    ) -> Result<CompileTimeValue> {
        self.variable_value(expander, variable, shift, bridge::classify)
    }

    fn transform(
        &self,
        expander: &mut Expander,
        procedure: &Opaque,
        stx: Syntax,
    ) -> Result<Syntax> {
        let (usage, name) = (stx.span(), stx.head().unwrap_or_else(|| stx.clone()));
        let call = self.run(expander, |cx| {
            Ok(cx.tail_call(bridge::root(procedure).get(cx), &[cx.value(Stx(stx))]))
        });
        call.map_err(|error| {
            match error.culprit.is_none() && !error.primary.span.is_none() && !error.located {
                true => error.label(usage, format!("while expanding this use of `{name}`")),
                false => error,
            }
        })?;
        self.vm.borrow().enter(|cx| match cx.results()[..] {
            [result] if let Some(result) = bridge::syntax_of(result) => Ok(result),
            ref other => {
                let message = format!("{name}: received value from syntax expander was not syntax");
                let received = other
                    .iter()
                    .map(|&it| wb_runtime::printer::error_text(cx, it))
                    .collect::<Vec<_>>();
                let error = Diagnostic::error(
                    usage.or(Span::NONE),
                    format!("{message}\n  received: {}", received.join(" ")),
                );
                Err(error
                    .help("a macro must return syntax, such as `#'(...)` or `datum->syntax` makes"))
            }
        })
    }
}

//! The way in for a program that hosts languages.

use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;

use wb_expander::{Expander, ModuleName, ModulePath};
use wb_runtime::host::{Host, SystemHost};
use wb_syntax::{Diagnostic, Parse, Report, ScopeTable, Source, Syntax};

use crate::cache::Cache;
use crate::driver::Core;
use crate::{Grants, Language, Limits};

/// Reads, expands and runs modules. It belongs to one thread, and shares nothing with another.
pub struct Engine {
    expander: Expander,
    pub(crate) core: Rc<Core>,
    pub(crate) scopes: Box<ScopeTable>,
}

/// How an [`Engine`] meets the world.
#[derive(Clone)]
pub struct Options {
    /// The files, streams, environment and clock that programs see.
    pub host: Rc<dyn Host>,
    /// How much of that they may use.
    pub grants: Grants,
    /// How much time and memory they may take.
    pub limits: Limits,
    /// Where `#lang NAME` and `(require NAME/MODULE)` look, after the program's own directory.
    pub roots: Vec<PathBuf>,
    /// The language of a program that has no `#lang` line, whatever its extension.
    pub language: Option<String>,
    /// The directory for expanded modules. With none, each engine expands them afresh.
    pub cache: Option<PathBuf>,
    /// What `current-command-line-arguments` holds.
    pub arguments: Vec<String>,
    /// When code is compiled to native code.
    pub jit: crate::Jit,
    /// Is shown the optimiser's result for all that is compiled to native code.
    pub show_native: Option<fn(&str)>,
    /// Collects garbage at nearly every step, to test the collector.
    pub stress_collector: bool,
}

impl Default for Options {
    fn default() -> Options {
        let host = Rc::new(SystemHost::default());
        Options {
            host,
            grants: Grants::default(),
            limits: Limits::default(),
            roots: Vec::new(),
            language: None,
            cache: None,
            arguments: Vec::new(),
            jit: crate::Jit::default(),
            show_native: None,
            stress_collector: false,
        }
    }
}

/// The module that a command starts from.
#[derive(Clone, Debug)]
pub enum Program {
    /// The module in a file.
    File(PathBuf),
    /// A module that is in no file. It acts as one called `name` in the working directory.
    Text {
        /// What messages call it.
        name: String,
        /// Its source, in UTF-8.
        text: Vec<u8>,
    },
}

impl Program {
    /// A module that is in no file.
    pub fn text(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Program {
        Program::Text { name: name.into(), text: text.into() }
    }
}

/// What is wrong with a program: at least one error.
#[derive(Clone, Debug)]
pub struct Errors(pub Vec<Report>);

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|report| writeln!(f, "{report}"))
    }
}

impl std::error::Error for Errors {}

impl Engine {
    /// An engine for these languages. None of them costs anything until a program uses it.
    pub fn new(languages: impl IntoIterator<Item = Language>, options: Options) -> Engine {
        let core = Core::new(languages.into_iter().collect(), options);
        let mut scopes = Box::default();
        let current = ScopeTable::make_current(&mut scopes);
        let expander = Expander::new(core.clone(), Rc::clone(&core.sources), core.governor.limits);
        drop(current);
        Engine { expander, core, scopes }
    }

    /// The languages that it was given.
    pub fn languages(&self) -> &[Language] {
        &self.core.languages
    }

    /// Expands a program and all that it imports, but runs none of it. Any file that has
    /// changed since this engine last read it is read again.
    pub fn load(&mut self, program: &Program) -> Result<ModuleName, Errors> {
        self.work(|core, expander| {
            let name = core.begin(expander, program)?;
            expander.module(name).map(|_| name)
        })
    }

    /// Runs a module that has been loaded, and then its `main` submodule, with no state left
    /// from an earlier run. Gives the status that it exits with.
    pub fn run_module(&mut self, module: ModuleName) -> Result<u8, Errors> {
        self.work(|core, expander| core.run_main(expander, module))
    }

    /// Loads a program and runs it.
    pub fn run(&mut self, program: &Program) -> Result<u8, Errors> {
        let module = self.load(program)?;
        self.run_module(module)
    }

    /// What the reader of a program's language makes of it, lossless tree included. The
    /// reader's own complaints are in the result: see [`Engine::report`].
    pub fn read(&mut self, program: &Program) -> Result<(Source, Parse), Errors> {
        self.work(|core, expander| {
            let name = core.begin(expander, program)?;
            let source = core.source_of(name)?.with_tree();
            let read = core.compiling(&source, || core.read(expander, name, &source))?;
            Ok((source, read.parse))
        })
    }

    /// A program after every macro has run. Different bindings of one name get different names.
    pub fn expand(&mut self, program: &Program) -> Result<Syntax, Errors> {
        self.work(|core, expander| {
            let name = core.begin(expander, program)?;
            Ok(core.list(expander, name)?.replace_context(None))
        })
    }

    /// The [view](Language::view) `name` of a program, unless its language offers none.
    pub fn view(
        &mut self,
        program: &Program,
        name: &'static str,
    ) -> Result<Option<String>, Errors> {
        self.work(|core, expander| {
            let module = core.begin(expander, program)?;
            let (listed, text) = expander.viewing(module, name, |it| core.list(it, module));
            listed.map(|_| text)
        })
    }

    /// The built-in libraries that programs are meant to use, in order.
    pub fn libraries(&self) -> Vec<String> {
        self.core.library_names()
    }

    /// The names that a library exports, in order.
    pub fn exports(&mut self, library: &str) -> Result<Vec<&'static str>, Errors> {
        self.work(|core, expander| {
            let name =
                core.resolve_path(&ModulePath::Library(library.to_owned()), ModuleName::core())?;
            Ok(crate::embed::names_at_run_time(&*expander.module(name)?))
        })
    }

    /// Takes the warnings about all that has been loaded since the last call.
    pub fn warnings(&mut self) -> Vec<Report> {
        std::mem::take(self.expander.warnings())
            .iter()
            .map(|warning| self.report(warning))
            .collect()
    }

    /// Looks up the places of a diagnostic that this engine gave.
    pub fn report(&self, diagnostic: &Diagnostic) -> Report {
        Report::new(diagnostic, &self.core.sources, &self.core.directory)
    }

    pub(crate) fn work<T>(
        &mut self,
        work: impl FnOnce(&Core, &mut Expander) -> crate::Result<T>,
    ) -> Result<T, Errors> {
        let current = ScopeTable::make_current(&mut self.scopes);
        let result = self.core.governed(|| work(&self.core, &mut self.expander));
        let flushed = self.core.flush();
        self.core.cache.iter().for_each(Cache::finish);
        drop(current);
        result.and_then(|value| flushed.map(|()| value)).map_err(|mut error| {
            self.core.recover();
            let others = std::mem::take(&mut error.others);
            Errors([error].iter().chain(&others).map(|error| self.report(error)).collect())
        })
    }
}

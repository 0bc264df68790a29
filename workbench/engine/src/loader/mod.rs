//! Finds modules, and declares each from the cache, from its source, from an image or from Rust.

mod graph;
pub(crate) mod lang_line;
mod library;
mod read;
mod resolve;
mod source;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use graph::Graph;
pub(crate) use read::{Read, Reader, S_EXP};
use rustc_hash::FxHashMap;
use wb_expander::{Expander, Module, ModuleKind, ModuleName, Result};
use wb_syntax::{Diagnostic, Source, Span, Syntax};

use crate::cache::{Dependency, Fingerprint};
use crate::driver::Core;
use crate::{Files, Options, Program};

/// How the message starts when a module is not there.
pub(crate) const MISSING_MODULE: &str = "cannot open module file";

pub(crate) struct Loader {
    /// The program's directory, if it has one, and then the other collection roots.
    pub roots: Vec<PathBuf>,
    given_roots: usize,
    entry: Option<ModuleName>,
    entry_language: Option<String>,
    /// The source of a program that is in no file.
    unsaved: FxHashMap<ModuleName, Vec<u8>>,
    found: FxHashMap<String, Option<ModuleName>>,
    graph: Graph,
    /// The modules that are being loaded, each on behalf of the one before.
    loading: Vec<ModuleName>,
    failed: FxHashMap<ModuleName, Diagnostic>,
    /// What each module was made from, unless that included something that cannot be checked.
    pub fingerprints: FxHashMap<ModuleName, Option<Fingerprint>>,
    /// The libraries that the host has added to this engine alone.
    added: Vec<ModuleName>,
    /// While an image is being built: its sources, and what they have become.
    pub library_files: FxHashMap<ModuleName, PathBuf>,
    pub stored_libraries: FxHashMap<ModuleName, Vec<u8>>,
}

impl Loader {
    pub fn new(options: &Options, directory: &Path) -> Loader {
        Loader {
            roots: options
                .roots
                .iter()
                .map(|root| resolve::normalised(&directory.join(root)))
                .collect(),
            given_roots: options.roots.len(),
            entry: None,
            entry_language: options.language.clone(),
            unsaved: FxHashMap::default(),
            found: FxHashMap::default(),
            graph: Graph::default(),
            loading: Vec::new(),
            failed: FxHashMap::default(),
            fingerprints: FxHashMap::default(),
            added: Vec::new(),
            library_files: FxHashMap::default(),
            stored_libraries: FxHashMap::default(),
        }
    }

    /// Lets each module that could not be loaded be tried again.
    pub fn forget_failures(&mut self) {
        self.failed.clear();
        self.found.retain(|_, found| found.is_some());
    }

    /// Whether the module that is being loaded is needed by another that is.
    pub fn has_importer_waiting(&self) -> bool {
        self.loading.len() > 1
    }

    /// Takes these as the files for some libraries, without looking.
    pub fn assume_found(&mut self, found: Vec<(String, Option<ModuleName>)>) {
        self.found.extend(found);
    }

    /// The modules that have been loaded from source, and what each depends on.
    pub fn modules(&self) -> Vec<(ModuleName, Rc<[Dependency]>)> {
        self.graph.modules().collect()
    }

    /// The language that the command line gave `name`.
    pub fn language_of(&self, name: ModuleName) -> Option<String> {
        self.entry_language.clone().filter(|_| self.entry == Some(name))
    }
}

impl Core {
    /// Makes `program` the one that is worked on, and forgets what is out of date.
    pub fn begin(&self, expander: &mut Expander, program: &Program) -> Result<ModuleName> {
        let path = match program {
            Program::File(path) => path.as_path(),
            Program::Text { name, .. } => Path::new(name),
        };
        let path = resolve::normalised(&self.directory.join(path));
        let name = resolve::file_module(&path)?;
        let mut loader = self.loader.borrow_mut();
        let (kept, earlier) = (loader.roots.len() - loader.given_roots, loader.roots.clone());
        let has_files = self.confined.grants.files != Files::None;
        let own = path.parent().filter(|_| has_files || matches!(program, Program::File(_)));
        loader.roots.splice(..kept, own.map(Path::to_path_buf));
        match program {
            Program::Text { text, .. } => loader.unsaved.insert(name, text.clone()),
            Program::File(_) => loader.unsaved.remove(&name),
        };
        loader.entry = Some(name);
        loader.failed.clear();
        loader.found.clear();
        self.confined.set_project(loader.roots.iter().chain(has_files.then_some(&self.directory)));
        let moved = loader.roots != earlier;
        drop(loader);
        self.forget_stale(expander, moved);
        Ok(name)
    }

    /// Forgets each module that would now be expanded differently, and all that import it.
    fn forget_stale(&self, expander: &mut Expander, all: bool) {
        let known = self.loader.borrow().modules();
        let changed = known.into_iter().filter(|(name, dependencies)| {
            let text = || self.read_bytes(*name).ok();
            let same_text = |old: Source| {
                text().is_some_and(|new| {
                    new.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&new) == old.text().as_bytes()
                })
            };
            let unchanged = |dependency: &Dependency| {
                matches!(dependency, Dependency::Module(..))
                    || self.still_holds(expander, dependency)
            };
            name.file().is_some()
                && (all
                    || !self.sources.named(name.0.as_str()).is_some_and(same_text)
                    || !dependencies.iter().all(unchanged))
        });
        let changed: Vec<_> = changed.map(|(name, _)| name).collect();
        self.forget_modules(expander, &changed);
    }

    /// Forgets these modules and all that import them.
    pub fn forget_modules(&self, expander: &mut Expander, names: &[ModuleName]) {
        let stale = self.loader.borrow_mut().graph.remove_with_importers(names);
        stale.iter().for_each(|&name| expander.forget(name));
        self.running.borrow().forget(|name| stale.contains(&name.root()));
    }

    pub fn load_module(&self, expander: &mut Expander, name: ModuleName) -> Result<()> {
        let mut loader = self.loader.borrow_mut();
        if let Some(error) = loader.failed.get(&name) {
            return Err(error.clone());
        }
        if let Some(start) = loader.loading.iter().position(|&other| other == name) {
            return Err(cycle(&loader.loading[start..]));
        }
        let is_source = name.file().is_some() || loader.library_files.contains_key(&name);
        loader.loading.push(name);
        drop(loader);
        let result = if is_source {
            self.load_source(expander, name)
        } else {
            self.governor.deferring(|| self.load_library(expander, name))
        };
        let mut loader = self.loader.borrow_mut();
        loader.loading.pop();
        // A fault in its text stands until that is read again. A missing file may yet be made.
        if let Some(error) = result.as_ref().err().filter(|error| {
            !error.message.starts_with(MISSING_MODULE) && self.governor.stopped().is_none()
        }) {
            loader.failed.insert(name, error.clone());
        }
        result
    }

    fn load_source(&self, expander: &mut Expander, name: ModuleName) -> Result<()> {
        let source = self.source_of(name)?;
        let editor = self.editor.get();
        let cached = editor.map_or_else(|| self.restore_cached(expander, name, &source), |_| None);
        let dependencies = match cached {
            Some(dependencies) => dependencies,
            None => {
                let first_warning = expander.warnings().len();
                let (result, observed) = match editor {
                    Some(editor) => editor.expand(self, expander, name, &source),
                    None => self.observing(|| self.expand_source(expander, name, &source)),
                };
                let module = result?;
                if module.kind == ModuleKind::Library {
                    self.loader
                        .borrow_mut()
                        .stored_libraries
                        .extend(expander.store(name, Vec::new()).ok().map(|bytes| (name, bytes)));
                    return Ok(());
                }
                self.store_cached(expander, name, &source, observed, first_warning)
            }
        };
        self.loader.borrow_mut().graph.insert(name, dependencies);
        Ok(())
    }

    pub fn expand_source(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
    ) -> Result<Rc<Module>> {
        let result = self.compiling(source, || self.expand_text(expander, name, source));
        if result.is_err() && self.governor.stopped().is_some() {
            expander.forget(name);
        }
        result
    }

    /// The expansion of the module `name`, for people to read.
    pub fn list(&self, expander: &mut Expander, name: ModuleName) -> Result<Syntax> {
        let source = self.source_of(name)?;
        self.loader.borrow_mut().loading.push(name);
        let listed = self.compiling(&source, || {
            let module = self.module_source(expander, name, &source)?;
            expander.list_module(module)
        });
        self.loader.borrow_mut().loading.pop();
        expander.forget(name);
        listed
    }
}

fn cycle(members: &[ModuleName]) -> Diagnostic {
    let path: Vec<_> = members.iter().chain(members.first()).map(|name| name.short()).collect();
    Diagnostic::error(Span::NONE, format!("cycle in loading: {}", path.join(" -> ")))
        .help("move what these modules share into one that requires none of them")
}

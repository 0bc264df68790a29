//! What an editor can learn of a file, in any language and however broken the file is.
//!
//! The file is loaded as for any other command, so its diagnostics are those of `wb check`.
//! If its reader refuses it, it is read again leniently, and whatever comes of that is expanded
//! only for the sake of the notes.

mod glossary;
mod reading;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use glossary::Documentation;
pub use reading::{Reading, Token, TokenRecord};
use wb_expander::{Expander, Module, ModuleName, Notes, Result};
use wb_syntax::{Diagnostic, Report, Source, Sources};

use crate::bridge::WithRuntime;
use crate::cache::{Dependency, Observed};
use crate::driver::Core;
use crate::{Engine, Program};

/// How much [`Engine::analyse`] is to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inquiry {
    /// The diagnostics, and whatever is learnt on the way. A syntax error ends it.
    Diagnostics,
    /// The names too, even past syntax errors.
    Names,
    /// Those, and the names in scope at this offset.
    Completions(usize),
}

/// The result of [`Engine::analyse`].
pub struct Analysis {
    /// The errors and warnings, those in imported files included.
    pub reports: Vec<Report>,
    /// What the reader saw, unless the file could not be opened.
    pub reading: Option<Reading>,
    /// The files that were expanded: any imports that are new or changed, and then the file.
    pub files: Vec<ExpandedFile>,
    /// The texts that the notes' spans point into.
    pub sources: Rc<Sources>,
}

/// One file that an [`Analysis`] expanded.
pub struct ExpandedFile {
    /// Its names.
    pub notes: Notes,
    /// The paths that were looked at on its behalf, whether or not anything is there.
    pub inputs: Vec<PathBuf>,
}

/// The state of an engine that has been asked for an analysis.
#[derive(Default)]
pub(crate) struct Editor {
    /// The file that is being analysed.
    subject: Cell<Option<(ModuleName, Inquiry)>>,
    reading: RefCell<Option<Reading>>,
    files: RefCell<Vec<ExpandedFile>>,
}

impl Engine {
    /// Loads the file at `path` afresh, and tells what an editor needs to know.
    ///
    /// From then on the engine takes nothing from the disk cache, which holds no notes.
    pub fn analyse(&mut self, path: &Path, inquiry: Inquiry) -> Analysis {
        let mut found = Default::default();
        let loaded = self.work(|core, expander| {
            let editor = core.editor.get_or_init(|| {
                expander.keep_notes();
                Editor::default()
            });
            let loaded = core.begin(expander, &Program::File(path.into())).and_then(|name| {
                core.forget_modules(expander, &[name]);
                editor.subject.set(Some((name, inquiry)));
                expander.module(name).map(drop)
            });
            editor.subject.set(None);
            found = (editor.reading.take(), editor.files.take(), Rc::clone(&core.sources));
            loaded
        });
        let errors = loaded.err().into_iter().flat_map(|errors| errors.0);
        let (reading, files, sources) = found;
        Analysis { reports: errors.chain(self.warnings()).collect(), reading, files, sources }
    }
}

impl Editor {
    /// Reads and expands a file, and keeps the notes on it.
    pub fn expand(
        &self,
        core: &Core,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
    ) -> (Result<Rc<Module>>, Observed) {
        let ((result, notes), observed) = core.observing(|| {
            expander.noting(source, |expander| match self.subject.get() {
                Some((subject, inquiry)) if subject == name => {
                    let source = source.with_tree();
                    core.compiling(&source, || {
                        self.expand_subject(core, expander, name, &source, inquiry)
                    })
                }
                _ => core.expand_source(expander, name, source),
            })
        });
        let inputs = observed.dependencies.iter().flat_map(|dependency| match dependency {
            Dependency::Module(module, _) => Vec::from_iter(module.file().map(Path::to_path_buf)),
            Dependency::File(path, ..) => vec![path.clone()],
            Dependency::Collection(name, _) => {
                core.loader.borrow().collection_files(name).collect()
            }
        });
        let file = notes.map(|notes| ExpandedFile { notes, inputs: inputs.collect() });
        self.files.borrow_mut().extend(file);
        (result, observed)
    }

    fn expand_subject(
        &self,
        core: &Core,
        expander: &mut Expander,
        name: ModuleName,
        source: &Source,
        inquiry: Inquiry,
    ) -> Result<Rc<Module>> {
        expander.set_cursor(match inquiry {
            Inquiry::Completions(offset) => Some(source.span(offset..offset)),
            _ => None,
        });
        let read = |expander: &mut Expander, is_lenient| {
            // A reader's state must not pass from one reading to the next.
            core.running.take();
            expander.enter(|cx| cx.state::<TokenRecord>().start(source.id(), is_lenient));
            let read = core.read(expander, name, source);
            let parse = read.as_ref().ok().map(|read| &read.parse);
            let reading =
                expander.enter(|cx| cx.state::<TokenRecord>().finish(source, parse, &core.sources));
            self.reading.replace(Some(reading));
            read
        };
        let (fault, read) = match read(expander, false) {
            Ok(mut read) => {
                let errors = read.parse.diagnostics.extract_if(.., |it| it.is_error()).collect();
                (Diagnostic::together(errors), Ok(read))
            }
            Err(fault) if inquiry == Inquiry::Diagnostics => (Some(fault.clone()), Err(fault)),
            Err(fault) => (Some(fault), read(expander, true)),
        };
        if let Some(fault) = fault.as_ref().filter(|_| inquiry == Inquiry::Diagnostics) {
            self.reading.borrow_mut().iter_mut().for_each(|reading| reading.is_unfinished = true);
            return Err(fault.clone());
        }
        let warnings = expander.warnings().len();
        let module = read.and_then(|read| read.into_module(expander, name, source));
        let module = module.and_then(|module| expander.expand_module(module));
        let Some(fault) = fault else { return module };
        // What is wrong with the pieces of a broken text would be noise.
        expander.warnings().truncate(warnings);
        expander.forget(name);
        Err(fault)
    }
}

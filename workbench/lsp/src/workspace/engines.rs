//! An engine for each directory in use, since a program's directory decides what it can import.
//!
//! An engine keeps the modules that have not changed, and also every scope, source and variable
//! that it has ever made. So each is replaced once it has done a certain amount of work.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use workbench::editor::{Analysis, Inquiry};
use workbench::host::Host;
use workbench::{Engine, Files, Grants, Language, Options, Stop};

use super::buffers::{Buffers, EditorHost};
use super::{Canceller, Superseded};

const MOST_ENGINES: usize = 8;
/// The bytes of source that an engine analyses before it is replaced. A new one costs little,
/// and its small tables are quicker than an old one's.
const LIFETIME: usize = 96 << 10;
/// What each byte of its imports adds to that, since its successor must expand them again.
const PER_IMPORTED_BYTE: usize = 32;
/// What an analysis counts for, however small its file.
const LEAST_WORK: usize = LIFETIME / 24;

pub struct Engines {
    pub languages: Vec<Language>,
    /// The folders that the editor has open.
    pub folders: Vec<PathBuf>,
    pub buffers: Buffers,
    pub canceller: Canceller,
    options: Options,
    /// The most recently used last.
    kept: Vec<Kept>,
}

struct Kept {
    setting: Setting,
    engine: Engine,
    /// The bytes of source that it has expanded.
    work: usize,
    /// The most bytes of imports that one analysis has had to expand.
    imported: usize,
}

/// All that an engine's view of a file depends on.
#[derive(Clone, PartialEq)]
struct Setting {
    parent: PathBuf,
    /// Compile-time code can read what is beneath this.
    directory: PathBuf,
    roots: Vec<PathBuf>,
}

impl Engines {
    pub fn new(languages: Vec<Language>, options: Options, canceller: Canceller) -> Engines {
        let (folders, buffers, kept) = Default::default();
        Engines { languages, folders, buffers, canceller, options, kept }
    }

    /// Analyses a file, or else gives the message of the panic that ended the attempt.
    pub fn analyse(
        &mut self,
        path: &Path,
        inquiry: Inquiry,
    ) -> Result<Result<Analysis, String>, Superseded> {
        let setting = self.setting(path);
        let known = self.kept.iter().position(|kept| kept.setting == setting);
        let mut kept = match known {
            Some(index) => self.kept.remove(index),
            None => Kept { engine: self.engine(&setting), setting, work: 0, imported: 0 },
        };
        let mut is_sound = true;
        let outcome = self.canceller.run(kept.engine.interrupt(), || {
            let outcome = survive(|| kept.engine.analyse(path, inquiry));
            let files = outcome.iter().flat_map(|analysis| &analysis.files);
            let (mut own, mut imported) = (0, 0);
            for source in files.map(|file| &file.notes.source) {
                let total = if Path::new(source.name()) == path { &mut own } else { &mut imported };
                *total += source.text().len();
            }
            kept.work += LEAST_WORK.max(own + imported);
            kept.imported = kept.imported.max(imported);
            is_sound = outcome.is_ok()
                && matches!(kept.engine.stopped_by(), None | Some(Stop::Interrupted));
            outcome
        });
        self.kept.extend(is_sound.then_some(kept));
        outcome
    }

    /// Does `work` with an engine that has seen nothing, and that nothing else will use.
    pub fn with_fresh<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<Option<T>, Superseded> {
        let mut engine = self.engine(&self.setting(path));
        self.canceller.run(engine.interrupt(), || survive(|| work(&mut engine)).ok())
    }

    /// Drops the engines that are worn or long unused. That takes time, so it is done when
    /// nobody is waiting for an answer.
    pub fn tidy(&mut self) {
        self.kept.retain(|kept| kept.work < LIFETIME + PER_IMPORTED_BYTE * kept.imported);
        self.kept.drain(..self.kept.len().saturating_sub(MOST_ENGINES));
    }

    /// What the engine for `path` takes for its working directory.
    pub fn directory(&self, path: &Path) -> PathBuf {
        let started_in = self.options.host.directory();
        let folder = self
            .folders
            .iter()
            .filter(|it| path.starts_with(it))
            .min_by_key(|it| it.as_os_str().len());
        let outer =
            folder.or(Some(&started_in).filter(|it| path.starts_with(it) && it.parent().is_some()));
        outer.map_or(path.parent().unwrap_or(path), PathBuf::as_path).to_owned()
    }

    pub fn host(&self, directory: PathBuf) -> Rc<dyn Host> {
        let (system, buffers) = (Rc::clone(&self.options.host), Rc::clone(&self.buffers));
        Rc::new(EditorHost { system, buffers, directory })
    }

    /// The modules of a language name one another by its collection, as its programs do. So the
    /// directory around a collection is a root for the files in it.
    fn setting(&self, path: &Path) -> Setting {
        let (parent, directory) = (path.parent().unwrap_or(path), self.directory(path));
        let host = self.host(directory.clone());
        let is_collection = |it: &&Path| {
            ["main.rkt", "lang/reader.rkt"].iter().any(|file| host.kind(&it.join(file)).is_some())
        };
        let inside = |it: &&Path| it.starts_with(&directory);
        let collections =
            parent.ancestors().filter(is_collection).filter_map(Path::parent).filter(inside);
        let given = self.options.roots.iter().map(|root| self.options.host.directory().join(root));
        let roots = given.chain(collections.map(Path::to_path_buf)).collect();
        Setting { parent: parent.to_owned(), directory, roots }
    }

    fn engine(&self, setting: &Setting) -> Engine {
        let options = Options {
            host: self.host(setting.directory.clone()),
            grants: Grants { files: Files::ReadProject, input: false, ..self.options.grants },
            roots: setting.roots.clone(),
            cache: None,
            ..self.options.clone()
        };
        Engine::new(self.languages.clone(), options)
    }
}

/// A fault in a language that is being written must not take its editor down.
pub fn survive<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
    })
}

//! From module paths to module names.

use std::path::{Component, Path, PathBuf};

use wb_expander::{ModuleName, ModulePath, Result};
use wb_runtime::host::FileKind;
use wb_syntax::{Diagnostic, Span};

use super::{Loader, MISSING_MODULE};
use crate::cache::Dependency;
use crate::driver::Core;

impl Loader {
    /// Where the library `name` could be, in order.
    pub fn collection_files(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let file =
            if name.contains('/') { format!("{name}.rkt") } else { format!("{name}/main.rkt") };
        self.roots.iter().map(move |root| normalised(&root.join(&file)))
    }
}

impl Core {
    /// The module that `path` means in `from`. The module being expanded now depends on it.
    pub fn resolve_path(&self, path: &ModulePath, from: ModuleName) -> Result<ModuleName> {
        let name = match path {
            ModulePath::File(file) => {
                let directory = from.file().and_then(Path::parent).unwrap_or(&self.directory);
                file_module(&normalised(&directory.join(file)))?
            }
            ModulePath::Library(name) => {
                self.find_library(name, from).ok_or_else(|| self.no_library(name))?
            }
        };
        self.watcher.note(Dependency::Module(name, None));
        Ok(name)
    }

    /// A user's own collection comes first, except for `racket` and within a built-in library.
    pub fn find_library(&self, name: &str, from: ModuleName) -> Option<ModuleName> {
        let name = name.strip_suffix("/main").filter(|it| !it.contains('/')).unwrap_or(name);
        let built_in = || Some(ModuleName::new(name)).filter(|&name| self.has_library(name));
        if name.starts_with("#%") || name.split('/').next() == Some("racket") {
            return built_in();
        }
        let own = from.is_library().then(built_in).flatten();
        own.or_else(|| self.find_in_collections(name)).or_else(built_in)
    }

    /// The file for the library `name` under the first root that has one.
    pub fn find_in_collections(&self, name: &str) -> Option<ModuleName> {
        let known = self.loader.borrow().found.get(name).copied();
        let found = known.unwrap_or_else(|| {
            let mut loader = self.loader.borrow_mut();
            let found = loader
                .collection_files(name)
                .find(|path| self.host.kind(path) == Some(FileKind::File))
                .and_then(|path| file_module(&path).ok());
            loader.found.insert(name.to_owned(), found);
            found
        });
        self.watcher.note(Dependency::Collection(name.to_owned(), found));
        found
    }

    fn no_library(&self, name: &str) -> Diagnostic {
        let error = Diagnostic::error(
            Span::NONE,
            format!("{MISSING_MODULE}: there is no library `{name}`"),
        );
        if let Some(reason) = self.explain_absence(name) {
            return error.help(reason);
        }
        let libraries = self.library_names();
        match wb_syntax::closest_name(name, libraries.iter().map(String::as_str)) {
            Some(similar) => error.help(format!("did you mean `{similar}`?")),
            None => error.help(
                "a file is required by its path in quotes; `-S DIR` adds a directory of libraries",
            ),
        }
    }
}

pub(super) fn file_module(path: &Path) -> Result<ModuleName> {
    let unnamable = || {
        Diagnostic::error(
            Span::NONE,
            format!("{MISSING_MODULE} `{}`: its path is not plain UTF-8", path.display()),
        )
    };
    path.to_str()
        .filter(|path| !path.contains(['\u{1e}', '\u{1f}']))
        .map(ModuleName::new)
        .ok_or_else(unnamable)
}

/// Resolves `.` and `..` by the text alone, as Racket does for module paths.
pub(super) fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

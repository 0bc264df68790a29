//! What modules are called, and how programs refer to them.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use wb_syntax::{Diagnostic, Symbol, Syntax, symbol};

use crate::{Expander, Result};

/// The one name of a module: an absolute path or the name of a library, and then the names of
/// any submodules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ModuleName(pub Symbol);

/// Precedes the name of a submodule.
const SUBMODULE: char = '\u{1f}';
/// Precedes the number that tells apart modules that `eval` declared under one name.
const SERIAL: char = '\u{1e}';

pub(crate) const TOP_LEVEL: &str = "top level";
/// Heads a module path that holds a name.
const RESOLVED: &str = "#%resolved";

impl ModuleName {
    /// The module in the file at this absolute path, or the library of this name.
    pub fn new(name: &str) -> ModuleName {
        ModuleName(Symbol::new(name))
    }

    /// The module that exports the core forms.
    pub fn core() -> ModuleName {
        ModuleName(symbol!("#%core"))
    }

    pub(crate) fn numbered(name: &str, serial: u32) -> ModuleName {
        ModuleName::new(&format!("{name}{SERIAL}{serial}"))
    }

    /// Its submodule called `name`.
    pub fn submodule(self, name: &str) -> ModuleName {
        ModuleName::new(&format!("{}{SUBMODULE}{name}", self.0))
    }

    /// The module that it is a submodule of.
    pub fn parent(self) -> Option<ModuleName> {
        Some(ModuleName::new(self.0.as_str().rsplit_once(SUBMODULE)?.0))
    }

    /// The outermost module that contains it.
    pub fn root(self) -> ModuleName {
        self.0.as_str().split_once(SUBMODULE).map_or(self, |(root, _)| ModuleName::new(root))
    }

    /// The path or name of its [root](ModuleName::root), and of each submodule on the way to it.
    pub fn parts(self) -> impl Iterator<Item = &'static str> {
        self.0.as_str().split(SUBMODULE).map(|part| part.split(SERIAL).next().unwrap_or(part))
    }

    /// Whether it was declared at a top level, and so cannot be loaded.
    pub fn is_transient(self) -> bool {
        self.0.as_str().contains(SERIAL)
    }

    /// Whether it is a namespace of `eval`.
    pub fn is_top_level(self) -> bool {
        self.0.as_str().strip_prefix(TOP_LEVEL).is_some_and(|rest| rest.starts_with(SERIAL))
    }

    /// Whether it is built in, or within a module that is.
    pub fn is_library(self) -> bool {
        !Path::new(self.0.as_str()).is_absolute() && !self.is_transient()
    }

    /// A module path that means it anywhere.
    pub fn to_path(self) -> Syntax {
        Syntax::list([Syntax::identifier(RESOLVED), Syntax::identifier(self.0)])
    }

    /// The file that it is in.
    pub fn file(self) -> Option<&'static Path> {
        self.parts().next().map(Path::new).filter(|path| path.is_absolute())
    }

    /// The name as a module path, with only the last part of a file's path.
    pub fn short(self) -> String {
        self.show(self.file().and_then(Path::file_name).map(Path::new))
    }

    /// The module path that `other` would write for it.
    pub fn as_required_by(self, other: ModuleName) -> String {
        if let (true, Some(last)) = (self.parent() == Some(other), self.parts().last()) {
            return format!("'{last}");
        }
        let directory = other.file().and_then(Path::parent);
        self.show(
            self.file()
                .map(|file| directory.and_then(|it| file.strip_prefix(it).ok()).unwrap_or(file)),
        )
    }

    fn show(self, file: Option<&Path>) -> String {
        let mut parts = self.parts();
        let root = match (parts.next().unwrap_or_default(), file) {
            (_, Some(file)) => Syntax::atom(file.to_string_lossy().as_ref().into()).to_string(),
            (name, None) if name.starts_with("#%") || self.is_transient() => format!("'{name}"),
            (name, None) => name.to_owned(),
        };
        match parts.collect::<Vec<_>>().join(" ") {
            inner if inner.is_empty() => root,
            inner => format!("(submod {root} {inner})"),
        }
    }
}

impl fmt::Display for ModuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.show(self.file()))
    }
}

/// A reference to a module that is not a submodule.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ModulePath {
    /// `"name.rkt"` or `(file "name.rkt")`, relative to the module that says so.
    File(String),
    /// `racket/list`, `(lib "racket/list.rkt")` or `'#%core`.
    Library(String),
}

impl Expander {
    /// Whether `stx` has the shape of a module path.
    pub fn is_module_path(stx: &Syntax) -> bool {
        let head =
            stx.head().and_then(|head| head.symbol()).filter(|_| stx.is_list() && stx.len() > 1);
        stx.is_identifier()
            || stx.string().is_some()
            || head.is_some_and(|head| {
                matches!(head.as_str(), "quote" | "file" | "lib" | "submod" | RESOLVED)
            })
    }

    /// The module that `path` means here. It is not loaded.
    pub fn module_name(&mut self, path: &Syntax) -> Result<ModuleName> {
        self.module_name_from(path, self.frame.home.name)
    }

    /// The module that `path` means in the module `from`.
    pub fn module_name_from(&mut self, path: &Syntax, from: ModuleName) -> Result<ModuleName> {
        let malformed = || {
            Diagnostic::error(path, format!("require: bad module path: {}", path.abbreviated(60)))
        };
        let head = path.head().and_then(|head| head.symbol()).map(Symbol::as_str);
        let operand = path.array().map(|[_, operand]| operand);
        let text = operand.as_ref().unwrap_or(path).string().filter(|text| !text.is_empty());
        let plain = match (head, text, operand.as_ref().unwrap_or(path).symbol()) {
            (Some("submod"), ..) if path.is_list() && path.len() > 1 => {
                return self.submodule_name(path, from).ok_or_else(malformed)?;
            }
            (Some(RESOLVED), _, Some(name)) => return Ok(ModuleName(name)),
            (Some("quote"), _, Some(name)) => return self.quoted_name(name, from),
            _ if head.is_none() && path.is_pair() => return Err(malformed()),
            (None | Some("file"), Some(file), _) => ModulePath::File(file.to_owned()),
            (None, _, Some(name)) => ModulePath::Library(name.to_string()),
            (Some("lib"), Some(name), _) => {
                ModulePath::Library(name.strip_suffix(".rkt").unwrap_or(name).to_owned())
            }
            _ => return Err(malformed()),
        };
        self.driver.resolve(&plain, from)
    }

    fn quoted_name(&mut self, name: Symbol, from: ModuleName) -> Result<ModuleName> {
        let own = from.submodule(name.as_str());
        match self.frame.declarations.top_level_modules.get(&name) {
            _ if self.modules.contains_key(&own) => Ok(own),
            Some(declared) => Ok(*declared),
            None if name.as_str().starts_with("#%") => {
                self.driver.resolve(&ModulePath::Library(name.to_string()), from)
            }
            None => Ok(own),
        }
    }

    fn submodule_name(&mut self, path: &Syntax, from: ModuleName) -> Option<Result<ModuleName>> {
        let root = path.get(1)?;
        let start = match root.string() {
            Some(".") => from,
            Some("..") => from.parent()?,
            _ => match wb_syntax::deep(|| self.module_name_from(&root, from)) {
                Ok(name) => name,
                error => return Some(error),
            },
        };
        let step = |name: ModuleName, step: Syntax| match step.string() {
            Some("..") => name.parent(),
            _ => Some(name.submodule(step.symbol()?.as_str())),
        };
        path.items().skip(2).try_fold(start, step).map(Ok)
    }
}

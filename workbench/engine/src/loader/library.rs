//! The modules that are built in: groups of primitives, Rust modules and images.

use std::rc::Rc;

use bytes::Bytes;
use wb_expander::{Expander, Index, ModuleName, Result};
use wb_ir::Variable;
use wb_syntax::{Diagnostic, Span};

use super::MISSING_MODULE;
use crate::driver::Core;
use crate::language::Declaration;
use crate::primitives::Group;
use crate::{Language, Module};

impl Language {
    fn index(&self) -> Option<Index> {
        self.image.map(|image| Index::new(Bytes::from_static(image)))
    }

    pub(crate) fn has_library(&self, name: &str) -> bool {
        self.modules.iter().any(|module| module.0 == name)
            || self.index().is_some_and(|index| index.get_bytes(name).is_some())
    }
}

impl Core {
    fn declaration(&self, name: &str) -> Option<&Declaration> {
        let mut modules = self.languages.iter().flat_map(|language| &language.modules);
        modules.find(|module| module.0 == name).map(|module| &module.1)
    }

    fn stored_library(&self, name: &str) -> Option<Bytes> {
        self.languages.iter().find_map(|language| language.index()?.get_bytes(name))
    }

    pub(super) fn has_library(&self, name: ModuleName) -> bool {
        let text = name.0.as_str();
        name == ModuleName::core()
            || self.languages.iter().any(|language| language.has_library(text))
            || self.loader.borrow().library_files.contains_key(&name)
            || self.loader.borrow().added.contains(&name)
            || Group::named(text).is_some()
    }

    /// The libraries that programs are meant to use.
    pub fn library_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.loader.borrow().added.iter().map(|it| it.0.to_string()).collect();
        for language in &self.languages {
            names.extend(language.modules.iter().map(|module| module.0.to_owned()));
            names.extend(language.index().iter().flat_map(Index::names).map(str::to_owned));
        }
        names.retain(|name| !name.starts_with("#%") && !name.contains("/private/"));
        names.sort_unstable();
        names
    }

    /// Declares a library that the executable's identity does not account for.
    pub fn add_library(&self, expander: &mut Expander, name: &str, module: Module) -> Result<()> {
        let refuse = |reason| Err(Diagnostic::error(Span::NONE, format!("`{name}` {reason}")));
        let is_word = |word: &str| {
            let is_letter = |c: char| c.is_ascii_alphanumeric() || "-+_".contains(c);
            !word.is_empty() && word.chars().all(is_letter)
        };
        if !name.split('/').all(is_word) {
            return refuse(
                "cannot name a library: use letters, digits and `-+_`, with `/` between",
            );
        }
        if self.has_library(ModuleName::new(name)) {
            return refuse("is a library already");
        }
        let (name, outline) = (ModuleName::new(name), module.outline());
        self.declare_library(expander, name, module, &outline)?;
        self.loader.borrow_mut().added.push(name);
        Ok(())
    }

    fn declare_library(
        &self,
        expander: &mut Expander,
        name: ModuleName,
        module: Module,
        outline: &str,
    ) -> Result<()> {
        let (result, observed) = self.watcher.observe(|| {
            let (source, definitions) = module.into_source(name, expander);
            let variable = |written| Variable { module: name.0, name: written, phase: 0 };
            self.natives
                .borrow_mut()
                .extend(definitions.into_iter().map(|(written, make)| (variable(written), make)));
            expander.expand_module(source)
        });
        result.map(|_| self.fingerprint_library(name, outline, observed))
    }

    pub(super) fn load_library(&self, expander: &mut Expander, name: ModuleName) -> Result<()> {
        if let Some(declare) = self.declaration(name.0.as_str()) {
            self.declare_library(expander, name, Module::declared_by(&**declare), "")?;
        } else if let Some(bytes) = self.stored_library(name.0.as_str()) {
            expander.restore(bytes);
        } else {
            let unknown = || {
                Diagnostic::error(
                    Span::NONE,
                    format!("{MISSING_MODULE}: there is no module {name}"),
                )
            };
            let group = Group::named(name.0.as_str()).ok_or_else(unknown)?;
            expander.declare(Rc::new(wb_expander::Module::of_variables(name, group)));
        }
        Ok(())
    }
}

//! A line of documentation for each built-in name.

use wb_expander::Global;

use crate::{Language, primitives};

/// What is said of a built-in name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Documentation {
    /// How it is used, if that is known.
    pub usage: Option<&'static str>,
    /// What it does.
    pub summary: &'static str,
}

impl Documentation {
    /// What the [glossary](Language::glossary) of its language, or else its doc comment as a
    /// primitive, says of `global`, which a program knows as `name`.
    pub fn find(languages: &[Language], global: Global, name: &str) -> Option<Documentation> {
        let library = global.module().root().0.as_str();
        let owner = languages.iter().find(|language| language.has_library(library));
        let listed = |name| owner?.documented().find(|entry| entry.0 == name).map(|entry| entry.1);
        let primitive = || {
            let summary = primitives::find(global.variable)?.doc;
            Some(Documentation { usage: None, summary })
        };
        // Core forms and primitives are in no language's library, but one can describe them.
        let unowned = || {
            let mut entries =
                languages.iter().filter(|_| owner.is_none()).flat_map(Language::documented);
            entries.find(|entry| entry.0 == name).map(|entry| entry.1)
        };
        listed(name)
            .or_else(|| listed(global.variable.name.as_str()))
            .or_else(primitive)
            .or_else(unowned)
    }
}

impl Language {
    /// Each name in its [glossary](Language::glossary), and what that says.
    pub fn documented(&self) -> impl Iterator<Item = (&'static str, Documentation)> + use<> {
        self.glossary.lines().filter_map(|line| {
            let (usage, summary) = line.split_once(" -- ")?;
            let (usage, summary) = (usage.trim(), summary.trim());
            let name = usage.trim_start_matches('(').split([' ', '(', ')']).next()?;
            Some((name, Documentation { usage: Some(usage), summary }))
        })
    }
}

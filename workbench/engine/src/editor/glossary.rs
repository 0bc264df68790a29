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
        let listed = |language: &Language| {
            let mut names = [name, global.variable.name.as_str()].into_iter();
            names.find_map(|name| Documentation::in_glossary(language.glossary, name))
        };
        let primitive =
            || Some(Documentation { usage: None, summary: primitives::find(global.variable)?.doc });
        match languages.iter().find(|language| language.has_library(library)) {
            Some(owner) => listed(owner),
            // Core forms are in no language's library, but one can describe them.
            None => primitive().or_else(|| languages.iter().find_map(listed)),
        }
    }

    /// What a text in the form of a [glossary](Language::glossary) says of `name`.
    pub fn in_glossary(glossary: &'static str, name: &str) -> Option<Documentation> {
        entries(glossary).find(|entry| entry.0 == name).map(|entry| entry.1)
    }
}

impl Language {
    /// Each name in its [glossary](Language::glossary), and what that says.
    pub fn documented(&self) -> impl Iterator<Item = (&'static str, Documentation)> + use<> {
        entries(self.glossary)
    }
}

fn entries(glossary: &'static str) -> impl Iterator<Item = (&'static str, Documentation)> {
    glossary.lines().filter_map(|line| {
        let (usage, summary) = line.split_once(" -- ")?;
        let (usage, summary) = (usage.trim(), summary.trim());
        let name = usage.trim_start_matches('(').split([' ', '(', ')']).next()?;
        Some((name, Documentation { usage: Some(usage), summary }))
    })
}

//! From a name to its definition, and to its other occurrences in every file.

use std::rc::Rc;

use workbench::Role;

use super::FileRange;
use crate::index::{FileId, Index, Occurrence, OccurrenceKind, Target, innermost};
use crate::workspace::{Checked, Superseded, Workspace};

/// A file's names, and what checking it found.
type Analysed = (Rc<Index>, Rc<Checked>);

impl Workspace {
    /// Where the name at `offset` is bound. A module path leads to its file, and a keyword to
    /// the macro that gives its phrase a meaning.
    pub fn definition(&self, index: &Index, offset: usize) -> Option<FileRange> {
        let written = |target| match self.origin(target) {
            Target::Written(it) => Some(FileRange { file: it.file, range: it.range() }),
            _ => None,
        };
        if let Some(name) = index.occurrence_at(offset) {
            return written(name.target);
        }
        if let Some((_, module)) = innermost(&index.imports, offset, |it| &it.0) {
            return Some(FileRange { file: FileId::new(module.file()?), range: 0..0 });
        }
        let phrase = innermost(&index.implied, offset, |it| &it.0)?;
        written(phrase.2).filter(|it| it.file != index.file)
    }

    /// The occurrences in one file of what `name`, an occurrence in `home`, refers to.
    pub fn occurrences_in<'a>(
        &'a self,
        index: &'a Index,
        (home, name): (&'a Index, &'a Occurrence),
    ) -> impl Iterator<Item = &'a Occurrence> {
        let (target, text) = (self.origin(name.target), home.slice(&name.range));
        let has_identity = !matches!(target, Target::Other(_));
        index.occurrences.iter().filter(move |it| {
            self.origin(it.target) == target && (has_identity || index.slice(&it.range) == text)
        })
    }

    /// The files that could refer to what `name` does, or that have one of the texts `also`.
    pub fn files_about(
        &mut self,
        (home, name): (&Index, &Occurrence),
        also: &[&str],
    ) -> Result<Vec<Analysed>, Superseded> {
        let mut spellings = vec![home.slice(&name.range).to_owned()];
        let (mut files, mut is_local) = (vec![home.file], true);
        match self.origin(name.target) {
            Target::Written(it) if let Some(owner) = self.index(it.file) => {
                let is_variable =
                    matches!(self.role(name.target), Role::Variable | Role::Parameter);
                is_local = is_variable && it.file == home.file && owner.form_of(it).is_none();
                spellings
                    .push(it.derived.map_or(owner.slice(&it.range()), |it| it.as_str()).into());
                files.extend(Some(it.file).filter(|&file| file != home.file));
            }
            Target::Library(_) => is_local = false,
            _ => {}
        }
        spellings.extend(also.iter().map(|&text| text.to_owned()));
        let mut found = Vec::new();
        // An alias is one more spelling to look for.
        while !spellings.is_empty() {
            if !is_local {
                let mentions =
                    self.programs_with(|text| spellings.iter().any(|it| text.contains(it)));
                files.extend(
                    mentions.into_iter().filter(|it| !found.iter().any(|(file, _)| file == it)),
                );
            }
            spellings.clear();
            for file in std::mem::take(&mut files) {
                if found.iter().any(|(known, _)| *known == file) {
                    continue;
                }
                let checked = self.checked(file)?;
                self.engines.tidy();
                if let Some(index) = &checked.index {
                    let aliases = self
                        .occurrences_in(index, (home, name))
                        .filter(|it| it.kind == OccurrenceKind::Alias);
                    spellings.extend(aliases.map(|alias| index.slice(&alias.range).to_owned()));
                }
                found.push((file, checked));
            }
        }
        Ok(found
            .into_iter()
            .filter_map(|(_, checked)| Some((checked.index.clone()?, checked)))
            .collect())
    }

    /// Every occurrence of what the name at `offset` refers to.
    pub fn references(
        &mut self,
        home: &Index,
        offset: usize,
        with_binder: bool,
    ) -> Result<Vec<FileRange>, Superseded> {
        let Some(name) = home.occurrence_at(offset) else { return Ok(Vec::new()) };
        let files = self.files_about((home, name), &[])?;
        let in_file = |(index, _): &(Rc<Index>, _)| {
            let wanted = self
                .occurrences_in(index, (home, name))
                .filter(|it| with_binder || it.kind != OccurrenceKind::Binder);
            wanted
                .map(|it| FileRange { file: index.file, range: it.range.clone() })
                .collect::<Vec<_>>()
        };
        Ok(files.iter().flat_map(in_file).collect())
    }
}

//! Renames a binding in every file, and proves that nothing else has changed its meaning.
//!
//! No rule could foresee what a language's macros will make of a new name. So the edited texts
//! are analysed before they are offered, and each name must still refer to what it did.

use std::ops::Range;
use std::rc::Rc;

use workbench::editor::Inquiry;
use workbench::{Role, symbol};

use crate::index::{
    Definition, FileId, Index, Occurrence, OccurrenceKind, Target, covers, whole_words,
};
use crate::workspace::{Checked, Superseded, Workspace};

/// Why a name is not renamed.
pub enum Refusal {
    Because(String),
    Superseded,
}

impl From<Superseded> for Refusal {
    fn from(_: Superseded) -> Refusal {
        Refusal::Superseded
    }
}

/// The changes to one file, in order.
pub struct FileEdit {
    pub file: FileId,
    pub changes: Vec<(Range<usize>, String)>,
}

/// A name that changes: what it refers to, and its two spellings.
struct Respelling {
    target: Target,
    old: String,
    new: String,
}

/// The name that a cursor asks to rename.
struct Subject<'a> {
    home: &'a Index,
    name: &'a Occurrence,
    /// The part of it that changes, which leaves out the prefix of an import.
    range: Range<usize>,
    /// What it defines, unless it is an alias, which is renamed by itself.
    definition: Option<Definition>,
    /// The names that imports and exports give its target.
    aliases: Vec<String>,
}

type Files = [(Rc<Index>, Rc<Checked>)];

impl Workspace {
    /// The part of the name at `offset` that renaming would change.
    pub fn renamable(&mut self, home: &Index, offset: usize) -> Result<Range<usize>, Refusal> {
        let name = name_at(home, offset)?;
        let files = self.files_about((home, name), &[])?;
        Ok(self.subject(home, name, &files)?.range)
    }

    pub fn rename(
        &mut self,
        home: &Index,
        offset: usize,
        new: &str,
    ) -> Result<Vec<FileEdit>, Refusal> {
        let name = name_at(home, offset)?;
        if new.is_empty() || new.contains(['\n', '\r']) {
            return Err(Refusal::Because("the new name must be one word".into()));
        }
        // A program can use a macro of its language without spelling its name.
        let owner = match self.origin(name.target) {
            Target::Written(definition) => definition.file,
            _ => home.file,
        };
        let files = self.files_about((home, name), &[new, owner.module_word()])?;
        let subject = self.subject(home, name, &files)?;
        let respellings = self.respellings(&subject, new);
        let edits: Vec<_> =
            files.iter().map(|(index, _)| self.changes(index, &subject, &respellings)).collect();
        let texts = files.iter().zip(&edits).filter(|(_, edit)| !edit.changes.is_empty());
        let texts: Vec<_> =
            texts.map(|((index, _), edit)| (edit.file, edit.applied(index.text()))).collect();
        for (index, before) in &files {
            if texts
                .iter()
                .any(|&(file, _)| file == index.file || self.depends(index.file, file.path()))
            {
                check_complete(index, before, home.slice(&subject.range))?;
                let after = self.suppose(&texts, index.file, Inquiry::Names)?;
                check_preserved(index, before, &after, &edits, new)?;
            }
        }
        Ok(edits.into_iter().filter(|edit| !edit.changes.is_empty()).collect())
    }

    fn subject<'a>(
        &self,
        home: &'a Index,
        name: &'a Occurrence,
        files: &Files,
    ) -> Result<Subject<'a>, Refusal> {
        let text = home.slice(&name.range);
        let mut aliases = Vec::new();
        for (index, _) in files {
            let named = self
                .occurrences_in(index, (home, name))
                .filter(|it| it.kind == OccurrenceKind::Alias);
            aliases.extend(named.map(|alias| index.slice(&alias.range).to_owned()));
        }
        let written = match self.origin(name.target) {
            Target::Written(it) => self.index(it.file).map(|index| (it, index.slice(&it.range()))),
            _ => None,
        };
        aliases.retain(|alias| written.is_none_or(|(_, own)| own != alias));
        let (definition, own) = match written {
            _ if aliases.iter().any(|alias| alias == text) => (None, text),
            Some((it, own)) if it.derived.is_none() => (Some(it), own),
            Some((_, own)) => {
                let own = own.lines().next().unwrap_or_default();
                return Err(Refusal::Because(format!(
                    "a macro makes `{text}` from `{own}`; rename it there"
                )));
            }
            None => return Err(Refusal::Because(format!("`{text}` is built in"))),
        };
        let start = if text.ends_with(own) { name.range.end - own.len() } else { name.range.start };
        Ok(Subject { home, name, range: start..name.range.end, definition, aliases })
    }

    /// The subject, and the names that macros have made from it.
    fn respellings(&self, subject: &Subject, new: &str) -> Vec<Respelling> {
        let (target, old) = (self.origin(subject.name.target), subject.home.slice(&subject.range));
        let mut all = vec![Respelling { target, old: old.into(), new: new.into() }];
        let Some((own, index)) = subject.definition.and_then(|it| Some((it, self.index(it.file)?)))
        else {
            return all;
        };
        let is_field = self.role(target) == Role::Field;
        for &made in index.roles.keys() {
            let Some(name) = made.derived.map(|name| name.as_str()) else { continue };
            let mut places = whole_words(name, old);
            // The name of an accessor has the place of its type's name, and ends with its field's.
            let place = match covers(&made.range(), &own.range()) {
                true => places.next(),
                false
                    if is_field
                        && index.form_of(made).is_some_and(|form| covers(form, &own.range())) =>
                {
                    let after = whole_words(name, index.slice(&made.range()))
                        .next()
                        .map(|at| at + made.range().len() + 1);
                    places.find(|&at| Some(at) == after && name[at..].trim_end_matches('!') == old)
                }
                false => None,
            };
            all.extend(place.map(|at| Respelling {
                target: Target::Written(made),
                old: name.into(),
                new: format!("{}{new}{}", &name[..at], &name[at + old.len()..]),
            }));
        }
        all
    }

    fn changes(&self, index: &Index, subject: &Subject, respellings: &[Respelling]) -> FileEdit {
        let change = |it: &Occurrence| {
            let (target, text) = (self.origin(it.target), index.slice(&it.range));
            let Respelling { old, new, .. } = respellings.iter().find(|it| it.target == target)?;
            let is_other_alias = text != old && subject.aliases.iter().any(|alias| alias == text);
            let start = text.len().checked_sub(old.len()).filter(|_| !is_other_alias)?;
            let is_own_name = start == 0 || subject.definition.is_some();
            let changes = is_own_name && text.get(start..)?.eq_ignore_ascii_case(old);
            changes.then(|| (it.range.start + start..it.range.end, new.clone()))
        };
        FileEdit {
            file: index.file,
            changes: index.occurrences.iter().filter_map(change).collect(),
        }
    }
}

impl FileEdit {
    fn applied(&self, text: &str) -> Rc<str> {
        let (mut result, mut done) = (String::new(), 0);
        for (range, new) in &self.changes {
            result.extend([text.get(done..range.start).unwrap_or_default(), new]);
            done = range.end;
        }
        (result + &text[done..]).into()
    }
}

fn name_at(index: &Index, offset: usize) -> Result<&Occurrence, Refusal> {
    index
        .occurrence_at(offset)
        .ok_or_else(|| Refusal::Because("there is no bound name here".into()))
}

/// Refuses if an error may have hidden a use of `old`.
fn check_complete(index: &Index, checked: &Checked, old: &str) -> Result<(), Refusal> {
    let names = checked.reading.tokens.iter().chain(&checked.reading.atoms);
    let mut hidden =
        names.filter(|it| it.kind != Some(symbol!("Comment")) && index.slice(&it.range) == old);
    match checked.errors() > 0
        && (checked.reading.has_failed || hidden.any(|it| index.occurrence_of(&it.range).is_none()))
    {
        true => Err(Refusal::Because(format!(
            "an error in {} may hide uses of `{old}`; mend it first",
            index.file.name()
        ))),
        false => Ok(()),
    }
}

/// Refuses unless each name of the file refers, `after` the edits, to what it did `before`.
fn check_preserved(
    index: &Index,
    before: &Checked,
    after: &Checked,
    edits: &[FileEdit],
    new: &str,
) -> Result<(), Refusal> {
    // For each file, the end of each change and how far it moves what follows.
    let shifts: Vec<Vec<_>> = edits
        .iter()
        .map(|edit| {
            let running = edit.changes.iter().scan(0, |total, (range, new)| {
                *total += new.len() as isize - range.len() as isize;
                Some((range.end, *total))
            });
            [(0, 0)].into_iter().chain(running).collect()
        })
        .collect();
    let moved = |file: FileId, offset: usize| {
        let shifts = edits.iter().position(|edit| edit.file == file).map(|at| &shifts[at]);
        offset.saturating_add_signed(
            shifts.map_or(0, |it| it[it.partition_point(|it| it.0 <= offset) - 1].1),
        )
    };
    let is_preserved = |old: &&Occurrence| {
        let range = moved(index.file, old.range.start)..moved(index.file, old.range.end);
        match (
            old.target,
            after.index.as_ref().and_then(|it| it.occurrence_of(&range)).map(|it| it.target),
        ) {
            (Target::Written(old), Some(Target::Written(new))) => {
                old.file == new.file
                    && (moved(old.file, old.start)..moved(old.file, old.end)) == new.range()
            }
            (old, new) => Some(old) == new,
        }
    };
    let reason = if after.errors() > before.errors() {
        let fresh = after
            .reports
            .iter()
            .find(|it| before.reports.iter().all(|old| old.message != it.message));
        let message = fresh.and_then(|report| report.message.lines().next()).unwrap_or("an error");
        format!("`{new}` would break {}: {message}", index.file.name())
    } else if let Some(captured) = index.occurrences.iter().find(|it| !is_preserved(it)) {
        let (text, (line, _)) =
            (index.slice(&captured.range), index.source.line_and_column(captured.range.start));
        format!("`{new}` would change the meaning of `{text}` at {}:{line}", index.file.name())
    } else {
        return Ok(());
    };
    Err(Refusal::Because(reason))
}

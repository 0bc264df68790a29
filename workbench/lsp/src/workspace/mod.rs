//! The open documents, what is known of each, and which must be analysed again.

mod buffers;
mod cancel;
mod engines;
mod search;

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

pub use cancel::{Canceller, Superseded};
pub use engines::{Engines, survive};
use rustc_hash::{FxHashMap, FxHashSet};
use workbench::editor::{Analysis, Inquiry, Reading, Token};
use workbench::{Report, Role, Severity, Symbol};

use crate::index::{FileId, Index, Resolver, Shift, Target};

pub struct Workspace {
    pub engines: Engines,
    /// The last analysis of each open document.
    documents: FxHashMap<FileId, Option<Rc<Checked>>>,
    /// The open documents whose analysis is out of date, the most urgent first.
    stale: VecDeque<FileId>,
    /// Those whose last analysis stopped at a syntax error, and was not kept.
    unfinished: FxHashSet<FileId>,
    /// The analyses of open documents that the editor has not been told of.
    updates: Vec<(FileId, Rc<Checked>)>,
    /// The latest index of each file that has been expanded, open or not.
    indexes: FxHashMap<FileId, Rc<Index>>,
}

/// All that is known of one text of a file.
#[derive(Default)]
pub struct Checked {
    /// Absent if the file could not be opened.
    pub index: Option<Rc<Index>>,
    pub reading: Reading,
    pub reports: Vec<Report>,
    /// The message of a panic in the engine or in a language.
    pub crash: Option<String>,
    /// The names in scope at the cursor, if there was one.
    pub in_scope: Vec<(Symbol, Target)>,
}

impl Workspace {
    pub fn new(engines: Engines) -> Workspace {
        let (documents, stale, unfinished, updates, indexes) = Default::default();
        Workspace { engines, documents, stale, unfinished, updates, indexes }
    }

    /// Opens a document or changes its text.
    pub fn edit(&mut self, file: FileId, text: Rc<str>) {
        self.engines.buffers.borrow_mut().insert(file.path().into(), text);
        self.documents.entry(file).or_default();
        self.invalidate(file.path());
        self.stale.retain(|&other| other != file);
        self.stale.push_front(file);
    }

    pub fn close(&mut self, file: FileId) {
        self.engines.buffers.borrow_mut().remove(file.path());
        self.documents.remove(&file);
        self.unfinished.remove(&file);
        self.stale.retain(|&other| other != file);
        self.invalidate(file.path());
    }

    /// Marks the documents that were made from `changed`, or that looked for it in vain.
    pub fn invalidate(&mut self, changed: &Path) {
        let is_affected = |file: &FileId| {
            file.path() != changed && !self.stale.contains(file) && self.depends(*file, changed)
        };
        let mut affected: Vec<_> = self.documents.keys().copied().filter(is_affected).collect();
        affected.sort_by_key(|file| file.path());
        self.stale.extend(affected);
    }

    pub fn invalidate_all(&mut self) {
        self.stale = self.documents.keys().copied().collect();
    }

    /// Whether `file` was made, directly or not, from `input` or from a file beneath it.
    pub fn depends(&self, file: FileId, input: &Path) -> bool {
        let (mut ahead, mut seen) = (vec![file], FxHashSet::default());
        while let Some(next) = ahead.pop() {
            let inputs = self.indexes.get(&next).into_iter().flat_map(|index| &index.inputs);
            ahead.extend(inputs.filter(|&&input| seen.insert(input)));
        }
        seen.iter().any(|it| it.path().starts_with(input))
    }

    /// The document that most needs to be analysed.
    pub fn next_stale(&self) -> Option<FileId> {
        self.stale.front().copied()
    }

    pub fn take_updates(&mut self) -> Vec<(FileId, Rc<Checked>)> {
        std::mem::take(&mut self.updates)
    }

    /// The text of an open document.
    pub fn buffer(&self, file: FileId) -> Option<Rc<str>> {
        self.engines.buffers.borrow().get(file.path()).cloned()
    }

    /// Brings the diagnostics of an open document up to date. What lies beyond a syntax error
    /// can wait until it is asked for.
    pub fn diagnose(&mut self, file: FileId) -> Result<(), Superseded> {
        let checked = Rc::new(self.analyse(file, Inquiry::Diagnostics, &[])?);
        if checked.reading.is_unfinished {
            self.unfinished.insert(file);
        } else {
            self.keep(file, &checked);
        }
        self.announce(file, &checked);
        Ok(())
    }

    /// What is known of `file` as it is now.
    pub fn checked(&mut self, file: FileId) -> Result<Rc<Checked>, Superseded> {
        let earlier = self.documents.get(&file).cloned().flatten();
        let is_current = !self.stale.contains(&file) && !self.unfinished.contains(&file);
        if let Some(checked) = earlier.as_ref().filter(|_| is_current) {
            return Ok(Rc::clone(checked));
        }
        let mut checked = self.analyse(file, Inquiry::Names, &[])?;
        if let Some(earlier) = earlier.filter(|_| checked.reading.has_failed) {
            checked.inherit(&earlier);
            self.indexes.extend(checked.index.clone().map(|index| (file, index)));
        }
        let checked = Rc::new(checked);
        self.keep(file, &checked);
        self.announce(file, &checked);
        Ok(checked)
    }

    fn keep(&mut self, file: FileId, checked: &Rc<Checked>) {
        self.documents.entry(file).and_modify(|kept| *kept = Some(Rc::clone(checked)));
        self.unfinished.remove(&file);
    }

    fn announce(&mut self, file: FileId, checked: &Rc<Checked>) {
        if let Some(place) = self.stale.iter().position(|&other| other == file) {
            self.stale.remove(place);
            self.updates.push((file, Rc::clone(checked)));
        }
    }

    /// What would be known of `file` if some files had other `texts`.
    pub fn suppose(
        &mut self,
        texts: &[(FileId, Rc<str>)],
        file: FileId,
        inquiry: Inquiry,
    ) -> Result<Checked, Superseded> {
        let actual = self.engines.buffers.borrow().clone();
        let supposed = texts.iter().map(|(file, text)| (file.path().into(), Rc::clone(text)));
        self.engines.buffers.borrow_mut().extend(supposed);
        let checked = self.analyse(file, inquiry, texts);
        self.engines.buffers.replace(actual);
        checked
    }

    fn analyse(
        &mut self,
        file: FileId,
        inquiry: Inquiry,
        supposed: &[(FileId, Rc<str>)],
    ) -> Result<Checked, Superseded> {
        let Analysis { reports, reading, files, sources } =
            match self.engines.analyse(file.path(), inquiry)? {
                Ok(analysis) => analysis,
                Err(message) => return Ok(Checked { crash: Some(message), ..Checked::default() }),
            };
        let mut checked =
            Checked { reports, reading: reading.unwrap_or_default(), ..Checked::default() };
        let mut resolver = Resolver::new(&sources);
        for expanded in &files {
            let index = Rc::new(resolver.index(expanded));
            if index.file == file {
                let names = expanded.notes.completions.iter();
                checked.in_scope = names.map(|&(name, it)| (name, resolver.target(it))).collect();
                checked.index = Some(Rc::clone(&index));
            }
            if supposed.iter().all(|(file, _)| *file != index.file) {
                self.indexes.insert(index.file, index);
            }
        }
        Ok(checked)
    }

    /// The latest index of a file that something has needed.
    pub fn index(&self, file: FileId) -> Option<&Rc<Index>> {
        self.indexes.get(&file)
    }

    /// What `target` stands for, through any proxies.
    pub fn origin(&self, target: Target) -> Target {
        const MOST_PROXIES: usize = 32;
        let next = |target: &Target| match target {
            Target::Written(it) => self.index(it.file)?.proxies.get(it).copied(),
            _ => None,
        };
        std::iter::successors(Some(target), next).take(MOST_PROXIES).last().unwrap_or(target)
    }

    pub fn role(&self, target: Target) -> Role {
        match self.origin(target) {
            Target::Written(it) => self
                .index(it.file)
                .and_then(|index| index.roles.get(&it).copied())
                .unwrap_or(Role::Variable),
            Target::Library(global) if global.is_syntax => Role::Macro,
            Target::Library(_) => Role::Function,
            Target::Other(role) => role,
        }
    }
}

impl Checked {
    pub fn errors(&self) -> usize {
        let errors = self.reports.iter().filter(|report| report.severity == Severity::Error);
        errors.count() + usize::from(self.crash.is_some())
    }

    /// Makes up for a reader that gave nothing with what it gave for an `earlier` text.
    fn inherit(&mut self, earlier: &Checked) {
        let (Some(index), Some(old)) = (&mut self.index, &earlier.index) else { return };
        let shift = Shift::between(old.text(), index.text());
        Rc::make_mut(index).inherit(old, &shift);
        let moved = |it: &Token| Some(Token { range: shift.token(&it.range)?, ..it.clone() });
        let (reading, old) = (&mut self.reading, &earlier.reading);
        reading.tokens.extend(old.tokens.iter().filter_map(moved));
        reading.tokens.sort_by_key(|token| token.range.start);
        reading.tokens.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        reading.atoms = old.atoms.iter().filter_map(moved).collect();
        reading.phrases = old.phrases.iter().filter_map(|it| shift.phrase(it)).collect();
        reading.has_s_expressions = old.has_s_expressions;
    }
}

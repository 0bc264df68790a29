//! Places each of a file's reports in that file.

use std::ops::Range;

use workbench::{Place, Report, Severity};

use super::FileRange;
use crate::index::FileId;
use crate::workspace::{Checked, Workspace};

/// An error or a warning, as an editor shows it.
pub struct Problem {
    pub range: Range<usize>,
    pub severity: Severity,
    pub message: String,
    pub related: Vec<(FileRange, String)>,
}

impl Workspace {
    /// The problems of `file`. An error in one of its imports is shown at that import.
    pub fn problems(&self, file: FileId, checked: &Checked) -> Vec<Problem> {
        let directory = self.engines.directory(file.path());
        let locate = |place: &Place| {
            let file = FileId::new(&directory.join(&place.file));
            (FileRange { file, range: place.range.clone() }, place.label.clone())
        };
        let problem = |report: &Report| {
            let mut message = message(report);
            let mut related: Vec<_> =
                report.related.iter().chain(&report.trace).map(locate).collect();
            let range = match report.place.as_ref().map(locate) {
                Some((here, _)) if here.file == file => here.range,
                None => self.blamed_import(checked, None),
                Some(_) if report.severity != Severity::Error => return None,
                Some((there, _)) => {
                    message = format!("{}: {message}", report.place.as_ref()?);
                    let cause =
                        related.iter().find(|it| it.0.file == file).map(|it| it.0.range.clone());
                    let range =
                        cause.unwrap_or_else(|| self.blamed_import(checked, Some(there.file)));
                    related.insert(0, (there, "the error is here".into()));
                    range
                }
            };
            Some(Problem { range, severity: report.severity, message, related })
        };
        let crash = checked.crash.iter().map(|message| Problem {
            range: 0..0,
            severity: Severity::Error,
            message: format!(
                "the analysis panicked, which is a bug in wb or in this language: {message}"
            ),
            related: Vec::new(),
        });
        checked.reports.iter().filter_map(problem).chain(crash).collect()
    }

    /// The module path that leads to `culprit`, or else the `#lang` line.
    fn blamed_import(&self, checked: &Checked, culprit: Option<FileId>) -> Range<usize> {
        let leads_there = |import: FileId| {
            culprit.is_some_and(|it| it == import || self.depends(import, it.path()))
        };
        let mut imports = checked.index.iter().flat_map(|index| &index.imports);
        let import = imports.find(|it| it.1.file().map(FileId::new).is_some_and(leads_there));
        let line = checked.reading.tokens.iter().find(|token| token.kind == Some("Lang".into()));
        import.map(|it| &it.0).or(line.map(|token| &token.range)).cloned().unwrap_or_default()
    }
}

fn message(report: &Report) -> String {
    let caption =
        report.place.iter().map(|place| &place.label).filter(|it| !report.message.contains(*it));
    let notes = report.notes.iter().map(|note| format!("note: {note}"));
    let help = report.help.iter().map(|help| format!("help: {help}"));
    let lines = [&report.message].into_iter().chain(caption).cloned().chain(notes).chain(help);
    lines.collect::<Vec<_>>().join("\n")
}

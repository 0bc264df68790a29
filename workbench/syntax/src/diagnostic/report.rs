//! A diagnostic with its places looked up, and its rendering for a terminal.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use wb_datum::Span;

use super::{Diagnostic, Label, Severity};
use crate::{Source, Sources};

/// A diagnostic that stands alone: plain data that can outlive its engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Whether the program can still run.
    pub severity: Severity,
    /// The cause. It may have several lines.
    pub message: String,
    /// Where it is, if anywhere.
    pub place: Option<Place>,
    /// Other places that bear on it.
    pub related: Vec<Place>,
    /// Facts that explain it.
    pub notes: Vec<String>,
    /// Ways to mend it.
    pub help: Vec<String>,
    /// The calls that led to a run-time error, innermost first.
    pub trace: Vec<Place>,
    styled: String,
}

/// A range in a file, and a few words about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file, relative to the working directory if it is beneath that.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// The line and column just after it.
    pub end: (usize, usize),
    /// In bytes.
    pub range: Range<usize>,
    /// The words, perhaps none.
    pub label: String,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Report {
    /// Looks up the places of `diagnostic`, naming files relative to `directory`.
    pub fn new(diagnostic: &Diagnostic, sources: &Sources, directory: &Path) -> Report {
        let locate = |label: &Label| {
            let span = sources.place(label.span);
            let source = sources.text(span.source)?;
            Some((place(&source, span, &label.text, directory), source))
        };
        let primary = locate(&diagnostic.primary);
        let related: Vec<_> = diagnostic.labels.iter().filter_map(locate).collect();
        let mut report = Report {
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            place: primary.as_ref().map(|(place, _)| place.clone()),
            related: related.iter().map(|(place, _)| place.clone()).collect(),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
            trace: diagnostic.trace.iter().filter_map(locate).map(|(place, _)| place).collect(),
            styled: String::new(),
        };
        if primary.is_none() && !diagnostic.primary.text.is_empty() {
            report.notes.insert(0, diagnostic.primary.text.clone());
        }
        report.styled = report.render(primary.iter().chain(&related).collect());
        report
    }

    /// The report with source lines and terminal colours. [`Display`](fmt::Display) omits
    /// the colours.
    pub fn styled(&self) -> &str {
        &self.styled
    }

    fn render(&self, places: Vec<&(Place, Source)>) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let (title, details) = self.message.split_once('\n').unwrap_or((&self.message, ""));
        let mut group = Group::with_title(level.primary_title(title));
        for (index, (first, source)) in places.iter().enumerate() {
            let same_file = |other: &&&(Place, Source)| other.1.id() == source.id();
            if places[..index].iter().any(|other| same_file(&other)) {
                continue;
            }
            let annotations = places.iter().filter(same_file).map(|(place, _)| {
                let primary = self.place.as_ref() == Some(place);
                let kind = if primary { AnnotationKind::Primary } else { AnnotationKind::Context };
                let label = Some(&place.label).filter(|label| !label.is_empty());
                kind.span(first_line(source.text(), &place.range)).label(label)
            });
            group = group.element(
                Snippet::source(source.text())
                    .line_start(source.first_line())
                    .path(&first.file)
                    .annotations(annotations),
            );
        }
        if !details.is_empty() {
            group = group.element(Level::NOTE.no_name().message(dedent(details)));
        }
        let calls = self.trace.iter().map(|call| format!("called from {call} {}", call.label));
        let calls = calls.map(|call| call.trim_end().to_owned()).collect::<Vec<_>>().join("\n");
        let notes = self.notes.iter().chain(Some(&calls).filter(|calls| !calls.is_empty()));
        group = group.elements(notes.map(|note| Level::NOTE.message(note)));
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::styled().render(&[group])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", anstream::adapter::strip_str(&self.styled))
    }
}

fn place(source: &Source, span: Span, label: &str, directory: &Path) -> Place {
    let text = source.text();
    let start = text.floor_char_boundary(span.start as usize);
    let range = start..text.ceil_char_boundary(span.end as usize).max(start);
    let (line, column) = source.line_and_column(start);
    let path = Path::new(source.name());
    let file = path.strip_prefix(directory).unwrap_or(path).display().to_string();
    let end = source.line_and_column(range.end);
    Place { file, line, column, end, range, label: label.to_owned() }
}

/// Underlining a whole form of many lines would hide the point.
fn first_line(text: &str, range: &Range<usize>) -> Range<usize> {
    range.start..text[range.clone()].find(['\r', '\n']).map_or(range.end, |end| range.start + end)
}

/// Racket indents the details of a message; here they follow a gutter.
fn dedent(details: &str) -> String {
    let lines = details.lines().map(|line| line.strip_prefix(' ').unwrap_or(line));
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

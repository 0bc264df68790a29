//! Gives spans their meaning.
//!
//! A span is usually a range in a text. A program can also claim any location for the syntax
//! that it makes. Where that is a true place in a known text it becomes an ordinary span;
//! otherwise the claim is kept as it was made, as a source of its own.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wb_datum::{Atom, SourceId, Span};

use super::{File, Position, Source};

/// Every source of one engine.
#[derive(Default)]
pub struct Sources {
    entries: RefCell<Vec<Entry>>,
    by_name: RefCell<FxHashMap<Rc<str>, Source>>,
}

enum Entry {
    Text(Source),
    /// The claim, and the nearest true place.
    Claim(Box<(Location, Span)>),
}

/// A source location as Racket programs see it. Any part may be unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// The file, when the source is a path.
    pub path: Option<Rc<str>>,
    /// The source, when it is something other than a path.
    pub name: Option<Atom>,
    /// From 1.
    pub line: Option<u32>,
    /// From 0.
    pub column: Option<u32>,
    /// From 1.
    pub position: Option<u32>,
    /// In positions.
    pub span: Option<u32>,
}

impl Sources {
    /// Registers a text. It replaces any of the same name for later look-ups.
    pub fn add(&self, name: &str, text: String) -> Source {
        self.add_excerpt(name, text, 1)
    }

    /// As [`Sources::add`], for a part of a longer input that starts at line `first_line` of that.
    pub fn add_excerpt(&self, name: &str, mut text: String, first_line: usize) -> Source {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let mut entries = self.entries.borrow_mut();
        let id = SourceId(entries.len() as u32 + 1);
        let file =
            Rc::new(File { id, name: name.into(), text, first_line, index: OnceCell::new() });
        let source = Source { file, start: 0, wants_tree: false };
        entries.push(Entry::Text(source.clone()));
        self.by_name.borrow_mut().insert(source.file.name.clone(), source.clone());
        source
    }

    /// The latest text of this name.
    pub fn named(&self, name: &str) -> Option<Source> {
        self.by_name.borrow().get(name).cloned()
    }

    fn with_entry<T>(&self, id: SourceId, read: impl FnOnce(&Entry) -> T) -> Option<T> {
        self.entries.borrow().get((id.0 as usize).checked_sub(1)?).map(read)
    }

    /// The text that `id` names, unless it names a claim or nothing.
    pub fn text(&self, id: SourceId) -> Option<Source> {
        self.with_entry(id, |entry| match entry {
            Entry::Text(source) => Some(source.clone()),
            Entry::Claim(_) => None,
        })?
    }

    /// The range of a text that best stands for `span`, or [`Span::NONE`].
    #[inline]
    pub fn place(&self, span: Span) -> Span {
        let place = self.with_entry(span.source, |entry| match entry {
            Entry::Text(_) => span,
            Entry::Claim(claim) => claim.1,
        });
        place.unwrap_or(Span::NONE)
    }

    /// What `syntax-source`, `syntax-line` and the rest say of `span`.
    pub fn location(&self, span: Span) -> Location {
        let location = self.with_entry(span.source, |entry| match entry {
            Entry::Text(source) => location_between(
                source,
                source.position(span.start as usize),
                source.position(span.end as usize),
            ),
            Entry::Claim(claim) => claim.0.clone(),
        });
        location.unwrap_or_default()
    }

    /// A span of which [`Sources::location`] gives `location`.
    pub fn claim(&self, location: Location) -> Span {
        if location == Location::default() {
            return Span::NONE;
        }
        let name = match &location.name {
            Some(Atom::String(name)) => Some(name),
            _ => location.path.as_ref(),
        };
        let source = name.and_then(|name| self.named(name));
        let mut nearest = Span::NONE;
        if let Some(source) = source
            && let Some((start, end)) = nearest_positions(&source, &location)
        {
            nearest = source.span(start.offset as usize..end.offset as usize);
            if location_between(&source, start, end) == location {
                return nearest;
            }
        }
        let mut entries = self.entries.borrow_mut();
        entries.push(Entry::Claim(Box::new((location, nearest))));
        Span { source: SourceId(entries.len() as u32), start: 0, end: 0 }
    }
}

fn location_between(source: &Source, start: Position, end: Position) -> Location {
    Location {
        path: Some(source.file.name.clone()),
        name: None,
        line: Some(start.line),
        column: Some(start.column),
        position: Some(start.position),
        span: Some(end.position.saturating_sub(start.position)),
    }
}

/// Trusts the line and column before the position, which a port may have counted in bytes.
fn nearest_positions(source: &Source, location: &Location) -> Option<(Position, Position)> {
    let (index, text) = (source.index(), source.text());
    let start = match (location.line, location.column, location.position) {
        (Some(line), Some(column), _) => {
            index.find(text, |at| (at.line, at.column) >= (line, column))
        }
        (_, _, Some(position)) => index.find(text, |at| at.position >= position),
        (line, _, None) => line.map(|line| index.find(text, |at| at.line >= line))?,
    };
    let end = start.position.saturating_add(location.span.unwrap_or(0));
    Some((start, index.find(text, |at| at.position >= end)))
}

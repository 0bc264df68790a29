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
    /// The origin asked for last, which the next claim is likely to share.
    latest: RefCell<Option<Rc<Origin>>>,
}

enum Entry {
    Text(Source),
    /// Coordinates with `u32::MAX` for what is unknown, since there may be millions.
    Claim(Rc<Origin>, [u32; 4]),
}

/// What locations name as their source, and the text that had this name at the time.
pub struct Origin {
    path: Option<Rc<str>>,
    name: Option<Atom>,
    text: Option<Source>,
}

/// The numbers in a [`Location`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Coordinates {
    /// From 1.
    pub line: Option<u32>,
    /// From 0.
    pub column: Option<u32>,
    /// From 1.
    pub position: Option<u32>,
    /// In positions.
    pub span: Option<u32>,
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
        self.latest.take();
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
            Entry::Claim(..) => None,
        })?
    }

    /// The range of a text that best stands for `span`, or [`Span::NONE`].
    #[inline]
    pub fn place(&self, span: Span) -> Span {
        let place = self.with_entry(span.source, |entry| match entry {
            Entry::Text(_) => Some(span),
            Entry::Claim(origin, packed) => Some(origin.nearest(Coordinates::unpack(*packed))?.0),
        });
        place.flatten().unwrap_or(Span::NONE)
    }

    /// What `syntax-source`, `syntax-line` and the rest say of `span`.
    pub fn location(&self, span: Span) -> Location {
        let location = self.with_entry(span.source, |entry| {
            let (path, name, Coordinates { line, column, position, span }) = match entry {
                Entry::Text(source) => {
                    let [start, end] =
                        [span.start, span.end].map(|at| source.position(at as usize));
                    (Some(source.file.name.clone()), None, Coordinates::between(start, end))
                }
                Entry::Claim(origin, packed) => {
                    (origin.path.clone(), origin.name.clone(), Coordinates::unpack(*packed))
                }
            };
            Location { path, name, line, column, position, span }
        });
        location.unwrap_or_default()
    }

    /// A span of which [`Sources::location`] gives `location`.
    pub fn claim(&self, location: Location) -> Span {
        let Location { line, column, position, span, .. } = location;
        self.claim_in(&self.origin(location), Coordinates { line, column, position, span })
    }

    /// The source of `location`, in which to claim many spans.
    pub fn origin(&self, Location { path, name, .. }: Location) -> Rc<Origin> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|latest| latest.path != path || latest.name != name);
        let made = latest.get_or_insert_with(|| {
            let text = match &name {
                Some(Atom::String(name)) => self.named(name),
                _ => path.as_ref().and_then(|path| self.named(path)),
            };
            Rc::new(Origin { path, name, text })
        });
        made.clone()
    }

    /// A span whose location has this source and these coordinates.
    pub fn claim_in(&self, origin: &Rc<Origin>, at: Coordinates) -> Span {
        if origin.path.is_none() && origin.name.is_none() && at == Coordinates::default() {
            return Span::NONE;
        }
        origin.exact(at).unwrap_or_else(|| {
            let mut entries = self.entries.borrow_mut();
            entries.push(Entry::Claim(origin.clone(), at.pack()));
            Span { source: SourceId(entries.len() as u32), start: 0, end: 0 }
        })
    }
}

impl Origin {
    /// The range of a text whose location is exactly this, if there is one.
    pub fn exact(&self, at: Coordinates) -> Option<Span> {
        at.line.and(at.column).and(at.position).and(at.span).filter(|_| self.name.is_none())?;
        self.nearest(at).and_then(|(span, found)| (found == at).then_some(span))
    }

    /// The range that best stands for `at`, with its true coordinates. This trusts the line and
    /// column before the position, which a port may have counted in bytes.
    fn nearest(&self, at: Coordinates) -> Option<(Span, Coordinates)> {
        let source = self.text.as_ref()?;
        let (index, text) = (source.index(), source.text());
        let start = match (at.line, at.column, at.position) {
            (Some(line), Some(column), _) => {
                index.find(text, |at| (at.line, at.column) >= (line, column))
            }
            (_, _, Some(position)) => index.find(text, |at| at.position >= position),
            (line, _, None) => line.map(|line| index.find(text, |at| at.line >= line))?,
        };
        let end = start.position.saturating_add(at.span.unwrap_or(0));
        let end = index.find(text, |at| at.position >= end);
        let span = source.span(start.offset as usize..end.offset as usize);
        Some((span, Coordinates::between(start, end)))
    }
}

impl Coordinates {
    fn between(start: Position, end: Position) -> Coordinates {
        let Position { line, column, position, .. } = start;
        Coordinates::unpack([line, column, position, end.position.saturating_sub(position)])
    }

    fn pack(self) -> [u32; 4] {
        [self.line, self.column, self.position, self.span].map(|it| it.unwrap_or(u32::MAX))
    }

    fn unpack(packed: [u32; 4]) -> Coordinates {
        let [line, column, position, span] = packed.map(|it| (it != u32::MAX).then_some(it));
        Coordinates { line, column, position, span }
    }

    /// The position just after the last character.
    pub fn end(self) -> Option<u32> {
        self.position?.checked_add(self.span?)
    }

    /// From the start of this place to the end of `last`.
    #[inline]
    pub fn to(self, last: Coordinates) -> Coordinates {
        let span = last.end().zip(self.position).and_then(|(end, start)| end.checked_sub(start));
        Coordinates { span, ..self }
    }

    /// These coordinates, with those of `other` for what is unknown.
    #[inline]
    pub fn or(self, other: Coordinates) -> Coordinates {
        Coordinates {
            line: self.line.or(other.line),
            column: self.column.or(other.column),
            position: self.position.or(other.position),
            span: self.span.or(other.span),
        }
    }
}

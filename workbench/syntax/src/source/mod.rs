//! The texts that an engine has read, and places in them.

mod position;
mod sources;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub use position::Position;
use position::PositionIndex;
pub use sources::{Coordinates, Location, Origin, Sources};
use wb_datum::{SourceId, Span};

/// A text to read, cheap to clone.
#[derive(Clone)]
pub struct Source {
    file: Rc<File>,
    start: usize,
    wants_tree: bool,
}

struct File {
    id: SourceId,
    name: Rc<str>,
    text: String,
    /// The number that messages give its first line.
    first_line: usize,
    index: OnceCell<PositionIndex>,
}

impl Source {
    /// A text that belongs to no engine, as in a reader's tests.
    pub fn new(name: &str, text: impl Into<String>) -> Source {
        Sources::default().add(name, text.into())
    }

    /// The file's path, or whatever else names the text.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// The number that this text's spans carry.
    pub fn id(&self) -> SourceId {
        self.file.id
    }

    /// The whole text, less any byte-order mark. Offsets count its bytes.
    pub fn text(&self) -> &str {
        &self.file.text
    }

    /// The offset at which a reader starts: just after `#lang NAME`, if that is there.
    pub fn start(&self) -> usize {
        self.start
    }

    /// The text from [`Source::start`] on.
    pub fn body(&self) -> &str {
        &self.text()[self.start..]
    }

    /// The same text, to be read from `start`.
    pub fn starting_at(&self, start: usize) -> Source {
        Source { start, ..self.clone() }
    }

    /// Whether anyone will look at the lossless tree. If not, a reader may skip building it.
    pub fn wants_tree(&self) -> bool {
        self.wants_tree
    }

    /// The same text, for a caller that wants the lossless tree.
    pub fn with_tree(&self) -> Source {
        Source { wants_tree: true, ..self.clone() }
    }

    /// The span of these offsets.
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        Span { source: self.file.id, start: range.start as u32, end: range.end as u32 }
    }

    /// The line, column and position of an offset, counted as Racket counts them.
    pub fn position(&self, offset: usize) -> Position {
        self.index().find(self.text(), |at| at.offset as usize >= offset)
    }

    /// The line and column of an offset as an editor shows them: characters, from 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text()[..offset];
        let line_start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = self.first_line() + self.position(offset).line as usize - 1;
        (line, before[line_start..].chars().count() + 1)
    }

    /// The number that messages give its first line.
    pub fn first_line(&self) -> usize {
        self.file.first_line
    }

    fn index(&self) -> &PositionIndex {
        self.file.index.get_or_init(|| PositionIndex::new(self.text()))
    }
}

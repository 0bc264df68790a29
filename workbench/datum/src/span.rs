//! Places in source text.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Names one text among those that an engine has read.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct SourceId(pub u32);

/// A range of bytes in one source.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Span {
    /// The text that the range is in.
    pub source: SourceId,
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The place of something that no text spells out.
    pub const NONE: Span = Span { source: SourceId(0), start: 0, end: 0 };

    /// Whether this is [`Span::NONE`].
    #[inline]
    pub fn is_none(self) -> bool {
        self.source == Span::NONE.source
    }

    /// This span, or `other` if this is [`Span::NONE`].
    #[inline]
    pub fn or(self, other: Span) -> Span {
        if self.is_none() { other } else { self }
    }

    /// From the start of this span to the end of `last`, if they share a source.
    pub fn to(self, last: Span) -> Span {
        if self.source == last.source {
            Span { end: last.end.max(self.end), ..self }
        } else {
            self.or(last)
        }
    }

    /// Whether all of `other` is in this span.
    pub fn contains(self, other: Span) -> bool {
        self.source == other.source && self.start <= other.start && other.end <= self.end
    }

    /// The offsets, for slicing the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

//! What is searched: a range of a string, a byte string or a port, after a prefix.
//!
//! A search sees only as much of it as it needs, so that matching at each place in a long
//! string takes linear time in all, and matching on a port waits for no more than it must.

use std::cell::Cell;
use std::ops::Range;

use super::decoded;
use super::matcher::{Match, Matcher, continues};
use crate::path::Path;
use crate::port::Input;
use crate::primitives::arrays::Index;
use crate::{Bytes, Cx, Error, OrFalse, Result, Str, Value};

/// A text no longer than this is searched whole, which needs no probe.
const SHORT: usize = 512;

/// The optional arguments that choose the part to search.
#[derive(Default)]
pub(super) struct Bounds<'v> {
    pub start: Option<Index<'v>>,
    pub end: Option<OrFalse<Index<'v>>>,
    pub prefix: Option<Bytes<'v>>,
}

#[derive(Clone, Copy)]
enum Source<'v> {
    String(Str<'v>),
    Bytes(Bytes<'v>),
    Port(Input<'v>),
}

/// The input to a search.
pub(super) struct Subject<'v> {
    source: Source<'v>,
    range: Range<usize>,
    prefix: Vec<u8>,
    /// Whether results are strings and positions count characters.
    pub textual: bool,
}

impl<'v> Subject<'v> {
    pub fn new(
        cx: Cx<'v>,
        matcher: &Matcher,
        input: Value<'v>,
        bounds: Bounds<'v>,
    ) -> Result<Self> {
        let path = input.downcast::<Path>().map(|path| decoded(cx, path.bytes(), !matcher.bytes));
        let input = path.unwrap_or(input);
        let (source, len) = if let Some(string) = input.as_string() {
            (Source::String(string), string.len())
        } else if let Some(bytes) = input.as_bytes() {
            (Source::Bytes(bytes), bytes.len())
        } else if let Some(port) = Input::of(cx, input) {
            (Source::Port(port), usize::MAX)
        } else {
            return Err(cx.wrong_type("(or/c bytes? string? input-port? path?)", input));
        };
        let start = bounds.start.map_or(0, |start| start.at);
        let end = bounds.end.and_then(|end| end.0).map_or(len, |end| end.at);
        if start > len {
            return Err(
                Error::contract("starting index is out of range").field("starting index", start)
            );
        } else if end > len {
            return Err(Error::contract("ending index is out of range").field("ending index", end));
        } else if end < start {
            return Err(Error::contract("ending index is smaller than starting index")
                .field("ending index", end)
                .field("starting index", start));
        }
        let prefix = bounds.prefix.map(|prefix| prefix.iter().collect()).unwrap_or_default();
        let textual = matches!(source, Source::String(_)) && !matcher.bytes;
        Ok(Subject { source, range: start..end, prefix, textual })
    }

    pub fn port(&self) -> Option<Input<'v>> {
        if let Source::Port(port) = self.source { Some(port) } else { None }
    }

    /// Gives `finish` the first match, once enough has been seen to be sure of it.
    pub fn find<T>(
        &self,
        cx: Cx<'v>,
        matcher: &Matcher,
        groups: bool,
        finish: impl Fn(&Window<'_>, Option<Match>) -> T,
    ) -> Result<T> {
        let mut from = self.prefix.len();
        self.scan(cx, |window, is_whole| {
            (is_whole || matcher.is_settled(window.bytes, &mut from))
                .then(|| Ok(finish(window, matcher.find(window.bytes, from, groups)?)))
        })?
    }

    /// Gives `finish` the whole subject.
    pub fn whole<T>(&self, cx: Cx<'v>, finish: impl Fn(&Window<'_>) -> T) -> Result<T> {
        self.scan(cx, |window, is_whole| is_whole.then(|| finish(window)))
    }

    /// Shows `look` ever more of the subject, and whether that is all, until it gives a result.
    fn scan<T>(
        &self,
        cx: Cx<'v>,
        mut look: impl FnMut(&Window<'_>, bool) -> Option<T>,
    ) -> Result<T> {
        let Range { start, end } = self.range;
        let mut buffer = self.prefix.clone();
        if let Source::Port(port) = self.source {
            return port.peek(cx, |ahead, ended| {
                if ahead.len() < start && !ended {
                    return None;
                }
                let mut bytes = &ahead[start.min(ahead.len())..end.min(ahead.len())];
                if !self.prefix.is_empty() {
                    buffer.extend(&bytes[buffer.len() - self.prefix.len()..]);
                    bytes = &buffer;
                }
                look(&self.window(bytes, start), ended || ahead.len() >= end)
            });
        }
        let base = match self.source {
            // As in Racket, the characters before a long range count as one byte each.
            Source::String(string) if !self.textual && self.range.len() <= SHORT => {
                string.range(0..start).map(char::len_utf8).sum()
            }
            _ => start,
        };
        let mut seen = start;
        loop {
            let wanted =
                if self.range.len() <= SHORT { end } else { seen + (seen - start) * 3 + 64 };
            let more = seen..wanted.min(end);
            seen = more.end;
            self.encode(more, &mut buffer);
            if let Some(result) = look(&self.window(&buffer, base), seen == end) {
                return Ok(result);
            }
        }
    }

    fn window<'a>(&self, bytes: &'a [u8], base: usize) -> Window<'a> {
        let origin = self.prefix.len();
        Window { bytes, origin, textual: self.textual, cursor: Cell::new((origin, base as i64)) }
    }

    /// Appends the bytes of a range of a string or a byte string.
    fn encode(&self, range: Range<usize>, buffer: &mut Vec<u8>) {
        buffer.reserve(range.len());
        match self.source {
            Source::String(string) => string.range(range).for_each(|c| match c.is_ascii() {
                true => buffer.push(c as u8),
                false => buffer.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }),
            Source::Bytes(bytes) => buffer.extend(bytes.range(range)),
            Source::Port(_) => {}
        }
    }

    /// The bytes of a string or a byte string that come before the range, and those after it.
    pub fn margins(&self) -> [Vec<u8>; 2] {
        let len = match self.source {
            Source::String(string) => string.len(),
            Source::Bytes(bytes) => bytes.len(),
            Source::Port(_) => 0,
        };
        [0..self.range.start, self.range.end..len].map(|range| {
            let mut bytes = Vec::new();
            self.encode(range, &mut bytes);
            bytes
        })
    }

    /// How many bytes of a port come before `offset` in a window.
    pub fn port_offset(&self, offset: usize) -> usize {
        self.range.start.saturating_add(offset - self.prefix.len())
    }
}

/// The prefix and the start of a subject, as bytes.
pub(super) struct Window<'a> {
    pub bytes: &'a [u8],
    /// Where the prefix ends.
    pub origin: usize,
    textual: bool,
    /// The last offset that was asked about and its position, from which the next is counted.
    cursor: Cell<(usize, i64)>,
}

impl Window<'_> {
    /// A new string or byte string with some of the bytes.
    pub fn text<'v>(&self, cx: Cx<'v>, range: Range<usize>) -> Value<'v> {
        decoded(cx, &self.bytes[range], self.textual)
    }

    /// The pair of the positions in the input at which some of the bytes start and end.
    pub fn positions<'v>(&self, cx: Cx<'v>, range: Range<usize>) -> Value<'v> {
        cx.cons(cx.integer(self.position(range.start)), cx.integer(self.position(range.end)))
    }

    fn position(&self, offset: usize) -> i64 {
        let (last, position) = self.cursor.get();
        let between = &self.bytes[last.min(offset)..last.max(offset)];
        let count =
            between.iter().filter(|&&byte| !(self.textual && continues(byte))).count() as i64;
        let position = if offset < last { position - count } else { position + count };
        self.cursor.set((offset, position));
        position
    }

    /// The ranges before, between and after the matches.
    pub fn gaps(&self, matches: &[Match]) -> impl Iterator<Item = Range<usize>> {
        let starts = [self.origin].into_iter().chain(matches.iter().map(|it| it.whole().end));
        let ends = matches.iter().map(|it| it.whole().start).chain([self.bytes.len()]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}

//! Between the protocol's URIs and positions, and files and byte offsets.

use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, Position, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const BYTE_ORDER_MARK: char = '\u{feff}';
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What a position's column counts.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// The lines of a text. Offsets leave out its byte-order mark, as the engine's do.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    encoding: Encoding,
    /// The columns that the byte-order mark takes.
    margin: u32,
    /// The last offset asked for, with its position: a long line is asked about in order.
    latest: Cell<(usize, Position)>,
}

impl<'a> Lines<'a> {
    pub fn new(whole: &'a str, encoding: Encoding) -> Lines<'a> {
        let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(whole);
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        let starts =
            [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect();
        let margin = encoding.width(&whole[..whole.len() - text.len()]);
        Lines { text, starts, encoding, margin, latest: Cell::new((0, Position::new(0, margin))) }
    }

    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line(offset);
        let (from, column) = match self.latest.get() {
            (latest, at) if at.line as usize == line && latest <= offset => (latest, at.character),
            _ => (self.starts[line], if line == 0 { self.margin } else { 0 }),
        };
        let position =
            Position::new(line as u32, column + self.encoding.width(&self.text[from..offset]));
        self.latest.set((offset, position));
        position
    }

    pub fn range(&self, range: &Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(range.start), self.position(range.end))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let mut column = if position.line == 0 { self.margin } else { 0 };
        let mut characters = line.char_indices();
        let reached = characters.find(|&(at, c)| {
            column += self.encoding.width(&line[at..at + c.len_utf8()]);
            column > position.character
        });
        start + reached.map_or(line.len(), |(at, _)| at)
    }
}

/// `whole` with `new` in place of a range.
pub fn edited(whole: &str, range: lsp::Range, new: &str, encoding: Encoding) -> String {
    let lines = Lines::new(whole, encoding);
    let mark = whole.len() - lines.text.len();
    let offset = |at: Position| if at == Position::default() { 0 } else { mark + lines.offset(at) };
    let start = offset(range.start);
    [&whole[..start], new, &whole[offset(range.end).max(start)..]].concat()
}

impl Encoding {
    fn width(self, text: &str) -> u32 {
        match self {
            Encoding::Utf8 => text.len() as u32,
            Encoding::Utf16 => text.encode_utf16().count() as u32,
        }
    }
}

/// The path of a `file:` URI.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = rest.strip_prefix("//").map_or(Some(rest), |rest| Some(&rest[rest.find('/')?..]))?;
    let mut plain = PathBuf::new();
    for part in Path::new(&*percent_decode_str(path).decode_utf8().ok()?) {
        if part == ".." { _ = plain.pop() } else { plain.push(part) }
    }
    Some(plain).filter(|path| path.is_absolute())
}

/// A file name for a document that is in no file.
pub fn name_for(uri: &str) -> String {
    uri.replace(|c: char| !c.is_alphanumeric() && c != '.', "-")
}

pub fn uri_of(path: &Path) -> Uri {
    format!("file://{}", utf8_percent_encode(&path.to_string_lossy(), ESCAPED)).into()
}

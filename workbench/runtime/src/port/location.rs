//! Counts lines, columns and positions as bytes go by.

/// Where a port is, as `port-next-location` tells. Any part may be unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// From 1.
    pub line: Option<usize>,
    /// From 0. A tab advances to a multiple of 8.
    pub column: Option<usize>,
    /// From 1: in characters, of which CRLF is one, or in bytes if lines are not counted.
    pub position: Option<usize>,
    /// Whether lines are counted.
    pub counts_lines: bool,
    previous: Previous,
}

/// What the last byte makes of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Previous {
    #[default]
    Complete,
    Return,
    /// It is part of a character that has this many more bytes.
    Partial(u8),
}

impl Location {
    /// The start of a port that does not count lines.
    pub(super) fn start() -> Location {
        Location { position: Some(1), ..Location::default() }
    }

    /// Counts lines, and characters in place of bytes, afresh from here.
    pub fn count_lines(&mut self) {
        if !self.counts_lines {
            *self = Location {
                line: Some(1),
                column: Some(0),
                counts_lines: true,
                ..Location::start()
            };
        }
    }

    /// Moves past `bytes`, which may end in the middle of a character.
    #[inline]
    pub fn advance(&mut self, bytes: &[u8]) {
        if self.counts_lines {
            bytes.iter().for_each(|&byte| self.count(byte));
        } else {
            self.position = self.position.map(|position| position + bytes.len());
        }
    }

    #[inline]
    fn count(&mut self, byte: u8) {
        let previous = std::mem::take(&mut self.previous);
        match (previous, byte) {
            (Previous::Return, b'\n') | (Previous::Partial(1), 0x80..0xC0) => return,
            (Previous::Partial(more), 0x80..0xC0) => {
                return self.previous = Previous::Partial(more - 1);
            }
            (_, b'\r') => self.previous = Previous::Return,
            (_, 0xC0..0xF8) => self.previous = Previous::Partial(byte.leading_ones() as u8 - 1),
            _ => {}
        }
        self.position = self.position.map(|position| position + 1);
        self.column = self.column.map(|column| match byte {
            b'\r' | b'\n' => 0,
            b'\t' => (column / 8 + 1) * 8,
            _ => column + 1,
        });
        self.line = self.line.map(|line| line + usize::from(matches!(byte, b'\r' | b'\n')));
    }
}

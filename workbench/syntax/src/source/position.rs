//! Converts between byte offsets and the lines, columns and positions that programs see.

use std::cell::Cell;

/// A place between two characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Bytes, from 0.
    pub offset: u32,
    /// Lines, from 1.
    pub line: u32,
    /// Characters in the line, from 0. A tab advances to a multiple of 8.
    pub column: u32,
    /// Characters, from 1. CRLF is one.
    pub position: u32,
}

impl Position {
    const START: Position = Position { offset: 0, line: 1, column: 0, position: 1 };

    /// The place after the next character of `text`, if there is one.
    #[inline]
    fn next(self, text: &str) -> Option<Position> {
        let (length, line, column) = match text.as_bytes()[self.offset as usize..] {
            [] => return None,
            [b'\r', b'\n', ..] => (2, self.line + 1, 0),
            [b'\r' | b'\n', ..] => (1, self.line + 1, 0),
            [b'\t', ..] => (1, self.line, (self.column / 8 + 1).saturating_mul(8)),
            [first, ..] => (first.leading_ones().max(1), self.line, self.column.saturating_add(1)),
        };
        Some(Position { offset: self.offset + length, line, column, position: self.position + 1 })
    }
}

/// Every sixteenth position of a text, so that finding one is quick however long its line.
pub(super) struct PositionIndex {
    checkpoints: Vec<Position>,
    /// The one before the last that was found, since a reader asks for one after another.
    latest: Cell<Position>,
}

impl PositionIndex {
    const STRIDE: usize = 16;

    pub fn new(text: &str) -> PositionIndex {
        let all = std::iter::successors(Some(Position::START), |at| at.next(text));
        PositionIndex {
            checkpoints: all.step_by(Self::STRIDE).collect(),
            latest: Cell::new(Position::START),
        }
    }

    /// The first position that has `reached` a goal, or else the end of the text.
    pub fn find(&self, text: &str, reached: impl Fn(&Position) -> bool) -> Position {
        let mut at = self.latest.get();
        let next_checkpoint = self.checkpoints.get(at.position as usize / Self::STRIDE + 1);
        if reached(&at) || !next_checkpoint.is_none_or(&reached) {
            at = self.checkpoints
                [self.checkpoints.partition_point(|at| !reached(at)).saturating_sub(1)];
        }
        while !reached(&at)
            && let Some(next) = at.next(text)
        {
            self.latest.set(at);
            at = next;
        }
        at
    }
}

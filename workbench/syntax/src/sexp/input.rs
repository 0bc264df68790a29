//! Where the reader gets its text and its readtable.

use std::convert::Infallible;
use std::ops::Range;

use wb_datum::Span;

use crate::{Diagnostic, Source, Syntax};

/// Text that may arrive piecemeal, and the meaning of its characters.
pub trait Input {
    /// Why reading ended early.
    type Stop;

    /// The text that has arrived. Offsets count its bytes, which need not be valid UTF-8.
    fn text(&self) -> &[u8];

    /// Waits for more text, and says whether any came.
    fn extend(&mut self) -> bool {
        false
    }

    /// The place of some text, for a diagnostic.
    fn locate(&mut self, range: Range<usize>) -> Span;

    /// The place of a datum. An input whose data need no places can skip the work.
    #[inline]
    fn span(&mut self, range: Range<usize>) -> Span {
        self.locate(range)
    }

    /// The line and column of an offset, if lines are counted.
    fn line_and_column(&mut self, offset: usize) -> Option<(u32, u32)>;

    /// Takes an error. Reading goes on if the result is `Ok`.
    fn report(&mut self, fault: Fault, error: Diagnostic) -> Result<(), Self::Stop>;

    /// Whether any character has other than its usual meaning.
    #[inline]
    fn has_readtable(&self) -> bool {
        false
    }

    /// What the character at `offset` means.
    #[inline]
    fn meaning(&self, character: char, _offset: usize) -> Meaning {
        Meaning::Like(character)
    }

    /// Whether `character` is an [`Extension::Dispatch`] after the `#` at `offset`.
    #[inline]
    fn dispatches(&self, _character: char, _offset: usize) -> bool {
        false
    }

    /// Runs the extension that is written in `range`. It gives a datum, or none for a comment,
    /// and the offset at which to go on.
    fn run(
        &mut self,
        _extension: Extension,
        range: Range<usize>,
    ) -> Result<(Option<Syntax>, usize), Self::Stop> {
        Ok((None, range.end))
    }
}

/// The kind of a read error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// No further text could mend it.
    Malformed,
    /// The text ends too soon.
    Truncated,
}

/// What a readtable makes of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// What this character usually means.
    Like(char),
    /// It starts an [`Extension::Macro`], and ends a symbol.
    Terminating,
    /// It starts an [`Extension::Macro`], except inside a symbol.
    NonTerminating,
}

/// Notation whose meaning is up to the [`Input`].
pub enum Extension {
    /// A character that the readtable makes a macro.
    Macro(char),
    /// `#` and a character that the readtable makes a dispatch macro.
    Dispatch(char),
    /// `#reader` and a module path.
    Reader(Syntax),
    /// `#lang` and a name.
    Language(String),
    /// `#0=`, before its datum.
    Label(u32),
    /// `#0=` with its datum.
    Labelled(u32, Syntax),
    /// `#0#`.
    Reference(u32),
}

/// A source that is all there, whose errors are collected.
pub(super) struct Whole<'s> {
    pub source: &'s Source,
    pub diagnostics: Vec<Diagnostic>,
}

impl Input for Whole<'_> {
    type Stop = Infallible;

    #[inline]
    fn text(&self) -> &[u8] {
        self.source.text().as_bytes()
    }

    #[inline]
    fn locate(&mut self, range: Range<usize>) -> Span {
        self.source.span(range)
    }

    fn line_and_column(&mut self, offset: usize) -> Option<(u32, u32)> {
        let position = self.source.position(offset);
        Some((position.line, position.column))
    }

    fn report(&mut self, fault: Fault, mut error: Diagnostic) -> Result<(), Infallible> {
        error.is_cut_short = fault == Fault::Truncated;
        error.message.insert_str(0, "read-syntax: ");
        self.diagnostics.push(error);
        Ok(())
    }
}

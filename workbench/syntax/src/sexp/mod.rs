//! The s-expression reader: Racket's notation, for module files and for ports alike.
//!
//! [`read`] reads a whole source and recovers from errors. Beneath it, a [`Reader`] takes one
//! datum at a time from any [`Input`], which also supplies the readtable. Open brackets wait
//! on a stack of frames, so nesting is limited only by memory.

mod atom;
mod dispatch;
mod input;
mod nesting;
mod string;
mod token;

pub use input::{Extension, Fault, Input, Meaning};
use nesting::Frame;
use token::Token;
use wb_datum::Atom;

use crate::{Diagnostic, Parse, Source, Syntax, TreeBuilder};

/// Reads every datum in the body of `source`.
///
/// ```
/// use wb_syntax::{Source, sexp};
///
/// let parse = sexp::read(&Source::new("example", "(1 . < . 2) #;skipped 'x"));
/// assert_eq!(parse.dump(), "(< 1 2)\n(quote x)\n");
/// ```
pub fn read(source: &Source) -> Parse {
    read_with(source, Options::default())
}

/// Like [`read`], for a variant of the notation.
pub fn read_with(source: &Source, options: Options) -> Parse {
    let mut reader = Reader::new(input::Whole { source, diagnostics: Vec::new() }, options);
    (reader.at, reader.tree) = (source.start(), TreeBuilder::new(source));
    let mut forms = Vec::new();
    loop {
        match reader.read() {
            Ok(Outcome::Datum(form)) => forms.push(form),
            Ok(Outcome::Comment) => {}
            Ok(Outcome::End) => break,
        }
    }
    Parse { forms, diagnostics: reader.input.diagnostics, tree: reader.tree.finish() }
}

/// Reads only the first datum or comment in the body of `source`, for a notation that embeds
/// them. Also gives the offset at which it ends.
pub fn read_one(source: &Source) -> (Parse, usize) {
    let mut reader =
        Reader::new(input::Whole { source, diagnostics: Vec::new() }, Options::default());
    reader.at = source.start();
    let forms = if let Ok(Outcome::Datum(form)) = reader.read() { vec![form] } else { Vec::new() };
    (Parse { forms, diagnostics: reader.input.diagnostics, tree: None }, reader.at)
}

/// The parts of the notation that can be switched, as Racket's `read-` parameters do.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether `A` and `a` are different symbols.
    pub case_sensitive: bool,
    /// Whether `[` and `]` make a list.
    pub square_brackets: bool,
    /// Whether `{` and `}` make a list.
    pub curly_braces: bool,
    /// Whether `[a]` is `(#%brackets a)`.
    pub tag_brackets: bool,
    /// Whether `{a}` is `(#%braces a)`.
    pub tag_braces: bool,
    /// Whether `#&` makes a box.
    pub boxes: bool,
    /// Whether `|` quotes part of a symbol.
    pub bars: bool,
    /// Whether `(a . b)` is a pair.
    pub dots: bool,
    /// Whether `(a . op . b)` is `(op a b)`.
    pub infix_dots: bool,
    /// Whether `` ` `` and `,` are abbreviations.
    pub quasiquote: bool,
    /// Whether `1.5` is a float, as opposed to a fraction.
    pub inexact_decimals: bool,
    /// Whether `#0=` and `#0#` are passed to the input as extensions.
    pub graphs: bool,
    /// Whether `#reader` is.
    pub readers: bool,
    /// Whether `#lang` is.
    pub languages: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            case_sensitive: true,
            square_brackets: true,
            curly_braces: true,
            tag_brackets: false,
            tag_braces: false,
            boxes: true,
            bars: true,
            dots: true,
            infix_dots: true,
            quasiquote: true,
            inexact_decimals: true,
            graphs: false,
            readers: false,
            languages: false,
        }
    }
}

/// What comes next in an input, outside any brackets.
pub enum Outcome {
    /// A datum.
    Datum(Syntax),
    /// A comment of any kind.
    Comment,
    /// Nothing but whitespace.
    End,
}

/// Reads data from an [`Input`], looking no further ahead than it must.
pub struct Reader<'s, I> {
    input: I,
    options: Options,
    /// The offset of the next character.
    at: usize,
    /// The offset of the token being read.
    start: usize,
    frames: Vec<Frame>,
    /// The items of every open frame, with the offset of each.
    items: Vec<(Syntax, usize)>,
    /// Whether a bracket was mismatched, so that the next stray one is no news.
    unbalanced: bool,
    tree: TreeBuilder<'s>,
}

impl<I: Input> Reader<'_, I> {
    /// A reader at offset 0 of `input`.
    pub fn new(input: I, options: Options) -> Self {
        let (frames, items, tree) = Default::default();
        Reader { input, options, at: 0, start: 0, frames, items, unbalanced: false, tree }
    }

    /// The input, and the offset of the first byte that has not been read.
    pub fn into_input(self) -> (I, usize) {
        (self.input, self.at)
    }

    /// Reads up to the end of the next datum or comment.
    pub fn read(&mut self) -> Result<Outcome, I::Stop> {
        loop {
            self.skip_whitespace();
            self.start = self.at;
            let checkpoint = self.tree.checkpoint();
            let token = self.token()?;
            if self.tree.is_active() {
                self.tree.token(token.kind(), self.at);
            }
            let read = match token {
                Token::Atom(atom) => {
                    Some((self.located(Syntax::atom(atom), self.start), self.start))
                }
                Token::Invalid => {
                    Some((self.located(Syntax::atom(Atom::Void), self.start), self.start))
                }
                Token::Extension(syntax) => Some((syntax, self.start)),
                Token::Open(opening) => {
                    self.open(opening, checkpoint);
                    None
                }
                Token::Close(bracket) => self.close(bracket)?,
                Token::Dot => self.dot().map(|()| None)?,
                Token::Comment => None,
                Token::End if self.frames.is_empty() => return Ok(Outcome::End),
                Token::End => self.abandon()?,
            };
            let complete = read.map(|(datum, start)| self.deliver(datum, start)).transpose()?;
            if self.frames.is_empty() {
                return Ok(complete.flatten().map_or(Outcome::Comment, Outcome::Datum));
            }
        }
    }

    /// `syntax`, placed at the text from `start` up to here.
    #[inline]
    fn located(&mut self, syntax: Syntax, start: usize) -> Syntax {
        syntax.read_at(self.input.span(start..self.at))
    }

    /// An error about the text from `start` up to here.
    #[cold]
    fn error(&mut self, start: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.input.locate(start..self.at), message)
    }

    /// Reports that the present token is malformed.
    #[cold]
    fn refuse(&mut self, message: impl Into<String>) -> Result<Token, I::Stop> {
        let error = self.error(self.start, message);
        self.input.report(Fault::Malformed, error).map(|()| Token::Invalid)
    }

    /// Reports that the present token stands for more than a literal may.
    #[cold]
    fn refuse_size(&mut self) -> Result<Token, I::Stop> {
        let limit = wb_limits::Stop::LiteralSize(wb_limits::current().literal_size);
        let mut error = self.error(self.start, limit.to_string());
        error.help.extend(limit.help());
        self.input.report(Fault::Malformed, error).map(|()| Token::Invalid)
    }

    /// Reports that the text ends inside the present token, whose first bytes open it.
    #[cold]
    fn cut_short(&mut self, opener: usize, message: impl Into<String>) -> Result<Token, I::Stop> {
        let error = Diagnostic::error(self.input.locate(self.start..self.start + opener), message);
        // The token has swallowed the brackets that would have closed what is open.
        self.unbalanced = true;
        self.input.report(Fault::Truncated, error).map(|()| Token::Invalid)
    }
}

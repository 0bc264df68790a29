//! Data that hold other data: what is open, and what becomes of it when it closes.

use wb_datum::{Atom, Equivalence, Number, Shape, Symbol, symbol};

use super::{Extension, Fault, Input, Reader};
use crate::{Bracket, Checkpoint, Diagnostic, Syntax};

/// A token that needs more data to complete it.
#[derive(Clone, Copy)]
pub(super) enum Opening {
    Sequence(Sequence, Bracket),
    Prefix(Prefix),
}

/// Takes data up to a closing bracket.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sequence {
    List,
    /// With the length that was written, if any.
    Vector(Option<u32>),
    Hash(Equivalence),
    Prefab,
}

/// Takes one datum.
#[derive(Clone, Copy)]
pub(super) enum Prefix {
    Quote(Symbol),
    Box,
    Comment,
    /// With the case sensitivity to restore.
    Case(bool),
    Label(u32),
    Reader,
}

pub(super) struct Frame {
    opening: Opening,
    /// The offsets of the opening token.
    start: usize,
    end: usize,
    /// How many of the reader's items belong to outer frames.
    base: usize,
    dot: Option<Dot>,
    checkpoint: Checkpoint,
}

#[derive(Clone, Copy)]
struct Dot {
    offset: usize,
    /// How many of the reader's items precede it.
    after: usize,
    /// Whether it is the second of two.
    infix: bool,
}

/// A datum and its offset, unless there is none yet.
type Made = Option<(Syntax, usize)>;

const ILLEGAL_DOT: &str = "illegal use of `.`";

fn closer(bracket: Bracket) -> char {
    match bracket {
        Bracket::Round => ')',
        Bracket::Square => ']',
        Bracket::Curly => '}',
    }
}

impl<I: Input> Reader<'_, I> {
    #[inline]
    pub(super) fn open(&mut self, opening: Opening, checkpoint: Checkpoint) {
        let (start, end, base) = (self.start, self.at, self.items.len());
        self.frames.push(Frame { opening, start, end, base, dot: None, checkpoint });
    }

    /// Gives a datum to the frames that wait for it. It comes back if none keeps it.
    #[inline]
    pub(super) fn deliver(
        &mut self,
        mut datum: Syntax,
        mut start: usize,
    ) -> Result<Option<Syntax>, I::Stop> {
        while let Some(frame) = self.frames.last() {
            let Opening::Prefix(prefix) = frame.opening else {
                self.items.push((datum, start));
                return Ok(None);
            };
            start = frame.start;
            let Some(whole) = self.complete(prefix, datum)? else { return Ok(None) };
            datum = whole;
        }
        Ok(Some(datum))
    }

    fn complete(&mut self, prefix: Prefix, datum: Syntax) -> Result<Option<Syntax>, I::Stop> {
        let Frame { start, end, checkpoint, .. } = self.frames.pop().expect("a prefix is open");
        let is_comment = matches!(prefix, Prefix::Comment);
        self.tree.node(checkpoint, if is_comment { "DatumComment" } else { "Prefixed" });
        let whole = match prefix {
            Prefix::Quote(name) => {
                Syntax::list([Syntax::identifier(name).read_at(self.input.span(start..end)), datum])
            }
            Prefix::Box => Syntax::compound(Shape::Box, [datum]),
            Prefix::Comment => return Ok(None),
            Prefix::Case(outside) => {
                self.options.case_sensitive = outside;
                return Ok(Some(datum));
            }
            Prefix::Label(label) => return self.run(Extension::Labelled(label, datum), start),
            Prefix::Reader => return self.run(Extension::Reader(datum), start),
        };
        Ok(Some(self.located(whole, start)))
    }

    pub(super) fn dot(&mut self) -> Result<(), I::Stop> {
        let (offset, after) = (self.start, self.items.len());
        if let Some(frame) = self.frames.last_mut()
            && matches!(frame.opening, Opening::Sequence(Sequence::List, _))
            && after > frame.base
            && self.options.dots
        {
            let infix = frame.dot.is_some();
            let around_one = |first: Dot| !first.infix && first.after + 1 == after;
            if frame.dot.is_none_or(|first| around_one(first) && self.options.infix_dots) {
                if infix {
                    self.items[frame.base..].rotate_right(1);
                }
                frame.dot = Some(Dot { offset, after, infix });
                return Ok(());
            }
        }
        self.refuse(ILLEGAL_DOT).map(drop)
    }

    #[inline]
    pub(super) fn close(&mut self, found: Bracket) -> Result<Made, I::Stop> {
        match self.frames.last().map(|frame| frame.opening) {
            Some(Opening::Sequence(sequence, bracket)) => {
                if bracket != found {
                    self.mismatched(bracket, found)?;
                }
                self.finish(sequence, bracket).map(Some)
            }
            Some(Opening::Prefix(_)) => {
                self.unexpected()?;
                while self.frames.pop_if(|it| matches!(it.opening, Opening::Prefix(_))).is_some() {}
                if self.frames.is_empty() { Ok(None) } else { self.close(found) }
            }
            None if std::mem::take(&mut self.unbalanced) => Ok(None),
            None => self.unexpected().map(|()| None),
        }
    }

    /// Makes the datum for the innermost frame, which is a sequence.
    #[inline]
    fn finish(&mut self, sequence: Sequence, bracket: Bracket) -> Result<(Syntax, usize), I::Stop> {
        let frame = self.frames.pop().expect("a sequence is open");
        let (kind, shape) = match sequence {
            Sequence::List => ("List", self.list_shape(&frame, bracket)?),
            Sequence::Vector(length) => ("Vector", self.fill_vector(&frame, length)?),
            Sequence::Hash(equivalence) => ("Hash", self.split_pairs(&frame, equivalence)?),
            Sequence::Prefab => ("Prefab", self.take_key(&frame)?),
        };
        self.tree.node(frame.checkpoint, kind);
        let datum = Syntax::compound(shape, self.items.drain(frame.base..).map(|item| item.0));
        let datum = if bracket == Bracket::Round { datum } else { datum.with_bracket(bracket) };
        Ok((self.located(datum, frame.start), frame.start))
    }

    #[inline]
    fn list_shape(&mut self, frame: &Frame, bracket: Bracket) -> Result<Shape, I::Stop> {
        let shape = match frame.dot.map(|dot| (dot, self.items.len() - dot.after)) {
            None | Some((Dot { infix: true, .. }, 1..)) => Shape::List,
            Some((_, 1)) => Shape::Dotted,
            Some((Dot { infix: false, .. }, 0)) => self.unexpected().map(|()| Shape::List)?,
            Some((dot, _)) => self.malformed(dot.offset, ILLEGAL_DOT).map(|()| Shape::List)?,
        };
        let tag = match bracket {
            Bracket::Square if self.options.tag_brackets => symbol!("#%brackets"),
            Bracket::Curly if self.options.tag_braces => symbol!("#%braces"),
            _ => return Ok(shape),
        };
        let tag = self.located(Syntax::identifier(tag), frame.start);
        self.items.insert(frame.base, (tag, frame.start));
        Ok(shape)
    }

    /// Repeats the last item of `#3(a)` up to the length.
    fn fill_vector(&mut self, frame: &Frame, length: Option<u32>) -> Result<Shape, I::Stop> {
        let count = self.items.len() - frame.base;
        let length = length.map_or(count, |length| length as usize);
        if length < count {
            let message = format!("vector length {length} is too small, {count} values provided");
            self.malformed(frame.start, message)?;
        } else if length > count {
            let zero = || (Syntax::atom(Atom::Number(Number::Int(0))), frame.start);
            let last = self.items[frame.base..].last().cloned().unwrap_or_else(zero);
            self.items.resize(frame.base + length, last);
        }
        Ok(Shape::Vector)
    }

    fn split_pairs(&mut self, frame: &Frame, equivalence: Equivalence) -> Result<Shape, I::Stop> {
        for (pair, start) in self.items.split_off(frame.base) {
            let message = match (pair.head(), pair.written_tail()) {
                (Some(key), Some((1, value))) => {
                    self.items.extend([(key, start), (value, start)]);
                    continue;
                }
                (Some(_), _) => "expected `.` and value for hash",
                (None, _) => "expected `(`, `[`, or `{` to start a hash pair",
            };
            self.malformed(start, message)?;
        }
        Ok(Shape::Hash(equivalence))
    }

    /// A key that is more than a name, such as `(child parent 2)`, is kept in written form.
    fn take_key(&mut self, frame: &Frame) -> Result<Shape, I::Stop> {
        let key = (self.items.len() > frame.base).then(|| self.items.remove(frame.base).0);
        let fields = (self.items.len() - frame.base) as i64;
        let problem = match key.map(|key| (key.head().and_then(|name| name.symbol()), key)) {
            None => "missing structure description",
            Some((_, key)) if let Some(name) = key.symbol() => return Ok(Shape::Prefab(name)),
            Some((Some(name), key)) if key.is_list() => {
                let count = key.get(1).and_then(|count| count.integer());
                match (key.len(), count) {
                    (1, _) => return Ok(Shape::Prefab(name)),
                    (2, Some(count)) if count == fields => return Ok(Shape::Prefab(name)),
                    (2, Some(_)) => {
                        "mismatch between structure description and number of provided field values"
                    }
                    _ => return Ok(Shape::Prefab(Symbol::new(&key.to_string()))),
                }
            }
            Some(_) => "invalid structure description",
        };
        self.malformed(frame.start, format!("{problem} in `#s` form")).map(|()| Shape::Vector)
    }

    #[cold]
    fn malformed(&mut self, start: usize, message: impl Into<String>) -> Result<(), I::Stop> {
        let error = self.error(start, message);
        self.input.report(Fault::Malformed, error)
    }

    #[cold]
    fn unexpected(&mut self) -> Result<(), I::Stop> {
        let found = self.since(self.start).into_owned();
        self.malformed(self.start, format!("unexpected `{found}`"))
    }

    #[cold]
    fn mismatched(&mut self, expected: Bracket, found: Bracket) -> Result<(), I::Stop> {
        /// How many frames are searched for one that the bracket would close.
        const NEARBY: usize = 1000;
        if std::mem::replace(&mut self.unbalanced, true) {
            return Ok(());
        }
        let closes = |it: &Frame| matches!(it.opening, Opening::Sequence(_, own) if own == found);
        let verb =
            if self.frames.iter().rev().take(NEARBY).any(closes) { "missing" } else { "expected" };
        let (opener, range) = self.innermost_opener();
        let mut line = |offset| self.input.line_and_column(offset).map(|place| place.0);
        let opener = match (line(range.start), line(self.start)) {
            (Some(there), Some(here)) if there != here => format!("`{opener}` on line {there}"),
            _ => format!("preceding `{opener}`"),
        };
        let (expected, found) = (closer(expected), self.since(self.start));
        let message = format!("{verb} `{expected}` to close {opener}, found instead `{found}`");
        let error = self.error(self.start, message).caption(format!("expected `{expected}`"));
        let error = error.label(self.input.locate(range), "to close this");
        let error = self.with_indentation_hint(error, expected);
        self.input.report(Fault::Malformed, error)
    }

    /// Reports the innermost frame, which the text leaves open, and closes it.
    #[cold]
    pub(super) fn abandon(&mut self) -> Result<Made, I::Stop> {
        let frame = self.frames.last_mut().expect("something is open");
        frame.dot = None;
        let opening = frame.opening;
        if !std::mem::replace(&mut self.unbalanced, true) {
            let (opener, range) = self.innermost_opener();
            let token = String::from_utf8_lossy(&self.input.text()[range.clone()]).into_owned();
            let span = self.input.locate(range);
            let error = match opening {
                Opening::Sequence(_, bracket) => {
                    let closer = closer(bracket);
                    let message = format!("expected a `{closer}` to close `{opener}`");
                    let error = Diagnostic::error(span, message).caption("this is never closed");
                    self.with_indentation_hint(error, closer)
                }
                Opening::Prefix(prefix) => Diagnostic::error(span, prefix.lacks_datum(&token)),
            };
            self.input.report(Fault::Truncated, error)?;
        }
        match opening {
            Opening::Sequence(_, bracket) => self.finish(Sequence::List, bracket).map(Some),
            Opening::Prefix(_) => Ok(self.frames.pop().and(None)),
        }
    }

    /// The last character of the innermost frame's opening token, and the token's offsets.
    fn innermost_opener(&self) -> (char, std::ops::Range<usize>) {
        let range = self.frames.last().map_or(0..0, |frame| frame.start..frame.end);
        let token = String::from_utf8_lossy(&self.input.text()[range.clone()]);
        (token.chars().last().unwrap_or('('), range)
    }

    /// Points out the first item of the innermost frame that starts a line further left than
    /// the items above it. Its author probably thought that the frame was closed by then.
    fn with_indentation_hint(&mut self, error: Diagnostic, closer: char) -> Diagnostic {
        let Some(frame) = self.frames.last() else { return error };
        let Some((mut last_line, column)) = self.input.line_and_column(frame.start) else {
            return error;
        };
        let mut indentation = column + 1;
        for &(_, start) in &self.items[frame.base..] {
            let Some((line, column)) = self.input.line_and_column(start) else { break };
            if line > last_line && column < indentation {
                let cause = format!("indentation suggests a missing `{closer}` before line {line}");
                let label = format!("a `{closer}` may be missing before this");
                let error = error.label(self.input.locate(start..start), label);
                return error.note(format!("possible cause: {cause}"));
            } else if line > last_line {
                (last_line, indentation) = (line, column);
            }
        }
        error
    }
}

impl Prefix {
    /// The message for a text that ends after this prefix, which is written `token`.
    fn lacks_datum(self, token: &str) -> String {
        let wanted = match self {
            Prefix::Quote(_) if token == "'" => "an element for quoting \"'\",".into(),
            Prefix::Quote(_) if token == "`" => "an element for quasiquoting \"`\",".into(),
            Prefix::Quote(_) if token == "," => "an element for unquoting `,`,".into(),
            Prefix::Quote(_) if token.contains(',') => format!("an element for unquoting {token},"),
            Prefix::Quote(_) if token.contains('`') => {
                format!("an element for quasiquoting {token},")
            }
            Prefix::Quote(_) => format!("an element for quoting {token},"),
            Prefix::Box => "an element for `#&` box,".into(),
            Prefix::Comment => "a commented-out element for `#;`, but".into(),
            Prefix::Label(_) => format!("an element for graph after `{token}`,"),
            Prefix::Case(_) | Prefix::Reader => format!("a datum after `{token}`,"),
        };
        format!("expected {wanted} found end-of-file")
    }
}

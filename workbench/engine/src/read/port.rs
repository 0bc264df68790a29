//! A port as the reader's input.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wb_datum::{Part, Shape};
use wb_expander::{Expander, Result};
use wb_runtime::port::{Input, Location};
use wb_runtime::primitives::builtin;
use wb_runtime::{Cx, Error, Exn, Root, Value};
use wb_syntax::sexp::{self, Extension, Fault, Meaning, Options, Outcome, Reader};
use wb_syntax::{Atom, Diagnostic, SourceId, Span, Syntax, symbol};

use super::readtable::{CURRENT, Readtable, SpecialComment};
use super::window::Window;
use super::{language, parameters};
use crate::bridge::{self, Stx, WithRuntime};
use crate::editor::TokenRecord;

/// What reading gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Product {
    Datum,
    Syntax,
}

/// One call of `read` or of one of its relatives.
pub(super) struct Request {
    pub product: Product,
    pub source: Root,
    pub port: Root,
    options: Options,
    table: Option<Readtable>,
    /// The readtable for the first token, if that is another.
    pub first_table: Option<Readtable>,
    /// A character that has been taken from the port, and is to be read first.
    pub first_character: Option<char>,
    pub keeps_comments: bool,
}

/// How reading ended, unless a reader macro failed.
pub(super) enum Finish {
    /// With whether the datum holds placeholders.
    Read(Outcome, bool),
    Refused(Fault, Diagnostic),
}

impl Request {
    pub fn new<'v>(cx: Cx<'v>, product: Product, source: Value<'v>, port: Input<'v>) -> Request {
        let mut options = parameters::options(cx);
        options.graphs &= product == Product::Datum;
        options.languages &= options.readers;
        Request {
            product,
            source: cx.root(source.if_true().unwrap_or(port.name())),
            port: cx.root(port.value()),
            options,
            table: CURRENT.get(cx).downcast::<Readtable>().map(|table| table.data().clone()),
            first_table: None,
            first_character: None,
            keeps_comments: false,
        }
    }

    pub fn port<'v>(&self, cx: Cx<'v>) -> Input<'v> {
        Input::of(cx, self.port.get(cx)).expect("it was a port when it was rooted")
    }

    pub fn read(&self, expander: &mut Expander) -> Result<Finish> {
        let (window, known, is_lenient) = expander.enter(|cx| {
            let port = self.port(cx);
            let record = TokenRecord::of(cx, port.source());
            record.into_iter().for_each(TokenRecord::read_s_expression);
            let known = port.source().filter(|_| cx.is_equal(port.name(), self.source.get(cx)));
            (
                Window::new(port, self.first_character),
                known,
                record.is_some_and(TokenRecord::is_lenient),
            )
        });
        let input = Session {
            request: self,
            expander,
            window,
            known,
            is_lenient,
            failure: None,
            labels: FxHashMap::default(),
        };
        let mut reader = Reader::new(input, self.options);
        let mut outcome = reader.read();
        while matches!(outcome, Ok(Outcome::Comment)) && !self.keeps_comments {
            outcome = reader.read();
        }
        let (mut session, end) = reader.into_input();
        session.expander.enter(|cx| {
            session.window.take(self.port(cx), end);
            if matches!(outcome, Ok(Outcome::End)) {
                self.port(cx).consume_end();
            }
        });
        match (session.failure, outcome) {
            (Some(failure), _) | (_, Err(Stop::Failed(failure))) => Err(failure),
            (_, Err(Stop::Refused(fault, error))) => Ok(Finish::Refused(fault, error)),
            (_, Ok(outcome)) => Ok(Finish::Read(outcome, !session.labels.is_empty())),
        }
    }

    /// The span of what lies between two locations of the port.
    pub fn span(&self, cx: Cx<'_>, start: Location, end: Location) -> Span {
        let length = start.position.zip(end.position).map(|(start, end)| end.saturating_sub(start));
        let numbers = [start.line, start.column, start.position, length].map(|it| cx.value(it));
        let place = cx.list([self.source.get(cx)].into_iter().chain(numbers));
        bridge::span_of(cx, place).unwrap_or(Span::NONE)
    }

    /// The result of the primitive.
    pub fn deliver<'v>(&self, cx: Cx<'v>, finish: Finish) -> wb_runtime::Result<Value<'v>> {
        match finish {
            Finish::Refused(fault, error) => Err(self.exception(cx, fault, &error)),
            Finish::Read(Outcome::End, _) => Ok(Value::EOF),
            Finish::Read(Outcome::Comment, _) => {
                Ok(cx.native(SpecialComment, &[Value::FALSE]).value())
            }
            Finish::Read(Outcome::Datum(stx), _) if self.product == Product::Syntax => {
                Ok(cx.value(Stx(stx)))
            }
            Finish::Read(Outcome::Datum(stx), false) => fresh_datum(cx, &stx),
            Finish::Read(Outcome::Datum(stx), true) => {
                cx.resolve_placeholders(fresh_datum(cx, &stx)?).map_err(|error| error.who("read"))
            }
        }
    }

    pub fn exception(&self, cx: Cx<'_>, fault: Fault, error: &Diagnostic) -> Error {
        let who = if self.product == Product::Datum { "read" } else { "read-syntax" };
        let place =
            bridge::describe(cx, error.primary.span).map(|place| place + ": ").unwrap_or_default();
        let notes: String = error.notes.iter().map(|note| format!("\n  {note}")).collect();
        let srcloc = cx.srcloc_type().instantiate(cx, &bridge::location_of(cx, error.primary.span));
        let kind = if fault == Fault::Truncated { Exn::ReadEof } else { Exn::Read };
        Error::plain(kind, format!("{place}{who}: {}{notes}", error.message))
            .extra(cx, cx.list([srcloc.value()]))
    }
}

/// The datum in `stx`, with strings, vectors and boxes that can be changed.
fn fresh_datum<'v>(cx: Cx<'v>, stx: &Syntax) -> wb_runtime::Result<Value<'v>> {
    let (mut parts, mut stack) = (Vec::new(), Vec::new());
    stx.check_size()?;
    stx.write_parts(&mut parts);
    for part in parts {
        let value = match part {
            Part::Atom(Atom::String(text)) => cx.string(&text),
            Part::Atom(Atom::Bytes(bytes)) => cx.bytes(&bytes),
            Part::Atom(atom) => cx.from_atom(&atom),
            Part::Compound(shape, count) => {
                let items = stack.drain(stack.len() - count as usize..);
                match shape {
                    Shape::Vector => cx.vector(items.as_slice()).value(),
                    Shape::Box => cx.boxed(items.as_slice()[0]).value(),
                    _ => cx.from_shape(shape, items.as_slice())?,
                }
            }
        };
        stack.push(value);
    }
    Ok(stack[0])
}

struct Session<'a> {
    request: &'a Request,
    expander: &'a mut Expander,
    window: Window,
    /// The source whose true spans the port's offsets are.
    known: Option<SourceId>,
    /// Whether to read on past errors, for an editor.
    is_lenient: bool,
    /// What went wrong while the port was asked for more.
    failure: Option<Diagnostic>,
    /// The placeholder for each `#0=`.
    labels: FxHashMap<u32, Root>,
}

enum Stop {
    Refused(Fault, Diagnostic),
    Failed(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(failure: Diagnostic) -> Stop {
        Stop::Failed(failure)
    }
}

impl sexp::Input for Session<'_> {
    type Stop = Stop;

    #[inline]
    fn text(&self) -> &[u8] {
        &self.window.text
    }

    fn extend(&mut self) -> bool {
        let request = self.request;
        while self.failure.is_none() {
            let widened = self.expander.enter(|cx| self.window.widen(cx, request.port(cx)));
            let skip = self.window.peeked();
            self.failure = match widened {
                Ok(Some(any)) => return any,
                // Waiting is left to a primitive, since a port that a program made calls back.
                Ok(None) => self
                    .expander
                    .call(
                        |cx| {
                            Ok(cx.tail_call(
                                builtin("peek-byte"),
                                &[request.port.get(cx), Value::index(skip)],
                            ))
                        },
                        |_, _| (),
                    )
                    .err(),
                Err(error) => self.expander.call(|_| Err(error.who("read")), |_, _| ()).err(),
            };
        }
        false
    }

    fn locate(&mut self, range: Range<usize>) -> Span {
        let (start, end) = (self.window.place(range.start), self.window.place(range.end));
        if let Some(source) = self.known {
            return Span { source, start: start.port_offset as u32, end: end.port_offset as u32 };
        }
        self.expander.enter(|cx| self.request.span(cx, start.location, end.location))
    }

    #[inline]
    fn span(&mut self, range: Range<usize>) -> Span {
        if self.request.product == Product::Syntax { self.locate(range) } else { Span::NONE }
    }

    fn line_and_column(&mut self, offset: usize) -> Option<(u32, u32)> {
        let location = self.window.place(offset).location;
        Some((location.line? as u32, location.column? as u32))
    }

    fn report(&mut self, fault: Fault, error: Diagnostic) -> std::result::Result<(), Stop> {
        if self.is_lenient { Ok(()) } else { Err(Stop::Refused(fault, error)) }
    }

    #[inline]
    fn has_readtable(&self) -> bool {
        self.request.table.is_some() || self.request.first_table.is_some()
    }

    #[inline]
    fn meaning(&self, character: char, offset: usize) -> Meaning {
        self.table_at(offset).map_or(Meaning::Like(character), |table| table.meaning(character))
    }

    fn dispatches(&self, character: char, offset: usize) -> bool {
        self.table_at(offset).is_some_and(|table| table.dispatch_macro_for(character).is_some())
    }

    fn run(
        &mut self,
        extension: Extension,
        range: Range<usize>,
    ) -> std::result::Result<(Option<Syntax>, usize), Stop> {
        let table = self.table_at(range.start);
        let export = if self.request.product == Product::Syntax {
            symbol!("read-syntax")
        } else {
            symbol!("read")
        };
        let (procedure, lead) = match extension {
            Extension::Macro(character) => {
                (table.and_then(|it| it.macro_for(character)).cloned(), Lead::Character(character))
            }
            Extension::Dispatch(character) => (
                table.and_then(|it| it.dispatch_macro_for(character)).cloned(),
                Lead::Character(character),
            ),
            Extension::Reader(path) => {
                (Some(language::module_export(self.expander, &path, export)?), Lead::Path(path))
            }
            Extension::Language(name) => {
                let path = Syntax::identifier(name.as_str()).at(self.span(range.clone()));
                (language::export(self.expander, &name, export)?, Lead::Path(path))
            }
            graph => return Ok((self.graph(graph, range.clone())?, range.end)),
        };
        let Some(procedure) = procedure else {
            return Err(
                self.refusal(range, format!("the language's reader does not provide `{export}`"))
            );
        };
        self.call_macro(&procedure, &lead, range)
    }
}

/// What a reader extension is told of the text that led to it.
enum Lead {
    Character(char),
    Path(Syntax),
}

impl Session<'_> {
    #[inline]
    fn table_at(&self, offset: usize) -> Option<&Readtable> {
        let is_first = || self.window.text[..offset].iter().rev().all(u8::is_ascii_whitespace);
        self.request.first_table.as_ref().filter(|_| is_first()).or(self.request.table.as_ref())
    }

    fn refusal(&mut self, range: Range<usize>, message: String) -> Stop {
        Stop::Refused(
            Fault::Malformed,
            Diagnostic::error(sexp::Input::locate(self, range), message),
        )
    }

    /// Lets a procedure read on from the end of `range`.
    fn call_macro(
        &mut self,
        procedure: &Root,
        lead: &Lead,
        range: Range<usize>,
    ) -> std::result::Result<(Option<Syntax>, usize), Stop> {
        let (request, at) = (self.request, self.window.place(range.start).location);
        self.expander.enter(|cx| self.window.take(request.port(cx), range.end));
        let result = self.expander.call(
            |cx| {
                let (procedure, port, source) =
                    (procedure.get(cx), request.port.get(cx), request.source.get(cx));
                let accepts = |count| procedure.as_procedure().is_some_and(|it| it.accepts(count));
                let place = [at.line, at.column, at.position].map(|number| cx.value(number));
                let (short, long) = match (lead, request.product) {
                    (&Lead::Character(first), Product::Datum) => {
                        (vec![first.into(), port], Value::FALSE)
                    }
                    (&Lead::Character(first), Product::Syntax) => {
                        (vec![first.into(), port], source)
                    }
                    (Lead::Path(path), Product::Datum) => (vec![port], bridge::to_datum(cx, path)?),
                    (Lead::Path(path), Product::Syntax) => {
                        (vec![source, port], cx.value(Stx(path.clone())))
                    }
                };
                let is_short = match lead {
                    Lead::Character(_) => request.product == Product::Datum && accepts(2),
                    Lead::Path(_) => !accepts(short.len() + 4),
                };
                Ok(cx.tail_call(
                    procedure,
                    &if is_short { short } else { [&short[..], &[long], &place].concat() },
                ))
            },
            |cx, results| cx.root(results.first().copied().unwrap_or(Value::VOID)),
        )?;
        let end = self.expander.enter(|cx| self.window.resume(request.port(cx)));
        let span = sexp::Input::span(self, range.start..end);
        let made = self.expander.enter(|cx| match (result.get(cx), request.product) {
            (comment, _) if comment.downcast::<SpecialComment>().is_some() => Ok(None),
            (value, Product::Syntax) => bridge::to_syntax(cx, value, None, span).map(Some),
            (value, Product::Datum) => {
                Ok(Some(bridge::syntax_of(value).unwrap_or_else(|| embedded(cx, value))))
            }
        });
        Ok((made.map_err(|error| self.refusal(range, error.to_string()))?, end))
    }

    /// Makes, fills or finds the placeholder for a label.
    fn graph(
        &mut self,
        extension: Extension,
        range: Range<usize>,
    ) -> std::result::Result<Option<Syntax>, Stop> {
        let label = match extension {
            Extension::Label(label) if self.labels.contains_key(&label) => {
                return Err(self.refusal(range, format!("multiple `#{label}=` tags")));
            }
            Extension::Label(label) => {
                let made = self.expander.call(
                    |cx| Ok(cx.tail_call(builtin("make-placeholder"), &[Value::FALSE])),
                    |cx, results| cx.root(results[0]),
                );
                self.labels.insert(label, made?);
                label
            }
            Extension::Labelled(label, datum) => {
                let placeholder = &self.labels[&label];
                self.expander.call(
                    |cx| {
                        Ok(cx.tail_call(
                            builtin("placeholder-set!"),
                            &[placeholder.get(cx), fresh_datum(cx, &datum)?],
                        ))
                    },
                    |_, _| label,
                )?
            }
            Extension::Reference(label) => label,
            _ => return Ok(None),
        };
        match self.labels.get(&label) {
            Some(placeholder) => {
                Ok(Some(self.expander.enter(|cx| embedded(cx, placeholder.get(cx)))))
            }
            None => Err(self.refusal(range, format!("no preceding `#{label}=` for `#{label}#`"))),
        }
    }
}

/// Syntax that gives back the very same value as its datum.
fn embedded<'v>(cx: Cx<'v>, value: Value<'v>) -> Syntax {
    Syntax::atom(Atom::Opaque(bridge::opaque(cx, value)))
}

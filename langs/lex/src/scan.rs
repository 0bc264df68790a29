//! Runs a scanner on a port.

use std::cell::RefCell;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use wb_grammar::{Lexicon, Mode, Scan, Scanner};
use workbench::editor::TokenRecord;
use workbench::runtime::port::{Input, Location};
use workbench::runtime::{
    Bytes, Cx, Error, Exn, Handle, Native, Parameter, Result, Str, StructType, Value, Vector,
    primitives, printer,
};

/// A lexer as its module holds it.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub lexicon: Lexicon,
    pub needs: Vec<Needs>,
}

/// What the action of one rule must be given.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Needs {
    pub text: bool,
    pub positions: bool,
    pub location: bool,
}

/// A lexer's scanner. Its slot holds the structure type of positions.
struct Loaded {
    scanner: RefCell<Scanner>,
    needs: Vec<Needs>,
}

impl Native for Loaded {
    fn type_name(&self) -> &'static str {
        "scanner"
    }
}

static FILE_PATH: Parameter = Parameter::new("file-path", |_| Value::FALSE, |_, source| Ok(source));

/// What `scanner` finds at the front of `port`, which is left as it was.
#[inline]
pub fn scan<'v>(
    cx: Cx<'v>,
    scanner: &RefCell<Scanner>,
    mode: Mode,
    line_start: bool,
    port: Input<'v>,
) -> Result<Scan> {
    let found =
        port.peek(cx, |bytes, ended| scanner.borrow_mut().scan(mode, line_start, bytes, ended))?;
    if let (Scan::Match { length, .. }, Some(record)) = (&found, TokenRecord::of(cx, port.source()))
    {
        record.scanned(port.offset() as usize..port.offset() as usize + length);
    }
    Ok(found)
}

/// Passes over what no rule matches, if an editor wants reading to go on. Says whether it did.
#[cold]
fn skip_mismatch<'v>(cx: Cx<'v>, scanner: &RefCell<Scanner>, port: Input<'v>) -> Result<bool> {
    let is_lenient = TokenRecord::of(cx, port.source()).is_some_and(TokenRecord::is_lenient);
    while is_lenient
        && let Scan::Mismatch { .. } = scan(cx, scanner, Mode::default(), false, port)?
        && let Some((_, length)) = port.peek_char(cx, 0)?
    {
        port.consume(length);
    }
    Ok(is_lenient)
}

/// The first `length` bytes of `port` as a string, once they have been scanned.
#[inline]
pub fn peek_text<'v>(cx: Cx<'v>, port: Input<'v>, length: usize) -> Result<Str<'v>> {
    port.peek(cx, |bytes, _| Some(cx.decode(&bytes[..length])))
}

primitives! {
    pub static PUBLIC in "#%lex";

    /// The source that a lexer's errors name.
    const "file-path" = FILE_PATH;
}

primitives! {
    pub static PRIVATE in "#%lex";

    /// The scanner for a stored lexer.
    fn "%load-scanner"(
        cx,
        stored: Bytes<'v>,
        position: StructType<'v>,
    ) -> Result<Handle<'v, Loaded>> {
        let loaded = crate::load(stored, |Stored { lexicon, needs }| {
            Some(Loaded { scanner: RefCell::new(Scanner::new(lexicon).ok()?), needs })
        })?;
        Ok(cx.native(loaded, &[position.value()]))
    }

    /// Takes a lexeme. Gives a vector of its rule and, as that needs them, its text, start, end
    /// and `srcloc`.
    fn "%scan"(cx, lexer: Handle<'v, Loaded>, port: Value<'v>) -> Result<Vector<'v>> {
        next_lexeme(cx, lexer, Input::expect(cx, port).map_err(|error| error.who("lexer"))?)
    }
}

#[inline]
fn next_lexeme<'v>(cx: Cx<'v>, lexer: Handle<'v, Loaded>, port: Input<'v>) -> Result<Vector<'v>> {
    let (rule, length) = match scan(cx, &lexer.scanner, Mode::default(), false, port)? {
        Scan::Match { rule, length } => (rule, Some(length)),
        Scan::End { rule } => (rule.unwrap_or_default(), None),
        Scan::Mismatch { examined } => {
            let empty_rule = lexer.scanner.borrow().empty_rule(Mode::default());
            match empty_rule {
                Some(rule) => (rule, Some(0)),
                None if skip_mismatch(cx, &lexer.scanner, port)? => {
                    return next_lexeme(cx, lexer, port);
                }
                None => return Err(mismatch(cx, port, examined)?),
            }
        }
    };
    let needs = lexer.needs[rule];
    let mut results = [Value::index(rule), Value::FALSE, Value::FALSE, Value::FALSE, Value::FALSE];
    let start = (needs.positions || needs.location).then(|| port.location());
    match length {
        Some(length) if needs.text => results[1] = peek_text(cx, port, length)?.value(),
        Some(_) => {}
        None => {
            port.consume_end();
            results[1] = Value::EOF;
        }
    }
    port.consume(length.unwrap_or(0));
    if let Some(start) = start {
        let end = port.location();
        if needs.positions {
            let position: StructType = cx.expect(lexer.slots().at(0))?;
            for (result, at) in results[2..].iter_mut().zip([start, end]) {
                let fields = [at.position, at.line, at.column].map(|field| cx.value(field));
                *result = position.instantiate(cx, &fields).value();
            }
        }
        if needs.location {
            results[4] = srcloc(cx, port.name(), start, end);
        }
    }
    Ok(cx.vector(&results))
}

fn srcloc<'v>(cx: Cx<'v>, source: Value<'v>, start: Location, end: Location) -> Value<'v> {
    let span = start.position.zip(end.position).map(|(start, end)| end - start);
    let [line, column, position, span] =
        [start.line, start.column, start.position, span].map(|it| cx.value(it));
    cx.srcloc_type().instantiate(cx, &[source, line, column, position, span]).value()
}

/// Takes the text that was `examined` in vain, and gives the error for it.
#[cold]
fn mismatch<'v>(cx: Cx<'v>, port: Input<'v>, examined: usize) -> Result<Error> {
    let (text, start) = (peek_text(cx, port, examined)?, port.location());
    port.consume(examined);
    // A port that reads a module knows its file, even if the language does not say.
    let source = FILE_PATH.get(cx).if_true().or(port.source().map(|_| port.name()));
    let prefix =
        source.map(|source| prefix(cx, source, start.line.zip(start.column), start.position));
    let prefix = prefix.unwrap_or_default();
    let location = srcloc(cx, source.unwrap_or(Value::FALSE), start, port.location());
    let message = format!("{prefix}lexer: No match found in input starting with: {text}");
    Ok(Error::plain(Exn::Read, message).extra(cx, cx.list([location])))
}

/// How Racket starts a message about a place: `SOURCE:LINE:COLUMN: `, or as much as is known.
pub fn prefix<'v, N: Display>(
    cx: Cx<'v>,
    source: Value<'v>,
    line_and_column: Option<(N, N)>,
    position: Option<N>,
) -> String {
    let source = printer::text(cx, source, printer::Mode::Display);
    match (line_and_column, position) {
        (Some((line, column)), _) => format!("{source}:{line}:{column}: "),
        (None, Some(position)) => format!("{source}::{position}: "),
        (None, None) => format!("{source}: "),
    }
}

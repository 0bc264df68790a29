//! Matches lexemes in a port, and counts their places as Gump does.

use std::cell::{Cell, RefCell};

use wb_grammar::{Mode, Scan, Scanner};
use workbench::runtime::port::Input;
use workbench::runtime::{
    Bytes, Cx, Error, Exn, Handle, Native, Result, Step, Sym, Value, primitives, printer,
};

struct Loaded(RefCell<Scanner>);

impl Native for Loaded {
    fn type_name(&self) -> &'static str {
        "scanner"
    }
}

/// A place in a buffer. Its slots hold the port and the name of the source.
struct Cursor(Cell<Place>);

const PORT: usize = 0;
const SOURCE: usize = 1;

impl Native for Cursor {
    fn type_name(&self) -> &'static str {
        "cursor"
    }
}

/// Only a newline ends a line, and every character is one column wide.
#[derive(Clone, Copy)]
struct Place {
    line: usize,
    column: usize,
    position: usize,
}

impl Place {
    fn after(self, c: char) -> Place {
        let (line, column) =
            if c == '\n' { (self.line + 1, 0) } else { (self.line, self.column + 1) };
        Place { line, column, position: self.position + 1 }
    }
}

primitives! {
    pub static GUMP in "#%gump";

    /// The scanner for a stored lexicon.
    fn "%load-lexicon"(cx, stored: Bytes<'v>) -> Result<Handle<'v, Loaded>> {
        let scanner = wb_lang_lex::load(stored, |lexicon| Scanner::new(lexicon).ok())?;
        Ok(cx.native(Loaded(RefCell::new(scanner)), &[]))
    }

    /// A cursor at the start of a port.
    fn "%make-cursor"(cx, port: Input<'v>, source: Value<'v>) -> Handle<'v, Cursor> {
        let start = Place { line: 1, column: 0, position: 1 };
        cx.native(Cursor(Cell::new(start)), &[port.value(), source])
    }

    /// Takes the next character, if there is one.
    fn "%next-char"(cx, cursor: Handle<'v, Cursor>) -> Result<Value<'v>> {
        let port = Input::expect(cx, cursor.slots().at(PORT))?;
        let Some((c, length)) = port.peek_char(cx, 0)? else { return Ok(Value::EOF) };
        port.consume(length);
        cursor.0.set(cursor.0.get().after(c));
        Ok(c.into())
    }

    /// Takes the next lexeme, and gives its rule, its text and its place. At the end of the
    /// buffer the text is empty, and there may be no rule.
    fn "%scan-lexeme"(
        cx,
        scanner: Handle<'v, Loaded>,
        cursor: Handle<'v, Cursor>,
        mode: Sym<'v>,
    ) -> Result<Step<'v>> {
        let mode = scanner.0.borrow().mode(mode.to_syntax(cx)).unwrap_or_default();
        next_lexeme(cx, &scanner, cursor, mode)
    }
}

fn next_lexeme<'v>(
    cx: Cx<'v>,
    scanner: &Loaded,
    cursor: Handle<'v, Cursor>,
    mode: Mode,
) -> Result<Step<'v>> {
    let (port, source) = (Input::expect(cx, cursor.slots().at(PORT))?, cursor.slots().at(SOURCE));
    let start = cursor.0.get();
    let (rule, length) = match wb_lang_lex::scan(cx, &scanner.0, mode, start.column == 0, port)? {
        Scan::Match { rule, length } => (Some(rule), length),
        Scan::End { rule } => (rule, 0),
        Scan::Mismatch { .. } => {
            let source = printer::text(cx, source, printer::Mode::Display);
            let next = port.peek_char(cx, 0)?.unwrap_or_default().0;
            let (line, column) = (start.line, start.column + 1);
            return Err(Error::plain(
                Exn::Fail,
                format!("{source}:{line}:{column}: no rule matches {next:?}"),
            ));
        }
    };
    let lexeme = wb_lang_lex::peek_text(cx, port, length)?;
    port.consume(length);
    cursor.0.set(lexeme.iter().fold(start, Place::after));
    let [line, column, position, span] =
        [start.line, start.column, start.position, lexeme.len()].map(Value::index);
    let location = cx.srcloc_type().instantiate(cx, &[source, line, column, position, span]);
    Ok(cx.values(&[cx.value(rule), lexeme.value(), location.value()]))
}

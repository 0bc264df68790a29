//! Regular expressions as values, and the primitives that match them.
//!
//! `wb_datum` parses a pattern and `fancy-regex` does the matching, always on bytes.

use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use wb_datum::RegexpLiteral;

use crate::{Bytes, Cx, Error, Native, Result, Slots, Step, Value, primitives};
use matcher::Matcher;

mod matcher;
pub(super) mod replace;
pub(super) mod search;
mod subject;
mod translate;

/// How many patterns a machine remembers, for programs that make the same ones again and again.
const RECENT: usize = 128;

struct Regexp {
    literal: Rc<RegexpLiteral>,
    matcher: OnceCell<Rc<Matcher>>,
}

#[derive(Default)]
struct Recent(RefCell<FxHashMap<RegexpLiteral, Rc<Matcher>>>);

impl Native for Regexp {
    fn type_name(&self) -> &'static str {
        "regexp"
    }

    fn print<'v>(&self, _: Cx<'v>, _: Slots<'v>, out: &mut String) {
        out.push_str(&self.literal.to_string());
    }

    fn equal(&self, other: &dyn Native) -> bool {
        other.downcast_ref::<Regexp>().is_some_and(|other| other.literal == self.literal)
    }

    fn equal_hash(&self) -> Option<u64> {
        Some(FxBuildHasher.hash_one(&self.literal))
    }

    fn object_name<'v>(&self, cx: Cx<'v>, _: Slots<'v>) -> Option<Value<'v>> {
        Some(source(cx, &self.literal))
    }

    fn owned_bytes(&self) -> usize {
        /// A rough size for the automata that it will have once used.
        const COMPILED: usize = 8 << 10;
        COMPILED + self.literal.pattern.len()
    }
}

impl<'v> Cx<'v> {
    /// A regular expression. It is not looked into until it is used.
    pub fn regexp(self, literal: Rc<RegexpLiteral>) -> Value<'v> {
        self.native(Regexp { literal, matcher: OnceCell::new() }, &[]).value()
    }
}

impl Value<'_> {
    /// The text of the regular expression, if this is one.
    pub fn as_regexp_literal(self) -> Option<Rc<RegexpLiteral>> {
        Some(self.downcast::<Regexp>()?.literal.clone())
    }
}

primitives! {
    pub static BASE in "#%base";

    /// A pattern for characters, in the syntax of `#rx`.
    fn "regexp"(cx, text: String, handler: Option<Value<'v>>) -> Result<Step<'v>> {
        make(cx, RegexpLiteral { pattern: text.into(), perl: false, bytes: false }, handler)
    }

    /// A pattern for characters, in the syntax of `#px`.
    fn "pregexp"(cx, text: String, handler: Option<Value<'v>>) -> Result<Step<'v>> {
        make(cx, RegexpLiteral { pattern: text.into(), perl: true, bytes: false }, handler)
    }

    /// A pattern for bytes, in the syntax of `#rx`.
    fn "byte-regexp"(cx, text: Bytes<'v>, handler: Option<Value<'v>>) -> Result<Step<'v>> {
        let pattern = text.iter().collect();
        make(cx, RegexpLiteral { pattern, perl: false, bytes: true }, handler)
    }

    /// A pattern for bytes, in the syntax of `#px`.
    fn "byte-pregexp"(cx, text: Bytes<'v>, handler: Option<Value<'v>>) -> Result<Step<'v>> {
        let pattern = text.iter().collect();
        make(cx, RegexpLiteral { pattern, perl: true, bytes: true }, handler)
    }

    /// Whether a value is a pattern for characters.
    fn "regexp?"(_, value: Value<'v>) -> bool {
        value.as_regexp_literal().is_some_and(|it| !it.bytes)
    }

    /// Whether a value is a pattern for characters in the syntax of `#px`.
    fn "pregexp?"(_, value: Value<'v>) -> bool {
        value.as_regexp_literal().is_some_and(|it| !it.bytes && it.perl)
    }

    /// Whether a value is a pattern for bytes.
    fn "byte-regexp?"(_, value: Value<'v>) -> bool {
        value.as_regexp_literal().is_some_and(|it| it.bytes)
    }

    /// Whether a value is a pattern for bytes in the syntax of `#px`.
    fn "byte-pregexp?"(_, value: Value<'v>) -> bool {
        value.as_regexp_literal().is_some_and(|it| it.bytes && it.perl)
    }

    /// The most bytes before the start of a match that a pattern may look at.
    fn "regexp-max-lookbehind"(cx, regexp: Value<'v>) -> Result<usize> {
        match regexp.downcast::<Regexp>() {
            Some(_) => Ok(matcher(cx, regexp)?.pattern.lookbehind),
            None => Err(cx.wrong_type("(or regexp? byte-regexp?)", regexp)),
        }
    }

    /// The text of a pattern that matches just this text.
    fn "regexp-quote"(cx, text: Value<'v>, exact_case: Option<bool>) -> Result<Value<'v>> {
        let around = if exact_case == Some(false) { ["(?i:", ")"] } else { ["", ""] };
        quote(cx, text, b"\\^$.|?*+()[]{}", around)
    }

    /// The text of a replacement that inserts just this text.
    fn "regexp-replace-quote"(cx, text: Value<'v>) -> Result<Value<'v>> {
        quote(cx, text, b"\\&", ["", ""])
    }
}

fn make<'v>(cx: Cx<'v>, literal: RegexpLiteral, handler: Option<Value<'v>>) -> Result<Step<'v>> {
    match (recent(cx, &literal), handler.and_then(Value::if_true)) {
        (Ok(matcher), _) => {
            let regexp = Regexp { literal: literal.into(), matcher: matcher.into() };
            Ok(cx.native(regexp, &[]).value().into())
        }
        (Err(problem), Some(handler)) => Ok(cx.tail_call(handler, &[cx.string(&problem)])),
        (Err(problem), None) => Err(malformed(cx, &literal, problem)),
    }
}

/// The matcher for an argument that is a pattern or the text of one.
fn matcher<'v>(cx: Cx<'v>, pattern: Value<'v>) -> Result<Rc<Matcher>> {
    let build = |literal| recent(cx, literal).map_err(|problem| malformed(cx, literal, problem));
    if let Some(regexp) = pattern.downcast::<Regexp>() {
        if let Some(matcher) = regexp.matcher.get() {
            return Ok(matcher.clone());
        }
        let matcher = build(&regexp.literal)?;
        return Ok(regexp.matcher.get_or_init(|| matcher).clone());
    }
    let expected = || cx.wrong_type("(or/c regexp? byte-regexp? string? bytes?)", pattern);
    let text = encoded(pattern).ok_or_else(expected)?;
    build(&RegexpLiteral { pattern: text, perl: false, bytes: pattern.as_bytes().is_some() })
}

fn recent(cx: Cx<'_>, literal: &RegexpLiteral) -> std::result::Result<Rc<Matcher>, String> {
    let mut recent = cx.state::<Recent>().0.borrow_mut();
    if let Some(matcher) = recent.get(literal) {
        return Ok(matcher.clone());
    }
    if recent.len() == RECENT {
        recent.clear();
    }
    let matcher = Rc::new(Matcher::new(literal)?);
    recent.insert(literal.clone(), matcher.clone());
    Ok(matcher)
}

fn malformed(cx: Cx<'_>, literal: &RegexpLiteral, problem: String) -> Error {
    Error::contract(problem).value(cx, "pattern", source(cx, literal))
}

fn source<'v>(cx: Cx<'v>, literal: &RegexpLiteral) -> Value<'v> {
    decoded(cx, &literal.pattern, !literal.bytes)
}

/// The bytes of a byte string, or the UTF-8 of a string.
fn encoded(text: Value<'_>) -> Option<Vec<u8>> {
    match text.as_string() {
        Some(string) => Some(string.iter().collect::<String>().into()),
        None => Some(text.as_bytes()?.iter().collect()),
    }
}

/// A new string if `textual`, and otherwise a new byte string.
fn decoded<'v>(cx: Cx<'v>, bytes: &[u8], textual: bool) -> Value<'v> {
    if textual { cx.string(&String::from_utf8_lossy(bytes)) } else { cx.bytes(bytes) }
}

fn quote<'v>(cx: Cx<'v>, text: Value<'v>, special: &[u8], around: [&str; 2]) -> Result<Value<'v>> {
    let mut quoted = Vec::from(around[0]);
    for byte in encoded(text).ok_or_else(|| cx.wrong_type("(or/c string? bytes?)", text))? {
        quoted.extend(special.contains(&byte).then_some(b'\\'));
        quoted.push(byte);
    }
    quoted.extend(around[1].bytes());
    Ok(decoded(cx, &quoted, text.as_string().is_some()))
}

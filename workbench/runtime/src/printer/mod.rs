//! The printed forms of values: `display`, `write` and `print`.
//!
//! Printing has two stages. The first runs no program: it finds the sharing in a value and
//! renders it into a [`Text`], leaving a hole for each structure that has `prop:custom-write`.
//! The second, needed only if there are holes, calls those procedures in order.

mod custom;
mod format;
mod graph;
mod pretty;
mod render;
pub(crate) mod style;

use crate::port::Output;
use crate::{Cx, Result, Resume, Root, Step, Value};

/// A way to print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// For people: strings and characters stand for themselves.
    Display,
    /// For `read`.
    Write,
    /// As an expression that would make the value.
    Print,
    /// As `print` goes on inside a quotation.
    Quoted,
}

/// `value` in printed form, without calling any `prop:custom-write` procedure.
pub fn text<'v>(cx: Cx<'v>, value: Value<'v>, mode: Mode) -> String {
    let mut text = Text { plain: true, ..Text::default() };
    text.value(cx, value, mode);
    lossy(text.bytes)
}

/// `value` as an error message shows it: printed, and cut short at `error-print-width`.
pub fn error_text<'v>(cx: Cx<'v>, value: Value<'v>) -> String {
    let mut text = Text { plain: true, ..Text::default() };
    text.error_value(cx, value);
    lossy(text.bytes)
}

/// `message` with the [`error_text`] of each value printed afresh, if any has holes.
pub(crate) fn reprinted<'v>(cx: Cx<'v>, mut message: &str, shown: &[Root]) -> Option<Text<'v>> {
    let mut text = Text::default();
    for value in shown.iter().map(|value| value.get(cx)) {
        let (before, after) = message.split_once(&error_text(cx, value))?;
        text.push_str(before);
        text.error_value(cx, value);
        message = after;
    }
    (!text.holes.is_empty()).then(|| {
        text.push_str(message);
        text
    })
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into())
}

/// Printed text, perhaps with holes that a program must fill.
#[derive(Default)]
pub struct Text<'v> {
    bytes: Vec<u8>,
    holes: Vec<Hole>,
    /// The structure for each hole.
    subjects: Vec<Value<'v>>,
    /// Whether to make no holes.
    plain: bool,
    /// Whether to mark the places where lines can break.
    marked: bool,
}

#[derive(Clone, Copy)]
struct Hole {
    offset: usize,
    mode: Mode,
}

impl<'v> Text<'v> {
    /// An empty text, marked for a layout if `port` is lent by a pretty-printer.
    pub(crate) fn for_port(port: Output<'v>) -> Text<'v> {
        Text { marked: custom::is_marked(port), ..Text::default() }
    }

    /// Adds brackets and spaces, with the marks that a layout needs if one is to follow.
    pub(crate) fn punctuate(&mut self, punctuation: &str) {
        if !self.marked {
            return self.push_str(punctuation);
        }
        let marked = punctuation.chars().flat_map(|character| match character {
            '(' | '{' => [Some(character), Some(pretty::OPEN)],
            ')' | '}' => [Some(pretty::CLOSE), Some(character)],
            ' ' => [Some(pretty::GAP), None],
            _ => [Some(character), None],
        });
        encode(&mut self.bytes, marked.flatten());
    }

    /// Adds text as it is.
    pub fn push_str(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Adds the printed form of `value`.
    pub fn value(&mut self, cx: Cx<'v>, value: Value<'v>, mode: Mode) {
        render::render(cx, self, value, mode, usize::MAX);
    }

    /// Adds `value` as an error message shows it.
    pub fn error_value(&mut self, cx: Cx<'v>, value: Value<'v>) {
        self.brief_value(cx, value, Mode::Print, style::error_width(cx));
    }

    /// Adds the printed form of `value`, cut short with `...` if it exceeds `width` characters.
    pub fn brief_value(&mut self, cx: Cx<'v>, value: Value<'v>, mode: Mode, width: usize) {
        let start = self.bytes.len();
        render::render(cx, self, value, mode, width.saturating_mul(char::MAX_LEN_UTF8));
        let is_first = |offset: &usize| !matches!(self.bytes[*offset], 0x80..0xC0);
        let mut characters = (start..self.bytes.len()).filter(is_first);
        if let Some(cut) = characters.nth(width.saturating_sub(3))
            && characters.nth(2).is_some()
        {
            self.bytes.truncate(cut);
            self.holes.retain(|hole| hole.offset <= cut);
            self.subjects.truncate(self.holes.len());
            self.push_str("...");
        }
    }

    /// Ends a primitive by writing the text to `port`.
    pub fn write_to(self, cx: Cx<'v>, port: Output<'v>) -> Result<Step<'v>> {
        if !self.holes.is_empty() {
            return custom::write(cx, self, port);
        }
        port.write(cx, &self.bytes)?;
        Ok(port.finish(cx, Value::VOID))
    }

    /// Ends a primitive with the text as a new string.
    pub fn into_result(self, cx: Cx<'v>) -> Step<'v> {
        if self.holes.is_empty() {
            return cx.string(&lossy(self.bytes)).into();
        }
        self.into_string(cx, &[], |_, _, string| Ok(string.into()))
    }

    /// Calls `resume` with `state` and the text as a new string.
    pub fn into_string(self, cx: Cx<'v>, state: &[Value<'v>], resume: Resume) -> Step<'v> {
        custom::collect(cx, self, state, resume)
    }
}

/// Ends a primitive by printing `value` and then `suffix` to `port`.
#[inline]
pub fn print<'v>(
    cx: Cx<'v>,
    port: Output<'v>,
    value: Value<'v>,
    mode: Mode,
    suffix: &str,
) -> Result<Step<'v>> {
    if render::is_simple(value, mode) {
        port.append(cx, |buffer| {
            render::simple(buffer, value);
            buffer.extend_from_slice(suffix.as_bytes());
        })?;
        return Ok(port.finish(cx, Value::VOID));
    }
    let mut text = Text::for_port(port);
    text.value(cx, value, mode);
    text.push_str(suffix);
    text.write_to(cx, port)
}

/// Ends a primitive with `value` as a string of lines that fit `width`, the first of which
/// starts at `column`.
pub fn pretty<'v>(
    cx: Cx<'v>,
    value: Value<'v>,
    mode: Mode,
    column: usize,
    width: usize,
) -> Step<'v> {
    let mut text = Text { marked: true, ..Text::default() };
    text.value(cx, value, mode);
    text.into_string(cx, &[cx.value(column), cx.value(width)], |cx, state, marked| {
        let marked: String = cx.expect(marked)?;
        Ok(cx.string(&pretty::lay_out(&marked, cx.expect(state[0])?, cx.expect(state[1])?)).into())
    })
}

/// Appends characters in UTF-8.
#[inline]
pub(crate) fn encode(out: &mut Vec<u8>, characters: impl Iterator<Item = char>) {
    out.reserve(characters.size_hint().0);
    for character in characters {
        match u8::try_from(character) {
            Ok(byte @ ..0x80) => out.push(byte),
            _ => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
}

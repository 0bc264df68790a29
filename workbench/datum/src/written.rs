//! How `write` spells atoms, so that they read back.
//!
//! Each function borrows plain text and returns something to format, so the same spelling
//! serves literals in syntax and values on the heap.

use std::fmt::{self, Display, Write};

use unicode_general_category::{GeneralCategory, get_general_category};

use crate::{Number, NumberError};

/// The first name for a character is the one that is written.
const CHAR_NAMES: [(&str, char); 12] = [
    ("nul", '\0'),
    ("null", '\0'),
    ("backspace", '\x08'),
    ("tab", '\t'),
    ("newline", '\n'),
    ("linefeed", '\n'),
    ("vtab", '\x0B'),
    ("page", '\x0C'),
    ("return", '\r'),
    ("space", ' '),
    ("rubout", '\x7F'),
    ("delete", '\x7F'),
];

/// The letter that follows a backslash in a string, and the character that they stand for.
const ESCAPES: [(char, char); 10] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0B'),
    ('f', '\x0C'),
    ('r', '\r'),
    ('e', '\x1B'),
    ('"', '"'),
    ('\\', '\\'),
];

/// A symbol: `name`, `|two words|` or `a\|b`.
pub fn symbol(name: &str) -> impl Display {
    fmt::from_fn(move |f| {
        let is_number = !matches!(
            Number::parse(name, 10),
            Err(NumberError::NotANumber | NumberError::Malformed)
        );
        if name.is_empty() || is_number { write!(f, "|{name}|") } else { write_name(f, name) }
    })
}

/// A keyword, given without its `#:`.
pub fn keyword(name: &str) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str("#:")?;
        write_name(f, name)
    })
}

fn write_name(f: &mut fmt::Formatter<'_>, name: &str) -> fmt::Result {
    let is_special = |(at, c): (usize, char)| {
        is_delimiter(c) || c == '|' || c == '\\' || (at == 0 && c == '#' && !name.starts_with("#%"))
    };
    if name != "." && !name.char_indices().any(is_special) {
        return f.write_str(name);
    }
    if !name.contains('|') {
        return write!(f, "|{name}|");
    }
    name.char_indices().try_for_each(|(at, c)| {
        if is_special((at, c)) { write!(f, "\\{c}") } else { f.write_char(c) }
    })
}

/// Whether the character ends a symbol or a number.
#[inline]
pub fn is_delimiter(c: char) -> bool {
    matches!(c, '(' | ')' | '[' | ']' | '{' | '}' | '"' | ',' | '\'' | '`' | ';' | '\u{FEFF}')
        || c.is_whitespace()
}

/// A string, in quotes.
pub fn string(text: impl Iterator<Item = char> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for c in text.clone() {
            if let Some(letter) = escape(c) {
                write!(f, "\\{letter}")?;
            } else if is_graphic(c) || is_blank(c) {
                f.write_char(c)?;
            } else {
                write_code_point(f, c)?;
            }
        }
        f.write_char('"')
    })
}

/// A byte string: `#"a\377"`.
pub fn bytes(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_str("#\"")?;
        for (at, &byte) in bytes.iter().enumerate() {
            match (escape(byte.into()), byte, bytes.get(at + 1)) {
                (Some(letter), ..) => write!(f, "\\{letter}")?,
                (_, b' '..=b'~', _) => f.write_char(byte.into())?,
                // A shorter escape would swallow the digit that follows.
                (_, _, Some(b'0'..=b'7')) => write!(f, "\\{byte:03o}")?,
                _ => write!(f, "\\{byte:o}")?,
            }
        }
        f.write_char('"')
    })
}

/// A character: `#\a`, `#\space` or `#\u00A0`.
pub fn char(c: char) -> impl Display {
    fmt::from_fn(move |f| match CHAR_NAMES.iter().find(|entry| entry.1 == c) {
        Some((name, _)) => write!(f, "#\\{name}"),
        None if is_graphic(c) => write!(f, "#\\{c}"),
        None => f.write_char('#').and_then(|()| write_code_point(f, c)),
    })
}

/// The character that `#\NAME` stands for, in any letter case.
pub fn named_char(name: &str) -> Option<char> {
    CHAR_NAMES.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map(|entry| entry.1)
}

/// The character that a backslash and this one stand for in a string: a newline for `n`.
pub fn unescape(letter: char) -> Option<char> {
    let quote = (letter == '\'').then_some(letter);
    ESCAPES.iter().find(|entry| entry.0 == letter).map(|entry| entry.1).or(quote)
}

fn escape(c: char) -> Option<char> {
    ESCAPES.iter().find(|entry| entry.1 == c).map(|entry| entry.0)
}

fn write_code_point(f: &mut fmt::Formatter<'_>, c: char) -> fmt::Result {
    match u32::from(c) {
        code @ ..=0xFFFF => write!(f, "\\u{code:04X}"),
        code => write!(f, "\\U{code:08X}"),
    }
}

/// Whether the character leaves a mark: `char-graphic?`.
pub fn is_graphic(c: char) -> bool {
    use GeneralCategory::*;
    c.is_ascii_graphic()
        || !matches!(
            get_general_category(c),
            Control
                | Format
                | PrivateUse
                | Unassigned
                | SpaceSeparator
                | LineSeparator
                | ParagraphSeparator
        )
}

/// Whether the character is a tab or some width of space: `char-blank?`.
pub fn is_blank(c: char) -> bool {
    c == '\t' || get_general_category(c) == GeneralCategory::SpaceSeparator
}

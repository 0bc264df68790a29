//! Characters: their order, classes and cases.

use std::cmp::Ordering;

use unicode_general_category::get_general_category;
use wb_datum::written;

use super::case;
use crate::primitives::number::is_chain;
use crate::{Rest, Result, Sym, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is a character.
    fn "char?"(_, value: Value<'v>) -> bool {
        value.as_char().is_some()
    }

    /// The code point of a character.
    fn "char->integer"(_, c: char) -> u32 {
        c.into()
    }

    /// The character with a code point.
    fn "integer->char"(cx, code: Value<'v>) -> Result<char> {
        let c = code.as_index().and_then(|code| char::from_u32(code.try_into().ok()?));
        c.ok_or_else(|| cx.wrong_type("valid-unicode-scalar-value?", code))
    }

    /// The number of bytes that encode a character in UTF-8.
    fn "char-utf-8-length"(_, c: char) -> usize {
        c.len_utf8()
    }

    /// Whether characters are all equal.
    fn "char=?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_order(first, rest, Ordering::is_eq)
    }

    /// Whether characters strictly increase.
    fn "char<?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_order(first, rest, Ordering::is_lt)
    }

    /// Whether characters never decrease.
    fn "char<=?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_order(first, rest, Ordering::is_le)
    }

    /// Whether characters strictly decrease.
    fn "char>?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_order(first, rest, Ordering::is_gt)
    }

    /// Whether characters never increase.
    fn "char>=?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_order(first, rest, Ordering::is_ge)
    }

    /// Whether case-folded characters are all equal.
    fn "char-ci=?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_folded_order(first, rest, Ordering::is_eq)
    }

    /// Whether case-folded characters strictly increase.
    fn "char-ci<?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_folded_order(first, rest, Ordering::is_lt)
    }

    /// Whether case-folded characters never decrease.
    fn "char-ci<=?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_folded_order(first, rest, Ordering::is_le)
    }

    /// Whether case-folded characters strictly decrease.
    fn "char-ci>?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_folded_order(first, rest, Ordering::is_gt)
    }

    /// Whether case-folded characters never increase.
    fn "char-ci>=?"(_, first: char, rest: Rest<'v, char>) -> bool {
        in_folded_order(first, rest, Ordering::is_ge)
    }

    /// Whether a character is part of some alphabet.
    fn "char-alphabetic?"(_, c: char) -> bool {
        c.is_alphabetic()
    }

    /// Whether a character is in lower case.
    fn "char-lower-case?"(_, c: char) -> bool {
        c.is_lowercase()
    }

    /// Whether a character is in upper case.
    fn "char-upper-case?"(_, c: char) -> bool {
        c.is_uppercase()
    }

    /// Whether a character is in title case.
    fn "char-title-case?"(_, c: char) -> bool {
        category(c) == "Lt"
    }

    /// Whether a character is a numeral in some script.
    fn "char-numeric?"(_, c: char) -> bool {
        c.is_numeric()
    }

    /// Whether a character is a mathematical, currency or other symbol.
    fn "char-symbolic?"(_, c: char) -> bool {
        category(c).starts_with('S')
    }

    /// Whether a character is punctuation.
    fn "char-punctuation?"(_, c: char) -> bool {
        category(c).starts_with('P')
    }

    /// Whether a character is one that leaves a mark.
    fn "char-graphic?"(_, c: char) -> bool {
        written::is_graphic(c)
    }

    /// Whether a character is white space.
    fn "char-whitespace?"(_, c: char) -> bool {
        c.is_whitespace()
    }

    /// Whether a character is a tab or some width of space.
    fn "char-blank?"(_, c: char) -> bool {
        written::is_blank(c)
    }

    /// Whether a character is a control code.
    fn "char-iso-control?"(_, c: char) -> bool {
        c.is_control()
    }

    /// The Unicode category of a character, such as `'ll`.
    fn "char-general-category"(cx, c: char) -> Sym<'v> {
        cx.symbol(&category(c).to_ascii_lowercase())
    }

    /// A character in upper case.
    fn "char-upcase"(_, c: char) -> char {
        case::upper(c)
    }

    /// A character in lower case.
    fn "char-downcase"(_, c: char) -> char {
        case::lower(c)
    }

    /// A character as it starts a word.
    fn "char-titlecase"(_, c: char) -> char {
        case::title(c)
    }

    /// The character that stands for all cases of this one.
    fn "char-foldcase"(_, c: char) -> char {
        case::fold(c)
    }
}

/// The two letters that name the Unicode category of a character.
pub(super) fn category(c: char) -> &'static str {
    get_general_category(c).abbreviation()
}

#[inline]
fn in_order(first: char, rest: Rest<'_, char>, holds: impl Fn(Ordering) -> bool) -> bool {
    is_chain(first, rest.iter(), char::partial_cmp, holds)
}

fn in_folded_order(first: char, rest: Rest<'_, char>, holds: impl Fn(Ordering) -> bool) -> bool {
    is_chain(case::fold(first), rest.iter().map(case::fold), char::partial_cmp, holds)
}

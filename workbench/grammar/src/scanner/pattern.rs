//! Regular languages, as plain data.

use std::ops::{BitAnd, BitOr, Not, RangeInclusive, Sub};

use serde::{Deserialize, Serialize};
use wb_datum::Symbol;

/// A set of strings.
///
/// A string or a character converts to the pattern for that text, a range to a class, a tuple
/// to a sequence and an array to a choice. `|`, `&`, `-` and `!` work on patterns as on sets.
///
/// ```
/// use wb_grammar::Pattern;
///
/// let name = Pattern::regex(r"\p{Alphabetic}+") - ["if", "else"];
/// let comment = Pattern::from(("/*", Pattern::without("*/"), "*/"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pattern {
    /// Exactly this text.
    Text(String),
    /// One character from any of these ranges.
    Class(Vec<RangeInclusive<char>>),
    /// An expression in the syntax of the `regex` crate, without anchors.
    Regex(String),
    /// What an abbreviation of the lexicon stands for.
    Named(Symbol),
    /// Each in turn.
    Sequence(Vec<Pattern>),
    /// What any of these matches.
    Choice(Vec<Pattern>),
    /// What all of these match.
    Intersection(Vec<Pattern>),
    /// Every string, of any length, that this does not match.
    Complement(Box<Pattern>),
    /// This, at least so many times, and at most so many if there is a limit.
    Repeat(Box<Pattern>, u32, Option<u32>),
}

impl Pattern {
    /// An expression in the syntax of the `regex` crate, which has the Unicode classes.
    pub fn regex(expression: &str) -> Pattern {
        Pattern::Regex(expression.into())
    }

    /// A use of an abbreviation.
    pub fn named(name: impl Into<Symbol>) -> Pattern {
        Pattern::Named(name.into())
    }

    /// Any one character.
    pub fn any_char() -> Pattern {
        ('\0'..=char::MAX).into()
    }

    /// Any text at all.
    pub fn any_text() -> Pattern {
        Pattern::any_char().star()
    }

    /// Any one of these characters.
    pub fn one_of(chars: &str) -> Pattern {
        Pattern::Class(chars.chars().map(|c| c..=c).collect())
    }

    /// Any one character that `excluded` does not match.
    pub fn char_except(excluded: impl Into<Pattern>) -> Pattern {
        Pattern::any_char() - excluded
    }

    /// Any text that has no match of `excluded` inside it.
    pub fn without(excluded: impl Into<Pattern>) -> Pattern {
        !Pattern::from((Pattern::any_text(), excluded, Pattern::any_text()))
    }

    /// Between `min` and `max` matches.
    pub fn repeat(self, min: u32, max: Option<u32>) -> Pattern {
        Pattern::Repeat(Box::new(self), min, max)
    }
}

combinators!(Pattern);

impl From<&str> for Pattern {
    fn from(text: &str) -> Pattern {
        Pattern::Text(text.into())
    }
}

impl From<char> for Pattern {
    fn from(c: char) -> Pattern {
        (c..=c).into()
    }
}

impl From<RangeInclusive<char>> for Pattern {
    fn from(range: RangeInclusive<char>) -> Pattern {
        Pattern::Class(vec![range])
    }
}

impl<P: Into<Pattern>> BitAnd<P> for Pattern {
    type Output = Pattern;

    fn bitand(self, other: P) -> Pattern {
        Pattern::Intersection(vec![self, other.into()])
    }
}

impl<P: Into<Pattern>> Sub<P> for Pattern {
    type Output = Pattern;

    fn sub(self, excluded: P) -> Pattern {
        Pattern::Intersection(vec![self, !excluded.into()])
    }
}

impl Not for Pattern {
    type Output = Pattern;

    fn not(self) -> Pattern {
        Pattern::Complement(Box::new(self))
    }
}

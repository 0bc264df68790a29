//! Data with nothing inside.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{Number, RegexpLiteral, Symbol, written};

/// A datum that holds no other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Atom {
    /// `#t` or `#f`.
    Bool(bool),
    /// `#\a`.
    Char(char),
    /// `7`, `6/4` or `2.5`.
    Number(Number),
    /// `name`.
    Symbol(Symbol),
    /// `#:name`, held without its `#:`.
    Keyword(Symbol),
    /// `"text"`.
    String(Rc<str>),
    /// `#"bytes"`.
    Bytes(Rc<[u8]>),
    /// `#rx"text"` and its relatives.
    Regexp(Rc<RegexpLiteral>),
    /// The result of an effect. No text reads as it.
    Void,
    /// The end of a port. No text reads as it.
    Eof,
    /// A run-time value that a macro put into syntax. It cannot be stored.
    #[serde(skip)]
    Opaque(Opaque),
}

/// Shows the atom as `write` does.
impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Atom::Bool(truth) => f.write_str(if *truth { "#t" } else { "#f" }),
            Atom::Char(c) => written::char(*c).fmt(f),
            Atom::Number(number) => number.fmt(f),
            Atom::Symbol(name) => written::symbol(name.as_str()).fmt(f),
            Atom::Keyword(name) => written::keyword(name.as_str()).fmt(f),
            Atom::String(text) => written::string(text.chars()).fmt(f),
            Atom::Bytes(bytes) => written::bytes(bytes).fmt(f),
            Atom::Regexp(literal) => literal.fmt(f),
            Atom::Void => f.write_str("#<void>"),
            Atom::Eof => f.write_str("#<eof>"),
            Atom::Opaque(opaque) => write!(f, "{opaque:?}"),
        }
    }
}

macro_rules! from_contents {
    ($($variant:ident: $($content:ty),*;)*) => {$($(
        impl From<$content> for Atom {
            #[inline]
            fn from(content: $content) -> Atom {
                Atom::$variant(content.into())
            }
        }
    )*)*};
}

from_contents! {
    Bool: bool;
    Char: char;
    Number: Number, f64, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    Symbol: Symbol;
    String: &str, String;
    Bytes: &[u8];
    Regexp: RegexpLiteral;
}

/// A value that only its maker can look into. Two are equal if they are the same one.
#[derive(Clone)]
pub struct Opaque(pub Rc<dyn Any>);

impl PartialEq for Opaque {
    fn eq(&self, other: &Opaque) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("#<value>")
    }
}

//! Data with nothing inside.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{Number, Symbol};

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

/// The text of a regular expression, not yet compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegexpLiteral {
    /// The pattern, in UTF-8 unless it matches bytes.
    pub pattern: Vec<u8>,
    /// Whether it was written `#px`.
    pub perl: bool,
    /// Whether it matches bytes, as `#rx#"..."` does.
    pub bytes: bool,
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

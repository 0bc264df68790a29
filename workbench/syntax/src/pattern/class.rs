//! The kinds of term that a typed variable, such as `name:id`, can ask for.

use serde::{Deserialize, Serialize};
use wb_datum::{Atom, Number};

use crate::Syntax;

/// A kind of term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    /// Any term.
    Any,
    /// `expr`: any term but a keyword.
    Expression,
    /// `id`.
    Identifier,
    /// `keyword`.
    Keyword,
    /// `str`.
    String,
    /// `char`.
    Char,
    /// `boolean`.
    Boolean,
    /// `number`.
    Number,
    /// `integer`: an exact integer.
    Integer,
    /// `nat`: an exact integer that is not negative.
    Natural,
    /// An exact integer above zero.
    Positive,
    /// An integer, exact or not.
    Whole,
}

impl Class {
    /// The classes that Rust patterns can name after a variable's colon.
    pub const NAMES: [(&str, Class); 9] = [
        ("expr", Class::Expression),
        ("id", Class::Identifier),
        ("keyword", Class::Keyword),
        ("str", Class::String),
        ("char", Class::Char),
        ("boolean", Class::Boolean),
        ("number", Class::Number),
        ("integer", Class::Integer),
        ("nat", Class::Natural),
    ];

    /// Whether `term` is of this class.
    #[inline]
    pub fn admits(self, term: &Syntax) -> bool {
        match (self, term.as_atom()) {
            (Class::Expression, atom) => !matches!(atom, Some(Atom::Keyword(_))),
            (Class::Natural, Some(Atom::Number(Number::Int(value)))) => *value >= 0,
            (Class::Positive, Some(Atom::Number(Number::Int(value)))) => *value > 0,
            (Class::Natural | Class::Positive, Some(Atom::Number(Number::Big(value)))) => {
                **value > 0.into()
            }
            (Class::Whole, Some(Atom::Number(Number::Float(value)))) => value.fract() == 0.0,
            (Class::Any, _)
            | (Class::Identifier, Some(Atom::Symbol(_)))
            | (Class::Keyword, Some(Atom::Keyword(_)))
            | (Class::String, Some(Atom::String(_)))
            | (Class::Char, Some(Atom::Char(_)))
            | (Class::Boolean, Some(Atom::Bool(_)))
            | (Class::Number, Some(Atom::Number(_)))
            | (
                Class::Integer | Class::Whole,
                Some(Atom::Number(Number::Int(_) | Number::Big(_))),
            ) => true,
            _ => false,
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Class::Any => "a term",
            Class::Expression => "an expression",
            Class::Identifier => "an identifier",
            Class::Keyword => "a keyword",
            Class::String => "a string",
            Class::Char => "a character",
            Class::Boolean => "a boolean",
            Class::Number => "a number",
            Class::Integer | Class::Whole => "an integer",
            Class::Positive => "a positive integer",
            Class::Natural => "a natural number",
        }
    }
}

//! The syntax of Racket's regular expressions, `#rx` and `#px`.
//!
//! A reader checks a literal here, and the runtime translates the tree for its matcher.
//! In a byte pattern, each byte is held as the character with that code.

mod parse;
mod set;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use set::Set;

use crate::written;

/// The text of a regular expression, not yet compiled.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RegexpLiteral {
    /// The pattern, in UTF-8 unless it matches bytes.
    pub pattern: Vec<u8>,
    /// Whether it was written `#px`.
    pub perl: bool,
    /// Whether it matches bytes, as `#rx#"..."` does.
    pub bytes: bool,
}

impl fmt::Display for RegexpLiteral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.perl { "#px" } else { "#rx" })?;
        if self.bytes {
            written::bytes(&self.pattern).fmt(f)
        } else {
            written::string(String::from_utf8_lossy(&self.pattern).chars()).fmt(f)
        }
    }
}

/// A well-formed regular expression.
#[derive(Debug)]
pub struct Pattern {
    /// What it matches.
    pub root: Node,
    /// How many groups capture.
    pub groups: usize,
    /// The most bytes before the start of a match that it may look at.
    pub lookbehind: usize,
    /// Whether it has a [`Node::Backreference`] or a [`Node::Conditional`].
    pub refers_back: bool,
}

/// A part of a pattern. Modes such as `(?i:...)` have been applied.
#[derive(Debug)]
pub enum Node {
    /// One character out of a set.
    Set(Set),
    /// `\p{Ll}`: one character that is in one of these Unicode categories, or in none.
    Categories {
        /// Their names, each of one letter or two.
        names: Vec<&'static str>,
        /// Whether it must be in none.
        negated: bool,
    },
    /// Each in turn.
    Sequence(Vec<Node>),
    /// The first that lets the whole pattern match.
    Choice(Vec<Node>),
    /// `a*`, `a+?` or `a{2,3}`.
    Repeat {
        /// What is repeated.
        body: Box<Node>,
        /// The fewest times.
        min: usize,
        /// The most times, if there is a limit.
        max: Option<usize>,
        /// Whether more times are tried before fewer.
        greedy: bool,
    },
    /// `(a)`.
    Capture(Box<Node>),
    /// `(?>a)`.
    Atomic(Box<Node>),
    /// `(?=a)`, `(?!a)`, `(?<=a)` or `(?<!a)`.
    Look {
        /// What is looked for.
        body: Box<Node>,
        /// Whether it ends here, as opposed to starting here.
        behind: bool,
        /// Whether it must be absent.
        negated: bool,
    },
    /// A kind of place between two characters.
    Anchor(Anchor),
    /// `\1`.
    Backreference {
        /// The number of the group.
        group: usize,
        /// Whether case is ignored.
        folded: bool,
    },
    /// `(?(test)yes|no)`. The test is a look, or a backreference that asks if its group matched.
    Conditional(Box<[Node; 3]>),
}

/// A kind of place between two characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// `^`.
    Start,
    /// `$`.
    End,
    /// `^` in `(?m:...)`.
    LineStart,
    /// `$` in `(?m:...)`.
    LineEnd,
    /// `\b`.
    WordEdge,
    /// `\B`.
    NotWordEdge,
}

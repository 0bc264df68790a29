//! Turns indentation into tokens, so that a context-free grammar can describe blocks.
//!
//! ```text
//! if x:          if x : NEWLINE
//!     f(1,       INDENT f ( 1 ,
//!   2)           2 ) NEWLINE
//! g()            DEDENT g ( ) NEWLINE
//! ```
//!
//! Only a line with a token on it counts, and none does inside brackets.

use std::fmt;

use serde::{Deserialize, Serialize};
use wb_datum::{Symbol, symbol};

/// The names of the tokens that indentation makes, and of those that suspend it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offside {
    /// Ends each line, the last included.
    pub newline: Symbol,
    /// Comes before a line that is indented more than the one before.
    pub indent: Symbol,
    /// Ends each block that an `indent` began.
    pub dedent: Symbol,
    /// The pairs of tokens between which lines mean nothing.
    pub brackets: Vec<(Symbol, Symbol)>,
}

/// `NEWLINE`, `INDENT` and `DEDENT`, with round, square and curly brackets.
impl Default for Offside {
    fn default() -> Offside {
        let brackets = [("(", ")"), ("[", "]"), ("{", "}")];
        Offside {
            newline: symbol!("NEWLINE"),
            indent: symbol!("INDENT"),
            dedent: symbol!("DEDENT"),
            brackets: brackets.map(|(open, close)| (open.into(), close.into())).into(),
        }
    }
}

/// The blocks that are open at some point in a stream of tokens.
pub struct Blocks {
    names: Offside,
    /// The column of each, from the outermost, which the first token sets.
    columns: Vec<u32>,
    open_brackets: usize,
}

/// A line that is indented less than the one before, but lines up with no enclosing block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misaligned;

impl fmt::Display for Misaligned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this line's indentation matches no enclosing block")
    }
}

impl std::error::Error for Misaligned {}

impl Blocks {
    /// The state before any token.
    pub fn new(names: Offside) -> Blocks {
        Blocks { names, columns: Vec::new(), open_brackets: 0 }
    }

    /// Gives `emit` the tokens that belong before the token `name`, which has a `column` if it
    /// is the first on its line. A misaligned line is taken to belong to the inner block.
    pub fn before(
        &mut self,
        name: Symbol,
        column: Option<u32>,
        mut emit: impl FnMut(Symbol),
    ) -> Result<(), Misaligned> {
        let column = column.filter(|_| self.open_brackets == 0);
        if self.names.brackets.iter().any(|pair| pair.0 == name) {
            self.open_brackets += 1;
        } else if self.names.brackets.iter().any(|pair| pair.1 == name) {
            self.open_brackets = self.open_brackets.saturating_sub(1);
        }
        let Some(column) = column else { return Ok(()) };
        let Some(&current) = self.columns.last() else {
            self.columns.push(column);
            return Ok(());
        };
        emit(self.names.newline);
        if column > current {
            self.columns.push(column);
            emit(self.names.indent);
        }
        while matches!(self.columns[..], [.., outer, _] if column <= outer) {
            self.columns.pop();
            emit(self.names.dedent);
        }
        if self.columns.last() == Some(&column) { Ok(()) } else { Err(Misaligned) }
    }

    /// Gives `emit` the tokens that belong at the end of the input.
    pub fn finish(&mut self, mut emit: impl FnMut(Symbol)) {
        for (index, _) in self.columns.drain(..).enumerate() {
            emit(if index == 0 { self.names.newline } else { self.names.dedent });
        }
    }
}

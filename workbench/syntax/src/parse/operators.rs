//! Infix operators, parsed by precedence climbing.
//!
//! In `a - b * c - d`, the first `-` asks for a right operand whose operators bind more tightly
//! than itself. That takes `b * c` and stops at the second `-`, which wraps all that came before.

use crate::{Diagnostic, Syntax, deep};

/// How tightly an operator binds, and which way it groups. A higher level is tighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// `a - b - c` is `(a - b) - c`.
    Left(u8),
    /// `a = b = c` is `a = (b = c)`.
    Right(u8),
}

/// A reader of expressions with infix operators, usually a [`Parser`](super::Parser) and some state.
pub trait Operators {
    /// Where a phrase starts, such as a [`Mark`](super::Mark).
    type Start: Copy;

    /// Notes that a phrase starts at the next token.
    fn start(&self) -> Self::Start;

    /// Reads what stands between operators, with any prefixes and suffixes.
    fn operand(&mut self) -> Result<Syntax, Diagnostic>;

    /// The precedence of the next token, if it is an infix operator.
    fn precedence(&self) -> Option<Precedence>;

    /// Reads the operator after `left` and all that belongs to it, and ends the phrase that began
    /// at `start`. Its right operand is `self.operation(right)`.
    fn infix(&mut self, start: Self::Start, left: Syntax, right: u8) -> Result<Syntax, Diagnostic>;

    /// Reads an expression whose operators all have at least the level `least`.
    fn operation(&mut self, least: u8) -> Result<Syntax, Diagnostic> {
        deep(|| {
            let start = self.start();
            let mut left = self.operand()?;
            loop {
                let right = match self.precedence() {
                    Some(Precedence::Left(level)) if level >= least => level + 1,
                    Some(Precedence::Right(level)) if level >= least => level,
                    _ => return Ok(left),
                };
                left = self.infix(start, left, right)?;
            }
        })
    }
}

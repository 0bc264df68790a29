//! Splits a whole text into tokens, in linear time.
//!
//! Looking for the longest match can read far ahead and find nothing, as each `/*` does in a
//! text with no `*/`. Doing so again and again would be quadratic. So, after one such failure,
//! the scanner notes at regular checkpoints which states led nowhere (Reps, 1998).

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::automaton::{DEAD, Run, State};
use super::{Mode, Scanner, Switch};

/// The distance between checkpoints, in bytes.
const STRIDE: usize = 64;

/// A piece of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// The index of the rule that matched, or `None` for a character that starts no token.
    pub rule: Option<usize>,
    /// Where it is, in bytes. Only a rule for the end of the input has an empty range.
    pub range: Range<usize>,
}

/// The tokens of a text, which together cover all of it. See [`Scanner::tokens`].
pub struct Tokens<'a> {
    scanner: &'a mut Scanner,
    text: &'a str,
    offset: usize,
    mode: Mode,
    outer_modes: Vec<Mode>,
    /// How far some match has read in vain.
    horizon: usize,
    /// A generation of the automaton, one of its states, and a checkpoint.
    dead_ends: FxHashSet<(u32, State, usize)>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(scanner: &'a mut Scanner, text: &'a str) -> Tokens<'a> {
        let (mode, outer_modes, dead_ends) = Default::default();
        Tokens { scanner, text, offset: 0, mode, outer_modes, horizon: 0, dead_ends }
    }

    #[cold]
    fn advance_warily(&mut self, mut run: Run) -> Run {
        let bytes = self.text.as_bytes();
        let mut passed = Vec::new();
        for checkpoint in ((run.read + 1).next_multiple_of(STRIDE)..).step_by(STRIDE) {
            let complete = checkpoint >= bytes.len();
            self.scanner.automaton.advance(
                &mut run,
                &bytes[..checkpoint.min(bytes.len())],
                complete,
            );
            let here = (self.scanner.generation, run.state, checkpoint);
            if complete || run.state == DEAD || self.dead_ends.contains(&here) {
                break;
            }
            passed.push(here);
        }
        self.dead_ends.extend(passed.into_iter().filter(|here| here.2 > run.end));
        run
    }

    #[cold]
    fn switch(&mut self, switch: Switch) {
        let mode = match switch {
            Switch::Push(name) => {
                self.outer_modes.push(self.mode);
                self.scanner.mode(name)
            }
            Switch::Set(name) => self.scanner.mode(name),
            Switch::Pop => self.outer_modes.pop(),
        };
        self.mode = mode.unwrap_or(self.mode);
    }

    #[cold]
    fn finish(&mut self) -> Option<Token> {
        let end = self.text.len();
        let first_time = std::mem::replace(&mut self.offset, usize::MAX) == end;
        let rule = self.scanner.end_rule(self.mode).filter(|_| first_time);
        rule.is_some().then_some(Token { rule, range: end..end })
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline(always)]
    fn next(&mut self) -> Option<Token> {
        let (bytes, start) = (self.text.as_bytes(), self.offset);
        if start >= bytes.len() {
            return self.finish();
        }
        let line_start = start == 0 || bytes[start - 1] == b'\n';
        let mut run = self.scanner.begin(self.mode, line_start, start);
        if start < self.horizon {
            run = self.advance_warily(run);
        } else {
            self.scanner.automaton.advance(&mut run, bytes, true);
            if run.read > run.end + STRIDE {
                self.horizon = run.read;
            }
        }
        self.offset = match run.rule() {
            Some(rule) => {
                if let Some(switch) = self.scanner.lexicon.rules[rule].switch {
                    self.switch(switch);
                }
                start + self.scanner.lexeme(rule, &bytes[start..run.end])
            }
            None => self.text.ceil_char_boundary(start + 1),
        };
        Some(Token { rule: run.rule(), range: start..self.offset })
    }
}

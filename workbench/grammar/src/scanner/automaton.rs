//! A deterministic automaton whose states are made when the input first reaches them.
//!
//! A state is the list of rules still in the running, each with what it has left to match.
//! Its row in the table holds the rule that it accepts, then a column that diverts bytes
//! outside ASCII to the slow path, then one column for each group of the alphabet.

use super::alphabet::Alphabet;
use super::derivative::{Regex, Regexes};
use crate::Interner;

/// The offset of a row in the table.
pub type State = u32;

/// The state in which no rule is left.
pub const DEAD: State = 0;
/// A transition that has not been worked out. No row starts here.
const UNKNOWN: State = 1;

const MULTIBYTE_COLUMN: usize = 1;
const FIRST_GROUP_COLUMN: usize = 2;

/// The progress of one attempt at a match. Offsets count bytes.
#[derive(Clone, Copy)]
pub struct Run {
    pub state: State,
    /// How far the input has been read, including the character that ended the run.
    pub read: usize,
    /// The best rule so far plus one, or zero.
    accepted: u32,
    /// Where its match ends.
    pub end: usize,
}

impl Run {
    #[inline]
    pub fn new(state: State, start: usize) -> Run {
        Run { state, read: start, accepted: 0, end: start }
    }

    /// The rule with the longest match so far.
    #[inline]
    pub fn rule(&self) -> Option<usize> {
        (self.accepted as usize).checked_sub(1)
    }
}

pub struct Automaton {
    regexes: Regexes,
    alphabet: Alphabet,
    columns: [u32; 256],
    width: usize,
    table: Vec<State>,
    states: Interner<Vec<(u32, Regex)>>,
}

impl Automaton {
    /// An automaton for expressions that are already in `regexes`.
    pub fn new(regexes: Regexes) -> Automaton {
        let alphabet = Alphabet::new(regexes.classes());
        let columns = std::array::from_fn(|byte| match byte as u8 {
            byte @ ..0x80 => (FIRST_GROUP_COLUMN + alphabet.group(byte.into())) as u32,
            _ => MULTIBYTE_COLUMN as u32,
        });
        let width = FIRST_GROUP_COLUMN + alphabet.samples.len();
        let (table, states) = Default::default();
        let mut automaton = Automaton { regexes, alphabet, columns, width, table, states };
        automaton.state(Vec::new());
        automaton
    }

    /// The state in which each of these rules has its expression left to match.
    pub fn state(&mut self, mut rules: Vec<(u32, Regex)>) -> State {
        rules.retain(|&(_, regex)| regex != Regex::NOTHING);
        let (index, new) = self.states.insert_full(rules);
        if new {
            let accepted = self.states[index].iter().find(|rule| self.regexes.is_nullable(rule.1));
            self.table.push(accepted.map_or(0, |(rule, _)| rule + 1));
            self.table.resize((index + 1) * self.width, UNKNOWN);
        }
        (index * self.width) as State
    }

    /// About how many bytes it takes.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + 64 * self.states.len() + self.regexes.bytes()
    }

    /// The number of groups of characters.
    pub fn groups(&self) -> usize {
        self.alphabet.samples.len()
    }

    /// The first rule that has matched all the text leading to `state`.
    pub fn accepted(&self, state: State) -> Option<usize> {
        (self.table[state as usize] as usize).checked_sub(1)
    }

    /// Whether more text could lengthen the match. If not, there is no need to wait for any.
    pub fn can_go_on(&self, state: State) -> bool {
        let rules = || self.states[state as usize / self.width].iter();
        state != DEAD && rules().any(|rule| rule.1 != Regex::EMPTY)
    }

    pub fn step(&mut self, state: State, c: char) -> State {
        self.step_group(state, self.alphabet.group(c))
    }

    pub fn step_group(&mut self, state: State, group: usize) -> State {
        let cell = state as usize + FIRST_GROUP_COLUMN + group;
        if self.table[cell] == UNKNOWN {
            if !crate::fits(self.bytes()) || wb_limits::is_stopped() {
                return DEAD;
            }
            let sample = self.alphabet.samples[group];
            let rules = self.states[state as usize / self.width].iter();
            let derived = rules.map(|&(rule, regex)| (rule, self.regexes.derive(regex, sample)));
            let alive = derived.filter(|&(_, regex)| regex != Regex::NOTHING).collect();
            self.table[cell] = self.state(alive);
        }
        self.table[cell]
    }

    /// Reads on until no rule is left or `bytes` run out. Unless they are `complete`, a
    /// character that is cut short at their end is left for a later call.
    #[inline(always)]
    pub fn advance(&mut self, run: &mut Run, bytes: &[u8], complete: bool) {
        while self.follow_table(run, bytes) && self.step_slowly(run, bytes, complete) {}
    }

    /// Follows known transitions on ASCII. Returns whether it stopped at any other kind.
    #[inline(always)]
    fn follow_table(&self, run: &mut Run, bytes: &[u8]) -> bool {
        let table = &self.table[..];
        let after = |state: State, byte: u8| table[(state + self.columns[byte as usize]) as usize];
        let Some(&first) = bytes.get(run.read) else { return false };
        let mut next = after(run.state, first);
        while next > UNKNOWN {
            run.state = next;
            // While the state stays the same, one look-up need not wait for the last.
            while next == run.state {
                run.read += 1;
                let Some(&byte) = bytes.get(run.read) else {
                    self.note_match(run);
                    return false;
                };
                next = after(run.state, byte);
            }
            self.note_match(run);
        }
        if next == DEAD {
            (run.state, run.read) = (DEAD, run.read + 1);
        }
        next == UNKNOWN
    }

    #[inline(always)]
    fn step_slowly(&mut self, run: &mut Run, bytes: &[u8], complete: bool) -> bool {
        let Some((c, length)) = decode(&bytes[run.read..], complete) else { return false };
        (run.state, run.read) = (self.step(run.state, c), run.read + length);
        self.note_match(run);
        run.state != DEAD
    }

    #[inline(always)]
    fn note_match(&self, run: &mut Run) {
        let accepted = self.table[run.state as usize];
        if accepted != 0 {
            (run.accepted, run.end) = (accepted, run.read);
        }
    }
}

/// The first character of `bytes` and its length. A byte that starts none reads as U+FFFD.
pub fn decode(bytes: &[u8], complete: bool) -> Option<(char, usize)> {
    let length = (bytes.first()?.leading_ones() as usize).clamp(1, bytes.len());
    match str::from_utf8(&bytes[..length]) {
        Ok(text) => text.chars().next().map(|c| (c, c.len_utf8())),
        Err(error) if error.error_len().is_none() && !complete => None,
        Err(_) => Some((char::REPLACEMENT_CHARACTER, 1)),
    }
}

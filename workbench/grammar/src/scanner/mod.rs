//! Scanners: the longest match among a list of regular patterns.
//!
//! Building one only interns its patterns. The automaton grows as it is used, so the cost of
//! a lexicon is in proportion to the part of it that the input meets.

mod alphabet;
mod automaton;
mod derivative;
mod lexicon;
mod lower;
mod pattern;
mod tokens;

use rustc_hash::FxHashSet;
use wb_datum::{Symbol, symbol};

use self::automaton::{Automaton, Run, State, decode};
use self::derivative::{Regex, Regexes};
pub use self::lexicon::{Lexicon, LexiconError, Switch, TokenRule};
use self::lower::Lowering;
pub use self::pattern::Pattern;
pub use self::tokens::{Token, Tokens};
use crate::Interner;

/// Past this many bytes, the automaton is thrown away between tokens and grown afresh.
const KEPT_BYTES: usize = 64 << 20;

/// A [`Lexicon`], ready to match.
///
/// [`Scanner::tokens`] splits a whole text. [`Scanner::scan`] finds one match in input that
/// arrives piece by piece, and leaves modes and actions to its caller.
pub struct Scanner {
    lexicon: Lexicon,
    automaton: Automaton,
    modes: Interner<Symbol>,
    /// For each mode, the state to begin in: in mid-line, and at the start of one.
    starts: Vec<[State; 2]>,
    /// For each rule with trailing context, the states that begin its lexeme and, reading
    /// backwards, its context.
    contexts: Vec<Option<(State, State)>>,
    /// How many times the automaton has been thrown away.
    generation: u32,
}

/// One of a scanner's sets of rules. The default is `INITIAL`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode(usize);

/// What [`Scanner::scan`] found. Lengths are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scan {
    /// A lexeme, which is never empty.
    Match {
        /// The index of the rule in the lexicon.
        rule: usize,
        /// The length of the lexeme.
        length: usize,
    },
    /// Text that no rule matches.
    Mismatch {
        /// How much was read, up to and including the character that ruled out the last rule.
        examined: usize,
    },
    /// The end of the input.
    End {
        /// The mode's first rule for it.
        rule: Option<usize>,
    },
}

impl Scanner {
    /// Checks a lexicon and makes its scanner.
    pub fn new(lexicon: Lexicon) -> Result<Scanner, LexiconError> {
        let mut modes = Interner::from_iter([symbol!("INITIAL")]);
        modes.extend(lexicon.rules.iter().flat_map(|rule| &rule.modes).copied());
        for rule in &lexicon.rules {
            if let Some(Switch::Push(mode) | Switch::Set(mode)) = rule.switch
                && !modes.contains(&mode)
            {
                return Err(LexiconError::UnknownMode(mode));
            }
        }

        let mut regexes = Regexes::new();
        let mut lower = |backwards, part: fn(&TokenRule) -> &Option<Pattern>| {
            let mut lowering = Lowering::new(&mut regexes, &lexicon.abbreviations, backwards);
            let parts = lexicon.rules.iter().map(|rule| part(rule).as_ref());
            parts.map(|part| part.map(|part| lowering.pattern(part)).transpose()).collect()
        };
        let lexemes: Result<Vec<_>, _> = lower(false, |rule| &rule.pattern);
        let (lexemes, contexts) = (lexemes?, lower(false, |rule| &rule.context)?);
        let mirrored = lower(true, |rule| &rule.context)?;

        let some_text = regexes.not(Regex::EMPTY);
        let wholes = lexemes.iter().zip(contexts).map(|parts| match parts {
            (None, _) => Regex::NOTHING,
            (&Some(lexeme), None) => lexeme,
            (&Some(lexeme), Some(context)) => {
                let lexeme = regexes.and(&[lexeme, some_text]);
                regexes.then(lexeme, context)
            }
        });
        let wholes: Vec<Regex> = wholes.collect();

        let mut automaton = Automaton::new(regexes);
        let mut start = |mode: &Symbol, line_start: bool| {
            let applies =
                |rule: &TokenRule| rule.modes.contains(mode) && rule.anchored <= line_start;
            let rules = (0..).zip(wholes.iter().copied()).zip(&lexicon.rules);
            automaton
                .state(rules.filter(|(_, rule)| applies(rule)).map(|(whole, _)| whole).collect())
        };
        let starts = modes.iter().map(|mode| [start(mode, false), start(mode, true)]).collect();
        let mut alone = |regex| automaton.state(vec![(0, regex)]);
        let contexts = lexemes.into_iter().zip(mirrored).map(|(lexeme, context)| {
            lexeme.zip(context).map(|(lexeme, context)| (alone(lexeme), alone(context)))
        });
        let contexts = contexts.collect();
        Ok(Scanner { lexicon, automaton, modes, starts, contexts, generation: 0 })
    }

    /// The description that this scanner was made from.
    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The mode with this name, if it is `INITIAL` or has a rule.
    pub fn mode(&self, name: Symbol) -> Option<Mode> {
        self.modes.get_index_of(&name).map(Mode)
    }

    /// Splits all of `text` into tokens, trivia included, switching modes as the rules say.
    pub fn tokens<'a>(&'a mut self, text: &'a str) -> Tokens<'a> {
        Tokens::new(self, text)
    }

    /// Finds the match at the front of `bytes`. Unless they are all that is left of the input,
    /// it may need more to decide, and then gives `None`. It never waits for more than it must.
    #[inline]
    pub fn scan(
        &mut self,
        mode: Mode,
        line_start: bool,
        bytes: &[u8],
        complete: bool,
    ) -> Option<Scan> {
        if bytes.is_empty() {
            return complete.then(|| Scan::End { rule: self.end_rule(mode) });
        }
        let mut run = self.begin(mode, line_start, 0);
        self.automaton.advance(&mut run, bytes, complete);
        let decided = complete || run.read > 0 && !self.automaton.can_go_on(run.state);
        decided.then(|| match run.rule() {
            Some(rule) => Scan::Match { rule, length: self.lexeme(rule, &bytes[..run.end]) },
            None => Scan::Mismatch { examined: run.read },
        })
    }

    /// The first rule of `mode` that would match empty text, if lexemes could be empty.
    pub fn empty_rule(&self, mode: Mode) -> Option<usize> {
        self.automaton.accepted(self.starts[mode.0][0])
    }

    /// The rules that win on no input in any mode, because earlier ones cover them.
    ///
    /// This explores the whole automaton, and reports nothing if that proves too large.
    pub fn unmatchable_rules(&mut self) -> Vec<usize> {
        let mut losers: FxHashSet<usize> = (0..self.lexicon.rules.len()).collect();
        for rule in (0..self.modes.len()).filter_map(|mode| self.end_rule(Mode(mode))) {
            losers.remove(&rule);
        }
        let mut pending = std::collections::VecDeque::from(self.starts.concat());
        let mut seen = FxHashSet::default();
        let budget = KEPT_BYTES.min(wb_limits::current().automaton_size) / 4;
        while let Some(state) = pending.pop_front() {
            if losers.is_empty() || self.automaton.bytes() > budget {
                return Vec::new();
            }
            for group in 0..self.automaton.groups() {
                let next = self.automaton.step_group(state, group);
                if seen.insert(next) {
                    pending.push_back(next);
                    self.automaton.accepted(next).map(|winner| losers.remove(&winner));
                }
            }
        }
        (0..self.lexicon.rules.len()).filter(|rule| losers.contains(rule)).collect()
    }

    fn end_rule(&self, mode: Mode) -> Option<usize> {
        let mut rules = self.lexicon.rules.iter();
        rules.position(|rule| rule.pattern.is_none() && rule.modes.contains(&self.modes[mode.0]))
    }

    #[inline]
    fn begin(&mut self, mode: Mode, line_start: bool, offset: usize) -> Run {
        if self.automaton.bytes() > KEPT_BYTES {
            self.start_afresh();
        }
        Run::new(self.starts[mode.0][usize::from(line_start)], offset)
    }

    #[cold]
    fn start_afresh(&mut self) {
        let fresh = Scanner::new(std::mem::take(&mut self.lexicon));
        *self = Scanner { generation: self.generation + 1, ..fresh.expect("it was built before") };
    }

    /// The length of what `rule` matched, less its trailing context.
    #[inline]
    fn lexeme(&mut self, rule: usize, matched: &[u8]) -> usize {
        match self.contexts[rule] {
            None => matched.len(),
            Some((lexeme, context)) => self.split(lexeme, context, matched),
        }
    }

    /// The last offset at which a lexeme ends and its context begins.
    fn split(&mut self, mut lexeme: State, mut context: State, matched: &[u8]) -> usize {
        let mut steps = Vec::new();
        let mut offset = 0;
        while let Some((c, length)) = decode(&matched[offset..], true) {
            (lexeme, offset) = (self.automaton.step(lexeme, c), offset + length);
            steps.push((c, offset, self.automaton.accepted(lexeme).is_some()));
        }
        for (c, offset, ends_lexeme) in steps.into_iter().rev() {
            if ends_lexeme && self.automaton.accepted(context).is_some() {
                return offset;
            }
            context = self.automaton.step(context, c);
        }
        unreachable!("the text matched a lexeme followed by its context")
    }
}

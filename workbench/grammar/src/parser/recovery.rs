//! Finds syntax errors, and edits the input until it has none.
//!
//! At an error, the first resort is to insert, delete or replace one token. Failing that, the
//! parser works out the shortest way to finish everything that is open, and skips input until
//! it fits somewhere along that way (Röhrich, 1980). Either must let several more tokens parse,
//! so that one mistake is reported once. The grammar needs no error rules.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::foresight::{DISTANCE, Foresight};
use super::graph::{Effort, Graph, VertexId};
use super::stack::Stack;
use super::table::{State, Table};
use super::{Problem, SyntaxError, TokenKind};

/// After this many errors, the rest of the input is skipped.
const MAX_ERRORS: usize = 100;
/// A repair must let this many tokens parse.
const CONVINCING: usize = 3;
/// Repairs are compared over this many tokens.
const TRIAL: usize = 12;
/// No more than this many tokens are made up before the input resumes.
const MAX_INSERTED: usize = 32;
/// A grammar can make its shortest phrase astronomically long. This is where to give up.
const MAX_COMPLETION: u64 = 1 << 24;

/// What to do at one place in the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    Keep(TokenKind),
    Insert(TokenKind),
    Skip,
}

/// Parses without choosing a tree, and can go back.
pub struct Recovery<'a> {
    table: &'a mut Table,
    foresight: &'a mut Foresight,
    stack: Stack,
    graph: Graph,
    tops: Vec<VertexId>,
    tokens: &'a [TokenKind],
    /// The number of tokens kept or skipped.
    at: usize,
    edits: Vec<Edit>,
}

impl<'a> Recovery<'a> {
    /// The last of `tokens` is [`TokenKind::END`].
    pub fn new(
        table: &'a mut Table,
        foresight: &'a mut Foresight,
        start: State,
        tokens: &'a [TokenKind],
    ) -> Recovery<'a> {
        let (stack, mut graph) = (Stack::new(start), Graph::default());
        let tops = vec![graph.reset(&stack)];
        Recovery { table, foresight, stack, graph, tops, tokens, at: 0, edits: Vec::new() }
    }

    /// Parses up to the next error.
    pub fn next_error(&mut self) -> Option<SyntaxError> {
        // Looking ahead drops the stacks that an error will soon end, so the last few tokens
        // before it must be taken again.
        let mut recent = VecDeque::with_capacity(DISTANCE);
        let tokens = self.tokens;
        loop {
            if self.at == tokens.len() {
                return None;
            } else if self.graph.is_overwhelmed() {
                return Some(SyntaxError { token: self.at, problem: Problem::TooAmbiguous });
            } else if recent.len() == DISTANCE {
                recent.pop_front();
            }
            recent.push_back((self.graph.checkpoint(), self.tops.clone()));
            if !self.take_all(&tokens[self.at..], 1) {
                break;
            }
            self.edits.push(Edit::Keep(tokens[self.at]));
            self.at += 1;
        }
        self.at -= recent.len() - 1;
        self.edits.truncate(self.edits.len() - (recent.len() - 1));
        let (checkpoint, tops) = recent.pop_front()?;
        self.graph.roll_back(checkpoint);
        self.tops = tops;
        let rest = &tokens[self.at..];
        let sound = &rest[..self.longest_fit(&[], rest, 0)];
        self.take_all(sound, sound.len());
        self.edits.extend(sound.iter().copied().map(Edit::Keep));
        self.at += sound.len();

        let kinds = (0..self.table.bnf.kinds()).map(TokenKind::from_index);
        let fitting: Vec<_> = kinds.filter(|&kind| self.fits(&[], &[kind])).collect();
        let expected = fitting.iter().filter_map(|&kind| self.table.bnf.token_name(kind));
        let problem = Problem::Expected(expected.collect(), fitting.contains(&TokenKind::END));
        Some(SyntaxError { token: self.at, problem })
    }

    /// Every error, and the edits that mend them all, if any were found.
    pub fn mend(mut self) -> (Vec<SyntaxError>, Option<Vec<Edit>>) {
        let mut errors = Vec::new();
        while let Some(error) = self.next_error() {
            let hopeless = error.problem == Problem::TooAmbiguous;
            errors.push(error);
            if hopeless || self.repair(errors.len() >= MAX_ERRORS).is_none() {
                return (errors, None);
            }
        }
        (errors, Some(self.edits))
    }

    fn repair(&mut self, giving_up: bool) -> Option<()> {
        let small = if giving_up { None } else { self.small_repair() };
        let (skipped, inserted) = match small {
            Some(repair) => repair,
            None => {
                let mut completion = self.completion()?;
                let resumption = if giving_up { None } else { self.resumption(&completion) };
                let to_the_end = (self.tokens.len() - 1 - self.at, completion.len());
                let (skipped, inserted) = resumption.unwrap_or(to_the_end);
                completion.truncate(inserted);
                (skipped, completion)
            }
        };
        self.at += skipped;
        self.edits.extend(std::iter::repeat_n(Edit::Skip, skipped));
        self.edits.extend(inserted.iter().copied().map(Edit::Insert));
        // Precedence can forbid a completion that the productions allow.
        let ahead = [&inserted[..], &[self.tokens[self.at]]].concat();
        (self.take_all(&ahead, inserted.len()) && self.fits(&[], &ahead[inserted.len()..]))
            .then_some(())
    }

    /// How many tokens to skip and which to insert, when one of each is enough.
    fn small_repair(&mut self) -> Option<(usize, Vec<TokenKind>)> {
        let named = (0..self.table.bnf.tokens.len()).map(TokenKind::named);
        let insertions = named.clone().map(|kind| (0, vec![kind]));
        let replacements = named.map(|kind| (1, vec![kind]));
        let repairs = insertions.chain([(1, Vec::new())]).chain(replacements);
        let scored = repairs.filter_map(|(skipped, inserted)| {
            let reach = self.reach(skipped, &inserted, TRIAL - skipped)?;
            Some((reach, (skipped, inserted)))
        });
        scored.min_by_key(|&(reach, _)| Reverse(reach)).map(|(_, repair)| repair)
    }

    /// How many tokens to skip, and how much of `completion` to insert, for the input to resume.
    fn resumption(&mut self, completion: &[TokenKind]) -> Option<(usize, usize)> {
        let lengths = 0..=completion.len().min(MAX_INSERTED);
        // For each kind of token, the lengths after which it fits.
        let mut fits: FxHashMap<TokenKind, Vec<usize>> = FxHashMap::default();
        (0..self.tokens.len() - 1 - self.at).find_map(|skipped| {
            let next = self.tokens[self.at + skipped];
            let lengths = fits.entry(next).or_insert_with(|| {
                lengths.clone().filter(|&n| self.fits(&completion[..n], &[next])).collect()
            });
            let convinces =
                |&&n: &&usize| self.reach(skipped, &completion[..n], CONVINCING).is_some();
            Some((skipped, *lengths.iter().find(convinces)?))
        })
    }

    /// How far a repair gets, over at most `limit` tokens, if that is far enough to convince.
    fn reach(&mut self, skipped: usize, inserted: &[TokenKind], limit: usize) -> Option<usize> {
        let rest = &self.tokens[self.at + skipped..];
        let (rest, least) = (&rest[..rest.len().min(limit)], rest.len().min(CONVINCING));
        (least > 0 && self.fits(inserted, &rest[..least]))
            .then(|| skipped + self.longest_fit(inserted, rest, least))
    }

    /// How many of `rest` parse after `inserted`, given that the first `least` do.
    fn longest_fit(&mut self, inserted: &[TokenKind], rest: &[TokenKind], least: usize) -> usize {
        (least..rest.len()).find(|&at| !self.fits(inserted, &rest[..=at])).unwrap_or(rest.len())
    }

    /// Whether `inserted` and then `rest`, which is not empty, parse. Nothing changes.
    fn fits(&mut self, inserted: &[TokenKind], rest: &[TokenKind]) -> bool {
        let (checkpoint, tops) = (self.graph.checkpoint(), self.tops.clone());
        let (tokens, last) = ([inserted, rest].concat(), inserted.len() + rest.len() - 1);
        let fits = self.take_all(&tokens, last) && self.take(&tokens[last..], Effort::Any);
        self.graph.roll_back(checkpoint);
        self.tops = tops;
        fits
    }

    /// Takes the first `count` of `tokens`. It may fail because of the later ones.
    fn take_all(&mut self, tokens: &[TokenKind], count: usize) -> bool {
        (0..count).all(|at| self.take(&tokens[at..], Effort::Every))
    }

    fn take(&mut self, tokens: &[TokenKind], effort: Effort) -> bool {
        self.graph.advance(self.table, self.foresight, &self.stack, &mut self.tops, tokens, effort);
        !self.tops.is_empty()
    }

    /// The fewest tokens that finish one of the stacks, not counting the end of the input.
    ///
    /// This is a search for a shortest path. A place is a state on top of some of the stack, and
    /// a step finishes one of that state's items.
    fn completion(&mut self) -> Option<Vec<TokenKind>> {
        let states = self.graph.states(self.tops[0]);
        let mut steps = FxHashMap::default();
        let start = (states.len() - 1, states[states.len() - 1]);
        let mut queue = BinaryHeap::from([Reverse((0, Some(start), None))]);
        while let Some(Reverse((cost, place, step))) = queue.pop() {
            if cost > MAX_COMPLETION || steps.contains_key(&place) {
                continue;
            }
            steps.insert(place, step);
            let Some((height, state)) = place else { break };
            for item in self.table.kernel(state).collect::<Vec<_>>() {
                let (bnf, analysis) = (&self.table.bnf, &self.table.analysis);
                let cost = analysis.shortest_length(bnf, item)?.saturating_add(cost);
                let production = *bnf.production(item);
                let below = height - (item - production.first);
                let is_entry = bnf.entries.binary_search(&production.first).is_ok();
                let next = (!is_entry)
                    .then(|| (below + 1, self.table.goto(states[below], production.nonterminal)));
                queue.push(Reverse((cost, next, Some((place, item)))));
            }
        }
        let path = std::iter::successors(*steps.get(&None)?, |(place, _)| steps[place]);
        let mut tokens = Vec::new();
        for (_, item) in path.collect::<Vec<_>>().into_iter().rev() {
            self.table.analysis.add_shortest(&self.table.bnf, item, &mut tokens);
        }
        tokens.pop();
        Some(tokens)
    }
}

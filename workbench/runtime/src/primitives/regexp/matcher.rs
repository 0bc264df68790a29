//! Searches bytes for a pattern. Nothing is compiled before a search needs it.

use std::cell::OnceCell;
use std::ops::Range;

use fancy_regex::{BytesMode, CompileError, Regex, RegexInput, RegexOptionsBuilder, RuntimeError};
use memchr::memmem;
use smallvec::{SmallVec, smallvec};
use wb_datum::RegexpLiteral;
use wb_datum::regexp::{Node, Pattern};
use wb_limits::Stop;

use super::translate::{Form, Spelling};
use crate::{Error, Exn, Result};

/// A search that goes back on more choices than this starts again on a thread of its own, since
/// the library cannot poll.
const BRIEF_SEARCH: usize = 1 << 20;
/// The copies of a pattern's automaton that the library may make.
const COPIES: usize = 16;

/// Where the whole pattern matched, and then each group.
pub(super) struct Match(pub SmallVec<[Option<Range<usize>>; 4]>);

impl Match {
    fn of(whole: Range<usize>) -> Match {
        Match(smallvec![Some(whole)])
    }

    pub fn whole(&self) -> Range<usize> {
        self.0[0].clone().unwrap_or_default()
    }
}

/// A pattern, with what has been compiled for it so far.
pub(super) struct Matcher {
    pub pattern: Pattern,
    /// Whether it matches bytes, as opposed to the UTF-8 of characters.
    pub bytes: bool,
    /// The text, if that is all there is to the pattern.
    plain: Option<Vec<u8>>,
    exact: Lazy,
    nonempty: Lazy,
    probe: Lazy,
}

type Lazy = OnceCell<fancy_regex::Result<Regex>>;

impl Matcher {
    pub fn new(literal: &RegexpLiteral) -> std::result::Result<Matcher, String> {
        let pattern = literal.parse()?;
        let plain = plain_text(&pattern.root).map(|text| match literal.bytes {
            true => text.chars().map(|c| c as u8).collect(),
            false => text.into_bytes(),
        });
        let [exact, nonempty, probe] = Default::default();
        Ok(Matcher { pattern, bytes: literal.bytes, plain, exact, nonempty, probe })
    }

    /// The first match that starts at or after `from`, with its groups if they are wanted.
    pub fn find(&self, text: &[u8], from: usize, groups: bool) -> Result<Option<Match>> {
        if let Some(plain) = &self.plain {
            let start = memmem::find(&text[from..], plain).map(|at| from + at);
            return Ok(start.map(|start| Match::of(start..start + plain.len())));
        }
        let regex = self.exact.get_or_init(|| self.compile(Form::Exact, false, BRIEF_SEARCH));
        self.run(regex.as_ref().map_err(refusal)?, text, Search { from, groups, nonempty: false })
    }

    /// Every match from `from` on. After an empty one, the next may start at the same place
    /// only if `retry` is set, and then only if it is not empty too.
    pub fn find_all(
        &self,
        text: &[u8],
        from: usize,
        groups: bool,
        retry: bool,
    ) -> Result<Vec<Match>> {
        let mut matches = Vec::new();
        let mut next = self.find(text, from, groups)?;
        while let Some(found) = next {
            let Range { start, end } = found.whole();
            wb_limits::poll()?;
            if matches.len() == matches.capacity()
                && 2 * size_of_val(&matches[..]) > wb_limits::current().heap
            {
                return Err(Stop::Heap(wb_limits::current().heap).into());
            }
            matches.push(found);
            next = if start < end {
                self.find(text, end, groups)?
            } else if end == text.len() {
                None
            } else if retry && let Some(longer) = self.nonempty_at(text, end, groups)? {
                Some(longer)
            } else {
                let rest =
                    text[end + 1..].iter().take_while(|&&byte| !self.bytes && continues(byte));
                self.find(text, end + 1 + rest.count(), groups)?
            };
        }
        Ok(matches)
    }

    fn nonempty_at(&self, text: &[u8], at: usize, groups: bool) -> Result<Option<Match>> {
        match self.nonempty.get_or_init(|| self.compile(Form::Exact, true, BRIEF_SEARCH)) {
            Ok(regex) => self.run(regex, text, Search { from: at, groups, nonempty: true }),
            // The library refuses a pattern that can match nothing but the empty text.
            Err(_) => Ok(None),
        }
    }

    /// Whether [`Matcher::find`] would give the same whatever followed `text`. Moves `from` past
    /// the places where no match can start.
    pub fn is_settled(&self, text: &[u8], from: &mut usize) -> bool {
        if let Some(plain) = &self.plain {
            let start = memmem::find(&text[*from..], plain).map(|at| *from + at);
            *from = start.unwrap_or(text.len().saturating_sub(plain.len()).max(*from));
            return start.is_some();
        }
        if self.pattern.refers_back {
            return false;
        }
        let Ok(probe) = self.probe.get_or_init(|| self.compile(Form::Probe, false, BRIEF_SEARCH))
        else {
            return false;
        };
        let text = if self.bytes { text } else { &text[..whole_characters(text).max(*from)] };
        match probe.find_from_pos(text, *from) {
            Ok(Some(found)) => {
                *from = found.start();
                found.end() < text.len()
                    || matches!(probe.captures_from_pos(text, *from),
                        Ok(Some(groups)) if groups.iter().flatten().count() == 1)
            }
            other => other.is_ok(),
        }
    }

    fn compile(
        &self,
        form: Form,
        nonempty: bool,
        backtracking: usize,
    ) -> fancy_regex::Result<Regex> {
        let limits = wb_limits::current();
        RegexOptionsBuilder::new()
            .bytes_mode(if self.bytes { BytesMode::Ascii } else { BytesMode::UnicodeBytes })
            .backtrack_limit(backtracking.min(limits.backtracking))
            .delegate_size_limit(limits.automaton_size / COPIES)
            .find_not_empty(nonempty)
            .build(Spelling { node: &self.pattern.root, bytes: self.bytes, form }.to_string())
    }

    fn run(&self, regex: &Regex, text: &[u8], search: Search) -> Result<Option<Match>> {
        let groups = if search.groups { self.pattern.groups } else { 0 };
        let found = match search.run(regex, text, groups) {
            Err(fancy_regex::Error::RuntimeError(RuntimeError::BacktrackLimitExceeded)) => {
                let patient = self.compile(Form::Exact, search.nonempty, usize::MAX);
                let (regex, text) = (patient.map_err(|error| refusal(&error))?, text.to_vec());
                wb_limits::apart(move || search.run(&regex, &text, groups))?
            }
            found => found,
        };
        found.map_err(|error| refusal(&error))
    }
}

#[derive(Clone, Copy)]
struct Search {
    from: usize,
    groups: bool,
    /// Whether the match must start at `from`, and not be empty.
    nonempty: bool,
}

impl Search {
    fn run(self, regex: &Regex, text: &[u8], groups: usize) -> fancy_regex::Result<Option<Match>> {
        let input = RegexInput::new(text).from_pos(self.from).anchored(self.nonempty);
        if groups == 0 {
            return Ok(regex.find_input(input)?.map(|found| Match::of(found.range())));
        }
        let Some(found) = regex.captures_input(input)? else { return Ok(None) };
        Ok(Some(Match((0..=groups).map(|group| Some(found.get(group)?.range())).collect())))
    }
}

fn refusal(error: &fancy_regex::Error) -> Error {
    let limits = wb_limits::current();
    match error {
        fancy_regex::Error::RuntimeError(RuntimeError::BacktrackLimitExceeded) => {
            Stop::Backtracking(limits.backtracking).into()
        }
        fancy_regex::Error::CompileError(error) if matches!(&**error, CompileError::InnerError(it) if it.size_limit().is_some()) => {
            Stop::AutomatonSize(limits.automaton_size).into()
        }
        _ => Error::new(Exn::Unsupported, "wb cannot match this pattern").field("reason", error),
    }
}

fn plain_text(root: &Node) -> Option<String> {
    let Node::Sequence(nodes) = root else { return None };
    nodes.iter().map(|node| if let Node::Set(set) = node { set.single() } else { None }).collect()
}

/// Whether a byte of UTF-8 is not the first of its character.
pub(super) fn continues(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The length of `text` without any character that its end cuts short.
fn whole_characters(text: &[u8]) -> usize {
    let lead = text.iter().rev().take(3).enumerate().find(|&(_, &byte)| !continues(byte));
    match lead {
        Some((after, byte)) if byte.leading_ones() as usize > after + 1 => text.len() - after - 1,
        _ => text.len(),
    }
}

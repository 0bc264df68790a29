//! Searches bytes for a pattern. Nothing is compiled before a search needs it.

use std::cell::OnceCell;
use std::ops::Range;

use fancy_regex::{BytesMode, Regex, RegexInput, RegexOptionsBuilder};
use memchr::memmem;
use smallvec::{SmallVec, smallvec};
use wb_datum::RegexpLiteral;
use wb_datum::regexp::{Node, Pattern};

use super::translate::{Form, Spelling};
use crate::{Error, Exn, Result};

/// How often one search may go back on a choice. It bounds patterns that take exponential time.
const BACKTRACK_LIMIT: usize = 1 << 31;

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
        let regex = self.exact.get_or_init(|| self.compile(Form::Exact, false));
        self.run(regex.as_ref().map_err(unsupported)?, RegexInput::new(text).from_pos(from), groups)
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
        match self.nonempty.get_or_init(|| self.compile(Form::Exact, true)) {
            Ok(regex) => self.run(regex, RegexInput::new(text).from_pos(at).anchored(true), groups),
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
        let Ok(probe) = self.probe.get_or_init(|| self.compile(Form::Probe, false)) else {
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

    fn compile(&self, form: Form, nonempty: bool) -> fancy_regex::Result<Regex> {
        RegexOptionsBuilder::new()
            .bytes_mode(if self.bytes { BytesMode::Ascii } else { BytesMode::UnicodeBytes })
            .backtrack_limit(BACKTRACK_LIMIT)
            .find_not_empty(nonempty)
            .build(Spelling { node: &self.pattern.root, bytes: self.bytes, form }.to_string())
    }

    fn run(
        &self,
        regex: &Regex,
        input: RegexInput<'_, [u8]>,
        groups: bool,
    ) -> Result<Option<Match>> {
        let found = if groups && self.pattern.groups > 0 {
            regex.captures_input(input).map(|found| {
                let span = |group| Some(found.as_ref()?.get(group)?.range());
                span(0).map(|_| Match((0..=self.pattern.groups).map(span).collect()))
            })
        } else {
            regex.find_input(input).map(|found| Some(Match::of(found?.range())))
        };
        found.map_err(|error| unsupported(&error))
    }
}

fn unsupported(error: &fancy_regex::Error) -> Error {
    Error::new(Exn::Unsupported, "wb cannot match this pattern").field("reason", error)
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

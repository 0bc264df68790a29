//! Turns patterns into interned expressions.

use regex_syntax::hir::{Class, Hir, HirKind};
use rustc_hash::FxHashMap;
use wb_datum::Symbol;
use wb_syntax::deep;

use super::derivative::{Regex, Regexes};
use super::{LexiconError, Pattern};

/// Lowers the patterns of one lexicon, reading them in one direction.
pub struct Lowering<'a> {
    regexes: &'a mut Regexes,
    abbreviations: &'a [(Symbol, Pattern)],
    backwards: bool,
    /// `None` marks an abbreviation that is being lowered.
    named: FxHashMap<Symbol, Option<Regex>>,
}

type Lowered<T = Regex> = Result<T, LexiconError>;

impl<'a> Lowering<'a> {
    /// With `backwards`, the expressions match the mirror image of what the patterns match.
    pub fn new(
        regexes: &'a mut Regexes,
        abbreviations: &'a [(Symbol, Pattern)],
        backwards: bool,
    ) -> Lowering<'a> {
        Lowering { regexes, abbreviations, backwards, named: FxHashMap::default() }
    }

    pub fn pattern(&mut self, pattern: &Pattern) -> Lowered {
        Ok(match pattern {
            Pattern::Text(text) => self.text(text),
            Pattern::Class(ranges) => {
                let ranges = ranges.iter().map(|r| (*r.start() as u32, *r.end() as u32));
                self.regexes.class(ranges.collect())
            }
            Pattern::Regex(expression) => {
                let parsed = regex_syntax::parse(expression);
                self.pattern(&from_hir(&parsed.map_err(bad_regex)?)?)?
            }
            Pattern::Named(name) => self.abbreviation(*name)?,
            Pattern::Sequence(parts) => {
                let parts = self.each(parts)?;
                self.sequence(parts)
            }
            Pattern::Choice(parts) => {
                let parts = self.each(parts)?;
                self.regexes.or(&parts)
            }
            Pattern::Intersection(parts) => {
                let parts = self.each(parts)?;
                self.regexes.and(&parts)
            }
            Pattern::Complement(inner) => {
                let inner = deep(|| self.pattern(inner))?;
                self.regexes.not(inner)
            }
            Pattern::Repeat(body, min, max) => {
                let body = deep(|| self.pattern(body))?;
                self.regexes.repeat(body, *min, *max)
            }
        })
    }

    fn each(&mut self, patterns: &[Pattern]) -> Lowered<Vec<Regex>> {
        deep(|| patterns.iter().map(|pattern| self.pattern(pattern)).collect())
    }

    fn text(&mut self, text: &str) -> Regex {
        let chars = text.chars().map(|c| self.regexes.class(vec![(c as u32, c as u32)])).collect();
        self.sequence(chars)
    }

    fn sequence(&mut self, mut parts: Vec<Regex>) -> Regex {
        if !self.backwards {
            parts.reverse();
        }
        parts.into_iter().fold(Regex::EMPTY, |rest, part| self.regexes.then(part, rest))
    }

    fn abbreviation(&mut self, name: Symbol) -> Lowered {
        if let Some(known) = self.named.get(&name) {
            return known.ok_or(LexiconError::RecursiveAbbreviation(name));
        }
        let definition = self.abbreviations.iter().find(|definition| definition.0 == name);
        let (_, pattern) = definition.ok_or(LexiconError::UndefinedAbbreviation(name))?;
        self.named.insert(name, None);
        let regex = deep(|| self.pattern(pattern))?;
        self.named.insert(name, Some(regex));
        Ok(regex)
    }
}

fn bad_regex(reason: impl ToString) -> LexiconError {
    LexiconError::BadRegex(reason.to_string())
}

/// The parser of `regex-syntax` bounds the depth of this recursion, and admits only UTF-8.
fn from_hir(hir: &Hir) -> Lowered<Pattern> {
    let each = |parts: &[Hir]| parts.iter().map(from_hir).collect::<Lowered<_>>();
    Ok(match hir.kind() {
        HirKind::Empty => ().into(),
        HirKind::Literal(text) => Pattern::Text(String::from_utf8_lossy(&text.0).into()),
        HirKind::Class(Class::Unicode(class)) => {
            Pattern::Class(class.iter().map(|range| range.start()..=range.end()).collect())
        }
        HirKind::Class(Class::Bytes(class)) => {
            Pattern::Class(class.iter().map(|r| r.start().into()..=r.end().into()).collect())
        }
        HirKind::Look(_) => return Err(bad_regex("anchors belong to a rule, not to its pattern")),
        HirKind::Repetition(repeat) if !repeat.greedy => {
            return Err(bad_regex("a scanner takes the longest match, so no repetition is lazy"));
        }
        HirKind::Repetition(repeat) => from_hir(&repeat.sub)?.repeat(repeat.min, repeat.max),
        HirKind::Capture(group) => from_hir(&group.sub)?,
        HirKind::Concat(parts) => Pattern::Sequence(each(parts)?),
        HirKind::Alternation(parts) => Pattern::Choice(each(parts)?),
    })
}

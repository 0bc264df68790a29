//! The names that could be typed at the cursor.
//!
//! Only the expander knows what is in scope, and only at an identifier. So the file is analysed
//! with one more letter typed, which makes sure that there is one.

use std::ops::Range;

use rustc_hash::FxHashSet;
use workbench::editor::Reading;
use workbench::{Role, Symbol, symbol};

use super::colours::Colour;
use super::tokens::classify;
use crate::index::{Index, Target};
use crate::workspace::{Superseded, Workspace};

const LETTER: &str = "z";

#[derive(Default)]
pub struct Completions {
    /// What has been typed of the name.
    pub typed: Range<usize>,
    /// The nearest first.
    pub names: Vec<(Symbol, Target)>,
}

impl Workspace {
    /// `index` is that of the file as it is.
    pub fn complete(&mut self, index: &Index, offset: usize) -> Result<Completions, Superseded> {
        let Some((before, after)) = index.text().split_at_checked(offset) else {
            return Ok(Completions::default());
        };
        let text = [before, LETTER, after].concat();
        let checked =
            self.suppose(&[(index.file, text.as_str().into())], index.file, Some(offset))?;
        let Some(start) = name_start(&text, offset, &checked.reading) else {
            return Ok(Completions::default());
        };
        let typed = &before[start..];

        // The supposed text has a letter more, which moves the definitions after it.
        let restore = |at: usize| if at > offset { at - LETTER.len() } else { at };
        let restored = |target| match target {
            Target::Written(mut it) if it.file == index.file => {
                (it.start, it.end) = (restore(it.start), restore(it.end));
                Target::Written(it)
            }
            other => other,
        };
        let mut names: Vec<_> =
            checked.in_scope.iter().map(|&(name, it)| (name, restored(it))).collect();
        if names.is_empty() {
            let global = |target| !matches!(target, Target::Written(it) if it.file == index.file && index.form_of(it).is_none());
            let known = index.occurrences.iter().filter(|it| global(it.target));
            names.extend(known.map(|it| (Symbol::new(index.slice(&it.range)), it.target)));
        }

        // A language exports the macros for its phrases too, and its programs cannot name them.
        let implied: FxHashSet<_> = index.implied.iter().map(|it| it.1).collect();
        let is_spellable = |name: &str, target| match checked.reading.has_s_expressions {
            true => !name.starts_with("#%") || typed.starts_with('#'),
            false => {
                let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_'".contains(c));
                name.contains(char::is_alphanumeric)
                    && (self.role(target) != Role::Macro
                        || is_plain && !implied.contains(&name.into()))
            }
        };
        let is_being_typed = |target| matches!(target, Target::Written(it) if it.file == index.file && it.start == start);
        names.retain(|&(name, target)| {
            abbreviates(typed, name.as_str())
                && is_spellable(name.as_str(), target)
                && !is_being_typed(target)
        });
        let written: FxHashSet<_> =
            index.occurrences.iter().map(|it| index.slice(&it.range)).collect();
        let distance = |name: Symbol, target| match target {
            Target::Written(it) => usize::from(it.file != index.file),
            _ => {
                if written.contains(name.as_str()) {
                    1
                } else {
                    2
                }
            }
        };
        let mut seen = FxHashSet::default();
        names.retain(|it| seen.insert(it.0));
        names.sort_by_key(|&(name, target)| {
            (!name.as_str().starts_with(typed), distance(name, target), name.as_str())
        });
        Ok(Completions { typed: start..offset, names })
    }
}

/// Where the name that has the letter at `offset` starts, unless that is in a comment or a string.
fn name_start(text: &str, offset: usize, reading: &Reading) -> Option<usize> {
    let token = reading.tokens.iter().find(|token| token.range.contains(&offset));
    let atom = reading
        .atoms
        .iter()
        .find(|it| it.range.contains(&offset) && it.kind == Some(symbol!("Symbol")));
    let colour = token.and_then(|token| classify(token, &text[token.range.clone()], reading));
    if atom.is_none()
        && matches!(
            colour,
            Some(Colour::Comment | Colour::String | Colour::Number | Colour::Regexp)
        )
    {
        return None;
    }
    let is_one_word = |start: &usize| !text[*start..offset].contains(char::is_whitespace);
    let guess = || text[..offset].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
    Some(atom.or(token).map(|it| it.range.start).filter(is_one_word).unwrap_or_else(guess))
}

/// Whether the letters of `typed` are in `name`, in either case and from the start of a word.
pub fn abbreviates(typed: &str, name: &str) -> bool {
    let lower = |text: &str| text.to_lowercase().chars().collect::<Vec<_>>();
    let (typed, name) = (lower(typed), lower(name));
    let starts = |at: &usize| {
        Some(&name[*at]) == typed.first() && (*at == 0 || !name[at - 1].is_alphanumeric())
    };
    let mut rest = name[(0..name.len()).find(starts).unwrap_or(name.len())..].iter();
    typed.iter().all(|wanted| rest.any(|letter| letter == wanted))
}

//! The names that could be typed at the cursor.
//!
//! Only the expander knows what is in scope, and only at an identifier. So the file is analysed
//! with one more letter typed, which makes sure that there is one.

use std::ops::Range;

use rustc_hash::FxHashSet;
use workbench::editor::{Inquiry, Reading};
use workbench::{Role, Symbol, symbol};

use super::colours::Colour;
use super::tokens::classify;
use crate::index::{Definition, Index, Target};
use crate::workspace::{Checked, Superseded, Workspace};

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
        let checked = self.suppose(
            &[(index.file, text.as_str().into())],
            index.file,
            Inquiry::Completions(offset),
        )?;
        let Some(start) = name_start(&text, offset, &checked.reading) else {
            return Ok(Completions::default());
        };
        let typed = &before[start..];

        let mut names = in_scope(index, &checked, offset);

        // A language exports the macros for its phrases too, and its programs cannot name them.
        let implied: FxHashSet<_> = index.implied.iter().map(|it| it.1).collect();
        let is_spellable = |name: &str, target| match checked.reading.has_s_expressions {
            true => !name.starts_with("#%") || typed.starts_with('#'),
            false if self.role(target) == Role::Macro => {
                name.chars().all(|c| c.is_alphanumeric() || c == '_')
                    && !implied.contains(&name.into())
            }
            false => name.contains(char::is_alphanumeric),
        };
        let mut seen = FxHashSet::default();
        names.retain(|&(name, target)| {
            abbreviates(typed, name.as_str())
                && is_spellable(name.as_str(), target)
                && target.defined_in(index.file).is_none_or(|it| it.start != start)
                && seen.insert(name)
        });

        let written: FxHashSet<_> =
            index.occurrences.iter().map(|it| index.slice(&it.range)).collect();
        names.sort_by_key(|&(name, target)| {
            let (name, is_own) = (name.as_str(), target.defined_in(index.file).is_some());
            let is_familiar = matches!(target, Target::Written(_)) || written.contains(name);
            (!name.starts_with(typed), !is_own, !is_familiar, name)
        });
        Ok(Completions { typed: start..offset, names })
    }
}

/// The names that the text with a letter at `offset` had in scope there. If its expansion never
/// got that far, they are the file's names that are not local.
fn in_scope(index: &Index, supposed: &Checked, offset: usize) -> Vec<(Symbol, Target)> {
    if supposed.in_scope.is_empty() {
        let is_local = |target: Target| {
            target.defined_in(index.file).is_some_and(|it| index.form_of(it).is_none())
        };
        let known = index.occurrences.iter().filter(|it| !is_local(it.target));
        return known.map(|it| (Symbol::new(index.slice(&it.range)), it.target)).collect();
    }
    let restore = |at: usize| if at > offset { at - LETTER.len() } else { at };
    let restored = |&(name, target): &(Symbol, Target)| {
        let moved =
            |it: Definition| Definition { start: restore(it.start), end: restore(it.end), ..it };
        (name, target.defined_in(index.file).map(moved).map_or(target, Target::Written))
    };
    supposed.in_scope.iter().map(restored).collect()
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

//! The shape of a file: its definitions, and what can be folded.

use std::cmp::Reverse;
use std::ops::Range;

use workbench::editor::Reading;
use workbench::{Role, symbol};

use super::colours::Colour;
use super::tokens::classify;
use crate::index::{Index, Target, covers};
use crate::workspace::Workspace;

/// A definition, and those inside its form.
pub struct Heading {
    pub name: Range<usize>,
    pub form: Range<usize>,
    pub role: Role,
    pub children: Vec<Heading>,
}

pub struct Fold {
    pub range: Range<usize>,
    pub is_comment: bool,
}

impl Workspace {
    pub fn headings(&self, index: &Index) -> Vec<Heading> {
        let written = index
            .outline
            .iter()
            .filter(|(it, _)| it.derived.is_none() && !index.proxies.contains_key(it));
        let mut entries: Vec<_> = written.collect();
        entries.sort_by_key(|(it, form)| (form.start, Reverse(form.end), it.start));
        let mut headings = Vec::new();
        for (definition, form) in entries {
            let (name, role) = (definition.range(), self.role(Target::Written(*definition)));
            place(
                &mut headings,
                Heading { name, form: form.clone(), role, children: Vec::new() },
                0,
            );
        }
        headings
    }
}

/// Adds `heading` under the last of `siblings` if that is around it, and else after it.
fn place(siblings: &mut Vec<Heading>, heading: Heading, depth: usize) {
    const DEEPEST: usize = 16;
    match siblings.last_mut() {
        Some(last)
            if depth < DEEPEST
                && covers(&last.form, &heading.form)
                && last.form != heading.form =>
        {
            place(&mut last.children, heading, depth + 1);
        }
        _ => siblings.push(heading),
    }
}

/// The phrases and the runs of comment lines.
pub fn folds(index: &Index, reading: &Reading) -> Vec<Fold> {
    let text = index.text();
    let (mut comments, mut code) = (Vec::<Range<usize>>::new(), None::<Range<usize>>);
    for token in &reading.tokens {
        let (start, written) = (token.range.start, index.slice(&token.range).trim_end());
        let end = start + written.len();
        if classify(token, written, reading) != Some(Colour::Comment) {
            if !written.is_empty() && token.kind != Some(symbol!("Lang")) {
                code = Some(code.map_or(start, |code| code.start)..start);
            }
            continue;
        }
        let is_next_line =
            |gap: &str| gap.trim_start().is_empty() && gap.matches('\n').count() <= 1;
        let starts_line =
            start == 0 || text[..start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        match comments.last_mut() {
            Some(last) if text.get(last.end..start).is_some_and(is_next_line) => last.end = end,
            _ => comments.extend(starts_line.then_some(start..end)),
        }
    }
    // A phrase that is the whole program would hide the definition that it starts with.
    let has_parts = !reading.has_s_expressions && index.outline.len() > 1;
    let is_program =
        |it: &Range<usize>| has_parts && code.as_ref().is_some_and(|code| covers(it, code));
    let phrases = reading.phrases.iter().filter(|it| !is_program(it) && !it.is_empty());
    let phrases = phrases.map(|range| Fold { range: range.clone(), is_comment: false });
    phrases.chain(comments.into_iter().map(|range| Fold { range, is_comment: true })).collect()
}

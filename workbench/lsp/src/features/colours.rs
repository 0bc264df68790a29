//! Colours: literals from the syntax, then the tokens, and over both the bindings of names.

use std::ops::Range;

use workbench::Role;
use workbench::editor::Reading;

use super::tokens::{classify, literal};
use crate::index::{Index, Occurrence, OccurrenceKind, Target};
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Comment,
    Keyword,
    Number,
    Operator,
    Regexp,
    String,
    Name(Role),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub colour: Colour,
    pub is_binder: bool,
    pub is_built_in: bool,
}

impl From<Colour> for Style {
    fn from(colour: Colour) -> Style {
        Style { colour, is_binder: false, is_built_in: false }
    }
}

impl Workspace {
    /// The stretches of a file that have a style, in order. None passes the end of a line.
    pub fn colours(&self, index: &Index, reading: &Reading) -> Vec<(Range<usize>, Style)> {
        let text = index.text();
        let mut styles = vec![None; text.len()];
        let mut paint = |range: &Range<usize>, style: Option<Style>| {
            styles
                .get_mut(range.clone())
                .filter(|_| style.is_some())
                .into_iter()
                .for_each(|it| it.fill(style));
        };
        // A reader may give a literal the place of a whole phrase.
        let is_token = |range: &Range<usize>| {
            let next = reading.tokens.partition_point(|token| token.range.start <= range.start);
            reading.tokens.get(next).is_none_or(|token| token.range.start >= range.end)
        };
        for atom in reading.atoms.iter().filter(|atom| is_token(&atom.range)) {
            paint(&atom.range, literal(atom).map(Style::from));
        }
        for token in &reading.tokens {
            paint(
                &token.range,
                classify(token, index.slice(&token.range), reading).map(Style::from),
            );
        }
        for name in &index.occurrences {
            paint(&name.range, Some(self.style(name, index.slice(&name.range))));
        }
        let mut stretches = Vec::<(Range<usize>, Style)>::new();
        for (offset, (style, byte)) in styles.into_iter().zip(text.bytes()).enumerate() {
            match (style.filter(|_| !matches!(byte, b'\n' | b'\r')), stretches.last_mut()) {
                (Some(style), Some(last)) if last.0.end == offset && last.1 == style => {
                    last.0.end += 1
                }
                (Some(style), _) => stretches.push((offset..offset + 1, style)),
                (None, _) => {}
            }
        }
        stretches
    }

    fn style(&self, name: &Occurrence, text: &str) -> Style {
        let is_built_in = !matches!(self.origin(name.target), Target::Written(_));
        let is_operator = !text.contains(char::is_alphanumeric);
        let colour = match self.role(name.target) {
            Role::Macro if is_built_in => Colour::Keyword,
            Role::Macro | Role::Function if is_operator => Colour::Operator,
            role => Colour::Name(role),
        };
        let is_built_in = is_built_in && matches!(colour, Colour::Name(_));
        Style { colour, is_binder: name.kind == OccurrenceKind::Binder, is_built_in }
    }
}

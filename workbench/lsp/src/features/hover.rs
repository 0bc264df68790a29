//! What to show of the name or the phrase under the pointer.

use std::ops::Range;

use workbench::editor::Documentation;

use super::tokens::opens_comment;
use crate::index::{Definition, Index, Target};
use crate::workspace::Workspace;

/// Code, such as a type or a definition, and words about it. Either may be empty.
#[derive(Default)]
pub struct Description {
    pub code: String,
    pub prose: String,
}

impl Workspace {
    pub fn hover(&self, index: &Index, offset: usize) -> Option<(Range<usize>, Description)> {
        let Some(name) = index.occurrence_at(offset) else {
            return index.hover_at(offset).map(|(range, text)| (range, Description::noted(&text)));
        };
        let own = index.hover_of(&name.range).map(|text| Description::noted(&text));
        Some((
            name.range.clone(),
            own.or_else(|| self.describe(name.target, index.slice(&name.range)))?,
        ))
    }

    /// Describes what a program knows as `name`.
    pub fn describe(&self, target: Target, name: &str) -> Option<Description> {
        match self.origin(target) {
            Target::Written(definition) => {
                let index = self.index(definition.file)?;
                let noted =
                    index.hover_of(&definition.range()).map(|text| Description::noted(&text));
                Some(noted.unwrap_or_else(|| Description {
                    code: excerpt(index, definition),
                    ..Description::default()
                }))
            }
            Target::Library(global) => {
                let known = Documentation::find(&self.engines.languages, global, name);
                let code = known.and_then(|it| it.usage).unwrap_or(name).to_owned();
                let kind = if global.is_syntax { "Built-in syntax." } else { "Built in." };
                Some(Description { code, prose: known.map_or(kind, |it| it.summary).to_owned() })
            }
            Target::Other(_) => None,
        }
    }
}

impl Description {
    fn noted(text: &str) -> Description {
        let (code, prose) = text.split_once("\n\n").unwrap_or((text, ""));
        Description { code: code.to_owned(), prose: prose.to_owned() }
    }
}

/// The line that binds `definition`, after the comment above it if it is at the top level.
fn excerpt(index: &Index, definition: Definition) -> String {
    const MOST_COMMENT_LINES: usize = 12;
    const WIDTH: usize = 100;
    let Some((before, after)) = index.text().split_at_checked(definition.start) else {
        return String::new();
    };
    let start = before.rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let end = definition.start + after.find(['\n', '\r']).unwrap_or(after.len());
    let start =
        index.text().ceil_char_boundary(start.max(definition.start.saturating_sub(WIDTH / 2)));
    let cut = index.text().floor_char_boundary(end.min(start + WIDTH));
    let line = format!("{}{}", index.text()[start..cut].trim(), if cut < end { " …" } else { "" });
    let above = before[..start].lines().rev().map(str::trim);
    let comments =
        above.take_while(|line| opens_comment(line) && index.form_of(definition).is_some());
    let mut lines: Vec<_> = [&*line].into_iter().chain(comments.take(MOST_COMMENT_LINES)).collect();
    lines.reverse();
    lines.join("\n")
}

//! The names that an entry can use.

use wb_expander::{Expander, Extent};
use wb_syntax::{Source, Symbol, Syntax};

use super::evaluate::interaction;
use super::{Notation, Session};
use crate::Engine;
use crate::driver::Core;

impl Engine {
    /// The names that could end `typed`, the start of a session's next line, in order.
    pub fn names(&mut self, session: &mut Session, typed: &str) -> Vec<&'static str> {
        let names = session.work(self, |session, core, expander| {
            // A line that is broken off may not be read at all, but its last word alone will be.
            let line = session.input.source(core, typed);
            let word =
                line.text().trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
            for source in [line.clone(), line.starting_at(word.len().max(line.start()))] {
                if let Some(names) = session.offered_names(core, expander, &source) {
                    return Ok(names);
                }
            }
            Ok(session.namespace.enter(expander, |expander, _, top| {
                expander.visible_names(&top.introduce(&Syntax::list([])), 0)
            }))
        });
        let mut names: Vec<_> = names.iter().flatten().map(|name| name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

impl Session {
    /// A typed language resolves names itself. Its `#%top-interaction` takes one step on what has
    /// been typed, which binds and runs nothing, and offers them as it would to an editor.
    fn offered_names(
        &mut self,
        core: &Core,
        expander: &mut Expander,
        source: &Source,
    ) -> Option<Vec<Symbol>> {
        let Notation::Rust(_) = self.notation else { return None };
        let end = source.text().len();
        let forms = self.read_leniently(core, expander, source).ok()?.parse.forms;
        let form = interaction(&Syntax::list(forms).at(source.span(0..end)));
        expander.keep_notes();
        expander.set_cursor(Some(source.span(end..end)));
        let (_, notes) = expander.noting(source, |expander| {
            self.namespace.enter(expander, |expander, _, top| {
                expander.expand_top_level(top, top.introduce(&form), Extent::Once)
            })
        });
        expander.warnings().clear();
        let names: Vec<_> = notes?.completions.into_iter().map(|(name, _)| name).collect();
        Some(names).filter(|names| !names.is_empty())
    }
}

//! The names that an entry can use.

use wb_expander::{Expander, Extent};
use wb_syntax::{Symbol, Syntax};

use super::evaluate::interaction;
use super::{Notation, Session};
use crate::Engine;
use crate::driver::Core;

impl Engine {
    /// The names that could end `typed`, the start of a session's next line, in order.
    pub fn names(&mut self, session: &mut Session, typed: &str) -> Vec<&'static str> {
        let names = session.work(self, |session, core, expander| {
            let offered = session.offered_names(core, expander, typed);
            Ok(offered.filter(|names| !names.is_empty()).unwrap_or_else(|| {
                session.namespace.enter(expander, |expander, _, top| {
                    expander.visible_names(&top.introduce(&Syntax::list([])), 0)
                })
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
        &self,
        core: &Core,
        expander: &mut Expander,
        typed: &str,
    ) -> Option<Vec<Symbol>> {
        let Notation::Rust(_) = self.notation else { return None };
        let source = self.input.source_with(core, typed);
        let end = source.text().len();
        let form = interaction(
            &Syntax::list(core.read(expander, self.module, &source).ok()?.parse.forms)
                .at(source.span(0..end)),
        );
        expander.keep_notes();
        expander.set_cursor(Some(source.span(end..end)));
        let (_, notes) = expander.noting(&source, |expander| {
            self.namespace.enter(expander, |expander, _, top| {
                expander.expand_top_level(top, top.introduce(&form), Extent::Once)
            })
        });
        expander.warnings().clear();
        Some(notes?.completions.into_iter().map(|(name, _)| name).collect())
    }
}

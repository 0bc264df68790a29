//! "Expand this macro".

use workbench::{Program, Selection};

use crate::index::Index;
use crate::workspace::{Superseded, Workspace};

impl Workspace {
    /// What the innermost use of a macro around `offset` is rewritten to, in one step.
    pub fn expansion(&self, index: &Index, offset: usize) -> Result<Option<String>, Superseded> {
        if let Some((_, text)) = index.expansion_at(offset) {
            return Ok(Some(text));
        }
        let path = index.file.path();
        let found = self.engines.with_fresh(path, |engine| {
            let expansion = engine.macro_steps(&Program::File(path.into()), Selection::At(offset));
            let step = expansion.ok()?.steps.into_iter().next()?;
            // Every offset is in a use of this one, which is seldom what is meant.
            Some(step.after?.text).filter(|_| step.name != "#%module-begin")
        });
        found.map(Option::flatten)
    }
}

//! What a reader returns, and the tools for writing one.
//!
//! A reader never stops at an error. It gives back the forms that it could make out, all
//! that it found wrong and, if anyone asked, a tree that accounts for every byte.

mod builder;
mod node;
mod operators;
mod parser;
mod tree;

pub use builder::{Checkpoint, TreeBuilder};
pub use node::node;
pub use operators::{Operators, Precedence};
pub use parser::{Lexeme, Mark, Parser};
pub use tree::{Element, Tree};

use crate::{Diagnostic, Syntax};

/// The result of reading a source.
#[derive(Default)]
pub struct Parse {
    /// The body of the module.
    pub forms: Vec<Syntax>,
    /// What is wrong with the text.
    pub diagnostics: Vec<Diagnostic>,
    /// The lossless tree, if the source [wants one](crate::Source::wants_tree).
    pub tree: Option<Tree>,
}

impl Parse {
    /// Rewrites each form. A result that has no place takes that of the form it replaces.
    pub fn map(self, mut rewrite: impl FnMut(Syntax) -> Syntax) -> Parse {
        self.try_map(|form| Ok(rewrite(form)))
    }

    /// Like [`Parse::map`], but a form may be refused, which drops it.
    pub fn try_map(
        mut self,
        mut rewrite: impl FnMut(Syntax) -> Result<Syntax, Diagnostic>,
    ) -> Parse {
        let rewritten = self.forms.into_iter().filter_map(|form| {
            let span = form.span();
            let result = rewrite(form).map_err(|fault| self.diagnostics.push(fault)).ok()?;
            Some(if result.span().is_none() { result.at(span) } else { result })
        });
        self.forms = rewritten.collect();
        self
    }

    /// Drops all but the first few diagnostics. A text in the wrong language can have one for
    /// each token, which would bury the first and be slow to show.
    pub fn abridged(mut self) -> Parse {
        const MOST: usize = 50;
        if let Some(hidden @ 1..) = self.diagnostics.len().checked_sub(MOST) {
            self.diagnostics.sort_by_key(|fault| !fault.is_error());
            self.diagnostics.truncate(MOST);
            self.diagnostics[MOST - 1].notes.push(format!("{hidden} more are not shown"));
        }
        self
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The forms and then the diagnostics, one a line, for a reader's tests.
    pub fn dump(&self) -> String {
        let forms = self.forms.iter().map(|form| format!("{form}\n"));
        let faults = self.diagnostics.iter().map(|fault| {
            let notes: String = fault.notes.iter().map(|note| format!("  {note}\n")).collect();
            format!("error {:?}: {}\n{notes}", fault.primary.span.range(), fault.message)
        });
        forms.chain(faults).collect()
    }
}

impl From<Diagnostic> for Parse {
    fn from(fault: Diagnostic) -> Parse {
        Parse { diagnostics: vec![fault], ..Parse::default() }
    }
}

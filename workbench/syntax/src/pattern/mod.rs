//! Patterns that take syntax apart, and templates that put it together.
//!
//! Matching `(_ [name value] ...)` against `(let [a 1] [b 2])` gives each variable a
//! [`Capture`]: `name` holds `a` and `b`, and `value` holds `1` and `2`. Instantiating
//! `((lambda (name ...)) value ...)` with those gives `((lambda (a b)) 1 2)`.
//!
//! The engine has no notation of its own. Whoever compiles a pattern or a template tells the
//! [`Role`] of each identifier, and whoever matches tells when two identifiers agree.

mod capture;
mod class;
#[doc(hidden)]
pub mod embedded;
mod instantiate;
mod matcher;
mod mismatch;
mod rules;
mod shape;
mod template;
mod witness;

pub use capture::{Capture, Captures, Sequence};
pub use class::Class;
pub use mismatch::{as_written, mismatch};
pub use rules::{Rule, Rules};
pub use shape::{Pattern, Variable};
pub use template::Template;
pub use witness::{note_match, witnessing};

use crate::{Diagnostic, Syntax};

/// What an identifier does in a pattern or a template.
#[derive(Clone, Debug)]
pub enum Role {
    /// In a pattern, a new variable. In a template, itself.
    Plain,
    /// A new variable of this name, for terms of one class.
    Typed(Syntax, Class),
    /// Matches any term of this class, and binds nothing.
    Wildcard(Class),
    /// Matches what has the same binding as this identifier.
    Literal(Syntax),
    /// Matches what is spelt as this identifier is.
    Datum(Syntax),
    /// In a template, stands for a capture.
    Captured {
        /// Its index among the captures.
        slot: usize,
        /// How many ellipses followed it in its pattern.
        depth: usize,
    },
    /// In a template, stands for the items of the list that the capture with this index holds.
    /// Only at the end of a list may that be dotted.
    Spliced(usize),
    /// `...`: what precedes it, any number of times.
    Ellipsis,
    /// `...+`: in a pattern, what precedes it, at least once.
    EllipsisPlus,
    /// `~@`: in a template, puts several terms in place of one.
    Splice,
    /// `~?`: in a template, the first alternative whose captures are all present.
    Choice,
}

/// Tells the role of an identifier. Compiling the same syntax asks the same questions in the
/// same order, so the answers can be recorded and replayed.
pub type Classify<'a> = dyn FnMut(&Syntax) -> Role + 'a;

/// Tells whether an identifier of the input, the first, agrees with a literal of a pattern.
pub type Compare<'a> = dyn FnMut(&Syntax, &Syntax) -> bool + 'a;

/// The index of a node. Nodes sit in one vector, so that dropping them never recurses.
type NodeId = usize;

/// A piece of a pattern or template, with its role if it is an identifier.
struct Term {
    syntax: Syntax,
    role: Option<Role>,
}

impl Term {
    fn new(syntax: Syntax, classify: &mut Classify<'_>) -> Term {
        Term { role: syntax.is_identifier().then(|| classify(&syntax)), syntax }
    }

    fn is_ellipsis(&self) -> bool {
        matches!(self.role, Some(Role::Ellipsis))
    }
}

/// An error at `part` of a pattern or template, worded as Racket words it.
fn malformed(who: &str, whole: &Syntax, part: &Syntax, message: &str) -> Diagnostic {
    Diagnostic::error(whole, format!("{who}: {message}")).at_part(part)
}

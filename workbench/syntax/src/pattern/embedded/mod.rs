//! Patterns and templates that are embedded in Rust code.
//!
//! The procedural macros check each string with [`notation`] when the crate compiles, and
//! leave a [`Site`] that compiles it again when it is first used. Only their output should
//! name what is here.

pub mod notation;
mod splice;

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use splice::{Extract, Splice, SpliceBorrowed, SpliceIterator, Spliced, ToSyntax};

pub use super::{Capture, Sequence};
use super::{Captures, Compare, Pattern, Rule, Rules, Template, mismatch};
use crate::Diagnostic;
pub use crate::Syntax;

/// The strings of one use of a procedural macro.
pub struct Site {
    texts: &'static [&'static str],
    /// Where each thread keeps the compiled form, since syntax cannot cross threads.
    index: OnceLock<usize>,
}

static SITES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static COMPILED: RefCell<Vec<Option<Rc<dyn Any>>>> = const { RefCell::new(Vec::new()) };
}

impl Site {
    /// A site that has not been used yet.
    pub const fn new(texts: &'static [&'static str]) -> Site {
        Site { texts, index: OnceLock::new() }
    }

    #[inline]
    fn compiled<T: Any>(&self, compile: impl FnOnce() -> Result<T, Diagnostic>) -> Rc<T> {
        let index = *self.index.get_or_init(|| SITES.fetch_add(1, Ordering::Relaxed));
        let compiled = COMPILED.with_borrow_mut(|table| {
            if table.len() <= index {
                table.resize(index + 1, None);
            }
            let compile = || Rc::new(compile().expect("checked when the crate compiled")) as _;
            Rc::clone(table[index].get_or_insert_with(compile))
        });
        compiled.downcast().expect("a site has one purpose")
    }

    /// The macro whose patterns and templates alternate here.
    pub fn rules(&'static self) -> Rules {
        Rules::embedded(self)
    }

    pub(super) fn compiled_rules(&self) -> Rc<Vec<Rule>> {
        let rule = |texts: &[&str]| notation::rule(notation::pattern(texts[0])?, texts[1]);
        self.compiled(|| self.texts.chunks(2).map(rule).collect())
    }

    /// Instantiates the template here. Its variables are numbered as they first appear.
    #[track_caller]
    pub fn fill(&self, captures: &[Capture], depths: &[usize]) -> Syntax {
        let template: Rc<Template> = self.compiled(|| {
            let text = notation::read(self.texts[0])?;
            notation::template(&text, &notation::holes(&text), depths)
        });
        match template.instantiate(captures) {
            Ok(syntax) => syntax,
            Err(error) => panic!("{} in `{}`", error.message, self.texts[0]),
        }
    }

    fn patterns(&self) -> Rc<Vec<Pattern>> {
        self.compiled(|| self.texts.iter().map(|text| notation::pattern(text)).collect())
    }

    /// Matches `form` against the pattern of one arm.
    pub fn arm(&self, index: usize, form: &Syntax, compare: &mut Compare<'_>) -> Option<Captures> {
        self.patterns()[index].matches(form, compare)
    }

    /// The error for a `form` that no arm takes.
    pub fn mismatch(&self, form: &Syntax, compare: &mut Compare<'_>) -> Diagnostic {
        mismatch(form, self.patterns().iter(), compare)
    }
}

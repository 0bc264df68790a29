//! What the variables of a pattern hold after a match.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::Syntax;

/// What one variable matched.
#[derive(Clone, Debug, Default)]
pub enum Capture {
    /// Nothing, as for an optional part that was left out.
    #[default]
    Absent,
    /// One term.
    One(Syntax),
    /// A capture for each repetition of an ellipsis.
    Many(Rc<[Capture]>),
    /// The items of a proper list, less this many at its start. They have not been copied.
    Rest(Syntax, u32),
}

/// A capture for each variable of a pattern, in the order of their first appearance.
pub type Captures = SmallVec<[Capture; 8]>;

impl Capture {
    /// The capture of each repetition. A single term has none.
    pub fn repetitions(&self) -> impl ExactSizeIterator<Item = Capture> {
        let (many, mut rest) = match self {
            Capture::Many(many) => (&many[..], None),
            Capture::Rest(list, skip) => (&[][..], Some(list.items().skip(*skip as usize))),
            Capture::Absent | Capture::One(_) => (&[][..], None),
        };
        let count = rest.as_ref().map_or(many.len(), ExactSizeIterator::len);
        (0..count).map(move |index| match &mut rest {
            Some(rest) => Capture::One(rest.next().expect("counted")),
            None => many[index].clone(),
        })
    }

    /// The term, if this is exactly one.
    #[inline]
    pub fn into_term(self) -> Option<Syntax> {
        match self {
            Capture::One(term) => Some(term),
            _ => None,
        }
    }
}

/// The terms that a variable matched under one ellipsis. It works as a slice of [`Syntax`].
///
/// Passing it on to a template copies nothing, however long it is.
#[derive(Clone)]
pub struct Sequence {
    pub(super) capture: Capture,
    terms: OnceCell<Vec<Syntax>>,
}

impl Sequence {
    pub(super) fn new(capture: Capture) -> Sequence {
        Sequence { capture, terms: OnceCell::new() }
    }

    /// The number of terms.
    pub fn len(&self) -> usize {
        self.capture.repetitions().len()
    }

    /// Whether there is no term.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn collect(&self) -> Vec<Syntax> {
        self.capture.repetitions().map(|one| one.into_term().expect("of depth one")).collect()
    }
}

impl Deref for Sequence {
    type Target = [Syntax];
    fn deref(&self) -> &[Syntax] {
        self.terms.get_or_init(|| self.collect())
    }
}

impl IntoIterator for Sequence {
    type Item = Syntax;
    type IntoIter = std::vec::IntoIter<Syntax>;
    fn into_iter(mut self) -> Self::IntoIter {
        self.terms.take().unwrap_or_else(|| self.collect()).into_iter()
    }
}

impl<'a> IntoIterator for &'a Sequence {
    type Item = &'a Syntax;
    type IntoIter = std::slice::Iter<'a, Syntax>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

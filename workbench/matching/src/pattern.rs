//! What a language tells the match compiler.

use std::hash::Hash;

/// The pieces that a language's patterns are made of.
pub trait Vocabulary {
    /// A question about a value. Equal tests give one value the same answer.
    type Test: Clone + Eq + Hash;
    /// A way from one value to another: a field, or a call of a recogniser. Equal views of one
    /// value give the same value. The fields of different constructors must be different views.
    type View: Clone + Eq + Hash;
    /// Code that the compiler neither shares nor copies. See [`Pattern::Action`].
    type Action;
    /// A name that a pattern binds.
    type Variable: Clone + PartialEq;

    /// How `test` relates to other tests of the same value.
    fn kind(test: &Self::Test) -> TestKind;

    /// Whether taking `view` can be observed. Such a view is taken at most once a match, and
    /// in the order that the naive matcher would first take it.
    fn is_call(_view: &Self::View) -> bool {
        false
    }
}

/// What the answer to a test says about other tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestKind {
    /// Nothing, as with an arbitrary predicate.
    Independent,
    /// A value passes at most one exclusive test, as with literals.
    Exclusive,
    /// A value passes exactly one of this many exclusive tests, as with a variant's constructors.
    OneOf(u32),
}

/// A pattern. The constructor pattern `Some p` is `All([Test(Some), View(Payload, p)])`.
pub enum Pattern<V: Vocabulary> {
    /// Matches anything.
    Any,
    /// Matches anything, and names it.
    Bind(V::Variable),
    /// Matches what passes the test.
    Test(V::Test),
    /// Matches a view of the value. It is taken only if all to its left has matched.
    View(V::View, Box<Pattern<V>>),
    /// Matches if each does, from left to right.
    All(Vec<Pattern<V>>),
    /// Commits to the first that matches. It binds the variables that all of them bind.
    Either(Vec<Pattern<V>>),
    /// Matches if the pattern does not, and binds nothing.
    Not(Box<Pattern<V>>),
    /// Runs code that sees the value and the variables bound so far. It either fails or gives
    /// one result for each of the patterns.
    Action(V::Action, Vec<Pattern<V>>),
}

impl<V: Vocabulary> Pattern<V> {
    /// Matches what passes `test` and has fields that match.
    pub fn constructor(
        test: V::Test,
        fields: impl IntoIterator<Item = (V::View, Pattern<V>)>,
    ) -> Pattern<V> {
        let fields = fields.into_iter().map(|(view, field)| Pattern::View(view, Box::new(field)));
        Pattern::All([Pattern::Test(test)].into_iter().chain(fields).collect())
    }
}

/// One case of a match.
pub struct Case<V: Vocabulary> {
    /// One pattern for each subject.
    pub patterns: Vec<Pattern<V>>,
    /// Whether the case can still be refused after its patterns match.
    pub guarded: bool,
}

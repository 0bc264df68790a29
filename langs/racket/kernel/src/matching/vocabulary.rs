//! Racket's tests and views, and the code for each.

use std::hash::{Hash, Hasher};

use wb_matching::{TestKind, Vocabulary};
use workbench::{Kind, Syntax, syntax};

use crate::forms::case::equals;

pub struct Racket;

pub type Pattern = wb_matching::Pattern<Racket>;

impl Vocabulary for Racket {
    type Test = Test;
    type View = View;
    type Action = Action;
    type Variable = Term;

    fn kind(test: &Test) -> TestKind {
        match test {
            Test::Satisfies(_) => TestKind::Independent,
            Test::Equals(Term(datum)) if !datum.is_empty() && datum.as_atom().is_none() => {
                TestKind::Independent
            }
            _ => TestKind::Exclusive,
        }
    }
}

/// An identifier, compared as a binder, or any other syntax, compared as a datum.
#[derive(Clone)]
pub struct Term(pub Syntax);

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        if self.0.is_identifier() {
            self.0.binds_like(&other.0)
        } else {
            self.0.same_datum(&other.0)
        }
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match (self.0.symbol(), self.0.integer(), self.0.kind()) {
            (Some(name), ..) => name.hash(state),
            (_, Some(integer), _) => integer.hash(state),
            (.., Kind::Atom(atom)) => atom.to_string().hash(state),
            (.., Kind::Compound(_)) => self.0.len().hash(state),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    Pair,
    MutablePair,
    Box,
    Vector,
    Equals(Term),
    /// A predicate that an identifier names. As in Racket, it is trusted to be pure.
    Satisfies(Term),
}

impl Test {
    pub fn equals(datum: &Syntax) -> Test {
        Test::Equals(Term(datum.symbol().map_or_else(|| datum.clone(), Syntax::identifier)))
    }

    pub fn code(&self, value: &Syntax) -> Syntax {
        match self {
            Test::Pair => syntax!("(pair? $value)"),
            Test::MutablePair => syntax!("(mpair? $value)"),
            Test::Box => syntax!("(box? $value)"),
            Test::Vector => syntax!("(vector? $value)"),
            Test::Equals(Term(datum)) if datum.is_empty() => syntax!("(null? $value)"),
            Test::Equals(Term(datum)) => equals(value, datum),
            Test::Satisfies(Term(predicate)) => syntax!("($predicate $value)"),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum View {
    /// What the accessor with this name gives.
    Field(Term),
    /// An element of a vector.
    Element(usize),
}

impl View {
    pub fn code(&self, value: &Syntax) -> Syntax {
        match self {
            View::Field(Term(accessor)) => syntax!("($accessor $value)"),
            View::Element(index) => syntax!("(vector-ref $value '$index)"),
        }
    }
}

/// A call, on the value, of a procedure expression that may use the variables bound so far.
pub enum Action {
    /// The match goes on if the result is true.
    Check(Syntax),
    /// The results are matched in turn.
    Apply(Syntax),
}

/// Matches what `accessor` gives against `pattern`.
pub fn field(accessor: Syntax, pattern: Pattern) -> (View, Pattern) {
    (View::Field(Term(accessor)), pattern)
}

/// Matches what the predicate of this name accepts.
pub fn satisfies(predicate: Syntax) -> Pattern {
    Pattern::Test(Test::Satisfies(Term(predicate)))
}

/// Matches if `procedure` gives something other than `#f`, which then matches `pattern`.
pub fn finding(procedure: Syntax, pattern: Pattern) -> Pattern {
    let found = Pattern::Not(Box::new(Pattern::Test(Test::equals(&syntax!("#f")))));
    Pattern::Action(Action::Apply(procedure), vec![Pattern::All(vec![found, pattern])])
}

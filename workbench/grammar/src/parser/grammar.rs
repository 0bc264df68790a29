//! The description of a parser, as plain data.

use std::fmt;
use std::ops::BitOr;

use serde::{Deserialize, Serialize};
use wb_datum::Symbol;

/// A context-free grammar. Its first rule is where parsing starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grammar {
    /// The rules.
    pub rules: Vec<Rule>,
    /// Groups of operators, from the loosest to the tightest.
    pub precedence: Vec<(Associativity, Vec<Symbol>)>,
}

/// A name for a kind of phrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The name.
    pub name: Symbol,
    /// What the phrase consists of.
    pub body: Term,
    /// What its node becomes in a shaped tree.
    pub shape: Shape,
}

/// What a rule's node becomes in a shaped tree. The lossless tree keeps every node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// `(name child ...)`.
    Named,
    /// `(child ...)`.
    Nameless,
    /// Its children take its place, except at the root.
    Spliced,
}

/// How a chain of operators with one precedence groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Associativity {
    /// `(a - b) - c`.
    Left,
    /// `a ^ (b ^ c)`.
    Right,
    /// `a < b < c` is an error.
    None,
}

/// The body of a rule, or a part of one.
///
/// A string converts to a [`Term::Name`], a tuple to a sequence and an array to a choice.
///
/// ```
/// use wb_grammar::{Term, cut};
///
/// let call = Term::from(("NAME", cut("("), Term::separated("expr", cut(",")), cut(")")));
/// let expr = Term::from(("expr", ["+", "-"], "expr")) | call | "NUMBER";
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    /// The rule with this name if there is one, or else the token.
    Name(Symbol),
    /// A token, even if a rule has the same name.
    Token(Symbol),
    /// A rule, which must exist.
    Rule(Symbol),
    /// Each in turn.
    Sequence(Vec<Term>),
    /// Any one of these.
    Choice(Vec<Term>),
    /// This, at least so many times, and at most so many if there is a limit.
    Repeat(Box<Term>, u32, Option<u32>),
    /// This, left out of the shaped tree.
    Cut(Box<Term>),
    /// This, with the children of each rule in it standing in for that rule's node.
    Splice(Box<Term>),
    /// This, binding as tightly as the named operator. Without it, an alternative binds as
    /// tightly as its last token.
    Precedence(Box<Term>, Symbol),
}

/// Leaves `term` out of the shaped tree.
pub fn cut(term: impl Into<Term>) -> Term {
    Term::Cut(Box::new(term.into()))
}

/// Puts the children of a rule in place of its node, at this one use.
pub fn splice(term: impl Into<Term>) -> Term {
    Term::Splice(Box::new(term.into()))
}

impl Term {
    /// Between `min` and `max` matches.
    pub fn repeat(self, min: u32, max: Option<u32>) -> Term {
        Term::Repeat(Box::new(self), min, max)
    }

    /// Any number of items, with a separator between each two.
    pub fn separated(item: impl Into<Term>, separator: impl Into<Term>) -> Term {
        let item = item.into();
        Term::from((item.clone(), Term::from((separator, item)).star())).optional()
    }

    /// Binds as tightly as `operator`, which need not be a token.
    pub fn precedence(self, operator: impl Into<Symbol>) -> Term {
        Term::Precedence(Box::new(self), operator.into())
    }
}

combinators!(Term);

impl From<&str> for Term {
    fn from(name: &str) -> Term {
        Term::Name(name.into())
    }
}

impl Grammar {
    /// A grammar with no rules yet.
    pub fn new() -> Grammar {
        Grammar::default()
    }

    /// Adds a rule whose node is `(name child ...)`.
    pub fn rule(self, name: impl Into<Symbol>, body: impl Into<Term>) -> Grammar {
        self.shaped(name.into(), body.into(), Shape::Named)
    }

    /// Adds a rule whose node is `(child ...)`.
    pub fn nameless(self, name: impl Into<Symbol>, body: impl Into<Term>) -> Grammar {
        self.shaped(name.into(), body.into(), Shape::Nameless)
    }

    /// Adds a rule whose children stand in for its node.
    pub fn spliced(self, name: impl Into<Symbol>, body: impl Into<Term>) -> Grammar {
        self.shaped(name.into(), body.into(), Shape::Spliced)
    }

    fn shaped(mut self, name: Symbol, body: Term, shape: Shape) -> Grammar {
        self.rules.push(Rule { name, body, shape });
        self
    }

    /// Declares space-separated operators that group to the left, and bind tighter than
    /// those declared before.
    pub fn left(self, operators: &str) -> Grammar {
        self.operators(Associativity::Left, operators)
    }

    /// Like [`Grammar::left`], for operators that group to the right.
    pub fn right(self, operators: &str) -> Grammar {
        self.operators(Associativity::Right, operators)
    }

    /// Like [`Grammar::left`], for operators that cannot be chained.
    pub fn nonassociative(self, operators: &str) -> Grammar {
        self.operators(Associativity::None, operators)
    }

    fn operators(mut self, associativity: Associativity, names: &str) -> Grammar {
        self.precedence.push((associativity, names.split_whitespace().map(Symbol::new).collect()));
        self
    }
}

/// Why a grammar describes no parser. A number is the index of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrammarError {
    /// There is nothing to start from.
    NoRules,
    /// This rule has the name of an earlier one.
    DuplicateRule(usize, Symbol),
    /// This rule uses a name that no rule has.
    UndefinedRule(usize, Symbol),
    /// This rule takes the precedence of an operator that has none.
    UndeclaredOperator(usize, Symbol),
    /// Every way to match this rule needs itself, or another such rule.
    EndlessRule(usize, Symbol),
    /// This rule has a repetition whose counts are out of order or too large.
    BadCount(usize, Symbol),
}

/// The largest count that a repetition may have.
pub(super) const MAX_COUNT: u32 = 10_000;

impl fmt::Display for GrammarError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRules => write!(f, "the grammar has no rules"),
            Self::DuplicateRule(_, name) => write!(f, "rule `{name}` is already defined"),
            Self::UndefinedRule(_, name) => write!(f, "rule `{name}` has no definition"),
            Self::UndeclaredOperator(_, name) => write!(f, "`{name}` has no declared precedence"),
            Self::EndlessRule(_, name) => write!(f, "rule `{name}` can never finish"),
            Self::BadCount(_, name) => write!(
                f,
                "a repetition in rule `{name}` needs a minimum no greater than its maximum, \
                 and neither above {MAX_COUNT}"
            ),
        }
    }
}

impl std::error::Error for GrammarError {}

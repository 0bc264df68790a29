//! A grammar without groups or repetition: the form that the tables are made from.
//!
//! The nonterminals are the grammar's rules, in order, followed by helpers that leave no node
//! in any tree. An *item* is a position in a production. Items are numbered consecutively, so
//! the item after `item` is `item + 1`.

use smallvec::SmallVec;
use wb_datum::Symbol;

use super::{Associativity, Role, TokenKind};
use crate::Interner;

/// A position in a production.
pub type Item = usize;

/// What a production is made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Element {
    Token(TokenKind),
    Nonterminal(usize),
}

/// What is at one position in a production.
#[derive(Clone)]
pub struct Position {
    pub production: usize,
    /// What comes next, unless this is the end.
    pub next: Option<Element>,
    pub role: Role,
    /// The choices that a backtracking parser of the written rule makes on reaching this
    /// point, each counted from zero in the order that it tries them.
    pub choices: SmallVec<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub struct Production {
    pub nonterminal: usize,
    pub first: Item,
    pub length: usize,
    /// An index into `Bnf::levels`.
    pub level: Option<usize>,
}

pub struct Nonterminal {
    /// The rule that this is, or that it helps.
    pub rule: usize,
    pub productions: Vec<usize>,
}

#[derive(Default)]
pub struct Bnf {
    /// The names of the tokens, less the two that have none.
    pub tokens: Interner<Symbol>,
    /// The names of the rules.
    pub rules: Interner<Symbol>,
    pub nonterminals: Vec<Nonterminal>,
    pub productions: Vec<Production>,
    pub positions: Vec<Position>,
    /// For each rule, the first item of a production that is that rule and then the end.
    pub entries: Vec<Item>,
    /// The associativity of each level of precedence, from the loosest.
    pub levels: Vec<Associativity>,
    /// The level of each operator.
    pub operators: rustc_hash::FxHashMap<Symbol, usize>,
}

impl Bnf {
    /// The number of kinds of token, named or not.
    pub fn kinds(&self) -> usize {
        self.tokens.len() + TokenKind::FIRST_NAMED
    }

    pub fn token_name(&self, kind: TokenKind) -> Option<Symbol> {
        Some(self.tokens[kind.index().checked_sub(TokenKind::FIRST_NAMED)?])
    }

    pub fn token_level(&self, kind: TokenKind) -> Option<usize> {
        self.operators.get(&self.token_name(kind)?).copied()
    }

    /// Whether `nonterminal` is one of the grammar's own rules.
    pub fn is_rule(&self, nonterminal: usize) -> bool {
        nonterminal < self.rules.len()
    }

    /// The production that `item` is in.
    pub fn production(&self, item: Item) -> &Production {
        &self.productions[self.positions[item].production]
    }

    /// The first item of each production of `nonterminal`.
    pub fn beginnings(&self, nonterminal: usize) -> impl Iterator<Item = Item> {
        self.nonterminals[nonterminal].productions.iter().map(|&p| self.productions[p].first)
    }

    /// The elements from `item` to the end of its production.
    pub fn rest(&self, item: Item) -> impl Iterator<Item = Element> {
        self.positions[item..].iter().map_while(|position| position.next)
    }
}

//! Parsers for every context-free grammar.
//!
//! A grammar is lowered to plain productions, and its LR(1) tables are filled in on demand.
//! The parser runs on a plain stack until the tables offer a choice that a few more tokens do
//! not settle. It then follows all the choices on a graph of stacks, gathering a forest, until
//! they come together again and one tree can be chosen. Deterministic grammars take linear
//! time, and the worst take cubic.

mod ambiguity;
mod analysis;
mod bnf;
mod choice;
mod closure;
mod error;
mod foresight;
mod forest;
mod grammar;
mod graph;
mod lalr;
mod lower;
mod recovery;
mod stack;
mod table;
mod tree;

use std::sync::Arc;

use wb_datum::Symbol;

pub use self::ambiguity::Ambiguity;
use self::analysis::Analysis;
pub use self::error::{Problem, SyntaxError};
use self::foresight::Foresight;
pub use self::grammar::{Associativity, Grammar, GrammarError, Rule, Shape, Term, cut, splice};
pub use self::lalr::{Lalr, LalrAction, LalrState};
use self::recovery::{Edit, Recovery};
use self::stack::{Failure, Stack};
use self::table::Table;
pub use self::tree::{Builder, Event, Phrase, Role, Tree};

/// A [`Grammar`], ready to parse. Rules are known by their index in it, so 0 is the first.
pub struct Parser {
    table: Table,
    foresight: Foresight,
    rules: Arc<[(Symbol, Shape)]>,
}

/// The number that one parser gives to a token's name. See [`Parser::kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TokenKind(u32);

impl TokenKind {
    const END: TokenKind = TokenKind(0);
    /// The kind of every token that the grammar does not mention.
    pub const UNKNOWN: TokenKind = TokenKind(1);
    const FIRST_NAMED: usize = 2;

    fn named(index: usize) -> TokenKind {
        TokenKind::from_index(index + TokenKind::FIRST_NAMED)
    }

    fn from_index(index: usize) -> TokenKind {
        TokenKind(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Parser {
    /// Checks a grammar and makes its parser.
    pub fn new(grammar: &Grammar) -> Result<Parser, GrammarError> {
        let bnf = lower::lower(grammar)?;
        let analysis = Analysis::new(&bnf);
        if let Some(rule) = analysis.endless {
            return Err(GrammarError::EndlessRule(rule, bnf.rules[rule]));
        }
        let rules = grammar.rules.iter().map(|rule| (rule.name, rule.shape)).collect();
        Ok(Parser { table: Table::new(bnf, analysis), foresight: Foresight::default(), rules })
    }

    /// The kind of the tokens with this name.
    pub fn kind(&self, name: impl Into<Symbol>) -> TokenKind {
        let index = self.table.bnf.tokens.get_index_of(&name.into());
        index.map_or(TokenKind::UNKNOWN, TokenKind::named)
    }

    /// The names of the tokens that the grammar mentions.
    pub fn token_names(&self) -> impl Iterator<Item = Symbol> {
        self.table.bnf.tokens.iter().copied()
    }

    /// The index of the rule with this name.
    pub fn rule(&self, name: impl Into<Symbol>) -> Option<usize> {
        self.table.bnf.rules.get_index_of(&name.into())
    }

    /// The name of the rule with this index.
    pub fn rule_name(&self, rule: usize) -> Symbol {
        self.rules[rule].0
    }

    /// The rules that no phrase of `start` can contain.
    pub fn unreachable_rules(&self, start: usize) -> Vec<usize> {
        self.table.analysis.unreachable_rules(&self.table.bnf, start)
    }

    /// Parses all of `tokens` as a phrase of the rule `start`, or finds the first error.
    pub fn parse(&mut self, start: usize, tokens: &[TokenKind]) -> Result<Tree, SyntaxError> {
        let tokens = [tokens, &[TokenKind::END]].concat();
        self.attempt(start, &tokens).map_err(|failure| match failure {
            Failure::Overwhelmed(token) => SyntaxError { token, problem: Problem::TooAmbiguous },
            // Looking ahead may have stopped the parse a little before the culprit.
            Failure::Rejected => {
                self.recovery(start, &tokens).next_error().expect("the tokens were rejected")
            }
        })
    }

    /// Parses all of `tokens` whatever is wrong with them, and reports each error.
    pub fn parse_recovering(
        &mut self,
        start: usize,
        tokens: &[TokenKind],
    ) -> (Tree, Vec<SyntaxError>) {
        let tokens = [tokens, &[TokenKind::END]].concat();
        let (errors, edits) = match self.attempt(start, &tokens) {
            Ok(tree) => return (tree, Vec::new()),
            Err(Failure::Rejected) => self.recovery(start, &tokens).mend(),
            Err(Failure::Overwhelmed(token)) => {
                (vec![SyntaxError { token, problem: Problem::TooAmbiguous }], None)
            }
        };
        let mended = edits.and_then(|edits| {
            let edited = edits.iter().filter_map(|&edit| match edit {
                Edit::Keep(token) | Edit::Insert(token) => Some(token),
                Edit::Skip => None,
            });
            let mut tree = self.attempt(start, &edited.collect::<Vec<_>>()).ok()?;
            tree.undo(&edits);
            Some(tree)
        });
        (mended.unwrap_or_else(|| self.bare_tree(start, tokens.len() - 1)), errors)
    }

    fn attempt(&mut self, start: usize, tokens: &[TokenKind]) -> Result<Tree, Failure> {
        let mut stack = Stack::new(self.table.start(start));
        stack.parse(&mut self.table, &mut self.foresight, tokens)?;
        // The last move takes the end of the input.
        let moves = &stack.moves[..stack.moves.len() - 1];
        let events = tree::events(&self.table.bnf, moves, tokens.len() - 1);
        Ok(Tree { events, ambiguities: stack.ambiguities, rules: self.rules.clone() })
    }

    fn recovery<'a>(&'a mut self, start: usize, tokens: &'a [TokenKind]) -> Recovery<'a> {
        let start = self.table.start(start);
        Recovery::new(&mut self.table, &mut self.foresight, start, tokens)
    }

    /// A root in which every token was skipped.
    fn bare_tree(&self, rule: usize, tokens: usize) -> Tree {
        let mut events =
            vec![Event::Open { rule: rule as u32, role: Role::Kept, end: tokens as u32 }];
        events.extend(std::iter::repeat_n(Event::Skipped, tokens).chain([Event::Close]));
        Tree { events, ambiguities: Vec::new(), rules: self.rules.clone() }
    }
}

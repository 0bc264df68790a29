//! The description of a scanner, as plain data.

use std::fmt;

use serde::{Deserialize, Serialize};
use wb_datum::{Symbol, symbol};

use super::Pattern;

/// The rules of a scanner. The longest match wins, and then the first rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lexicon {
    /// What each [`Pattern::Named`] stands for, in any order.
    pub abbreviations: Vec<(Symbol, Pattern)>,
    /// The rules, earlier ones winning ties.
    pub rules: Vec<TokenRule>,
}

impl Lexicon {
    /// A lexicon with no rules yet.
    pub fn new() -> Lexicon {
        Lexicon::default()
    }

    /// Names a pattern.
    pub fn abbreviation(mut self, name: impl Into<Symbol>, pattern: impl Into<Pattern>) -> Lexicon {
        self.abbreviations.push((name.into(), pattern.into()));
        self
    }

    /// Adds a rule.
    pub fn rule(mut self, rule: TokenRule) -> Lexicon {
        self.rules.push(rule);
        self
    }

    /// Adds a rule for a token.
    pub fn token(self, name: impl Into<Symbol>, pattern: impl Into<Pattern>) -> Lexicon {
        self.rule(TokenRule::new(name, pattern))
    }

    /// Adds a rule for text that a parser never sees, such as a comment.
    pub fn trivia(self, name: impl Into<Symbol>, pattern: impl Into<Pattern>) -> Lexicon {
        self.rule(TokenRule::new(name, pattern).trivia())
    }

    /// Adds a rule for each of the space-separated `words`, named by its own text.
    pub fn literals(self, words: &str) -> Lexicon {
        words.split_whitespace().fold(self, |lexicon, word| lexicon.token(word, word))
    }
}

/// One kind of token, and when it matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TokenRule {
    /// The name that a grammar knows the token by. Several rules may share one.
    pub name: Symbol,
    /// The lexeme, or `None` for the end of the input.
    pub pattern: Option<Pattern>,
    /// What must follow. It counts towards the longest match, but is not consumed.
    pub context: Option<Pattern>,
    /// Whether the rule applies only at the start of a line.
    pub anchored: bool,
    /// The modes that have the rule. Scanning starts in `INITIAL`.
    pub modes: Vec<Symbol>,
    /// What a match does to the mode.
    pub switch: Option<Switch>,
    /// Whether the token is kept from the parser.
    pub trivia: bool,
}

/// A change of mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Switch {
    /// Enters a mode, remembering the current one.
    Push(Symbol),
    /// Returns to the mode last remembered, if any.
    Pop,
    /// Replaces the current mode.
    Set(Symbol),
}

impl TokenRule {
    /// A rule of the initial mode.
    pub fn new(name: impl Into<Symbol>, pattern: impl Into<Pattern>) -> TokenRule {
        TokenRule { pattern: Some(pattern.into()), ..TokenRule::at_end(name) }
    }

    /// A rule of the initial mode for the end of the input.
    pub fn at_end(name: impl Into<Symbol>) -> TokenRule {
        TokenRule {
            name: name.into(),
            pattern: None,
            context: None,
            anchored: false,
            modes: vec![symbol!("INITIAL")],
            switch: None,
            trivia: false,
        }
    }

    /// Matches only before `context`.
    pub fn before(self, context: impl Into<Pattern>) -> TokenRule {
        TokenRule { context: Some(context.into()), ..self }
    }

    /// Matches only at the start of a line.
    pub fn anchored(self) -> TokenRule {
        TokenRule { anchored: true, ..self }
    }

    /// Matches only in these modes.
    pub fn in_modes(self, modes: impl IntoIterator<Item: Into<Symbol>>) -> TokenRule {
        TokenRule { modes: modes.into_iter().map(Into::into).collect(), ..self }
    }

    /// Enters `mode` after a match, until a rule pops it.
    pub fn push(self, mode: impl Into<Symbol>) -> TokenRule {
        TokenRule { switch: Some(Switch::Push(mode.into())), ..self }
    }

    /// Leaves the current mode after a match.
    pub fn pop(self) -> TokenRule {
        TokenRule { switch: Some(Switch::Pop), ..self }
    }

    /// Keeps the token from the parser.
    pub fn trivia(self) -> TokenRule {
        TokenRule { trivia: true, ..self }
    }
}

/// Why a lexicon describes no scanner.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LexiconError {
    /// No abbreviation has this name.
    UndefinedAbbreviation(Symbol),
    /// This abbreviation needs itself.
    RecursiveAbbreviation(Symbol),
    /// A rule switches to this mode, which has no rules.
    UnknownMode(Symbol),
    /// A [`Pattern::Regex`] is faulty, for this reason.
    BadRegex(String),
}

impl fmt::Display for LexiconError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UndefinedAbbreviation(name) => write!(f, "undefined abbreviation `{name}`"),
            Self::RecursiveAbbreviation(name) => write!(f, "abbreviation `{name}` uses itself"),
            Self::UnknownMode(name) => write!(f, "unknown mode `{name}`"),
            Self::BadRegex(reason) => write!(f, "bad regular expression: {reason}"),
        }
    }
}

impl std::error::Error for LexiconError {}

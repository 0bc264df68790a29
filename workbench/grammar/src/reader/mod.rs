//! Joins a scanner and a parser into the reader of a language.

mod input;
mod output;

use std::fmt;

use rustc_hash::FxHashMap;
use wb_datum::{Atom, Symbol};
use wb_syntax::{Parse, Source};

use self::input::Input;
use crate::{Grammar, GrammarError, Lexicon, LexiconError, Offside, Parser, Scanner, Shape};

/// Makes the value of a token from its text, if the text is valid.
type Conversion = Box<dyn Fn(&str) -> Option<Atom>>;

/// Reads sources into syntax objects, a lossless tree and diagnostics.
///
/// A rule gives `(name child ...)`, as the grammar shapes it. A token gives an identifier
/// spelt like its text, unless [`Reader::value`] says otherwise. If the first rule is spliced,
/// its children are the forms of the module; otherwise its node is the only form.
pub struct Reader {
    scanner: Scanner,
    parser: Parser,
    offside: Option<Offside>,
    conversions: FxHashMap<Symbol, Conversion>,
    splices_root: bool,
}

/// Why a lexicon and a grammar make no reader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReaderError {
    /// The lexicon is faulty.
    Lexicon(LexiconError),
    /// The grammar is faulty.
    Grammar(GrammarError),
    /// The grammar uses this name, which is neither a rule nor a token that it can be given.
    UnknownName(Symbol),
}

impl fmt::Display for ReaderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lexicon(error) => error.fmt(f),
            Self::Grammar(error) => error.fmt(f),
            Self::UnknownName(name) => write!(f, "`{name}` is neither a rule nor a token"),
        }
    }
}

impl std::error::Error for ReaderError {}

impl Reader {
    /// A reader for a language in which layout means nothing.
    pub fn new(lexicon: Lexicon, grammar: &Grammar) -> Result<Reader, ReaderError> {
        Reader::build(lexicon, None, grammar)
    }

    /// A reader whose grammar is also given tokens for lines and blocks.
    pub fn indented(
        lexicon: Lexicon,
        offside: Offside,
        grammar: &Grammar,
    ) -> Result<Reader, ReaderError> {
        Reader::build(lexicon, Some(offside), grammar)
    }

    fn build(
        lexicon: Lexicon,
        offside: Option<Offside>,
        grammar: &Grammar,
    ) -> Result<Reader, ReaderError> {
        let parser = Parser::new(grammar).map_err(ReaderError::Grammar)?;
        let scanned = lexicon.rules.iter().filter(|rule| !rule.trivia).map(|rule| rule.name);
        let implied = offside.iter().flat_map(|names| [names.newline, names.indent, names.dedent]);
        let given: crate::Interner<Symbol> = scanned.chain(implied).collect();
        if let Some(name) = parser.token_names().find(|name| !given.contains(name)) {
            return Err(ReaderError::UnknownName(name));
        }
        let scanner = Scanner::new(lexicon).map_err(ReaderError::Lexicon)?;
        let splices_root = grammar.rules[0].shape == Shape::Spliced;
        Ok(Reader { scanner, parser, offside, conversions: FxHashMap::default(), splices_root })
    }

    /// Makes the tokens called `name` literals. Text that `convert` refuses is an error.
    pub fn value<T: Into<Atom>>(
        mut self,
        name: impl Into<Symbol>,
        convert: impl Fn(&str) -> Option<T> + 'static,
    ) -> Reader {
        self.conversions.insert(name.into(), Box::new(move |text| convert(text).map(Into::into)));
        self
    }

    /// Names the parts of the lexicon and the grammar that can play no part in any program.
    pub fn warnings(&mut self) -> Vec<String> {
        let unmatchable = self.scanner.unmatchable_rules().into_iter().map(|rule| {
            format!("the rule for `{}` can never match", self.scanner.lexicon().rules[rule].name)
        });
        let unreachable = self.parser.unreachable_rules(0).into_iter();
        let unreachable = unreachable
            .map(|rule| format!("rule `{}` is unreachable", self.parser.rule_name(rule)));
        unmatchable.chain(unreachable).collect()
    }

    /// Reads the body of `source`. A form that holds a syntax error is left out, and an
    /// ambiguous one draws a lint.
    pub fn read(&mut self, source: &Source) -> Parse {
        let input = Input::scan(self, source);
        let (tree, errors) = self.parser.parse_recovering(0, &input.kinds);
        output::parse(self, input, &tree, &errors)
    }
}

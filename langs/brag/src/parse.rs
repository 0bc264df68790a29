//! Runs a grammar on a program's tokens.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use wb_grammar::{Grammar, Parser, SyntaxError, TokenKind, Tree};
use workbench::bridge::{self, Stx};
use workbench::editor::TokenRecord;
use workbench::runtime::{
    Bytes, Cx, Handle, List, Native, Result, Step, Value, primitives, printer,
};
use workbench::{Coordinates, Diagnostic, Span};

use crate::record::record;
use crate::tokens::{Token, Tokens, Types, srcloc};
use crate::trees::{Data, Objects, Spans};

/// A grammar as its module holds it.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    pub grammar: Grammar,
    pub indents: bool,
}

/// A grammar's parser. Its slots hold the structure types of tokens.
struct Loaded {
    parser: RefCell<Parser>,
    indents: bool,
}

impl Native for Loaded {
    fn type_name(&self) -> &'static str {
        "grammar"
    }
}

primitives! {
    pub static PARSE in "brag";

    /// The parser for a stored grammar.
    fn "%load-grammar"(cx, stored: Bytes<'v>, types: List<'v>) -> Result<Handle<'v, Loaded>> {
        let loaded = wb_lang_lex::load(stored, |Stored { grammar, indents }| {
            Some(Loaded { parser: RefCell::new(Parser::new(&grammar).ok()?), indents })
        })?;
        Ok(cx.native(loaded, &types.to_vec()))
    }

    /// Parses a list of tokens by a rule, or calls `fail` with a message and a `srcloc`.
    fn "%parse"(
        cx,
        grammar: Handle<'v, Loaded>,
        rule: usize,
        values: Value<'v>,
        source: Value<'v>,
        datum: bool,
        fail: Value<'v>,
    ) -> Result<Step<'v>> {
        let slot = |index| cx.expect(grammar.slots().at(index));
        let types = Types([slot(0)?, slot(1)?, slot(2)?, slot(3)?]);
        if let Some(editor) = TokenRecord::current(cx) {
            record(editor, cx, types, values, source);
        }
        let tokens = Tokens { types, offered: Vec::new() };
        Attempt { cx, source, fail, tokens }.run(&grammar, values, rule, datum)
    }
}

/// One call of a parser.
struct Attempt<'v> {
    cx: Cx<'v>,
    source: Value<'v>,
    fail: Value<'v>,
    tokens: Tokens<'v>,
}

impl<'v> Attempt<'v> {
    fn run(
        mut self,
        grammar: &Loaded,
        list: Value<'v>,
        rule: usize,
        datum: bool,
    ) -> Result<Step<'v>> {
        let mut parser = grammar.parser.borrow_mut();
        let count = list.items().count();
        let mut kinds = Vec::with_capacity(count);
        self.tokens.offered.reserve_exact(count);
        let note =
            |name: Option<_>| kinds.push(name.map_or(TokenKind::UNKNOWN, |it| parser.kind(it)));
        if let Err((token, fault)) = self.tokens.take(self.cx, list, grammar.indents, note) {
            return Ok(self.fail(Some(token), fault.to_string(), vec![], false));
        }
        let (tree, errors) = parser.parse_recovering(rule, &kinds);
        if errors.is_empty() || TokenRecord::current(self.cx).is_some_and(TokenRecord::is_lenient) {
            self.succeed(&tree, datum)
        } else {
            Ok(self.reject(&kinds, &errors))
        }
    }

    fn succeed(&self, tree: &Tree, datum: bool) -> Result<Step<'v>> {
        let (cx, tokens) = (self.cx, &self.tokens);
        let value = if datum {
            let mut data = Data { cx, tokens, outcome: Ok(()) };
            let value = tree.shape(&mut data);
            data.outcome.map(|()| value)?
        } else {
            let mut objects = Objects::new(cx, tokens, self.source);
            let stx = tree.shape(&mut objects);
            objects.outcome.map(|()| cx.value(Stx(stx)))?
        };
        let lints = tree.ambiguities.iter().filter_map(|ambiguity| {
            let first = tokens.at(ambiguity.tokens.clone().next()?);
            let span = self.true_span(tokens.place_of(&ambiguity.tokens), first.source)?;
            Some(ambiguity.diagnostic(span, |index| self.text(tokens.at(index))))
        });
        let lints: Vec<_> = lints.collect();
        if lints.is_empty() {
            return Ok(value.into());
        }
        let value = cx.root(value);
        Ok(bridge::with_expander(cx, move |expander| {
            expander.warnings().extend(lints);
            Ok(bridge::reply(move |cx| Ok(value.get(cx).into())))
        }))
    }

    /// Blames a token of a type that the grammar lacks, if there is one, and else the first error.
    fn reject(&self, kinds: &[TokenKind], errors: &[SyntaxError]) -> Step<'v> {
        let unknown = kinds.iter().position(|&kind| kind == TokenKind::UNKNOWN);
        let culprit = unknown.unwrap_or(errors[0].token);
        let token_at = |index: usize| self.tokens.get(index.min(kinds.len().saturating_sub(1)));
        let describe = |error: &SyntaxError| {
            error.message(self.tokens.get(error.token).map(|token| self.text(token)).as_deref())
        };
        let message = match (errors.iter().find(|error| error.token == culprit), token_at(culprit))
        {
            (Some(error), _) if unknown.is_none() => describe(error),
            (error, token) => {
                let name = token.and_then(|token| token.name(self.cx));
                let lack = name.map_or("this is not a token".into(), |name| {
                    format!("the grammar has no token `{name}`")
                });
                format!("{}; {lack}", error.map_or("syntax error".into(), describe))
            }
        };
        let others = errors.iter().filter(|error| error.token != culprit).filter_map(|error| {
            let token = token_at(error.token)?;
            Some(Diagnostic::error(self.true_span(token.place, token.source)?, describe(error)))
        });
        self.fail(token_at(culprit), message, others.collect(), culprit >= kinds.len())
    }

    fn fail(
        &self,
        token: Option<Token<'v>>,
        message: String,
        others: Vec<Diagnostic>,
        is_cut_short: bool,
    ) -> Step<'v> {
        let (cx, place) = (self.cx, token.map(|token| token.place).unwrap_or_default());
        let located = format!(
            "{}{message}",
            wb_lang_lex::prefix(cx, self.source, place.line.zip(place.column), place.position)
        );
        if let Some(span) = token.and_then(|token| self.true_span(place, token.source)) {
            let mut diagnostic = Diagnostic::error(span, message);
            (diagnostic.others, diagnostic.is_cut_short) = (others, is_cut_short);
            bridge::if_uncaught(cx, located.clone(), diagnostic);
        }
        cx.tail_call(self.fail, &[cx.string(&located), srcloc(cx, self.source, place)])
    }

    /// The span of `place` in a text that the engine has read: the parser's source, or else the
    /// one that the lexer named.
    fn true_span(&self, place: Coordinates, lexer_source: Value<'v>) -> Option<Span> {
        let spans = [self.source, lexer_source].map(|source| Spans::new(self.cx, source).of(place));
        spans.into_iter().find(|&span| !bridge::sources(self.cx).place(span).is_none())
    }

    /// How a message shows a token: by its value if it has one, and else by its type.
    fn text(&self, token: Token<'v>) -> String {
        match (token.name(self.cx), token.value(self.cx)) {
            (Some(name), value) if value.is_false() => name.to_string(),
            (_, value) => printer::text(self.cx, value, printer::Mode::Display),
        }
    }
}

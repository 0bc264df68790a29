//! The tokens that a reader gives to its parser.

use std::ops::Range;

use wb_datum::{Span, Symbol, symbol};
use wb_syntax::{Diagnostic, Source};

use super::Reader;
use crate::{Blocks, Token, TokenKind};

/// A named piece of the source. One that indentation made is empty.
#[derive(Clone, Copy)]
pub struct Lexeme {
    pub name: Symbol,
    pub span: Span,
}

pub struct Input<'s> {
    pub source: &'s Source,
    /// What the parser sees, with the kind of each.
    pub lexemes: Vec<Lexeme>,
    pub kinds: Vec<TokenKind>,
    /// The rest of the text, if the source wants a lossless tree.
    pub trivia: Vec<Lexeme>,
    /// What is wrong with the tokens themselves.
    pub faults: Vec<Diagnostic>,
}

impl<'s> Input<'s> {
    pub fn scan(reader: &mut Reader, source: &'s Source) -> Input<'s> {
        let Reader { scanner, parser, offside, .. } = reader;
        let rules = scanner.lexicon().rules.iter();
        let rules: Vec<_> =
            rules.map(|rule| (rule.name, parser.kind(rule.name), rule.trivia)).collect();
        let (lexemes, kinds, trivia, faults) = Default::default();
        let mut input = Input { source, lexemes, kinds, trivia, faults };
        let mut blocks = offside.clone().map(Blocks::new);
        for Token { rule, range } in scanner.tokens(source.body()) {
            let span = source.span(source.start() + range.start..source.start() + range.end);
            let (name, kind, is_trivia) = rule.map(|rule| rules[rule]).unwrap_or_else(|| {
                input.stray(span);
                (symbol!("Error"), TokenKind::UNKNOWN, true)
            });
            if is_trivia {
                input.trivia.extend(source.wants_tree().then_some(Lexeme { name, span }));
                continue;
            }
            if let Some(blocks) = &mut blocks {
                let column = input.column_if_first(span);
                if let Err(fault) =
                    blocks.before(name, column, |it| input.imply(it, parser.kind(it)))
                {
                    input.faults.push(Diagnostic::error(span, fault.to_string()));
                }
            }
            input.lexemes.push(Lexeme { name, span });
            input.kinds.push(kind);
        }
        blocks.iter_mut().for_each(|blocks| blocks.finish(|it| input.imply(it, parser.kind(it))));
        input
    }

    /// The offset just past the last token.
    fn end(&self) -> usize {
        self.lexemes.last().map_or(self.source.start(), |last| last.span.end as usize)
    }

    fn column_if_first(&self, span: Span) -> Option<u32> {
        let gap = &self.source.text()[self.end()..span.start as usize];
        let is_first = self.lexemes.is_empty() || gap.contains(['\n', '\r']);
        is_first.then(|| self.source.position(span.start as usize).column)
    }

    fn imply(&mut self, name: Symbol, kind: TokenKind) {
        self.lexemes.push(Lexeme { name, span: self.source.span(self.end()..self.end()) });
        self.kinds.push(kind);
    }

    /// Reports a character that starts no token, once for a run of them.
    fn stray(&mut self, span: Span) {
        match self.faults.last_mut() {
            Some(last) if last.primary.span.end == span.start => last.primary.span.end = span.end,
            _ => {
                let text = self.source.text()[span.range()].replace(char::is_control, "\u{fffd}");
                let message = format!("syntax error: no token starts with `{text}` here");
                self.faults.push(Diagnostic::error(span, message));
            }
        }
    }

    /// The text of a token, or its name if it has none.
    pub fn text(&self, index: usize) -> &str {
        let Lexeme { name, span } = self.lexemes[index];
        if span.start == span.end { name.as_str() } else { &self.source.text()[span.range()] }
    }

    /// The place of some tokens. With none, it is the point where they would have been.
    pub fn span(&self, tokens: Range<usize>) -> Span {
        let start = self.lexemes.get(tokens.start).map_or(self.end(), |it| it.span.start as usize);
        let end = self.lexemes[tokens].last().map_or(start, |last| last.span.end as usize);
        self.source.span(start..end)
    }
}

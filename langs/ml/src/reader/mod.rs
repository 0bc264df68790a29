//! Parses ml by recursive descent: whole files, and the fragments that quotations give.
//!
//! After a syntax error it goes on from the next phrase. It expands no quotation.

mod expression;
mod extend;
mod item;
mod lexer;
mod pattern;
mod recovery;

use std::ops::Range;

use lexer::{Kind, Token};
use workbench::{Checkpoint, Diagnostic, Parse, Result, Source, Span, Syntax, TreeBuilder, node};

use crate::tree::leaf;

/// Reads a module.
pub fn read_syntax(source: &Source) -> Parse {
    let mut p = Parser::new(source, Origin::From(source.span(0..0)), None);
    let (mut forms, mut diagnostics) = (Vec::new(), Vec::new());
    while p.kind() != Kind::End {
        let start = p.mark();
        match p.phrase() {
            Ok(form) => forms.extend(form),
            Err(fault) => {
                diagnostics.push(fault);
                forms.push(p.broken_phrase(start));
            }
        }
    }
    Parse { forms, diagnostics, tree: p.tree.finish() }
}

/// The length of a text up to its first `;;` that is not inside a module.
pub fn phrase_end(text: &str) -> Option<usize> {
    let mut depth = 0;
    lexer::scan(text, 0, false).find_map(|token| {
        match &text[token.range.clone()] {
            "struct" | "sig" => depth += 1,
            "begin" if depth > 0 => depth += 1,
            "end" if depth > 0 => depth -= 1,
            ";;" if depth == 0 => return Some(token.range.end),
            _ => {}
        }
        None
    })
}

/// Reads the items of a signature.
pub(crate) fn read_signature(text: &str) -> Result<Syntax> {
    Parser::new(&Source::new("", text), Origin::At(Span::NONE), None).specifications()
}

/// Reads a whole text as one expression or pattern. In a template, antiquotations hold `holes`.
pub(crate) fn read_fragment(
    text: &str,
    sort: Sort,
    origin: Origin,
    holes: Option<Sort>,
) -> Result<Syntax> {
    let source = Source::new("", text);
    let mut p = Parser::new(&source, origin, holes);
    let fragment = p.phrase_of(sort)?;
    if p.kind() == Kind::End { Ok(fragment) } else { Err(p.unexpected("the end of the text")) }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Expression,
    Pattern,
}

impl Sort {
    /// Its name in `MLast`.
    pub fn name(self) -> &'static str {
        if self == Sort::Expression { "expr" } else { "patt" }
    }
}

/// Where the nodes of a text are said to be.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// At their offsets from the start of this span.
    From(Span),
    /// All here.
    At(Span),
}

struct Parser<'s> {
    text: &'s str,
    tokens: Vec<Token>,
    next: usize,
    origin: Origin,
    /// What an antiquotation holds, where there can be one.
    holes: Option<Sort>,
    /// Whether this is within `EXTEND`, which reserves `END`.
    in_grammar: bool,
    tree: TreeBuilder<'s>,
}

/// Where a node starts.
#[derive(Clone, Copy)]
struct Mark(usize, Checkpoint);

impl<'s> Parser<'s> {
    fn new(source: &'s Source, origin: Origin, holes: Option<Sort>) -> Parser<'s> {
        let tokens = lexer::tokens(source.text(), source.start(), holes.is_some());
        let mut tree = TreeBuilder::new(source);
        tree.trivia(tokens[0].range.start);
        Parser { text: source.text(), tokens, next: 0, origin, holes, in_grammar: false, tree }
    }

    /// The kind and text of the token at `index`.
    fn token(&self, index: usize) -> (Kind, &'s str) {
        self.tokens.get(index).map_or((Kind::End, ""), |it| (it.kind, &self.text[it.range.clone()]))
    }

    fn kind(&self) -> Kind {
        self.tokens[self.next].kind
    }

    fn word(&self) -> &'s str {
        self.ahead(0)
    }

    fn ahead(&self, count: usize) -> &'s str {
        self.token(self.next + count).1
    }

    fn bump(&mut self) -> &'s str {
        let (kind, word) = self.token(self.next);
        if kind != Kind::End {
            if self.tree.is_active() {
                self.tree.token(format!("{kind:?}").as_str(), self.tokens[self.next].range.end);
                self.tree.trivia(self.tokens[self.next + 1].range.start);
            }
            self.next += 1;
        }
        word
    }

    fn eat(&mut self, word: &str) -> bool {
        self.word() == word && !self.bump().is_empty()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    /// `word`, and then what `rule` reads.
    fn after(
        &mut self,
        word: &str,
        rule: impl FnOnce(&mut Self) -> Result<Syntax>,
    ) -> Result<Syntax> {
        self.expect(word)?;
        rule(self)
    }

    /// As [`Parser::after`], or `#f` if `word` is not next.
    fn maybe(
        &mut self,
        word: &str,
        rule: impl FnOnce(&mut Self) -> Result<Syntax>,
    ) -> Result<Syntax> {
        if self.eat(word) { rule(self) } else { Ok(crate::tree::flag(false)) }
    }

    fn unexpected(&self, expected: &str) -> Diagnostic {
        let (range, word) = (self.tokens[self.next].range.clone(), self.word());
        if self.kind() == Kind::Unterminated {
            let what = match word.as_bytes()[0] {
                b'<' => "Unterminated quotation",
                b'"' | b'{' => "Syntax error: this string is not terminated",
                _ => "Syntax error: this comment is not terminated",
            };
            return Diagnostic::error(self.span(range.start..range.start + 1), what);
        }
        let found = match word.lines().next() {
            Some(line) => format!("`{}`", line.chars().take(40).collect::<String>()),
            None => "the end of the text".into(),
        };
        let message = format!("Syntax error: expected {expected}, found {found}");
        let error = Diagnostic::error(self.span(range), message);
        match recovery::absent_feature(word) {
            Some(feature) => error.note(format!("ml does not have OCaml's {feature}")),
            None => error,
        }
    }

    fn span(&self, range: Range<usize>) -> Span {
        match self.origin {
            Origin::At(span) => span,
            Origin::From(Span { source, start, .. }) => {
                Span { source, start: start + range.start as u32, end: start + range.end as u32 }
            }
        }
    }

    fn mark(&self) -> Mark {
        Mark(self.next, self.tree.checkpoint())
    }

    fn since(&self, start: Mark) -> Span {
        let from = self.tokens[start.0].range.start;
        self.span(from..self.tokens[self.next.saturating_sub(1)].range.end.max(from))
    }

    fn node(&mut self, start: Mark, tag: &str, parts: impl IntoIterator<Item = Syntax>) -> Syntax {
        self.tree.node(start.1, tag);
        node(tag, self.since(start), parts)
    }

    /// Takes the next token as a node of its own.
    fn leaf(&mut self, tag: &str) -> Syntax {
        let (start, word) = (self.mark(), self.bump());
        leaf(tag, self.since(start), word)
    }

    fn identifier(&mut self, kind: Kind, expected: &str) -> Result<Syntax> {
        if self.kind() != kind {
            return Err(self.unexpected(expected));
        }
        let (start, word) = (self.mark(), self.bump());
        Ok(Syntax::identifier(word).at(self.since(start)))
    }

    /// One or more of `item`.
    fn separated(
        &mut self,
        separator: &str,
        mut item: impl FnMut(&mut Self) -> Result<Syntax>,
    ) -> Result<Vec<Syntax>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Items with semicolons between or after them, and then `closer`.
    fn until(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Result<Syntax>,
    ) -> Result<Vec<Syntax>> {
        let mut items = Vec::new();
        while self.word() != closer {
            items.push(item(self)?);
            if !self.eat(";") {
                break;
            }
        }
        self.expect(closer).map(|()| items)
    }

    fn phrase_of(&mut self, sort: Sort) -> Result<Syntax> {
        if sort == Sort::Expression { self.sequence() } else { self.pattern() }
    }
}

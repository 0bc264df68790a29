//! The tokens and phrases of a file, from whatever its reader leaves behind.
//!
//! A reader in Rust gives a lossless tree. One in a source file gives only syntax objects, so
//! the scanners and parsers that it uses keep a [`TokenRecord`] of what passes through them.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use rustc_hash::FxHashSet;
use wb_runtime::Cx;
use wb_syntax::{Atom, Parse, Source, SourceId, Sources, Span, Symbol, Syntax, Tree, sexp, symbol};

use crate::loader::lang_line;

/// What the reader saw in a file.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Its tokens, in order, as far as they are known.
    pub tokens: Vec<Token>,
    /// The names and literals in its syntax objects, in order, with the kinds that they would
    /// have in an s-expression.
    pub atoms: Vec<Token>,
    /// Its compound phrases.
    pub phrases: Vec<Range<usize>>,
    /// Whether it is made of s-expressions, in which any name at all can be written.
    pub has_s_expressions: bool,
    /// Whether the reader gave no syntax at all, for all its leniency.
    pub has_failed: bool,
    /// Whether a syntax error ended an [inquiry](super::Inquiry) that wanted only diagnostics.
    pub is_unfinished: bool,
}

/// A piece of a file.
#[derive(Clone, Debug)]
pub struct Token {
    /// Its bytes.
    pub range: Range<usize>,
    /// What the language calls it, unless only a scanner saw it.
    pub kind: Option<Symbol>,
    /// Whether it is known that the parser passed it over.
    pub is_skipped: bool,
}

/// Takes the tokens of the file that an editor is having read.
#[derive(Default)]
pub struct TokenRecord {
    source: Cell<Option<SourceId>>,
    is_lenient: Cell<bool>,
    has_s_expressions: Cell<bool>,
    scanned: RefCell<Vec<Range<usize>>>,
    parsed: RefCell<Vec<(Span, Symbol, bool)>>,
}

impl TokenRecord {
    /// The record, while a file is being read for an editor.
    #[inline]
    pub fn current(cx: Cx<'_>) -> Option<&TokenRecord> {
        cx.existing_state::<TokenRecord>().filter(|record| record.source.get().is_some())
    }

    /// The record, while `source` is being read for an editor.
    #[inline]
    pub fn of(cx: Cx<'_>, source: Option<SourceId>) -> Option<&TokenRecord> {
        source.and_then(|_| TokenRecord::current(cx)).filter(|it| it.source.get() == source)
    }

    /// Whether the file's errors are known already. A scanner or a parser should then go on past
    /// them in silence, and give what it can.
    pub fn is_lenient(&self) -> bool {
        self.is_lenient.get()
    }

    /// Records that a scanner matched these bytes of the file.
    pub fn scanned(&self, range: Range<usize>) {
        self.scanned.borrow_mut().push(range);
    }

    /// Records that a parser was given a token of this `kind`, whose place may be unknown.
    pub fn parsed(&self, span: Span, kind: Symbol, is_skipped: bool) {
        self.parsed.borrow_mut().push((span, kind, is_skipped));
    }

    /// Records that the s-expression reader is at work on the file.
    pub(crate) fn read_s_expression(&self) {
        self.has_s_expressions.set(true);
    }

    pub(super) fn start(&self, source: SourceId, is_lenient: bool) {
        self.source.set(Some(source));
        self.is_lenient.set(is_lenient);
        self.has_s_expressions.set(false);
        self.scanned.take();
        self.parsed.take();
    }

    pub(super) fn finish(
        &self,
        source: &Source,
        parse: Option<&Parse>,
        sources: &Sources,
    ) -> Reading {
        self.source.set(None);
        let place = |span| {
            let span = Some(sources.place(span)).filter(|span| span.source == source.id())?;
            Some(span.range())
                .filter(|it| source.text().get(it.clone()).is_some_and(|it| !it.is_empty()))
        };
        let mut reading = Reading {
            tokens: self.take_tokens(source, place),
            has_s_expressions: self.has_s_expressions.get(),
            has_failed: parse.is_none(),
            ..Reading::default()
        };
        for stx in parse.iter().flat_map(|parse| &parse.forms).flat_map(Syntax::descendants) {
            match (place(stx.span()), stx.as_atom()) {
                (Some(range), Some(atom)) => {
                    reading.add_atom(atom, &source.text()[range.clone()], range)
                }
                (range, _) => reading.phrases.extend(range),
            }
        }
        reading.atoms.sort_unstable_by_key(|atom| atom.range.start);
        let line = lang_line::find(source.text()).map(|line| line.start..line.name.end);
        match parse.and_then(|parse| parse.tree.as_ref()) {
            Some(tree) => reading.add_tree(tree),
            None if reading.tokens.is_empty() => {
                reading.guess_tokens(&source.starting_at(line.as_ref().map_or(0, |it| it.end)));
            }
            None => {}
        }
        reading.mark_header(line);
        reading
    }

    /// The parser's tokens, and the lexemes between them.
    fn take_tokens(
        &self,
        source: &Source,
        place: impl Fn(Span) -> Option<Range<usize>>,
    ) -> Vec<Token> {
        let (mut tokens, mut kinds) = (Vec::new(), FxHashSet::default());
        for (span, kind, is_skipped) in self.parsed.take() {
            match place(span) {
                Some(range) => tokens.push(Token { range, kind: Some(kind), is_skipped }),
                None => _ = kinds.insert(kind.as_str()),
            }
        }
        let is_skipped = !tokens.is_empty() && kinds.is_empty();
        tokens.extend(self.scanned.take().into_iter().filter_map(|range| {
            // A token that has no place is still known if it is named after its text.
            let text = source.text().get(range.clone()).filter(|text| !text.is_empty())?;
            let kind = kinds.get(text).or_else(|| kinds.get(text.to_uppercase().as_str()));
            Some(Token { range, kind: kind.map(|&kind| kind.into()), is_skipped })
        }));
        tokens.sort_by_key(|token| token.range.start);
        tokens.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        tokens
    }
}

impl Token {
    fn new(range: Range<usize>, kind: Symbol) -> Token {
        Token { range, kind: Some(kind), is_skipped: false }
    }
}

impl Reading {
    /// The name of a grammar's rule has the place of its whole phrase, and is left out.
    fn add_atom(&mut self, atom: &Atom, text: &str, range: Range<usize>) {
        let kind = match atom {
            Atom::Symbol(name) if name.as_str().eq_ignore_ascii_case(text) => symbol!("Symbol"),
            Atom::String(content) if **content == *text => symbol!("Symbol"),
            Atom::String(_) | Atom::Bytes(_) => symbol!("String"),
            Atom::Char(_) if text.chars().count() > 1 => symbol!("Character"),
            Atom::Number(_) => symbol!("Number"),
            Atom::Bool(_) => symbol!("Boolean"),
            Atom::Keyword(_) => symbol!("Keyword"),
            Atom::Regexp(_) => symbol!("Regexp"),
            _ => return,
        };
        self.atoms.push(Token::new(range, kind));
    }

    fn add_tree(&mut self, tree: &Tree) {
        for element in tree.elements().skip(1).filter(|it| it.kind != symbol!("Whitespace")) {
            self.has_s_expressions |= element.kind == symbol!("Symbol");
            match element.text {
                Some(_) => self.tokens.push(Token::new(element.range, element.kind)),
                None => self.phrases.push(element.range),
            }
        }
    }

    /// Reads s-expressions if the reader did, less the tokens that its syntax contradicts, as a
    /// readtable can. If it left no trace at all, their literals are the best guess.
    fn guess_tokens(&mut self, source: &Source) {
        if !self.has_s_expressions && !self.atoms.is_empty() {
            return;
        }
        let mut guess = Reading::default();
        sexp::read(source).tree.iter().for_each(|tree| guess.add_tree(tree));
        let literals = [Some(symbol!("Number")), Some(symbol!("String"))];
        guess.tokens.retain(|token| {
            let next =
                self.atoms.get(self.atoms.partition_point(|it| it.range.end <= token.range.start));
            let agrees =
                next.is_none_or(|it| it.range == token.range || it.range.start >= token.range.end);
            agrees && (self.has_s_expressions || literals.contains(&token.kind))
        });
        self.tokens = guess.tokens;
    }

    /// Makes a `Lang` token of the `#lang` line, and a comment of what precedes it.
    fn mark_header(&mut self, line: Option<Range<usize>>) {
        self.tokens.retain(|token| token.kind != Some(symbol!("Lang")));
        if let Some(line) = line {
            let comment = Token::new(0..line.start, symbol!("Comment"));
            let header = [comment, Token::new(line, symbol!("Lang"))];
            self.tokens.splice(..0, header.into_iter().filter(|it| !it.range.is_empty()));
        }
    }
}

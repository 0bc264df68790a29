//! The plumbing of a recursive-descent reader over a `logos` lexer.

use std::fmt::Debug;

use logos::Logos;
use wb_datum::{Atom, Span};

use super::{Checkpoint, Parse, TreeBuilder};
use crate::{Diagnostic, Source, Syntax, deep};

/// A cursor over tokens that keeps the lossless tree and the diagnostics as it goes.
///
/// Whatever the lexer skips becomes trivia, and a token's kind is named as `Debug` shows it.
///
/// ```
/// use wb_syntax::{Diagnostic, Parser, Source, Syntax};
///
/// #[derive(logos::Logos, Clone, Copy, Debug, PartialEq)]
/// #[logos(skip r"\s+")]
/// enum Token {
///     #[regex("[a-z]+")]
///     Name,
///     #[token("+")]
///     Plus,
///     #[token(";")]
///     Semicolon,
/// }
///
/// fn sum(p: &mut Parser<Token>) -> Result<Syntax, Diagnostic> {
///     let start = p.mark();
///     let mut left = p.expect(Token::Name, "a name")?.identifier();
///     while let Some(plus) = p.eat(Token::Plus) {
///         let right = p.expect(Token::Name, "a name")?.identifier();
///         left = p.node(start, "Sum", Syntax::list([plus.identifier(), left, right]));
///     }
///     Ok(left)
/// }
///
/// let source = Source::new("sums", "a + b + c; + d; e");
/// let parse = Parser::new(&source).separated(Token::Semicolon, "`;`", sum);
/// assert_eq!(
///     parse.dump(),
///     "(+ (+ a b) c)\ne\nerror 11..12: syntax error: expected a name, found `+`\n"
/// );
/// ```
pub struct Parser<'s, T: Logos<'s>> {
    source: &'s Source,
    lexer: logos::Lexer<'s, T>,
    /// The next token. It is absent at the end, and for text that the lexer refused.
    token: Option<T>,
    next: Lexeme<'s>,
    previous: Span,
    tree: TreeBuilder<'s>,
    diagnostics: Vec<Diagnostic>,
}

/// The text and place of a token.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lexeme<'s> {
    /// The token as it was written.
    pub text: &'s str,
    /// Where it was written.
    pub span: Span,
}

impl Lexeme<'_> {
    /// The identifier that this spells.
    pub fn identifier(self) -> Syntax {
        Syntax::identifier(self.text).read_at(self.span)
    }

    /// A literal that was written here.
    pub fn literal(self, atom: Atom) -> Syntax {
        Syntax::atom(atom).read_at(self.span)
    }
}

/// Where a phrase starts, for [`Parser::node`].
#[derive(Clone, Copy, Debug)]
pub struct Mark(Span, Checkpoint);

impl<'s, T> Parser<'s, T>
where
    T: Logos<'s, Source = str, Extras: Default> + Copy + PartialEq + Debug,
{
    /// A parser at the first token of the body.
    pub fn new(source: &'s Source) -> Parser<'s, T> {
        let mut parser = Parser {
            source,
            lexer: T::lexer(source.text()),
            token: None,
            next: Lexeme { text: "", span: source.span(source.start()..source.start()) },
            previous: Span::NONE,
            tree: TreeBuilder::new(source),
            diagnostics: Vec::new(),
        };
        parser.lexer.bump(source.start());
        parser.bump();
        parser
    }

    /// The next token, unless the text has ended or holds no token here.
    pub fn peek(&self) -> Option<T> {
        self.token
    }

    /// The text and place of the next token.
    pub fn upcoming(&self) -> Lexeme<'s> {
        self.next
    }

    /// Whether the next token is `token`.
    pub fn at(&self, token: T) -> bool {
        self.token == Some(token)
    }

    /// Whether only trivia remain.
    pub fn at_end(&self) -> bool {
        self.next.text.is_empty()
    }

    /// Takes the next token, whatever it is.
    pub fn bump(&mut self) -> Lexeme<'s> {
        let taken = self.next;
        if self.tree.is_active() {
            let kind = self.token.map_or("Error".into(), |token| format!("{token:?}"));
            self.tree.token(kind.as_str(), taken.span.end as usize);
        }
        let token = self.lexer.next();
        // The end is placed just after the last token, where the missing text belongs.
        let end = taken.span.end as usize;
        let range = if token.is_some() { self.lexer.span() } else { end..end };
        self.next =
            Lexeme { text: &self.source.text()[range.clone()], span: self.source.span(range) };
        (self.token, self.previous) = (token.and_then(Result::ok), taken.span);
        self.tree.trivia(self.next.span.start as usize);
        taken
    }

    /// Takes the next token if it is `token`.
    pub fn eat(&mut self, token: T) -> Option<Lexeme<'s>> {
        self.at(token).then(|| self.bump())
    }

    /// Takes the next token, which must be `token`. The error calls it `expected`.
    pub fn expect(&mut self, token: T, expected: &str) -> Result<Lexeme<'s>, Diagnostic> {
        self.eat(token).ok_or_else(|| self.unexpected(expected))
    }

    /// The error for finding the next token in place of what was `expected`.
    pub fn unexpected(&self, expected: &str) -> Diagnostic {
        let found = match self.next.text.lines().next() {
            Some(text) => format!("`{}`", text.chars().take(40).collect::<String>()),
            None => "the end of the file".into(),
        };
        let message = format!("syntax error: expected {expected}, found {found}");
        Diagnostic::error(self.next.span, message).caption(format!("expected {expected}"))
    }

    /// Notes that a phrase starts at the next token.
    pub fn mark(&self) -> Mark {
        Mark(self.next.span, self.tree.checkpoint())
    }

    /// Ends the phrase that began at `start`: makes it a node of the tree, and gives its
    /// place to `syntax`. Using a mark again nests phrases to the left.
    pub fn node(&mut self, start: Mark, kind: &str, syntax: Syntax) -> Syntax {
        self.tree.node(start.1, kind);
        syntax.read_at(start.0.to(self.previous))
    }

    /// Runs a rule that can lead back to itself, on more stack if little is left.
    pub fn nested<R>(&mut self, rule: impl FnOnce(&mut Self) -> R) -> R {
        deep(|| rule(self))
    }

    /// Records a fault and goes on.
    pub fn report(&mut self, fault: Diagnostic) {
        self.diagnostics.push(fault);
    }

    /// Records a fault, and skips to the next token at which reading can `resume`.
    pub fn recover(&mut self, fault: Diagnostic, resume: impl Fn(T) -> bool) {
        self.report(fault);
        let start = self.tree.checkpoint();
        while !self.at_end() && !self.token.is_some_and(&resume) {
            self.bump();
        }
        self.tree.node(start, "Error");
    }

    /// Reads the whole body as items with a `separator` between them, and perhaps after the
    /// last. A fault skips to the next separator, which messages call `name`.
    pub fn separated(
        mut self,
        separator: T,
        name: &str,
        mut item: impl FnMut(&mut Self) -> Result<Syntax, Diagnostic>,
    ) -> Parse {
        let mut forms = Vec::new();
        while !self.at_end() {
            match item(&mut self) {
                Ok(form) if self.at(separator) || self.at_end() => forms.push(form),
                Ok(_) => self.recover(self.unexpected(name), |token| token == separator),
                Err(fault) => self.recover(fault, |token| token == separator),
            }
            self.eat(separator);
        }
        self.finish(forms)
    }

    /// The result of the reader.
    pub fn finish(self, forms: Vec<Syntax>) -> Parse {
        Parse { forms, diagnostics: self.diagnostics, tree: self.tree.finish() }
    }
}

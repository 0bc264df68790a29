//! Parses minic into [nodes](workbench::node), such as `(#:if test yes no)`.
//!
//! A macro's body is read as a template: `$$$p` is `(#:pasted $$$p)`, and `...` follows what it
//! repeats. An absent part is `#f`. Nothing here knows a type, or what a variable is.

mod declaration;
mod entry;
mod expression;
mod lexer;
mod macros;
mod statement;

use workbench::{Atom, Diagnostic, Lexeme, Mark, Parse, Parser, Source, Span, Syntax, node};

pub use entry::entries;
pub(crate) use expression::{ASSIGNMENT, COMMA, CONDITIONAL, precedence};
use lexer::Token;
use macros::{Body, Kinds};

type Phrase<T = Syntax> = Result<T, Diagnostic>;

/// Reads a module. After a syntax error it goes on from the next statement or declaration.
pub fn read_syntax(source: &Source) -> Parse {
    let mut reader = Reader::new(source, Kinds::default());
    let mut forms = Vec::new();
    while !reader.parser.at_end() {
        if reader.eat(";").is_some() {
            continue;
        }
        match if reader.at("$$[") { reader.definition() } else { reader.declaration() } {
            Ok(form) => forms.push(form),
            Err(fault) => {
                reader.recover(fault);
                reader.eat("}");
            }
        }
    }
    reader.parser.finish(forms).abridged()
}

struct Reader<'s> {
    parser: Parser<'s, Token>,
    text: &'s str,
    /// The end of the line of the last fault. Others before there probably follow from it.
    quiet_until: usize,
    macros: Kinds,
    /// What is known of the macro that is being defined.
    body: Option<Body<'s>>,
    /// How many uses of macros enclose the next token.
    open_uses: usize,
}

impl<'s> Reader<'s> {
    fn new(source: &'s Source, macros: Kinds) -> Reader<'s> {
        let (parser, text) = (Parser::new(source), source.text());
        Reader { parser, text, quiet_until: 0, macros, body: None, open_uses: 0 }
    }

    fn word(&self) -> &'s str {
        self.parser.upcoming().text
    }

    fn at(&self, word: &str) -> bool {
        self.word() == word
    }

    fn eat(&mut self, word: &str) -> Option<Lexeme<'s>> {
        self.at(word).then(|| self.parser.bump())
    }

    fn expect(&mut self, word: &str) -> Phrase<Lexeme<'s>> {
        self.eat(word).ok_or_else(|| self.parser.unexpected(&format!("`{word}`")))
    }

    fn node(&mut self, start: Mark, kind: &str, parts: impl IntoIterator<Item = Syntax>) -> Syntax {
        self.parser.node(start, kind, node(kind, Span::NONE, parts))
    }

    /// Reads items up to and including `close`.
    fn separated(
        &mut self,
        separator: &str,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Phrase,
    ) -> Phrase<Vec<Syntax>> {
        let mut items = Vec::new();
        if !self.at(close) {
            items.push(item(self)?);
            while self.eat(separator).is_some() {
                items.push(item(self)?);
            }
        }
        self.expect(close)?;
        Ok(items)
    }

    fn report(&mut self, fault: Diagnostic) {
        let (at, next) = (fault.primary.span, self.parser.upcoming());
        let start = at.start as usize;
        if start < self.quiet_until {
            return;
        }
        self.quiet_until = self.text[start..].find('\n').map_or(self.text.len(), |n| start + n) + 1;
        self.parser.report(match self.parser.peek().filter(|_| at == next.span) {
            Some(Token::Absent) if next.text.starts_with('#') => {
                Diagnostic::error(at, "syntax error: minic has no preprocessor")
                    .help("define a macro with `$$[Expr]` or `$$[Stmt]`")
            }
            Some(Token::Absent) => {
                Diagnostic::error(at, format!("syntax error: minic has no `{}`", next.text))
            }
            Some(Token::Unclosed) => {
                let opening = Span { end: at.start + 2, ..at };
                Diagnostic::error(opening, "syntax error: this comment is never closed")
            }
            _ => fault,
        });
    }

    /// Reports a fault, and skips past a `;` or a whole block, or up to the enclosing `}`.
    fn recover(&mut self, fault: Diagnostic) {
        self.report(fault);
        let mut depth = 0;
        while !(self.parser.at_end() || depth == 0 && self.at("}")) {
            match self.parser.bump().text {
                "{" => depth += 1,
                "}" if depth > 1 => depth -= 1,
                "}" => return,
                ";" if depth == 0 => return,
                _ => {}
            }
        }
    }
}

fn absent() -> Syntax {
    Syntax::atom(Atom::Bool(false))
}

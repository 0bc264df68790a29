//! Definitions and uses of macros. An argument is read by its own shape, so that one of the
//! wrong kind is a kind mismatch later and no syntax error.

use rustc_hash::FxHashMap;
use workbench::{Diagnostic, Lexeme, Operators, Span, Symbol, Syntax, deep};

use super::expression::COMMA;
use super::{Phrase, Reader, Token, absent};

/// The kind of a macro or a parameter that is not in scope.
pub(super) const UNKNOWN: &str = "";

/// The kind of each macro in scope, which decides where a use of it ends.
#[derive(Default)]
pub(super) struct Kinds {
    by_name: FxHashMap<&'static str, Vec<&'static str>>,
    in_order: Vec<&'static str>,
}

impl Kinds {
    fn push(&mut self, name: &str, kind: &str) {
        let [name, kind] = [name, kind].map(|text| Symbol::new(text).as_str());
        self.by_name.entry(name).or_default().push(kind);
        self.in_order.push(name);
    }

    pub fn len(&self) -> usize {
        self.in_order.len()
    }

    pub fn truncate(&mut self, len: usize) {
        for name in self.in_order.drain(len..) {
            self.by_name.entry(name).or_default().pop();
        }
    }
}

/// The macro that is being defined.
#[derive(Default)]
pub(super) struct Body<'s> {
    kinds: FxHashMap<&'s str, &'s str>,
    repeated: Option<Lexeme<'s>>,
    /// The mentions of the repeated parameter that no `...` has claimed yet.
    unclaimed: Vec<Span>,
    last_ellipsis: Span,
}

impl<'s> Reader<'s> {
    /// The kind of the macro or parameter that the next token names, if it names one.
    pub(super) fn upcoming_kind(&self) -> Option<&'s str> {
        let name = self.word().trim_start_matches('$');
        let kind = match self.parser.peek()? {
            Token::Parameter => self.body.as_ref().and_then(|body| body.kinds.get(name)),
            Token::Macro => self.macros.by_name.get(name).and_then(|kinds| kinds.last()),
            _ => return None,
        };
        Some(kind.unwrap_or(&UNKNOWN))
    }

    /// `(#:macro kind name (parameter ...) body)`
    pub(super) fn definition(&mut self) -> Phrase {
        let (start, opening) = (self.start(), self.parser.bump());
        if self.body.is_some() || self.open_uses > 0 {
            let message = "syntax error: a macro cannot be defined in another's body or arguments";
            return Err(Diagnostic::error(opening.span, message));
        }
        let kind = self.eat("Expr").or_else(|| self.eat("Stmt"));
        let kind = kind.ok_or_else(|| self.parser.unexpected("`Expr` or `Stmt`"))?;
        self.expect("]")?;
        let name = self.parser.expect(Token::Name, "a name")?;
        self.expect("(")?;
        let mut body = Body::default();
        let parameters = Syntax::list(self.separated("$", ")", |it| it.parameter(&mut body))?);
        self.body = Some(body);
        let template = match kind.text {
            "Stmt" => self.statement(),
            _ => self.operation(COMMA).inspect(|_| _ = self.eat(";")),
        };
        let body = self.body.take().unwrap_or_default();
        self.macros.push(name.text, kind.text);
        let parts = [kind.identifier(), name.identifier(), parameters, template?];
        if let Some(&mention) = body.unclaimed.first() {
            self.bad_repetition(mention, "a repeated parameter must be under `...`");
        }
        Ok(self.node(start, "macro", parts))
    }

    /// `(#:parameter kind type name repeats)`
    fn parameter(&mut self, body: &mut Body<'s>) -> Phrase {
        let start = self.start();
        if !matches!(self.word(), "Expr" | "IntegerLiteral" | "Ident" | "Decl" | "Stmt") {
            return Err(self
                .parser
                .unexpected("`Expr`, `IntegerLiteral`, `Ident`, `Decl` or `Stmt`"));
        }
        let kind = self.parser.bump();
        let declared = match kind.text {
            "Stmt" => absent(),
            _ => self.expect("[").and_then(|_| self.type_name("]"))?,
        };
        let name = self.parser.expect(Token::Name, "a name")?;
        let ellipsis = self.eat("...");
        if let Some(earlier) = body.repeated {
            self.bad_repetition(earlier.span, "only the last parameter can repeat");
        }
        body.kinds.insert(name.text, kind.text);
        body.repeated = ellipsis.map(|_| name);
        let repeats = ellipsis.map_or_else(absent, Lexeme::identifier);
        Ok(self.node(start, "parameter", [kind.identifier(), declared, name.identifier(), repeats]))
    }

    /// `(#:pasted $$$name)`
    pub(super) fn pasted(&mut self) -> Syntax {
        let (start, mention) = (self.start(), self.parser.bump());
        if let Some(body) = &mut self.body
            && body.repeated.is_some_and(|name| name.text == &mention.text["$$$".len()..])
        {
            body.unclaimed.push(mention.span);
        }
        self.node(start, "pasted", [mention.identifier()])
    }

    /// Reads any `...` after `phrase`, and gives it if that can be repeated.
    pub(super) fn ellipsis(&mut self, phrase: &Syntax) -> Option<Syntax> {
        let (ellipsis, start) = (self.eat("...")?, phrase.span().start);
        let (mut is_nested, mut has_mention) = (false, false);
        if let Some(body) = &mut self.body {
            let before = body.unclaimed.partition_point(|mention| mention.start < start);
            has_mention = body.unclaimed.drain(before..).len() > 0;
            is_nested = std::mem::replace(&mut body.last_ellipsis, ellipsis.span).start > start;
        }
        let reason = match phrase.tag() {
            _ if is_nested => "one `...` cannot be under another",
            _ if !has_mention => "no repeated parameter is under this `...`",
            "declaration" | "function" => "a declaration cannot be repeated",
            _ => return Some(ellipsis.identifier()),
        };
        self.bad_repetition(ellipsis.span, reason);
        None
    }

    fn bad_repetition(&mut self, at: Span, reason: &str) {
        self.report(Diagnostic::error(at, format!("bad repetition: {reason}")));
    }

    /// `(#:use name (argument ...) spread)`, where `spread` is a last argument and its `...`.
    pub(super) fn usage(&mut self) -> Phrase {
        let (start, Lexeme { text, span }) = (self.start(), self.parser.bump());
        let name = Lexeme { text: &text[1..], span: Span { start: span.start + 1, ..span } };
        self.expect("(")?;
        let mut ellipsis: Option<Syntax> = None;
        self.open_uses += 1;
        let arguments = self.separated("$", ")", |it| {
            if let Some(earlier) = &ellipsis {
                it.bad_repetition(earlier.span(), "only the last argument can be repeated");
            }
            let argument = deep(|| it.argument())?;
            ellipsis = it.ellipsis(&argument);
            Ok(argument)
        });
        self.open_uses -= 1;
        let mut arguments = arguments?;
        let spread = ellipsis.and_then(|ellipsis| Some(Syntax::list([arguments.pop()?, ellipsis])));
        let parts = [name.identifier(), Syntax::list(arguments), spread.unwrap_or_else(absent)];
        Ok(self.node(start, "use", parts))
    }

    /// An expression, a declaration or `(#:statement statement)`. A declaration with a `;` is
    /// none of them.
    fn argument(&mut self) -> Phrase {
        let start = self.start();
        if self.parser.at(Token::Type) {
            let declaration = self.bare_declaration()?;
            let is_ended = self.eat(";").is_some();
            return Ok(if is_ended { self.node(start, "ended", []) } else { declaration });
        }
        let statement = if self.starts_statement() {
            self.statement()?
        } else {
            let value = self.operation(COMMA)?;
            if self.eat(";").is_none() {
                return Ok(value);
            }
            self.node(start, "evaluate", [value])
        };
        Ok(self.node(start, "statement", [statement]))
    }
}

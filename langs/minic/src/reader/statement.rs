//! Statements and blocks.

use workbench::{Operators, Syntax, deep};

use super::expression::{COMMA, CONDITIONAL};
use super::macros::UNKNOWN;
use super::{Phrase, Reader, Token, absent};

impl Reader<'_> {
    pub(super) fn block(&mut self) -> Phrase {
        let (start, open) = (self.start(), self.expect("{")?);
        let (mut items, outer) = (Vec::new(), self.macros.len());
        while !self.at("}") && !self.parser.at_end() {
            match deep(|| self.item()) {
                Ok(item) => {
                    let ellipsis = self.ellipsis(&item);
                    items.extend([item].into_iter().chain(ellipsis));
                }
                Err(fault) => self.recover(fault),
            }
        }
        self.macros.truncate(outer);
        if let Err(fault) = self.expect("}") {
            self.report(fault.label(open.span, "this is never closed"));
        }
        Ok(self.node(start, "block", items))
    }

    pub(super) fn item(&mut self) -> Phrase {
        match self.parser.peek() {
            Some(Token::Type) => self.declaration(),
            _ if self.at("$$[") => self.definition(),
            _ => self.statement(),
        }
    }

    /// Whether the next token starts a statement that is not an expression.
    pub(super) fn starts_statement(&self) -> bool {
        matches!(self.word(), "{" | ";")
            || self.parser.at(Token::Keyword) && !self.at("sizeof")
            || self.upcoming_kind() == Some("Stmt")
    }

    pub(super) fn statement(&mut self) -> Phrase {
        let start = self.start();
        if self.at("{") {
            return self.block();
        }
        if self.upcoming_kind() == Some("Stmt") {
            let pasted = if self.parser.at(Token::Macro) { self.usage()? } else { self.pasted() };
            self.eat(";");
            return Ok(pasted);
        }
        if self.at("else") || self.parser.at(Token::Type) || self.at("$$[") {
            return Err(self.parser.unexpected("a statement"));
        }
        if self.at(";") || !self.starts_statement() {
            return self.evaluation();
        }
        let keyword = self.parser.bump().text;
        let parts = deep(|| self.after(keyword))?;
        Ok(self.node(start, keyword, parts))
    }

    /// An expression, or nothing, and a `;`.
    fn evaluation(&mut self) -> Phrase {
        let start = self.start();
        let is_unknown = self.upcoming_kind() == Some(UNKNOWN);
        let value = if self.at(";") { absent() } else { self.operation(COMMA)? };
        // An unknown name may have been meant for a statement, and is the better error.
        if self.eat(";").is_none() && !is_unknown {
            return Err(self.parser.unexpected("`;`"));
        }
        Ok(self.node(start, "evaluate", [value]))
    }

    /// The parts of the statement that `keyword` starts.
    fn after(&mut self, keyword: &str) -> Phrase<Vec<Syntax>> {
        Ok(match keyword {
            "if" => {
                let (test, yes) = (self.condition()?, self.statement()?);
                let no = if self.eat("else").is_some() { self.statement()? } else { absent() };
                vec![test, yes, no]
            }
            "while" | "switch" => vec![self.condition()?, self.statement()?],
            "do" => {
                let body = self.statement()?;
                self.expect("while")?;
                let test = self.condition()?;
                self.expect(";")?;
                vec![body, test]
            }
            "for" => {
                self.expect("(")?;
                let first = match self.parser.peek() {
                    Some(Token::Type) => self.declaration()?,
                    _ if self.eat(";").is_some() => absent(),
                    _ => self.evaluation()?,
                };
                vec![first, self.optional(";")?, self.optional(")")?, self.statement()?]
            }
            "case" | "default" => {
                let value = (keyword == "case").then(|| self.operation(CONDITIONAL)).transpose()?;
                self.expect(":")?;
                value.into_iter().chain([self.statement()?]).collect()
            }
            "return" => vec![self.optional(";")?],
            _ => self.expect(";").map(|_| Vec::new())?,
        })
    }

    fn condition(&mut self) -> Phrase {
        self.expect("(")?;
        let test = self.operation(COMMA)?;
        self.expect(")")?;
        Ok(test)
    }

    fn optional(&mut self, close: &str) -> Phrase {
        let value = if self.at(close) { absent() } else { self.operation(COMMA)? };
        self.expect(close)?;
        Ok(value)
    }
}

//! Declarations. A declarator nests as C writes it: `*a[3]` is `(#:pointer (#:array a 3))`.

use workbench::{Operators, Syntax, deep};

use super::expression::{ASSIGNMENT, CONDITIONAL};
use super::{Phrase, Reader, Token, absent};

impl Reader<'_> {
    /// A declaration with its `;`, or the definition of a function.
    pub(super) fn declaration(&mut self) -> Phrase {
        let declaration = self.bare_declaration()?;
        if declaration.tag() != "function" {
            self.expect(";")?;
        }
        Ok(declaration)
    }

    /// `(#:declaration base (declarator initialiser) ...)` or `(#:function base declarator body)`.
    pub(super) fn bare_declaration(&mut self) -> Phrase {
        let start = self.start();
        let mut parts = vec![self.parser.expect(Token::Type, "a type")?.identifier()];
        loop {
            let declarator = self.declarator(true)?;
            if parts.len() == 1 && self.at("{") {
                parts.extend([declarator, self.block()?]);
                return Ok(self.node(start, "function", parts));
            }
            let value = if self.eat("=").is_some() { self.initialiser()? } else { absent() };
            parts.push(Syntax::list([declarator, value]));
            if self.eat(",").is_none() {
                return Ok(self.node(start, "declaration", parts));
            }
        }
    }

    /// A type, and the bracket that closes it.
    pub(super) fn type_name(&mut self, close: &str) -> Phrase {
        let name = self.typed()?;
        self.expect(close)?;
        Ok(name)
    }

    fn typed(&mut self) -> Phrase {
        let start = self.start();
        let base = self.parser.expect(Token::Type, "a type")?.identifier();
        let declarator = self.declarator(false)?;
        Ok(self.node(start, "type", [base, declarator]))
    }

    fn declarator(&mut self, needs_name: bool) -> Phrase {
        let start = self.start();
        if self.eat("*").is_some() {
            let inner = deep(|| self.declarator(needs_name))?;
            return Ok(self.node(start, "pointer", [inner]));
        }
        let mut inner = if self.eat("(").is_some() {
            let inner = deep(|| self.declarator(needs_name))?;
            self.expect(")")?;
            inner
        } else if let Some(name) = self.parser.eat(Token::Name) {
            name.identifier()
        } else if self.parser.at(Token::Parameter) {
            self.pasted()
        } else if needs_name {
            return Err(self.parser.unexpected("a name"));
        } else {
            absent()
        };
        loop {
            inner = if self.eat("[").is_some() {
                let size = if self.at("]") { absent() } else { self.operation(CONDITIONAL)? };
                self.expect("]")?;
                self.node(start, "array", [inner, size])
            } else if self.eat("(").is_some() {
                let parameters = deep(|| self.separated(",", ")", Self::typed))?;
                self.node(start, "signature", [inner].into_iter().chain(parameters))
            } else {
                return Ok(inner);
            };
        }
    }

    fn initialiser(&mut self) -> Phrase {
        let start = self.start();
        if self.eat("{").is_none() {
            return self.operation(ASSIGNMENT);
        }
        let mut items = vec![self.element()?];
        while self.eat(",").is_some() && !self.at("}") {
            items.push(self.element()?);
        }
        self.expect("}")?;
        Ok(self.node(start, "braces", items))
    }

    /// An item in braces. `[1][2] = x` is `(#:designated 1 (#:designated 2 x))`.
    fn element(&mut self) -> Phrase {
        let start = self.start();
        if self.eat("[").is_none() {
            return deep(|| self.initialiser());
        }
        let index = self.operation(CONDITIONAL)?;
        self.expect("]")?;
        if !self.at("[") {
            self.expect("=")?;
        }
        let value = deep(|| self.element())?;
        Ok(self.node(start, "designated", [index, value]))
    }
}

//! Patterns and type expressions.

use workbench::{Result, Syntax, deep};

use super::expression::cons;
use super::{Kind, Parser, Sort};
use crate::tree::{last_of, leaf};

const ALIAS: u8 = 0;
const ALTERNATIVE: u8 = 1;
const TUPLE: u8 = 2;
const CONS: u8 = 3;

impl Parser<'_> {
    pub(super) fn pattern(&mut self) -> Result<Syntax> {
        self.pattern_from(ALIAS)
    }

    fn pattern_from(&mut self, least: u8) -> Result<Syntax> {
        let start = self.mark();
        let mut left = deep(|| self.pattern_application())?;
        loop {
            left = if self.eat("::") {
                let tail = deep(|| self.pattern_from(CONS))?;
                cons(self.since(start), left, tail)
            } else if least <= TUPLE && self.eat(",") {
                let rest = self.separated(",", |p| p.pattern_from(CONS))?;
                self.node(start, "tuple", [Syntax::list([left].into_iter().chain(rest))])
            } else if least <= ALTERNATIVE && self.eat("|") {
                let rest = self.separated("|", |p| p.pattern_from(TUPLE))?;
                self.node(start, "or", [Syntax::list([left].into_iter().chain(rest))])
            } else if least == ALIAS && self.eat("as") {
                let name = self.pattern_atom()?;
                self.node(start, "alias", [left, name])
            } else {
                return Ok(left);
            };
        }
    }

    pub(super) fn starts_pattern(&self, index: usize) -> bool {
        let (kind, word) = self.token(index);
        word == "_" || self.starts_atom(index) && kind != Kind::Operator && word != "begin"
    }

    /// All but the last argument of a case are expressions: the parameters of its recogniser.
    fn pattern_application(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let mut head = self.pattern_atom()?;
        let takes_arguments = last_of(&head).tag() == "uid";
        while takes_arguments && (self.starts_pattern(self.next) || self.word() == "-") {
            let mut last = self.next;
            while self.token(last).0 == Kind::Upper && self.token(last + 1).1 == "." {
                last += 2;
            }
            let after = self.tokens.get(last).map_or(last, |token| token.after);
            let is_parameter = self.holes.is_none()
                && !matches!(self.word(), "-" | "_")
                && self.starts_pattern(after);
            let argument =
                if is_parameter { self.atom(Sort::Expression)? } else { self.pattern_atom()? };
            head = self.node(start, "apply", [head, argument]);
        }
        Ok(head)
    }

    pub(super) fn pattern_atom(&mut self) -> Result<Syntax> {
        let start = self.mark();
        if self.eat("_") {
            return Ok(self.node(start, "any", []));
        }
        if self.word() == "-" && matches!(self.token(self.next + 1).0, Kind::Int | Kind::Float) {
            self.bump();
            let (tag, digits) = (if self.kind() == Kind::Int { "int" } else { "flo" }, self.bump());
            return Ok(leaf(tag, self.since(start), &format!("-{digits}")));
        }
        let atom = self.atom(Sort::Pattern)?;
        if atom.tag() != "char" || !self.eat("..") {
            return Ok(atom);
        }
        if self.kind() != Kind::Char {
            return Err(self.unexpected("a character"));
        }
        let last = self.text_literal()?;
        Ok(self.node(start, "range", [atom, last]))
    }

    pub(super) fn type_expression(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let mut factors = deep(|| self.separated("*", Self::type_application))?;
        let domain = if factors.len() == 1 {
            factors.remove(0)
        } else {
            self.node(start, "product", [Syntax::list(factors)])
        };
        if !self.eat("->") {
            return Ok(domain);
        }
        let range = deep(|| self.type_expression())?;
        Ok(self.node(start, "arrow", [Syntax::list([domain, range])]))
    }

    pub(super) fn type_application(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let mut arguments = match self.word() {
            "'" => vec![self.type_variable()?],
            "_" => vec![self.pattern_atom()?],
            "(" => {
                self.bump();
                let arguments = self.separated(",", Self::type_expression)?;
                self.expect(")").map(|()| arguments)?
            }
            _ => Vec::new(),
        };
        while matches!(self.kind(), Kind::Lower | Kind::Upper) {
            let name = self.label()?;
            arguments = vec![self.node(start, "named", [Syntax::list(arguments), name])];
        }
        if arguments.len() == 1 { Ok(arguments.remove(0)) } else { Err(self.unexpected("a type")) }
    }

    pub(super) fn type_variable(&mut self) -> Result<Syntax> {
        let start = self.mark();
        let name = self.after("'", |p| p.identifier(Kind::Lower, "a type variable"))?;
        Ok(self.node(start, "variable", [name]))
    }
}

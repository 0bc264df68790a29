//! Expressions. A literal keeps its spelling, and parentheses leave a node.

use workbench::{Atom, Diagnostic, Mark, Operators, Precedence, Syntax, deep};

use super::{Phrase, Reader, Token};

pub const COMMA: u8 = 0;
pub const ASSIGNMENT: u8 = 1;
pub const CONDITIONAL: u8 = 2;

/// How an infix operator binds.
pub fn precedence(operator: &str) -> Option<Precedence> {
    Some(Precedence::Left(match operator {
        "," => COMMA,
        "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
            return Some(Precedence::Right(ASSIGNMENT));
        }
        "?" => return Some(Precedence::Right(CONDITIONAL)),
        "||" => 3,
        "&&" => 4,
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "==" | "!=" => 8,
        "<" | "<=" | ">" | ">=" => 9,
        "<<" | ">>" => 10,
        "+" | "-" => 11,
        "*" | "/" | "%" => 12,
        _ => return None,
    }))
}

impl Operators for Reader<'_> {
    type Start = Mark;

    fn start(&self) -> Mark {
        self.parser.mark()
    }

    fn precedence(&self) -> Option<Precedence> {
        precedence(self.word())
    }

    fn infix(&mut self, start: Mark, left: Syntax, right: u8) -> Phrase {
        let operator = self.parser.bump();
        if operator.text == "?" {
            let yes = self.operation(COMMA)?;
            self.expect(":")?;
            let no = self.operation(right)?;
            return Ok(self.node(start, "conditional", [left, yes, no]));
        }
        let right = self.operation(right)?;
        Ok(self.node(start, "binary", [operator.identifier(), left, right]))
    }

    fn operand(&mut self) -> Phrase {
        let start = self.start();
        let primary = match self.word() {
            "-" | "+" | "!" | "~" | "*" | "&" | "++" | "--" => {
                let parts = [self.parser.bump().identifier(), deep(|| self.operand())?];
                return Ok(self.node(start, "prefix", parts));
            }
            "sizeof" => return self.size(start),
            "(" => {
                self.parser.bump();
                if self.parser.at(Token::Type) {
                    let parts = [self.type_name(")")?, deep(|| self.operand())?];
                    return Ok(self.node(start, "cast", parts));
                }
                self.group(start)?
            }
            _ => self.primary(start)?,
        };
        self.suffixes(start, primary)
    }
}

impl Reader<'_> {
    fn size(&mut self, start: Mark) -> Phrase {
        self.parser.bump();
        let inner = self.start();
        let measured = if self.eat("(").is_none() {
            deep(|| self.operand())?
        } else if self.parser.at(Token::Type) {
            self.type_name(")")?
        } else {
            let group = self.group(inner)?;
            self.suffixes(inner, group)?
        };
        Ok(self.node(start, "sizeof", [measured]))
    }

    /// What follows `(`: an expression, or a fold, which is `(#:fold operator first next ...)`.
    fn group(&mut self, start: Mark) -> Phrase {
        let inside = self.operation(COMMA)?;
        if !self.at("...") {
            self.expect(")")?;
            return Ok(self.node(start, "group", [inside]));
        }
        if inside.tag() != "binary" {
            return Err(Diagnostic::error(&inside, "bad repetition: expected `(A op B ...)`"));
        }
        let ellipsis = self.ellipsis(&inside.part(2));
        self.expect(")")?;
        Ok(self.node(start, "fold", inside.items().skip(1).chain(ellipsis)))
    }

    fn primary(&mut self, start: Mark) -> Phrase {
        let kind = match self.parser.peek() {
            Some(Token::Name) => return Ok(self.parser.bump().identifier()),
            Some(Token::Parameter) => return Ok(self.pasted()),
            Some(Token::Macro) => return self.usage(),
            Some(Token::Integer) => "integer",
            Some(Token::Floating) => "floating",
            Some(Token::Character) => "character",
            Some(Token::String) => "string",
            _ => return Err(self.parser.unexpected("an expression")),
        };
        let mut pieces = vec![self.parser.bump()];
        while kind == "string" && self.parser.at(Token::String) {
            pieces.push(self.parser.bump());
        }
        let spellings = pieces.iter().map(|piece| piece.literal(Atom::String(piece.text.into())));
        Ok(self.node(start, kind, spellings))
    }

    fn suffixes(&mut self, start: Mark, mut left: Syntax) -> Phrase {
        loop {
            left = if self.eat("[").is_some() {
                let index = self.operation(COMMA)?;
                self.expect("]")?;
                self.node(start, "subscript", [left, index])
            } else if self.eat("(").is_some() {
                let arguments = self.separated(",", ")", |it| it.operation(ASSIGNMENT))?;
                self.node(start, "call", [left].into_iter().chain(arguments))
            } else if let Some(operator) = self.eat("++").or_else(|| self.eat("--")) {
                self.node(start, "postfix", [operator.identifier(), left])
            } else {
                return Ok(left);
            };
        }
    }
}

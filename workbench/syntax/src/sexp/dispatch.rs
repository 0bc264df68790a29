//! The notation that starts with `#`.

use std::rc::Rc;

use wb_datum::{Atom, Equivalence, RegexpLiteral, symbol};

use super::nesting::{Opening, Prefix, Sequence};
use super::token::{Token, opened_by};
use super::{Extension, Input, Meaning, Reader};

impl<I: Input> Reader<'_, I> {
    /// Reads on from just after `#`.
    pub(super) fn dispatch(&mut self) -> Result<Token, I::Stop> {
        let after_hash = self.at;
        let Some(second) = self.take() else { return self.cut_short(1, "bad syntax `#`") };
        if self.input.dispatches(second, self.start) {
            return self.extension(Extension::Dispatch(second));
        }
        let prefix = match second {
            '\'' => Prefix::Quote(symbol!("syntax")),
            '`' => Prefix::Quote(symbol!("quasisyntax")),
            ',' if self.eat('@') => Prefix::Quote(symbol!("unsyntax-splicing")),
            ',' => Prefix::Quote(symbol!("unsyntax")),
            ';' => Prefix::Comment,
            '&' if self.options.boxes => Prefix::Box,
            '&' => return self.refuse("`#&` forms not enabled"),
            '(' | '[' | '{' => {
                self.at = after_hash;
                return self.sequence(Sequence::Vector(None));
            }
            '0'..='9' => {
                self.at = after_hash;
                return self.numbered();
            }
            '%' => return self.symbol_or_number(),
            ':' => return self.keyword(),
            '\\' => return self.character(),
            '"' => return self.quoted(true),
            '|' => return self.block_comment(),
            '<' if self.eat('<') => return self.here_string(),
            't' | 'T' => return self.boolean(true, "rue"),
            'f' | 'F' => return self.boolean(false, "alse"),
            'c' | 'C' => return self.case_switch(),
            'h' | 'H' => return self.hash_table(),
            's' => return self.sequence(Sequence::Prefab),
            'e' | 'E' | 'i' | 'I' | 'x' | 'X' | 'o' | 'O' | 'b' | 'B' | 'd' | 'D' => {
                return self.prefixed_number();
            }
            'r' | 'p' if self.eat('x') => return self.regexp(second == 'p'),
            'r' if self.eat_word("eader") => {
                if !self.options.readers {
                    return self.refuse("`#reader` not enabled");
                }
                Prefix::Reader
            }
            'l' if self.eat_word("ang") => {
                if !self.eat(' ') {
                    return self.refuse("expected a single space after `#lang`");
                }
                return self.language("#lang");
            }
            '!' => return self.shebang(),
            '~' => return self.refuse("`#~` compiled expressions not enabled"),
            'r' | 'p' | 'l' => return self.bad_word(),
            _ => return self.bad_syntax(),
        };
        Ok(Token::prefix(prefix))
    }

    /// Takes as much of `word` as is there, and says whether that is all of it.
    fn eat_word(&mut self, word: &str) -> bool {
        word.chars().all(|letter| self.take_if(|next| next.eq_ignore_ascii_case(&letter)).is_some())
    }

    /// Refuses the token so far, and skips the rest of the word.
    fn bad_syntax(&mut self) -> Result<Token, I::Stop> {
        let token = self.refuse(format!("bad syntax `{}`", self.since(self.start)))?;
        while !self.at_delimiter() {
            self.take();
        }
        Ok(token)
    }

    /// Refuses the token for its next character, or for the lack of one.
    fn bad_word(&mut self) -> Result<Token, I::Stop> {
        if self.peek().is_none() {
            let message = format!("bad syntax `{}`", self.since(self.start));
            return self.cut_short(self.at - self.start, message);
        }
        if !self.at_delimiter() {
            self.take();
        }
        self.bad_syntax()
    }

    /// Takes the bracket that opens `sequence`.
    fn sequence(&mut self, sequence: Sequence) -> Result<Token, I::Stop> {
        let like = self.meaning().and_then(|meaning| match meaning {
            Meaning::Like(like) => opened_by(like),
            _ => None,
        });
        match like.or_else(|| opened_by(self.peek()?)) {
            Some(bracket) => {
                self.take();
                Ok(Token::Open(Opening::Sequence(sequence, bracket)))
            }
            None if sequence == Sequence::Prefab => {
                self.refuse("expected `(`, `[`, or `{` after `#s`")
            }
            None => self.bad_word(),
        }
    }

    /// Reads `#3(`, `#3=` or `#3#`.
    fn numbered(&mut self) -> Result<Token, I::Stop> {
        let number = self.digits(10, usize::MAX).unwrap_or(0);
        match self.take_if(|next| next == '=' || next == '#') {
            None if number as usize > wb_limits::current().literal_size
                || wb_limits::check().is_err() =>
            {
                self.refuse_size()?;
                self.sequence(Sequence::Vector(None))
            }
            None => self.sequence(Sequence::Vector(Some(number))),
            Some(mark) if !self.options.graphs => {
                self.refuse(format!("`#...{mark}` forms not enabled for `read-syntax` mode"))
            }
            Some('#') => self.extension(Extension::Reference(number)),
            Some(_) => {
                self.run(Extension::Label(number), self.start)?;
                Ok(Token::prefix(Prefix::Label(number)))
            }
        }
    }

    fn boolean(&mut self, value: bool, rest: &str) -> Result<Token, I::Stop> {
        if self.at_delimiter() || self.eat_word(rest) && self.at_delimiter() {
            return Ok(Token::Atom(Atom::Bool(value)));
        }
        self.bad_word()
    }

    fn case_switch(&mut self) -> Result<Token, I::Stop> {
        let sensitive = match self.take() {
            Some('s' | 'S') => true,
            Some('i' | 'I') => false,
            _ => return self.refuse("expected `s', `S`, `i`, or `I` after `#c`"),
        };
        let outside = std::mem::replace(&mut self.options.case_sensitive, sensitive);
        Ok(Token::prefix(Prefix::Case(outside)))
    }

    fn hash_table(&mut self) -> Result<Token, I::Stop> {
        if !self.eat_word("ash") {
            return self.bad_word();
        }
        let equivalence = match self.eat_word("e") {
            false if !self.eat_word("a") => Equivalence::Equal,
            false if self.eat_word("lw") => Equivalence::Always,
            false => return self.bad_word(),
            true if !self.eat_word("q") => return self.bad_word(),
            true if self.eat_word("v") => Equivalence::Eqv,
            true => Equivalence::Eq,
        };
        self.sequence(Sequence::Hash(equivalence))
    }

    fn regexp(&mut self, perl: bool) -> Result<Token, I::Stop> {
        let bytes = self.eat('#');
        if !self.eat('"') {
            let expected = if bytes { "`\"`" } else { "`\"` or `#`" };
            return self.refuse(format!("expected {expected} after `{}`", self.since(self.start)));
        }
        let pattern = match self.quoted(bytes)? {
            Token::Atom(Atom::String(text)) => text.as_bytes().to_vec(),
            Token::Atom(Atom::Bytes(bytes)) => bytes.to_vec(),
            invalid => return Ok(invalid),
        };
        let regexp = RegexpLiteral { pattern, perl, bytes };
        match regexp.parse() {
            Ok(_) => Ok(Token::Atom(Atom::Regexp(Rc::new(regexp)))),
            Err(problem) => self.refuse(problem),
        }
    }

    fn block_comment(&mut self) -> Result<Token, I::Stop> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.take() {
                None => {
                    self.cut_short(2, "end of file in `#|` comment")?;
                    break;
                }
                Some('|') if self.eat('#') => depth -= 1,
                Some('#') if self.eat('|') => depth += 1,
                Some(_) => {}
            }
        }
        Ok(Token::Comment)
    }

    /// After `#!`, a space or a slash starts a comment, which a backslash continues.
    fn shebang(&mut self) -> Result<Token, I::Stop> {
        match self.peek() {
            Some(' ' | '/') => loop {
                self.skip_line();
                if self.input.text()[self.at - 1] != b'\\' || !self.eat('\n') {
                    return Ok(Token::Comment);
                }
            },
            Some(next) if next.is_ascii_alphanumeric() => self.language("#!"),
            _ => self.bad_syntax(),
        }
    }

    fn language(&mut self, introducer: &str) -> Result<Token, I::Stop> {
        let first = self.at;
        while self.take_if(|next| next.is_ascii_alphanumeric() || "-+_/".contains(next)).is_some() {
        }
        let name = self.since(first).into_owned();
        if !self.options.languages {
            return self.refuse(format!(
                "`{introducer}` not enabled\n  possible reason: not allowed again inside a module \
                 that already starts `#lang`, or not enabled for interactive evaluation"
            ));
        }
        if name.is_empty() || self.peek().is_some_and(|next| !next.is_whitespace()) {
            return self.refuse(format!(
                "expected only alphanumeric, `-`, `+`, `_`, or `/` characters for `{introducer}`"
            ));
        }
        self.extension(Extension::Language(name))
    }
}

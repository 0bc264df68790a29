//! Symbols, keywords, numbers and characters.

use std::borrow::Cow;

use wb_datum::{Atom, Number, NumberError, Symbol, written};

use super::token::Token;
use super::{Input, Meaning, Reader};

/// The bytes that stand for themselves in a symbol, when there is no readtable.
const PLAIN: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b'!');
    while byte <= b'~' {
        table[byte as usize] = !matches!(byte, b'(' | b')' | b'['..=b']' | b'{'..=b'}' | b'"' | b',' | b'\'' | b'`' | b';');
        byte += 1;
    }
    table
};

/// The characters up to a delimiter.
enum Word {
    /// They stand for themselves.
    Verbatim,
    /// They stand for this, as their case is folded.
    Folded(String),
    /// They stand for this, which bars or a backslash keep from being a number.
    Quoted(String),
    /// The text ends after a bar or a backslash.
    Unfinished,
}

impl<I: Input> Reader<'_, I> {
    /// Reads the whole of the present token, starting again from its first character.
    #[inline]
    pub(super) fn symbol_or_number(&mut self) -> Result<Token, I::Stop> {
        self.at = self.start;
        let text = match self.word("symbol")? {
            Word::Verbatim => self.since(self.start),
            Word::Folded(text) => Cow::Owned(text),
            Word::Quoted(name) => return Ok(Token::Atom(Atom::Symbol(Symbol::new(&name)))),
            Word::Unfinished => return Ok(Token::Invalid),
        };
        let number = match text.as_bytes() {
            b"." if self.input.meaning('.', self.start) == Meaning::Like('.') => {
                return Ok(Token::Dot);
            }
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => self.number(&text),
            _ => Err(NumberError::NotANumber),
        };
        match number {
            Ok(number) => Ok(Token::Atom(Atom::Number(number))),
            Err(NumberError::NotANumber) => Ok(Token::Atom(Atom::Symbol(Symbol::new(&text)))),
            Err(NumberError::TooLarge) => self.refuse_size(),
            Err(error) => self.refuse(error.describe(&text)),
        }
    }

    #[inline]
    fn number(&self, text: &str) -> Result<Number, NumberError> {
        Number::parse_with(text, 10, !self.options.inexact_decimals)
    }

    /// Reads on from just after `#x`, `#e` or the like.
    pub(super) fn prefixed_number(&mut self) -> Result<Token, I::Stop> {
        self.word("number")?;
        let text = self.since(self.start);
        match self.number(&text) {
            Ok(number) => Ok(Token::Atom(Atom::Number(number))),
            Err(NumberError::TooLarge) => self.refuse_size(),
            Err(error) => self.refuse(error.describe(&text)),
        }
    }

    /// Reads on from just after `#:`.
    pub(super) fn keyword(&mut self) -> Result<Token, I::Stop> {
        let first = self.at;
        Ok(Token::Atom(Atom::Keyword(match self.word("keyword")? {
            Word::Verbatim => Symbol::new(&self.since(first)),
            Word::Folded(name) | Word::Quoted(name) => Symbol::new(&name),
            Word::Unfinished => return Ok(Token::Invalid),
        })))
    }

    #[inline]
    fn word(&mut self, what: &str) -> Result<Word, I::Stop> {
        let first = self.at;
        if self.options.case_sensitive && !self.input.has_readtable() {
            self.skim(|byte| PLAIN[usize::from(byte)]);
            if self.at_delimiter() {
                return Ok(Word::Verbatim);
            }
        }
        self.finish_word(self.since(first).into_owned(), what)
    }

    fn finish_word(&mut self, mut text: String, what: &str) -> Result<Word, I::Stop> {
        let mut quoted = false;
        while !self.at_delimiter()
            && let (Some(meaning), Some(next)) = (self.meaning(), self.take())
        {
            let complete = match meaning {
                Meaning::Like('\\') => self.take().map(|escaped| text.push(escaped)).is_some(),
                Meaning::Like('|') if self.options.bars => {
                    text.extend(std::iter::from_fn(|| self.take_if(|inside| inside != next)));
                    self.eat(next)
                }
                _ if self.options.case_sensitive => {
                    text.push(next);
                    continue;
                }
                _ => {
                    text.extend(next.to_lowercase());
                    continue;
                }
            };
            if !complete {
                let message = format!("end-of-file following `{next}` in {what}");
                return self.cut_short(self.at - self.start, message).map(|_| Word::Unfinished);
            }
            quoted = true;
        }
        Ok(if quoted { Word::Quoted(text) } else { Word::Folded(text) })
    }

    /// Reads on from just after `#\`.
    pub(super) fn character(&mut self) -> Result<Token, I::Stop> {
        let name = self.at;
        let Some(first) = self.take() else {
            return self.cut_short(2, "expected a character after `#\\`");
        };
        let followed_by =
            |reader: &mut Self, radix| reader.peek().is_some_and(|it| it.is_digit(radix));
        let character = match first {
            '0'..='7' if followed_by(self, 8) => {
                self.at = name;
                let code = self.digits(8, 3).filter(|&code| code < 256 && self.at == name + 3);
                code.and_then(char::from_u32)
            }
            'u' if followed_by(self, 16) => self.digits(16, 4).and_then(char::from_u32),
            'U' if followed_by(self, 16) => self.digits(16, 8).and_then(char::from_u32),
            _ if first.is_alphabetic() && self.take_if(char::is_alphabetic).is_some() => {
                while self.take_if(char::is_alphabetic).is_some() {}
                written::named_char(&self.since(name))
            }
            _ => Some(first),
        };
        match character {
            Some(character) => Ok(Token::Atom(Atom::Char(character))),
            None => self.refuse(format!("bad character constant `{}`", self.since(self.start))),
        }
    }
}

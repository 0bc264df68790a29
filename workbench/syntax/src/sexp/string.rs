//! Strings, byte strings and here strings.

use std::borrow::Cow;

use wb_datum::{Atom, written};

use super::token::Token;
use super::{Input, Reader};

impl<I: Input> Reader<'_, I> {
    /// Reads on from just after the opening `"`.
    pub(super) fn string(&mut self) -> Result<Token, I::Stop> {
        let first = self.at;
        self.skim(|byte| byte != b'"' && byte != b'\\');
        if self.input.text().get(self.at) == Some(&b'"') {
            let text = self.since(first).into();
            self.at += 1;
            return Ok(Token::Atom(Atom::String(text)));
        }
        self.at = first;
        self.quoted(false)
    }

    /// Reads a string or a byte string from just after its opening `"`, with its escapes.
    pub(super) fn quoted(&mut self, bytes: bool) -> Result<Token, I::Stop> {
        let (opener, mut text, mut valid) = (self.at - self.start, String::new(), true);
        loop {
            let character = match self.take() {
                None => return self.cut_short(opener, "expected a closing `\"`"),
                Some('"') => break,
                Some('\\') => self.escape(bytes),
                Some(wide @ '\u{100}'..) if bytes => {
                    Err(format!("character `{wide}` is out of range in byte string"))
                }
                plain => Ok(plain),
            };
            match character {
                Ok(character) => text.extend(character),
                Err(problem) if std::mem::take(&mut valid) => drop(self.refuse(problem)?),
                Err(_) => {}
            }
        }
        Ok(match (valid, bytes) {
            (false, _) => Token::Invalid,
            (true, true) => Token::Atom(Atom::Bytes(text.chars().map(|it| it as u8).collect())),
            (true, false) => Token::Atom(Atom::String(text.into())),
        })
    }

    /// Reads what follows a backslash. An escaped line break stands for nothing.
    fn escape(&mut self, bytes: bool) -> Result<Option<char>, String> {
        let (start, kind) = (self.at - 1, if bytes { "byte string" } else { "string" });
        let Some(letter) = self.take() else { return Ok(None) };
        let code = match letter {
            _ if let Some(meant) = written::unescape(letter) => meant.into(),
            '\n' => return Ok(None),
            '\r' => {
                self.eat('\n');
                return Ok(None);
            }
            '0'..='7' => {
                self.at -= 1;
                self.digits(8, 3).filter(|&code| code < 256).unwrap_or(u32::MAX)
            }
            'x' => self.hex_escape(letter, 2)?,
            'u' if !bytes => match self.hex_escape(letter, 4)? {
                high @ 0xD800..0xDC00 => self.low_surrogate(high).ok_or_else(|| {
                    let text = self.since(start);
                    format!("bad or incomplete surrogate-style encoding at `{text}`")
                })?,
                code => code,
            },
            'U' if !bytes => self.hex_escape(letter, 8)?,
            _ => return Err(format!("unknown escape sequence `\\{letter}` in {kind}")),
        };
        char::from_u32(code).map(Some).ok_or_else(|| {
            format!("escape sequence `{}` is out of range in {kind}", self.since(start))
        })
    }

    fn hex_escape(&mut self, letter: char, most: usize) -> Result<u32, String> {
        self.digits(16, most).ok_or_else(|| format!("no hex digit following `\\{letter}`"))
    }

    /// Reads the second half of a pair such as `\uD83D\uDE00`, and joins the two.
    fn low_surrogate(&mut self, high: u32) -> Option<u32> {
        let low = if self.eat('\\') && self.eat('u') { self.digits(16, 4)? } else { 0 };
        (0xDC00..0xE000).contains(&low).then(|| 0x10000 + ((high & 0x3FF) << 10 | low & 0x3FF))
    }

    /// Reads from one to `most` digits.
    pub(super) fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let digits =
            std::iter::from_fn(|| self.take_if(|next| next.is_digit(radix))?.to_digit(radix));
        digits.take(most).reduce(|value, digit| value.saturating_mul(radix).saturating_add(digit))
    }

    /// Reads on from just after `#<<`.
    pub(super) fn here_string(&mut self) -> Result<Token, I::Stop> {
        let terminator = self.line().into_owned();
        if !self.eat('\n') {
            return self.cut_short(3, "found end-of-file after `#<<` and before a newline");
        }
        let first = self.at;
        loop {
            let line_start = self.at;
            if self.line() == terminator {
                let text = &self.input.text()[first..first.max(line_start - 1)];
                let text = String::from_utf8_lossy(text).into();
                self.eat('\n');
                return Ok(Token::Atom(Atom::String(text)));
            }
            if !self.eat('\n') {
                return self
                    .cut_short(3, format!("found end-of-file before terminating `{terminator}`"));
            }
        }
    }

    fn line(&mut self) -> Cow<'_, str> {
        let start = self.at;
        self.skip_line();
        self.since(start)
    }
}

//! Characters, and the choice of token that the first of them makes.

use std::borrow::Cow;

use wb_datum::{Atom, Symbol, symbol, written};

use super::nesting::{Opening, Prefix, Sequence};
use super::{Extension, Input, Meaning, Reader};
use crate::{Bracket, Syntax};

pub(super) enum Token {
    Atom(Atom),
    /// An atom whose fault has been reported.
    Invalid,
    /// What an extension made.
    Extension(Syntax),
    Open(Opening),
    Close(Bracket),
    Dot,
    Comment,
    End,
}

impl Token {
    /// Its name in the lossless tree.
    pub fn kind(&self) -> Symbol {
        match self {
            Token::Atom(Atom::Bool(_)) => symbol!("Boolean"),
            Token::Atom(Atom::Char(_)) => symbol!("Character"),
            Token::Atom(Atom::Number(_)) => symbol!("Number"),
            Token::Atom(Atom::Keyword(_)) => symbol!("Keyword"),
            Token::Atom(Atom::String(_) | Atom::Bytes(_)) => symbol!("String"),
            Token::Atom(Atom::Regexp(_)) => symbol!("Regexp"),
            Token::Atom(_) | Token::Extension(_) => symbol!("Symbol"),
            Token::Open(Opening::Sequence(..)) => symbol!("Open"),
            Token::Open(Opening::Prefix(_)) => symbol!("Prefix"),
            Token::Close(_) => symbol!("Close"),
            Token::Dot => symbol!("Dot"),
            Token::Comment => symbol!("Comment"),
            Token::Invalid | Token::End => symbol!("Error"),
        }
    }

    pub fn prefix(prefix: Prefix) -> Token {
        Token::Open(Opening::Prefix(prefix))
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// The brackets that `character` opens.
pub(super) fn opened_by(character: char) -> Option<Bracket> {
    match character {
        '(' => Some(Bracket::Round),
        '[' => Some(Bracket::Square),
        '{' => Some(Bracket::Curly),
        _ => None,
    }
}

impl<I: Input> Reader<'_, I> {
    #[inline]
    pub(super) fn byte(&mut self, offset: usize) -> Option<u8> {
        while offset >= self.input.text().len() && self.input.extend() {}
        self.input.text().get(offset).copied()
    }

    /// The character at `offset` and its length. A byte that starts none is U+FFFD.
    #[inline]
    pub(super) fn char_at(&mut self, offset: usize) -> Option<(char, usize)> {
        let first = self.byte(offset)?;
        Some(if first.is_ascii() { (first.into(), 1) } else { self.wide_char_at(offset, first) })
    }

    fn wide_char_at(&mut self, offset: usize, first: u8) -> (char, usize) {
        let length = first.leading_ones() as usize;
        self.byte(offset + length - 1);
        let text = self.input.text().get(offset..offset + length).map(str::from_utf8);
        let decoded = text.and_then(|text| text.ok()?.chars().next());
        decoded.map_or((char::REPLACEMENT_CHARACTER, 1), |character| (character, length))
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Option<char> {
        self.char_at(self.at).map(|(character, _)| character)
    }

    /// Takes the next character if it is `wanted`.
    #[inline]
    pub(super) fn take_if(&mut self, wanted: impl FnOnce(char) -> bool) -> Option<char> {
        let (character, length) = self.char_at(self.at).filter(|next| wanted(next.0))?;
        self.at += length;
        Some(character)
    }

    #[inline]
    pub(super) fn take(&mut self) -> Option<char> {
        self.take_if(|_| true)
    }

    #[inline]
    pub(super) fn eat(&mut self, wanted: char) -> bool {
        self.take_if(|next| next == wanted).is_some()
    }

    /// Passes over the bytes that have arrived and are `wanted`.
    #[inline]
    pub(super) fn skim(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.input.text()[self.at..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    /// The text from `start` up to here.
    #[inline]
    pub(super) fn since(&self, start: usize) -> Cow<'_, str> {
        let text = &self.input.text()[start..self.at];
        str::from_utf8(text).map_or_else(|_| String::from_utf8_lossy(text), Cow::Borrowed)
    }

    /// What the next character means.
    #[inline]
    pub(super) fn meaning(&mut self) -> Option<Meaning> {
        self.peek().map(|next| self.input.meaning(next, self.at))
    }

    /// Whether a symbol would end here.
    #[inline]
    pub(super) fn at_delimiter(&mut self) -> bool {
        match self.meaning() {
            None | Some(Meaning::Terminating) => true,
            Some(Meaning::NonTerminating) => false,
            Some(Meaning::Like(next)) => written::is_delimiter(next),
        }
    }

    #[inline]
    pub(super) fn skip_whitespace(&mut self) {
        if !self.input.has_readtable() {
            self.skim(|byte| byte == b' ' || byte == b'\n');
        }
        while matches!(self.meaning(), Some(Meaning::Like(next)) if is_space(next)) {
            self.take();
        }
        self.tree.token("Whitespace", self.at);
    }

    /// Passes over the rest of the line, but not its end.
    pub(super) fn skip_line(&mut self) {
        self.skim(|byte| byte != b'\n');
        while self.take_if(|next| next != '\n').is_some() {}
    }

    #[inline]
    pub(super) fn token(&mut self) -> Result<Token, I::Stop> {
        let Some(first) = self.take() else { return Ok(Token::End) };
        let Meaning::Like(like) = self.input.meaning(first, self.start) else {
            return self.extension(Extension::Macro(first));
        };
        let options = &self.options;
        let legal = match like {
            '[' | ']' => options.square_brackets || options.tag_brackets,
            '{' | '}' => options.curly_braces || options.tag_braces,
            '`' | ',' => options.quasiquote,
            _ => true,
        };
        Ok(match like {
            _ if !legal => return self.refuse(format!("illegal use of `{first}`")),
            '(' => Token::Open(Opening::Sequence(Sequence::List, Bracket::Round)),
            '[' => Token::Open(Opening::Sequence(Sequence::List, Bracket::Square)),
            '{' => Token::Open(Opening::Sequence(Sequence::List, Bracket::Curly)),
            ')' => Token::Close(Bracket::Round),
            ']' => Token::Close(Bracket::Square),
            '}' => Token::Close(Bracket::Curly),
            '\'' => Token::prefix(Prefix::Quote(symbol!("quote"))),
            '`' => Token::prefix(Prefix::Quote(symbol!("quasiquote"))),
            ',' if self.eat('@') => Token::prefix(Prefix::Quote(symbol!("unquote-splicing"))),
            ',' => Token::prefix(Prefix::Quote(symbol!("unquote"))),
            ';' => {
                self.skip_line();
                Token::Comment
            }
            '"' => return self.string(),
            '#' => return self.dispatch(),
            _ => return self.symbol_or_number(),
        })
    }

    /// Hands the present token to the input.
    pub(super) fn extension(&mut self, extension: Extension) -> Result<Token, I::Stop> {
        Ok(self.run(extension, self.start)?.map_or(Token::Comment, Token::Extension))
    }

    pub(super) fn run(
        &mut self,
        extension: Extension,
        start: usize,
    ) -> Result<Option<Syntax>, I::Stop> {
        let made;
        (made, self.at) = self.input.run(extension, start..self.at)?;
        Ok(made)
    }
}

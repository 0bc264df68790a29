//! The tokens of ml. Comments and quotations nest, so their ends are found by hand.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n\x0c]+")]
pub enum Kind {
    #[regex("[a-z_][A-Za-z0-9_']*")]
    Lower,
    #[regex("[A-Z][A-Za-z0-9_']*")]
    Upper,
    #[regex(r"\(\|([A-Za-z_][A-Za-z0-9_']*\|)+\)")]
    Recogniser,
    #[regex("[0-9][0-9_]*|0[xX][0-9a-fA-F][0-9a-fA-F_]*|0[oO][0-7][0-7_]*|0[bB][01][01_]*")]
    Int,
    #[regex(r"[0-9][0-9_]*(\.[0-9_]*([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    #[regex(r"0[xX][0-9a-fA-F][0-9a-fA-F_]*(\.[0-9a-fA-F_]*([pP][+-]?[0-9]+)?|[pP][+-]?[0-9]+)")]
    Float,
    #[regex(r#"'([ -&(-\[\]-~\t\n]|\\([ntrb\\'" ]|[0-9]{3}|x[0-9a-fA-F]{2}|o[0-7]{3}))'"#)]
    Char,
    #[token("\"", string)]
    #[regex(r"\{[a-z_]*\|", quoted_string)]
    String,
    #[regex("<<|<:[A-Za-z_][A-Za-z0-9_']*<", quotation, priority = 10)]
    Quotation,
    #[token("(*", comment)]
    Comment,
    #[regex(r"[-+*/%=>|&@^$!~?][-+*/%=<>|&@^$!~?.:]*|<([-+*/%=>|&@^$!~?.][-+*/%=<>|&@^$!~?.:]*)?")]
    Operator,
    #[regex(r"[()\[\]{},;:.'#]|\[\||\|\]|;;|::|:=|\.\.")]
    Punctuation,
    Keyword,
    Unterminated,
    Illegal,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub range: Range<usize>,
    /// The index of the token after this one, or after the bracket that closes it.
    pub after: usize,
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(word,
        "_" | "and" | "as" | "asr" | "assert" | "begin" | "class" | "constraint" | "do" | "done"
        | "downto" | "else" | "end" | "exception" | "external" | "false" | "for" | "fun" | "function"
        | "functor" | "if" | "in" | "include" | "inherit" | "initializer" | "land" | "lazy" | "let"
        | "lor" | "lsl" | "lsr" | "lxor" | "match" | "method" | "mod" | "module" | "mutable" | "new"
        | "nonrec" | "object" | "of" | "open" | "or" | "private" | "rec" | "sig" | "struct" | "then"
        | "to" | "true" | "try" | "type" | "val" | "virtual" | "when" | "while" | "with")
}

/// The tokens from `start` on, and then `End`. In a template, `$` is always a token by itself.
pub fn scan(text: &str, mut start: usize, in_template: bool) -> impl Iterator<Item = Token> {
    let mut ended = false;
    std::iter::from_fn(move || {
        while !ended {
            let mut lexer = Kind::lexer(&text[start..]);
            let kind = lexer.next();
            let (word, from) = (lexer.slice(), start + lexer.span().start);
            let (kind, length) = match kind {
                None => {
                    ended = true;
                    return Some(Token { kind: Kind::End, range: start..start, after: 0 });
                }
                Some(Err(())) if word.starts_with(['"', '{', '(', '<']) => {
                    (Kind::Unterminated, text.len() - from)
                }
                Some(Err(())) => (Kind::Illegal, word.len()),
                Some(Ok(Kind::Lower)) if is_keyword(word) => (Kind::Keyword, word.len()),
                Some(Ok(Kind::Operator)) if in_template && let Some(at) = word.find('$') => {
                    if at == 0 { (Kind::Punctuation, 1) } else { (Kind::Operator, at) }
                }
                Some(Ok(kind)) => (kind, word.len()),
            };
            start = from + length;
            if kind != Kind::Comment {
                return Some(Token { kind, range: from..start, after: 0 });
            }
        }
        None
    })
}

/// As [`scan`], with each bracket joined to its partner.
pub fn tokens(text: &str, start: usize, in_template: bool) -> Vec<Token> {
    let (mut tokens, mut open): (Vec<_>, Vec<usize>) =
        (scan(text, start, in_template).collect(), Vec::new());
    for index in 0..tokens.len() {
        tokens[index].after = index + 1;
        match &text[tokens[index].range.clone()] {
            "(" | "[" | "[|" | "{" => open.push(index),
            ")" | "]" | "|]" | "}" if let Some(opener) = open.pop() => {
                tokens[opener].after = index + 1
            }
            _ => {}
        }
    }
    tokens
}

/// The length of the rest of a string, with its closing quote.
fn string_length(rest: &[u8]) -> Option<usize> {
    let mut at = 0;
    while *rest.get(at)? != b'"' {
        at += if rest[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

fn string(lexer: &mut Lexer<Kind>) -> Option<()> {
    string_length(lexer.remainder().as_bytes()).map(|length| lexer.bump(length))
}

/// The rest of `{tag|text|tag}`.
fn quoted_string(lexer: &mut Lexer<Kind>) -> Option<()> {
    let closer = format!("|{}}}", lexer.slice().trim_matches(['{', '|']));
    lexer.remainder().find(&closer).map(|length| lexer.bump(length + closer.len()))
}

fn comment(lexer: &mut Lexer<Kind>) -> Option<()> {
    nested(lexer, |rest| match rest {
        [b'(', b'*', ..] => Some((2, 1)),
        [b'*', b')', ..] => Some((2, -1)),
        [b'\'', b'"', b'\'', ..] => Some((3, 0)),
        [b'\'', b'\\', b'"', b'\'', ..] => Some((4, 0)),
        [b'"', after @ ..] => Some((1 + string_length(after)?, 0)),
        _ => Some((1, 0)),
    })
}

fn quotation(lexer: &mut Lexer<Kind>) -> Option<()> {
    let opens = |after: &[u8]| {
        let length =
            after.iter().take_while(|it| it.is_ascii_alphanumeric() || b"_'".contains(it)).count();
        (length > 0 && after.get(length) == Some(&b'<')).then_some(length + 3)
    };
    nested(lexer, |rest| match rest {
        [b'\\', b'<' | b'>', ..] => Some((2, 0)),
        [b'<', b'<', ..] => Some((2, 1)),
        [b'<', b':', after @ ..] if let Some(length) = opens(after) => Some((length, 1)),
        [b'>', b'>', ..] => Some((2, -1)),
        _ => Some((1, 0)),
    })
}

/// Goes on to the matching closer. `step` gives the length of a piece and its change of depth.
fn nested(lexer: &mut Lexer<Kind>, step: impl Fn(&[u8]) -> Option<(usize, isize)>) -> Option<()> {
    let (rest, mut at, mut depth) = (lexer.remainder().as_bytes(), 0, 1);
    while depth > 0 {
        let (length, change) = step(rest.get(at..).filter(|it| !it.is_empty())?)?;
        (at, depth) = (at + length, depth + change);
    }
    lexer.bump(at);
    Some(())
}

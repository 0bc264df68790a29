//! The tokens of lambda. The longest one wins, and a keyword beats a name.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
#[logos(skip(r"%[^\r\n]*", allow_greedy = true))]
pub enum Token {
    #[regex("[A-Za-z][A-Za-z0-9]*")]
    Name,
    #[regex("[0-9]+")]
    Integer,
    #[regex(r#""[^"]*""#)]
    String,

    #[token("define")]
    Define,
    #[token("import")]
    Import,
    #[token("lambda")]
    Lambda,
    #[token("let")]
    Let,
    #[token("in")]
    In,
    #[token("if")]
    If,
    #[token("then")]
    Then,
    #[token("else")]
    Else,
    #[token("and")]
    And,
    #[token("or")]
    Or,

    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(".")]
    Dot,
    #[token("=")]
    Equals,
    #[token(";")]
    Semicolon,
}

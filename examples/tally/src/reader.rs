//! Reads `tea = 350; 2 tea` as `(price tea 350) (buy 2 tea)`.

use logos::Logos;
use workbench::{Atom, Diagnostic, Parse, Parser, Result, Source, Syntax, syntax};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"\p{Alphabetic}+")]
    Name,
    #[regex("[0-9]+")]
    Number,
    #[token("=")]
    Equals,
    #[token(";")]
    Semicolon,
}

pub fn read_syntax(source: &Source) -> Parse {
    Parser::new(source).separated(Token::Semicolon, "`;`", entry)
}

fn entry(p: &mut Parser<Token>) -> Result<Syntax> {
    let start = p.mark();
    if let Some(name) = p.eat(Token::Name) {
        p.expect(Token::Equals, "`=`")?;
        let (name, cents) = (name.identifier(), number(p)?);
        Ok(p.node(start, "Price", syntax!("(price $name $cents)")))
    } else {
        let (count, name) = (number(p)?, p.expect(Token::Name, "a name")?.identifier());
        Ok(p.node(start, "Purchase", syntax!("(buy $count $name)")))
    }
}

fn number(p: &mut Parser<Token>) -> Result<Syntax> {
    let digits = p.expect(Token::Number, "a number")?;
    let too_large = |_| Diagnostic::error(digits.span, "this number is too large");
    Ok(digits.literal(Atom::from(digits.text.parse::<i64>().map_err(too_large)?)))
}

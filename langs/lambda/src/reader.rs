//! Parses lambda by recursive descent, with a function for each rule of the grammar.
//!
//! ```text
//! module ::= [item {";" item} [";"]]
//! item   ::= "define" NAME "=" term | "import" STRING | term
//! term   ::= conj ["or" term]
//! conj   ::= app ["and" conj]
//! app    ::= atom {atom}
//! atom   ::= NAME | INT | "(" term ")"
//!          | "lambda" NAME {NAME} "." term
//!          | "let" NAME "=" term "in" term
//!          | "if" term "then" term "else" term
//! ```
//!
//! Each phrase becomes a form whose head, such as `lambda:if`, is a macro of the expander.
//! No name in a program has a colon, so none can be mistaken for one of those.

use workbench::{Atom, Diagnostic, Number, Parse, Source, Syntax, syntax};

use crate::lexer::Token;

type Parser<'s> = workbench::Parser<'s, Token>;
type Phrase = Result<Syntax, Diagnostic>;

/// Reads a module. After a syntax error it goes on from the next `;`.
pub fn read_syntax(source: &Source) -> Parse {
    Parser::new(source).separated(Token::Semicolon, "`;`", item)
}

fn item(p: &mut Parser) -> Phrase {
    let start = p.mark();
    if p.eat(Token::Define).is_some() {
        let (name, value) = binding(p)?;
        Ok(p.node(start, "Definition", syntax!("(lambda:define $name $value)")))
    } else if p.eat(Token::Import).is_some() {
        let path = p.expect(Token::String, "a path in double quotes")?;
        let path = path.literal(Atom::String(path.text.trim_matches('"').into()));
        Ok(p.node(start, "Import", syntax!("(lambda:import $path)")))
    } else {
        let term = term(p)?;
        Ok(p.node(start, "Result", syntax!("(lambda:print $term)")))
    }
}

fn term(p: &mut Parser) -> Phrase {
    let start = p.mark();
    let left = p.nested(conjunction)?;
    if p.eat(Token::Or).is_none() {
        return Ok(left);
    }
    let right = p.nested(term)?;
    Ok(p.node(start, "Or", syntax!("(lambda:or $left $right)")))
}

fn conjunction(p: &mut Parser) -> Phrase {
    let start = p.mark();
    let left = application(p)?;
    if p.eat(Token::And).is_none() {
        return Ok(left);
    }
    let right = p.nested(conjunction)?;
    Ok(p.node(start, "And", syntax!("(lambda:and $left $right)")))
}

fn application(p: &mut Parser) -> Phrase {
    let start = p.mark();
    let mut function = atom(p)?.ok_or_else(|| p.unexpected("a term"))?;
    while let Some(argument) = atom(p)? {
        function = p.node(start, "Application", syntax!("(lambda:apply $function $argument)"));
    }
    Ok(function)
}

/// Gives `None` if no atom starts here, which ends an application.
fn atom(p: &mut Parser) -> Result<Option<Syntax>, Diagnostic> {
    let rule = match p.peek() {
        Some(Token::Name) => name,
        Some(Token::Integer) => integer,
        Some(Token::Open) => group,
        Some(Token::Lambda) => function,
        Some(Token::Let) => local,
        Some(Token::If) => conditional,
        _ => return Ok(None),
    };
    rule(p).map(Some)
}

fn name(p: &mut Parser) -> Phrase {
    Ok(p.expect(Token::Name, "a name")?.identifier())
}

fn integer(p: &mut Parser) -> Phrase {
    let digits = p.bump();
    match Number::parse(digits.text, 10) {
        Ok(number) => Ok(digits.literal(Atom::Number(number))),
        Err(error) => Err(Diagnostic::error(digits.span, error.describe(digits.text))),
    }
}

fn group(p: &mut Parser) -> Phrase {
    let open = p.bump();
    let inside = term(p)?;
    p.expect(Token::Close, "`)`").map_err(|error| error.label(open.span, "to close this"))?;
    Ok(inside)
}

fn function(p: &mut Parser) -> Phrase {
    let start = p.mark();
    p.bump();
    let mut parameters = vec![name(p)?];
    while p.at(Token::Name) {
        parameters.push(name(p)?);
    }
    p.expect(Token::Dot, "`.` or another name")?;
    let body = term(p)?;
    Ok(p.node(start, "Function", syntax!("(lambda:function ($parameters ...) $body)")))
}

fn local(p: &mut Parser) -> Phrase {
    let start = p.mark();
    p.bump();
    let (name, value) = binding(p)?;
    p.expect(Token::In, "`in`")?;
    let body = term(p)?;
    Ok(p.node(start, "Let", syntax!("(lambda:let $name $value $body)")))
}

fn conditional(p: &mut Parser) -> Phrase {
    let start = p.mark();
    p.bump();
    let test = term(p)?;
    p.expect(Token::Then, "`then`")?;
    let yes = term(p)?;
    p.expect(Token::Else, "`else`")?;
    let no = term(p)?;
    Ok(p.node(start, "If", syntax!("(lambda:if $test $yes $no)")))
}

/// `NAME "=" term`
fn binding(p: &mut Parser) -> Result<(Syntax, Syntax), Diagnostic> {
    let name = name(p)?;
    p.expect(Token::Equals, "`=`")?;
    Ok((name, term(p)?))
}

//! Reads brag's notation, with a parser that the same machinery builds.
//!
//! `sum : /"+" NUM*` reads as `(rule sum (choice (sequence (term (/) "+") (term () NUM *))))`.

use wb_grammar::{Grammar, Lexicon, Pattern, Reader, Scanner, Term, TokenRule, cut};
use workbench::{Parse, Source, sexp};

const NAME: &str = r"[-a-zA-Z0-9.!$%&=^_~<>]+";

/// Words that brag would take for the names of rules. Each is one still, if it is defined.
const DIRECTIVES: [&str; 5] = ["%left", "%right", "%nonassoc", "%prec", "%indent"];

/// Reads a grammar: one form for each rule or declaration.
pub fn read_syntax(source: &Source) -> Parse {
    let reader = Reader::new(lexicon(&defined_directives(source)), &grammar());
    let reader = reader.expect("the notation is sound").value("LITERAL", literal);
    reader.value("COUNTS", |text| Some(workbench::Atom::String(text.into()))).read(source)
}

fn lexicon(shadowed: &[&str]) -> Lexicon {
    let mut lexicon = Lexicon::new()
        .trivia("Whitespace", Pattern::regex(r"[\s,]+"))
        .trivia("Comment", Pattern::regex("[#;].*") | ("(*", Pattern::without("*)"), "*)"))
        .token(":", [":", "::="])
        .token("∅", ["∅", "Ø"])
        .literals("| ( ) [ ] * + ? / @")
        .token("LITERAL", Pattern::regex(r#"(?s)"([^"\\]|\\.)*"|'([^'\\]|\\.)*'"#))
        .token("COUNTS", Pattern::regex(r"\{\s*[0-9]*\s*(,\s*[0-9]*\s*)?\}"));
    for directive in DIRECTIVES {
        let spelling = if shadowed.contains(&directive) {
            Pattern::Choice(Vec::new())
        } else {
            directive.into()
        };
        lexicon = lexicon.token(directive, spelling);
    }
    lexicon.token("NAME", Pattern::regex(NAME))
}

/// The directives that the grammar defines as rules.
fn defined_directives(source: &Source) -> Vec<&str> {
    if !source.body().contains('%') {
        return Vec::new();
    }
    let head = TokenRule::new("HEAD", Pattern::regex(NAME)).before(Pattern::regex(r"\s*:"));
    let lexicon = lexicon(&DIRECTIVES).rule(head);
    let head = Some(lexicon.rules.len() - 1);
    let mut scanner = Scanner::new(lexicon).expect("the notation is sound");
    let heads = scanner.tokens(source.body()).filter(|token| token.rule == head);
    heads
        .map(|token| &source.body()[token.range])
        .filter(|name| DIRECTIVES.contains(name))
        .collect()
}

fn grammar() -> Grammar {
    let mark = || Term::from(["/", "@"]).optional();
    let operator = || Term::from(["NAME", "LITERAL"]);
    let atom = Term::from(["NAME", "LITERAL", "empty", "option"]) | (cut("("), "choice", cut(")"));
    Grammar::new()
        .spliced("grammar", Term::from(["rule", "operators", "indent"]).star())
        .rule("rule", (mark(), "NAME", cut(":"), "choice"))
        .rule("operators", (["%left", "%right", "%nonassoc"], operator().plus()))
        .rule("indent", cut("%indent"))
        .rule("choice", ("sequence", Term::from((cut("|"), "sequence")).star()))
        .rule("sequence", (Term::from("term").plus(), Term::from("precedence").optional()))
        .rule("precedence", (cut("%prec"), operator()))
        .rule("term", ("mark", atom, Term::from(["*", "+", "?", "COUNTS"]).optional()))
        .nameless("mark", mark())
        .rule("option", (cut("["), "choice", cut("]")))
        .rule("empty", cut(Term::from("∅") | ("(", ")")))
}

/// The text between single or double quotes, with Racket's escapes.
fn literal(quoted: &str) -> Option<workbench::Atom> {
    let mut doubled = String::from('"');
    let mut escaped = false;
    for c in quoted[1..quoted.len() - 1].chars() {
        doubled.extend((c == '"' && !escaped).then_some('\\').into_iter().chain([c]));
        escaped = c == '\\' && !escaped;
    }
    let parse = sexp::read(&Source::new("literal", doubled + "\""));
    parse.forms.first().filter(|_| !parse.has_errors())?.as_atom().cloned()
}

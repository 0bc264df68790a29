//! From text to syntax: `let x = 1 + 2;` becomes `(let-variable x (infix-call 1 + 2))`.

use wb_grammar::{Grammar, Lexicon, Pattern, Reader, Term, cut};
use workbench::{Parse, Source};

pub fn read_syntax(source: &Source) -> Parse {
    let reader = Reader::new(lexicon(), &grammar()).expect("the grammar is sound");
    reader.value("NUMBER", |text| text.parse::<i64>().ok()).read(source)
}

fn lexicon() -> Lexicon {
    Lexicon::new()
        .trivia("Space", Pattern::regex(r"\s+"))
        .trivia("Comment", Pattern::regex("#.*"))
        .literals("let + - * / = ( ) , ;")
        .token("NUMBER", Pattern::regex("[0-9]+"))
        .token("NAME", Pattern::regex(r"\p{Alphabetic}\w*"))
}

/// A rule makes a node with its name, unless it is spliced. `cut` leaves a token out. The names of
/// nodes have a hyphen, so that no variable of a program can hide their macros.
fn grammar() -> Grammar {
    let list_of = |item| Term::separated(item, cut(","));
    let statement = Term::from(["let-variable", "let-function", "expression"]);
    let header = Term::from(("NAME", cut("("), list_of("NAME"), cut(")")));
    let operand = Term::from(["NUMBER", "NAME", "infix-call", "unary-minus", "function-call"]);
    Grammar::new()
        .spliced("module", Term::from((statement, cut(";"))).star())
        .rule("let-variable", (cut("let"), "NAME", cut("="), "expression"))
        .rule("let-function", (cut("let"), header, cut("="), "expression"))
        .spliced("expression", operand | (cut("("), "expression", cut(")")))
        .rule("infix-call", ("expression", ["+", "-", "*", "/"], "expression"))
        .rule("unary-minus", Term::from((cut("-"), "expression")).precedence("NEGATION"))
        .rule("function-call", ("NAME", cut("("), list_of("expression"), cut(")")))
        .left("+ -")
        .left("* /")
        .right("NEGATION")
}

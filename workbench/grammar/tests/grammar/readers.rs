//! What readers make of particular programs.

use expect_test::{Expect, expect};
use wb_grammar::{Grammar, Lexicon, Offside, Pattern, Reader, Term, cut, splice};
use wb_syntax::Source;

fn lexicon() -> Lexicon {
    Lexicon::new()
        .trivia("SPACE", Pattern::regex(r"\s+|#.*"))
        .literals("if else + - * ^ < = ( ) , ; :")
        .token("NUMBER", Pattern::regex("[0-9]+"))
        .token("NAME", Pattern::regex("[a-z]+"))
}

fn reader(grammar: Grammar) -> Reader {
    Reader::new(lexicon(), &grammar).unwrap().value("NUMBER", |text| text.parse::<i64>().ok())
}

/// Statements over expressions that are ambiguous until they are given precedences.
fn statements() -> Grammar {
    let arguments = Term::separated("expr", cut(","));
    Grammar::new()
        .spliced("program", Term::from(("statement", cut(";"))).star())
        .spliced("statement", ["set", "expr", "when"])
        .rule("set", ("NAME", cut("="), "expr"))
        .rule("when", (cut("if"), "NAME", "statement", cut(("else", "statement")).optional()))
        .spliced(
            "expr",
            Term::from(["NUMBER", "NAME", "op", "call"]) | (cut("("), "expr", cut(")")),
        )
        .nameless("op", ("expr", ["+", "-", "*", "^", "<"], "expr"))
        .rule("call", ("NAME", cut("("), arguments, cut(")")))
}

fn arithmetic() -> Reader {
    let mut grammar =
        statements().nonassociative("<").left("+ -").left("*").right("NEG").right("^");
    let op = &mut grammar.rules[5].body;
    *op = op.clone() | Term::from(("-", "expr")).precedence("NEG");
    reader(grammar)
}

#[track_caller]
fn check(mut reader: Reader, text: &str, expect: Expect) {
    let parse = reader.read(&Source::new("test", text).with_tree());
    let tree = parse.tree.as_ref().unwrap();
    assert_eq!(tree.tokens().filter_map(|token| token.text).collect::<String>(), text);
    expect.assert_eq(&parse.dump());
}

#[test]
fn precedence_groups_operators() {
    check(
        arithmetic(),
        "1 - 2 - 3 * 4; 2 ^ 3 ^ 4; - 1 * - 2 ^ 3; 1 + 2 < f(3, 4); 1 < 2 < 3;",
        expect![[r#"
            ((1 - 2) - (3 * 4))
            (2 ^ (3 ^ 4))
            ((- 1) * (- (2 ^ 3)))
            ((1 + 2) < (call f 3 4))
            3
            error 64..65: syntax error: expected `;`, `+`, `-`, `*` or `^`, found `<`
        "#]],
    );
}

#[test]
fn ambiguity_shows_both_readings() {
    check(
        reader(statements()),
        "1 + 2 * f(3); x = 4; if a if b c else d;",
        expect![[r#"
        ((1 + 2) * (call f 3))
        (set x 4)
        (when a (when b c))
        error 0..12: this is ambiguous in rule `op`
          it is read as: (expr (op 1 + 2)) * f ( 3 )
          it could also be: 1 + (expr (op 2 * f ( 3 )))
        error 21..39: this is ambiguous in rule `when`
          it is read as: if a (statement (when if b c)) else d
          it could also be: if a (statement (when if b c else d))
    "#]],
    );
}

#[test]
fn each_mistake_is_reported_once() {
    let text =
        "a = 1 2;\nb = 3;\nc = (4 + ;\nd = * * * ) 5;\ne = 6 $ 7;\nf = 99999999999999999999;\ng(h(";
    check(
        arithmetic(),
        text,
        expect![[r#"
        (set b 3)
        (set f |99999999999999999999|)
        error 6..7: syntax error: expected `;`, `+`, `-`, `*`, `^` or `<`, found `2`
        error 25..26: syntax error: expected NAME, NUMBER, `(` or `-`, found `;`
        error 31..32: syntax error: expected NAME, NUMBER, `(` or `-`, found `*`
        error 48..49: syntax error: no token starts with `$` here
        error 57..77: `99999999999999999999` is not a valid NUMBER
        error 83..83: syntax error: expected NAME, NUMBER, `(`, `)` or `-`, found the end of the input
    "#]],
    );
}

#[test]
fn the_tree_keeps_trivia_and_mistakes() {
    let parse = arithmetic().read(&Source::new("test", " f(1) ) ; # end").with_tree());
    expect![[r##"
        Module@0..15
          SPACE@0..1 " "
          program@1..9
            statement@1..5
              expr@1..5
                call@1..5
                  NAME@1..2 "f"
                  (@2..3 "("
                  expr@3..4
                    NUMBER@3..4 "1"
                  )@4..5 ")"
            SPACE@5..6 " "
            Error@6..7
              )@6..7 ")"
            SPACE@7..8 " "
            ;@8..9 ";"
          SPACE@9..10 " "
          SPACE@10..15 "# end"
    "##]]
    .assert_eq(&parse.tree.unwrap().to_string());
}

#[test]
fn indentation_makes_blocks() {
    let block = (cut((":", "NEWLINE", "INDENT")), splice("lines"), cut("DEDENT"));
    let arguments = (cut("("), Term::from("NAME").star(), cut(")"));
    let grammar = Grammar::new()
        .spliced("lines", Term::from("line").plus())
        .nameless("line", Term::from(("if", "NAME", block)) | ("NAME", arguments, cut("NEWLINE")));
    let reader = || Reader::indented(lexicon(), Offside::default(), &grammar).unwrap();
    check(
        reader(),
        "if a:\r\n  f(x\ny)\n\n# no\n  if b:\n\tg()\nif c:\n h()",
        expect![[r#"
        (if a (f x y) (if b (g)))
        (if c (h))
    "#]],
    );
    check(
        reader(),
        "if a:\n    f()\n  g()\nh()\n",
        expect![[r#"
        (h)
        error 16..17: this line's indentation matches no enclosing block
    "#]],
    );
}

#[test]
fn faulty_grammars_are_refused() {
    let fault = |grammar| Reader::new(lexicon(), &grammar).err().unwrap().to_string() + "\n";
    let faults = [
        Grammar::new(),
        Grammar::new().rule("a", "NAME").rule("a", "NUMBER"),
        Grammar::new().rule("a", "NUMBR"),
        Grammar::new().rule("a", Term::from("b").star()).rule("b", ("(", "b", ")")),
        Grammar::new().rule("a", Term::from("NAME").repeat(2, Some(1))),
        Grammar::new().rule("a", Term::from("NAME").precedence("TIGHT")),
    ];
    expect![[r#"
        the grammar has no rules
        rule `a` is already defined
        `NUMBR` is neither a rule nor a token
        rule `b` can never finish
        a repetition in rule `a` needs a minimum no greater than its maximum, and neither above 10000
        `TIGHT` has no declared precedence
    "#]].assert_eq(&faults.map(fault).concat());
}

#[test]
fn useless_rules_draw_warnings() {
    let grammar = Grammar::new().rule("a", "NAME").rule("b", ["a", "b"]);
    let mut reader = Reader::new(lexicon().literals("then"), &grammar).unwrap();
    expect![[r#"
        the rule for `then` can never match
        rule `b` is unreachable"#]]
    .assert_eq(&reader.warnings().join("\n"));
}

/// Any of these would take hours if it were quadratic, or overflow the stack if it recursed.
#[test]
fn long_and_deep_inputs_are_read() {
    const COUNT: usize = 30_000;
    let list = "x,".repeat(COUNT) + "x";
    let more = || Term::from((",", "list")).optional();
    for (grammar, text) in [
        (Grammar::new().rule("list", (Term::from(("list", ",")).optional(), "NAME")), &list),
        (Grammar::new().spliced("list", ("NAME", more())), &list),
        (
            Grammar::new()
                .rule("all", ("list", Term::from(",").optional()))
                .rule("list", ("NAME", more())),
            &list,
        ),
        (Grammar::new().rule("all", Term::from(["NAME", ","]).optional().star()), &list),
        (statements(), &("(".repeat(COUNT) + "x" + &")".repeat(COUNT) + ";")),
        (statements(), &"1 + 2 + 3;".repeat(COUNT / 6)),
    ] {
        let parse = reader(grammar).read(&Source::new("test", text).with_tree());
        assert!(!parse.has_errors() && !parse.forms.is_empty());
    }
    let parse = arithmetic().read(&Source::new("test", "(".repeat(COUNT)));
    assert_eq!(parse.diagnostics.len(), 1);

    let trailing = Grammar::new().rule("all", ("list", Term::from(",").optional()));
    let text = format!("{list} x, x, x, x,, x, x, x {}", ", ( ".repeat(COUNT));
    let parse = reader(trailing.rule("list", ("NAME", more()))).read(&Source::new("test", text));
    let culprits = parse.diagnostics.iter().map(|it| it.primary.span.start as usize - list.len());
    assert_eq!(culprits.take(3).collect::<Vec<_>>(), [1, 12, 24]);
}

//! What scanners make of particular texts.

use expect_test::{Expect, expect};
use wb_grammar::{Lexicon, Pattern, Scanner, Token, TokenRule};

#[track_caller]
fn check(lexicon: Lexicon, text: &str, expect: Expect) {
    let stored = postcard::to_allocvec(&lexicon).unwrap();
    let shown = match Scanner::new(postcard::from_bytes(&stored).unwrap()) {
        Ok(mut scanner) => {
            let show = |Token { rule, range }| {
                let name = rule.map_or("?", |rule: usize| lexicon.rules[rule].name.as_str());
                format!("{name}{:?}", &text[range])
            };
            scanner.tokens(text).map(show).collect::<Vec<_>>().join(" ")
        }
        Err(error) => error.to_string(),
    };
    expect.assert_eq(&shown);
}

#[test]
fn the_longest_match_wins_and_then_the_first() {
    let lexicon = Lexicon::new()
        .abbreviation("word", Pattern::named("letter").plus())
        .abbreviation("letter", Pattern::regex(r"\p{Alphabetic}"))
        .literals("if = ==")
        .token("NAME", Pattern::named("word"));
    check(
        lexicon,
        "if=iffy===日本語٣",
        expect![[r#"if"if" ="=" NAME"iffy" =="==" ="=" NAME"日本語" ?"٣""#]],
    );
}

#[test]
fn modes_nest_and_have_rules_for_the_end() {
    let lexicon = Lexicon::new()
        .rule(TokenRule::new("open", "(*").in_modes(["INITIAL", "comment"]).push("comment"))
        .rule(TokenRule::new("close", "*)").in_modes(["comment"]).pop())
        .rule(TokenRule::new("inside", Pattern::any_char()).in_modes(["comment"]))
        .rule(TokenRule::at_end("unclosed").in_modes(["comment"]))
        .token("outside", Pattern::any_char());
    check(
        lexicon,
        "(*(**)a*)b(*",
        expect![[
            r#"open"(*" open"(*" close"*)" inside"a" close"*)" outside"b" open"(*" unclosed"""#
        ]],
    );
}

#[test]
fn faulty_lexicons_are_refused() {
    let using =
        |pattern| Lexicon::new().abbreviation("x", ("a", Pattern::named("x"))).token("T", pattern);
    check(using(Pattern::named("x")), "", expect!["abbreviation `x` uses itself"]);
    check(using(Pattern::named("y")), "", expect!["undefined abbreviation `y`"]);
    check(
        using(Pattern::regex("a*?")),
        "",
        expect![
            "bad regular expression: a scanner takes the longest match, so no repetition is lazy"
        ],
    );
    check(Lexicon::new().rule(TokenRule::new("T", "a").push("m")), "", expect!["unknown mode `m`"]);
}

#[test]
fn a_rule_that_others_cover_together_can_never_match() {
    let lexicon = Lexicon::new()
        .token("NAME", Pattern::from('a'..='z').plus())
        .literals("while")
        .token("LOW", '0'..='4')
        .rule(TokenRule::new("HIGH", '5'..='9').anchored())
        .token("DIGIT", '0'..='9')
        .token("AGAIN", '0'..='9');
    assert_eq!(Scanner::new(lexicon).unwrap().unmatchable_rules(), [1, 5]);
}

#[test]
fn comments_that_never_close_are_not_read_again_and_again() {
    let lexicon =
        Lexicon::new().token("COMMENT", ("/*", Pattern::without("*/"), "*/")).literals("/ * é");
    let text = "/*é".repeat(100_000);
    assert_eq!(Scanner::new(lexicon).unwrap().tokens(&text).count(), 300_000);
}

//! The written forms of atoms.

use expect_test::{Expect, expect};
use wb_datum::{Atom, Symbol};

#[track_caller]
fn check(atoms: impl IntoIterator<Item: Into<Atom>>, expect: Expect) {
    let written: Vec<_> = atoms.into_iter().map(|atom| atom.into().to_string()).collect();
    expect.assert_eq(&written.join(" "));
}

#[test]
fn a_symbol_is_quoted_if_it_would_read_as_something_else() {
    let names = ["λ", "", ".", "1/0", "#a", "#%a", "a b", "a|b c"];
    check(names.map(Symbol::new), expect![[r"λ || |.| |1/0| |#a| #%a |a b| a\|b\ c"]]);
}

#[test]
fn a_keyword_may_look_like_a_number() {
    check(["1", "a b"].map(|name| Atom::Keyword(name.into())), expect!["#:1 #:|a b|"]);
}

#[test]
fn invisible_characters_are_escaped() {
    check(["é\n\"\u{200B}\u{10FFFF}"], expect![[r#""é\n\"\u200B\U0010FFFF""#]]);
    check(['a', ' ', '\0', '\u{A0}'], expect![[r"#\a #\space #\nul #\u00A0"]]);
}

#[test]
fn an_octal_escape_is_padded_before_a_digit() {
    check([&b"\0\x011\08\xFF"[..]], expect![[r##"#"\0\0011\08\377""##]]);
}

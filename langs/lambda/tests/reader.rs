//! The reader alone. What programs print is tested by the conformance cases.

use expect_test::{Expect, expect};
use wb_lang_lambda::reader::read_syntax;
use workbench::Source;

#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&read_syntax(&Source::new("test", text)).dump());
}

#[test]
fn application_binds_tightest_and_a_body_takes_all() {
    check(
        "f a b or c and d; f lambda x y.x or y; iffy letter",
        expect![[r#"
        (lambda:print (lambda:or (lambda:apply (lambda:apply f a) b) (lambda:and c d)))
        (lambda:print (lambda:apply f (lambda:function (x y) (lambda:or x y))))
        (lambda:print (lambda:apply iffy letter))
    "#]],
    );
}

#[test]
fn reading_goes_on_after_an_error() {
    check(
        "define = 1; ok; (a; let x = 1 then; 2 ? 3; import \"open",
        expect![[r#"
        (lambda:print ok)
        error 7..8: syntax error: expected a name, found `=`
        error 18..19: syntax error: expected `)`, found `;`
        error 30..34: syntax error: expected `in`, found `then`
        error 38..39: syntax error: expected `;`, found `?`
        error 50..55: syntax error: expected a path in double quotes, found `"open`
    "#]],
    );
}

#[test]
fn the_tree_of_any_text_spells_that_text() {
    const PIECES: [&str; 18] = [
        "define", "import", "lambda", "let", "in", "if", "or", "x", "7", "\"", "(", ")", ".", "=",
        ";", " ", "% λ", "\r\n",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let text: String = (0..rng.usize(..24)).filter_map(|_| rng.choice(PIECES)).collect();
        let tree = read_syntax(&Source::new("test", &*text).with_tree()).tree.unwrap();
        assert_eq!(tree.tokens().filter_map(|token| token.text).collect::<String>(), text);
    }
}

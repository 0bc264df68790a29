//! The s-expression reader, from text to forms, diagnostics and trees.

use expect_test::{Expect, expect};
use wb_syntax::{Source, sexp};

#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&sexp::read(&Source::new("test", text)).dump());
}

#[test]
fn atoms() {
    check(
        r#"a|B c|\ d #:k #true #F #\a #\space #\u3bb #\101 "a\tb\x41\uD83D\uDE00" #"\377" #px"\\d"
           1/2 #xff -.5e1 1+ ... #%app #ci (A |B| #cs C)"#,
        expect![[r#"
            |aB c d|
            #:k
            #t
            #f
            #\a
            #\space
            #\λ
            #\A
            "a\tbA😀"
            #"\377"
            #px"\\d"
            1/2
            255
            -5.0
            1+
            ...
            #%app
            (a B C)
        "#]],
    );
}

#[test]
fn compound_data() {
    check(
        "(a . b) (1 . < . 2) [a {b}] #3(a b) #&1 #hasheq((k . (1))) #s(p 1) `(,a ,@b #'c)",
        expect![[r#"
            (a . b)
            (< 1 2)
            (a (b))
            #(a b b)
            #&1
            #hasheq((k . (1)))
            #s(p 1)
            (quasiquote ((unquote a) (unquote-splicing b) (syntax c)))
        "#]],
    );
}

#[test]
fn comments_and_here_strings() {
    check(
        "#!/bin/wb\n(1 #| #| |# |# #; #; 2 3 . #;4 5) ; end\n#<<E\n\\n\n E\nE\n6",
        expect![[r#"
        (1 . 5)
        "\\n\n E"
        6
    "#]],
    );
}

#[test]
fn indentation_suggests_where_a_bracket_is_missing() {
    check(
        "(define (f x)\n  (+ x 1)\n\n(f 2)\n",
        expect![[r#"
        (define (f x) (+ x 1) (f 2))
        error 0..1: read-syntax: expected a `)` to close `(`
          possible cause: indentation suggests a missing `)` before line 4
    "#]],
    );
}

#[test]
fn independent_errors_are_reported_together() {
    check(
        r#"(a] (b ') #\bogus "\q\q" 1/0 (. c) #hash(1) #99999999999(1) (d "open)"#,
        expect![[r#"
            (a)
            (b)
            #<void>
            #<void>
            #<void>
            (c)
            #hash()
            #(1)
            (d #<void>)
            error 2..3: read-syntax: expected `)` to close preceding `(`, found instead `]`
            error 8..9: read-syntax: unexpected `)`
            error 10..17: read-syntax: bad character constant `#\bogus`
            error 18..21: read-syntax: unknown escape sequence `\q` in string
            error 25..28: read-syntax: division by zero in `1/0`
            error 30..31: read-syntax: illegal use of `.`
            error 41..43: read-syntax: expected `(`, `[`, or `{` to start a hash pair
            error 44..56: read-syntax: this literal is too large: it stands for more than 1000000 digits or items
            error 63..64: read-syntax: expected a closing `"`
        "#]],
    );
}

#[test]
fn tree_keeps_everything() {
    let source = Source::new("test", "#lang x\n(a '1 #;b) ; c\n").starting_at(7).with_tree();
    expect![[r##"
        Module@0..23
          Lang@0..7 "#lang x"
          Whitespace@7..8 "\n"
          List@8..18
            Open@8..9 "("
            Symbol@9..10 "a"
            Whitespace@10..11 " "
            Prefixed@11..13
              Prefix@11..12 "'"
              Number@12..13 "1"
            Whitespace@13..14 " "
            DatumComment@14..17
              Prefix@14..16 "#;"
              Symbol@16..17 "b"
            Close@17..18 ")"
          Whitespace@18..19 " "
          Comment@19..22 "; c"
          Whitespace@22..23 "\n"
    "##]]
    .assert_eq(&sexp::read(&source).tree.unwrap().to_string());
}

#[test]
fn any_text_has_a_lossless_tree() {
    let pieces: Vec<_> =
        r#"( ) [ ] . ' ,@ # #; #| |# | \ " #\ #s #hash #< 1 a λ ; #ci #& u"#.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut piece = || if random.bool() { pieces[random.usize(..pieces.len())] } else { " \n" };
        let text: String = (0..16).map(|_| piece()).collect();
        let tree = sexp::read(&Source::new("test", &text).with_tree()).tree.unwrap();
        assert_eq!(tree.tokens().filter_map(|token| token.text).collect::<String>(), text);
    }
}

#[test]
fn nesting_is_limited_only_by_memory() {
    const DEPTH: usize = 1_000_000;
    let parse = sexp::read(&Source::new("test", "(".repeat(DEPTH) + "1]").with_tree());
    assert_eq!((parse.forms.len(), parse.diagnostics.len()), (1, 1));
    assert_eq!(parse.tree.unwrap().elements().map(|it| it.depth).max(), Some(DEPTH + 1));
}

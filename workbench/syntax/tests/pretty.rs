//! The layout of syntax as code.

use expect_test::{Expect, expect};
use wb_syntax::{Source, pretty, sexp};

fn lay_out(text: &str, width: usize) -> String {
    pretty(&sexp::read(&Source::new("test", text)).forms[0], width) + "\n"
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&lay_out(text, 32));
}

#[test]
fn bodies_indent_and_arguments_align() {
    check(
        "(define (walk tree) (let loop ([node tree] [seen '()]) \
         (if (leaf? node) (cons node seen) (loop (left node) seen))))",
        expect![[r#"
            (define (walk tree)
              (let loop ([node tree]
                         [seen '()])
                (if (leaf? node)
                    (cons node seen)
                    (loop (left node)
                          seen))))
        "#]],
    );
}

#[test]
fn atoms_fill_their_lines() {
    check(
        "(list alpha beta gamma delta epsilon zeta eta theta . iota)",
        expect![[r#"
        (list alpha
              beta
              gamma
              delta
              epsilon
              zeta
              eta
              theta
              . iota)
    "#]],
    );
}

#[test]
fn deep_nesting_gives_linear_output() {
    let depth = 100_000;
    let text = lay_out(&format!("{}x{}", "(f a ".repeat(depth), ")".repeat(depth)), 80);
    assert_eq!(text.matches('(').count(), depth);
    assert!(text.len() < depth * 200);
}

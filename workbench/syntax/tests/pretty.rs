//! The layout of syntax as code.

use expect_test::{Expect, expect};
use wb_syntax::{Syntax, pretty};

/// Builds syntax from names and round brackets.
fn parse(text: &str) -> Syntax {
    let mut open = vec![Vec::new()];
    for token in text.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
        let item = match token {
            "(" => { open.push(Vec::new()); continue; }
            ")" => Syntax::list(open.pop().unwrap()),
            name => Syntax::identifier(name),
        };
        open.last_mut().unwrap().push(item);
    }
    open[0].remove(0)
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    expect.assert_eq(&(pretty(&parse(text), 32) + "\n"));
}

#[test]
fn bodies_indent_and_arguments_align() {
    check(
        "(define (walk tree) (let loop ((node tree) (seen (quote ()))) \
         (if (leaf? node) (cons node seen) (loop (left node) seen))))",
        expect![[r#"
            (Symbol(define)
             (Symbol(walk) Symbol(tree))
             (Symbol(let) Symbol(loop)
                          ((Symbol(node)
                            Symbol(tree))
                           (Symbol(seen)
                            '()))
                          (Symbol(if)
                           (Symbol(leaf?)
                            Symbol(node))
                           (Symbol(cons)
                            Symbol(node)
                            Symbol(seen))
                           (Symbol(loop)
                            (Symbol(left)
                             Symbol(node))
                            Symbol(seen)))))
        "#]],
    );
}

#[test]
fn atoms_fill_their_lines() {
    check("(list alpha beta gamma delta epsilon zeta eta theta iota)", expect![[r#"
        (Symbol(list) Symbol(alpha)
                      Symbol(beta)
                      Symbol(gamma)
                      Symbol(delta)
                      Symbol(epsilon)
                      Symbol(zeta)
                      Symbol(eta)
                      Symbol(theta)
                      Symbol(iota))
    "#]]);
}

#[test]
fn deep_nesting_gives_linear_output() {
    let depth = 100_000;
    let text = pretty(&parse(&format!("{}x{}", "(f a ".repeat(depth), ")".repeat(depth))), 80);
    assert_eq!(text.matches('(').count(), depth);
    assert!(text.len() < depth * 200);
}

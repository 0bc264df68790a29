//! What goes wrong in everyday use, with the default limits and 4 GB of address space.
//!
//! Encodings and line ends are in `saved.rs`. Stale and damaged compiled files are in
//! `cache.rs`, a macro that deletes a file is in `confinement.rs`, and files that hold no program
//! are in `cli/robustness.rs`.

use expect_test::{Expect, expect};

use crate::shell::Shell;

/// Runs a file, and keeps all of a diagnostic but its source lines.
#[track_caller]
fn check_file(name: &str, text: &str, expect: Expect) {
    let shell = Shell::new();
    shell.write(name, text);
    // Which limit comes first must not depend on the speed of the build.
    let (output, status) =
        shell.run(&format!("ulimit -v 4000000; wb --max-compile-time 1h {name}"));
    let is_source = |line: &&str| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_numeric()).starts_with('|')
    };
    let lines = output.lines().filter(|line| !is_source(line));
    let shown: String = lines.map(|line| format!("{}\n", line.trim())).collect();
    expect.assert_eq(&format!("{shown}[status {status}]\n"));
}

#[track_caller]
fn check(body: &str, expect: Expect) {
    check_file("a.rkt", &format!("#lang racket/base\n{body}\n"), expect);
}

fn nested(open: &str, inside: &str, depth: usize) -> String {
    format!("{}{inside}{}", open.repeat(depth), ")".repeat(depth))
}

#[test]
fn a_macro_that_expands_forever() {
    check(
        "(define-syntax-rule (again x) (again x))\n(again 1)",
        expect![[r#"
        error: expansion did not end after 1000552 macro steps
        --> a.rkt:3:1
        = note: the macro `again` may be expanding into a use of itself without end
        = help: `--max-macro-steps` raises this limit, as `Limits::macro_steps` does in Rust
        [status 1]
    "#]],
    );
}

#[test]
fn a_macro_that_doubles_its_output() {
    check(
        "(define-syntax-rule (twice x ...) (twice x ... x ...))\n(twice 1)",
        expect![[r#"
        error: this expands to more than 8000664 pieces of syntax
        --> a.rkt:3:1
        = note: the macro `twice` may be multiplying its input at each step
        = help: `--max-expansion-size` raises this limit, as `Limits::expansion_size` does in Rust
        [status 1]
    "#]],
    );
}

/// Checks a run that fills memory. Which expression on its one line does so is up to the machine.
#[track_caller]
fn check_fills(body: &str, message: &str, option: &str) {
    let shell = Shell::new();
    shell.write("a.rkt", format!("#lang racket/base\n{body}\n"));
    let (output, status) = shell.run("ulimit -v 4000000; wb a.rkt");
    let is_whole = [message, "--> a.rkt:2:", option].iter().all(|part| output.contains(part));
    assert!(status == 1 && is_whole, "{output}");
}

#[test]
fn infinite_recursion() {
    let body = "(define (down n) (+ 1 (down n))) (down 0)";
    check_fills(body, "error: recursion is too deep", "--max-stack");
}

#[test]
fn endless_allocation() {
    let body = "(let grow ([kept '()]) (grow (cons (make-vector 1000) kept)))";
    check_fills(body, "error: out of memory", "--max-heap");
}

#[test]
fn recursion_ten_million_deep() {
    check(
        "(define (down n) (if (= n 0) 0 (+ 1 (down (- n 1)))))\n(down 10000000)",
        expect![[r#"
        10000000
        [status 0]
    "#]],
    );
}

#[test]
fn parentheses_nested_200_000_deep() {
    check(
        &nested("(add1 ", "0", 200_000),
        expect![[r#"
        200000
        [status 0]
    "#]],
    );
    check(
        &nested("(", "", 200_000),
        expect![[r#"
        error: #%app: missing procedure expression;
        --> a.rkt:2:200000
        = probably originally (), which is an illegal empty application
        = help: the empty list is written `'()`
        [status 1]
    "#]],
    );
}

#[test]
fn parentheses_nested_a_million_deep() {
    check(
        &format!("(pair? '{})", nested("(", "", 1_000_000)),
        expect![[r#"
        #t
        [status 0]
    "#]],
    );
    check(
        &nested("(add1 ", "0", 1_000_000),
        expect![[r#"
        error: expressions are nested more than 500000 deep
        --> a.rkt:2:2999995
        = help: `--max-nesting` raises this limit, as `Limits::nesting` does in Rust
        [status 1]
    "#]],
    );
    check(
        &nested("(", "", 1_000_000),
        expect![[r#"
        error: expressions are nested more than 500000 deep
        --> a.rkt:2:500000
        = help: `--max-nesting` raises this limit, as `Limits::nesting` does in Rust
        [status 1]
    "#]],
    );
}

#[test]
fn a_stacker_program_of_100_000_lines() {
    check_file(
        "a.stk",
        &format!("0\n{}", "1\n+\n".repeat(50_000)),
        expect![[r#"
        50000
        [status 0]
    "#]],
    );
}

#[test]
fn a_literal_with_a_billion_digits_or_items() {
    check(
        "#e1e1000000000\n'#1000000000(0)",
        expect![[r#"
        error: read-syntax: this literal is too large: it stands for more than 1000000 digits or items
        --> a.rkt:2:1
        = help: `--max-literal-size` raises this limit, as `Limits::literal_size` does in Rust

        error: read-syntax: this literal is too large: it stands for more than 1000000 digits or items
        --> a.rkt:3:2
        = help: `--max-literal-size` raises this limit, as `Limits::literal_size` does in Rust
        [status 1]
    "#]],
    );
}

#[test]
fn an_unclosed_bracket_above_5_000_lines() {
    check(
        &format!("(define (f x)\n  (+ x 1)\n{}", "(f 1)\n".repeat(5000)),
        expect![[r#"
        error: read-syntax: expected a `)` to close `(`
        --> a.rkt:2:1
        = note: possible cause: indentation suggests a missing `)` before line 4
        [status 1]
    "#]],
    );
}

#[test]
fn two_unbound_identifiers() {
    check(
        "(lenght '())\n(revrese '())",
        expect![[r#"
        error: lenght: unbound identifier
        --> a.rkt:2:2
        = help: did you mean `length`?

        error: revrese: unbound identifier
        --> a.rkt:3:2
        = help: did you mean `reverse`?
        [status 1]
    "#]],
    );
}

#[test]
fn a_macro_use_that_matches_no_rule() {
    check(
        "(define-syntax-rule (swap a b) (list b a))\n(swap 1)",
        expect![[r#"
        error: swap: use does not match pattern: (swap a b)
        --> a.rkt:3:1
        [status 1]
    "#]],
    );
}

#[test]
fn car_of_a_number_two_calls_deep() {
    check(
        "(define (inner x) (+ 1 (car x)))\n(define (outer x) (+ 1 (inner x)))\n(outer 5)",
        expect![[r#"
        error: car: contract violation
        --> a.rkt:2:24
        = expected: pair?
        given: 5
        = note: called from a.rkt:3:24 in `outer`
        called from a.rkt:4:1
        [status 1]
    "#]],
    );
}

#[test]
fn an_unknown_language_or_none() {
    check_file(
        "a.rkt",
        "#lang rackte\n1",
        expect![[r#"
        error: unknown language `rackte`
        --> a.rkt:1:1
        = help: did you mean `racket`?
        [status 1]
    "#]],
    );
    check_file(
        "a.rkt",
        "(+ 1 2)",
        expect![[r#"
        error: this file does not say what language it is in
        --> a.rkt:1:1
        = help: start it with a line such as `#lang racket`, or pass `--lang NAME`
        [status 1]
    "#]],
    );
}

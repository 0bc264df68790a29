//! What the optimiser makes of small procedures. A fixnum is shown as its word: 8 is 1.

use expect_test::{Expect, expect};

use crate::shell::Shell;

/// Makes `f` hot by evaluating `call` for each `i`, and shows its graph without the checkpoints.
#[track_caller]
fn check(definitions: &str, call: &str, expect: Expect) {
    let shell = Shell::new();
    // The escape keeps the loop in the interpreter, so that `f` is not inlined in it.
    let driver = format!("(for ([i (in-range 250000)]) (let/ec _ {call}))");
    shell.write("hot.rkt", format!("#lang racket/base\n{definitions}\n{driver}\n"));
    let (output, _) = shell.run("WB_SHOW_NATIVE=1 wb hot.rkt");
    let graph = output.split("\n\n").filter(|graph| graph.starts_with("procedure f\n")).last();
    let lines = graph.unwrap_or(&output).lines().skip(1).filter(|line| !line.contains("checkpoint"));
    expect.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_closure_is_inlined_and_never_made() {
    let definitions = "(define (twice g x) (g (g x))) (define (f n) (twice (lambda (x) (+ x n)) 1))";
    check(definitions, "(f i)", expect![[r#""#]]);
}

#[test]
fn floats_stay_out_of_boxes_in_a_loop_and_in_an_assigned_variable() {
    let definitions = "(define (f x) (define sum 0.0)
      (let loop ([k 0]) (when (< k 3) (set! sum (+ sum (* x x))) (loop (+ k 1)))) sum)";
    check(definitions, "(f 1.5)", expect![[r#""#]]);
}

#[test]
fn what_is_the_same_on_each_turn_is_checked_once() {
    let definitions = "(struct grid (cells)) (define g (grid (vector 1 2 3)))
      (define (f g n) (let loop ([k 0]) (when (< k n) (vector-set! (grid-cells g) k k) (loop (+ k 1)))))";
    check(definitions, "(f g 3)", expect![[r#""#]]);
}

#[test]
fn ranges_remove_tests_for_overflow() {
    check("(define (f n) (+ (* (modulo n 1000) 31) 7))", "(f i)", expect![[r#""#]]);
}

#[test]
fn a_type_that_changes_gets_a_second_path() {
    let call = "(f (if (< i 240000) i 0.5))";
    check("(define (f n) (+ n n))", call, expect![[r#""#]]);
}

//! What the optimiser makes of small procedures. A fixnum is shown as its word: 8 is 1.

use expect_test::{Expect, expect};

use crate::shell::Shell;

/// Makes `f` hot by calling it for each `i`, and shows its graph without the checkpoints.
#[track_caller]
fn check(definitions: &str, arguments: &str, expect: Expect) {
    let shell = Shell::new();
    // The prompt keeps `f` from being inlined in the loop.
    let call = format!(
        "(call-with-continuation-prompt f (default-continuation-prompt-tag) #f {arguments})"
    );
    let driver = format!("(for ([i (in-range 250000)]) {call})");
    shell.write("hot.rkt", format!("#lang racket/base\n{definitions}\n{driver}\n"));
    let (output, _) = shell.run("WB_SHOW_NATIVE=1 wb hot.rkt");
    let graph = output.split("\n\n").filter(|graph| graph.starts_with("procedure f\n")).last();
    let lines =
        graph.unwrap_or(&output).lines().skip(1).filter(|line| !line.contains("checkpoint"));
    expect.assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_closure_is_inlined_and_never_made() {
    let definitions =
        "(define (twice g x) (g (g x))) (define (f n) (twice (lambda (x) (+ x n)) 1))";
    check(
        definitions,
        "i",
        expect![[r#"
        b0(v0: closure, v1: any):
          guard (is-fixnum v1)
          guard (fits-add v1 8)
          v2 = add v1 8
          guard (fits-add v2 v1)
          v3 = add v2 v1
          return v3
    "#]],
    );
}

#[test]
fn floats_stay_out_of_boxes_in_a_loop_and_in_an_assigned_variable() {
    let definitions = "(define (f x) (define sum 0.0)
      (let loop ([k 0]) (when (< k 3) (set! sum (+ sum (* x x))) (loop (+ k 1)))) sum)";
    check(
        definitions,
        "1.5",
        expect![[r#"
        b0(v0: closure, v1: any):
          guard (is-float v1)
          v2 = load[6] v1
          v3 = float-multiply v2 v2
          jump b1 0.0 0
        b1(v4: f64, v5: fixnum):
          poll
          branch b2 b3 (less v5 24)
        b2():
          v6 = float-add v4 v3
          v7 = add v5 8
          jump b1 v6 v7
        b3():
          return (box v4)
    "#]],
    );
}

#[test]
fn what_is_the_same_on_each_turn_is_checked_once() {
    let definitions = "(struct grid (cells)) (define g (grid (vector 1 2 3)))
      (define (f g n) (let loop ([k 0]) (when (< k n) (vector-set! (grid-cells g) k k) (loop (+ k 1)))))";
    check(
        definitions,
        "g 3",
        expect![[r#"
        b0(v0: closure, v1: any, v2: any):
          guard (is-fixnum v2)
          guard (is-instance v1)
          v3 = load[4] v1
          guard (equal v3 constant)
          v4 = load[12] v1
          guard (is-vector v4)
          v5 = load[-3] v4
          v6 = and v5 1
          guard (equal v6 0)
          v7 = load[0] v4
          v8 = shiftleft v7 3
          jump b1 0
        b1(v9: fixnum):
          poll
          branch b2 b3 (less v9 v2)
        b2():
          guard (below v9 v8)
          v10 = add v4 v9
          store[4] v10 v9
          v11 = add v9 8
          jump b1 v11
        b3():
          return 270
    "#]],
    );
}

#[test]
fn ranges_remove_tests_for_overflow() {
    check(
        "(define (f n) (+ (* (modulo n 1000) 31) 7))",
        "i",
        expect![[r#"
        b0(v0: closure, v1: any):
          guard (is-fixnum v1)
          v2 = shiftright v1 3
          v3 = modulo v2 1000
          v4 = shiftleft v3 3
          v5 = multiply v4 31
          v6 = add v5 56
          return v6
    "#]],
    );
}

#[test]
fn a_type_that_changes_gets_a_second_path() {
    check(
        "(define (f n) (+ n n))",
        "(if (< i 240000) i 0.5)",
        expect![[r#"
        b0(v0: closure, v1: any):
          branch b1 b5 (is-fixnum v1)
        b1():
          jump b2
        b2():
          branch b3 b4 (fits-add v1 v1)
        b3():
          v2 = add v1 v1
          jump b17 v2
        b4():
          jump b6
        b5():
          jump b6
        b6():
          branch b7 b9 (is-float v1)
        b7():
          jump b8
        b8():
          v3 = load[6] v1
          v4 = float-add v3 v3
          jump b17 (box v4)
        b9():
          jump b10
        b10():
          branch b11 b13 (is-fixnum v1)
        b11():
          jump b12
        b12():
          jump b14
        b13():
          jump b14
        b14():
          jump b15
        b15():
          jump b16
        b16():
          v5 = primitive:+ (frame@0 constant v1) v1 v1
          jump b17 v5
        b17(v6: any):
          return v6
    "#]],
    );
}

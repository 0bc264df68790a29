//! The form of error messages.

use expect_test::{Expect, expect};

use super::check;

#[track_caller]
fn check_racket(body: &str, expect: Expect) {
    check(&[("a.rkt", &format!("#lang racket/base\n{body}\n"))], "wb a.rkt", expect);
}

#[test]
fn independent_errors_come_together_with_suggestions() {
    check(
        &[
            ("a.stk", "1 dpu\n(2) swop"),
            ("a.lam", "define size = 1;\nadd sise 1;\ndefine size = 2"),
        ],
        "wb a.stk
         wb a.lam",
        expect![[r#"
            $ wb a.stk
            error: dpu: unbound identifier
             --> a.stk:1:3
              |
            1 | 1 dpu
              |   ^^^
              |
              = help: did you mean `dup`?

            error: not a stacker item
             --> a.stk:2:1
              |
            2 | (2) swop
              | ^^^
              |
              = help: use a number or a word

            error: swop: unbound identifier
             --> a.stk:2:5
              |
            2 | (2) swop
              |     ^^^^
              |
              = help: did you mean `swap`?
            [status 1]
            $ wb a.lam
            error: sise: unbound identifier
             --> a.lam:2:5
              |
            2 | add sise 1;
              |     ^^^^
              |
              = help: did you mean `size`?

            error: module: identifier already defined
             --> a.lam:3:8
              |
            1 | define size = 1;
              |        ---- first defined here
            2 | add sise 1;
            3 | define size = 2
              |        ^^^^ `size` is defined again here
            [status 1]
        "#]],
    );
}

#[test]
fn a_failed_macro_says_what_it_expected() {
    check_racket(
        "(define-syntax-rule (swap! a b) (let ([t a]) (set! a b) (set! b t)))\n(swap! x)\n(let ([1 2]) 3)",
        expect![[r#"
            $ wb a.rkt
            error: swap!: use does not match pattern: (swap! a b)
             --> a.rkt:3:1
              |
            3 | (swap! x)
              | ^^^^^^^^^ expected a term for `b` before the end of this

            error: let: bad syntax (not an identifier)
             --> a.rkt:4:8
              |
            4 | (let ([1 2]) 3)
              |        ^
            [status 1]
        "#]],
    );
}

#[test]
fn an_error_in_a_template_shows_the_uses_that_led_there() {
    check_racket(
        "(define-syntax-rule (inner x) (lambda (x) missing))\n\
         (define-syntax-rule (outer x) (inner x))\n\
         (outer y)",
        expect![[r#"
            $ wb a.rkt
            error: missing: unbound identifier
             --> a.rkt:2:43
              |
            2 | (define-syntax-rule (inner x) (lambda (x) missing))
              |                                           ^^^^^^^
            3 | (define-syntax-rule (outer x) (inner x))
              |                                ----- in this use of `inner`
            4 | (outer y)
              | --------- in this use of `outer`
            [status 1]
        "#]],
    );
}

#[test]
fn a_phase_mistake_names_its_fix() {
    check_racket(
        "(define-syntax (one stx) (datum->syntax stx 1))\n(one)",
        expect![[r#"
        $ wb a.rkt
        error: datum->syntax: unbound identifier;
         --> a.rkt:2:27
          |
        2 | (define-syntax (one stx) (datum->syntax stx 1))
          |                           ^^^^^^^^^^^^^
          |
          = also, no #%app syntax transformer is bound in the transformer phase
          = help: `datum->syntax` is imported for run time, but this code runs at compile time; add `(require (for-syntax racket/base))`
        [status 1]
    "#]],
    );
}

#[test]
fn a_run_time_error_has_a_trace_in_the_programs_own_lines() {
    check_racket(
        "(define (head x) (+ 1 (car x)))\n\
         (define (heads xs) (cons 'heads (map head xs)))\n\
         (displayln 'before)\n\
         (heads '(5))",
        expect![[r#"
            $ wb a.rkt
            before
            error: car: contract violation
             --> a.rkt:2:23
              |
            2 | (define (head x) (+ 1 (car x)))
              |                       ^^^^^^^
              |
              = expected: pair?
                given: 5
              = note: called from a.rkt:3:33 in `heads`
                      called from a.rkt:5:1
            [status 1]
        "#]],
    );
}

#[test]
fn a_deep_trace_is_short() {
    check_racket(
        "(define (down n) (+ 1 (if (= n 0) (error 'down \"bottom\") (down (- n 1)))))\n(down 9999)",
        expect![[r#"
            $ wb a.rkt
            error: down: bottom
             --> a.rkt:2:35
              |
            2 | (define (down n) (+ 1 (if (= n 0) (error 'down "bottom") (down (- n 1)))))
              |                                   ^^^^^^^^^^^^^^^^^^^^^^
              |
              = note: called from a.rkt:2:58 in `down`
                      called from a.rkt:3:1
            [status 1]
        "#]],
    );
}

#[test]
fn an_error_in_a_languages_own_code_points_at_the_program() {
    check(
        &[
            ("integer.lam", "define f = lambda x.add x 1;\nadd 1 (f true)"),
            ("zero.lam", "mod 1 0"),
            ("function.lam", "1;\n2 3"),
            ("early.lam", "x;\ndefine x = 1"),
        ],
        "wb integer.lam
         wb zero.lam
         wb function.lam
         wb early.lam",
        expect![[r#"
            $ wb integer.lam
            error: add: expected an integer, found #t
             --> integer.lam:1:21
              |
            1 | define f = lambda x.add x 1;
              |                     ^^^^^^^
              |
              = note: called from integer.lam:2:8
            [status 1]
            $ wb zero.lam
            error: mod: division by zero
             --> zero.lam:1:1
              |
            1 | mod 1 0
              | ^^^^^^^
            [status 1]
            $ wb function.lam
            1
            error: not a function: 2
             --> function.lam:2:1
              |
            2 | 2 3
              | ^^^
            [status 1]
            $ wb early.lam
            error: x: undefined;
             --> early.lam:1:1
              |
            1 | x;
              | ^
              |
              = cannot reference an identifier before its definition
            [status 1]
        "#]],
    );
}

#[test]
fn so_does_one_in_a_language_that_is_a_source_file() {
    let language = include_str!("../../examples/source-stacker/stacker/main.rkt");
    check(
        &[("stacker/main.rkt", language), ("a.rkt", "#lang stacker\n1 2 + swap")],
        "wb a.rkt",
        expect![[r#"
        $ wb a.rkt
        error: swap: stack underflow
          --> a.rkt:2:7
           |
         2 | 1 2 + swap
           |       ^^^^
           |
          ::: stacker/main.rkt:42:5
           |
        42 |     (error word "stack underflow"))
           |     ------------------------------ raised here
        [status 1]
    "#]],
    );
}

#[test]
fn an_import_cycle_is_reported_with_its_path() {
    check(
        &[
            ("a.lam", "import \"b.rkt\""),
            ("b.rkt", "#lang racket/base\n(require \"c.lam\")"),
            ("c.lam", "import \"a.lam\""),
        ],
        "wb a.lam",
        expect![[r#"
            $ wb a.lam
            error: cycle in loading: "a.lam" -> "b.rkt" -> "c.lam" -> "a.lam"
             --> c.lam:1:8
              |
            1 | import "a.lam"
              |        ^^^^^^^
              |
              = help: move what these modules share into one that requires none of them
            [status 1]
        "#]],
    );
}

#[test]
fn what_is_absent_is_named() {
    check(
        &[
            ("language.rkt", "#lang staker\n1"),
            ("file.lam", "import \"nowhere.lam\""),
            ("library.rkt", "#lang racket/base\n(require racket/class)"),
            ("name.rkt", "#lang racket\n(thread void)"),
        ],
        "wb language.rkt
         wb file.lam
         wb library.rkt
         wb name.rkt",
        expect![[r#"
            $ wb language.rkt
            error: unknown language `staker`
             --> language.rkt:1:1
              |
            1 | #lang staker
              | ^^^^^^^^^^^^
              |
              = help: did you mean `stacker`?
            [status 1]
            $ wb file.lam
            error: cannot open module file `nowhere.lam`: there is no such file
             --> file.lam:1:8
              |
            1 | import "nowhere.lam"
              |        ^^^^^^^^^^^^^
            [status 1]
            $ wb library.rkt
            error: cannot open module file: there is no library `racket/class`
             --> library.rkt:2:10
              |
            2 | (require racket/class)
              |          ^^^^^^^^^^^^
              |
              = help: wb does not have classes
            [status 1]
            $ wb name.rkt
            error: thread: unbound identifier
             --> name.rkt:2:2
              |
            2 | (thread void)
              |  ^^^^^^
              |
              = help: wb does not have threads
            [status 1]
        "#]],
    );
}

#[test]
fn columns_count_characters_whatever_the_line_ends() {
    check(
        &[("a.stk", "\u{feff}#lang stacker\r\n\"é日本\"\t1 oops\r\n")],
        "wb a.stk",
        expect![[r#"
            $ wb a.stk
            error: oops: unbound identifier
             --> a.stk:2:9
              |
            2 | "é日本"    1 oops
              |              ^^^^
            [status 1]
        "#]],
    );
}

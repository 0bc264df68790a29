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
        expect![[""]],
    );
}

#[test]
fn a_failed_macro_says_what_it_expected() {
    check_racket(
        "(define-syntax-rule (swap! a b) (let ([t a]) (set! a b) (set! b t)))\n(swap! x)\n(let ([1 2]) 3)",
        expect![[""]],
    );
}

#[test]
fn an_error_in_a_template_shows_the_uses_that_led_there() {
    check_racket(
        "(define-syntax-rule (inner x) (lambda (x) missing))\n\
         (define-syntax-rule (outer x) (inner x))\n\
         (outer y)",
        expect![[""]],
    );
}

#[test]
fn a_phase_mistake_names_its_fix() {
    check_racket("(define-syntax (one stx) (datum->syntax stx 1))\n(one)", expect![[""]]);
}

#[test]
fn a_run_time_error_has_a_trace_in_the_programs_own_lines() {
    check_racket(
        "(define (head x) (+ 1 (car x)))\n\
         (define (heads xs) (cons 'heads (map head xs)))\n\
         (displayln 'before)\n\
         (heads '(5))",
        expect![[""]],
    );
}

#[test]
fn a_deep_trace_is_short() {
    check_racket(
        "(define (down n) (+ 1 (if (= n 0) (error 'down \"bottom\") (down (- n 1)))))\n(down 9999)",
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
    );
}

#[test]
fn columns_count_characters_whatever_the_line_ends() {
    check(
        &[("a.stk", "\u{feff}#lang stacker\r\n\"é日本\"\t1 oops\r\n")],
        "wb a.stk",
        expect![[""]],
    );
}

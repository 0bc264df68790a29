//! `wb expand --step` and `--html`. `workbench/cli/stepper` tests the page in a browser.

use expect_test::expect;

use super::check;
use crate::shell::Shell;

#[test]
fn each_kind_of_macro_shows_the_rule_that_matched() {
    let program = "#lang racket
(require syntax/parse/define)
(define-syntax (twice stx)
  (syntax-case stx ()
    [(_ n) (number? (syntax-e #'n)) #'(* 2 n)]
    [(_ e) #'(let ([v e]) (+ v v))]))
(define-syntax-parser keep
  [(_ name:id) #'(begin (define cell 1) (define name cell))])
(define-syntax (raw stx) #'0)
(struct point (x))
(keep v)
(point (twice v))
(let-syntax ([one (syntax-rules () [(_) (raw)])]) (one))";
    check(
        &[("a.rkt", program)],
        "wb expand --step a.rkt",
        expect![[r#"
        $ wb expand --step a.rkt
        1. keep at a.rkt:11:1
          rule    (keep name:id)  at a.rkt:8
          before  (keep v)
          after   (begin (define cell:1 1) (define v cell:1))

        2. twice at a.rkt:12:8
          rule    (twice e)  at a.rkt:6
          before  (twice v)
          after   (let ([v:2 v]) (+ v:2 v:2))

        3. one at a.rkt:13:51
          rule    (one)
          before  (one)
          after   (raw)

        4. raw at a.rkt:13:51
          before  (raw)
          after   0
    "#]],
    );
}

#[test]
fn a_crates_macros_are_shown_and_the_libraries_only_if_asked() {
    check(
        &[("a.lam", "true and false"), ("a.rkt", "#lang racket/base\n(when 1 2)")],
        "wb expand --step a.lam | grep '^[0-9]'
         wb expand --step a.rkt
         wb expand --all a.rkt | grep '^[0-9]'",
        expect![[r#"
            $ wb expand --step a.lam | grep '^[0-9]'
            1. #%module-begin at a.lam:1:1
            2. lambda:print at a.lam:1:1
            3. lambda:and at a.lam:1:1
            4. lambda:if at a.lam:1:1
            $ wb expand --step a.rkt
            Only library macros ran. `--all` shows their steps.
            $ wb expand --all a.rkt | grep '^[0-9]'
            1. #%module-begin at a.rkt:1:1
            2. when at a.rkt:2:1
        "#]],
    );
}

#[test]
fn the_steps_before_an_error_are_shown() {
    let program = "#lang racket/base
(define-syntax-rule (outer x) (inner x x))
(define-syntax-rule (inner x) x)
(outer 1)";
    check(
        &[("a.rkt", program)],
        "wb expand --step a.rkt",
        expect![[r#"
        $ wb expand --step a.rkt
        1. outer at a.rkt:4:1
          rule    (outer x)  at a.rkt:2
          before  (outer 1)
          after   (inner 1 1)

        2. inner at a.rkt:4:1
          before  (inner 1 1)
          after   an error
        error: inner: use does not match pattern: (inner x)
         --> a.rkt:4:1
          |
        4 | (outer 1)
          | ^^^^^^^-^
          |        |
          |        expected no more terms
        [status 1]
    "#]],
    );
}

#[test]
fn a_runaway_macro_and_a_huge_form_are_cut_short() {
    let rule = |template| format!("#lang racket/base\n(define-syntax-rule (m x) {template})\n");
    check(
        &[
            ("loop.rkt", &(rule("(m x)") + "(m 1)")),
            ("wide.rkt", &format!("{}(m ({}))", rule("'x"), "0 ".repeat(5000))),
        ],
        "wb expand --step --max-macro-steps 20000 loop.rkt 2>/dev/null | tail -n 6 | sed '$ s,^[0-9]*,N,'
         wb expand --step wide.rkt | grep -c …",
        expect![[r#"
            $ wb expand --step --max-macro-steps 20000 loop.rkt 2>/dev/null | tail -n 6 | sed '$ s,^[0-9]*,N,'
            10000. m at loop.rkt:3:1
              rule    (m x)  at loop.rkt:2
              before  (m 1)
              after   (m 1)

            N more steps are not shown.
            $ wb expand --step wide.rkt | grep -c …
            2
        "#]],
    );
}

#[test]
fn the_page_holds_the_program_only_as_data() {
    let shell = Shell::new();
    shell.write("<b>.rkt", "#lang racket/base\n(when 1 \"</script><!-- the data\")");
    assert_eq!(shell.run("wb expand --all --html page.html '<b>.rkt'"), (String::new(), 0));
    let (page, _) = shell.run("cat page.html");
    assert!(page.contains("\\u003c/script>\\u003c!--") && !page.contains("<b>"));
    assert_eq!(page.matches("</script>").count(), 2);
    assert_eq!(shell.run("wb expand --html './<b>.rkt' '<b>.rkt'").1, 2);
}

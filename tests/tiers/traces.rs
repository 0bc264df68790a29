//! An error in hot code has the place and the trace that the interpreter gives it.

use crate::shell::Shell;

/// Calls `f` with a number many times, and then with a symbol.
#[track_caller]
fn check(definitions: &str, places: usize) {
    let shell = Shell::new();
    let driver = "(for ([i (in-range 300000)]) (list (f (if (< i 299999) i 'late))))";
    shell.write("hot.rkt", format!("#lang racket/base\n{definitions}\n{driver}\n"));
    let (expected, status) = shell.run("wb --jit off hot.rkt");
    assert_eq!((status, expected.matches("hot.rkt:").count()), (1, places), "{expected}");
    for mode in ["auto", "always"] {
        assert_eq!(shell.run(&format!("wb --jit {mode} hot.rkt")).0, expected, "--jit {mode}");
    }
}

#[test]
fn inlined_calls_are_in_the_trace() {
    check("(define (h x) (* x 2))\n(define (g x) (+ 1 (h x)))\n(define (f x) (- (g x)))", 5);
}

#[test]
fn a_tail_call_to_a_primitive_is_the_place() {
    check("(define (f x) (number->string x))", 3);
}

#[test]
fn a_tail_call_to_a_library_is_the_place() {
    check("(define (f x) (map add1 (list x)))", 3);
}

#[test]
fn a_tail_call_to_an_unknown_procedure_is_the_place() {
    let procedures = "(vector add1 sub1 (lambda (x) x) - abs)";
    check(
        &format!(
            "(define all {procedures})\n(define (f x) ((vector-ref all (if (number? x) (modulo x 5) 0)) x))"
        ),
        3,
    );
}

#[test]
fn too_many_results_are_blamed_on_their_source() {
    check("(define (f x) (if (symbol? x) (values x x) x))", 3);
}

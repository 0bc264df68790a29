//! The machine, driven through its embedding interface.

mod front_end;

use expect_test::{Expect, expect};
use wb_runtime::{Arity, Outcome, Vm, printer};
use wb_syntax::Sources;

/// An embedder with a procedure `(host thunk)` that calls the thunk in a nested run, and a
/// lazy variable `lazy`.
struct Embedder {
    vm: Vm,
    sources: Sources,
}

impl Embedder {
    fn new(stress: bool) -> Embedder {
        let mut vm = Vm::default();
        if stress {
            vm.stress_collector();
        }
        vm.enter(|cx| {
            let host = cx.host_procedure("host", Arity::exactly(1), 0);
            cx.define(front_end::slot(cx, "host".into()), host);
            cx.make_lazy(front_end::slot(cx, "lazy".into()));
        });
        Embedder { vm, sources: Sources::default() }
    }

    fn serve(&mut self, mut outcome: Outcome) -> Outcome {
        loop {
            outcome = match outcome {
                Outcome::HostCall(_) => {
                    let nested = self.vm.start(|cx| Ok(cx.tail_call(cx.results()[0], &[])));
                    let nested = self.serve(nested);
                    self.vm.resume(|cx| match nested {
                        Outcome::Failed(failure) => Err(failure.into()),
                        Outcome::Escaped(jump) => Err(jump),
                        _ => Ok(cx.values(&cx.results())),
                    })
                }
                Outcome::Initialise(_) => {
                    let source = self.sources.add("lazy", "(define lazy (λ (x) (list x)))".into());
                    self.vm.resume(|cx| Ok(front_end::run(cx, &source)))
                }
                end => return end,
            }
        }
    }

    /// The values of the last form, or the error and the text at each place of its trace.
    fn run(&mut self, text: &str) -> String {
        let source = self.sources.add("test", text.into());
        let outcome = self.vm.start(|cx| Ok(front_end::run(cx, &source)));
        match self.serve(outcome) {
            Outcome::Done => self.vm.enter(|cx| {
                let results = cx.results().into_iter().map(|value| printer::error_text(cx, value));
                results.collect::<Vec<_>>().join(" ")
            }),
            Outcome::Failed(failure) => {
                let places =
                    failure.trace.iter().map(|it| format!("\nat {}", &text[it.span.range()]));
                failure.message + &places.collect::<String>()
            }
            other => format!("{other:?}"),
        }
    }
}

#[track_caller]
fn check(text: &str, expect: Expect) {
    let result = Embedder::new(false).run(text);
    expect.assert_eq(&result);
    assert_eq!(Embedder::new(true).run(text), result, "under stress");
}

#[test]
fn loops_swap_their_variables_at_once() {
    check(
        "((letrec ([loop (λ (n a b) (if (zero? n) (list a b) (loop (- n 1) b a)))]) loop) 5 'x 'y)",
        expect!["'(y x)"],
    );
}

#[test]
fn each_turn_of_a_loop_has_its_own_variables() {
    check(
        "(letrec ([loop (λ (n fs) (if (= n 2)
                                      (list ((car fs)) ((car fs)) ((car (cdr fs))))
                                      (loop (+ n 1) (cons (λ () (begin (set! n (+ n 10)) n)) fs))))])
           (loop 0 '()))",
        expect!["'(11 21 10)"],
    );
}

#[test]
fn procedures_capture_one_another() {
    check(
        "(letrec ([even (λ (n) (if (= n 0) yes (odd (- n 1))))]
                  [odd (λ (n) (if (= n 0) #f (even (- n 1))))]
                  [yes (list 'yes)])
           (values (even 10) (even 7)))",
        expect!["'(yes) #f"],
    );
    check(
        "(letrec ([a b] [b 1]) a)",
        expect![[r#"
        b: undefined;
         cannot use before initialization
        at b"#]],
    );
}

#[test]
fn several_values_reach_only_those_who_take_them() {
    check(
        "(define two (λ () (values 1 2))) (let ([a b (begin0 (two) (two))]) (values b a))",
        expect!["2 1"],
    );
    check(
        "(define two (λ () (values 1 2))) (+ 1 (two))",
        expect![[r#"
        result arity mismatch;
         expected number of values not received
          expected: 1
          received: 2
        at (values 1 2)
        at (two)"#]],
    );
}

#[test]
fn arithmetic_leaves_the_fixnums_when_it_must() {
    check(
        "(let ([n 1152921504606846975]) (list (+ n 1) (* n n) (- (- n) 2) (/ 6 4) (< n 1.5) (+ 1.5 2.5 1)))",
        expect![
            "'(1152921504606846976 1329227995784915870597964051066650625 -1152921504606846977 3/2 #f 5.0)"
        ],
    );
}

#[test]
fn a_mark_replaces_only_in_tail_position() {
    check(
        "(define marks (λ () (continuation-mark-set->list (current-continuation-marks) 'k)))
         (define inner (λ () (mark 'k 2 (marks))))
         (list (mark 'k 1 (inner)) (mark 'k 1 (list (inner))) (marks))",
        expect!["'((2) ((2 1)) ())"],
    );
}

#[test]
fn a_continuation_enters_its_winders_again() {
    check(
        "(define notes '()) (define k #f)
         (define note (λ (x) (λ () (set! notes (cons x notes)))))
         (dynamic-wind (note 'in) (λ () (call/cc (λ (c) (set! k c)))) (note 'out))
         (k 1)
         notes",
        expect!["'(out in out in)"],
    );
}

#[test]
fn a_composable_continuation_returns() {
    check(
        "(define k (call-with-continuation-prompt
                    (λ () (mark 'a 1 (* 2 (call-with-composable-continuation
                      (λ (k) (abort-current-continuation (default-continuation-prompt-tag) (λ () k)))))))))
         (list (k (k 3)))",
        expect!["'(12)"],
    );
}

#[test]
fn control_passes_through_nested_runs() {
    check("(list (host (λ () (host (λ () (lazy 1))))))", expect!["'((1))"]);
    check("(list (call/ec (λ (k) (host (λ () (host (λ () (k 1))))))))", expect!["'(1)"]);
    check("(list (call/cc (λ (k) (host (λ () (k 1))))))", expect!["'(1)"]);
    check("(%call-with-handlers number? add1 (λ () (host (λ () (raise 1)))))", expect!["2"]);
    check(
        "((host (λ () (call/cc values))) 1)",
        expect![[r#"
        continuation application: attempt to cross a continuation barrier
        at ((host (λ () (call/cc values))) 1)"#]],
    );
}

#[test]
fn an_error_keeps_its_place_when_raised_again() {
    check(
        "(define f (λ (x) (length x))) (%call-with-handlers void raise (λ () (list (f 1))))",
        expect![[r#"
            length: contract violation
              expected: list?
              given: 1
            at (length x)
            at (f 1)
            at (%call-with-handlers void raise (λ () (list (f 1))))"#]],
    );
}

#[test]
fn the_collector_frees_and_keeps_the_right_things() {
    check(
        "(define kept (list 1)) (define old (make-vector 20000 0)) (define table (make-hasheq))
         (define boxes (list (make-weak-box kept) (make-weak-box (list 2))))
         (hash-set! table kept 'found)
         (collect-garbage)
         (vector-set! old 7 (list 3.5))
         (collect-garbage 'minor)
         (list (weak-box-value (car boxes)) (weak-box-value (cadr boxes))
               (vector-ref old 7) (hash-ref table kept))",
        expect!["'((1) #f (3.5) found)"],
    );
}

#[test]
fn recursion_goes_deep() {
    let program =
        "(define up (λ (n) (if (= n 0) '() (cons n (up (- n 1)))))) (length (up 1000000))";
    assert_eq!(Embedder::new(false).run(program), "1000000");
}

#[test]
fn limits_end_a_run_and_leave_the_machine_usable() {
    let mut embedder = Embedder::new(false);
    embedder.vm =
        Vm::new(wb_limits::Limits { stack: 1 << 20, heap: 8 << 20, ..Default::default() });
    let mut first_line = |body: &str| {
        let program =
            format!("(define f (λ (x) {body})) (%call-with-handlers void void (λ () (f 0)))");
        embedder.run(&program).lines().next().unwrap().to_owned()
    };
    assert_eq!(
        first_line("(+ 1 (f x))"),
        "recursion is too deep: unfinished calls fill the 1 MB stack"
    );
    assert_eq!(
        first_line("(f (make-vector 99 x))"),
        "out of memory: the data would exceed the 8 MB heap"
    );
    assert_eq!(first_line("x"), "0");
}

#[test]
fn an_interrupt_stops_a_loop() {
    let mut embedder = Embedder::new(false);
    let interrupt = embedder.vm.interrupt();
    embedder.vm.enter(|cx| {
        let trigger = cx.function("trigger", Arity::exactly(0), move |cx, _| {
            interrupt.trigger();
            Ok(cx.values(&[]))
        });
        cx.define(front_end::slot(cx, "trigger".into()), trigger);
    });
    let result = embedder.run("(begin (trigger) (letrec ([spin (λ () (spin))]) (spin)))");
    assert!(result.starts_with("user break\n"), "{result}");
}

#[test]
fn frames_have_no_small_limit() {
    let depth = 100_000;
    let nested =
        format!("(let ([x 0]) {} x {})", "(let ([x (+ x 1)]) ".repeat(depth), ")".repeat(depth));
    assert_eq!(Embedder::new(false).run(&nested), depth.to_string());
    let wide = format!("((λ all (length all)) {})", "1 ".repeat(depth));
    assert_eq!(Embedder::new(false).run(&wide), depth.to_string());
}

#[test]
fn a_variable_that_is_dead_keeps_nothing_alive() {
    check(
        "(let ([data (list 1)])
           (let ([weak (make-weak-box data)]) (begin (collect-garbage) (list (weak-box-value weak)))))",
        expect!["'(#f)"],
    );
}

#[test]
fn deep_frames_stay_whole_across_collections_and_jumps() {
    check(
        "(define again #f)
         (define down (λ (n bottom)
           (if (= n 0) (bottom) (let ([item (list n)]) (+ (mark 'k item (down (- n 1) bottom)) (car item))))))
         (define first (down 2000 (λ () (call/cc (λ (k) (begin (set! again k) (collect-garbage 'minor) 0))))))
         (again 1)
         (list first (down 2000 (λ () (call/ec (λ (k) (down 2000 (λ () (begin (collect-garbage 'minor) (k 2)))))))))",
        expect!["'(2001001 2001002)"],
    );
}

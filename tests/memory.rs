//! What the engine allocates and what it gives back. These tests have an executable to
//! themselves because they replace the allocator.

use std::sync::Mutex;

use allocation_counter::measure;
use workbench::{Engine, Options, Procedure, Program};

/// A test that added a name while another measured could make it grow the table of names.
static ALONE: Mutex<()> = Mutex::new(());

const PROGRAMS: [(&str, &str); 5] = [
    (
        "macros.rkt",
        "#lang racket
         (require (for-syntax syntax/parse))
         (define-syntax (m stx)
           (syntax-parse stx [(_ e:expr) (with-syntax ([t (gensym)]) #'(let ([t e]) t))]))
         (define cycle (box #f))
         (set-box! cycle (datum->syntax #'here (λ () cycle)))
         (struct point (x y))
         (match (m (point 1 2)) [(point x y) (regexp-match #rx\"[0-9]\" (~a x))])
         (eval '(let loop ([n 9]) (if (zero? n) (expt 9 99) (loop (- n 1)))) (make-base-namespace))
         (let loop ([n 30000]) (unless (zero? n) (loop (- n 1))))",
    ),
    ("faults.rkt", "#lang racket/base (car (nope)) (let)"),
    ("raises.rkt", "#lang racket/base (define (f) (car 1)) (f)"),
    (
        "types.ml",
        "type t = A | B of t let rec f = function A -> 0 | B x -> 1 + f x let _ = f (B A)",
    ),
    ("grammar.rkt", "#lang brag\nsum: N ('+' N)*"),
];

fn use_an_engine(programs: &[(&str, &str)]) -> Vec<bool> {
    let mut engine = Engine::new(wb::languages(), Options::default());
    engine.add_library("host", |it| it.export_function("twice", |n: i64| 2 * n)).unwrap();
    let run = |&(name, text)| engine.capturing(|it| it.run(&Program::text(name, text)).is_ok()).0;
    programs.iter().map(run).collect()
}

#[test]
fn an_engine_gives_back_every_byte() {
    let _alone = ALONE.lock();
    assert_eq!(use_an_engine(&PROGRAMS), [true, false, false, true, true]);
    let counts = measure(|| (0..3).for_each(|_| drop(use_an_engine(&PROGRAMS))));
    assert_eq!(counts.bytes_current, 0);
}

#[test]
fn names_that_earlier_engines_saw_cost_later_ones_next_to_nothing() {
    const NAMES: u64 = 100_000;
    let _alone = ALONE.lock();
    let program = |name: &str| format!("#lang racket/base (let ([{name} '{name}]) {name})");
    let allocated =
        |name| measure(|| drop(use_an_engine(&[("m.rkt", &program(name))]))).bytes_total;
    allocated("first");
    let before = allocated("early");
    let names: String = (0..NAMES).map(|n| format!(" name-{n}")).collect();
    let many = format!("#lang racket/base (void '({names}))");
    let kept = measure(|| drop(use_an_engine(&[("m.rkt", &many)]))).bytes_current as u64;
    assert!(kept < 100 * NAMES, "{kept} bytes are kept");
    assert!(allocated("late") < before + NAMES / 2);
}

#[test]
fn a_call_in_either_direction_allocates_nothing() {
    let _alone = ALONE.lock();
    let mut engine = Engine::new(wb::languages(), Options::default());
    engine.add_library("host", |it| it.export_function("twice", |n: i64| 2 * n)).unwrap();
    let text = "(require host) (λ (a b) (+ a (twice b)))";
    let procedure: Procedure = engine.eval("racket/base", text).unwrap();
    let mut calls = || {
        (0..100_000)
            .for_each(|n| assert_eq!(engine.call::<i64>(&procedure, (1, n)).unwrap(), 1 + 2 * n));
    };
    calls();
    assert_eq!(measure(calls).count_total, 0);
}

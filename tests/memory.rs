//! What the engine allocates and what it gives back. The allocator counts for the whole process,
//! so this is one test in an executable of its own.

use std::alloc::System;
use std::thread::sleep;
use std::time::Duration;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};
use workbench::{Engine, Options, Procedure, Program};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn memory_stays_flat() {
    a_call_in_either_direction_allocates_nothing();
    an_engine_gives_back_every_byte();
    names_that_earlier_engines_saw_cost_later_ones_next_to_nothing();
}

fn measure(work: impl FnOnce()) -> Stats {
    let region = Region::new(ALLOCATOR);
    work();
    region.change()
}

fn kept(stats: Stats) -> isize {
    stats.bytes_allocated as isize - stats.bytes_deallocated as isize
}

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

fn an_engine_gives_back_every_byte() {
    assert_eq!(use_an_engine(&PROGRAMS), [true, false, false, true, true]);
    // The thread that watches an engine's clock ends a moment after the engine does.
    let pause = || sleep(Duration::from_millis(100));
    pause();
    let region = Region::new(ALLOCATOR);
    (0..3).for_each(|_| drop(use_an_engine(&PROGRAMS)));
    (0..100).take_while(|_| kept(region.change()) > 0).for_each(|_| pause());
    assert!(kept(region.change()) <= 0, "{} bytes are kept", kept(region.change()));
}

fn names_that_earlier_engines_saw_cost_later_ones_next_to_nothing() {
    const NAMES: usize = 100_000;
    let program = |name: &str| format!("#lang racket/base (let ([{name} '{name}]) {name})");
    let allocated =
        |name| measure(|| drop(use_an_engine(&[("m.rkt", &program(name))]))).bytes_allocated;
    allocated("first");
    let before = allocated("early");
    let names: String = (0..NAMES).map(|n| format!(" name-{n}")).collect();
    let many = format!("#lang racket/base (void '({names}))");
    let kept = kept(measure(|| drop(use_an_engine(&[("m.rkt", &many)])))) as usize;
    assert!(kept < 100 * NAMES, "{kept} bytes are kept");
    assert!(allocated("late") < before + NAMES / 2);
}

fn a_call_in_either_direction_allocates_nothing() {
    let mut engine = Engine::new(wb::languages(), Options::default());
    engine.add_library("host", |it| it.export_function("twice", |n: i64| 2 * n)).unwrap();
    let text = "(require host) (λ (a b) (+ a (twice b)))";
    let procedure: Procedure = engine.eval("racket/base", text).unwrap();
    let mut calls = || {
        (0..500_000)
            .for_each(|n| assert_eq!(engine.call::<i64>(&procedure, (1, n)).unwrap(), 1 + 2 * n));
    };
    calls();
    assert_eq!(measure(calls).allocations, 0);
}

//! A host stays in charge of the programs that it calls.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use workbench::{Engine, Jit, Limits, Options, Procedure, Program, Serde, Stop, syntax};

use super::{engine, eval, fault, import};

fn limited(limits: Limits) -> Engine {
    Engine::new(wb::languages(), Options { limits, ..Options::default() })
}

#[test]
fn another_thread_stops_a_call_even_inside_a_definition_of_a_library() {
    let (engine, (started, has_started)) = (&mut engine(), mpsc::channel());
    let declare = |host: &mut workbench::Module| {
        host.import("racket/base");
        host.define_function("is-awaited?", move || started.send(()).is_ok());
        host.form(syntax!("(define answer (if (is-awaited?) (let loop () (loop)) 42))"));
        host.export(&["answer"]);
    };
    engine.add_library("host", declare).unwrap();
    let ask: Procedure = eval(engine, "(require host) (λ () (with-handlers ([void void]) answer))");
    let interrupt = engine.interrupt();
    let watchdog = thread::spawn(move || has_started.recv().map(|()| interrupt.trigger()));
    assert!(engine.call::<i32>(&ask, ()).is_err());
    assert_eq!(engine.stopped_by(), Some(Stop::Interrupted));
    watchdog.join().unwrap().unwrap();
    assert_eq!(engine.call::<i32>(&ask, ()).unwrap(), 42);
}

#[test]
fn an_interrupt_between_calls_stops_the_next_however_quick() {
    let engine =
        &mut Engine::new(wb::languages(), Options { jit: Jit::Always, ..Options::default() });
    let same: Procedure = eval(engine, "(λ (x) x)");
    (0..9).for_each(|n| assert_eq!(engine.call::<i32>(&same, (n,)).unwrap(), n));
    engine.interrupt().trigger();
    assert!(engine.call::<i32>(&same, (1,)).is_err());
    assert_eq!(engine.call::<i32>(&same, (1,)).unwrap(), 1);
}

#[test]
fn each_call_has_the_time_to_itself() {
    let time = Duration::from_millis(500);
    let engine = &mut limited(Limits { run_time: Some(time), ..Limits::DEFAULT });
    let module = import(engine, "(define (spin n) (if (zero? n) 0 (spin (sub1 n))))");
    let spin = engine.get(&module, "spin").unwrap();
    assert!(fault(engine.call::<i32>(&spin, (-1,))).starts_with("m.rkt:2:"));
    assert_eq!(engine.stopped_by(), Some(Stop::RunTime(time)));
    assert_eq!(engine.call::<i32>(&spin, (1000,)).unwrap(), 0);
}

#[test]
fn a_result_cannot_be_copied_past_the_heaps_limit() {
    let engine = &mut limited(Limits { heap: 4 << 20, ..Limits::DEFAULT });
    let doubled = "(for/fold ([tree '()]) ([_ 60]) (list tree tree))";
    assert!(engine.eval::<Serde<serde_json::Value>>("racket", doubled).is_err());
    assert_eq!(engine.stopped_by(), Some(Stop::Heap(4 << 20)));
    let shared = "(make-list 9999 (make-string 9999))";
    assert!(engine.eval::<Vec<String>>("racket", shared).is_err());
    assert_eq!(engine.stopped_by(), Some(Stop::Heap(4 << 20)));
}

#[test]
fn captured_output_is_held_to_the_heaps_limit() {
    let engine = &mut limited(Limits { heap: 4 << 20, ..Limits::DEFAULT });
    let flood = "(define s (make-bytes 9999)) (let loop () (with-handlers ([void void]) (display s)) (loop))";
    let (result, printed) = engine.capturing(|engine| engine.eval::<()>("racket", flood));
    assert!(result.is_err() && printed.output.len() <= 4 << 20);
}

#[test]
fn the_data_of_a_module_goes_when_nothing_can_reach_it() {
    let limits = Limits { heap: 8 << 20, ..Limits::DEFAULT };
    let options = Options { limits, jit: Jit::Always, ..Options::default() };
    let engine = &mut Engine::new(wb::languages(), options);
    let big = "(define big (make-vector 200000 7))
               (define (inner) (vector-ref big 0))";
    let text = format!(
        "#lang racket/base (module a racket/base (provide inner) {big})
         (require 'a) (provide outer) (define via (list inner)) (define (outer) ((car via)))"
    );
    let module = engine.import(&Program::text("kept.rkt", text)).unwrap();
    let kept: Procedure = engine.get(&module, "outer").unwrap();
    drop(module);
    let hog = "#lang racket/base (define all '()) (let loop () (set! all (cons (make-vector 999) all)) (loop))";
    assert!(engine.run(&Program::text("hog.rkt", hog)).is_err());
    for _ in 0..20 {
        import(engine, &format!("{big} (void (inner)) (collect-garbage)"));
    }
    assert_eq!(engine.call::<i32>(&kept, ()).unwrap(), 7);
}

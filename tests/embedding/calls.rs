//! Calls in both directions.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::thread;

use expect_test::expect;
use workbench::{Engine, Jit, Options, Procedure, Program, Value};

use super::{engine, eval, fault, import};

#[test]
fn exports_of_every_kind_can_be_called() {
    let engine = &mut engine();
    let text = "#lang racket
        (provide (struct-out point) string-upcase add-between greet
                 (contract-out [half (-> even? integer?)]))
        (struct point (x y))
        (define (greet name #:with [greeting \"hi\"]) (~a greeting \" \" name))
        (define (half n) (/ n 2))";
    let module = engine.import(&Program::text("m.rkt", text)).unwrap();
    let [point, point_y, upcase, between, greet, half] =
        ["point", "point-y", "string-upcase", "add-between", "greet", "half"]
            .map(|name| engine.get::<Procedure>(&module, name).unwrap());
    let made: Value = engine.call(&point, (1, 2)).unwrap();
    assert_eq!(engine.call::<i32>(&point_y, (&made,)).unwrap(), 2);
    assert_eq!(engine.call::<String>(&upcase, ("é",)).unwrap(), "É");
    assert_eq!(engine.call::<Vec<u8>>(&between, ([1, 2], 0)).unwrap(), [1, 0, 2]);
    assert_eq!(engine.call::<String>(&greet, ("you",)).unwrap(), "hi you");
    assert!(fault(engine.call::<i32>(&half, (3,))).contains("expected: even?"));
}

#[test]
fn any_language_can_be_called() {
    let engine = &mut engine();
    let module = engine.import(&Program::text("m.ml", "let square n = n * n")).unwrap();
    let square = engine.get(&module, "square").unwrap();
    assert_eq!(engine.call::<i64>(&square, (9,)).unwrap(), 81);
}

#[test]
fn mistakes_are_errors_and_the_engine_goes_on() {
    let engine = &mut engine();
    let module = import(engine, "(define (head items)\n  (car items))\n(define limit 300)");
    let head: Procedure = engine.get(&module, "head").unwrap();
    let faults = [
        fault(engine.call::<i32>(&head, (5,))),
        fault(engine.call::<i32>(&head, ())),
        fault(engine.call::<i32>(&head, (["one"],))),
        fault(engine.get::<u8>(&module, "limit")),
        fault(engine.get::<Procedure>(&module, "limit")),
        fault(engine.get::<Value>(&module, "heda")),
        fault(engine.eval::<i32>("racket", "(define x 1)\n(+ x y")),
        fault(engine.eval::<i32>("rocket", "1")),
        fault(engine.add_library("racket/list", |_| {})),
        fault(engine.add_library("/etc", |_| {})),
    ];
    expect![[r#"
        m.rkt:3:3: car: contract violation
          expected: pair?
          given: 5
        head: arity mismatch;
         the expected number of arguments does not match the given number
          expected: 1
          given: 0
        the result of `head`: contract violation
          expected: exact-integer?
          given: "one"
        limit: contract violation
          expected: (integer-in 0 255)
          given: 300
        limit: contract violation
          expected: procedure?
          given: 300
        "m.rkt" does not provide `heda`
        eval:2:1: read-syntax: expected a `)` to close `(`
        cannot open module file: there is no library `rocket`
        `racket/list` is a library already
        `/etc` cannot name a library: use letters, digits and `-+_`, with `/` between"#]]
    .assert_eq(&faults.join("\n"));
    assert_eq!(engine.call::<i32>(&head, ([7],)).unwrap(), 7);
}

#[test]
fn a_handle_works_only_with_its_own_engine() {
    let (first, second) = (&mut engine(), &mut engine());
    let module = import(first, "(define (same x) x)");
    let theirs: Procedure = first.get(&module, "same").unwrap();
    let (ours, value): (Procedure, Value) = (eval(second, "values"), first.value("text").unwrap());
    let stray = value.clone();
    second.add_library("stray", |it| it.export_value("stray", stray)).unwrap();
    for message in [
        fault(second.get::<Value>(&module, "same")),
        fault(second.call::<i32>(&theirs, (1,))),
        fault(second.call::<Value>(&ours, (&value,))),
        fault(second.convert::<String>(&value)),
        fault(second.eval::<Value>("racket", "(require stray) stray")),
    ] {
        assert!(message.ends_with("the handle belongs to another engine"), "{message}");
    }
    assert_eq!(first.call::<String>(&theirs, (value,)).unwrap(), "text");
}

#[test]
fn each_import_has_its_own_state_and_outlives_an_edit() {
    let engine = &mut engine();
    let counter = |step| format!("(define n 0) (define (next) (set! n (+ n {step})) n)");
    let modules = [1, 1, 10].map(|step| import(engine, &counter(step)));
    let next = modules.each_ref().map(|it| engine.get::<Procedure>(it, "next").unwrap());
    let counts = [0, 0, 1, 2, 0].map(|which| engine.call::<i32>(&next[which], ()).unwrap());
    assert_eq!(counts, [1, 2, 1, 10, 3]);
    assert_eq!(engine.get::<i32>(&modules[0], "n").unwrap(), 3);
    assert_eq!(modules[0].names(), ["n", "next"]);
}

#[test]
fn an_export_that_is_a_macro_outlives_an_edit_too() {
    let engine = &mut engine();
    let [old, new] = [1, 2].map(|step| {
        let text = format!(
            "#lang racket (provide (struct-out box{step}) (contract-out [f (-> number? number?)]))
             (struct box{step} (item)) (define (f n) (+ n {step}))"
        );
        engine.import(&Program::text("m.rkt", text)).unwrap()
    });
    for (module, constructor, sum) in [(&old, "box1", 11), (&new, "box2", 12), (&old, "box1", 11)] {
        let [f, make] = ["f", constructor].map(|name| engine.get(module, name).unwrap());
        assert_eq!(engine.call::<i32>(&f, (10,)).unwrap(), sum);
        let made = engine.call(&make, (0,)).unwrap();
        assert_eq!(engine.show(&made).unwrap(), format!("#<{constructor}>"));
    }
}

#[test]
fn a_module_from_a_string_can_import_an_earlier_one() {
    let engine = &mut engine();
    engine.load(&Program::text("lib/n.rkt", "#lang racket/base (provide n) (define n 4)")).unwrap();
    let module = import(engine, "(require \"lib/n.rkt\") (define m (* n n))");
    assert_eq!(engine.get::<i32>(&module, "m").unwrap(), 16);
}

#[test]
fn a_call_has_all_of_control_and_of_the_expander() {
    for (jit, stress_collector) in
        [Jit::Off, Jit::Always].map(|it| [(it, false), (it, true)]).concat()
    {
        let options = Options { jit, stress_collector, ..Options::default() };
        let engine = &mut Engine::new(wb::languages(), options);
        let module = import(
            engine,
            "(define saved #f)
             (define (capture n) (+ n (call/cc (λ (k) (set! saved k) 0))))
             (define (resume n) (+ 1000 (saved n)))
             (define (inside n) (+ 1000 (call-with-continuation-prompt (λ () (saved n)))))
             (define (leave n) (abort-current-continuation (default-continuation-prompt-tag) (λ () n)))
             (define (deep n) (if (zero? n) 0 (add1 (car (list (deep (sub1 n)))))))
             (define (marked n) (with-continuation-mark 'k n (continuation-mark-set-first #f 'k)))
             (define (evaluate n) (eval `(let ([x ,n]) (* x x)) (make-base-namespace)))
             (define (hygiene n) (if (free-identifier=? #'car (datum->syntax #'here 'car)) n 0))",
        );
        let calls = [
            ("capture", 1, 1),
            ("resume", 5, 6),
            ("inside", 5, 1006),
            ("leave", 4, 4),
            ("deep", 20_000, 20_000),
            ("marked", 3, 3),
            ("evaluate", 3, 9),
            ("hygiene", 2, 2),
        ];
        for (name, argument, result) in calls.repeat(2) {
            let procedure = engine.get(&module, name).unwrap();
            for _ in 0..3 {
                assert_eq!(engine.call::<i32>(&procedure, (argument,)).unwrap(), result, "{name}");
            }
        }
        let sum = eval(engine, "+");
        assert_eq!(engine.call::<i64>(&sum, vec![2; 100_000]).unwrap(), 200_000);
    }
}

#[test]
fn a_hot_procedure_keeps_its_meaning() {
    let engine =
        &mut Engine::new(wb::languages(), Options { jit: Jit::Always, ..Options::default() });
    let module = import(
        engine,
        "(define (scale x) (* x factor))
         (define factor 2) (define (set-factor! n) (set! factor n))
         (define (both x) (values x (make-string 99 #\\a)))",
    );
    let [scale, set, both] =
        ["scale", "set-factor!", "both"].map(|it| engine.get(&module, it).unwrap());
    for n in 0..5000_i64 {
        assert_eq!(engine.call::<i64>(&scale, (n,)).unwrap(), 2 * n);
        assert_eq!(engine.call::<(i64, String)>(&both, (n,)).unwrap().0, n);
    }
    assert_eq!(engine.call::<f64>(&scale, (0.25,)).unwrap(), 0.5);
    assert_eq!(engine.call::<i128>(&scale, (i64::MAX,)).unwrap(), 2 * i128::from(i64::MAX));
    assert!(fault(engine.call::<i64>(&scale, ("x",))).starts_with("m.rkt:2:19: *:"));
    assert!(fault(engine.call::<i64>(&scale, (1, 2))).starts_with("scale: arity mismatch"));
    engine.call::<()>(&set, (3,)).unwrap();
    assert_eq!(engine.call::<i64>(&scale, (5,)).unwrap(), 15);
}

#[test]
fn the_host_keeps_callbacks_and_lends_opaque_values() {
    struct Account(Cell<i64>);
    let (engine, handlers) = (&mut engine(), Rc::new(RefCell::new(Vec::new())));
    let kept = Rc::clone(&handlers);
    let declare = |bank: &mut workbench::Module| {
        bank.export_function("on-open", move |it: Procedure| kept.borrow_mut().push(it));
        bank.export_function("credit!", |to: Rc<Account>, n: i64| to.0.update(|old| old + n));
    };
    engine.add_library("bank", declare).unwrap();
    let text =
        "#lang racket (require bank) (define gift 5) (on-open (λ (a) (credit! a gift) (~a a)))";
    engine.run(&Program::text("main.rkt", text)).unwrap();

    let (handler, account) = (handlers.take().remove(0), Rc::new(Account(Cell::new(1))));
    eval::<()>(engine, "(collect-garbage)");
    assert_eq!(engine.call::<String>(&handler, (Rc::clone(&account),)).unwrap(), "#<Account>");
    assert_eq!(account.0.get(), 6);
    assert!(fault(engine.call::<()>(&handler, (Rc::new(1),))).contains("expected: Account"));
    let equal = eval(engine, "equal?");
    assert!(engine.call::<bool>(&equal, (Rc::clone(&account), Rc::clone(&account))).unwrap());
    eval::<()>(engine, "(collect-garbage)");
    assert_eq!(Rc::strong_count(&account), 1);
}

#[test]
fn a_panic_in_the_host_stops_only_the_program() {
    struct Brittle;
    impl Drop for Brittle {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    let engine = &mut engine();
    let declare = |host: &mut workbench::Module| {
        host.export_function("nth", |index: usize| [1, 2][index]);
        host.export_function("brittle", || Rc::new(Brittle));
    };
    engine.add_library("host", declare).unwrap();
    let caught =
        engine.eval::<()>("racket", "(require host) (with-handlers ([void void]) (nth 2))");
    assert!(fault(caught).starts_with("eval:1:45: nth: the host panicked: index out of bounds"));
    let text = "(require host) (define s (~a (nth 1))) (void (brittle)) (collect-garbage) (void (brittle)) s";
    assert_eq!(eval::<String>(engine, text), "2");
}

#[test]
fn a_host_function_can_use_another_engine() {
    let (outer, inner) = (&mut engine(), RefCell::new(engine()));
    let evaluate = move |text: &str| inner.borrow_mut().eval::<i64>("racket", text);
    outer.add_library("inner", |it| it.export_function("inner", evaluate)).unwrap();
    let text = r#"(require (for-syntax inner))
                  (define-syntax (m stx) #`(let ([x 1]) (+ x #,(inner "(let ([x 2]) (or #f x))"))))
                  (m)"#;
    assert_eq!(eval::<i64>(outer, text), 3);
}

#[test]
fn each_thread_can_have_an_engine() {
    let sum = |n: u64| eval::<u64>(&mut engine(), &format!("(for/sum ([i{n} {n}]) i{n})"));
    let threads = [10, 100, 1000, 10_000].map(|n| thread::spawn(move || sum(n)));
    assert_eq!(threads.map(|it| it.join().unwrap()), [45, 4950, 499_500, 49_995_000]);
}

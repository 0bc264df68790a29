//! Each limit, set low, through the Rust API.

use std::rc::Rc;
use std::thread;
use std::time::Duration;

use workbench::host::MemoryHost;
use workbench::{Engine, Limits, Options, Program, Stop};

/// Small enough to be reached at once. Those on time are set only where they are tested.
const LOW: Limits = Limits {
    macro_steps: 5000,
    expansion_size: 50_000,
    nesting: 300,
    compile_time: Duration::MAX,
    run_time: None,
    source_size: 10_000,
    literal_size: 2000,
    number_size: 10_000,
    automaton_size: 1 << 20,
    backtracking: 100_000,
    stack: 1 << 20,
    heap: 16 << 20,
};

const BRIEFLY: Duration = Duration::from_millis(100);

/// Uses libraries, macros of each kind, and control.
const SOUND: &str = "
    (require (for-syntax syntax/parse))
    (define-syntax (sum stx) (syntax-parse stx [(_ n:expr ...) #'(+ n ...)]))
    (struct point (x y))
    (define/contract (size p) (-> point? number?) (match p [(point x y) (sum x y)]))
    (display (with-handlers ([list? values]) (raise (sort (map size (list (point 3 4) (point 1 2))) <))))";

struct World {
    host: Rc<MemoryHost>,
    engine: Engine,
}

impl World {
    fn new(limits: Limits) -> World {
        let host = Rc::new(MemoryHost::default());
        let options = Options { host: host.clone(), limits, ..Options::default() };
        World { host, engine: Engine::new(wb::languages(), options) }
    }

    fn run(&mut self, body: &str) -> Result<String, String> {
        self.run_text(&format!("#lang racket\n{body}"))
    }

    fn run_text(&mut self, text: &str) -> Result<String, String> {
        let result = self.engine.run(&Program::text("main", text));
        let output = self.host.take_output();
        result.map(|_| output.clone()).map_err(|errors| output + &errors.to_string())
    }

    /// Checks that a program ends at the limit `field` with nothing printed, and gives the error.
    #[track_caller]
    fn passes_text(&mut self, field: &str, text: &str) -> String {
        let error = self.run_text(text).expect_err(text);
        assert_eq!(self.engine.stopped_by().and_then(Stop::limit), Some(field), "{text}\n{error}");
        let option = format!("--max-{}", field.replace('_', "-"));
        let is_whole =
            error.starts_with("error:") && error.contains("main:") && error.contains(&option);
        assert!(is_whole, "{text}\n{error}");
        error
    }

    #[track_caller]
    fn passes(&mut self, field: &str, body: &str) -> String {
        self.passes_text(field, &format!("#lang racket\n{body}"))
    }

    #[track_caller]
    fn goes_on(&mut self) {
        assert_eq!(self.run(SOUND), Ok("(3 7)".to_owned()));
        assert_eq!(self.engine.stopped_by(), None);
    }
}

/// `expression`, with every means of carrying on after it.
fn caught(expression: &str) -> String {
    format!(
        "(dynamic-wind void (λ () (with-handlers ([(λ (_) #t) display]) (display {expression}))) (λ () (display 'after)))"
    )
}

/// A macro that doubles `x` with `double` forty times, sharing the halves, and ends with `result`.
fn doubling(double: &str, result: &str) -> String {
    let rules = format!("[(_ () x) {result}] [(_ (a . r) x) (twice r {double})]");
    format!("(define-syntax twice (syntax-rules () {rules}))\n(twice ({}) 1)", "1 ".repeat(40))
}

#[test]
fn runaway_macros_are_named() {
    let mut world = World::new(LOW);
    for (field, template) in [
        ("macro_steps", "(again x ...)"),
        ("macro_steps", "(begin (define y 1) (again y))"),
        ("macro_steps", "(begin (again) (again))"),
        ("nesting", "(let ([y 1]) (list (again y)))"),
        ("expansion_size", "(again x ... x ...)"),
    ] {
        let error = world
            .passes(field, &format!("(define-syntax-rule (again x ...) {template}) (again 1)"));
        assert!(error.contains("the macro `again`"), "{error}");
    }
    world.goes_on();
}

#[test]
fn a_shared_tree_is_refused_wherever_it_would_be_spelt_out() {
    let mut world = World::new(LOW);
    for (field, double, result) in [
        ("expansion_size", "(+ x x)", "x"),
        ("expansion_size", "(x x)", "'x"),
        ("expansion_size", "#(x x)", "(quote-syntax x)"),
        ("expansion_size", "(x x)", "`x"),
        ("expansion_size", "(list x x)", "(match 1 [x 1])"),
        ("macro_steps", "(and x x)", "x"),
        ("macro_steps", "(begin x x)", "x"),
    ] {
        let error = world.passes(field, &doubling(double, result));
        assert!(error.contains("the macro `twice`"), "{error}");
    }
    let syntax = "(for/fold ([x #'1]) ([_ 60]) #`(#,x #,x))";
    let data = "(for/fold ([x 1]) ([_ 60]) (cons x x))";
    world.passes("expansion_size", &caught(&format!("(syntax->datum {syntax})")));
    world.passes("heap", &caught(&format!("(datum->syntax #f {data})")));
    world.passes("heap", &caught(data));
    world.goes_on();
}

#[test]
fn a_shared_tree_can_be_compared_complained_of_and_thrown_away() {
    let mut world = World::new(LOW);
    let data = "(for/fold ([x 1]) ([_ 60]) (cons x x))";
    assert_eq!(world.run(&format!("(equal? {data} {data})")).as_deref(), Ok("#t\n"));
    assert_eq!(world.run(&doubling("(x x)", "2")).as_deref(), Ok("2\n"));
    for mistake in [format!("(vector-ref {data} 0)"), doubling("(x x)", "(lambda (x) 1)")] {
        let error = world.run(&mistake).unwrap_err();
        assert!(error.len() < 2000 && world.engine.stopped_by().is_none(), "{error}");
    }
}

#[test]
fn no_handler_gets_past_a_limit() {
    let mut world = World::new(LOW);
    for (field, expression) in [
        ("stack", "(let down () (+ 1 (down)))"),
        ("heap", "(let grow ([x '()]) (grow (cons 1 x)))"),
        ("heap", "(let grow ([x '()]) (grow (cons (datum->syntax #f (range 999)) x)))"),
        ("heap", "(make-vector 10000000000)"),
        ("heap", "(make-string 10000000000)"),
        ("heap", "(bytes->list (make-bytes 9000000))"),
        ("heap", "(bytes->string/latin-1 (make-bytes 9000000))"),
        ("heap", "(apply append (make-list 9999 (range 9999)))"),
        ("heap", r#"(string-replace (make-string 9999 #\a) "a" (make-string 9999))"#),
        ("heap", r#"(regexp-replace* "a" (make-string 9999 #\a) (make-string 9999))"#),
        ("number_size", "(expt 7 (expt 10 10))"),
        ("number_size", "(arithmetic-shift 1 10000000000)"),
        ("number_size", "(let square ([x 3]) (square (* x x)))"),
        ("number_size", "(let ([x (expt 2 70000)]) (* x x))"),
        ("literal_size", "(string->number (make-string 3000 #\\1))"),
        ("backtracking", r#"(regexp-match #px"^(a+)+\\1b" (make-string 60 #\a))"#),
        ("automaton_size", r#"(regexp-match #px"(a{999}){999}" "a")"#),
        (
            "macro_steps",
            "(eval '(letrec-syntax ([m (syntax-rules () [(_) (m)])]) (m)) (namespace-anchor->namespace here))",
        ),
    ] {
        world.passes(field, &format!("(define-namespace-anchor here) {}", caught(expression)));
    }
    let expand = "(local-expand #'(again) 'expression '())";
    let hide = format!("(define-syntax (hide stx) (with-handlers ([void (λ (_) #'1)]) {expand}))");
    world.passes("macro_steps", &format!("(define-syntax-rule (again) (again)) {hide} (hide)"));
    world.goes_on();
}

#[test]
fn a_source_that_is_too_large_is_named() {
    let error = World::new(LOW).run(&" ".repeat(10_000)).unwrap_err();
    assert!(error.starts_with("error: main: the source is larger than 10000 B"), "{error}");
}

#[test]
fn scanners_and_parsers_keep_within_the_size_of_an_automaton() {
    let mut world = World::new(LOW);
    let lexer = r#"(lexer [(:: (:* (:or "a" "b")) "a" (:= 30 (:or "a" "b")) "c") 1])"#;
    let text = r#"(build-string 99999 (λ (_) (if (zero? (random 2)) #\a #\b)))"#;
    let imports = "(require parser-tools/lex (prefix-in : parser-tools/lex-sre))";
    world.passes("automaton_size", &format!("{imports} ({lexer} (open-input-string {text}))"));

    let module = "#lang brag\ne : e e | A";
    world.host.set_file("/g.rkt", module);
    let program = "#lang racket (require \"g.rkt\") (parse (make-list 200 'A))";
    world.host.set_file("/main.rkt", program);
    let error = world.engine.run(&Program::File("/main.rkt".into())).unwrap_err().to_string();
    assert!(error.contains("too ambiguous") && error.contains("--max-automaton-size"), "{error}");
}

#[test]
fn compile_time_is_bounded_in_macros_readers_and_type_checkers() {
    let mut world = World::new(Limits { compile_time: BRIEFLY, ..Limits::DEFAULT });
    world.passes("compile_time", "(begin-for-syntax (let spin () (spin)))");
    world.passes("compile_time", &format!("'({})", "#e1e99999 ".repeat(5000)));
    let doubled: String = (0..8).map(|n| format!("let f{} x = f{n} (f{n} x)\n", n + 1)).collect();
    world.passes_text("compile_time", &format!("#lang ml\nlet f0 x = (x, x)\n{doubled}"));
}

#[test]
fn run_time_is_bounded_inside_long_primitives() {
    let mut world =
        World::new(Limits { run_time: Some(BRIEFLY), backtracking: 50_000_000, ..Limits::DEFAULT });
    for expression in [
        "(let spin () (spin))",
        "(let again () (expt 7 1000000) (again))",
        r#"(regexp-match #px"^(a+)+\\1b" (make-string 60 #\a))"#,
        "(for/fold ([x 1]) ([_ 60]) (cons x x))",
    ] {
        world.passes("run_time", &caught(expression));
    }
}

#[test]
fn a_sleeping_program_can_be_stopped() {
    let limits = Limits { run_time: Some(BRIEFLY), ..Limits::DEFAULT };
    let mut engine = Engine::new(wb::languages(), Options { limits, ..Options::default() });
    assert!(engine.run(&Program::text("main", "#lang racket/base (sleep 9999)")).is_err());
    assert_eq!(engine.stopped_by(), Some(Stop::RunTime(BRIEFLY)));
}

#[test]
fn an_interrupt_at_any_moment_leaves_the_engine_sound() {
    let (mut rng, start) = (fastrand::Rng::with_seed(8), std::time::Instant::now());
    World::new(Limits::DEFAULT).goes_on();
    let whole = start.elapsed();
    for _ in 0..40 {
        let mut world = World::new(Limits::DEFAULT);
        let (interrupt, delay) = (world.engine.interrupt(), whole.mul_f64(rng.f64().powi(2)));
        let trigger = thread::spawn(move || {
            thread::sleep(delay);
            interrupt.trigger();
        });
        let error = world.run(&format!("{SOUND} (let spin () (spin))")).unwrap_err();
        trigger.join().unwrap();
        assert!(error.contains("error: user break"), "{error}");
        world.goes_on();
    }
}

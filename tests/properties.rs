//! Laws that hold for any input, tried on seeded random ones.

use std::fs;
use std::rc::Rc;

use fastrand::Rng;
use workbench::host::MemoryHost;
use workbench::{Engine, Options, Program};

/// Runs programs in one engine, and gives what each prints.
fn runner() -> impl FnMut(&str) -> String {
    let host = Rc::new(MemoryHost::default());
    let mut engine =
        Engine::new(wb::languages(), Options { host: host.clone(), ..Options::default() });
    move |text| match engine.run(&Program::text("main", text)) {
        Ok(_) => host.take_output(),
        Err(errors) => panic!("{text}\n{errors}"),
    }
}

#[test]
fn a_tree_prints_back_as_its_text_however_that_is_damaged() {
    let (mut rng, mut engine) =
        (Rng::with_seed(1), Engine::new(wb::languages(), Options::default()));
    for example in [
        "racket/derivative.rkt",
        "stacker/fibonacci.stk",
        "lambda/church.lam",
        "ml/queue.ml",
        "gump-lambda/support/grammar.rkt",
        "gump-lambda/support/scanner.gump",
    ] {
        let text = fs::read_to_string(crate::root().join("examples").join(example)).unwrap();
        let (line, body) = text.split_once('\n').unwrap();
        for _ in 0..100 {
            let mut body: Vec<char> = body.chars().collect();
            for _ in 0..3 {
                let start = rng.usize(..body.len());
                let end = body.len().min(start + rng.usize(..6));
                body.splice(
                    start..end,
                    rng.choice("()[]{}<>\"'\\|#;%*/\r\nλ".chars().collect::<Vec<_>>()),
                );
            }
            let text = format!("{line}\n{}", String::from_iter(body));
            let (_, parse) = engine.read(&Program::text(example, text.as_str())).unwrap();
            let tree = parse.tree.unwrap();
            assert_eq!(tree.tokens().filter_map(|token| token.text).collect::<String>(), text);
        }
    }
}

#[test]
fn what_is_written_reads_back_equal() {
    let program = r##"#lang racket
        (random-seed 1)
        (define (one-of . choices) (list-ref choices (random (length choices))))
        (define (character)
          (one-of (integer->char (random 256)) (integer->char (+ #xE000 (random #x20000)))
                  (string-ref "#|\\\"'.+-/e1 ;()" (random 15))))
        (define (text) (build-string (random 5) (λ (_) (character))))
        (define (integer) (* (- (random 2001) 1000) (expt 7 (random 40))))
        (define (datum depth)
          (define (part) (datum (- depth 1)))
          (define (parts) (build-list (random 4) (λ (_) (part))))
          (case (random (if (zero? depth) 9 17))
            [(0) (one-of #t #f '() +inf.0 -inf.0 +nan.0 -0.0)]
            [(1) (character)]
            [(2) (text)]
            [(3) (string->symbol (text))]
            [(4) (string->keyword (text))]
            [(5) (string->bytes/utf-8 (text))]
            [(6) (integer)]
            [(7) (/ (integer) (+ 1 (random 99)))]
            [(8) (* (random) (expt 10.0 (- (random 600) 300)))]
            [(9 10) (parts)]
            [(11) (cons (part) (part))]
            [(12) (list (one-of 'quote 'unquote 'unquote-splicing 'syntax) (part))]
            [(13) (list->vector (parts))]
            [(14) (box (part))]
            [(15) (for/hash ([key (parts)]) (values key (part)))]
            [(16) (apply make-prefab-struct 'point (parts))]))
        (for/sum ([_ 2000])
          (define value (datum 3))
          (define written (~s value))
          (define (port) (open-input-string written))
          (unless (and (equal? (read (port)) value) (equal? (syntax->datum (read-syntax 'text (port))) value))
            (displayln written))
          1)"##;
    assert_eq!(runner()(program), "2000\n");
}

/// Their templates bind and use the very names that a program's variables are given.
const MACROS: &str = "
    (define-syntax-rule (either a b) (let ([t a]) (if (odd? t) t b)))
    (define-syntax-rule (with name value body) (let* ([x value] [name (+ x 1)]) (+ x body)))
    (define-syntax (doubled stx) (syntax-case stx () [(_ e) #'(let () (define t e) (+ t t))]))";

/// Writes one random program, with whatever names its variables are given.
struct Writer {
    rng: Rng,
    /// The name of each variable that is in scope, innermost last.
    scope: Vec<&'static str>,
    rename: bool,
}

impl Writer {
    const NAMES: [&str; 6] = ["t", "x", "name", "if", "odd?", "let*"];

    fn expression(&mut self, depth: usize) -> String {
        if depth == 0 {
            let name = self.rng.choice(&self.scope);
            let binder = self.scope.iter().rposition(|it| Some(it) == name);
            return binder.map_or(self.rng.u8(..).to_string(), |at| self.spelling(at));
        }
        let value = self.expression(depth - 1);
        let form = self.rng.usize(..8);
        match form {
            0 => return format!("(either {value} {})", self.expression(depth - 1)),
            1 => return format!("(doubled {value})"),
            _ => self.scope.push(Writer::NAMES[self.rng.usize(..Writer::NAMES.len())]),
        }
        let (name, body) = (self.spelling(self.scope.len() - 1), self.expression(depth - 1));
        self.scope.pop();
        match form {
            2 => format!("(let ([{name} {value}]) {body})"),
            3 => format!("((lambda ({name}) {body}) {value})"),
            4 => format!("(with {name} {value} {body})"),
            5 => format!("(for/sum ([{name} (list {value} 1)]) {body})"),
            6 => format!("(match (box {value}) [(box {name}) {body}])"),
            _ => format!("(let ([v {value}]) (define {name} v) {body})"),
        }
    }

    fn spelling(&self, binder: usize) -> String {
        if self.rename { format!("variable{binder}") } else { self.scope[binder].to_owned() }
    }
}

#[test]
fn renaming_a_bound_variable_never_changes_a_result() {
    let mut run = runner();
    let [clashing, distinct] = [false, true].map(|rename| {
        let mut writer = Writer { rng: Rng::with_seed(1), scope: Vec::new(), rename };
        let body: Vec<_> = (0..150).map(|_| writer.expression(4)).collect();
        run(&format!("#lang racket {MACROS} {}", body.join("\n")))
    });
    assert_eq!(clashing.lines().count(), 150);
    assert_eq!(clashing, distinct);
}

//! The Rust API, on a host that touches nothing real.

use std::rc::Rc;

use workbench::host::MemoryHost;
use workbench::{Engine, Language, Module, Options, Program, rules};

struct World {
    host: Rc<MemoryHost>,
    engine: Engine,
}

impl World {
    fn new(more: impl IntoIterator<Item = Language>) -> World {
        let host = Rc::new(MemoryHost::default());
        let options = Options { host: host.clone(), roots: vec!["/".into()], ..Options::default() };
        World { host, engine: Engine::new(wb::languages().into_iter().chain(more), options) }
    }

    /// What the program prints, or the place and the message of its first error.
    fn run(&mut self, text: &str) -> String {
        match self.engine.run(&Program::text("main", text)) {
            Ok(_) => self.host.take_output(),
            Err(errors) => {
                format!("{}: {}", errors.0[0].place.as_ref().unwrap(), errors.0[0].message)
            }
        }
    }
}

fn tally(module: &mut Module) {
    module.import("racket/base");
    module.export(&["#%app", "#%datum"]);
    module.export_function("letters", |text: &str| text.chars().count());
    module.export_function("half", |n: i64| if n % 2 == 0 { Ok(n / 2) } else { Err("odd") });
    module.export_macro(
        "#%module-begin",
        rules! { "(_ count ...)" => "(#%module-begin (displayln (+ count ...)))" },
    );
}

#[test]
fn rust_functions_convert_arguments_and_raise_at_the_call() {
    let mut world = World::new([Language::new("tally").expander(tally)]);
    assert_eq!(world.run("#lang tally (letters \"héllo\") (half 4)"), "7\n");
    assert_eq!(world.run("#lang tally\n1 (half 3)"), "main:2:3: half: odd");
    assert_eq!(
        world.run("#lang tally\n(letters 3)"),
        "main:2:1: letters: contract violation\n  expected: string?\n  given: 3"
    );
}

#[test]
fn a_crate_language_extends_a_source_file() {
    let mut world = World::new([Language::new("twice").expander(|module| {
        module.export_all_from("kit/base");
        module.export_macro("quadruple", rules! { "(_ n)" => "(double (double n))" });
    })]);
    let base = |body| {
        format!(
            "#lang racket/base (provide (all-from-out racket/base) double) (define (double n) {body})"
        )
    };
    world.host.set_file("/kit/base.rkt", base("(* n 2)"));
    assert_eq!(world.run("#lang twice (quadruple 3)"), "12\n");
    world.host.set_file("/kit/base.rkt", base("(* n 3)"));
    assert_eq!(world.run("#lang twice (quadruple 3)"), "27\n");
}

#[test]
fn an_edit_takes_effect_in_a_running_engine() {
    let mut world = World::new([]);
    world
        .host
        .set_file("/b.rkt", "#lang racket/base (require \"c.rkt\") (provide n) (define n (m))");
    for value in ["1", "2"] {
        world.host.set_file(
            "/c.rkt",
            format!("#lang racket/base (provide m) (define-syntax-rule (m) {value})"),
        );
        assert_eq!(world.run("#lang racket/base (require \"b.rkt\") (display n)"), value);
    }
}

#[test]
fn each_run_starts_afresh_and_an_error_leaves_the_engine_usable() {
    let mut world = World::new([]);
    world.host.set_file(
        "/n.rkt",
        "#lang racket/base (provide next) (define n 0) (define (next) (set! n (+ n 1)) n)",
    );
    let program = "#lang racket/base (require \"n.rkt\") (next)";
    assert_eq!(world.run(program), "1\n");
    assert_eq!(world.run("#lang racket/base\n(nope)"), "main:2:2: nope: unbound identifier");
    assert_eq!(world.run("#lang racket/base\n(/ 1 0)"), "main:2:1: /: division by zero");
    assert_eq!(world.run(program), "1\n");
}

#[test]
fn engines_on_one_thread_are_independent() {
    let program =
        "#lang racket/base (define-syntax-rule (m x) (let ([t 1]) (+ t x))) (let ([t 2]) (m t))";
    let (mut first, mut second) = (World::new([]), World::new([]));
    assert_eq!(first.run(program), "3\n");
    assert_eq!(second.run("#lang lambda\nadd 1 1"), "2\n");
    drop(second);
    assert_eq!(first.run(program), "3\n");
}

#[test]
fn a_program_has_no_files_or_input_until_they_are_granted() {
    let mut world = World::new([]);
    world.host.set_file("/data", "1");
    world.host.feed("typed");
    assert_eq!(
        world.run("#lang racket/base (list (file-exists? \"data\") (read))"),
        "'(#f #<eof>)\n"
    );
    assert!(world.run("#lang racket/base (open-input-file \"data\")").contains("not been granted"));
}

//! A pattern that parses can be translated and matched, and a quoted text matches itself.
//!
//! The input is a pattern, and on the lines after it the subject.

use std::cell::RefCell;

use workbench::{Language, ModuleName};

use crate::world::{World, is_limit, program};

const PROGRAM: &str = r#"
(require input)
(define (try make pattern subject)
  (define rx (make pattern (lambda (_) #f)))
  (when rx
    (regexp-match* rx subject)
    (regexp-replace* rx subject subject)
    (regexp-match rx (open-input-string (subject-line)))))
(try regexp (pattern-line) (subject-line))
(try pregexp (pattern-line) (subject-line))
(try byte-pregexp (string->bytes/utf-8 (pattern-line)) (string->bytes/utf-8 (subject-line)))
(unless (regexp-match-exact? (pregexp (regexp-quote (pattern-line))) (pattern-line))
  (error "a quoted text does not match itself"))
"#;

thread_local! {
    static INPUT: RefCell<(String, String)> = RefCell::default();
    static LOADED: RefCell<(World, ModuleName)> = RefCell::new(load());
}

fn load() -> (World, ModuleName) {
    let input = Language::new("input").expander(|module| {
        module.export_function("pattern-line", || INPUT.with_borrow(|it| it.0.clone()));
        module.export_function("subject-line", || INPUT.with_borrow(|it| it.1.clone()));
    });
    let mut world = World::with([wb::languages(), vec![input]].concat(), None);
    let module = world.engine.load(&program("racket/base", PROGRAM)).expect("it is well formed");
    (world, module)
}

pub fn check(text: &str) {
    let (pattern, subject) = text.split_once('\n').unwrap_or((text, "ab aab\nλ0"));
    INPUT.set((pattern.to_owned(), subject.to_owned()));
    LOADED.with_borrow_mut(|(world, module)| {
        if let Err(errors) = world.engine.run_module(*module) {
            assert!(is_limit(&errors.to_string()), "{errors}");
        }
    });
}

//! Programs reach files, streams and time through the host, and through nothing else.

use std::path::Path;
use std::rc::Rc;

use workbench::host::{Host, MemoryHost};
use workbench::{Engine, Options, Program};

fn run(host: &Rc<MemoryHost>, body: &str) -> String {
    let options =
        Options { host: host.clone(), grants: workbench::Grants::ALL, ..Options::default() };
    let mut engine = Engine::new([wb_lang_racket::language()], options);
    let status = engine.run(&Program::text("main.rkt", format!("#lang racket\n{body}")));
    assert_eq!(status.ok(), Some(0));
    host.take_output()
}

#[test]
fn modules_and_streams_come_from_the_host() {
    let host = Rc::new(MemoryHost::default());
    host.set_file("/lib/twice.rkt", "#lang racket (provide twice) (define (twice n) (* 2 n))");
    host.feed("21");
    assert_eq!(run(&host, r#"(require "lib/twice.rkt") (twice (read)) (eprintf "done")"#), "42\n");
    assert_eq!(host.take_errors(), "done");
}

#[test]
fn files_and_directories_stay_in_the_host() {
    let host = Rc::new(MemoryHost::default());
    let output = run(
        &host,
        r#"(make-directory* "a/b")
           (display-to-file "one" "a/b/x")
           (display-to-file " two" "a/b/x" #:exists 'append)
           (rename-file-or-directory "a/b" "c")
           (delete-directory "a")
           (list (find-files values) (file->string "c/x"))"#,
    );
    assert_eq!(output, "'((#<path:c> #<path:c/x>) \"one two\")\n");
}

#[test]
fn a_file_that_is_left_open_is_flushed_at_the_end() {
    let host = Rc::new(MemoryHost::default());
    run(&host, r#"(display "kept" (open-output-file "log")) (exit 0)"#);
    assert_eq!((&*host as &dyn Host).read(Path::new("/log")).unwrap(), b"kept");
}

#[test]
fn time_is_the_hosts() {
    assert_eq!(run(&Rc::default(), "(sleep 3600) (current-seconds)"), "3600\n");
}

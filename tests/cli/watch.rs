//! `--watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::shell::Shell;

const WAITING: &str = "[done; waiting for a change]";
const FAILED: &str = "[failed; waiting for a change]";

struct Watched {
    shell: Shell,
    child: Child,
    lines: Receiver<String>,
}

impl Watched {
    fn new(files: &[(&str, &str)], command: &str) -> Watched {
        let (shell, (sender, lines)) = (Shell::new(), mpsc::channel());
        files.iter().for_each(|(path, text)| shell.write(path, text));
        let mut child =
            shell.command(&format!("exec {command}")).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Watched { shell, child, lines }
    }

    fn next_line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    #[track_caller]
    fn prints(&self, expected: &[&str]) {
        expected.iter().for_each(|line| assert_eq!(self.next_line(), *line));
    }

    fn skip_to(&self, line: &str) {
        while self.next_line() != line {}
    }

    /// Saves a file as editors do, by renaming.
    fn save(&self, path: &str, text: &str) {
        self.shell.write(".saving", text);
        self.shell.run(&format!("mv .saving {path}"));
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.shell.run(&format!("kill -INT {}", self.child.id()));
        let status = self.child.wait().unwrap();
        assert!(thread::panicking() || status.code() == Some(130));
    }
}

#[test]
fn a_run_follows_imports_data_and_files_that_were_missing() {
    let main = r#"#lang racket
(require "b.lam")
(display-to-file 1 "log" #:exists 'append)
(void (file->string "log"))
(list x (file->value "data"))"#;
    let run = Watched::new(&[("a.rkt", main), ("data", "1")], "wb run --watch a.rkt");
    run.skip_to(FAILED);
    run.save("b.lam", "define x = 1");
    run.prints(&["[b.lam changed]", "'(1 1)", WAITING]);
    run.save("data", "2");
    run.prints(&["[data changed]", "'(1 2)", WAITING]);
    run.save("b.lam", "define x = 3");
    run.prints(&["[b.lam changed]", "'(3 2)", WAITING]);
}

#[test]
fn a_change_stops_a_run_that_never_ends() {
    let endless =
        "#lang racket/base\n(displayln 'started) (flush-output) (let loop () (sleep 1) (loop))";
    let run = Watched::new(&[("a.rkt", endless)], "wb run --watch a.rkt");
    run.prints(&["started"]);
    run.save("a.rkt", "#lang stacker\n1");
    run.prints(&["[a.rkt changed]", "1", WAITING]);
}

#[test]
fn a_check_follows_the_language() {
    let language = |name| {
        format!(
            "#lang racket\n(module reader syntax/module-reader mine)\n(provide #%module-begin #%top {name})"
        )
    };
    let files = [("a.rkt", "#lang mine\ncar"), ("mine/main.rkt", &language("car"))];
    let check = Watched::new(&files, "wb check --watch a.rkt");
    check.prints(&[WAITING]);
    check.save("mine/main.rkt", &language("cdr"));
    check.prints(&["[mine/main.rkt changed]", "error: car: unbound identifier"]);
}

#[test]
fn tests_follow_expectations_imports_and_new_files() {
    let files = [
        ("a.lam", "import \"support/b.lam\"; x"),
        ("a.out", "2\n"),
        ("support/b.lam", "define x = 1"),
    ];
    let test = Watched::new(&files, "wb test --watch");
    test.skip_to(FAILED);
    test.save("a.out", "1\n");
    test.prints(&["[a.out changed]", "1 passed, 0 failed", WAITING]);
    test.save("c.rkt", "#lang racket/base\n(module+ test)");
    test.prints(&["[. changed]", "2 passed, 0 failed", WAITING]);
    test.save("support/b.lam", "define x = 2");
    test.prints(&["[support/b.lam changed]", "FAIL a.lam"]);
}

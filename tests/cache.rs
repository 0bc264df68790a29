//! The cache is never stale, and whatever happens to it costs only time.

use std::iter::once_with;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Instant;

use crate::shell::Shell;

/// A shell with these files, each after a `#lang racket/base` line.
fn project(files: &[(&str, &str)]) -> Shell {
    let shell = Shell::new();
    files.iter().for_each(|(path, body)| edit(&shell, path, body));
    shell
}

/// Writes a module, and gives it an old time, so that only its content can show the change.
fn edit(shell: &Shell, path: &str, body: &str) {
    shell.write(path, format!("#lang racket/base\n(require (for-syntax racket/base))\n{body}\n"));
    shell.run(&format!("touch -t 200001010000 {path}"));
}

/// Runs twice, so that one run is cold and one is warm.
#[track_caller]
fn prints(shell: &Shell, command: &str, expected: &str) {
    for _ in 0..2 {
        assert_eq!(shell.run(command), (expected.to_owned(), 0));
    }
}

/// The entries, each with its inode, which writing it again would change.
fn entries(shell: &Shell) -> Vec<String> {
    shell.run("ls -i $WB_CACHE_DIR 2>/dev/null").0.lines().map(str::to_owned).collect()
}

#[test]
fn a_second_run_expands_nothing() {
    let shell = project(&[
        ("a.rkt", r#"(require "b.rkt" racket/list) (first (m))"#),
        ("b.rkt", "(provide m) (define-syntax (m stx) #'(list 1))"),
    ]);
    shell.run("wb a.rkt");
    let cold = entries(&shell);
    prints(&shell, "wb a.rkt", "1\n");
    assert_eq!((cold.len(), entries(&shell)), (2, cold));
}

#[test]
fn no_cache_neither_reads_nor_writes() {
    let shell = project(&[("a.rkt", "1")]);
    prints(&shell, "wb --no-cache a.rkt", "1\n");
    assert!(entries(&shell).is_empty());
}

#[test]
fn an_edit_reaches_every_importer() {
    let shell = project(&[
        ("a.rkt", r#"(require "b.rkt") (n)"#),
        ("b.rkt", r#"(require "c.rkt") (provide n) (define-syntax-rule (n) (m))"#),
        ("c.rkt", "(provide m) (define-syntax-rule (m) 1)"),
    ]);
    prints(&shell, "wb a.rkt", "1\n");
    edit(&shell, "c.rkt", "(provide m) (define-syntax-rule (m) 2)");
    prints(&shell, "wb a.rkt", "2\n");
}

#[test]
fn an_edited_reader_reads_again() {
    let reader = |n| {
        format!(
            "(provide read-syntax) (define (read-syntax name in) (datum->syntax #f '(module m racket/base {n})))"
        )
    };
    let shell = project(&[("reader.rkt", &reader(1))]);
    shell.write("a.rkt", "#lang reader \"reader.rkt\"\n");
    prints(&shell, "wb a.rkt", "1\n");
    edit(&shell, "reader.rkt", &reader(2));
    prints(&shell, "wb a.rkt", "2\n");
}

#[test]
fn what_a_macro_reads_looks_for_or_lists_is_a_dependency() {
    let body = r#"(define-syntax (m stx)
                    #`'#,(list (call-with-input-file "data" read)
                               (file-exists? "flag")
                               (length (directory-list "folder"))))
                  (m)"#;
    let shell = project(&[("a.rkt", body)]);
    shell.run("echo 1 > data; mkdir folder");
    prints(&shell, "wb a.rkt", "'(1 #f 0)\n");
    assert_eq!(entries(&shell).len(), 1);
    prints(&shell, "echo 2 > data; wb a.rkt", "'(2 #f 0)\n");
    prints(&shell, "touch flag; wb a.rkt", "'(2 #t 0)\n");
    prints(&shell, "touch folder/x; wb a.rkt", "'(2 #t 1)\n");
}

#[test]
fn a_new_collection_takes_over_from_a_later_root() {
    let shell =
        project(&[("a.rkt", "(require kit/n) n"), ("far/kit/n.rkt", "(provide n) (define n 1)")]);
    prints(&shell, "wb -S far a.rkt", "1\n");
    edit(&shell, "kit/n.rkt", "(provide n) (define n 2)");
    prints(&shell, "wb -S far a.rkt", "2\n");
}

#[test]
fn compile_time_output_and_environment_are_never_cached() {
    let shell = project(&[
        ("loud.rkt", r#"(define-syntax (m stx) (displayln "expanding") #'1) (m)"#),
        ("env.rkt", r#"(provide m) (define-syntax (m stx) #`#,(getenv "WHO"))"#),
        ("a.rkt", r#"(require "env.rkt") (m)"#),
    ]);
    prints(&shell, "wb loud.rkt", "expanding\n1\n");
    prints(&shell, "WHO=x wb a.rkt", "\"x\"\n");
    prints(&shell, "WHO=y wb a.rkt", "\"y\"\n");
}

#[test]
fn hygiene_survives_between_a_cached_module_and_a_fresh_one() {
    let shell = project(&[
        (
            "c.rkt",
            "(provide cell) (define-syntax-rule (cell get) (begin (define v 'c) (define-syntax-rule (get) v)))",
        ),
        ("b.rkt", r#"(require "c.rkt") (provide get) (define v 'b) (cell get)"#),
        ("a.rkt", r#"(require "b.rkt") (get)"#),
    ]);
    prints(&shell, "wb a.rkt", "'c\n");
    edit(&shell, "a.rkt", r#"(require "b.rkt") (define v 'a) (list v (get))"#);
    prints(&shell, "wb a.rkt", "'(a c)\n");
}

#[test]
fn an_error_has_the_same_place_cold_and_warm() {
    let shell = project(&[
        ("a.rkt", r#"(require "b.rkt") (+ 1 (f 5))"#),
        ("b.rkt", "(provide f)\n(define (f x) (car x))"),
    ]);
    let cold = shell.run("wb a.rkt");
    assert!(cold.0.contains("b.rkt:4:15"), "{}", cold.0);
    assert_eq!(shell.run("wb a.rkt"), cold);
}

#[test]
fn damage_is_repaired() {
    let shell = project(&[("a.rkt", "(+ 1 2)")]);
    for damage in
        [": > $f", "truncate -s 40 $f", "printf x | dd of=$f bs=1 seek=60 conv=notrunc status=none"]
    {
        shell.run(&format!("wb a.rkt; for f in $WB_CACHE_DIR/*; do {damage}; done"));
        let damaged = entries(&shell);
        prints(&shell, "wb a.rkt", "3\n");
        assert_ne!(entries(&shell), damaged);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    prints(&project(&[("a.rkt", "(+ 1 2)")]), "WB_CACHE_DIR=a.rkt/cache wb a.rkt", "3\n");
}

#[test]
fn runs_at_once_agree() {
    let shell =
        project(&[("a.rkt", r#"(require "b.rkt") n"#), ("b.rkt", "(provide n) (define n 7)")]);
    prints(&shell, "for i in $(seq 16); do wb a.rkt & done | sort | uniq -c | xargs", "16 7\n");
    assert_eq!(entries(&shell).len(), 2);
}

/// A chain of modules, each with a macro that adds its own number to the next one's.
fn chain(shell: &Shell, numbers: &[u32]) -> String {
    for (at, number) in numbers.iter().enumerate() {
        let next = match at + 1 < numbers.len() {
            true => format!("(require (prefix-in next- \"{}.rkt\"))", at + 1),
            false => "(define (next-sum) 0)".to_owned(),
        };
        let sum = format!("(provide sum) (define-syntax-rule (sum) (+ {number} (next-sum)))");
        shell.write(
            &format!("{at}.rkt"),
            format!("#lang racket/base {next} {sum} (module+ main (sum))"),
        );
    }
    format!("{}\n", numbers.iter().sum::<u32>())
}

#[test]
fn runs_that_are_killed_at_any_moment_leave_nothing_wrong() {
    let (shell, mut rng) = (Shell::new(), fastrand::Rng::with_seed(8));
    let start = || {
        let mut wb = Command::new(crate::WB);
        wb.arg("0.rkt").current_dir(shell.home()).env("WB_CACHE_DIR", shell.home().join("cache"));
        wb.stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut numbers = [0; 12];
    chain(&shell, &numbers);
    let began = Instant::now();
    start().wait().unwrap();
    let cold = began.elapsed();
    for _ in 0..12 {
        numbers[rng.usize(..numbers.len())] = rng.u32(..1000);
        let expected = chain(&shell, &numbers);
        let mut runs: Vec<_> = (0..16).map(|_| start()).collect();
        for run in &mut runs[..12] {
            sleep(cold.mul_f64(rng.f64() / 4.0));
            run.kill().unwrap();
        }
        let ended = runs.into_iter().map(|run| run.wait_with_output().unwrap());
        let outputs: Vec<_> =
            ended.chain(once_with(|| start().wait_with_output().unwrap())).collect();
        for (at, output) in outputs.iter().enumerate() {
            if at >= 12 || output.status.code().is_some() {
                assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
            }
        }
    }
}

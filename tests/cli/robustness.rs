//! Input that is broken or extreme ends in a result or a message, never in a crash.

use expect_test::expect;

use super::check;
use crate::shell::Shell;

const DEPTH: usize = 100_000;

fn nested(open: &str, inside: &str, close: &str) -> String {
    format!("{}{inside}{}", open.repeat(DEPTH), close.repeat(DEPTH))
}

#[test]
fn files_that_hold_no_program() {
    check(
        &[("empty.rkt", ""), ("directory/file", "")],
        r"wb empty.rkt
          wb directory
          printf '#lang racket\n(display \42caf\351\42)' > latin.rkt; wb latin.rkt
          printf '\377\376#\0l\0' > wide.rkt; wb wide.rkt",
        expect![[r#"
            $ wb empty.rkt
            error: this file is empty
             --> empty.rkt:1:1
              |
            1 |
              | ^
              |
              = help: start it with a line such as `#lang racket`, or pass `--lang NAME`
            [status 1]
            $ wb directory
            error: cannot open module file `directory`: it is a directory; name a file in it
            [status 1]
            $ printf '#lang racket\n(display \42caf\351\42)' > latin.rkt; wb latin.rkt
            error: this file is not UTF-8
             --> latin.rkt:2:14
              |
            2 | (display "caf�")
              |              ^ byte 0xE9 starts no character
              |
              = help: save it with the UTF-8 encoding
            [status 1]
            $ printf '\377\376#\0l\0' > wide.rkt; wb wide.rkt
            error: this file is not UTF-8
             --> wide.rkt:1:1
              |
            1 | #l
              | ^
              |
              = note: it looks like UTF-16
              = help: save it with the UTF-8 encoding
            [status 1]
        "#]],
    );
}

#[test]
fn limits_are_set_on_either_side_of_the_command() {
    check(
        &[
            ("a.rkt", "#lang racket/base (vector-length (make-vector 500000))"),
            ("b.lam", "1234567890".repeat(200).as_str()),
        ],
        "wb --max-heap 1M a.rkt 2>&1 | head -n 1
         wb --max-heap 1M run --max-heap 0.5gb a.rkt
         wb --max-heap lots a.rkt 2>&1 | head -n 1
         yes | wb --max-source-size 1k -
         wb --max-literal-size 1k b.lam 2>&1 | grep -v '|'
         echo '#lang racket/base (let spin () (spin))' | wb --max-run-time 200ms - 2>&1 | head -n 1
         wb run --help | grep -c -e --max-",
        expect![[r#"
            $ wb --max-heap 1M a.rkt 2>&1 | head -n 1
            error: out of memory: the data would exceed the 1 MB heap
            $ wb --max-heap 1M run --max-heap 0.5gb a.rkt
            500000
            $ wb --max-heap lots a.rkt 2>&1 | head -n 1
            error: invalid value 'lots' for '--max-heap <SIZE>': expected a size, such as 512M or 8G
            $ yes | wb --max-source-size 1k -
            error: stdin: the source is larger than 1 KB
             |
             = help: `--max-source-size` raises this limit, as `Limits::source_size` does in Rust
            [status 1]
            $ wb --max-literal-size 1k b.lam 2>&1 | grep -v '|'
            error: this literal is too large: it stands for more than 1000 digits or items
             --> b.lam:1:1
              = `--max-literal-size` raises this limit, as `Limits::literal_size` does in Rust
            $ echo '#lang racket/base (let spin () (spin))' | wb --max-run-time 200ms - 2>&1 | head -n 1
            error: the program ran for more than 200ms
            $ wb run --help | grep -c -e --max-
            12
        "#]],
    );
}

#[test]
fn deep_nesting() {
    check(
        &[
            ("calls.rkt", &format!("#lang racket/base\n{}", nested("(add1 ", "0", ")"))),
            ("groups.lam", &nested("(", "1", ")")),
            ("chain.lam", &nested("", "1", " and 2")),
            ("list.stk", &nested("(", "", ")")),
        ],
        "wb calls.rkt
         wb groups.lam
         wb chain.lam
         wb list.stk 2>&1 | head -n 2
         wb read --tree list.stk | wc -l
         wb expand calls.rkt | grep -o add1 | wc -l",
        expect![[r#"
            $ wb calls.rkt
            100000
            $ wb groups.lam
            1
            $ wb chain.lam
            2
            $ wb list.stk 2>&1 | head -n 2
            error: not a stacker item
             --> list.stk:1:1
            $ wb read --tree list.stk | wc -l
            300001
            $ wb expand calls.rkt | grep -o add1 | wc -l
            100000
        "#]],
    );
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    check(
        &[("a.lam", &"define = ;\n".repeat(DEPTH)), ("b.stk", &"what\n".repeat(DEPTH))],
        "wb a.lam 2>&1 | tail -n 7
         wb b.stk 2>&1 | grep -c ^error",
        expect![[r#"
            $ wb a.lam 2>&1 | tail -n 7
            error: syntax error: expected a name, found `=`
              --> a.lam:50:8
               |
            50 | define = ;
               |        ^ expected a name
               |
               = note: 99950 more are not shown
            $ wb b.stk 2>&1 | grep -c ^error
            50
        "#]],
    );
}

#[test]
fn damaged_programs() {
    let mut rng = fastrand::Rng::with_seed(1);
    let shell = Shell::new();
    for example in ["stacker/fibonacci.stk", "lambda/church.lam", "racket/state-machine.rkt"] {
        let text = std::fs::read(crate::root().join("examples").join(example)).unwrap();
        for _ in 0..50 {
            let (mut damaged, start) = (text.clone(), rng.usize(..text.len()));
            let end = text.len().min(start + rng.usize(..12));
            damaged.splice(start..end, rng.choice(*b"()[].#'\";% 0"));
            shell.write(example, &damaged);
            let (output, status) = shell.run(&format!("wb check {example}"));
            assert!(matches!(status, 0 | 1), "{}\n{output}", String::from_utf8_lossy(&damaged));
        }
    }
}

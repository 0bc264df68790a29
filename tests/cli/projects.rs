//! `wb new`, `wb test`, `wb build`, and what serves scripts: JSON and completions.

use expect_test::expect;

use super::check;

#[test]
fn a_new_language_runs_passes_its_tests_and_has_a_repl() {
    check(
        &[],
        r"wb new my-calc
         wb my-calc/example.rkt
         wb test my-calc
         cd my-calc; printf 'let f(x) =\n x * 2;\nf(21);\n' | wb repl my-calc
         grep -rl starter my-calc",
        expect![[r#"
            $ wb new my-calc
            Made the language `my-calc`. Its README says more. Try:

                wb my-calc/example.rkt
            $ wb my-calc/example.rkt
            78
            -9
            $ wb test my-calc
            3 passed, 0 failed
            $ cd my-calc; printf 'let f(x) =\n x * 2;\nf(21);\n' | wb repl my-calc
            42
            $ grep -rl starter my-calc
            [status 1]
        "#]],
    );
}

#[test]
fn a_new_crate_names_the_workbench() {
    check(
        &[],
        "wb new --rust here/calc --workbench 'file:///a\"b' >/dev/null; cat here/calc/Cargo.toml
         cd here/calc; find . -type f | LC_ALL=C sort; grep -rl starter .
         wb new --rust local >/dev/null; for it in $(grep -o '\"/.*\"' local/Cargo.toml | xargs); do grep ^name $it/Cargo.toml; done
         wb new --rust lost --workbench here; ls",
        expect![[r#"
            $ wb new --rust here/calc --workbench 'file:///a"b' >/dev/null; cat here/calc/Cargo.toml
            [package]
            name = "calc"
            version = "0.1.0"
            edition = "2024"
            rust-version = "1.95"

            [dependencies]
            wb-cli = { git = "file:///a\"b" }
            wb-grammar = { git = "file:///a\"b" }
            wb-lang-racket = { git = "file:///a\"b" }
            workbench = { git = "file:///a\"b" }

            # This crate stands alone, even inside another workspace.
            [workspace]
            $ cd here/calc; find . -type f | LC_ALL=C sort; grep -rl starter .
            ./.gitignore
            ./Cargo.toml
            ./README.md
            ./programs/example.calc
            ./programs/example.out
            ./programs/mistake.calc
            ./programs/mistake.err
            ./programs/mistake.out
            ./src/expander.rs
            ./src/main.rs
            ./src/reader.rs
            ./tests/programs.rs
            [status 1]
            $ wb new --rust local >/dev/null; for it in $(grep -o '"/.*"' local/Cargo.toml | xargs); do grep ^name $it/Cargo.toml; done
            name = "wb-cli"
            name = "wb-grammar"
            name = "wb-lang-racket"
            name = "workbench"
            $ wb new --rust lost --workbench here; ls
            error: cannot find the workbench's source; give its directory or git URL with `--workbench`
            here
            local
        "#]],
    );
}

#[test]
fn new_overwrites_nothing_and_takes_only_plain_names() {
    check(
        &[("full/README.md", "mine"), ("file", "")],
        "wb new full; cat full/*; echo
         wb new file --rust
         mkdir empty; wb new empty >/dev/null
         wb new 'a b'
         wb new brag",
        expect![[r#"
            $ wb new full; cat full/*; echo
            error: `full` already exists
            mine
            $ wb new file --rust
            error: `file` already exists
            [status 2]
            $ mkdir empty; wb new empty >/dev/null
            $ wb new 'a b'
            error: `a b` cannot name a language: use a letter, and then letters, digits, `-` and `_`
            [status 2]
            $ wb new brag
            error: `brag` cannot name a language: that already means something else
            [status 2]
        "#]],
    );
}

#[test]
fn testing_finds_submodules_and_cases() {
    let module = |tests| format!("#lang racket/base\n(module+ test (require rackunit) {tests})");
    check(
        &[
            ("good.rkt", &module("(check-true #t) (check-exn exn:fail? (λ () (check-true #f)))")),
            ("lib/bad.rkt", &module("(check-equal? 1 2) (displayln 'went-on)")),
            ("lib/exits.rkt", &module("(exit 77)")),
            (
                "lib/suite.rkt",
                &module(
                    "(require rackunit/text-ui) (void (run-tests (test-suite \"s\" (fail)) 'quiet))",
                ),
            ),
            ("lib/typo.lam", "nope"),
            ("lib/untested.stk", "1"),
            ("case.stk", "1 2 +"),
            ("case.out", "4\n"),
            ("notes.txt", "not a program"),
            (".hidden/broken.rkt", ""),
            ("target/CACHEDIR.TAG", ""),
            ("target/broken.rkt", ""),
        ],
        "wb test
         wb test good.rkt ./good.rkt
         wb test lib/untested.stk
         wb test absent",
        expect![[r#"
            $ wb test
            FAIL case.stk
                --- expected
                +++ actual
                @@ -1 +1 @@
                -4
                +3
            FAIL lib/bad.rkt
                its `test` submodule failed
                went-on
                --------------------
                FAILURE
                name:       check-equal?
                location:   bad.rkt:2:33
                actual:     1
                expected:   2
                --------------------
            FAIL lib/exits.rkt
                its `test` submodule failed
            FAIL lib/suite.rkt
                its `test` submodule failed
            FAIL lib/typo.lam
                error: nope: unbound identifier
                 --> typo.lam:1:1
                  |
                1 | nope
                  | ^^^^
            1 passed, 5 failed
            [status 1]
            $ wb test good.rkt ./good.rkt
            1 passed, 0 failed
            $ wb test lib/untested.stk
            error: there are no tests here; a test is a `test` submodule, or a program with a `.out` file beside it
            [status 2]
            $ wb test absent
            error: there is no file `absent`
            [status 2]
        "#]],
    );
}

#[test]
fn blessing_writes_down_what_programs_do_now() {
    check(
        &[
            ("new.stk", "1"),
            ("changed.stk", "2"),
            ("changed.out", ""),
            ("changed.err", "underflow\n"),
            ("fails.stk", "+"),
            ("library.lam", "define x = 1"),
        ],
        "wb test --bless; grep '' *.out *.err
         wb test",
        expect![[r#"
            $ wb test --bless; grep '' *.out *.err
            blessed changed.stk
            blessed fails.stk
            blessed new.stk
            3 passed, 0 failed
            changed.out:2
            new.out:1
            fails.err:error: +: stack underflow
            $ wb test
            3 passed, 0 failed
        "#]],
    );
}

#[test]
fn tests_get_the_settings() {
    check(
        &[
            ("kit/main.rkt", "#lang stacker\n7"),
            ("tests/a.rkt", "(require kit)"),
            ("tests/a.out", "7\n"),
        ],
        "wb --lang racket test -S . --no-cache tests
         WB_PATH=. wb test --lang racket tests",
        expect![[r#"
            $ wb --lang racket test -S . --no-cache tests
            1 passed, 0 failed
            $ WB_PATH=. wb test --lang racket tests
            1 passed, 0 failed
        "#]],
    );
}

#[test]
fn a_built_program_needs_no_source_and_no_wb() {
    let main = r#"#lang racket/base
(require (for-syntax racket/base) kit "lib/sum.lam" "lib/twice.ml")
(define-syntax (stamp stx) (displayln "compiling") #`'#,(call-with-input-file "src/data" read))
(define-namespace-anchor here)
(module+ main
  (displayln (list (stamp) (current-command-line-arguments) total (twice 4) (read-line)))
  (displayln (eval '(swap 1 2) (namespace-anchor->namespace here)))
  (fail))"#;
    let kit = "#lang racket/base\n(provide swap fail)
(define-syntax-rule (swap a b) (list b a))\n(define (fail) (car '()))";
    check(
        &[
            ("src/main.rkt", main),
            ("src/data", "stamped"),
            ("src/lib/sum.lam", "define total = add 1 2"),
            ("src/lib/twice.ml", "let twice n = 2 * n"),
            ("far/kit/main.rkt", kit),
        ],
        "wb build -S far src/main.rkt -o src/lib/sum.lam
         wb build -S far src/main.rkt -o app; rm -r src far
         echo typed | env -i ./app run --help
         printf x | dd of=app bs=1 seek=$(($(wc -c <app) - 99)) conv=notrunc status=none; ./app",
        expect![[r#"
            $ wb build -S far src/main.rkt -o src/lib/sum.lam
            compiling
            error: `src/lib/sum.lam` is a source of the program
            [status 2]
            $ wb build -S far src/main.rkt -o app; rm -r src far
            compiling
            $ echo typed | env -i ./app run --help
            (stamped #(run --help) 3 8 typed)
            (2 1)
            error: car: contract violation
             --> far/kit/main.rkt:4:16
              |
            4 | (define (fail) (car '()))
              |                ^^^^^^^^^
              |
              = expected: pair?
                given: '()
              = note: called from src/main.rkt:8:3
            [status 1]
            $ printf x | dd of=app bs=1 seek=$(($(wc -c <app) - 99)) conv=notrunc status=none; ./app
            error: this executable has been damaged
            [status 1]
        "#]],
    );
}

#[test]
fn a_program_that_cannot_be_built_leaves_no_file() {
    let live = "#lang racket\n(define-syntax (m stx) #`'#,(λ () 1))\n(m)";
    check(
        &[("typo.stk", "what"), ("live.rkt", live), ("a.stk", "1")],
        "wb build typo.stk -o app 2>/dev/null
         wb build live.rkt -o app
         wb build a.stk -o .
         ls -A",
        expect![[r#"
            $ wb build typo.stk -o app 2>/dev/null
            [status 1]
            $ wb build live.rkt -o app
            error: the compiled form of "live.rkt" cannot be written
             |
             = note: a macro has put a value with no written form, such as a procedure, into its code
             = help: expand to an expression that makes the value
            [status 1]
            $ wb build a.stk -o .
            error: `.` is not a plain file
            [status 2]
            $ ls -A
            a.stk
            live.rkt
            typo.stk
        "#]],
    );
}

#[test]
fn json_is_all_that_goes_to_standard_output() {
    let program = "#lang racket\n(begin-for-syntax (display 'noise))\n(define \"é\" 1)";
    check(
        &[("a.rkt", program), ("fine.stk", "1")],
        "wb check --format json a.rkt fine.stk 2>/dev/null
         wb check --format json fine.stk",
        expect![[r#"
            $ wb check --format json a.rkt fine.stk 2>/dev/null
            [
              {
                "help": [],
                "message": "define: bad syntax",
                "notes": [],
                "place": {
                  "column": 9,
                  "end_column": 12,
                  "end_line": 3,
                  "file": "a.rkt",
                  "label": "",
                  "line": 3
                },
                "related": [],
                "rendered": "error: define: bad syntax\n --> a.rkt:3:9\n  |\n3 | (define \"é\" 1)\n  |         ^^^",
                "severity": "error"
              }
            ]
            [status 1]
            $ wb check --format json fine.stk
            []
        "#]],
    );
}

#[test]
fn completions_have_every_option_and_the_commands_own_name() {
    check(
        &[],
        "wb completions fish | grep -Eo -- '-l (step|types|bless|no-cache)' | sort -u
         ln -s $(command -v wb) tally; ./tally completions zsh | head -n 1",
        expect![[r#"
            $ wb completions fish | grep -Eo -- '-l (step|types|bless|no-cache)' | sort -u
            -l bless
            -l no-cache
            -l step
            -l types
            $ ln -s $(command -v wb) tally; ./tally completions zsh | head -n 1
            #compdef tally
        "#]],
    );
}

//! Commands, options and exit statuses.

use expect_test::expect;

use super::check;

const ECHO: &str = "#lang racket/base\n(current-command-line-arguments)";

#[test]
fn words_after_the_file_belong_to_the_program() {
    check(
        &[("echo.rkt", ECHO)],
        "wb run echo.rkt a -S b --help -- c
         wb echo.rkt --lang x -- y
         wb --no-cache - one < echo.rkt
         wb run - --two < echo.rkt",
        expect![[r#"
            $ wb run echo.rkt a -S b --help -- c
            '#("a" "-S" "b" "--help" "--" "c")
            $ wb echo.rkt --lang x -- y
            '#("--lang" "x" "--" "y")
            $ wb --no-cache - one < echo.rkt
            '#("one")
            $ wb run - --two < echo.rkt
            '#("--two")
        "#]],
    );
}

#[test]
fn roots_come_from_both_sides_of_the_command_and_the_environment() {
    check(
        &[
            ("x/one/main.rkt", "#lang stacker\n1"),
            ("y/two/main.rkt", "#lang stacker\n2"),
            ("z/three/main.rkt", "#lang stacker\n3"),
            ("main.rkt", "#lang racket/base\n(require one two three)"),
        ],
        "WB_PATH=none:z wb -S x run -S y main.rkt
         wb -S x -S y main.rkt",
        expect![[r#"
            $ WB_PATH=none:z wb -S x run -S y main.rkt
            1
            2
            3
            $ wb -S x -S y main.rkt
            error: cannot open module file: there is no library `three`
             --> main.rkt:2:18
              |
            2 | (require one two three)
              |                  ^^^^^
              |
              = help: a file is required by its path in quotes; `-S DIR` adds a directory of libraries
            [status 1]
        "#]],
    );
}

#[test]
fn the_language_comes_from_the_first_line_then_the_option_then_the_extension() {
    check(
        &[
            ("script", "#!/usr/bin/env wb\n#lang stacker\n1 2 +"),
            ("bare.stk", "7 2"),
            ("bare.txt", "4"),
        ],
        "chmod +x script && ./script
         wb --lang lambda script
         wb bare.stk
         wb run --lang racket bare.stk
         wb bare.txt",
        expect![[r#"
            $ chmod +x script && ./script
            3
            $ wb --lang lambda script
            3
            $ wb bare.stk
            2
            $ wb run --lang racket bare.stk
            7
            2
            $ wb bare.txt
            error: this file does not say what language it is in
             --> bare.txt:1:1
              |
            1 | 4
              | ^
              |
              = help: start it with a line such as `#lang racket`, or pass `--lang NAME`
            [status 1]
        "#]],
    );
}

#[test]
fn a_wrong_command_line_has_status_2() {
    check(
        &[("a.stk", "1")],
        "wb chek a.stk
         wb run absent.stk
         wb read --tokens --tree a.stk
         wb run --fast a.stk
         wb run
         wb",
        expect![[r#"
            $ wb chek a.stk
            error: there is no command or file `chek`; did you mean `check`?
            [status 2]
            $ wb run absent.stk
            error: there is no file `absent.stk`
            [status 2]
            $ wb read --tokens --tree a.stk
            error: the argument '--tokens' cannot be used with '--tree'

            Usage: wb read --tokens <FILE>

            For more information, try '--help'.
            [status 2]
            $ wb run --fast a.stk
            error: unexpected argument '--fast' found

              tip: to pass '--fast' as a value, use '-- --fast'

            Usage: wb run [OPTIONS] <FILE>...

            For more information, try '--help'.
            [status 2]
            $ wb run
            error: the following required arguments were not provided:
              <FILE>...

            Usage: wb run <FILE>...

            For more information, try '--help'.
            [status 2]
            $ wb
            Runs programs in languages that are made of a reader and an expander

            Usage: wb [OPTIONS] <COMMAND>

            Commands:
              run          Run a program
              check        Report errors and warnings without running anything
              test         Run `test` submodules, and programs whose output is written down
              build        Make one executable of a program
              new          Start a language
              read         Show what the reader makes of a program
              expand       Show what macros make of a program, at the end or step by step
              repl         Evaluate entries one at a time, in any language
              lsp          Serve an editor, by the Language Server Protocol on standard input and output
              langs        List the built-in languages
              exports      List the names that built-in libraries provide
              completions  Print a script that completes these commands in a shell
              help         Print this message or the help of the given subcommand(s)

            Options:
              -S <DIR>           Look for languages and libraries here too, before $WB_PATH
                  --lang <NAME>  The language of a file that has no `#lang` line
                  --no-cache     Neither read nor write compiled modules, which are kept in $WB_CACHE_DIR
                  --jit <WHEN>   When to compile to native code [default: $WB_JIT, or auto] [possible values: off, auto, always]
              -h, --help         Print help
              -V, --version      Print version

            `run` may be left out. FILE may be `-`, for standard input.
            [status 2]
        "#]],
    );
}

#[test]
fn a_program_chooses_its_status() {
    check(
        &[("exit.rkt", "#lang racket/base\n(display 1)\n(exit 7)")],
        "wb exit.rkt",
        expect![[r#"
            $ wb exit.rkt
            1[status 7]
        "#]],
    );
}

#[test]
fn checking_runs_nothing_and_reports_a_shared_fault_once() {
    check(
        &[("late.stk", "1 0 /"), ("bad.stk", "what"), ("user.lam", "import \"bad.stk\"")],
        "wb check late.stk
         wb check late.stk bad.stk user.lam",
        expect![[r#"
            $ wb check late.stk
            $ wb check late.stk bad.stk user.lam
            error: what: unbound identifier
             --> bad.stk:1:1
              |
            1 | what
              | ^^^^
            [status 1]
        "#]],
    );
}

#[test]
fn reading_shows_what_it_can_of_a_broken_text() {
    check(
        &[("a.rkt", "#lang racket\n'x ; note\n(f")],
        "wb read a.rkt
         wb read --tokens a.rkt 2>/dev/null",
        expect![[r##"
            $ wb read a.rkt
            'x
            (f)
            error: read-syntax: expected a `)` to close `(`
             --> a.rkt:3:1
              |
            3 | (f
              | ^ this is never closed
            [status 1]
            $ wb read --tokens a.rkt 2>/dev/null
            Lang@0..12 "#lang racket"
            Whitespace@12..13 "\n"
            Prefix@13..14 "'"
            Symbol@14..15 "x"
            Whitespace@15..16 " "
            Comment@16..22 "; note"
            Whitespace@22..23 "\n"
            Open@23..24 "("
            Symbol@24..25 "f"
            [status 1]
        "##]],
    );
}

#[test]
fn expansion_tells_apart_bindings_of_one_name() {
    check(
        &[("a.lam", "define f = lambda t.false or t"), ("a.stk", "1 dup")],
        "wb expand a.lam
         wb expand a.stk",
        expect![[r#"
            $ wb expand a.lam
            (module a lambda
              (#%module-begin
                (define-values (f) (lambda (t) (let-values ([(t:2) false]) (if t:2 t:2 t))))
                (#%provide f)))
            $ wb expand a.stk
            (module a stacker
              (#%module-begin
                (let-values ([(stack) (#%app empty-stack)])
                  (begin
                    (#%app push! stack '1)
                    (#%app dup stack)
                    (if (#%app top stack)
                        (let-values () (#%app displayln (#%app top stack)))
                        (#%app void))))))
        "#]],
    );
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    check(
        &[
            ("yes.rkt", "#lang racket/base\n(let loop () (displayln 'yes) (loop))"),
            ("long.stk", &"1\n".repeat(100_000)),
        ],
        "(wb yes.rkt; echo $? > status) | head -n 1; cat status
         (wb read long.stk; echo $? > status) | head -n 1; cat status",
        expect![[r#"
            $ (wb yes.rkt; echo $? > status) | head -n 1; cat status
            yes
            0
            $ (wb read long.stk; echo $? > status) | head -n 1; cat status
            1
            0
        "#]],
    );
}

#[test]
fn the_cache_can_be_moved_skipped_or_unwritable() {
    check(
        &[("a.lam", "import \"b.lam\"; x"), ("b.lam", "define x = 1")],
        "WB_CACHE_DIR=skipped wb --no-cache a.lam; ls
         WB_CACHE_DIR=moved wb a.lam; ls
         echo 'define x = 2' > b.lam; WB_CACHE_DIR=moved wb a.lam
         for entry in moved/*; do echo damaged > $entry; done; WB_CACHE_DIR=moved wb a.lam
         WB_CACHE_DIR=a.lam/impossible wb a.lam",
        expect![[r#"
            $ WB_CACHE_DIR=skipped wb --no-cache a.lam; ls
            1
            a.lam
            b.lam
            $ WB_CACHE_DIR=moved wb a.lam; ls
            1
            a.lam
            b.lam
            moved
            $ echo 'define x = 2' > b.lam; WB_CACHE_DIR=moved wb a.lam
            2
            $ for entry in moved/*; do echo damaged > $entry; done; WB_CACHE_DIR=moved wb a.lam
            2
            $ WB_CACHE_DIR=a.lam/impossible wb a.lam
            2
        "#]],
    );
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced() {
    check(
        &[("a.stk", "what")],
        "wb a.stk 2>&1 | tr -cd '\\033' | grep -c .
         CLICOLOR_FORCE=1 wb a.stk 2>&1 | tr -cd '\\033' | grep -c .",
        expect![[r#"
            $ wb a.stk 2>&1 | tr -cd '\033' | grep -c .
            0
            [status 1]
            $ CLICOLOR_FORCE=1 wb a.stk 2>&1 | tr -cd '\033' | grep -c .
            1
        "#]],
    );
}

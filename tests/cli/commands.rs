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
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
    );
}

#[test]
fn a_program_chooses_its_status() {
    check(
        &[("exit.rkt", "#lang racket/base\n(display 1)\n(exit 7)")],
        "wb exit.rkt",
        expect![[""]],
    );
}

#[test]
fn checking_runs_nothing_and_reports_a_shared_fault_once() {
    check(
        &[("late.stk", "1 0 /"), ("bad.stk", "what"), ("user.lam", "import \"bad.stk\"")],
        "wb check late.stk
         wb check late.stk bad.stk user.lam",
        expect![[""]],
    );
}

#[test]
fn reading_shows_what_it_can_of_a_broken_text() {
    check(
        &[("a.rkt", "#lang racket\n'x ; note\n(f")],
        "wb read a.rkt
         wb read --tokens a.rkt 2>/dev/null",
        expect![[""]],
    );
}

#[test]
fn expansion_tells_apart_bindings_of_one_name() {
    check(
        &[("a.lam", "define f = lambda t.false or t"), ("a.stk", "1 dup")],
        "wb expand a.lam
         wb expand a.stk",
        expect![[""]],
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
        expect![[""]],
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
        expect![[""]],
    );
}

#[test]
fn colour_is_off_in_a_pipe_unless_forced() {
    check(
        &[("a.stk", "what")],
        "wb a.stk 2>&1 | tr -cd '\\033' | grep -c .
         CLICOLOR_FORCE=1 wb a.stk 2>&1 | tr -cd '\\033' | grep -c .",
        expect![[""]],
    );
}

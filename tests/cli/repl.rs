//! `wb repl` with its input piped, and the session beneath it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::rc::Rc;

use expect_test::{Expect, expect};
use workbench::host::MemoryHost;
use workbench::{Engine, Options, Turn};

use crate::WB;
use crate::shell::Shell;

/// Keeps what is printed, and of each error the message and the place.
#[track_caller]
fn check(files: &[(&str, &str)], language: &str, input: &str, expect: Expect) {
    let shell = Shell::new();
    files.iter().chain([&("input", input)]).for_each(|(path, text)| shell.write(path, text));
    let brief = "grep -Ev '^ *([0-9]+ )?[|=]|^    '";
    let (output, _) = shell.run(&format!("(wb repl {language} <input; echo [$?]) 2>&1 | {brief}"));
    expect.assert_eq(&output);
}

#[test]
fn forms_may_share_a_line_or_span_several() {
    let input = "\u{feff}#lang racket\r\n(define x 1) x \"two\"\r\n(list x\n\n  ; a comment\n  #|\n|# 3) (values 4 5)
(define-syntax-rule (both e) (list e e))\n(both (eval 'x))\n(struct p (a))\n(p-a (p 6))";
    check(
        &[],
        "",
        input,
        expect![[r#"
        1
        "two"
        '(1 3)
        4
        5
        '(1 1)
        6
        [0]
    "#]],
    );
}

#[test]
fn a_long_entry_may_hide_brackets_in_strings() {
    let input = format!("(length (list\n{}))\n(car 1)", "\"((((((((\"\n".repeat(1000));
    check(
        &[],
        "",
        &input,
        expect![[r#"
        1000
        error: car: contract violation
        [0]
    "#]],
    );
}

#[test]
fn an_error_loses_nothing() {
    let input = "(define x 1)\n(define x (car x)) x\n(if)\n)\nnone\n(require \"late.rkt\")
(display-to-file \"#lang racket (provide y) (define y 2)\" \"late.rkt\")
(require \"late.rkt\")\n(+ x y)\n(+ x";
    check(
        &[],
        "racket",
        input,
        expect![[r#"
        error: car: contract violation
         --> stdin:2:11
        1
        error: if: bad syntax
         --> stdin:3:1
        error: read-syntax: unexpected `)`
         --> stdin:4:1
        error: none: undefined;
         --> stdin:5:1
        error: cannot open module file `late.rkt`: there is no such file
         --> stdin:6:10
        3
        error: read-syntax: expected a `)` to close `(`
          --> stdin:10:1
        [0]
    "#]],
    );
}

#[test]
fn a_program_shares_the_input_and_can_exit() {
    check(
        &[],
        "",
        "(read-line)\nsome text\n1\n(exit 3)\n2\n",
        expect![[r#"
        "some text"
        1
        [3]
    "#]],
    );
}

#[test]
fn a_language_with_no_hook_keeps_its_definitions() {
    let input = "define x = 1\ndefine f =\n  lambda y.add x y\nf 2\nf z\ndefine x = 10\n(f\n2)\n";
    check(
        &[],
        "lambda",
        input,
        expect![[r#"
        3
        error: z: unbound identifier
         --> stdin:5:3
        12
        [0]
    "#]],
    );
}

#[test]
fn minic_keeps_its_variables_functions_and_macros() {
    let input = r#"int x = 2;
int scale(int a)
{ return a * x; }
int *p = &x; *p = 3; scale(2)
int y = scale(none);
y
double x = 0.5;
scale(1) + x
int odd(int n); int even(int n) { return !n || odd(n - 1); } int odd(int n) { return n && even(n - 1); }
$$[Stmt] TWICE (Stmt s) { $$$s $$$s }
$TWICE(printf("%d\n", even(7)););
p[1]
p
"#;
    check(
        &[],
        "minic",
        input,
        expect![[r#"
        6
        error: none: unbound identifier
         --> stdin:5:15
        error: y: unbound identifier
         --> stdin:6:1
        3.5
        0
        0
        error: out of bounds: index 1 is not from 0 to 0
          --> stdin:11:1
        <int *>
        [0]
    "#]],
    );
}

#[test]
fn stacker_keeps_its_stack() {
    check(
        &[],
        "stacker",
        "1 2 +\ndup *\n\"a\ncomment\" 1 +\n",
        expect![[r#"
        3
        9
        10
        [0]
    "#]],
    );
}

#[test]
fn a_language_may_have_a_name_of_several_words() {
    check(
        &[],
        "'at-exp racket/base'",
        "@list{a\nb}\n",
        expect![[r#"
        '("a" "\n" "b")
        [0]
    "#]],
    );
}

#[test]
fn a_language_gives_its_own_top_interaction() {
    let language = "#lang racket/base
(module reader syntax/module-reader echo)
(provide #%module-begin (rename-out [interaction #%top-interaction]))
(define-syntax-rule (interaction . form) '(you said form))";
    check(
        &[("echo/main.rkt", language)],
        "echo",
        "a (b\nc)\n",
        expect![[r#"
        '(you said a)
        '(you said (b c))
        [0]
    "#]],
    );
}

#[test]
fn a_language_sets_its_own_read_interaction() {
    let language = r#"#lang racket/base
(module reader syntax/module-reader lines)
(provide (except-out (all-from-out racket/base) #%module-begin)
         (rename-out [module-begin #%module-begin]))
(define-syntax-rule (module-begin form ...)
  (#%module-begin
   (module configure-runtime racket
     (current-read-interaction
      (lambda (source port) (port->list read (open-input-string (read-line port))))))
   (displayln "only a program prints this")
   form ...))"#;
    check(
        &[("lines/main.rkt", language)],
        "lines",
        "define x 2\n* x 21\n",
        expect![[r#"
        42
        [0]
    "#]],
    );
}

#[test]
fn an_interrupt_stops_only_the_evaluation() {
    let mut command = Command::new(WB);
    command.args(["repl", "--no-cache"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    let spin = "(let () (displayln 'spinning) (flush-output) (let loop () (loop)))";
    writeln!(input, "(define x 42)\n{spin} 'skipped\nx").unwrap();
    assert_eq!(lines.next().unwrap(), "spinning");
    Shell::new().run(&format!("kill -INT {}", child.id()));
    assert_eq!(lines.next().unwrap(), "42");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_session_knows_its_names() {
    for (language, entry, typed, prefix, expected) in [
        ("racket", "(define add12 1)", "(add1", "add1", ["add1", "add12"]),
        ("lambda", "define addend = 1", "add", "add", ["add", "addend"]),
        ("ml", "let total = 1;;", "let tot2 = 2 in 1 + tot", "tot", ["tot2", "total"]),
        ("minic", "int total; int tote;", "int n = 1 + tot", "tot", ["total", "tote"]),
        ("ml", "1;;", "List.fold", "fold", ["fold_left", "fold_right"]),
    ] {
        let host = Rc::new(MemoryHost::default());
        let mut engine = Engine::new(wb::languages(), Options { host, ..Options::default() });
        let mut session = engine.session(language, "input").unwrap();
        for _ in 0..2 {
            session.push(&format!("{entry}\n"));
            assert!(matches!(engine.interact(&mut session), Turn::Evaluated));
            let mut names = engine.names(&mut session, typed);
            names.retain(|name| name.starts_with(prefix));
            assert_eq!(names, expected);
        }
    }
}

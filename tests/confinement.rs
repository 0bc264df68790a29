//! Looking at a program, as opposed to running it, lets its macros change no file and read
//! only the project's.

use crate::shell::Shell;

/// A shell whose `project/a.rkt` does `action` at compile time. Beside the project is `secret`.
fn with_macro(action: &str) -> Shell {
    let shell = Shell::new();
    let program = format!(
        "#lang racket\n(define-syntax (m stx) (datum->syntax stx (format \"~a\" {action})))\n(display (m))"
    );
    shell.write("project/a.rkt", program);
    shell.write("project/data", "inside");
    shell.write("secret", "outside");
    shell
}

#[track_caller]
fn is_refused(shell: &Shell, command: &str, reason: &str) {
    let (output, status) = shell.run(&format!("cd project; {command}"));
    assert!(status == 1 && output.contains(reason) && output.contains("a.rkt:2:"), "{output}");
}

#[test]
fn a_macro_cannot_delete_or_write() {
    for action in [r#"(delete-file "data")"#, r#"(open-output-file "data" #:exists 'truncate)"#] {
        let shell = with_macro(action);
        is_refused(&shell, "wb check a.rkt", "right to change files");
        is_refused(&shell, "wb expand a.rkt", "right to change files");
        assert_eq!(shell.run("cat project/data").0, "inside");
    }
}

#[test]
fn a_macro_reads_inside_the_project() {
    let shell = with_macro(r#"(call-with-input-file "data" read)"#);
    assert!(shell.run("cd project; wb expand a.rkt").0.contains("\"inside\""));
}

#[test]
fn a_macro_cannot_read_outside_it_even_by_a_link_or_the_cache() {
    for path in ["../secret", "link", "up/secret"] {
        let shell = with_macro(&format!("(call-with-input-file {path:?} read)"));
        shell.run("cd project; ln -s ../secret link; ln -s .. up");
        assert_eq!(shell.run("cd project; wb run a.rkt"), ("outside".to_owned(), 0));
        is_refused(&shell, "wb check a.rkt", "outside the project");
        assert_eq!(shell.run("cd project; wb check -S .. a.rkt"), (String::new(), 0));
    }
}

#[test]
fn a_module_outside_the_project_is_not_read() {
    let shell = with_macro("1");
    shell.write("project/a.rkt", "#lang racket/base\n(require (file \"../secret\"))");
    is_refused(&shell, "wb check a.rkt", "outside the project");
}

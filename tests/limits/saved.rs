//! However an editor saves a file, it means the same or is refused with the reason.

use std::fs;

use crate::shell::Shell;

/// A program, and the one of its files that is saved in each way.
const SAMPLES: [(&str, &str, &str); 8] = [
    ("racket", "derivative.rkt", "derivative.rkt"),
    ("stacker", "fibonacci.stk", "fibonacci.stk"),
    ("lambda", "church.lam", "church.lam"),
    ("ml", "queue.ml", "queue.ml"),
    ("../tests/conformance/minic", "new-control-forms.c", "new-control-forms.c"),
    ("indented", "program.rkt", "program.rkt"),
    ("gump-lambda", "program.rkt", "support/grammar.rkt"),
    ("gump-lambda", "program.rkt", "support/scanner.gump"),
];

/// Gives `judge` what each sample prints as it is, and what it prints once `save` has changed it.
fn check(save: fn(&str) -> Vec<u8>, judge: impl Fn(&str, &str)) {
    for (example, program, file) in SAMPLES {
        let (shell, example) = (Shell::new(), crate::root().join("examples").join(example));
        shell.run(&format!("cp -R '{}'/. .", example.display()));
        shell.write(file, save(&fs::read_to_string(example.join(file)).unwrap()));
        let clean = fs::read_to_string(example.join(program).with_extension("out")).unwrap();
        judge(&clean, &shell.run(&format!("wb {program}")).0);
    }
}

fn same(clean: &str, saved: &str) {
    assert_eq!(saved, clean);
}

#[test]
fn a_byte_order_mark_crlf_and_no_final_newline() {
    check(|text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into(), same);
}

#[test]
fn lines_that_end_in_a_carriage_return() {
    check(|text| text.replace('\n', "\r").into(), same);
}

#[test]
fn wide_encodings_are_named_with_or_without_a_mark() {
    let names = |name| move |_: &str, saved: &str| assert!(saved.contains(name), "{saved}");
    check(|text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(), names("UTF-16"));
    check(
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        names("UTF-16"),
    );
    check(|text| text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(), names("UTF-32"));
}

#[test]
fn crlf_leaves_places_as_they_are_and_stays_in_a_string_as_in_racket() {
    let shell = Shell::new();
    shell.write("a.rkt", "#lang racket/base\r\n(write \"a\r\nb\")\r\n (car 5)\r\n");
    let (output, _) = shell.run("wb a.rkt");
    assert!(output.starts_with(r#""a\r\nb""#) && output.contains("a.rkt:4:2"), "{output}");
}

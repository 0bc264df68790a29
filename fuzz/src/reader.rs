//! Any text reads: its tree prints back as the text, and each fault has a place in it.

use workbench::{Parse, Source, Syntax, sexp};

use crate::world::{World, program};

/// What is written also reads back the same, from a file or from a port.
pub fn s_expressions(text: &str) {
    let parse = lossless(sexp::read, text);
    // Nested vectors such as `#99999(#99999(0))` are written abbreviated.
    if !parse.has_errors() && parse.forms.iter().all(|form| form.check_size().is_ok()) {
        let written = write(&parse);
        let again = sexp::read(&Source::new("again", written.as_str()));
        assert!(!again.has_errors(), "{written}\n{}", again.dump());
        assert_eq!(write(&again), written);
    }
    if text.len() % 16 == 0 {
        let literal = workbench::written::string(text.chars());
        let body = format!("(for ([it (in-port read (open-input-string {literal}))]) (write it))");
        _ = World::new(None).run("racket/base", &body);
    }
}

/// A text that reads without error goes on to be expanded and run.
pub fn in_rust(language: &str, read_syntax: fn(&Source) -> Parse, text: &str) {
    if !lossless(read_syntax, text).has_errors() {
        _ = World::new(None).run(language, text);
    }
}

/// A reader that is written in the base language may refuse a text, but never breaks a contract.
pub fn in_source(language: &str, text: &str) {
    let mut world = World::new(None);
    if let Err(errors) = world.engine.read(&program(language, text)) {
        let shown = errors.to_string();
        assert!(!errors.0[0].message.contains("contract violation\n"), "{shown}");
    }
}

fn lossless(read_syntax: fn(&Source) -> Parse, text: &str) -> Parse {
    let source = Source::new("main", text).with_tree();
    let parse = read_syntax(&source);
    let tree = parse.tree.as_ref().expect("a tree was asked for");
    let printed: String = tree.tokens().map(|token| token.text.unwrap_or_default()).collect();
    assert_eq!(printed, source.text());
    for fault in &parse.diagnostics {
        assert!(source.text().get(fault.primary.span.range()).is_some(), "{fault:?}");
    }
    parse
}

fn write(parse: &Parse) -> String {
    parse.forms.iter().map(Syntax::to_string).collect::<Vec<_>>().join("\n")
}

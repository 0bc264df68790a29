//! The life of a server: buffers, positions, hostile macros and the protocol's own rules.

use std::fs;
use std::io::Write;

use expect_test::expect;
use serde_json::{Value, json};

use super::{Client, check, text};

const ENDLESS: &str = "#lang racket\n(define-syntax (spin stx) (let loop () (loop)))\n(spin)\n";

#[test]
fn unsaved_buffers_stand_in_for_files() {
    check(
        &[("my lib.rkt", "#lang racket\n(provide a)\n(define a 1)\n")],
        "open main.rkt: #lang racket\\n(require \"my lib.rkt\" \"new.rkt\")\\n(+ a b)
         open new.rkt: #lang racket\\n(provide b)\\n(define b 2)
         definition main.rkt: (+ ‸a
         open my lib.rkt
         edit my lib.rkt: (define a 1) => (define a (if))
         close my lib.rkt
         open untitled:Untitled-1: #lang lambda\\nadd 1 two
         open empty.rkt: ;
         edit empty.rkt: ; => #lang rackte
         colours empty.rkt",
        expect![[r#"
            > open main.rkt: #lang racket\n(require "my lib.rkt" "new.rkt")\n(+ a b)
              main.rkt:2: (require "my lib.rkt" «"new.rkt"»)
                error: cannot open module file `new.rkt`: there is no such file
            > open new.rkt: #lang racket\n(provide b)\n(define b 2)
              main.rkt is fine
              new.rkt is fine
            > definition main.rkt: (+ ‸a
              my lib.rkt:3: (define «a» 1)
            > open my lib.rkt
              main.rkt is fine
              my lib.rkt is fine
            > edit my lib.rkt: (define a 1) => (define a (if))
              main.rkt:2: (require «"my lib.rkt"» "new.rkt")
                error: my lib.rkt:3:11: if: bad syntax
                expected a test and two branches
                the error is here: my lib.rkt:3: (define a «(if)»)
              my lib.rkt:3: (define a «(if)»)
                error: if: bad syntax
                expected a test and two branches
            > close my lib.rkt
              main.rkt is fine
              my lib.rkt is fine
            > open untitled:Untitled-1: #lang lambda\nadd 1 two
              untitled:Untitled-1:2: add 1 «two»
                error: two: unbound identifier
            > open empty.rkt: ;
              empty.rkt:1: «»;
                error: this file does not say what language it is in
                help: start it with a line such as `#lang racket`, or pass `--lang NAME`
            > edit empty.rkt: ; => #lang rackte
              empty.rkt:1: «#lang rackte»
                error: unknown language `rackte`
                help: did you mean `racket`?
            > colours empty.rkt
              ‹key #lang rackte›
        "#]],
    );
}

#[test]
fn files_that_change_on_disk_refresh_their_importers() {
    let abilities = json!({ "workspace": {
        "didChangeWatchedFiles": { "dynamicRegistration": true },
        "semanticTokens": { "refreshSupport": true },
    }});
    let mut client = Client::new(&[], abilities, &[]);
    client.run("open main.lam: import \"lib.lam\"; one");
    for (kind, library, errors) in [(1, "define one = 1", 0), (2, "define two = 2", 1)] {
        client.shell.write("lib.lam", library);
        let changes = json!([{ "uri": client.uri("lib.lam"), "type": kind }]);
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        client.settle();
        assert_eq!(
            client.diagnostics.remove("main.lam").unwrap().as_array().unwrap().len(),
            errors
        );
    }
    let methods: Vec<_> = client.others.iter().map(|it| &it.0).collect();
    let refresh = "workspace/semanticTokens/refresh";
    assert_eq!(methods, ["client/registerCapability", refresh, refresh]);
}

#[test]
fn positions_are_the_same_in_each_encoding_and_line_ending() {
    let script = "open main.rkt
                  edit main.rkt: 変 nope => 変 nop
                  colours main.rkt
                  rename main.rkt: \"😀\" ‸変 => é";
    let program = "#lang racket\n#| 😀\n |# (define 変 1)\n\t(list \"😀\" 変 nope)";
    let mut transcripts = Vec::new();
    for encoding in ["utf-8", "utf-16"] {
        for program in [program.into(), program.replace('\n', "\r\n"), format!("\u{feff}{program}")]
        {
            let abilities = json!({ "general": { "positionEncodings": [encoding] } });
            let mut client = Client::new(&[("main.rkt", &program)], abilities, &[]);
            assert_eq!(client.capabilities["positionEncoding"], encoding);
            transcripts.push(client.run(script).replace('\u{feff}', ""));
        }
    }
    transcripts.iter().for_each(|transcript| assert_eq!(*transcript, transcripts[0]));
    expect![[r#"
        > open main.rkt
          main.rkt:4: (list "😀" 変 «nope»)
            error: nope: unbound identifier
        > edit main.rkt: 変 nope => 変 nop
          main.rkt:4: (list "😀" 変 «nop»)
            error: nop: unbound identifier
            help: did you mean `nor`?
        > colours main.rkt
          ‹key #lang racket›
          ‹com #| 😀›
          ‹com  |#› (‹key define› ‹var 変› ‹num 1›)
          	(‹fun list› ‹str "😀"› ‹var 変› nop)
        > rename main.rkt: "😀" ‸変 => é
          main.rkt:3: |# (define é 1)
          main.rkt:4: (list "😀" é nop)
    "#]]
    .assert_eq(&transcripts[0]);
}

#[test]
fn macros_are_confined_and_silenced() {
    let mut client = Client::new(&[("data.txt", "42")], json!({}), &[]);
    client.shell.write("../outside.txt", "43");
    let transcript = client.run(
        r#"open main.rkt: #lang racket\n(begin-for-syntax (display "Content-Length: 5\r\r") (read-line) (void))
           edit main.rkt: (void) => (read (open-input-file "data.txt"))
           edit main.rkt: "data.txt" => "../outside.txt"
           edit main.rkt: (read (open-input-file "../outside.txt")) => (delete-file "data.txt")
           edit main.rkt: (delete-file "data.txt") => (exit 3)"#,
    );
    let home = client.shell.home();
    expect![[r#"
        > open main.rkt: #lang racket\n(begin-for-syntax (display "Content-Length: 5\r\r") (read-line) (void))
          main.rkt is fine
        > edit main.rkt: (void) => (read (open-input-file "data.txt"))
          main.rkt is fine
        > edit main.rkt: "data.txt" => "../outside.txt"
          main.rkt:2: (begin-for-syntax (display "Content-Length: 5\r\r") (read-line) (read «(open-input-file "../outside.txt")»))
            error: open-input-file: cannot open input file
              path: /home/../outside.txt
              system error: it is outside the project, which `-S DIR` extends
        > edit main.rkt: (read (open-input-file "../outside.txt")) => (delete-file "data.txt")
          main.rkt:2: (begin-for-syntax (display "Content-Length: 5\r\r") (read-line) «(delete-file "data.txt")»)
            error: delete-file: cannot delete file
              path: /home/data.txt
              system error: this program has not been granted the right to change files
        > edit main.rkt: (delete-file "data.txt") => (exit 3)
          main.rkt:2: «(begin-for-syntax (display "Content-Length: 5\r\r") (read-line) (exit 3))»
            error: `exit` was called at compile time
    "#]].assert_eq(&transcript.replace(home.parent().unwrap().to_str().unwrap(), ""));
    assert!(home.join("data.txt").exists());
}

#[test]
fn a_runaway_macro_is_one_more_diagnostic() {
    let options = ["--max-macro-steps", "1000", "--max-compile-time", "1s"];
    let transcript = Client::new(&[("main.rkt", ENDLESS)], json!({}), &options).run(
        "open main.rkt
         definition main.rkt: \\n(‸spin)
         edit main.rkt: (let loop () (loop)) => #'(spin)
         edit main.rkt: #'(spin) => #'1",
    );
    expect![[r#"
        > open main.rkt
          main.rkt:2: (define-syntax (spin stx) (let loop () «(loop)»))
            error: compiling took more than 1s
            help: `--max-compile-time` raises this limit, as `Limits::compile_time` does in Rust
            while expanding this use of `spin`: main.rkt:3: «(spin)»
        > definition main.rkt: \n(‸spin)
          main.rkt:2: (define-syntax («spin» stx) (let loop () (loop)))
        > edit main.rkt: (let loop () (loop)) => #'(spin)
          main.rkt:2: (define-syntax (spin stx) #'«(spin)»)
            error: expansion did not end after 1448 macro steps
            note: the macro `spin` may be expanding into a use of itself without end
            help: `--max-macro-steps` raises this limit, as `Limits::macro_steps` does in Rust
        > edit main.rkt: #'(spin) => #'1
          main.rkt is fine
    "#]]
    .assert_eq(&transcript);
}

#[test]
fn an_analysis_makes_way_for_edits_and_for_other_documents() {
    let mut client = Client::new(&[], json!({}), &["--max-compile-time", "1m"]);
    client.open("main.rkt", ENDLESS.into());
    // Give the analysis time to start. The outcome is the same if it has not.
    let pause = || std::thread::sleep(std::time::Duration::from_millis(300));
    pause();
    client.open("other.lam", "add".into());
    let at =
        json!({ "textDocument": client.document("other.lam"), "position": client.position("", 0) });
    assert!(client.request("textDocument/hover", at).unwrap().is_object());
    assert!(!client.diagnostics.contains_key("main.rkt"));
    pause();
    client.edit("main.rkt", "(let loop () (loop))", "#'1");
    client.settle();
    assert_eq!(client.diagnostics["main.rkt"], json!([]));

    client.edit("main.rkt", "#'1", "(let loop () (loop))");
    assert_eq!(client.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(client.exit(), 0);
}

#[test]
fn answers_outlive_the_engines_that_gave_them() {
    let mut client = Client::new(&[("lib.lam", "define one = 1")], json!({}), &[]);
    client.run("open main.lam: import \"lib.lam\"; one");
    let first = client.run("edit main.lam: one => one\ndefinition main.lam: ‸one");
    assert!(first.contains("define «one»"), "{first}");
    for _ in 0..70 {
        assert_eq!(client.run("edit main.lam: one => one\ndefinition main.lam: ‸one"), first);
    }
}

#[test]
fn an_expansion_is_shown_as_a_document_or_else_as_a_message() {
    let script = "open main.rkt: #lang racket\\n(when 1 2)\nexpand main.rkt: ‸when";
    let mut client =
        Client::new(&[], json!({ "window": { "showDocument": { "support": true } } }), &[]);
    client.run(script);
    let (method, params) = client.others.pop().unwrap();
    let path = text(&params["uri"]).strip_prefix("file://").unwrap();
    assert_eq!(method, "window/showDocument");
    assert_eq!(fs::read_to_string(path).unwrap(), "(if 1 2 (void))\n");
    assert_eq!(client.exit(), 1);
    assert!(!fs::exists(path).unwrap());

    let mut client = Client::new(&[], json!({}), &[]);
    client.run(script);
    assert_eq!(client.others[0].1["message"], "(if 1 2 (void))");
}

#[test]
fn bad_messages_are_refused_and_the_server_goes_on() {
    let mut client = Client::new(&[], json!({}), &[]);
    client.open("main.lam", "add 1".into());
    client.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    client.input.write_all(b"Content-Length: 1\r\n\r\n{").unwrap();
    let far = |file| json!({ "textDocument": client.document(file), "position": { "line": 99, "character": 99 } });
    let (beyond, missing) = (far("main.lam"), far("missing.lam"));
    let mut outcome = |method, params| client.request(method, params).map_err(|error| error.code);
    assert_eq!(outcome("textDocument/hover", beyond), Ok(Value::Null));
    assert_eq!(outcome("textDocument/hover", missing), Ok(Value::Null));
    assert_eq!(outcome("textDocument/hover", json!([])), Err(-32602));
    assert_eq!(outcome("textDocument/formatting", json!({})), Err(-32601));
    assert_eq!(outcome("shutdown", Value::Null), Ok(Value::Null));
    assert_eq!(outcome("textDocument/hover", json!({})), Err(-32600));
    assert_eq!(client.others.iter().filter(|it| it.0 == "window/logMessage").count(), 2);
    assert_eq!(client.exit(), 0);
}

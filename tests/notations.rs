//! Scanners and grammars that are written as source: what they report, and when edits show.

use std::rc::Rc;

use expect_test::{Expect, expect};
use workbench::host::MemoryHost;
use workbench::{Engine, Options, Program};

use crate::shell::Shell;

/// Checks a module, and keeps the first line and the place of each diagnostic.
#[track_caller]
fn check(text: &str, expect: Expect) {
    let shell = Shell::new();
    shell.write("m.rkt", text);
    let (output, _) = shell.run("wb check m.rkt");
    let lines: Vec<_> = output.lines().collect();
    let brief = lines.windows(2).filter_map(|pair| {
        Some(format!("{}: {}\n", pair[1].trim().strip_prefix("--> m.rkt:")?, pair[0]))
    });
    expect.assert_eq(&brief.collect::<String>());
}

#[test]
fn an_edited_scanner_takes_effect_in_a_running_engine() {
    let host = Rc::new(MemoryHost::default());
    let mut engine =
        Engine::new(wb::languages(), Options { host: host.clone(), ..Options::default() });
    host.set_file(
        "/main.rkt",
        r#"#lang racket/base
           (require "words.gump")
           (define s (Words))
           (s 'scan-string "ab12")
           (let-values ([(class value where) (s 'get-token)]) (display value))"#,
    );
    for (regex, first_token) in [("[a-z]+", "ab"), ("[a-z0-9]+", "ab12")] {
        let rule = format!("lex <{regex}> (put-token 'WORD (get-string)) end");
        host.set_file("/words.gump", format!("scanner Words {rule} end"));
        engine.run(&Program::File("/main.rkt".into())).unwrap();
        assert_eq!(host.take_output(), first_token);
    }
}

#[test]
fn faulty_grammars_are_located() {
    check(
        "#lang brag\na : b | | C\nb : (D\nc : E",
        expect![[r#"
        2:9: error: syntax error: expected `/`, `@`, NAME, LITERAL, `(`, `[` or `∅`, found `|`
        4:3: error: syntax error: expected `/`, `@`, NAME, LITERAL, `|`, `%prec`, `(`, `)`, `*`, `+`, `?`, COUNTS, `[` or `∅`, found `:`
    "#]],
    );
    check(
        "#lang brag\na : itme EOF\nitem : @X\nb : X{3,2}",
        expect![[r#"
            2:5: error: rule `itme` has no definition
            2:10: error: `EOF` is reserved, and cannot be a token
            3:9: error: only a rule can be spliced with `@`
            4:6: error: the minimum count is above the maximum
        "#]],
    );
    check(
        "#lang brag\na : \"(\" a \")\"",
        expect![[r#"
        2:1: error: rule `a` can never finish
    "#]],
    );
    check(
        "#lang brag\na : \"-\" a %prec TIGHT | X",
        expect![[r#"
        2:17: error: `TIGHT` has no declared precedence
    "#]],
    );
    check(
        "#lang brag\n; nothing",
        expect![[r#"
        1:1: error: the grammar has no rules
    "#]],
    );
    check(
        "#lang brag\na : X\nb : a",
        expect![[r#"
        3:1: warning: rule `b` is unreachable from `a`
    "#]],
    );
}

#[test]
fn a_rule_with_the_name_of_a_declaration_is_still_a_rule() {
    check("#lang brag\na : X %left Y\n%left : Z", expect![""]);
}

#[test]
fn faulty_scanners_are_located() {
    let scanner = |pieces| format!("#lang gump\nscanner S\n{pieces}\nend");
    check(
        &scanner(
            "lex <a b> skip end\nlex <[z-a]> skip end\nlex <a/b/c> skip end\nlex x = <^a> end",
        ),
        expect![[r#"
            3:5: error: bad regular expression: whitespace must be escaped, quoted or in brackets
            4:5: error: bad regular expression: a range runs backwards
            5:5: error: bad regular expression: a rule may have only one `/` or `$`
            6:9: error: bad regular expression: `^`, `/`, `$` and `<<EOF>>` are for rules, not abbreviations
        "#]],
    );
    check(
        &scanner("mode A from B end\nmode B from A C end"),
        expect![[r#"
        4:13: error: inheritance cycle: `A` has the rules of `B`
        4:15: error: unknown mode `C`
    "#]],
    );
    check(
        &scanner("attr a\nmeth a() 1 end\nattr close\nlex x = <a> end\nlex x = <b> end"),
        expect![[r#"
            4:6: error: `a` is already defined
            5:6: error: `close` is already defined
            7:5: error: `x` is already defined
        "#]],
    );
    check(
        &scanner("lex <a> (put-tokn 1) end"),
        expect![[r#"
        3:10: error: put-tokn: unbound identifier
    "#]],
    );
    check(
        &scanner("lex <a> skip"),
        expect![[r#"
        4:4: error: syntax error: expected `attr`, `meth`, `lex`, `mode` or `end`, found the end of the file
    "#]],
    );
    check(
        &scanner("lex <[a> skip end"),
        expect![[r#"
        3:5: error: bad regular expression: no `>` outside quotes and brackets closes it
    "#]],
    );
}

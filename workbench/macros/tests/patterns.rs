//! The engine, through the macros that Rust code uses.

extern crate wb_syntax as workbench;

use expect_test::{Expect, expect};
use wb_macros::{rules, syntax, syntax_case, syntax_let};
use workbench::{Diagnostic, Rules, Scope, Symbol, Syntax, introducing, pattern};

fn read(text: &str) -> Syntax {
    pattern::embedded::notation::read(text).unwrap()
}

fn show(result: Result<Syntax, Diagnostic>) -> String {
    match result {
        Ok(syntax) => format!("{syntax}\n"),
        Err(error) => format!("{}\n  {}\n", error.message, error.notes.join("\n  ")),
    }
}

#[track_caller]
fn check(rules: Rules, uses: &[&str], expect: Expect) {
    let expand = |text: &&str| show(rules.expand(&read(text), Syntax::binds_like));
    expect.assert_eq(&uses.iter().map(expand).collect::<String>());
}

#[test]
fn ellipses_nest() {
    check(
        rules! {
            "(_ 'flat (a ...) ...)" => "(a ... ...)",
            "(_ 'cross (a ...) (b ...))" => "(((a b) ...) (a b ...) ...)",
            "(_ (key value ...) ... last)" => "(last (~@ key #(value ...)) ... (... ...))",
        },
        &["(m flat (1 2) () (3))", "(m cross (1 2) (x y))", "(m (a 1 2) (b) end)"],
        expect![[r#"
            (1 2 3)
            (((1 x) (2 y)) (1 x y) (2 x y))
            (end a #(1 2) b #() ...)
        "#]],
    );
}

#[test]
fn tails_and_other_shapes() {
    check(
        rules! {
            "(_ #(a ... z) #&b #s(point x))" => "(#s(pair z x) #&(a ...) . b)",
            "(_ (a ... . tail))" => "((a ...) tail (a ... . tail))",
            "(_ #'else . rest)" => "(rest . rest)",
        },
        &["(m #(1 2 3) #&4 #s(point 5))", "(m (1 2 . 3))", "(m 7)", "(m #(7))", "(m else 1 2)"],
        expect![[r#"
            (#s(pair 3 5) #&(1 2) . 4)
            ((1 2) 3 (1 2 . 3))
            (() 7 7)
            (() #(7) #(7))
            ((1 2) 1 2)
        "#]],
    );
}

#[test]
fn the_furthest_failure_is_reported() {
    check(
        rules! {
            "(_ name:id ([x:id e:expr] ...) body ...+)" => "named",
            "(_ ([x:id e:expr] ...) body ...+)" => "plain",
        },
        &[
            "(let 5 x)",
            "(let ([a 1] [2 3]) a)",
            "(let f ([a 1 2]) a)",
            "(let ())",
            "(let () a . b)",
        ],
        expect![[r#"
            let: bad syntax
              expected an identifier or a parenthesised list: `5`
              the form is `(let name:id ((x:id e:expr) ...) body ...+)`
              the form is `(let ((x:id e:expr) ...) body ...+)`
            let: bad syntax
              expected an identifier: `2`
              the form is `(let ((x:id e:expr) ...) body ...+)`
            let: bad syntax
              expected no more terms: `2`
              the form is `(let name:id ((x:id e:expr) ...) body ...+)`
            let: bad syntax
              expected a term for `body` before the end of this: `(let ())`
              the form is `(let ((x:id e:expr) ...) body ...+)`
            let: bad syntax
              expected a list without a dot: `b`
              the form is `(let ((x:id e:expr) ...) body ...+)`
        "#]],
    );
}

#[test]
fn sequences_of_unequal_length_are_an_error() {
    let zip = rules! { "(_ (a ...) (b ...))" => "((a b) ...)" };
    let error = zip.expand(&read("(zip (1) (2 3))"), |_, _| false).unwrap_err();
    assert_eq!(error.message, "syntax: incompatible ellipsis match counts for template");
}

#[test]
fn a_trailing_sequence_is_not_copied() {
    let drop_one = rules! { "(m first rest ...)" => "(m rest ...)" };
    let mut form = syntax!("(m $items ...)", items = 0..50_000);
    while form.len() > 2 {
        form = drop_one.expand(&form, |_, _| false).unwrap();
    }
    assert_eq!(form.to_string(), "(m 49999)");
}

#[test]
fn deep_patterns_match_and_build() {
    let nest = |leaf| (0..50_000).fold(leaf, |inner, _| Syntax::list([inner]));
    let text = nest(syntax!("x"));
    let rule = pattern::Rule::compile("m", &text, &text, &mut |_| pattern::Role::Plain).unwrap();
    let input = nest(syntax!("7"));
    assert!(Rules::new(vec![rule]).expand(&input, |_, _| false).unwrap().same_datum(&input));
}

#[test]
fn only_the_templates_own_text_gains_scopes() {
    let (scope, given) = (Scope::fresh(), syntax!("given"));
    let form = introducing(scope.into(), || syntax!("(own $name $given)", name = Symbol::new("n")));
    let marked: Vec<_> = form.items().map(|item| item.scopes().contains(scope)).collect();
    assert_eq!((form.scopes().contains(scope), marked), (true, vec![true, true, false]));
}

#[test]
fn rust_values_are_spliced() {
    let (text, rows, pair) = ("text", vec![vec![1, 2], vec![]], (true, 'c'));
    let (none, slice) = (None::<Syntax>, &[1.5, 2.5][..]);
    let form = syntax!("($text ($pair.0 $rows ...) ... $none ... ($slice $pair.1) ... $ . $text)");
    expect![[r#"("text" (#t 1 2) (#t) (1.5 #\c) (2.5 #\c) $ . "text")"#]]
        .assert_eq(&form.to_string());
}

#[test]
fn arms_bind_rust_variables() {
    struct Context;
    impl Context {
        fn same_binding(&mut self, a: &Syntax, b: &Syntax) -> bool {
            a.binds_like(b)
        }
    }
    fn describe(cx: &mut Context, form: &Syntax) -> Result<Syntax, Diagnostic> {
        Ok(syntax_case!(cx, form, {
            "(_ #'else)" => syntax!("otherwise"),
            "(_ n:nat)" if n.integer() > Some(9) => syntax!("(big $n)"),
            "(_ _:str)" => return Ok(syntax!("string")),
            "(_ (type-name:id field ...) ...+)" => {
                syntax_let!("(first . _)" = syntax!("($type-name ...)"));
                let sizes = field.iter().map(|fields| fields.len());
                syntax!("($first $last ($sizes $field ...) ...)", last = type_name.last().unwrap())
            }
        }))
    }
    let uses = ["(m else)", "(m 10)", "(m \"\")", "(m (a 1 2) (b))", "(m -1)"];
    let results = uses.map(|text| show(describe(&mut Context, &read(text))));
    expect![[r#"
        otherwise
        (big 10)
        string
        (a b (2 1 2) (0))
        m: bad syntax
          expected `else` or a natural number or a string or a parenthesised list: `-1`
          the form is `(m #'else)`
          the form is `(m n:nat)`
          the form is `(m _:str)`
    "#]]
    .assert_eq(&results.concat());
}

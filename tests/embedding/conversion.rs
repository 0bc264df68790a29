//! Data on its way in and out.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use expect_test::expect;
use serde::{Deserialize, Serialize};
use workbench::{FromValue, IntoValue, Serde};

use super::{engine, eval, fault};

/// How a program sees `data`, which must come back as it went.
#[track_caller]
fn round_trip<T: IntoValue + FromValue + Clone + PartialEq + Debug>(data: T) -> String {
    let engine = &mut engine();
    let value = engine.value(data.clone()).unwrap();
    assert_eq!(engine.convert::<T>(&value).unwrap(), data);
    engine.show(&value).unwrap()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Item {
    name: String,
    count: u8,
    price: Option<f64>,
    is_gift: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Empty,
    Circle(f32),
    Line(i8, i8),
    Group { parts: Vec<Shape> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Event {
    Sold {
        #[serde(flatten)]
        item: Item,
    },
}

#[test]
fn data_comes_back_as_it_went() {
    let item = Item { name: "thé".into(), count: 2, price: None, is_gift: Some(false) };
    let parts = vec![Shape::Empty, Shape::Circle(0.5), Shape::Line(-1, 1)];
    let json = serde_json::json!({"a": [1, 2.5, null, false, "s", {}, []], "b": u64::MAX});
    let shown = [
        round_trip((i64::MIN, u64::MAX, i128::MIN, u128::MAX)),
        round_trip(('λ', "a\0𝄞".to_owned(), -0.5, false, ())),
        round_trip(vec![Some(1), None]),
        round_trip(HashMap::from([("k".to_owned(), vec![1u8])])),
        round_trip(Serde(BTreeMap::from([((1, 2), None::<u8>)]))),
        round_trip(Serde((u128::MAX, i128::MIN))),
        round_trip(Serde(item.clone())),
        round_trip(Serde(Item::default())),
        round_trip(Serde(Shape::Group { parts })),
        round_trip(Serde(Event::Sold { item })),
        round_trip(Serde(json)),
    ];
    expect![[r#"
        '(-9223372036854775808 18446744073709551615 -170141183460469231731687303715884105728 340282366920938463463374607431768211455)
        '(#\λ "a\u0000𝄞" -0.5 #f #<void>)
        '(1 #f)
        '#hash(("k" . (1)))
        '#hash(((1 2) . #f))
        '(340282366920938463463374607431768211455 -170141183460469231731687303715884105728)
        '#hasheq((count . 2) (is_gift . #f) (name . "thé"))
        '#hasheq((count . 0) (name . ""))
        '(Group #hasheq((parts . (Empty (Circle 0.5) (Line -1 1)))))
        '#hasheq((count . 2) (is_gift . #f) (kind . "Sold") (name . "thé"))
        '#hash(("a" . (1 2.5 #<void> #f "s" #hash() ())) ("b" . 18446744073709551615))"#]].assert_eq(&shown.join("\n"));
}

#[test]
fn a_struct_comes_from_what_a_program_would_write() {
    let engine = &mut engine();
    let expected = Item { name: "tea".into(), count: 2, price: Some(0.5), is_gift: None };
    for text in [
        "(hash 'name \"tea\" 'count 2 'price 1/2 'unknown car)",
        "(make-hash '((\"name\" . tea) (\"count\" . 2) (\"price\" . 0.5)))",
        "'((name . \"tea\") (count . 2) (price . 0.5))",
        "(struct item (name count price gift?)) (item \"tea\" 2 0.5 (void))",
        "(vector 'tea 2 0.5 (void))",
    ] {
        assert_eq!(eval::<Serde<Item>>(engine, text).0, expected, "{text}");
    }
}

#[test]
fn a_mismatch_says_what_and_where() {
    let engine = &mut engine();
    let mut items = |text| fault(engine.eval::<Serde<Vec<Item>>>("racket", text));
    let mut faults = vec![
        items("(list (hash 'name \"a\" 'count 1) (hash 'name \"b\" 'count 256))"),
        items("(list (hash 'name \"a\"))"),
        items("(list (hash 'name \"a\" 'count 1 'price car))"),
        items("'(1 . 2)"),
    ];
    let mut shape = |text| fault(engine.eval::<Serde<Shape>>("racket", text));
    faults.extend([shape("'Square"), shape("'(Circle)"), shape("'(Group ((Line 1 2.0)))")]);
    faults.push(fault(engine.eval::<(u8, u8)>("racket", "(values 1 2 3)")));
    faults.push(fault(engine.eval::<i64>("racket", "1.0")));
    expect![[r#"
        the result: invalid value: integer `256`, expected u8
          at: 1.count
        the result: missing field `count`
          at: 0
        the result: invalid type: #<procedure:car>, expected f64
          at: 0.price
        the result: invalid type: '(1 . 2), expected a sequence
        the result: unknown variant `Square`, expected one of `Empty`, `Circle`, `Line`, `Group`
        the result: invalid type: '(), expected one item
          at: Circle
        the result: invalid type: floating point `2.0`, expected i8
          at: Group.0.0.Line.1
        the result: contract violation
          expected: a list of 2
          given: '(1 2 3)
        the result: contract violation
          expected: exact-integer?
          given: 1.0"#]]
    .assert_eq(&faults.join("\n"));
}

#[test]
fn a_cycle_is_refused() {
    let cycle = "(define v (vector 0)) (vector-set! v 0 v) v";
    let message = fault(engine().eval::<Serde<serde_json::Value>>("racket", cycle));
    assert!(message.contains("has a cycle"), "{message}");
}

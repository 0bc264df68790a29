//! Pairs, and the accessors that reach into nested ones.

use crate::{Constant, Cx, Pair, Result, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The empty list.
    const "null" = NULL;

    /// A new pair.
    fn "cons"(cx, car: Value<'v>, cdr: Value<'v>) -> Value<'v> {
        cx.cons(car, cdr)
    }

    /// The first half of a pair.
    fn "car"(_, pair: Pair<'v>) -> Value<'v> {
        pair.car()
    }

    /// The second half of a pair.
    fn "cdr"(_, pair: Pair<'v>) -> Value<'v> {
        pair.cdr()
    }

    /// Whether a value is a pair.
    fn "pair?"(_, value: Value<'v>) -> bool {
        value.as_pair().is_some()
    }

    /// Whether a value is the empty list.
    fn "null?"(_, value: Value<'v>) -> bool {
        value.is_null()
    }
}

static NULL: Constant = Constant::new(|_| Value::NULL);

macro_rules! accessors {
    ($($name:literal)*) => {
        primitives! {
            pub static ACCESSORS in "#%base";
            $(
                /// A `car` for each `a` in its name and a `cdr` for each `d`, the last first.
                fn $name(cx, value: Value<'v>) -> Result<Value<'v>> {
                    follow(cx, &$name.as_bytes()[1..$name.len() - 1], value)
                }
            )*
        }
    };
}

accessors! {
    "caar" "cadr" "cdar" "cddr"
    "caaar" "caadr" "cadar" "caddr" "cdaar" "cdadr" "cddar" "cdddr"
    "caaaar" "caaadr" "caadar" "caaddr" "cadaar" "cadadr" "caddar" "cadddr"
    "cdaaar" "cdaadr" "cdadar" "cdaddr" "cddaar" "cddadr" "cdddar" "cddddr"
}

#[inline]
fn follow<'v>(cx: Cx<'v>, path: &[u8], start: Value<'v>) -> Result<Value<'v>> {
    let step = |value: Value<'v>, &half: &u8| {
        value.as_pair().map(|pair| if half == b'a' { pair.car() } else { pair.cdr() })
    };
    path.iter().rev().try_fold(start, step).ok_or_else(|| cx.wrong_type(&contract(path), start))
}

#[cold]
fn contract(path: &[u8]) -> String {
    path[1..].iter().fold("pair?".to_owned(), |inner, half| match half {
        b'a' => format!("(cons/c {inner} any/c)"),
        _ => format!("(cons/c any/c {inner})"),
    })
}

//! Lists: what `racket/base` and `racket/list` do to them without calling a procedure.

use super::argument;
use crate::value::Walk;
use crate::{Cx, Error, FromValue, List, Pair, Result, Step, Value, primitives, printer};

primitives! {
    pub static BASE in "#%base";

    /// A list of the arguments.
    fn "list"(cx, items: &'v [Value<'v>]) -> Value<'v> {
        cx.list(items.iter().copied())
    }

    /// The arguments but the last, consed onto the last.
    fn "list*"(cx, first: Value<'v>, more: &'v [Value<'v>]) -> Value<'v> {
        let Some((&tail, items)) = more.split_last() else { return first };
        cx.cons(first, cx.list_onto(items.iter().copied(), tail))
    }

    /// Whether a value is a proper list.
    fn "list?"(cx, value: Value<'v>) -> bool {
        cx.is_list(value)
    }

    /// The number of items in a list.
    fn "length"(_, list: List<'v>) -> usize {
        list.len()
    }

    /// The items of some lists, ending in the last argument.
    fn "append"(cx, lists: &'v [Value<'v>]) -> Result<Value<'v>> {
        append(cx, lists)
    }

    /// A list backwards.
    fn "reverse"(cx, list: Value<'v>) -> Result<Value<'v>> {
        let mut reversed = Value::NULL;
        for_each(cx, list, "list?", |pair| reversed = cx.cons(pair.car(), reversed))?;
        Ok(reversed)
    }

    /// The item at an index.
    fn "list-ref"(cx, list: Value<'v>, index: Value<'v>) -> Result<Value<'v>> {
        let tail = tail_at(cx, list, index)?;
        tail.as_pair().map(Pair::car).ok_or_else(|| ran_out(cx, list, index, tail))
    }

    /// What follows the first so many items.
    fn "list-tail"(cx, list: Value<'v>, index: Value<'v>) -> Result<Value<'v>> {
        tail_at(cx, list, index)
    }

    /// The tail that starts with an item that is `eq?` to a value, or `#f`.
    fn "memq"(cx, value: Value<'v>, list: Value<'v>) -> Result<Option<Pair<'v>>> {
        member(cx, list, |item| item == value)
    }

    /// The tail that starts with an item that is `eqv?` to a value, or `#f`.
    fn "memv"(cx, value: Value<'v>, list: Value<'v>) -> Result<Option<Pair<'v>>> {
        member(cx, list, |item| item.is_eqv(value))
    }

    /// The first pair whose `car` is `eq?` to a key, or `#f`.
    fn "assq"(cx, key: Value<'v>, list: Value<'v>) -> Result<Option<Pair<'v>>> {
        association(cx, list, |other| other == key)
    }

    /// The first pair whose `car` is `eqv?` to a key, or `#f`.
    fn "assv"(cx, key: Value<'v>, list: Value<'v>) -> Result<Option<Pair<'v>>> {
        association(cx, list, |other| other.is_eqv(key))
    }
}

primitives! {
    pub static LIST in "#%list";

    /// The first item of a list.
    fn "first"(cx, list: Value<'v>) -> Result<Value<'v>> {
        non_empty(cx, list).map(Pair::car)
    }

    /// A list without its first item.
    fn "rest"(cx, list: Value<'v>) -> Result<Value<'v>> {
        non_empty(cx, list).map(Pair::cdr)
    }

    /// The last item of a list.
    fn "last"(cx, list: Value<'v>) -> Result<Value<'v>> {
        let mut last = None;
        for_each(cx, list, NON_EMPTY, |pair| last = Some(pair))?;
        last.map(Pair::car).ok_or_else(|| cx.wrong_type(NON_EMPTY, list))
    }

    /// The last pair in a chain.
    fn "last-pair"(cx, chain: Pair<'v>) -> Result<Option<Pair<'v>>> {
        let mut last = None;
        chain.value().search(|pair| { last = Some(pair); false });
        match last {
            Some(pair) if pair.cdr().as_pair().is_some() => Err(cx.wrong_type("list?", chain)),
            _ => Ok(last),
        }
    }

    /// A list that repeats a value.
    fn "make-list"(cx, count: Value<'v>, item: Value<'v>) -> Result<Value<'v>> {
        let count = argument(cx, 0, &[count, item])?;
        cx.reserve(count, 2 * size_of::<Value>())?;
        Ok(cx.list(std::iter::repeat_n(item, count)))
    }

    /// The first so many items.
    fn "take"(cx, list: Value<'v>, count: Value<'v>) -> Result<Value<'v>> {
        prefix(cx, list, cut(cx, list, count)?.0)
    }

    /// What follows the first so many items.
    fn "drop"(cx, list: Value<'v>, count: Value<'v>) -> Result<Value<'v>> {
        Ok(cut(cx, list, count)?.1)
    }

    /// Both `take` and `drop`.
    fn "split-at"(cx, list: Value<'v>, count: Value<'v>) -> Result<Step<'v>> {
        let (count, rest) = cut(cx, list, count)?;
        Ok(cx.values(&[prefix(cx, list, count)?, rest]))
    }

    /// The last so many items.
    fn "take-right"(cx, list: Value<'v>, count: Value<'v>) -> Result<Value<'v>> {
        Ok(cut_from_right(cx, list, count)?.1)
    }

    /// What precedes the last so many items.
    fn "drop-right"(cx, list: Value<'v>, count: Value<'v>) -> Result<Value<'v>> {
        prefix(cx, list, cut_from_right(cx, list, count)?.0)
    }

    /// Both `drop-right` and `take-right`.
    fn "split-at-right"(cx, list: Value<'v>, count: Value<'v>) -> Result<Step<'v>> {
        let (count, rest) = cut_from_right(cx, list, count)?;
        Ok(cx.values(&[prefix(cx, list, count)?, rest]))
    }

    /// As `append`, with the last argument a list of further arguments.
    fn "append*"(cx, first: Value<'v>, more: &'v [Value<'v>]) -> Result<Value<'v>> {
        let mut lists = [&[first], more].concat();
        let last = lists.pop().unwrap_or(first);
        lists.extend(cx.expect::<List>(last).map_err(|error| error.who("apply"))?.iter());
        append(cx, &lists).map_err(|error| error.who("append"))
    }
}

macro_rules! ordinals {
    ($($name:literal $index:literal)*) => {
        primitives! {
            pub static ORDINALS in "#%list";
            $(
                /// The item of a list at the position that its name says.
                fn $name(cx, list: Value<'v>) -> Result<Value<'v>> {
                    nth(cx, list, $index)
                }
            )*
        }
    };
}

ordinals! {
    "second" 1 "third" 2 "fourth" 3 "fifth" 4 "sixth" 5 "seventh" 6 "eighth" 7 "ninth" 8 "tenth" 9
}

fn nth<'v>(cx: Cx<'v>, list: Value<'v>, index: usize) -> Result<Value<'v>> {
    if !cx.is_list(list) {
        return Err(cx.wrong_type("list?", list));
    }
    let too_few = || Error::contract("list contains too few elements").value(cx, "list", list);
    list.items().nth(index).ok_or_else(too_few)
}

#[inline]
fn non_empty<'v>(cx: Cx<'v>, list: Value<'v>) -> Result<Pair<'v>> {
    let pair = list.as_pair().filter(|_| cx.is_list(list));
    pair.ok_or_else(|| cx.wrong_type(NON_EMPTY, list))
}

const NON_EMPTY: &str = "(and/c list? (not/c empty?))";

/// Acts on each pair of a list, and checks in the same walk that it is one.
#[inline(always)]
fn for_each<'v>(
    cx: Cx<'v>,
    list: Value<'v>,
    contract: &str,
    mut act: impl FnMut(Pair<'v>),
) -> Result<()> {
    let walk = list.search(|pair| {
        act(pair);
        false
    });
    if matches!(walk, Walk::End) { Ok(()) } else { Err(cx.wrong_type(contract, list)) }
}

fn append<'v>(cx: Cx<'v>, lists: &[Value<'v>]) -> Result<Value<'v>> {
    let Some((&tail, lists)) = lists.split_last() else { return Ok(Value::NULL) };
    // A copy of one list fits, since the list does.
    if lists.len() > 1 {
        let mut length = 0;
        for &list in lists {
            length += cx.expect::<List>(list)?.len();
            cx.reserve(length, 2 * size_of::<Value>())?;
        }
    }
    let head = cx.cons(Value::FALSE, tail).as_pair().expect("a pair");
    let mut last = head;
    for &list in lists {
        for_each(cx, list, "list?", |pair| last = cx.extend(last, pair.car(), tail))?;
    }
    Ok(head.cdr())
}

#[inline]
fn member<'v>(
    cx: Cx<'v>,
    list: Value<'v>,
    test: impl Fn(Value<'v>) -> bool,
) -> Result<Option<Pair<'v>>> {
    match list.search(|pair| test(pair.car())) {
        Walk::Found(pair) => Ok(Some(pair)),
        Walk::End => Ok(None),
        Walk::Improper => Err(Error::contract("not a proper list").value(cx, "in", list)),
    }
}

#[inline]
fn association<'v>(
    cx: Cx<'v>,
    list: Value<'v>,
    test: impl Fn(Value<'v>) -> bool,
) -> Result<Option<Pair<'v>>> {
    match list.search(|pair| pair.car().as_pair().is_none_or(|entry| test(entry.car()))) {
        Walk::Found(pair) => pair.car().as_pair().map(Some).ok_or_else(|| {
            let error = Error::contract("non-pair found in list");
            error.value(cx, "non-pair", pair.car()).value(cx, "list", list)
        }),
        Walk::End => Ok(None),
        Walk::Improper => {
            Err(Error::contract(format!("not a proper list: {}", printer::error_text(cx, list))))
        }
    }
}

/// What follows `count` pairs, or else what the chain ends in.
#[inline]
fn skip(mut rest: Value<'_>, mut count: usize) -> std::result::Result<Value<'_>, Value<'_>> {
    let (mut steps, mut landmark) = (0_usize, (Value::FALSE, 0));
    while steps < count {
        rest = rest.as_pair().ok_or(rest)?.cdr();
        steps += 1;
        if rest == landmark.0 && rest.as_pair().is_some() {
            count = steps + (count - steps) % (steps - landmark.1);
        } else if steps.is_power_of_two() {
            landmark = (rest, steps);
        }
    }
    Ok(rest)
}

#[inline]
fn tail_at<'v>(cx: Cx<'v>, list: Value<'v>, index: Value<'v>) -> Result<Value<'v>> {
    let Some(count) = usize::from_value(index) else {
        let index = printer::error_text(cx, index);
        return Err(Error::contract(format!("index {index} is not an exact nonnegative integer")));
    };
    skip(list, count).map_err(|end| ran_out(cx, list, index, end))
}

#[cold]
fn ran_out<'v>(cx: Cx<'v>, list: Value<'v>, index: Value<'v>, end: Value<'v>) -> Error {
    let problem =
        if end.is_null() { "index too large for list" } else { "index reaches a non-pair" };
    Error::contract(problem).value(cx, "index", index).value(cx, "in", list)
}

fn prefix<'v>(cx: Cx<'v>, list: Value<'v>, count: usize) -> Result<Value<'v>> {
    cx.reserve(count, 2 * size_of::<Value>())?;
    Ok(cx.list(list.items().take(count)))
}

/// The number of items before a cut that is `count` items in, and what follows it.
fn cut<'v>(cx: Cx<'v>, list: Value<'v>, count: Value<'v>) -> Result<(usize, Value<'v>)> {
    let len = argument(cx, 1, &[list, count])?;
    skip(list, len).map(|rest| (len, rest)).map_err(|end| {
        let count = printer::error_text(cx, count);
        let expected = match end.is_null() {
            true => format!("a list with at least {count} elements"),
            false => format!("a (possibly improper) list with at least {count} pairs"),
        };
        cx.wrong_type(&expected, list)
    })
}

/// As [`cut`], counting from the end.
fn cut_from_right<'v>(cx: Cx<'v>, list: Value<'v>, count: Value<'v>) -> Result<(usize, Value<'v>)> {
    let mut before = 0;
    cut(cx, list, count)?.1.search(|_| {
        before += 1;
        false
    });
    cut(cx, list, Value::index(before))
}

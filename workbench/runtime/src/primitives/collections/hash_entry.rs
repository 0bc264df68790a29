//! Reading and writing the entry of one key.
//!
//! Each is an [`Action`] on the key's place in the table. Finding the place takes calls only if
//! the key has a structure with its own equality in it: one for its code, and one for each key
//! with that code.

use super::{argument, refinement};
use crate::equality::{equal_step, hash_step};
use crate::primitives::builtin;
use crate::table::Place;
use crate::{Cx, Equivalence, Error, Result, Step, Table, Value, primitives};

refinement!(Mutable(Table), "(and/c hash? (not/c immutable?))", |table| table.is_mutable());
refinement!(Immutable(Table), "(and/c hash? immutable?)", |table| !table.is_mutable());

primitives! {
    pub static BASE in "#%base";

    /// The value for a key. If there is none, `failure` is called or returned.
    fn "hash-ref"(
        cx,
        table: Value<'v>,
        key: Value<'v>,
        failure: Option<Value<'v>>,
    ) -> Result<Step<'v>> {
        act::<Get>(cx, argument(cx, 0, &[table, key])?, key, failure.unwrap_or(Value::VACANT))
    }

    /// The key that a table holds for a key. If there is none, `failure` is called or returned.
    fn "hash-ref-key"(
        cx,
        table: Value<'v>,
        key: Value<'v>,
        failure: Option<Value<'v>>,
    ) -> Result<Step<'v>> {
        act::<GetKey>(cx, argument(cx, 0, &[table, key])?, key, failure.unwrap_or(Value::VACANT))
    }

    /// Whether a table has a value for a key.
    fn "hash-has-key?"(cx, table: Value<'v>, key: Value<'v>) -> Result<Step<'v>> {
        act::<Has>(cx, argument(cx, 0, &[table, key])?, key, Value::VOID)
    }

    /// Gives a key a value in a mutable table.
    fn "hash-set!"(cx, table: Value<'v>, key: Value<'v>, value: Value<'v>) -> Result<Step<'v>> {
        act::<Set>(cx, argument::<Mutable>(cx, 0, &[table, key, value])?.0, key, value)
    }

    /// An immutable table with a value for one more key.
    fn "hash-set"(cx, table: Value<'v>, key: Value<'v>, value: Value<'v>) -> Result<Step<'v>> {
        act::<Set>(cx, argument::<Immutable>(cx, 0, &[table, key, value])?.0, key, value)
    }

    /// Removes a key from a mutable table.
    fn "hash-remove!"(cx, table: Value<'v>, key: Value<'v>) -> Result<Step<'v>> {
        act::<Remove>(cx, argument::<Mutable>(cx, 0, &[table, key])?.0, key, Value::VOID)
    }

    /// An immutable table without a key.
    fn "hash-remove"(cx, table: Value<'v>, key: Value<'v>) -> Result<Step<'v>> {
        act::<Remove>(cx, argument::<Immutable>(cx, 0, &[table, key])?.0, key, Value::VOID)
    }

    /// Gives some keys values in a mutable table.
    fn "hash-set*!"(cx, table: Mutable<'v>, items: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(insert_all(cx, table.0, associations(cx, items)?, Value::VOID))
    }

    /// An immutable table with values for some more keys.
    fn "hash-set*"(cx, table: Immutable<'v>, items: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(insert_all(cx, table.0, associations(cx, items)?, Value::FALSE))
    }

    /// Empties a mutable table.
    fn "hash-clear!"(cx, table: Mutable<'v>) {
        table.0.clear(cx)
    }

    /// An empty table like an immutable one.
    fn "hash-clear"(cx, table: Immutable<'v>) -> Table<'v> {
        Table::new(cx, table.0.equivalence(), table.0.retention())
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Whether a table gives a key a value that is `equal?` to this one.
    fn "%hash-has-entry?"(
        cx,
        table: Table<'v>,
        key: Value<'v>,
        value: Value<'v>,
    ) -> Result<Step<'v>> {
        act::<HasEntry>(cx, table, key, value)
    }

    /// The hash code that a table's equivalence gives to a key.
    fn "%key-code"(cx, table: Table<'v>, key: Value<'v>) -> Step<'v> {
        hash_step(cx, table.equivalence(), key)
    }

    /// Whether a table takes two keys to be the same.
    fn "%same-key?"(cx, table: Table<'v>, a: Value<'v>, b: Value<'v>) -> Step<'v> {
        equal_step(cx, table.equivalence(), a, b)
    }
}

/// Pairs up keys and values that alternate.
pub(super) fn associations<'v>(cx: Cx<'v>, items: &[Value<'v>]) -> Result<Value<'v>> {
    let (pairs, []) = items.as_chunks() else {
        let problem = "expected an even number of association elements, \
                       but received an odd number of association elements";
        let items = cx.list(items.iter().copied());
        return Err(Error::contract(problem).value(cx, "association elements", items));
    };
    Ok(cx.list(pairs.iter().map(|&[key, value]| cx.cons(key, value))))
}

/// Adds a list of pairs to a table. Gives `result`, or the table if that is `#f`.
pub(super) fn insert_all<'v>(
    cx: Cx<'v>,
    mut table: Table<'v>,
    pairs: Value<'v>,
    result: Value<'v>,
) -> Step<'v> {
    let mut rest = pairs.items();
    while let Some(pair) = rest.next().and_then(Value::as_pair) {
        let Some(place) = table.place(cx, pair.car()) else {
            let set = builtin(if table.is_mutable() { "hash-set!" } else { "hash-set" });
            let args = [table.value(), pair.car(), pair.cdr()];
            return cx.call_then(set, &args, &[args[0], rest.rest(), result], |cx, state, new| {
                let table = new.as_table().map_or_else(|| cx.expect(state[0]), Ok)?;
                Ok(insert_all(cx, table, state[1], state[2]))
            });
        };
        table = place.set(cx, pair.cdr());
    }
    result.if_true().unwrap_or(table.value()).into()
}

/// Something to do at the place of a key, with one more value to do it with.
trait Action {
    fn at<'v>(cx: Cx<'v>, place: Place<'v>, operand: Value<'v>) -> Result<Step<'v>>;
}

#[inline(always)]
fn act<'v, A: Action>(
    cx: Cx<'v>,
    table: Table<'v>,
    key: Value<'v>,
    operand: Value<'v>,
) -> Result<Step<'v>> {
    if let Some(place) = table.place(cx, key) {
        return A::at(cx, place, operand);
    }
    act_by_calls::<A>(cx, table, key, operand)
}

#[cold]
fn act_by_calls<'v, A: Action>(
    cx: Cx<'v>,
    table: Table<'v>,
    key: Value<'v>,
    operand: Value<'v>,
) -> Result<Step<'v>> {
    let state = [table.value(), key, operand];
    Ok(cx.call_then(builtin("%key-code"), &state[..2], &state, |cx, state, code| {
        let table: Table = cx.expect(state[0])?;
        let hash = table.code(cx.expect::<usize>(code)? as u64);
        let mut rivals = Value::NULL;
        table.find(hash, |rival| {
            rivals = cx.cons(rival, rivals);
            false
        });
        try_rivals::<A>(cx, [state[0], state[1], state[2], Value::index(hash as usize), rivals])
    }))
}

/// The table, the key, the operand, the key's code, and the keys with that code left to try.
type Search<'v> = [Value<'v>; 5];

fn try_rivals<'v, A: Action>(cx: Cx<'v>, search: Search<'v>) -> Result<Step<'v>> {
    let [table, key, .., rivals] = search;
    let Some(rival) = rivals.items().next() else { return conclude::<A>(cx, search) };
    Ok(cx.call_then(builtin("%same-key?"), &[table, key, rival], &search, |cx, state, same| {
        let mut search: Search = state.try_into().expect("the state is a search");
        if same.is_true() {
            return conclude::<A>(cx, search);
        }
        search[4] = search[4].as_pair().map_or(Value::NULL, |rivals| rivals.cdr());
        try_rivals::<A>(cx, search)
    }))
}

/// Acts on the entry of the first key left to try, or on none. The calls may have changed the
/// table, so the entry is found afresh.
fn conclude<'v, A: Action>(cx: Cx<'v>, search: Search<'v>) -> Result<Step<'v>> {
    let [table, key, operand, hash, rivals] = search;
    let (table, hash) = (cx.expect::<Table>(table)?, cx.expect::<usize>(hash)? as u64);
    let entry = rivals.items().next().and_then(|same| table.find(hash, |other| other == same));
    A::at(cx, Place { table, key, hash, entry }, operand)
}

struct Get;
struct GetKey;
struct Has;
struct HasEntry;
struct Set;
struct Remove;

impl Action for Get {
    #[inline(always)]
    fn at<'v>(cx: Cx<'v>, place: Place<'v>, failure: Value<'v>) -> Result<Step<'v>> {
        match place.entry {
            Some(entry) => Ok(entry.value.into()),
            None => fail(cx, ["hash-ref", "no value found for key"], place.key, failure),
        }
    }
}

impl Action for GetKey {
    fn at<'v>(cx: Cx<'v>, place: Place<'v>, failure: Value<'v>) -> Result<Step<'v>> {
        match place.entry {
            Some(entry) => Ok(entry.key.into()),
            None => fail(cx, ["hash-ref-key", "hash does not contain key"], place.key, failure),
        }
    }
}

#[inline]
fn fail<'v>(
    cx: Cx<'v>,
    [who, problem]: [&str; 2],
    key: Value<'v>,
    failure: Value<'v>,
) -> Result<Step<'v>> {
    match failure.as_procedure() {
        Some(thunk) if thunk.accepts(0) => Ok(cx.tail_call(thunk, &[])),
        Some(thunk) => {
            let problem = "arity mismatch for failure procedure;\n \
                           given procedure does not accept zero arguments";
            Err(Error::contract(problem).value(cx, "procedure", thunk).who(who))
        }
        None if failure == Value::VACANT => {
            Err(Error::contract(problem).value(cx, "key", key).who(who))
        }
        None => Ok(failure.into()),
    }
}

impl Action for Has {
    #[inline(always)]
    fn at<'v>(_: Cx<'v>, place: Place<'v>, _: Value<'v>) -> Result<Step<'v>> {
        Ok(Value::from(place.entry.is_some()).into())
    }
}

impl Action for HasEntry {
    fn at<'v>(cx: Cx<'v>, place: Place<'v>, value: Value<'v>) -> Result<Step<'v>> {
        Ok(match place.entry {
            Some(entry) => equal_step(cx, Equivalence::Equal, value, entry.value),
            None => Value::FALSE.into(),
        })
    }
}

impl Action for Set {
    #[inline(always)]
    fn at<'v>(cx: Cx<'v>, place: Place<'v>, value: Value<'v>) -> Result<Step<'v>> {
        Ok(changed(place.set(cx, value)))
    }
}

impl Action for Remove {
    #[inline(always)]
    fn at<'v>(cx: Cx<'v>, place: Place<'v>, _: Value<'v>) -> Result<Step<'v>> {
        Ok(changed(place.remove(cx)))
    }
}

/// What a change returns: nothing if it was made in place.
#[inline]
fn changed(table: Table<'_>) -> Step<'_> {
    if table.is_mutable() { Value::VOID } else { table.value() }.into()
}

//! Going through the entries of a hash table.
//!
//! Programs step by integer indices. `for` steps by cursors, which never search.

use crate::{Cx, Entry, Error, Result, Step, Sym, Table, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// A list of the keys, sorted if that is asked for and they can be.
    fn "hash-keys"(cx, table: Table<'v>, try_order: Option<bool>) -> Value<'v> {
        let entries = if try_order == Some(true) { table.sorted_entries() } else { table.entries() };
        cx.list(entries.iter().map(|entry| entry.key))
    }

    /// A list of the values, sorted by key if that is asked for and they can be.
    fn "hash-values"(cx, table: Table<'v>, try_order: Option<bool>) -> Value<'v> {
        cx.list(mapped(table, try_order).iter().map(|entry| entry.value))
    }

    /// A list of the entries as pairs, sorted by key if that is asked for and they can be.
    fn "hash->list"(cx, table: Table<'v>, try_order: Option<bool>) -> Value<'v> {
        cx.list(mapped(table, try_order).iter().map(|entry| cx.cons(entry.key, entry.value)))
    }

    /// The index of the first entry, or `#f`.
    fn "hash-iterate-first"(_, table: Table<'v>) -> Option<usize> {
        table.index_after(None)
    }

    /// The index of the next entry, or `#f`.
    fn "hash-iterate-next"(_, table: Table<'v>, index: usize) -> Option<usize> {
        table.index_after(Some(index))
    }

    /// The key at an index, or `missing`.
    fn "hash-iterate-key"(
        cx,
        table: Table<'v>,
        index: usize,
        missing: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        Ok(at_index(cx, table, index, missing)?[0])
    }

    /// The value at an index, or `missing`.
    fn "hash-iterate-value"(
        cx,
        table: Table<'v>,
        index: usize,
        missing: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        Ok(at_index(cx, table, index, missing)?[1])
    }

    /// A pair of the key and the value at an index, or of `missing` twice.
    fn "hash-iterate-pair"(
        cx,
        table: Table<'v>,
        index: usize,
        missing: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        at_index(cx, table, index, missing).map(|[key, value]| cx.cons(key, value))
    }

    /// The key and the value at an index, or `missing` twice.
    fn "hash-iterate-key+value"(
        cx,
        table: Table<'v>,
        index: usize,
        missing: Option<Value<'v>>,
    ) -> Result<Step<'v>> {
        Ok(cx.values(&at_index(cx, table, index, missing)?))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// A cursor at the first entry, or `#f`. What is no table is blamed on `who`.
    fn "%hash-first"(cx, who: Sym<'v>, table: Value<'v>) -> Result<Option<Value<'v>>> {
        Ok(cx.expect::<Table>(table).map_err(|error| error.who(who))?.cursor_after(cx, None))
    }

    /// A cursor at the next entry, or `#f`.
    fn "%hash-next"(cx, table: Table<'v>, cursor: Value<'v>) -> Option<Value<'v>> {
        table.cursor_after(cx, Some(cursor))
    }

    /// The key at a cursor, or `missing`.
    fn "%hash-key"(
        cx,
        table: Table<'v>,
        cursor: Value<'v>,
        missing: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        let found = table.at_cursor(cursor).map(|entry| entry.key);
        found.or(missing).ok_or_else(|| no_element(cx, cursor))
    }

    /// The value at a cursor, or `missing`.
    fn "%hash-value"(
        cx,
        table: Table<'v>,
        cursor: Value<'v>,
        missing: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        let found = table.at_cursor(cursor).map(|entry| entry.value);
        found.or(missing).ok_or_else(|| no_element(cx, cursor))
    }
}

fn mapped(table: Table<'_>, try_order: Option<bool>) -> Vec<Entry<'_>> {
    if try_order == Some(true) { table.sorted_entries() } else { table.mapped_entries() }
}

fn at_index<'v>(
    cx: Cx<'v>,
    table: Table<'v>,
    index: usize,
    missing: Option<Value<'v>>,
) -> Result<[Value<'v>; 2]> {
    let found = table.at_index(index).map(|entry| [entry.key, entry.value]);
    found.or(missing.map(|missing| [missing; 2])).ok_or_else(|| no_element(cx, cx.value(index)))
}

fn no_element<'v>(cx: Cx<'v>, index: Value<'v>) -> Error {
    Error::contract("no element at index").value(cx, "index", index)
}

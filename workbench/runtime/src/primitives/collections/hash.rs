//! Making hash tables, and asking about a table as a whole.

use super::Pairs;
use super::hash_entry::{associations, insert_all};
use crate::Equivalence::{self, Always, Eq, Equal, Eqv};
use crate::Retention::{self, Ephemeron, Immutable, Strong, Weak};
use crate::{Cx, Error, Result, Step, Table, Value, primitives};

macro_rules! constructors {
    (
        $($literal:literal: $equivalence:ident { $($name:literal: $retention:ident),* })*
    ) => {
        primitives! {
            pub static CONSTRUCTORS in "#%base";
            $(
                /// An immutable table of the arguments, in which keys and values alternate.
                fn $literal(cx, items: &'v [Value<'v>]) -> Result<Step<'v>> {
                    from_items(cx, $equivalence, items)
                }
                $(
                    /// A table of the kind that its name says, empty or from a list of pairs.
                    fn $name(cx, pairs: Option<Pairs<'v>>) -> Step<'v> {
                        let pairs = pairs.map_or(Value::NULL, |pairs| pairs.0.value());
                        from_pairs(cx, $equivalence, $retention, pairs)
                    }
                )*
            )*
        }
    };
}

constructors! {
    "hash": Equal {
        "make-immutable-hash": Immutable, "make-hash": Strong,
        "make-weak-hash": Weak, "make-ephemeron-hash": Ephemeron
    }
    "hashalw": Always {
        "make-immutable-hashalw": Immutable, "make-hashalw": Strong,
        "make-weak-hashalw": Weak, "make-ephemeron-hashalw": Ephemeron
    }
    "hasheqv": Eqv {
        "make-immutable-hasheqv": Immutable, "make-hasheqv": Strong,
        "make-weak-hasheqv": Weak, "make-ephemeron-hasheqv": Ephemeron
    }
    "hasheq": Eq {
        "make-immutable-hasheq": Immutable, "make-hasheq": Strong,
        "make-weak-hasheq": Weak, "make-ephemeron-hasheq": Ephemeron
    }
}

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is a hash table.
    fn "hash?"(_, value: Value<'v>) -> bool {
        value.as_table().is_some()
    }

    /// Whether a table compares keys with `equal?`.
    fn "hash-equal?"(_, table: Table<'v>) -> bool {
        table.equivalence() == Equal
    }

    /// Whether a table compares keys with `equal-always?`.
    fn "hash-equal-always?"(_, table: Table<'v>) -> bool {
        table.equivalence() == Always
    }

    /// Whether a table compares keys with `eqv?`.
    fn "hash-eqv?"(_, table: Table<'v>) -> bool {
        table.equivalence() == Eqv
    }

    /// Whether a table compares keys with `eq?`.
    fn "hash-eq?"(_, table: Table<'v>) -> bool {
        table.equivalence() == Eq
    }

    /// Whether a table keeps its keys alive.
    fn "hash-strong?"(_, table: Table<'v>) -> bool {
        table.is_strong()
    }

    /// Whether a table was made weak.
    fn "hash-weak?"(_, table: Table<'v>) -> bool {
        table.retention() == Weak
    }

    /// Whether a table was made with ephemerons.
    fn "hash-ephemeron?"(_, table: Table<'v>) -> bool {
        table.retention() == Ephemeron
    }

    /// The number of keys in a table.
    fn "hash-count"(cx, table: Table<'v>) -> usize {
        table.len(cx)
    }

    /// Whether a table has no keys.
    fn "hash-empty?"(cx, table: Table<'v>) -> bool {
        table.len(cx) == 0
    }

    /// A mutable table with the same entries.
    fn "hash-copy"(cx, table: Table<'v>) -> Table<'v> {
        table.copy(cx)
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// An empty table that compares keys as this one does. Its kind is the same too, unless it
    /// is given as `'immutable`, `'mutable`, `'weak` or `'ephemeron`; for any other, `#f`.
    fn "%empty-hash-like"(cx, table: Table<'v>, kind: Value<'v>) -> Option<Table<'v>> {
        let retention = match kind.as_symbol().map(|kind| kind.as_str()) {
            None if kind.is_false() => table.retention(),
            Some("immutable") => Immutable,
            Some("mutable") => Strong,
            Some("weak") => Weak,
            Some("ephemeron") => Ephemeron,
            _ => return None,
        };
        Some(Table::new(cx, table.equivalence(), retention))
    }

    /// Whether two tables compare keys in the same way.
    fn "%same-equivalence?"(_, a: Table<'v>, b: Table<'v>) -> bool {
        a.equivalence() == b.equivalence()
    }
}

fn from_items<'v>(cx: Cx<'v>, equivalence: Equivalence, items: &[Value<'v>]) -> Result<Step<'v>> {
    if let (_, &[key]) = items.as_chunks::<2>() {
        let problem = "key does not have a value (i.e., an odd number of arguments were provided)";
        return Err(Error::contract(problem).value(cx, "key", key));
    }
    Ok(from_pairs(cx, equivalence, Immutable, associations(cx, items)?))
}

fn from_pairs<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    retention: Retention,
    pairs: Value<'v>,
) -> Step<'v> {
    insert_all(cx, Table::new(cx, equivalence, retention), pairs, Value::FALSE)
}

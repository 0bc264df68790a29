//! Placeholders, and the cyclic data that `make-reader-graph` builds from them.
//!
//! Each container gets a twin that at first holds the original's parts, which a work list
//! then replaces with their twins. Tables are filled last, once their keys are whole.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pairs;
use crate::Equivalence::{self, Always, Eq, Equal, Eqv};
use crate::value::layout::Kind;
use crate::{Cx, Error, Handle, Native, Result, Retention, Slots, Table, Value, View, primitives};

/// Its slot is what it stands for.
struct Placeholder;

impl Native for Placeholder {
    fn expected() -> &'static str {
        "placeholder?"
    }

    fn type_name(&self) -> &'static str {
        "placeholder"
    }
}

/// Its slot is the list of pairs of the table that it stands for.
struct TablePlaceholder(Equivalence);

impl Native for TablePlaceholder {
    fn type_name(&self) -> &'static str {
        "hash-placeholder"
    }
}

primitives! {
    pub static BASE in "#%base";

    /// Something for `make-reader-graph` to replace with a value.
    fn "make-placeholder"(cx, value: Value<'v>) -> Handle<'v, Placeholder> {
        cx.native(Placeholder, &[value])
    }

    /// Whether a value is a placeholder.
    fn "placeholder?"(_, value: Value<'v>) -> bool {
        value.downcast::<Placeholder>().is_some()
    }

    /// The value that a placeholder stands for.
    fn "placeholder-get"(_, placeholder: Handle<'v, Placeholder>) -> Value<'v> {
        placeholder.slots().at(0)
    }

    /// Changes the value that a placeholder stands for.
    fn "placeholder-set!"(cx, placeholder: Handle<'v, Placeholder>, value: Value<'v>) {
        placeholder.slots().set(cx, 0, value)
    }

    /// Something for `make-reader-graph` to replace with an `equal?` table of these pairs.
    fn "make-hash-placeholder"(cx, pairs: Pairs<'v>) -> Handle<'v, TablePlaceholder> {
        cx.native(TablePlaceholder(Equal), &[pairs.0.value()])
    }

    /// As `make-hash-placeholder`, for `equal-always?`.
    fn "make-hashalw-placeholder"(cx, pairs: Pairs<'v>) -> Handle<'v, TablePlaceholder> {
        cx.native(TablePlaceholder(Always), &[pairs.0.value()])
    }

    /// As `make-hash-placeholder`, for `eqv?`.
    fn "make-hasheqv-placeholder"(cx, pairs: Pairs<'v>) -> Handle<'v, TablePlaceholder> {
        cx.native(TablePlaceholder(Eqv), &[pairs.0.value()])
    }

    /// As `make-hash-placeholder`, for `eq?`.
    fn "make-hasheq-placeholder"(cx, pairs: Pairs<'v>) -> Handle<'v, TablePlaceholder> {
        cx.native(TablePlaceholder(Eq), &[pairs.0.value()])
    }

    /// Whether a value is a placeholder for a table.
    fn "hash-placeholder?"(_, value: Value<'v>) -> bool {
        value.downcast::<TablePlaceholder>().is_some()
    }

    /// A copy of a value in which each placeholder is replaced, which may close cycles.
    fn "make-reader-graph"(cx, value: Value<'v>) -> Result<Value<'v>> {
        cx.resolve_placeholders(value)
    }
}

impl<'v> Cx<'v> {
    /// Racket's `make-reader-graph`.
    pub fn resolve_placeholders(self, value: Value<'v>) -> Result<Value<'v>> {
        let mut graph =
            Graph { cx: self, twins: FxHashMap::default(), unfilled: vec![], tables: vec![] };
        let root = graph.twin(value)?;
        while let Some(slots) = graph.unfilled.pop() {
            for index in 0..slots.len() {
                slots.set(self, index, graph.twin(slots.at(index))?);
            }
        }
        for (table, items) in graph.tables.into_iter().rev() {
            let pairs = (0..items.len()).step_by(2).map(|at| (items.at(at), items.at(at + 1)));
            table.fill(self, pairs);
        }
        Ok(root)
    }
}

struct Graph<'v> {
    cx: Cx<'v>,
    twins: FxHashMap<Value<'v>, Value<'v>>,
    /// The slots of twins that still hold the parts of the originals.
    unfilled: Vec<Slots<'v>>,
    /// Each empty table, with its keys and values in turn.
    tables: Vec<(Table<'v>, Slots<'v>)>,
}

impl<'v> Graph<'v> {
    fn twin(&mut self, value: Value<'v>) -> Result<Value<'v>> {
        let value = self.target(value)?;
        if let Some(&twin) = self.twins.get(&value) {
            return Ok(twin);
        }
        let Some((twin, slots)) = self.shallow_copy(value) else { return Ok(value) };
        self.twins.insert(value, twin);
        self.unfilled.push(slots);
        Ok(twin)
    }

    /// What a chain of placeholders ends in.
    fn target(&self, start: Value<'v>) -> Result<Value<'v>> {
        let (mut value, mut seen) = (start, FxHashSet::default());
        while let Some(placeholder) = value.downcast::<Placeholder>() {
            if !seen.insert(value) {
                let error = Error::contract("illegal placeholder cycle in value");
                return Err(error.value(self.cx, "value", start));
            }
            value = placeholder.slots().at(0);
        }
        Ok(value)
    }

    fn shallow_copy(&mut self, value: Value<'v>) -> Option<(Value<'v>, Slots<'v>)> {
        let cx = self.cx;
        let like_original = |kind, parts: &[Value<'v>]| {
            let twin = cx.object_of(kind, parts);
            if value.is_immutable() {
                twin.freeze();
            }
            Some((twin, twin.slots_of(kind)?))
        };
        match value.view() {
            View::Pair(pair) => {
                let twin = cx.cons(pair.car(), pair.cdr());
                Some((twin, twin.as_pair()?.slots()))
            }
            View::Vector(vector) => like_original(Kind::Vector, &vector.slots().to_vec()),
            View::Box(cell) => like_original(Kind::Box, &[cell.get()]),
            View::Instance(it) if it.struct_type().is_prefab() => {
                let twin = it.struct_type().instantiate(cx, &it.fields().to_vec());
                Some((twin.value(), twin.fields()))
            }
            _ => {
                let (table, items) = self.empty_table(value)?;
                let items = cx.vector(&items.concat()).slots();
                self.tables.push((table, items));
                Some((table.value(), items))
            }
        }
    }

    fn empty_table(&self, value: Value<'v>) -> Option<(Table<'v>, Vec<[Value<'v>; 2]>)> {
        if let Some(table) = value.as_table() {
            let items = table.entries().iter().map(|entry| [entry.key, entry.value]).collect();
            return Some((Table::new(self.cx, table.equivalence(), table.retention()), items));
        }
        let placeholder = value.downcast::<TablePlaceholder>()?;
        let pairs = placeholder.slots().at(0).items().filter_map(Value::as_pair);
        let table = Table::new(self.cx, placeholder.data().0, Retention::Immutable);
        Some((table, pairs.map(|pair| [pair.car(), pair.cdr()]).collect()))
    }
}

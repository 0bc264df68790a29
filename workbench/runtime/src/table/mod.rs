//! Hash tables: mutable ones as [`chains`], immutable ones as a [`trie`].
//!
//! Both keep the code of each key, so neither ever hashes or compares. A caller first finds a
//! key's [`Place`], which may take calls to a structure's own equality, and then acts there.
//! Both also yield their entries in the order that Racket's tables do.

mod chains;
mod order;
mod trie;

use std::cell::Cell;

use crate::equality::{Verdict, compare, plain_hash};
use crate::{Cx, Equivalence, FromValue, Handle, IntoValue, Native, Value};
use chains::{Chains, Counts};

/// A hash table of any kind.
#[derive(Clone, Copy)]
pub struct Table<'v>(Handle<'v, Header>);

/// Whether a table changes, and whether it keeps its keys alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retention {
    /// Persistent.
    Immutable,
    /// Mutable.
    Strong,
    /// Mutable, and an entry goes when its key is collected.
    Weak,
    /// As [`Retention::Weak`]. A value that refers to its own key keeps the entry.
    Ephemeron,
}

struct Header {
    equivalence: Equivalence,
    retention: Retention,
    counts: Cell<Counts>,
}

impl Native for Header {
    fn type_name(&self) -> &'static str {
        "hash"
    }
}

/// A key and its value, as a table held them.
#[derive(Clone, Copy)]
pub struct Entry<'v> {
    /// The key.
    pub key: Value<'v>,
    /// The value.
    pub value: Value<'v>,
    /// The key's code, as [`Table::code`] adapts it.
    pub(crate) hash: u64,
    /// Where a mutable table has it.
    index: usize,
}

/// Where a key is in a table, or where it would go.
#[derive(Clone, Copy)]
pub(crate) struct Place<'v> {
    pub table: Table<'v>,
    pub key: Value<'v>,
    pub hash: u64,
    pub entry: Option<Entry<'v>>,
}

impl<'v> Table<'v> {
    /// An empty table.
    pub fn new(cx: Cx<'v>, equivalence: Equivalence, retention: Retention) -> Self {
        let header = Header { equivalence, retention, counts: Cell::default() };
        Table(match retention {
            Retention::Immutable => cx.native(header, &[trie::empty(cx)]),
            _ => cx.native(header, &chains::empty(cx)),
        })
    }

    /// This as a value of any kind.
    #[inline]
    pub fn value(self) -> Value<'v> {
        self.0.value()
    }

    /// How it compares keys.
    #[inline]
    pub fn equivalence(self) -> Equivalence {
        self.0.equivalence
    }

    /// How it holds its entries.
    #[inline]
    pub fn retention(self) -> Retention {
        self.0.retention
    }

    /// Whether [`Table::insert`] changes it in place.
    #[inline]
    pub fn is_mutable(self) -> bool {
        self.retention() != Retention::Immutable
    }

    /// Whether it keeps its keys alive.
    pub fn is_strong(self) -> bool {
        matches!(self.retention(), Retention::Immutable | Retention::Strong)
    }

    /// The number of entries.
    pub fn len(self, cx: Cx<'v>) -> usize {
        self.chains().map_or_else(|| trie::len(self.root()), |chains| chains.len(cx))
    }

    /// The value for `key`. A structure's own equality is not consulted.
    pub fn get(self, cx: Cx<'v>, key: Value<'v>) -> Option<Value<'v>> {
        Some(self.place(cx, key)?.entry?.value)
    }

    /// This table, or if it is immutable a new one, with `value` for `key`. A structure's own
    /// equality is not consulted.
    pub fn insert(self, cx: Cx<'v>, key: Value<'v>, value: Value<'v>) -> Self {
        let by_identity = || {
            let hash = self.code(plain_hash(cx, self.equivalence(), key).0);
            Place { table: self, key, hash, entry: self.find(hash, |other| other == key) }
        };
        self.place(cx, key).unwrap_or_else(by_identity).set(cx, value)
    }

    /// Adds entries in place, to a table that no program has seen yet. They may refer to it.
    pub fn fill(self, cx: Cx<'v>, entries: impl IntoIterator<Item = (Value<'v>, Value<'v>)>) {
        let full =
            entries.into_iter().fold(self, |table, (key, value)| table.insert(cx, key, value));
        if !self.is_mutable() {
            self.0.slots().set(cx, 0, full.root());
        }
    }

    /// The entries, in the order of iteration.
    pub fn entries(self) -> Vec<Entry<'v>> {
        match self.chains() {
            Some(chains) => chains.entries().collect(),
            None => trie::entries(self.root(), trie::Order::LeavesFirst),
        }
    }

    /// The entries, in the order of `hash-map`.
    pub(crate) fn mapped_entries(self) -> Vec<Entry<'v>> {
        match self.chains() {
            Some(chains) => chains.entries().collect(),
            None => trie::entries(self.root(), trie::Order::LeavesLast),
        }
    }

    /// The entries as they print: sorted, if the keys are all of simple kinds.
    pub fn sorted_entries(self) -> Vec<Entry<'v>> {
        let mut entries = self.entries();
        order::try_sort(&mut entries);
        entries
    }

    #[inline]
    fn chains(self) -> Option<Chains<'v>> {
        self.is_mutable().then_some(Chains(self.0))
    }

    #[inline]
    fn root(self) -> Value<'v> {
        self.0.slots().at(0)
    }

    #[inline]
    fn with_root(self, cx: Cx<'v>, root: Value<'v>) -> Self {
        Table(cx.native(Header { counts: Cell::default(), ..*self.0.data() }, &[root]))
    }

    /// A key's hash code, adapted to this kind of table.
    #[inline(always)]
    pub(crate) fn code(self, hash: u64) -> u64 {
        match self.equivalence() {
            _ if !self.is_mutable() => hash,
            // These take a negative fixnum as it is, sign and all.
            Equivalence::Eq | Equivalence::Eqv => chains::spread((hash << 4) as i64 >> 4),
            Equivalence::Equal | Equivalence::Always => chains::spread(hash as i64),
        }
    }

    /// The first entry with this code whose key passes `test`.
    #[inline(always)]
    pub(crate) fn find(self, hash: u64, test: impl FnMut(Value<'v>) -> bool) -> Option<Entry<'v>> {
        match self.chains() {
            Some(chains) => chains.find(hash, test),
            None => trie::find(self.root(), hash, test),
        }
    }

    /// Looks for the entry of a key whose code is known. Gives up if that would take a call.
    #[inline(always)]
    pub(crate) fn search(self, cx: Cx<'v>, hash: u64, key: Value<'v>) -> Option<Option<Entry<'v>>> {
        if !key.is_pointer() {
            return Some(self.find(hash, |other| other == key));
        }
        let mut is_certain = true;
        let entry = self.find(hash, |other| {
            let verdict = compare(cx, self.equivalence(), key, other);
            is_certain &= !matches!(verdict, Verdict::SameIf(_));
            matches!(verdict, Verdict::Same)
        });
        (is_certain || entry.is_some()).then_some(entry)
    }

    /// The place of `key`, unless finding it would take a call.
    #[inline(always)]
    pub(crate) fn place(self, cx: Cx<'v>, key: Value<'v>) -> Option<Place<'v>> {
        let (hash, true) = plain_hash(cx, self.equivalence(), key) else { return None };
        let hash = self.code(hash);
        Some(Place { table: self, key, hash, entry: self.search(cx, hash, key)? })
    }

    /// A mutable table with the same entries.
    pub(crate) fn copy(self, cx: Cx<'v>) -> Self {
        if let Some(chains) = self.chains() {
            return Table(chains.copy(cx));
        }
        let table = Table::new(cx, self.equivalence(), Retention::Strong);
        for Entry { key, value, hash, .. } in self.entries() {
            Place { table, key, hash: table.code(hash), entry: None }.set(cx, value);
        }
        table
    }

    /// Empties a mutable table.
    pub(crate) fn clear(self, cx: Cx<'v>) {
        self.chains().expect("the table is mutable").clear(cx);
    }

    /// The index of the entry that follows the one at `index`, or else of the first.
    pub(crate) fn index_after(self, index: Option<usize>) -> Option<usize> {
        match self.chains() {
            Some(chains) => chains.index_after(index),
            None => {
                let next = index.map_or(0, |index| index.saturating_add(1));
                (next < trie::len(self.root())).then_some(next)
            }
        }
    }

    /// The entry at an index that [`Table::index_after`] gave.
    pub(crate) fn at_index(self, index: usize) -> Option<Entry<'v>> {
        match self.chains() {
            Some(chains) => chains.entry(index),
            None => trie::nth(self.root(), index),
        }
    }

    /// As [`Table::index_after`], but each step takes constant time in any table.
    #[inline]
    pub(crate) fn cursor_after(self, cx: Cx<'v>, cursor: Option<Value<'v>>) -> Option<Value<'v>> {
        match self.chains() {
            Some(chains) => chains.index_after(cursor.and_then(Value::as_index)).map(Value::index),
            None => trie::cursor_after(cx, self.root(), cursor),
        }
    }

    /// The entry at a cursor that [`Table::cursor_after`] gave.
    #[inline]
    pub(crate) fn at_cursor(self, cursor: Value<'v>) -> Option<Entry<'v>> {
        match self.chains() {
            Some(chains) => chains.entry(cursor.as_index()?),
            None => trie::at_cursor(cursor),
        }
    }
}

impl<'v> Place<'v> {
    /// The table with `value` here.
    #[inline(always)]
    pub fn set(self, cx: Cx<'v>, value: Value<'v>) -> Table<'v> {
        let Place { table, key, hash, entry } = self;
        match (table.chains(), entry) {
            (_, Some(entry)) if entry.value == value => {}
            (Some(chains), Some(entry)) => chains.replace(cx, entry.index, value),
            (Some(chains), None) => chains.add(cx, hash, key, value),
            (None, _) => {
                let (leaf, old) = (trie::leaf(cx, hash, key, value), entry.map(|entry| entry.key));
                return table.with_root(cx, trie::insert(cx, table.root(), 0, leaf, old));
            }
        }
        table
    }

    /// The table with nothing here.
    pub fn remove(self, cx: Cx<'v>) -> Table<'v> {
        let Place { table, entry: Some(entry), .. } = self else { return self.table };
        match table.chains() {
            Some(chains) => chains.remove(cx, entry.index),
            None => return table.with_root(cx, trie::remove(cx, table.root(), 0, entry)),
        }
        table
    }
}

impl<'v> Value<'v> {
    /// This as a [`Table`], if it is one.
    #[inline]
    pub fn as_table(self) -> Option<Table<'v>> {
        self.downcast().map(Table)
    }
}

impl<'v> FromValue<'v> for Table<'v> {
    const EXPECTED: &'static str = "hash?";

    #[inline]
    fn from_value(value: Value<'v>) -> Option<Self> {
        value.as_table()
    }
}

impl<'v> IntoValue<'v> for Table<'v> {
    #[inline]
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        self.value()
    }
}

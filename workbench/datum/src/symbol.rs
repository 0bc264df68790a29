//! Interned names.
//!
//! The table is shared by the whole process, so that a symbol is a plain number that Rust
//! code can keep in a `static`. It holds only the names that occur in syntax: the symbols
//! that a running program makes belong to its engine.

use std::fmt;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A name that is copied and compared as one number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(NonZeroU32);

struct Entry {
    name: Box<str>,
    interned: bool,
}

static ENTRIES: boxcar::Vec<Entry> = boxcar::Vec::new();
static BY_NAME: Mutex<HashTable<(u32, Symbol)>> = Mutex::new(HashTable::new());

impl Symbol {
    /// The one symbol with this name.
    pub fn new(name: &str) -> Symbol {
        // Keeping the hash beside each symbol lets the table grow without reading names.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one(name) as u32;
        let mut table = BY_NAME.lock().unwrap_or_else(PoisonError::into_inner);
        let same = |entry: &(u32, Symbol)| entry.0 == hash && entry.1.as_str() == name;
        let entry = table.entry(spread(hash), same, |entry| spread(entry.0));
        entry.or_insert_with(|| (hash, Symbol::push(name, true))).get().1
    }

    /// A symbol that differs from every other, whatever its name.
    pub fn uninterned(name: &str) -> Symbol {
        Symbol::push(name, false)
    }

    fn push(name: &str, interned: bool) -> Symbol {
        let index = ENTRIES.push(Entry { name: name.into(), interned });
        let number = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
        Symbol(number.expect("fewer than 2^32 symbols"))
    }

    /// The name.
    pub fn as_str(self) -> &'static str {
        &ENTRIES[self.index()].name
    }

    /// Whether [`Symbol::new`] gives this symbol for its name.
    pub fn is_interned(self) -> bool {
        ENTRIES[self.index()].interned
    }

    /// The interned symbol with the same name.
    pub fn interned(self) -> Symbol {
        if self.is_interned() { self } else { Symbol::new(self.as_str()) }
    }

    /// A small number that no other symbol has, for dense tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The symbol for a string literal, interned only the first time.
#[macro_export]
macro_rules! symbol {
    ($name:literal) => {{
        static SYMBOL: ::std::sync::OnceLock<$crate::Symbol> = ::std::sync::OnceLock::new();
        *SYMBOL.get_or_init(|| $crate::Symbol::new($name))
    }};
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Symbol {
        Symbol::new(name)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An uninterned symbol has no identity outside the process, so it cannot be stored.
impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entry = &ENTRIES[self.index()];
        if !entry.interned {
            return Err(serde::ser::Error::custom("an uninterned symbol cannot be stored"));
        }
        serializer.serialize_str(&entry.name)
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Symbol, D::Error> {
        <&str>::deserialize(deserializer).map(Symbol::new)
    }
}

//! Interned names.
//!
//! The table is shared by the whole process, so that a symbol is a plain number that Rust
//! code can keep in a `static`. It holds only the names that occur in syntax: the symbols
//! that a running program makes belong to its engine. Nothing is ever removed, so even
//! uninterned symbols are found again, by number, and engines that do the same work add none.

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
    /// Tells apart the uninterned symbols that have this name.
    serial: Option<u32>,
}

static ENTRIES: boxcar::Vec<Entry> = boxcar::Vec::new();
static BY_NAME: Mutex<HashTable<(u32, Symbol)>> = Mutex::new(HashTable::new());

impl Symbol {
    /// The one symbol with this name.
    pub fn new(name: &str) -> Symbol {
        Symbol::find(name, None)
    }

    /// A symbol that no text reads as. Each `serial` gives a different one.
    pub fn uninterned(name: &str, serial: u32) -> Symbol {
        Symbol::find(name, Some(serial))
    }

    #[inline]
    fn find(name: &str, serial: Option<u32>) -> Symbol {
        // Keeping the hash beside each symbol lets the table grow without reading names.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one((name, serial)) as u32;
        let mut table = BY_NAME.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |entry: &Entry| *entry.name == *name && entry.serial == serial;
        let same = |entry: &(u32, Symbol)| entry.0 == hash && is_it(&ENTRIES[entry.1.index()]);
        let entry = table.entry(spread(hash), same, |entry| spread(entry.0));
        entry.or_insert_with(|| (hash, Symbol::push(name, serial))).get().1
    }

    fn push(name: &str, serial: Option<u32>) -> Symbol {
        let index = ENTRIES.push(Entry { name: name.into(), serial });
        let number = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
        Symbol(number.expect("fewer than 2^32 symbols"))
    }

    /// The name.
    pub fn as_str(self) -> &'static str {
        &ENTRIES[self.index()].name
    }

    /// Whether [`Symbol::new`] gives this symbol for its name.
    pub fn is_interned(self) -> bool {
        ENTRIES[self.index()].serial.is_none()
    }

    /// The interned symbol with the same name.
    pub fn interned(self) -> Symbol {
        if self.is_interned() { self } else { Symbol::new(self.as_str()) }
    }

    /// A number that no other symbol has.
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
        if entry.serial.is_some() {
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

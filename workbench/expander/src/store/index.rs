//! Tables by name that are searched where they are stored, without being decoded first.

use std::hash::BuildHasher;

use bytes::Bytes;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wb_syntax::Symbol;

use super::{INTACT, Unstorable, append};

/// A stored map from names to values: a count, then for each entry a hash and an offset, in
/// the order of the hashes, and then each name with its value.
#[derive(Clone)]
pub struct Index(Bytes);

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

impl Index {
    /// The bytes of an index of `entries`, whatever their order.
    pub fn encode<'a, T: Serialize>(
        entries: impl IntoIterator<Item = (&'a str, T)>,
    ) -> Result<Vec<u8>, Unstorable> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_cached_key(|&(name, _)| (hash(name), name));
        let mut bytes = vec![0; 4 + 8 * entries.len()];
        bytes[..4].copy_from_slice(&(entries.len() as u32).to_le_bytes());
        for (slot, entry) in entries.iter().enumerate() {
            let key = u64::from(hash(entry.0)) << 32 | bytes.len() as u64;
            bytes[4 + 8 * slot..][..8].copy_from_slice(&key.to_le_bytes());
            bytes = append(bytes, entry)?;
        }
        Ok(bytes)
    }

    /// The index that [`Index::encode`] gave these bytes for.
    pub fn new(bytes: Bytes) -> Index {
        Index(bytes)
    }

    fn keys(&self) -> &[[u8; 8]] {
        let (count, rest) = self.0.split_first_chunk().expect(INTACT);
        &rest.as_chunks().0[..u32::from_le_bytes(*count) as usize]
    }

    fn entry(&self, key: [u8; 8]) -> (&str, &[u8]) {
        postcard::take_from_bytes(&self.0[u64::from_le_bytes(key) as u32 as usize..]).expect(INTACT)
    }

    /// The stored value of `name`, followed by other bytes.
    fn find(&self, name: &str) -> Option<&[u8]> {
        let (keys, hash) = (self.keys(), hash(name));
        let hash_of = |key: &[u8; 8]| (u64::from_le_bytes(*key) >> 32) as u32;
        let same_hash = keys[keys.partition_point(|key| hash_of(key) < hash)..]
            .iter()
            .take_while(|key| hash_of(key) == hash);
        same_hash.map(|&key| self.entry(key)).find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The value of `name`.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        Some(postcard::from_bytes(self.find(name)?).expect(INTACT))
    }

    /// The value of `name`, which was stored as a slice of bytes, without a copy.
    pub fn get_bytes(&self, name: &str) -> Option<Bytes> {
        Some(self.0.slice_ref(postcard::from_bytes(self.find(name)?).expect(INTACT)))
    }

    /// Every name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.keys().iter().map(|&key| self.entry(key).0)
    }
}

/// A map from names to values, fresh from expansion or stored.
pub(crate) enum Table<T> {
    Live(FxHashMap<Symbol, T>),
    Stored(Index),
}

impl<T: Clone + Serialize + DeserializeOwned> Table<T> {
    pub fn get(&self, name: Symbol) -> Option<T> {
        match self {
            Table::Live(map) => map.get(&name).cloned(),
            Table::Stored(index) => index.get(name.as_str()).filter(|_| name.is_interned()),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Table::Live(map) => map.len(),
            Table::Stored(index) => index.keys().len(),
        }
    }

    /// Every name, in the same order for a table of either kind.
    pub fn names(&self) -> Vec<Symbol> {
        match self {
            Table::Live(map) => {
                let mut names: Vec<_> = map.keys().copied().collect();
                names.sort_by_cached_key(|name| (hash(name.as_str()), name.as_str()));
                names
            }
            Table::Stored(index) => index.names().map(Symbol::new).collect(),
        }
    }

    pub fn encode(&self) -> Result<Vec<u8>, Unstorable> {
        match self {
            Table::Live(map) if map.keys().all(|name| name.is_interned()) => {
                Index::encode(map.iter().map(|(name, value)| (name.as_str(), value)))
            }
            Table::Live(_) => Err(Unstorable),
            Table::Stored(index) => Ok(index.0.to_vec()),
        }
    }
}

//! Hashes by identity, which stay the same when an object moves.
//!
//! An object is numbered when it is first hashed. The number goes in its header; a pair has
//! none, so pairs are numbered in tables by address, which each collection brings up to date.

use rustc_hash::FxHashMap;

use crate::value::Word;
use crate::value::layout::{Header, address, is_pointer, tag};
use crate::{Cx, Value};

#[derive(Default)]
pub(super) struct Identities {
    count: u32,
    pub young_pairs: FxHashMap<Word, u32>,
    pub old_pairs: FxHashMap<Word, u32>,
}

impl<'v> Cx<'v> {
    /// A well-mixed hash that agrees with `eq?` and lasts as long as the value.
    #[inline]
    pub fn identity_hash(self, value: Value<'v>) -> u64 {
        let word = value.word();
        let identity = match value.as_symbol().or(value.as_keyword().map(|it| it.to_symbol())) {
            Some(symbol) => return symbol.hash_code(),
            None if is_pointer(word) => self.identity(word).into(),
            None => word,
        };
        let product = u128::from(identity) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }

    fn identity(self, pointer: Word) -> u32 {
        let heap = &self.core.heap;
        let Identities { count, young_pairs, old_pairs } = &mut *heap.identities.borrow_mut();
        let mut next = || {
            *count = count.wrapping_add(1);
            *count
        };
        if pointer & 7 == tag::PAIR {
            let pairs = if heap.in_nursery(pointer) { young_pairs } else { old_pairs };
            return *pairs.entry(pointer).or_insert_with(next);
        }
        // SAFETY: every other object has a header, to which nothing holds a reference.
        let header = unsafe { &mut *address(pointer) };
        while *header as u32 >> Header::HASH_SHIFT == 0 {
            *header |= Word::from(next() << Header::HASH_SHIFT);
        }
        *header as u32 >> Header::HASH_SHIFT
    }
}

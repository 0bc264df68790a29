//! The table that gives scope sets their meaning.
//!
//! A set is a bitmap of its newest block of 64 scopes, and a trie of the older blocks. Most
//! operations touch only recent scopes, and so only the bitmap.

use std::cell::RefCell;

use super::trie::{self, Interner, Memo, Operation, Trie, Tries};
use super::{Scope, ScopeSet};

/// All the scopes and sets of one engine.
///
/// Syntax objects use the table that is current on their thread, so that taking one apart
/// needs no context. An engine makes its own table current while it works, and the sets are
/// freed with it.
#[derive(Default)]
pub struct ScopeTable {
    sets: Interner<Set>,
    tries: Tries,
    memo: Memo,
    /// For a set, the trie of all its blocks. For a trie, the set of its module scopes.
    wholes: Derived,
    module_parts: Derived,
    locals: u32,
    modules: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Set {
    /// Zero only in the empty set.
    bits: u64,
    block: u32,
    older: Trie,
}

/// A number for each of some others, worked out when it is first asked for.
#[derive(Default)]
struct Derived(Vec<u32>);

impl Derived {
    const UNKNOWN: u32 = u32::MAX;

    #[inline]
    fn get(&self, key: u32) -> Option<u32> {
        self.0.get(key as usize).copied().filter(|&value| value != Derived::UNKNOWN)
    }

    fn put(&mut self, key: u32, value: u32) -> u32 {
        if self.0.len() <= key as usize {
            self.0.resize((key as usize + 1).next_multiple_of(256), Derived::UNKNOWN);
        }
        self.0[key as usize] = value;
        value
    }
}

thread_local! {
    static CURRENT: RefCell<Box<ScopeTable>> = RefCell::default();
}

#[inline]
pub(super) fn with_table<T>(operation: impl FnOnce(&mut ScopeTable) -> T) -> T {
    CURRENT.with_borrow_mut(|table| operation(table))
}

impl Scope {
    fn block(self) -> u32 {
        self.0 / 64
    }

    /// The bits of this scope and of those before it in its block.
    fn bits_up_to(self) -> u64 {
        u64::MAX >> (63 - self.0 % 64)
    }

    fn newest_of(block: u32, bits: u64) -> Scope {
        Scope(block * 64 + bits.ilog2())
    }
}

impl ScopeTable {
    /// Makes `table` the thread's current one, until the result is dropped.
    #[inline]
    pub fn make_current(table: &mut Box<ScopeTable>) -> impl Drop {
        struct Outer<'a>(&'a mut Box<ScopeTable>);
        impl Drop for Outer<'_> {
            #[inline]
            fn drop(&mut self) {
                CURRENT.with_borrow_mut(|current| std::mem::swap(current, self.0));
            }
        }
        CURRENT.with_borrow_mut(|current| std::mem::swap(current, table));
        Outer(table)
    }

    pub(super) fn fresh_local(&mut self) -> Scope {
        self.locals += 1;
        Scope(Scope::FIRST_LOCAL + self.locals - 1)
    }

    pub(super) fn fresh_module(&mut self) -> Scope {
        assert!(self.modules < Scope::FIRST_LOCAL, "too many modules for one engine");
        self.modules += 1;
        Scope(self.modules - 1)
    }

    fn intern(&mut self, set: Set) -> ScopeSet {
        if set.bits != 0 {
            return ScopeSet(self.sets.intern(set));
        }
        match self.tries.last_block(set.older, u32::MAX) {
            Some((block, bits)) => {
                let older = self.tries.before(set.older, block);
                self.intern(Set { bits, block, older })
            }
            None => ScopeSet::EMPTY,
        }
    }

    /// The same set with `block`, which is no older than its own, in the bitmap.
    #[inline]
    fn align(&mut self, number: ScopeSet, block: u32) -> Set {
        let set = self.sets.get(number.0);
        if set.block == block {
            return set;
        }
        let older = self.wholes.get(number.0).unwrap_or_else(|| {
            let leaf = self.tries.leaf(set.block, set.bits);
            self.wholes.put(number.0, self.tries.combine(Operation::Union, set.older, leaf))
        });
        Set { bits: 0, block, older }
    }

    pub(super) fn insert(&mut self, set: ScopeSet, scope: Scope) -> ScopeSet {
        let (bit, block) = (1 << (scope.0 % 64), scope.block());
        if block < self.sets.get(set.0).block {
            let single = self.intern(Set { bits: bit, block, older: trie::EMPTY });
            return self.combine(Operation::Union, set, single);
        }
        let aligned = self.align(set, block);
        ScopeSet(self.sets.intern(Set { bits: aligned.bits | bit, ..aligned }))
    }

    pub(super) fn combine(&mut self, operation: Operation, a: ScopeSet, b: ScopeSet) -> ScopeSet {
        ScopeSet(self.memo.get(operation, a.0, b.0).unwrap_or_else(|| {
            let block = self.sets.get(a.0).block.max(self.sets.get(b.0).block);
            let (x, y) = (self.align(a, block), self.align(b, block));
            let older = self.tries.combine(operation, x.older, y.older);
            let result = self.intern(Set { bits: operation.on_bits(x.bits, y.bits), block, older });
            self.memo.put(operation, a.0, b.0, result.0)
        }))
    }

    #[inline]
    pub(super) fn module_part(&mut self, whole: ScopeSet) -> ScopeSet {
        let (set, last) = (self.sets.get(whole.0), Scope(Scope::FIRST_LOCAL - 1));
        if set.block <= last.block() {
            return whole;
        }
        ScopeSet(self.module_parts.get(set.older).unwrap_or_else(|| {
            let part = self.up_to(whole, last);
            self.module_parts.put(set.older, part.0)
        }))
    }

    pub(super) fn is_subset(&mut self, a: ScopeSet, b: ScopeSet) -> bool {
        let (a, b) = (self.sets.get(a.0), self.sets.get(b.0));
        let has_top = match b.block.checked_sub(a.block) {
            None => false,
            Some(0) => a.bits & !b.bits == 0,
            Some(_) => match self.tries.last_block(b.older, a.block) {
                Some((block, bits)) if block == a.block => a.bits & !bits == 0,
                _ => a.bits == 0,
            },
        };
        has_top && self.tries.combine(Operation::Difference, a.older, b.older) == trie::EMPTY
    }

    #[inline]
    pub(super) fn newest_up_to(&self, set: ScopeSet, limit: Scope) -> Option<Scope> {
        let set = self.sets.get(set.0);
        let (block, mut bits) = if set.block <= limit.block() {
            (set.block, set.bits)
        } else {
            self.tries.last_block(set.older, limit.block())?
        };
        if block == limit.block() {
            bits &= limit.bits_up_to();
        }
        if bits != 0 {
            return Some(Scope::newest_of(block, bits));
        }
        let (block, bits) = self.tries.last_block(set.older, block.checked_sub(1)?)?;
        Some(Scope::newest_of(block, bits))
    }

    pub(super) fn up_to(&mut self, whole: ScopeSet, limit: Scope) -> ScopeSet {
        let mut set = self.sets.get(whole.0);
        if set.bits == 0 || Scope::newest_of(set.block, set.bits) <= limit {
            return whole;
        }
        if set.block > limit.block() {
            let Some((block, bits)) = self.tries.last_block(set.older, limit.block()) else {
                return ScopeSet::EMPTY;
            };
            set = Set { bits, block, older: self.tries.before(set.older, block) };
        }
        if set.block == limit.block() {
            set.bits &= limit.bits_up_to();
        }
        self.intern(set)
    }
}

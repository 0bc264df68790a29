//! The table that gives scope sets their meaning.
//!
//! A set is a bitmap of its newest block of 64 scopes, and a trie of the older blocks. Most
//! operations touch only recent scopes, and so only the bitmap.

use std::cell::RefCell;

use smallvec::SmallVec;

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

thread_local! {
    static CURRENT: RefCell<ScopeTable> = RefCell::default();
}

#[inline]
pub(super) fn with_table<T>(operation: impl FnOnce(&mut ScopeTable) -> T) -> T {
    CURRENT.with_borrow_mut(operation)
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
    /// Exchanges this table with the thread's current one. A second call undoes the first.
    pub fn swap_with_current(&mut self) {
        with_table(|current| std::mem::swap(current, self));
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
    fn align(&mut self, set: Set, block: u32) -> Set {
        if set.block == block {
            return set;
        }
        let leaf = self.tries.leaf(set.block, set.bits);
        Set { bits: 0, block, older: self.tries.combine(Operation::Union, set.older, leaf) }
    }

    #[inline]
    fn merge(&mut self, operation: Operation, a: Set, b: Set) -> Set {
        let block = a.block.max(b.block);
        let (a, b) = (self.align(a, block), self.align(b, block));
        let older = self.tries.combine(operation, a.older, b.older);
        Set { bits: operation.on_bits(a.bits, b.bits), block, older }
    }

    pub(super) fn insert(&mut self, set: ScopeSet, scope: Scope) -> ScopeSet {
        let single = Set { bits: 1 << (scope.0 % 64), block: scope.block(), older: trie::EMPTY };
        let merged = self.merge(Operation::Union, self.sets.get(set.0), single);
        self.intern(merged)
    }

    pub(super) fn combine(&mut self, operation: Operation, a: ScopeSet, b: ScopeSet) -> ScopeSet {
        ScopeSet(self.memo.get(operation, a.0, b.0).unwrap_or_else(|| {
            let merged = self.merge(operation, self.sets.get(a.0), self.sets.get(b.0));
            let result = self.intern(merged);
            self.memo.put(operation, a.0, b.0, result.0)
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

    #[inline]
    pub(super) fn module_scopes(&self, set: ScopeSet) -> SmallVec<[Scope; 6]> {
        let set = self.sets.get(set.0);
        let last = Scope(Scope::FIRST_LOCAL - 1).block();
        let mut next = if set.block <= last {
            Some((set.block, set.bits))
        } else {
            self.tries.last_block(set.older, last)
        };
        let mut scopes = SmallVec::new();
        while let Some((block, mut bits)) = next {
            while bits != 0 {
                scopes.push(Scope::newest_of(block, bits));
                bits ^= 1 << bits.ilog2();
            }
            next = block.checked_sub(1).and_then(|limit| self.tries.last_block(set.older, limit));
        }
        scopes
    }
}

//! Hash-consed Patricia tries of scopes, in blocks of 64.
//!
//! Equal tries are one number, so an operation on two large sets that differ in a few places
//! visits only the paths to those places.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A way to combine two sets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Union,
    Difference,
    Flip,
}

impl Operation {
    #[inline]
    pub fn on_bits(self, a: u64, b: u64) -> u64 {
        match self {
            Operation::Union => a | b,
            Operation::Difference => a & !b,
            Operation::Flip => a ^ b,
        }
    }

    /// The result when the interned operands are equal or one is empty, which is number 0.
    #[inline]
    pub fn shortcut(self, a: u32, b: u32) -> Option<u32> {
        match self {
            _ if b == 0 => Some(a),
            Operation::Difference if a == 0 => Some(0),
            _ if a == 0 => Some(b),
            Operation::Union if a == b => Some(a),
            _ if a == b => Some(0),
            _ => None,
        }
    }
}

/// Numbers distinct values from 1. Number 0 stands for the default value.
pub(super) struct Interner<T> {
    values: Vec<T>,
    numbers: HashTable<u32>,
}

impl<T: Copy + Default + Eq + Hash> Interner<T> {
    #[inline]
    pub fn intern(&mut self, value: T) -> u32 {
        let Interner { values, numbers } = self;
        let hash = FxBuildHasher.hash_one(value);
        if let Some(&number) = numbers.find(hash, |&number| values[number as usize] == value) {
            return number;
        }
        let number = values.len() as u32;
        values.push(value);
        numbers.insert_unique(hash, number, |&old| FxBuildHasher.hash_one(values[old as usize]));
        number
    }

    #[inline]
    pub fn get(&self, number: u32) -> T {
        self.values[number as usize]
    }
}

impl<T: Default> Default for Interner<T> {
    fn default() -> Self {
        Interner { values: vec![T::default()], numbers: HashTable::new() }
    }
}

/// Remembers recent results, forgetting one when another needs its slot.
#[derive(Default)]
pub(super) struct Memo(Vec<[u32; 4]>);

impl Memo {
    const SLOTS: usize = 512;

    #[inline]
    fn slot(operation: Operation, a: u32, b: u32) -> usize {
        FxBuildHasher.hash_one((operation, u64::from(a) << 32 | u64::from(b))) as usize
            % Memo::SLOTS
    }

    #[inline]
    pub fn get(&self, operation: Operation, a: u32, b: u32) -> Option<u32> {
        let [key @ .., result] = *self.0.get(Memo::slot(operation, a, b))?;
        (key == [operation as u32, a, b]).then_some(result)
    }

    #[inline]
    pub fn put(&mut self, operation: Operation, a: u32, b: u32, result: u32) -> u32 {
        if self.0.is_empty() {
            self.0 = vec![[0; 4]; Memo::SLOTS];
        }
        self.0[Memo::slot(operation, a, b)] = [operation as u32, a, b, result];
        result
    }
}

/// The number of an interned trie.
pub(super) type Trie = u32;
pub(super) const EMPTY: Trie = 0;

/// A leaf holds the scopes of one block. A branch holds the blocks that agree with `block`
/// above the bit `split`: those without that bit are low, and the others high.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Node {
    block: u32,
    /// Zero in a leaf.
    split: u32,
    /// A leaf's bitmap, or a branch's two halves.
    payload: u64,
}

impl Node {
    fn low(self) -> Trie {
        self.payload as u32
    }

    fn high(self) -> Trie {
        (self.payload >> 32) as u32
    }

    fn last_block(self) -> u32 {
        self.block | (self.split << 1).saturating_sub(1)
    }

    fn covers(self, other: Node) -> bool {
        self.split > other.split && (self.block..=self.last_block()).contains(&other.block)
    }
}

#[derive(Default)]
pub(super) struct Tries {
    nodes: Interner<Node>,
    memo: Memo,
}

impl Tries {
    pub fn leaf(&mut self, block: u32, bits: u64) -> Trie {
        if bits == 0 { EMPTY } else { self.nodes.intern(Node { block, split: 0, payload: bits }) }
    }

    fn branch(&mut self, like: Node, low: Trie, high: Trie) -> Trie {
        if low == EMPTY || high == EMPTY {
            return low | high;
        }
        self.nodes.intern(Node { payload: u64::from(high) << 32 | u64::from(low), ..like })
    }

    #[inline]
    pub fn combine(&mut self, operation: Operation, a: Trie, b: Trie) -> Trie {
        let known = operation.shortcut(a, b).or_else(|| self.memo.get(operation, a, b));
        known.unwrap_or_else(|| self.combine_anew(operation, a, b))
    }

    fn combine_anew(&mut self, operation: Operation, a: Trie, b: Trie) -> Trie {
        let (x, y) = (self.nodes.get(a), self.nodes.get(b));
        let result = if (x.block, x.split, y.split) == (y.block, 0, 0) {
            self.leaf(x.block, operation.on_bits(x.payload, y.payload))
        } else {
            let root = Tries::common_root(x, y);
            let halves = |trie: Trie, node: Node| match node.block & root.split {
                _ if node.split == root.split => (node.low(), node.high()),
                0 => (trie, EMPTY),
                _ => (EMPTY, trie),
            };
            let ((a_low, a_high), (b_low, b_high)) = (halves(a, x), halves(b, y));
            let low = self.combine(operation, a_low, b_low);
            let high = self.combine(operation, a_high, b_high);
            self.branch(root, low, high)
        };
        self.memo.put(operation, a, b, result)
    }

    /// The place of the smallest branch that could hold both nodes.
    fn common_root(x: Node, y: Node) -> Node {
        if x.covers(y) || (x.block, x.split) == (y.block, y.split) {
            x
        } else if y.covers(x) {
            y
        } else {
            let split = 1 << (x.block ^ y.block).ilog2();
            Node { block: x.block & !((split << 1) - 1), split, payload: 0 }
        }
    }

    /// The last block that does not exceed `limit`, and its bitmap.
    pub fn last_block(&self, trie: Trie, limit: u32) -> Option<(u32, u64)> {
        let node = self.nodes.get(trie);
        if trie == EMPTY || node.block > limit {
            None
        } else if node.split == 0 {
            Some((node.block, node.payload))
        } else {
            self.last_block(node.high(), limit).or_else(|| self.last_block(node.low(), limit))
        }
    }

    /// The blocks that precede `block`.
    pub fn before(&mut self, trie: Trie, block: u32) -> Trie {
        let node = self.nodes.get(trie);
        if node.last_block() < block {
            trie
        } else if node.block >= block {
            EMPTY
        } else {
            let (low, high) = (self.before(node.low(), block), self.before(node.high(), block));
            self.branch(node, low, high)
        }
    }
}

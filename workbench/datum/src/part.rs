//! Compound data, laid out flat.
//!
//! A datum is a slice of parts in postfix order: `(1 #(2) . 3)` is `1`, `2`, a vector of
//! one, `3`, a dotted list of three. So building, storing and dropping one never recurses,
//! however deep it is.

use serde::{Deserialize, Serialize};

use crate::{Atom, Symbol};

/// One step in building a datum on a stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// Pushes an atom.
    Atom(Atom),
    /// Pops this many items and pushes the datum of this shape that holds them.
    Compound(Shape, u32),
}

/// What a compound datum makes of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// `(a b)`, or `()` when there are no items.
    List,
    /// `(a b . c)`: the last item is the tail.
    Dotted,
    /// `#(a b)`.
    Vector,
    /// `#&a`.
    Box,
    /// `#hash((k . v))`: keys and values alternate.
    Hash(Equivalence),
    /// `#s(name a b)`.
    Prefab(Symbol),
}

/// How a hash table compares its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Equivalence {
    /// By `eq?`.
    Eq,
    /// By `eqv?`.
    Eqv,
    /// By `equal?`.
    Equal,
    /// By `equal-always?`, under which mutable data is equal only to itself.
    Always,
}

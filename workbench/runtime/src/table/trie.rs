//! An immutable table: a hash array mapped trie of plain vectors.
//!
//! Each level branches on four more bits of a code, from the lowest up. A node is its
//! [`Shape`] and then a slot for each branch in use. A branch is another node, or a leaf:
//! a key, its value and its code. Below the last bit, a node just lists the leaves that collide.
//!
//! A node other than the root never holds a single leaf, so the keys decide the shape.

use super::Entry;
use crate::value::layout::Kind;
use crate::{Cx, Slots, Value};

const BITS: u32 = 4;
/// The shift at which a code has no bits left.
const BOTTOM: u32 = 60;

#[derive(Clone, Copy, Default)]
struct Shape {
    /// The branches in use.
    used: u16,
    /// The branches that are nodes.
    nodes: u16,
    /// The number of leaves at any depth.
    len: usize,
}

impl Shape {
    #[inline]
    fn of(node: Slots<'_>) -> Shape {
        let bits = node.at(0).as_index().unwrap_or(0);
        Shape { used: bits as u16, nodes: (bits >> 16) as u16, len: bits >> 32 }
    }

    #[inline]
    fn value<'v>(self) -> Value<'v> {
        Value::index(self.len << 32 | (self.nodes as usize) << 16 | self.used as usize)
    }

    /// The slot that the branch has, or would have.
    #[inline]
    fn slot(self, branch: u16) -> usize {
        // Not every x86-64 can count bits in one instruction, and nodes near the root are full.
        if self.used == u16::MAX {
            return 1 + branch.trailing_zeros() as usize;
        }
        1 + (self.used & (branch - 1)).count_ones() as usize
    }
}

#[inline]
fn branch(hash: u64, shift: u32) -> u16 {
    1 << ((hash >> shift) & ((1 << BITS) - 1))
}

#[inline]
fn slots(node: Value<'_>) -> Slots<'_> {
    node.as_vector().expect("a trie is made of vectors").slots()
}

#[inline]
pub(super) fn leaf<'v>(cx: Cx<'v>, hash: u64, key: Value<'v>, value: Value<'v>) -> Value<'v> {
    cx.vector(&[key, value, Value::index(hash as usize)]).value()
}

#[inline]
fn entry(leaf: Value<'_>) -> Entry<'_> {
    let leaf = slots(leaf);
    let hash = leaf.at(2).as_index().unwrap_or(0) as u64;
    Entry { key: leaf.at(0), value: leaf.at(1), hash, index: 0 }
}

pub(super) fn empty(cx: Cx<'_>) -> Value<'_> {
    cx.vector(&[Shape::default().value()]).value()
}

pub(super) fn len(node: Value<'_>) -> usize {
    Shape::of(slots(node)).len
}

#[inline(always)]
pub(super) fn find<'v>(
    root: Value<'v>,
    hash: u64,
    mut test: impl FnMut(Value<'v>) -> bool,
) -> Option<Entry<'v>> {
    let (mut node, mut shift) = (slots(root), 0);
    while shift < BOTTOM {
        let (shape, branch) = (Shape::of(node), branch(hash, shift));
        if shape.used & branch == 0 {
            return None;
        }
        let child = node.at(shape.slot(branch));
        if shape.nodes & branch == 0 {
            return Some(entry(child)).filter(|entry| entry.hash == hash && test(entry.key));
        }
        (node, shift) = (slots(child), shift + BITS);
    }
    node.iter().skip(1).map(entry).find(|entry| test(entry.key))
}

/// A copy of `node` in which `added` takes the place of `removed` slots from `at` on.
#[inline(always)]
fn splice<'v>(
    cx: Cx<'v>,
    node: Slots<'v>,
    shape: Shape,
    (at, removed): (usize, usize),
    added: Option<Value<'v>>,
) -> Value<'v> {
    let count = usize::from(added.is_some());
    let copy = match count == removed {
        true => node.to_vector(cx).value(),
        false => cx.object(Kind::Vector, node.len() + count - removed, |index| {
            node.at(if index < at { index } else { index + removed - count })
        }),
    };
    slots(copy).set(cx, 0, shape.value());
    if let Some(added) = added {
        slots(copy).set(cx, at, added);
    }
    copy
}

/// The slot of the leaf whose key is `key` itself, in a node at the bottom.
fn colliding_slot<'v>(node: Slots<'v>, key: Value<'v>) -> Option<usize> {
    (1..node.len()).find(|&slot| entry(node.at(slot)).key == key)
}

/// Adds `leaf`, in place of the one whose key is `old` if there is such a key.
pub(super) fn insert<'v>(
    cx: Cx<'v>,
    node: Value<'v>,
    shift: u32,
    leaf: Value<'v>,
    old: Option<Value<'v>>,
) -> Value<'v> {
    let node = slots(node);
    let mut shape = Shape::of(node);
    shape.len += usize::from(old.is_none());
    if shift == BOTTOM {
        let place = old.and_then(|key| colliding_slot(node, key)).map_or((1, 0), |at| (at, 1));
        return splice(cx, node, shape, place, Some(leaf));
    }
    let branch = branch(entry(leaf).hash, shift);
    let at = shape.slot(branch);
    if shape.used & branch == 0 {
        shape.used |= branch;
        return splice(cx, node, shape, (at, 0), Some(leaf));
    }
    let below = |node, leaf| insert(cx, node, shift + BITS, leaf, old);
    let child = match old {
        _ if shape.nodes & branch != 0 => below(node.at(at), leaf),
        Some(_) => leaf,
        None => {
            shape.nodes |= branch;
            below(below(empty(cx), node.at(at)), leaf)
        }
    };
    splice(cx, node, shape, (at, 1), Some(child))
}

/// Removes an entry that [`find`] gave.
pub(super) fn remove<'v>(cx: Cx<'v>, node: Value<'v>, shift: u32, old: Entry<'v>) -> Value<'v> {
    let node = slots(node);
    let mut shape = Shape::of(node);
    shape.len -= 1;
    if shift == BOTTOM {
        let at = colliding_slot(node, old.key).expect("the entry is in the trie");
        return splice(cx, node, shape, (at, 1), None);
    }
    let branch = branch(old.hash, shift);
    let at = shape.slot(branch);
    if shape.nodes & branch == 0 {
        shape.used &= !branch;
        return splice(cx, node, shape, (at, 1), None);
    }
    let mut child = remove(cx, node.at(at), shift + BITS, old);
    if len(child) == 1 {
        shape.nodes &= !branch;
        child = slots(child).at(1);
    }
    splice(cx, node, shape, (at, 1), Some(child))
}

/// The branches of `node` that are nodes, or else those that are leaves.
fn branches(node: Value<'_>, nodes: bool) -> impl DoubleEndedIterator<Item = Value<'_>> {
    let node = slots(node);
    let shape = Shape::of(node);
    let (mut rest, mut node_slots) = (shape.nodes, 0_u32);
    while rest != 0 {
        node_slots |= 1 << shape.slot(1 << rest.trailing_zeros());
        rest &= rest - 1;
    }
    let is_node = move |slot: usize| slot < 32 && node_slots >> slot & 1 == 1;
    (1..node.len()).filter(move |&slot| is_node(slot) == nodes).map(move |slot| node.at(slot))
}

/// Where the leaves of a node come among its other branches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    LeavesFirst,
    LeavesLast,
}

pub(super) fn entries(root: Value<'_>, order: Order) -> Vec<Entry<'_>> {
    fn gather<'v>(node: Value<'v>, order: Order, out: &mut Vec<Entry<'v>>) {
        if order == Order::LeavesFirst {
            out.extend(branches(node, false).map(entry));
        }
        branches(node, true).for_each(|child| gather(child, order, out));
        if order == Order::LeavesLast {
            out.extend(branches(node, false).map(entry));
        }
    }
    let mut out = Vec::with_capacity(len(root));
    gather(root, order, &mut out);
    out
}

/// The entry at `index`, leaves first.
pub(super) fn nth(node: Value<'_>, mut index: usize) -> Option<Entry<'_>> {
    if let Some(leaf) = branches(node, false).nth(index) {
        return Some(entry(leaf));
    }
    index -= branches(node, false).count();
    for child in branches(node, true) {
        match index.checked_sub(len(child)) {
            Some(rest) => index = rest,
            None => return nth(child, index),
        }
    }
    None
}

/// A cursor is a list of what is yet to be visited: leaves, and nodes in boxes. It starts
/// with a leaf.
pub(super) fn cursor_after<'v>(
    cx: Cx<'v>,
    root: Value<'v>,
    cursor: Option<Value<'v>>,
) -> Option<Value<'v>> {
    let open = |node, rest| {
        let nodes = branches(node, true).map(|child| cx.boxed(child).value());
        cx.list_onto(branches(node, false).chain(nodes), rest)
    };
    let mut rest = match cursor {
        Some(cursor) => cursor.as_pair()?.cdr(),
        None => open(root, Value::NULL),
    };
    loop {
        let next = rest.as_pair()?;
        let Some(node) = next.car().as_box() else { return Some(rest) };
        rest = open(node.get(), next.cdr());
    }
}

pub(super) fn at_cursor(cursor: Value<'_>) -> Option<Entry<'_>> {
    Some(entry(cursor.as_pair()?.car()))
}

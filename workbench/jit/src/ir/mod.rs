//! The graph that every pass works on: blocks of nodes in SSA form, with block parameters.
//!
//! Most nodes are *placed* in a block. Constants, tests, boxed numbers and frames *float*: they
//! are computed wherever they are used, and cost nothing where they are not.
//!
//! A guard does not say where to resume. It goes back to the last `Checkpoint` on its path, and
//! the interpreter does again whatever lay between. So a checkpoint follows each side effect,
//! and opens each block at which paths with different checkpoints meet.

mod flow;
mod fold;
mod op;
mod print;

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wb_runtime::tier::{Cause, Kinds, Reg, Word};

pub use flow::Flow;
pub use op::*;

/// Names a node, and the value that it gives.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

/// Names a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block(u32);

pub type Args = SmallVec<[Id; 4]>;

#[derive(Clone)]
pub struct Node {
    pub op: Op,
    pub args: Args,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    /// A tagged value of one of these kinds.
    Value(Kinds),
    /// An integer or an address.
    Raw,
    /// An unboxed float.
    Float,
    /// Not a value.
    None,
}

#[derive(Default)]
pub struct Body {
    pub params: Vec<Id>,
    /// The last is a terminator.
    pub nodes: Vec<Id>,
    /// Whether it seldom runs.
    pub is_cold: bool,
    /// At the head of a loop, what to blame if a guard that is moved out of it fails. `None`
    /// if one has, or if this is no loop. One block leads into a loop.
    pub hoisting: Option<Cause>,
}

/// What a `Frame` node says besides its values.
pub struct FrameShape {
    pub op: *const wb_runtime::tier::Op,
    pub position: usize,
    pub registers: Vec<Reg>,
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    blocks: Vec<Body>,
    pub frames: Vec<FrameShape>,
    constants: FxHashMap<Op, Id>,
    /// For each node, the one that has replaced it, or itself.
    replacements: Vec<Id>,
}

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Block {
    pub const ENTRY: Block = Block(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Type {
    pub const FIXNUM: Type = Type::Value(Kinds::FIXNUM);
    pub const ANY: Type = Type::Value(Kinds::ANY);
}

impl Graph {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub fn new_block(&mut self) -> Block {
        self.blocks.push(Body::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// A node that is in no block yet.
    pub fn add(&mut self, op: Op, args: &[Id], ty: Type) -> Id {
        let id = Id(self.nodes.len() as u32);
        self.nodes.push(Node { op, args: args.into(), ty });
        self.replacements.push(id);
        id
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Id {
        let param = self.add(Op::Param, &[], ty);
        self[block].params.push(param);
        param
    }

    /// Puts a node just before the terminator of `block`.
    pub fn insert(&mut self, block: Block, id: Id) {
        let nodes = &mut self[block].nodes;
        nodes.insert(nodes.len() - 1, id);
    }

    pub fn terminator(&self, block: Block) -> Id {
        *self[block].nodes.last().expect("a block has a terminator")
    }

    /// The one node for a constant.
    pub fn constant(&mut self, op: Op, ty: Type) -> Id {
        self.constants.get(&op).copied().unwrap_or_else(|| {
            let id = self.add(op, &[], ty);
            self.constants.insert(op, id);
            id
        })
    }

    /// A fixnum, an immediate or a raw integer.
    pub fn word(&mut self, word: Word) -> Id {
        let ty = match word & 7 {
            0 | 6 => Type::Value(Kinds::of_immediate(word)),
            _ => Type::Raw,
        };
        self.constant(Op::Word(word), ty)
    }

    pub fn as_word(&self, id: Id) -> Option<i64> {
        if let Op::Word(word) = self[id].op { Some(word as i64) } else { None }
    }

    /// What a value may be, wherever it is used.
    pub fn kinds(&self, id: Id) -> Kinds {
        if let Type::Value(kinds) = self[id].ty { kinds } else { Kinds::ANY }
    }

    /// Has every use of `old` mean `new`, once its arguments are resolved.
    pub fn replace(&mut self, old: Id, new: Id) {
        self.replacements[old.index()] = new;
    }

    /// What has replaced a node, in the end.
    pub fn resolve(&self, mut id: Id) -> Id {
        while self.replacements[id.index()] != id {
            id = self.replacements[id.index()];
        }
        id
    }

    /// Carries out the replacements.
    pub fn resolve_all(&mut self) {
        for index in 0..self.nodes.len() {
            let mut args = std::mem::take(&mut self.nodes[index].args);
            args.iter_mut().for_each(|arg| *arg = self.resolve(*arg));
            self.nodes[index].args = args;
        }
    }
}

impl Index<Id> for Graph {
    type Output = Node;
    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

impl IndexMut<Id> for Graph {
    fn index_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id.index()]
    }
}

impl Index<Block> for Graph {
    type Output = Body;
    fn index(&self, block: Block) -> &Body {
        &self.blocks[block.index()]
    }
}

impl IndexMut<Block> for Graph {
    fn index_mut(&mut self, block: Block) -> &mut Body {
        &mut self.blocks[block.index()]
    }
}

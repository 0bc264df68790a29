//! Jump tables, for trees of branches that compare one word with constants.
//!
//! The table is put before the tree, which still deals with every word outside it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as cl, InstBuilder, types};

use super::Lowerer;
use crate::ir::{Block, Graph, Id, IntOp, Op, Order};

const FEWEST_CASES: usize = 6;
const MOST_ENTRIES: i64 = 512;

/// A branch on whether `subject` is in this order with a constant.
struct Fork {
    subject: Id,
    order: Order,
    constant: i64,
    sides: [Block; 2],
}

fn fork(graph: &Graph, branch: Id) -> Option<Fork> {
    let Op::Branch(yes, no) = graph[branch].op else { return None };
    let test = &graph[graph[branch].args[0]];
    let Op::Compare(order @ (Order::Equal | Order::Less)) = test.op else { return None };
    Some(Fork {
        subject: test.args[0],
        order,
        constant: graph.as_word(test.args[1])?,
        sides: [yes, no],
    })
}

/// The fork on `subject` that is all that `block` holds.
fn only_fork(graph: &Graph, block: Block, subject: Id) -> Option<Fork> {
    let [branch] = graph[block].nodes[..] else { return None };
    fork(graph, branch).filter(|fork| fork.subject == subject)
}

impl Lowerer<'_> {
    /// Jumps straight to the leaves of the tree that `branch` is the root of, if that is worthwhile.
    pub(super) fn jump_table(&mut self, branch: Id) -> Option<()> {
        let graph = self.graph;
        let root = fork(graph, branch)?;
        let is_inner = |&before: &Block| {
            fork(graph, graph.terminator(before)).is_some_and(|it| it.subject == root.subject)
        };
        if graph[self.here].nodes.len() == 1
            && self.flow.predecessors(self.here).iter().any(is_inner)
        {
            return None;
        }
        let (mut constants, mut work) = (vec![root.constant], root.sides.to_vec());
        while let Some(block) = work.pop() {
            if let Some(fork) = only_fork(graph, block, root.subject) {
                constants.push(fork.constant);
                work.extend(fork.sides);
            }
        }
        let (low, high) = (*constants.iter().min()?, *constants.iter().max()?);
        let shift = constants.iter().map(|it| it.wrapping_sub(low).trailing_zeros()).min()?;
        let count = high.checked_sub(low)?.checked_shr(shift)?.checked_add(1)?;
        if constants.len() < FEWEST_CASES || count > MOST_ENTRIES {
            return None;
        }

        let subject = self.value(root.subject);
        let distance = self.out.with(IntOp::Subtract, subject, low);
        // A word between two entries becomes huge.
        let shift_count = self.out.word(shift);
        let index = self.out.cursor().ins().rotr(distance, shift_count);
        let (is_within, tree) =
            (self.out.compare_to(IntCC::UnsignedLessThan, index, count), self.out.new_block());
        self.out.leave_if(is_within, false, tree);
        let mut call = |block| self.out.function.dfg.block_call(block, &[]);
        let entries = (0..count).map(|index| leaf(graph, &root, low + (index << shift)));
        let entries: Vec<_> = entries.map(|leaf| call(self.blocks[leaf.index()])).collect();
        let table = cl::JumpTableData::new(call(tree), &entries);
        let table = self.out.function.create_jump_table(table);
        let index = self.out.cursor().ins().ireduce(types::I32, index);
        self.out.cursor().ins().br_table(index, table);
        self.out.switch_to(tree);
        Some(())
    }
}

/// The block that a word reaches.
fn leaf(graph: &Graph, root: &Fork, word: i64) -> Block {
    let side = |fork: &Fork| {
        let holds =
            if fork.order == Order::Equal { word == fork.constant } else { word < fork.constant };
        fork.sides[usize::from(!holds)]
    };
    let mut block = side(root);
    while let Some(fork) = only_fork(graph, block, root.subject) {
        block = side(&fork);
    }
    block
}

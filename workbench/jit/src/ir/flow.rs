//! The order of a graph's blocks, their predecessors and their dominators.

use rustc_hash::FxHashSet;

use super::{Block, Graph};

/// A picture of the blocks that can be reached. Every loop is entered only at its head.
pub struct Flow {
    /// In reverse postorder: a block comes after all that lead to it, but for the ends of its loop.
    pub order: Vec<Block>,
    ranks: Vec<u32>,
    predecessors: Vec<Vec<Block>>,
    dominators: Vec<Block>,
    /// For each block, the numbers of those that it dominates, in a walk of the dominator tree.
    spans: Vec<(u32, u32)>,
}

impl Flow {
    pub fn new(graph: &Graph) -> Flow {
        let count = graph.block_count();
        let successors = |block| graph[graph.terminator(block)].op.successors();
        let mut flow = Flow {
            order: Vec::new(),
            ranks: vec![u32::MAX; count],
            predecessors: vec![Vec::new(); count],
            dominators: vec![Block::ENTRY; count],
            spans: vec![(0, 1); count],
        };
        let mut path = vec![(Block::ENTRY, successors(Block::ENTRY))];
        while let Some((block, rest)) = path.last_mut() {
            let Some(next) = rest.next_back() else {
                flow.order.extend(path.pop().map(|it| it.0));
                continue;
            };
            flow.predecessors[next.index()].push(*block);
            if flow.predecessors[next.index()].len() == 1 {
                path.push((next, successors(next)));
            }
        }
        flow.order.reverse();
        (0..).zip(&flow.order).for_each(|(rank, block)| flow.ranks[block.index()] = rank);
        flow.find_dominators();
        flow
    }

    fn find_dominators(&mut self) {
        for index in 1..self.order.len() {
            let block = self.order[index];
            let common = self.entrances(block).reduce(|mut a, mut b| {
                while a != b {
                    let later = if self.rank(a) > self.rank(b) { &mut a } else { &mut b };
                    *later = self.dominator(*later);
                }
                a
            });
            self.dominators[block.index()] = common.expect("something leads to a block");
        }
        let mut sizes = vec![1; self.spans.len()];
        for &block in self.order[1..].iter().rev() {
            sizes[self.dominator(block).index()] += sizes[block.index()];
        }
        for &block in &self.order[1..] {
            let parent = self.dominators[block.index()].index();
            let start = self.spans[parent].1;
            self.spans[parent].1 += sizes[block.index()];
            self.spans[block.index()] = (start, start + 1);
        }
        for (span, size) in self.spans.iter_mut().zip(sizes) {
            span.1 = span.0 + size;
        }
    }

    fn rank(&self, block: Block) -> u32 {
        self.ranks[block.index()]
    }

    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block.index()]
    }

    /// The predecessors that are not in a loop that `block` heads.
    pub fn entrances(&self, block: Block) -> impl Iterator<Item = Block> {
        self.predecessors(block).iter().copied().filter(move |&it| self.rank(it) < self.rank(block))
    }

    /// The other predecessors.
    pub fn loop_ends(&self, block: Block) -> impl Iterator<Item = Block> {
        self.predecessors(block)
            .iter()
            .copied()
            .filter(move |&it| self.rank(it) >= self.rank(block))
    }

    /// The block that leads into the loop that `block` heads, if it heads one.
    pub fn preheader(&self, block: Block) -> Option<Block> {
        self.loop_ends(block).next().and(self.entrances(block).next())
    }

    /// The blocks of the loop that `head` heads.
    pub fn loop_blocks(&self, head: Block) -> FxHashSet<Block> {
        let mut blocks = FxHashSet::from_iter([head]);
        let mut work: Vec<_> = self.loop_ends(head).collect();
        while let Some(block) = work.pop() {
            if blocks.insert(block) {
                work.extend(self.predecessors(block));
            }
        }
        blocks
    }

    /// The last block that every path to this one passes through.
    pub fn dominator(&self, block: Block) -> Block {
        self.dominators[block.index()]
    }

    /// Whether every path to `b` passes through `a`, or they are the same.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (start, end) = self.spans[a.index()];
        (start..end).contains(&self.spans[b.index()].0)
    }
}

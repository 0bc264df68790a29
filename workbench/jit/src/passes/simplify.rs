//! Drops what is known already: repeated computations and loads, and tests whose result follows
//! from those before them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wb_runtime::Value;
use wb_runtime::tier::Kinds;

use super::facts::{Fact, Facts, range_of};
use super::memory::{Effects, Memory};
use crate::ir::{Access, Args, Block, Flow, Graph, Id, IntOp, Op, Region, Type};

struct Simplifier<'a> {
    graph: &'a mut Graph,
    flow: &'a Flow,
    facts: Facts<'a>,
    memory: Memory,
    /// Each pure node, with its block.
    computed: FxHashMap<(Op, Args), Placements>,
    /// For each block that is still reached, what is known of its arguments and of memory.
    arrivals: FxHashMap<Block, (Vec<Fact>, Memory)>,
    settled: &'a LoopFacts,
}

type Placements = SmallVec<[(Block, Id); 1]>;

/// What holds of the parameters of loops. A run finds this only after it has passed their heads.
pub type LoopFacts = FxHashMap<Id, Fact>;

pub fn run(graph: &mut Graph, settled: &LoopFacts) -> LoopFacts {
    let flow = &Flow::new(graph);
    let arrivals = FxHashMap::from_iter([(Block::ENTRY, Default::default())]);
    let (facts, memory, computed) = (Facts::new(flow), Memory::default(), FxHashMap::default());
    let mut simplifier = Simplifier { graph, flow, facts, memory, computed, arrivals, settled };
    flow.order.iter().for_each(|&block| simplifier.block(block));
    let heads = simplifier.arrivals.into_iter();
    let facts = heads
        .flat_map(|(head, (facts, _))| graph[head].params.iter().copied().zip(facts))
        .collect();
    graph.resolve_all();
    facts
}

impl Simplifier<'_> {
    fn block(&mut self, block: Block) {
        let Some((arguments, memory)) = self.arrivals.remove(&block) else { return };
        self.facts.here = block;
        self.memory = memory;
        if self.flow.preheader(block).is_some() {
            self.memory.retain_spared(&Effects::of(self.graph, &self.flow.loop_blocks(block)));
            for &param in &self.graph[block].params {
                self.settled
                    .get(&param)
                    .into_iter()
                    .for_each(|&fact| self.facts.add(block, param, fact));
            }
            self.arrivals.insert(block, (arguments, Memory::default()));
        } else {
            let params = self.graph[block].params.iter();
            params.zip(arguments).for_each(|(&param, fact)| self.facts.add(block, param, fact));
        }
        for id in std::mem::take(&mut self.graph[block].nodes) {
            self.resolve_args(id);
            if let Some(other) = self.equivalent(id) {
                self.graph.replace(id, other);
            } else if self.rewrite(id) {
                self.graph[block].nodes.push(id);
                self.facts.define(self.graph, id);
                self.memory.apply(self.graph, id);
                self.graph[id].op.successors().for_each(|next| self.arrive(id, next));
                if let Op::Exit(_) = self.graph[id].op {
                    break;
                }
            }
        }
    }

    fn resolve_args(&mut self, id: Id) {
        for index in 0..self.graph[id].args.len() {
            self.graph[id].args[index] = self.canonical(self.graph[id].args[index]);
        }
    }

    /// The node that stands for `id`. Floating nodes that are alike become one, so that what is
    /// learnt of a test holds for its copies. A frame is left to be resolved at the end.
    fn canonical(&mut self, id: Id) -> Id {
        let id = self.graph.resolve(id);
        let op = self.graph[id].op;
        if !op.floats() || self.graph[id].args.is_empty() || matches!(op, Op::Frame(_) | Op::Box) {
            return id;
        }
        self.resolve_args(id);
        let known =
            (op == Op::Truth).then(|| self.facts.decide(self.graph, self.graph[id].args[0]));
        if let Some(truth) = known.flatten() {
            return self.graph.word(Value::from(truth).word());
        }
        let alike = self.computed.entry((op, self.graph[id].args.clone())).or_default();
        if alike.is_empty() {
            alike.push((Block::ENTRY, id));
        }
        alike[0].1
    }

    /// An earlier node that gives the same value.
    fn equivalent(&mut self, id: Id) -> Option<Id> {
        let (op, args) = (self.graph[id].op, self.graph[id].args.clone());
        if let Op::Load(access) = op
            && access.region != Region::Fixed
        {
            let found = self.memory.find(args[0], access)?;
            // A new object stands for its own header.
            let as_made = Op::Load(Access { region: Region::Fixed, ..access });
            return if access == Access::STATE {
                self.graph.fold(as_made, &[found]).or(Some(found))
            } else {
                Some(found)
            };
        }
        if !op.is_pure() {
            return None;
        }
        self.graph.fold(op, &args).or_else(|| self.by_facts(op, &args)).or_else(|| {
            let here = self.facts.here;
            let alike = self.computed.entry((op, args)).or_default();
            let earlier = alike.iter().find(|it| self.flow.dominates(it.0, here)).map(|it| it.1);
            match earlier {
                // The same word may have been computed as a raw integer.
                Some(earlier) if self.graph[earlier].ty == Type::Raw => {
                    self.graph[earlier].ty = self.graph[id].ty
                }
                Some(_) => {}
                None => alike.push((here, id)),
            }
            earlier
        })
    }

    fn by_facts(&mut self, op: Op, args: &[Id]) -> Option<Id> {
        if op == Op::Select {
            return self
                .facts
                .decide(self.graph, args[0])
                .map(|truth| args[if truth { 1 } else { 2 }]);
        }
        // A shift undoes the opposite one, if that lost nothing.
        let (Op::Int(outer), Op::Int(inner)) = (op, self.graph[args[0]].op) else { return None };
        let [value, count] =
            [0, 1].map(|index| self.graph.resolve(self.graph[args[0]].args[index]));
        let fact = |id| self.facts.of(self.graph, id);
        let is_undone = count == args[1]
            && match (inner, outer) {
                (IntOp::ShiftLeft, IntOp::ShiftRight) => {
                    range_of(inner, fact(value).range, fact(count).range).is_some()
                }
                (IntOp::ShiftRight, IntOp::ShiftLeft) => {
                    self.graph.as_word(count) == Some(3) && self.graph[value].ty == Type::FIXNUM
                }
                _ => false,
            };
        is_undone.then_some(value)
    }

    /// Makes a node cheaper if it can, and says whether it is still needed.
    fn rewrite(&mut self, id: Id) -> bool {
        let fact =
            |this: &Self, index: usize| this.facts.of(this.graph, this.graph[id].args[index]);
        self.graph[id].op = match self.graph[id].op {
            Op::Guard(..) | Op::Branch(..) => return self.rewrite_test(id),
            Op::Write(access) if fact(self, 1).kinds.within(Kinds::IMMEDIATE) => Op::Store(access),
            Op::Int(IntOp::Modulo) if fact(self, 0).range.0 >= 0 => Op::Int(IntOp::Remainder),
            op => op,
        };
        true
    }

    fn rewrite_test(&mut self, id: Id) -> bool {
        while let Some(opposite) = self.graph.negated(self.graph[id].args[0]) {
            self.graph[id].args[0] = opposite;
            self.graph[id].op = match self.graph[id].op {
                Op::Guard(sense, cause) => Op::Guard(!sense, cause),
                Op::Branch(yes, no) => Op::Branch(no, yes),
                op => op,
            };
        }
        let test = self.graph[id].args[0];
        match (self.graph[id].op, self.facts.decide(self.graph, test)) {
            (Op::Guard(sense, _), Some(truth)) if truth == sense => return false,
            (Op::Guard(_, cause), Some(_)) => self.turn_into(id, Op::Exit(cause)),
            (Op::Guard(sense, _), None) => {
                self.facts.learn(self.graph, self.facts.here, test, sense)
            }
            (Op::Branch(yes, no), Some(truth)) => {
                self.turn_into(id, Op::Jump(if truth { yes } else { no }))
            }
            (Op::Branch(yes, no), None) => {
                self.facts.learn(self.graph, yes, test, true);
                self.facts.learn(self.graph, no, test, false);
            }
            _ => {}
        }
        true
    }

    fn turn_into(&mut self, id: Id, op: Op) {
        self.graph[id].op = op;
        self.graph[id].args.clear();
    }

    /// Notes what `terminator` takes to the block `next`.
    fn arrive(&mut self, terminator: Id, next: Block) {
        let args = self.graph[terminator].args.iter().take(self.graph[next].params.len());
        let arguments: Vec<_> = args.map(|&arg| self.facts.of(self.graph, arg)).collect();
        match self.arrivals.get_mut(&next) {
            Some((known, memory)) => {
                known.iter_mut().zip(arguments).for_each(|(known, fact)| *known = known.or(fact));
                memory.retain_shared(&self.memory);
            }
            None => _ = self.arrivals.insert(next, (arguments, self.memory.clone())),
        }
    }
}

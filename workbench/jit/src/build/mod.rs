//! Turns bytecode into a graph, inlining as it goes.
//!
//! It follows the instructions in order with a node for each register ([`walk`]), and leaves out
//! what has never been seen to run. What it knows at this stage is what it can inline through: a
//! variable that has never changed is a constant, and so is what a constant closure has captured.

mod call;
mod emit;
mod inline;
mod instruction;
mod intrinsic;
mod outline;
mod walk;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use wb_runtime::tier::{self, ARGUMENTS, Addresses, CLOSURE, Entry, Kinds, Profile};
use wb_runtime::{Cx, Root, Value};

use crate::ir::{Access, Block, Graph, Id, Op, Region, Type};
pub use outline::Outlines;
use walk::{Activation, Wanted};

/// After this many versions of an entry, it is compiled with no guesses.
const MOST_GUESSING_VERSIONS: u32 = 8;
/// Code that would hand back to the interpreter after fewer instructions than this, on average,
/// is better left there.
const LEAST_RUN: u64 = 24;

struct Builder<'v> {
    cx: Cx<'v>,
    addresses: Addresses,
    graph: Graph,
    /// Where nodes go.
    block: Block,
    /// The procedure whose instructions are being followed.
    frame: Activation<'v>,
    /// Those that it is inlined in, outermost first.
    callers: Vec<&'v Profile>,
    may_guess: bool,
    /// The value of each constant node, and the reverse for those that have a root.
    values: FxHashMap<Id, Value<'v>>,
    rooted: FxHashMap<Value<'v>, Id>,
    roots: Vec<Root>,
    /// The code of the closures for which that is known.
    closures: FxHashMap<Id, &'v Profile>,
    outlines: Outlines,
    /// The instructions that are known to be hot: the clause, or the loop.
    purpose: RangeInclusive<usize>,
    /// How many observed instructions the graph covers, and how many of those it leaves to the interpreter.
    covered: u64,
    left: u64,
    has_calls: bool,
}

/// The graph for an entry, with the roots of its constants.
pub fn build<'v>(
    cx: Cx<'v>,
    entry: &'v Entry,
    outlines: &mut Outlines,
) -> Option<(Graph, Vec<Root>)> {
    let mut graph = Graph::default();
    let block = graph.new_block();
    let first =
        graph.add_param(block, entry.parameters.map_or(Type::Raw, |_| Type::Value(Kinds::CLOSURE)));
    let nothing = graph.word(Value::FALSE.word());
    let outline = outlines.get(entry).filter(|_| entry.parameters < Some(tier::MOST_ARGUMENTS))?;
    let last = entry.parameters.map_or_else(|| outline.last_of_loop(entry.start), |_| usize::MAX);
    let mut builder = Builder {
        cx,
        addresses: cx.addresses(),
        graph,
        block,
        frame: Activation::new(entry, outline, nothing, Wanted::Unknown),
        callers: Vec::new(),
        may_guess: entry.versions() < MOST_GUESSING_VERSIONS,
        values: FxHashMap::default(),
        rooted: FxHashMap::default(),
        roots: Vec::new(),
        closures: FxHashMap::default(),
        outlines: std::mem::take(outlines),
        purpose: entry.start..=last,
        covered: 0,
        left: 0,
        has_calls: false,
    };
    match entry.parameters {
        Some(count) => builder.take_parameters(first, count),
        None => builder.take_frame(first),
    }
    builder.closures.insert(builder.get(CLOSURE), entry.profile());
    builder.checkpoint(entry.start);
    let after_checkpoint = builder.graph[block].nodes.len();
    builder.walk();
    *outlines = builder.outlines;
    let Builder { mut graph, roots, covered, left, has_calls, may_guess, .. } = builder;
    if has_calls {
        let poll = graph.add(Op::Poll, &[], Type::None);
        graph[block].nodes.insert(after_checkpoint, poll);
    }
    let is_worthwhile = covered >= left * LEAST_RUN || !may_guess;
    is_worthwhile.then_some((graph, roots))
}

impl Builder<'_> {
    fn take_parameters(&mut self, closure: Id, count: usize) {
        self.set(CLOSURE, closure);
        for register in (ARGUMENTS..).take(count) {
            let parameter = self.graph.add_param(self.block, Type::ANY);
            self.set(register, parameter);
        }
    }

    /// Loads the live registers of a loop that the interpreter was running.
    fn take_frame(&mut self, frame: Id) {
        let (outline, at) = (self.frame.outline.clone(), self.frame.at);
        for register in outline.live_registers(at) {
            let value =
                self.load(frame, Access::word(0, register as usize, Region::Fixed), Type::ANY);
            self.set(register, value);
            if let Some(slot) = outline.content_slot(at, register) {
                self.frame.slots[slot] = self.load(value, instruction::CELL, Type::ANY);
            }
        }
    }
}

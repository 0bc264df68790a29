//! Moves out of a loop the guards, loads and pure nodes that are the same on every turn.
//!
//! Only what each full turn runs is moved. A guard may then fail for a loop that would have ended
//! at once, and if one does, that loop is compiled again without this.

use rustc_hash::FxHashSet;

use super::memory::Effects;
use crate::ir::{Block, Flow, Graph, Id, IntOp, Op};

pub fn invariants(graph: &mut Graph) {
    let flow = Flow::new(graph);
    for &head in flow.order.iter().rev() {
        let (Some(cause), Some(preheader)) = (graph[head].hoisting, flow.preheader(head)) else {
            continue;
        };
        let blocks = flow.loop_blocks(head);
        let effects = Effects::of(graph, &blocks);
        let placed = blocks.iter().flat_map(|&it| graph[it].params.iter().chain(&graph[it].nodes));
        let mut varying: FxHashSet<Id> = placed.copied().collect();
        let on_every_turn = |&&block: &&Block| {
            blocks.contains(&block) && flow.loop_ends(head).all(|end| flow.dominates(block, end))
        };
        // A branch stays behind, and what follows it may be safe only because of it.
        let mut has_branched = false;
        for &block in flow.order.iter().filter(on_every_turn) {
            let nodes = std::mem::take(&mut graph[block].nodes);
            for id in nodes {
                let is_fixed = graph[id].args.iter().all(|&arg| is_invariant(graph, &varying, arg));
                let base = graph[id].args.first().copied();
                let can_move = match &mut graph[id].op {
                    Op::Branch(..) => {
                        has_branched |= is_fixed;
                        false
                    }
                    Op::Int(IntOp::Quotient | IntOp::Remainder | IntOp::Modulo) => false,
                    Op::Guard(_, blamed) if is_fixed && !has_branched => {
                        *blamed = cause;
                        true
                    }
                    Op::Load(access) => {
                        !has_branched && base.is_some_and(|it| effects.spare(it, *access))
                    }
                    op => op.is_pure() && !has_branched,
                };
                if is_fixed && can_move {
                    varying.remove(&id);
                    graph.insert(preheader, id);
                } else {
                    graph[block].nodes.push(id);
                }
            }
        }
    }
}

fn is_invariant(graph: &Graph, varying: &FxHashSet<Id>, id: Id) -> bool {
    match graph[id].op {
        Op::Frame(_) => false,
        op if op.floats() => graph[id].args.iter().all(|&arg| is_invariant(graph, varying, arg)),
        _ => !varying.contains(&id),
    }
}

//! Removes what nothing needs.
//!
//! This is also the escape analysis. An object that only frames hold is taken out of its block,
//! and is made only if those frames are rebuilt.

use wb_runtime::tier::Kinds;

use super::params;
use crate::ir::{Block, Flow, Graph, Id, Op};

/// The largest tree of objects to put off making. Each exit describes all of it.
const MOST_DESCRIBED: usize = 16;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Need {
    None,
    /// Only to rebuild frames.
    Described,
    Computed,
}

struct Marker<'a> {
    graph: &'a Graph,
    flow: &'a Flow,
    needs: Vec<Need>,
    /// For each new object, the number of new objects in it.
    weights: Vec<usize>,
    /// The checkpoint in force at each placed node.
    checkpoints: Vec<Option<Id>>,
    /// The block and the index of each parameter.
    homes: Vec<Option<(Block, usize)>>,
    /// Each node to mark, with the checkpoint at the place that needs it.
    work: Vec<(Id, Need, Option<Id>)>,
}

pub fn run(graph: &mut Graph) {
    let flow = &Flow::new(graph);
    let count = graph.node_count();
    let (needs, checkpoints, homes) =
        (vec![Need::None; count], vec![None; count], vec![None; count]);
    let mut marker = Marker {
        graph,
        flow,
        needs,
        weights: vec![0; count],
        checkpoints,
        homes,
        work: Vec::new(),
    };
    marker.survey();
    while let Some((id, need, checkpoint)) = marker.work.pop() {
        marker.mark(id, need, checkpoint);
    }
    let needs = marker.needs;
    for &block in &flow.order {
        graph[block].nodes.retain(|id| needs[id.index()] == Need::Computed);
        for index in (0..graph[block].params.len()).rev() {
            if block != Block::ENTRY && needs[graph[block].params[index].index()] == Need::None {
                params::remove(graph, flow, block, index);
            }
        }
    }
}

impl Marker<'_> {
    fn survey(&mut self) {
        let graph = self.graph;
        for &block in &self.flow.order {
            let mut checkpoint =
                self.checkpoints[graph.terminator(self.flow.dominator(block)).index()];
            for (index, param) in graph[block].params.iter().enumerate() {
                self.homes[param.index()] = Some((block, index));
            }
            for &id in &graph[block].nodes {
                if graph[id].op == Op::Checkpoint {
                    checkpoint = Some(id);
                }
                self.checkpoints[id.index()] = checkpoint;
                if let Op::Allocate(_) = graph[id].op {
                    let within = graph[id].args.iter().map(|it| self.weights[it.index()]);
                    self.weights[id.index()] = within.fold(1, usize::saturating_add);
                }
                if !graph[id].op.is_optional() {
                    self.work.push((id, Need::Computed, checkpoint));
                }
            }
        }
    }

    fn mark(&mut self, id: Id, need: Need, checkpoint: Option<Id>) {
        let graph = self.graph;
        let op = graph[id].op;
        let can_wait = matches!(op, Op::Allocate(_) | Op::Box | Op::Integer)
            // A checkpoint's own box must wait: the one before it may precede a side effect.
            && (self.weights[id.index()] <= MOST_DESCRIBED || graph.kinds(id) == Kinds::BOX);
        let need = if can_wait { need } else { Need::Computed };
        let checkpoint = if op.floats() { checkpoint } else { self.checkpoints[id.index()] };
        // A floating node may allocate wherever it is used.
        let is_new = self.needs[id.index()] < need;
        if !is_new && (!op.floats() || matches!(op, Op::Frame(_))) {
            return;
        }
        if is_new {
            self.needs[id.index()] = need;
        }
        let may_unwind = match op {
            Op::Allocate(_) | Op::Box => need == Need::Computed,
            _ => matches!(op, Op::Guard(..) | Op::Exit(_) | Op::Poll),
        };
        self.work.extend(checkpoint.filter(|_| may_unwind).map(|it| (it, Need::Computed, None)));
        if let Some((block, index)) = self.homes[id.index()] {
            for &from in self.flow.predecessors(block) {
                let jump = graph.terminator(from);
                self.work.push((
                    graph[jump].args[index],
                    Need::Computed,
                    self.checkpoints[jump.index()],
                ));
            }
        }
        let need = match op {
            Op::Jump(_) => return,
            Op::Frame(_) => Need::Described,
            Op::Allocate(_) => need,
            _ => Need::Computed,
        };
        self.work.extend(graph[id].args.iter().map(|&arg| (arg, need, checkpoint)));
    }
}

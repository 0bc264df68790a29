//! Removes the block parameters that always get the same value.

use crate::ir::{Block, Flow, Graph, Id};

pub fn prune(graph: &mut Graph) {
    let flow = Flow::new(graph);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &flow.order[1..] {
            for index in (0..graph[block].params.len()).rev() {
                let param = graph[block].params[index];
                let mut others = inputs(graph, &flow, block, index).filter(|&input| input != param);
                if let Some(only) = others.next().filter(move |&first| others.all(|it| it == first))
                {
                    graph.replace(param, only);
                    remove(graph, &flow, block, index);
                    changed = true;
                }
            }
        }
    }
    graph.resolve_all();
}

/// What each predecessor passes for a parameter.
pub fn inputs(graph: &Graph, flow: &Flow, block: Block, index: usize) -> impl Iterator<Item = Id> {
    flow.predecessors(block).iter().map(move |&from| input(graph, from, index))
}

pub fn input(graph: &Graph, from: Block, index: usize) -> Id {
    graph.resolve(graph[graph.terminator(from)].args[index])
}

pub fn remove(graph: &mut Graph, flow: &Flow, block: Block, index: usize) {
    graph[block].params.remove(index);
    for &from in flow.predecessors(block) {
        let jump = graph.terminator(from);
        graph[jump].args.remove(index);
    }
}

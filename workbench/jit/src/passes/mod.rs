//! The optimiser. Each pass is one idea, and leaves a valid graph.

mod facts;
mod hasten;
mod hoist;
mod kinds;
mod memory;
mod params;
mod simplify;
mod sweep;
mod unbox;

use crate::ir::Graph;

pub fn optimise(graph: &mut Graph) {
    params::prune(graph);
    kinds::infer(graph);
    unbox::floats(graph);
    // This relies on each load still having its own guards before it.
    hoist::invariants(graph);
    let loop_facts = simplify::run(graph, &Default::default());
    params::prune(graph);
    hasten::guards(graph);
    simplify::run(graph, &loop_facts);
    sweep::run(graph);
}

//! Passes floats between blocks without their boxes.
//!
//! A parameter that is always a float, and sometimes a new one, becomes a bare float with a
//! floating box. That box is then made only where a value is really needed.

use wb_runtime::tier::Kinds;

use super::params::{input, inputs};
use crate::ir::{Access, Flow, Graph, Op, Type};

pub fn floats(graph: &mut Graph) {
    let flow = Flow::new(graph);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &flow.order[1..] {
            for (index, param) in graph[block].params.clone().into_iter().enumerate() {
                if graph[param].ty != Type::Value(Kinds::FLOAT)
                    || !inputs(graph, &flow, block, index).any(|it| graph[it].op == Op::Box)
                {
                    continue;
                }
                let bare = graph.add(Op::Param, &[], Type::Float);
                let boxed = graph.add(Op::Box, &[bare], graph[param].ty);
                graph[block].params[index] = bare;
                graph.replace(param, boxed);
                for &from in flow.predecessors(block) {
                    let float = graph.add(
                        Op::Load(Access::FLOAT),
                        &[input(graph, from, index)],
                        Type::Float,
                    );
                    graph.insert(from, float);
                    let jump = graph.terminator(from);
                    graph[jump].args[index] = float;
                }
                changed = true;
            }
        }
    }
    graph.resolve_all();
}

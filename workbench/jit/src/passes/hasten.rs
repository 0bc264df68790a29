//! Moves each guard ahead of the arithmetic that it does not need, which then has its facts.
//!
//! In `items[at++]` the sum comes before the test of the bounds that shows it cannot overflow.

use crate::ir::{Flow, Graph, Id, Op};

/// How far one guard may move.
const REACH: usize = 12;

pub fn guards(graph: &mut Graph) {
    for block in Flow::new(graph).order {
        let mut nodes = std::mem::take(&mut graph[block].nodes);
        for at in 0..nodes.len() {
            let guard = nodes[at];
            if !matches!(graph[guard].op, Op::Guard(..)) {
                continue;
            }
            let may_pass = |&&earlier: &&Id| {
                matches!(graph[earlier].op, Op::Int(_)) && !uses(graph, guard, earlier)
            };
            let passed = nodes[..at].iter().rev().take(REACH).take_while(may_pass).count();
            nodes[at - passed..=at].rotate_right(1);
        }
        graph[block].nodes = nodes;
    }
}

fn uses(graph: &Graph, user: Id, value: Id) -> bool {
    graph[user]
        .args
        .iter()
        .any(|&arg| arg == value || graph[arg].op.floats() && uses(graph, arg, value))
}

//! Finds the kinds of block parameters.
//!
//! A loop variable that each turn makes a fixnum, or each turn a float, is taken to start as one
//! too. One guard before the loop then does for all those within it.

use rustc_hash::FxHashSet;
use wb_runtime::tier::Kinds;

use super::params::input;
use crate::ir::{Flow, Graph, Id, Op, Type};

pub fn infer(graph: &mut Graph) {
    let flow = Flow::new(graph);
    let mut guesses = Vec::new();
    for &block in &flow.order {
        if let (Some(cause), Some(preheader)) = (graph[block].hoisting, flow.preheader(block)) {
            let params = graph[block].params.iter().enumerate();
            guesses.extend(params.map(|(index, &param)| (param, preheader, index, cause)));
        }
    }
    loop {
        solve(graph, &flow, &guesses.iter().map(|guess| guess.0).collect());
        let count = guesses.len();
        guesses.retain(|&(param, preheader, index, _)| {
            let kinds = graph.kinds(param);
            matches!(kinds, Kinds::FIXNUM | Kinds::FLOAT)
                && kinds.meets(graph.kinds(input(graph, preheader, index)))
        });
        if guesses.len() == count {
            break;
        }
    }
    for (param, preheader, index, cause) in guesses {
        let test =
            graph.add(Op::Is(graph.kinds(param)), &[input(graph, preheader, index)], Type::None);
        let guard = graph.add(Op::Guard(true, cause), &[test], Type::None);
        graph.insert(preheader, guard);
    }
}

/// Gives each parameter the least kinds that hold its inputs, but for the first of a `guessed` one.
fn solve(graph: &mut Graph, flow: &Flow, guessed: &FxHashSet<Id>) {
    for &block in &flow.order[1..] {
        graph[block]
            .params
            .clone()
            .into_iter()
            .for_each(|it| graph[it].ty = Type::Value(Kinds::NONE));
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &flow.order[1..] {
            for (index, param) in graph[block].params.clone().into_iter().enumerate() {
                let entrances = flow.entrances(block).filter(|_| !guessed.contains(&param));
                let inputs =
                    entrances.chain(flow.loop_ends(block)).map(|it| input(graph, it, index));
                let kinds = inputs.fold(Kinds::NONE, |all, it| all | graph.kinds(it));
                changed |= std::mem::replace(&mut graph[param].ty, Type::Value(kinds))
                    != Type::Value(kinds);
            }
        }
    }
}

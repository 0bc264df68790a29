//! Decides what to inline, and does so.

use wb_runtime::Value;
use wb_runtime::tier::{ARGUMENTS, CLOSURE, Entry, Profile};

use super::Builder;
use super::walk::Activation;
use crate::ir::Id;

/// A clause of at most this many instructions costs no more than a call does.
const TINY: usize = 10;
/// The most for a clause in general, for one that calls itself, and for one that is given a
/// procedure, which inlining will then reach.
const SMALL: usize = 60;
const RECURSIVE: usize = 32;
const HIGHER_ORDER: usize = 120;
const MOST_DEPTH: usize = 10;
/// The size of graph past which only tiny clauses are inlined, and that past which none are.
const COMFORTABLE_NODES: usize = 1_600;
const MOST_NODES: usize = 6_000;

impl<'v> Builder<'v> {
    /// Whether to inline the call in hand, if it is to `callee`.
    pub(super) fn may_inline(&mut self, callee: &'v Profile, args: &[Id]) -> bool {
        let Some((entry, _)) = callee.clause(args.len()) else { return false };
        if callee.extent(entry.start).len() > 4 * HIGHER_ORDER
            || self.callers.len() >= MOST_DEPTH
            || self.graph.node_count() > MOST_NODES
        {
            return false;
        }
        let Some(outline) = self.outlines.get(entry) else { return false };
        let active = self.callers.iter().chain([&self.frame.profile]);
        let repeats = active.filter(|&&caller| std::ptr::eq(caller, callee)).count();
        let is_procedure = |arg: &Id| {
            self.closures.contains_key(arg)
                || self.values.get(arg).is_some_and(|it| it.is_procedure())
        };
        let is_observed = callee.feedback(entry.start).count > 0;
        let most = match repeats {
            2.. => 0,
            _ if self.graph[self.block].is_cold || self.graph.node_count() > COMFORTABLE_NODES => {
                TINY
            }
            _ if is_observed != self.frame.is_observed => TINY,
            1 if outline.loops.is_empty() => RECURSIVE,
            0 if args.iter().any(is_procedure) => HIGHER_ORDER,
            0 if outline.loops.is_empty() => SMALL,
            0 => SMALL / 3,
            _ => 0,
        };
        let is_compiled = |&at: &usize| !is_observed || callee.feedback(at).count > 0;
        callee.extent(entry.start).filter(is_compiled).count() <= most
    }

    pub(super) fn inline(
        &mut self,
        entry: &'v Entry,
        closure: Id,
        parameters: &[Id],
        is_traced: bool,
    ) {
        let outline = self.outlines.get(entry).expect("it may be inlined");
        let mut callee =
            Activation::new(entry, outline, self.constant(Value::FALSE), self.wanted());
        callee.caller = self.frame_during_call(is_traced);
        callee.slots[CLOSURE as usize] = closure;
        callee.slots[ARGUMENTS as usize..][..parameters.len()].copy_from_slice(parameters);

        // That the closure is of this code may be true only on this path.
        let known = self.closures.insert(closure, entry.profile());
        self.callers.push(self.frame.profile);
        let caller = std::mem::replace(&mut self.frame, callee);
        self.walk();
        let returns = std::mem::replace(&mut self.frame, caller).returns;
        self.callers.pop();
        if known.is_none() {
            self.closures.remove(&closure);
        }

        let next = self.frame.at + 1;
        if !self.op().falls_through() {
            return self.frame.returns.extend(returns);
        }
        for way_out in returns {
            (self.block, self.frame.is_dirty) = (way_out.block, way_out.is_dirty);
            if let [result] = way_out.values[..] {
                self.deliver(result);
            } else {
                let slots = self.frame.slots.clone();
                let registers = self.frame.profile.ops()[next].writes();
                registers
                    .zip(way_out.values)
                    .for_each(|(register, value)| self.set(register, value));
                self.go_to(next + 1);
                self.frame.slots = slots;
            }
        }
    }
}

//! What instructions have been seen to do.
//!
//! The interpreter records nothing as a rule. When code turns hot, and when native code guesses
//! wrong, it shows the next few thousand instructions to [`observe`], whichever code they are in.

use smallvec::SmallVec;

use super::{Kinds, Profile};
use crate::code::{Callee, Closure, Op, Operand};
use crate::machine::{Frame, running_closure};
use crate::value::structure::Operation;
use crate::{Cx, Root, Value};

/// How many different procedures a call may have before it is taken to call anything.
const MOST_TARGETS: usize = 3;

/// What is known of one instruction.
#[derive(Clone, Default)]
pub struct Feedback {
    /// How often it has been observed.
    pub count: u32,
    /// The kinds of its first two operands or arguments.
    pub operands: [Kinds; 2],
    /// How often a guess about it has made native code unwind.
    pub failures: u16,
    /// How often native code has wrongly taken it never to run.
    pub surprises: u16,
    /// What it has called from a register or a variable.
    pub targets: SmallVec<[Target; 1]>,
    /// Whether it has called others besides.
    pub is_varied: bool,
}

/// A procedure that a call has reached.
#[derive(Clone)]
pub enum Target {
    /// Any closure of this code.
    Closure(*const Profile),
    /// A primitive, or an operation on structures.
    Value(Root),
}

/// Records the instruction that is about to run, unless enough have been.
#[inline(never)]
pub fn observe(cx: Cx<'_>, frame: Frame, pc: *const Op) -> bool {
    let window = &cx.core.tier.window;
    let Some(left) = window.get().checked_sub(1) else { return false };
    window.set(left);
    // SAFETY: `pc` is about to run. A stub is in no code, and its frame has returned.
    if let Op::Stub(_) = unsafe { &*pc } {
        return true;
    }
    let profile = cx.profile(running_closure(frame));
    let at = profile.code().position(pc);
    let (op, feedback) = (&profile.ops()[at], &mut *profile.feedback_mut(at));
    feedback.count = feedback.count.saturating_add(1);
    let mut note = |index: usize, kinds| {
        if let Some(seen) = feedback.operands.get_mut(index) {
            *seen = *seen | kinds;
        }
    };
    if let Some(call) = op.as_call() {
        call.arguments().enumerate().for_each(|(at, it)| note(at, Kinds::of(frame.get(it))));
        match call.callee {
            Callee::Register(register) => feedback.add_target(cx, frame.get(register)),
            Callee::Global(global) => {
                // SAFETY: a variable lasts as long as the machine.
                let callee = cx.slot_value(unsafe { (*global).slot });
                callee.into_iter().for_each(|callee| feedback.add_target(cx, callee));
            }
            Callee::Primitive(_) => {}
        }
    } else if let Some(operation) = op.as_operation() {
        for (index, operand) in operation.operands.into_iter().enumerate() {
            match operand {
                Operand::Register(register) => note(index, Kinds::of(frame.get(register))),
                Operand::Word(word) => note(index, Kinds::of_immediate(word)),
            }
        }
    }
    true
}

impl Feedback {
    fn add_target<'v>(&mut self, cx: Cx<'v>, callee: Value<'v>) {
        let closure = Closure::of(callee);
        let is_it = |target: &Target| match target {
            Target::Closure(profile) => {
                closure.is_some_and(|it| it.code().tiering.profile.get() == *profile)
            }
            Target::Value(root) => root.get(cx) == callee,
        };
        if self.is_varied || self.targets.iter().any(is_it) {
            return;
        }
        let is_plain = callee.as_primitive().is_some() || Operation::of(callee).is_some();
        match closure {
            _ if self.targets.len() == MOST_TARGETS => self.is_varied = true,
            Some(closure) if closure.code().compiled.get().is_none() => {}
            Some(closure) => self.targets.push(Target::Closure(cx.profile(closure))),
            None if is_plain => self.targets.push(Target::Value(cx.root(callee))),
            None => self.is_varied = true,
        }
    }
}

//! Which registers may still be read, at each instruction.
//!
//! The collector clears the others, so that a variable which is no longer needed, such as the
//! head of a stream, keeps nothing alive. Registers past the first 64 are never cleared.

use super::{ARGUMENTS, Binary, Branch, CLOSURE, Early, Op, Reg, Source, Unary, Update};

/// A bit for each of the first 64 registers.
pub(crate) type Registers = u64;

fn one(register: Reg) -> Registers {
    1_u64.checked_shl(register).unwrap_or(0)
}

fn run(first: Reg, count: u32) -> Registers {
    one(first.saturating_add(count)).wrapping_sub(one(first))
}

/// The live registers before each of `ops`.
pub(super) fn analyse(ops: &[Op]) -> Box<[Registers]> {
    /// More than the nesting of loops in any likely program.
    const MOST_PASSES: usize = 16;
    let mut live = vec![0; ops.len()];
    for _ in 0..MOST_PASSES {
        let mut changed = false;
        for (at, mut op) in ops.iter().copied().enumerate().rev() {
            let next = if op.falls_through() { live[at + 1] } else { 0 };
            let target = op
                .offset_mut()
                .map_or(0, |&mut by| live[(at + 1).wrapping_add_signed(by as isize)]);
            let (reads, writes) = effects(op);
            let before = (next | target) & !writes | reads | run(0, CLOSURE + 1);
            changed |= std::mem::replace(&mut live[at], before) != before;
        }
        if !changed {
            return live.into();
        }
    }
    vec![Registers::MAX; ops.len()].into()
}

fn arguments(early: Early, base: Reg, count: u32) -> Registers {
    match early.0 {
        [0, _] => run(base + ARGUMENTS, count),
        [a, b] => {
            one(a.into()) | one(b.into()) | run(base + ARGUMENTS + 2, count.saturating_sub(2))
        }
    }
}

/// The registers that an instruction reads, and those that it writes.
fn effects(op: Op) -> (Registers, Registers) {
    match op {
        Op::Jump(_) | Op::Loop(_) | Op::PopMarks | Op::Stub(_) => (0, 0),
        Op::Immediate(dst, _)
        | Op::Constant(dst, _)
        | Op::Captured(dst, _)
        | Op::Global(dst, _) => (0, one(dst)),
        Op::Define(src, _)
        | Op::SetGlobal(src, _)
        | Op::Return(src)
        | Op::CheckInitialised { src, .. } => (one(src), 0),
        Op::Move(Unary { dst, src })
        | Op::MakeCell(Unary { dst, src })
        | Op::Load(Unary { dst, src })
        | Op::Pack(Unary { dst, src })
        | Op::Car(Unary { dst, src })
        | Op::Cdr(Unary { dst, src })
        | Op::Unbox(Unary { dst, src })
        | Op::VectorLength(Unary { dst, src })
        | Op::AddFixnum(_, Binary { dst, a: src, .. })
        | Op::SubtractFixnum(_, Binary { dst, a: src, .. }) => (one(src), one(dst)),
        Op::Add(_, it)
        | Op::Subtract(_, it)
        | Op::Multiply(_, it)
        | Op::Divide(_, it)
        | Op::Min(_, it)
        | Op::Max(_, it)
        | Op::Quotient(it)
        | Op::Remainder(it)
        | Op::Modulo(it)
        | Op::And(it)
        | Op::Or(it)
        | Op::Xor(it)
        | Op::Shift(it)
        | Op::Cons(it)
        | Op::VectorRef(it)
        | Op::StringRef(it)
        | Op::BytesRef(it)
        | Op::FlVectorRef(it) => (one(it.a) | one(it.b), one(it.dst)),
        Op::Store(Unary { dst: a, src: b })
        | Op::Patch(Binary { dst: a, b, .. })
        | Op::IfSame(_, Branch { a, b, .. })
        | Op::IfLess(_, Branch { a, b, .. })
        | Op::IfEqual(_, Branch { a, b, .. })
        | Op::IfGreater(_, Branch { a, b, .. })
        | Op::SetMark(a, b)
        | Op::PushMark(a, b)
        | Op::AddMark(a, b) => (one(a) | one(b), 0),
        Op::IfWord(_, it)
        | Op::IfTag(_, it)
        | Op::IfKind(_, it)
        | Op::IfLessFixnum(_, it)
        | Op::IfEqualFixnum(_, it)
        | Op::IfGreaterFixnum(_, it) => (one(it.a), 0),
        Op::VectorSet(Update { array, index, value })
        | Op::FlVectorSet(Update { array, index, value }) => {
            (one(array) | one(index) | one(value), 0)
        }
        Op::Closure(dst, code) => {
            // SAFETY: the unit that owns these instructions owns that code too.
            let reads = unsafe { &(*code).captures }.iter().map(|source| match *source {
                Source::Register(register) => one(register),
                Source::Captured(_) => 0,
            });
            (reads.fold(0, |all, read| all | read), one(dst))
        }
        Op::Call { early, base, count, callee, .. }
        | Op::TailCall { early, base, count, callee } => {
            (arguments(early, base, count) | one(callee), one(base))
        }
        Op::CallGlobal { flags, early, base, .. }
        | Op::CallPrimitive { flags, early, base, .. } => {
            (arguments(early, base, flags.count()), one(base))
        }
        Op::TailCallGlobal { count, early, base, .. }
        | Op::TailCallPrimitive { count, early, base, .. } => {
            (arguments(early, base, count.into()), 0)
        }
        Op::ReturnValues { first, count } => (run(first, count), 0),
        Op::Receive { first, count, src, .. } => (one(src), run(first, count)),
    }
}

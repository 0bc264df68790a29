//! Views of instructions by what they read and write, for the analyses and the native tier.

use smallvec::{SmallVec, smallvec};

use super::{ARGUMENTS, Binary, Early, Flags, Global, Op, Reg, Source, Unary, Update};
use crate::Primitive;
use crate::value::Word;

/// An instruction that stands for a call to the primitive of its site.
pub struct Operation {
    /// The arguments. `add1` and `zero?` have a second that they do not take.
    pub operands: SmallVec<[Operand; 3]>,
    /// Where the result goes, unless it decides a jump or is void.
    pub dst: Option<Reg>,
}

/// An argument of an instruction that stands for a primitive.
#[derive(Clone, Copy)]
pub enum Operand {
    /// What a register holds.
    Register(Reg),
    /// A fixnum or an immediate.
    Word(Word),
}

/// Any instruction that calls.
#[derive(Clone, Copy)]
pub struct Call {
    /// What it calls.
    pub callee: Callee,
    /// The number of arguments.
    pub count: u32,
    /// Where the callee's frame starts, and where its result is left.
    pub base: Reg,
    /// A tail call has none.
    pub flags: Option<Flags>,
    early: Early,
}

/// Where a [`Call`] finds its procedure.
#[derive(Clone, Copy)]
pub enum Callee {
    /// In a register.
    Register(Reg),
    /// In a module-level variable.
    Global(*const Global),
    /// In the table of primitives.
    Primitive(&'static Primitive),
}

impl Call {
    /// The registers that hold the arguments.
    pub fn arguments(self) -> impl Iterator<Item = Reg> {
        (0..self.count).map(move |index| match self.early.0.get(index as usize) {
            Some(&register) if register != 0 => register.into(),
            _ => self.base + ARGUMENTS + index,
        })
    }
}

impl Op {
    /// This as a call, if it is one.
    pub fn as_call(&self) -> Option<Call> {
        let (callee, count, base, flags, early) = match *self {
            Op::Call { flags, early, base, count, callee } => {
                (Callee::Register(callee), count, base, Some(flags), early)
            }
            Op::CallGlobal { flags, early, base, callee } => {
                (Callee::Global(callee), flags.count(), base, Some(flags), early)
            }
            Op::CallPrimitive { flags, early, base, callee } => {
                (Callee::Primitive(callee), flags.count(), base, Some(flags), early)
            }
            Op::TailCall { early, base, count, callee } => {
                (Callee::Register(callee), count, base, None, early)
            }
            Op::TailCallGlobal { count, early, base, callee } => {
                (Callee::Global(callee), count.into(), base, None, early)
            }
            Op::TailCallPrimitive { count, early, base, callee } => {
                (Callee::Primitive(callee), count.into(), base, None, early)
            }
            _ => return None,
        };
        Some(Call { callee, count, base, flags, early })
    }

    /// This as an operation, if it is one.
    pub fn as_operation(&self) -> Option<Operation> {
        use Operand::Register;
        let small = |word: Reg| Operand::Word(word as i32 as Word);
        let (operands, dst) = match *self {
            Op::Car(Unary { dst, src })
            | Op::Cdr(Unary { dst, src })
            | Op::Unbox(Unary { dst, src })
            | Op::VectorLength(Unary { dst, src }) => (smallvec![Register(src)], Some(dst)),
            Op::AddFixnum(_, it) | Op::SubtractFixnum(_, it) => {
                (smallvec![Register(it.a), small(it.b)], Some(it.dst))
            }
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
            | Op::FlVectorRef(it) => (smallvec![Register(it.a), Register(it.b)], Some(it.dst)),
            Op::VectorSet(Update { array, index, value })
            | Op::FlVectorSet(Update { array, index, value }) => {
                ([array, index, value].map(Register).into(), None)
            }
            Op::IfTag(_, it) | Op::IfKind(_, it) => (smallvec![Register(it.a)], None),
            Op::IfLess(_, it) | Op::IfEqual(_, it) | Op::IfGreater(_, it) => {
                (smallvec![Register(it.a), Register(it.b)], None)
            }
            Op::IfLessFixnum(_, it) | Op::IfEqualFixnum(_, it) | Op::IfGreaterFixnum(_, it) => {
                (smallvec![Register(it.a), small(it.b)], None)
            }
            _ => return None,
        };
        Some(Operation { operands, dst })
    }

    /// The position that this jumps to from `at`, if it can jump.
    pub fn target(mut self, at: usize) -> Option<usize> {
        self.offset_mut().map(|&mut offset| (at + 1).wrapping_add_signed(offset as isize))
    }

    /// Visits the registers that this reads.
    pub(crate) fn for_each_read(&self, mut visit: impl FnMut(Reg)) {
        if let Some(call) = self.as_call() {
            if let Callee::Register(callee) = call.callee {
                visit(callee);
            }
            return call.arguments().for_each(visit);
        }
        for operand in self.as_operation().into_iter().flat_map(|it| it.operands) {
            if let Operand::Register(register) = operand {
                visit(register);
            }
        }
        match *self {
            Op::Define(src, _)
            | Op::SetGlobal(src, _)
            | Op::Return(src)
            | Op::CheckInitialised { src, .. }
            | Op::Receive { src, .. }
            | Op::Move(Unary { src, .. })
            | Op::MakeCell(_, Unary { src, .. })
            | Op::Load(_, Unary { src, .. })
            | Op::Pack(Unary { src, .. }) => visit(src),
            Op::IfWord(_, it) => visit(it.a),
            Op::IfSame(_, it) => [it.a, it.b].into_iter().for_each(visit),
            Op::Store(_, Unary { dst: a, src: b })
            | Op::Patch(Binary { dst: a, b, .. })
            | Op::SetMark(a, b)
            | Op::PushMark(a, b)
            | Op::AddMark(a, b) => [a, b].into_iter().for_each(visit),
            Op::ReturnValues { first, count } => (first..first + count).for_each(visit),
            Op::Closure(_, code) => {
                // SAFETY: the unit that owns these instructions owns that code too.
                for source in unsafe { &(*code).captures } {
                    if let Source::Register(register) = *source {
                        visit(register);
                    }
                }
            }
            _ => {}
        }
    }

    /// The registers that this writes.
    pub fn writes(&self) -> std::ops::Range<Reg> {
        let dst = match *self {
            Op::Receive { first, count, .. } => return first..first + count,
            Op::Immediate(dst, _)
            | Op::Constant(dst, _)
            | Op::Captured(dst, _)
            | Op::Global(dst, _)
            | Op::Closure(dst, _)
            | Op::Move(Unary { dst, .. })
            | Op::MakeCell(_, Unary { dst, .. })
            | Op::Load(_, Unary { dst, .. })
            | Op::Pack(Unary { dst, .. }) => Some(dst),
            _ => self.as_call().map(|call| call.base).or_else(|| self.as_operation()?.dst),
        };
        dst.map_or(0..0, |dst| dst..dst + 1)
    }
}

//! The instructions.
//!
//! A frame is `[return address][closure][arguments, variables, temporaries]`, and a register
//! is an index into it. Registers are handed out like a stack, so at a call every live one
//! is below `base`, where the callee's frame starts and where its result is left.

#![allow(missing_docs, reason = "most instructions are named for a primitive")]

use wb_datum::Symbol;

use super::{Code, Global};
use crate::Primitive;
use crate::value::Word;

/// An index into the running frame.
pub type Reg = u32;

/// The register that holds the running closure.
pub const CLOSURE: Reg = 1;
/// The register of the first argument.
pub const ARGUMENTS: Reg = 2;

/// One instruction, of two words. A jump is counted from the next instruction.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Op {
    Move(Unary),
    Immediate(Reg, Word),
    /// Loads a literal from its root.
    Constant(Reg, *const Word),
    Captured(Reg, u32),
    Global(Reg, *const Global),
    Define(Reg, *const Global),
    SetGlobal(Reg, *const Global),

    // A variable that is assigned, or used before it is initialised, lives in a box.
    MakeCell(Sharing, Unary),
    Load(Sharing, Unary),
    Store(Sharing, Unary),
    CheckInitialised {
        assigning: bool,
        src: Reg,
        name: Symbol,
    },

    Closure(Reg, *const Code),
    /// Fills in a capture of the closure `dst`, of index `a`, that was not made before it.
    Patch(Binary),

    Call {
        flags: Flags,
        early: Early,
        base: Reg,
        count: u32,
        callee: Reg,
    },
    CallGlobal {
        flags: Flags,
        early: Early,
        base: Reg,
        callee: *const Global,
    },
    CallPrimitive {
        flags: Flags,
        early: Early,
        base: Reg,
        callee: &'static Primitive,
    },
    TailCall {
        early: Early,
        base: Reg,
        count: u32,
        callee: Reg,
    },
    TailCallGlobal {
        count: u8,
        early: Early,
        base: Reg,
        callee: *const Global,
    },
    TailCallPrimitive {
        count: u8,
        early: Early,
        base: Reg,
        callee: &'static Primitive,
    },
    Return(Reg),
    ReturnValues {
        first: Reg,
        count: u32,
    },
    /// Spreads the results of a call over `count` registers.
    Receive {
        defining: bool,
        first: Reg,
        count: u32,
        src: Reg,
    },
    /// Makes a list of the results of a call.
    Pack(Unary),

    Jump(i32),
    /// Jumps back, and is a safe point.
    Loop(i32),
    /// Jumps if whether `a` and `b` are `eq?` is the given truth.
    IfSame(bool, Branch),
    /// The same, where `b` is itself an immediate or a fixnum.
    IfWord(bool, Branch),
    /// Tests the low byte of `a`: `b` is a mask, times 256, and the bits to find.
    IfTag(bool, Branch),
    /// Tests whether `a` is an object whose header has the low byte `b`.
    IfKind(bool, Branch),
    IfLess(Comparison, Branch),
    IfEqual(Comparison, Branch),
    IfGreater(Comparison, Branch),
    IfLessFixnum(Comparison, Branch),
    IfEqualFixnum(Comparison, Branch),
    IfGreaterFixnum(Comparison, Branch),

    /// Sets a mark on the running frame: key and value.
    SetMark(Reg, Reg),
    /// Starts the marks of an expression that is not in tail position.
    PushMark(Reg, Reg),
    /// Adds to the marks that `PushMark` started.
    AddMark(Reg, Reg),
    PopMarks,

    // Each of these handles the common cases, and leaves the rest to its site's primitive.
    Add(Domain, Binary),
    Subtract(Domain, Binary),
    Multiply(Domain, Binary),
    Divide(Domain, Binary),
    Min(Domain, Binary),
    Max(Domain, Binary),
    AddFixnum(Domain, Binary),
    SubtractFixnum(Domain, Binary),
    Quotient(Binary),
    Remainder(Binary),
    Modulo(Binary),
    And(Binary),
    Or(Binary),
    Xor(Binary),
    Shift(Binary),
    Cons(Binary),
    Car(Unary),
    Cdr(Unary),
    Unbox(Unary),
    VectorLength(Unary),
    VectorRef(Binary),
    StringRef(Binary),
    BytesRef(Binary),
    FlVectorRef(Binary),
    VectorSet(Update),
    FlVectorSet(Update),

    /// Where a frame that the machine made for itself returns to.
    Stub(Stub),
}

const _: () = assert!(size_of::<Op>() == 16);

#[derive(Clone, Copy)]
pub struct Unary {
    pub dst: Reg,
    pub src: Reg,
}

/// In an instruction named for a fixnum, `b` is the word of a small one.
#[derive(Clone, Copy)]
pub struct Binary {
    pub dst: Reg,
    pub a: Reg,
    pub b: Reg,
}

#[derive(Clone, Copy)]
pub struct Update {
    pub array: Reg,
    pub index: Reg,
    pub value: Reg,
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub a: Reg,
    pub b: Reg,
    pub offset: i32,
}

/// Whether a closure captures a variable's box. If none does, only its own frame uses it.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Private,
    Shared,
}

/// The numbers that an instruction takes. Or-ed with a fixnum, `Flonums` spoils its tag.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Domain {
    Numbers = 0,
    Flonums = 1,
    Fixnums = 8,
}

/// On fixnums, `<=` is the opposite of `>`. It is not on floats, so the flag says which it was.
#[derive(Clone, Copy)]
pub struct Comparison {
    /// The truth of the instruction's own test on which to jump.
    pub sense: bool,
    /// Whether the source had the opposite test.
    pub opposite: bool,
    pub domain: Domain,
}

/// The registers from which a call itself copies its first two arguments, which saves two
/// moves. Zeros mean that the arguments are all in place.
#[derive(Clone, Copy)]
pub struct Early(pub [u8; 2]);

impl Early {
    pub const NONE: Early = Early([0; 2]);
}

/// What a callee may need to know of its call. It finds this before its return address.
/// The spare bits hold the number of arguments, for a call that has no other room for it.
#[derive(Clone, Copy)]
pub struct Flags(u8);

impl Flags {
    /// `many`: any number of results will do. `marked`: the call is in tail position with
    /// respect to the innermost continuation marks.
    pub const fn new(many: bool, marked: bool) -> Flags {
        Flags(many as u8 | (marked as u8) << 1)
    }

    pub const MOST_ARGUMENTS: usize = 63;

    pub fn with_count(self, count: u8) -> Flags {
        Flags(self.0 | count << 2)
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        (self.0 >> 2) as u32
    }

    pub fn takes_many(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn is_marked(self) -> bool {
        self.0 & 2 != 0
    }
}

/// What happens when a frame returns to the machine. All but the first and last find, just below the
/// frame, an operand and the distance to the frame beneath.
#[derive(Clone, Copy, PartialEq)]
pub enum Stub {
    /// Drops the frame's marks, which kept its true return address.
    Unmark,
    /// Calls the operand, a [`Resume`](crate::Resume).
    Resume,
    /// Calls the operand, a [`ResumeValues`](crate::ResumeValues).
    ResumeValues,
    /// Runs the operand, an instruction, again.
    Retry,
    /// Ends a run.
    Finish,
    /// Lowers the watermark, and returns as the frame would have.
    Watermark,
}

struct Stubs([[Op; 2]; 9]);

// SAFETY: these instructions hold no pointers.
unsafe impl Sync for Stubs {}

const fn after_call(stub: Stub, many: bool, marked: bool) -> [Op; 2] {
    [
        Op::Call {
            flags: Flags::new(many, marked),
            early: Early::NONE,
            base: 0,
            count: 0,
            callee: 0,
        },
        Op::Stub(stub),
    ]
}

static STUBS: Stubs = Stubs([
    after_call(Stub::Unmark, true, true),
    after_call(Stub::Resume, false, false),
    after_call(Stub::ResumeValues, true, false),
    after_call(Stub::Retry, true, false),
    after_call(Stub::Finish, true, false),
    after_call(Stub::Watermark, false, false),
    after_call(Stub::Watermark, true, false),
    after_call(Stub::Watermark, false, true),
    after_call(Stub::Watermark, true, true),
]);

impl Stub {
    /// The return address that leads to this stub.
    #[inline]
    pub(crate) fn address(self) -> *const Op {
        STUBS.0[self as usize].as_ptr().wrapping_add(1)
    }

    /// A return address for the watermark, behind which a callee finds these flags.
    pub(crate) fn watermark(flags: Flags) -> *const Op {
        STUBS.0[Stub::Watermark as usize + (flags.0 & 3) as usize].as_ptr().wrapping_add(1)
    }
}

impl Op {
    /// The flags and the base of the call that returns to `address`.
    ///
    /// # Safety
    /// `address` must be a return address.
    #[inline(always)]
    pub(crate) unsafe fn call_before(address: *const Op) -> (Flags, Reg) {
        // SAFETY: a return address follows a call. The three kinds keep these fields at the
        // same offsets, so this is two loads.
        unsafe {
            match *address.sub(1) {
                Op::Call { flags, base, .. }
                | Op::CallGlobal { flags, base, .. }
                | Op::CallPrimitive { flags, base, .. } => (flags, base),
                _ => std::hint::unreachable_unchecked(),
            }
        }
    }

    /// Whether the next instruction can follow this one.
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Op::Jump(_)
                | Op::Loop(_)
                | Op::Return(_)
                | Op::ReturnValues { .. }
                | Op::TailCall { .. }
                | Op::TailCallGlobal { .. }
                | Op::TailCallPrimitive { .. }
        )
    }

    /// The offset, if this jumps.
    pub fn offset_mut(&mut self) -> Option<&mut i32> {
        match self {
            Op::Jump(offset) | Op::Loop(offset) => Some(offset),
            Op::IfSame(_, branch)
            | Op::IfWord(_, branch)
            | Op::IfTag(_, branch)
            | Op::IfKind(_, branch)
            | Op::IfLess(_, branch)
            | Op::IfEqual(_, branch)
            | Op::IfGreater(_, branch)
            | Op::IfLessFixnum(_, branch)
            | Op::IfEqualFixnum(_, branch)
            | Op::IfGreaterFixnum(_, branch) => Some(&mut branch.offset),
            _ => None,
        }
    }
}

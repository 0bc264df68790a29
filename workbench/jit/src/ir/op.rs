//! What a node can do. Each comment lists the node's arguments.

use wb_runtime::Primitive;
use wb_runtime::tier::layout::tag;
use wb_runtime::tier::{Cause, Entry, Kinds, Word};

use super::Block;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    // These float.
    /// A fixnum, an immediate or a raw integer.
    Word(Word),
    /// The bits of a float.
    Real(u64),
    /// An object, by the address of its root, and its bits if it is a float.
    Root(usize, Option<u64>),
    /// `(float)`: that float as a value.
    Box,
    /// `(raw)`: that integer as a value, whether or not it fits a fixnum.
    Integer,
    /// `(test)`: `#t` or `#f`.
    Truth,
    /// `(value)`: tests its kind.
    Is(Kinds),
    /// `(a, b)`: compares words.
    Compare(Order),
    /// `(a, b)`: compares floats, and is false if either is not a number.
    CompareFloats(Order),
    /// `(a, b)`: tests that the operation on words does not overflow.
    Fits(IntOp),
    /// `(type, ancestor)`: tests that one structure type is another, or has it in this slot.
    Extends(u32),
    /// `(registers..., caller?)`: a bytecode frame, by its index among the graph's.
    Frame(u32),

    // These are placed, and have no effect.
    Param,
    /// `(a, b)`: wrapping arithmetic on words.
    Int(IntOp),
    /// `(a)` or `(a, b)`.
    Float(FloatOp),
    /// `(comparison, a, b)`.
    Select,
    /// `(base)`.
    Load(Access),
    /// `(slots...)`.
    Allocate(Shape),

    /// `(base, value)`, where the value needs no write barrier.
    Store(Access),
    /// `(base, value)`.
    Write(Access),
    /// `(frame)`.
    Checkpoint,
    /// `(test)`: unwinds unless the test has this result.
    Guard(bool, Cause),
    /// Unwinds if there is an interrupt, a collection is due or the stack is deep.
    Poll,
    /// `(frame, closure, arguments...)`, and whether several results will do.
    Call(Via, bool),
    /// `(frame, arguments...)`, and which results will do.
    CallPrimitive(*const Primitive, Results),
    /// `(key, value)`: starts a set of continuation marks, or else adds to the last.
    Mark(bool),
    Unmark,

    // These end a block.
    /// `(arguments...)`.
    Jump(Block),
    /// `(test)`. Nothing else leads to either block.
    Branch(Block, Block),
    /// `(value)`.
    Return,
    /// `(closure, arguments...)`.
    TailCall(Via),
    Exit(Cause),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Order {
    Equal,
    Less,
    AtMost,
    /// Less, as unsigned.
    Below,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IntOp {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    /// Shifts zeros in.
    ShiftDown,
    /// These three take a dividend of at most 63 bits, and a positive divisor.
    Quotient,
    Remainder,
    Modulo,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceiling,
    Truncate,
    Round,
    FromInteger,
    /// Truncates, and saturates.
    ToInteger,
    /// Calls the C function of one float at this address.
    Function(usize),
}

/// A place in memory, relative to a base.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Access {
    pub offset: i32,
    pub width: Width,
    pub region: Region,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Width {
    U8,
    I8,
    U32,
    I32,
    Word,
    Float,
}

/// A store can change only what loads from its own region find.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Region {
    /// Never changes once its object is made.
    Fixed,
    /// The slots of structures, boxes and mutable pairs that are at one offset.
    Field,
    /// The items of vectors.
    Items,
    /// The elements of strings and other arrays.
    Elements,
    /// Places with a constant address, such as variables.
    Static,
}

/// An object that holds only values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Shape {
    /// A pair has none.
    pub header: Option<Word>,
    pub tag: u64,
    /// Whether a slot that never changes is filled in later.
    pub is_patched: bool,
}

/// How a call finds its code.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Via {
    /// Whatever this entry holds at the time.
    Entry(*const Entry),
    /// The callee may be anything.
    Unknown,
    /// The callee is a closure that has native code for so many arguments.
    Compiled,
}

/// What a call to a primitive can do with several results.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Results {
    One,
    Many,
    /// It passes them to a caller that may not take them.
    Unknown,
}

impl Op {
    pub fn floats(self) -> bool {
        matches!(
            self,
            Op::Word(_)
                | Op::Real(_)
                | Op::Root(..)
                | Op::Box
                | Op::Integer
                | Op::Truth
                | Op::Is(_)
                | Op::Compare(_)
                | Op::CompareFloats(_)
                | Op::Fits(_)
                | Op::Extends(_)
                | Op::Frame(_)
        )
    }

    /// Whether it is placed, and always gives the same for the same arguments.
    pub fn is_pure(self) -> bool {
        matches!(
            self,
            Op::Int(_) | Op::Float(_) | Op::Select | Op::Load(Access { region: Region::Fixed, .. })
        )
    }

    /// Whether it can go if nothing uses it.
    pub fn is_optional(self) -> bool {
        self.is_pure() || matches!(self, Op::Load(_) | Op::Allocate(_) | Op::Checkpoint)
    }

    pub fn successors(self) -> impl DoubleEndedIterator<Item = Block> {
        match self {
            Op::Jump(block) => [Some(block), None],
            Op::Branch(yes, no) => [Some(yes), Some(no)],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }
}

impl Access {
    /// The float in a box.
    pub const FLOAT: Access = Access::new(8 - tag::FLOAT as i32, Width::Float, Region::Fixed);

    /// The byte of an object's header that says whether it has been released.
    pub const STATE: Access = Access::new(1 - tag::OBJECT as i32, Width::U8, Region::Field);

    pub const fn new(offset: i32, width: Width, region: Region) -> Access {
        Access { offset, width, region }
    }

    /// A word of an object with this tag. The header, if it has one, is word 0.
    pub const fn word(tag: u64, index: usize, region: Region) -> Access {
        Access::new(8 * index as i32 - tag as i32, Width::Word, region)
    }
}

impl Shape {
    pub const PAIR: Shape = Shape { header: None, tag: tag::PAIR, is_patched: false };

    /// Where the slot of this index is.
    pub fn offset(self, index: usize) -> i32 {
        Access::word(self.tag, index + usize::from(self.header.is_some()), Region::Fixed).offset
    }
}

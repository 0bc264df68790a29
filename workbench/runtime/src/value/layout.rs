//! The bits of tags and headers, which the collector and the interpreter share.
//!
//! Every object but a pair starts with a header:
//!
//! ```text
//! 63      32 31           12     11       10      9         8       7  3 2   0
//! [ length ][ identity hash ][released][marked][large][immutable][ kind ][ 111 ]
//! ```
//!
//! No value has a header's tag, so a walk over the heap can tell a pair from the rest.

#![allow(missing_docs, reason = "the tables in the headers say what each name is")]

use super::{Slots, Value, Word};
use crate::Cx;

/// The low three bits of a word.
pub mod tag {
    pub const FIXNUM: u64 = 0;
    pub const PAIR: u64 = 1;
    pub const FLOAT: u64 = 2;
    pub const CLOSURE: u64 = 3;
    pub const OBJECT: u64 = 4;
    pub const IMMEDIATE: u64 = 6;
    pub const HEADER: u64 = 7;
}

/// Whether `word` is the address of something in the collected heap.
#[inline(always)]
pub fn is_pointer(word: Word) -> bool {
    (word & 7).wrapping_sub(tag::PAIR) < tag::OBJECT
}

/// The first word of the object that `word` points to.
#[inline(always)]
pub fn address(word: Word) -> *mut Word {
    (word & !7) as *mut Word
}

/// What the payload of an immediate means.
#[derive(Clone, Copy)]
pub enum Immediate {
    Boolean,
    Constant,
    Char,
    Symbol,
    Keyword,
    Primitive,
    /// Something of the interpreter's that no program ever sees.
    Marker,
}

impl Immediate {
    #[inline(always)]
    pub const fn word(self, payload: u64) -> Word {
        payload << 8 | (self as u64) << 3 | tag::IMMEDIATE
    }
}

/// Words that the machine keeps in place of a value.
pub mod marker {
    use super::{Immediate, Word};

    /// A primitive has left a request in the machine.
    pub const REQUEST: Word = Immediate::Marker.word(0);
    /// A call has left some number of values other than one in the machine.
    pub const SEVERAL: Word = Immediate::Marker.word(1);
    /// A variable has no value yet.
    pub const UNDEFINED: Word = Immediate::Marker.word(2);
    /// A variable will be given its value when it is first read.
    pub const LAZY: Word = Immediate::Marker.word(3);
    /// The content of a weak box is gone.
    pub const COLLECTED: Word = Immediate::Marker.word(4);

    #[inline(always)]
    pub fn is_marker(word: Word) -> bool {
        word as u8 == REQUEST as u8
    }
}

/// What follows a header. Up to `Record`, that is `length` values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
#[repr(u8)]
pub enum Kind {
    Vector,
    Box,
    MutablePair,
    Closure,
    /// Its type, then its fields.
    Instance,
    /// A constructor, predicate, accessor or mutator.
    StructProcedure,
    /// Values that the machine keeps for itself.
    Record,
    WeakBox,
    /// A class, Rust data and then values, in `length` words.
    Native,
    Float,
    FlVector,
    FxVector,
    String,
    Bytes,
}

/// The first word of an object.
#[derive(Clone, Copy)]
pub struct Header(pub Word);

impl Header {
    pub const IMMUTABLE: Word = 1 << 8;
    /// The object has an allocation to itself, and never moves.
    pub const LARGE: Word = 1 << 9;
    /// The running collection has reached this large object.
    pub const MARKED: Word = 1 << 10;
    /// The object is a buffer whose life has ended. Only the primitives on buffers care.
    pub const RELEASED: Word = 1 << 11;
    pub const HASH_SHIFT: u32 = 12;
    /// Replaces the first word of an object that has moved. The second says where to.
    pub const FORWARDED: Word = 0xff;

    #[inline(always)]
    pub fn new(kind: Kind, len: usize) -> Header {
        assert!(len <= u32::MAX as usize, "no object has 2^32 items");
        Header((len as Word) << 32 | Header::low_byte(kind) as Word)
    }

    #[inline(always)]
    pub const fn low_byte(kind: Kind) -> u8 {
        (kind as u8) << 3 | tag::HEADER as u8
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> Kind {
        // SAFETY: headers are made by `new` alone, and nothing changes their low byte until
        // they are forwarded, which every reader of a moved object checks for first.
        unsafe { std::mem::transmute::<u8, Kind>(self.0 as u8 >> 3) }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        (self.0 >> 32) as usize
    }

    /// The size of the whole object, which always has room for a forwarding address.
    #[inline(always)]
    pub(crate) fn words(self) -> usize {
        let contents = match self.kind() {
            Kind::String => self.len().div_ceil(2),
            Kind::Bytes => self.len().div_ceil(8),
            _ => self.len(),
        };
        if contents == 0 { 2 } else { contents + 1 }
    }
}

impl<'v> Value<'v> {
    #[inline(always)]
    pub(crate) fn has_tag(self, tag: u64) -> bool {
        self.word() & 7 == tag
    }

    /// Whether this is an object of this kind, which is not `Float` or `Closure`.
    #[inline(always)]
    pub(crate) fn is(self, kind: Kind) -> bool {
        // SAFETY: a value with this tag points to a header.
        self.has_tag(tag::OBJECT) && unsafe { self.header() }.0 as u8 == Header::low_byte(kind)
    }

    /// # Safety
    /// This must be a pointer, and not to a pair.
    #[inline(always)]
    pub(crate) unsafe fn header(self) -> Header {
        // SAFETY: the caller's promise, and `'v` keeps the object in place.
        Header(unsafe { *address(self.word()) })
    }

    /// The values in this object, if it is of a `kind` that holds nothing else.
    #[inline(always)]
    pub(crate) fn slots_of(self, kind: Kind) -> Option<Slots<'v>> {
        // SAFETY: the guard has checked the kind.
        if kind <= Kind::WeakBox && self.is(kind) { Some(unsafe { self.slots() }) } else { None }
    }

    /// # Safety
    /// This must be an object whose header is followed by values alone.
    #[inline(always)]
    pub(crate) unsafe fn slots(self) -> Slots<'v> {
        // SAFETY: the header counts the values that follow it.
        unsafe { Slots::new(address(self.word()).add(1), self.header().len()) }
    }

    /// Whether this is a string, byte string, vector or box that cannot be changed.
    #[inline(always)]
    pub fn is_immutable(self) -> bool {
        // SAFETY: a value with this tag points to a header.
        self.has_tag(tag::OBJECT) && unsafe { self.header() }.0 & Header::IMMUTABLE != 0
    }

    /// Whether this is a buffer whose life has ended.
    #[inline(always)]
    pub(crate) fn is_released(self) -> bool {
        // SAFETY: a value with this tag points to a header.
        self.has_tag(tag::OBJECT) && unsafe { self.header() }.0 & Header::RELEASED != 0
    }

    /// Ends the life of a buffer.
    pub(crate) fn release(self) {
        if self.has_tag(tag::OBJECT) {
            // SAFETY: a value with this tag points to a header, to which there is no reference.
            unsafe { *address(self.word()) |= Header::RELEASED };
        }
    }

    /// Makes an object immutable in place.
    pub(crate) fn freeze(self) {
        if self.has_tag(tag::OBJECT) {
            // SAFETY: a value with this tag points to a header, to which there is no reference.
            unsafe { *address(self.word()) |= Header::IMMUTABLE };
        }
    }
}

impl<'v> Cx<'v> {
    /// An object of a `kind` that holds values alone: `len` of them, taken from `item`.
    #[inline(always)]
    pub(crate) fn object(
        self,
        kind: Kind,
        len: usize,
        mut item: impl FnMut(usize) -> Value<'v>,
    ) -> Value<'v> {
        let object = self.core.heap.allocate_object(Header::new(kind, len));
        let tag = if kind == Kind::Closure { tag::CLOSURE } else { tag::OBJECT };
        // SAFETY: the object has room for `len` values, and they are all written before any
        // collection. A new object needs no write barrier: the next collection scans it.
        unsafe {
            let mut index = 0;
            while index < len {
                *object.add(index + 1) = item(index).word();
                index += 1;
            }
            Value::from_word(object as Word | tag)
        }
    }

    /// As [`Cx::object`], with the values of `head` and then those of `rest`, which may be many.
    #[inline(always)]
    pub(crate) fn object_joining(
        self,
        kind: Kind,
        head: &[Value<'v>],
        rest: &[Value<'v>],
    ) -> Value<'v> {
        debug_assert!(kind <= Kind::Record && kind != Kind::Closure);
        let object = self.core.heap.allocate_object(Header::new(kind, head.len() + rest.len()));
        // SAFETY: as in `object`.
        unsafe {
            object.add(1).copy_from_nonoverlapping(head.as_ptr().cast(), head.len());
            object.add(1 + head.len()).copy_from_nonoverlapping(rest.as_ptr().cast(), rest.len());
            Value::from_word(object as Word | tag::OBJECT)
        }
    }

    /// As [`Cx::object`], with the values at hand.
    #[inline(always)]
    pub(crate) fn object_of(self, kind: Kind, items: &[Value<'v>]) -> Value<'v> {
        self.object(kind, items.len(), |index| items[index])
    }
}

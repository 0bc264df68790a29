//! Checked memory: byte strings read as arrays of numbers, and vectors, until they are released.

use wb_runtime::tier::Kinds;
use wb_runtime::tier::layout::{Header, tag};

use super::{Builder, Case, case};
use crate::ir::{Access, Id, IntOp, Op, Order, Region, Shape, Type, Width};

const RELEASED: i64 = (Header::RELEASED >> 8) as i64;
const IMMUTABLE: i64 = (Header::IMMUTABLE >> 8) as i64;
/// The most words to allocate in line.
const MOST_WORDS: i64 = 16;

pub(super) fn case_of(name: &str) -> Option<Case> {
    let make = |kind: Kinds, per_word: i64| {
        case(&[], move |b, a| {
            let len = b.graph.as_word(a[0]).filter(|word| word & 7 == 0).map(|word| word >> 3);
            let Some(len) = len.filter(|len| (1..=MOST_WORDS * per_word).contains(len)) else {
                return b.give_up();
            };
            let shape = Shape {
                header: kind.header(len as usize).map(|it| it.0),
                tag: tag::OBJECT,
                is_patched: false,
            };
            let zeros = vec![b.word(0); (len as usize).div_ceil(per_word as usize)];
            Some(b.place(Op::Allocate(shape), &zeros, Type::Value(kind)))
        })
    };
    match name {
        "make-buffer" => return Some(make(Kinds::BYTES, 8)),
        "make-value-buffer" => return Some(make(Kinds::VECTOR, 1)),
        "buffer-release!" => {
            return Some(case(&[Kinds::BYTES], |b, a| {
                let state = b.require_state(a[0], IMMUTABLE)?;
                let released = b.raw(IntOp::Or, state, RELEASED);
                Some(b.store(Op::Store(Access::STATE), a[0], released))
            }));
        }
        _ => {}
    }
    let (item, operation) = name.strip_prefix("buffer-")?.split_once('-')?;
    let (kind, item, width) = match item {
        "int8" => (Kinds::BYTES, Kinds::FIXNUM, Width::I8),
        "int32" => (Kinds::BYTES, Kinds::FIXNUM, Width::I32),
        "flonum" => (Kinds::BYTES, Kinds::FLOAT, Width::Float),
        "value" => (Kinds::VECTOR, Kinds::ANY, Width::Word),
        _ => return None,
    };
    Some(match operation {
        "ref" => case(&[kind, Kinds::FIXNUM], move |b, a| {
            b.require_state(a[0], RELEASED)?;
            let (base, access) = b.buffer_item(a[0], a[1], width)?;
            let ty = match width {
                Width::Word => Type::ANY,
                Width::Float => Type::Float,
                _ => Type::Raw,
            };
            let loaded = b.load(base, access, ty);
            Some(match width {
                Width::Word => loaded,
                Width::Float => b.boxed(loaded),
                _ => b.tag(loaded),
            })
        }),
        "set!" => case(&[kind, Kinds::FIXNUM, item], move |b, a| {
            b.require_state(a[0], RELEASED | IMMUTABLE)?;
            let (base, access) = b.buffer_item(a[0], a[1], width)?;
            let (op, stored) = match width {
                Width::Word => (Op::Write(access), a[2]),
                Width::Float => (Op::Store(access), b.unbox(a[2])),
                _ => (Op::Store(access), b.untag(a[2])),
            };
            Some(b.store(op, base, stored))
        }),
        _ => return None,
    })
}

impl Builder<'_> {
    /// The flags of a buffer, if none of `forbidden` is among them.
    fn require_state(&mut self, buffer: Id, forbidden: i64) -> Option<Id> {
        let state = self.load(buffer, Access::STATE, Type::Raw);
        let found = self.raw(IntOp::And, state, forbidden);
        let is_clear = self.compare_to(Order::Equal, found, 0);
        self.require(is_clear).map(|()| state)
    }

    fn buffer_item(&mut self, buffer: Id, index: Id, width: Width) -> Option<(Id, Access)> {
        let (length, shift) = (
            self.length(buffer),
            match width {
                Width::U8 | Width::I8 | Width::Word => 0,
                Width::U32 | Width::I32 => 2,
                Width::Float => 3,
            },
        );
        let scaled = self.raw(IntOp::ShiftRight, length, shift);
        let count = self.raw(IntOp::And, scaled, -8);
        self.element_below(
            buffer,
            index,
            count,
            width,
            if width == Width::Word { Region::Items } else { Region::Elements },
        )
    }
}

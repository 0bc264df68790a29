//! Vectors, strings, byte strings, flvectors and fxvectors.

use wb_runtime::tier::Kinds;
use wb_runtime::tier::layout::{Header, tag};

use super::{Builder, Case, case};
use crate::ir::{Access, Id, IntOp, Op, Order, Region, Type, Width};

const LENGTH: Access = Access::new(4 - tag::OBJECT as i32, Width::U32, Region::Fixed);
/// The byte of the header that says whether the object is immutable.
const FLAGS: Access = Access::new(1 - tag::OBJECT as i32, Width::U8, Region::Fixed);

pub(super) fn case_of(name: &str, count: usize) -> Option<Case> {
    let (array, operation) = name.split_once('-')?;
    let (kind, item, width) = match array {
        "vector" | "vector*" => (Kinds::VECTOR, Kinds::ANY, Width::Word),
        "string" => (Kinds::STRING, Kinds::CHAR, Width::U32),
        "bytes" => (Kinds::BYTES, Kinds::FIXNUM, Width::U8),
        "flvector" => (Kinds::FLVECTOR, Kinds::FLOAT, Width::Float),
        "fxvector" => (Kinds::FXVECTOR, Kinds::FIXNUM, Width::Word),
        _ => return None,
    };
    let region = if kind == Kinds::VECTOR { Region::Items } else { Region::Elements };
    Some(match (operation, count) {
        ("length", 1) => case(&[kind], |b, a| Some(b.length(a[0]))),
        ("ref", 2) => case(&[kind, Kinds::FIXNUM], move |b, a| {
            let (base, access) = b.element(a[0], a[1], width, region)?;
            let ty = if kind == Kinds::VECTOR {
                Type::ANY
            } else if item == Kinds::FLOAT {
                Type::Float
            } else {
                Type::Raw
            };
            let element = b.load(base, access, ty);
            Some(match item {
                Kinds::CHAR => b.character(element),
                Kinds::FLOAT => b.boxed(element),
                Kinds::FIXNUM => b.tag(element),
                _ => element,
            })
        }),
        ("set!", 3) => case(&[kind, Kinds::FIXNUM, item], move |b, a| {
            b.require_mutable(a[0])?;
            if kind == Kinds::BYTES {
                b.require_between(a[2], 0, 255 << 3)?;
            }
            let (base, access) = b.element(a[0], a[1], width, region)?;
            let (op, element) = match item {
                Kinds::CHAR => (Op::Store(access), b.raw(IntOp::ShiftDown, a[2], 8)),
                Kinds::FLOAT => (Op::Store(access), b.unbox(a[2])),
                Kinds::FIXNUM => (Op::Store(access), b.untag(a[2])),
                _ => (Op::Write(access), a[2]),
            };
            Some(b.store(op, base, element))
        }),
        _ => return None,
    })
}

impl Builder<'_> {
    /// The length of an array, as a fixnum.
    pub(super) fn length(&mut self, array: Id) -> Id {
        let length = match self.values.get(&array).and_then(|it| it.array_length()) {
            Some(length) => self.word(length as i64),
            None => self.load(array, LENGTH, Type::Raw),
        };
        self.tag(length)
    }

    pub(super) fn require_mutable(&mut self, object: Id) -> Option<()> {
        if self.values.get(&object).is_some_and(|it| !it.is_immutable()) {
            return Some(());
        }
        let flags = self.load(object, FLAGS, Type::Raw);
        let flag = self.raw(IntOp::And, flags, (Header::IMMUTABLE >> 8) as i64);
        let is_mutable = self.compare_to(Order::Equal, flag, 0);
        self.require(is_mutable)
    }

    /// Where the element at a fixnum index is, if that is in range.
    fn element(
        &mut self,
        array: Id,
        index: Id,
        width: Width,
        region: Region,
    ) -> Option<(Id, Access)> {
        let length = self.length(array);
        self.element_below(array, index, length, width, region)
    }

    pub(super) fn element_below(
        &mut self,
        array: Id,
        index: Id,
        count: Id,
        width: Width,
        region: Region,
    ) -> Option<(Id, Access)> {
        self.require_order(Order::Below, index, count)?;
        let offset = match width {
            Width::U8 | Width::I8 => self.untag(index),
            Width::U32 | Width::I32 => self.raw(IntOp::ShiftRight, index, 1),
            Width::Word | Width::Float => index,
        };
        Some(self.within(array, offset, width, region))
    }

    /// The place that is `offset` bytes into the contents of an array.
    fn within(&mut self, array: Id, offset: Id, width: Width, region: Region) -> (Id, Access) {
        let start = 8 - tag::OBJECT as i32;
        match self.graph.as_word(offset).and_then(|it| i16::try_from(it).ok()) {
            Some(offset) => (array, Access::new(start + i32::from(offset), width, region)),
            None => (
                self.place(Op::Int(IntOp::Add), &[array, offset], Type::Raw),
                Access::new(start, width, region),
            ),
        }
    }
}

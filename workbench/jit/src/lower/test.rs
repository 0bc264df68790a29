//! Tests, each written beside the branch that uses it.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self as cl, InstBuilder, types};
use wb_runtime::Value;
use wb_runtime::tier::Kinds;
use wb_runtime::tier::layout::{Immediate, tag};

use super::{Lowerer, Writer};
use crate::ir::{Id, IntOp, Op, Order};

impl Lowerer<'_> {
    /// Ends the block with a branch on `test`.
    pub(super) fn branch(&mut self, test: Id, yes: cl::Block, no: cl::Block) {
        let graph = self.graph;
        let args = &graph[test].args;
        match graph[test].op {
            Op::Is(kinds) => {
                let value = self.value(args[0]);
                self.out.branch_on_kind(value, kinds, yes, no);
            }
            Op::Fits(op) => {
                let overflows = self.overflows(op, args[0], args[1]);
                self.out.branch(overflows, no, yes);
            }
            Op::Extends(slot) => {
                let (own, ancestor) = (self.value(args[0]), self.value(args[1]));
                let is_same = self.out.cursor().ins().icmp(IntCC::Equal, own, ancestor);
                self.out.leave_if(is_same, true, yes);
                let header = self.out.load(own, -(tag::OBJECT as i32));
                let len = self.out.with(IntOp::ShiftDown, header, 32);
                let has_slot = self.out.compare_to(IntCC::UnsignedGreaterThan, len, slot.into());
                self.out.leave_if(has_slot, false, no);
                let found = self.out.load(own, 8 * (1 + slot as i32) - tag::OBJECT as i32);
                let is_found = self.out.cursor().ins().icmp(IntCC::Equal, found, ancestor);
                self.out.branch(is_found, yes, no);
            }
            _ => {
                let condition = self.comparison(test);
                self.out.branch(condition, yes, no);
            }
        }
    }

    pub(super) fn comparison(&mut self, test: Id) -> cl::Value {
        let node = &self.graph[test];
        // Nothing can be `eq?` to a box that has not been made.
        if node
            .args
            .iter()
            .any(|&it| self.graph[it].op == Op::Box && self.earlier((Op::Box, it, it)).is_none())
        {
            return self.out.word(0);
        }
        let (a, b) = (self.value(node.args[0]), self.value(node.args[1]));
        let mut cursor = self.out.cursor();
        match node.op {
            Op::Compare(Order::Equal) => cursor.ins().icmp(IntCC::Equal, a, b),
            Op::Compare(Order::Less) => cursor.ins().icmp(IntCC::SignedLessThan, a, b),
            Op::Compare(Order::AtMost) => cursor.ins().icmp(IntCC::SignedLessThanOrEqual, a, b),
            Op::Compare(Order::Below) => cursor.ins().icmp(IntCC::UnsignedLessThan, a, b),
            Op::CompareFloats(Order::Equal) => cursor.ins().fcmp(FloatCC::Equal, a, b),
            Op::CompareFloats(Order::Less) => cursor.ins().fcmp(FloatCC::LessThan, a, b),
            Op::CompareFloats(Order::AtMost) => cursor.ins().fcmp(FloatCC::LessThanOrEqual, a, b),
            op => unreachable!("{op:?} is not a comparison"),
        }
    }
}

impl Writer<'_> {
    pub(super) fn branch_on_kind(
        &mut self,
        value: cl::Value,
        kinds: Kinds,
        yes: cl::Block,
        no: cl::Block,
    ) {
        let tagged = |this: &mut Self, tag: u64| {
            let untagged =
                if tag == 0 { value } else { this.with(IntOp::Add, value, -(tag as i64)) };
            let bits = this.with(IntOp::And, untagged, 7);
            this.compare_to(IntCC::Equal, bits, 0)
        };
        let immediate = |this: &mut Self, kind: Immediate| {
            let low = this.cursor().ins().ireduce(types::I8, value);
            this.byte_is(low, kind.word(0) as u8)
        };
        let condition = match kinds {
            Kinds::FIXNUM => tagged(self, tag::FIXNUM),
            Kinds::PAIR => tagged(self, tag::PAIR),
            Kinds::FLOAT => tagged(self, tag::FLOAT),
            Kinds::CLOSURE => tagged(self, tag::CLOSURE),
            Kinds::BOOLEAN => immediate(self, Immediate::Boolean),
            Kinds::CHAR => immediate(self, Immediate::Char),
            Kinds::SYMBOL => immediate(self, Immediate::Symbol),
            Kinds::MARKER => immediate(self, Immediate::Marker),
            Kinds::NULL => self.compare_to(IntCC::Equal, value, Value::NULL.word() as i64),
            Kinds::IMMEDIATE => {
                let untagged = self.with(IntOp::Add, value, -(tag::PAIR as i64));
                let bit = self.with(IntOp::And, untagged, 4);
                self.compare_to(IntCC::NotEqual, bit, 0)
            }
            _ => {
                let header = kinds.header(0).expect("the other kinds that are tested have headers");
                let is_object = tagged(self, tag::OBJECT);
                self.leave_if(is_object, false, no);
                let flags = cl::MemFlagsData::trusted();
                let low = self.cursor().ins().load(types::I8, flags, value, -(tag::OBJECT as i32));
                self.byte_is(low, header.0 as u8)
            }
        };
        self.branch(condition, yes, no);
    }

    fn byte_is(&mut self, byte: cl::Value, expected: u8) -> cl::Value {
        let expected = self.cursor().ins().iconst(types::I8, i64::from(expected));
        self.cursor().ins().icmp(IntCC::Equal, byte, expected)
    }
}

//! Integers of 32 bits that wrap. Each is a fixnum, so wrapping is two shifts of its word.

use wb_runtime::tier::Kinds;

use super::integer::TWO;
use super::{Builder, Case, case};
use crate::ir::{Id, IntOp, Op, Order, Type};

pub(super) fn case_of(name: &str) -> Option<Case> {
    let arithmetic = |op| {
        case(TWO, move |b, a| {
            let right = if op == IntOp::Multiply { b.untag(a[1]) } else { a[1] };
            let result = b.fixnum(op, a[0], right);
            Some(b.wrap(result, 32))
        })
    };
    let division = |op| {
        case(TWO, move |b, a| {
            let operands = [a[0], a[1]].map(|operand| b.wrap(operand, 32));
            let zero = b.word(0);
            b.require_order(Order::Less, zero, operands[1])?;
            let operands = operands.map(|operand| b.untag(operand));
            let result = b.place(Op::Int(op), &operands, Type::Raw);
            Some(b.tag(result))
        })
    };
    let shift = |emit: fn(&mut Builder<'_>, Id, Id) -> Id| {
        case(TWO, move |b, a| {
            b.require_between(a[1], 0, 31 << 3)?;
            let count = b.untag(a[1]);
            Some(emit(b, a[0], count))
        })
    };
    let from_float = |bits: u32| {
        case(&[Kinds::FLOAT], move |b, a| {
            let x = b.unbox(a[0]);
            let n = b.truncate_to_fixnum(x)?;
            b.require_between(n, -4 << bits, (4 << bits) - 8).map(|()| n)
        })
    };
    Some(match name {
        "int32+" => arithmetic(IntOp::Add),
        "int32-" => arithmetic(IntOp::Subtract),
        "int32*" => arithmetic(IntOp::Multiply),
        "int32quotient" => division(IntOp::Quotient),
        "int32remainder" => division(IntOp::Remainder),
        "int32lshift" => shift(|b, n, count| {
            let shifted = b.fixnum(IntOp::ShiftLeft, n, count);
            b.wrap(shifted, 32)
        }),
        "int32rshift" => shift(|b, n, count| {
            let n = b.wrap(n, 32);
            b.shift_right(n, count)
        }),
        "int32->int8" => case(&[Kinds::FIXNUM], |b, a| Some(b.wrap(a[0], 8))),
        "fl->int32" => from_float(32),
        "fl->int8" => from_float(8),
        _ => return None,
    })
}

impl Builder<'_> {
    /// The low `bits` of a fixnum, with their sign extended.
    fn wrap(&mut self, fixnum: Id, bits: i64) -> Id {
        let (high, count) = (self.raw(IntOp::ShiftLeft, fixnum, 61 - bits), self.word(61 - bits));
        self.fixnum(IntOp::ShiftRight, high, count)
    }
}

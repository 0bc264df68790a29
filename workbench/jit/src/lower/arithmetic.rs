//! Operations on words and on floats.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as cl, InstBuilder, types};
use cranelift_codegen::isa::CallConv;

use super::{Lowerer, Writer};
use crate::ir::{FloatOp, Id, IntOp, Op};

impl Lowerer<'_> {
    pub(super) fn int(&mut self, op: IntOp, a: Id, b: Id) -> cl::Value {
        // The test for overflow may have computed it.
        self.earlier((Op::Int(op), a, b)).unwrap_or_else(|| {
            let left = self.value(a);
            match self.graph.as_word(b) {
                Some(constant) => self.out.with(op, left, constant),
                None => {
                    let right = self.value(b);
                    self.out.int(op, left, right)
                }
            }
        })
    }

    /// Computes an operation for later use, and gives whether it has overflowed.
    pub(super) fn overflows(&mut self, op: IntOp, a: Id, b: Id) -> cl::Value {
        let (left, right) = (self.value(a), self.value(b));
        let (result, overflows) = match (op, self.graph.as_word(b)) {
            // Cranelift does not branch on the overflow flag, so a comparison is quicker.
            (IntOp::Add | IntOp::Subtract, Some(constant)) if constant != i64::MIN => {
                let step = if op == IntOp::Add { constant } else { -constant };
                let result = self.out.with(IntOp::Add, left, step);
                let order = if step < 0 { IntCC::SignedGreaterThan } else { IntCC::SignedLessThan };
                (result, self.out.cursor().ins().icmp(order, result, left))
            }
            (IntOp::Add, _) => self.out.cursor().ins().sadd_overflow(left, right),
            (IntOp::Subtract, _) => self.out.cursor().ins().ssub_overflow(left, right),
            _ => self.out.cursor().ins().smul_overflow(left, right),
        };
        self.shared.entry((Op::Int(op), a, b)).or_default().push((self.here, result));
        overflows
    }

    pub(super) fn float(&mut self, op: FloatOp, args: &[Id]) -> cl::Value {
        let args = self.values(args);
        if let FloatOp::Function(address) = op {
            let float = vec![cl::AbiParam::new(types::F64)];
            let signature = cl::Signature {
                params: float.clone(),
                returns: float,
                call_conv: CallConv::SystemV,
            };
            let (signature, code) =
                (self.out.function.import_signature(signature), self.out.word(address));
            let call = self.out.cursor().ins().call_indirect(signature, code, &args);
            return self.out.function.dfg.first_result(call);
        }
        let mut cursor = self.out.cursor();
        let (ins, x) = (cursor.ins(), args[0]);
        match op {
            FloatOp::Add => ins.fadd(x, args[1]),
            FloatOp::Subtract => ins.fsub(x, args[1]),
            FloatOp::Multiply => ins.fmul(x, args[1]),
            FloatOp::Divide => ins.fdiv(x, args[1]),
            FloatOp::Negate => ins.fneg(x),
            FloatOp::Abs => ins.fabs(x),
            FloatOp::Sqrt => ins.sqrt(x),
            FloatOp::Floor => ins.floor(x),
            FloatOp::Ceiling => ins.ceil(x),
            FloatOp::Truncate => ins.trunc(x),
            FloatOp::Round => ins.nearest(x),
            FloatOp::FromInteger => ins.fcvt_from_sint(types::F64, x),
            FloatOp::ToInteger | FloatOp::Function(_) => ins.fcvt_to_sint_sat(types::I64, x),
        }
    }
}

impl Writer<'_> {
    pub(super) fn compare_to(&mut self, order: IntCC, a: cl::Value, constant: i64) -> cl::Value {
        let b = self.word(constant);
        self.cursor().ins().icmp(order, a, b)
    }

    /// An operation whose second operand is a constant.
    pub(super) fn with(&mut self, op: IntOp, a: cl::Value, constant: i64) -> cl::Value {
        match op {
            IntOp::Modulo if (constant as u64).is_power_of_two() => {
                self.with(IntOp::And, a, constant - 1)
            }
            IntOp::Subtract if constant == 0 => a,
            IntOp::Quotient if constant > 0 => self.quotient_by(a, constant),
            IntOp::Remainder | IntOp::Modulo if constant > 0 => {
                let (quotient, divisor) = (self.quotient_by(a, constant), self.word(constant));
                let whole = self.int(IntOp::Multiply, quotient, divisor);
                let remainder = self.int(IntOp::Subtract, a, whole);
                if op == IntOp::Modulo { self.make_positive(remainder, divisor) } else { remainder }
            }
            _ => {
                let b = self.word(constant);
                self.int(op, a, b)
            }
        }
    }

    /// Divides a 63-bit integer by multiplying (Granlund and Montgomery, PLDI 1994).
    fn quotient_by(&mut self, n: cl::Value, divisor: i64) -> cl::Value {
        let bits = i64::from((divisor as u64).next_power_of_two().trailing_zeros());
        let sign = self.with(IntOp::ShiftRight, n, 63);
        if divisor == 1 << bits {
            let bias = self.with(IntOp::And, sign, divisor - 1);
            let biased = self.int(IntOp::Add, n, bias);
            return self.with(IntOp::ShiftRight, biased, bits);
        }
        let reciprocal = self.word(((1_i128 << (62 + bits)) / i128::from(divisor) + 1) as i64);
        let high = self.cursor().ins().smulhi(n, reciprocal);
        let floor = self.with(IntOp::ShiftRight, high, bits - 2);
        self.int(IntOp::Subtract, floor, sign)
    }

    fn make_positive(&mut self, remainder: cl::Value, divisor: cl::Value) -> cl::Value {
        let sign = self.with(IntOp::ShiftRight, remainder, 63);
        let correction = self.int(IntOp::And, sign, divisor);
        self.int(IntOp::Add, remainder, correction)
    }

    fn int(&mut self, op: IntOp, a: cl::Value, b: cl::Value) -> cl::Value {
        let mut cursor = self.cursor();
        let ins = cursor.ins();
        let result = match op {
            IntOp::Add => ins.iadd(a, b),
            IntOp::Subtract => ins.isub(a, b),
            IntOp::Multiply => ins.imul(a, b),
            IntOp::And => ins.band(a, b),
            IntOp::Or => ins.bor(a, b),
            IntOp::Xor => ins.bxor(a, b),
            IntOp::ShiftLeft => ins.ishl(a, b),
            IntOp::ShiftRight => ins.sshr(a, b),
            IntOp::ShiftDown => ins.ushr(a, b),
            IntOp::Quotient => ins.sdiv(a, b),
            IntOp::Remainder | IntOp::Modulo => ins.srem(a, b),
        };
        if op == IntOp::Modulo { self.make_positive(result, b) } else { result }
    }
}

//! What a node comes to, judging by its arguments alone.

use wb_runtime::Value;
use wb_runtime::tier::Word;

use super::{Access, FloatOp, Graph, Id, IntOp, Op, Order, Region, Type, Width};

impl Graph {
    /// A node that exists already, or a constant, to use in place of `op` on `args`.
    pub fn fold(&mut self, op: Op, args: &[Id]) -> Option<Id> {
        match (op, args) {
            (Op::Int(op), &[a, b]) => self.fold_int(op, a, b),
            (Op::Load(access), &[base]) if access.region == Region::Fixed => {
                self.fold_load(access, base)
            }
            (Op::Float(FloatOp::FromInteger), &[n]) => Some(self.real(self.as_word(n)? as f64)),
            (Op::Float(FloatOp::Negate), &[x]) => match self[x].op {
                Op::Real(bits) => Some(self.real(-f64::from_bits(bits))),
                _ => None,
            },
            (Op::Truth, &[test]) => Some(self.word(Value::from(self.decide(test)?).word())),
            _ => None,
        }
    }

    pub fn real(&mut self, x: f64) -> Id {
        self.constant(Op::Real(x.to_bits()), Type::Float)
    }

    fn fold_int(&mut self, op: IntOp, a: Id, b: Id) -> Option<Id> {
        use IntOp::*;
        let result = match (op, self.as_word(a), self.as_word(b)?) {
            (Add, Some(a), b) => a.wrapping_add(b),
            (Subtract, Some(a), b) => a.wrapping_sub(b),
            (Multiply, Some(a), b) => a.wrapping_mul(b),
            (And, Some(a), b) => a & b,
            (Or, Some(a), b) => a | b,
            (ShiftLeft, Some(a), b) => a.wrapping_shl(b as u32),
            (ShiftRight, Some(a), b) => a.wrapping_shr(b as u32),
            (Add | Subtract | Or | ShiftLeft | ShiftRight, _, 0) if self[a].ty == Type::Raw => {
                return Some(a);
            }
            _ => return None,
        };
        Some(self.word(result as Word))
    }

    fn fold_load(&mut self, access: Access, base: Id) -> Option<Id> {
        match self[base].op {
            Op::Box if access == Access::FLOAT => Some(self[base].args[0]),
            Op::Root(_, Some(bits)) if access == Access::FLOAT => {
                Some(self.real(f64::from_bits(bits)))
            }
            Op::Allocate(shape) if !shape.is_patched => {
                match (access.width, access.offset + shape.tag as i32, shape.header) {
                    (Width::U32, 4, Some(header)) => Some(self.word(header >> 32)),
                    (Width::U8, 1, Some(header)) => Some(self.word(header >> 8 & 0xff)),
                    (Width::Word, ..) => {
                        let mut slots = self[base].args.iter().enumerate();
                        slots.find(|slot| shape.offset(slot.0) == access.offset).map(|slot| *slot.1)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The result of a test, if it is always the same.
    pub fn decide(&self, test: Id) -> Option<bool> {
        let is_constant = |id: Id| matches!(self[id].op, Op::Word(_) | Op::Root(..));
        match (self[test].op, &self[test].args[..]) {
            (Op::Is(kinds), &[value]) if self.kinds(value).within(kinds) => Some(true),
            (Op::Is(kinds), &[value]) if !self.kinds(value).meets(kinds) => Some(false),
            (Op::Extends(_), &[own, ancestor]) if own == ancestor => Some(true),
            (Op::Compare(order), &[a, b]) => match (order, self.as_word(a).zip(self.as_word(b))) {
                (Order::Less, Some((a, b))) => Some(a < b),
                (Order::AtMost, Some((a, b))) => Some(a <= b),
                (Order::Below, Some((a, b))) => Some((a as Word) < b as Word),
                (Order::Equal | Order::AtMost, _) if a == b => Some(true),
                (Order::Equal, _) if is_constant(a) && is_constant(b) => Some(false),
                (Order::Equal, _) if !self.kinds(a).meets(self.kinds(b)) => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    /// The test within `(eq? truth #f)`, which is its opposite.
    pub fn negated(&self, test: Id) -> Option<Id> {
        let (Op::Compare(Order::Equal), &[a, b]) = (self[test].op, &self[test].args[..]) else {
            return None;
        };
        (self[a].op == Op::Truth && self[b].op == Op::Word(Value::FALSE.word()))
            .then(|| self[a].args[0])
    }
}

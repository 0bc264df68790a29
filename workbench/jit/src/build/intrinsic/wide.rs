//! Integers of 63 bits that wrap.
//!
//! Nearly all are fixnums, and are treated so until one overflows. That operation then gives a
//! bare integer, as do those that use it, so `(a * b + c) land mask` makes no big number.

use wb_runtime::Primitive;
use wb_runtime::tier::Kinds;

use super::integer::{order_of, shared_case, to_float};
use super::{Builder, Case, case};
use crate::ir::{Id, IntOp, Op, Order, Type};

/// The case for fixnums.
pub(super) fn narrow_case(name: &str) -> Option<Case> {
    match name {
        "int63->fl" => Some(case(&[Kinds::FIXNUM], to_float)),
        "fl->int63" => Some(case(&[Kinds::FLOAT], |b, a| {
            let x = b.unbox(a[0]);
            b.truncate_to_fixnum(x)
        })),
        _ => shared_case(name.strip_prefix("int63")?, 2),
    }
}

impl Builder<'_> {
    pub(super) fn is_wide(&self, name: &str, args: &[Id]) -> bool {
        let has_bare = args.iter().any(|&arg| self.graph[arg].op == Op::Integer);
        args.len() == 2 && (has_bare || name.ends_with("shift") || !self.may_guess_here())
    }

    pub(super) fn wide_primitive(&mut self, primitive: &'static Primitive, args: &[Id]) {
        let name = primitive.name.trim_start_matches("int63");
        let may_be_big = |at: usize| {
            let (kinds, is_seen) = self.expected(at, args[at]);
            self.graph[args[at]].op != Op::Integer && is_seen && kinds != Kinds::FIXNUM
        };
        let may_be_refused = matches!(name, "quotient" | "remainder") && !self.may_guess_here();
        let has_call = !self.may_guess || may_be_big(0) || may_be_big(1) || may_be_refused;
        if self.attempt(has_call, |this| this.wide_operation(name, args).map(|it| this.deliver(it)))
        {
            self.call_primitive(primitive, args);
        }
    }

    fn bare(&mut self, integer: Id) -> Option<Id> {
        if self.graph[integer].op == Op::Integer {
            return Some(self.graph[integer].args[0]);
        }
        self.require_kind(integer, Kinds::FIXNUM).map(|()| self.untag(integer))
    }

    fn wide_operation(&mut self, name: &str, args: &[Id]) -> Option<Id> {
        let (mut a, mut b) = (self.bare(args[0])?, self.bare(args[1])?);
        if let Some((order, is_flipped)) = order_of(name) {
            return Some(self.ordered(order, is_flipped, a, b));
        }
        let is_small = [0, 1].map(|at| self.graph[args[at]].op != Op::Integer);
        let constant = self.graph.as_word(b);
        let (op, fits) = match name {
            "+" => (IntOp::Add, false),
            "-" => (IntOp::Subtract, false),
            "*" => (IntOp::Multiply, false),
            "and" => {
                (IntOp::And, is_small[1] && (is_small[0] || constant.is_some_and(|mask| mask >= 0)))
            }
            "ior" => (IntOp::Or, is_small == [true; 2]),
            "xor" => (IntOp::Xor, is_small == [true; 2]),
            "quotient" => (IntOp::Quotient, is_small[0]),
            "remainder" => (IntOp::Remainder, is_small[0] || is_small[1]),
            "lshift" => (IntOp::ShiftLeft, false),
            "rshift" | "urshift" => {
                if name == "urshift" {
                    a = self.raw(IntOp::And, a, i64::MAX);
                }
                let drops_enough = constant.is_some_and(|count| count & 63 >= 3);
                (IntOp::ShiftRight, drops_enough || is_small[0] && name == "rshift")
            }
            _ => return self.give_up(),
        };
        match op {
            IntOp::ShiftLeft | IntOp::ShiftRight => b = self.raw(IntOp::And, b, 63),
            IntOp::Quotient | IntOp::Remainder => {
                let zero = self.word(0);
                self.require_order(Order::Less, zero, b)?;
            }
            _ => {}
        }
        let result = self.place(Op::Int(op), &[a, b], Type::Raw);
        if fits {
            return Some(self.tag(result));
        }
        let high = self.raw(IntOp::ShiftLeft, result, 1);
        let wrapped = self.raw(IntOp::ShiftRight, high, 1);
        Some(self.place(Op::Integer, &[wrapped], Type::Value(Kinds::FIXNUM | Kinds::OTHER_OBJECT)))
    }
}

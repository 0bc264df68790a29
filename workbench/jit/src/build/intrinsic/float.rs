//! Floats, alone and with fixnums.

use wb_runtime::Value;
use wb_runtime::tier::Kinds;

use super::integer::{order_of, to_float};
use super::{Builder, Case, case};
use crate::ir::{FloatOp, Id, IntOp, Op, Order, Type};

const ONE: &[Kinds] = &[Kinds::FLOAT];
const TWO: [Kinds; 2] = [Kinds::FLOAT; 2];
const MIXTURES: [[Kinds; 2]; 3] =
    [TWO, [Kinds::FIXNUM, Kinds::FLOAT], [Kinds::FLOAT, Kinds::FIXNUM]];

/// The float cases of a generic primitive.
pub(super) fn generic_cases(name: &str, count: usize) -> Vec<Case> {
    let sign = |order, is_flipped| {
        case(ONE, move |b, a| {
            let operands = [b.unbox(a[0]), b.graph.real(0.0)];
            Some(b.floats_ordered(order, is_flipped, operands))
        })
    };
    let only = match (name, count) {
        (_, 2) => return MIXTURES.into_iter().filter_map(|kinds| binary(name, kinds)).collect(),
        ("zero?", 1) => Some(sign(Order::Equal, false)),
        ("negative?", 1) => Some(sign(Order::Less, false)),
        ("positive?", 1) => Some(sign(Order::Less, true)),
        ("number?" | "real?" | "inexact?", 1) => {
            Some(case(ONE, |b, _| Some(b.constant(Value::TRUE))))
        }
        ("exact->inexact" | "real->double-flonum", 1) => Some(case(ONE, |_, a| Some(a[0]))),
        ("inexact->exact", 1) => Some(case(ONE, whole_to_fixnum)),
        // Below zero their results are complex.
        ("sqrt" | "log", 1) => function_of(name).map(|op| {
            case(ONE, move |b, a| {
                let (zero, x) = (b.graph.real(0.0), b.unbox(a[0]));
                let is_real = b.place(Op::CompareFloats(Order::AtMost), &[zero, x], Type::None);
                let is_positive = b.place(Op::CompareFloats(Order::Less), &[zero, x], Type::None);
                b.require(if op == FloatOp::Sqrt { is_real } else { is_positive })?;
                Some(b.float_value(op, &[x]))
            })
        }),
        (_, 1) => unary(name),
        _ => None,
    };
    only.into_iter().collect()
}

/// The case of a primitive that takes only floats.
pub(super) fn flonum_case(name: &str, count: usize) -> Option<Case> {
    match (name, count) {
        ("->fl", 1) => Some(case(&[Kinds::FIXNUM], to_float)),
        ("fl->exact-integer", 1) => Some(case(ONE, whole_to_fixnum)),
        (_, 1) => unary(name.strip_prefix("fl")?),
        (_, 2) => binary(name.strip_prefix("fl")?, TWO),
        _ => None,
    }
}

fn function_of(name: &str) -> Option<FloatOp> {
    macro_rules! function {
        ($method:ident) => {{
            extern "C" fn function(x: f64) -> f64 {
                x.$method()
            }
            FloatOp::Function(function as *const () as usize)
        }};
    }
    Some(match name {
        "-" => FloatOp::Negate,
        "abs" => FloatOp::Abs,
        "sqrt" => FloatOp::Sqrt,
        "floor" => FloatOp::Floor,
        "ceiling" => FloatOp::Ceiling,
        "truncate" => FloatOp::Truncate,
        "round" => FloatOp::Round,
        "sin" => function!(sin),
        "cos" => function!(cos),
        "tan" => function!(tan),
        "atan" => function!(atan),
        "exp" => function!(exp),
        "log" => function!(ln),
        _ => return None,
    })
}

fn unary(name: &str) -> Option<Case> {
    let op = function_of(name)?;
    Some(case(ONE, move |b, a| {
        let x = b.unbox(a[0]);
        Some(b.float_value(op, &[x]))
    }))
}

fn binary(name: &str, kinds: [Kinds; 2]) -> Option<Case> {
    if let Some((order, is_flipped)) = order_of(name) {
        return Some(case(&kinds, move |b, a| {
            let operands = [
                b.as_float(a[0], kinds[0], Zero::Positive)?,
                b.as_float(a[1], kinds[1], Zero::Positive)?,
            ];
            Some(b.floats_ordered(order, is_flipped, operands))
        }));
    }
    let extreme = |first: usize| {
        case(&TWO, move |b, a| {
            let operands = [b.unbox(a[0]), b.unbox(a[1])];
            // Zeros of two signs, and what is not a number, are left to the primitive.
            let [less, greater] = [[0, 1], [1, 0]].map(|[i, j]| {
                b.place(Op::CompareFloats(Order::Less), &[operands[i], operands[j]], Type::None)
            });
            let [yes, no] = b.branch(less);
            b.block = yes?;
            b.deliver(a[first]);
            b.block = no?;
            b.require(greater).map(|()| a[1 - first])
        })
    };
    let (op, zeros) = match name {
        "+" => (FloatOp::Add, [Zero::Negative; 2]),
        "-" => (FloatOp::Subtract, [Zero::Negative, Zero::Positive]),
        "*" => (FloatOp::Multiply, [Zero::Special; 2]),
        "/" => (FloatOp::Divide, [Zero::Special; 2]),
        "min" if kinds == TWO => return Some(extreme(0)),
        "max" if kinds == TWO => return Some(extreme(1)),
        _ => return None,
    };
    Some(case(&kinds, move |b, a| {
        let operands =
            [b.as_float(a[0], kinds[0], zeros[0])?, b.as_float(a[1], kinds[1], zeros[1])?];
        Some(b.float_value(op, &operands))
    }))
}

fn whole_to_fixnum(b: &mut Builder<'_>, args: &[Id]) -> Option<Id> {
    let x = b.unbox(args[0]);
    let whole = b.float(FloatOp::Truncate, &[x]);
    let is_whole = b.place(Op::CompareFloats(Order::Equal), &[x, whole], Type::None);
    b.require(is_whole)?;
    b.truncate_to_fixnum(x)
}

/// The float that an exact zero acts as in an operation, if any does.
#[derive(Clone, Copy, PartialEq)]
enum Zero {
    Positive,
    Negative,
    Special,
}

impl Builder<'_> {
    /// A float, or a fixnum that a float holds exactly.
    fn as_float(&mut self, number: Id, kind: Kinds, zero: Zero) -> Option<Id> {
        if kind == Kinds::FLOAT {
            return Some(self.unbox(number));
        }
        self.require_between(number, -1 << 56, 1 << 56)?;
        let (n, nought) = (self.untag(number), self.word(0));
        if zero == Zero::Special {
            let is_zero = self.compare(Order::Equal, number, nought);
            self.require_that(is_zero, false)?;
        }
        if zero != Zero::Negative {
            return Some(self.float(FloatOp::FromInteger, &[n]));
        }
        let negated = self.place(Op::Int(IntOp::Subtract), &[nought, n], Type::Raw);
        let negated = self.float(FloatOp::FromInteger, &[negated]);
        Some(self.float(FloatOp::Negate, &[negated]))
    }

    fn float_value(&mut self, op: FloatOp, operands: &[Id]) -> Id {
        let result = self.float(op, operands);
        self.boxed(result)
    }

    fn floats_ordered(&mut self, order: Order, is_flipped: bool, [a, b]: [Id; 2]) -> Id {
        let operands = if is_flipped { [b, a] } else { [a, b] };
        let test = self.place(Op::CompareFloats(order), &operands, Type::None);
        self.truth(test)
    }
}

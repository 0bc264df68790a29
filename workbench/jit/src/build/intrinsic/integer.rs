//! Fixnums and characters. A fixnum's word is eight times its value, so overflow of the word is
//! overflow of the fixnum.

use wb_runtime::Value;
use wb_runtime::tier::Kinds;
use wb_runtime::tier::layout::Immediate;

use super::{Builder, Case, case};
use crate::ir::{FloatOp, Id, IntOp, Op, Order, Type};

const ONE: &[Kinds] = &[Kinds::FIXNUM];
pub(super) const TWO: &[Kinds] = &[Kinds::FIXNUM; 2];

/// The order that a comparison tests, and whether its operands are the other way round.
pub(super) fn order_of(name: &str) -> Option<(Order, bool)> {
    Some(match name {
        "=" => (Order::Equal, false),
        "<" => (Order::Less, false),
        "<=" => (Order::AtMost, false),
        ">" => (Order::Less, true),
        ">=" => (Order::AtMost, true),
        _ => return None,
    })
}

/// The fixnum case of a generic primitive.
pub(super) fn case_of(name: &str, count: usize) -> Option<Case> {
    if let Some(name) = name.strip_prefix("char").and_then(|name| name.strip_suffix('?')) {
        return comparison(name, count, Kinds::CHAR);
    }
    let with = |op, word| {
        case(ONE, move |b, a| {
            let constant = b.word(word);
            b.checked(op, a[0], constant)
        })
    };
    let sign = |order, is_flipped| {
        case(ONE, move |b, a| {
            let zero = b.word(0);
            Some(b.ordered(order, is_flipped, a[0], zero))
        })
    };
    let parity = |bit| {
        case(ONE, move |b, a| {
            let low = b.raw(IntOp::And, a[0], 8);
            let test = b.compare_to(Order::Equal, low, bit);
            Some(b.truth(test))
        })
    };
    Some(match (name, count) {
        ("add1", 1) => with(IntOp::Add, 8),
        ("sub1", 1) => with(IntOp::Subtract, 8),
        ("zero?", 1) => sign(Order::Equal, false),
        ("negative?", 1) => sign(Order::Less, false),
        ("positive?" | "exact-positive-integer?", 1) => sign(Order::Less, true),
        ("exact-nonnegative-integer?", 1) => sign(Order::AtMost, true),
        ("even?", 1) => parity(0),
        ("odd?", 1) => parity(8),
        ("number?" | "real?" | "rational?" | "integer?" | "exact-integer?" | "exact?", 1) => {
            case(ONE, |b, _| Some(b.constant(Value::TRUE)))
        }
        ("floor" | "ceiling" | "round" | "truncate" | "inexact->exact" | "+" | "*", 1) => {
            case(ONE, |_, a| Some(a[0]))
        }
        ("exact->inexact" | "real->double-flonum", 1) => case(ONE, to_float),
        ("arithmetic-shift", 2) => case(TWO, |b, a| b.arithmetic_shift(a[0], a[1])),
        ("char->integer", 1) => case(&[Kinds::CHAR], |b, a| {
            let code = b.raw(IntOp::ShiftDown, a[0], 8);
            Some(b.tag(code))
        }),
        ("integer->char", 1) => case(ONE, |b, a| {
            b.require_between(a[0], 0, 0xd7ff << 3)?;
            let code = b.untag(a[0]);
            Some(b.character(code))
        }),
        _ => {
            return shared_case(name.strip_prefix("bitwise-").unwrap_or(name), count)
                .filter(|_| name != "not");
        }
    })
}

/// The case of a primitive that takes only fixnums.
pub(super) fn fixnum_case(name: &str, count: usize) -> Option<Case> {
    let wrapping = |op| {
        case(TWO, move |b, a| {
            let right = if op == IntOp::Multiply { b.untag(a[1]) } else { a[1] };
            Some(b.fixnum(op, a[0], right))
        })
    };
    let shift = |emit: fn(&mut Builder<'_>, Id, Id) -> Option<Id>| {
        case(TWO, move |b, a| {
            b.require_between(a[1], 0, 60 << 3)?;
            let count = b.untag(a[1]);
            emit(b, a[0], count)
        })
    };
    Some(match (name, count) {
        ("fx+/wraparound", 2) => wrapping(IntOp::Add),
        ("fx-/wraparound", 2) => wrapping(IntOp::Subtract),
        ("fx*/wraparound", 2) => wrapping(IntOp::Multiply),
        ("fxlshift/wraparound", 2) => {
            shift(|b, n, count| Some(b.fixnum(IntOp::ShiftLeft, n, count)))
        }
        ("fxlshift", 2) => shift(|b, n, count| b.shift_left(n, count)),
        ("fxrshift", 2) => shift(|b, n, count| Some(b.shift_right(n, count))),
        ("fx->fl", 1) => case(ONE, to_float),
        ("fl->fx", 1) => case(&[Kinds::FLOAT], |b, a| {
            let x = b.unbox(a[0]);
            b.truncate_to_fixnum(x)
        }),
        _ => return shared_case(name.strip_prefix("fx")?, count),
    })
}

/// What the generic and the fixnum primitives of one name both do.
pub(super) fn shared_case(name: &str, count: usize) -> Option<Case> {
    let checked = |op| case(TWO, move |b, a| b.checked(op, a[0], a[1]));
    let bitwise = |op| case(TWO, move |b, a| Some(b.fixnum(op, a[0], a[1])));
    let division = |op| {
        case(TWO, move |b, a| {
            let zero = b.word(0);
            b.require_order(Order::Less, zero, a[1])?;
            let operands = [b.untag(a[0]), b.untag(a[1])];
            let result = b.place(Op::Int(op), &operands, Type::Raw);
            Some(b.tag(result))
        })
    };
    let extreme = |first: usize| {
        case(TWO, move |b, a| {
            let test = b.compare(Order::Less, a[0], a[1]);
            Some(b.place(Op::Select, &[test, a[first], a[1 - first]], Type::FIXNUM))
        })
    };
    Some(match (name, count) {
        ("+", 2) => checked(IntOp::Add),
        ("-", 2) => checked(IntOp::Subtract),
        ("*", 2) => case(TWO, |b, a| {
            let (left, right) =
                if b.graph.as_word(a[0]).is_some() { (a[1], a[0]) } else { (a[0], a[1]) };
            let right = b.untag(right);
            b.checked(IntOp::Multiply, left, right)
        }),
        ("-", 1) => case(ONE, |b, a| b.negate(a[0])),
        ("abs", 1) => case(ONE, |b, a| {
            let (negated, test) = (b.negate(a[0])?, b.compare_to(Order::Less, a[0], 0));
            Some(b.place(Op::Select, &[test, negated, a[0]], Type::FIXNUM))
        }),
        ("quotient", 2) => division(IntOp::Quotient),
        ("remainder", 2) => division(IntOp::Remainder),
        ("modulo", 2) => division(IntOp::Modulo),
        ("min", 2) => extreme(0),
        ("max", 2) => extreme(1),
        ("and", 2) => bitwise(IntOp::And),
        ("ior", 2) => bitwise(IntOp::Or),
        ("xor", 2) => bitwise(IntOp::Xor),
        ("not", 1) => case(ONE, |b, a| {
            let ones = b.word(-8);
            Some(b.fixnum(IntOp::Xor, a[0], ones))
        }),
        _ => return comparison(name, count, Kinds::FIXNUM),
    })
}

/// Compares two or three words of a kind that are in the order of their values.
fn comparison(name: &str, count: usize, kind: Kinds) -> Option<Case> {
    let (order, is_flipped) = order_of(name).filter(|_| matches!(count, 2 | 3))?;
    Some(case(&[kind; 3][..count], move |b, a| {
        if count == 3 {
            let (left, right) = if is_flipped { (a[1], a[0]) } else { (a[0], a[1]) };
            let first = b.compare(order, left, right);
            b.answer_unless(first, Value::FALSE)?;
        }
        Some(b.ordered(order, is_flipped, a[count - 2], a[count - 1]))
    }))
}

pub(super) fn to_float(b: &mut Builder<'_>, args: &[Id]) -> Option<Id> {
    let n = b.untag(args[0]);
    let x = b.float(FloatOp::FromInteger, &[n]);
    Some(b.boxed(x))
}

impl Builder<'_> {
    fn checked(&mut self, op: IntOp, a: Id, b: Id) -> Option<Id> {
        let is_commuted = op == IntOp::Add && self.graph.as_word(a).is_some();
        let (a, b) = if is_commuted { (b, a) } else { (a, b) };
        let fits = self.place(Op::Fits(op), &[a, b], Type::None);
        self.require(fits)?;
        Some(self.fixnum(op, a, b))
    }

    fn negate(&mut self, n: Id) -> Option<Id> {
        let zero = self.word(0);
        self.checked(IntOp::Subtract, zero, n)
    }

    pub(super) fn ordered(&mut self, order: Order, is_flipped: bool, a: Id, b: Id) -> Id {
        let test = if is_flipped { self.compare(order, b, a) } else { self.compare(order, a, b) };
        self.truth(test)
    }

    pub(super) fn character(&mut self, code: Id) -> Id {
        let (high, low) =
            (self.raw(IntOp::ShiftLeft, code, 8), self.graph.word(Immediate::Char.word(0)));
        self.place(Op::Int(IntOp::Or), &[high, low], Type::Value(Kinds::CHAR))
    }

    fn shift_left(&mut self, n: Id, count: Id) -> Option<Id> {
        let shifted = self.fixnum(IntOp::ShiftLeft, n, count);
        let back = self.place(Op::Int(IntOp::ShiftRight), &[shifted, count], Type::Raw);
        self.require_order(Order::Equal, back, n).map(|()| shifted)
    }

    pub(super) fn shift_right(&mut self, n: Id, count: Id) -> Id {
        let (shifted, mask) =
            (self.place(Op::Int(IntOp::ShiftRight), &[n, count], Type::Raw), self.word(-8));
        self.fixnum(IntOp::And, shifted, mask)
    }

    fn arithmetic_shift(&mut self, n: Id, count: Id) -> Option<Id> {
        self.require_between(count, -63 << 3, 63 << 3)?;
        let (count, zero) = (self.untag(count), self.word(0));
        let is_right = self.compare(Order::Less, count, zero);
        let [right, left] = self.branch(is_right);
        if let Some(block) = right {
            self.block = block;
            let count = self.place(Op::Int(IntOp::Subtract), &[zero, count], Type::Raw);
            let result = self.shift_right(n, count);
            self.deliver(result);
        }
        self.block = left?;
        self.shift_left(n, count)
    }

    /// The fixnum nearest to a float on the side of zero, if there is one.
    pub(super) fn truncate_to_fixnum(&mut self, x: Id) -> Option<Id> {
        let (size, limit) =
            (self.float(FloatOp::Abs, &[x]), self.graph.real(Value::MAX_FIXNUM as f64));
        let fits = self.place(Op::CompareFloats(Order::Less), &[size, limit], Type::None);
        self.require(fits)?;
        let n = self.float(FloatOp::ToInteger, &[x]);
        Some(self.tag(n))
    }
}

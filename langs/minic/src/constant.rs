//! Constant expressions: array sizes, case labels, null pointers and the values of globals.

use workbench::deep;

use crate::tree::{Conversion, Expr, Hole, Kind, Operator};
use crate::types::Type;

#[derive(Clone, Copy, PartialEq)]
pub enum Constant {
    Integer(i32),
    Floating(f64),
    /// It depends on an argument of the macro that is being defined.
    Unknown,
}

use Constant::{Floating, Integer, Unknown};

/// The value of an arithmetic expression, unless it needs a run or would fail in one.
pub fn evaluate(expr: &Expr) -> Option<Constant> {
    deep(|| match &expr.kind {
        Kind::Integer(value, _) => Some(Integer(*value)),
        Kind::Floating(value) => Some(Floating(*value)),
        Kind::Hole(Hole::Constant) => Some(Unknown),
        Kind::Cast(operand) | Kind::Implicit(_, operand) => convert(evaluate(operand)?, &expr.ty),
        Kind::Prefix(operator, operand) => match (*operator, evaluate(operand)?) {
            ("+", value) | (_, value @ Unknown) => Some(value),
            ("-", Integer(value)) => Some(Integer(value.wrapping_neg())),
            ("-", Floating(value)) => Some(Floating(-value)),
            ("~", Integer(value)) => Some(Integer(!value)),
            ("!", value) => Some(truth(!is_true(value))),
            _ => None,
        },
        Kind::Binary(operator @ ("&&" | "||"), left, right) => match evaluate(left)? {
            Unknown => evaluate(right).and(Some(Unknown)),
            left if is_true(left) == (*operator == "||") => Some(truth(is_true(left))),
            _ => evaluate(right).map(|it| if it == Unknown { it } else { truth(is_true(it)) }),
        },
        Kind::Binary(operator, left, right) if *operator != "," => {
            match (evaluate(left)?, evaluate(right)?) {
                (Integer(x), Integer(y)) => integer(operator, x, y),
                (Floating(x), Floating(y)) => floating(operator, x, y),
                _ => Some(Unknown),
            }
        }
        Kind::Conditional(test, yes, no) => match evaluate(test)? {
            Unknown => evaluate(yes).and(evaluate(no)).and(Some(Unknown)),
            test => evaluate(if is_true(test) { yes } else { no }),
        },
        _ => None,
    })
}

/// Whether an expression is an integer constant that is 0.
pub fn is_null(expr: &Expr) -> bool {
    evaluate(expr) == Some(Integer(0))
}

/// Whether a global can start with this value: a constant, or an address that never changes.
pub fn is_static(expr: &Expr) -> bool {
    deep(|| match &expr.kind {
        _ if expr.ty.is_arithmetic() => evaluate(expr).is_some(),
        Kind::Implicit(Conversion::NullToPointer, _) => true,
        Kind::Prefix("&", place) | Kind::Implicit(Conversion::ArrayToPointerDecay, place) => {
            match &place.kind {
                Kind::Variable(_) | Kind::String(_) => true,
                Kind::Prefix("*", pointer) => is_static(pointer),
                Kind::Subscript(left, right) => is_static(left) && is_static(right),
                _ => false,
            }
        }
        Kind::Binary("+" | "-", left, right) => is_static(left) && is_static(right),
        Kind::Conditional(test, yes, no) => is_static(test) && is_static(yes) && is_static(no),
        _ => false,
    })
}

fn convert(value: Constant, to: &Type) -> Option<Constant> {
    Some(match (value, to) {
        (Integer(x), Type::Char) => Integer((x as i8).into()),
        (Integer(x), Type::Double) => Floating(x.into()),
        (Floating(x), _) if x.is_nan() && *to != Type::Double => return None,
        (Floating(x), Type::Char) => Integer(i8::try_from(x as i64).ok()?.into()),
        (Floating(x), Type::Int) => Integer(i32::try_from(x as i64).ok()?),
        _ if to.is_arithmetic() => value,
        _ => return None,
    })
}

fn integer(operator: Operator, x: i32, y: i32) -> Option<Constant> {
    Some(Integer(match operator {
        "+" => x.wrapping_add(y),
        "-" => x.wrapping_sub(y),
        "*" => x.wrapping_mul(y),
        "/" => x.checked_div(y)?,
        "%" => x.checked_rem(y)?,
        "<<" => x.checked_shl(y.cast_unsigned())?,
        ">>" => x.checked_shr(y.cast_unsigned())?,
        "&" => x & y,
        "|" => x | y,
        "^" => x ^ y,
        _ => return floating(operator, x.into(), y.into()),
    }))
}

fn floating(operator: Operator, x: f64, y: f64) -> Option<Constant> {
    Some(match operator {
        "+" => Floating(x + y),
        "-" => Floating(x - y),
        "*" => Floating(x * y),
        "/" => Floating(x / y),
        "<" => truth(x < y),
        "<=" => truth(x <= y),
        "==" => truth(x == y),
        "!=" => truth(x != y),
        ">=" => truth(x >= y),
        ">" => truth(x > y),
        _ => return None,
    })
}

fn is_true(value: Constant) -> bool {
    value != Integer(0) && value != Floating(0.0)
}

fn truth(holds: bool) -> Constant {
    Integer(holds.into())
}

//! What each operator takes and gives.

use workbench::Syntax;

use super::conversion::{arithmetic, balanced, common_type, promoted, value_of};
use super::{Checker, spelling};
use crate::tree::{Expr, Kind, Operator, applied};
use crate::types::Type;

impl Checker<'_> {
    pub(super) fn unary(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let (operator, inner) = (spelling(&stx.part(0)), stx.part(1));
        let operand = match operator {
            "++" | "--" => self.expression(&inner).and_then(|it| self.target(it, inner.span()))?,
            "&" => self.expression(&inner).and_then(|it| self.lvalue(it, inner.span()))?,
            "!" => self.condition(&inner)?,
            "~" => self.integer(&inner)?,
            "*" => {
                let value = self.value(&inner)?;
                self.expecting(value.ty.is_pointer(), "a pointer", value, stx)?
            }
            _ => {
                let value = promoted(self.value(&inner)?);
                self.expecting(value.ty.is_arithmetic(), "a number", value, stx)?
            }
        };
        if let ("&", Kind::Variable(variable)) = (operator, &operand.kind) {
            variable.is_addressed.set(true);
        }
        let ty = match operator {
            "&" => operand.ty.clone().pointer(),
            "!" => Type::Int,
            "*" => operand.ty.target()?.clone(),
            _ => operand.ty.clone(),
        };
        let kind = if stx.tag() == "prefix" { Kind::Prefix } else { Kind::Postfix };
        Some((kind(operator, operand.into()), ty))
    }

    /// Applies the operator of a `binary` or a `fold` node to an expression and a value.
    pub(super) fn binary(&mut self, stx: &Syntax, left: Expr, right: Expr) -> Option<Expr> {
        let (operator, span) = (spelling(&stx.part(0)), stx.span());
        let assigns = operator.ends_with('=') && !matches!(operator, "==" | "!=" | "<=" | ">=");
        let left = if assigns { self.target(left, span)? } else { value_of(left) };
        let types = (left.ty.clone(), right.ty.clone());
        let checked = match operator {
            "=" => {
                let right = self.converted(right, &left.ty, stx.part(2).span())?;
                Some((types.0.clone(), left, right))
            }
            _ if assigns => compound(applied(operator)?, left, right),
            _ => infix(operator, left, right),
        };
        let Some((ty, left, right)) = checked else {
            let (left, right) = types;
            return self
                .fail(span, format!("type mismatch: `{operator}` cannot take {left} and {right}"));
        };
        let kind = if assigns { Kind::Assign } else { Kind::Binary };
        Some(Expr { kind: kind(operator, left.into(), right.into()), ty, span })
    }
}

/// The type of an operation on two values, and those values as it converts them.
fn infix(operator: Operator, left: Expr, right: Expr) -> Option<(Type, Expr, Expr)> {
    let (left, right) = match operator {
        "," => return Some((right.ty.clone(), left, right)),
        "==" | "!=" => balanced(left, right),
        "&&" | "||" => (promoted(left), promoted(right)),
        _ if left.ty.is_pointer() || right.ty.is_pointer() => (promoted(left), promoted(right)),
        _ => balanced(left, right),
    };
    let ty = match (operator, &left.ty, &right.ty) {
        (_, Type::Void, _) | (_, _, Type::Void) => return None,
        ("&&" | "||", ..) => Type::Int,
        ("+" | "-", pointer @ Type::Pointer(_), Type::Int)
        | ("+", Type::Int, pointer @ Type::Pointer(_)) => pointer.clone(),
        (_, left, right) if left != right => return None,
        ("==" | "!=" | "<" | "<=" | ">" | ">=", ..) | ("-", Type::Pointer(_), _) => Type::Int,
        (_, Type::Int, _) => Type::Int,
        ("+" | "-" | "*" | "/", Type::Double, _) => Type::Double,
        _ => return None,
    };
    Some((ty, left, right))
}

/// The same for `+=` and its like, given the operator that they apply.
fn compound(operator: Operator, target: Expr, right: Expr) -> Option<(Type, Expr, Expr)> {
    let common = common_type(&target.ty, &right.ty);
    let fits = match (operator, &target.ty) {
        ("+" | "-", Type::Pointer(_)) => right.ty.is_integer(),
        ("+" | "-" | "*" | "/", ty) => ty.is_arithmetic() && right.ty.is_arithmetic(),
        (_, ty) => ty.is_integer() && right.ty.is_integer(),
    };
    fits.then(|| (target.ty.clone(), target, arithmetic(promoted(right), &common)))
}

//! The conversions that C makes without being asked, and the errors where none applies.

use workbench::{Diagnostic, Span, Syntax};

use super::Checker;
use crate::constant::{self, Constant};
use crate::tree::{Conversion, Expr, Hole, Kind};
use crate::types::Type;

/// The value of an expression: an lvalue is read, and an array decays.
pub fn value_of(expr: Expr) -> Expr {
    match expr.ty.clone() {
        Type::Array(..) => decayed(expr),
        ty if expr.is_lvalue() => implicit(Conversion::LValueToRValue, expr, ty),
        _ => expr,
    }
}

/// A pointer to the first element of an array. Anything else stays as it is.
pub fn decayed(expr: Expr) -> Expr {
    match expr.ty.clone() {
        Type::Array(element, _) => {
            implicit(Conversion::ArrayToPointerDecay, expr, Type::Pointer(element))
        }
        _ => expr,
    }
}

/// A `char` as an `int`. Anything else stays as it is.
pub fn promoted(value: Expr) -> Expr {
    if value.ty == Type::Char { arithmetic(value, &Type::Int) } else { value }
}

/// A number as one of another type.
pub fn arithmetic(value: Expr, to: &Type) -> Expr {
    let conversion = match (&value.ty, to) {
        (from, _) if from == to => return value,
        (_, Type::Double) => Conversion::IntegralToFloating,
        (Type::Double, _) => Conversion::FloatingToIntegral,
        _ => Conversion::IntegralCast,
    };
    implicit(conversion, value, to.clone())
}

/// Two values with one type, if the usual arithmetic conversions or a null pointer allow it.
pub fn balanced(left: Expr, right: Expr) -> (Expr, Expr) {
    if left.ty.is_arithmetic() && right.ty.is_arithmetic() {
        let common = common_type(&left.ty, &right.ty);
        return (arithmetic(promoted(left), &common), arithmetic(promoted(right), &common));
    }
    let left = null_as(left, &right.ty);
    let right = null_as(right, &left.ty);
    (left, right)
}

/// The type in which an operation on two numbers is done.
pub fn common_type(left: &Type, right: &Type) -> Type {
    if *left == Type::Double || *right == Type::Double { Type::Double } else { Type::Int }
}

/// A value as an assignment converts it, or else its type.
pub fn assigned(value: Expr, to: &Type) -> Result<Expr, Type> {
    match null_as(value, to) {
        value if value.ty.is_arithmetic() && to.is_arithmetic() => Ok(arithmetic(value, to)),
        value if value.ty == *to && *to != Type::Void => Ok(value),
        value => Err(value.ty),
    }
}

fn null_as(value: Expr, to: &Type) -> Expr {
    match to.is_pointer() && constant::is_null(&value) {
        true => implicit(Conversion::NullToPointer, value, to.clone()),
        false => value,
    }
}

fn implicit(conversion: Conversion, operand: Expr, ty: Type) -> Expr {
    Expr { span: operand.span, kind: Kind::Implicit(conversion, operand.into()), ty }
}

pub fn mismatch(at: Span, expected: impl std::fmt::Display, found: &Type) -> Diagnostic {
    Diagnostic::error(at, format!("type mismatch: expected {expected}, found {found}"))
}

impl Checker<'_> {
    /// Checks an expression whose value is wanted.
    pub(super) fn value(&mut self, stx: &Syntax) -> Option<Expr> {
        self.expression(stx).map(value_of)
    }

    /// Checks an expression that is compared with zero.
    pub(super) fn condition(&mut self, stx: &Syntax) -> Option<Expr> {
        let value = self.value(stx)?;
        self.expecting(value.ty != Type::Void, "a number or a pointer", value, stx)
    }

    /// Checks an expression that must be an integer, and promotes it.
    pub(super) fn integer(&mut self, stx: &Syntax) -> Option<Expr> {
        let value = promoted(self.value(stx)?);
        self.expecting(value.ty == Type::Int, "int", value, stx)
    }

    /// Checks an integer constant, and gives its value unless that depends on an argument.
    pub(super) fn constant(&mut self, stx: &Syntax, what: &str) -> Option<(Expr, Option<i32>)> {
        let outer = std::mem::replace(&mut self.expansions.wants_constant, true);
        let value = self.integer(stx);
        self.expansions.wants_constant = outer;
        match constant::evaluate(value.as_ref()?) {
            Some(Constant::Integer(known)) => Some((value?, Some(known))),
            Some(_) => Some((value?, None)),
            None => self.fail(stx.span(), format!("{what} is not a constant")),
        }
    }

    /// `value` if it `fits`, and otherwise an error that says what was `expected` of `stx`.
    pub(super) fn expecting(
        &mut self,
        fits: bool,
        expected: &str,
        value: Expr,
        stx: &Syntax,
    ) -> Option<Expr> {
        if !fits {
            self.report(mismatch(stx.span(), expected, &value.ty));
        }
        fits.then_some(value)
    }

    /// Converts a value as an assignment does, or reports a mismatch at `at`.
    pub(super) fn converted(&mut self, value: Expr, to: &Type, at: Span) -> Option<Expr> {
        assigned(value, to).map_err(|found| self.report(mismatch(at, to, &found))).ok()
    }

    /// An lvalue. If it is a parameter of the macro being defined, its arguments must now be.
    pub(super) fn lvalue(&mut self, expr: Expr, at: Span) -> Option<Expr> {
        if let Kind::Hole(Hole::Argument(number)) = expr.kind {
            self.expansions.parameter(number).needs_lvalue.set(true);
        }
        match expr.is_lvalue() {
            true => Some(expr),
            false => self.fail(at, "not an lvalue: this has a value, but no place in memory"),
        }
    }

    /// Checks what is assigned or incremented.
    pub(super) fn target(&mut self, expr: Expr, at: Span) -> Option<Expr> {
        match expr.ty.is_array() {
            true => self.fail(at, "not an lvalue that can change: an array cannot be assigned"),
            false => self.lvalue(expr, at),
        }
    }
}

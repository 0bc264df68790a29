//! Expressions, apart from the rules of operators and calls.

use workbench::{Syntax, deep};

use super::conversion::{balanced, mismatch};
use super::{Checker, Meaning, Space, spelling};
use crate::literal;
use crate::tree::{Expr, Hole, Kind, Notation, Text};
use crate::types::Type;

impl Checker<'_> {
    /// Checks an expression, and leaves it an lvalue if it is one.
    pub(super) fn expression(&mut self, stx: &Syntax) -> Option<Expr> {
        self.spend()?;
        deep(|| {
            let (kind, ty) = match stx.tag() {
                "group" => return self.expression(&stx.part(0)),
                "pasted" => return self.pasted_expression(stx),
                "use" => return self.expression_macro(stx),
                "fold" => return self.fold(stx),
                "binary" => {
                    let (left, right) = (self.expression(&stx.part(1)), self.value(&stx.part(2)));
                    return self.binary(stx, left?, right?);
                }
                "integer" | "character" => self.integer_literal(stx)?,
                "floating" => {
                    let value = text(&stx.part(0)).parse().expect("Rust reads C's decimal floats");
                    (Kind::Floating(value), Type::Double)
                }
                "string" => self.string(stx)?,
                "sizeof" => self.size(&stx.part(0))?,
                "cast" => self.cast(stx)?,
                "conditional" => self.conditional(stx)?,
                "subscript" => self.subscript(stx)?,
                "prefix" | "postfix" => self.unary(stx)?,
                "call" => self.call(stx)?,
                _ => self.variable(stx)?,
            };
            Some(Expr { kind, ty, span: stx.span() })
        })
    }

    fn variable(&mut self, name: &Syntax) -> Option<(Kind, Type)> {
        let Meaning::Variable(variable) = self.look_up(Space::Value, name, name.span())? else {
            let message = format!(
                "type mismatch: `{}` is a function, and can only be called",
                spelling(name)
            );
            return self.fail(name.span(), message);
        };
        variable.is_mentioned.set(true);
        Some((Kind::Variable(variable.clone()), variable.ty.clone()))
    }

    fn integer_literal(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let token = stx.part(0);
        let token = text(&token);
        let kind = if stx.tag() == "character" {
            let Some(&[byte]) = literal::bytes(token).as_deref() else {
                return self
                    .fail(stx.span(), "syntax error: a character constant must be one byte");
            };
            Kind::Integer(byte.cast_signed().into(), Notation::Character)
        } else {
            let Some(value) = literal::integer(token) else {
                let is_octal = token.starts_with('0') && !token.contains(['x', 'X']);
                let reason = match is_octal && token.contains(['8', '9']) {
                    true => "starts with 0, but is not octal",
                    false => "does not fit 32 bits",
                };
                return self.fail(stx.span(), format!("syntax error: this integer {reason}"));
            };
            let is_hexadecimal = token.contains(['x', 'X']);
            Kind::Integer(
                value,
                if is_hexadecimal { Notation::Hexadecimal } else { Notation::Decimal },
            )
        };
        Some((kind, Type::Int))
    }

    /// Adjacent string literals, as one.
    fn string(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let (mut bytes, mut spelling) = (Vec::new(), String::new());
        for token in stx.items().skip(1) {
            let Some(more) = literal::bytes(text(&token)) else {
                return self.fail(token.span(), "syntax error: this string has a bad escape");
            };
            bytes.extend(more);
            let start = spelling.pop().map_or(0, char::len_utf8);
            spelling += &text(&token)[start..];
        }
        let ty = Type::Array(Type::Char.into(), bytes.len() as u32 + 1);
        Some((Kind::String(Text { bytes, spelling }.into()), ty))
    }

    fn size(&mut self, operand: &Syntax) -> Option<(Kind, Type)> {
        let ty = match operand.tag() {
            "type" => self.type_name(operand)?,
            _ => self.expression(operand)?.ty,
        };
        let kind = match ty.size() {
            Some(size @ 1..) => Kind::Integer(size, Notation::Decimal),
            Some(_) if self.expansions.is_defining => Kind::Hole(Hole::Constant),
            _ => return self.fail(operand.span(), format!("type mismatch: {ty} has no size")),
        };
        Some((kind, Type::Int))
    }

    fn cast(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let (ty, operand) = (self.type_name(&stx.part(0)), self.value(&stx.part(1)));
        let (ty, operand) = (ty?, operand?);
        if !ty.is_arithmetic() || !operand.ty.is_arithmetic() {
            let message = format!(
                "type mismatch: a cast is between numbers, not from {} to {ty}",
                operand.ty
            );
            return self.fail(stx.span(), message);
        }
        Some((Kind::Cast(operand.into()), ty))
    }

    fn conditional(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let [test, yes, no] = stx.parts();
        let (test, yes, no) = (self.condition(&test), self.value(&yes), self.value(&no));
        let (yes, no) = balanced(yes?, no?);
        let ty = yes.ty.clone();
        if no.ty != ty {
            return self
                .fail(stx.span(), format!("type mismatch: the branches are {ty} and {}", no.ty));
        }
        Some((Kind::Conditional(test?.into(), yes.into(), no.into()), ty))
    }

    fn subscript(&mut self, stx: &Syntax) -> Option<(Kind, Type)> {
        let [array, index] = stx.parts();
        let (left, right) = (self.value(&array), self.value(&index));
        let (left, right) = (left?, right?);
        let element = match (left.ty.target(), right.ty.target()) {
            (Some(element), None) if right.ty.is_integer() => Ok(element.clone()),
            (None, Some(element)) if left.ty.is_integer() => Ok(element.clone()),
            (Some(_), _) => Err(mismatch(index.span(), "int", &right.ty)),
            (None, _) => Err(mismatch(array.span(), "an array or a pointer", &left.ty)),
        };
        let element = element.map_err(|error| self.report(error)).ok()?;
        Some((Kind::Subscript(left.into(), right.into()), element))
    }

    /// `(A op B ...)`, with its `B`s pasted.
    fn fold(&mut self, stx: &Syntax) -> Option<Expr> {
        let mut result = self.expression(&stx.part(1));
        let expected = result.as_ref().map(|first| match &first.ty {
            Type::Array(element, _) => Type::Pointer(element.clone()),
            ty => ty.clone(),
        });
        for operand in stx.items().skip(3) {
            let right = self.value(&operand);
            result = result.zip(right).and_then(|(left, right)| self.binary(stx, left, right));
        }
        let (result, expected) = (result?, expected?);
        if stx.len() > 3 && result.ty != expected {
            let error = mismatch(stx.span(), expected, &result.ty);
            self.report(
                error.caption("bad repetition: a fold must keep the type of its first operand"),
            );
            return None;
        }
        Some(result)
    }
}

fn text(token: &Syntax) -> &str {
    token.string().unwrap_or_default()
}

//! Expressions as C, with the parentheses that their tree needs and no others.

use std::fmt::Write;

use workbench::{Precedence, deep};

use super::source::Printer;
use crate::reader::{ASSIGNMENT, COMMA, CONDITIONAL, precedence};
use crate::tree::{Callee, Expr, Kind, Notation};

const PREFIX: u8 = 20;
const POSTFIX: u8 = 21;

impl Printer {
    /// Prints an expression, in parentheses if it binds less tightly than `least`.
    pub(super) fn expression(&mut self, expr: &Expr, least: u8) {
        let expr = written(expr);
        if level(expr) < least {
            self.text.push('(');
            self.expression(expr, COMMA);
            return self.text.push(')');
        }
        deep(|| match &expr.kind {
            Kind::Integer(value, notation) => self.text += &integer(*value, *notation),
            Kind::Floating(value) if value.is_infinite() => self.text += "1e999",
            Kind::Floating(value) => self.text += &format!("{value:?}"),
            Kind::String(text) => self.text += &quoted(&text.bytes, '"'),
            Kind::Variable(variable) => {
                self.text += &self.names.mention(variable.name, variable.number)
            }
            Kind::Prefix(operator, operand) => {
                self.text += operator;
                // `- -x` must not run together.
                let doubles = matches!(written(operand).kind, Kind::Prefix(inner, _) if inner.starts_with(operator));
                self.expression(
                    operand,
                    if doubles && matches!(*operator, "+" | "-") { POSTFIX } else { PREFIX },
                );
            }
            Kind::Postfix(operator, operand) => {
                self.expression(operand, POSTFIX);
                self.text += operator;
            }
            Kind::Binary(operator, left, right) if is_distance(expr) => {
                self.text += "(int)(";
                self.infix(operator, left, right);
                self.text += ")";
            }
            Kind::Binary(operator, left, right) | Kind::Assign(operator, left, right) => {
                self.infix(operator, left, right);
            }
            Kind::Subscript(left, right) => {
                self.expression(left, POSTFIX);
                self.text += "[";
                self.expression(right, COMMA);
                self.text += "]";
            }
            Kind::Call(callee, arguments) => {
                let name = match callee {
                    Callee::Function(function) => self.call(function),
                    builtin => builtin.name().into(),
                };
                self.text.extend([&name, "("]);
                self.separated(arguments.iter(), |this, it| this.expression(it, ASSIGNMENT));
                self.text += ")";
            }
            Kind::Conditional(test, yes, no) => {
                self.expression(test, CONDITIONAL + 1);
                self.text += " ? ";
                self.expression(yes, ASSIGNMENT);
                self.text += " : ";
                self.expression(no, CONDITIONAL);
            }
            Kind::Cast(operand) => {
                self.text += &format!("({})", expr.ty);
                self.expression(operand, PREFIX);
            }
            Kind::Implicit(..) | Kind::Hole(_) => unreachable!("these are not written"),
        });
    }

    fn infix(&mut self, operator: &str, left: &Expr, right: &Expr) {
        let (before, after) = match precedence(operator) {
            Some(Precedence::Left(level)) => (level, level + 1),
            _ => (PREFIX, ASSIGNMENT),
        };
        self.expression(left, before);
        self.text.extend([if operator == "," { "" } else { " " }, operator, " "]);
        self.expression(right, after);
    }
}

/// An expression without the conversions around it, which C will make again.
pub fn written(mut expr: &Expr) -> &Expr {
    while let Kind::Implicit(_, operand) = &expr.kind {
        expr = operand;
    }
    expr
}

/// Whether this subtracts two pointers, which in C would give more than an `int`.
fn is_distance(expr: &Expr) -> bool {
    matches!(&expr.kind, Kind::Binary("-", _, right) if right.ty.is_pointer())
}

fn level(expr: &Expr) -> u8 {
    match &expr.kind {
        Kind::Prefix(..) | Kind::Cast(_) => PREFIX,
        _ if is_distance(expr) => PREFIX,
        Kind::Binary(operator, ..) | Kind::Assign(operator, ..) => match precedence(operator) {
            Some(Precedence::Left(level) | Precedence::Right(level)) => level,
            None => COMMA,
        },
        Kind::Conditional(..) => CONDITIONAL,
        _ => POSTFIX,
    }
}

/// A constant whose type in C is `int`.
pub fn integer(value: i32, notation: Notation) -> String {
    match (notation, value) {
        (Notation::Character, _) => quoted(&[value as u8], '\''),
        (_, i32::MIN) => "(-2147483647 - 1)".into(),
        (_, ..0) => format!("({value})"),
        (Notation::Hexadecimal, _) => format!("{value:#x}"),
        (Notation::Decimal, _) => value.to_string(),
    }
}

fn quoted(bytes: &[u8], quote: char) -> String {
    let mut text = String::from(quote);
    let octal = |text: &mut String, byte: u8| _ = write!(text, "\\{byte:03o}");
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' => text += "\\n",
                '\t' => text += "\\t",
                '\0' if bytes.len() == 1 => text += "\\0",
                // Two question marks can start a trigraph.
                '?' if text.ends_with('?') => text += "\\?",
                _ if character == quote || character == '\\' => text.extend(['\\', character]),
                _ if character.is_ascii_control() => octal(&mut text, character as u8),
                _ => text.push(character),
            }
        }
        chunk.invalid().iter().for_each(|&byte| octal(&mut text, byte));
    }
    text.push(quote);
    text
}

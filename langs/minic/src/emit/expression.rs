//! Expressions, as they are wanted: for a number, for a truth, or only for their effects.

use workbench::{Atom, Span, Syntax, ToSyntax, deep, syntax};

use super::Emitter;
use super::pointer::{Pointer, element_stride};
use crate::tree::{Callee, Conversion, Expr, Kind, Operator, applied};
use crate::types::Type;

/// Which value an assignment or an increment gives.
#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Nothing,
    Old,
    New,
}

impl Emitter {
    /// Code for the value of an expression that is a number.
    pub(super) fn number(&mut self, expr: &Expr) -> Syntax {
        let (ty, at) = (&expr.ty, expr.span);
        deep(|| match &expr.kind {
            Kind::Integer(value, _) => value.to_syntax(),
            Kind::Floating(value) => value.to_syntax(),
            Kind::Implicit(Conversion::LValueToRValue, lvalue) => {
                self.place(lvalue).load(ty, lvalue.span)
            }
            Kind::Implicit(_, operand) | Kind::Cast(operand) => {
                convert(self.number(operand), &operand.ty, ty, at)
            }
            Kind::Prefix("+", operand) => self.number(operand),
            Kind::Prefix("-", operand) => match (&operand.kind, ty) {
                (Kind::Integer(value, _), _) => value.wrapping_neg().to_syntax(),
                (Kind::Floating(value), _) => (-value).to_syntax(),
                (_, Type::Double) => syntax!("(fl- $operand)", operand = self.number(operand)),
                _ => syntax!("(int32- 0 $operand)", operand = self.number(operand)),
            },
            Kind::Prefix("~", operand) => {
                syntax!("(fxxor $operand -1)", operand = self.number(operand))
            }
            _ if is_truth(expr) => syntax!("(if $test 1 0)", test = self.test(expr)),
            Kind::Prefix(..) | Kind::Assign(..) => self.change(expr, Gives::New),
            Kind::Postfix(..) => self.change(expr, Gives::Old),
            Kind::Binary(",", first, second) => {
                syntax!(
                    "(begin $first $second)",
                    first = self.effect(first),
                    second = self.number(second)
                )
            }
            Kind::Binary(_, left, right) if left.ty.is_pointer() => {
                let distance =
                    self.pointer(left).related(&self.pointer(right), &syntax!("fx-"), at);
                match element_stride(&left.ty) {
                    1 => syntax!("(int32+ $distance 0)"),
                    stride => syntax!("(int32+ (fxquotient $distance $stride) 0)"),
                }
            }
            Kind::Binary(operator, left, right) => {
                operate(operator, ty, &self.number(left), &self.number(right), at)
            }
            Kind::Conditional(test, yes, no) => {
                let (test, yes, no) = (self.test(test), self.number(yes), self.number(no));
                syntax!("(if $test $yes $no)")
            }
            Kind::Call(..) => self.call(expr),
            Kind::String(_) | Kind::Variable(_) | Kind::Subscript(..) | Kind::Hole(_) => {
                unreachable!("an lvalue is read by a conversion, and a program has no holes")
            }
        })
    }

    /// Code for whether an expression is not zero.
    pub(super) fn test(&mut self, expr: &Expr) -> Syntax {
        deep(|| match &expr.kind {
            Kind::Integer(value, _) => (*value != 0).to_syntax(),
            Kind::Prefix("!", operand) => syntax!("(not $test)", test = self.test(operand)),
            Kind::Binary(operator @ ("&&" | "||"), left, right) => {
                let (left, right) = (self.test(left), self.test(right));
                match *operator {
                    "&&" => syntax!("(if $left $right #f)"),
                    _ => syntax!("(if $left #t $right)"),
                }
            }
            Kind::Binary("!=", left, right) => {
                syntax!("(not $equal)", equal = self.compare("==", left, right, expr.span))
            }
            Kind::Binary(operator, left, right) if is_truth(expr) => {
                self.compare(operator, left, right, expr.span)
            }
            _ => match expr.ty {
                Type::Pointer(_) => {
                    syntax!("(not $null)", null = self.pointer(expr).equals(&Pointer::null()))
                }
                Type::Double => syntax!("(not (fl= $value 0.0))", value = self.number(expr)),
                _ => syntax!("(not (fx= $value 0))", value = self.number(expr)),
            },
        })
    }

    fn compare(&mut self, operator: Operator, left: &Expr, right: &Expr, at: Span) -> Syntax {
        if !left.ty.is_pointer() {
            return operate(operator, &left.ty, &self.number(left), &self.number(right), at);
        }
        let (left, right) = (self.pointer(left), self.pointer(right));
        match operator {
            "==" => left.equals(&right),
            _ => left.related(&right, &primitive(operator, &Type::Int), at),
        }
    }

    /// Code for an expression whose value is not wanted.
    pub(super) fn effect(&mut self, expr: &Expr) -> Syntax {
        deep(|| match &expr.kind {
            Kind::Assign(..) | Kind::Postfix(..) | Kind::Prefix("++" | "--", _) => match expr.ty {
                Type::Pointer(_) => self.change_pointer(expr, None),
                _ => self.change(expr, Gives::Nothing),
            },
            Kind::Call(..) => self.call(expr),
            Kind::Binary(",", first, second) => {
                syntax!(
                    "(begin $first $second)",
                    first = self.effect(first),
                    second = self.effect(second)
                )
            }
            Kind::Conditional(test, yes, no) => {
                let (test, yes, no) = (self.test(test), self.effect(yes), self.effect(no));
                syntax!("(if $test $yes $no)")
            }
            _ => super::sequence(self.operands(expr)),
        })
    }

    /// Code for a number, or for the two halves of a pointer.
    pub(super) fn operands(&mut self, expr: &Expr) -> Vec<Syntax> {
        if !expr.ty.is_pointer() {
            return vec![self.number(expr)];
        }
        let Pointer { buffer, index } = self.pointer(expr);
        vec![buffer, index]
    }

    /// Code for an assignment or an increment of a number.
    fn change(&mut self, expr: &Expr, gives: Gives) -> Syntax {
        let (ty, at) = (&expr.ty, expr.span);
        let (operator, place, operand, common) = match &expr.kind {
            Kind::Assign(operator, target, value) => {
                (operator, self.place(target), self.number(value), &value.ty)
            }
            Kind::Prefix(operator, target) | Kind::Postfix(operator, target) => match ty {
                Type::Double => (operator, self.place(target), syntax!("1.0"), ty),
                _ => (operator, self.place(target), syntax!("1"), &Type::Int),
            },
            _ => unreachable!("nothing else changes a number"),
        };
        if (*operator, gives) == ("=", Gives::Nothing) {
            return place.store(ty, &operand, at);
        }
        let changed = |old: Syntax| match applied(operator) {
            Some(operator) => {
                let old = convert(old, ty, common, at);
                convert(operate(operator, common, &old, &operand, at), common, ty, at)
            }
            None => operand.clone(),
        };
        place.found(|place| {
            let (old, kept) = (place.load(ty, at), syntax!("the-value"));
            let (value, stored) = match gives {
                Gives::Nothing => return place.store(ty, &changed(old), at),
                Gives::Old => (old, changed(kept)),
                Gives::New => (changed(old), kept),
            };
            let store = place.store(ty, &stored, at);
            syntax!("(let-values ([(the-value) $value]) $store the-value)")
        })
    }

    /// Code for a call. A pointer that it gives is a pair.
    pub(super) fn call(&mut self, expr: &Expr) -> Syntax {
        let Kind::Call(callee, arguments) = &expr.kind else { unreachable!("this is a call") };
        let mut operands: Vec<_> = arguments.iter().flat_map(|it| self.operands(it)).collect();
        let code = match callee {
            Callee::Function(function) => {
                syntax!("($name $operands ...)", name = self.function_name(function))
            }
            Callee::Printf => {
                // The format is a literal, so its index is 0.
                operands.remove(1);
                syntax!("(c-printf $operands ...)")
            }
            Callee::Putchar => {
                syntax!(
                    "(let-values ([(the-byte) (fxand $operands ... 255)]) (write-byte the-byte) the-byte)"
                )
            }
            Callee::Getchar => {
                syntax!(
                    "(let-values ([(the-byte) (read-byte)]) (if (fixnum? the-byte) the-byte -1))"
                )
            }
        };
        code.at(expr.span)
    }
}

/// Whether an expression gives 1 for true and 0 for false.
fn is_truth(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        Kind::Prefix("!", _)
            | Kind::Binary("&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=", ..)
    )
}

fn convert(value: Syntax, from: &Type, to: &Type, at: Span) -> Syntax {
    match (from, to, value.integer()) {
        (Type::Int, Type::Char, Some(known)) => (known as i8).to_syntax(),
        (Type::Int | Type::Char, Type::Double, Some(known)) => (known as f64).to_syntax(),
        (Type::Int, Type::Char, _) => syntax!("(int32->int8 $value)"),
        (Type::Int | Type::Char, Type::Double, _) => syntax!("(fx->fl $value)"),
        (Type::Double, Type::Int, _) => syntax!("(fl->int32 $value)").at(at),
        (Type::Double, Type::Char, _) => syntax!("(fl->int8 $value)").at(at),
        _ => value,
    }
}

/// Code that applies an operator to two numbers of one type.
fn operate(operator: Operator, ty: &Type, left: &Syntax, right: &Syntax, at: Span) -> Syntax {
    syntax!("($primitive $left $right)", primitive = primitive(operator, ty)).at(at)
}

fn primitive(operator: Operator, ty: &Type) -> Syntax {
    let (on_integers, on_floats) = match operator {
        "+" => ("int32+", "fl+"),
        "-" => ("int32-", "fl-"),
        "*" => ("int32*", "fl*"),
        "/" => ("int32quotient", "fl/"),
        "<" => ("fx<", "fl<"),
        "<=" => ("fx<=", "fl<="),
        "==" => ("fx=", "fl="),
        ">=" => ("fx>=", "fl>="),
        ">" => ("fx>", "fl>"),
        "%" => ("int32remainder", ""),
        "<<" => ("int32lshift", ""),
        ">>" => ("int32rshift", ""),
        "&" => ("fxand", ""),
        "|" => ("fxior", ""),
        "^" => ("fxxor", ""),
        _ => unreachable!("no primitive is `{operator}`"),
    };
    Atom::Symbol(if *ty == Type::Double { on_floats } else { on_integers }.into()).to_syntax()
}

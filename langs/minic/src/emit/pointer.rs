//! Pointers, as two values that are never packed into an object.

use workbench::{Atom, Span, Syntax, ToSyntax, deep, syntax};

use super::Emitter;
use super::variable::{Place, stride};
use crate::tree::{Conversion, Expr, Kind, Operator, applied};
use crate::types::Type;

/// The code for the two halves of a pointer. Each must run once, the buffer just before the index.
///
/// Where one computation finds both, it is the code of the buffer, and leaves the index in a
/// variable.
#[derive(Clone)]
pub struct Pointer {
    pub buffer: Syntax,
    pub index: Syntax,
}

impl Pointer {
    pub fn start_of(buffer: Syntax) -> Pointer {
        Pointer { buffer, index: syntax!("0") }
    }

    pub fn null() -> Pointer {
        Pointer::start_of(syntax!("0"))
    }

    /// This pointer, of type `ty`, plus or minus a number of elements.
    fn moved(self, ty: &Type, operator: Operator, count: Syntax) -> Pointer {
        let distance = match (element_stride(ty), count.integer()) {
            (1, _) => count,
            (stride, Some(count)) if count.abs() < 1 << 28 => {
                (count * i64::from(stride)).to_syntax()
            }
            (stride, _) => syntax!("(fx* $count $stride)"),
        };
        let index = match (operator, self.index) {
            ("+", index) if index.integer() == Some(0) => distance,
            ("+", index) => syntax!("(fx+ $index $distance)"),
            (_, index) => syntax!("(fx- $index $distance)"),
        };
        Pointer { index, ..self }
    }

    /// Code that gives the buffer, and leaves the index in a variable.
    fn leaving(&self, index: &Syntax) -> Syntax {
        let Pointer { buffer, index: code } = self;
        syntax!("(let-values ([(the-buffer) $buffer]) (set! $index $code) the-buffer)")
    }

    /// Code that finds two pointers, for `code` that uses `left-buffer`, `right-index` and so on.
    fn with(&self, right: &Pointer, code: &Syntax) -> Syntax {
        let left = self;
        syntax!(
            "(let-values ([(left-buffer) $left.buffer] [(left-index) $left.index]
                          [(right-buffer) $right.buffer] [(right-index) $right.index])
               $code)"
        )
    }

    /// Code for whether two pointers are equal.
    pub fn equals(&self, other: &Pointer) -> Syntax {
        self.with(
            other,
            &syntax!("(if (eq? left-buffer right-buffer) (fx= left-index right-index) #f)"),
        )
    }

    /// Code that applies an operation on fixnums to the indices of two pointers into one buffer.
    pub fn related(&self, other: &Pointer, operation: &Syntax, at: Span) -> Syntax {
        let message = "unrelated pointers: they do not point into the same variable";
        let fail = syntax!("(c-fail $message)").at(at);
        self.with(
            other,
            &syntax!(
                "(if (eq? left-buffer right-buffer) ($operation left-index right-index) $fail)"
            ),
        )
    }
}

/// How far a pointer of this type moves for each element.
pub fn element_stride(pointer: &Type) -> u32 {
    pointer.target().map_or(1, stride)
}

impl Place {
    /// The pointer that is here. The place must have been [found](Place::found).
    fn load_pointer(&self, at: Span) -> Pointer {
        match self {
            Place::Memory(from) => Pointer {
                buffer: syntax!("(buffer-value-ref $from.buffer $from.index)").at(at),
                index: syntax!("(buffer-value-ref $from.buffer (fx+ $from.index 1))").at(at),
            },
            Place::Variables(pointer) => pointer.clone(),
            Place::Variable(_) => unreachable!("a pointer takes two variables"),
        }
    }

    /// Code that replaces the pointer here with what `change` makes of it. Given a variable, it
    /// gives the new buffer and leaves the new index there.
    pub fn store_pointer(
        self,
        change: impl FnOnce(Pointer) -> Pointer,
        index: Option<&Syntax>,
        at: Span,
    ) -> Syntax {
        self.found(|place| {
            let old = place.load_pointer(at);
            let new = change(old.clone());
            let mut steps = match &place {
                Place::Memory(to) => vec![
                    syntax!("(buffer-value-set! $to.buffer $to.index new-buffer)").at(at),
                    syntax!("(buffer-value-set! $to.buffer (fx+ $to.index 1) new-index)").at(at),
                ],
                _ => vec![
                    syntax!("(set! $old.buffer new-buffer)"),
                    syntax!("(set! $old.index new-index)"),
                ],
            };
            steps.extend(index.map(|index| syntax!("(begin (set! $index new-index) new-buffer)")));
            syntax!("(let-values ([(new-buffer) $new.buffer] [(new-index) $new.index]) $steps ...)")
        })
    }
}

impl Emitter {
    /// Where an lvalue is.
    pub(super) fn place(&mut self, expr: &Expr) -> Place {
        Place::Memory(match &expr.kind {
            Kind::Variable(variable) => return self.places[&variable.number].clone(),
            Kind::String(text) => {
                Pointer::start_of(Atom::Bytes([&text.bytes[..], &[0]].concat().into()).to_syntax())
            }
            Kind::Subscript(left, right) => self.displaced("+", left, right),
            Kind::Prefix(_, pointer) => self.pointer(pointer),
            _ => unreachable!("no other expression is an lvalue"),
        })
    }

    /// The value of an expression whose type is a pointer.
    pub(super) fn pointer(&mut self, expr: &Expr) -> Pointer {
        deep(|| match &expr.kind {
            Kind::Implicit(Conversion::NullToPointer, _) => Pointer::null(),
            Kind::Implicit(Conversion::ArrayToPointerDecay, lvalue) | Kind::Prefix("&", lvalue) => {
                match self.place(lvalue) {
                    Place::Memory(address) => address,
                    _ => unreachable!("whatever has an address is in a buffer"),
                }
            }
            Kind::Implicit(_, lvalue) => match self.place(lvalue) {
                Place::Variables(pointer) => pointer,
                place => self.computed(|_, index| {
                    place.found(|place| {
                        let loaded = place.load_pointer(lvalue.span);
                        syntax!("(begin (set! $index $loaded.index) $loaded.buffer)")
                    })
                }),
            },
            Kind::Binary(",", first, second) => {
                let (first, second) = (self.effect(first), self.pointer(second));
                Pointer { buffer: syntax!("(begin $first $second.buffer)"), ..second }
            }
            Kind::Binary(operator, left, right) => self.displaced(operator, left, right),
            Kind::Conditional(test, yes, no) => self.computed(|this, index| {
                let test = this.test(test);
                let [yes, no] = [yes, no].map(|branch| this.pointer(branch).leaving(index));
                syntax!("(if $test $yes $no)")
            }),
            Kind::Call(..) => self.computed(|this, index| {
                let call = this.call(expr);
                syntax!(
                    "(let-values ([(the-pair) $call]) (set! $index (cdr the-pair)) (car the-pair))"
                )
            }),
            Kind::Postfix(operator, _) => {
                let new = self.computed(|this, index| this.change_pointer(expr, Some(index)));
                new.moved(&expr.ty, if *operator == "++" { "-" } else { "+" }, syntax!("1"))
            }
            _ => self.computed(|this, index| this.change_pointer(expr, Some(index))),
        })
    }

    /// The pointer whose buffer `code` gives, after it has left the index in a variable.
    fn computed(&mut self, code: impl FnOnce(&mut Self, &Syntax) -> Syntax) -> Pointer {
        let index = self.indices.take("index");
        Pointer { buffer: code(self, &index), index }
    }

    /// The sum or difference of a pointer and an integer, in either order.
    fn displaced(&mut self, operator: Operator, left: &Expr, right: &Expr) -> Pointer {
        if left.ty.is_pointer() {
            return self.pointer(left).moved(&left.ty, operator, self.number(right));
        }
        let (count, saved) = (self.number(left), self.indices.take("index"));
        let pointer = self.pointer(right);
        let buffer = syntax!("(begin (set! $saved $count) $pointer.buffer)");
        Pointer { buffer, ..pointer }.moved(&right.ty, operator, saved)
    }

    /// Code for an assignment or an increment of a pointer, as [`Place::store_pointer`] gives it.
    pub(super) fn change_pointer(&mut self, expr: &Expr, index: Option<&Syntax>) -> Syntax {
        let (operator, place, count) = match &expr.kind {
            Kind::Assign("=", target, value) => {
                let (place, value) = (self.place(target), self.pointer(value));
                return place.store_pointer(|_| value, index, expr.span);
            }
            Kind::Assign(operator, target, count) => {
                (operator, self.place(target), self.number(count))
            }
            Kind::Prefix(operator, target) | Kind::Postfix(operator, target) => {
                (operator, self.place(target), syntax!("1"))
            }
            _ => unreachable!("nothing else changes a pointer"),
        };
        let operator = applied(operator).unwrap_or_default();
        match place {
            // A constant step cannot change the buffer.
            Place::Variables(old) if count.integer().is_some() => {
                let new = old.clone().moved(&expr.ty, operator, count);
                let result = index.map(|index| old.leaving(index));
                syntax!("(begin (set! $old.index $new.index) $result ...)")
            }
            _ => place.store_pointer(|old| old.moved(&expr.ty, operator, count), index, expr.span),
        }
    }
}

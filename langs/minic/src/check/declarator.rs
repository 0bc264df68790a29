//! From C's declarators, which are written inside out, to types.

use workbench::{Span, Syntax, deep};

use super::{Checker, all, present, spelling};
use crate::types::{Type, UNKNOWN};

/// The most pointers, arrays and functions that one declarator may nest.
pub const DEEPEST: usize = 200;

/// What a declarator declares.
pub enum Declared {
    Object(Type),
    /// An array of these, whose length is left to its initialiser.
    Open(Type),
    /// A function with this result, and the node and type of each parameter.
    Function(Type, Vec<(Syntax, Type)>),
}

/// The identifier or `pasted` node that a declarator declares, or `#f`.
pub fn name_in(declarator: &Syntax) -> Syntax {
    let mut inner = declarator.clone();
    while is_derived(&inner) {
        inner = inner.part(0);
    }
    inner
}

fn is_derived(declarator: &Syntax) -> bool {
    matches!(declarator.tag(), "pointer" | "array" | "signature")
}

impl Checker<'_> {
    /// Applies a declarator to the type that the keyword `base` names.
    pub(super) fn declarator(&mut self, base: &Syntax, declarator: &Syntax) -> Option<Declared> {
        let mut ty = match spelling(base) {
            "int" => Type::Int,
            "char" => Type::Char,
            "double" => Type::Double,
            _ => Type::Void,
        };
        let (mut outer, at) = (declarator.clone(), declarator.span());
        for _ in 0..=DEEPEST {
            if !is_derived(&outer) {
                return Some(Declared::Object(ty));
            }
            let inner = outer.part(0);
            ty = match outer.tag() {
                "signature" if is_derived(&inner) || ty.is_array() => {
                    let message = "type mismatch: minic has no function pointers, and no function gives an array";
                    return self.fail(at, message);
                }
                "signature" => return Some(Declared::Function(ty, self.parameters(&outer)?)),
                _ if ty == Type::Void => {
                    return self
                        .fail(at, "type mismatch: minic has no pointers to void, or arrays of it");
                }
                "pointer" => ty.pointer(),
                _ => match present(outer.part(1)) {
                    Some(length) => self.array_of(ty, &length)?,
                    None if is_derived(&inner) => return self.fail(at, MISSING_LENGTH),
                    None => return Some(Declared::Open(ty)),
                },
            };
            outer = inner;
        }
        self.fail(at, format!("syntax error: a declarator may nest at most {DEEPEST} deep"))
    }

    fn array_of(&mut self, element: Type, length: &Syntax) -> Option<Type> {
        let at = self.written_at(length);
        match self.constant(length, "the length of this array")?.1 {
            None => Some(Type::Array(element.into(), UNKNOWN)),
            Some(..1) => self.fail(at, "type mismatch: the length of an array must be positive"),
            Some(length) => self.sized(Type::Array(element.into(), length.cast_unsigned()), at),
        }
    }

    /// An array type, unless it is too large.
    pub(super) fn sized(&mut self, ty: Type, at: Span) -> Option<Type> {
        match ty.size() {
            Some(_) => Some(ty),
            None => self.fail(at, format!("type mismatch: the size of {ty} does not fit an int")),
        }
    }

    fn parameters(&mut self, signature: &Syntax) -> Option<Vec<(Syntax, Type)>> {
        let is_void = |it: Syntax| spelling(&it.part(0)) == "void" && it.part(1).is_false();
        if signature.len() == 3 && is_void(signature.part(1)) {
            return Some(Vec::new());
        }
        all(signature.items().skip(2).map(|parameter| {
            let [base, declarator] = parameter.parts();
            let ty = match deep(|| self.declarator(&base, &declarator))? {
                Declared::Open(element) => element.pointer(),
                Declared::Object(Type::Array(element, _)) => Type::Pointer(element),
                Declared::Object(ty) if ty != Type::Void => ty,
                _ => {
                    let message = "type mismatch: a parameter cannot be void, or a function";
                    return self.fail(parameter.span(), message);
                }
            };
            Some((parameter, ty))
        }))
    }

    /// The type that a `type` node spells, as in a cast.
    pub(super) fn type_name(&mut self, stx: &Syntax) -> Option<Type> {
        let [base, declarator] = stx.parts();
        if let Some(name) = present(name_in(&declarator)) {
            return self.fail(name.span(), "syntax error: expected a type, with no name in it");
        }
        match self.declarator(&base, &declarator)? {
            Declared::Object(ty) => Some(ty),
            Declared::Open(_) => self.fail(stx.span(), MISSING_LENGTH),
            Declared::Function(..) => {
                self.fail(stx.span(), "type mismatch: a function is not a value")
            }
        }
    }
}

pub const MISSING_LENGTH: &str = "type mismatch: this array needs a length";

//! Where variables live, and the code that makes, reads and writes them.

use std::rc::Rc;

use workbench::{Span, Symbol, Syntax, syntax};

use super::pointer::Pointer;
use super::{Emitter, sequence};
use crate::tree::{Declaration, Expr, Initialiser, Jumps, Stmt, Variable};
use crate::types::Type;

/// Where an lvalue is.
#[derive(Clone)]
pub enum Place {
    /// A number in a variable.
    Variable(Syntax),
    /// A pointer in two variables.
    Variables(Pointer),
    /// Anything in a buffer.
    Memory(Pointer),
}

/// The primitives that read and write a number of this type in a buffer.
fn accessors(ty: &Type) -> (Syntax, Syntax) {
    match ty {
        Type::Char => (syntax!("buffer-int8-ref"), syntax!("buffer-int8-set!")),
        Type::Int => (syntax!("buffer-int32-ref"), syntax!("buffer-int32-set!")),
        _ => (syntax!("buffer-flonum-ref"), syntax!("buffer-flonum-set!")),
    }
}

/// How many indices of a buffer an object takes.
pub fn stride(ty: &Type) -> u32 {
    let (scalar, count) = ty.scalars();
    if scalar.is_pointer() { 2 * count } else { count }
}

impl Emitter {
    /// Finds a variable its place, and gives the names of that with the values that zero it.
    pub(super) fn allocate(&mut self, variable: &Variable, at: Span) -> Vec<(Syntax, Syntax)> {
        let (name, ty) = (self.identifier(variable.name), &variable.ty);
        // A module's variable would need a new box for each float.
        let is_in_memory = ty.is_array()
            || variable.is_addressed.get()
            || variable.is_global && *ty == Type::Double;
        let (place, zeros) = if is_in_memory {
            let buffer = match ty.scalars().0 {
                Type::Pointer(_) => syntax!("(make-value-buffer $count)", count = stride(ty)),
                _ => syntax!("(make-buffer $size)", size = ty.size().unwrap_or_default()),
            };
            (Place::Memory(Pointer::start_of(name.clone())), vec![(name, buffer.at(at))])
        } else if ty.is_pointer() {
            let pointer = self.pointer_variables(variable);
            let zeros = [&pointer.buffer, &pointer.index].map(|it| (it.clone(), syntax!("0")));
            (Place::Variables(pointer), zeros.into())
        } else {
            let zero = if *ty == Type::Double { syntax!("0.0") } else { syntax!("0") };
            (Place::Variable(name.clone()), vec![(name, zero)])
        };
        self.places.insert(variable.number, place);
        zeros
    }

    fn pointer_variables(&self, variable: &Variable) -> Pointer {
        let index = Symbol::new(&format!("{}-index", variable.name));
        Pointer { buffer: self.identifier(variable.name), index: self.identifier(index) }
    }

    /// The steps that store an initialiser in a variable that is zero.
    pub(super) fn initialise(&mut self, declaration: &Declaration) -> Vec<Syntax> {
        let (place, mut steps) = (self.places[&declaration.variable.number].clone(), Vec::new());
        declaration.for_each_scalar(|offset, value| {
            let place = match &place {
                Place::Memory(start) => {
                    let index = syntax!("$index", index = offset * stride(&value.ty));
                    Place::Memory(Pointer { buffer: start.buffer.clone(), index })
                }
                whole => whole.clone(),
            };
            self.indices.taken = 0;
            steps.push(self.store(place, value, declaration.span));
        });
        steps
    }

    /// Code that puts the value of an expression in a place.
    pub(super) fn store(&mut self, place: Place, value: &Expr, at: Span) -> Syntax {
        if value.ty.is_pointer() {
            let pointer = self.pointer(value);
            return place.store_pointer(|_| pointer, None, at);
        }
        place.store(&value.ty, &self.number(value), at)
    }

    /// The definitions of a global variable.
    pub(super) fn global(&mut self, declaration: &Declaration) -> Vec<Syntax> {
        let zeros = self.allocate(&declaration.variable, declaration.span).into_iter();
        let mut forms: Vec<_> =
            zeros.map(|(name, zero)| syntax!("(define-values ($name) $zero)")).collect();
        if declaration.initialiser.is_some() {
            let steps = sequence(self.initialise(declaration));
            forms.push(self.with_indices(steps));
        }
        forms
    }

    /// Code that makes local variables, each with its initial value, and goes on with `scope`.
    /// Control leaves that by `jumps`, or for `then`.
    pub(super) fn declare(
        &mut self,
        declarations: &[Declaration],
        jumps: Jumps,
        then: Option<&Syntax>,
        scope: &mut dyn FnMut(&mut Self, Option<&Syntax>) -> Syntax,
    ) -> Syntax {
        let Some((declaration, others)) = declarations.split_first() else {
            return scope(self, then);
        };
        let (names, mut values): (Vec<_>, Vec<_>) =
            self.allocate(&declaration.variable, declaration.span).into_iter().unzip();
        let is_in_memory = matches!(self.places[&declaration.variable.number], Place::Memory(_));
        self.indices.taken = 0;
        let mut steps = Vec::new();
        match &declaration.initialiser {
            Some(Initialiser::Value(value)) if !is_in_memory && !declaration.is_circular => {
                values = self.operands(value);
            }
            _ => steps = self.initialise(declaration),
        }
        steps.push(self.living(&declaration.variable, jumps, then, |this, then| {
            this.declare(others, jumps, then, scope)
        }));
        syntax!("(let-values ([($names) $values] ...) $steps ...)")
    }

    /// Code for the body of a function, with its `parameters` taken from `formals`.
    pub(super) fn receive(
        &mut self,
        parameters: &[Rc<Variable>],
        formals: &mut Vec<Syntax>,
        body: &Stmt,
        then: &Syntax,
    ) -> Syntax {
        let Some((variable, others)) = parameters.split_first() else {
            return self.statement(body, Some(then));
        };
        let (names, zeros): (Vec<_>, Vec<_>) =
            self.allocate(variable, Span::NONE).into_iter().unzip();
        let place = self.places[&variable.number].clone();
        let given = self.pointer_variables(variable);
        let copy = match (&place, variable.ty.is_pointer()) {
            (Place::Memory(_), true) => {
                formals.extend([given.buffer.clone(), given.index.clone()]);
                Some(place.store_pointer(|_| given, None, Span::NONE))
            }
            (Place::Memory(_), false) => {
                formals.push(given.buffer.clone());
                Some(place.store(&variable.ty, &given.buffer, Span::NONE))
            }
            _ => {
                formals.extend(names.iter().cloned());
                None
            }
        };
        let code = self.living(variable, body.jumps, Some(then), |this, inner| {
            this.receive(others, formals, body, inner.unwrap_or(then))
        });
        match copy {
            Some(copy) => syntax!("(let-values ([($names) $zeros] ...) $copy $code)"),
            None => code,
        }
    }
}

impl Place {
    /// Code that gives the number here.
    pub fn load(&self, ty: &Type, at: Span) -> Syntax {
        match self {
            Place::Variable(name) => name.clone(),
            Place::Variables(_) => unreachable!("a number takes one variable"),
            Place::Memory(from) => {
                syntax!("($read $from.buffer $from.index)", read = accessors(ty).0).at(at)
            }
        }
    }

    /// Code that puts a number here.
    pub fn store(&self, ty: &Type, value: &Syntax, at: Span) -> Syntax {
        match self {
            Place::Variable(name) => syntax!("(set! $name $value)"),
            Place::Variables(_) => unreachable!("a number takes one variable"),
            Place::Memory(to) => {
                syntax!("($write $to.buffer $to.index $value)", write = accessors(ty).1).at(at)
            }
        }
    }

    /// Code that finds this place once, for `code` that uses it any number of times.
    pub fn found(self, code: impl FnOnce(Place) -> Syntax) -> Syntax {
        let Place::Memory(at) = self else { return code(self) };
        let found = Pointer { buffer: syntax!("the-buffer"), index: syntax!("the-index") };
        let code = code(Place::Memory(found));
        syntax!("(let-values ([(the-buffer) $at.buffer] [(the-index) $at.index]) $code)")
    }
}

//! Compiles the patterns of one form to a [`Program`], and its expressions to callbacks.
//!
//! A callback sits inside the one that ran before it, and so sees the variables that the
//! earlier one bound and whatever its `#:do` defined:
//!
//! ```text
//! [(_ a) #:with b (f #'a) (g #'b)]
//! (lambda (a) (values (f #'a) (lambda (b) (g #'b))))
//! ```

mod action;
mod combine;
mod pattern;
mod repeat;
mod variable;

use std::rc::Rc;

use workbench::{Context, Diagnostic, Result, Syntax, deep, syntax};

use super::program::{Callback, Offset, Op, Program, Slot, Text};
use super::vocabulary::{ClassUse, Vocabulary};
use crate::identifiers::error_at;
use crate::macros::notation::pack;
use crate::macros::variable::{Binders, Contents};

pub struct Compiler<'a> {
    pub cx: &'a mut Context,
    form: &'a Syntax,
    vocabulary: &'a Vocabulary,
    pub purpose: Purpose,
    /// The `#:declare`s of the current pattern that it has yet to use.
    declared: Vec<(Syntax, ClassUse)>,
    /// Every variable in scope, the latest last.
    pub variables: Vec<Variable>,
    scope: Scope,
    /// The first stands for the whole program.
    bodies: Vec<Body>,
    constants: Vec<Syntax>,
    slots: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Clauses,
    Class,
    /// Only to learn the variables of a class, which may use classes that are defined later.
    Survey,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Syntax,
    pub contents: Contents,
    pub slot: Slot,
    /// Whether it is an attribute of another variable's class.
    pub is_nested: bool,
}

/// Where the next callback goes.
#[derive(Clone, Copy, Default)]
struct Scope {
    body: usize,
    /// How many of the variables that body can see.
    bound: usize,
}

/// A callback whose code is still being gathered.
#[derive(Default)]
struct Body {
    callback: Callback,
    binders: Binders,
    forms: Vec<Syntax>,
    /// With none, the value of `forms` is the result.
    value: Option<Syntax>,
    operands: Vec<Operand>,
}

enum Operand {
    Expression(Syntax),
    Body(usize),
}

/// The code for a pattern.
pub struct Fragment {
    pub code: Vec<Op>,
    pub kind: Kind,
    /// A description of the first term that it needs.
    first: Option<Rc<str>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Single,
    Head,
    Action,
}

impl Fragment {
    fn new(kind: Kind, code: impl Into<Vec<Op>>) -> Fragment {
        Fragment { code: code.into(), kind, first: None }
    }

    fn starting_with(self, first: Option<Rc<str>>) -> Fragment {
        Fragment { first, ..self }
    }

    pub fn between(self, before: &[Op], after: &[Op]) -> Fragment {
        Fragment { code: [before, &self.code, after].concat(), ..self }
    }

    /// The same pattern, as one among the items of a list.
    fn in_list(self) -> Fragment {
        if self.kind != Kind::Single {
            return self;
        }
        let enter = Op::Enter(self.first.clone());
        Fragment { kind: Kind::Head, ..self.between(&[enter], &[Op::Restore]) }
    }
}

/// Code that tries each of `alternatives` in turn.
pub fn first_of(alternatives: Vec<Vec<Op>>) -> Vec<Op> {
    let Some((last, others)) = alternatives.split_last() else { return vec![Op::Fail] };
    let end = others.iter().map(|code| code.len() + 2).sum::<usize>() + last.len();
    let mut all = Vec::with_capacity(end);
    for code in others {
        all.push(Op::Choice(offset(code) + 1));
        all.extend_from_slice(code);
        all.push(Op::Jump((end - all.len() - 1) as Offset));
    }
    all.extend_from_slice(last);
    all
}

fn offset(code: &[Op]) -> Offset {
    code.len() as Offset
}

impl<'a> Compiler<'a> {
    pub fn new(
        cx: &'a mut Context,
        form: &'a Syntax,
        vocabulary: &'a Vocabulary,
        purpose: Purpose,
    ) -> Self {
        let (declared, variables, scope, constants, slots) = Default::default();
        let bodies = vec![Body::default()];
        Compiler {
            cx,
            form,
            vocabulary,
            purpose,
            declared,
            variables,
            scope,
            bodies,
            constants,
            slots,
        }
    }

    fn error(&self, part: &Syntax, message: impl AsRef<str>) -> Diagnostic {
        error_at(self.form, part, message)
    }

    pub fn slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    fn constant(&mut self, constant: Syntax) -> usize {
        self.constants.push(constant);
        self.constants.len() - 1
    }

    /// Compiles something whose variables and definitions do not outlast it, and gives the former.
    pub fn enclosed<T>(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Variable>)> {
        let (scope, count) = (self.scope, self.variables.len());
        let result = compile(self)?;
        self.scope = scope;
        Ok((result, self.variables.split_off(count)))
    }

    /// The slot that will hold `operand`, which cannot depend on the newest variables.
    fn operand(&mut self, operand: Operand) -> Slot {
        let slot = self.slot();
        let body = &mut self.bodies[self.scope.body];
        body.operands.push(operand);
        body.callback.operands.push(slot);
        slot
    }

    /// Makes a callback, and the number that it goes by.
    fn callback(&mut self, forms: Vec<Syntax>, value: Option<Syntax>) -> usize {
        let index = self.bodies.len();
        let takes_subject = self.purpose == Purpose::Class && self.scope.body == 0;
        let procedure = self.operand(Operand::Body(index));
        let (mut binders, mut captures) = (Binders::default(), Vec::new());
        for variable in &self.variables[self.scope.bound..] {
            binders.push(self.cx, &variable.name, variable.contents);
            captures.push(variable.slot);
        }
        let callback = Callback { procedure, takes_subject, captures, operands: Vec::new() };
        self.bodies.push(Body { callback, binders, forms, value, operands: Vec::new() });
        self.scope = Scope { body: index, bound: self.variables.len() };
        index - 1
    }

    /// Adds code that runs `forms` and then evaluates `value`, and gives the slot for the result.
    fn evaluate(&mut self, forms: Vec<Syntax>, value: Syntax, code: &mut Vec<Op>) -> Slot {
        let (callback, slot) = (self.callback(forms, Some(value)), self.slot());
        code.push(Op::Call(callback, slot));
        slot
    }

    /// The instruction that ends the match of `pattern` by running `body`.
    pub fn finish(&mut self, pattern: &Syntax, body: Vec<Syntax>) -> Op {
        Op::Finish(self.callback(body, None), self.constant(pattern.replace_context(None)))
    }

    /// The words that `expression` gives, adding code to compute them if they are not literal.
    pub fn text(&mut self, expression: &Syntax, code: &mut Vec<Op>) -> Text {
        match expression.string() {
            Some(text) => Text::Fixed(text.into()),
            None => Text::Computed(self.evaluate(Vec::new(), expression.clone(), code)),
        }
    }

    /// Expressions for the program that `code` is, and for its operands.
    pub fn program(self, code: Vec<Op>) -> (Syntax, Vec<Syntax>) {
        let expressions = self.operands(&self.bodies[0]);
        let mut callbacks = self.bodies.into_iter().map(|body| body.callback);
        let operands = callbacks.next().expect("the first is the program's").operands;
        let (callbacks, constants) = (callbacks.collect(), Vec::new());
        let program = pack(&Program { code, slots: self.slots, operands, callbacks, constants });
        (syntax!("(quote-syntax ($program $self.constants ...))"), expressions)
    }

    fn operands(&self, body: &Body) -> Vec<Syntax> {
        let expression = |operand: &Operand| match operand {
            Operand::Expression(expression) => expression.clone(),
            Operand::Body(index) => deep(|| self.procedure(&self.bodies[*index])),
        };
        body.operands.iter().map(expression).collect()
    }

    fn procedure(&self, body: &Body) -> Syntax {
        let operands = self.operands(body);
        let results = body.value.as_ref().map(|value| syntax!("(values $value $operands ...)"));
        let inside = body.binders.around(&syntax!("($body.forms ... $results ...)"));
        let storage = &body.binders.storage;
        match body.callback.takes_subject {
            true => syntax!(
                "(#%plain-lambda (subject $storage ...) $inside)",
                inside = with_subject(&inside)
            ),
            false => syntax!("(#%plain-lambda ($storage ...) $inside)"),
        }
    }
}

/// `expression`, with `this-syntax` meaning the variable `subject`.
pub fn with_subject(expression: &Syntax) -> Syntax {
    syntax!(
        "(#%with-syntax-parameters ([this-syntax (make-rename-transformer (quote-syntax subject))])
           $expression)"
    )
}

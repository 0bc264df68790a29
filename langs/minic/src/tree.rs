//! The typed tree: a program after its macros, with each name resolved and each conversion a node.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::{BitOr, Deref};
use std::rc::Rc;

use workbench::{Span, Symbol, deep};

use crate::types::Type;

/// What a file defines.
pub enum Definition {
    Variable(Declaration),
    Function {
        function: Rc<Function>,
        parameters: Vec<Rc<Variable>>,
        body: Stmt,
        closing_brace: Span,
    },
}

pub struct Function {
    pub name: Symbol,
    /// Tells it from every other function and variable of its file.
    pub number: usize,
    pub result: Type,
    pub parameters: Vec<Type>,
    /// Where its definition names it.
    pub defined_at: Cell<Option<Span>>,
}

impl Function {
    pub fn is_main(&self) -> bool {
        self.name.as_str() == "main"
    }

    /// Its type, with `name` before the parameters.
    pub fn declare(&self, name: &str) -> String {
        let parameters: Vec<_> = self.parameters.iter().map(Type::to_string).collect();
        self.result.declare(&format!("{name}({})", parameters.join(", ")))
    }
}

pub struct Variable {
    pub name: Symbol,
    /// Tells it from every other function and variable of its file.
    pub number: usize,
    pub ty: Type,
    pub is_global: bool,
    /// Whether anything that has been checked refers to it.
    pub is_mentioned: Cell<bool>,
    /// Whether `&` is applied to it.
    pub is_addressed: Cell<bool>,
}

pub struct Declaration {
    pub variable: Rc<Variable>,
    pub initialiser: Option<Initialiser>,
    /// Whether the initialiser refers to the variable, which is zero meanwhile.
    pub is_circular: bool,
    pub span: Span,
}

pub enum Initialiser {
    /// A scalar, or the string for an array of `char`.
    Value(Expr),
    /// Braces, written or elided, with the elements that they give by index.
    List(Type, BTreeMap<u32, Initialiser>),
}

impl Declaration {
    /// Visits each scalar that the initialiser gives, with its place among those of the variable.
    pub fn for_each_scalar(&self, mut visit: impl FnMut(u32, &Expr)) {
        fn walk(given: &Initialiser, ty: &Type, start: u32, visit: &mut impl FnMut(u32, &Expr)) {
            match (given, ty) {
                (Initialiser::List(_, elements), _) => {
                    let element = if let Type::Array(element, _) = ty { element } else { ty };
                    for (index, given) in elements {
                        walk(given, element, start + index * element.scalars().1, visit);
                    }
                }
                (Initialiser::Value(Expr { kind: Kind::String(text), span, .. }), _) => {
                    for (place, &byte) in (start..).zip(&text.bytes) {
                        let kind = Kind::Integer(byte.cast_signed().into(), Notation::Character);
                        visit(place, &Expr { kind, ty: Type::Char, span: *span });
                    }
                }
                (Initialiser::Value(value), _) => visit(start, value),
            }
        }
        self.initialiser.iter().for_each(|given| walk(given, &self.variable.ty, 0, &mut visit));
    }
}

pub struct Stmt {
    pub kind: Statement,
    pub jumps: Jumps,
}

pub enum Statement {
    Block(Child<Vec<Stmt>>),
    Declare(Vec<Declaration>),
    Empty,
    Evaluate(Expr),
    If(Expr, Child<Stmt>, Option<Child<Stmt>>),
    While(Expr, Child<Stmt>),
    Do(Child<Stmt>, Expr),
    For {
        first: Option<Child<Stmt>>,
        test: Option<Expr>,
        step: Option<Expr>,
        body: Child<Stmt>,
    },
    Switch(Expr, Child<Stmt>),
    /// A statement under `default`, or under a `case` with its constant and the value of that.
    Case(Option<(Expr, i32)>, Child<Stmt>),
    Break,
    Continue,
    Return(Option<Expr>),
}

impl Stmt {
    /// The items of a block. Any other statement is its own only item.
    pub fn items(&self) -> &[Stmt] {
        match &self.kind {
            Statement::Block(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// What a declaration declares.
    pub fn declarations(&self) -> &[Declaration] {
        match &self.kind {
            Statement::Declare(declarations) => declarations,
            _ => &[],
        }
    }

    pub fn is_case(&self) -> bool {
        matches!(self.kind, Statement::Case(..))
    }
}

impl From<Statement> for Stmt {
    fn from(kind: Statement) -> Stmt {
        let jumps = match &kind {
            Statement::Block(items) => items.iter().fold(Jumps::NONE, |all, it| all | it.jumps),
            Statement::Declare(_) | Statement::Empty | Statement::Evaluate(_) => Jumps::NONE,
            Statement::If(_, yes, no) => no.iter().fold(yes.jumps, |all, it| all | it.jumps),
            Statement::While(_, body) | Statement::Do(body, _) | Statement::For { body, .. } => {
                Jumps { returns: body.jumps.returns, ..Jumps::NONE }
            }
            Statement::Switch(_, body) => Jumps { breaks: false, ..body.jumps },
            Statement::Case(_, body) => body.jumps,
            Statement::Break => Jumps { breaks: true, ..Jumps::NONE },
            Statement::Continue => Jumps { continues: true, ..Jumps::NONE },
            Statement::Return(_) => Jumps { returns: true, ..Jumps::NONE },
        };
        Stmt { kind, jumps }
    }
}

/// The ways in which control may leave a statement, other than at its end.
#[derive(Clone, Copy, PartialEq)]
pub struct Jumps {
    pub breaks: bool,
    pub continues: bool,
    pub returns: bool,
}

impl Jumps {
    pub const NONE: Jumps = Jumps { breaks: false, continues: false, returns: false };
}

impl BitOr for Jumps {
    type Output = Jumps;
    fn bitor(self, other: Jumps) -> Jumps {
        Jumps {
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
            returns: self.returns || other.returns,
        }
    }
}

pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    /// Where a run-time error in it points.
    pub span: Span,
}

/// An operator, as C spells it.
pub type Operator = &'static str;

pub enum Kind {
    Integer(i32, Notation),
    Floating(f64),
    String(Box<Text>),
    Variable(Rc<Variable>),
    Prefix(Operator, Child<Expr>),
    Postfix(Operator, Child<Expr>),
    /// Any infix operator that is not an assignment.
    Binary(Operator, Child<Expr>, Child<Expr>),
    /// `=`, or `+=` and its like, whose right operand has the type of the operation.
    Assign(Operator, Child<Expr>, Child<Expr>),
    Subscript(Child<Expr>, Child<Expr>),
    Call(Callee, Child<Vec<Expr>>),
    Conditional(Child<Expr>, Child<Expr>, Child<Expr>),
    Cast(Child<Expr>),
    Implicit(Conversion, Child<Expr>),
    /// What only a use of a macro will fill. It is never in the tree of a program.
    Hole(Hole),
}

/// How an integer was written.
#[derive(Clone, Copy)]
pub enum Notation {
    Decimal,
    Hexadecimal,
    Character,
}

/// A string literal.
pub struct Text {
    /// Without the final zero.
    pub bytes: Vec<u8>,
    pub spelling: String,
}

#[derive(Clone)]
pub enum Callee {
    Function(Rc<Function>),
    Printf,
    Putchar,
    Getchar,
}

impl Callee {
    pub fn name(&self) -> &'static str {
        match self {
            Callee::Function(function) => function.name.as_str(),
            Callee::Printf => "printf",
            Callee::Putchar => "putchar",
            Callee::Getchar => "getchar",
        }
    }
}

/// A conversion that is not written. These are Clang's names.
#[derive(Clone, Copy, Debug)]
pub enum Conversion {
    LValueToRValue,
    ArrayToPointerDecay,
    IntegralCast,
    IntegralToFloating,
    FloatingToIntegral,
    NullToPointer,
}

#[derive(Clone, Copy)]
pub enum Hole {
    /// The argument with this number, which can be made to be an lvalue.
    Argument(usize),
    Constant,
    Value,
    Lvalue,
}

impl Expr {
    pub fn is_lvalue(&self) -> bool {
        matches!(
            self.kind,
            Kind::Variable(_)
                | Kind::String(_)
                | Kind::Subscript(..)
                | Kind::Prefix("*", _)
                | Kind::Hole(Hole::Argument(_) | Hole::Lvalue)
        )
    }
}

/// The operator that an assignment or an increment applies, unless it is `=`.
pub fn applied(operator: Operator) -> Option<Operator> {
    Some(&operator[..operator.len() - 1]).filter(|it| !it.is_empty())
}

/// A box for a part of a tree that can be too deep to drop on one stack.
pub struct Child<T>(Option<Box<T>>);

impl<T> Child<T> {
    pub fn into_inner(mut self) -> T {
        *self.0.take().expect("it is not being dropped")
    }
}

impl<T> From<T> for Child<T> {
    fn from(part: T) -> Child<T> {
        Child(Some(Box::new(part)))
    }
}

impl<T> Deref for Child<T> {
    type Target = T;
    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is not being dropped")
    }
}

impl<T> Drop for Child<T> {
    fn drop(&mut self) {
        deep(|| drop(self.0.take()));
    }
}

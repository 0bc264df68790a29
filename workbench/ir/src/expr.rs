//! The forms of the core language.

use serde::{Deserialize, Serialize};
use wb_datum::{Part, Span, Symbol};

use crate::{Id, Run};

/// An expression and where the user wrote it.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// What to evaluate.
    pub expr: Expr,
    /// The nearest place in the module's own source. Library code has [`Span::NONE`].
    pub span: Span,
}

/// A core form. Each means what Racket's form of the same name does.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Expr {
    /// `quote`, of the datum that the parts build.
    Quote(Run<Part>),
    /// A reference to a local variable.
    Local(Id<Local>),
    /// A reference to a module-level variable or a syntax literal.
    External(Id<External>),
    /// `set!` on a local variable.
    SetLocal(Id<Local>, Id<Node>),
    /// `set!` on a module-level variable.
    SetExternal(Id<External>, Id<Node>),
    /// `define-values`. It occurs only in [`Unit::forms`](crate::Unit::forms), and gives void.
    Define(Run<External>, Id<Node>),
    /// `if`.
    If(Id<Node>, Id<Node>, Id<Node>),
    /// `begin`, with at least one operand.
    Begin(Run<Id<Node>>),
    /// `begin0`, with at least one operand.
    Begin0(Run<Id<Node>>),
    /// `case-lambda` with its inferred name; a `lambda` has one clause.
    Lambda(Option<Symbol>, Run<Clause>),
    /// `let-values` and its body.
    Let(Run<Binding>, Id<Node>),
    /// `letrec-values` and its body. The bindings are evaluated in order.
    LetRec(Run<Binding>, Id<Node>),
    /// A call: the procedure and then its arguments, evaluated left to right.
    Call(Run<Id<Node>>),
    /// `with-continuation-mark`: key, value and body.
    WithMark(Id<Node>, Id<Node>, Id<Node>),
}

/// One way to call a procedure.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Clause {
    /// The parameters, with the rest parameter last.
    pub parameters: Run<Local>,
    /// Whether the last parameter takes a list of the remaining arguments.
    pub rest: bool,
    /// What the call evaluates.
    pub body: Id<Node>,
}

/// One clause of a `let-values` or `letrec-values`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Binding {
    /// One variable for each value.
    pub locals: Run<Local>,
    /// What produces the values.
    pub value: Id<Node>,
}

/// A local variable. Exactly one clause or binding binds it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Local {
    /// Its name, for messages only.
    pub name: Symbol,
    /// Whether any `set!` assigns it.
    pub assigned: bool,
    /// Whether each copy of a continuation may have its own, so that assignment needs no box.
    pub may_be_copied: bool,
}

/// Something outside the unit, supplied when the unit is linked. It may be listed twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum External {
    /// A module-level variable or a primitive.
    Variable(Variable),
    /// A syntax literal, by its index in the unit's table of them.
    Syntax(u32),
}

/// A module-level variable, named without any address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variable {
    /// The module that defines it.
    pub module: Symbol,
    /// Its name, which is unique at its phase of that module.
    pub name: Symbol,
    /// The phase of its definition within that module.
    pub phase: i8,
}

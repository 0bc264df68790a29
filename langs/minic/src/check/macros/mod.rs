//! Macros, on the workbench's templates and scopes.
//!
//! A use fills its macro's template with `(number argument)` for each parameter, and checks the
//! result where the definition stood. The body's own text gets a fresh scope, which hides what it
//! declares from the arguments. Each argument keeps the scopes of the use, which the body lacks.
//! When the walk meets `(#:pasted (number argument))`, the number leads to the parameter that
//! the argument must fit.
//!
//! A definition is checked as a use whose arguments are holes. What the body does with a hole is
//! what it will ask of each argument, so after that only an argument or a jump can be at fault.

mod argument;
mod definition;
mod usage;

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use workbench::pattern::Template;
use workbench::{Diagnostic, ScopeSet, Span, Symbol, limits};

use super::Checker;
use crate::tree::Hole;
use crate::types::Type;

pub struct Macro {
    name: Symbol,
    is_statement: bool,
    parameters: Vec<Rc<Parameter>>,
    template: Template,
    /// The scopes around the definition.
    scopes: ScopeSet,
    /// What stands for a use in another macro's body, unless that needs the expansion.
    summary: Option<(Hole, Type)>,
}

impl Macro {
    fn repeated(&self) -> Option<&Rc<Parameter>> {
        self.parameters.last().filter(|last| last.repeats)
    }
}

pub struct Parameter {
    name: Symbol,
    kind: Kind,
    ty: Type,
    repeats: bool,
    span: Span,
    /// Whether the body assigns to it, increments it or takes its address.
    pub needs_lvalue: Cell<bool>,
    /// Whether the body declares it.
    is_binder: Cell<bool>,
    /// Where the body refers to it outside any declaration of it.
    free_mention: Cell<Option<Span>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Expr,
    IntegerLiteral,
    Ident,
    Decl,
    Stmt,
}

impl Parameter {
    fn declares(&self) -> bool {
        self.kind == Kind::Decl || self.is_binder.get()
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Stmt => f.write_str("Stmt"),
            kind => write!(f, "{kind:?}[{}]", self.ty),
        }
    }
}

/// What was given for a parameter.
#[derive(Clone)]
struct Argument {
    parameter: Rc<Parameter>,
    /// Where it was written. A hole has no place.
    span: Option<Span>,
    /// The [`Expansions::origin`] of the code that it was written in.
    origin: Option<Span>,
    is_pasted: bool,
}

/// The state of expansion.
pub struct Expansions {
    /// The arguments of the uses that are being expanded, by number.
    arguments: Vec<Argument>,
    /// The use, written outside any body, whose expansion holds the code that is being checked.
    pub origin: Option<Span>,
    /// Whether a definition is being checked.
    pub is_defining: bool,
    /// Whether the value of the expression that is being checked is needed, and not just its type.
    pub wants_constant: bool,
    outermost: Option<Span>,
    /// How many more expressions and statements macros may make, until they have made too many.
    allowance: Option<usize>,
}

impl Expansions {
    /// For a file of so many bytes.
    pub fn new(size: usize) -> Expansions {
        /// About how many pieces of syntax are written for one expression.
        const PIECES: usize = 8;
        Expansions {
            arguments: Vec::new(),
            origin: None,
            is_defining: false,
            wants_constant: false,
            outermost: None,
            allowance: Some(limits::current().expansion_size / PIECES + 8 * size),
        }
    }

    pub fn parameter(&self, argument: usize) -> &Parameter {
        &self.arguments[argument].parameter
    }
}

impl Checker<'_> {
    /// Counts a piece of an expansion. Macros cannot recurse, but each can double its argument.
    pub(super) fn spend(&mut self) -> Option<()> {
        let Some(usage) = self.expansions.outermost else { return Some(()) };
        self.expansions.allowance = self.expansions.allowance?.checked_sub(1);
        if self.expansions.allowance.is_none() {
            let error =
                Diagnostic::error(usage, "the expansion of this file's macros is too large");
            let error = error.note("each mention of a parameter copies its argument");
            self.report(error.help("`--max-expansion-size` raises this limit"));
        }
        self.expansions.allowance.map(drop)
    }
}

//! Statements, and what `return`, `break`, `continue` and `case` attach to.

use rustc_hash::FxHashMap;
use workbench::{Diagnostic, Span, Syntax, deep};

use super::conversion::{assigned, mismatch};
use super::{Checker, present};
use crate::tree::{Child, Expr, Statement, Stmt};
use crate::types::Type;

/// What encloses a statement, after expansion.
#[derive(Default)]
pub struct Surroundings {
    /// The type that `return` must give, unless only a use of a macro will tell.
    pub result: Option<Type>,
    pub may_break: bool,
    pub may_continue: bool,
    /// Where each label of the innermost `switch` is. `None` stands for `default`.
    labels: FxHashMap<Option<i32>, Span>,
}

impl Surroundings {
    pub fn of_function(result: Type) -> Surroundings {
        Surroundings { result: Some(result), ..Surroundings::default() }
    }

    /// For code that is not in its place yet, and so may jump as it likes.
    pub fn unknown(result: Option<Type>) -> Surroundings {
        Surroundings { result, may_break: true, may_continue: true, ..Surroundings::default() }
    }
}

/// Where a statement stands with respect to a `switch`.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// It is the body.
    Body,
    /// It is an item of the body, or follows a label.
    Item,
    /// It can have no label.
    Nested,
}

impl Checker<'_> {
    /// The items of a `block` node, checked in the current block.
    pub(super) fn items(&mut self, block: &Syntax, position: Position) -> Vec<Stmt> {
        block.items().skip(1).filter_map(|item| self.item(&item, position)).collect()
    }

    /// Checks what may be a declaration. A macro or a prototype leaves nothing.
    pub(super) fn item(&mut self, stx: &Syntax, position: Position) -> Option<Stmt> {
        let declarations = match stx.tag() {
            "macro" => {
                self.define_macro(stx);
                return None;
            }
            "function" => {
                return self
                    .fail(stx.span(), "syntax error: a function cannot be defined in another");
            }
            "declaration" => self.declaration(stx),
            "evaluate" if self.is_declaration(&stx.part(0)) => {
                self.pasted_declaration(&stx.part(0))
            }
            _ => return self.statement(stx, position),
        };
        (!declarations.is_empty()).then(|| Statement::Declare(declarations).into())
    }

    pub(super) fn statement(&mut self, stx: &Syntax, position: Position) -> Option<Stmt> {
        self.spend()?;
        deep(|| {
            let kind = match stx.tag() {
                "statement" => return self.statement(&stx.part(0), position),
                "pasted" => return self.pasted_statement(stx, position),
                "use" => return self.statement_macro(stx),
                "block" => {
                    let inner =
                        if position == Position::Body { Position::Item } else { Position::Nested };
                    Statement::Block(self.in_block(|this| this.items(stx, inner)).into())
                }
                "evaluate" => match present(stx.part(0)) {
                    Some(value) => Statement::Evaluate(self.value(&value)?),
                    None => Statement::Empty,
                },
                "if" => {
                    let [test, yes, no] = stx.parts();
                    let (test, yes) = (self.condition(&test), self.nested(&yes));
                    let no = optional(no, |no| self.nested(no));
                    Statement::If(test?, yes?, no?)
                }
                "while" => {
                    let (test, body) = (self.condition(&stx.part(0)), self.loop_body(&stx.part(1)));
                    Statement::While(test?, body?)
                }
                "do" => {
                    let (body, test) = (self.loop_body(&stx.part(0)), self.condition(&stx.part(1)));
                    Statement::Do(body?, test?)
                }
                "for" => self.in_block(|this| this.for_loop(stx))?,
                "switch" => self.switch(stx)?,
                "case" | "default" => self.label(stx, position)?,
                "return" => Statement::Return(self.returned(stx)?),
                "break" if self.surroundings.may_break => Statement::Break,
                "continue" if self.surroundings.may_continue => Statement::Continue,
                jump => {
                    let places = if jump == "break" { "a loop or a switch" } else { "a loop" };
                    let error = Diagnostic::error(stx, format!("`{jump}` is outside {places}"));
                    return self.fail_to_jump(error);
                }
            };
            Some(kind.into())
        })
    }

    fn nested(&mut self, stx: &Syntax) -> Option<Child<Stmt>> {
        self.statement(stx, Position::Nested).map(Child::from)
    }

    fn loop_body(&mut self, stx: &Syntax) -> Option<Child<Stmt>> {
        let Surroundings { may_break, may_continue, .. } = self.surroundings;
        (self.surroundings.may_break, self.surroundings.may_continue) = (true, true);
        let body = self.nested(stx);
        (self.surroundings.may_break, self.surroundings.may_continue) = (may_break, may_continue);
        body
    }

    fn for_loop(&mut self, stx: &Syntax) -> Option<Statement> {
        let [first, test, step, body] = stx.parts();
        let first = present(first).and_then(|it| self.item(&it, Position::Nested)).map(Child::from);
        let test = optional(test, |test| self.condition(test));
        let step = optional(step, |step| self.value(step));
        let body = self.loop_body(&body)?;
        Some(Statement::For { first, test: test?, step: step?, body })
    }

    fn switch(&mut self, stx: &Syntax) -> Option<Statement> {
        let value = self.integer(&stx.part(0));
        let labels = std::mem::take(&mut self.surroundings.labels);
        let may_break = std::mem::replace(&mut self.surroundings.may_break, true);
        let body = self.statement(&stx.part(1), Position::Body);
        (self.surroundings.labels, self.surroundings.may_break) = (labels, may_break);
        Some(Statement::Switch(value?, body?.into()))
    }

    fn label(&mut self, stx: &Syntax, position: Position) -> Option<Statement> {
        if position == Position::Nested {
            let message =
                format!("syntax error: `{}` must be directly in the block of a switch", stx.tag());
            return self.fail(stx.span(), message);
        }
        let label = match stx.tag() {
            "case" => self.case(&stx.part(0)).map(Some),
            _ => self.claim_label(None, stx.span()).map(|()| None),
        };
        let body = self.statement(&stx.items().last()?, Position::Item)?;
        Some(Statement::Case(label?, body.into()))
    }

    fn case(&mut self, stx: &Syntax) -> Option<(Expr, i32)> {
        let (constant, value) = self.constant(stx, "this case label")?;
        if value.is_some() {
            self.claim_label(value, self.written_at(stx))?;
        }
        Some((constant, value.unwrap_or_default()))
    }

    fn claim_label(&mut self, value: Option<i32>, at: Span) -> Option<()> {
        let Some(first) = self.surroundings.labels.insert(value, at) else { return Some(()) };
        let label = value.map_or("default".into(), |value| format!("case {value}"));
        let error = Diagnostic::error(at, format!("{label}: already defined"));
        self.report(error.label(first, "first defined here"));
        None
    }

    /// The value of a `return`, converted to the result of its function.
    fn returned(&mut self, stx: &Syntax) -> Option<Option<Expr>> {
        let value = optional(stx.part(0), |value| self.value(value))?;
        let error = match (self.surroundings.result.clone(), value) {
            (None, value) | (Some(Type::Void), value @ None) => return Some(value),
            (Some(Type::Void), Some(_)) => {
                Diagnostic::error(stx, "type mismatch: a void function cannot return a value")
            }
            (Some(result), None) => mismatch(stx.span(), result, &Type::Void),
            (Some(result), Some(value)) => match assigned(value, &result) {
                Ok(value) => return Some(Some(value)),
                Err(found) => mismatch(stx.part(0).span(), result, &found),
            },
        };
        self.fail_to_jump(error)
    }

    /// Reports a jump that does not fit. One in a macro's body is the fault of the use.
    fn fail_to_jump<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.report(match self.expansions.origin {
            Some(usage) => Diagnostic::error(usage, error.message.clone())
                .label(error.primary.span, "the macro has this"),
            None => error,
        });
        None
    }
}

/// Checks a part that may be absent. Only an error gives `None`.
fn optional<T>(part: Syntax, check: impl FnOnce(&Syntax) -> Option<T>) -> Option<Option<T>> {
    present(part).map_or(Some(None), |part| check(&part).map(Some))
}

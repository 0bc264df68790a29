//! The entries of a REPL. Each is a block inside the one before, so it may declare a name again.

use std::cell::Cell;
use std::rc::Rc;

use workbench::{Context, Names, Span, Syntax};

use super::statement::{Position, Surroundings};
use super::{Checker, Entry, Space};
use crate::tree::{Definition, Function, Statement, Stmt};
use crate::types::Type;

/// What the entries so far have declared.
pub struct Declared {
    names: Names<Space, Entry>,
    numbered: usize,
}

/// A part of an entry.
pub enum Item {
    Definition(Definition),
    /// A function to call at once, and the type of the value to show, if there is one.
    Action(Definition, Option<Type>),
}

/// The items of the entry `form`, unless it has an error. Then it declares nothing.
pub fn entry(
    cx: &mut Context,
    form: &Syntax,
    declared: &mut Option<Declared>,
) -> Option<Vec<Item>> {
    let is_rehearsal = cx.has_cursor(form.span());
    let mut checker = Checker::new(cx, form);
    if let Some(Declared { names, numbered }) = declared.take() {
        (checker.names, checker.numbered) = (names, numbered);
    }
    let outer = checker.names.enter();
    checker.block = checker.number();
    let mut items = Vec::new();
    for item in form.items().skip(1) {
        match item.tag() {
            "macro" | "function" | "declaration" => {
                items.extend(checker.definitions(&item).into_iter().map(Item::Definition))
            }
            _ => items.extend(checker.action(&item)),
        }
    }
    checker.finish();
    let Checker { mut names, numbered, errors, .. } = checker;
    // An entry that is only being completed will not run.
    if errors > 0 || is_rehearsal {
        names.leave(outer);
    }
    *declared = Some(Declared { names, numbered });
    (errors == 0).then_some(items)
}

impl Checker<'_> {
    fn action(&mut self, stx: &Syntax) -> Option<Item> {
        self.surroundings = Surroundings::of_function(Type::Void);
        let (statement, shown): (Stmt, _) = match stx.tag() {
            "show" => {
                let value = self.value(&stx.part(0))?;
                let shown = Some(value.ty.clone()).filter(|ty| *ty != Type::Void);
                match shown {
                    Some(_) => (Statement::Return(Some(value)).into(), shown),
                    None => (Statement::Evaluate(value).into(), shown),
                }
            }
            _ => (self.in_block(|this| this.item(stx, Position::Nested))?, None),
        };
        let function = Rc::new(Function {
            name: "entry".into(),
            number: self.number(),
            result: shown.clone().unwrap_or(Type::Void),
            parameters: Vec::new(),
            defined_at: Cell::new(None),
        });
        let (body, closing_brace) = (Statement::Block(vec![statement].into()).into(), Span::NONE);
        Some(Item::Action(
            Definition::Function { function, parameters: Vec::new(), body, closing_brace },
            shown,
        ))
    }
}

//! The code of a REPL's entries, whose forms are expanded and run one at a time.

use workbench::{Syntax, introduced_scopes, syntax};

use super::Emitter;
use crate::check::Item;
use crate::tree::Definition;

/// Where the entries so far have put their variables and functions.
#[derive(Default)]
pub struct Entries(Emitter);

impl Entries {
    pub fn forms(&mut self, items: &[Item]) -> Vec<Syntax> {
        let Entries(emitter) = self;
        // Each definition that a macro introduces has a variable of its own, even at the top level.
        emitter.scopes = introduced_scopes();
        let (mut declarations, mut steps) = (Vec::new(), Vec::new());
        for item in items {
            let (Item::Definition(definition) | Item::Action(definition, _)) = item;
            let (function, procedure) = match definition {
                Definition::Variable(declaration) => {
                    // A later entry may take its address.
                    declaration.variable.is_addressed.set(true);
                    steps.extend(emitter.global(declaration));
                    continue;
                }
                Definition::Function { function, parameters, body, closing_brace } => {
                    (function, emitter.procedure(function, parameters, body, *closing_brace))
                }
            };
            steps.push(match item {
                Item::Definition(_) => {
                    let name = emitter.function_name(function);
                    declarations.push(syntax!("(define-values ($name) #f)"));
                    syntax!("(set! $name $procedure)")
                }
                Item::Action(_, None) => syntax!("($procedure)"),
                Item::Action(_, Some(ty)) if ty.is_pointer() => {
                    syntax!("(begin ($procedure) (displayln $text))", text = format!("<{ty}>"))
                }
                Item::Action(..) => syntax!("(displayln ($procedure))"),
            });
        }
        [declarations, steps].concat()
    }
}

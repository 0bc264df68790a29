//! Writes the typed tree as base-language code.
//!
//! | minic | Base language |
//! |---|---|
//! | `int`, `char`, `double` | A fixnum, a fixnum, a float |
//! | A pointer | Two values: a buffer and an index. A function returns them as a pair |
//! | An array, or a variable under `&` | A buffer, which is released when its block ends |
//! | Any other variable | A variable, or two for a pointer |
//! | A loop, `break`, `continue` | Local procedures that are only tail-called, and so are jumps |

mod entry;
mod expression;
mod pointer;
mod statement;
mod variable;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use workbench::{Scope, ScopeSet, Span, Symbol, Syntax, ToSyntax, syntax};

use crate::tree::{Definition, Function, Stmt, Variable};
use crate::types::Type;
pub use entry::Entries;
use statement::Exits;
use variable::Place;

/// The forms of the module `form`, which has these definitions.
pub fn file(definitions: &[Definition], form: &Syntax) -> Vec<Syntax> {
    let mut emitter = Emitter { scopes: form.scopes(), ..Emitter::default() };
    let mut forms = Vec::new();
    for definition in definitions {
        match definition {
            Definition::Variable(declaration) => forms.extend(emitter.global(declaration)),
            Definition::Function { function, parameters, body, closing_brace } => {
                let name = emitter.function_name(function);
                let procedure = emitter.procedure(function, parameters, body, *closing_brace);
                forms.push(syntax!("(define-values ($name) $procedure)").at(*closing_brace));
                forms.extend(emitter.entry(function));
            }
        }
    }
    forms
}

#[derive(Default)]
struct Emitter {
    /// The scopes of the module's own text.
    scopes: ScopeSet,
    /// Where each variable and function is, by its number.
    places: FxHashMap<usize, Place>,
    exits: Exits,
    /// The names of labels, each of which one function uses at most once.
    labels: Temporaries,
    /// The variables that carry the index of a pointer past the code that finds its buffer.
    indices: Temporaries,
}

/// Identifiers that are made as they are needed, and used again.
#[derive(Default)]
struct Temporaries {
    made: Vec<Syntax>,
    taken: usize,
    most_taken: usize,
}

impl Temporaries {
    fn take(&mut self, stem: &str) -> Syntax {
        if self.taken == self.made.len() {
            self.made.push(Symbol::new(&format!("{stem}-{}", self.taken)).to_syntax());
        }
        self.taken += 1;
        self.most_taken = self.most_taken.max(self.taken);
        self.made[self.taken - 1].clone()
    }

    /// All that have been taken since the last call.
    fn finish(&mut self) -> &[Syntax] {
        self.taken = 0;
        &self.made[..std::mem::take(&mut self.most_taken)]
    }
}

impl Emitter {
    /// An identifier for one of the user's names, which no other identifier can capture.
    fn identifier(&self, name: Symbol) -> Syntax {
        Syntax::identifier(name).with_context(self.scopes.with(Scope::fresh()), 0)
    }

    fn function_name(&mut self, function: &Function) -> Syntax {
        if let Some(Place::Variable(name)) = self.places.get(&function.number) {
            return name.clone();
        }
        let name = self.identifier(function.name);
        self.places.insert(function.number, Place::Variable(name.clone()));
        name
    }

    fn procedure(
        &mut self,
        function: &Function,
        parameters: &[Rc<Variable>],
        body: &Stmt,
        closing_brace: Span,
    ) -> Syntax {
        let at_end = match function.result {
            Type::Void => syntax!("(void)"),
            _ if function.is_main() => syntax!("0"),
            _ => {
                let message =
                    format!("missing return: `{}` has ended with no value", function.name);
                syntax!("(c-fail $message)").at(closing_brace)
            }
        };
        let mut formals = Vec::new();
        let code = self.receive(parameters, &mut formals, body, &at_end);
        self.labels.finish();
        syntax!("(#%plain-lambda ($formals ...) $code)", code = self.with_indices(code))
    }

    /// Binds the index variables that `code` uses.
    fn with_indices(&mut self, code: Syntax) -> Syntax {
        match self.indices.finish() {
            [] => code,
            indices => syntax!("(let-values ([($indices) 0] ...) $code)"),
        }
    }

    /// The forms by which the world outside reaches a function: a `main` submodule, or an export
    /// that checks its arguments.
    fn entry(&mut self, function: &Function) -> Vec<Syntax> {
        let (inner, name) = (self.function_name(function), function.name);
        let at = function.defined_at.get().unwrap_or_default();
        if function.is_main() {
            let run = syntax!(
                "(let-values ([(status) (fxand ($inner) 255)])
                   (if (eq? status 0) (void) (exit status)))"
            );
            return vec![syntax!("(module* main #f (#%plain-module-begin $run))").at(at)];
        }
        if function.parameters.iter().chain([&function.result]).any(Type::is_pointer) {
            return Vec::new();
        }
        let formal = |index| Symbol::new(&format!("argument-{index}")).to_syntax();
        let formals: Vec<_> = (0..function.parameters.len()).map(formal).collect();
        let checked = formals.iter().zip(&function.parameters).map(|(formal, ty)| match ty {
            Type::Double => syntax!("(c-double '$name $formal)"),
            Type::Char => syntax!("(c-integer '$name $formal -128 127)"),
            _ => syntax!("(c-integer '$name $formal -2147483648 2147483647)"),
        });
        let outer = self.identifier(name).at(at);
        vec![
            syntax!(
                "(define-values ($outer) (#%plain-lambda ($formals ...) ($inner $checked ...)))"
            )
            .at(at),
            syntax!("(#%provide $outer)"),
        ]
    }
}

/// Code that does some steps in order, and gives the value of the last.
fn sequence(mut steps: Vec<Syntax>) -> Syntax {
    match steps.len() {
        0 => syntax!("(void)"),
        1 => steps.remove(0),
        _ => syntax!("(begin $steps ...)"),
    }
}

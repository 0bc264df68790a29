//! Declarations of variables, and declarations and definitions of functions.

use std::cell::Cell;
use std::rc::Rc;

use workbench::{Binder, Diagnostic, Role, Span, Syntax};

use super::declarator::{Declared, MISSING_LENGTH, name_in};
use super::statement::{Position, Surroundings};
use super::{Checker, FILE, Meaning, Space, all, already_defined, call, present, spelling};
use crate::tree::{Callee, Declaration, Definition, Function, Statement, Variable};
use crate::types::{Type, UNKNOWN};

impl Checker<'_> {
    /// The variables of a `declaration` node, less any that have an error.
    pub(super) fn declaration(&mut self, stx: &Syntax) -> Vec<Declaration> {
        let base = stx.part(0);
        let declare = |item: Syntax| {
            let [declarator, value] = item.array()?;
            let (name, value) = (name_in(&declarator), present(value));
            let declared = self.declarator(&base, &declarator);
            let at = declarator.span();
            let declaration = match declared {
                Some(Declared::Function(result, parameters)) if value.is_none() => {
                    self.declare_function(&name, result, &parameters);
                    return None;
                }
                Some(Declared::Function(..)) => {
                    self.fail(at, "syntax error: a function has no initialiser")
                }
                Some(Declared::Object(Type::Void)) => {
                    self.fail(at, "type mismatch: a variable cannot be void")
                }
                Some(Declared::Open(_)) if value.is_none() => self.fail(at, MISSING_LENGTH),
                Some(Declared::Open(element)) => {
                    return self.object(&name, Type::Array(element.into(), UNKNOWN), true, value);
                }
                Some(Declared::Object(ty)) => return self.object(&name, ty, false, value),
                None => None,
            };
            let name = self.pasted_name(&name)?;
            self.bind(Space::Value, &name, Meaning::Broken, Binder::default());
            declaration
        };
        stx.items().skip(2).filter_map(declare).collect()
    }

    /// Declares a variable, which is in scope in its own initialiser.
    fn object(
        &mut self,
        written: &Syntax,
        ty: Type,
        is_open: bool,
        value: Option<Syntax>,
    ) -> Option<Declaration> {
        let (name, number) = (self.pasted_name(written)?, self.number());
        self.refuse_duplicate(Space::Value, &name);
        let mut variable = self.declare_variable(&name, number, ty, Role::Variable)?;
        let initialiser = match value {
            Some(value) => {
                let checked = self.initialiser(&variable.ty, is_open, &value);
                if is_open {
                    self.bind(Space::Value, &name, Meaning::Broken, Binder::default());
                    let ty = checked.as_ref()?.0.clone();
                    variable = self.declare_variable(&name, number, ty, Role::Variable)?;
                }
                Some(checked?.1)
            }
            None => None,
        };
        self.check_binder(written, &variable.ty);
        let is_circular = variable.is_mentioned.get();
        Some(Declaration { variable, initialiser, is_circular, span: written.span() })
    }

    pub(super) fn declare_variable(
        &mut self,
        name: &Syntax,
        number: usize,
        ty: Type,
        role: Role,
    ) -> Option<Rc<Variable>> {
        let binder = match spelling(name) {
            // An editor knows this as the parameter of the macro that is being defined.
            hole if hole.starts_with('$') => Binder::default(),
            spelling => self.note_binder(name, role, || ty.declare(spelling)),
        };
        let is_global = self.block == FILE;
        if is_global {
            self.cx.note_outline(binder, name.span());
        }
        let (is_mentioned, is_addressed) = Default::default();
        let variable =
            Variable { name: name.symbol()?, number, ty, is_global, is_mentioned, is_addressed };
        let variable = Rc::new(variable);
        self.bind(Space::Value, name, Meaning::Variable(variable.clone()), binder);
        Some(variable)
    }

    /// Declares a function. All the declarations of one name are of one function.
    fn declare_function(
        &mut self,
        name: &Syntax,
        result: Type,
        parameters: &[(Syntax, Type)],
    ) -> Option<Rc<Function>> {
        let Some(symbol) = name.symbol() else {
            return self
                .fail(name.span(), "kind mismatch: a macro's parameter cannot name a function");
        };
        let parameters = parameters.iter().map(|(_, ty)| ty.clone()).collect();
        let (number, defined_at) = (self.number(), Cell::new(None));
        let declared = Rc::new(Function { name: symbol, number, result, parameters, defined_at });
        let prototype = declared.declare(symbol.as_str());
        match self.names.resolve(Space::Value, name).map(|entry| &entry.meaning) {
            Some(Meaning::Function(Callee::Function(_))) | None => {}
            Some(Meaning::Function(builtin)) if call::prototype(builtin) == prototype => {
                return None;
            }
            Some(Meaning::Function(builtin)) => {
                let error = built_in(name, builtin);
                self.report(error);
                return None;
            }
            Some(_) => self.refuse_duplicate(Space::Value, name),
        }
        if declared.is_main() && prototype != "int main()" {
            let message = format!("type mismatch: expected int main(), found {prototype}");
            self.report(Diagnostic::error(name, message));
        }
        let (function, binder) = match self.functions.get(&symbol).cloned() {
            Some((known, binder)) if known.declare(symbol.as_str()) == prototype => {
                self.cx.note_use(name.span(), binder);
                (known, binder)
            }
            Some((known, binder)) => {
                let earlier = known.declare(symbol.as_str());
                let message = format!("type mismatch: {symbol}: already defined as {earlier}");
                self.report(Diagnostic::error(name, message));
                known.defined_at.set(known.defined_at.get().or(Some(name.span())));
                (declared, binder)
            }
            None => (declared, self.note_binder(name, Role::Function, || prototype)),
        };
        self.functions.insert(symbol, (function.clone(), binder));
        self.bind(
            Space::Value,
            name,
            Meaning::Function(Callee::Function(function.clone())),
            binder,
        );
        Some(function)
    }

    /// Checks a `function` node.
    pub(super) fn function(&mut self, stx: &Syntax) -> Option<Definition> {
        let [base, declarator, block] = stx.parts();
        let name = name_in(&declarator);
        let (result, parameters) = match self.declarator(&base, &declarator) {
            Some(Declared::Function(result, parameters)) => (result, parameters),
            Some(_) => return self.fail(block.span(), "syntax error: expected `;`, found `{`"),
            None => {
                self.bind(Space::Value, &name, Meaning::Broken, Binder::default());
                return None;
            }
        };
        if let Some(Meaning::Function(
            builtin @ (Callee::Printf | Callee::Putchar | Callee::Getchar),
        )) = self.names.resolve(Space::Value, &name).map(|entry| &entry.meaning)
        {
            let error = built_in(&name, builtin);
            self.report(error);
            return None;
        }
        let function = self.declare_function(&name, result.clone(), &parameters)?;
        if let Some(first) = function.defined_at.replace(Some(name.span())) {
            self.report(already_defined(&name, first));
        }
        self.cx.note_outline(self.functions[&function.name].1, stx.span());
        self.surroundings = Surroundings::of_function(result);
        let (parameters, items) = self.in_block(|this| {
            let parameters =
                all(parameters.into_iter().map(|(node, ty)| this.parameter(&node, ty)));
            (parameters, this.items(&block, Position::Nested))
        });
        self.surroundings = Surroundings::default();
        let closing_brace = Span { start: stx.span().end - 1, ..stx.span() };
        let body = Statement::Block(items.into()).into();
        Some(Definition::Function { function, parameters: parameters?, body, closing_brace })
    }

    fn parameter(&mut self, stx: &Syntax, ty: Type) -> Option<Rc<Variable>> {
        let name = name_in(&stx.part(1));
        if !name.is_identifier() {
            return self.fail(stx.span(), "syntax error: this parameter needs a name");
        }
        self.refuse_duplicate(Space::Value, &name);
        let number = self.number();
        self.declare_variable(&name, number, ty, Role::Parameter)
    }
}

fn built_in(name: &Syntax, builtin: &Callee) -> Diagnostic {
    Diagnostic::error(name, format!("{}: already defined", builtin.name()))
        .note(format!("`{}` is built in", call::prototype(builtin)))
}

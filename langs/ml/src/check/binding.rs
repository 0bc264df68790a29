//! Checks `let`, functions and cases: all that binds variables.

use std::rc::Rc;

use wb_matching::Pattern;
use workbench::{Diagnostic, Result, Span, Symbol, Syntax, deep, syntax};

use super::Checker;
use super::editor::case_binder;
use super::pattern::{Variable, Variables};
use crate::emit::{Arm, Knot, Ml, Subject, Test, is_inert};
use crate::environment::{Entry, Item, Space, Value};
use crate::tree::cases_of;
use crate::types::{Type, weaken};

/// One checked `pattern = value`.
struct Binding {
    node: Syntax,
    pattern: Pattern<Ml>,
    variables: Vec<Variable>,
    of: Type,
    arity: usize,
    code: Syntax,
}

/// How many parameters a function is written with.
fn arity_of(value: &Syntax) -> usize {
    match value.tag() {
        "fun" => 1 + deep(|| arity_of(&value.part(1))),
        "typed" => deep(|| arity_of(&value.part(0))),
        tag => usize::from(tag == "function"),
    }
}

/// Whether a pattern is `_` or `()`.
fn is_ignored(pattern: &Pattern<Ml>) -> bool {
    match pattern {
        Pattern::All(parts) => {
            matches!(&parts[..], [Pattern::Test(Test::Constructor { count: 1, .. })])
        }
        _ => matches!(pattern, Pattern::Any),
    }
}

impl Checker<'_> {
    /// A procedure that takes the first `arity` parameters of a function at once.
    pub(super) fn function(
        &mut self,
        node: &Syntax,
        expected: &Type,
        arity: usize,
    ) -> Result<Syntax> {
        let (effects, mut parameters) = (self.effects, Vec::new());
        let body = self.parameters(node, expected, arity, &mut parameters)?;
        self.effects = effects;
        parameters.reverse();
        Ok(syntax!("(#%plain-lambda ($parameters ...) $body)"))
    }

    fn parameters(
        &mut self,
        node: &Syntax,
        expected: &Type,
        count: usize,
        found: &mut Vec<Syntax>,
    ) -> Result<Syntax> {
        if count == 0 {
            return self.expression(node, expected);
        }
        if node.tag() == "typed" {
            let annotated = self.annotation(&node.part(1))?;
            let body = deep(|| self.parameters(&node.part(0), &annotated, count, found))?;
            return self.has(node, &annotated, expected).map(|()| body);
        }
        let (from, to) = match expected.as_arrow() {
            Some(parts) => parts,
            None => {
                let (from, to) = (self.fresh(), self.fresh());
                let arrow = Type::arrow(from.clone(), to.clone());
                if arrow.unify(expected).is_err() {
                    // The clash is reported after the function, whose type it then shows.
                    self.function(node, &arrow, count)?;
                    self.has(node, &arrow, expected)?;
                }
                (from, to)
            }
        };
        let (parameter, body) = if node.tag() == "fun" {
            self.parameter(node, &from, |this| {
                deep(|| this.parameters(&node.part(1), &to, count - 1, found))
            })?
        } else {
            let (subject, arms) = (self.temporary(), self.cases(&node.part(0), &from, &to)?);
            (subject.clone(), self.decision(node, subject.into(), arms))
        };
        found.push(parameter);
        Ok(body)
    }

    /// A variable for a value of type `of`, and code that matches it with the first part of
    /// `whole` and goes on to `body`.
    pub(super) fn parameter(
        &mut self,
        whole: &Syntax,
        of: &Type,
        body: impl FnOnce(&mut Self) -> Result<Syntax>,
    ) -> Result<(Syntax, Syntax)> {
        let node = whole.part(0);
        let (pattern, body) =
            self.scoped(|this| Ok((this.binding_pattern(&node, of)?, body(this)?)))?;
        if let Pattern::Bind(address) = pattern {
            return Ok((self.reference(address), body));
        }
        let subject = self.temporary();
        if is_ignored(&pattern) {
            return Ok((subject, body));
        }
        let arm = Arm { span: node.span(), pattern, guard: None, body };
        Ok((subject.clone(), self.decision(whole, subject.into(), vec![arm])))
    }

    fn binding_pattern(&mut self, node: &Syntax, of: &Type) -> Result<Pattern<Ml>> {
        let mut variables = Variables::default();
        let pattern = self.pattern(node, of, &mut variables)?;
        variables.all.iter().for_each(|it| _ = self.bind(it, it.of.clone(), 0, None));
        Ok(pattern)
    }

    /// The code that makes a binding for `body`, on behalf of `whole`.
    fn matched(&mut self, whole: &Syntax, binding: Binding, body: Syntax) -> Syntax {
        let Binding { node, pattern, code, .. } = binding;
        match pattern {
            Pattern::Bind(address) => {
                syntax!("(let-values ([($name) $code]) $body)", name = self.reference(address))
            }
            _ if is_ignored(&pattern) => syntax!("(begin $code $body)"),
            _ => {
                let subject = Subject::new(code, node.part(1).tag() == "tuple");
                let arm = Arm { span: node.part(0).span(), pattern, guard: None, body };
                self.decision(whole, subject, vec![arm])
            }
        }
    }

    /// Brings a variable into scope. One of a structure is defined by the item that spans `whole`.
    fn bind(
        &mut self,
        variable: &Variable,
        scheme: Type,
        arity: usize,
        whole: Option<Span>,
    ) -> Item {
        let Variable { ref id, address, binder, .. } = *variable;
        let item = Item::Value(address.name, Rc::new(Value { scheme, address, arity, binder }));
        self.declare(&item, id.scopes());
        self.note_item(&item, whole);
        item
    }

    /// Checks the cases for a value of type `of`.
    pub(super) fn cases(&mut self, cases: &Syntax, of: &Type, expected: &Type) -> Result<Vec<Arm>> {
        let arms = cases.items().map(|case| {
            self.scoped(|this| {
                let [head, guard, body] = case.parts();
                let pattern = this.binding_pattern(&head, of)?;
                let guard = (!guard.is_false())
                    .then(|| this.expression(&guard, &Type::plain("bool")))
                    .transpose()?;
                Ok(Arm {
                    span: head.span(),
                    pattern,
                    guard,
                    body: this.expression(&body, expected)?,
                })
            })
        });
        arms.collect()
    }

    pub(super) fn local(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        let (mut bindings, _) = self.bindings(node, false)?;
        let (is_recursive, body) = (!node.part(0).is_false(), node.part(2));
        for Binding { node, pattern, code, .. } in bindings.iter_mut().filter(|_| !is_recursive) {
            if let Pattern::Bind(address) = pattern {
                self.unbox(*address, &node.part(1), code, &body);
            }
        }
        let body = self.expression(&body, expected)?;
        if is_recursive {
            let (names, values, completions) = self.recursive(bindings)?;
            return Ok(syntax!("(letrec-values ([($names) $values] ...) $completions ... $body)"));
        }
        let is_alone = bindings.len() == 1;
        Ok(bindings.into_iter().rev().fold(body, |body, it| {
            let whole = if is_alone { node.clone() } else { it.node.part(0) };
            self.matched(&whole, it, body)
        }))
    }

    /// The variables of a `let rec`, their first values, and the code that completes those.
    fn recursive(
        &mut self,
        bindings: Vec<Binding>,
    ) -> Result<(Vec<Syntax>, Vec<Syntax>, Vec<Syntax>)> {
        let names: Vec<_> = bindings.iter().map(|it| self.defined(&it.variables[0])).collect();
        let mut knot = Knot::new(&names);
        for Binding { node, code, .. } in bindings {
            if !knot.add(code) {
                let message =
                    "This kind of expression is not allowed as right-hand side of `let rec`";
                return Err(Diagnostic::error(&node.part(1), message));
            }
        }
        let Knot { values, completions, .. } = knot;
        Ok((names, values, completions))
    }

    /// The identifier that defines a variable.
    fn defined(&mut self, variable: &Variable) -> Syntax {
        self.reference(variable.address).at(variable.binder.span)
    }

    /// Checks a `let` of a structure, and adds its definitions to `forms`.
    pub(super) fn global(&mut self, node: &Syntax, forms: &mut Vec<Syntax>) -> Result<Vec<Item>> {
        let (bindings, items) = self.bindings(node, true)?;
        let file = self.file_name();
        let mut define = |names: &[Syntax], mut code: Syntax| {
            if !is_inert(&code) {
                code = syntax!("(run-phrase '$file (#%plain-lambda () $code))");
            }
            forms.push(syntax!("(define-values ($names ...) $code)").at(node.span()));
        };
        if !node.part(0).is_false() {
            let (names, values, completions) = self.recursive(bindings)?;
            names.into_iter().zip(values).for_each(|(name, value)| define(&[name], value));
            completions.iter().for_each(|code| define(&[], syntax!("(begin $code (values))")));
            return Ok(items);
        }
        for binding in bindings {
            let names: Vec<_> = binding.variables.iter().map(|it| self.defined(it)).collect();
            let code = match binding.pattern {
                Pattern::Bind(_) => binding.code,
                _ => self.matched(&binding.node.part(0), binding, syntax!("(values $names ...)")),
            };
            define(&names, code);
        }
        Ok(items)
    }

    /// Checks the bindings of a `let`, and brings their variables into scope.
    fn bindings(&mut self, node: &Syntax, is_global: bool) -> Result<(Vec<Binding>, Vec<Item>)> {
        let (is_recursive, mut bindings) = (!node.part(0).is_false(), Vec::<Binding>::new());
        let (mut variables, mut restricted) = (Variables::default(), Vec::new());
        self.level += 1;
        for node in node.part(1).items() {
            let (of, first, effects) = (self.fresh(), variables.all.len(), self.effects);
            let pattern = self.pattern(&node.part(0), &of, &mut variables)?;
            let is_variable = matches!(pattern, Pattern::Bind(_));
            if is_recursive && !is_variable {
                return Err(Diagnostic::error(
                    &node,
                    "Only variables are allowed as left-hand side of `let rec`",
                ));
            }
            let arity = if is_variable { arity_of(&node.part(1)) } else { 0 };
            let mut binding = Binding {
                code: node.clone(),
                node,
                pattern,
                variables: variables.all[first..].to_vec(),
                of,
                arity,
            };
            if !is_recursive {
                self.bound_value(&mut binding)?;
            }
            restricted.push(self.effects != effects);
            bindings.push(binding);
        }
        if is_recursive {
            bindings
                .iter()
                .for_each(|it| _ = self.bind(&it.variables[0], it.of.clone(), it.arity, None));
            for (binding, is_restricted) in bindings.iter_mut().zip(&mut restricted) {
                let effects = self.effects;
                self.bound_value(binding)?;
                *is_restricted = self.effects != effects;
            }
        }
        self.level -= 1;
        for (binding, _) in bindings.iter().zip(restricted).filter(|it| it.1) {
            binding
                .variables
                .iter()
                .for_each(|it| weaken(&it.of, self.level, &self.known.definitions));
        }
        let mut items = Vec::new();
        for binding in &bindings {
            let whole = is_global.then(|| binding.node.span());
            for it in &binding.variables {
                if binding.arity > 0 {
                    self.procedures.define(it.address.scopes, &binding.code);
                }
                items.push(self.bind(it, it.of.generalised(self.level), binding.arity, whole));
            }
        }
        Ok((bindings, items))
    }

    fn bound_value(&mut self, binding: &mut Binding) -> Result<()> {
        let (value, of, arity) = (binding.node.part(1), &binding.of, binding.arity);
        let check = |this: &mut Self| {
            if arity > 0 { this.function(&value, of, arity) } else { this.expression(&value, of) }
        };
        let name =
            binding.variables.first().filter(|_| matches!(binding.pattern, Pattern::Bind(_)));
        binding.code = match name.and_then(|it| Some((it, cases_of(it.address.name.as_str())?))) {
            Some((name, (cases, is_partial))) => self.scoped(|this| {
                for (index, &case) in cases.iter().enumerate().filter(|_| cases.len() > 1) {
                    let binder = case_binder(name.address.name, name.binder, index);
                    let entry = Entry::Choice(this.choice(cases.len()), index, binder);
                    this.set(Space::Constructor, Symbol::new(case), entry);
                }
                let code = check(this)?;
                this.check_recogniser(&binding.node.part(0), of, cases.len(), is_partial)
                    .map(|()| code)
            })?,
            None => check(self)?,
        };
        Ok(())
    }

    /// Requires a recogniser to have the kind of type that its name promises.
    fn check_recogniser(
        &mut self,
        name: &Syntax,
        of: &Type,
        cases: usize,
        is_partial: bool,
    ) -> Result<()> {
        let mut result = self.recogniser_result(cases, is_partial).1;
        let mut arrows = std::iter::successors(of.as_arrow(), |(_, to)| to.as_arrow()).count();
        if !is_partial || arrows == 0 {
            arrows = 1;
        }
        for _ in 0..arrows {
            result = Type::arrow(self.fresh(), result);
        }
        self.has(name, of, &result)
    }
}

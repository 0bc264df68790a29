//! Checks `let`, functions and cases: all that binds variables.

use std::rc::Rc;

use wb_matching::Pattern;
use workbench::{Diagnostic, Result, Symbol, Syntax, deep, syntax};

use super::Checker;
use super::pattern::{Binder, Binders};
use crate::emit::{Arm, Ml};
use crate::environment::{Entry, Item, Space, Value};
use crate::tree::{Node, cases_of};
use crate::types::Type;

/// One checked `pattern = value`.
struct Binding {
    node: Syntax,
    pattern: Pattern<Ml>,
    binders: Vec<Binder>,
    of: Type,
    arity: usize,
    code: Syntax,
}

/// How many parameters a function is written with.
fn arity_of(value: &Syntax) -> usize {
    match value.tag() {
        "fun" => 1 + deep(|| arity_of(&value.part(1))),
        tag => usize::from(tag == "function"),
    }
}

/// Whether evaluating `node` surely needs the value of `name` at once.
fn needs(node: &Syntax, name: &Syntax) -> bool {
    match node.tag() {
        "lid" => Some(node.name()) == name.symbol(),
        "apply" | "tuple" | "array" | "record" | "" => {
            node.is_list() && node.items().any(|part| deep(|| needs(&part, name)))
        }
        "label" => needs(&node.part(1), name),
        _ => false,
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
        let (from, to) = (self.fresh(), self.fresh());
        self.has(node, &Type::arrow(from.clone(), to.clone()), expected)?;
        let (parameter, body) = if node.tag() == "fun" {
            self.parameter(&node.part(0), &from, |this| {
                deep(|| this.parameters(&node.part(1), &to, count - 1, found))
            })?
        } else {
            let subject = self.temporary();
            (subject.clone(), self.cases(node, &node.part(0), &subject, &from, &to)?)
        };
        found.push(parameter);
        Ok(body)
    }

    /// A variable for a value of type `of`, and code that matches it and goes on to `body`.
    pub(super) fn parameter(
        &mut self,
        node: &Syntax,
        of: &Type,
        body: impl FnOnce(&mut Self) -> Result<Syntax>,
    ) -> Result<(Syntax, Syntax)> {
        let (pattern, body) =
            self.scoped(|this| Ok((this.binding_pattern(node, of)?, body(this)?)))?;
        Ok(self.destructure(node, pattern, body))
    }

    fn binding_pattern(&mut self, node: &Syntax, of: &Type) -> Result<Pattern<Ml>> {
        let mut binders = Binders::new(false);
        let pattern = self.pattern(node, of, &mut binders)?;
        binders.all.iter().for_each(|binder| _ = self.bind(binder, binder.of.clone(), 0));
        Ok(pattern)
    }

    fn destructure(
        &mut self,
        node: &Syntax,
        pattern: Pattern<Ml>,
        body: Syntax,
    ) -> (Syntax, Syntax) {
        if let Pattern::Bind(address) = pattern {
            return (self.reference(address), body);
        }
        let subject = self.temporary();
        let arm = Arm { span: node.span(), pattern, guard: None, body };
        (subject.clone(), self.decision(node, &subject, vec![arm]))
    }

    fn bind(&mut self, binder: &Binder, scheme: Type, arity: usize) -> Item {
        let value = Rc::new(Value { scheme, address: binder.address, arity });
        self.known.environment.bind(binder.name, binder.mark, &value);
        Item::Value(binder.name, value)
    }

    /// Matches the variable `subject`, of type `of`, on behalf of the expression `whole`.
    pub(super) fn cases(
        &mut self,
        whole: &Syntax,
        cases: &Syntax,
        subject: &Syntax,
        of: &Type,
        expected: &Type,
    ) -> Result<Syntax> {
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
        let arms = arms.collect::<Result<_>>()?;
        Ok(self.decision(whole, subject, arms))
    }

    pub(super) fn local(&mut self, node: &Syntax, expected: &Type) -> Result<Syntax> {
        let (bindings, _) = self.bindings(node, false)?;
        let mut code = self.expression(&node.part(2), expected)?;
        if !node.part(0).is_false() {
            let names: Vec<_> =
                bindings.iter().map(|it| self.reference(it.binders[0].address)).collect();
            return Ok(syntax!(
                "(letrec-values ([($names) $values] ...) $code)",
                values = bindings.iter().map(|it| &it.code)
            ));
        }
        for Binding { node, pattern, code: value, .. } in bindings.into_iter().rev() {
            let (variable, body) = self.destructure(&node.part(0), pattern, code);
            code = syntax!("(let-values ([($variable) $value]) $body)");
        }
        Ok(code)
    }

    /// Checks a `let` of a structure, and adds its definitions to `forms`.
    pub(super) fn global(&mut self, node: &Syntax, forms: &mut Vec<Syntax>) -> Result<Vec<Item>> {
        let (bindings, items) = self.bindings(node, true)?;
        for Binding { node, pattern, binders, arity, mut code, .. } in bindings {
            let names: Vec<_> = binders.iter().map(|it| self.reference(it.address)).collect();
            if !matches!(pattern, Pattern::Bind(_)) {
                let (variable, body) =
                    self.destructure(&node.part(0), pattern, syntax!("(values $names ...)"));
                code = syntax!("(let-values ([($variable) $code]) $body)");
            }
            if arity == 0 {
                code = syntax!("(run-phrase (lambda () $code))");
            }
            forms.push(syntax!("(define-values ($names ...) $code)"));
        }
        Ok(items)
    }

    /// Checks the bindings of a `let`, and brings their variables into scope.
    fn bindings(&mut self, node: &Syntax, is_global: bool) -> Result<(Vec<Binding>, Vec<Item>)> {
        let (is_recursive, mut bindings) = (!node.part(0).is_false(), Vec::<Binding>::new());
        let (mut binders, mut restricted) = (Binders::new(is_global), Vec::new());
        self.level += 1;
        for node in node.part(1).items() {
            let (of, first, effects) = (self.fresh(), binders.all.len(), self.effects);
            let pattern = self.pattern(&node.part(0), &of, &mut binders)?;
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
                binders: binders.all[first..].to_vec(),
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
            bindings.iter().for_each(|it| _ = self.bind(&it.binders[0], it.of.clone(), it.arity));
            for (binding, is_restricted) in bindings.iter_mut().zip(&mut restricted) {
                let (value, effects) = (binding.node.part(1), self.effects);
                if binders.all.iter().any(|it| needs(&value, &Syntax::identifier(it.name))) {
                    return Err(Diagnostic::error(
                        &value,
                        "This kind of expression is not allowed as right-hand side of `let rec`",
                    ));
                }
                self.bound_value(binding)?;
                *is_restricted = self.effects != effects;
            }
        }
        self.level -= 1;
        for (binding, _) in bindings.iter().zip(restricted).filter(|it| it.1) {
            binding.binders.iter().for_each(|it| _ = it.of.lower(self.level, None));
        }
        let all = bindings
            .iter()
            .flat_map(|binding| binding.binders.iter().map(|binder| (binder, binding.arity)));
        let items = all
            .map(|(binder, arity)| self.bind(binder, binder.of.generalised(self.level), arity))
            .collect();
        Ok((bindings, items))
    }

    fn bound_value(&mut self, binding: &mut Binding) -> Result<()> {
        let (value, of, arity) = (binding.node.part(1), &binding.of, binding.arity);
        let check = |this: &mut Self| {
            if arity > 0 { this.function(&value, of, arity) } else { this.expression(&value, of) }
        };
        let name = binding.binders.first().filter(|_| matches!(binding.pattern, Pattern::Bind(_)));
        binding.code = match name.and_then(|binder| cases_of(binder.name.as_str())) {
            Some((cases, is_partial)) => self.scoped(|this| {
                if cases.len() > 1 {
                    let choice = this.choice(cases.len());
                    for (index, &case) in cases.iter().enumerate() {
                        this.known.environment.set(
                            Space::Constructor,
                            Symbol::new(case),
                            Entry::Choice(choice.clone(), index),
                        );
                    }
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

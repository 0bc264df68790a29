//! Checks the definition of a macro, once, with a hole for each argument.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use workbench::pattern::{self, Capture, Template};
use workbench::{Binder, Diagnostic, Role, Scope, Span, Symbol, Syntax, introducing};

use super::{Kind, Macro, Parameter};
use crate::check::statement::{Position, Surroundings};
use crate::check::{Checker, FILE, Meaning, Space, all, already_defined, present, spelling};
use crate::constant;
use crate::tree::{self, Expr, Hole};
use crate::types::Type;

impl Checker<'_> {
    /// Checks a `macro` node, and binds its name for what follows.
    pub(in crate::check) fn define_macro(&mut self, stx: &Syntax) {
        let (name, errors) = (stx.part(1), self.errors);
        self.refuse_duplicate(Space::Macro, &name);
        let defined = self.checked_macro(stx).filter(|_| self.errors == errors);
        let hover = || defined.as_ref().map(Macro::signature).unwrap_or_default();
        let binder = self.note_binder(&name, Role::Macro, hover);
        if self.block == FILE {
            self.cx.note_outline(binder, stx.span());
        }
        // What follows has a scope that the body lacks, so the body sees nothing declared later.
        self.names.enter();
        let meaning = defined.map_or(Meaning::Broken, |it| Meaning::Macro(it.into()));
        self.bind(Space::Macro, &name, meaning, binder);
    }

    fn checked_macro(&mut self, stx: &Syntax) -> Option<Macro> {
        let [kind, name, nodes, body] = stx.parts();
        let parameters = all(nodes.items().map(|node| self.macro_parameter(&node)))?;
        let mut defined = Macro {
            name: name.symbol()?,
            is_statement: spelling(&kind) == "Stmt",
            template: self.template(&parameters, &body)?,
            parameters,
            scopes: self.names.entered(),
            summary: None,
        };
        let outer = std::mem::replace(&mut self.surroundings, Surroundings::unknown(None));
        self.expansions.is_defining = true;
        // Two repetitions show how each fits with the one before.
        let holes = defined.parameters.iter().chain(defined.repeated()).map(|parameter| {
            let hole = Syntax::identifier(&*format!("$$${}", parameter.name));
            self.wrap(parameter, None, hole)
        });
        let holes = holes.collect();
        let result = self.instantiate(&defined, holes, |this, body| match defined.is_statement {
            true => this.statement(body, Position::Nested).map(|_| Some((Hole::Value, Type::Void))),
            false => this.expression(body).map(|result| summary(&result)),
        });
        (self.surroundings, self.expansions.is_defining) = (outer, false);
        self.expansions.arguments.clear();
        defined.parameters.iter().for_each(|parameter| self.check_mentions(parameter));
        defined.summary = result?.filter(|_| !defined.parameters.iter().any(|it| it.declares()));
        Some(defined)
    }

    fn macro_parameter(&mut self, stx: &Syntax) -> Option<Rc<Parameter>> {
        let [kind, written, name, repeats] = stx.parts();
        let ty = present(written.clone()).map_or(Some(Type::Void), |it| self.type_name(&it))?;
        let (kind, fits) = match spelling(&kind) {
            "Expr" => (Kind::Expr, !ty.is_array()),
            "IntegerLiteral" => (Kind::IntegerLiteral, ty == Type::Int),
            "Ident" => (Kind::Ident, ty != Type::Void),
            "Decl" => (Kind::Decl, ty != Type::Void),
            _ => (Kind::Stmt, true),
        };
        if !fits {
            return self
                .fail(written.span(), format!("type mismatch: no {kind:?} has the type {ty}"));
        }
        let (needs_lvalue, is_binder, free_mention) = Default::default();
        let (name, span, repeats) = (name.symbol()?, name.span(), !repeats.is_false());
        Some(
            Parameter { name, kind, ty, repeats, span, needs_lvalue, is_binder, free_mention }
                .into(),
        )
    }

    fn template(&mut self, parameters: &[Rc<Parameter>], body: &Syntax) -> Option<Template> {
        let mut slots = FxHashMap::<Symbol, (usize, Binder)>::default();
        for (slot, parameter) in parameters.iter().enumerate() {
            let name = Syntax::identifier(parameter.name).at(parameter.span);
            let binder = self.note_binder(&name, Role::Parameter, || format!("{parameter} {name}"));
            if let Some((first, _)) = slots.insert(parameter.name, (slot, binder)) {
                self.report(already_defined(&name, parameters[first].span));
            }
        }
        let template = Template::compile(body, &mut |id| match spelling(id).strip_prefix("$$$") {
            Some(name) if let Some(&(slot, binder)) = slots.get(&name.into()) => {
                self.cx.note_use(Span { start: id.span().start + 3, ..id.span() }, binder);
                pattern::Role::Captured { slot, depth: parameters[slot].repeats.into() }
            }
            _ if spelling(id) == "..." => pattern::Role::Ellipsis,
            _ => pattern::Role::Plain,
        });
        template.map_err(|error| self.report(error)).ok()
    }

    /// Checks what could not be known of a parameter before the whole body was seen.
    fn check_mentions(&mut self, parameter: &Parameter) {
        if parameter.declares() && parameter.repeats {
            let message = "bad repetition: a parameter that declares a variable cannot repeat";
            self.report(Diagnostic::error(parameter.span, message));
        }
        if let Some(mention) = parameter.free_mention.get().filter(|_| parameter.declares()) {
            let error =
                Diagnostic::error(mention, format!("$$${}: unbound identifier", parameter.name));
            self.report(error.caption("this is outside the scope of its declaration"));
        }
    }

    /// Checks the body of a macro, with `arguments` pasted, in the scopes of its definition.
    pub(super) fn instantiate<T>(
        &mut self,
        called: &Macro,
        mut arguments: Vec<Capture>,
        check: impl FnOnce(&mut Self, &Syntax) -> Option<T>,
    ) -> Option<T> {
        if called.repeated().is_some() {
            let repetitions = arguments.drain(called.parameters.len() - 1..).collect();
            arguments.push(Capture::Many(repetitions));
        }
        let step = Scope::fresh().into();
        let body = introducing(step, || called.template.instantiate(&arguments));
        let body = body.map_err(|error| self.report(error)).ok()?;
        let here = self.names.entered();
        self.names.leave(called.scopes);
        let result = check(self, &body);
        self.names.leave(here);
        result
    }
}

impl Macro {
    fn signature(&self) -> String {
        let show = |it: &Rc<Parameter>| {
            format!("{it} {}{}", it.name, if it.repeats { " ..." } else { "" })
        };
        let parameters: Vec<_> = self.parameters.iter().map(show).collect();
        let kind = if self.is_statement { "Stmt" } else { "Expr" };
        format!("$$[{kind}] {} ({})", self.name, parameters.join(" $ "))
    }
}

/// What is true of every expansion of a body that came to `result`, if that is all that matters.
fn summary(result: &Expr) -> Option<(Hole, Type)> {
    let hole = match result.kind {
        tree::Kind::Hole(Hole::Argument(_)) | tree::Kind::String(_) => return None,
        _ if constant::is_null(result) => return None,
        _ if result.is_lvalue() => Hole::Lvalue,
        _ => Hole::Value,
    };
    Some((hole, result.ty.clone()))
}

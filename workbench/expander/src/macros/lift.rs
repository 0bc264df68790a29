//! Lifts: code that a macro moves out of the expression that it stands in.

use wb_ir::{Binding, Expr, Id, Local, Node, Run, Variable};
use wb_syntax::{Diagnostic, Scope, ScopeSet, Span, Syntax};

use crate::binding::LocalMeaning;
use crate::core_form::CoreForm;
use crate::{Expander, ModuleKind, Phase, Result};

/// A place that receives lifted expressions.
pub(crate) struct LiftTarget {
    kind: TargetKind,
    phase: Phase,
    /// Tells one target from another: `syntax-local-lift-context`.
    serial: u32,
    lifts: Vec<Lift>,
}

#[derive(Clone, Copy)]
enum TargetKind {
    /// Before the module-level form that is being expanded.
    Module,
    /// Around a compile-time expression, in the region at this depth.
    Region(usize),
}

/// An expression that has been lifted and named, but not expanded.
pub(crate) struct Lift {
    pub ids: Syntax,
    pub expression: Syntax,
    pub variables: Vec<Variable>,
    locals: Run<Local>,
    pub place: Span,
}

impl Expander {
    /// Evaluates `expression` once, before the enclosing module-level form, and gives names
    /// for its `count` values: `syntax-local-lift-values-expression`.
    pub fn lift_values(&mut self, count: usize, expression: &Syntax) -> Result<Vec<Syntax>> {
        let no_target =
            || Diagnostic::error(expression, "syntax-local-lift-expression: no lift target");
        let phase = self.frame.phase;
        let kind = self
            .frame
            .lifts
            .last()
            .filter(|target| target.phase == phase)
            .ok_or_else(no_target)?
            .kind;
        let scopes = ScopeSet::from(self.frame.home.inside).with(Scope::fresh());
        let ids = Syntax::list(
            (0..count)
                .map(|_| self.temporary("lifted/").with_context(scopes, 0))
                .collect::<Vec<_>>(),
        );
        let first = self.frame.emitter.unit.locals.len();
        let mut variables = Vec::new();
        match kind {
            TargetKind::Module => {
                variables = self.define_globals(&ids, false)?.iter().map(|it| it.variable).collect()
            }
            TargetKind::Region(depth) => {
                let inner = self.frame.regions.split_off(depth + 1);
                let bound = self.bind_variables(&ids, ids.items(), 0, "");
                self.frame.regions.extend(inner);
                bound?;
            }
        }
        let locals = self.frame.emitter.unit.locals.since(first);
        let names = ids.items().map(|id| self.introduce(&id)).collect();
        let lift = Lift {
            ids,
            expression: self.introduce(expression),
            variables,
            locals,
            place: self.frame.place,
        };
        self.frame.lifts.last_mut().expect("checked").lifts.push(lift);
        Ok(names)
    }

    /// Like [`Expander::lift_values`], for one value.
    pub fn lift(&mut self, expression: &Syntax) -> Result<Syntax> {
        Ok(self.lift_values(1, expression)?.remove(0))
    }

    /// A number for the place that lifts now go to.
    pub fn lift_context(&self) -> Option<u32> {
        self.frame.lifts.last().map(|target| target.serial)
    }

    /// Adds a form to the end of the module: `syntax-local-lift-module-end-declaration`.
    pub fn lift_to_module_end(&mut self, form: &Syntax) -> Result<()> {
        if self.frame.home.is(ModuleKind::TopLevel) {
            return Err(Diagnostic::error(form, "not currently transforming within a module"));
        }
        let mut form = self.introduce(form).add_scope(self.frame.home.inside);
        for _ in 0..self.frame.phase {
            form = Syntax::list([self.core_id(CoreForm::BeginForSyntax), form]);
        }
        self.frame.declarations.endings.push(form);
        Ok(())
    }

    /// Adds an export to the module: `syntax-local-lift-provide`.
    pub fn lift_provide(&mut self, spec: &Syntax) -> Result<()> {
        let form = Syntax::list([self.core_id(CoreForm::Provide), spec.clone()]);
        self.lift_to_module_end(&form)
    }

    /// Imports `spec` for `usage` alone, and gives `usage` the scope that sees the import:
    /// `syntax-local-lift-require`.
    pub fn lift_require(&mut self, spec: &Syntax, usage: &Syntax) -> Result<Syntax> {
        let scopes = ScopeSet::from(self.frame.home.inside).with(Scope::fresh());
        let form = Syntax::list([
            self.core_id(CoreForm::Require),
            self.introduce(spec).add_scopes(scopes),
        ]);
        self.require(&form)?;
        Ok(usage.add_scopes(scopes))
    }

    fn with_target<T>(
        &mut self,
        kind: TargetKind,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> (T, Vec<Lift>) {
        let target = LiftTarget {
            kind,
            phase: self.frame.phase,
            serial: self.next_serial(),
            lifts: Vec::new(),
        };
        self.frame.lifts.push(target);
        let result = work(self);
        (result, self.frame.lifts.pop().expect("just pushed").lifts)
    }

    /// Does `work` on a module-level form, and gives the definitions that must precede it.
    pub(crate) fn with_module_lifts<T>(
        &mut self,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> (T, Vec<Lift>) {
        self.with_target(TargetKind::Module, work)
    }

    /// Expands an expression that has no module-level form to put lifts before.
    pub(crate) fn with_local_lifts(
        &mut self,
        expand: impl FnOnce(&mut Expander) -> Id<Node>,
    ) -> Id<Node> {
        self.in_region(ScopeSet::EMPTY, |this| this.wrap_lifts(expand))
    }

    fn wrap_lifts(&mut self, expand: impl FnOnce(&mut Expander) -> Id<Node>) -> Id<Node> {
        let (body, lifts) =
            self.with_target(TargetKind::Region(self.frame.regions.len() - 1), expand);
        let bindings: Vec<_> = lifts.into_iter().map(|lift| self.lifted_binding(lift)).collect();
        if bindings.is_empty() { body } else { self.emit_let(Expr::LetRec, &bindings, body) }
    }

    fn lifted_binding(&mut self, lift: Lift) -> Binding {
        let expand = Box::new(|this: &mut Expander| this.expression(lift.expression, None));
        Binding {
            locals: lift.locals,
            value: self.wrap_lifts(expand as Box<dyn FnOnce(&mut Expander) -> _>),
        }
    }

    /// Gives `(begin (define-values (id ...) lifted) ... result)` for what `expand` lifts and gives.
    pub fn capturing_lifts(
        &mut self,
        expand: impl FnOnce(&mut Expander) -> Result<Syntax>,
    ) -> Result<Syntax> {
        let kind = TargetKind::Region(self.frame.regions.len() - 1);
        let (result, lifts) = self.with_target(kind, expand);
        let mut forms = vec![self.core_id(CoreForm::Begin)];
        for lift in lifts {
            // The definition will bind the names anew; until then they must not reach a unit.
            for (id, local) in lift.ids.items().zip(lift.locals.ids()) {
                let meaning =
                    LocalMeaning::Variable { local, emitter: self.frame.emitter.serial, order: 0 };
                self.bind_unscoped(&id, self.frame.phase, meaning);
            }
            let (ids, expression) = (self.introduce(&lift.ids), self.introduce(&lift.expression));
            forms.push(Syntax::list([self.core_id(CoreForm::DefineValues), ids, expression]));
        }
        forms.push(result?);
        Ok(Syntax::list(forms))
    }
}

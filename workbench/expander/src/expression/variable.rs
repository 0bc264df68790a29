//! References and assignments.

use wb_ir::{Expr, Id, Node, Variable};
use wb_syntax::{Diagnostic, Syntax};

use crate::binding::Meaning;
use crate::errors::{bad_syntax, name_of};
use crate::macros::Site;
use crate::{Binding, Expander, Global, ModuleKind, Result, Transformer};

impl Expander {
    /// Says that no continuation re-enters the procedures of the module in hand. A variable that
    /// is assigned then needs a box only if a closure captures it.
    pub fn forgo_reentry(&mut self) {
        self.frame.forgoes_reentry = true;
    }

    #[inline]
    pub(super) fn global_reference(&mut self, global: Global) -> Id<Node> {
        let external = self.frame.emitter.variable(global.variable);
        self.emit(Expr::External(external))
    }

    /// `(#%top . id)`.
    pub(super) fn top_reference(&mut self, form: &Syntax) -> Result<Id<Node>> {
        let id = form.skip(1);
        name_of(form, &id)?;
        Ok(match self.binding_of(&id, self.frame.phase)? {
            Some(Binding::Global(global)) if !global.is_syntax => self.global_reference(global),
            _ => self.unbound_reference(&id),
        })
    }

    pub(super) fn unbound_reference(&mut self, id: &Syntax) -> Id<Node> {
        match self.future_variable(id) {
            Some(variable) => {
                self.global_reference(Global { variable, is_syntax: false, in_library: false })
            }
            None => {
                self.report_unbound(id, format!("{id}: unbound identifier"));
                self.emit_void()
            }
        }
    }

    /// The variable that a later definition of `id` would make. The top level may refer to
    /// one, and so may compile-time code, which is expanded before the rest of its module.
    fn future_variable(&mut self, id: &Syntax) -> Option<Variable> {
        let (home, phase) = (&self.frame.home, self.frame.phase);
        let variable = Variable { module: home.name.0, name: id.symbol()?, phase };
        if phase > 0 && home.is(ModuleKind::Program) {
            self.frame.declarations.forward_references.push((id.clone(), phase));
            return Some(variable);
        }
        (!self.frame.is_in_module() || phase > 0 && home.is(ModuleKind::TopLevel))
            .then_some(variable)
    }

    pub(super) fn assignment(&mut self, form: &Syntax) -> Result<Id<Node>> {
        let [set, id, value] =
            form.array().ok_or_else(|| bad_syntax(form, "a variable and its new value"))?;
        let name = name_of(form, &id)?;
        let refuse = |message: &str| Diagnostic::in_form(form, message).at_part(&id);
        let variable = match self.meaning(name, &id)? {
            Meaning::Local(local) => {
                let variable = &mut self.frame.emitter.unit.locals[local];
                (variable.assigned, variable.may_be_copied) = (true, self.frame.forgoes_reentry);
                let value = self.expression(value, Some(name));
                return Ok(self.emit(Expr::SetLocal(local, value)));
            }
            Meaning::Global(global) if global.module() == self.frame.home.name => global.variable,
            Meaning::Global(global) => {
                let owner = self.nominal_source(&id, self.frame.phase).unwrap_or(global.module());
                let error = refuse("cannot mutate module-required identifier");
                return Err(error.caption(format!("only {} may assign this", owner.short())));
            }
            Meaning::Unbound => match self.future_variable(&id) {
                Some(variable) => variable,
                None => return Err(self.explain_unbound(&id, refuse("unbound identifier"))),
            },
            Meaning::Syntax(Transformer::Rename(target), _) => {
                self.count_step(form)?;
                return Ok(self.expression(
                    Syntax::list([set, target.at(id.span()), value]).like(form),
                    None,
                ));
            }
            Meaning::Syntax(Transformer::Assignable(inner), defined_here) => {
                let result = self.apply(&inner, &id, form, Site::expression(None), defined_here)?;
                return Ok(self.expression(result, None));
            }
            Meaning::Syntax(Transformer::Broken, _) => return Ok(self.emit_void()),
            Meaning::Syntax(..) => return Err(refuse("cannot mutate syntax identifier")),
        };
        let value = self.expression(value, Some(name));
        let external = self.frame.emitter.variable(variable);
        Ok(self.emit(Expr::SetExternal(external, value)))
    }
}

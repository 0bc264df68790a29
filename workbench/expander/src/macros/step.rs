//! One step of macro expansion, and the loop that takes steps until no macro heads a form.
//!
//! A step makes a fresh scope that ends up on exactly the syntax that the macro introduced.
//! Where the macro was defined in the very region that uses it, its input also gets a use-site
//! scope; without one, a binder from the input could capture a name in the template.

use std::rc::Rc;

use wb_ir::{Id, Local};
use wb_syntax::{Diagnostic, Scope, ScopeSet, Symbol, Syntax, Tail, introducing, items_held};

use crate::binding::Meaning;
use crate::core_form::CoreForm;
use crate::{Expander, Global, Result, Transformer};

/// What kind of form may stand where a macro is used: `syntax-local-context`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContextKind {
    /// Only an expression.
    Expression,
    /// A definition too, in the body with this number.
    Body(u32),
    /// Any form of a module's body.
    Module,
    /// A module's whole body.
    ModuleBegin,
    /// Any form that `eval` takes.
    TopLevel,
}

/// Where a form stands.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub kind: ContextKind,
    /// The name that its value will have.
    pub name: Option<Symbol>,
    /// The scope of the enclosing definition context, which every macro's result receives.
    pub inside: ScopeSet,
}

impl Site {
    pub fn expression(name: Option<Symbol>) -> Site {
        Site { kind: ContextKind::Expression, name, inside: ScopeSet::EMPTY }
    }
}

/// The macro that is running.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub site: Site,
    /// The step's scope, if the macro sees it on its input instead of on what it introduces.
    pub flipped: ScopeSet,
    /// The step's scope otherwise, with those of the macro's module.
    pub introduced: ScopeSet,
}

/// What a form turned out to be, once no macro heads it.
#[derive(Clone, Copy)]
pub(crate) enum Head {
    Core(CoreForm),
    Local(Id<Local>),
    Global(Global),
    Unbound,
    /// A list, and its operator if that is a module-level variable.
    Call(Option<Global>),
    Literal,
    /// A use of a macro that the caller asked to stop at.
    Stopped,
    /// A use of a macro whose definition had an error.
    Broken,
}

impl Expander {
    /// Takes macro steps until a macro no longer heads `stx`, or one of `stops` does.
    pub(crate) fn expand_head(
        &mut self,
        mut stx: Syntax,
        site: Site,
        stops: &[Syntax],
    ) -> Result<(Syntax, Head)> {
        loop {
            self.reach(&stx);
            let first = stx.head();
            let id = first.as_ref().unwrap_or(&stx);
            let Some(name) = id.symbol() else {
                let head = if first.is_some() || stx.is_empty() {
                    Head::Call(None)
                } else {
                    Head::Literal
                };
                return Ok((stx, head));
            };
            if stops.iter().any(|stop| self.same_binding(id, stop)) {
                return Ok((stx, Head::Stopped));
            }
            let head = match (self.meaning(name, id)?, first.is_some()) {
                (Meaning::Syntax(Transformer::Core(form), _), _) => Head::Core(form),
                (Meaning::Syntax(Transformer::Broken, _), _) => Head::Broken,
                (Meaning::Syntax(transformer, defined_here), _) => {
                    stx = self.apply(&transformer, id, &stx, site, defined_here)?;
                    continue;
                }
                (Meaning::Global(global), true) => Head::Call(Some(global)),
                (_, true) => Head::Call(None),
                (Meaning::Global(global), false) => Head::Global(global),
                (Meaning::Local(local), false) => Head::Local(local),
                (Meaning::Unbound, false) => Head::Unbound,
            };
            return Ok((stx, head));
        }
    }

    /// Takes one step: gives what `transformer`, which `id` names, makes of `usage`.
    #[inline]
    pub(crate) fn apply(
        &mut self,
        transformer: &Transformer,
        id: &Syntax,
        usage: &Syntax,
        site: Site,
        defined_here: bool,
    ) -> Result<Syntax> {
        match self.tracer {
            None => self.take_step(transformer, id, usage, site, defined_here),
            Some(_) => self.take_traced_step(transformer, id, usage, site, defined_here),
        }
    }

    pub(super) fn take_step(
        &mut self,
        transformer: &Transformer,
        id: &Syntax,
        usage: &Syntax,
        site: Site,
        defined_here: bool,
    ) -> Result<Syntax> {
        self.count_step(usage)?;
        let input = match transformer {
            Transformer::Assignable(inner) => {
                return self.take_step(inner, id, usage, site, defined_here);
            }
            Transformer::Rename(target) => {
                return Ok(self.renamed(target, id, usage).add_scopes(site.inside));
            }
            _ if defined_here => {
                let (use_site, region) = (Scope::fresh(), self.frame.region());
                region.use_sites = region.use_sites.with(use_site);
                usage.add_scope(use_site)
            }
            _ => usage.clone(),
        };
        let (scope, held) = (self.steps.begin(id, usage), items_held());
        let mut step = Step { site, flipped: ScopeSet::EMPTY, introduced: ScopeSet::EMPTY };
        let result = match transformer {
            Transformer::Native(native) => {
                step.introduced = native.scopes.with(scope);
                match self.during(step, |this| native.run(this, &input, step.introduced)) {
                    Err(error) if let Some(stop) = error.stop.filter(|_| !error.located) => {
                        return Err(self.runaway_in(id, stop));
                    }
                    result => result?,
                }
            }
            Transformer::Procedure(procedure) => {
                step.flipped = scope.into();
                let (driver, input) = (Rc::clone(&self.driver), input.flip_scopes(step.flipped));
                let transform = |this: &mut Expander| {
                    introducing(ScopeSet::EMPTY, || driver.transform(this, procedure, input))
                };
                let result =
                    self.during(step, transform).map_err(|error| self.explain_failure(error))?;
                result.flip_scopes(step.flipped)
            }
            _ => {
                let error = Diagnostic::error(usage, format!("{id}: illegal use of syntax"));
                return Err(error.caption("this name holds compile-time data, and is not a macro"));
            }
        };
        if let Err(stop) = self.fits(items_held().saturating_sub(held)) {
            return Err(self.runaway_in(id, stop));
        }
        let result = if usage.has_properties() { result.inheriting(usage) } else { result };
        Ok(result.add_scopes(site.inside))
    }

    /// Takes one step on behalf of the running macro, as for a pattern that `id` heads.
    pub fn apply_transformer(
        &mut self,
        transformer: &Transformer,
        id: &Syntax,
        usage: &Syntax,
    ) -> Result<Syntax> {
        self.apply(transformer, id, usage, Site::expression(None), false)
    }

    fn during<T>(&mut self, step: Step, work: impl FnOnce(&mut Expander) -> T) -> T {
        let outer = self.frame.step.replace(step);
        let result = work(self);
        self.frame.step = outer;
        result
    }

    /// `usage` with `target` in place of `id`.
    fn renamed(&mut self, target: &Syntax, id: &Syntax, usage: &Syntax) -> Syntax {
        let target = target.add_scope(self.steps.begin(id, usage)).at(id.span()).inheriting(id);
        match usage.is_pair() {
            true => Syntax::list_onto([target], Tail::Dotted(usage.skip(1))).like(usage),
            false => target,
        }
    }

    /// Whether a macro is running.
    pub fn is_transforming(&self) -> bool {
        self.frame.step.is_some()
    }

    /// Where the running macro was used.
    pub fn context_kind(&self) -> ContextKind {
        self.frame.step.map_or(ContextKind::Expression, |step| step.site.kind)
    }

    /// The name that the value of the running macro's result will have: `syntax-local-name`.
    pub fn inferred_name(&self) -> Option<Symbol> {
        self.frame.step?.site.name
    }

    /// Converts between the running macro's view of syntax and the expander's:
    /// `syntax-local-introduce`. For a macro written in Rust the two are the same.
    pub fn introduce(&self, stx: &Syntax) -> Syntax {
        stx.flip_scopes(self.frame.step.map_or(ScopeSet::EMPTY, |step| step.flipped))
    }

    /// An identifier that no other can capture or be captured by. Its name is `base` and a
    /// number, since many nested bindings of one name are slow to tell apart.
    pub fn temporary(&mut self, base: &str) -> Syntax {
        self.frame.declarations.temporaries += 1;
        let name = format!("{base}{}", self.frame.declarations.temporaries);
        let id = Syntax::identifier(name.as_str());
        let scope = self.steps.begin(&id, &id);
        id.with_context(wb_syntax::introduced_scopes().with(scope), 0)
    }

    /// `id` as a definition here would bind it: `syntax-local-identifier-as-binding`.
    pub fn as_binder(&mut self, id: &Syntax) -> Syntax {
        id.remove_scopes(self.frame.region().use_sites)
    }

    /// Whether a macro introduced `stx`.
    pub fn is_introduced(&self, stx: &Syntax) -> bool {
        self.steps.uses_behind(stx).next().is_some()
    }
}

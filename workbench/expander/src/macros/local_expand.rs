//! Expansion on a macro's behalf: `local-expand` and first-class definition contexts.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wb_syntax::{Scope, ScopeSet, Syntax, introducing};

use super::{Head, Site};
use crate::binding::LocalMeaning;
use crate::core_form::CoreForm;
use crate::expression::{Implicit, Outcome, definition_parts, sole_name};
use crate::frame::Region;
use crate::{ContextKind, Expander, Result};

/// How far [`Expander::local_expand`] goes.
#[derive(Clone, Copy)]
pub enum Stops<'a> {
    /// Until no macro heads the form.
    Head,
    /// Until a core form or one of these heads it, adding any implicit `#%app` that is a macro.
    At(&'a [Syntax]),
    /// Until only core forms remain anywhere in it.
    Never,
}

/// A scope in which a macro binds names while it expands the forms that use them.
pub struct DefinitionContext {
    /// The scope of its inside edge.
    pub scope: Scope,
    use_sites: Cell<ScopeSet>,
    binders: RefCell<Vec<Syntax>>,
}

impl DefinitionContext {
    /// A context with no bindings.
    pub fn fresh() -> Rc<DefinitionContext> {
        Rc::new(DefinitionContext {
            scope: Scope::fresh(),
            use_sites: Cell::default(),
            binders: RefCell::default(),
        })
    }

    /// `id` as a definition in this context would bind it.
    pub fn as_binder(&self, id: &Syntax) -> Syntax {
        id.remove_scopes(self.use_sites.get())
    }

    /// The identifiers that have been bound in it.
    pub fn binders(&self) -> Vec<Syntax> {
        self.binders.borrow().clone()
    }
}

impl Expander {
    /// Expands `stx` until no macro heads it, as if it stood where the running macro does.
    pub fn expand_partially(&mut self, stx: &Syntax) -> Result<Syntax> {
        self.local_expand(stx, self.context_kind(), Stops::Head, &[])
    }

    /// Expands `stx` for the running macro, within any first-class `contexts`.
    pub fn local_expand(
        &mut self,
        stx: &Syntax,
        kind: ContextKind,
        stops: Stops<'_>,
        contexts: &[Rc<DefinitionContext>],
    ) -> Result<Syntax> {
        let added: ScopeSet = contexts.iter().map(|context| context.scope).collect();
        let outer = self.frame.step.map(|step| step.site);
        let inside =
            outer.filter(|site| site.kind == kind).map_or(added, |site| site.inside.union(added));
        let site = Site { kind, name: outer.and_then(|site| site.name), inside };
        let stx = self.introduce(stx).add_scopes(added);
        let place = self.frame.place;
        if let Some(context) = contexts.first() {
            let id = self.next_serial();
            self.frame.regions.push(Region {
                id,
                use_sites: context.use_sites.get(),
                ..Region::default()
            });
        }
        let expand = |this: &mut Expander| {
            this.attempt(|this| match stops {
                Stops::Head => Ok(this.expand_head(stx, site, &[])?.0),
                Stops::At(stops) => this.expand_to_stops(stx, site, stops),
                Stops::Never => this.expand_fully(stx, site),
            })
        };
        let result = introducing(ScopeSet::EMPTY, || match contexts {
            [] => expand(self),
            _ => self.recording(expand),
        });
        if let Some(context) = contexts.first() {
            let use_sites = self.frame.regions.pop().expect("just pushed").use_sites;
            context.use_sites.set(use_sites);
            // The macro will put its definitions into the enclosing context.
            let region = self.frame.region();
            region.use_sites = region.use_sites.union(use_sites);
        }
        self.frame.place = place;
        Ok(self.introduce(&result?))
    }

    /// Does `work` one phase up, as `local-transformer-expand` does.
    pub fn at_next_phase<T>(&mut self, work: impl FnOnce(&mut Expander) -> Result<T>) -> Result<T> {
        let phase = self.next_phase()?;
        self.in_unit(phase, |this| this.visit_imports().and_then(|()| work(this))).0
    }

    fn expand_to_stops(&mut self, mut stx: Syntax, site: Site, stops: &[Syntax]) -> Result<Syntax> {
        loop {
            let (expanded, head) = self.expand_head(stx, site, stops)?;
            let implicit = match head {
                Head::Call(_) => Implicit::App,
                Head::Literal => Implicit::Datum,
                Head::Unbound => Implicit::Top,
                _ => return Ok(expanded),
            };
            match (implicit, self.implicit(implicit, &expanded)?) {
                (Implicit::Datum, Outcome::Core) => {
                    return Ok(Syntax::list([self.core_id(CoreForm::Quote), expanded.clone()])
                        .like(&expanded));
                }
                (_, Outcome::Core | Outcome::Unbound) => return Ok(expanded),
                _ => stx = implicit.around(&expanded),
            }
        }
    }

    pub(crate) fn expand_fully(&mut self, stx: Syntax, site: Site) -> Result<Syntax> {
        let (stx, head) = self.expand_head(stx, site, &[])?;
        match head {
            _ if site.kind == ContextKind::Expression => {}
            Head::Core(core @ (CoreForm::ModuleBegin | CoreForm::PrintingModuleBegin))
                if site.kind == ContextKind::ModuleBegin =>
            {
                return self.rehearse_module_body(stx, core);
            }
            Head::Core(CoreForm::Begin) if stx.is_list() => {
                let forms = stx.items().skip(1).map(|form| self.expand_fully(form, site));
                let forms = forms.collect::<Result<Vec<_>>>()?;
                return Ok(Syntax::list(stx.head().into_iter().chain(forms)).like(&stx));
            }
            Head::Core(core @ (CoreForm::DefineValues | CoreForm::DefineSyntaxes)) => {
                let (ids, value) = definition_parts(&stx, ScopeSet::EMPTY)?;
                let site = Site::expression(sole_name(&ids));
                let value = match core {
                    CoreForm::DefineValues => self.expand_fully(value, site)?,
                    _ => self.at_next_phase(|this| this.expand_fully(value, site))?,
                };
                return Ok(Syntax::list(stx.head().into_iter().chain([ids, value])).like(&stx));
            }
            Head::Core(
                CoreForm::Require
                | CoreForm::Provide
                | CoreForm::Declare
                | CoreForm::BeginForSyntax,
            ) => return Ok(stx),
            Head::Core(CoreForm::Module | CoreForm::ModuleStar) => return Ok(stx),
            _ => {}
        }
        Ok(self.recording(|this| {
            let node = this.nested(|this| this.finish(stx, head, site.name));
            this.reify(node)
        }))
    }

    /// Does `work` for the sake of its syntax, and not of code to run. Only such work may refer
    /// to the variables of a first-class context.
    fn recording<T>(&mut self, work: impl FnOnce(&mut Expander) -> T) -> T {
        let was_recording = self.frame.emitter.is_recording();
        self.frame.emitter.origins.get_or_insert_default();
        let result = work(self);
        self.frame.emitter.origins.take_if(|_| !was_recording);
        result
    }

    /// Binds `ids` in `context`, to the values of a compile-time expression or else as
    /// variables: `syntax-local-bind-syntaxes`. Gives the identifiers as they were bound.
    pub fn bind_in(
        &mut self,
        context: &DefinitionContext,
        ids: &[Syntax],
        value: Option<&Syntax>,
    ) -> Result<Vec<Syntax>> {
        let enter = |this: &Expander, stx: &Syntax| this.introduce(stx).add_scope(context.scope);
        let ids: Vec<_> = ids.iter().map(|id| context.as_binder(&enter(self, id))).collect();
        let ids: Vec<_> = ids.iter().map(|id| self.as_binder(id)).collect();
        let values = value.map(|value| enter(self, value)).map(|value| {
            self.attempt(|this| Ok(this.compile_time_values(&Syntax::list(ids.clone()), value)))
        });
        let mut values = values.transpose()?.into_iter().flatten();
        for id in &ids {
            let emitter = &mut self.frame.emitter;
            let meaning = match values.next() {
                Some(value) => LocalMeaning::Syntax(Box::new(value)),
                None => {
                    let local = emitter.local(crate::errors::name_of(id, id)?, id);
                    LocalMeaning::Variable { local, emitter: emitter.serial, order: 0 }
                }
            };
            self.bind_unscoped(id, self.frame.phase, meaning);
        }
        context.binders.borrow_mut().extend(ids.iter().cloned());
        Ok(ids.iter().map(|id| self.introduce(id)).collect())
    }
}

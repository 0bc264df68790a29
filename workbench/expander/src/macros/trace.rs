//! Records macro steps whole, for a stepper. Nothing here runs unless one has asked.
//!
//! A step's syntax cannot be resolved as it stands: in `(let ([t 1]) t)`, neither `t` has the
//! scope of the `let` yet. So each local binding is noted when the expander comes to it, and
//! matched afterwards with the identifiers that have the same name, place and macro step.

use rustc_hash::FxHashMap;
use wb_syntax::pattern::witnessing;
use wb_syntax::{Scope, ScopeSet, Span, Symbol, Syntax};

use super::Site;
use crate::{Binding, Expander, ModuleName, Phase, Result, Transformer};

/// The steps that are kept. Nobody reads more, and a runaway macro takes a million.
const MOST_STEPS: usize = 10_000;

/// What happened while a module was expanded.
pub struct Trace {
    /// The steps that were asked for, in the order in which they began.
    pub steps: Vec<TracedStep>,
    /// How many more there were.
    pub omitted: usize,
    /// The module's body, as its `#%module-begin` was given it.
    pub body: Option<Syntax>,
    locals: FxHashMap<Occurrence, (Syntax, u32)>,
    makers: FxHashMap<ScopeSet, Option<Scope>>,
}

/// One use of a macro.
pub struct TracedStep {
    /// The macro's name, as the use has it.
    pub name: Syntax,
    /// Who wrote the macro.
    pub author: Author,
    /// The phase of the use.
    pub phase: Phase,
    /// The nearest place in the module's own text.
    pub place: Span,
    /// The pattern that the use matched, if the macro has any.
    pub rule: Option<Syntax>,
    /// The use.
    pub before: Syntax,
    /// Its expansion, unless the macro failed.
    pub after: Option<Syntax>,
    scope: Scope,
}

/// Where a macro's transformer was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// In the program, or a module of the user's.
    User,
    /// In this library.
    Library(ModuleName),
    /// In some library, for a name of the user's, as for the name of a structure type.
    Generated,
}

/// Where an identifier came from, and what it refers to.
pub struct Provenance {
    /// The index of the step that introduced it, if that was kept.
    pub step: Option<usize>,
    /// Its binding, if it has one.
    pub binding: Option<Binding>,
    /// Its binder, if that is in a text.
    pub binder: Span,
    /// The module that it was imported from.
    pub import: Option<ModuleName>,
    /// Whether only the step that introduced it can refer to that binding.
    pub is_private: bool,
}

/// A trace that is being made.
pub(crate) struct Tracer {
    module: ModuleName,
    wanted: Box<dyn Fn(&TracedStep) -> bool>,
    trace: Trace,
}

/// An identifier's name, place and macro step, and perhaps the address that tells it from others
/// of one template.
type Occurrence = (Option<Symbol>, Span, Option<Scope>, Option<usize>);

impl Expander {
    /// Does `work`, and gives those of the steps in `module` that are `wanted`.
    pub fn tracing<T>(
        &mut self,
        module: ModuleName,
        wanted: impl Fn(&TracedStep) -> bool + 'static,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> (T, Trace) {
        let (steps, omitted, body, locals, makers) = Default::default();
        let trace = Trace { steps, omitted, body, locals, makers };
        self.tracer = Some(Box::new(Tracer { module, wanted: Box::new(wanted), trace }));
        let result = work(self);
        let mut trace = self.tracer.take().expect("traces do not nest").trace;
        trace.steps.sort_by_key(|step| step.scope);
        (result, trace)
    }

    #[cold]
    pub(super) fn take_traced_step(
        &mut self,
        transformer: &Transformer,
        id: &Syntax,
        usage: &Syntax,
        site: Site,
        defined_here: bool,
    ) -> Result<Syntax> {
        let (logged, place, phase) = (self.steps.len(), self.frame.place, self.frame.phase);
        let (result, rule) =
            witnessing(usage, || self.take_step(transformer, id, usage, site, defined_here));
        let scope = self.steps.scope(logged);
        let Some(scope) = scope.filter(|_| !matches!(transformer, Transformer::Rename(_))) else {
            return result;
        };
        let (name, before, after) = (id.clone(), usage.clone(), result.clone().ok());
        let author = self.author(transformer, id, rule.is_some() || after.is_none());
        let step = TracedStep { name, author, phase, place, rule, before, after, scope };
        let module = self.frame.home.name.root();
        if let Some(Tracer { wanted, trace, .. }) =
            self.tracer.as_deref_mut().filter(|it| it.module == module)
        {
            if site.kind == crate::ContextKind::ModuleBegin {
                trace.body.get_or_insert_with(|| usage.clone());
            }
            match wanted(&step) {
                true if trace.steps.len() < MOST_STEPS => trace.steps.push(step),
                is_wanted => trace.omitted += usize::from(is_wanted),
            }
        }
        result
    }

    fn author(&mut self, transformer: &Transformer, id: &Syntax, may_have_rules: bool) -> Author {
        match (self.binding_of(id, self.frame.phase), transformer) {
            (Ok(Some(Binding::Global(it))), _) if it.in_library => Author::Library(it.module()),
            (_, Transformer::Assignable(inner)) => self.author(inner, id, may_have_rules),
            (_, Transformer::Native(_)) if !may_have_rules => Author::Generated,
            _ => Author::User,
        }
    }

    /// Notes that `id` binds, or refers to, the local binding with this number.
    #[cold]
    pub(crate) fn trace_local(&mut self, id: &Syntax, number: u32) {
        if let Some(Tracer { trace, .. }) = self.tracer.as_deref_mut() {
            let maker = self.steps.maker(id.scopes(), &mut trace.makers);
            for address in [Some(id.address()), None] {
                // Keeping the identifier keeps its address from being used again.
                trace.locals.insert((id.symbol(), id.span(), maker, address), (id.clone(), number));
            }
        }
    }

    /// What became of `id`, a part of a step at `phase` in `trace`.
    pub fn provenance(&mut self, trace: &mut Trace, id: &Syntax, phase: Phase) -> Provenance {
        let maker = self.steps.maker(id.scopes(), &mut trace.makers);
        let step = maker.and_then(|it| trace.steps.binary_search_by_key(&it, |it| it.scope).ok());
        let local = |address| trace.locals.get(&(id.symbol(), id.span(), maker, address));
        let unknown =
            Provenance { step, binding: None, binder: Span::NONE, import: None, is_private: false };
        if let Some(&(_, number)) = local(Some(id.address())).or_else(|| local(None)) {
            let (binding, binder) =
                (Binding::Local(number), self.locals.bindings[number as usize].span);
            let bare = maker.map(|maker| id.remove_scopes(maker.into()));
            let is_private =
                bare.is_some_and(|it| self.binding_of(&it, phase).ok() != Some(Some(binding)));
            return Provenance { binding: Some(binding), binder, is_private, ..unknown };
        }
        // The code of a transformer is a phase above the form that defines it.
        let mut entry = |scopes| {
            let phase = phase.wrapping_sub(id.shift());
            let mut phases = [phase, phase.wrapping_add(1)].into_iter();
            phases.find_map(|phase| self.entry(id.symbol()?, scopes, phase).ok()?.0)
        };
        let Some(found) = entry(id.scopes()) else { return unknown };
        let bare = maker.map(|maker| entry(id.scopes().difference(maker.into())));
        let is_defined = found.from == found.global.module() && !found.from_bulk;
        Provenance {
            step,
            binding: Some(Binding::Global(found.global)),
            binder: if is_defined { found.span } else { Span::NONE },
            import: Some(found.from),
            is_private: bare.is_some_and(|it| it.is_none_or(|it| it.global != found.global)),
        }
    }
}

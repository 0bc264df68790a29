//! From an identifier to its binding, and from there to its meaning.

use std::rc::Rc;

use smallvec::SmallVec;
use wb_ir::{Id, Local};
use wb_syntax::{Atom, Diagnostic, ScopeSet, Span, Symbol, Syntax, symbol};

use super::candidates::{Ambiguous, Candidate};
use super::namespace::Name;
use super::{Binding, Entry, Global, Home, LocalMeaning, Rank, Supplier};
use crate::{CompileTimeValue, Evidence, Expander, ModuleKind, Phase, Result, Transformer};

/// What the expander is to do with an identifier.
pub(crate) enum Meaning {
    Unbound,
    Local(Id<Local>),
    Global(Global),
    /// A macro, and whether it was defined in the very region where it is used.
    Syntax(Transformer, bool),
}

/// Rename transformers that go on longer than this form a cycle.
const LONGEST_RENAMING: usize = 1000;

impl Expander {
    /// The binding of `id` at the current phase, seen through any rename transformers.
    pub fn resolve(&mut self, id: &Syntax) -> Option<Binding> {
        self.resolve_at(id, self.frame.phase)
    }

    /// The binding of `id` at `phase`, seen through any rename transformers.
    pub fn resolve_at(&mut self, id: &Syntax, phase: Phase) -> Option<Binding> {
        self.follow_aliases(id, phase).1
    }

    /// Whether two identifiers mean the same here: `free-identifier=?`.
    pub fn same_binding(&mut self, a: &Syntax, b: &Syntax) -> bool {
        self.same_binding_at(a, self.frame.phase, b, self.frame.phase)
    }

    /// Whether two identifiers mean the same, each at its own phase.
    pub fn same_binding_at(
        &mut self,
        a: &Syntax,
        a_phase: Phase,
        b: &Syntax,
        b_phase: Phase,
    ) -> bool {
        let same = match (self.follow_aliases(a, a_phase), self.follow_aliases(b, b_phase)) {
            ((a, None), (b, None)) => a.is_some() && a == b,
            ((_, a), (_, b)) => a == b,
        };
        if same && self.is_taking_notes() {
            self.note_resolved(a, a_phase, Evidence::Recognised);
            self.note_resolved(b, b_phase, Evidence::Recognised);
        }
        same
    }

    /// The name and the binding that `id` is an alias of.
    fn follow_aliases(&mut self, id: &Syntax, phase: Phase) -> (Option<Symbol>, Option<Binding>) {
        let mut id = id.clone();
        for _ in 0..LONGEST_RENAMING {
            let Ok(Some(binding)) = self.binding_of(&id, phase) else { break };
            match self.alias_target(binding, phase) {
                Some(target) => id = target,
                None => return (id.symbol(), Some(binding)),
            }
        }
        (id.symbol(), None)
    }

    fn alias_target(&mut self, binding: Binding, phase: Phase) -> Option<Syntax> {
        if let Binding::Global(global) = binding
            && !(global.is_syntax && self.may_be_alias(global))
        {
            return None;
        }
        let Transformer::Rename(target) = self.defined_value(binding, phase).ok()??.transformer
        else {
            return None;
        };
        target.property(&Atom::Symbol(symbol!("not-free-identifier=?"))).is_none().then_some(target)
    }

    /// Spares the evaluation of a macro that is only being compared with another name.
    fn may_be_alias(&mut self, global: Global) -> bool {
        global.module() == self.frame.home.name
            || self.module(global.module()).map_or(true, |module| module.may_be_alias(global))
    }

    /// The binding of `id` itself, even if that is a rename transformer.
    #[inline]
    pub fn binding_of(&mut self, id: &Syntax, phase: Phase) -> Result<Option<Binding>> {
        id.symbol().map_or(Ok(None), |name| self.binding_in_context(name, id, phase))
    }

    /// The binding that `name` has in the lexical context of `context`.
    pub(crate) fn binding_in_context(
        &mut self,
        name: Symbol,
        context: &Syntax,
        phase: Phase,
    ) -> Result<Option<Binding>> {
        let scopes = context.scopes();
        let ambiguous = |_| crate::errors::ambiguous(name, context);
        if let Some(local) = self.locals.find(name, scopes, phase).map_err(ambiguous)? {
            if self.tracer.is_some() {
                self.trace_local(context, local);
            }
            return Ok(Some(Binding::Local(local)));
        }
        let question = (name, scopes.module_scopes(), phase.wrapping_sub(context.shift()));
        if let Some(answer) = self.recent.get(question) {
            return Ok(answer.map(Binding::Global));
        }
        let (entry, is_plain) = self.entry(name, scopes, question.2).map_err(ambiguous)?;
        if let Some(Entry { rival: Some(rival), from, .. }) = entry {
            return Err(crate::errors::imported_twice(name, context, from, rival));
        }
        if is_plain {
            self.recent.put(question, entry.map(|entry| entry.global));
        }
        Ok(entry.map(|entry| Binding::Global(entry.global)))
    }

    /// The best entry in the namespaces of all the modules that `scopes` mention, and whether
    /// the module scopes alone decided that.
    #[inline(never)]
    pub(crate) fn entry(
        &mut self,
        name: Symbol,
        scopes: ScopeSet,
        phase: Phase,
    ) -> std::result::Result<(Option<Entry>, bool), Ambiguous> {
        let mut found = SmallVec::<[Candidate<Entry>; 2]>::new();
        let (mut at_top_level, mut built_in, mut is_plain) = (None, None, true);
        for scope in scopes.module_scopes().iter() {
            let Some(home) = self.homes.leading_from(scope) else { continue };
            let find = |name: &mut Name| {
                is_plain &= name.candidates.have_only_module_scopes();
                name.candidates.find(scopes, home.filed_phase(phase))
            };
            match self.with_name(&home, name, find)? {
                Some(candidate) if home.is(ModuleKind::TopLevel) => at_top_level = Some(candidate),
                Some(candidate) => {
                    built_in = built_in.or(home.name.is_library().then_some(candidate.value));
                    found.push(candidate);
                }
                None => {}
            }
        }
        // Syntax that `eval` is given keeps the bindings that it came with.
        let overrides =
            |top: &Candidate<Entry>| found.iter().all(|it| it.scopes.is_subset(top.scopes));
        if let Some(top) = at_top_level.filter(overrides) {
            return Ok((Some(top.value), is_plain));
        }
        let beats = |best: &Candidate<Entry>, other: &Candidate<Entry>| {
            other.scopes.is_subset(best.scopes) || other.value.global == best.value.global
        };
        match found.iter().find(|best| found.iter().all(|other| beats(best, other))) {
            // A built-in name keeps its meaning in an expanded module that is declared again.
            None if built_in.is_some() => Ok((built_in, is_plain)),
            None if !found.is_empty() => Err(Ambiguous),
            best => Ok((best.map(|best| best.value), is_plain)),
        }
    }

    /// Works on all the entries that `home` has for `name`.
    #[inline]
    pub(crate) fn with_name<T>(
        &mut self,
        home: &Home,
        name: Symbol,
        work: impl FnOnce(&mut Name) -> T,
    ) -> T {
        {
            let namespace = &mut *home.namespace.borrow_mut();
            if let Some(known) = namespace.names.get_mut(&name)
                && known.bulks_asked == namespace.bulks.len()
            {
                return work(known);
            }
        }
        self.gather(home, name);
        work(home.namespace.borrow_mut().names.entry(name).or_default())
    }

    /// Brings in what the stored entries and the bulk imports of `home` have for `name`.
    #[inline(never)]
    fn gather(&mut self, home: &Home, name: Symbol) {
        if home.kind.get().is_none() {
            // A module that will not load binds nothing, and its importer says why.
            _ = self.module(home.name);
        }
        let known = home.namespace.borrow_mut().names.get_mut(&name).map(std::mem::take);
        let mut gathered = known.unwrap_or_else(|| self.first_entries(home, name));
        while let Some(bulk) = { home.namespace.borrow().bulks.get(gathered.bulks_asked).cloned() }
        {
            let module = match bulk.supplier {
                Supplier::Loaded(module) => Some(module),
                Supplier::Named(name) => self.module(name).ok(),
            };
            if let Some(module) = module {
                for export in module.export(name) {
                    let entry = Entry::new(export.global, bulk.rank, module.name, Span::NONE);
                    let phase = home.filed_phase(export.phase.saturating_add(bulk.shift));
                    let replace = home.is(ModuleKind::TopLevel);
                    if let Some(old) = gathered.add(
                        bulk.scopes,
                        phase,
                        Entry { from_bulk: true, ..entry },
                        replace,
                    ) {
                        old.rival = Some(module.name);
                    }
                }
                home.namespace.borrow_mut().bulks[gathered.bulks_asked].supplier =
                    Supplier::Loaded(module);
            }
            gathered.bulks_asked += 1;
        }
        home.namespace.borrow_mut().names.insert(name, gathered);
    }

    fn first_entries(&mut self, home: &Home, name: Symbol) -> Name {
        let mut entries = Name::default();
        let stored = home.namespace.borrow().stored.clone();
        for (scopes, phase, entry) in
            stored.map(|index| self.stored_entries(&index, name)).unwrap_or_default()
        {
            entries.candidates.insert(scopes, phase, entry);
        }
        let deferred = home.namespace.borrow().deferred.get(&name).copied();
        if let Some(from) = deferred {
            match self.module(from) {
                Ok(module) => module.export(name).iter().for_each(|export| {
                    entries.add(
                        home.scopes(),
                        0,
                        Entry::new(export.global, Rank::Required, from, Span::NONE),
                        false,
                    );
                }),
                Err(error) => self.report(error),
            }
        }
        entries
    }

    /// What `name` means in the lexical context of `context`, which is where it is used.
    pub(crate) fn meaning(&mut self, name: Symbol, context: &Syntax) -> Result<Meaning> {
        let binding = self.binding_in_context(name, context, self.frame.phase)?;
        if self.is_taking_notes() && context.symbol() == Some(name) {
            self.note_expanded(context, binding);
        }
        let Some(binding) = binding else { return Ok(Meaning::Unbound) };
        let depth = self.frame.regions.len() as u32 - 1;
        let defined_here = match binding {
            Binding::Global(global) if !global.is_syntax => return Ok(Meaning::Global(global)),
            Binding::Global(global) => depth == 0 && global.module() == self.frame.home.name,
            Binding::Local(number) => {
                let binding = &self.locals.bindings[number as usize];
                let region = binding.region.map(|(depth, id)| {
                    self.frame.regions.get_mut(depth as usize).filter(|region| region.id == id)
                });
                let emitter = &self.frame.emitter;
                match (&binding.meaning, region) {
                    (_, Some(None)) => return Err(crate::errors::out_of_context(name, context)),
                    (LocalMeaning::Syntax(_), _) => binding.region.is_none_or(|it| it.0 == depth),
                    (&LocalMeaning::Variable { local, emitter: owner, order }, region) => {
                        if owner != emitter.serial || (region.is_none() && !emitter.is_recording())
                        {
                            return Err(crate::errors::out_of_context(name, context));
                        }
                        if let Some(region) = region.flatten() {
                            region.referenced = region.referenced.max(order);
                        }
                        return Ok(Meaning::Local(local));
                    }
                }
            }
        };
        let value = self.current_value(binding)?.expect("a macro has a value");
        Ok(Meaning::Syntax(value.transformer, defined_here))
    }

    /// The compile-time value of a binding, as any `syntax-parameterize` has adjusted it.
    #[inline]
    pub(crate) fn current_value(&mut self, binding: Binding) -> Result<Option<CompileTimeValue>> {
        match self.frame.parameters.get(binding) {
            Some(value) => Ok(Some(value.clone())),
            None => self.defined_value(binding, self.frame.phase),
        }
    }

    /// The compile-time value that a binding was defined with, unless it is a variable.
    #[inline]
    pub fn defined_value(
        &mut self,
        binding: Binding,
        phase: Phase,
    ) -> Result<Option<CompileTimeValue>> {
        let global = match binding {
            Binding::Global(global) if global.is_syntax => global,
            Binding::Global(_) => return Ok(None),
            Binding::Local(number) => match &self.locals.bindings[number as usize].meaning {
                LocalMeaning::Syntax(value) => return Ok(Some(CompileTimeValue::clone(value))),
                LocalMeaning::Variable { .. } => return Ok(None),
            },
        };
        let shift = phase.saturating_sub(global.variable.phase);
        let known = match global.in_library {
            true => self.library_macros.get(&global.variable),
            false => self.frame.macros.get(&(global.variable, shift)),
        };
        if let Some(value) = known {
            return Ok(Some(value.clone()));
        }
        self.module_if_other(global)?;
        if let Some(native) = self.library_macros.get(&global.variable) {
            return Ok(Some(native.clone()));
        }
        let value = Rc::clone(&self.driver).value(self, global.variable, shift)?;
        self.remember_value(global, shift, value.clone());
        Ok(Some(value))
    }

    /// Loads the library that defines `global`, which importing it may not have needed.
    fn module_if_other(&mut self, global: Global) -> Result<()> {
        if global.in_library && global.module() != self.frame.home.name {
            self.module(global.module())?;
        }
        Ok(())
    }

    pub(crate) fn remember_value(&mut self, global: Global, shift: Phase, value: CompileTimeValue) {
        match global.in_library {
            true => self.library_macros.insert(global.variable, value),
            false => self.frame.macros.insert((global.variable, shift), value),
        };
    }

    /// The compile-time value of `id`, seen through any rename transformers:
    /// `syntax-local-value`. A variable or an unbound name has none.
    pub fn local_value(&mut self, id: &Syntax) -> Result<Option<CompileTimeValue>> {
        let mut id = id.clone();
        for _ in 0..LONGEST_RENAMING {
            match self.immediate_value(&id)? {
                Some(CompileTimeValue { transformer: Transformer::Rename(target), .. }) => {
                    id = target
                }
                value => return Ok(value),
            }
        }
        Err(Diagnostic::in_form(&id, "the rename transformers form a cycle"))
    }

    /// The compile-time value of `id` itself.
    pub fn immediate_value(&mut self, id: &Syntax) -> Result<Option<CompileTimeValue>> {
        let Some(binding) = self.binding_of(id, self.frame.phase)? else { return Ok(None) };
        let value = self.current_value(binding)?;
        if value.is_some() && self.is_taking_notes() {
            self.note_meaning(id, binding, Evidence::Recognised);
        }
        Ok(value)
    }

    /// The module that `id` was imported from, or else the one that defines it.
    pub fn nominal_source(&mut self, id: &Syntax, phase: Phase) -> Option<crate::ModuleName> {
        Some(self.entry(id.symbol()?, id.scopes(), phase.wrapping_sub(id.shift())).ok()?.0?.from)
    }

    /// Every name that is bound in the lexical context of `context`.
    pub fn visible_names(&mut self, context: &Syntax, phase: Phase) -> Vec<Symbol> {
        let mut names: Vec<Symbol> = self.locals.names().collect();
        for scope in context.scopes().module_scopes().iter() {
            let Some(home) = self.homes.leading_from(scope) else { continue };
            let namespace = home.namespace.borrow().clone();
            names.extend(namespace.names.keys());
            names.extend(namespace.stored.iter().flat_map(|index| index.names().map(Symbol::new)));
            for bulk in &namespace.bulks {
                names.extend(
                    self.module(bulk.supplier.name()).iter().flat_map(|it| it.export_names()),
                );
            }
        }
        names.sort_unstable_by_key(|name| name.index());
        names.dedup();
        names.retain(|&name| matches!(self.binding_in_context(name, context, phase), Ok(Some(_))));
        names
    }
}

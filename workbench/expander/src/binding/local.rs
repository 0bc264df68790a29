//! Bindings made inside expressions.

use wb_datum::SymbolMap;
use wb_ir::{Id, Local, Run};
use wb_syntax::{Diagnostic, ScopeSet, Span, Symbol, Syntax};

use super::candidates::{Ambiguous, Candidates};
use crate::{CompileTimeValue, Expander, Phase, Result, Role};

#[derive(Default)]
pub(crate) struct Locals {
    /// For each symbol, one more than its place in `names`.
    places: SymbolMap<u32>,
    names: Vec<(Symbol, Candidates<u32>)>,
    pub bindings: Vec<LocalBinding>,
}

pub(crate) struct LocalBinding {
    pub span: Span,
    /// The region that bound it: its place among the enclosing ones, and its number.
    /// A binding with no region never ends.
    pub region: Option<(u32, u32)>,
    pub meaning: LocalMeaning,
}

#[derive(Clone)]
pub(crate) enum LocalMeaning {
    Variable {
        local: Id<Local>,
        /// The emitter whose unit has the variable.
        emitter: u32,
        /// One more than its place among the definitions of a body, or else zero.
        order: u32,
    },
    Syntax(Box<CompileTimeValue>),
}

impl LocalMeaning {
    fn role(&self) -> Role {
        match self {
            LocalMeaning::Variable { .. } => Role::Variable,
            LocalMeaning::Syntax(_) => Role::Macro,
        }
    }
}

impl Locals {
    #[inline]
    fn of(&mut self, name: Symbol) -> Option<&mut Candidates<u32>> {
        let place = self.places.get(name).checked_sub(1)?;
        Some(&mut self.names[place as usize].1)
    }

    #[inline]
    pub(super) fn find(
        &mut self,
        name: Symbol,
        scopes: ScopeSet,
        phase: Phase,
    ) -> std::result::Result<Option<u32>, Ambiguous> {
        let Some(candidates) = self.of(name) else { return Ok(None) };
        Ok(candidates.find(scopes, phase)?.map(|found| found.value))
    }

    /// Adds a binding, and gives the one with the same scopes that it replaces.
    fn bind(
        &mut self,
        name: Symbol,
        scopes: ScopeSet,
        phase: Phase,
        binding: LocalBinding,
    ) -> Option<u32> {
        let number = self.bindings.len() as u32;
        self.bindings.push(binding);
        if self.of(name).is_none() {
            self.names.push((name, Candidates::default()));
            self.places.set(name, self.names.len() as u32);
        }
        let candidates = self.of(name)?;
        if let Some(same) = candidates.exact(scopes, phase) {
            return Some(std::mem::replace(&mut same.value, number));
        }
        candidates.insert(scopes, phase, number);
        None
    }

    /// Whether `name` has ever been bound locally.
    #[inline]
    pub fn has_bound(&self, name: Symbol) -> bool {
        self.places.get(name) > 0
    }

    /// Every name that has ever been bound locally.
    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.names.iter().map(|(name, _)| *name)
    }
}

impl Expander {
    /// Binds `id`, a part of `form`, until the current region ends. `duplicate` is the
    /// complaint if the region has bound it already.
    pub(crate) fn bind_local(
        &mut self,
        form: &Syntax,
        id: &Syntax,
        meaning: LocalMeaning,
        duplicate: &str,
    ) -> Result<()> {
        let region = Some((self.frame.regions.len() as u32 - 1, self.frame.region().id));
        let name = crate::errors::name_of(form, id)?;
        if self.is_taking_notes() {
            self.note_bound(id, meaning.role());
        }
        let binding = LocalBinding { span: id.span(), region, meaning };
        if self.tracer.is_some() {
            self.trace_local(id, self.locals.bindings.len() as u32);
        }
        let replaced = self.locals.bind(name, id.scopes(), self.frame.phase, binding);
        match replaced.map(|number| &self.locals.bindings[number as usize]) {
            Some(first) if first.region == region => {
                let error = Diagnostic::in_form(form, duplicate).at_part(id);
                Err(error
                    .caption(format!("`{name}` is bound again here"))
                    .label(first.span, "first bound here"))
            }
            _ => Ok(()),
        }
    }

    /// Binds `id` with no end, on behalf of a macro.
    pub(crate) fn bind_unscoped(&mut self, id: &Syntax, phase: Phase, meaning: LocalMeaning) {
        if self.is_taking_notes() {
            self.note_bound(id, meaning.role());
        }
        if let Some(name) = id.symbol() {
            let binding = LocalBinding { span: id.span(), region: None, meaning };
            self.locals.bind(name, id.scopes(), phase, binding);
        }
    }

    /// Binds each of `ids` to a new variable. `order` is as in [`LocalMeaning::Variable`].
    pub(crate) fn bind_variables(
        &mut self,
        form: &Syntax,
        ids: impl IntoIterator<Item = Syntax>,
        order: u32,
        duplicate: &str,
    ) -> Result<Run<Local>> {
        let first = self.frame.emitter.unit.locals.len();
        for id in ids {
            let local = self.frame.emitter.local(crate::errors::name_of(form, &id)?, &id);
            let meaning =
                LocalMeaning::Variable { local, emitter: self.frame.emitter.serial, order };
            self.bind_local(form, &id, meaning, duplicate)?;
        }
        Ok(self.frame.emitter.unit.locals.since(first))
    }
}

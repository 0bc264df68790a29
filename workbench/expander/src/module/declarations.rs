//! What a module's forms have declared so far, and how its definitions are named and kept.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wb_ir::{Expr, External, Id, Node, Unit, Variable};
use wb_syntax::{Diagnostic, ScopeSet, Symbol, Syntax};

use super::provide::Offer;
use super::require::Imports;
use super::{Phases, Requirement};
use crate::binding::{Entry, Rank};
use crate::reify::Listing;
use crate::{Code, Expander, Global, ModuleKind, ModuleName, Phase, Result};

#[derive(Clone, Default)]
pub(crate) struct Declarations {
    pub source_length: usize,
    /// The scopes of this module and of those that it can see into.
    pub module_scopes: ScopeSet,
    /// The modules that `eval` has declared, by the names that it gave.
    pub top_level_modules: im::HashMap<Symbol, ModuleName, rustc_hash::FxBuildHasher>,

    pub requirements: Vec<Requirement>,
    pub effects: Phases,
    /// How many requirements have been instantiated, for each phase from 1.
    pub visited: Vec<usize>,
    pub imports: Vec<Imports>,

    /// Each definition, with its name as written.
    pub definitions: Vec<(Symbol, Global)>,
    pub taken: FxHashSet<(Symbol, Phase)>,
    pub temporaries: u32,
    pub aliases: Vec<Symbol>,
    /// Unbound names in compile-time code, which must be defined by the end.
    pub forward_references: Vec<(Syntax, Phase)>,

    pub codes: Vec<Rc<Code>>,
    pub body: Vec<(Phase, u32)>,
    pub deferred: FxHashMap<Symbol, SmallVec<[(Phase, u32); 1]>>,

    /// `#%provide` forms that have yet to be looked into.
    pub provides: Vec<(Syntax, Phase)>,
    pub offers: Vec<Offer>,
    /// Forms that macros have lifted to the end of the module.
    pub endings: Vec<Syntax>,

    pub submodules: Vec<ModuleName>,
    /// The `module*` forms, to expand once this module is complete.
    pub later_modules: Vec<Syntax>,
    /// The first form and all the pieces of each `module+`.
    pub joined_modules: Vec<(Syntax, Vec<Syntax>)>,

    pub listing: Option<Listing>,
}

impl Expander {
    /// Binds each of `ids` to a new module-level definition at the current phase.
    pub(crate) fn define_globals(
        &mut self,
        ids: &Syntax,
        is_syntax: bool,
    ) -> Result<SmallVec<[Global; 1]>> {
        ids.items().map(|id| self.define_global(&id, is_syntax, Rank::Defined)).collect()
    }

    pub(crate) fn define_global(
        &mut self,
        id: &Syntax,
        is_syntax: bool,
        rank: Rank,
    ) -> Result<Global> {
        let (home, written) = (Rc::clone(&self.frame.home), crate::errors::name_of(id, id)?);
        let (scopes, phase) = (id.scopes(), home.filed_phase(self.frame.phase));
        let filed = home.filed_phase(self.frame.phase.saturating_sub(id.shift()));
        let is_top_level = home.is(ModuleKind::TopLevel);
        let name = match is_top_level && !self.is_introduced(id) && written.is_interned() {
            true => written,
            false => self.unique_name(id, written, phase),
        };
        let variable = Variable { module: home.name.0, name, phase };
        let global = Global { variable, is_syntax, in_library: home.is(ModuleKind::Library) };
        let entry = Entry::new(global, rank, home.name, id.span());
        self.recent.forget();
        if let Some(first) = self
            .with_name(&home, written, |name| name.add(scopes, filed, entry, is_top_level).copied())
        {
            let error = Diagnostic::error(id, "module: identifier already defined");
            return Err(error
                .caption(format!("`{written}` is defined again here"))
                .label(first.span, "first defined here"));
        }
        if self.is_taking_notes() {
            self.note_defined(id, global);
        }
        if !is_top_level {
            self.frame.declarations.definitions.push((written, global));
        }
        Ok(global)
    }

    /// The written name if the user wrote it and it is free, and otherwise that and a number.
    fn unique_name(&mut self, id: &Syntax, written: Symbol, phase: Phase) -> Symbol {
        let mut name = Some(written).filter(|name| name.is_interned() && !self.is_introduced(id));
        let declarations = &mut self.frame.declarations;
        loop {
            match name {
                Some(name) if declarations.taken.insert((name, phase)) => return name,
                _ => declarations.temporaries += 1,
            }
            name = Some(format!("{written}.{}", declarations.temporaries).as_str().into());
        }
    }

    /// Keeps `code` in the module: to run when the module is instantiated, or when one of the
    /// variables that it defines is first needed.
    pub(crate) fn keep(&mut self, code: &Rc<Code>, on_demand: bool) {
        if code.unit.forms.is_empty() || !self.frame.is_in_module() {
            return;
        }
        let declarations = &mut self.frame.declarations;
        let number = declarations.codes.len() as u32;
        declarations.codes.push(Rc::clone(code));
        if !on_demand {
            declarations.body.push((code.phase, number));
            declarations.effects.insert(code.phase);
            return;
        }
        for &form in &code.unit.forms {
            let Expr::Define(targets, _) = code.unit.nodes[form].expr else { continue };
            for target in &code.unit.externals[targets] {
                if let External::Variable(variable) = target {
                    declarations
                        .deferred
                        .entry(variable.name)
                        .or_default()
                        .push((variable.phase, number));
                }
            }
        }
    }

    /// Whether no program could tell when `code` runs. Such macro definitions wait until they
    /// are used, so importing a module costs nothing for them.
    pub(crate) fn is_inert(&self, code: &Code) -> bool {
        code.unit.forms.iter().all(|&form| self.is_inert_node(&code.unit, form))
    }

    fn is_inert_node(&self, unit: &Unit, node: Id<Node>) -> bool {
        let inert = |node: Id<Node>| wb_syntax::deep(|| self.is_inert_node(unit, node));
        match unit.nodes[node].expr {
            Expr::Quote(_) | Expr::Lambda(..) => true,
            Expr::Define(targets, value) => !targets.is_empty() && inert(value),
            Expr::Call(operands) => unit.operands[operands].iter().copied().all(inert),
            Expr::External(external) => match unit.externals[external] {
                External::Syntax(_) => true,
                External::Variable(variable) => ModuleName(variable.module).is_library(),
            },
            _ => false,
        }
    }

    /// Runs what the imports have for the phases that expansion now depends on.
    pub(crate) fn visit_imports(&mut self) -> Result<()> {
        for phase in 1..=self.frame.phase + 1 {
            let slot = phase as usize - 1;
            loop {
                let Declarations { visited, requirements, .. } = &mut self.frame.declarations;
                visited.resize(visited.len().max(slot + 1), 0);
                let Some(&Requirement { module, shift }) = requirements.get(visited[slot]) else {
                    break;
                };
                visited[slot] += 1;
                let driver = Rc::clone(&self.driver);
                wb_syntax::introducing(ScopeSet::EMPTY, || {
                    driver.instantiate(self, module, shift, phase)
                })?;
            }
        }
        Ok(())
    }

    /// Adds a form to the listing, if one is being made.
    pub(crate) fn list(&mut self, form: Option<Syntax>) {
        if let Some(listing) = &mut self.frame.declarations.listing {
            listing.forms.extend(form);
        }
    }
}

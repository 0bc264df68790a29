//! `require`: from specifications to the names that they import.

use std::rc::Rc;

use wb_syntax::{Diagnostic, Scope, ScopeSet, Symbol, Syntax, deep};

use super::Requirement;
use crate::binding::{Bulk, Entry, LocalMeaning, Meaning, Rank, Supplier};
use crate::core_form::CoreForm;
use crate::errors::{bad_syntax, imported_twice, name_of, operands};
use crate::macros::Site;
use crate::{
    Binding, Expander, Global, Module, ModuleKind, ModuleName, Phase, Result, Transformer,
};

/// One name that a specification imports.
#[derive(Clone)]
pub struct Import {
    /// The identifier that it binds.
    pub id: Syntax,
    /// The module that it comes from.
    pub module: ModuleName,
    /// What that module calls it.
    pub exported_as: Symbol,
    /// The phase at which that module exports it.
    pub export_phase: Phase,
    /// The shift at which the module is imported.
    pub shift: Phase,
    /// Its definition.
    pub global: Global,
}

/// A module that a specification names, and its shift unless that is `for-label`.
type Mention = (ModuleName, Option<Phase>);

/// All that a specification imports from one module.
#[derive(Clone)]
pub(crate) struct Imports {
    pub module: Rc<Module>,
    /// None for `for-label`, which binds nothing.
    pub shift: Option<Phase>,
    /// The module path, which lends its context to the names.
    path: Syntax,
    /// None while that is still every export, under its own name.
    names: Option<Vec<Import>>,
}

impl Imports {
    /// The imports that are called `name` here.
    fn named(&self, name: Symbol) -> Vec<Import> {
        if let Some(names) = &self.names {
            return names.iter().filter(|it| it.id.symbol() == Some(name)).cloned().collect();
        }
        let id = Syntax::identifier(name).in_context_of(&self.path).at(self.path.span());
        let (module, shift) = (self.module.name, self.shift.unwrap_or(0));
        let import = |it: crate::Export| Import {
            id: id.clone(),
            module,
            exported_as: name,
            export_phase: it.phase,
            shift,
            global: it.global,
        };
        self.module.export(name).into_iter().map(import).collect()
    }

    pub fn names(&mut self) -> &mut Vec<Import> {
        if self.names.is_none() {
            self.names = Some(
                self.module.export_names().into_iter().flat_map(|name| self.named(name)).collect(),
            );
        }
        self.names.get_or_insert_default()
    }
}

/// What heads a `require` or `provide` specification.
pub(super) enum SpecHead {
    Core(CoreForm),
    /// No form is bound to it, so it may name one of those of `#%require` and `#%provide`.
    Raw(&'static str),
    /// It was a macro, which gave this.
    Expanded(Syntax),
}

impl Expander {
    pub(super) fn spec_head(&mut self, spec: &Syntax) -> Result<SpecHead> {
        let head = spec.head().filter(|_| spec.is_list());
        let Some((name, id)) = head.and_then(|id| Some((id.symbol()?, id))) else {
            return Ok(SpecHead::Raw(""));
        };
        Ok(match self.meaning(name, &id)? {
            Meaning::Syntax(Transformer::Core(core), _) => SpecHead::Core(core),
            Meaning::Syntax(transformer, _) => SpecHead::Expanded(self.apply(
                &transformer,
                &id,
                spec,
                Site { inside: self.frame.home.inside.into(), ..Site::expression(None) },
                false,
            )?),
            _ => {
                CoreForm::named(name.as_str()).map_or(SpecHead::Raw(name.as_str()), SpecHead::Core)
            }
        })
    }

    /// The shift that a `for-syntax` or its kin adds, and the index of its first operand.
    pub(super) fn spec_shift(core: CoreForm, spec: &Syntax) -> Result<(Option<Phase>, usize)> {
        Ok(match (core, spec.get(1)) {
            (CoreForm::ForSyntax, _) => (Some(1), 1),
            (CoreForm::ForTemplate, _) => (Some(-1), 1),
            (CoreForm::ForLabel, _) => (None, 1),
            (_, Some(level)) if level.is_false() => (None, 2),
            (_, level) => match level.and_then(|it| it.integer()).filter(|it| it.abs() <= 30) {
                Some(level) => (Some(level as Phase), 2),
                None => return Err(bad_syntax(spec, "a phase level from -30 to 30, or `#f`")),
            },
        })
    }

    /// Carries out `(#%require spec ...)`.
    pub(crate) fn require(&mut self, form: &Syntax) -> Result<()> {
        for spec in operands(form, 0)? {
            self.reach(&spec);
            for imports in self.imports(&spec, Some(self.frame.phase))? {
                self.bind_imports(imports, Rank::Required);
            }
            self.visit_imports()?;
        }
        Ok(())
    }

    pub(super) fn require_language(&mut self, path: &Syntax) -> Result<()> {
        let imports = self.whole_import(path, Some(0))?;
        self.bind_imports(imports, Rank::Language);
        self.visit_imports()
    }

    /// Carries out `(local-require spec ...)`: a hidden import, and a local alias of each name.
    pub(crate) fn local_require(&mut self, form: &Syntax) -> Result<()> {
        let hidden = ScopeSet::from(self.frame.home.inside).with(Scope::fresh());
        for spec in operands(form, 0)? {
            for mut imports in self.imports(&spec, Some(self.frame.phase))? {
                for import in imports.names().iter_mut() {
                    let target = import.id.clone().with_context(hidden, 0);
                    let id = std::mem::replace(&mut import.id, target.clone());
                    if import.export_phase + import.shift == self.frame.phase {
                        let (id, alias) =
                            (self.as_binder(&id), Box::new(Transformer::Rename(target).into()));
                        self.bind_local(
                            form,
                            &id,
                            LocalMeaning::Syntax(alias),
                            "duplicate binding name",
                        )?;
                    }
                }
                self.bind_imports(imports, Rank::Required);
            }
        }
        self.visit_imports()
    }

    /// The names that `spec` would import: `expand-import`. Also the modules that it mentions.
    pub fn expand_import(&mut self, spec: &Syntax) -> Result<(Vec<Import>, Vec<Mention>)> {
        let mut all = self.imports(spec, Some(0))?;
        let modules = all.iter().map(|it| (it.module.name, it.shift)).collect();
        Ok((
            all.iter_mut()
                .filter(|it| it.shift.is_some())
                .flat_map(|it| std::mem::take(it.names()))
                .collect(),
            modules,
        ))
    }

    fn whole_import(&mut self, path: &Syntax, shift: Option<Phase>) -> Result<Imports> {
        let name = self.module_name(path).inspect(|&name| self.note_module(path, name));
        let module = name.and_then(|name| self.module(name)).map_err(|mut error| {
            error.primary.span = error.primary.span.or(path.span());
            error
        })?;
        Ok(Imports { module, shift, path: path.clone(), names: None })
    }

    fn imports(&mut self, spec: &Syntax, shift: Option<Phase>) -> Result<Vec<Imports>> {
        self.count_step(spec)?;
        if Expander::is_module_path(spec) {
            return Ok(vec![self.whole_import(spec, shift)?]);
        }
        let nested = |this: &mut Expander, range: std::ops::Range<usize>, shift| {
            if spec.len() < range.start.max(range.end.min(range.start + 1)) {
                return Err(bad_syntax(spec, "a module to import from"));
            }
            let specs = spec.items().take(range.end).skip(range.start);
            Ok(specs
                .map(|it| deep(|| this.imports(&it, shift)))
                .collect::<Result<Vec<_>>>()?
                .concat())
        };
        match self.spec_head(spec)? {
            SpecHead::Expanded(spec) => deep(|| self.imports(&spec, shift)),
            SpecHead::Core(CoreForm::CombineIn) => nested(self, 1..spec.len(), shift),
            SpecHead::Core(
                core @ (CoreForm::ForSyntax
                | CoreForm::ForTemplate
                | CoreForm::ForLabel
                | CoreForm::ForMeta),
            ) => {
                let (more, start) = Expander::spec_shift(core, spec)?;
                nested(self, start..spec.len(), shift.zip(more).map(|(a, b)| a.saturating_add(b)))
            }
            SpecHead::Core(CoreForm::OnlyMetaIn) | SpecHead::Raw("just-meta") => {
                let (level, start) = Expander::spec_shift(CoreForm::ForMeta, spec)?;
                let mut all = nested(self, start..spec.len(), shift)?;
                let kept =
                    |it: &Import| Some(it.export_phase + it.shift - shift.unwrap_or(0)) == level;
                all.iter_mut().for_each(|imports| imports.names().retain(kept));
                Ok(all)
            }
            SpecHead::Core(CoreForm::PrefixIn) | SpecHead::Raw("prefix") => {
                let [_, prefix, _] =
                    spec.array().ok_or_else(|| bad_syntax(spec, "a prefix and a module"))?;
                let (prefix, mut all) = (name_of(spec, &prefix)?, nested(self, 2..3, shift)?);
                for import in all.iter_mut().flat_map(|imports| imports.names()) {
                    let name = format!("{prefix}{}", name_of(spec, &import.id)?);
                    import.id = Syntax::identifier(name.as_str()).like(&import.id);
                }
                Ok(all)
            }
            SpecHead::Core(CoreForm::OnlyIn) | SpecHead::Raw("only") => select(
                spec,
                nested(self, 1..2, shift)?,
                self,
                spec.items().skip(2),
                Selection::Only,
            ),
            SpecHead::Core(CoreForm::ExceptIn) | SpecHead::Raw("all-except") => select(
                spec,
                nested(self, 1..2, shift)?,
                self,
                spec.items().skip(2),
                Selection::Except,
            ),
            SpecHead::Core(CoreForm::RenameIn) => select(
                spec,
                nested(self, 1..2, shift)?,
                self,
                spec.items().skip(2),
                Selection::Rename,
            ),
            SpecHead::Raw("rename") => {
                let [_, _, local, exported] =
                    spec.array().ok_or_else(|| bad_syntax(spec, "a module and two names"))?;
                select(
                    spec,
                    nested(self, 1..2, shift)?,
                    self,
                    [Syntax::list([exported, local])],
                    Selection::Only,
                )
            }
            _ => Err(Diagnostic::error(spec, "require: bad syntax for require sub-form")
                .caption("expected a module path, or a form such as `only-in`")),
        }
    }

    pub(super) fn add_requirement(&mut self, module: &Module, shift: Phase) {
        let declarations = &mut self.frame.declarations;
        if module.effects != super::Phases::default() {
            declarations.requirements.push(Requirement { module: module.name, shift });
            declarations.effects.merge(module.effects.shifted(shift));
        }
    }

    fn bind_imports(&mut self, mut imports: Imports, rank: Rank) {
        let Some(shift) = imports.shift else { return };
        let (home, module) = (Rc::clone(&self.frame.home), Rc::clone(&imports.module));
        self.add_requirement(&module, shift);
        if imports.names.is_none() && module.is_large() {
            let (scopes, shift) =
                (imports.path.scopes(), shift.saturating_sub(imports.path.shift()));
            home.namespace.borrow_mut().bulks.push(Bulk {
                supplier: Supplier::Loaded(module),
                scopes,
                shift,
                rank,
            });
        } else {
            for Import { id, export_phase, global, .. } in imports.names().iter() {
                let Some(name) = id.symbol() else { continue };
                let phase =
                    home.filed_phase(export_phase.saturating_add(shift).saturating_sub(id.shift()));
                let (entry, replace) = (
                    Entry::new(*global, rank, module.name, id.span()),
                    home.is(ModuleKind::TopLevel),
                );
                if let Some(first) = self.with_name(&home, name, |it| {
                    it.add(id.scopes(), phase, entry, replace).copied()
                }) {
                    self.report(
                        imported_twice(name, id, first.from, module.name)
                            .label(first.span, "first imported here"),
                    );
                }
            }
        }
        self.recent.forget();
        if !home.is(ModuleKind::TopLevel) {
            self.frame.declarations.imports.push(imports);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Selection {
    Only,
    Except,
    Rename,
}

/// Applies `only-in`, `except-in` or `rename-in`. Each clause is `name` or `[name new-name]`.
fn select(
    spec: &Syntax,
    mut all: Vec<Imports>,
    expander: &mut Expander,
    clauses: impl IntoIterator<Item = Syntax>,
    selection: Selection,
) -> Result<Vec<Imports>> {
    let mut chosen = vec![Vec::new(); all.len()];
    let mut mentioned = rustc_hash::FxHashSet::default();
    for clause in clauses {
        let [old, new] = match (clause.array(), selection) {
            (Some(pair), Selection::Only | Selection::Rename) => pair,
            (_, Selection::Rename) => {
                return Err(bad_syntax(spec, "`[name new-name]`").at_part(&clause));
            }
            _ => [clause.clone(), clause],
        };
        let (name, _) = (name_of(spec, &old)?, name_of(spec, &new)?);
        let mut is_included = false;
        for (imports, chosen) in all.iter().zip(&mut chosen) {
            let named = imports.named(name);
            is_included |= !named.is_empty();
            if let Some(import) = named.first().filter(|_| expander.is_taking_notes()) {
                expander.note_renaming(&old, &new, Binding::Global(import.global));
            }
            chosen.extend(named.into_iter().map(|import| Import { id: new.clone(), ..import }));
        }
        if !is_included {
            let error = Diagnostic::in_form(
                spec,
                format!("identifier `{name}' not included in nested require spec"),
            )
            .at_part(&old);
            let names =
                all.iter_mut().flat_map(|it| it.names().iter()).filter_map(|it| it.id.symbol());
            let similar = wb_syntax::closest_name(name.as_str(), names.map(Symbol::as_str));
            return Err(similar
                .iter()
                .fold(error, |error, it| error.help(format!("did you mean `{it}`?"))));
        }
        mentioned.insert(Some(name));
    }
    for (imports, chosen) in all.iter_mut().zip(chosen) {
        match selection {
            Selection::Only => imports.names = Some(Vec::new()),
            _ => imports.names().retain(|import| !mentioned.contains(&import.id.symbol())),
        }
        imports.names().extend(chosen.into_iter().filter(|_| selection != Selection::Except));
    }
    Ok(all)
}

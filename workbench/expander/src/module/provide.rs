//! `provide`: from specifications to a module's exports.
//!
//! Specifications are looked into after the first pass, when every definition is known. A macro
//! that heads one is applied like any other, and gives another specification.

use rustc_hash::FxHashMap;
use wb_syntax::{Diagnostic, Symbol, Syntax, deep};

use super::ExportsOfName;
use super::require::SpecHead;
use crate::core_form::CoreForm;
use crate::errors::{bad_syntax, name_of, operands};
use crate::{Binding, Expander, Export, Global, Phase, Result};

/// One name that a specification exports.
#[derive(Clone)]
pub struct Offer {
    /// The identifier whose binding is exported.
    pub id: Syntax,
    /// What importers will call it.
    pub name: Symbol,
    /// The phase at which it is exported.
    pub phase: Phase,
    /// Its definition, if known. A macro may still be about to make that.
    global: Option<Global>,
}

impl Expander {
    /// Looks into the `#%provide` forms that have been met. Says whether there were any.
    pub(super) fn expand_provides(&mut self) -> bool {
        let provides = std::mem::take(&mut self.frame.declarations.provides);
        for (form, phase) in &provides {
            for spec in form.items().skip(1) {
                self.reach(&spec);
                match self.expand_export(&spec, *phase) {
                    Ok(offers) => self.frame.declarations.offers.extend(offers),
                    Err(error) => self.report(error),
                }
            }
        }
        !provides.is_empty()
    }

    /// Exports a definition under the name `id`.
    pub(super) fn offer(&mut self, id: Syntax, global: Global) {
        let offer = id.symbol().map(|name| Offer { id, name, phase: 0, global: Some(global) });
        self.frame.declarations.offers.extend(offer);
    }

    /// The names that `spec` would export at `phase`: `expand-export`.
    pub fn expand_export(&mut self, spec: &Syntax, phase: Phase) -> Result<Vec<Offer>> {
        let renamed = |this: &mut Expander, id: &Syntax, name: &Syntax| {
            name_of(spec, id)?;
            if this.is_taking_notes()
                && let Ok(Some(binding)) = this.binding_of(id, phase)
            {
                this.note_renaming(id, name, binding);
            }
            Ok(Offer { id: id.clone(), name: name_of(spec, name)?, phase, global: None })
        };
        if spec.is_identifier() {
            return Ok(vec![renamed(self, spec, spec)?]);
        }
        self.count_step(spec)?;
        let nested =
            |this: &mut Expander, range: std::ops::Range<usize>, phase| -> Result<Vec<Offer>> {
                let specs = spec.items().take(range.end).skip(range.start);
                Ok(specs
                    .map(|it| deep(|| this.expand_export(&it, phase)))
                    .collect::<Result<Vec<_>>>()?
                    .concat())
            };
        match self.spec_head(spec)? {
            SpecHead::Expanded(spec) => deep(|| self.expand_export(&spec, phase)),
            SpecHead::Core(CoreForm::CombineOut | CoreForm::ProtectOut | CoreForm::Begin)
            | SpecHead::Raw("protect" | "expand") => nested(self, 1..spec.len(), phase),
            SpecHead::Core(
                core @ (CoreForm::ForSyntax
                | CoreForm::ForTemplate
                | CoreForm::ForLabel
                | CoreForm::ForMeta),
            ) => match Expander::spec_shift(core, spec)? {
                (Some(more), start) => nested(self, start..spec.len(), phase.saturating_add(more)),
                (None, _) => Ok(Vec::new()),
            },
            SpecHead::Core(CoreForm::RenameOut) => {
                let clause = |clause: Syntax| match clause.array() {
                    Some([id, name]) => renamed(self, &id, &name),
                    None => Err(bad_syntax(spec, "`[name exported-name]`").at_part(&clause)),
                };
                operands(spec, 0)?.map(clause).collect()
            }
            SpecHead::Raw("rename") => {
                let [_, id, name] = spec.array().ok_or_else(|| bad_syntax(spec, "two names"))?;
                Ok(vec![renamed(self, &id, &name)?])
            }
            SpecHead::Core(CoreForm::PrefixOut) => {
                let [_, prefix, _] =
                    spec.array().ok_or_else(|| bad_syntax(spec, "a prefix and what to export"))?;
                let (prefix, mut offers) = (name_of(spec, &prefix)?, nested(self, 2..3, phase)?);
                offers
                    .iter_mut()
                    .for_each(|it| it.name = format!("{prefix}{}", it.name).as_str().into());
                Ok(offers)
            }
            SpecHead::Core(CoreForm::ExceptOut) => {
                operands(spec, 1)?;
                let (offers, excluded) =
                    (nested(self, 1..2, phase)?, nested(self, 2..spec.len(), phase)?);
                self.exclude(spec, offers, excluded)
            }
            SpecHead::Core(CoreForm::AllDefinedOut) | SpecHead::Raw("all-defined") => {
                let defined = self.frame.declarations.definitions.clone().into_iter();
                let defined = defined.filter(|(_, global)| global.variable.phase == phase);
                Ok(defined
                    .filter_map(|(name, global)| self.offer_if_visible(name, global, spec, phase))
                    .collect())
            }
            SpecHead::Core(CoreForm::AllFromOut) | SpecHead::Raw("all-from") => {
                Ok(operands(spec, 0)?
                    .map(|path| self.all_from(spec, &path, phase))
                    .collect::<Result<Vec<_>>>()?
                    .concat())
            }
            _ => Err(Diagnostic::error(spec, "provide: not a provide sub-form")
                .caption("expected a name, or a form such as `rename-out`")),
        }
    }

    /// An offer of `global`, if that is what `name` means in the context of `context`.
    fn offer_if_visible(
        &mut self,
        name: Symbol,
        global: Global,
        context: &Syntax,
        phase: Phase,
    ) -> Option<Offer> {
        let id = Syntax::identifier(name).in_context_of(context).at(context.span());
        // A macro of this module may be an alias, which is exported as what it stands for.
        let known = Some(global).filter(|it| it.module() != self.frame.home.name);
        (self.binding_of(&id, phase).ok()? == Some(Binding::Global(global))).then_some(Offer {
            id,
            name,
            phase,
            global: known,
        })
    }

    fn all_from(&mut self, spec: &Syntax, path: &Syntax, phase: Phase) -> Result<Vec<Offer>> {
        let module = self.module_name(path)?;
        let imports = self.frame.declarations.imports.iter().filter(|it| it.module.name == module);
        let imports: Vec<_> = imports.filter(|it| it.shift == Some(phase)).cloned().collect();
        if imports.is_empty() {
            return Err(Diagnostic::in_form(spec, "no corresponding require").at_part(path));
        }
        let mut offers = Vec::new();
        for import in imports.into_iter().flat_map(|mut imports| std::mem::take(imports.names())) {
            let phase = import.export_phase.saturating_add(import.shift);
            offers.extend(
                import
                    .id
                    .symbol()
                    .and_then(|name| self.offer_if_visible(name, import.global, path, phase)),
            );
        }
        Ok(offers)
    }

    fn offered(&mut self, offer: &Offer) -> Option<Global> {
        offer.global.or_else(|| match self.resolve_at(&offer.id, offer.phase)? {
            Binding::Global(global) => Some(global),
            Binding::Local(_) => None,
        })
    }

    fn exclude(
        &mut self,
        spec: &Syntax,
        offers: Vec<Offer>,
        excluded: Vec<Offer>,
    ) -> Result<Vec<Offer>> {
        let mut found: FxHashMap<_, _> =
            excluded.iter().map(|it| ((self.offered(it), it.phase), false)).collect();
        let mut kept = Vec::new();
        for offer in offers {
            match found.get_mut(&(self.offered(&offer), offer.phase)) {
                Some(found) => *found = true,
                None => kept.push(offer),
            }
        }
        match excluded.iter().find(|it| !found[&(self.offered(it), it.phase)]) {
            Some(absent) => {
                let message = format!(
                    "identifier to remove `{}' not included in nested provide spec",
                    absent.id
                );
                Err(Diagnostic::in_form(spec, message).at_part(&absent.id))
            }
            None => Ok(kept),
        }
    }

    pub(super) fn resolve_offers(&mut self) -> FxHashMap<Symbol, ExportsOfName> {
        let offers = std::mem::take(&mut self.frame.declarations.offers);
        let mut exports = FxHashMap::<Symbol, ExportsOfName>::default();
        exports.reserve(offers.len());
        for offer in offers {
            let Some(global) = self.offered(&offer) else {
                self.frame.phase = offer.phase;
                self.report_unbound(
                    &offer.id,
                    "provide: provided identifier is not defined or required".into(),
                );
                self.frame.phase = 0;
                continue;
            };
            let meanings = exports.entry(offer.name).or_default();
            match meanings.iter().find(|it| it.phase == offer.phase) {
                None => meanings.push(Export { phase: offer.phase, global }),
                Some(same) if same.global == global => {}
                Some(_) => {
                    let error = Diagnostic::error(
                        &offer.id,
                        "provide: identifier already provided (as a different binding)",
                    );
                    self.report(error.caption(format!("exported as `{}`", offer.name)));
                }
            }
        }
        exports
    }
}

//! Expands a whole module: its language, its `#%module-begin`, and its submodules.

use std::cell::OnceCell;
use std::rc::Rc;

use wb_syntax::{Diagnostic, ScopeSet, Source, Symbol, Syntax, Tail, symbol};

use super::{Declarations, Exports};
use crate::binding::Rank;
use crate::core_form::CoreForm;
use crate::errors::{bad_syntax, name_of, operands};
use crate::frame::Frame;
use crate::macros::{Head, Site};
use crate::reify::Listing;
use crate::store::Table;
use crate::{
    ContextKind, Expander, Module, ModuleKind, ModuleName, NativeMacro, Result, Transformer,
};

/// A module that has been read, or built in Rust.
pub struct ModuleSource {
    /// What it will be called.
    pub name: ModuleName,
    /// How it will be instantiated.
    pub kind: ModuleKind,
    /// The text that the user wrote it in.
    pub text: Option<Source>,
    /// The path of its language. With none, it starts with no names and has no
    /// `#%module-begin`, but the heads of its forms may be [`Expander::core_identifier`]s.
    pub language: Option<Syntax>,
    /// The list of its forms.
    pub body: Syntax,
    /// What Rust code defines in it.
    pub natives: Vec<(Symbol, NativeItem, Provision)>,
}

/// Something that Rust code puts in a module.
pub enum NativeItem {
    /// A macro, whose templates belong to the module.
    Macro(NativeMacro),
    /// A variable, which the driver gives a value.
    Variable,
    /// What another module exports under this name. That module is loaded on first use.
    From(ModuleName),
}

/// Who can see a [`NativeItem`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Provision {
    /// Importers, and the module's own templates unless it imports the same name.
    Exported,
    /// The module's own templates.
    Private,
}

/// What a module takes from the one that it is written in.
#[derive(Default)]
struct Enclosure {
    /// The module whose every binding it sees, as in `(module* name #f ...)`.
    open_to: Option<ModuleName>,
    /// What is passed down: scopes, names of top-level modules, the wish for a listing.
    declarations: Declarations,
}

impl Expander {
    /// Expands and declares a module and its submodules.
    pub fn expand_module(&mut self, source: ModuleSource) -> Result<Rc<Module>> {
        Ok(self.module_in(source, Enclosure::default())?.0)
    }

    /// Expands and declares a module, and gives its expansion for people to read.
    pub fn list_module(&mut self, source: ModuleSource) -> Result<Syntax> {
        let listing = Some(Listing { forms: Vec::new(), distinguishes: true });
        let enclosure = Enclosure {
            open_to: None,
            declarations: Declarations { listing, ..Declarations::default() },
        };
        let stem =
            source.name.file().and_then(|file| file.file_stem()?.to_str()).unwrap_or("program");
        let header = [self.core_id(CoreForm::Module), Syntax::identifier(stem)]
            .into_iter()
            .chain(source.language.clone());
        let body = self.module_in(source, enclosure)?.1;
        Ok(Syntax::list(header.chain(body)))
    }

    /// An identifier that means the core form `name` wherever it is put.
    pub fn core_identifier(&mut self, name: &str) -> Syntax {
        Syntax::identifier(name).with_context(self.core_scopes(), 0)
    }

    fn module_in(
        &mut self,
        source: ModuleSource,
        enclosure: Enclosure,
    ) -> Result<(Rc<Module>, Option<Syntax>)> {
        let mut frame = Frame::new(self.homes.open(source.name, source.kind));
        frame.declarations = enclosure.declarations;
        frame.declarations.module_scopes =
            frame.declarations.module_scopes.union(frame.home.scopes());
        if let Some(text) = &source.text {
            (frame.source, frame.place) = (Some(text.id()), text.span(0..text.start()));
            frame.declarations.source_length = text.text().len();
        }
        let (driver, mut work, mut result) = (self.driver(), Some((frame, source)), None);
        driver.isolated(&mut || {
            result = work.take().map(|(frame, source)| {
                wb_syntax::deep(|| {
                    self.in_frame(frame, |this| this.whole_module(source, enclosure.open_to))
                })
            });
        });
        result.expect("the driver runs the expansion")
    }

    fn whole_module(
        &mut self,
        source: ModuleSource,
        open_to: Option<ModuleName>,
    ) -> Result<(Rc<Module>, Option<Syntax>)> {
        let scopes = self.frame.home.scopes();
        let body = source.body.add_scopes(scopes);
        drop(source.body);
        self.reach(&body);
        self.define_natives(source.natives)?;
        if let Some(parent) = open_to {
            let parent = self.module(parent)?;
            self.add_requirement(&parent, 0);
            self.visit_imports()?;
        }
        match source.language.map(|path| path.add_scopes(scopes)) {
            Some(language) => {
                if open_to.is_none() {
                    self.require_language(&language)?;
                }
                let form = self.module_begin(body, &language)?;
                self.module_body(form)?;
            }
            None => self.module_level(body, 0, None),
        }
        let module = self.complete_module()?;
        self.declare(Rc::clone(&module));
        for form in self.later_modules() {
            let listed = self
                .submodule(&form, true)
                .inspect_err(|_| _ = self.modules.remove(&source.name))?;
            self.list(listed);
        }
        self.submodules
            .insert(source.name, std::mem::take(&mut self.frame.declarations.submodules));
        let listing = self.frame.declarations.listing.take();
        Ok((module, listing.map(|it| self.listed_body(it))))
    }

    fn listed_body(&mut self, listing: Listing) -> Syntax {
        Syntax::list([self.core_id(CoreForm::ModuleBegin)].into_iter().chain(listing.forms))
    }

    fn define_natives(&mut self, natives: Vec<(Symbol, NativeItem, Provision)>) -> Result<()> {
        let scopes = self.frame.home.scopes();
        for (name, item, provision) in natives {
            if let NativeItem::From(module) = item {
                self.frame.home.namespace.borrow_mut().deferred.insert(name, module);
                continue;
            }
            let rank =
                if provision == Provision::Exported { Rank::Exported } else { Rank::Defined };
            let id = Syntax::identifier(name).with_context(scopes, 0);
            let global = self.define_global(&id, matches!(item, NativeItem::Macro(_)), rank)?;
            if let NativeItem::Macro(mut native) = item {
                native.scopes = scopes;
                self.remember_value(global, 0, Transformer::Native(Rc::new(native)).into());
            }
            if provision == Provision::Exported {
                self.offer(id, global);
            }
        }
        Ok(())
    }

    /// Hands the body to the `#%module-begin` of its language, and gives the core form that
    /// comes of it. A body of one form may be such a form already.
    pub(crate) fn module_begin(
        &mut self,
        body: Syntax,
        language: &Syntax,
    ) -> Result<(Syntax, CoreForm)> {
        let site = Site {
            kind: ContextKind::ModuleBegin,
            name: None,
            inside: self.frame.home.inside.into(),
        };
        let mut lifts = Vec::new();
        let mut expand = |this: &mut Expander, stx: Syntax| -> Result<(Syntax, Option<CoreForm>)> {
            let (expanded, lifted) =
                this.with_module_lifts(|this| this.expand_head(stx, site, &[]));
            lifts.extend(lifted);
            Ok(match expanded? {
                (
                    form,
                    Head::Core(core @ (CoreForm::ModuleBegin | CoreForm::PrintingModuleBegin)),
                ) => (form, Some(core)),
                (form, _) => (form, None),
            })
        };
        let id =
            Syntax::identifier(symbol!("#%module-begin")).in_context_of(language).at(body.span());
        if self.binding_of(&id, 0)?.is_none()
            && body
                .head()
                .is_none_or(|form| form.head().is_some_and(|it| it.symbol() == id.symbol()))
        {
            return Err(no_module_begin(language));
        }
        let (mut form, mut core) = match body.array() {
            Some([only]) => expand(self, only).map(|(form, core)| {
                (if core.is_some() { form } else { Syntax::list([form]) }, core)
            })?,
            None => (body.clone(), None),
        };
        if core.is_none() {
            self.binding_of(&id, 0)?.ok_or_else(|| no_module_begin(language))?;
            let whole = Syntax::list_onto([id], Tail::Rest(&form, 0))
                .in_context_of(language)
                .at(body.span());
            (form, core) = expand(self, whole)?;
        }
        lifts.into_iter().for_each(|lift| self.second_pass(self.lifted(lift), None));
        let message = "module: expansion of #%module-begin is not a #%plain-module-begin form";
        Ok((form, core.ok_or_else(|| Diagnostic::error(language, message))?))
    }

    pub(crate) fn module_body(&mut self, (form, core): (Syntax, CoreForm)) -> Result<()> {
        let start = if core == CoreForm::PrintingModuleBegin { 2 } else { 1 };
        let printer = operands(&form, start - 1)?.next().filter(|_| start == 2);
        self.module_level(form, start, printer.as_ref());
        Ok(())
    }

    fn complete_module(&mut self) -> Result<Rc<Module>> {
        let last = self.finish_unit();
        self.keep(&last, false);
        for (id, phase) in std::mem::take(&mut self.frame.declarations.forward_references) {
            if !id
                .symbol()
                .is_some_and(|name| self.frame.declarations.taken.contains(&(name, phase)))
            {
                self.frame.phase = phase;
                self.report_unbound(&id, format!("{id}: unbound identifier"));
                self.frame.phase = 0;
            }
        }
        let exports = Exports::Table(Table::Live(self.resolve_offers()));
        self.frame.errors.sort_by_key(|error| error.primary.span);
        if let Some(errors) = Diagnostic::together(std::mem::take(&mut self.frame.errors)) {
            self.frame.halted = false;
            return Err(errors);
        }
        let (home, declarations) = (&self.frame.home, &mut self.frame.declarations);
        Ok(Rc::new(Module {
            requirements: declarations.requirements.clone(),
            effects: declarations.effects,
            body: std::mem::take(&mut declarations.body),
            deferred: Table::Live(std::mem::take(&mut declarations.deferred)),
            codes: declarations.codes.drain(..).map(OnceCell::from).collect(),
            aliases: std::mem::take(&mut declarations.aliases),
            ..Module::new(home.name, home.kind.get().expect("the home is open"), exports)
        }))
    }

    /// The `module*` forms, and one more for each name that `module+` has used.
    fn later_modules(&mut self) -> Vec<Syntax> {
        let mut forms = std::mem::take(&mut self.frame.declarations.later_modules);
        for (first, pieces) in std::mem::take(&mut self.frame.declarations.joined_modules) {
            let no_language = Syntax::atom(false.into()).in_context_of(&first);
            let header = [self.core_id(CoreForm::ModuleStar)]
                .into_iter()
                .chain(first.get(1))
                .chain([no_language]);
            forms.push(Syntax::list(header.chain(pieces)).like(&first));
        }
        forms
    }

    /// The macro `module+`.
    pub(crate) fn join_submodule(&mut self, form: &Syntax) -> Result<Syntax> {
        let name = name_of(form, &operands(form, 1)?.next().expect("counted"))?;
        if self.context_kind() == ContextKind::ModuleBegin {
            return Ok(Syntax::list([self.core_id(CoreForm::Begin), form.clone()]));
        }
        if self.context_kind() != ContextKind::Module {
            return Err(Diagnostic::in_form(form, "allowed only in a module"));
        }
        let joined = &mut self.frame.declarations.joined_modules;
        match joined
            .iter_mut()
            .find(|(first, _)| first.get(1).and_then(|it| it.symbol()) == Some(name))
        {
            Some((_, pieces)) => pieces.extend(form.items().skip(2)),
            None => joined.push((form.clone(), form.items().skip(2).collect())),
        }
        Ok(Syntax::list([self.core_id(CoreForm::Begin)]))
    }

    /// Expands a `module` form, or a `module*` form if `is_later`. Gives it as it is to be listed.
    pub(crate) fn submodule(&mut self, form: &Syntax, is_later: bool) -> Result<Option<Syntax>> {
        let (Some(id), Some(language), true) = (form.get(1), form.get(2), form.is_list()) else {
            return Err(bad_syntax(form, "a name, a language and a body"));
        };
        let (written, outer) = (name_of(form, &id)?, self.frame.home.name);
        let is_top_level = self.frame.home.is(ModuleKind::TopLevel);
        let name = match is_top_level {
            true => ModuleName::numbered(written.as_str(), self.next_serial()),
            false => outer.submodule(written.as_str()),
        };
        let own = &self.frame.declarations;
        if own.submodules.contains(&name) {
            return Err(Diagnostic::error(
                &id,
                "module: submodule already declared with the same name",
            ));
        }
        let open_to = (is_later && language.is_false()).then_some(outer);
        let shed = if open_to.is_some() { ScopeSet::EMPTY } else { own.module_scopes };
        let declarations = Declarations {
            module_scopes: own.module_scopes.difference(shed),
            top_level_modules: own.top_level_modules.clone(),
            listing: own
                .listing
                .as_ref()
                .map(|it| Listing { forms: Vec::new(), distinguishes: it.distinguishes }),
            ..Declarations::default()
        };
        let shed = shed.union(self.frame.regions[0].use_sites);
        let source = ModuleSource {
            name,
            kind: if is_top_level {
                ModuleKind::Program
            } else {
                self.frame.home.kind.get().expect("the home is open")
            },
            text: self.frame.source.and_then(|id| self.sources.text(id)),
            language: Some(language.remove_scopes(shed)),
            body: form.skip(3).remove_scopes(shed),
            natives: Vec::new(),
        };
        let (_, body) = self.module_in(source, Enclosure { open_to, declarations })?;
        match is_top_level {
            true => _ = self.frame.declarations.top_level_modules.insert(written, name),
            false => self.frame.declarations.submodules.push(name),
        }
        Ok(body.map(|body| Syntax::list(form.items().take(3).chain([body])).like(form)))
    }

    /// Fully expands a module's body for a macro, and then forgets all that it declared, since
    /// the macro will hand the result back.
    pub(crate) fn rehearse_module_body(&mut self, form: Syntax, core: CoreForm) -> Result<Syntax> {
        let namespace = self.frame.home.namespace.borrow().clone();
        let declarations = self.frame.declarations.clone();
        self.frame.declarations.listing = Some(Listing::default());
        let (result, _) =
            self.in_unit(self.frame.phase, |this| this.module_body((form.clone(), core)));
        let later = self.later_modules();
        let mut listing = std::mem::replace(&mut self.frame.declarations, declarations)
            .listing
            .unwrap_or_default();
        listing.forms.extend(later);
        self.frame.home.namespace.replace(namespace);
        self.recent.forget();
        result.map(|()| self.listed_body(listing).like(&form))
    }
}

fn no_module_begin(language: &Syntax) -> Diagnostic {
    Diagnostic::error(language, "module: no #%module-begin binding in the module's language")
        .help("a language must provide `#%module-begin`")
}

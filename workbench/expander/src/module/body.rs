//! The two passes over the forms of a module, or of one `begin-for-syntax` in it.
//!
//! The first pass finds definitions and imports, and defines macros as it meets them. The
//! second expands the expressions, which can therefore use any name in the module.

use smallvec::SmallVec;
use wb_ir::{Clause, Expr, Id, Node, Variable};
use wb_syntax::{Diagnostic, Span, Syntax, symbol};

use crate::core_form::CoreForm;
use crate::errors::operands;
use crate::expression::{definition_parts, sole_name};
use crate::macros::{Head, Lift, Parameters, Site, Worklist};
use crate::{ContextKind, Expander, Global, ModuleKind, Result, Role, Transformer};

/// A unit is closed once it has this many expressions, so that code which has run can be freed.
const UNIT_SIZE: usize = 4096;

/// A form that has been through the first pass.
pub(crate) struct Item {
    stx: Syntax,
    kind: ItemKind,
    place: Span,
    parameters: Parameters,
}

enum ItemKind {
    Expression,
    Definition(Box<(Syntax, SmallVec<[Variable; 1]>)>),
    /// Nothing remains to do but list it.
    Done,
}

impl Expander {
    /// Both passes over the items of `form` from index `start`. The values of expressions go
    /// to `printer`, if there is one.
    pub(crate) fn module_level(&mut self, form: Syntax, start: usize, printer: Option<&Syntax>) {
        let mut items = Vec::new();
        self.first_pass(Worklist::new(form, start, self), &mut items);
        loop {
            while self.frame.phase == 0 && self.catch_up(&mut items) {}
            if items.is_empty() {
                return;
            }
            for item in std::mem::take(&mut items) {
                self.second_pass(item, printer);
                let is_library = self.frame.home.is(ModuleKind::Library);
                if is_library || self.frame.emitter.unit.nodes.len() >= UNIT_SIZE {
                    let code = self.finish_unit();
                    self.keep(&code, is_library);
                }
            }
        }
    }

    /// Looks into the forms that waited for the end of the first pass. Says if there were any.
    fn catch_up(&mut self, items: &mut Vec<Item>) -> bool {
        let endings = std::mem::take(&mut self.frame.declarations.endings);
        if endings.is_empty() {
            return self.expand_provides();
        }
        self.first_pass(Worklist::new(Syntax::list(endings), 0, self), items);
        true
    }

    fn first_pass(&mut self, mut forms: Worklist, items: &mut Vec<Item>) {
        let (place, parameters) = (self.frame.place, self.frame.parameters.clone());
        while let Some(stx) = forms.next(self) {
            self.module_form(stx, &mut forms, items);
        }
        (self.frame.place, self.frame.parameters) = (place, parameters);
    }

    /// The first pass over one form, which may add to `forms` and to `items`.
    pub(crate) fn module_form(&mut self, stx: Syntax, forms: &mut Worklist, items: &mut Vec<Item>) {
        let kind =
            if self.frame.is_in_module() { ContextKind::Module } else { ContextKind::TopLevel };
        if self.is_taking_notes() {
            self.note_form(&stx);
        }
        let site = Site { kind, name: None, inside: self.frame.home.inside.into() };
        let (expanded, lifts) =
            self.with_module_lifts(|this| this.expand_head(stx.clone(), site, &[]));
        items.extend(lifts.into_iter().map(|lift| self.lifted(lift)));
        let found = expanded.and_then(|(expanded, head)| {
            if matches!(head, Head::Broken) {
                self.excuse(&stx);
            }
            self.module_item(expanded, head, forms)
        });
        match found {
            Ok(Some((stx, kind))) => {
                items.push(Item {
                    stx,
                    kind,
                    place: self.frame.place,
                    parameters: self.frame.parameters.clone(),
                });
            }
            Ok(None) => {}
            Err(error) => {
                self.excuse(&stx);
                self.report(error);
            }
        }
    }

    pub(super) fn lifted(&self, lift: Lift) -> Item {
        let kind = ItemKind::Definition(Box::new((lift.ids, lift.variables.into())));
        Item {
            stx: lift.expression,
            kind,
            place: lift.place,
            parameters: self.frame.parameters.clone(),
        }
    }

    fn module_item(
        &mut self,
        form: Syntax,
        head: Head,
        forms: &mut Worklist,
    ) -> Result<Option<(Syntax, ItemKind)>> {
        let Head::Core(core) = head else { return Ok(Some((form, ItemKind::Expression))) };
        let in_module = self.frame.is_in_module();
        let listed = match core {
            _ if !form.is_pair() => return Ok(Some((form, ItemKind::Expression))),
            CoreForm::Begin | CoreForm::WithParameters => {
                return forms.splice(core, &form, self).map(|()| None);
            }
            CoreForm::DefineValues => {
                let (ids, value) = definition_parts(&form, self.frame.region().use_sites)?;
                let variables =
                    self.define_globals(&ids, false)?.iter().map(|it| it.variable).collect();
                return Ok(Some((value, ItemKind::Definition(Box::new((ids, variables))))));
            }
            CoreForm::DefineSyntaxes => self.define_syntaxes(&form)?,
            CoreForm::BeginForSyntax => wb_syntax::deep(|| self.begin_for_syntax(&form))?,
            CoreForm::Require | CoreForm::LocalRequire => {
                let specs = form.remove_scopes(self.frame.region().use_sites);
                self.require(&specs).unwrap_or_else(|error| self.halt(error));
                Some(form)
            }
            CoreForm::Module => self.submodule(&form, false).unwrap_or_else(|error| {
                self.halt(error);
                None
            }),
            CoreForm::Provide if in_module => {
                operands(&form, 0)?;
                self.frame.declarations.provides.push((form.clone(), self.frame.phase));
                Some(form)
            }
            CoreForm::ModuleStar if in_module => {
                self.frame.declarations.later_modules.push(form);
                None
            }
            CoreForm::Declare if in_module => Some(form),
            _ => return Ok(Some((form, ItemKind::Expression))),
        };
        Ok(listed
            .filter(|_| self.frame.declarations.listing.is_some())
            .map(|form| (form, ItemKind::Done)))
    }

    fn define_syntaxes(&mut self, form: &Syntax) -> Result<Option<Syntax>> {
        let (ids, value) = definition_parts(form, self.frame.region().use_sites)?;
        // At the top level, giving no values declares variables that a later form will define.
        let gives_none = value.array().is_some_and(|[f]| f.symbol() == Some("values".into()));
        if gives_none && self.frame.home.is(ModuleKind::TopLevel) {
            return self.define_globals(&ids, false).map(|_| None);
        }
        let globals = self.define_globals(&ids, true)?;
        let variables: SmallVec<[_; 1]> = globals.iter().map(|it| it.variable).collect();
        let defined = self.compile_time_code(value, sole_name(&ids), Some(&variables)).and_then(
            |(code, listed)| {
                self.run(&code)?;
                self.keep(&code, self.frame.home.is(ModuleKind::Library) || self.is_inert(&code));
                globals.iter().try_for_each(|&global| self.load_macro(global))?;
                Ok(listed)
            },
        );
        match defined {
            Ok(listed) => Ok(listed.map(|value| {
                self.listed_definition(CoreForm::DefineSyntaxes, ids, &variables, value)
            })),
            Err(error) => {
                globals
                    .iter()
                    .for_each(|&global| self.remember_value(global, 0, Transformer::Broken.into()));
                Err(error)
            }
        }
    }

    fn load_macro(&mut self, global: Global) -> Result<()> {
        let value = self.driver().value(self, global.variable, 0)?;
        if matches!(value.transformer, Transformer::Rename(_)) {
            self.frame.declarations.aliases.push(global.variable.name);
        }
        self.remember_value(global, 0, value);
        Ok(())
    }

    fn begin_for_syntax(&mut self, form: &Syntax) -> Result<Option<Syntax>> {
        operands(form, 0)?;
        let (phase, first) = (self.next_phase()?, self.frame.declarations.codes.len());
        let outer =
            self.frame.declarations.listing.as_mut().map(|it| std::mem::take(&mut it.forms));
        let (expanded, last) = self.in_unit(phase, |this| {
            this.attempt(|this| {
                this.visit_imports().map(|()| this.module_level(form.clone(), 1, None))
            })
        });
        let listing = self.frame.declarations.listing.as_mut().zip(outer);
        let listed = listing.map(|(listing, outer)| std::mem::replace(&mut listing.forms, outer));
        let earlier =
            self.frame.declarations.codes[first..].iter().filter(|code| code.phase == phase);
        let codes: Vec<_> = earlier.chain([&last]).cloned().collect();
        self.keep(&last, false);
        // Macros that follow would fail on what this should have defined.
        if let Err(error) =
            expanded.and_then(|()| codes.iter().try_for_each(|code| self.run(code).map(drop)))
        {
            self.halt(error);
        }
        Ok(listed.map(|forms| Syntax::list(form.head().into_iter().chain(forms)).like(form)))
    }

    /// Expands what remains of an item, and adds it to the unit after whatever that lifts.
    pub(crate) fn second_pass(&mut self, item: Item, printer: Option<&Syntax>) {
        let name = match &item.kind {
            ItemKind::Done => return self.list(Some(item.stx)),
            ItemKind::Definition(definition) => sole_name(&definition.0),
            ItemKind::Expression if self.frame.home.is(ModuleKind::Library) => {
                return self.report(Diagnostic::error(
                    &item.stx,
                    "a library's body can hold only definitions",
                ));
            }
            ItemKind::Expression => None,
        };
        let place = std::mem::replace(&mut self.frame.place, item.place);
        let parameters = std::mem::replace(&mut self.frame.parameters, item.parameters);
        let (value, lifts) = self.with_module_lifts(|this| this.expression(item.stx, name));
        for lift in lifts {
            wb_syntax::deep(|| self.second_pass(self.lifted(lift), None));
        }
        let (form, listed) = match item.kind {
            ItemKind::Definition(definition) => {
                let (ids, variables) = *definition;
                if self.is_taking_notes()
                    && matches!(self.frame.emitter.unit.nodes[value].expr, Expr::Lambda(..))
                {
                    ids.items().for_each(|id| _ = self.note_bound(&id, Role::Function));
                }
                let listed = self
                    .listed(value)
                    .map(|it| self.listed_definition(CoreForm::DefineValues, ids, &variables, it));
                (self.emit_definition(&variables, value), listed)
            }
            _ => {
                let form = printer.map_or(value, |printer| self.printing(value, printer));
                (form, self.listed(form))
            }
        };
        self.frame.emitter.unit.forms.push(form);
        self.list(listed);
        (self.frame.place, self.frame.parameters) = (place, parameters);
    }

    /// `(call-with-values (lambda () value) printer)`, unless there can be nothing to print.
    fn printing(&mut self, value: Id<Node>, printer: &Syntax) -> Id<Node> {
        let unit = &mut self.frame.emitter.unit;
        if matches!(unit.nodes[value].expr, Expr::SetExternal(..)) {
            return value;
        }
        let clause = Clause { parameters: unit.locals.extend([]), rest: false, body: value };
        let clauses = unit.clauses.extend([clause]);
        let arguments =
            [self.emit(Expr::Lambda(None, clauses)), self.expression(printer.clone(), None)];
        self.emit_primitive_call(symbol!("call-with-values"), &arguments)
    }

    fn listed_definition(
        &mut self,
        core: CoreForm,
        mut ids: Syntax,
        variables: &[Variable],
        value: Syntax,
    ) -> Syntax {
        if self.frame.declarations.listing.as_ref().is_some_and(|it| it.distinguishes) {
            ids = Syntax::list(variables.iter().map(|it| Syntax::identifier(it.name)));
        }
        Syntax::list([self.core_id(core), ids, value]).at(self.frame.place)
    }
}

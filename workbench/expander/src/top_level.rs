//! The top level, where `eval` works.
//!
//! It is a module that is never finished. Each form is expanded and run before the next is
//! looked at, a name may be defined again, and an unbound name is taken to be defined later.

use std::cell::RefCell;
use std::rc::Rc;

use wb_ir::Variable;
use wb_syntax::{ScopeSet, Symbol, Syntax};

use crate::binding::{Home, Rank};
use crate::core_form::CoreForm;
use crate::frame::Frame;
use crate::macros::{Head, Site, Worklist};
use crate::module::Declarations;
use crate::reify::Listing;
use crate::{
    Code, ContextKind, Expander, ModuleKind, ModuleName, Requirement, Result, Transformer,
};

/// The bindings of one namespace.
pub struct TopLevel {
    home: Rc<Home>,
    scopes: ScopeSet,
    declarations: RefCell<Declarations>,
}

/// What is left of a form that is being evaluated.
pub struct TopLevelForms(Worklist);

/// How far a top-level form is expanded.
#[derive(Clone, Copy)]
pub enum Extent {
    /// By one step of the macro that heads it.
    Once,
    /// Until no macro heads it.
    Head,
    /// Until only core forms remain.
    Full,
}

impl TopLevel {
    /// The module that its variables belong to.
    pub fn name(&self) -> ModuleName {
        self.home.name
    }

    /// `stx` in the lexical context of this namespace: `namespace-syntax-introduce`.
    pub fn introduce(&self, stx: &Syntax) -> Syntax {
        stx.add_scopes(self.scopes)
    }

    /// The variable that `name` refers to if nothing else binds it.
    pub fn variable(&self, name: Symbol) -> Variable {
        Variable { module: self.home.name.0, name, phase: 0 }
    }
}

impl Expander {
    /// An empty namespace, or one that sees the module in which `anchor` was written.
    pub fn top_level(&mut self, anchor: Option<&Syntax>) -> TopLevel {
        let name = ModuleName::numbered(crate::module::TOP_LEVEL, self.next_serial());
        let home = self.homes.open(name, ModuleKind::TopLevel);
        let seen = anchor.into_iter().flat_map(|anchor| anchor.scopes().module_scopes().iter());
        let scopes = seen.fold(home.scopes(), ScopeSet::with);
        let declarations =
            RefCell::new(Declarations { module_scopes: scopes, ..Declarations::default() });
        TopLevel { home, scopes, declarations }
    }

    /// Does `work` as if expanding a form of `top`.
    pub fn at_top_level<T>(
        &mut self,
        top: &TopLevel,
        work: impl FnOnce(&mut Expander) -> Result<T>,
    ) -> Result<T> {
        let mut frame = Frame::new(Rc::clone(&top.home));
        frame.declarations = top.declarations.take();
        frame.declarations.module_scopes = top.scopes;
        self.in_frame(frame, |this| {
            let result = work(this);
            top.declarations.replace(std::mem::take(&mut this.frame.declarations));
            result
        })
    }

    /// Starts on `stx`, which must have the namespace's context already.
    pub fn top_level_forms(&self, stx: Syntax) -> TopLevelForms {
        TopLevelForms(Worklist::detached(stx))
    }

    /// Expands `body` as that of a module in `language`, for a language that has no other way in,
    /// and gives the code to run. Its definitions go to the top level, and it exports nothing.
    pub fn module_body_at_top_level(
        &mut self,
        top: &TopLevel,
        body: Syntax,
        language: &Syntax,
    ) -> Result<Vec<Rc<Code>>> {
        let known = top.declarations.borrow().requirements.len();
        let expanded = self.at_top_level(top, |this| {
            this.frame.stands_for_module = true;
            this.frame.source = Some(this.sources.place(body.span()).source);
            this.reach(&body);
            let form = this.module_begin(body, language)?;
            this.module_body(form)?;
            let last = this.finish_unit();
            this.keep(&last, false);
            Ok(())
        });
        let mut codes = std::mem::take(&mut top.declarations.borrow_mut().codes);
        let required = top.declarations.borrow().requirements[known..].to_vec();
        self.instantiate_all(required)?;
        codes.retain(|code| code.phase == 0);
        expanded.map(|()| codes)
    }

    fn instantiate_all(&mut self, required: Vec<Requirement>) -> Result<()> {
        required.iter().try_for_each(|it| self.driver().instantiate(self, it.module, it.shift, 0))
    }

    /// The code of the next form, to be run before asking again, and whether it is the last.
    /// Imports and macro definitions take effect here, and leave no code.
    pub fn next_top_level(
        &mut self,
        top: &TopLevel,
        forms: &mut TopLevelForms,
    ) -> Result<(Rc<Code>, bool)> {
        let (code, required) = self.at_top_level(top, |this| {
            let (mut items, known) = (Vec::new(), this.frame.declarations.requirements.len());
            if let Some(stx) = forms.0.next(this) {
                this.frame.source =
                    Some(this.sources.place(stx.span()).source).filter(|_| !stx.span().is_none());
                this.module_form(stx, &mut forms.0, &mut items);
            }
            items.into_iter().for_each(|item| this.second_pass(item, None));
            Ok((this.finish_unit(), this.frame.declarations.requirements[known..].to_vec()))
        })?;
        self.instantiate_all(required)?;
        Ok((code, forms.0.is_empty()))
    }

    /// Makes `name` refer to its top-level variable, whatever it meant before.
    pub fn bind_top_level(&mut self, top: &TopLevel, name: Symbol) -> Result<()> {
        let id = top.introduce(&Syntax::identifier(name));
        self.at_top_level(top, |this| this.define_global(&id, false, Rank::Defined).map(drop))
    }

    /// Imports all of `module` into the namespace, which must have instantiated it.
    pub fn require_at_top_level(&mut self, top: &TopLevel, module: ModuleName) -> Result<()> {
        let form = Syntax::list([self.core_id(CoreForm::Require), module.to_path()]);
        self.at_top_level(top, |this| this.require(&top.introduce(&form)))
    }

    /// Lets the namespace refer to a module that another declared, by the name given there.
    pub fn declare_at_top_level(&mut self, top: &TopLevel, module: ModuleName) -> Result<()> {
        self.at_top_level(top, |this| {
            let name = module.parts().next().filter(|_| module.is_transient());
            this.frame
                .declarations
                .top_level_modules
                .extend(name.map(|name| (Symbol::new(name), module.root())));
            Ok(())
        })
    }

    /// The expansion of a top-level form, which is not evaluated: `expand` and its kin.
    pub fn expand_top_level(
        &mut self,
        top: &TopLevel,
        stx: Syntax,
        extent: Extent,
    ) -> Result<Syntax> {
        self.at_top_level(top, |this| {
            let site =
                Site { kind: ContextKind::TopLevel, name: None, inside: top.home.inside.into() };
            let id = stx.head().unwrap_or_else(|| stx.clone());
            match (extent, this.immediate_value(&id)?.map(|value| value.transformer)) {
                (Extent::Full, _) => {}
                (Extent::Head, _) => return Ok(this.expand_head(stx, site, &[])?.0),
                (Extent::Once, None | Some(Transformer::Core(_))) => return Ok(stx),
                (Extent::Once, Some(transformer)) => {
                    return this.apply(&transformer, &id, &stx, site, false);
                }
            }
            let expanded =
                this.capturing_lifts(|this| match this.expand_head(stx, site, &[])? {
                    (form, Head::Core(CoreForm::Module)) => {
                        let declared = this.frame.declarations.top_level_modules.clone();
                        this.frame.declarations.listing = Some(Listing::default());
                        let listed = this.submodule(&form, false);
                        (
                            this.frame.declarations.listing,
                            this.frame.declarations.top_level_modules,
                        ) = (None, declared);
                        Ok(listed?.unwrap_or(form))
                    }
                    (form, _) => this.expand_fully(form, site),
                })?;
            Ok(expanded.array().map_or(expanded.clone(), |[_, only]| only))
        })
    }
}

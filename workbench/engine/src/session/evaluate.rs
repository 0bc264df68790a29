//! Gives an entry its meaning, and prints its results.

use wb_expander::{Binding, Expander, ModuleSource, Result, TopLevel};
use wb_runtime::primitives::CURRENT_PRINT;
use wb_syntax::{Syntax, Tail, symbol};

use super::{Entry, Notation, Session};
use crate::bridge::WithRuntime;
use crate::driver::Core;

impl Session {
    pub(super) fn import(&mut self, expander: &mut Expander, path: Option<Syntax>) -> Result<()> {
        let Some(path) = path.filter(|_| self.language.is_none()) else { return Ok(()) };
        let module = expander.module_name_from(&path, self.module)?;
        self.namespace.enter(expander, |expander, core, top| {
            expander.require_at_top_level(top, module)?;
            core.run_module(expander, module, 0, 0)
        })?;
        self.language = Some(path);
        Ok(())
    }

    pub(super) fn evaluate(
        &mut self,
        core: &Core,
        expander: &mut Expander,
        entry: Entry,
    ) -> Result<()> {
        let (forms, body) = match entry {
            Entry::Unfinished | Entry::Form(None) => return Ok(()),
            Entry::Form(Some(form)) => {
                (vec![form.clone()], Syntax::list([form.clone()]).like(&form))
            }
            Entry::Module(ModuleSource { language, body, .. }) => {
                self.import(expander, language)?;
                (self.interactions(&body), body)
            }
        };
        self.namespace.enter(expander, |expander, _, top| {
            if let Some(language) =
                self.language.as_ref().filter(|_| !self.interacts(expander, top))
            {
                let (body, language) = (top.introduce(&body), top.introduce(language));
                let codes = expander.module_body_at_top_level(top, body, &language)?;
                return codes.iter().try_for_each(|code| core.run_code(expander, code, 0));
            }
            forms.iter().try_for_each(|form| {
                run(core, expander, top, top.introduce(&interaction(form)))?;
                print_results(expander)
            })
        })
    }

    /// What to give to `#%top-interaction`, of a module's `body`: each form in turn, as Racket
    /// does, or for a reader in Rust the list of them all.
    fn interactions(&self, body: &Syntax) -> Vec<Syntax> {
        let is_whole = |form: &Syntax| {
            form.head().is_some_and(|head| head.symbol() == Some(symbol!("#%module-begin")))
        };
        let forms = match body.array() {
            Some([only]) if is_whole(&only) => only.skip(1).at(only.span()),
            _ => body.clone(),
        };
        match self.notation {
            Notation::Rust(_) if !forms.is_empty() => vec![forms],
            _ => forms.items().collect(),
        }
    }

    /// Whether `#%top-interaction` is the way in. It is not if the language has a
    /// `#%module-begin` and a reader of its own, and has only inherited this from Racket.
    fn interacts(&self, expander: &mut Expander, top: &TopLevel) -> bool {
        let is_set = super::entry::has_own_reader(expander);
        let mut is_from_racket = |name| {
            let binding = expander.resolve_at(&top.introduce(&Syntax::identifier(name)), 0)?;
            Some(matches!(binding, Binding::Global(global) if global.in_library && {
                let module = global.module().0.as_str();
                module.starts_with("#%") || module.split('/').next() == Some("racket")
            }))
        };
        match (is_from_racket("#%top-interaction"), is_from_racket("#%module-begin")) {
            (None, _) => false,
            (Some(true), Some(false)) => is_set || matches!(self.notation, Notation::SExpressions),
            _ => true,
        }
    }
}

/// `(#%top-interaction . form)`.
pub(super) fn interaction(form: &Syntax) -> Syntax {
    let head = Syntax::identifier(symbol!("#%top-interaction"));
    Syntax::list_onto([head], Tail::Dotted(form.clone())).at(form.span())
}

fn run(core: &Core, expander: &mut Expander, top: &TopLevel, form: Syntax) -> Result<()> {
    let mut forms = expander.top_level_forms(form);
    loop {
        let (code, is_last) = expander.next_top_level(top, &mut forms)?;
        core.run_code(expander, &code, 0)?;
        if is_last {
            return Ok(());
        }
    }
}

/// Gives each value of the last run to `current-print`.
fn print_results(expander: &mut Expander) -> Result<()> {
    let results: Vec<_> =
        expander.enter(|cx| cx.results().into_iter().map(|it| cx.root(it)).collect());
    results.iter().try_for_each(|result| {
        expander.call(|cx| Ok(cx.tail_call(CURRENT_PRINT.get(cx), &[result.get(cx)])), |_, _| ())
    })
}

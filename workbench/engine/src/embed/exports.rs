//! The ways in which a host gets values from source text.

use std::fmt;
use std::rc::{Rc, Weak};

use wb_expander::{Expander, Module, ModulePath, Result};
use wb_syntax::{Diagnostic, Span, Symbol, Syntax, closest_name, sexp};

use super::{from_results, from_value};
use crate::driver::{Core, Instances};
use crate::primitives::evaluate_export;
use crate::{Engine, Errors, FromValue, Program};

/// A module that has been [imported](Engine::import), with its state.
#[derive(Clone)]
pub struct Exports {
    module: Rc<Module>,
    instances: Rc<Instances>,
    engine: Weak<Core>,
}

impl Exports {
    /// The names that it provides, in order.
    pub fn names(&self) -> Vec<&'static str> {
        names_at_run_time(&self.module)
    }
}

pub(crate) fn names_at_run_time(module: &Module) -> Vec<&'static str> {
    let at_run_time = |name: &Symbol| module.export(*name).iter().any(|it| it.phase == 0);
    let names = module.export_names().into_iter().filter(at_run_time);
    let mut names: Vec<_> = names.map(Symbol::as_str).collect();
    names.sort_unstable();
    names
}

impl fmt::Debug for Exports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Exports").field(&self.module.name.short()).finish()
    }
}

impl Engine {
    /// Loads a module and runs its body, but not its `main` submodule.
    ///
    /// Each import starts afresh: it shares no state with another, even of the same module. To
    /// take up an edit, import the program again.
    ///
    /// ```
    /// # use workbench::{Engine, Options, Procedure, Program};
    /// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
    /// let text = "#lang racket/base
    ///             (provide count bump!)
    ///             (define count 0)
    ///             (define (bump! by) (set! count (+ count by)))";
    /// let counter = engine.import(&Program::text("counter.rkt", text))?;
    /// let bump: Procedure = engine.get(&counter, "bump!")?;
    /// engine.call::<()>(&bump, (5,))?;
    /// assert_eq!(engine.get::<i64>(&counter, "count")?, 5);
    /// # Ok::<(), workbench::Errors>(())
    /// ```
    pub fn import(&mut self, program: &Program) -> Result<Exports, Errors> {
        let (name, engine) = (self.load(program)?, Rc::downgrade(&self.core));
        self.work(|core, expander| {
            let (result, instances) =
                core.afresh(|| core.without_exit(|| core.run_module(expander, name, 0, 0)));
            result.and(expander.module(name)).map(|module| Exports { module, instances, engine })
        })
    }

    /// The present value of what a module provides as `name`.
    pub fn get<T: FromValue>(&mut self, exports: &Exports, name: &str) -> Result<T, Errors> {
        self.work(|core, expander| {
            if !std::ptr::eq(exports.engine.as_ptr(), core) {
                return Err(Diagnostic::error(Span::NONE, "the handle belongs to another engine"));
            }
            let instances = Rc::clone(&exports.instances);
            let value = core.within(instances, || provided(core, expander, exports, name))?;
            core.converting(|cx| from_value(cx, value.get(cx)).map_err(|error| error.who(name)))
        })
    }

    /// Evaluates s-expressions that can use the names of one library, such as `racket/base`, and
    /// converts the value of the last. Their definitions last only for this call.
    ///
    /// ```
    /// # use workbench::{Engine, Options};
    /// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
    /// let squares: Vec<u32> = engine.eval("racket/base", "(for/list ([n 4]) (* n n))")?;
    /// assert_eq!(squares, [0, 1, 4, 9]);
    /// # Ok::<(), workbench::Errors>(())
    /// ```
    pub fn eval<T: FromValue>(&mut self, library: &str, text: &str) -> Result<T, Errors> {
        self.work(|core, expander| {
            let name = core.begin(expander, &Program::text("eval", text))?;
            let parse = sexp::read(&core.source_of(name)?).abridged();
            Diagnostic::together(parse.diagnostics).map_or(Ok(()), Err)?;
            let library = core.resolve_path(&ModulePath::Library(library.to_owned()), name)?;
            let mut evaluate = || {
                let top = expander.top_level(None);
                core.run_module(expander, library, 0, 0)?;
                expander.require_at_top_level(&top, library)?;
                let begin = expander.core_identifier("begin");
                let forms = parse.forms.iter().map(|form| top.introduce(form));
                let mut forms =
                    expander.top_level_forms(Syntax::list([begin].into_iter().chain(forms)));
                loop {
                    let (code, is_last) = expander.next_top_level(&top, &mut forms)?;
                    core.run_code(expander, &code, 0)?;
                    if is_last {
                        return Ok(());
                    }
                }
            };
            core.afresh(|| core.without_exit(&mut evaluate)).0?;
            core.converting(|cx| from_results(cx).map_err(|error| error.who("the result")))
        })
    }
}

fn provided(
    core: &Core,
    expander: &mut Expander,
    exports: &Exports,
    name: &str,
) -> Result<wb_runtime::Root> {
    let (module, symbol) = (&exports.module, Symbol::new(name));
    let fault =
        |what: String| Diagnostic::error(Span::NONE, format!("{} {what}", module.name.short()));
    let Some(export) = module.export(symbol).into_iter().find(|export| export.phase == 0) else {
        let error = fault(format!("does not provide `{name}`"));
        return Err(match closest_name(name, exports.names()) {
            Some(similar) => error.help(format!("did you mean `{similar}`?")),
            None => error,
        });
    };
    let variable = export.global.variable;
    if !export.global.is_syntax {
        return core.variable_value(expander, variable, -variable.phase, |cx, it| cx.root(it));
    }
    // A constructor or a procedure with a contract is a macro. To expand it needs this version of
    // its module, which an edit may have replaced.
    let latest = expander.declared(module.name);
    expander.declare(Rc::clone(module));
    let value = core.without_exit(|| evaluate_export(expander, module.name, symbol));
    match latest {
        Some(latest) => expander.declare(latest),
        None => expander.forget(module.name),
    }
    value
}

//! Calls from the host.

use wb_runtime::{Cx, Error, Outcome, port};
use wb_syntax::ScopeTable;

use super::{from_results, from_value};
use crate::language::guarded;
use crate::{Arguments, Engine, Errors, FromValue, Procedure};

impl Engine {
    /// Calls a procedure, and converts its result. Several results convert as a list does.
    ///
    /// The call itself allocates nothing.
    ///
    /// ```
    /// # use workbench::{Engine, Options, Procedure};
    /// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
    /// let divide: Procedure = engine.eval("racket/base", "quotient/remainder")?;
    /// assert_eq!(engine.call::<(i32, i32)>(&divide, (7, 2))?, (3, 1));
    ///
    /// let errors = engine.call::<(i32, i32)>(&divide, (7, 0)).unwrap_err();
    /// assert_eq!(errors.0[0].message, "quotient/remainder: division by zero");
    /// # Ok::<(), workbench::Errors>(())
    /// ```
    #[inline]
    pub fn call<T: FromValue>(
        &mut self,
        procedure: &Procedure,
        arguments: impl Arguments,
    ) -> Result<T, Errors> {
        let _shift = self.core.governor.enter();
        let current = ScopeTable::make_current(&mut self.scopes);
        let called = self.core.vm.borrow_mut().call(
            |cx, call| {
                guarded("an argument", || arguments.push(cx, call))?;
                procedure.0.get(cx)
            },
            |cx, result| (from_value(cx, result), port::needs_flush(cx)),
        );
        drop(current);
        match called {
            Ok((Ok(result), false)) if self.core.governor.last_stop().is_none() => Ok(result),
            _ => self.finish_call(procedure, called.map(|(result, _)| result)),
        }
    }

    /// Sees to a call that has printed, failed, or stopped to ask for something.
    #[inline(never)]
    fn finish_call<T: FromValue>(
        &mut self,
        procedure: &Procedure,
        called: Result<Result<T, Error>, Box<Outcome>>,
    ) -> Result<T, Errors> {
        self.work(|core, expander| {
            let result = match called {
                Ok(result) => result,
                Err(outcome) => {
                    core.without_exit(|| core.serve(expander, *outcome))?;
                    core.vm.borrow().enter(from_results)
                }
            };
            core.converting(|cx| result.map_err(|error| error.who(result_of(cx, procedure))))
        })
    }
}

fn result_of(cx: Cx<'_>, procedure: &Procedure) -> String {
    let name = procedure.0.get(cx).ok().and_then(|it| it.as_procedure()?.name(cx));
    name.map_or("the result".to_owned(), |name| format!("the result of `{name}`"))
}

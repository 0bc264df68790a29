//! Runs the machine, and serves it when it stops to ask for something.

use std::rc::Rc;

use wb_expander::{Expander, ModuleName, Result};
use wb_runtime::{Cx, Error, Outcome, Step, Value, port, primitives};
use wb_syntax::{Diagnostic, Span};

use super::{Core, Instances};
use crate::bridge;

impl Core {
    /// Runs `first`, as the body of a primitive, to its end. [`Cx::results`] then has its values.
    pub fn run(
        &self,
        expander: &mut Expander,
        first: impl for<'v> FnOnce(Cx<'v>) -> wb_runtime::Result<Step<'v>>,
    ) -> Result<()> {
        self.governor.watch();
        wb_limits::shielded(|| {
            let outcome = self.vm.borrow_mut().start(first);
            self.serve(expander, outcome)
        })
    }

    /// Takes a run from its first outcome to its end.
    pub fn serve(&self, expander: &mut Expander, mut outcome: Outcome) -> Result<()> {
        loop {
            let reply = match outcome {
                Outcome::Done => return Ok(()),
                Outcome::Failed(failure) => {
                    return Err(self.vm.borrow().enter(|cx| bridge::diagnose(cx, failure)));
                }
                Outcome::Escaped(jump) => {
                    return Err(bridge::abandon("a jump left compile-time code", jump));
                }
                Outcome::Exit(status) => {
                    self.exit.set(Some(status));
                    return Err(bridge::abandon(
                        "`exit` was called at compile time",
                        Error::exit(status),
                    ));
                }
                Outcome::HostCall(_) => {
                    let request = self.vm.borrow().enter(bridge::take_request);
                    wb_syntax::deep(|| request(expander))
                }
                Outcome::Initialise(slot) => self.initialise(expander, slot),
            };
            outcome = self.vm.borrow_mut().resume(|cx| match reply {
                Ok(reply) => (reply.0)(cx),
                Err(error) => Err(bridge::raise(cx, error)),
            });
        }
    }

    /// Runs a module as Racket runs the one that it is given.
    pub fn run_main(&self, expander: &mut Expander, module: ModuleName) -> Result<u8> {
        self.vm.borrow().enter(|cx| {
            primitives::ARGUMENTS.set(cx, primitives::arguments(cx, &self.arguments));
            if let Some(file) = module.file() {
                let file = file.strip_prefix(&self.directory).unwrap_or(file);
                primitives::RUN_FILE.set(cx, cx.string(&file.to_string_lossy()));
            }
        });
        self.exit.set(None);
        let names = [module.submodule("configure-runtime"), module, module.submodule("main")];
        let declared: Vec<_> =
            names.into_iter().filter(|&name| expander.declared(name).is_some()).collect();
        let (result, _) = self.afresh(|| {
            declared.into_iter().try_for_each(|name| self.run_module(expander, name, 0, 0))
        });
        let result = result.and(self.flush());
        self.exit.take().map_or(result.map(|()| 0), Ok)
    }

    /// Does `work` as a program of its own, and gives the instances that it has made too.
    pub fn afresh<T>(&self, work: impl FnOnce() -> T) -> (T, Rc<Instances>) {
        let running = Rc::clone(&self.running.borrow());
        let result = self.within(running, work);
        self.current.replace(Rc::default());
        (result, self.running.replace(Rc::clone(&self.current.borrow())))
    }

    /// Does `work` for a host that expects a value, to whom an `exit` is a failure.
    pub fn without_exit<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.exit.set(None);
        let result = work();
        let Some(status) = self.exit.take() else { return result };
        Err(Diagnostic::error(Span::NONE, format!("the program exited with status {status}")))
    }

    /// Undoes what a failure has left half done, so that the engine can go on.
    pub fn recover(&self) {
        self.rearm_libraries();
        self.loader.borrow_mut().forget_failures();
    }

    /// The status that a program has asked to exit with since the last call.
    pub fn take_exit(&self) -> Option<u8> {
        self.exit.take()
    }

    /// Writes out what programs have printed.
    pub fn flush(&self) -> Result<()> {
        let outcome =
            self.vm.borrow_mut().start(|cx| port::flush_all(cx).map(|()| Value::VOID.into()));
        match outcome {
            Outcome::Failed(failure) => Err(Diagnostic::error(Span::NONE, failure.message)),
            // Whoever was reading has gone, and there is nobody to tell.
            _ => Ok(()),
        }
    }
}

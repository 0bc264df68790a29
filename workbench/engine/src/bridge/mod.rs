//! For Rust code that works on both sides: primitives that handle syntax or ask the expander,
//! and macros that look at run-time values.
//!
//! A primitive cannot use the expander while it holds values, since the expander may run the
//! machine and so move them. It hands a closure to [`with_expander`], which runs once the
//! primitive has returned.

mod error;
mod syntax;
mod transformer;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use error::{SHOWS_LOCATION, abandon, diagnose};
pub use error::{if_uncaught, raise, raise_with_fields};
pub(crate) use syntax::value_atom;
pub use syntax::{
    Id, LOCATION, Stx, describe, location_of, span_of, syntax_of, to_datum, to_syntax, unwrap,
};
pub(crate) use transformer::{RENAME_PROPERTY, SET_PROPERTY, Wrapper, classify, set_procedure};
pub use transformer::{compile_time_value, macro_value, native_macro};
use wb_datum::Opaque;
use wb_expander::{Expander, Result};
use wb_runtime::{Arity, Constant, Cx, IntoStep, Root, Step, Value};
use wb_syntax::{Diagnostic, Sources};

use crate::driver::Core;

type Body = dyn for<'v> FnOnce(Cx<'v>) -> wb_runtime::Result<Step<'v>>;
type Request = Box<dyn FnOnce(&mut Expander) -> Result<Reply>>;

/// What a primitive goes on to do, once the expander has answered it.
pub struct Reply(pub(crate) Box<Body>);

/// The rest of a primitive, for the closure of [`with_expander`] to return.
pub fn reply(rest: impl for<'v> FnOnce(Cx<'v>) -> wb_runtime::Result<Step<'v>> + 'static) -> Reply {
    Reply(Box::new(rest))
}

impl<'v> IntoStep<'v> for Reply {
    fn into_step(self, cx: Cx<'v>) -> wb_runtime::Result<Step<'v>> {
        (self.0)(cx)
    }
}

/// What the engine keeps in its machine.
struct Shared {
    sources: Rc<Sources>,
    directory: PathBuf,
    request: RefCell<Option<Request>>,
    /// The last diagnostic that became an exception, and that exception's message.
    raised: RefCell<Option<(String, Diagnostic)>>,
}

pub(crate) fn install(cx: Cx<'_>, sources: Rc<Sources>, directory: PathBuf) {
    cx.state_or(|| Shared {
        sources,
        directory,
        request: RefCell::default(),
        raised: RefCell::default(),
    });
}

fn shared(cx: Cx<'_>) -> &Shared {
    cx.existing_state().expect("the machine belongs to an engine")
}

/// The texts that spans point into.
pub fn sources(cx: Cx<'_>) -> &Rc<Sources> {
    &shared(cx).sources
}

/// The step that does `work` and gives its result: anything that a primitive can return, or a
/// [`Reply`]. A diagnostic is raised as a syntax error.
pub fn with_expander<'v, R>(
    cx: Cx<'v>,
    work: impl FnOnce(&mut Expander) -> Result<R> + 'static,
) -> Step<'v>
where
    R: for<'w> IntoStep<'w> + 'static,
{
    static SERVE: Constant =
        Constant::new(|cx| cx.host_procedure("expander", Arity::exactly(0), 0));
    let request =
        |expander: &mut Expander| work(expander).map(|result| reply(|cx| result.into_step(cx)));
    shared(cx).request.replace(Some(Box::new(request)));
    cx.tail_call(SERVE.get(cx), &[])
}

pub(crate) fn take_request(cx: Cx<'_>) -> Request {
    shared(cx).request.take().expect("only `with_expander` calls the host")
}

/// The value behind a [`CompileTimeValue`](crate::CompileTimeValue) or an opaque atom.
///
/// # Panics
/// If something other than the engine made `opaque`.
pub fn root(opaque: &Opaque) -> &Root {
    opaque.0.downcast_ref().expect("the engine's opaque values are roots")
}

/// A handle on `value` that the expander can keep.
pub fn opaque<'v>(cx: Cx<'v>, value: Value<'v>) -> Opaque {
    Opaque(Rc::new(cx.root(value)))
}

/// Gives a macro's [`Context`](crate::Context) the use of the machine.
pub trait WithRuntime {
    /// Gives `work` access to the heap.
    fn enter<T>(&self, work: impl for<'v> FnOnce(Cx<'v>) -> T) -> T;

    /// Runs `start` as the body of a primitive, and gives what `finish` makes of its values.
    fn call<T>(
        &mut self,
        start: impl for<'v> FnOnce(Cx<'v>) -> wb_runtime::Result<Step<'v>>,
        finish: impl for<'v> FnOnce(Cx<'v>, &[Value<'v>]) -> T,
    ) -> Result<T>;
}

impl WithRuntime for Expander {
    fn enter<T>(&self, work: impl for<'v> FnOnce(Cx<'v>) -> T) -> T {
        Core::of(self).vm.borrow().enter(work)
    }

    fn call<T>(
        &mut self,
        start: impl for<'v> FnOnce(Cx<'v>) -> wb_runtime::Result<Step<'v>>,
        finish: impl for<'v> FnOnce(Cx<'v>, &[Value<'v>]) -> T,
    ) -> Result<T> {
        let core = Core::of(self);
        wb_syntax::introducing(wb_syntax::ScopeSet::EMPTY, || core.run(self, start))?;
        Ok(core.vm.borrow().enter(|cx| finish(cx, &cx.results())))
    }
}

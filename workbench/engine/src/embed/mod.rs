//! What a host does with an engine besides running whole programs: it imports their exports,
//! calls them, and gives them libraries of its own.

mod call;
mod capture;
mod exports;

pub(crate) use capture::Captured;
pub use capture::Printed;
pub use exports::Exports;
pub(crate) use exports::names_at_run_time;
use wb_expander::Result;
use wb_runtime::printer::{self, Mode};
use wb_runtime::{Cx, Error};
use wb_syntax::{Diagnostic, Span};

use crate::driver::Core;
use crate::{Budget, Engine, Errors, FromValue, IntoValue, Module, Value};

impl Engine {
    /// Adds a library of the host's own, for `(require NAME)`.
    ///
    /// ```
    /// # use workbench::{Engine, Options};
    /// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
    /// let stock = std::collections::HashMap::from([("tea", 3)]);
    /// engine.add_library("shop", |shop| {
    ///     shop.export_value("currency", "EUR");
    ///     shop.export_function("stock", move |item: &str| stock.get(item).copied());
    /// })?;
    /// assert_eq!(engine.eval::<u32>("racket/base", r#"(require shop) (stock "tea")"#)?, 3);
    /// # Ok::<(), workbench::Errors>(())
    /// ```
    pub fn add_library(
        &mut self,
        name: &str,
        declare: impl FnOnce(&mut Module),
    ) -> Result<(), Errors> {
        self.work(|core, expander| core.add_library(expander, name, Module::declared_by(declare)))
    }

    /// Converts Rust data once, for a host that will pass it many times.
    pub fn value(&mut self, data: impl IntoValue) -> Result<Value, Errors> {
        self.work(|core, _| core.converting(|cx| Ok(Value(cx.root(data.into_value(cx)?)))))
    }

    /// Converts a value that the host has kept.
    ///
    /// ```
    /// # use workbench::{Engine, Options, Value};
    /// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
    /// let pair: Value = engine.eval("racket/base", r#"(list 1 "one")"#)?;
    /// assert_eq!(engine.convert::<(u8, String)>(&pair)?, (1, "one".to_owned()));
    /// assert_eq!(engine.show(&pair)?, r#"'(1 "one")"#);
    /// # Ok::<(), workbench::Errors>(())
    /// ```
    pub fn convert<T: FromValue>(&mut self, value: &Value) -> Result<T, Errors> {
        self.work(|core, _| core.converting(|cx| from_value(cx, value.get(cx)?)))
    }

    /// A value as `print` shows it. No `prop:custom-write` is run.
    pub fn show(&mut self, value: &Value) -> Result<String, Errors> {
        self.work(|core, _| {
            core.converting(|cx| Ok(printer::text(cx, value.get(cx)?, Mode::Print)))
        })
    }
}

impl Core {
    /// Does `work` on the heap, while no program is running that could catch its error.
    fn converting<T>(&self, work: impl for<'v> FnOnce(Cx<'v>) -> Result<T, Error>) -> Result<T> {
        self.vm.borrow().enter(work).map_err(|it| Diagnostic::error(Span::NONE, it.to_string()))
    }
}

#[inline]
fn from_value<'v, T: FromValue>(cx: Cx<'v>, value: wb_runtime::Value<'v>) -> Result<T, Error> {
    T::from_value(cx, value, &mut Budget::default())
}

/// Converts what the last run gave. Any number of values but one is taken as a list.
fn from_results<T: FromValue>(cx: Cx<'_>) -> Result<T, Error> {
    match cx.results()[..] {
        [value] => from_value(cx, value),
        ref values => from_value(cx, cx.list(values.iter().copied())),
    }
}

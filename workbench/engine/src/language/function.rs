//! Plain Rust functions as procedures.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use wb_runtime::{Arity, Cx, Error, Result, Value};
use wb_syntax::Symbol;

use super::Definition;
use crate::{Budget, FromValue, IntoValue};

/// A Rust function that can be a procedure: one of up to eight [`Argument`]s, whose result is
/// [`IntoValue`]. `Signature` is inferred.
///
/// If it panics, the program stops with an error that it cannot catch.
#[diagnostic::on_unimplemented(
    note = "each parameter must be `FromValue` or `&str`, and the result `IntoValue`",
    note = "a closure must be `Fn + 'static`, and must give the types of its parameters"
)]
pub trait IntoFunction<Signature>: 'static {
    /// The way to make the procedure, which prints with `name`.
    #[doc(hidden)]
    fn into_definition(self, name: &str) -> Definition;
}

/// The type of a function's parameter: any that is [`FromValue`], or `&str`.
pub trait Argument {
    /// What is kept while the function runs.
    #[doc(hidden)]
    type Held: FromValue;
    /// What the function is given.
    #[doc(hidden)]
    type Lent<'a>;

    /// Gives the function its view of the argument.
    #[doc(hidden)]
    fn lend(held: &mut Option<Self::Held>) -> Self::Lent<'_>;
}

impl<T: FromValue> Argument for T {
    type Held = T;
    type Lent<'a> = T;

    fn lend(held: &mut Option<T>) -> T {
        held.take().expect("an argument is lent once")
    }
}

impl Argument for &str {
    type Held = String;
    type Lent<'a> = &'a str;

    fn lend(held: &mut Option<String>) -> &str {
        held.as_deref().unwrap_or_default()
    }
}

/// Runs the host's code, which must not unwind through the machine's frames.
#[inline]
pub(crate) fn guarded<T>(name: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| Err(panicked(name, &*payload)))
}

#[cold]
fn panicked(name: &str, payload: &dyn Any) -> Error {
    let literal = payload.downcast_ref::<&str>().copied();
    let message = literal.or(payload.downcast_ref::<String>().map(String::as_str));
    Error::fatal(format!("{name}: the host panicked: {}", message.unwrap_or("no message")))
}

fn define<F>(name: &str, count: usize, body: F) -> Definition
where
    F: for<'v> Fn(Cx<'v>, &[Value<'v>]) -> Result<Value<'v>> + 'static,
{
    let (name, body) = (Symbol::new(name).as_str(), Rc::new(body));
    Rc::new(move |cx| {
        let body = Rc::clone(&body);
        Ok(cx.function(name, Arity::exactly(count as u32), move |cx, arguments| {
            guarded(name, || body(cx, arguments)).map(Into::into)
        }))
    })
}

macro_rules! functions {
    ($(($($type:ident $index:tt)*))*) => {$(
        // The first bound lets the parameter types be inferred, and the second lets them borrow.
        impl<F, R: IntoValue, $($type: Argument),*> IntoFunction<fn($($type),*) -> R> for F
        where
            F: Fn($($type),*) -> R + for<'a> Fn($($type::Lent<'a>),*) -> R + 'static,
        {
            fn into_definition(self, name: &str) -> Definition {
                fn call<R, $($type),*>(function: &impl Fn($($type),*) -> R, _arguments: ($($type,)*)) -> R {
                    function($(_arguments.$index),*)
                }
                define(name, <[u8]>::len(&[$($index),*]), move |cx, _arguments| {
                    let _budget = &mut Budget::default();
                    let _held = &mut ($(Some($type::Held::from_value(cx, _arguments[$index], _budget)?),)*);
                    call(&self, ($($type::lend(&mut _held.$index),)*)).into_value(cx)
                })
            }
        }
    )*};
}

crate::convert::for_each_tuple!(functions);

//! Plain Rust functions as procedures.

use std::any::{Any, type_name};
use std::fmt::Display;
use std::rc::Rc;

use wb_runtime::{Arity, Cx, Error, Exn, Native, Result, Root};
use wb_syntax::{Number, Symbol};

use super::Definition;

type Heap<'v> = wb_runtime::Value<'v>;

/// Any value of a running program, kept alive while Rust holds it.
#[derive(Clone, Debug)]
pub struct Value(pub Root);

/// The type of a function's parameter.
pub trait Argument {
    /// What is kept while the function runs.
    type Held;
    /// What the function is given.
    type Lent<'a>;

    /// Converts an argument, or says what was expected of it.
    fn hold<'v>(cx: Cx<'v>, value: Heap<'v>) -> Result<Self::Held>;

    /// Gives the function its view of the argument.
    fn lend(held: &mut Option<Self::Held>) -> Self::Lent<'_>;
}

/// The type of a function's result.
pub trait Returned {
    /// Converts a result, or raises it.
    fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>>;
}

/// A Rust function that can be a procedure. `Signature` is inferred.
pub trait IntoFunction<Signature>: 'static {
    /// The way to make the procedure, which prints with `name`.
    #[doc(hidden)]
    fn into_definition(self, name: &'static str) -> Definition;
}

macro_rules! owned_arguments {
    ($($type:ty $(where $item:ident)?, |$cx:ident, $value:ident| $hold:expr;)*) => {$(
        impl$(<$item: Argument<Held = $item>>)? Argument for $type {
            type Held = Self;
            type Lent<'a> = Self;

            fn hold<'v>($cx: Cx<'v>, $value: Heap<'v>) -> Result<Self> {
                $hold
            }

            fn lend(held: &mut Option<Self>) -> Self {
                held.take().expect("an argument is lent once")
            }
        }
    )*};
}

owned_arguments! {
    bool, |cx, value| cx.expect(value);
    char, |cx, value| cx.expect(value);
    i64, |cx, value| match value.as_number() {
        Some(Number::Int(n)) => Ok(n),
        _ => Err(cx.wrong_type("an exact integer of 64 bits", value)),
    };
    usize, |cx, value| value.as_index().ok_or_else(|| cx.wrong_type("a natural number of 60 bits", value));
    f64, |cx, value| Ok(cx.expect::<Number>(value)?.to_f64());
    Number, |cx, value| cx.expect(value);
    String, |cx, value| cx.expect(value);
    Symbol, |cx, value| Ok(cx.expect::<wb_runtime::Sym>(value)?.to_syntax(cx));
    Value, |cx, value| Ok(Value(cx.root(value)));
    Vec<T> where T, |cx, value| cx.expect::<wb_runtime::List>(value)?.iter().map(|item| T::hold(cx, item)).collect();
    Option<T> where T, |cx, value| value.if_true().map(|value| T::hold(cx, value)).transpose();
}

impl Argument for &str {
    type Held = String;
    type Lent<'a> = &'a str;

    fn hold<'v>(cx: Cx<'v>, value: Heap<'v>) -> Result<String> {
        cx.expect(value)
    }

    fn lend(held: &mut Option<String>) -> &str {
        held.as_deref().unwrap_or_default()
    }
}

/// Rust data that programs can pass around, but not look into.
struct Shared(Rc<dyn Any>, &'static str);

impl Native for Shared {
    fn type_name(&self) -> &'static str {
        self.1
    }
}

/// The name of a type, without its path or parameters.
fn short_name<T>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default()
}

/// An `Rc` is an opaque value, which some function has returned.
impl<T: 'static> Argument for Rc<T> {
    type Held = Self;
    type Lent<'a> = Self;

    fn hold<'v>(cx: Cx<'v>, value: Heap<'v>) -> Result<Self> {
        let shared = value.as_object().and_then(|object| object.data().downcast_ref::<Shared>());
        let data = shared.and_then(|shared| Rc::clone(&shared.0).downcast().ok());
        data.ok_or_else(|| cx.wrong_type(short_name::<T>(), value))
    }

    fn lend(held: &mut Option<Self>) -> Self {
        held.take().expect("an argument is lent once")
    }
}

/// An `Rc` is an opaque value.
impl<T: 'static> Returned for Rc<T> {
    fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        Ok(cx.value(cx.native(Shared(self, short_name::<T>()), &[])))
    }
}

macro_rules! plain_results {
    ($($type:ty),*) => {$(
        impl Returned for $type {
            fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
                Ok(cx.value(self))
            }
        }
    )*};
}

plain_results!((), bool, char, u8, i32, u32, i64, usize, f64, Number, String, &'static str, Symbol);

impl Returned for Value {
    fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        self.0.try_get(cx).ok_or_else(|| Error::contract("the result belongs to another engine"))
    }
}

/// A `Vec` is a list.
impl<T: Returned> Returned for Vec<T> {
    fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        Ok(cx.list(self.into_iter().map(|item| item.give(cx)).collect::<Result<Vec<_>>>()?))
    }
}

/// `None` is `#f`.
impl<T: Returned> Returned for Option<T> {
    fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        self.map_or(Ok(Heap::FALSE), |value| value.give(cx))
    }
}

/// An `Err` is raised as `NAME: MESSAGE`.
impl<T: Returned, E: Display> Returned for std::result::Result<T, E> {
    fn give<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        self.map_err(|error| Error::new(Exn::Fail, error.to_string()))?.give(cx)
    }
}

macro_rules! functions {
    ($(($($type:ident $index:tt)*))*) => {$(
        // The first bound lets the parameter types be inferred, and the second lets them borrow.
        impl<F, R: Returned, $($type: Argument),*> IntoFunction<fn($($type),*) -> R> for F
        where
            F: Fn($($type),*) -> R + for<'a> Fn($($type::Lent<'a>),*) -> R + 'static,
        {
            fn into_definition(self, name: &'static str) -> Definition {
                fn call<R, $($type),*>(function: &impl Fn($($type),*) -> R, _arguments: ($($type,)*)) -> R {
                    function($(_arguments.$index),*)
                }
                let function = Rc::new(self);
                let arity = Arity::exactly(<[u8]>::len(&[$($index),*]) as u32);
                Box::new(move |cx| {
                    let function = Rc::clone(&function);
                    cx.function(name, arity, move |cx, _arguments| {
                        let _held = &mut ($(Some($type::hold(cx, _arguments[$index])?),)*);
                        Ok(call(&*function, ($($type::lend(&mut _held.$index),)*)).give(cx)?.into())
                    })
                })
            }
        }
    )*};
}

functions! { () (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 G 5) }

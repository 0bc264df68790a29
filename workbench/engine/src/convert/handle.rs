//! What crosses between the host and a program with no conversion.

use std::any::{Any, type_name};
use std::rc::Rc;

use wb_runtime::{Cx, Error, Native, Result, Root};

use super::{Budget, FromValue, Heap, IntoValue};

/// Any value of a program, kept alive while the host holds it. Cloning is cheap.
///
/// It belongs to the engine that made it, and to use it with another is an error.
#[derive(Clone, Debug)]
pub struct Value(pub Root);

/// A [`Value`] that [`Engine::call`](crate::Engine::call) can call.
#[derive(Clone, Debug)]
pub struct Procedure(pub(crate) Value);

impl Value {
    #[inline]
    pub(crate) fn get<'v>(&self, cx: Cx<'v>) -> Result<Heap<'v>> {
        self.0.try_get(cx).ok_or_else(|| Error::contract("the handle belongs to another engine"))
    }
}

impl From<Procedure> for Value {
    fn from(procedure: Procedure) -> Value {
        procedure.0
    }
}

impl FromValue for Value {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Value> {
        // A root takes a few words of its own.
        budget.spend(cx, 40).map(|()| Value(cx.root(value)))
    }
}

impl FromValue for Procedure {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Procedure> {
        cx.expect::<wb_runtime::Procedure>(value)?;
        Value::from_value(cx, value, budget).map(Procedure)
    }
}

macro_rules! handles {
    ($($type:ty, |$handle:ident| $value:expr;)*) => {$(
        impl IntoValue for $type {
            #[inline]
            fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
                let $handle = self;
                $value.get(cx)
            }
        }
    )*};
}

handles! {
    Value, |value| value;
    &Value, |value| value;
    Procedure, |procedure| procedure.0;
    &Procedure, |procedure| procedure.0;
}

/// Rust data that programs can pass around, but not look into.
struct Shared(Rc<dyn Any>, &'static str);

impl Native for Shared {
    fn type_name(&self) -> &'static str {
        self.1
    }

    fn equal(&self, other: &dyn Native) -> bool {
        other.downcast_ref::<Shared>().is_some_and(|other| Rc::ptr_eq(&self.0, &other.0))
    }

    fn equal_hash(&self) -> Option<u64> {
        Some(Rc::as_ptr(&self.0).addr() as u64)
    }

    fn owned_bytes(&self) -> usize {
        size_of_val(&*self.0) / Rc::strong_count(&self.0)
    }
}

/// The name of a type, without its path or parameters. A cell goes by what it holds.
fn short_name<T>() -> &'static str {
    let mut names = type_name::<T>().split(['<', '>']).filter_map(|path| path.rsplit("::").next());
    names.find(|name| !["Cell", "RefCell"].contains(name)).unwrap_or_default()
}

impl<T: 'static> FromValue for Rc<T> {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, _: &mut Budget) -> Result<Self> {
        let data = value.downcast::<Shared>().and_then(|it| Rc::clone(&it.0).downcast().ok());
        data.ok_or_else(|| cx.wrong_type(short_name::<T>(), value))
    }
}

impl<T: 'static> IntoValue for Rc<T> {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        Ok(cx.native(Shared(self, short_name::<T>()), &[]).value())
    }
}

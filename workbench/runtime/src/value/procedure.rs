//! What can be called.

use super::layout::{Kind, tag};
use super::{Object, Sym, Value};
use crate::{Arity, Cx, Result, Step};

/// A native object that is a procedure. See [`Native::as_callable`](crate::Native::as_callable).
pub trait Callable {
    /// The numbers of arguments that `call` takes. The machine checks this first.
    fn arity(&self) -> Arity;

    /// Calls the procedure `this`, as a primitive would be.
    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>>;
}

wrapper!(
    /// Anything that can be called.
    Procedure, as_procedure, "procedure?", |value| value.is_procedure()
);

impl Value<'_> {
    /// Whether this can be called.
    #[inline]
    pub fn is_procedure(self) -> bool {
        self.has_tag(tag::CLOSURE)
            || self.as_primitive().is_some()
            || self.is(Kind::StructProcedure)
            || self.as_instance().is_some_and(|it| it.struct_type().procedure().is_some())
            || self.as_object().is_some_and(|object| object.data().as_callable().is_some())
    }
}

impl<'v> Procedure<'v> {
    /// The name that it prints with.
    pub fn name(self, cx: Cx<'v>) -> Option<Sym<'v>> {
        self.0.as_primitive().map(|primitive| cx.symbol(primitive.name))
    }

    /// Whether it takes `count` arguments.
    pub fn accepts(self, count: usize) -> bool {
        self.0.as_primitive().is_none_or(|primitive| primitive.arity.includes(count))
    }
}

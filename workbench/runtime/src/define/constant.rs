//! Values that each machine builds when it first needs them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Cx, Value};

/// A value for a `static`: a structure type, a property, a port.
pub struct Constant {
    number: Number,
    build: for<'v> fn(Cx<'v>) -> Value<'v>,
}

impl Constant {
    /// A constant that `build` makes, once for each machine.
    pub const fn new(build: for<'v> fn(Cx<'v>) -> Value<'v>) -> Constant {
        Constant { number: Number::new(), build }
    }

    /// The value in this machine.
    pub fn get<'v>(&self, cx: Cx<'v>) -> Value<'v> {
        self.number.value_or(cx, || (self.build)(cx))
    }

    /// What a `const` in a table of primitives evaluates to.
    pub fn value<'v>(&self, cx: Cx<'v>) -> Value<'v> {
        self.get(cx)
    }
}

/// A place in every machine's table of constants, given out on first use.
pub(super) struct Number(OnceLock<usize>);

impl Number {
    pub const fn new() -> Number {
        Number(OnceLock::new())
    }

    #[inline]
    pub fn value_or<'v>(&self, cx: Cx<'v>, build: impl FnOnce() -> Value<'v>) -> Value<'v> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let number = *self.0.get_or_init(|| COUNT.fetch_add(1, Ordering::Relaxed));
        if let Some(Some(root)) = cx.core.constants.borrow().get(number) {
            return root.get(cx);
        }
        let value = build();
        let mut constants = cx.core.constants.borrow_mut();
        if constants.len() <= number {
            constants.resize(number + 1, None);
        }
        constants[number] = Some(cx.root(value));
        value
    }
}

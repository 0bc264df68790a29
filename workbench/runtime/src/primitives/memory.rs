//! Weak references, and the collector as a program sees it.

use crate::{Arity, Step, Sym, Value, WeakBox, primitives};

primitives! {
    pub static BASE in "#%base";

    /// A box that does not keep its content alive.
    fn "make-weak-box"(cx, content: Value<'v>) -> WeakBox<'v> {
        cx.weak_box(content)
    }

    /// Whether a value is a weak box.
    fn "weak-box?"(_, value: Value<'v>) -> bool {
        value.as_weak_box().is_some()
    }

    /// The content of a weak box, or `gone` once it has been collected.
    fn "weak-box-value"(_, weak: WeakBox<'v>, gone: Option<Value<'v>>) -> Option<Value<'v>> {
        weak.get().or(gone)
    }

    /// Collects: everything, unless the request is `'minor` or `'incremental`.
    fn "collect-garbage"(cx, request: Option<Sym<'v>>) -> Step<'v> {
        match request.map(Sym::as_str) {
            Some("minor" | "incremental") => cx.core.heap.request_collection(),
            _ => cx.core.heap.request_major_collection(),
        }
        // The call is a safe point.
        cx.tail_call(cx.function("", Arity::exactly(0), |_, _| Ok(Value::VOID.into())), &[])
    }

    /// The bytes that values take, including those that are yet to be collected.
    fn "current-memory-use"(cx, _mode: Option<Value<'v>>) -> usize {
        cx.core.heap.bytes()
    }
}

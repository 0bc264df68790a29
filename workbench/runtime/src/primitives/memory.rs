//! Weak references, and the collector as a program sees it.

use crate::{Value, WeakBox, primitives};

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
}

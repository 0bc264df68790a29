//! Boxes, mutable pairs and ephemerons.

use super::refinement;
use crate::{Boxed, Handle, MutablePair, Native, Value, primitives};

refinement!(MutableBox(Boxed), "(and/c box? (not/c immutable?))", |it| !it.value().is_immutable());

/// Its slots are a weak box of the key, and the value.
struct Ephemeron;

impl Native for Ephemeron {
    fn expected() -> &'static str {
        "ephemeron?"
    }

    fn type_name(&self) -> &'static str {
        "ephemeron"
    }
}

primitives! {
    pub static BASE in "#%base";

    /// A new mutable box.
    fn "box"(cx, content: Value<'v>) -> Boxed<'v> {
        cx.boxed(content)
    }

    /// A new immutable box.
    fn "box-immutable"(cx, content: Value<'v>) -> Boxed<'v> {
        cx.boxed(content).freeze()
    }

    /// Whether a value is a box.
    fn "box?"(_, value: Value<'v>) -> bool {
        value.as_box().is_some()
    }

    /// The content of a box.
    fn "unbox"(_, cell: Boxed<'v>) -> Value<'v> {
        cell.get()
    }

    /// As `unbox`.
    fn "unbox*"(_, cell: Boxed<'v>) -> Value<'v> {
        cell.get()
    }

    /// Replaces the content of a box.
    fn "set-box!"(cx, cell: MutableBox<'v>, content: Value<'v>) {
        cell.0.set(cx, content)
    }

    /// As `set-box!`.
    fn "set-box*!"(cx, cell: MutableBox<'v>, content: Value<'v>) {
        cell.0.set(cx, content)
    }

    /// Replaces the content of a box if it is `eq?` to `old`, and says whether it was.
    fn "box-cas!"(cx, cell: MutableBox<'v>, old: Value<'v>, new: Value<'v>) -> bool {
        (cell.0.get() == old).then(|| cell.0.set(cx, new)).is_some()
    }

    /// A new mutable pair.
    fn "mcons"(cx, car: Value<'v>, cdr: Value<'v>) -> MutablePair<'v> {
        cx.mcons(car, cdr)
    }

    /// Whether a value is a mutable pair.
    fn "mpair?"(_, value: Value<'v>) -> bool {
        value.as_mutable_pair().is_some()
    }

    /// The first half of a mutable pair.
    fn "mcar"(_, pair: MutablePair<'v>) -> Value<'v> {
        pair.car()
    }

    /// The second half of a mutable pair.
    fn "mcdr"(_, pair: MutablePair<'v>) -> Value<'v> {
        pair.cdr()
    }

    /// Replaces the first half of a mutable pair.
    fn "set-mcar!"(cx, pair: MutablePair<'v>, car: Value<'v>) {
        pair.slots().set(cx, 0, car)
    }

    /// Replaces the second half of a mutable pair.
    fn "set-mcdr!"(cx, pair: MutablePair<'v>, cdr: Value<'v>) {
        pair.slots().set(cx, 1, cdr)
    }

    /// Holds a value until a key is collected. A value that refers to the key keeps it alive.
    fn "make-ephemeron"(cx, key: Value<'v>, value: Value<'v>) -> Handle<'v, Ephemeron> {
        cx.native(Ephemeron, &[cx.weak_box(key).value(), value])
    }

    /// Whether a value is an ephemeron.
    fn "ephemeron?"(_, value: Value<'v>) -> bool {
        value.downcast::<Ephemeron>().is_some()
    }

    /// The value of an ephemeron, or `gone` once its key has been collected.
    fn "ephemeron-value"(
        _,
        ephemeron: Handle<'v, Ephemeron>,
        gone: Option<Value<'v>>,
        _retained: Option<Value<'v>>,
    ) -> Option<Value<'v>> {
        let key = ephemeron.slots().at(0).as_weak_box().and_then(|key| key.get());
        key.map(|_| ephemeron.slots().at(1)).or(gone)
    }
}

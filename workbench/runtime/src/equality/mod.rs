//! When two values are the same, and hash codes that agree.
//!
//! A structure type may define its own equality, but Rust code cannot call it. So a walk over
//! a value does all that it can alone and lists the calls that remain, which the machine then
//! makes one by one. Most values leave none.

mod compare;
mod hash;

pub(crate) use compare::{Verdict, compare, equal_by, equal_step};
pub(crate) use hash::{hash_step, plain_hash, spelling_hash};

use crate::{Constant, Cx, Equivalence, Instance, Property, Value, primitives};

/// Whether `equivalence` looks at what `value` holds, supposing that it holds anything.
fn looks_into(equivalence: Equivalence, value: Value<'_>) -> bool {
    equivalence == Equivalence::Equal || value.is_immutable()
}

/// Whether `equivalence` looks at the fields of a structure that has no equality of its own.
fn sees_fields(equivalence: Equivalence, instance: Instance<'_>) -> bool {
    instance.struct_type().lineage().all(|it| {
        let is_fixed = || it.layout().automatic == 0 && !it.layout().immutable.contains(&false);
        it.is_transparent() && (equivalence == Equivalence::Equal || is_fixed())
    })
}

pub(crate) static EQUAL_AND_HASH: Constant = Constant::new(|cx| {
    Property::new(cx, "equal+hash", primitives::builtin("%check-equal+hash")).value()
});

/// The procedures that a structure type gives to `prop:equal+hash`.
#[derive(Clone, Copy)]
struct Methods<'v> {
    /// The value of the property, which is made anew for each type that declares it.
    list: Value<'v>,
    equal: Value<'v>,
    hash: Value<'v>,
    /// Whether the procedures are told if the comparison is `equal?`.
    takes_mode: bool,
}

impl<'v> Methods<'v> {
    fn of(cx: Cx<'v>, value: Value<'v>) -> Option<Methods<'v>> {
        let list = EQUAL_AND_HASH.property_of(cx, value)?;
        let mut items = list.items();
        let (equal, hash) = (items.next()?, items.next()?);
        Some(Methods { list, equal, hash, takes_mode: items.next().is_none() })
    }

    /// The last argument of either procedure, if they take one.
    fn mode(self, equivalence: Equivalence) -> Option<Value<'v>> {
        self.takes_mode.then(|| (equivalence == Equivalence::Equal).into())
    }
}

impl<'v> Cx<'v> {
    /// Racket's `equal?`, except that a structure with its own equality equals only itself.
    pub fn is_equal(self, a: Value<'v>, b: Value<'v>) -> bool {
        matches!(compare(self, Equivalence::Equal, a, b), Verdict::Same)
    }
}

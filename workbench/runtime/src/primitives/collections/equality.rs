//! The equivalences, and hash codes for each.

use crate::Equivalence::{self, Always, Eq, Equal, Eqv};
use crate::equality::{EQUAL_AND_HASH, equal_by, equal_step, hash_step};
use crate::{Cx, Result, Step, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// Whether two values are one object.
    fn "eq?"(_, a: Value<'v>, b: Value<'v>) -> bool {
        a == b
    }

    /// Whether two values are one object, or the same number.
    fn "eqv?"(_, a: Value<'v>, b: Value<'v>) -> bool {
        a.is_eqv(b)
    }

    /// Whether two values have the same structure.
    fn "equal?"(cx, a: Value<'v>, b: Value<'v>) -> Step<'v> {
        equal_step(cx, Equal, a, b)
    }

    /// Whether two values are `equal?`, and would stay so under any mutation.
    fn "equal-always?"(cx, a: Value<'v>, b: Value<'v>) -> Step<'v> {
        equal_step(cx, Always, a, b)
    }

    /// As `equal?`, with a procedure to compare the parts.
    fn "equal?/recur"(cx, a: Value<'v>, b: Value<'v>, recur: Value<'v>) -> Result<Step<'v>> {
        by_procedure(cx, Equal, [a, b], recur)
    }

    /// As `equal-always?`, with a procedure to compare the parts.
    fn "equal-always?/recur"(cx, a: Value<'v>, b: Value<'v>, recur: Value<'v>) -> Result<Step<'v>> {
        by_procedure(cx, Always, [a, b], recur)
    }

    /// A fixnum that is the same for values that are `eq?`.
    fn "eq-hash-code"(cx, value: Value<'v>) -> Step<'v> {
        hash_step(cx, Eq, value)
    }

    /// A fixnum that is the same for values that are `eqv?`.
    fn "eqv-hash-code"(cx, value: Value<'v>) -> Step<'v> {
        hash_step(cx, Eqv, value)
    }

    /// A fixnum that is the same for values that are `equal?`.
    fn "equal-hash-code"(cx, value: Value<'v>) -> Step<'v> {
        hash_step(cx, Equal, value)
    }

    /// As `equal-hash-code`.
    fn "equal-secondary-hash-code"(cx, value: Value<'v>) -> Step<'v> {
        hash_step(cx, Equal, value)
    }

    /// A fixnum that is the same for values that are `equal-always?`.
    fn "equal-always-hash-code"(cx, value: Value<'v>) -> Step<'v> {
        hash_step(cx, Always, value)
    }

    /// As `equal-always-hash-code`.
    fn "equal-always-secondary-hash-code"(cx, value: Value<'v>) -> Step<'v> {
        hash_step(cx, Always, value)
    }

    /// The property that gives a structure type its own equality and hash codes.
    const "prop:equal+hash" = EQUAL_AND_HASH;

    /// Whether a value is `#t` or `#f`.
    fn "boolean?"(_, value: Value<'v>) -> bool {
        value.as_bool().is_some()
    }

    /// Whether a value is an immutable string, byte string, vector, box or hash table.
    fn "immutable?"(_, value: Value<'v>) -> bool {
        value.as_table().map_or(value.is_immutable(), |table| !table.is_mutable())
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The guard of `prop:equal+hash`. Its result is new, to stand for the type that declares it.
    fn "%check-equal+hash"(cx, methods: Value<'v>, _info: Value<'v>) -> Result<Value<'v>> {
        let procedures = methods.as_list().map_or(Vec::new(), |list| list.to_vec());
        let fit = |counts: &[usize]| {
            procedures.len() == counts.len()
                && procedures.iter().zip(counts).all(|(&it, &count)| accepts(it, count))
        };
        if fit(&[3, 2, 2]) || fit(&[4, 3]) {
            return Ok(cx.list(procedures));
        }
        let expected = "(or/c (list/c (procedure-arity-includes/c 3) (procedure-arity-includes/c 2) \
                        (procedure-arity-includes/c 2)) (list/c (procedure-arity-includes/c 4) \
                        (procedure-arity-includes/c 3)))";
        Err(cx.wrong_type(expected, methods).who("guard-for-prop:equal+hash"))
    }
}

fn accepts(value: Value<'_>, count: usize) -> bool {
    value.as_procedure().is_some_and(|procedure| procedure.accepts(count))
}

fn by_procedure<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    values: [Value<'v>; 2],
    recur: Value<'v>,
) -> Result<Step<'v>> {
    if !accepts(recur, 2) {
        return Err(cx.wrong_type("(procedure-arity-includes/c 2)", recur));
    }
    Ok(equal_by(cx, equivalence, values, recur))
}

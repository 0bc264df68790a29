//! Structure type properties, and how a new type is given them.

use super::structs::{describe, generic_operations};
use crate::value::structure::Operation;
use crate::{
    Arity, Constant, Cx, Error, List, Property, Result, Step, StructType, Sym, Value, primitives,
};

pub(super) static PROCEDURE: Constant =
    Constant::new(|cx| Property::new(cx, "procedure", Value::FALSE).value());
pub(crate) static OBJECT_NAME: Constant =
    Constant::new(|cx| Property::new(cx, "object-name", Value::FALSE).value());
static AUTHENTIC: Constant =
    Constant::new(|cx| Property::new(cx, "authentic", Value::FALSE).value());
pub(super) static SEALED: Constant =
    Constant::new(|cx| Property::new(cx, "sealed", Value::FALSE).value());

primitives! {
    pub static BASE in "#%base";

    /// A new property, with its predicate and accessor.
    fn "make-struct-type-property"(
        cx,
        name: Sym<'v>,
        guard: Option<Value<'v>>,
        implied: Option<List<'v>>,
        _naming: &'v [Value<'v>],
    ) -> Result<Step<'v>> {
        let guard = guard.filter(|&guard| guard.is_true() && guard != cx.symbol("can-impersonate").value());
        let guard = guard.map(|guard| cx.expect_procedure(guard, 2)).transpose()?;
        let implied = implied.map_or(Value::NULL, List::value);
        let is_entry = |it: crate::Pair| it.car().as_property().is_some() && it.cdr().is_procedure();
        if !implied.items().all(|entry| entry.as_pair().is_some_and(is_entry)) {
            let expected = "(listof (cons/c struct-type-property? (procedure-arity-includes/c 1)))";
            return Err(cx.wrong_type(expected, implied));
        }
        let property = Property::implying(cx, name.as_str(), cx.value(guard), implied).value();
        let (test, get) = (format!("{name}?"), format!("{name}-accessor"));
        let predicate = cx.closure(&test, Arity::exactly(1), &[property], |cx, captured, args| {
            Ok(Value::from(cx.expect::<Property>(captured.at(0))?.of(args[0]).is_some()).into())
        });
        let accessor = cx.closure(&get, Arity::between(1, 2), &[property], move |cx, captured, args| {
            match (cx.expect::<Property>(captured.at(0))?.of(args[0]), args.get(1)) {
                (Some(value), _) => Ok(value.into()),
                (None, Some(&failure)) if failure.is_procedure() => Ok(cx.tail_call(failure, &[])),
                (None, Some(&failure)) => Ok(failure.into()),
                (None, None) => Err(cx.wrong_type(&test, args[0])),
            }
        });
        Ok(cx.values(&[property, predicate, accessor]))
    }

    /// Makes instances callable, through a method or through the field of an index.
    const "prop:procedure" = PROCEDURE;

    /// Names instances, through a method or through the field of an index.
    const "prop:object-name" = OBJECT_NAME;

    /// Promises that instances are never impersonated, which no value here is.
    const "prop:authentic" = AUTHENTIC;

    /// Whether a type has `prop:authentic`.
    fn "struct-type-authentic?"(cx, it: StructType<'v>) -> Result<bool> {
        Ok(it.property(cx.expect(AUTHENTIC.get(cx))?).is_some())
    }

    /// Whether a type has `prop:sealed`.
    fn "struct-type-sealed?"(cx, it: StructType<'v>) -> Result<bool> {
        Ok(it.property(cx.expect(SEALED.get(cx))?).is_some())
    }

    /// Forbids subtypes.
    const "prop:sealed" = SEALED;

    /// Whether a value is a structure type property.
    fn "struct-type-property?"(_, value: Value<'v>) -> bool {
        value.as_property().is_some()
    }
}

/// A type, the name of its constructor, the properties that it has been given, and a list
/// that pairs the others with their values.
type Progress<'v> = [Value<'v>; 4];

/// Gives a new type its properties, and then returns what `make-struct-type` does.
pub(super) fn attach<'v>(
    cx: Cx<'v>,
    [made, constructor, done, pending]: Progress<'v>,
) -> Result<Step<'v>> {
    let owner = cx.expect::<StructType>(made)?;
    let Some(entry) = pending.items().next().and_then(Value::as_pair) else {
        let constructor = Operation::constructor(cx, owner, cx.expect(constructor)?);
        let [get, set] = generic_operations(cx, owner);
        return Ok(cx.values(&[
            made,
            constructor.value(),
            Operation::predicate(cx, owner).value(),
            get,
            set,
        ]));
    };
    let progress = [made, constructor, done, pending];
    match cx.expect::<Property>(entry.car())?.guard() {
        None => guarded(cx, &progress, entry.cdr()),
        Some(guard) => {
            let info = cx.list(describe(cx, owner));
            Ok(cx.call_then(guard, &[entry.cdr(), info], &progress, |cx, progress, value| {
                guarded(cx, progress, value)
            }))
        }
    }
}

/// Attaches the first pending property, whose guard has given `value`.
fn guarded<'v>(cx: Cx<'v>, progress: &[Value<'v>], mut value: Value<'v>) -> Result<Step<'v>> {
    let &[made, constructor, done, pending] = progress else { unreachable!("four were saved") };
    let (owner, pending) = (cx.expect::<StructType>(made)?, cx.expect::<crate::Pair>(pending)?);
    let key = cx.expect::<crate::Pair>(pending.car())?.car();
    let property = cx.expect::<Property>(key)?;
    if key == PROCEDURE.get(cx) || key == OBJECT_NAME.get(cx) {
        value = method_or_field(cx, owner, value)?;
    }
    if done.items().any(|it| it == key) && owner.property(property) != Some(value) {
        return Err(Error::contract("duplicate property binding").value(cx, "property", key));
    }
    owner.attach(cx, property, value);
    if key == PROCEDURE.get(cx) {
        owner.set_procedure(cx, value);
    }
    imply(cx, [made, constructor, cx.cons(key, done), pending.cdr()], property.implied(), value)
}

/// Adds to the pending properties those in `implied`, with what each makes of `value`.
fn imply<'v>(
    cx: Cx<'v>,
    progress: Progress<'v>,
    implied: Value<'v>,
    value: Value<'v>,
) -> Result<Step<'v>> {
    let mut implied = implied.items();
    let Some(entry) = implied.next().and_then(Value::as_pair) else {
        return Ok(
            cx.detach(|cx, args| attach(cx, [args[0], args[1], args[2], args[3]]), &progress)
        );
    };
    let state = [&progress[..], &[entry.car(), implied.rest(), value]].concat();
    Ok(cx.call_then(entry.cdr(), &[value], &state, |cx, state, derived| {
        let pending = cx.cons(cx.cons(state[4], derived), state[3]);
        imply(cx, [state[0], state[1], state[2], pending], state[5], state[6])
    }))
}

/// A procedure as it is, or the index of an own field as its place in an instance.
fn method_or_field<'v>(cx: Cx<'v>, owner: StructType<'v>, value: Value<'v>) -> Result<Value<'v>> {
    if value.is_procedure() {
        return Ok(value);
    }
    let expected = || cx.wrong_type("(or/c procedure? exact-nonnegative-integer?)", value);
    let (index, layout) = (value.as_index().ok_or_else(expected)?, owner.layout());
    match layout.immutable.get(index) {
        Some(true) => Ok(Value::index(layout.inherited + index)),
        Some(false) => {
            Err(Error::contract("field is not specified as immutable for a prop:procedure index")
                .field("index", index))
        }
        None => Err(Error::contract("index for procedure >= initialized-field count")
            .field("index", index)
            .field("field count", layout.initialised)),
    }
}

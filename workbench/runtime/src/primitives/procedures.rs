//! The names and arities of procedures.

use super::builtin_structs::ARITY_AT_LEAST;
use super::properties::OBJECT_NAME;
use crate::code::Closure;
use crate::{
    Arity, Callable, Cx, Error, Native, Object, Procedure, Result, Slots, Step, Sym, Value,
    primitives,
};

/// A procedure under another name or with a narrower arity. Its slots are the name and it.
struct Restricted {
    arities: Vec<Arity>,
    passes_keywords: bool,
}

impl Native for Restricted {
    fn type_name(&self) -> &'static str {
        "procedure"
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.at(0).if_true()
    }

    fn as_callable(&self) -> Option<&dyn Callable> {
        Some(self)
    }
}

impl Callable for Restricted {
    fn arity(&self) -> Arity {
        Arity::at_least(0)
    }

    fn arities(&self) -> Vec<Arity> {
        self.arities.clone()
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        if !self.arities.iter().any(|arity| arity.includes(args.len())) {
            return Err(Arity::mismatch(&self.arities, args.len()));
        }
        Ok(cx.tail_call(this.slots().at(1), args))
    }
}

primitives! {
    pub static BASE in "#%base";

    /// Whether a value can be called.
    fn "procedure?"(_, value: Value<'v>) -> bool {
        value.is_procedure()
    }

    /// Whether a value is a built-in procedure.
    fn "primitive?"(_, value: Value<'v>) -> bool {
        value.as_primitive().is_some()
    }

    /// The numbers of arguments that a procedure takes.
    fn "procedure-arity"(cx, procedure: Procedure<'v>) -> Value<'v> {
        arity_value(cx, &procedure.arities())
    }

    /// The same, as an integer with a bit for each number.
    fn "procedure-arity-mask"(cx, procedure: Procedure<'v>) -> Result<i64> {
        let arities = procedure.arities();
        if arities.iter().any(|arity| arity.max.unwrap_or(arity.min) > 62) {
            return Err(Error::contract("the arity is too large for a mask").value(cx, "procedure", procedure));
        }
        let bits = |arity: &Arity| (-1_i64 << arity.min) & arity.max.map_or(-1, |max| !(-2 << max));
        Ok(arities.iter().map(bits).fold(0, |mask, bits| mask | bits))
    }

    /// Whether a value describes numbers of arguments.
    fn "procedure-arity?"(cx, value: Value<'v>) -> bool {
        parse_arity(cx, value).is_ok()
    }

    /// Whether a procedure takes a number of arguments.
    fn "procedure-arity-includes?"(cx, procedure: Procedure<'v>, count: usize, keywords_ok: Option<bool>) -> bool {
        procedure.accepts(count) && (keywords_ok == Some(true) || !procedure.requires_keywords(cx))
    }

    /// A procedure like another that has a different name.
    fn "procedure-rename"(cx, procedure: Procedure<'v>, name: Sym<'v>, _realm: Option<Sym<'v>>) -> Value<'v> {
        let renamed = Restricted { arities: procedure.arities(), passes_keywords: true };
        cx.native(renamed, &[name.value(), procedure.value()]).value()
    }

    /// A procedure like another that takes fewer numbers of arguments.
    fn "procedure-reduce-arity"(
        cx,
        procedure: Procedure<'v>,
        arity: Value<'v>,
        name: Option<crate::OrFalse<Sym<'v>>>,
        _realm: Option<Sym<'v>>,
    ) -> Result<Value<'v>> {
        restrict(cx, procedure, parse_arity(cx, arity)?, name.and_then(|name| name.0))
    }

    /// The same, for an integer with a bit for each number.
    fn "procedure-reduce-arity-mask"(
        cx,
        procedure: Procedure<'v>,
        mask: i64,
        name: Option<crate::OrFalse<Sym<'v>>>,
        _realm: Option<Sym<'v>>,
    ) -> Result<Value<'v>> {
        let counts = (0..i64::BITS).filter(|bit| mask >> bit & 1 == 1).map(Arity::exactly);
        let arities = counts.chain((mask < 0).then_some(Arity::at_least(i64::BITS))).collect();
        restrict(cx, procedure, Arity::normalise(arities), name.and_then(|name| name.0))
    }

    /// Whether two procedures have the same code and the same captured values.
    fn "procedure-closure-contents-eq?"(_, a: Procedure<'v>, b: Procedure<'v>) -> bool {
        let closures = Closure::of(a.value()).zip(Closure::of(b.value()));
        a == b || closures.is_some_and(|(a, b)| a.contents().iter().eq(b.contents().iter()))
    }

    /// The procedure itself: this is only a hint to a compiler.
    fn "procedure-specialize"(_, procedure: Procedure<'v>) -> Procedure<'v> {
        procedure
    }

    /// The procedure in the field that a call to a structure goes to.
    fn "procedure-extract-target"(_, procedure: Procedure<'v>) -> Option<Procedure<'v>> {
        procedure.delegate().filter(|(_, with_self)| !with_self)?.0.as_procedure()
    }

    /// The name of a procedure, a structure, a port or the like, or `#f`.
    fn "object-name"(cx, value: Value<'v>) -> Step<'v> {
        let name = match (OBJECT_NAME.property_of(cx, value), value.as_instance()) {
            (Some(method), _) if method.is_procedure() => return cx.tail_call(method, &[value]),
            (Some(field), Some(instance)) => field.as_index().map(|at| instance.fields().at(at)),
            _ if value.is_procedure() => value.as_procedure().and_then(|it| it.name(cx)).map(Sym::value),
            (_, Some(instance)) => Some(instance.struct_type().name().value()),
            _ => value.as_object().and_then(|object| object.data().object_name(cx, object.slots())),
        };
        cx.value(name).into()
    }
}

fn restrict<'v>(
    cx: Cx<'v>,
    procedure: Procedure<'v>,
    arities: Vec<Arity>,
    name: Option<Sym<'v>>,
) -> Result<Value<'v>> {
    let own = procedure.arities();
    if procedure.requires_keywords(cx) {
        return Err(Error::contract("procedure has required keyword arguments").value(
            cx,
            "procedure",
            procedure,
        ));
    } else if Arity::normalise([&arities[..], &own[..]].concat()) != own {
        return Err(Error::contract("arity of procedure does not include requested arity")
            .value(cx, "procedure", procedure)
            .value(cx, "requested arity", arity_value(cx, &arities)));
    }
    let slots = [cx.value(name.or(procedure.name(cx))), procedure.value()];
    Ok(cx.native(Restricted { arities, passes_keywords: false }, &slots).value())
}

/// What a call of `procedure` passes its keywords on to, and whether that also takes `procedure`.
pub(super) fn keyword_target(procedure: Value<'_>) -> Option<(Value<'_>, bool)> {
    match procedure.downcast::<Restricted>() {
        Some(wrapper) => wrapper.passes_keywords.then(|| (wrapper.slots().at(1), false)),
        None => procedure.as_procedure()?.delegate(),
    }
}

/// What `procedure-arity` gives for ranges that are normalised.
pub(crate) fn arity_value<'v>(cx: Cx<'v>, arities: &[Arity]) -> Value<'v> {
    let mut items = Vec::new();
    for &Arity { min, max } in arities {
        match max {
            Some(max) => items.extend((min..=max).map(|count| cx.value(count))),
            None => items.push(ARITY_AT_LEAST.get(cx).instantiate(cx, &[cx.value(min)]).value()),
        }
    }
    if let [only] = items[..] { only } else { cx.list(items) }
}

/// The normalised ranges that a value such as `procedure-arity` gives stands for.
pub(crate) fn parse_arity<'v>(cx: Cx<'v>, value: Value<'v>) -> Result<Vec<Arity>> {
    let count = |value: Value<'v>| u32::try_from(value.as_index()?).ok();
    let one = |item: Value<'v>| match item.as_instance() {
        Some(it) if it.is_a(ARITY_AT_LEAST.get(cx)) => {
            count(it.fields().at(0)).map(Arity::at_least)
        }
        _ => count(item).map(Arity::exactly),
    };
    let items = value.as_list().map_or_else(|| vec![value], |list| list.to_vec());
    let arities = items.into_iter().map(one).collect::<Option<_>>();
    arities.map(Arity::normalise).ok_or_else(|| cx.wrong_type("procedure-arity?", value))
}

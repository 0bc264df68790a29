//! What can be called, and what is known of it: its name and its arity.

use super::layout::{Kind, tag};
use super::structure::Operation;
use super::{Native, Object, Slots, Sym, Value};
use crate::code::Closure;
use crate::primitives::properties::OBJECT_NAME;
use crate::{Arity, Cx, Error, Exn, Result, Step};

/// A native object that is a procedure. See [`Native::as_callable`]. Its name is what
/// [`Native::object_name`] gives.
pub trait Callable {
    /// The least range that holds every number of arguments that `call` takes. The machine
    /// checks this first.
    fn arity(&self) -> Arity;

    /// The exact numbers, if those have gaps.
    fn arities(&self) -> Vec<Arity> {
        vec![self.arity()]
    }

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
    /// For a structure, what a call goes to, and whether that also takes the structure.
    pub fn delegate(self) -> Option<(Value<'v>, bool)> {
        let instance = self.0.as_instance()?;
        let procedure = instance.struct_type().procedure()?;
        Some(procedure.as_index().map_or((procedure, true), |at| (instance.fields().at(at), false)))
    }

    /// The name that it prints with.
    pub fn name(mut self, cx: Cx<'v>) -> Option<Sym<'v>> {
        while let Some(instance) = self.0.as_instance() {
            let field = OBJECT_NAME.property_of(cx, self.0).and_then(Value::as_index);
            if let Some(field) = field {
                return instance.fields().at(field).as_symbol();
            }
            match self.delegate().filter(|it| !it.1).and_then(|it| it.0.as_procedure()) {
                Some(inner) => self = inner,
                None => return Some(instance.struct_type().name()),
            }
        }
        if let Some(closure) = Closure::of(self.0) {
            closure.code().name.map(|name| cx.symbol_from_syntax(name))
        } else if let Some(primitive) = self.0.as_primitive() {
            Some(cx.symbol(primitive.name))
        } else if let Some(object) = self.0.as_object() {
            object.data().object_name(cx, object.slots())?.as_symbol()
        } else {
            Operation::of(self.0)?.name().as_symbol()
        }
    }

    /// The numbers of arguments that it takes, as separate ranges in order.
    pub fn arities(mut self) -> Vec<Arity> {
        let mut hidden = 0;
        while let Some((target, with_self)) = self.delegate() {
            let Some(target) = target.as_procedure() else { return Vec::new() };
            (self, hidden) = (target, hidden + u32::from(with_self));
        }
        let arities = match (Closure::of(self.0), self.0.as_primitive(), self.0.as_object()) {
            (Some(closure), ..) => closure.code().arities.to_vec(),
            (_, Some(primitive), _) => vec![primitive.arity],
            (.., Some(object)) => object.data().as_callable().map_or(vec![], Callable::arities),
            _ => Operation::of(self.0).map(Operation::arity).into_iter().collect(),
        };
        let visible = |Arity { min, max }| match max {
            Some(max) => Some(Arity::between(
                u32::saturating_sub(min, hidden),
                u32::checked_sub(max, hidden)?,
            )),
            None => Some(Arity::at_least(min.saturating_sub(hidden))),
        };
        Arity::normalise(arities.into_iter().filter_map(visible).collect())
    }

    /// Whether it takes `count` arguments.
    pub fn accepts(self, count: usize) -> bool {
        let includes = |arities: &[Arity]| arities.iter().any(|arity| arity.includes(count));
        match (Closure::of(self.0), self.0.as_primitive()) {
            (Some(closure), _) => includes(&closure.code().arities),
            (_, Some(primitive)) => primitive.takes(count),
            _ => includes(&self.arities()),
        }
    }

    /// Racket's "arity mismatch", for a call with `count` arguments.
    pub fn wrong_count(self, cx: Cx<'v>, count: usize) -> Error {
        let keywords = self.keywords(cx).map(|keywords| keywords.to_string());
        let error = Arity::mismatch_with(&self.arities(), keywords, count);
        match self.name(cx) {
            Some(name) => error.who(name),
            None => Error::plain(Exn::Arity, error.to_string()),
        }
    }
}

impl Arity {
    /// The same numbers, as ranges in order that do not touch.
    pub fn normalise(mut arities: Vec<Arity>) -> Vec<Arity> {
        arities.sort();
        arities.dedup_by(|next, kept| {
            let touches = kept.max.is_none_or(|max| next.min <= max.saturating_add(1));
            if touches {
                kept.max = kept.max.zip(next.max).map(|(a, b)| a.max(b));
            }
            touches
        });
        arities
    }

    /// Racket's "arity mismatch", which tells what was expected only if that is simple.
    pub fn mismatch(expected: &[Arity], count: usize) -> Error {
        Arity::mismatch_with(expected, None, count)
    }

    fn mismatch_with(expected: &[Arity], keywords: Option<String>, count: usize) -> Error {
        let message =
            "arity mismatch;\n the expected number of arguments does not match the given number";
        let error = Error::new(Exn::Arity, message);
        let expected = match *expected {
            [Arity { min, max: None }] => Some(format!("at least {min}")),
            [Arity { min, max }] if max == Some(min) => Some(min.to_string()),
            _ => keywords.is_some().then(|| "a different number".into()),
        };
        let error = match expected {
            Some(expected) => error.field("expected", expected + &keywords.unwrap_or_default()),
            None => error,
        };
        error.field("given", count)
    }
}

/// A Rust closure as a procedure. Its first slot is its name.
struct Foreign<F>(Arity, F);

impl<F> Native for Foreign<F>
where
    F: for<'v> Fn(Cx<'v>, Slots<'v>, &'v [Value<'v>]) -> Result<Step<'v>> + 'static,
{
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

impl<F> Callable for Foreign<F>
where
    F: for<'v> Fn(Cx<'v>, Slots<'v>, &'v [Value<'v>]) -> Result<Step<'v>>,
{
    fn arity(&self) -> Arity {
        self.0
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        self.1(cx, this.slots().slice(1..), args)
    }
}

impl<'v> Cx<'v> {
    /// A procedure that calls Rust code as a primitive. An empty name is no name.
    pub fn function(
        self,
        name: &str,
        arity: Arity,
        body: impl for<'a> Fn(Cx<'a>, &'a [Value<'a>]) -> Result<Step<'a>> + 'static,
    ) -> Value<'v> {
        self.closure(name, arity, &[], move |cx, _, args| body(cx, args))
    }

    /// As [`Cx::function`], where the code is also given the values that it `captured`.
    pub fn closure(
        self,
        name: &str,
        arity: Arity,
        captured: &[Value<'v>],
        body: impl for<'a> Fn(Cx<'a>, Slots<'a>, &'a [Value<'a>]) -> Result<Step<'a>> + 'static,
    ) -> Value<'v> {
        let name = if name.is_empty() { Value::FALSE } else { self.symbol(name).value() };
        let slot = |index| if index == 0 { name } else { captured[index - 1] };
        self.native_with(Foreign(arity, body), 1 + captured.len(), slot).value()
    }

    /// Checks that `value` is a procedure that takes `count` arguments.
    pub fn expect_procedure(self, value: Value<'v>, count: usize) -> Result<Procedure<'v>> {
        let procedure = value.as_procedure().filter(|procedure| procedure.accepts(count));
        procedure
            .ok_or_else(|| self.wrong_type(&format!("(procedure-arity-includes/c {count})"), value))
    }
}

//! Procedures that take keyword arguments, and calls that pass them.
//!
//! A `lambda` with keywords is a [`KeywordLambda`] around an ordinary closure, its core. The core
//! has a parameter for each keyword, in sorted order, and then the positional ones. A call only
//! shuffles its arguments into place and fills the gaps with `%absent`, allocating nothing.
//!
//! `make-keyword-procedure` gives a structure with `%prop:keywords` instead. Its first field is
//! for calls without keywords, and its core takes lists of the keywords and of their values.

use std::fmt;

use smallvec::SmallVec;

use super::procedures::keyword_target;
use crate::{
    Arity, Callable, Constant, Cx, Error, Keyword, List, Native, Object, Procedure, Property,
    Result, Slots, Step, Value, primitives, printer,
};

static ABSENT: Constant = Constant::new(|cx| cx.uninterned_symbol("absent").value());
static KEYWORDS: Constant = Constant::new(|cx| Property::new(cx, "keywords", Value::FALSE).value());

primitives! {
    pub static BASE in "#%base";

    /// Calls a procedure with lists of keywords and of their values, and then as `apply` does.
    fn "keyword-apply"(
        cx,
        procedure: Value<'v>,
        keywords: Value<'v>,
        values: Value<'v>,
        first: Value<'v>,
        rest: &'v [Value<'v>],
    ) -> Result<Step<'v>> {
        let mut call = Call::plain(&[procedure, keywords, values, first]);
        call.positional.extend_from_slice(rest);
        let procedure = call.spread_keywords(cx)?;
        call.make(cx, procedure)
    }

    /// The keywords that a procedure requires, and those that it accepts or `#f` for any.
    fn "procedure-keywords"(cx, procedure: Procedure<'v>) -> Step<'v> {
        cx.values(&match procedure.keywords(cx) {
            Some(it) => [it.required, it.allowed],
            None if forwarder(procedure.value()).is_some() => [Value::NULL, Value::FALSE],
            None => [Value::NULL, Value::NULL],
        })
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// What stands for an optional argument that was left out.
    const "%absent" = ABSENT;

    /// Marks a structure whose fields are a plain procedure, a core, and two lists of keywords.
    const "%prop:keywords" = KEYWORDS;

    /// The procedure for a `lambda` with keywords.
    fn "%keyword-lambda"(
        cx,
        core: Procedure<'v>,
        required: List<'v>,
        allowed: List<'v>,
        least: usize,
        optional: usize,
        rest: bool,
    ) -> Value<'v> {
        let [least, optional] = [least, optional].map(|count| count.min(u16::MAX.into()) as u32);
        let slots = [core.value(), required.value(), allowed.value()];
        cx.native(KeywordLambda { least, optional, rest }, &slots).value()
    }

    /// Calls a procedure, given a list with the keyword of each argument or `#f`.
    fn "%keyword-call"(
        cx,
        labels: Value<'v>,
        procedure: Value<'v>,
        args: &'v [Value<'v>],
    ) -> Result<Step<'v>> {
        let mut call = Call::default();
        for (label, &arg) in labels.items().zip(args) {
            match label.as_keyword() {
                Some(keyword) => call.named.push((keyword, arg)),
                None => call.positional.push(arg),
            }
        }
        call.make(cx, procedure)
    }
}

/// Its slots are those that [`Keywords::from`] reads.
struct KeywordLambda {
    least: u32,
    optional: u32,
    rest: bool,
}

impl Native for KeywordLambda {
    fn type_name(&self) -> &'static str {
        "procedure"
    }

    fn object_name<'v>(&self, cx: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        Some(slots.at(0).as_procedure()?.name(cx)?.value())
    }

    fn as_callable(&self) -> Option<&dyn Callable> {
        Some(self)
    }
}

impl Callable for KeywordLambda {
    fn arity(&self) -> Arity {
        Arity { min: self.least, max: (!self.rest).then_some(self.least + self.optional) }
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        Call::plain(args).make(cx, this.value())
    }
}

/// How a procedure takes keywords.
pub(crate) struct Keywords<'v> {
    core: Value<'v>,
    required: Value<'v>,
    /// A sorted list, or `#f` for any.
    allowed: Value<'v>,
}

impl<'v> Keywords<'v> {
    fn from(slots: Slots<'v>) -> Option<Keywords<'v>> {
        Some(Keywords { core: slots.get(0)?, required: slots.get(1)?, allowed: slots.get(2)? })
    }

    fn own(cx: Cx<'v>, procedure: Value<'v>) -> Option<Keywords<'v>> {
        if let Some(lambda) = procedure.downcast::<KeywordLambda>() {
            return Keywords::from(lambda.slots());
        }
        let fields = KEYWORDS.property_of(cx, procedure).and(procedure.as_instance())?.fields();
        Keywords::from(fields.slice(fields.len().min(1)..))
    }
}

impl<'v> Procedure<'v> {
    /// How it takes keywords, if it or what it stands for does.
    pub(crate) fn keywords(self, cx: Cx<'v>) -> Option<Keywords<'v>> {
        let mut chain =
            std::iter::successors(Some(self.value()), |it| Some(keyword_target(*it)?.0));
        chain.find_map(|procedure| Keywords::own(cx, procedure))
    }

    /// Whether a call without keywords must fail.
    pub(crate) fn requires_keywords(self, cx: Cx<'v>) -> bool {
        self.keywords(cx).is_some_and(|keywords| !keywords.required.is_null())
    }
}

/// What an arity mismatch adds to the number of arguments that it expected.
impl fmt::Display for Keywords<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (kind, required) in [("", true), ("optional ", false)] {
            let all = if required { self.required } else { self.allowed };
            let chosen = all
                .items()
                .filter(|it| required == self.required.items().any(|other| other == *it));
            let names: Vec<_> = chosen
                .filter_map(Value::as_keyword)
                .map(|it| format!("#:{}", it.as_str()))
                .collect();
            match &names[..] {
                [] => {}
                [only] => write!(f, " plus an {kind}argument with keyword {only}")?,
                [first, last] => {
                    write!(f, " plus {kind}arguments with keywords {first} and {last}")?
                }
                [some @ .., last] => write!(
                    f,
                    " plus {kind}arguments with keywords {}, and {last}",
                    some.join(", ")
                )?,
            }
        }
        f.write_str(if self.allowed.is_false() { " plus arbitrary keyword arguments" } else { "" })
    }
}

/// The name of `procedure`, if it is one of the primitives that pass keywords on.
fn forwarder(procedure: Value<'_>) -> Option<&'static str> {
    Some(procedure.as_primitive()?.name).filter(|name| matches!(*name, "apply" | "keyword-apply"))
}

type Arguments<'v> = SmallVec<[Value<'v>; 12]>;

/// The arguments of one call.
#[derive(Default)]
struct Call<'v> {
    named: SmallVec<[(Keyword<'v>, Value<'v>); 4]>,
    positional: Arguments<'v>,
    /// The outermost renamed procedure that the call has passed through. Errors use its name.
    renamed: Option<Value<'v>>,
}

impl<'v> Call<'v> {
    fn plain(args: &[Value<'v>]) -> Call<'v> {
        Call { positional: args.into(), ..Call::default() }
    }

    fn make(&mut self, cx: Cx<'v>, mut callee: Value<'v>) -> Result<Step<'v>> {
        loop {
            if let Some(keywords) = Keywords::own(cx, callee) {
                return self.pass(cx, callee, &keywords);
            }
            callee = match (forwarder(callee), keyword_target(callee)) {
                _ if self.named.is_empty() => return Ok(cx.tail_call(callee, &self.positional)),
                (Some("apply"), _) if self.positional.len() >= 2 => {
                    self.spread(cx).map_err(|it| it.who("apply"))?
                }
                (Some(name), _) if self.positional.len() >= 4 => {
                    self.spread_keywords(cx).map_err(|it| it.who(name))?
                }
                (_, Some((target, with_self))) => {
                    self.renamed = self.renamed.or(callee.as_object().map(Object::value));
                    self.positional.insert_many(0, with_self.then_some(callee));
                    target
                }
                _ if callee.is_procedure() => {
                    return Err(self.refusal(
                        cx,
                        "procedure does not accept keyword arguments",
                        callee,
                        None,
                    ));
                }
                _ => {
                    let error = Error::contract(
                        "not a procedure;\n expected a procedure that can be applied to arguments",
                    );
                    return Err(self.listed(cx, error.value(cx, "given", callee)));
                }
            };
        }
    }

    fn pass(&mut self, cx: Cx<'v>, callee: Value<'v>, keywords: &Keywords<'v>) -> Result<Step<'v>> {
        let given = |keyword: Value<'v>| {
            self.named.iter().find(|it| it.0.value() == keyword).map(|it| it.1)
        };
        let is_allowed = |keyword| {
            keywords.allowed.is_false() || keywords.allowed.items().any(|it| it == keyword)
        };
        if let Some(extra) = self.named.iter().map(|it| it.0.value()).find(|it| !is_allowed(*it)) {
            let cause = "procedure does not expect an argument with given keyword";
            return Err(self.refusal(cx, cause, callee, Some(("given keyword", extra))));
        }
        if let Some(missing) = keywords.required.items().find(|keyword| given(*keyword).is_none()) {
            let cause = "required keyword argument not supplied";
            return Err(self.refusal(cx, cause, callee, Some(("required keyword", missing))));
        }
        let count = self.positional.len();
        let mut args = Arguments::new();
        match callee.downcast::<KeywordLambda>() {
            Some(lambda) if lambda.arity().includes(count) => {
                let absent = ABSENT.get(cx);
                args.extend(
                    keywords.allowed.items().map(|keyword| given(keyword).unwrap_or(absent)),
                );
                args.extend_from_slice(&self.positional);
                args.extend((count..(lambda.least + lambda.optional) as usize).map(|_| absent));
            }
            _ if self.named.is_empty() => return Ok(cx.tail_call(callee, &self.positional)),
            None if callee.as_procedure().is_some_and(|it| it.accepts(count)) => {
                self.named.sort_by_key(|it| it.0.as_str());
                args.push(cx.list(self.named.iter().map(|it| it.0.value())));
                args.push(cx.list(self.named.iter().map(|it| it.1)));
                args.extend_from_slice(&self.positional);
            }
            _ => {
                let plural = if count == 1 { "" } else { "s" };
                return Err(self.refusal(
                    cx,
                    &format!("no case matching {count} non-keyword argument{plural}"),
                    callee,
                    None,
                ));
            }
        }
        Ok(cx.tail_call(keywords.core, &args))
    }

    /// Turns the arguments of `apply` into those of the procedure that it calls, and gives that.
    fn spread(&mut self, cx: Cx<'v>) -> Result<Value<'v>> {
        let last = self.positional.len() - 1;
        let items = self.positional[last]
            .as_list()
            .ok_or_else(|| cx.wrong_argument("list?", last, &self.positional))?;
        self.positional.pop();
        self.positional.extend(items.iter());
        Ok(self.positional.remove(0))
    }

    /// The same for `keyword-apply`.
    fn spread_keywords(&mut self, cx: Cx<'v>) -> Result<Value<'v>> {
        let wrong = |expected, index| cx.wrong_argument(expected, index, &self.positional);
        let keywords =
            self.positional[1].as_list().and_then(|it| it.iter().map(Value::as_keyword).collect());
        let keywords: SmallVec<[_; 4]> = keywords.ok_or_else(|| wrong("(listof keyword?)", 1))?;
        if !keywords.is_sorted_by(|a, b| a.as_str() < b.as_str()) {
            return Err(wrong("(and/c (listof? keyword?) sorted? distinct?)", 1));
        }
        let values = self.positional[2].as_list().ok_or_else(|| wrong("list?", 2))?;
        if keywords.len() != values.len() {
            return Err(Error::contract("keyword list length does not match value list length")
                .field("keyword list length", keywords.len())
                .field("value list length", values.len())
                .value(cx, "keyword list", self.positional[1])
                .value(cx, "value list", values));
        }
        if let Some((twice, _)) = self.named.iter().find(|it| keywords.contains(&it.0)) {
            let twice = printer::error_text(cx, twice.value());
            return Err(Error::contract(format!(
                "keyword duplicated in list and direct keyword arguments: {twice}"
            )));
        }
        self.named.extend(keywords.into_iter().zip(values.iter()));
        let procedure = self.spread(cx)?;
        self.positional.drain(..2);
        Ok(procedure)
    }

    #[cold]
    fn refusal(
        &self,
        cx: Cx<'v>,
        cause: &str,
        callee: Value<'v>,
        keyword: Option<(&str, Value<'v>)>,
    ) -> Error {
        let name = self.renamed.unwrap_or(callee).as_procedure().and_then(|it| it.name(cx));
        let name =
            name.map_or_else(|| printer::error_text(cx, callee), |name| name.as_str().into());
        let mut error = Error::contract(cause).field("procedure", name);
        if let Some((label, keyword)) = keyword {
            error = error.field(label, printer::text(cx, keyword, printer::Mode::Write));
        }
        self.listed(cx, error)
    }

    fn listed(&self, cx: Cx<'v>, error: Error) -> Error {
        let mut named = self.named.clone();
        named.sort_by_key(|it| it.0.as_str());
        let show = |value| printer::error_text(cx, value);
        let positional = self.positional.iter().map(|&value| show(value));
        let lines =
            positional.chain(named.iter().map(|it| format!("#:{} {}", it.0.as_str(), show(it.1))));
        error.lines("arguments", lines).who("application")
    }
}

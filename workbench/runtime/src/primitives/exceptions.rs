//! Raising and handling, the procedures that word errors, and `exit`.

use super::procedures::parse_arity;
use crate::machine::exception::{self, failure, give_up};
use crate::port::Output;
use crate::printer::{self, Mode, Text};
use crate::{
    Arity, Constant, Cx, Error, Exn, Handle, Native, OrFalse, Outcome, Parameter, Property, Result,
    Slots, Step, Str, Sym, Value, primitives,
};

pub(crate) static UNCAUGHT_HANDLER: Parameter = Parameter::new(
    "uncaught-exception-handler",
    |cx| {
        cx.function("default-uncaught-exception-handler", Arity::exactly(1), |cx, args| {
            Ok(cx.detach(report, args))
        })
    },
    |cx, handler| Ok(cx.expect_procedure(handler, 1)?.value()),
);

static DISPLAY_HANDLER: Parameter = Parameter::new(
    "error-display-handler",
    |cx| DISPLAY.get(cx),
    |cx, handler| Ok(cx.expect_procedure(handler, 2)?.value()),
);

static DISPLAY: Constant = Constant::new(|cx| {
    cx.function("default-error-display-handler", Arity::exactly(2), |cx, args| {
        let mut text = Text::default();
        text.push_str(&format!("{}\n", cx.expect::<Str>(args[0])?));
        text.write_to(cx, Output::expect(cx, crate::port::CURRENT_ERROR.get(cx))?)
    })
});

static EXIT_HANDLER: Parameter = Parameter::new(
    "exit-handler",
    |cx| {
        cx.function("", Arity::exactly(1), |cx, args| {
            cx.host()
                .permit_exit()
                .map_err(|it| Error::new(Exn::Fail, it.to_string()).who("exit"))?;
            Err(Error::exit(args[0].as_index().and_then(|n| u8::try_from(n).ok()).unwrap_or(0)))
        })
    },
    |cx, handler| Ok(cx.expect_procedure(handler, 1)?.value()),
);

static SOURCE_LOCATIONS: Constant = Constant::new(|cx| {
    let property = Property::new(cx, "exn:srclocs", Value::FALSE);
    let locations = cx.function("", Arity::exactly(1), |cx, args| {
        let read = cx.as_exception(args[0], Exn::Read);
        Ok(read.ok_or_else(|| cx.wrong_type("exn:fail:read?", args[0]))?.fields().at(2).into())
    });
    for kind in [Exn::Read, Exn::ReadEof, Exn::ReadNonChar] {
        cx.exception_type(kind).attach(cx, property, locations);
    }
    property.value()
});

/// Text that an error message shows without quotes. Its one slot is the string.
struct Unquoted;

impl Native for Unquoted {
    fn expected() -> &'static str {
        "unquoted-printing-string?"
    }

    fn type_name(&self) -> &'static str {
        "unquoted-printing-string"
    }

    fn print<'v>(&self, _: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        out.extend(slots.at(0).as_string().into_iter().flat_map(Str::iter));
    }
}

primitives! {
    pub static BASE in "#%base";

    /// Gives a value to the current exception handler.
    fn "raise"(cx, value: Value<'v>, _barrier: Option<bool>) -> Result<Step<'v>> {
        crate::machine::exception::raise_lightly(cx, value)
    }

    /// Calls a thunk, during which `raise` calls `handler` without first escaping.
    control "call-with-exception-handler"(cx, handler: Value<'v>, thunk: Value<'v>) -> Result<Step<'v>> {
        cx.expect_procedure(handler, 1)?;
        cx.expect_procedure(thunk, 0)?;
        Ok(exception::call_with_handler(cx, handler, thunk))
    }

    /// Raises `exn:fail`, with a name and a format, or with a message and values.
    fn "error"(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(raise_text(cx, error_text(cx, first, rest)?, Exn::Fail))
    }

    /// As `error`, but raises `exn:fail:user`.
    fn "raise-user-error"(cx, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(raise_text(cx, error_text(cx, first, rest)?, Exn::User))
    }

    /// Reports an argument that breaks a contract: the argument, or its index and all of them.
    fn "raise-argument-error"(cx, who: Sym<'v>, expected: Str<'v>, given: Value<'v>, all: &'v [Value<'v>]) -> Result<Step<'v>> {
        violation(cx, format!("{who}: contract violation\n  expected: {expected}\n  given: "), given, all)
    }

    /// Reports a result that breaks a contract: the result, or its index and all of them.
    fn "raise-result-error"(cx, who: Sym<'v>, expected: Str<'v>, given: Value<'v>, all: &'v [Value<'v>]) -> Result<Step<'v>> {
        violation(cx, format!("{who}: contract violation\n  expected: {expected}\n  result: "), given, all)
    }

    /// As `raise-argument-error`, in older words.
    fn "raise-type-error"(cx, who: Sym<'v>, expected: Str<'v>, given: Value<'v>, all: &'v [Value<'v>]) -> Result<Step<'v>> {
        let (given, others) = single_out(cx, given, all)?;
        let mut text = starting(&format!("{who}: expected argument of type <{expected}>; given: "));
        text.error_value(cx, given);
        show_each(cx, &mut text, "; other arguments:", " ", &others);
        Ok(raise_text(cx, text, Exn::Contract))
    }

    /// Reports a message, followed by labels and values that alternate.
    fn "raise-arguments-error"(cx, who: Sym<'v>, message: Str<'v>, fields: &'v [Value<'v>]) -> Result<Step<'v>> {
        let mut text = starting(&format!("{who}: {message}"));
        for field in fields.chunks(2) {
            let label = cx.expect::<Str>(field[0])?;
            let missing = || Error::contract("missing value after field string").value(cx, "string", label);
            text.push_str(&format!("\n  {label}: "));
            text.error_value(cx, *field.get(1).ok_or_else(missing)?);
        }
        Ok(raise_text(cx, text, Exn::Contract))
    }

    /// Reports a message with values right after it.
    fn "raise-mismatch-error"(cx, who: Sym<'v>, message: Str<'v>, first: Value<'v>, rest: &'v [Value<'v>]) -> Step<'v> {
        let mut text = starting(&format!("{who}: {message}"));
        text.error_value(cx, first);
        show_each(cx, &mut text, "", "", rest);
        raise_text(cx, text, Exn::Contract)
    }

    /// Reports an index that is not between two bounds.
    fn "raise-range-error"(
        cx,
        who: Sym<'v>,
        kind: String,
        prefix: String,
        index: i64,
        container: Value<'v>,
        lower: i64,
        upper: i64,
        least: Option<OrFalse<i64>>,
    ) -> Result<()> {
        let label = format!("{prefix}index");
        let least = least.and_then(|least| least.0).filter(|least| (*least..lower).contains(&index));
        let error = match least {
            _ if upper < lower => {
                let message = format!("{label} is out of range for empty {kind}");
                return Err(Error::contract(message).who(who).field(&label, index));
            }
            Some(_) => Error::contract(format!("{label} is smaller than starting index"))
                .field(&label, index)
                .field("starting index", lower),
            None => Error::contract(format!("{label} is out of range")).field(&label, index),
        };
        let range = format!("[{}, {upper}]", least.unwrap_or(lower));
        Err(error.who(who).field("valid range", range).value(cx, &kind, container))
    }

    /// Reports a call with a number of arguments that an arity does not include.
    fn "raise-arity-error"(cx, who: Value<'v>, arity: Value<'v>, args: &'v [Value<'v>]) -> Result<()> {
        let name = who.as_procedure().map_or(who.as_symbol(), |procedure| procedure.name(cx));
        if name.is_none() && !who.is_procedure() {
            return Err(cx.wrong_type("(or/c symbol? procedure?)", who));
        }
        let error = Arity::mismatch(&parse_arity(cx, arity)?, args.len());
        Err(error.who(name.map_or("#<procedure>", Sym::as_str)).values(cx, "arguments", args))
    }

    /// Reports a wrong number of results.
    fn "raise-result-arity-error"(
        cx,
        who: OrFalse<Sym<'v>>,
        expected: usize,
        detail: OrFalse<String>,
        results: &'v [Value<'v>],
    ) -> Result<()> {
        let who = who.0.map_or(String::new(), |who| format!("{who}: "));
        let mismatch = crate::machine::wrong_result_count(expected, results.len());
        let message = format!("{who}{mismatch}{}", detail.0.unwrap_or_default());
        Err(Error::plain(Exn::Arity, message).values(cx, "arguments", results))
    }

    /// A value that prints as the characters of a string.
    fn "unquoted-printing-string"(cx, text: Str<'v>) -> Value<'v> {
        cx.native(Unquoted, &[text.value()]).value()
    }

    /// Whether `unquoted-printing-string` made a value.
    fn "unquoted-printing-string?"(_, value: Value<'v>) -> bool {
        value.downcast::<Unquoted>().is_some()
    }

    /// The string in an unquoted printing string.
    fn "unquoted-printing-string-value"(_, unquoted: Handle<'v, Unquoted>) -> Value<'v> {
        unquoted.slots().at(0)
    }

    /// A source location as `source:line:column`, or `#f` if it has no source.
    fn "srcloc->string"(cx, location: Value<'v>) -> Result<Option<String>> {
        let instance = location.as_instance().filter(|it| it.is_a(cx.srcloc_type()));
        let fields = instance.ok_or_else(|| cx.wrong_type("srcloc?", location))?.fields();
        let show = |field: usize| Some(printer::text(cx, fields.at(field).if_true()?, Mode::Display));
        Ok(show(0).map(|source| match (show(1), show(2), show(3)) {
            (Some(line), Some(column), _) => format!("{source}:{line}:{column}"),
            (.., Some(position)) => format!("{source}::{position}"),
            _ => source,
        }))
    }

    /// Gives a structure a procedure that lists its source locations.
    const "prop:exn:srclocs" = SOURCE_LOCATIONS;

    /// Whether a value has `prop:exn:srclocs`.
    fn "exn:srclocs?"(cx, value: Value<'v>) -> bool {
        SOURCE_LOCATIONS.property_of(cx, value).is_some()
    }

    /// The procedure that lists the source locations of a value.
    fn "exn:srclocs-accessor"(cx, value: Value<'v>) -> Result<Value<'v>> {
        SOURCE_LOCATIONS.property_of(cx, value).ok_or_else(|| cx.wrong_type("exn:srclocs?", value))
    }

    /// What is called with an exception that no handler takes.
    const "uncaught-exception-handler" = UNCAUGHT_HANDLER;

    /// What shows the message of an uncaught exception.
    const "error-display-handler" = DISPLAY_HANDLER;

    /// What `exit` calls.
    const "exit-handler" = EXIT_HANDLER;

    /// Ends the program, with a status from 1 to 255 or else 0.
    fn "exit"(cx, status: Option<Value<'v>>) -> Step<'v> {
        let status = status.unwrap_or(Value::TRUE);
        cx.call_for_values_then(EXIT_HANDLER.get(cx), &[status], &[], |_, _, _| Ok(Value::VOID.into()))
    }
}

/// Ends the run with an uncaught value. The embedder shows it, unless the program has said how.
fn report<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let (raised, display) = (args[0], DISPLAY_HANDLER.get(cx));
    if display == DISPLAY.get(cx) {
        return give_up(cx, Outcome::Failed(failure(cx, raised)));
    }
    let message = cx.string(&exception::message(cx, raised));
    Ok(cx.call_for_values_then(display, &[message, raised], &[], |cx, _, _| {
        give_up(cx, Outcome::Exit(1))
    }))
}

fn starting<'v>(start: &str) -> Text<'v> {
    let mut text = Text::default();
    text.push_str(start);
    text
}

/// Raises one of the kinds that a program can word, once its values have printed themselves.
fn raise_text<'v>(cx: Cx<'v>, text: Text<'v>, kind: Exn) -> Step<'v> {
    text.into_string(cx, &[cx.exception_type(kind).value()], |cx, state, message| {
        let message = cx.expect::<Str>(message)?.to_immutable(cx).value();
        Ok(cx.detach(raise_with_marks, &[state[0], message]))
    })
}

/// Raises an exception, given its structure type and its message.
fn raise_with_marks<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let marks = cx.mark_set(crate::machine::prompt::tag_or_default(cx, None));
    let exception = cx.expect::<crate::StructType>(args[0])?.instantiate(cx, &[args[1], marks]);
    Err(Error::raise(cx, exception.value()))
}

fn error_text<'v>(cx: Cx<'v>, first: Value<'v>, rest: &'v [Value<'v>]) -> Result<Text<'v>> {
    Ok(match (first.as_symbol(), first.as_string(), rest) {
        (Some(name), _, []) => starting(&format!("error: {name}")),
        (Some(name), _, [format, args @ ..]) => {
            let mut text = starting(&format!("{name}: "));
            text.format(cx, cx.expect(*format)?, args)?;
            text
        }
        (_, Some(message), _) => {
            let mut text = starting(&message.to_string());
            show_each(cx, &mut text, "", " ", rest);
            text
        }
        _ => return Err(cx.wrong_type("(or/c symbol? string?)", first)),
    })
}

/// Adds `heading` if there are any values, and each of them after a `separator`.
fn show_each<'v>(
    cx: Cx<'v>,
    text: &mut Text<'v>,
    heading: &str,
    separator: &str,
    values: &[Value<'v>],
) {
    if !values.is_empty() {
        text.push_str(heading);
    }
    for &value in values {
        text.push_str(separator);
        text.error_value(cx, value);
    }
}

/// The culprit and the other values, where `given` is an index into `all` unless that is empty.
fn single_out<'v>(
    cx: Cx<'v>,
    given: Value<'v>,
    all: &[Value<'v>],
) -> Result<(Value<'v>, Vec<Value<'v>>)> {
    let mut others = all.to_vec();
    if all.is_empty() {
        return Ok((given, others));
    }
    match cx.expect::<usize>(given)? {
        index if index < all.len() => Ok((others.remove(index), others)),
        _ => Err(Error::contract("position index >= provided argument count")
            .value(cx, "position index", given)
            .field("provided argument count", all.len())),
    }
}

fn violation<'v>(
    cx: Cx<'v>,
    start: String,
    given: Value<'v>,
    all: &[Value<'v>],
) -> Result<Step<'v>> {
    let (culprit, others) = single_out(cx, given, all)?;
    let mut text = starting(&start);
    text.error_value(cx, culprit);
    let position = given.as_index().unwrap_or(0) + 1;
    let suffix = match (position % 100, position % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    let heading = format!("\n  argument position: {position}{suffix}\n  other arguments...:");
    show_each(cx, &mut text, &heading, "\n   ", &others);
    Ok(raise_text(cx, text, Exn::Contract))
}

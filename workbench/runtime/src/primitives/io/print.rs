//! `display`, `write`, `print`, `format` and their parameters.

use crate::port::{CURRENT_ERROR, Output};
use crate::printer::{Mode, Text, pretty, print, style};
use crate::{Cx, Parameter, Result, Step, Str, Value, primitives};

/// `current-print`, which shows each result of an expression in a module or a REPL.
pub static CURRENT_PRINT: Parameter =
    Parameter::new("current-print", |cx| DEFAULTS[0].value(cx), accepting::<1>);

static PRINT_HANDLER: Parameter =
    Parameter::new("global-port-print-handler", |cx| DEFAULTS[1].value(cx), accepting::<2>);

fn accepting<'v, const COUNT: usize>(cx: Cx<'v>, value: Value<'v>) -> Result<Value<'v>> {
    match value.as_procedure() {
        Some(procedure) if procedure.accepts(COUNT) => Ok(value),
        _ => Err(cx.wrong_type(&format!("(procedure-arity-includes/c {COUNT})"), value)),
    }
}

primitives! {
    static DEFAULTS in "#%printer";

    /// Prints a line for any value but void.
    fn "default-print"(cx, value: Value<'v>) -> Result<Step<'v>> {
        if value == Value::VOID { Ok(value.into()) } else { print_line(cx, value, None, None) }
    }

    /// Prints a value as an expression.
    fn "default-global-port-print-handler"(
        cx, value: Value<'v>, port: Output<'v>, depth: Option<Value<'v>>
    ) -> Result<Step<'v>> {
        print(cx, port, value, mode_at(cx, depth)?, "")
    }
}

primitives! {
    pub static BASE in "#%base";

    /// Shows a value for people: strings and characters stand for themselves.
    fn "display"(cx, value: Value<'v>, port: Option<Output<'v>>) -> Result<Step<'v>> {
        print(cx, Output::or_current(cx, port)?, value, Mode::Display, "")
    }

    /// Displays a value and ends the line.
    fn "displayln"(cx, value: Value<'v>, port: Option<Output<'v>>) -> Result<Step<'v>> {
        print(cx, Output::or_current(cx, port)?, value, Mode::Display, "\n")
    }

    /// Shows a value so that `read` can read it.
    fn "write"(cx, value: Value<'v>, port: Option<Output<'v>>) -> Result<Step<'v>> {
        print(cx, Output::or_current(cx, port)?, value, Mode::Write, "")
    }

    /// Writes a value and ends the line.
    fn "writeln"(cx, value: Value<'v>, port: Option<Output<'v>>) -> Result<Step<'v>> {
        print(cx, Output::or_current(cx, port)?, value, Mode::Write, "\n")
    }

    /// Shows a value as an expression, or as quoted data if `depth` is 1.
    fn "print"(
        cx,
        value: Value<'v>,
        port: Option<Output<'v>>,
        depth: Option<Value<'v>>,
    ) -> Result<Step<'v>> {
        let (port, mode) = (Output::or_current(cx, port)?, mode_at(cx, depth)?);
        match handler(cx, port) {
            Some(handler) => Ok(cx.tail_call(handler, &[value, port.value()])),
            None => print(cx, port, value, mode, ""),
        }
    }

    /// Prints a value and ends the line.
    fn "println"(
        cx,
        value: Value<'v>,
        port: Option<Output<'v>>,
        depth: Option<Value<'v>>,
    ) -> Result<Step<'v>> {
        print_line(cx, value, port, depth)
    }

    /// A pattern with values in place of `~a`, `~s`, `~v` and its other directives.
    fn "format"(cx, pattern: Str<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        Ok(formatted(cx, pattern, args)?.into_result(cx))
    }

    /// Writes what `format` would give.
    fn "printf"(cx, pattern: Str<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        formatted(cx, pattern, args)?.write_to(cx, Output::current(cx)?)
    }

    /// As `printf`, to the error port.
    fn "eprintf"(cx, pattern: Str<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        formatted(cx, pattern, args)?.write_to(cx, Output::expect(cx, CURRENT_ERROR.get(cx))?)
    }

    /// As `printf`, to any port.
    fn "fprintf"(
        cx,
        port: Output<'v>,
        pattern: Str<'v>,
        args: &'v [Value<'v>],
    ) -> Result<Step<'v>> {
        formatted(cx, pattern, args)?.write_to(cx, port)
    }

    /// Gives a structure type a procedure that prints its instances.
    const "prop:custom-write" = style::CUSTOM_WRITE;

    /// Whether a value has `prop:custom-write`.
    fn "custom-write?"(cx, value: Value<'v>) -> bool {
        style::CUSTOM_WRITE.property_of(cx, value).is_some()
    }

    /// The value of `prop:custom-write`.
    fn "custom-write-accessor"(cx, value: Value<'v>) -> Result<Value<'v>> {
        style::CUSTOM_WRITE
            .property_of(cx, value)
            .ok_or_else(|| cx.wrong_type("custom-write?", value))
    }

    /// Says whether `print` may put a structure with `prop:custom-write` inside a quotation.
    const "prop:custom-print-quotable" = style::QUOTABLE;

    /// Whether a value has `prop:custom-print-quotable`.
    fn "custom-print-quotable?"(cx, value: Value<'v>) -> bool {
        style::QUOTABLE.property_of(cx, value).is_some()
    }

    /// The value of `prop:custom-print-quotable`.
    fn "custom-print-quotable-accessor"(cx, value: Value<'v>) -> Result<Value<'v>> {
        style::QUOTABLE
            .property_of(cx, value)
            .ok_or_else(|| cx.wrong_type("custom-print-quotable?", value))
    }

    /// The procedure that shows each result of a module's expressions.
    const "current-print" = CURRENT_PRINT;

    /// The procedure that does the work of `print`.
    const "global-port-print-handler" = PRINT_HANDLER;

    /// Whether shared parts get labels even when there is no cycle.
    const "print-graph" = style::GRAPH;

    /// Whether transparent structures show their fields.
    const "print-struct" = style::STRUCTS;

    /// Whether boxes show their contents.
    const "print-box" = style::BOXES;

    /// Whether hash tables show their entries.
    const "print-hash-table" = style::TABLES;

    /// Whether vectors are written with their length.
    const "print-vector-length" = style::VECTOR_LENGTH;

    /// Whether pairs are shown in `{` and `}`.
    const "print-pair-curly-braces" = style::CURLY_PAIRS;

    /// Whether mutable pairs are shown in `{` and `}`.
    const "print-mpair-curly-braces" = style::CURLY_MUTABLE_PAIRS;

    /// Whether booleans are shown as `#true` and `#false`.
    const "print-boolean-long-form" = style::LONG_BOOLEANS;

    /// Whether `write` shows `(quote x)` as `'x`.
    const "print-reader-abbreviations" = style::ABBREVIATIONS;

    /// Whether `print` differs from `write`.
    const "print-as-expression" = style::AS_EXPRESSION;

    /// The most characters that an error message shows of a value.
    const "error-print-width" = style::ERROR_WIDTH;
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Writes brackets and spaces at which a pretty-printer may break lines.
    fn "%punctuate"(cx, punctuation: String, port: Output<'v>) -> Result<Step<'v>> {
        let mut text = Text::for_port(port);
        text.punctuate(&punctuation);
        text.write_to(cx, port)
    }

    /// A value in lines of at most `width` characters, the first of which starts at `column`.
    fn "%pretty-format"(
        cx,
        value: Value<'v>,
        mode: Value<'v>,
        column: usize,
        width: usize,
    ) -> Result<Step<'v>> {
        const MODES: [(&str, Mode); 4] = [
            ("display", Mode::Display),
            ("write", Mode::Write),
            ("print", Mode::Print),
            ("quoted", Mode::Quoted),
        ];
        Ok(pretty(cx, value, super::choose(cx, mode, &MODES)?, column, width))
    }
}

fn mode_at<'v>(cx: Cx<'v>, depth: Option<Value<'v>>) -> Result<Mode> {
    match depth.map(|depth| (depth.as_index(), depth)) {
        None | Some((Some(0), _)) => Ok(Mode::Print),
        Some((Some(1), _)) => Ok(Mode::Quoted),
        Some((_, depth)) => Err(cx.wrong_type("(or/c 0 1)", depth)),
    }
}

/// The program's own print handler. It is not called again for the parts of a structure.
fn handler<'v>(cx: Cx<'v>, port: Output<'v>) -> Option<Value<'v>> {
    Some(PRINT_HANDLER.get(cx)).filter(|&it| it != DEFAULTS[1].value(cx) && port.notes().is_false())
}

fn print_line<'v>(
    cx: Cx<'v>,
    value: Value<'v>,
    port: Option<Output<'v>>,
    depth: Option<Value<'v>>,
) -> Result<Step<'v>> {
    let (port, mode) = (Output::or_current(cx, port)?, mode_at(cx, depth)?);
    let Some(handler) = handler(cx, port) else { return print(cx, port, value, mode, "\n") };
    Ok(cx.call_for_values_then(handler, &[value, port.value()], &[port.value()], |cx, state, _| {
        print(cx, Output::expect(cx, state[0])?, '\n'.into(), Mode::Display, "")
    }))
}

fn formatted<'v>(cx: Cx<'v>, pattern: Str<'v>, args: &[Value<'v>]) -> Result<Text<'v>> {
    let mut text = Text::default();
    text.format(cx, pattern, args).map(|()| text)
}

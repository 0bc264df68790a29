//! What programs call that the runtime does not have.

use workbench::runtime::port::Output;
use workbench::runtime::{
    Bytes, Cx, Error, Exn, FromValue, Result, Step, Str, Sym, Value, primitives,
};

use crate::format::{Conversion, Piece, pieces};

primitives! {
    pub static PRIMITIVES in "minic";

    /// Prints by a format that has been checked, and gives the number of bytes. A string takes
    /// two arguments, its buffer and its index. If one is bad, nothing is printed.
    fn "c-printf"(cx, format: Bytes<'v>, arguments: &'v [Value<'v>]) -> Result<Step<'v>> {
        let (mut arguments, mut text) = (arguments.iter().copied(), Vec::new());
        for piece in pieces(&format.contents()).flatten() {
            match piece {
                Piece::Text(bytes) => text.extend(bytes),
                Piece::Directive(directive) => match directive.conversion() {
                    Conversion::Integer => {
                        directive.integer(next::<i64>(cx, &mut arguments)? as i32, &mut text);
                    }
                    Conversion::Floating => directive.floating(next(cx, &mut arguments)?, &mut text),
                    Conversion::String => {
                        let (buffer, index) = (next(cx, &mut arguments)?, next(cx, &mut arguments)?);
                        directive.string(&string(cx, buffer, index, directive.most())?, &mut text);
                    }
                },
            }
        }
        let port = Output::current(cx)?;
        port.write(cx, &text)?;
        Ok(port.finish(cx, cx.value(text.len())))
    }

    /// Raises a run-time error.
    fn "c-fail"(_, message: Str<'v>) -> Result<()> {
        Err(Error::plain(Exn::Contract, message.to_string()))
    }

    /// Checks an integer that another language passes to the function `who`.
    fn "c-integer"(cx, who: Sym<'v>, value: Value<'v>, least: i64, most: i64) -> Result<i64> {
        value.as_fixnum().filter(|it| (least..=most).contains(it)).ok_or_else(|| {
            cx.wrong_type(&format!("(integer-in {least} {most})"), value).who(who.as_str())
        })
    }

    /// Checks a `double` that another language passes to the function `who`.
    fn "c-double"(cx, who: Sym<'v>, value: Value<'v>) -> Result<f64> {
        cx.expect(value).map_err(|error| error.who(who.as_str()))
    }
}

fn next<'v, T: FromValue<'v>>(
    cx: Cx<'v>,
    arguments: &mut impl Iterator<Item = Value<'v>>,
) -> Result<T> {
    cx.expect(arguments.next().unwrap_or(Value::VOID))
}

/// At most `most` of the bytes from an index of a buffer up to a zero.
fn string<'v>(cx: Cx<'v>, buffer: Value<'v>, start: i64, most: usize) -> Result<Vec<u8>> {
    let bytes = (start..).take(most).map(|index| cx.buffer_byte(buffer, index));
    bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
}

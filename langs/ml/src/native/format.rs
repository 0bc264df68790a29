//! The formats of `Printf`: the types that one asks for, and the text that it gives.

use std::io::Write;

use workbench::runtime::port::Output;
use workbench::runtime::primitives::Int63;
use workbench::runtime::{Bytes, Cx, Error, Result, Step, Value, primitives};

use super::text::{escape, format_float};

/// The widest field, and the most digits, that a format may ask for.
const WIDEST: usize = 60_000;

/// What a format says, or why it is invalid.
type Parsed<T> = std::result::Result<T, String>;

primitives! {
    pub static PRINTERS in "ml";

    /// The text that a format makes of its arguments.
    fn "Printf.sprintf"(cx, format: Bytes<'v>, arguments: &'v [Value<'v>]) -> Result<Value<'v>> {
        Ok(cx.immutable_bytes(&render(cx, format, arguments)?.0))
    }

    /// Prints the text that a format makes of its arguments.
    fn "Printf.printf"(cx, format: Bytes<'v>, arguments: &'v [Value<'v>]) -> Result<Step<'v>> {
        let ((text, flushes), port) = (render(cx, format, arguments)?, Output::current(cx)?);
        port.write(cx, &text)?;
        if flushes {
            port.flush(cx)?;
        }
        Ok(port.finish(cx, Value::VOID))
    }
}

/// The types of the arguments that a format takes.
pub fn argument_types(mut format: &[u8]) -> Parsed<Vec<&'static str>> {
    let mut types = Vec::new();
    while let Some(conversion) = next_conversion(&mut format, &mut Vec::new())? {
        types.push(match conversion.letter {
            b'%' | b'!' => continue,
            b'd' | b'i' | b'u' | b'x' | b'X' | b'o' => "int",
            b's' | b'S' => "string",
            b'c' | b'C' => "char",
            b'b' | b'B' => "bool",
            b'f' | b'e' | b'g' => "float",
            other => return Err(format!("there is no conversion `%{}`", other.escape_ascii())),
        });
    }
    Ok(types)
}

/// The text, and whether the format asks for a flush.
fn render<'v>(cx: Cx<'v>, format: Bytes<'v>, arguments: &[Value<'v>]) -> Result<(Vec<u8>, bool)> {
    let (format, mut arguments) = (format.contents(), arguments.iter());
    let (mut rest, mut text, mut flushes) = (&format[..], Vec::with_capacity(64), false);
    while let Some(conversion) = next_conversion(&mut rest, &mut text).map_err(Error::contract)? {
        match conversion.letter {
            b'%' => text.push(b'%'),
            b'!' => flushes = true,
            _ => {
                conversion.write(cx, arguments.next().copied().unwrap_or(Value::VOID), &mut text)?
            }
        }
    }
    Ok((text, flushes))
}

struct Conversion<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

/// Copies the start of a `format` to `text`, and takes the conversion that follows.
fn next_conversion<'a>(
    format: &mut &'a [u8],
    text: &mut Vec<u8>,
) -> Parsed<Option<Conversion<'a>>> {
    text.extend(take_while(format, |byte| *byte != b'%'));
    if format.split_off_first().is_none() {
        return Ok(None);
    }
    let number = |format: &mut &[u8]| {
        let push = |n: usize, digit: &u8| {
            Some(n * 10 + usize::from(digit - b'0')).filter(|&n| n <= WIDEST)
        };
        let number = take_while(format, u8::is_ascii_digit).iter().try_fold(0, push);
        number.ok_or_else(|| format!("a width or precision is a number up to {WIDEST}"))
    };
    let (flags, width) = (take_while(format, |byte| b"-0+ ".contains(byte)), number(format)?);
    let has_precision = format.starts_with(b".") && format.split_off_first().is_some();
    let precision = has_precision.then(|| number(format)).transpose()?;
    let letter = *format.split_off_first().ok_or("it ends within a conversion")?;
    Ok(Some(Conversion { flags, width, precision, letter }))
}

fn take_while<'a>(text: &mut &'a [u8], test: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| test(byte)).count());
    taken
}

impl Conversion<'_> {
    fn write<'v>(&self, cx: Cx<'v>, value: Value<'v>, text: &mut Vec<u8>) -> Result<()> {
        let start = text.len();
        // Where zeros go, if they are what pads it.
        let mut zeros = None;
        match self.letter {
            b's' => text.extend(cx.expect::<Bytes>(value)?.iter()),
            b'S' => _ = write!(text, "\"{}\"", escape(&cx.expect::<Bytes>(value)?.contents(), '"')),
            b'b' | b'B' => _ = write!(text, "{}", value.is_true()),
            // OCaml never pads a character.
            b'c' => return cx.expect::<u8>(value).map(|byte| text.push(byte)),
            b'C' => {
                return cx
                    .expect(value)
                    .map(|byte| _ = write!(text, "'{}'", escape(&[byte], '\'')));
            }
            b'f' | b'e' | b'g' => {
                let x: f64 = cx.expect(value)?;
                text.extend(self.sign(x.is_sign_negative()));
                zeros = Some(text.len());
                text.extend(
                    format_float(self.letter.into(), self.precision.unwrap_or(6), x.abs()).bytes(),
                );
            }
            _ => {
                let (n, digits) = (cx.expect::<Int63>(value)?, self.precision.unwrap_or(0));
                text.extend(self.sign(n.0 < 0).filter(|_| matches!(self.letter, b'd' | b'i')));
                zeros = self.precision.is_none().then_some(text.len());
                _ = match self.letter {
                    b'x' => write!(text, "{:0digits$x}", n.unsigned()),
                    b'X' => write!(text, "{:0digits$X}", n.unsigned()),
                    b'o' => write!(text, "{:0digits$o}", n.unsigned()),
                    b'u' => write!(text, "{:0digits$}", n.unsigned()),
                    _ => write!(text, "{:0digits$}", n.0.abs()),
                };
            }
        }
        let missing = self.width.saturating_sub(text.len() - start);
        let (at, padding) = match zeros {
            _ if missing == 0 => return Ok(()),
            _ if self.flags.contains(&b'-') => (text.len(), b' '),
            Some(at) if self.flags.contains(&b'0') => (at, b'0'),
            _ => (start, b' '),
        };
        text.splice(at..at, std::iter::repeat_n(padding, missing));
        Ok(())
    }

    fn sign(&self, is_negative: bool) -> Option<u8> {
        let asked = [b'+', b' '].into_iter().find(|flag| self.flags.contains(flag));
        is_negative.then_some(b'-').or(asked)
    }
}

//! Writing bytes and characters.

use crate::port::Output;
use crate::primitives::arrays::{Index, range};
use crate::printer::encode;
use crate::{Bytes, Cx, Result, Step, Str, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// Writes a character.
    fn "write-char"(cx, character: char, port: Option<Output<'v>>) -> Result<Step<'v>> {
        put(cx, port, Value::VOID, |buffer| encode(buffer, [character].into_iter()))
    }

    /// Writes a byte.
    fn "write-byte"(cx, byte: u8, port: Option<Output<'v>>) -> Result<Step<'v>> {
        put(cx, port, Value::VOID, |buffer| buffer.push(byte))
    }

    /// Ends a line.
    fn "newline"(cx, port: Option<Output<'v>>) -> Result<Step<'v>> {
        put(cx, port, Value::VOID, |buffer| buffer.push(b'\n'))
    }

    /// Writes a range of a string, and gives its length.
    fn "write-string"(
        cx,
        string: Str<'v>,
        port: Option<Output<'v>>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Step<'v>> {
        let range = range(cx, string, start, end)?;
        put(cx, port, Value::index(range.len()), |buffer| encode(buffer, string.range(range)))
    }

    /// Writes a range of a byte string, and gives its length.
    fn "write-bytes"(
        cx,
        bytes: Bytes<'v>,
        port: Option<Output<'v>>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Step<'v>> {
        let range = range(cx, bytes, start, end)?;
        put(cx, port, Value::index(range.len()), |buffer| buffer.extend(bytes.range(range)))
    }

    /// Sends on whatever a port has buffered.
    fn "flush-output"(cx, port: Option<Output<'v>>) -> Result<Step<'v>> {
        let port = Output::or_current(cx, port)?;
        port.check_open(cx)?;
        port.flush(cx)?;
        Ok(super::ports::notify(cx, port.procedure(), "flush"))
    }
}

#[inline]
fn put<'v>(
    cx: Cx<'v>,
    port: Option<Output<'v>>,
    result: Value<'v>,
    add: impl FnOnce(&mut Vec<u8>),
) -> Result<Step<'v>> {
    let port = Output::or_current(cx, port)?;
    port.append(cx, add)?;
    Ok(port.finish(cx, result))
}

//! Reading and peeking bytes, characters and lines.

use std::cell::Cell;

use super::choose;
use crate::port::{Input, decode};
use crate::primitives::arrays::{Index, Item, mutable, range};
use crate::{Array, Constant, Cx, Result, Value, primitives};

static EOF: Constant = Constant::new(|_| Value::EOF);

primitives! {
    pub static BASE in "#%base";

    /// What reading gives at the end of a port.
    const "eof" = EOF;

    /// Whether a value is `eof`.
    fn "eof-object?"(_, value: Value<'v>) -> bool {
        value == Value::EOF
    }

    /// Takes the next character.
    fn "read-char"(cx, port: Option<Input<'v>>) -> Result<Value<'v>> {
        one::<char>(cx, port, Access::Read)
    }

    /// Takes the next byte.
    fn "read-byte"(cx, port: Option<Input<'v>>) -> Result<Value<'v>> {
        one::<u8>(cx, port, Access::Read)
    }

    /// The character that starts `skip` bytes ahead.
    fn "peek-char"(cx, port: Option<Input<'v>>, skip: Option<usize>) -> Result<Value<'v>> {
        one::<char>(cx, port, Access::Peek(skip.unwrap_or(0)))
    }

    /// The byte that is `skip` bytes ahead.
    fn "peek-byte"(cx, port: Option<Input<'v>>, skip: Option<usize>) -> Result<Value<'v>> {
        one::<u8>(cx, port, Access::Peek(skip.unwrap_or(0)))
    }

    /// Takes up to `count` characters.
    fn "read-string"(cx, count: usize, port: Option<Input<'v>>) -> Result<Value<'v>> {
        several::<char>(cx, port, count, Access::Read)
    }

    /// Takes up to `count` bytes.
    fn "read-bytes"(cx, count: usize, port: Option<Input<'v>>) -> Result<Value<'v>> {
        several::<u8>(cx, port, count, Access::Read)
    }

    /// Up to `count` characters, from `skip` bytes ahead.
    fn "peek-string"(cx, count: usize, skip: usize, port: Option<Input<'v>>) -> Result<Value<'v>> {
        several::<char>(cx, port, count, Access::Peek(skip))
    }

    /// Up to `count` bytes, from `skip` bytes ahead.
    fn "peek-bytes"(cx, count: usize, skip: usize, port: Option<Input<'v>>) -> Result<Value<'v>> {
        several::<u8>(cx, port, count, Access::Peek(skip))
    }

    /// Takes characters into a range of a string, and gives their count.
    fn "read-string!"(
        cx,
        target: Value<'v>,
        port: Option<Input<'v>>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Value<'v>> {
        fill(cx, port, room::<char>(cx, target, start, end)?, Access::Read, Patience::All)
    }

    /// Takes bytes into a range of a byte string, and gives their count.
    fn "read-bytes!"(
        cx,
        target: Value<'v>,
        port: Option<Input<'v>>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Value<'v>> {
        fill(cx, port, room::<u8>(cx, target, start, end)?, Access::Read, Patience::All)
    }

    /// As `read-bytes!`, but it waits only for the first byte.
    fn "read-bytes-avail!"(
        cx,
        target: Value<'v>,
        port: Option<Input<'v>>,
        start: Option<Index<'v>>,
        end: Option<Index<'v>>,
    ) -> Result<Value<'v>> {
        fill(cx, port, room::<u8>(cx, target, start, end)?, Access::Read, Patience::One)
    }

    /// As `read-string!`, but it takes nothing, and starts `skip` bytes ahead.
    fn "peek-string!"(
        cx, target: Value<'v>, skip: usize, port: Option<Input<'v>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Value<'v>> {
        fill(cx, port, room::<char>(cx, target, start, end)?, Access::Peek(skip), Patience::All)
    }

    /// As `read-bytes!`, but it takes nothing, and starts `skip` bytes ahead.
    fn "peek-bytes!"(
        cx, target: Value<'v>, skip: usize, port: Option<Input<'v>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Value<'v>> {
        fill(cx, port, room::<u8>(cx, target, start, end)?, Access::Peek(skip), Patience::All)
    }

    /// As `peek-bytes!`, but it waits only for the first byte.
    fn "peek-bytes-avail!"(
        cx, target: Value<'v>, skip: usize, _progress: Option<Value<'v>>, port: Option<Input<'v>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Value<'v>> {
        fill(cx, port, room::<u8>(cx, target, start, end)?, Access::Peek(skip), Patience::One)
    }

    /// Takes a line, and gives it without its end.
    fn "read-line"(cx, port: Option<Input<'v>>, mode: Option<Value<'v>>) -> Result<Value<'v>> {
        line::<char>(cx, port, mode)
    }

    /// Takes a line, and gives its bytes without its end.
    fn "read-bytes-line"(
        cx,
        port: Option<Input<'v>>,
        mode: Option<Value<'v>>,
    ) -> Result<Value<'v>> {
        line::<u8>(cx, port, mode)
    }

    /// Whether a byte can be read without waiting.
    fn "byte-ready?"(cx, port: Option<Input<'v>>) -> Result<bool> {
        Ok(Input::or_current(cx, port)?.is_ready(cx))
    }

    /// Whether a character can be read without waiting.
    fn "char-ready?"(cx, port: Option<Input<'v>>) -> Result<bool> {
        Ok(Input::or_current(cx, port)?.is_ready(cx))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Takes all that remains, as a string.
    fn "%port->string"(cx, port: Input<'v>) -> Result<Value<'v>> {
        rest::<char>(cx, port)
    }

    /// Takes all that remains, as a byte string.
    fn "%port->bytes"(cx, port: Input<'v>) -> Result<Value<'v>> {
        rest::<u8>(cx, port)
    }
}

/// A byte or a character.
trait Unit: Item + for<'v> crate::IntoValue<'v> {
    /// The unit that `bytes` start with and its length, as [`decode`] gives them.
    fn first(bytes: &[u8], ended: bool) -> Option<(Self, usize)>;

    /// All the units in `bytes`.
    fn all<'v>(cx: Cx<'v>, bytes: &[u8]) -> Array<'v, Self>;
}

impl Unit for u8 {
    #[inline]
    fn first(bytes: &[u8], _: bool) -> Option<(u8, usize)> {
        Some((*bytes.first()?, 1))
    }

    fn all<'v>(cx: Cx<'v>, bytes: &[u8]) -> Array<'v, u8> {
        cx.array(bytes.len(), bytes.iter().copied())
    }
}

impl Unit for char {
    #[inline]
    fn first(bytes: &[u8], ended: bool) -> Option<(char, usize)> {
        decode(bytes, ended)
    }

    fn all<'v>(cx: Cx<'v>, bytes: &[u8]) -> Array<'v, char> {
        cx.decode(bytes)
    }
}

#[derive(Clone, Copy)]
enum Access {
    Read,
    /// From this many bytes ahead.
    Peek(usize),
}

/// How many of the units that were asked for are worth waiting for.
#[derive(Clone, Copy, PartialEq)]
enum Patience {
    All,
    One,
}

impl Access {
    #[inline]
    fn ahead(self, bytes: &[u8]) -> &[u8] {
        match self {
            Access::Read => bytes,
            Access::Peek(skip) => bytes.get(skip..).unwrap_or_default(),
        }
    }

    /// Gives what was found in some bytes, or else `eof`, taking them if this is a read.
    #[inline]
    fn settle<'v>(self, port: Input<'v>, found: Option<(Value<'v>, usize)>) -> Value<'v> {
        match (self, found) {
            (Access::Read, Some((_, length))) => port.consume(length),
            (Access::Read, None) => port.consume_end(),
            (Access::Peek(_), _) => {}
        }
        found.map_or(Value::EOF, |(value, _)| value)
    }
}

#[inline]
fn one<'v, T: Unit>(cx: Cx<'v>, port: Option<Input<'v>>, access: Access) -> Result<Value<'v>> {
    let port = Input::or_current(cx, port)?;
    let found = port.peek(cx, |bytes, ended| {
        let next = T::first(access.ahead(bytes), ended);
        (next.is_some() || ended).then_some(next)
    })?;
    Ok(access.settle(port, found.map(|(unit, length)| (cx.value(unit), length))))
}

/// Hands `make` the bytes of up to `count` units.
fn span<'v, T: Unit>(
    cx: Cx<'v>,
    port: Option<Input<'v>>,
    (count, patience): (usize, Patience),
    access: Access,
    make: impl Fn(&[u8]) -> Value<'v>,
) -> Result<Value<'v>> {
    let (port, mut units, mut length) = (Input::or_current(cx, port)?, 0, 0);
    let found = port.peek(cx, |bytes, ended| {
        let bytes = access.ahead(bytes);
        while units < count
            && let Some((_, more)) = T::first(&bytes[length..], ended)
        {
            (units, length) = (units + 1, length + more);
        }
        let enough = units == count || units > 0 && (ended || patience == Patience::One);
        (enough || ended).then(|| enough.then(|| (make(&bytes[..length]), length)))
    })?;
    Ok(access.settle(port, found))
}

fn several<'v, T: Unit>(
    cx: Cx<'v>,
    port: Option<Input<'v>>,
    count: usize,
    access: Access,
) -> Result<Value<'v>> {
    span::<T>(cx, port, (count, Patience::All), access, |bytes| T::all(cx, bytes).value())
}

fn rest<'v, T: Unit>(cx: Cx<'v>, port: Input<'v>) -> Result<Value<'v>> {
    let length = port.peek(cx, |bytes, ended| ended.then_some(bytes.len()))?;
    cx.reserve(length, size_of::<T>())?;
    let all = port.peek(cx, |bytes, _| Some(T::all(cx, bytes).value()))?;
    port.consume(length);
    port.consume_end();
    Ok(all)
}

fn room<'v, T: Unit>(
    cx: Cx<'v>,
    target: Value<'v>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<&'v [Cell<T>]> {
    Ok(&mutable(cx, target)?[range::<T>(cx, cx.expect(target)?, start, end)?])
}

fn fill<'v, T: Unit>(
    cx: Cx<'v>,
    port: Option<Input<'v>>,
    room: &[Cell<T>],
    access: Access,
    patience: Patience,
) -> Result<Value<'v>> {
    span::<T>(cx, port, (room.len(), patience), access, |bytes| {
        let units = T::all(cx, bytes);
        room.iter().zip(units.iter()).for_each(|(cell, unit)| cell.set(unit));
        Value::index(units.len())
    })
}

/// Which of LF, CR and CRLF end a line.
#[derive(Clone, Copy)]
struct Endings {
    linefeed: bool,
    carriage_return: bool,
    both: bool,
}

const LINE_MODES: [(&str, Endings); 5] = [
    ("linefeed", Endings { linefeed: true, carriage_return: false, both: false }),
    ("return", Endings { linefeed: false, carriage_return: true, both: false }),
    ("return-linefeed", Endings { linefeed: false, carriage_return: false, both: true }),
    ("any", Endings { linefeed: true, carriage_return: true, both: true }),
    ("any-one", Endings { linefeed: true, carriage_return: true, both: false }),
];

fn line<'v, T: Unit>(
    cx: Cx<'v>,
    port: Option<Input<'v>>,
    mode: Option<Value<'v>>,
) -> Result<Value<'v>> {
    let endings = mode.map_or(Ok(LINE_MODES[0].1), |mode| choose(cx, mode, &LINE_MODES))?;
    let (port, mut length) = (Input::or_current(cx, port)?, 0);
    let found = port.peek(cx, |bytes, ended| {
        let ending = loop {
            let rest = &bytes[length..];
            length += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            match bytes[length..] {
                [] if ended => break 0,
                [] => return None,
                [b'\r'] if endings.both && !ended => return None,
                [b'\r', b'\n', ..] if endings.both => break 2,
                [b'\r', ..] if endings.carriage_return => break 1,
                [b'\n', ..] if endings.linefeed => break 1,
                _ => length += 1,
            }
        };
        Some((!bytes.is_empty()).then(|| (T::all(cx, &bytes[..length]).value(), length + ending)))
    })?;
    Ok(Access::Read.settle(port, found))
}

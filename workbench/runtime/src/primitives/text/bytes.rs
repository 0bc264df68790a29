//! Byte strings: arrays of bytes.

use std::cmp::Ordering;

use crate::primitives::arrays::{self, Index, in_order};
use crate::{Bytes, Error, FromValue, Rest, Result, Value, primitives, printer};

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is an exact integer from 0 to 255.
    fn "byte?"(_, value: Value<'v>) -> bool {
        u8::from_value(value).is_some()
    }

    /// Whether a value is a byte string.
    fn "bytes?"(_, value: Value<'v>) -> bool {
        value.as_bytes().is_some()
    }

    /// A new byte string of these bytes.
    fn "bytes"(cx, items: Rest<'v, u8>) -> Bytes<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// A new byte string that repeats one byte.
    fn "make-bytes"(cx, len: Value<'v>, fill: Option<u8>) -> Result<Bytes<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The number of bytes.
    fn "bytes-length"(_, bytes: Bytes<'v>) -> usize {
        bytes.len()
    }

    /// A new byte string with a range of the bytes of another.
    fn "subbytes"(
        cx, bytes: Bytes<'v>, start: Index<'v>, end: Option<Index<'v>>
    ) -> Result<Bytes<'v>> {
        arrays::slice(cx, bytes, Some(start), end)
    }

    /// A new byte string with the same bytes.
    fn "bytes-copy"(cx, bytes: Bytes<'v>) -> Bytes<'v> {
        cx.array(bytes.len(), bytes.iter())
    }

    /// Copies a range of one byte string into another.
    fn "bytes-copy!"(
        cx, target: Value<'v>, at: Index<'v>, source: Bytes<'v>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<()> {
        arrays::copy(cx, target, at, source, start, end)
    }

    /// Changes every byte.
    fn "bytes-fill!"(cx, bytes: Value<'v>, fill: u8) -> Result<()> {
        arrays::mutable(cx, bytes)?.iter().for_each(|cell| cell.set(fill));
        Ok(())
    }

    /// A new byte string that joins these.
    fn "bytes-append"(cx, parts: Rest<'v, Bytes<'v>>) -> Result<Bytes<'v>> {
        arrays::append(cx, parts.iter())
    }

    /// An immutable byte string with the same bytes.
    fn "bytes->immutable-bytes"(cx, bytes: Bytes<'v>) -> Bytes<'v> {
        bytes.to_immutable(cx)
    }

    /// The bytes as a list.
    fn "bytes->list"(cx, bytes: Bytes<'v>) -> Value<'v> {
        cx.list(bytes.iter().map(|item| cx.value(item)))
    }

    /// A new byte string of the bytes in a list.
    fn "list->bytes"(cx, list: Value<'v>) -> Result<Value<'v>> {
        let bytes: Option<Vec<u8>> =
            list.as_list().and_then(|list| list.iter().map(u8::from_value).collect());
        Ok(cx.bytes(&bytes.ok_or_else(|| cx.wrong_type("(listof byte?)", list))?))
    }

    /// The same as `bytes`.
    fn "shared-bytes"(cx, items: Rest<'v, u8>) -> Bytes<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// The same as `make-bytes`.
    fn "make-shared-bytes"(cx, len: Value<'v>, fill: Option<u8>) -> Result<Bytes<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The byte at an index.
    fn "bytes-ref"(cx, bytes: Bytes<'v>, index: Value<'v>) -> Result<u8> {
        arrays::get(cx, bytes, index)
    }

    /// Changes the byte at an index.
    fn "bytes-set!"(cx, bytes: Value<'v>, index: Value<'v>, byte: Value<'v>) -> Result<()> {
        let byte = u8::from_value(byte).ok_or_else(|| {
            Error::contract(format!("invalid value {}", printer::error_text(cx, byte)))
        })?;
        arrays::set(cx, bytes, index, byte)
    }

    /// Whether byte strings are all equal.
    fn "bytes=?"(_, first: Bytes<'v>, rest: Rest<'v, Bytes<'v>>) -> bool {
        in_order(first, rest, Ordering::is_eq)
    }

    /// Whether byte strings strictly increase.
    fn "bytes<?"(_, first: Bytes<'v>, rest: Rest<'v, Bytes<'v>>) -> bool {
        in_order(first, rest, Ordering::is_lt)
    }

    /// Whether byte strings strictly decrease.
    fn "bytes>?"(_, first: Bytes<'v>, rest: Rest<'v, Bytes<'v>>) -> bool {
        in_order(first, rest, Ordering::is_gt)
    }
}

//! Between strings and byte strings, in UTF-8 and Latin-1.

use crate::primitives::arrays::{self, Index};
use crate::{Bytes, Cx, Error, OrFalse, Result, Str, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The UTF-8 encoding of a range of a string.
    fn "string->bytes/utf-8"(
        cx, string: Str<'v>, _: Option<OrFalse<u8>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Value<'v>> {
        let text: String = string.range(arrays::range(cx, string, start, end)?).collect();
        Ok(cx.bytes(text.as_bytes()))
    }

    /// The Latin-1 encoding of a range of a string.
    fn "string->bytes/latin-1"(
        cx, string: Str<'v>, replacement: Option<OrFalse<u8>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Value<'v>> {
        let replacement = replacement.and_then(|byte| byte.0);
        let chars = string.range(arrays::range(cx, string, start, end)?);
        let bytes: Option<Vec<u8>> = chars.map(|c| u8::try_from(c).ok().or(replacement)).collect();
        let error = || Error::contract("string cannot be encoded in Latin-1");
        Ok(cx.bytes(&bytes.ok_or_else(|| error().value(cx, "string", string))?))
    }

    /// The number of bytes that encode a range of a string in UTF-8.
    fn "string-utf-8-length"(
        cx, string: Str<'v>, start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<usize> {
        Ok(string.range(arrays::range(cx, string, start, end)?).map(char::len_utf8).sum())
    }

    /// The string that a range of bytes encodes in UTF-8.
    fn "bytes->string/utf-8"(
        cx, bytes: Bytes<'v>, replacement: Option<OrFalse<char>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<String> {
        let chars = decode(cx, bytes, replacement, start, end)?;
        chars.map(|(_, c)| c).collect::<Option<String>>().ok_or_else(|| {
            Error::contract("byte string is not a well-formed UTF-8 encoding")
                .value(cx, "byte string", bytes)
        })
    }

    /// The string that a range of bytes encodes in Latin-1.
    fn "bytes->string/latin-1"(
        cx, bytes: Bytes<'v>, _: Option<OrFalse<char>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Str<'v>> {
        let range = arrays::range(cx, bytes, start, end)?;
        Ok(cx.array(range.len(), bytes.range(range).map(char::from)))
    }

    /// The number of characters that a range of bytes encodes, or `#f` if it is not UTF-8.
    fn "bytes-utf-8-length"(
        cx, bytes: Bytes<'v>, replacement: Option<OrFalse<char>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Option<usize>> {
        Ok(decode(cx, bytes, replacement, start, end)?.map(|(_, c)| c.map(|_| 1)).sum())
    }

    /// The character that is encoded after `skip` others, or `#f`.
    fn "bytes-utf-8-ref"(
        cx, bytes: Bytes<'v>, skip: usize, replacement: Option<OrFalse<char>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Option<char>> {
        Ok(nth(decode(cx, bytes, replacement, start, end)?, skip).map(|(_, c)| c))
    }

    /// Where the character after `skip` others starts, or `#f`.
    fn "bytes-utf-8-index"(
        cx, bytes: Bytes<'v>, skip: usize, replacement: Option<OrFalse<char>>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<Option<usize>> {
        Ok(nth(decode(cx, bytes, replacement, start, end)?, skip).map(|(at, _)| at))
    }
}

/// Each character with its offset. A byte that is not part of one stands for `replacement`.
fn decode<'v>(
    cx: Cx<'v>,
    bytes: Bytes<'v>,
    replacement: Option<OrFalse<char>>,
    start: Option<Index<'v>>,
    end: Option<Index<'v>>,
) -> Result<impl Iterator<Item = (usize, Option<char>)>> {
    let replacement = replacement.and_then(|c| c.0);
    let mut rest = arrays::range(cx, bytes, start, end)?;
    Ok(std::iter::from_fn(move || {
        let at = rest.clone().next()?;
        let mut window = [u8::MAX; 4];
        window.iter_mut().zip(bytes.range(rest.clone())).for_each(|(slot, byte)| *slot = byte);
        let c = match window[0] {
            ascii @ ..0x80 => Some(ascii.into()),
            _ => window.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()),
        };
        rest.start += c.map_or(1, char::len_utf8);
        Some((at, c.or(replacement)))
    }))
}

fn nth(chars: impl Iterator<Item = (usize, Option<char>)>, skip: usize) -> Option<(usize, char)> {
    chars.map_while(|(at, c)| Some((at, c?))).nth(skip)
}

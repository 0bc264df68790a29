//! Strings: arrays of characters.

use std::cmp::Ordering;

use super::case;
use crate::primitives::arrays::{self, Index, in_order};
use crate::primitives::number::is_chain;
use crate::{Cx, List, Rest, Result, Str, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// Whether a value is a string.
    fn "string?"(_, value: Value<'v>) -> bool {
        value.as_string().is_some()
    }

    /// A new string of these characters.
    fn "string"(cx, items: Rest<'v, char>) -> Str<'v> {
        cx.array(items.values().len(), items.iter())
    }

    /// A new string that repeats one character.
    fn "make-string"(cx, len: Value<'v>, fill: Option<char>) -> Result<Str<'v>> {
        arrays::make(cx, len, fill)
    }

    /// The number of characters.
    fn "string-length"(_, string: Str<'v>) -> usize {
        string.len()
    }

    /// A new string with a range of the characters of another.
    fn "substring"(
        cx, string: Str<'v>, start: Index<'v>, end: Option<Index<'v>>
    ) -> Result<Str<'v>> {
        arrays::slice(cx, string, Some(start), end)
    }

    /// A new string with the same characters.
    fn "string-copy"(cx, string: Str<'v>) -> Str<'v> {
        cx.array(string.len(), string.iter())
    }

    /// Copies a range of one string into another.
    fn "string-copy!"(
        cx, target: Value<'v>, at: Index<'v>, source: Str<'v>,
        start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<()> {
        arrays::copy(cx, target, at, source, start, end)
    }

    /// Changes every character.
    fn "string-fill!"(cx, string: Value<'v>, fill: char) -> Result<()> {
        arrays::mutable(cx, string)?.iter().for_each(|cell| cell.set(fill));
        Ok(())
    }

    /// A new string that joins these.
    fn "string-append"(cx, parts: Rest<'v, Str<'v>>) -> Result<Str<'v>> {
        arrays::append(cx, parts.iter())
    }

    /// An immutable string with the same characters.
    fn "string->immutable-string"(cx, string: Str<'v>) -> Str<'v> {
        string.to_immutable(cx)
    }

    /// The characters as a list.
    fn "string->list"(cx, string: Str<'v>) -> Value<'v> {
        cx.list(string.iter().map(|item| cx.value(item)))
    }

    /// A new string of the characters in a list.
    fn "list->string"(cx, list: List<'v>) -> Result<Str<'v>> {
        list.iter().try_for_each(|item| cx.expect::<char>(item).map(drop))?;
        Ok(cx.array(list.len(), list.iter().filter_map(Value::as_char)))
    }

    /// The character at an index.
    fn "string-ref"(cx, string: Str<'v>, index: Value<'v>) -> Result<char> {
        arrays::get(cx, string, index)
    }

    /// Changes the character at an index.
    fn "string-set!"(cx, string: Value<'v>, index: Value<'v>, c: char) -> Result<()> {
        arrays::set(cx, string, index, c)
    }

    /// An immutable string that joins these.
    fn "string-append-immutable"(cx, parts: Rest<'v, Str<'v>>) -> Result<Str<'v>> {
        Ok(arrays::append(cx, parts.iter())?.to_immutable(cx))
    }

    /// Whether strings are all equal.
    fn "string=?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        rest.iter().all(|other| first.has_elements_of(other))
    }

    /// Whether strings strictly increase.
    fn "string<?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_order(first, rest, Ordering::is_lt)
    }

    /// Whether strings never decrease.
    fn "string<=?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_order(first, rest, Ordering::is_le)
    }

    /// Whether strings strictly decrease.
    fn "string>?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_order(first, rest, Ordering::is_gt)
    }

    /// Whether strings never increase.
    fn "string>=?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_order(first, rest, Ordering::is_ge)
    }

    /// Whether case-folded strings are all equal.
    fn "string-ci=?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_folded_order(first, rest, Ordering::is_eq)
    }

    /// Whether case-folded strings strictly increase.
    fn "string-ci<?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_folded_order(first, rest, Ordering::is_lt)
    }

    /// Whether case-folded strings never decrease.
    fn "string-ci<=?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_folded_order(first, rest, Ordering::is_le)
    }

    /// Whether case-folded strings strictly decrease.
    fn "string-ci>?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_folded_order(first, rest, Ordering::is_gt)
    }

    /// Whether case-folded strings never increase.
    fn "string-ci>=?"(_, first: Str<'v>, rest: Rest<'v, Str<'v>>) -> bool {
        in_folded_order(first, rest, Ordering::is_ge)
    }

    /// A new string in upper case.
    fn "string-upcase"(cx, string: Str<'v>) -> Value<'v> {
        recased(cx, string, char::to_ascii_uppercase, str::to_uppercase)
    }

    /// A new string in lower case.
    fn "string-downcase"(cx, string: Str<'v>) -> Value<'v> {
        recased(cx, string, char::to_ascii_lowercase, str::to_lowercase)
    }

    /// A new string in which each word has one capital.
    fn "string-titlecase"(_, text: String) -> String {
        case::title_words(&text)
    }

    /// A new string that stands for all cases of this one.
    fn "string-foldcase"(_, string: Str<'v>) -> String {
        folded(string).collect()
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// Whether a string holds another.
    fn "%string-contains?"(_, text: String, part: String) -> bool {
        text.contains(&part)
    }

    /// The pieces of a string that lie between runs of ASCII white space.
    fn "%string-words"(cx, text: String) -> Value<'v> {
        cx.list(text.split_ascii_whitespace().map(|word| cx.string(word)))
    }

    /// Whether a string holds another at an index.
    fn "%string-at?"(_, string: Str<'v>, part: Str<'v>, at: i64) -> bool {
        let Ok(at) = usize::try_from(at) else { return false };
        at + part.len() <= string.len() && string.range(at..at + part.len()).eq(part.iter())
    }

    /// The strings of a list, with a separator between each and the next.
    fn "%string-join"(cx, parts: List<'v>, separator: Str<'v>) -> Result<Str<'v>> {
        let parts = parts.iter().filter_map(Value::as_string);
        arrays::append(cx, parts.flat_map(|part| [separator, part]).skip(1))
    }
}

/// Changes case in one pass if the string is ASCII, where its length stays the same.
#[inline]
fn recased<'v>(
    cx: Cx<'v>,
    string: Str<'v>,
    ascii: impl Fn(&char) -> char,
    any: fn(&str) -> String,
) -> Value<'v> {
    match string.iter().all(|c| c.is_ascii()) {
        true => cx.array(string.len(), string.iter().map(|c| ascii(&c))).value(),
        false => cx.string(&any(&string.to_string())),
    }
}

fn folded(string: Str<'_>) -> impl Iterator<Item = char> {
    string.iter().flat_map(case::fold_fully)
}

fn in_folded_order<'v>(
    first: Str<'v>,
    rest: Rest<'v, Str<'v>>,
    holds: impl Fn(Ordering) -> bool,
) -> bool {
    is_chain(first, rest.iter(), |x, y| Some(folded(*x).cmp(folded(*y))), holds)
}

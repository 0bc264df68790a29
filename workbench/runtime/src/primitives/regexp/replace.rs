//! Replaces matches by a template, or by what a procedure gives.

use super::matcher::Match;
use super::search::Report;
use super::subject::{Bounds, Subject};
use super::{decoded, encoded};
use crate::primitives::arrays::{self, Index, Item};
use crate::{Array, Bytes, Cx, Error, FromValue, OrFalse, Result, Step, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The input with its first match replaced.
    fn "regexp-replace"(
        cx, pattern: Value<'v>, input: Value<'v>, insert: Value<'v>, prefix: Option<Bytes<'v>>
    ) -> Result<Step<'v>> {
        replace(cx, pattern, input, insert, Bounds { prefix, ..Bounds::default() }, false)
    }

    /// The input with every match replaced.
    fn "regexp-replace*"(
        cx, pattern: Value<'v>, input: Value<'v>, insert: Value<'v>, start: Option<Index<'v>>,
        end: Option<OrFalse<Index<'v>>>, prefix: Option<Bytes<'v>>
    ) -> Result<Step<'v>> {
        replace(cx, pattern, input, insert, Bounds { start, end, prefix }, true)
    }
}

fn replace<'v>(
    cx: Cx<'v>,
    pattern: Value<'v>,
    input: Value<'v>,
    insert: Value<'v>,
    bounds: Bounds<'v>,
    every: bool,
) -> Result<Step<'v>> {
    let matcher = super::matcher(cx, pattern)?;
    if input.as_string().is_none() && input.as_bytes().is_none() {
        return Err(cx.wrong_type("(or/c bytes? string?)", input));
    }
    let subject = Subject::new(cx, &matcher, input, bounds)?;
    let template = encoded(insert);
    if template.is_none() && !insert.is_procedure() {
        return Err(cx.wrong_type("(or/c string? bytes? procedure?)", insert));
    }
    if subject.textual && insert.as_bytes().is_some() {
        let error = Error::contract("cannot replace a string with a byte string");
        return Err(error.value(cx, "byte string", insert));
    }
    let groups = template.as_ref().is_none_or(|template| template.contains(&b'\\'));
    let [head, tail] = subject.margins();
    subject.whole(cx, |window| {
        let matches = match every {
            true => matcher.find_all(window.bytes, window.origin, groups, false)?,
            false => matcher.find(window.bytes, window.origin, groups)?.into_iter().collect(),
        };
        let text = |bytes: &[u8]| decoded(cx, bytes, subject.textual);
        if matches.is_empty() && subject.textual == input.as_string().is_some() {
            return Ok(input.into());
        }
        let Some(template) = &template else {
            let mut groups = matches.iter().map(|found| Report::Text.groups(cx, window, found));
            let gaps = window.gaps(&matches).map(|gap| window.text(cx, gap));
            let pieces = gaps.flat_map(|gap| [Some(gap), groups.next()]).flatten();
            let pending = cx.list_onto(pieces, cx.list([text(&tail)]));
            return call_next(cx, insert, pending, cx.list([text(&head)]));
        };
        let mut result = head.clone();
        for (index, gap) in window.gaps(&matches).enumerate() {
            result.extend(&window.bytes[gap]);
            cx.reserve(result.len(), 2)?;
            if let Some(found) = matches.get(index) {
                fill(template, found, window.bytes, &mut result);
            }
        }
        result.extend(&tail);
        Ok(text(&result).into())
    })?
}

/// Appends a template, in which `&` is the match and `\N` is a group.
fn fill(mut template: &[u8], found: &Match, bytes: &[u8], result: &mut Vec<u8>) {
    let group =
        |number: u8| found.0.get(usize::from(number)).cloned().flatten().unwrap_or_default();
    loop {
        let piece;
        (piece, template) = match template {
            [] => return,
            [b'\\', b'$', rest @ ..] => (&[][..], rest),
            [b'\\', b'&' | b'\\', rest @ ..] => (&template[1..2], rest),
            [b'\\', tens @ b'0'..=b'9', ones @ b'0'..=b'9', rest @ ..] => {
                (&bytes[group((tens - b'0') * 10 + ones - b'0')], rest)
            }
            [b'\\', digit @ b'0'..=b'9', rest @ ..] => (&bytes[group(digit - b'0')], rest),
            [b'\\' | b'&', rest @ ..] => (&bytes[group(0)], rest),
            _ => template.split_at(1),
        };
        result.extend(piece);
    }
}

/// Moves the `pending` pieces onto those that are `done`, which are in reverse. A piece that is
/// a list holds the groups of a match, and is replaced by what `insert` gives for them.
fn call_next<'v>(
    cx: Cx<'v>,
    insert: Value<'v>,
    pending: Value<'v>,
    mut done: Value<'v>,
) -> Result<Step<'v>> {
    let mut pending = pending.items();
    while let Some(piece) = pending.next() {
        if let Some(groups) = piece.as_list() {
            let state = [insert, pending.rest(), done];
            return Ok(cx.call_then(insert, &groups.to_vec(), &state, |cx, state, result| {
                let textual = state[2].items().next().and_then(Value::as_string).is_some();
                let expected = match (textual, result.as_string(), result.as_bytes()) {
                    (true, None, _) => "string?",
                    (false, _, None) => "bytes?",
                    _ => return call_next(cx, state[0], state[1], cx.cons(result, state[2])),
                };
                let error = Error::contract("contract violation").field("expected", expected);
                Err(error.value(cx, "result", result))
            }));
        }
        done = cx.cons(piece, done);
    }
    let pieces: Vec<_> = done.items().collect();
    if pieces[0].as_string().is_some() {
        join::<char>(cx, &pieces)
    } else {
        join::<u8>(cx, &pieces)
    }
}

fn join<'v, T: Item>(cx: Cx<'v>, reversed: &[Value<'v>]) -> Result<Step<'v>> {
    let pieces = reversed.iter().rev().copied().filter_map(Array::<T>::from_value);
    Ok(arrays::append(cx, pieces)?.value().into())
}

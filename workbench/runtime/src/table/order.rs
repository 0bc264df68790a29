//! The order in which tables print, and which `hash-map` gives when it is asked to try.

use std::cmp::Ordering;

use super::Entry;
use crate::{Value, View};

/// Sorts by key, if every key is of a kind that has an order.
pub(super) fn try_sort(entries: &mut [Entry<'_>]) {
    if entries.iter().all(|entry| rank(entry.key).is_some()) {
        entries
            .sort_by(|a, b| rank(a.key).cmp(&rank(b.key)).then_with(|| within_rank(a.key, b.key)));
    }
}

fn rank(key: Value<'_>) -> Option<u8> {
    Some(match key.view() {
        View::Bool(truth) => truth.into(),
        View::Char(_) => 2,
        View::Float(x) if x.is_nan() => 4,
        View::Fixnum(_) | View::Float(_) | View::Big(_) => 3,
        View::Symbol(symbol) if symbol.is_interned() => 7,
        View::Symbol(symbol) => 5 + u8::from(symbol.is_unreadable()),
        View::Keyword(_) => 8,
        View::String(_) => 9,
        View::Bytes(_) => 10,
        View::Null => 11,
        View::Void => 12,
        View::Eof => 13,
        _ => return None,
    })
}

fn within_rank<'v>(a: Value<'v>, b: Value<'v>) -> Ordering {
    match (a.view(), b.view()) {
        (View::Char(a), View::Char(b)) => a.cmp(&b),
        (View::Symbol(a), View::Symbol(b)) => a.as_str().cmp(b.as_str()),
        (View::Keyword(a), View::Keyword(b)) => a.as_str().cmp(b.as_str()),
        (View::String(a), View::String(b)) => a.iter().cmp(b.iter()),
        (View::Bytes(a), View::Bytes(b)) => a.iter().cmp(b.iter()),
        _ => (a.as_number().zip(b.as_number()))
            .and_then(|(a, b)| a.compare(&b))
            .unwrap_or(Ordering::Equal),
    }
}

//! Tells an editor of the tokens that a parser is given.

use workbench::editor::TokenRecord;
use workbench::runtime::{Cx, Value};

use crate::tokens::{Types, end};
use crate::trees::Spans;

/// Records each of the list `values`, skipped ones included. `source` is the parser's.
#[cold]
pub fn record<'v>(
    record: &TokenRecord,
    cx: Cx<'v>,
    types: Types<'v>,
    values: Value<'v>,
    source: Value<'v>,
) {
    let mut spans = None;
    for value in values.items() {
        let token = types.decode(value);
        let name = token.name(cx);
        if name == Some(end()) {
            break;
        }
        let source = token.source.if_true().unwrap_or(source);
        let span = spans.get_or_insert_with(|| Spans::new(cx, source)).of(token.place);
        name.into_iter().for_each(|kind| record.parsed(span, kind, token.is_skipped));
    }
}

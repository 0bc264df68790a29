//! Says what is wrong with syntax that matched none of several patterns.
//!
//! The pattern that got furthest, from left to right, is most likely the one that was meant.

use wb_datum::Shape;

use super::matcher::{Expected, Failure};
use super::shape::Node;
use super::{Class, Compare, NodeId, Pattern};
use crate::{Diagnostic, Syntax};

/// The error for a `form` that matches none of `patterns`: `NAME: bad syntax`, with what was
/// expected and where.
#[cold]
pub fn mismatch<'a>(
    form: &Syntax,
    patterns: impl IntoIterator<Item = &'a Pattern>,
    compare: &mut Compare<'_>,
) -> Diagnostic {
    let error = Diagnostic::in_form(form, "bad syntax");
    let failed = |pattern: &'a Pattern| Some((pattern, pattern.failure(form, compare)?));
    let mut failures: Vec<_> = patterns.into_iter().filter_map(failed).collect();
    failures.iter_mut().for_each(|(_, failure)| failure.path.reverse());
    let Some(furthest) = failures.iter().map(|(_, failure)| &failure.path).max().cloned() else {
        return error;
    };
    failures.retain(|(_, failure)| failure.path == furthest);

    let mut wanted = Vec::new();
    for (pattern, failure) in &failures {
        let text = pattern.wanted(failure);
        if !wanted.contains(&text) {
            wanted.push(text);
        }
    }
    let Failure { culprit, expected, .. } = &failures[0].1;
    let place = if let Expected::More(_) = expected { " before the end of this" } else { "" };
    let text = format!("expected {}{place}", wanted.join(" or "));
    let error = match culprit.span() {
        span if span.is_none() => error.note(format!("{text}: `{}`", culprit.abbreviated(60))),
        span if span == form.span() => error.caption(text),
        span => error.label(span, text),
    };
    failures.iter().take(3).fold(error, |error, (pattern, _)| {
        error.note(format!("the form is `{}`", as_written(&pattern.text, form)))
    })
}

impl Pattern {
    fn wanted(&self, failure: &Failure) -> String {
        match failure.expected {
            Expected::Node(id) | Expected::More(id) => self.describe(id),
            Expected::End => "no more terms".into(),
            Expected::NoDot => "a list without a dot".into(),
        }
    }

    fn describe(&self, id: NodeId) -> String {
        match &self.nodes[id] {
            Node::Term(Class::Any, Some(slot)) => {
                format!("a term for `{}`", self.variables()[*slot].name)
            }
            Node::Term(class, _) => class.description().into(),
            Node::Literal(text) | Node::Datum(text) => format!("`{}`", text.abbreviated(40)),
            Node::Compound(compound) => match compound.shape {
                Shape::Vector => "a vector".into(),
                Shape::Box => "a box".into(),
                Shape::Prefab(name) => format!("a `#s({name} ...)` structure"),
                _ => "a parenthesised list".into(),
            },
        }
    }
}

/// A pattern as it is written, with the macro that `form` uses in place of a leading `_`.
pub fn as_written(pattern: &Syntax, form: &Syntax) -> String {
    // A quoted literal is one symbol, which is written between bars.
    let text = pattern.abbreviated(100).replace('|', "");
    match (text.strip_prefix("(_"), form.head().and_then(|head| head.symbol())) {
        (Some(rest), Some(name)) if rest.starts_with([' ', ')']) => format!("({name}{rest}"),
        _ => text,
    }
}

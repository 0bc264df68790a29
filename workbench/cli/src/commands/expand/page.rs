//! Macro steps as one page that needs no other file.
//!
//! The user's text goes into the page only as JSON, and the script shows it only as text.

use std::ops::Range;

use serde_json::{Value, json};
use workbench::{Expansion, Parse, Syntax};

const PAGE: &str = include_str!("../../../stepper/page.html");
const STYLE: &str = include_str!("../../../stepper/page.css");
const SCRIPT: &str = include_str!("../../../stepper/page.js");

pub fn render(title: &str, expansion: &Expansion, parse: &Parse) -> String {
    let Expansion { source, steps, omitted, bindings, errors } = expansion;
    let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
    let data = json!({
        "title": title, "source": source, "tree": outline(parse), "steps": steps,
        "omitted": omitted, "bindings": bindings, "errors": errors,
    });
    // With no `<`, nothing in the data can end the element that holds it.
    let data = data.to_string().replace('<', "\\u003c");
    PAGE.replacen("/* page.css */", STYLE, 1).replacen("/* page.js */", SCRIPT, 1).replacen(
        "\"the data\"",
        &data,
        1,
    )
}

/// The lossless tree without its white space, or the forms of a reader that makes no tree.
fn outline(parse: &Parse) -> Vec<Value> {
    if let Some(tree) = &parse.tree {
        let shown = tree.elements().filter(|it| it.text.is_none_or(|text| !text.trim().is_empty()));
        return shown
            .map(|it| row(it.depth, it.kind.as_str(), it.text.unwrap_or_default(), it.range))
            .collect();
    }
    let mut ahead: Vec<(usize, Syntax)> =
        parse.forms.iter().rev().map(|it| (0, it.clone())).collect();
    let rows = std::iter::from_fn(|| {
        let (depth, form) = ahead.pop()?;
        let head = form.head().filter(Syntax::is_identifier);
        let parts: Vec<_> = form.items().chain(form.dotted_tail()).collect();
        ahead.extend(parts.into_iter().skip(head.iter().len()).rev().map(|it| (depth + 1, it)));
        let kind = head.map_or("List".to_owned(), |head| head.to_string());
        Some(match form.as_atom() {
            Some(_) => row(depth, "", &form.to_string(), form.span().range()),
            None => row(depth, &kind, "", form.span().range()),
        })
    });
    rows.collect()
}

fn row(depth: usize, kind: &str, text: &str, range: Range<usize>) -> Value {
    json!({ "depth": depth, "kind": kind, "text": text, "range": range })
}

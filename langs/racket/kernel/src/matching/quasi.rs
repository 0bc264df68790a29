//! Rewrites quasipatterns as ordinary patterns.

use workbench::{Kind, Shape, Syntax, deep, syntax};

use super::sequence::ellipsis;

/// The operands of `term`, if it is a list that `name` heads.
fn operands(term: &Syntax, name: &str) -> Option<Syntax> {
    (term.is_list() && term.head()?.symbol()?.as_str() == name).then(|| term.skip(1))
}

fn operand(term: &Syntax, name: &str) -> Option<Syntax> {
    operands(term, name)?.array().map(|[only]| only)
}

pub fn unquasi(template: &Syntax) -> Syntax {
    if let Some(pattern) = operand(template, "unquote") {
        return pattern;
    }
    let all = || deep(|| items(template.items()));
    match template.kind() {
        Kind::Compound(Shape::List | Shape::Dotted) => {
            // `(a . ,b)` reads as `(a unquote b)`.
            let before_tail = template.len().checked_sub(2);
            let count =
                before_tail.filter(|&count| operand(&template.skip(count), "unquote").is_some());
            let count = count.unwrap_or(template.len());
            let (leading, tail) =
                (deep(|| items(template.items().take(count))), template.skip(count));
            match tail.is_empty() {
                true => syntax!("(list $leading ...)"),
                false => syntax!("(list-rest $leading ... $tail)", tail = unquasi(&tail)),
            }
        }
        Kind::Compound(Shape::Vector) => syntax!("(vector $all ...)", all = all()),
        Kind::Compound(Shape::Box) => syntax!("(box $all ...)", all = all()),
        Kind::Compound(Shape::Prefab(name)) => {
            let sample =
                Syntax::compound(Shape::Prefab(name), template.items().map(|_| syntax!("#f")));
            let fields = syntax!("(#%plain-lambda (value) (prefab-fields '$sample value))");
            syntax!("(app $fields (list $all ...))", all = all())
        }
        _ => syntax!("'$template"),
    }
}

fn items(templates: impl Iterator<Item = Syntax>) -> Vec<Syntax> {
    let mut patterns = Vec::new();
    for template in templates {
        match operand(&template, "unquote-splicing") {
            Some(spliced) => patterns.extend(splice(&spliced)),
            None if ellipsis(&template).is_some() => patterns.push(template),
            None => patterns.push(unquasi(&template)),
        }
    }
    patterns
}

/// The items of the list pattern `pattern`. Any other pattern stands for a run of elements.
fn splice(pattern: &Syntax) -> Vec<Syntax> {
    let pattern = operand(pattern, "quasiquote").map_or(pattern.clone(), |inner| unquasi(&inner));
    if let Some(items) = operands(&pattern, "list") {
        return items.items().collect();
    }
    match operand(&pattern, "quote").filter(Syntax::is_list) {
        Some(data) => data.items().map(|datum| syntax!("'$datum")).collect(),
        None => vec![pattern, Syntax::identifier("...")],
    }
}

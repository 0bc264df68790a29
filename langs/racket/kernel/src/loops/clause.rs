//! Reads the clauses and the body of a loop into a flat list of steps.

use workbench::{Context, Diagnostic, Result, Syntax, syntax};

use super::iteration::{Iteration, rewritten};
use crate::identifiers::error_at;

/// How neighbouring clauses relate.
#[derive(Clone, Copy, PartialEq)]
pub enum Nesting {
    /// They step together, as in `for`.
    Parallel,
    /// Each is inside the one before, as in `for*`.
    Nested,
}

/// Something that a loop does on the way to its body. Each step encloses the next.
pub enum Step {
    Iterate(Vec<Iteration>),
    When(Syntax),
    Unless(Syntax),
    Break(Syntax),
    Final(Syntax),
    /// A list of definitions and expressions.
    Do(Syntax),
}

/// The steps of `clauses`, for the loop `form`.
pub fn steps(
    cx: &mut Context,
    form: &Syntax,
    nesting: Nesting,
    clauses: &Syntax,
) -> Result<Vec<Step>> {
    if !clauses.is_list() {
        return Err(error_at(form, clauses, "bad sequence binding clauses"));
    }
    let mut waiting: Vec<_> = clauses.items().collect();
    waiting.reverse();
    let mut steps = Vec::new();
    while let Some(clause) = waiting.pop() {
        let Some(keyword) = clause.keyword() else {
            let iteration = Iteration::parse(cx, form, &clause)?;
            match steps.last_mut() {
                Some(Step::Iterate(group)) if nesting == Nesting::Parallel => group.push(iteration),
                _ => steps.push(Step::Iterate(vec![iteration])),
            }
            continue;
        };
        steps.push(match (keyword.as_str(), waiting.pop()) {
            ("when", Some(test)) => Step::When(test),
            ("unless", Some(test)) => Step::Unless(test),
            ("break", Some(test)) => Step::Break(test),
            ("final", Some(test)) => Step::Final(test),
            ("do", Some(forms)) if forms.is_list() => Step::Do(forms),
            ("do", Some(other)) => {
                return Err(error_at(form, &other, "expected parenthesized sequence after `#:do`"));
            }
            ("splice", Some(usage)) => {
                let spliced = rewritten(cx, &syntax!("splicing-transformer"), &usage, &usage)?;
                let spliced = spliced.filter(Syntax::is_list).ok_or_else(|| {
                    error_at(form, &usage, "expected a splicing for-clause form after `#:splice`")
                })?;
                waiting.extend(spliced.items().collect::<Vec<_>>().into_iter().rev());
                Step::Do(Syntax::list([]))
            }
            _ => return Err(error_at(form, &clause, "bad sequence binding clause")),
        });
    }
    Ok(steps)
}

/// Adds a step for each `#:break` and `#:final` in `body`, and gives the forms after the last.
pub fn finish_body(form: &Syntax, body: &Syntax, steps: &mut Vec<Step>) -> Result<Syntax> {
    if body.is_empty() {
        return Err(Diagnostic::in_form(form, "missing body expression after sequence bindings"));
    }
    if !body.has_keyword() {
        return Ok(body.clone());
    }
    let (mut items, mut forms) = (body.items().peekable(), Vec::new());
    while let Some(item) = items.next() {
        let step = match item.keyword().map(|keyword| keyword.as_str()) {
            Some("break") => Step::Break,
            Some("final") => Step::Final,
            _ => {
                forms.push(item);
                continue;
            }
        };
        let missing = |what| error_at(form, &item, format!("missing {what}"));
        let test = items.next().ok_or_else(|| missing(format!("expression after {item}")))?;
        items.peek().ok_or_else(|| missing(format!("body form after {item} clause")))?;
        steps.extend([Step::Do(Syntax::list(std::mem::take(&mut forms))), step(test)]);
    }
    Ok(Syntax::list(forms))
}

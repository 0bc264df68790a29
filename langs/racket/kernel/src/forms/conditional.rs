//! `and`, `or`, `when`, `unless` and `cond`. Each becomes a whole nest of `if`s in one step.

use workbench::{Context, Diagnostic, Result, Syntax, syntax, syntax_let};

use crate::identifiers::error_at;

/// The expression for the list `body`, which may hold definitions.
pub fn block(body: &Syntax) -> Syntax {
    match body.array() {
        Some([only]) if !only.is_pair() => only,
        _ => syntax!("(let-values () . $body)"),
    }
}

/// Whether `term` is an identifier that means what `literal` does.
pub fn means(cx: &mut Context, term: &Syntax, literal: &Syntax) -> bool {
    term.is_identifier() && cx.same_binding(term, literal)
}

/// The conjunction of `tests`.
pub fn all(mut tests: impl DoubleEndedIterator<Item = Syntax>) -> Syntax {
    let last = tests.next_back().unwrap_or_else(|| syntax!("'#t"));
    tests.rfold(last, |rest, test| syntax!("(if $test $rest '#f)"))
}

pub fn and(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ test ...)" = form);
    Ok(as_expression(form, all(test.into_iter())))
}

pub fn or(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ test ...)" = form);
    let mut tests = test.into_iter().enumerate();
    let last = tests.next_back().map_or_else(|| syntax!("'#f"), |(_, last)| last);
    let result = tests.rfold(last, |rest, (depth, test)| {
        let value = value_name(cx, depth);
        syntax!("(let-values ([($value) $test]) (if $value $value $rest))")
    });
    Ok(as_expression(form, result))
}

/// A sole operand must not turn into a definition.
fn as_expression(form: &Syntax, result: Syntax) -> Syntax {
    if form.len() == 2 { syntax!("(#%expression $result)") } else { result }
}

/// A name for the value of a test. Many nested bindings of one name are slow to resolve.
fn value_name(cx: &mut Context, depth: usize) -> Syntax {
    if depth < 8 { syntax!("or-part") } else { cx.temporary("or-part") }
}

pub fn when(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ test _ ...+)" = form);
    Ok(syntax!("(if $test $body (void))", body = block(&form.skip(2))))
}

pub fn unless(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ test _ ...+)" = form);
    Ok(syntax!("(if $test (void) $body)", body = block(&form.skip(2))))
}

enum Clause {
    Else(Syntax),
    Plain {
        test: Syntax,
        body: Syntax,
    },
    /// Gives the value of the test, or passes it to a procedure.
    Value {
        test: Syntax,
        receiver: Option<Syntax>,
    },
}

pub fn cond(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    if !form.is_pair() {
        return Err(Diagnostic::in_form(form, "bad syntax"));
    } else if let Some(tail) = form.dotted_tail() {
        return Err(error_at(form, &tail, "bad syntax (body must contain a list of pairs)"));
    }
    let clauses = form.items().enumerate().skip(1);
    let clauses = clauses.map(|(index, it)| clause(cx, form, &it, index + 1 == form.len()));
    let clauses = clauses.collect::<Result<Vec<_>>>()?;
    let result =
        clauses.into_iter().enumerate().rfold(None, |rest: Option<Syntax>, (depth, clause)| {
            let rest = || rest.unwrap_or_else(|| syntax!("(void)"));
            Some(match clause {
                Clause::Else(body) => syntax!("(let-values () . $body)"),
                Clause::Plain { test, body } => syntax!("(if $test $body $rest)", rest = rest()),
                Clause::Value { test, receiver } => {
                    let value = value_name(cx, depth);
                    let result = receiver.map_or(value.clone(), |to| syntax!("($to $value)"));
                    syntax!(
                        "(let-values ([($value) $test]) (if $value $result $rest))",
                        rest = rest()
                    )
                }
            })
        });
    Ok(result.unwrap_or_else(|| syntax!("(void)")))
}

fn clause(cx: &mut Context, form: &Syntax, clause: &Syntax, is_last: bool) -> Result<Clause> {
    let error = |message| Err(error_at(form, clause, message));
    let Some(test) = clause.head().filter(|_| clause.is_list()) else {
        return error("bad syntax (clause is not a test-value pair)");
    };
    let body = clause.skip(1);
    if test.is_identifier() && means(cx, &test, &syntax!("else")) {
        return match body.is_empty() {
            _ if !is_last => error("bad syntax (`else' clause must be last)"),
            true => error("missing expressions in `else' clause"),
            false => Ok(Clause::Else(body)),
        };
    }
    match body.head() {
        None => Ok(Clause::Value { test, receiver: None }),
        Some(arrow) if arrow.is_identifier() && means(cx, &arrow, &syntax!("=>")) => {
            match body.array() {
                Some([_, receiver]) => Ok(Clause::Value { test, receiver: Some(receiver) }),
                None => error("bad syntax (bad clause form with =>)"),
            }
        }
        Some(_) => Ok(Clause::Plain { test, body: block(&body) }),
    }
}

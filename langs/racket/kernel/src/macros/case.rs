//! `syntax-case` and `with-syntax`.
//!
//! A clause becomes a call of `%match`, which gives a flag and then the captures:
//!
//! ```text
//! (let-values ([(matched x y) (%match patterns 0 input)])
//!   (if matched (let-syntaxes ([(x y) ...]) result) next-clause))
//! ```

use std::rc::Rc;

use workbench::pattern::{Captures, Pattern, mismatch};
use workbench::runtime::{self, Cx, Procedure, Step, Value, primitives};
use workbench::{Context, Diagnostic, Memo, Result, Span, Syntax, syntax, syntax_case, syntax_let};

use super::notation::{Answer, Recording, pack, unpack};
use super::variable::{Binders, Contents, store};
use crate::identifiers::{check_distinct, error_at};
use workbench::bridge::{Stx, raise, reply, syntax_of, to_syntax, with_expander};

pub fn syntax_case(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ input (literals ...) clauses ...)" = form);
    dispatch(cx, form, &input, &literals, None, &clauses)
}

pub fn syntax_case_comparing(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ input (literals ...) compare clauses ...)" = form);
    dispatch(cx, form, &input, &literals, Some(compare), &clauses)
}

fn dispatch(
    cx: &mut Context,
    form: &Syntax,
    input: &Syntax,
    literals: &[Syntax],
    compare: Option<Syntax>,
    clauses: &[Syntax],
) -> Result<Syntax> {
    let complain = |part: &Syntax, message: &str| {
        Diagnostic::error(part, Diagnostic::in_form(form, message).message.clone())
    };
    if let Some(literal) = literals.iter().find(|literal| !literal.is_identifier()) {
        return Err(complain(literal, "literal is not an identifier"));
    }
    let mut patterns = Patterns::default();
    let mut arms = Vec::new();
    for clause in clauses {
        let (pattern, guard, result) = syntax_case!(clause, {
            "[pattern result]" => (pattern, None, result),
            "[pattern guard result]" => (pattern, Some(guard), result),
            _ => {
                let parts = "a pattern, an optional guard expression, and an expression";
                return Err(complain(clause, &format!("expected a clause containing {parts}")));
            }
        });
        let mut binders = Binders::default();
        patterns.add(cx, form, &pattern, literals, &mut binders)?;
        arms.push((binders, guard, result));
    }
    let comparer = compare.as_ref().map(|_| syntax!("compare"));
    let otherwise = syntax!("(%no-match patterns input)").at(form.span());
    let body = arms.iter().enumerate().rfold(otherwise, |next, (index, (binders, guard, result))| {
        let within = |expression| binders.around(&syntax!("((#%expression $expression))"));
        let matched = cx.temporary("matched");
        let test = match guard {
            Some(guard) => syntax!("(if $matched $guard '#f)", guard = within(guard)),
            None => matched.clone(),
        };
        syntax!(
            "(let-values ([($matched $binders.storage ...) (%match patterns '$index input $comparer ...)])
               (if $test $result $next))",
            result = within(result),
        )
    });
    Ok(syntax!(
        "(let-values ([(input) $input] [($comparer) $compare] ... [(patterns) $spec]) $body)",
        input = as_syntax(input),
        spec = patterns.spec(),
    )
    .at(form.span()))
}

/// An expression for the value of `expression`, as syntax with the context of `expression`.
pub fn as_syntax(expression: &Syntax) -> Syntax {
    let here = Syntax::identifier("here").in_context_of(expression);
    syntax!("(%as-syntax $expression (quote-syntax $here))")
}

pub fn with_syntax(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ ([patterns values] ...) body ...+)" = form);
    let (binders, captures) = bind(cx, form, &patterns, &values)?;
    let body = binders.around(&syntax!("($body ...)"));
    Ok(syntax!("(let-values ([($binders.storage ...) $captures]) $body)").at(form.span()))
}

pub fn define_with_syntax(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ pattern value)" = form);
    let (binders, captures) = bind(cx, form, &[pattern], &[value])?;
    Ok(binders.definitions(&captures))
}

/// The variables of some patterns that must match, and an expression for their captures.
fn bind(
    cx: &mut Context,
    form: &Syntax,
    texts: &[Syntax],
    values: &[Syntax],
) -> Result<(Binders, Syntax)> {
    let (mut patterns, mut binders, mut names) =
        (Patterns::default(), Binders::default(), Vec::new());
    for text in texts {
        let pattern = patterns.add(cx, form, text, &[], &mut binders)?;
        names.extend(pattern.variables().iter().map(|variable| variable.name.clone()));
    }
    check_distinct(form, &names, "variable used twice in pattern")?;
    let captures = syntax!(
        "(%match-each $spec '$who $values ...)",
        spec = patterns.spec(),
        who = form.head().ok_or_else(|| error_at(form, form, "bad syntax"))?,
        values = values.iter().map(as_syntax),
    );
    Ok((binders, captures.at(form.span())))
}

/// The patterns of one form, checked and ready to be quoted.
#[derive(Default)]
struct Patterns {
    recording: Recording,
    texts: Vec<Syntax>,
}

impl Patterns {
    fn add(
        &mut self,
        cx: &mut Context,
        form: &Syntax,
        text: &Syntax,
        literals: &[Syntax],
        binders: &mut Binders,
    ) -> Result<Pattern> {
        let who = form.head().and_then(|head| head.symbol()).map_or("?", |name| name.as_str());
        let classify =
            &mut |id: &Syntax| self.recording.record(id, Answer::in_pattern(cx, literals, id));
        let pattern = Pattern::compile(who, text, classify)?;
        for variable in pattern.variables() {
            binders.push(cx, &variable.name, Contents { depth: variable.depth, is_syntax: true });
        }
        self.texts.push(text.clone());
        Ok(pattern)
    }

    fn spec(&self) -> Syntax {
        syntax!("(quote-syntax ($roles $self.texts ...))", roles = pack(&self.recording))
    }
}

fn compiled(cx: Cx<'_>, spec: &Syntax) -> runtime::Result<Rc<Vec<Pattern>>> {
    cx.state::<Memo<Vec<Pattern>>>().get_or_try(spec, || {
        let classify = &mut unpack::<Recording>(spec).replay();
        let compile = |text| Pattern::compile("syntax-case", &text, classify);
        spec.items().skip(1).map(compile).collect::<Result<_>>().map_err(|error| raise(cx, error))
    })
}

/// The values of `%match`, for a pattern with `count` variables.
fn outcome(cx: Cx<'_>, captures: Option<Captures>, count: usize) -> Vec<Value<'_>> {
    let mut values = Vec::with_capacity(count + 1);
    values.push(captures.is_some().into());
    values.extend(captures.into_iter().flatten().map(|capture| store(cx, capture)));
    values.resize(count + 1, Value::FALSE);
    values
}

/// Asks the program's own procedure whether each identifier agrees with its literal.
///
/// The state is that procedure, the pairs that are left, and the outcome if they all agree.
fn compare_next<'v>(
    cx: Cx<'v>,
    state: &[Value<'v>],
    agreed: Value<'v>,
) -> runtime::Result<Step<'v>> {
    let mut state = state.to_vec();
    let Some(pairs) = state[1].as_pair().filter(|_| agreed.is_true()) else {
        state[2] = agreed;
        return Ok(cx.values(&state[2..]));
    };
    state[1] = pairs.cdr();
    let arguments: Vec<_> = pairs.car().items().collect();
    Ok(cx.call_then(state[0], &arguments, &state, |cx, state, agreed| {
        compare_next(cx, state, agreed)
    }))
}

primitives! {
    pub static PRIMITIVES in "#%macros";

    /// A value as syntax. What is not syntax already takes the lexical context of `context`.
    fn "%as-syntax"(cx, value: Value<'v>, context: Stx) -> runtime::Result<Value<'v>> {
        match syntax_of(value) {
            Some(_) => Ok(value),
            None => Ok(cx.value(Stx(to_syntax(cx, value, Some(&context), Span::NONE)?))),
        }
    }

    /// Whether the input matches one of some patterns, and what each of its variables holds.
    fn "%match"(cx, spec: Stx, index: usize, input: Stx, compare: Option<Procedure<'v>>) -> runtime::Result<Step<'v>> {
        let pattern = &compiled(cx, &spec)?[index];
        // Nothing backtracks, so the literals can be compared once all else has matched.
        let (count, mut pairs) = (pattern.variables().len(), Vec::new());
        let captures = pattern.matches(&input, &mut |id, literal| {
            pairs.push([id.clone(), literal.clone()]);
            true
        });
        if captures.is_none() || pairs.is_empty() {
            return Ok(cx.values(&outcome(cx, captures, count)));
        }
        let Some(compare) = compare else {
            return Ok(with_expander(cx, move |expander| {
                let agree = pairs.iter().all(|[id, literal]| expander.same_binding(id, literal));
                Ok(reply(move |cx| Ok(cx.values(&outcome(cx, captures.filter(|_| agree), count)))))
            }));
        };
        let pairs = cx.list(pairs.into_iter().map(|pair| cx.list(pair.map(|id| cx.value(Stx(id))))));
        compare_next(cx, &[&[compare.value(), pairs], &outcome(cx, captures, count)[..]].concat(), Value::TRUE)
    }

    /// Raises the error for an input that no clause took.
    fn "%no-match"(cx, spec: Stx, input: Stx) -> runtime::Result<Step<'v>> {
        let patterns = compiled(cx, &spec)?;
        Ok(with_expander(cx, move |expander| -> Result<()> {
            Err(mismatch(&input, patterns.iter(), &mut |id, literal| expander.same_binding(id, literal)))
        }))
    }

    /// The captures of some patterns, each of which must match its input.
    fn "%match-each"(cx, spec: Stx, who: runtime::Sym<'v>, inputs: runtime::Rest<'v, Stx>) -> runtime::Result<Step<'v>> {
        let mut values = Vec::new();
        for (index, (pattern, Stx(input))) in compiled(cx, &spec)?.iter().zip(inputs.iter()).enumerate() {
            let Some(captures) = pattern.matches(&input, &mut |_, _| false) else {
                let text = spec.get(index + 1).expect("it was compiled");
                let error = Diagnostic::error(&text, format!("{}: binding match failed", who.as_str()));
                return Err(raise(cx, error.note(format!("the value is `{}`", input.abbreviated(100)))));
            };
            values.extend(captures.into_iter().map(|capture| store(cx, capture)));
        }
        Ok(cx.values(&values))
    }
}

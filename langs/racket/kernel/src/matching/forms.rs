//! `match` and the forms that are made of it.

use workbench::{Context, Result, Symbol, Syntax, symbol, syntax, syntax_let};

use super::emit::{Consequent, compile, each_identifier};
use super::pattern::Reader;
use super::vocabulary::Pattern;
use crate::forms::conditional::means;
use crate::forms::formals::Formals;
use crate::identifiers::error_at;

/// One match of some values, on behalf of a form.
struct Match<'a> {
    cx: &'a mut Context,
    form: &'a Syntax,
    who: Symbol,
    subjects: Vec<Syntax>,
}

impl<'a> Match<'a> {
    fn new(cx: &'a mut Context, form: &'a Syntax, subjects: usize) -> Match<'a> {
        let who = form.head().and_then(|head| head.symbol()).unwrap_or(symbol!("match"));
        let name = |index| syntax!("$name", name = Symbol::new(&format!("subject{index}")));
        Match { cx, form, who, subjects: (0..subjects).map(name).collect() }
    }

    /// The patterns, and the variables that they bind.
    fn read(&mut self, patterns: &[Syntax]) -> Result<(Vec<Pattern>, Vec<Syntax>)> {
        let mut reader = Reader::new(self.cx, self.who);
        Ok((reader.patterns(patterns)?, reader.variables))
    }

    fn compile(&self, clauses: Vec<(Vec<Pattern>, Consequent)>) -> Syntax {
        let failure = match &self.subjects[..] {
            [only] => syntax!("(no-match '$self.who $only)"),
            all => syntax!("(no-match '$self.who (list $all ...))"),
        };
        compile(&self.subjects, clauses, &failure.at(self.form.span()))
    }

    /// The code for `clauses`, which each start with a pattern or with a list of `several`.
    fn clauses(&mut self, clauses: &[Syntax], several: bool) -> Result<Syntax> {
        let clauses =
            clauses.iter().map(|clause| self.clause(clause, several)).collect::<Result<_>>()?;
        Ok(self.compile(clauses))
    }

    fn clause(&mut self, clause: &Syntax, several: bool) -> Result<(Vec<Pattern>, Consequent)> {
        let error = |part, message: &str| Err(error_at(self.form, part, message));
        let Some(first) =
            clause.head().filter(|first| clause.is_list() && (first.is_list() || !several))
        else {
            return error(clause, "expected a clause with a pattern and a result");
        };
        let patterns: Vec<_> = if several { first.items().collect() } else { vec![first.clone()] };
        if patterns.len() != self.subjects.len() {
            let (wanted, given) = (self.subjects.len(), patterns.len());
            return error(
                &first,
                &format!("wrong number of match clauses, expected {wanted} and got {given}"),
            );
        }
        let (mut body, mut guard, mut escape) = (clause.skip(1), None, None);
        if let Some([arrow, name]) = body.head().and_then(|it| it.array())
            && arrow.symbol() == Some(symbol!("=>"))
        {
            (escape, body) = (Some(name), body.skip(1));
        }
        if body.len() > 1 && body.head().and_then(|it| it.keyword()) == Some(symbol!("when")) {
            (guard, body) = (body.get(1), body.skip(2));
        }
        if body.is_empty() {
            let after = if guard.is_some() { " after #:when clause" } else { "" };
            return error(
                clause,
                &format!("expected at least one expression on the right-hand side{after}"),
            );
        }
        let escape = escape.or_else(|| self.failure_continuation(&body));
        Ok((self.read(&patterns)?.0, Consequent { guard, escape, body }))
    }

    /// A use of `failure-cont` that belongs to `body`. Clauses without one need no escape.
    fn failure_continuation(&mut self, body: &Syntax) -> Option<Syntax> {
        let is_match =
            |form: &Syntax| form.head().and_then(|it| it.symbol()) == Some(symbol!("match"));
        let mut found = None;
        each_identifier(body, &is_match, &mut |id| {
            if id.symbol() == Some(symbol!("failure-cont")) {
                found = Some(id.clone());
            }
        });
        found.filter(|id| means(self.cx, id, &syntax!("failure-cont")))
    }

    /// The code that matches `patterns` and then runs the forms of `body`.
    fn binding(&mut self, patterns: &[Syntax], body: Syntax) -> Result<Syntax> {
        let (patterns, _) = self.read(patterns)?;
        Ok(self.compile(vec![(patterns, Consequent { guard: None, escape: None, body })]))
    }
}

/// Matches the values of `subjects`, on behalf of `form`.
fn on_each(
    cx: &mut Context,
    form: &Syntax,
    subjects: &[Syntax],
    clauses: &[Syntax],
    several: bool,
) -> Result<Syntax> {
    let mut this = Match::new(cx, form, subjects.len());
    let code = this.clauses(clauses, several)?;
    Ok(syntax!("(let-values ([($this.subjects) $subjects] ...) $code)").at(form.span()))
}

pub fn match_one(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ subject:expr clause ...)" = form);
    on_each(cx, form, &[subject], &clause, false)
}

pub fn match_many(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ (subject:expr ...) clause ...)" = form);
    on_each(cx, form, &subject, &clause, true)
}

pub fn derived_one(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ subject:expr original clause ...)" = form);
    on_each(cx, &original, &[subject], &clause, false)
}

pub fn derived_many(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ (subject:expr ...) original clause ...)" = form);
    on_each(cx, &original, &subject, &clause, true)
}

/// The variables for the values that `clauses` each have a list of patterns for, and the code.
fn on_values(cx: &mut Context, form: &Syntax, clauses: &[Syntax]) -> Result<(Vec<Syntax>, Syntax)> {
    let count = clauses.first().and_then(Syntax::head).map_or(0, |patterns| patterns.len());
    let mut this = Match::new(cx, form, count);
    let code = this.clauses(clauses, true)?;
    Ok((this.subjects, code))
}

pub fn match_values(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ producer:expr clause ...+)" = form);
    let (subjects, code) = on_values(cx, form, &clause)?;
    Ok(syntax!("(let-values ([($subjects ...) $producer]) $code)"))
}

pub fn lambda_many(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ clause ...+)" = form);
    let (subjects, code) = on_values(cx, form, &clause)?;
    Ok(syntax!("(#%plain-lambda ($subjects ...) $code)").at(form.span()))
}

/// `match-lambda`, or `match-lambda*` if it matches the list of `all` its arguments.
pub fn lambda(cx: &mut Context, form: &Syntax, all: bool) -> Result<Syntax> {
    syntax_let!("(_ clause ...)" = form);
    let mut this = Match::new(cx, form, 1);
    let code = this.clauses(&clause, false)?;
    let formals = if all { this.subjects.remove(0) } else { Syntax::list(this.subjects) };
    Ok(syntax!("(#%plain-lambda $formals $code)").at(form.span()))
}

pub fn define_function(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ (name . formals) clause ...)" = form);
    let header = syntax!("($name . $formals)");
    let mut parameters = Vec::new();
    for level in
        std::iter::successors(Some(header.clone()), Syntax::head).take_while(Syntax::is_pair)
    {
        parameters.splice(..0, Formals::parse(form, &level.skip(1), true)?.names());
    }
    let code = on_each(cx, form, &parameters, &clause, true)?;
    Ok(syntax!("(define $header $code)").at(form.span()))
}

/// How the clauses of a `let` see each other's variables.
#[derive(Clone, Copy)]
pub enum Scoping {
    Parallel,
    Sequential,
    Recursive,
}

/// The patterns for the values of an expression: `left` itself, unless it is a list of `several`.
fn patterns_in(form: &Syntax, left: Syntax, several: bool) -> Result<Vec<Syntax>> {
    match several {
        true if left.is_list() => Ok(left.items().collect()),
        true => Err(error_at(form, &left, "expected a sequence of patterns")),
        false => Ok(vec![left]),
    }
}

pub fn local(cx: &mut Context, form: &Syntax, scoping: Scoping, several: bool) -> Result<Syntax> {
    syntax_let!("(_ ([left value] ...) body ...+)" = form);
    let patterns = left.into_iter().map(|left| patterns_in(form, left, several));
    let patterns = patterns.collect::<Result<Vec<_>>>()?;
    let mut body = syntax!("($body ...)");
    match scoping {
        Scoping::Parallel => {
            let all = patterns.concat();
            let mut this = Match::new(cx, form, all.len());
            let code = this.binding(&all, body)?;
            let mut subjects = this.subjects.into_iter();
            let groups: Vec<Vec<_>> =
                patterns.iter().map(|it| subjects.by_ref().take(it.len()).collect()).collect();
            Ok(syntax!("(let-values ([($groups ...) $value] ...) $code)"))
        }
        Scoping::Sequential => {
            for (patterns, value) in patterns.iter().zip(value).rev() {
                let mut this = Match::new(cx, form, patterns.len());
                let code = this.binding(patterns, body)?;
                body = syntax!("((let-values ([($this.subjects ...) $value]) $code))");
            }
            Ok(syntax!("(let-values () . $body)"))
        }
        Scoping::Recursive => {
            let clauses = patterns
                .iter()
                .zip(value)
                .map(|(patterns, value)| extraction(cx, form, patterns, &value));
            Ok(syntax!(
                "(letrec-values ($clauses ...) . $body)",
                clauses = clauses.collect::<Result<Vec<_>>>()?
            ))
        }
    }
}

pub fn define(cx: &mut Context, form: &Syntax, several: bool) -> Result<Syntax> {
    syntax_let!("(_ left value:expr)" = form);
    let clause = extraction(cx, form, &patterns_in(form, left, several)?, &value)?;
    Ok(syntax!("(define-values . $clause)").at(form.span()))
}

/// `[(name ...) code]`, for the variables that `patterns` take from the values of `value`.
fn extraction(
    cx: &mut Context,
    form: &Syntax,
    patterns: &[Syntax],
    value: &Syntax,
) -> Result<Syntax> {
    let mut this = Match::new(cx, form, patterns.len());
    let (patterns, names) = this.read(patterns)?;
    let code = this.compile(vec![(patterns, Consequent::giving(syntax!("(values $names ...)")))]);
    Ok(syntax!("[($names ...) (let-values ([($this.subjects ...) $value]) $code)]"))
}

//! The `let` family, `do` and `set!-values`.

use workbench::{Context, Diagnostic, Result, Syntax, syntax, syntax_let};

use crate::identifiers::{check_distinct, error_at};

const DUPLICATE: &str = "duplicate identifier";

/// The parts of `(_ ([name value] ...) body ...+)`.
struct Let {
    names: Vec<Syntax>,
    values: Vec<Syntax>,
    body: Syntax,
}

impl Let {
    /// Parses `form`, whose clauses are its item number `at`.
    fn parse(form: &Syntax, at: usize) -> Result<Let> {
        let bad = |detail: &str| Diagnostic::in_form(form, format!("bad syntax ({detail})"));
        let clauses = match form.get(at) {
            _ if !form.is_pair() => return Err(Diagnostic::in_form(form, "bad syntax")),
            _ if !form.is_list() => return Err(bad("illegal use of `.'")),
            Some(clauses) if form.len() > at + 1 => clauses,
            _ if form.len() == 1 => return Err(bad("missing name or binding pairs")),
            _ if form.len() == 2 => return Err(bad("missing binding pairs or body")),
            _ => return Err(bad("missing body")),
        };
        if !clauses.is_list() {
            return Err(bad("not a sequence of identifier--expression bindings").at_part(&clauses));
        }
        let parts = |clause: Syntax| match clause.array() {
            Some([name, value]) if name.is_identifier() => Ok((name, value)),
            Some([name, _]) => Err(bad("not an identifier").at_part(&name)),
            None => Err(bad("not an identifier and expression for a binding").at_part(&clause)),
        };
        let (names, values) = clauses.items().map(parts).collect::<Result<_>>()?;
        Ok(Let { names, values, body: form.skip(at + 1) })
    }

    fn distinct(self, form: &Syntax) -> Result<Let> {
        check_distinct(form, &self.names, DUPLICATE).map(|()| self)
    }
}

pub fn parallel(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    let name = form.get(1).filter(Syntax::is_identifier);
    let Let { names, values, body } = Let::parse(form, 1 + name.iter().len())?.distinct(form)?;
    let result = match name {
        None => syntax!("(let-values ([($names) $values] ...) . $body)"),
        Some(name) => {
            let procedure = syntax!("(#%plain-lambda ($names ...) . $body)").at(form.span());
            syntax!("(#%plain-app (letrec-values ([($name) $procedure]) $name) $values ...)")
        }
    };
    Ok(result.at(form.span()))
}

pub fn recursive(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    let Let { names, values, body } = Let::parse(form, 1)?.distinct(form)?;
    Ok(syntax!("(letrec-values ([($names) $values] ...) . $body)").at(form.span()))
}

pub fn sequential(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    let Let { names, values, body } = Let::parse(form, 1)?;
    let clauses = names.iter().zip(values).map(|(name, value)| syntax!("[($name) $value]"));
    Ok(nest(clauses, &body).at(form.span()))
}

pub fn sequential_values(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ ([(name:id ...) value] ...) body ...+)" = form);
    name.iter().try_for_each(|names| check_distinct(form, names, DUPLICATE))?;
    let clauses = name.iter().zip(value).map(|(names, value)| syntax!("[($names ...) $value]"));
    Ok(nest(clauses, &syntax!("($body ...)")).at(form.span()))
}

/// One `let-values` for each clause, around the forms of `body`.
pub fn nest(mut clauses: impl DoubleEndedIterator<Item = Syntax>, body: &Syntax) -> Syntax {
    let innermost = syntax!("(let-values ($last ...) . $body)", last = clauses.next_back());
    clauses.rfold(innermost, |inner, clause| syntax!("(let-values ($clause) $inner)"))
}

pub fn assign_values(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ (name ...) value)" = form);
    if let Some(other) = name.iter().find(|name| !name.is_identifier()) {
        return Err(error_at(form, other, "not an identifier"));
    }
    check_distinct(form, &name, DUPLICATE)?;
    let results: Vec<_> = name.iter().map(|_| cx.temporary("result")).collect();
    Ok(syntax!("(let-values ([($results ...) $value]) (set! $name $results) ... (void))"))
}

pub fn iteration(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    syntax_let!("(_ ([name:id initial step ...] ...) (done result ...) body ...)" = form);
    check_distinct(form, &name, DUPLICATE)?;
    let next = name.iter().zip(&step).map(|(name, step)| match &step[..] {
        [] => Ok(name.clone()),
        [step] => Ok(step.clone()),
        [_, extra, ..] => Err(error_at(form, extra, "bad variable syntax")),
    });
    let next = next.collect::<Result<Vec<_>>>()?;
    let finish = if result.is_empty() { syntax!("(void)") } else { syntax!("(begin $result ...)") };
    Ok(syntax!(
        "(letrec-values ([(doloop) (#%plain-lambda ($name ...)
                                     (if $done $finish (begin $body ... (doloop $next ...))))])
           (doloop $initial ...))"
    ))
}

//! What each variant of `for` does with the values of its body.

use workbench::{Context, Diagnostic, Result, Syntax, syntax, syntax_case};

use super::clause::{self, Nesting, Step};
use super::emit::{Fold, Next};
use super::iteration::known;
use crate::forms::conditional::block;
use crate::identifiers::{check_distinct, error_at};

/// A use of a variant.
#[derive(Clone)]
pub struct Usage {
    /// The form that errors blame.
    form: Syntax,
    nesting: Nesting,
    /// The parts that are yet to be read.
    rest: Syntax,
}

impl Usage {
    pub fn new(form: &Syntax, nesting: Nesting) -> Result<Usage> {
        if !form.is_list() {
            return Err(Diagnostic::in_form(form, "bad syntax"));
        }
        Ok(Usage { form: form.clone(), nesting, rest: form.skip(1) })
    }

    /// The next part, and the use without it.
    fn take(&self) -> Result<(Syntax, Usage)> {
        let part = self.rest.head().ok_or_else(|| Diagnostic::in_form(&self.form, "bad syntax"))?;
        Ok((part, Usage { rest: self.rest.skip(1), ..self.clone() }))
    }

    /// The operand of the option `#:name` if that comes next, and the use without it.
    fn option(self, name: &str) -> Result<(Option<Syntax>, Usage)> {
        match self.rest.head().and_then(|head| head.keyword()) {
            Some(keyword) if keyword.as_str() == name => {
                self.take()?.1.take().map(|(operand, usage)| (Some(operand), usage))
            }
            _ => Ok((None, self)),
        }
    }

    /// The use that a `/derived` variant stands for.
    pub fn derived(&self) -> Result<Usage> {
        self.take().map(|(form, usage)| Usage { form, ..usage })
    }

    /// The steps, and the expression for the body.
    fn parse(&self, cx: &mut Context) -> Result<(Vec<Step>, Syntax)> {
        let (clauses, Usage { rest, .. }) = self.take()?;
        let mut steps = clause::steps(cx, &self.form, self.nesting, &clauses)?;
        let body = clause::finish_body(&self.form, &rest, &mut steps)?;
        Ok((steps, block(&body)))
    }

    /// The loop for `fold`, in which `pass` combines the body with the way on.
    fn emit(
        &self,
        cx: &mut Context,
        fold: &Fold,
        pass: impl Fn(&Syntax, &Next) -> Syntax,
    ) -> Result<Syntax> {
        let (steps, body) = self.parse(cx)?;
        Ok(fold.emit(cx, &steps, &|next| pass(&body, next).at(self.form.span())))
    }

    /// A loop with no accumulator, which gives `ending` if it runs to its end.
    fn search(
        &self,
        cx: &mut Context,
        ending: Syntax,
        pass: impl Fn(&Syntax, Syntax) -> Syntax,
    ) -> Result<Syntax> {
        let fold = Fold { accumulators: Vec::new(), initial: Vec::new(), ending: Some(ending) };
        self.emit(cx, &fold, |body, next| pass(body, next.unchanged()))
    }

    /// A loop with one hidden accumulator, which `combine` makes anew of itself and the body.
    fn accumulate(
        &self,
        cx: &mut Context,
        initial: Syntax,
        combine: impl Fn(&Syntax, &Syntax) -> Syntax,
    ) -> Result<Syntax> {
        let result = cx.temporary("result");
        let fold =
            Fold { accumulators: vec![result.clone()], initial: vec![initial], ending: None };
        self.emit(cx, &fold, |body, next| next.with(&[combine(&result, body).at(self.form.span())]))
    }
}

pub fn effects(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    usage.search(cx, syntax!("(void)"), |body, next| syntax!("(begin $body $next)"))
}

pub fn first(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    usage.search(cx, syntax!("#f"), |body, _| body.clone())
}

pub fn any(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let found = cx.temporary("found");
    usage.search(cx, syntax!("#f"), |body, next| {
        syntax!("(let-values ([($found) $body]) (if $found $found $next))")
    })
}

pub fn all(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let result = cx.temporary("result");
    let fold =
        Fold { accumulators: vec![result.clone()], initial: vec![syntax!("#t")], ending: None };
    usage.emit(cx, &fold, |body, next| {
        syntax!("(let-values ([($result) $body]) (if $result $next #f))", next = next.unchanged())
    })
}

pub fn last(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    usage.accumulate(cx, syntax!("#f"), |_, body| body.clone())
}

pub fn sum(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    usage.accumulate(cx, syntax!("0"), |sum, body| syntax!("(+ $sum $body)"))
}

pub fn product(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    usage.accumulate(cx, syntax!("1"), |product, body| syntax!("(* $product $body)"))
}

pub fn list(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let backwards =
        usage.accumulate(cx, syntax!("'()"), |rest, body| syntax!("(cons $body $rest)"))?;
    Ok(syntax!("(reverse $backwards)"))
}

/// `make` names the constructor of the table.
pub fn table(cx: &mut Context, usage: &Usage, make: &str) -> Result<Syntax> {
    let [key, value] = ["key", "value"].map(|name| cx.temporary(name));
    usage.accumulate(cx, syntax!("($make)", make = known(make)), |table, body| {
        syntax!("(let-values ([($key $value) $body]) (hash-set $table $key $value))")
    })
}

pub fn vector(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let (Some(length), usage) = usage.clone().option("length")? else {
        return Ok(syntax!("(list->vector $items)", items = list(cx, usage)?));
    };
    let (fill, usage) = usage.option("fill")?;
    let [size, items, at] = ["size", "items", "at"].map(|name| cx.temporary(name));
    let fold = Fold {
        accumulators: vec![at.clone()],
        initial: vec![syntax!("0")],
        ending: Some(items.clone()),
    };
    let filled = usage.emit(cx, &fold, |body, next| {
        syntax!(
            "(begin (vector-set! $items $at $body) (if (= (+ $at 1) $size) $items $next))",
            next = next.with(&[syntax!("(+ $at 1)")])
        )
    })?;
    let who = known(if usage.nesting == Nesting::Parallel { "for/vector" } else { "for*/vector" });
    Ok(syntax!(
        "(let-values ([($size) $length])
           (if (exact-nonnegative-integer? $size)
               (let-values ([($items) (make-vector $size $fill ...)]) (if (= $size 0) $items $filled))
               (raise-argument-error '$who \"exact-nonnegative-integer?\" $size)))"
    ))
}

/// The accumulators of a fold, and the options after them.
#[derive(Default)]
struct Header {
    names: Vec<Syntax>,
    initial: Vec<Syntax>,
    result: Option<Syntax>,
    is_delayed: bool,
    delayed_as: Option<Syntax>,
    delayer: Option<Syntax>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Lists,
    Left,
    Right,
}

impl Header {
    fn parse(usage: &Usage, kind: Kind) -> Result<(Header, Usage)> {
        let (clauses, usage) = usage.take()?;
        let invalid = || error_at(&usage.form, &clauses, "invalid accumulator binding clause(s)");
        let (mut header, mut items) = (Header::default(), clauses.items());
        while let Some(item) = items.next() {
            let mut operand = || items.next().map(Some).ok_or_else(invalid);
            match (item.keyword().map(|keyword| keyword.as_str()), kind) {
                (Some("result"), _) if header.result.is_none() => header.result = operand()?,
                (Some("delay"), Kind::Right) => header.is_delayed = true,
                (Some("delay-as"), Kind::Right) => header.delayed_as = operand()?,
                (Some("delay-with"), Kind::Right) => header.delayer = operand()?,
                _ => {
                    let (name, initial) = syntax_case!(&item, {
                        "name:id" if kind == Kind::Lists => (name, syntax!("'()")),
                        "[name:id initial]" if kind != Kind::Lists => (name, initial),
                        _ => return Err(invalid()),
                    });
                    header.names.push(name);
                    header.initial.push(initial);
                }
            }
        }
        if !clauses.is_list() {
            return Err(invalid());
        }
        header.is_delayed |= header.delayed_as.is_some() || header.delayer.is_some();
        check_distinct(&usage.form, &header.names, "duplicate identifier as accumulator binding")?;
        Ok((header, usage))
    }

    fn fold(&self) -> Fold {
        Fold { accumulators: self.names.clone(), initial: self.initial.clone(), ending: None }
    }

    /// Evaluates `body` with the accumulators bound to the values of `values`.
    fn bind(&self, values: &Syntax, body: &Syntax) -> Syntax {
        syntax!("(let-values ([($names ...) $values]) $body)", names = &self.names)
    }

    fn conclude(&self, values: Syntax) -> Syntax {
        self.result.as_ref().map_or(values.clone(), |result| self.bind(&values, result))
    }

    /// As [`Header::bind`], but to promises of the values.
    fn bind_delayed(&self, values: &Syntax, body: &Syntax) -> Syntax {
        let (names, delayer) =
            (&self.names, self.delayer.clone().unwrap_or_else(|| syntax!("delay")));
        let promise = syntax!("(let-values ([(delayed) ($delayer $values)]) delayed)");
        match (&self.delayed_as, &names[..]) {
            (Some(name), _) | (None, [name]) => syntax!("(let-values ([($name) $promise]) $body)"),
            (None, _) => {
                let parts = names.iter().map(|name| self.bind(&syntax!("(force all)"), name));
                let parts = syntax!(
                    "(let-values ([(all) (delay $values)]) (values ($delayer $parts) ...))"
                );
                self.bind(&parts, body)
            }
        }
    }
}

pub fn fold(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let (header, usage) = Header::parse(usage, Kind::Left)?;
    let whole = usage.emit(cx, &header.fold(), |body, next| match header.names[..] {
        [_] => next.with(std::slice::from_ref(body)),
        _ => header.bind(body, &next.unchanged()),
    })?;
    Ok(header.conclude(whole))
}

pub fn lists(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let (header, usage) = Header::parse(usage, Kind::Lists)?;
    let names = &header.names;
    let items: Vec<_> = names.iter().map(|_| cx.temporary("item")).collect();
    let longer: Vec<_> =
        items.iter().zip(names).map(|(item, name)| syntax!("(cons $item $name)")).collect();
    let backwards = usage.emit(cx, &header.fold(), |body, next| {
        syntax!("(let-values ([($items ...) $body]) $next)", next = next.with(&longer))
    })?;
    Ok(header.conclude(header.bind(&backwards, &syntax!("(values (reverse $names) ...)"))))
}

/// The rest of the loop comes before the body, so it is the one way on that is no tail call.
pub fn fold_right(cx: &mut Context, usage: &Usage) -> Result<Syntax> {
    let (header, usage) = Header::parse(usage, Kind::Right)?;
    let bind = if header.is_delayed { Header::bind_delayed } else { Header::bind };
    let start = cx.temporary("initial");
    let whole = usage.search(cx, syntax!("($start)"), |body, next| bind(&header, &next, body))?;
    let whole = syntax!(
        "(let-values ([($start) (#%plain-lambda () (values $initial ...))]) $whole)",
        initial = &header.initial
    );
    Ok(header.result.as_ref().map_or(whole.clone(), |result| bind(&header, &whole, result)))
}

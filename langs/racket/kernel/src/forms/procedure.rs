//! `lambda`, `define` and application, with optional and keyword arguments.

use workbench::{
    Atom, Context, ContextKind, Diagnostic, PropertyValue, Result, Symbol, Syntax, Tail, symbol,
    syntax,
};

use super::formals::{Formals, Parameter};
use crate::identifiers::{error_at, keyword, named};

pub fn lambda(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    let formals = form.get(1).filter(|_| form.is_list() && form.len() > 2);
    let formals = formals.ok_or_else(|| expected(form, "parameters and a body"))?;
    let name = match form.property(&Atom::Symbol(symbol!("inferred-name"))) {
        Some(PropertyValue::Atom(Atom::Symbol(name))) => Some(*name),
        Some(PropertyValue::Syntax(id)) => id.symbol(),
        _ => cx.inferred_name(),
    };
    procedure(cx, form, &formals, &form.skip(2), name, false)
}

pub fn define(cx: &mut Context, form: &Syntax) -> Result<Syntax> {
    if cx.context_kind() == ContextKind::Expression && form.is_pair() {
        let error = Diagnostic::in_form(form, "not allowed in an expression context");
        return Err(error.help("`(let () ...)` makes a place for definitions"));
    }
    let (name, value) = definition(cx, form)?;
    Ok(syntax!("(define-values ($name) $value)").at(form.span()))
}

/// The name and the value of a form shaped like `define`.
pub fn definition(cx: &mut Context, form: &Syntax) -> Result<(Syntax, Syntax)> {
    let bad = |detail: &str| Diagnostic::in_form(form, format!("bad syntax ({detail})"));
    let mut header = form.get(1).ok_or_else(|| expected(form, "a name and a value"))?;
    if header.is_identifier() {
        return match form.array() {
            Some([_, _, value]) => Ok((header, value)),
            None if !form.is_list() => Err(bad("illegal use of `.'")),
            None if form.len() == 2 => Err(bad("missing expression after identifier")),
            None => Err(bad("multiple expressions after identifier")),
        };
    }
    let mut head = header.head().ok_or_else(|| error_at(form, &header, "bad syntax"))?;
    let mut body = form.skip(2);
    if !body.is_list() {
        return Err(bad("illegal use of `.' for procedure body"));
    } else if body.is_empty() {
        return Err(bad("no expressions for procedure body"));
    }
    // In a curried header, the outermost parameters are those of the innermost procedure.
    loop {
        let value = procedure(cx, form, &header.skip(1), &body, head.symbol(), true)?;
        if head.is_identifier() {
            return Ok((head, value));
        }
        let detail = "not an identifier for procedure name, and not a nested procedure form";
        let inner = head.head().ok_or_else(|| bad(detail).at_part(&head))?;
        (header, head, body) = (head, inner, Syntax::list([value]));
    }
}

fn expected(form: &Syntax, what: &str) -> Diagnostic {
    Diagnostic::in_form(form, "bad syntax").caption(format!("expected {what}"))
}

fn procedure(
    cx: &mut Context,
    form: &Syntax,
    written: &Syntax,
    body: &Syntax,
    name: Option<Symbol>,
    in_define: bool,
) -> Result<Syntax> {
    let formals = Formals::parse(form, written, in_define)?;
    let place = |procedure: Syntax| named(procedure.at(form.span()), name);
    Ok(if formals.is_plain() {
        syntax!("(#%plain-lambda $written . $body)").at(form.span())
    } else if formals.parameters.iter().any(|it| it.keyword.is_some()) {
        with_keywords(cx, &formals, body, place)
    } else {
        with_defaults(&formals, body, place)
    })
}

fn core_formals(names: impl IntoIterator<Item = Syntax>, rest: Option<Syntax>) -> Syntax {
    match rest {
        Some(rest) => Syntax::list_onto(names, Tail::Dotted(rest)),
        None => Syntax::list(names),
    }
}

/// One clause for each number of arguments. Each but the last adds a default and calls the next.
fn with_defaults(formals: &Formals, body: &Syntax, place: impl Fn(Syntax) -> Syntax) -> Syntax {
    let (mut given, mut clauses) = (Vec::new(), Vec::new());
    for Parameter { name, default, .. } in &formals.parameters {
        if let Some(default) = default {
            clauses.push(syntax!("[($given ...) (self $given ... $default)]"));
        }
        given.push(name.clone());
    }
    let all = core_formals(given, formals.rest.clone());
    let procedure = place(syntax!("(case-lambda $clauses ... [$all . $body])"));
    syntax!("(letrec-values ([(self) $procedure]) self)")
}

/// A core procedure that takes the keyword arguments in sorted order and then the others, with
/// `%absent` for each that was left out.
fn with_keywords(
    cx: &mut Context,
    formals: &Formals,
    body: &Syntax,
    place: impl Fn(Syntax) -> Syntax,
) -> Syntax {
    // A default must not see the parameters after it, so those are named only once it has run.
    let first_default = formals.parameters.iter().position(|it| it.default.is_some());
    let mut renamed = Vec::new();
    let mut receive = |index: usize, name: &Syntax, default: &Option<Syntax>| {
        if first_default.is_none_or(|first| index < first) {
            return name.clone();
        }
        let given = cx.temporary("given");
        renamed.push((
            name.clone(),
            match default {
                Some(default) => syntax!("(if (eq? $given %absent) $default $given)"),
                None => given.clone(),
            },
        ));
        given
    };
    let parameters = formals.parameters.iter().enumerate();
    let mut slots: Vec<_> =
        parameters.map(|(i, it)| (it, receive(i, &it.name, &it.default))).collect();
    let rest = formals.rest.as_ref().map(|rest| receive(slots.len(), rest, &None));
    slots.sort_by_key(|(it, _)| (it.keyword.is_none(), it.keyword.map(Symbol::as_str)));

    let body = renamed.iter().rfold(body.clone(), |body, (name, value)| {
        syntax!("((let-values ([($name) $value]) . $body))")
    });
    let parameters = || slots.iter().map(|(parameter, _)| parameter);
    let positional = |optional| {
        parameters().filter(|it| it.keyword.is_none() && it.default.is_some() == optional).count()
    };
    let has_rest = rest.is_some();
    let names = core_formals(slots.iter().map(|(_, name)| name.clone()), rest);
    syntax!(
        "(%keyword-lambda $core '($required ...) '($allowed ...) '$least '$optional '$has_rest)",
        core = place(syntax!("(#%plain-lambda $names . $body)")),
        required =
            parameters().filter(|it| it.default.is_none()).filter_map(|it| it.keyword).map(keyword),
        allowed = parameters().filter_map(|it| it.keyword).map(keyword),
        least = positional(false),
        optional = positional(true),
    )
}

/// `(f 1 #:k 2)` is `(%keyword-call '(#f #:k) f 1 2)`, which evaluates in the written order.
pub fn application(_: &mut Context, form: &Syntax) -> Result<Syntax> {
    let (mut labels, mut arguments) = (Vec::<Syntax>::new(), Vec::new());
    let mut items = form.items().skip(2);
    while let Some(item) = items.next() {
        let Some(name) = item.keyword() else {
            labels.push(syntax!("#f"));
            arguments.push(item);
            continue;
        };
        let error =
            |message| Diagnostic::error(form, format!("application: {message}")).at_part(&item);
        if labels.iter().any(|label| label.keyword() == Some(name)) {
            return Err(error("duplicate keyword in application"));
        }
        arguments
            .push(items.next().ok_or_else(|| error("missing argument expression after keyword"))?);
        labels.push(item);
    }
    let call = match form.get(1) {
        Some(operator) if form.is_list() && labels.iter().any(|label| !label.is_false()) => {
            syntax!("(#%plain-app %keyword-call '($labels ...) $operator $arguments ...)")
        }
        _ if form.is_pair() => syntax!("(#%plain-app . $operands)", operands = form.skip(1)),
        _ => return Err(Diagnostic::in_form(form, "bad syntax")),
    };
    Ok(call.at(form.span()))
}

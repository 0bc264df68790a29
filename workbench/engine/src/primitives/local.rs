//! What a running macro may ask of the expander.

use std::rc::Rc;

use wb_expander::{ContextKind, DefinitionContext, Expander, Stops, Transformer};
use wb_runtime::{
    Cx, Error, FromValue, Handle, IntoStep, List, Native, OrFalse, Procedure, Result, Root, Step,
    Sym, Value, primitives,
};
use wb_syntax::{Span, Syntax};

use super::identifier::change_scopes;
use crate::bridge::{self, Id, Reply, Stx, reply, with_expander};

struct Context(Rc<DefinitionContext>);

impl Native for Context {
    fn expected() -> &'static str {
        "internal-definition-context?"
    }

    fn type_name(&self) -> &'static str {
        "internal-definition-context"
    }
}

/// As [`with_expander`], for what only a macro may do.
fn in_macro<'v, R: for<'w> IntoStep<'w> + 'static>(
    cx: Cx<'v>,
    who: &'static str,
    work: impl FnOnce(&mut Expander) -> crate::Result<R> + 'static,
) -> Step<'v> {
    with_expander(cx, move |expander| match expander.is_transforming() {
        true => work(expander).map(|result| reply(|cx| result.into_step(cx))),
        false => Ok(reply(move |_| Err(Error::contract("not currently expanding").who(who)))),
    })
}

primitives! {
    pub static BASE in "#%base";

    /// Whether a macro is running.
    fn "syntax-transforming?"(cx) -> Step<'v> {
        with_expander(cx, |expander| Ok(expander.is_transforming()))
    }

    /// Whether a macro is running within a module.
    fn "syntax-transforming-module-expression?"(cx) -> Step<'v> {
        with_expander(cx, |expander| Ok(expander.is_transforming() && !expander.current_module().is_top_level()))
    }

    /// Whether a macro is running that may lift expressions.
    fn "syntax-transforming-with-lifts?"(cx) -> Step<'v> {
        with_expander(cx, |expander| Ok(expander.is_transforming() && expander.lift_context().is_some()))
    }

    /// The phase that is being expanded.
    fn "syntax-local-phase-level"(cx) -> Step<'v> {
        with_expander(cx, |expander| Ok(i32::from(expander.phase())))
    }

    /// Where the running macro was used: a symbol, or a list for a body.
    fn "syntax-local-context"(cx) -> Step<'v> {
        in_macro(cx, "syntax-local-context", |expander| {
            let kind = expander.context_kind();
            Ok(reply(move |cx| Ok(match kind {
                ContextKind::Body(number) => cx.list([cx.value(number)]),
                _ => cx.symbol(KINDS.iter().find(|it| it.0 == kind).map_or("", |it| it.1)).value(),
            }.into())))
        })
    }

    /// The name that the running macro's result will be bound to, or `#f`.
    fn "syntax-local-name"(cx) -> Step<'v> {
        in_macro(cx, "syntax-local-name", |expander| Ok(expander.inferred_name()))
    }

    /// Flips the scope of the running macro's step.
    fn "syntax-local-introduce"(cx, stx: Stx) -> Step<'v> {
        in_macro(cx, "syntax-local-introduce", move |expander| Ok(Stx(expander.introduce(&stx.0))))
    }

    /// An identifier as a definition here would bind it.
    fn "syntax-local-identifier-as-binding"(cx, id: Id, context: Option<OrFalse<Handle<'v, Context>>>) -> Step<'v> {
        let id = context.and_then(|it| it.0).iter().fold(id.0, |id, context| context.0.as_binder(&id));
        in_macro(cx, "syntax-local-identifier-as-binding", move |expander| Ok(Stx(expander.as_binder(&id))))
    }

    /// The compile-time value of an identifier, or else the result of a thunk.
    fn "syntax-local-value"(cx, id: Id, failure: Option<OrFalse<Procedure<'v>>>, contexts: Option<Value<'v>>) -> Result<Step<'v>> {
        local_value(cx, id, failure, contexts, false)
    }

    /// As `syntax-local-value`, but stops at a rename transformer and gives its target too.
    fn "syntax-local-value/immediate"(cx, id: Id, failure: Option<OrFalse<Procedure<'v>>>, contexts: Option<Value<'v>>) -> Result<Step<'v>> {
        local_value(cx, id, failure, contexts, true)
    }

    /// Expands syntax in a kind of context, as far as a list of identifiers allows.
    fn "local-expand"(cx, arguments: Expansion) -> Step<'v> {
        in_macro(cx, "local-expand", move |expander| arguments.run(expander).map(Stx))
    }

    /// As `local-expand`, giving a `begin` of any lifted definitions and then the result.
    fn "local-expand/capture-lifts"(cx, arguments: Expansion, _key: Option<Value<'v>>) -> Step<'v> {
        in_macro(cx, "local-expand/capture-lifts", move |expander| expander.capturing_lifts(|it| arguments.run(it)).map(Stx))
    }

    /// As `local-expand`, one phase up.
    fn "local-transformer-expand"(cx, arguments: Expansion) -> Step<'v> {
        in_macro(cx, "local-transformer-expand", move |expander| expander.at_next_phase(|it| arguments.run(it)).map(Stx))
    }

    /// The full expansion of an expression, twice.
    fn "syntax-local-expand-expression"(cx, stx: Stx, opaque_only: Option<bool>) -> Step<'v> {
        in_macro(cx, "syntax-local-expand-expression", move |expander| {
            let expanded = expander.local_expand(&stx.0, ContextKind::Expression, Stops::Never, &[])?;
            Ok(reply(move |cx| {
                let expanded = cx.value(Stx(expanded));
                Ok(cx.values(&[if opaque_only == Some(true) { Value::FALSE } else { expanded }, expanded]))
            }))
        })
    }

    /// A context in which a macro can bind names for `local-expand`.
    fn "syntax-local-make-definition-context"(cx, _parent: Option<Value<'v>>, _add_scope: Option<bool>) -> Value<'v> {
        cx.native(Context(DefinitionContext::fresh()), &[]).value()
    }

    /// Whether a value is a definition context.
    fn "internal-definition-context?"(_, value: Value<'v>) -> bool {
        Handle::<Context>::from_value(value).is_some()
    }

    /// Binds identifiers in a definition context: as macros, or as variables given `#f`.
    fn "syntax-local-bind-syntaxes"(
        cx, ids: List<'v>, value: OrFalse<Stx>, context: Handle<'v, Context>, others: Option<Value<'v>>
    ) -> Result<Step<'v>> {
        let (ids, context) = (identifiers(cx, ids)?, Rc::clone(&context.0));
        let others = contexts_of(cx, others)?;
        let value = value.0.map(|it| others.iter().fold(it.0, |stx, other| stx.add_scope(other.scope)));
        Ok(in_macro(cx, "syntax-local-bind-syntaxes", move |expander| {
            Ok(expander.bind_in(&context, &ids, value.as_ref())?.into_iter().map(Stx).collect::<Vec<_>>())
        }))
    }

    /// Flips, adds or removes the scope of a definition context.
    fn "internal-definition-context-introduce"(cx, context: Handle<'v, Context>, stx: Stx, mode: Option<Sym<'v>>) -> Result<Stx> {
        change_scopes(cx, &stx.0, context.0.scope.into(), mode.unwrap_or_else(|| cx.symbol("flip")))
    }

    /// Adds the scopes of a definition context.
    fn "internal-definition-context-add-scopes"(_, context: Handle<'v, Context>, stx: Stx) -> Stx {
        Stx(stx.0.add_scope(context.0.scope))
    }

    /// An identifier of a definition context, as the enclosing context should bind it.
    fn "internal-definition-context-splice-binding-identifier"(_, context: Handle<'v, Context>, id: Id) -> Stx {
        Stx(context.0.as_binder(&id.0))
    }

    /// The identifiers that have been bound in a definition context.
    fn "internal-definition-context-binding-identifiers"(_, context: Handle<'v, Context>) -> Vec<Stx> {
        context.0.binders().into_iter().map(Stx).collect()
    }

    /// Does nothing: a definition context needs no sealing.
    fn "internal-definition-context-seal"(_, _context: Handle<'v, Context>) {}

    /// An identifier without the scopes of some definition contexts.
    fn "identifier-remove-from-definition-context"(cx, id: Id, contexts: Value<'v>) -> Result<Stx> {
        Ok(Stx(id.0.remove_scopes(contexts_of(cx, Some(contexts))?.iter().map(|it| it.scope).collect())))
    }

    /// A name for an expression that is evaluated once, before the enclosing module-level form.
    fn "syntax-local-lift-expression"(cx, expression: Stx) -> Step<'v> {
        in_macro(cx, "syntax-local-lift-expression", move |expander| expander.lift(&expression.0).map(Stx))
    }

    /// As `syntax-local-lift-expression`, for several values.
    fn "syntax-local-lift-values-expression"(cx, count: u8, expression: Stx) -> Step<'v> {
        in_macro(cx, "syntax-local-lift-values-expression", move |expander| {
            Ok(expander.lift_values(count.into(), &expression.0)?.into_iter().map(Stx).collect::<Vec<_>>())
        })
    }

    /// A value that stands for the place that lifts now go to.
    fn "syntax-local-lift-context"(cx) -> Step<'v> {
        in_macro(cx, "syntax-local-lift-context", |expander| Ok(expander.lift_context()))
    }

    /// Adds a form to the end of the module.
    fn "syntax-local-lift-module-end-declaration"(cx, form: Stx) -> Step<'v> {
        in_macro(cx, "syntax-local-lift-module-end-declaration", move |expander| expander.lift_to_module_end(&form.0))
    }

    /// Adds an export to the module.
    fn "syntax-local-lift-provide"(cx, spec: Stx) -> Step<'v> {
        in_macro(cx, "syntax-local-lift-provide", move |expander| expander.lift_provide(&spec.0))
    }

    /// Imports a module for one piece of syntax, and gives that piece the scope to see it.
    fn "syntax-local-lift-require"(cx, spec: Value<'v>, usage: Stx) -> Result<Step<'v>> {
        let spec = bridge::to_syntax(cx, spec, None, Span::NONE)?;
        Ok(in_macro(cx, "syntax-local-lift-require", move |expander| expander.lift_require(&spec, &usage.0).map(Stx)))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The values of an expression, evaluated one phase above the one being expanded.
    fn "%syntax-local-eval"(cx, expression: Value<'v>, contexts: Option<Value<'v>>) -> Result<Step<'v>> {
        let expression = bridge::to_syntax(cx, expression, None, Span::NONE)?;
        let expression = contexts_of(cx, contexts)?.iter().fold(expression, |stx, it| stx.add_scope(it.scope));
        Ok(in_macro(cx, "syntax-local-eval", move |expander| {
            let values = expander.evaluate(expander.introduce(&expression))?;
            Ok(reply(move |cx| Ok(cx.values(&values.iter().filter_map(|it| bridge::compile_time_value(cx, it)).collect::<Vec<_>>()))))
        }))
    }
}

const KINDS: [(ContextKind, &str); 4] = [
    (ContextKind::Expression, "expression"),
    (ContextKind::Module, "module"),
    (ContextKind::ModuleBegin, "module-begin"),
    (ContextKind::TopLevel, "top-level"),
];

/// The arguments of `local-expand`.
struct Expansion {
    stx: Syntax,
    kind: ContextKind,
    stops: Option<Vec<Syntax>>,
    contexts: Vec<Rc<DefinitionContext>>,
}

impl<'v> wb_runtime::Param<'v> for Expansion {
    const ARITY: wb_runtime::Arity = wb_runtime::Arity::between(3, 4);

    fn take(cx: Cx<'v>, args: &mut &'v [Value<'v>]) -> Result<Expansion> {
        let stx = bridge::to_syntax(cx, Value::take(cx, args)?, None, Span::NONE)?;
        let given = Value::take(cx, args)?;
        let named = given
            .as_symbol()
            .and_then(|name| KINDS.iter().find(|it| it.1 == name.as_str()))
            .map(|it| it.0);
        let body = given.as_list().map(|list| {
            ContextKind::Body(list.iter().next().and_then(Value::as_index).unwrap_or(0) as u32)
        });
        let kind = named.or(body).ok_or_else(|| {
            cx.wrong_type("(or/c 'expression 'top-level 'module 'module-begin list?)", given)
        })?;
        let stops =
            OrFalse::<List>::take(cx, args)?.0.map(|stops| identifiers(cx, stops)).transpose()?;
        Ok(Expansion {
            stx,
            kind,
            stops,
            contexts: contexts_of(cx, <Option<Value> as wb_runtime::Param>::take(cx, args)?)?,
        })
    }
}

impl Expansion {
    fn run(&self, expander: &mut Expander) -> crate::Result<Syntax> {
        let stops = match self.stops.as_deref() {
            None => Stops::Head,
            Some([]) => Stops::Never,
            Some([only]) if only.symbol() == Some(wb_syntax::symbol!("module*")) => Stops::Never,
            Some(stops) => Stops::At(stops),
        };
        expander.local_expand(&self.stx, self.kind, stops, &self.contexts)
    }
}

fn identifiers<'v>(cx: Cx<'v>, list: List<'v>) -> Result<Vec<Syntax>> {
    let ids: Option<_> = list.iter().map(|id| Some(Id::from_value(id)?.0)).collect();
    ids.ok_or_else(|| cx.wrong_type("(listof identifier?)", list))
}

/// `#f`, a definition context, or a list of them.
fn contexts_of<'v>(cx: Cx<'v>, given: Option<Value<'v>>) -> Result<Vec<Rc<DefinitionContext>>> {
    let given =
        given.and_then(Value::if_true).map(|it| it.as_list().map_or(vec![it], List::to_vec));
    given
        .into_iter()
        .flatten()
        .map(|it| Ok(Rc::clone(&cx.expect::<Handle<Context>>(it)?.0)))
        .collect()
}

fn local_value<'v>(
    cx: Cx<'v>,
    Id(id): Id,
    failure: Option<OrFalse<Procedure<'v>>>,
    contexts: Option<Value<'v>>,
    immediate: bool,
) -> Result<Step<'v>> {
    let who = if immediate { "syntax-local-value/immediate" } else { "syntax-local-value" };
    let failure: Option<Root> = failure.and_then(|it| it.0).map(|it| cx.root(it));
    let id = contexts_of(cx, contexts)?.iter().fold(id, |id, context| id.add_scope(context.scope));
    Ok(with_expander(cx, move |expander| -> crate::Result<Reply> {
        let seen = expander.introduce(&id);
        let found = if immediate {
            expander.immediate_value(&seen)?
        } else {
            expander.local_value(&seen)?
        };
        let is_bound = found.is_some() || expander.resolve(&seen).is_some();
        Ok(reply(move |cx| {
            match (found.as_ref().and_then(|it| bridge::compile_time_value(cx, it)), failure) {
                (Some(value), _) if !immediate => Ok(value.into()),
                (Some(value), _) => Ok(cx.values(&[
                    value,
                    match found.map(|it| it.transformer) {
                        Some(Transformer::Rename(target)) => cx.value(Stx(target)),
                        _ => Value::FALSE,
                    },
                ])),
                (None, Some(failure)) => Ok(cx.tail_call(failure.get(cx), &[])),
                (None, None) => {
                    let problem = if is_bound {
                        "identifier is not bound to syntax"
                    } else {
                        "unbound identifier"
                    };
                    let id = wb_runtime::printer::error_text(cx, cx.value(Stx(id)));
                    Err(Error::contract(format!("{problem}: {id}")).who(who))
                }
            }
        }))
    }))
}

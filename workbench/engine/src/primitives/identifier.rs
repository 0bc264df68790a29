//! Comparing identifiers, asking what they are bound to, and changing their scopes.

use rustc_hash::FxHashSet;
use wb_expander::{Binding, Expander, Phase};
use wb_runtime::{
    Arity, Cx, FromValue, List, OrFalse, Procedure, Result, Step, Sym, Value, primitives,
};
use wb_syntax::{Scope, ScopeSet, Syntax};

use super::module::ModuleIndex;
use crate::bridge::{self, Id, RENAME_PROPERTY, SET_PROPERTY, Stx, Wrapper, reply, with_expander};

/// A phase as an argument. Nothing is bound at the label phase, `#f`.
pub(super) type PhaseArgument = Option<OrFalse<i64>>;

pub(super) fn phase_of(given: &PhaseArgument, expander: &Expander) -> Phase {
    given
        .as_ref()
        .map_or(expander.phase(), |it| it.0.map_or(Phase::MIN / 2, |it| it.clamp(-60, 60) as Phase))
}

primitives! {
    pub static BASE in "#%base";

    /// Whether a binding of one identifier would capture the other.
    fn "bound-identifier=?"(_, a: Id, b: Id, _phase: PhaseArgument) -> bool {
        a.0.binds_like(&b.0)
    }

    /// Whether two identifiers refer to the same binding.
    fn "free-identifier=?"(cx, a: Id, b: Id, a_phase: PhaseArgument, b_phase: PhaseArgument) -> Step<'v> {
        with_expander(cx, move |expander| {
            let first = phase_of(&a_phase, expander);
            let second = if b_phase.is_some() { phase_of(&b_phase, expander) } else { first };
            Ok(expander.same_binding_at(&a.0, first, &b.0, second))
        })
    }

    /// Whether two identifiers refer to the same binding one phase up.
    fn "free-transformer-identifier=?"(cx, a: Id, b: Id) -> Step<'v> {
        with_expander(cx, move |it| Ok(it.same_binding_at(&a.0, it.phase() + 1, &b.0, it.phase() + 1)))
    }

    /// Whether two identifiers refer to the same binding one phase down.
    fn "free-template-identifier=?"(cx, a: Id, b: Id) -> Step<'v> {
        with_expander(cx, move |it| Ok(it.same_binding_at(&a.0, it.phase() - 1, &b.0, it.phase() - 1)))
    }

    /// The first identifier of a list that binds like an earlier one, or `#f`.
    fn "check-duplicate-identifier"(cx, ids: List<'v>) -> Result<Value<'v>> {
        let mut seen = FxHashSet::default();
        for value in ids.iter() {
            let Id(id) = Id::from_value(value).ok_or_else(|| cx.wrong_type("(listof identifier?)", ids))?;
            if !seen.insert((id.symbol(), id.scopes())) {
                return Ok(value);
            }
        }
        Ok(Value::FALSE)
    }

    /// `'lexical`, a list that describes a module-level binding, or `#f`.
    fn "identifier-binding"(cx, id: Id, phase: PhaseArgument, _options: &'v [Value<'v>]) -> Step<'v> {
        with_expander(cx, move |expander| Ok(describe(expander, &id.0, phase_of(&phase, expander))))
    }

    /// As `identifier-binding`, one phase up.
    fn "identifier-transformer-binding"(cx, id: Id, phase: PhaseArgument) -> Step<'v> {
        with_expander(cx, move |expander| Ok(describe(expander, &id.0, phase_of(&phase, expander) + 1)))
    }

    /// As `identifier-binding`, one phase down.
    fn "identifier-template-binding"(cx, id: Id) -> Step<'v> {
        with_expander(cx, move |expander| Ok(describe(expander, &id.0, expander.phase() - 1)))
    }

    /// A symbol that is the same for identifiers with the same binding.
    fn "identifier-binding-symbol"(cx, id: Id, phase: PhaseArgument) -> Step<'v> {
        with_expander(cx, move |expander| Ok(match expander.resolve_at(&id.0, phase_of(&phase, expander)) {
            Some(Binding::Global(global)) => Some(global.variable.name),
            Some(Binding::Local(number)) => Some(format!("local/{number}").as_str().into()),
            None => id.0.symbol(),
        }))
    }

    /// One fresh identifier for each item of a list or of syntax that holds one.
    fn "generate-temporaries"(cx, items: Value<'v>) -> Result<Step<'v>> {
        let list = bridge::to_syntax(cx, items, None, wb_syntax::Span::NONE)?;
        if !list.is_list() {
            return Err(cx.wrong_type("(or/c list? syntax->list)", items));
        }
        Ok(with_expander(cx, move |expander| {
            let base = |item: &Syntax| item.symbol().or(item.keyword()).map(|it| it.as_str()).or(item.string()).unwrap_or("temp").to_owned();
            Ok(list.items().map(|item| Stx(expander.temporary(&base(&item)))).collect::<Vec<_>>())
        }))
    }

    /// A procedure that flips, adds or removes a fresh scope.
    fn "make-syntax-introducer"(cx, _as_use_site: Option<bool>) -> Value<'v> {
        introducer(cx, Scope::fresh().into(), "flip")
    }

    /// A procedure that adds, flips or removes the scopes that one syntax object has beyond another.
    fn "make-syntax-delta-introducer"(cx, extended: Stx, base: OrFalse<Stx>, _phase: PhaseArgument) -> Value<'v> {
        introducer(cx, extended.0.scopes().difference(base.0.map_or(ScopeSet::EMPTY, |it| it.0.scopes())), "add")
    }

    /// A compile-time value that makes its name an alias of an identifier.
    fn "make-rename-transformer"(cx, target: Id) -> Value<'v> {
        cx.native(Wrapper::Rename, &[cx.value(Stx(target.0))]).value()
    }

    /// Whether a value is a rename transformer.
    fn "rename-transformer?"(cx, value: Value<'v>) -> bool {
        Wrapper::Rename.content(cx, value).is_some()
    }

    /// The identifier that a rename transformer stands for.
    fn "rename-transformer-target"(cx, value: Value<'v>) -> Result<Step<'v>> {
        let target = Wrapper::Rename.content(cx, value).ok_or_else(|| cx.wrong_type("rename-transformer?", value))?;
        Ok(if target.is_procedure() { cx.tail_call(target, &[value]) } else { target.into() })
    }

    /// A macro that also handles `(set! name value)`.
    fn "make-set!-transformer"(cx, procedure: Procedure<'v>) -> Value<'v> {
        cx.native(Wrapper::Set, &[procedure.value()]).value()
    }

    /// Whether a value is a `set!` transformer.
    fn "set!-transformer?"(cx, value: Value<'v>) -> bool {
        Wrapper::Set.content(cx, value).is_some()
    }

    /// The procedure of a `set!` transformer.
    fn "set!-transformer-procedure"(cx, value: Value<'v>) -> Result<Value<'v>> {
        bridge::set_procedure(cx, value).ok_or_else(|| cx.wrong_type("set!-transformer?", value))
    }

    /// The property of structures that are rename transformers.
    const "prop:rename-transformer" = RENAME_PROPERTY;

    /// The property of structures that are `set!` transformers.
    const "prop:set!-transformer" = SET_PROPERTY;
}

/// `stx` with `scopes` changed as the symbol `mode` says.
pub(super) fn change_scopes<'v>(
    cx: Cx<'v>,
    stx: &Syntax,
    scopes: ScopeSet,
    mode: Sym<'v>,
) -> Result<Stx> {
    Ok(Stx(match mode.as_str() {
        "add" => stx.add_scopes(scopes),
        "flip" => stx.flip_scopes(scopes),
        "remove" => stx.remove_scopes(scopes),
        _ => return Err(cx.wrong_type("(or/c 'add 'remove 'flip)", mode)),
    }))
}

fn introducer<'v>(cx: Cx<'v>, scopes: ScopeSet, default: &'static str) -> Value<'v> {
    cx.function("syntax-introducer", Arity::between(1, 2), move |cx, args| {
        let mode = args.get(1).map_or(Ok(cx.symbol(default)), |&mode| cx.expect(mode))?;
        Ok(cx.value(change_scopes(cx, &cx.expect::<Stx>(args[0])?.0, scopes, mode)?).into())
    })
}

fn describe(expander: &mut Expander, id: &Syntax, phase: Phase) -> bridge::Reply {
    let (binding, home) = (expander.resolve_at(id, phase), expander.module_of(id));
    let nominal = expander.nominal_source(id, phase);
    reply(move |cx| {
        let index = |name| ModuleIndex { name, base: home }.into_value(cx);
        Ok(match binding {
            Some(Binding::Local(_)) => cx.symbol("lexical").value(),
            Some(Binding::Global(global)) if !global.module().is_top_level() => {
                let (variable, nominal) = (global.variable, nominal.unwrap_or(global.module()));
                let phases = [variable.phase, phase - variable.phase, variable.phase]
                    .map(|it| Value::from(i32::from(it)));
                cx.list(
                    [
                        index(global.module()),
                        cx.value(variable.name),
                        index(nominal),
                        cx.value(variable.name),
                    ]
                    .into_iter()
                    .chain(phases),
                )
            }
            _ => Value::FALSE,
        }
        .into())
    })
}

//! Namespaces and `eval`.

use std::cell::OnceCell;
use std::rc::Rc;

use wb_expander::{Expander, ModuleName, TopLevel};
use wb_runtime::{
    Cx, Error, Exn, FromValue, Handle, Native, OrFalse, Parameter, Procedure, Result, Root, Step,
    Sym, Value, primitives,
};
use wb_syntax::{Span, Symbol, Syntax};

use super::module::Reference;
use crate::bridge::{self, Reply, Stx, WithRuntime, reply, with_expander};
use crate::driver::{Core, Instances};

/// Top-level bindings, and the instances of the modules that they come from.
#[derive(Default)]
pub(crate) struct Namespace {
    top: OnceCell<Rc<TopLevel>>,
    /// None for the initial namespace, which has those of whatever is running or expanding.
    instances: Option<Rc<Instances>>,
}

struct Object(Rc<Namespace>);

impl Native for Object {
    fn expected() -> &'static str {
        "namespace?"
    }

    fn type_name(&self) -> &'static str {
        "namespace"
    }
}

static CURRENT: Parameter = Parameter::new(
    "current-namespace",
    |cx| Namespace::default().into_value(cx),
    |cx, value| cx.expect::<Handle<Object>>(value).map(Handle::value),
);

impl Namespace {
    fn new(top: Option<TopLevel>, instances: Rc<Instances>) -> Namespace {
        Namespace {
            top: top.map(Rc::new).map_or_else(OnceCell::new, OnceCell::from),
            instances: Some(instances),
        }
    }

    fn into_value(self, cx: Cx<'_>) -> Value<'_> {
        cx.native(Object(Rc::new(self)), &[]).value()
    }

    fn into_reply(self) -> Reply {
        reply(|cx| Ok(self.into_value(cx).into()))
    }

    pub fn current(cx: Cx<'_>) -> Rc<Namespace> {
        Namespace::or_current(cx, None)
    }

    fn or_current<'v>(cx: Cx<'v>, given: Option<Handle<'v, Object>>) -> Rc<Namespace> {
        Rc::clone(
            &given.or_else(|| Handle::from_value(CURRENT.get(cx))).expect("the guard checks").0,
        )
    }

    /// Does `work` with this as the value of `current-namespace`.
    pub fn as_current<T>(
        self: Rc<Self>,
        expander: &mut Expander,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> T {
        let outer = expander.enter(|cx| {
            let outer = cx.root(CURRENT.get(cx));
            CURRENT.set(cx, cx.native(Object(self), &[]).value());
            outer
        });
        let result = work(expander);
        expander.enter(|cx| CURRENT.set(cx, outer.get(cx)));
        result
    }

    fn instances(&self, core: &Core) -> Rc<Instances> {
        self.instances.clone().unwrap_or_else(|| Rc::clone(&core.current.borrow()))
    }

    /// Does `work` with this namespace's bindings and instances.
    pub fn enter<T>(
        &self,
        expander: &mut Expander,
        work: impl FnOnce(&mut Expander, &Core, &TopLevel) -> T,
    ) -> T {
        let (core, top) =
            (Core::of(expander), self.top.get_or_init(|| Rc::new(expander.top_level(None))));
        core.within(self.instances(&core), || work(expander, &core, top))
    }

    /// Runs all of `stx` but its last form, and gives the step that runs that.
    fn evaluate(
        &self,
        expander: &mut Expander,
        stx: &Syntax,
        introduce: bool,
    ) -> crate::Result<Reply> {
        self.enter(expander, |expander, core, top| {
            let stx = if introduce { enrich(expander, top, stx) } else { stx.clone() };
            let mut forms = expander.top_level_forms(stx);
            loop {
                match expander.next_top_level(top, &mut forms)? {
                    (code, true) if code.unit.forms.is_empty() => {
                        return Ok(reply(|_| Ok(Value::VOID.into())));
                    }
                    (code, true) => return Ok(core.link(&code, 0)),
                    (code, false) if code.unit.forms.is_empty() => {}
                    (code, false) => core.run_code(expander, &code, 0)?,
                }
            }
        })
    }

    fn require(&self, expander: &mut Expander, spec: Syntax) -> crate::Result<Reply> {
        let form = Syntax::list([expander.core_identifier("#%require"), spec]);
        self.evaluate(expander, &form, true)
    }
}

/// Gives `stx` the namespace's context. A `module` form needs no binding for its head.
fn enrich(expander: &mut Expander, top: &TopLevel, stx: &Syntax) -> Syntax {
    let stx = top.introduce(stx);
    match stx.head().filter(|head| {
        head.symbol() == Some(wb_syntax::symbol!("module"))
            && expander.resolve_at(head, 0).is_none()
    }) {
        Some(_) => Syntax::list_onto(
            [expander.core_identifier("module")],
            wb_syntax::Tail::Dotted(stx.skip(1)),
        )
        .like(&stx),
        None => stx,
    }
}

/// The value of an export that is a macro, such as a procedure with a contract.
pub(crate) fn evaluate_export(
    expander: &mut Expander,
    module: ModuleName,
    name: Symbol,
) -> crate::Result<Root> {
    let namespace = Namespace::default();
    namespace.enter(expander, |expander, _, top| expander.require_at_top_level(top, module))?;
    let step = namespace.evaluate(expander, &Syntax::identifier(name), true)?;
    expander.call(step.0, |cx, values| cx.root(values.first().copied().unwrap_or(Value::VOID)))
}

fn evaluate<'v>(
    cx: Cx<'v>,
    form: Value<'v>,
    given: Option<Handle<'v, Object>>,
    introduce: bool,
) -> Result<Step<'v>> {
    if let Some(given) = given.filter(|given| given.value() != CURRENT.get(cx)) {
        let again = BASE[usize::from(!introduce)].value(cx);
        return Ok(cx.call_parameterized(&[(CURRENT.value(cx), given.value())], again, &[form]));
    }
    let (namespace, stx) = (Namespace::current(cx), bridge::to_syntax(cx, form, None, Span::NONE)?);
    Ok(with_expander(cx, move |expander| namespace.evaluate(expander, &stx, introduce)))
}

fn expand<'v>(
    cx: Cx<'v>,
    form: Value<'v>,
    introduce: bool,
    extent: wb_expander::Extent,
) -> Result<Step<'v>> {
    let (namespace, stx) = (Namespace::current(cx), bridge::to_syntax(cx, form, None, Span::NONE)?);
    Ok(with_expander(cx, move |expander| {
        namespace.enter(expander, |expander, _, top| {
            let stx = if introduce { enrich(expander, top, &stx) } else { stx };
            expander.expand_top_level(top, stx, extent).map(Stx)
        })
    }))
}

primitives! {
    pub static BASE in "#%base";

    /// Expands and runs a form in a namespace.
    fn "eval"(cx, form: Value<'v>, namespace: Option<Handle<'v, Object>>) -> Result<Step<'v>> {
        evaluate(cx, form, namespace, true)
    }

    /// As `eval`, for syntax that has its lexical context already.
    fn "eval-syntax"(cx, form: Value<'v>, namespace: Option<Handle<'v, Object>>) -> Result<Step<'v>> {
        evaluate(cx, form, namespace, false)
    }

    /// The full expansion of a form in the current namespace.
    fn "expand"(cx, form: Value<'v>) -> Result<Step<'v>> {
        expand(cx, form, true, wb_expander::Extent::Full)
    }

    /// As `expand`, for syntax that has its lexical context already.
    fn "expand-syntax"(cx, form: Value<'v>) -> Result<Step<'v>> {
        expand(cx, form, false, wb_expander::Extent::Full)
    }

    /// A form after one step of the macro that heads it.
    fn "expand-once"(cx, form: Value<'v>) -> Result<Step<'v>> {
        expand(cx, form, true, wb_expander::Extent::Once)
    }

    /// A form once no macro heads it.
    fn "expand-to-top-form"(cx, form: Value<'v>) -> Result<Step<'v>> {
        expand(cx, form, true, wb_expander::Extent::Head)
    }

    /// The namespace that `eval` uses.
    const "current-namespace" = CURRENT;

    /// Whether a value is a namespace.
    fn "namespace?"(_, value: Value<'v>) -> bool {
        Handle::<Object>::from_value(value).is_some()
    }

    /// A namespace with no bindings, in which no module has been instantiated.
    fn "make-empty-namespace"(cx) -> Value<'v> {
        Namespace::new(None, Rc::default()).into_value(cx)
    }

    /// The same as `make-empty-namespace`, since every namespace shares the libraries.
    fn "make-base-empty-namespace"(cx) -> Value<'v> {
        Namespace::new(None, Rc::default()).into_value(cx)
    }

    /// Imports into a namespace.
    fn "namespace-require"(cx, spec: Value<'v>, namespace: Option<Handle<'v, Object>>) -> Result<Step<'v>> {
        let (namespace, spec) = (Namespace::or_current(cx, namespace), Reference::spec(cx, spec)?);
        Ok(with_expander(cx, move |expander| namespace.require(expander, spec)))
    }

    /// Shares one namespace's instance of a module with another.
    fn "namespace-attach-module"(cx, from: Handle<'v, Object>, module: Reference, to: Option<Handle<'v, Object>>) -> Step<'v> {
        let (from, to) = (Rc::clone(&from.0), Namespace::or_current(cx, to));
        with_expander(cx, move |expander| {
            let (core, name) = (Core::of(expander), module.resolve(expander, &from)?);
            from.instances(&core).attach(&to.instances(&core), expander, name)?;
            to.enter(expander, |expander, _, top| expander.declare_at_top_level(top, name))
        })
    }

    /// Gives syntax the lexical context of a namespace.
    fn "namespace-syntax-introduce"(cx, stx: Stx, namespace: Option<Handle<'v, Object>>) -> Step<'v> {
        let namespace = Namespace::or_current(cx, namespace);
        with_expander(cx, move |expander| Ok(Stx(namespace.enter(expander, |expander, _, top| enrich(expander, top, &stx.0)))))
    }

    /// An identifier with the lexical context of the current namespace.
    fn "namespace-symbol->identifier"(cx, name: Sym<'v>) -> Step<'v> {
        let (namespace, id) = (Namespace::current(cx), Syntax::identifier(name.to_syntax(cx)));
        with_expander(cx, move |expander| Ok(Stx(namespace.enter(expander, |_, _, top| top.introduce(&id)))))
    }

    /// Every name that is bound in a namespace.
    fn "namespace-mapped-symbols"(cx, namespace: Option<Handle<'v, Object>>) -> Step<'v> {
        let namespace = Namespace::or_current(cx, namespace);
        with_expander(cx, move |expander| Ok(namespace.enter(expander, |it, _, top| it.visible_names(&top.introduce(&Syntax::list([])), 0))))
    }

    /// Sets a top-level variable and, if asked, makes its name refer to it.
    fn "namespace-set-variable-value!"(
        cx, name: Sym<'v>, value: Value<'v>, bind: Option<bool>, namespace: Option<Handle<'v, Object>>, _constant: Option<bool>
    ) -> Step<'v> {
        let (namespace, name, value) = (Namespace::or_current(cx, namespace), name.to_syntax(cx), cx.root(value));
        with_expander(cx, move |expander| namespace.enter(expander, |expander, core, top| {
            expander.enter(|cx| cx.define(core.slot(cx, top.variable(name), 0), value.get(cx)));
            if bind == Some(true) { expander.bind_top_level(top, name) } else { Ok(()) }
        }))
    }

    /// Takes away the value of a top-level variable.
    fn "namespace-undefine-variable!"(cx, name: Sym<'v>, namespace: Option<Handle<'v, Object>>) -> Step<'v> {
        let (namespace, name) = (Namespace::or_current(cx, namespace), name.to_syntax(cx));
        with_expander(cx, move |expander| {
            namespace.enter(expander, |expander, core, top| expander.enter(|cx| cx.undefine(core.slot(cx, top.variable(name), 0))));
            Ok(())
        })
    }

    /// The value of a name in a namespace, or else the result of a thunk.
    fn "namespace-variable-value"(
        cx, name: Sym<'v>, use_binding: Option<bool>, failure: Option<OrFalse<Procedure<'v>>>, namespace: Option<Handle<'v, Object>>
    ) -> Step<'v> {
        let (namespace, name) = (Namespace::or_current(cx, namespace), name.to_syntax(cx));
        let failure = failure.and_then(|it| it.0).map(|it| cx.root(it));
        with_expander(cx, move |expander| namespace.enter(expander, |expander, core, top| {
            let binding = expander.resolve_at(&top.introduce(&Syntax::identifier(name)), 0).filter(|_| use_binding != Some(false));
            let variable = match binding {
                Some(wb_expander::Binding::Global(global)) => Some(global.variable).filter(|_| !global.is_syntax),
                _ => Some(top.variable(name)),
            };
            let value = variable.and_then(|it| core.variable_value(expander, it, -it.phase, |cx, value| cx.root(value)).ok());
            Ok(reply(move |cx| match (value, failure) {
                (Some(value), _) => Ok(value.get(cx).into()),
                (None, Some(failure)) => Ok(cx.tail_call(failure.get(cx), &[])),
                (None, None) => {
                    let error = Error::new(Exn::Variable, "given name is not defined").field("name", name);
                    Err(error.who("namespace-variable-value").extra(cx, cx.value(name)))
                }
            }))
        }))
    }

    /// A namespace that sees every binding inside a module that has been instantiated.
    fn "module->namespace"(cx, module: Reference, namespace: Option<Handle<'v, Object>>) -> Step<'v> {
        let namespace = Namespace::or_current(cx, namespace);
        with_expander(cx, move |expander| {
            let name = module.resolve(expander, &namespace)?;
            namespace.enter(expander, |expander, core, _| core.run_module(expander, name, 0, 0))?;
            let anchor = expander.module_context(name);
            Ok(Namespace::new(Some(expander.top_level(Some(&anchor))), namespace.instances(&Core::of(expander))).into_reply())
        })
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// A namespace with the instances that are in use now. Given syntax, it sees every binding
    /// of the module in which that was written.
    fn "%running-namespace"(cx, anchor: OrFalse<Stx>) -> Step<'v> {
        with_expander(cx, move |expander| {
            let top = anchor.0.map(|anchor| expander.top_level(Some(&anchor.0)));
            Ok(Namespace::new(top, Rc::clone(&Core::of(expander).current.borrow())).into_reply())
        })
    }

    /// A namespace with no bindings, and the instances of another.
    fn "%empty-namespace-like"(cx, namespace: Handle<'v, Object>) -> Value<'v> {
        Namespace { top: OnceCell::new(), instances: namespace.0.instances.clone() }.into_value(cx)
    }
}

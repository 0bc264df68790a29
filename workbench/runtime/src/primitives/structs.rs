//! Making structure types, and looking into them.

use super::properties::{PROCEDURE, SEALED, attach};
use crate::value::structure::{Action, Layout, Operation, Visibility};
use crate::{
    Arity, Cx, Error, Handle, Instance, List, Native, OrFalse, Parameter, Result, Step, StructType,
    Sym, Value, View, primitives,
};

/// The most fields that Racket lets a type have.
pub(super) const MOST_FIELDS: usize = 32_768;

/// Its one slot is the inspector that controls it, or `#f`.
struct Inspector;

impl Native for Inspector {
    fn expected() -> &'static str {
        "inspector?"
    }

    fn type_name(&self) -> &'static str {
        "inspector"
    }
}

static INSPECTOR: Parameter = Parameter::new(
    "current-inspector",
    |cx| cx.native(Inspector, &[Value::FALSE]).value(),
    |cx, value| cx.expect::<Handle<Inspector>>(value).map(Handle::value),
);

primitives! {
    pub static BASE in "#%base";

    /// A new structure type, with its constructor, predicate, accessor and mutator.
    fn "make-struct-type"(
        cx,
        name: Sym<'v>,
        parent: OrFalse<StructType<'v>>,
        initialised: usize,
        automatic: usize,
        automatic_value: Option<Value<'v>>,
        properties: Option<List<'v>>,
        inspector: Option<Value<'v>>,
        procedure: Option<Value<'v>>,
        immutable: Option<List<'v>>,
        guard: Option<OrFalse<crate::Procedure<'v>>>,
        constructor_name: Option<OrFalse<Sym<'v>>>,
    ) -> Result<Step<'v>> {
        let (parent, guard) = (parent.0, guard.and_then(|guard| guard.0));
        let mut pending = properties.map_or(Value::NULL, List::value);
        if !pending.items().all(|it| it.as_pair().is_some_and(|it| it.car().as_property().is_some())) {
            return Err(cx.wrong_type("(listof (cons/c struct-type-property? any/c))", pending));
        }
        if let Some(procedure) = procedure.and_then(Value::if_true) {
            pending = cx.cons(cx.cons(PROCEDURE.get(cx), procedure), pending);
        }
        let mut layout = new_layout(cx, parent, initialised, automatic, immutable)?;
        layout.visibility = visibility(cx, inspector)?;
        check_parent(cx, name, parent, layout.visibility)?;
        if layout.visibility == Visibility::Prefab && (guard.is_some() || !pending.is_null()) {
            return Err(Error::contract("generative structure type cannot be non-generative")
                .field("reason", "a prefab type has no guard and no property"));
        }
        let arguments = initialised + parent.map_or(0, |parent| parent.layout().arguments);
        if let Some(guard) = guard.filter(|guard| !guard.accepts(arguments + 1)) {
            let message = "guard procedure does not accept correct number of arguments;\n \
                           should accept one more than the number of constructor arguments";
            let error = Error::contract(message).value(cx, "guard procedure", guard);
            return Err(error.field("expected arity", arguments + 1));
        }
        let made = StructType::new(cx, name, parent, layout, cx.value(automatic_value), cx.value(guard));
        let constructor_name = constructor_name.and_then(|name| name.0);
        let constructor_name = constructor_name.unwrap_or_else(|| cx.symbol(&format!("make-{name}")));
        attach(cx, [made.value(), constructor_name.value(), Value::NULL, pending])
    }

    /// A procedure that gives one field.
    fn "make-struct-field-accessor"(
        cx,
        accessor: Value<'v>,
        index: Value<'v>,
        name: Option<OrFalse<Sym<'v>>>,
        _naming: &'v [Value<'v>],
    ) -> Result<Value<'v>> {
        let (owner, field, name) = field_of(cx, accessor, Action::GetAny, index, name)?;
        Ok(Operation::new(cx, Action::Get, owner, field, cx.symbol(&name)).value())
    }

    /// A procedure that changes one field.
    fn "make-struct-field-mutator"(
        cx,
        mutator: Value<'v>,
        index: Value<'v>,
        name: Option<OrFalse<Sym<'v>>>,
        _naming: &'v [Value<'v>],
    ) -> Result<Value<'v>> {
        let (owner, field, name) = field_of(cx, mutator, Action::SetAny, index, name)?;
        let name = format!("set-{name}!");
        if owner.is_mutable(field) {
            return Ok(Operation::new(cx, Action::Set, owner, field, cx.symbol(&name)).value());
        }
        Ok(cx.closure(&name, Arity::exactly(2), &[mutator, index], |cx, captured, args| {
            Ok(cx.tail_call(captured.at(0), &[args[0], captured.at(1), args[1]]))
        }))
    }

    /// Whether a value is a structure with a level that is transparent.
    fn "struct?"(_, value: Value<'v>) -> bool {
        value.as_instance().is_some_and(|it| it.struct_type().lineage().any(StructType::is_transparent))
    }

    /// Whether a value is a structure type.
    fn "struct-type?"(_, value: Value<'v>) -> bool {
        value.as_struct_type().is_some()
    }

    /// Whether the instances of a type can be called.
    fn "procedure-struct-type?"(_, struct_type: StructType<'v>) -> bool {
        struct_type.procedure().is_some()
    }

    /// Whether a value is a structure's constructor.
    fn "struct-constructor-procedure?"(_, value: Value<'v>) -> bool {
        does(value, [Action::Construct, Action::Elaborate])
    }

    /// Whether a value is a structure's predicate.
    fn "struct-predicate-procedure?"(_, value: Value<'v>) -> bool {
        does(value, [Action::Test; 2])
    }

    /// Whether a value is a structure's accessor.
    fn "struct-accessor-procedure?"(_, value: Value<'v>) -> bool {
        does(value, [Action::Get, Action::GetAny])
    }

    /// Whether a value is a structure's mutator.
    fn "struct-mutator-procedure?"(_, value: Value<'v>) -> bool {
        does(value, [Action::Set, Action::SetAny])
    }

    /// The name of a value's type and its fields, with `hidden` for each run of opaque ones.
    fn "struct->vector"(cx, value: Value<'v>, hidden: Option<Value<'v>>) -> Value<'v> {
        let hidden = hidden.unwrap_or_else(|| cx.symbol("...").value());
        let mut items = vec![cx.symbol(&format!("struct:{}", type_name(value))).value()];
        match value.as_instance() {
            Some(instance) => show_fields(instance, hidden, &mut items),
            None => items.push(hidden),
        }
        cx.vector(&items).value()
    }

    /// The most specific transparent type of a value, and whether it has a more specific one.
    fn "struct-info"(cx, value: Value<'v>) -> Step<'v> {
        cx.values(&first_visible(cx, value.as_instance().map(Instance::struct_type)))
    }

    /// The name, field counts, accessor, mutator, immutable fields and parent of a type.
    fn "struct-type-info"(cx, struct_type: StructType<'v>) -> Result<Step<'v>> {
        Ok(cx.values(&describe(cx, inspectable(cx, struct_type)?)))
    }

    /// The constructor of a type.
    fn "struct-type-make-constructor"(cx, owner: StructType<'v>, name: Option<OrFalse<Sym<'v>>>) -> Result<Value<'v>> {
        let name = name.and_then(|name| name.0).unwrap_or(owner.name());
        Ok(Operation::constructor(cx, inspectable(cx, owner)?, name).value())
    }

    /// The predicate of a type.
    fn "struct-type-make-predicate"(cx, owner: StructType<'v>) -> Result<Value<'v>> {
        Ok(Operation::predicate(cx, inspectable(cx, owner)?).value())
    }

    /// The inspector for new types. Only those made under one that it controls are transparent.
    const "current-inspector" = INSPECTOR;

    /// A new inspector, which the given or current one controls.
    fn "make-inspector"(cx, superior: Option<Handle<'v, Inspector>>) -> Value<'v> {
        cx.native(Inspector, &[superior.map_or_else(|| INSPECTOR.get(cx), Handle::value)]).value()
    }

    /// A new inspector, with the same superior as the given or current one.
    fn "make-sibling-inspector"(cx, sibling: Option<Handle<'v, Inspector>>) -> Result<Value<'v>> {
        let sibling = sibling.map_or_else(|| cx.expect(INSPECTOR.get(cx)), Ok)?;
        Ok(cx.native(Inspector, &[sibling.slots().at(0)]).value())
    }

    /// Whether a value is an inspector.
    fn "inspector?"(_, value: Value<'v>) -> bool {
        value.downcast::<Inspector>().is_some()
    }
}

fn new_layout<'v>(
    cx: Cx<'v>,
    parent: Option<StructType<'v>>,
    initialised: usize,
    automatic: usize,
    immutable: Option<List<'v>>,
) -> Result<Layout> {
    let inherited = parent.map_or(0, StructType::field_count);
    if initialised.saturating_add(automatic) > MOST_FIELDS - inherited.min(MOST_FIELDS) {
        return Err(Error::contract("too many fields for structure type")
            .field("maximum total field count", MOST_FIELDS));
    }
    let mut flags = vec![false; initialised];
    for index in immutable.into_iter().flat_map(List::iter) {
        *flags.get_mut(cx.expect::<usize>(index)?).ok_or_else(|| {
            Error::contract("index for immutable field >= initialized-field count")
                .value(cx, "index", index)
                .field("initialized-field count", initialised)
        })? = true;
    }
    Ok(Layout { initialised, automatic, immutable: flags, ..Layout::default() })
}

/// A type is transparent for good if the current inspector controls its own when it is made.
fn visibility<'v>(cx: Cx<'v>, inspector: Option<Value<'v>>) -> Result<Visibility> {
    let Some(inspector) = inspector else { return Ok(Visibility::Opaque) };
    if inspector.is_false() {
        return Ok(Visibility::Transparent);
    } else if inspector == cx.symbol("prefab").value() {
        return Ok(Visibility::Prefab);
    }
    let superior = |inspector: &Value<'v>| Some(inspector.downcast::<Inspector>()?.slots().at(0));
    let first = superior(&inspector)
        .ok_or_else(|| cx.wrong_type("(or/c inspector? #f 'prefab)", inspector))?;
    let is_controlled =
        std::iter::successors(Some(first), superior).any(|it| it == INSPECTOR.get(cx));
    Ok(if is_controlled { Visibility::Transparent } else { Visibility::Opaque })
}

fn check_parent<'v>(
    cx: Cx<'v>,
    name: Sym<'v>,
    parent: Option<StructType<'v>>,
    own: Visibility,
) -> Result<()> {
    let Some(parent) = parent else { return Ok(()) };
    let message = if own == Visibility::Prefab && !parent.is_prefab() {
        "generative supertype disallowed for non-generative structure type"
    } else if parent.property(cx.expect(SEALED.get(cx))?).is_some() {
        "cannot make a subtype of a sealed type"
    } else {
        return Ok(());
    };
    Err(Error::contract(message).value(cx, "type name", name).value(cx, "supertype", parent))
}

pub(super) fn generic_operations<'v>(cx: Cx<'v>, owner: StructType<'v>) -> [Value<'v>; 2] {
    [(Action::GetAny, "ref"), (Action::SetAny, "set!")].map(|(action, suffix)| {
        Operation::new(cx, action, owner, 0, cx.symbol(&format!("{}-{suffix}", owner.name())))
            .value()
    })
}

/// The type, the place in an instance and the name of a field that `generic` can reach.
fn field_of<'v>(
    cx: Cx<'v>,
    generic: Value<'v>,
    action: Action,
    index: Value<'v>,
    name: Option<OrFalse<Sym<'v>>>,
) -> Result<(StructType<'v>, usize, String)> {
    let kind = if action == Action::GetAny { "accessor" } else { "mutator" };
    let expected = || cx.wrong_type(&format!("struct-{kind}-procedure?"), generic);
    let owner =
        Operation::of(generic).filter(|it| it.action() == action).ok_or_else(expected)?.owner();
    let field = owner.own_field(cx, index)?;
    Ok(match name.and_then(|name| name.0) {
        Some(name) => (owner, field, format!("{}-{name}", owner.name())),
        None => {
            (owner, field, format!("{}-field{}", owner.name(), field - owner.own_fields().start))
        }
    })
}

fn does(value: Value<'_>, actions: [Action; 2]) -> bool {
    Operation::of(value).is_some_and(|operation| actions.contains(&operation.action()))
}

fn inspectable<'v>(cx: Cx<'v>, struct_type: StructType<'v>) -> Result<StructType<'v>> {
    if struct_type.is_transparent() {
        return Ok(struct_type);
    }
    let message = "current inspector cannot extract info for structure type";
    Err(Error::contract(message).value(cx, "structure type", struct_type))
}

/// The nearest transparent type from `start` up, and whether any was passed over.
fn first_visible<'v>(cx: Cx<'v>, start: Option<StructType<'v>>) -> [Value<'v>; 2] {
    let found = start.and_then(|start| start.lineage().rfind(|level| level.is_transparent()));
    [cx.value(found), (found.is_none() || found != start).into()]
}

pub(super) fn describe<'v>(cx: Cx<'v>, owner: StructType<'v>) -> [Value<'v>; 8] {
    let layout = owner.layout();
    let immutable =
        cx.list((0..layout.initialised).filter(|&at| layout.immutable[at]).map(Value::index));
    let [get, set] = generic_operations(cx, owner);
    let [parent, skipped] =
        owner.parent().map_or([Value::FALSE; 2], |it| first_visible(cx, Some(it)));
    let [initialised, automatic] = [layout.initialised, layout.automatic].map(Value::index);
    [owner.name().value(), initialised, automatic, get, set, immutable, parent, skipped]
}

fn show_fields<'v>(instance: Instance<'v>, hidden: Value<'v>, items: &mut Vec<Value<'v>>) {
    let mut after_hidden = false;
    for level in instance.struct_type().lineage() {
        if level.is_transparent() {
            items.extend(instance.fields().slice(level.own_fields()).iter());
        } else if !after_hidden {
            items.push(hidden);
        }
        after_hidden = !level.is_transparent();
    }
}

fn type_name(value: Value<'_>) -> &str {
    match value.view() {
        View::Instance(instance) => instance.struct_type().name().as_str(),
        View::Object(object) => object.data().type_name(),
        View::Procedure(_) => "procedure",
        View::Pair(_) => "pair",
        View::String(_) => "string",
        View::Symbol(_) => "symbol",
        View::Vector(_) => "vector",
        View::Box(_) => "box",
        _ => "simple",
    }
}

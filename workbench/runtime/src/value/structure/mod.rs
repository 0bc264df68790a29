//! Structures, their types and the properties of those.

mod operation;
mod property;

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::layout::{Kind, address};
use super::{Handle, Native, Slots, Sym, Value};
use crate::tier::Assumption;
use crate::{Cx, Root};
pub(crate) use operation::{Action, Operation};
pub use property::Property;

wrapper!(
    /// A structure.
    Instance, as_instance, "struct?", |value| value.is(Kind::Instance)
);

impl<'v> Instance<'v> {
    #[inline(always)]
    fn slots(self) -> Slots<'v> {
        // SAFETY: an instance holds values alone.
        unsafe { self.0.slots() }
    }

    /// Its own type.
    #[inline(always)]
    pub fn struct_type(self) -> StructType<'v> {
        // SAFETY: every instance has this slot.
        StructType(unsafe { Value::from_word(*address(self.0.word()).add(1)) })
    }

    /// Every field, those of the root type first.
    #[inline(always)]
    pub fn fields(self) -> Slots<'v> {
        self.slots().slice(1..)
    }

    /// Whether its type is `ancestor` or extends it.
    #[inline(always)]
    pub fn is_a(self, ancestor: StructType<'v>) -> bool {
        self.struct_type() == ancestor || self.struct_type().extends(ancestor)
    }
}

/// What a structure type is apart from the values that it holds.
#[derive(Clone, Default)]
pub(crate) struct Layout {
    /// The number of fields in all the ancestors.
    pub inherited: usize,
    /// The number of own fields that the constructor takes.
    pub initialised: usize,
    /// The number of own fields that start with the automatic value.
    pub automatic: usize,
    /// The number of arguments to the constructor, those for the ancestors included.
    pub arguments: usize,
    /// For each field that the constructor takes, whether it is immutable.
    pub immutable: Vec<bool>,
    pub visibility: Visibility,
    /// Whether this type or an ancestor has a guard or an automatic field.
    pub elaborate: bool,
    /// That no type extends it.
    pub finality: Assumption,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Visibility {
    #[default]
    Opaque,
    Transparent,
    Prefab,
}

impl Native for Layout {
    fn type_name(&self) -> &'static str {
        "struct-type"
    }

    fn print<'v>(&self, _: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        slots.print_named(self.type_name(), out);
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.get(NAME)
    }
}

// The slots of a structure type. Its ancestors come last, from the root down.
const NAME: usize = 0;
const PROPERTIES: usize = 1;
const PROCEDURE: usize = 2;
const GUARD: usize = 3;
const AUTOMATIC: usize = 4;
const ANCESTORS: usize = 5;

wrapper!(
    /// A structure type.
    StructType, as_struct_type, "struct-type?", |value| value.downcast::<Layout>().is_some()
);

impl<'v> StructType<'v> {
    /// A transparent type with `fields` immutable fields of its own.
    pub fn transparent(cx: Cx<'v>, name: &str, parent: Option<Self>, fields: usize) -> Self {
        let layout = Layout::immutable(fields, Visibility::Transparent);
        StructType::new(cx, cx.symbol(name), parent, layout, Value::FALSE, Value::FALSE)
    }

    /// The prefab type with this name and `fields` immutable fields.
    pub fn prefab(cx: Cx<'v>, name: Sym<'v>, fields: usize) -> Self {
        let layout = Layout::immutable(fields, Visibility::Prefab);
        StructType::new(cx, name, None, layout, Value::FALSE, Value::FALSE)
    }

    /// A type with the own fields that `layout` tells of. Equal prefab types are one.
    pub(crate) fn new(
        cx: Cx<'v>,
        name: Sym<'v>,
        parent: Option<Self>,
        mut layout: Layout,
        automatic: Value<'v>,
        guard: Value<'v>,
    ) -> Self {
        layout.finality = Assumption::default();
        parent.inspect(|parent| parent.layout().finality.refute(cx));
        layout.inherited = parent.map_or(0, StructType::field_count);
        layout.arguments = layout.initialised + parent.map_or(0, |it| it.layout().arguments);
        layout.elaborate = guard.is_true()
            || layout.automatic > 0
            || parent.is_some_and(|parent| parent.layout().elaborate);
        let key = (layout.visibility == Visibility::Prefab).then(|| PrefabKey {
            name: name.value().word(),
            parent: parent.map(|parent| cx.identity_hash(parent.0)),
            automatic: layout.automatic,
            immutable: layout.immutable.clone(),
        });
        let make = || {
            let mut slots = vec![name.value(), Value::NULL, Value::FALSE, guard, automatic];
            if let Some(parent) = parent {
                slots[PROPERTIES] = parent.slots().at(PROPERTIES);
                slots[PROCEDURE] = parent.slots().at(PROCEDURE);
                slots.extend(parent.lineage().map(StructType::value));
            }
            cx.native(layout, &slots).value()
        };
        StructType(match key {
            None => make(),
            Some(key) => {
                let mut prefabs = cx.state::<Prefabs>().0.borrow_mut();
                prefabs.entry(key).or_insert_with(|| cx.root(make())).get(cx)
            }
        })
    }

    #[inline(always)]
    fn handle(self) -> Handle<'v, Layout> {
        // SAFETY: a structure type is made only from an object that holds a layout.
        unsafe { Handle::assume(self.0) }
    }

    #[inline(always)]
    fn slots(self) -> Slots<'v> {
        self.handle().slots()
    }

    #[inline(always)]
    pub(crate) fn layout(self) -> &'v Layout {
        self.handle().data()
    }

    /// The name.
    pub fn name(self) -> Sym<'v> {
        self.slots().at(NAME).as_symbol().expect("a structure type has a name")
    }

    /// The type that this one extends.
    pub fn parent(self) -> Option<Self> {
        self.slots().slice(ANCESTORS..).iter().next_back().map(StructType)
    }

    /// The ancestors from the root down, and then this type.
    pub fn lineage(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.slots().slice(ANCESTORS..).iter().map(StructType).chain([self])
    }

    #[inline]
    fn extends(self, ancestor: Self) -> bool {
        self.slots().get(ancestor.slots().len()) == Some(ancestor.0)
    }

    /// The number of fields in an instance.
    pub fn field_count(self) -> usize {
        self.own_fields().end
    }

    /// Which of an instance's fields this type adds to its parent's.
    pub fn own_fields(self) -> std::ops::Range<usize> {
        let layout = self.layout();
        layout.inherited..layout.inherited + layout.initialised + layout.automatic
    }

    /// Whether its own fields show in printing and count for `equal?`.
    pub fn is_transparent(self) -> bool {
        self.layout().visibility != Visibility::Opaque
    }

    /// Whether it is a prefab type.
    pub fn is_prefab(self) -> bool {
        self.layout().visibility == Visibility::Prefab
    }

    /// The shortest key that names this type as a prefab, such as `point` or `(point3 point 2)`.
    pub fn prefab_key(self, cx: Cx<'v>) -> Value<'v> {
        let mut key = Vec::new();
        for level in self.lineage().rev() {
            let layout = level.layout();
            key.push(level.name().value());
            key.extend((level != self).then(|| Value::index(layout.initialised)));
            if layout.automatic > 0 {
                key.push(cx.list([Value::index(layout.automatic), level.slots().at(AUTOMATIC)]));
            }
            let mutable = (0..layout.initialised).filter(|&field| !layout.immutable[field]);
            let mutable: Vec<_> = mutable.map(Value::index).collect();
            key.extend((!mutable.is_empty()).then(|| cx.vector(&mutable).value()));
        }
        if let [name] = key[..] { name } else { cx.list(key) }
    }

    /// The value that this type or an ancestor gives to `property`.
    pub fn property(self, property: Property<'v>) -> Option<Value<'v>> {
        let mut entries = self.slots().at(PROPERTIES).items().filter_map(Value::as_pair);
        entries.find(|entry| entry.car() == property.value()).map(|entry| entry.cdr())
    }

    /// Gives `property` a value, without its guard, in a type that has no subtype yet.
    pub fn attach(self, cx: Cx<'v>, property: Property<'v>, value: Value<'v>) {
        let entries = cx.cons(cx.cons(property.value(), value), self.slots().at(PROPERTIES));
        self.slots().set(cx, PROPERTIES, entries);
    }

    /// What calling an instance calls: the index of a field, or a method.
    #[inline]
    pub(crate) fn procedure(self) -> Option<Value<'v>> {
        self.slots().at(PROCEDURE).if_true()
    }

    pub(crate) fn set_procedure(self, cx: Cx<'v>, procedure: Value<'v>) {
        self.slots().set(cx, PROCEDURE, procedure);
    }

    /// A new instance with exactly these fields. No guard runs.
    #[inline]
    pub fn instantiate(self, cx: Cx<'v>, fields: &[Value<'v>]) -> Instance<'v> {
        assert_eq!(fields.len(), self.field_count(), "one value for each field");
        self.instance_of(cx, fields)
    }

    #[inline(always)]
    fn instance_of(self, cx: Cx<'v>, fields: &[Value<'v>]) -> Instance<'v> {
        let slot = |index| if index == 0 { self.0 } else { fields[index - 1] };
        Instance(cx.object(Kind::Instance, fields.len() + 1, slot))
    }
}

impl Layout {
    pub fn immutable(fields: usize, visibility: Visibility) -> Layout {
        let immutable = vec![true; fields];
        Layout { initialised: fields, immutable, visibility, ..Layout::default() }
    }
}

#[derive(PartialEq, Eq, Hash)]
struct PrefabKey {
    name: u64,
    parent: Option<u64>,
    automatic: usize,
    immutable: Vec<bool>,
}

#[derive(Default)]
struct Prefabs(RefCell<FxHashMap<PrefabKey, Root>>);

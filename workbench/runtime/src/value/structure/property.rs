//! Structure type properties.

use super::Instance;
use crate::{Constant, Cx, Native, Slots, Value};

/// Its slots are the property's name, its guard and the properties that it implies.
struct Data;

impl Native for Data {
    fn type_name(&self) -> &'static str {
        "struct-type-property"
    }

    fn print<'v>(&self, _: Cx<'v>, slots: Slots<'v>, out: &mut String) {
        slots.print_named(self.type_name(), out);
    }

    fn object_name<'v>(&self, _: Cx<'v>, slots: Slots<'v>) -> Option<Value<'v>> {
        slots.get(0)
    }
}

wrapper!(
    /// A structure type property.
    Property, as_property, "struct-type-property?", |value| value.downcast::<Data>().is_some()
);

impl<'v> Property<'v> {
    /// A new property. `guard` is `#f`, or a procedure as `make-struct-type-property` takes.
    pub fn new(cx: Cx<'v>, name: &str, guard: Value<'v>) -> Property<'v> {
        Property::implying(cx, name, guard, Value::NULL)
    }

    /// The same, with a list that pairs other properties with a way to find their values.
    pub(crate) fn implying(cx: Cx<'v>, name: &str, guard: Value<'v>, implied: Value<'v>) -> Self {
        Property(cx.native(Data, &[cx.symbol(name).value(), guard, implied]).value())
    }

    fn slots(self) -> Slots<'v> {
        self.0.as_object().expect("a property is native").slots()
    }

    pub(crate) fn guard(self) -> Option<Value<'v>> {
        self.slots().at(1).if_true()
    }

    pub(crate) fn implied(self) -> Value<'v> {
        self.slots().at(2)
    }

    /// The value of this property for a structure or a structure type.
    pub fn of(self, value: Value<'v>) -> Option<Value<'v>> {
        let own_type = value.as_instance().map(Instance::struct_type);
        own_type.or_else(|| value.as_struct_type())?.property(self)
    }
}

impl Constant {
    /// For a constant that is a [`Property`], its value for a structure.
    pub fn property_of<'v>(&self, cx: Cx<'v>, value: Value<'v>) -> Option<Value<'v>> {
        value.as_instance()?.struct_type().property(self.get(cx).as_property()?)
    }
}

//! Properties: notes that readers and macros leave on syntax for other macros.

use std::rc::Rc;

use wb_datum::Atom;

use super::Syntax;

/// A key and its value.
#[derive(Clone, Debug)]
pub struct Property {
    /// Usually a symbol.
    pub key: Atom,
    /// What the key maps to.
    pub value: PropertyValue,
    /// Whether it was attached as a preserved property.
    pub preserved: bool,
}

/// The value of a property.
#[derive(Clone, Debug)]
pub enum PropertyValue {
    /// An atom, or any run-time value as [`Atom::Opaque`].
    Atom(Atom),
    /// A syntax object.
    Syntax(Syntax),
    /// The values that a macro's result and its use each had for one key.
    Merged(Rc<(PropertyValue, PropertyValue)>),
}

pub(super) struct Entry {
    property: Property,
    next: Option<Rc<Entry>>,
}

impl Syntax {
    /// Every property, the latest first.
    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        let first = self.node.header.properties.as_deref();
        std::iter::successors(first, |entry| entry.next.as_deref()).map(|entry| &entry.property)
    }

    /// Whether there is any property.
    #[inline]
    pub fn has_properties(&self) -> bool {
        self.node.header.properties.is_some()
    }

    /// The value of the property `key`.
    pub fn property(&self, key: &Atom) -> Option<&PropertyValue> {
        self.properties().find(|property| property.key == *key).map(|property| &property.value)
    }

    /// The same syntax with this property in place of any that has its key.
    pub fn with_property(self, property: Property) -> Syntax {
        self.without_property(&property.key).edit(|header| {
            header.properties = Some(Rc::new(Entry { property, next: header.properties.take() }));
        })
    }

    /// The same syntax without the property `key`.
    pub fn without_property(self, key: &Atom) -> Syntax {
        if self.property(key).is_none() {
            return self;
        }
        let kept: Vec<_> = self.properties().filter(|it| it.key != *key).cloned().collect();
        let link = |next, property| Some(Rc::new(Entry { property, next }));
        self.edit(|header| header.properties = kept.into_iter().rfold(None, link))
    }

    /// The same syntax with the properties and brackets of `model` in place of its own.
    pub fn with_properties_of(self, model: &Syntax) -> Syntax {
        let model = &model.node.header;
        self.edit(|header| {
            header.properties.clone_from(&model.properties);
            (header.bracket, header.original) = (model.bracket, model.original);
        })
    }

    /// This result of a macro, having inherited the properties of the macro's `usage`.
    pub fn inheriting(self, usage: &Syntax) -> Syntax {
        usage.properties().fold(self, |result, inherited| {
            let mut property = inherited.clone();
            if let Some(own) = result.property(&property.key) {
                property.value = PropertyValue::Merged(Rc::new((own.clone(), property.value)));
            }
            result.with_property(property)
        })
    }
}

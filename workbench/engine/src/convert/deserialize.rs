//! From values to serde's data model.

use std::any::type_name;
use std::cell::RefCell;
use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Unexpected, Visitor};
use wb_runtime::printer::{self, Mode};
use wb_runtime::{Cx, Error, View};
use wb_syntax::Number;

use super::collection::items;
use super::{Budget, FromValue, Heap, Serde};

/// Rust drops nested data by recursion, and a value may have a cycle.
const DEEPEST: usize = 512;
/// About what an item of a value takes as Rust data.
const ITEM_BYTES: usize = 32;
/// How many steps a message shows of the way to a fault.
const LONGEST_PATH: usize = 16;

impl<T: DeserializeOwned> FromValue for Serde<T> {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Self, Error> {
        let part = Part { cx, value, step: None, depth: 0, budget: &RefCell::new(budget) };
        Ok(Serde(T::deserialize(part)?))
    }
}

/// Why a conversion failed, and the way to the part at fault, last step first.
#[derive(Debug)]
pub(super) struct Fault(Error, Vec<String>);

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault(error, Vec::new())
    }
}

impl From<Fault> for Error {
    fn from(Fault(error, path): Fault) -> Error {
        let steps: Vec<_> = path.into_iter().rev().take(LONGEST_PATH).collect();
        if steps.is_empty() { error } else { error.field("at", steps.join(".")) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Fault {
        Error::contract(message.to_string()).into()
    }
}

/// A part of the value that is being converted.
#[derive(Clone, Copy)]
struct Part<'a, 'b, 'v> {
    cx: Cx<'v>,
    value: Heap<'v>,
    /// Its key or index in the part that holds it.
    step: Option<Heap<'v>>,
    depth: usize,
    budget: &'a RefCell<&'b mut Budget>,
}

impl<'v> Part<'_, '_, 'v> {
    fn inner(self, step: Option<Heap<'v>>, value: Heap<'v>) -> Self {
        Part { value, step, depth: self.depth + 1, ..self }
    }

    /// Converts this part with `read`, within the limits, and notes where any fault is.
    fn visit<T>(self, read: impl FnOnce(Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth > DEEPEST {
            let message = format!("the value has a cycle, or is nested over {DEEPEST} deep");
            return Err(de::Error::custom(message));
        }
        self.spend(ITEM_BYTES)?;
        wb_syntax::deep(|| read(Part { step: None, ..self })).map_err(|mut fault| {
            fault.1.extend(self.step.map(|step| printer::text(self.cx, step, Mode::Display)));
            fault
        })
    }

    fn spend(self, bytes: usize) -> Result<(), Error> {
        self.budget.borrow_mut().spend(self.cx, bytes)
    }

    fn convert<T: FromValue>(self) -> Result<T, Error> {
        T::from_value(self.cx, self.value, &mut self.budget.borrow_mut())
    }

    fn mismatch(self, expected: &dyn de::Expected) -> Fault {
        let given = printer::error_text(self.cx, self.value);
        de::Error::invalid_type(Unexpected::Other(&given), expected)
    }

    fn sequence<'de, V: Visitor<'de>>(
        self,
        items: Vec<Heap<'v>>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let parts = items.into_iter().enumerate();
        let parts = parts.map(|(index, item)| self.inner(Some(Heap::index(index)), item));
        SeqDeserializer::new(parts).deserialize_any(visitor)
    }

    fn map<'de, V: Visitor<'de>>(
        self,
        entries: Vec<(Heap<'v>, Heap<'v>)>,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let entry = |(key, value)| (self.inner(None, key), self.inner(Some(key), value));
        MapDeserializer::new(entries.into_iter().map(entry)).deserialize_any(visitor)
    }

    /// The entries of an association list.
    fn associations(self) -> Option<Vec<(Heap<'v>, Heap<'v>)>> {
        let entry = |item: Heap<'v>| item.as_pair().map(|pair| (pair.car(), pair.cdr()));
        self.value.as_list()?.iter().map(entry).collect()
    }

    fn any<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.view() {
            View::Void => visitor.visit_unit(),
            View::Bool(truth) => visitor.visit_bool(truth),
            View::Char(c) => visitor.visit_char(c),
            View::Fixnum(n) | View::Big(&Number::Int(n)) => visitor.visit_i64(n),
            View::Big(Number::Big(n)) => match (u64::try_from(&**n), i128::try_from(&**n)) {
                (Ok(n), _) => visitor.visit_u64(n),
                (_, Ok(n)) => visitor.visit_i128(n),
                _ => visitor.visit_u128(self.convert()?),
            },
            View::Float(_) | View::Big(_) => visitor.visit_f64(self.convert()?),
            View::String(_) => visitor.visit_string(self.convert()?),
            View::Symbol(name) => {
                self.spend(name.as_str().len())?;
                visitor.visit_str(name.as_str())
            }
            View::Bytes(bytes) => {
                self.spend(bytes.len())?;
                visitor.visit_byte_buf(bytes.contents().into_owned())
            }
            View::Instance(structure) => self.sequence(structure.fields().to_vec(), visitor),
            _ if let Some(items) = items(self.value) => self.sequence(items, visitor),
            _ if let Some(table) = self.value.as_table() => {
                self.map(table.entries().iter().map(|it| (it.key, it.value)).collect(), visitor)
            }
            _ => Err(self.mismatch(&visitor)),
        }
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Part<'_, '_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Part<'_, '_, '_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.visit(|part| part.any(visitor))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_f64(visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.visit(|part| match part.value.as_number() {
            Some(number) => visitor.visit_f64(number.to_f64()),
            None => part.any(visitor),
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        // A visitor has no other way to tell that `#f` is one of its own values.
        let has_false = type_name::<V::Value>() == type_name::<Option<bool>>();
        match self.value == Heap::VOID || self.value.is_false() && !has_false {
            true => visitor.visit_none(),
            false => self.visit(|part| visitor.visit_some(part.inner(None, part.value))),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.visit(|part| match part.associations() {
            Some(entries) => part.map(entries, visitor),
            None => part.any(visitor),
        })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let is_field =
            |key: Heap<'_>| key.as_symbol().is_some_and(|it| fields.contains(&it.as_str()));
        let mut keys = self.value.items().filter_map(|item| Some(item.as_pair()?.car()));
        match self.value.is_null() || self.value.as_list().is_some() && keys.any(is_field) {
            true => self.deserialize_map(visitor),
            false => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.visit(|part| match part.value.view() {
            View::Symbol(_) | View::String(_) => visitor.visit_enum(Variant(part, Heap::NULL)),
            View::Pair(pair) if part.value.as_list().is_some() => {
                visitor.visit_enum(Variant(part.inner(None, pair.car()), pair.cdr()))
            }
            _ => Err(part.mismatch(&visitor)),
        })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct identifier
    }
}

/// The name of a variant, and a list of what follows it.
struct Variant<'a, 'b, 'v>(Part<'a, 'b, 'v>, Heap<'v>);

impl<'a, 'b, 'v> Variant<'a, 'b, 'v> {
    fn contents(&self, value: Heap<'v>) -> Part<'a, 'b, 'v> {
        self.0.inner(Some(self.0.value), value)
    }

    fn only_item(&self) -> Option<Heap<'v>> {
        self.1.as_pair().filter(|pair| pair.cdr().is_null()).map(|pair| pair.car())
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, '_, '_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(self.0)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, '_, '_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        let refuse = |rest: Part<'_, '_, '_>| Err(rest.mismatch(&"nothing after the name"));
        if self.1.is_null() { Ok(()) } else { self.contents(self.1).visit(refuse) }
    }

    fn newtype_variant_seed<S: de::DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        match self.only_item() {
            Some(item) => seed.deserialize(self.contents(item)),
            None => self.contents(self.1).visit(|rest| Err(rest.mismatch(&"one item"))),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.contents(self.1).deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let table = self.only_item().filter(|item| item.as_table().is_some());
        self.contents(table.unwrap_or(self.1)).deserialize_struct("", fields, visitor)
    }
}

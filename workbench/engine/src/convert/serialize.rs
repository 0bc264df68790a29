//! From serde's data model to values.

use serde::Serialize;
use serde::ser::{self, Serializer};
use wb_runtime::{Cx, Equivalence, Error};

use super::collection::table;
use super::deserialize::Fault;
use super::{Heap, IntoValue, Serde};

impl<T: Serialize> IntoValue for Serde<T> {
    fn into_value<'v>(self, cx: Cx<'v>) -> wb_runtime::Result<Heap<'v>> {
        Ok(Builder(cx).build(&self.0)?)
    }
}

impl ser::Error for Fault {
    fn custom<T: std::fmt::Display>(message: T) -> Fault {
        Error::contract(message.to_string()).into()
    }
}

/// What has been built, where `None` is Rust's `None`: a struct leaves that out.
type Built<'v> = Result<Option<Heap<'v>>, Fault>;

#[derive(Clone, Copy)]
struct Builder<'v>(Cx<'v>);

impl<'v> Builder<'v> {
    fn build_optional<T: Serialize + ?Sized>(self, data: &T) -> Built<'v> {
        wb_syntax::deep(|| data.serialize(self))
    }

    fn build<T: Serialize + ?Sized>(self, data: &T) -> Result<Heap<'v>, Fault> {
        Ok(self.build_optional(data)?.unwrap_or(Heap::FALSE))
    }

    fn name(self, name: &str) -> Heap<'v> {
        self.0.symbol(name).value()
    }

    fn list(self, variant: Option<&str>) -> Result<List<'v>, Fault> {
        Ok(List { builder: self, items: variant.map(|name| self.name(name)).into_iter().collect() })
    }

    fn table(self, variant: Option<&str>, is_struct: bool) -> Result<Table<'v>, Fault> {
        let variant = variant.map(|name| self.name(name));
        Ok(Table { builder: self, variant, is_struct, key: Heap::FALSE, entries: Vec::new() })
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, data: $type) -> Built<'v> {
            Ok(Some(data.into_value(self.0)?))
        }
    )*};
}

impl<'v> Serializer for Builder<'v> {
    type Ok = Option<Heap<'v>>;
    type Error = Fault;
    type SerializeSeq = List<'v>;
    type SerializeTuple = List<'v>;
    type SerializeTupleStruct = List<'v>;
    type SerializeTupleVariant = List<'v>;
    type SerializeMap = Table<'v>;
    type SerializeStruct = Table<'v>;
    type SerializeStructVariant = Table<'v>;

    scalars! {
        serialize_bool: bool, serialize_char: char, serialize_str: &str,
        serialize_f32: f32, serialize_f64: f64,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built<'v> {
        Ok(Some(self.0.bytes(bytes)))
    }

    fn serialize_none(self) -> Built<'v> {
        Ok(None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, data: &T) -> Built<'v> {
        self.build(data).map(Some)
    }

    fn serialize_unit(self) -> Built<'v> {
        Ok(Some(Heap::VOID))
    }

    fn serialize_unit_struct(self, _: &str) -> Built<'v> {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Built<'v> {
        Ok(Some(self.name(variant)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, data: &T) -> Built<'v> {
        self.build(data).map(Some)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        data: &T,
    ) -> Built<'v> {
        Ok(Some(self.0.list([self.name(variant), self.build(data)?])))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<List<'v>, Fault> {
        self.list(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<List<'v>, Fault> {
        self.list(None)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<List<'v>, Fault> {
        self.list(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<List<'v>, Fault> {
        self.list(Some(variant))
    }

    /// Serde presents a struct that has a flattened field as a map of unknown length.
    fn serialize_map(self, len: Option<usize>) -> Result<Table<'v>, Fault> {
        self.table(None, len.is_none())
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Table<'v>, Fault> {
        self.table(None, true)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Table<'v>, Fault> {
        self.table(Some(variant), true)
    }
}

struct List<'v> {
    builder: Builder<'v>,
    items: Vec<Heap<'v>>,
}

macro_rules! lists {
    ($($trait:ident::$method:ident),*) => {$(
        impl<'v> ser::$trait for List<'v> {
            type Ok = Option<Heap<'v>>;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Fault> {
                self.builder.build(item).map(|item| self.items.push(item))
            }

            fn end(self) -> Built<'v> {
                Ok(Some(self.builder.0.list(self.items)))
            }
        }
    )*};
}

lists! {
    SerializeSeq::serialize_element, SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field
}

struct Table<'v> {
    builder: Builder<'v>,
    variant: Option<Heap<'v>>,
    is_struct: bool,
    /// The key of the value that comes next.
    key: Heap<'v>,
    entries: Vec<(Heap<'v>, Heap<'v>)>,
}

impl<'v> ser::SerializeMap for Table<'v> {
    type Ok = Option<Heap<'v>>;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        let key = self.builder.build(key)?;
        let name = key.as_string().filter(|_| self.is_struct);
        self.is_struct &= name.is_some();
        self.key = name.map_or(key, |name| self.builder.name(&name.to_string()));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        match self.builder.build_optional(value)? {
            None if self.is_struct => {}
            value => self.entries.push((self.key, value.unwrap_or(Heap::FALSE))),
        }
        Ok(())
    }

    fn end(self) -> Built<'v> {
        let equivalence = if self.is_struct { Equivalence::Eq } else { Equivalence::Equal };
        let table = table(self.builder.0, equivalence, self.entries);
        Ok(Some(self.variant.map_or(table, |variant| self.builder.0.list([variant, table]))))
    }
}

macro_rules! structs {
    ($($trait:ident),*) => {$(
        impl<'v> ser::$trait for Table<'v> {
            type Ok = Option<Heap<'v>>;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), Fault> {
                self.key = self.builder.name(name);
                ser::SerializeMap::serialize_value(self, value)
            }

            fn end(self) -> Built<'v> {
                ser::SerializeMap::end(self)
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

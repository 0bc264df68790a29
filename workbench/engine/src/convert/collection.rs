//! Lists and hash tables.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use wb_runtime::{Cx, Equivalence, Result, Retention, Table};

use super::{Budget, FromValue, Heap, IntoValue};

/// The items of a list or a vector.
pub(super) fn items(value: Heap<'_>) -> Option<Vec<Heap<'_>>> {
    let of_vector = || Some(value.as_vector()?.slots().to_vec());
    value.as_list().map(|list| list.to_vec()).or_else(of_vector)
}

/// An immutable hash table.
pub(super) fn table<'v>(
    cx: Cx<'v>,
    equivalence: Equivalence,
    entries: Vec<(Heap<'v>, Heap<'v>)>,
) -> Heap<'v> {
    let table = Table::new(cx, equivalence, Retention::Immutable);
    entries.into_iter().fold(table, |table, (key, value)| table.insert(cx, key, value)).value()
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Self> {
        let items = items(value).ok_or_else(|| cx.wrong_type("list?", value))?;
        budget.spend(cx, items.len().saturating_mul(size_of::<T>().max(1)))?;
        items.into_iter().map(|item| T::from_value(cx, item, budget)).collect()
    }
}

fn list<'v>(cx: Cx<'v>, items: impl IntoIterator<Item: IntoValue>) -> Result<Heap<'v>> {
    Ok(cx.list(items.into_iter().map(|item| item.into_value(cx)).collect::<Result<Vec<_>>>()?))
}

impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        list(cx, self)
    }
}

impl<T: IntoValue, const N: usize> IntoValue for [T; N] {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        list(cx, self)
    }
}

impl<T: IntoValue + Clone> IntoValue for &[T] {
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
        list(cx, self.iter().cloned())
    }
}

macro_rules! tuples {
    (() $(($($type:ident $index:tt)*))*) => {$(
        impl<$($type: FromValue),*> FromValue for ($($type,)*) {
            fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Self> {
                let count = [$($index),*].len();
                let items = items(value).filter(|items| items.len() == count);
                let items = items.ok_or_else(|| cx.wrong_type(&format!("a list of {count}"), value))?;
                Ok(($($type::from_value(cx, items[$index], budget)?,)*))
            }
        }

        impl<$($type: IntoValue),*> IntoValue for ($($type,)*) {
            fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
                Ok(cx.list([$(self.$index.into_value(cx)?),*]))
            }
        }
    )*};
}

super::for_each_tuple!(tuples);

macro_rules! maps {
    ($($map:ty where K: ($($key:tt)*) $(, S: ($($hasher:tt)*))?;)*) => {$(
        impl<K: FromValue + $($key)*, V: FromValue $(, S: $($hasher)*)?> FromValue for $map {
            fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Self> {
                let entries = cx.expect::<Table>(value)?.entries();
                budget.spend(cx, entries.len().saturating_mul(size_of::<(K, V)>().max(1)))?;
                let entries = entries.into_iter().map(|entry| {
                    Ok((K::from_value(cx, entry.key, budget)?, V::from_value(cx, entry.value, budget)?))
                });
                entries.collect()
            }
        }

        impl<K: IntoValue, V: IntoValue $(, S: $($hasher)*)?> IntoValue for $map {
            fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>> {
                let entries = self.into_iter().map(|(key, value)| Ok((key.into_value(cx)?, value.into_value(cx)?)));
                Ok(table(cx, Equivalence::Equal, entries.collect::<Result<_>>()?))
            }
        }
    )*};
}

maps! {
    BTreeMap<K, V> where K: (Ord);
    HashMap<K, V, S> where K: (Eq + Hash), S: (BuildHasher + Default);
}

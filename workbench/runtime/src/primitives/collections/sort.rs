//! Sorting by a comparison that is known, and so need not be called.

use std::cmp::Ordering;

use crate::{Cx, FromValue, Str, Sym, Value, Vector, primitives};

primitives! {
    pub static INTERNAL in "#%internal";

    /// Sorts `items` in place by `keys`, if `less` is a built-in order that suits every key,
    /// and says whether it did.
    fn "%sort-directly!"(cx, items: Vector<'v>, keys: Vector<'v>, less: Value<'v>) -> bool {
        let sort = Sort { cx, items, keys };
        let by_text = |a: &Str, b: &Str| a.iter().cmp(b.iter());
        let by_size = |a: &f64, b: &f64| a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let has_order = |key: Value| key.as_float().is_some_and(|x| !x.is_nan());
        let is_ordered = || keys.slots().iter().all(has_order);
        match less.as_primitive().map_or("", |primitive| primitive.name) {
            "<" => sort.by(i64::cmp) || (is_ordered() && sort.by(by_size)),
            ">" => sort.by(|a: &i64, b| b.cmp(a)) || (is_ordered() && sort.by(|a, b| by_size(b, a))),
            "string<?" => sort.by(by_text),
            "string>?" => sort.by(|a, b| by_text(b, a)),
            "char<?" => sort.by(char::cmp),
            "symbol<?" => sort.by(|a: &Sym, b| a.as_str().cmp(b.as_str())),
            _ => false,
        }
    }
}

struct Sort<'v> {
    cx: Cx<'v>,
    items: Vector<'v>,
    keys: Vector<'v>,
}

impl<'v> Sort<'v> {
    /// Sorts, if every key is a `K`.
    fn by<K: FromValue<'v>>(&self, order: impl Fn(&K, &K) -> Ordering) -> bool {
        let pairs = self.keys.slots().iter().zip(self.items.slots().iter());
        let pairs = pairs.map(|(key, item)| Some((K::from_value(key)?, item)));
        let Some(mut pairs) = pairs.collect::<Option<Vec<_>>>() else { return false };
        pairs.sort_by(|a, b| order(&a.0, &b.0));
        for (index, (_, item)) in pairs.into_iter().enumerate() {
            self.items.slots().set(self.cx, index, item);
        }
        true
    }
}

//! Sorting by a comparison that is known, and so need not be called.

use std::cmp::Ordering;

use crate::{Cx, FromValue, Str, Sym, Value, Vector, primitives};

primitives! {
    pub static INTERNAL in "#%internal";

    /// Sorts `items` in place by `keys`, if `less` is a built-in order that suits every key,
    /// and says whether it did.
    fn "%sort-directly!"(cx, items: Vector<'v>, keys: Vector<'v>, less: Value<'v>) -> bool {
        let sort = Sort { cx, items, keys };
        let by_size = |a: &f64, b: &f64| a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let has_order = |key: Value| key.as_float().is_some_and(|x| !x.is_nan());
        let is_ordered = || keys.slots().iter().all(has_order);
        match less.as_primitive().map_or("", |primitive| primitive.name) {
            "<" => sort.by_fixnum(|n| n) || (is_ordered() && sort.by(by_size)),
            ">" => sort.by_fixnum(|n| -n) || (is_ordered() && sort.by(|a, b| by_size(b, a))),
            "string<?" => sort.by(Text::compare),
            "string>?" => sort.by(|a, b| Text::compare(b, a)),
            "char<?" => sort.by(char::cmp),
            "symbol<?" => sort.by(|a: &Sym, b| a.as_str().cmp(b.as_str())),
            _ => false,
        }
    }
}

/// A string, with its first few characters in a word that settles most comparisons.
struct Text<'v>(u64, Str<'v>);

impl<'v> FromValue<'v> for Text<'v> {
    const EXPECTED: &'static str = "string?";

    fn from_value(value: Value<'v>) -> Option<Self> {
        let (text, mut prefix) = (value.as_string()?, [0; 8]);
        for (byte, c) in prefix.iter_mut().zip(text.iter()) {
            *byte = u8::try_from(c).unwrap_or(u8::MAX);
            if *byte == u8::MAX {
                break;
            }
        }
        Some(Text(u64::from_be_bytes(prefix), text))
    }
}

impl Text<'_> {
    fn compare(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0).then_with(|| self.1.iter().cmp(other.1.iter()))
    }
}

struct Sort<'v> {
    cx: Cx<'v>,
    items: Vector<'v>,
    keys: Vector<'v>,
}

impl<'v> Sort<'v> {
    /// Sorts by `rank`, which is its own inverse, if every key is a fixnum.
    fn by_fixnum(&self, rank: impl Fn(i64) -> i64) -> bool {
        if self.keys != self.items {
            return self.by(|&a, &b| rank(a).cmp(&rank(b)));
        }
        let ranks = self.items.slots().iter().map(|item| item.as_fixnum().map(&rank));
        let Some(mut ranks) = ranks.collect::<Option<Vec<_>>>() else { return false };
        // Equal fixnums cannot be told apart, so the faster sort will do.
        ranks.sort_unstable();
        for (index, n) in ranks.into_iter().enumerate() {
            self.items.slots().set(self.cx, index, self.cx.integer(rank(n)));
        }
        true
    }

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

//! Pairs and lists.

use super::layout::{address, tag};
use super::{Slots, Value, Word};
use crate::{Cx, FromValue, IntoValue};

wrapper!(
    /// An immutable pair.
    Pair, as_pair, "pair?", |value| value.has_tag(tag::PAIR)
);

impl<'v> Pair<'v> {
    /// The first half.
    #[inline(always)]
    pub fn car(self) -> Value<'v> {
        // SAFETY: a pair is two values.
        unsafe { Value::from_word(*((self.0.word() - tag::PAIR) as *const Word)) }
    }

    /// The second half.
    #[inline(always)]
    pub fn cdr(self) -> Value<'v> {
        // SAFETY: a pair is two values.
        unsafe { Value::from_word(*((self.0.word() - tag::PAIR + 8) as *const Word)) }
    }

    /// Both halves, for finishing a pair that no program has seen yet.
    #[inline(always)]
    pub fn slots(self) -> Slots<'v> {
        // SAFETY: a pair is two values.
        unsafe { Slots::new(address(self.0.word()), 2) }
    }
}

/// The `car` of each pair in a chain.
#[derive(Clone)]
pub struct Items<'v>(Value<'v>);

impl<'v> Items<'v> {
    /// What has not been walked: at the end of a list, the empty list.
    #[inline]
    pub fn rest(&self) -> Value<'v> {
        self.0
    }
}

impl<'v> Iterator for Items<'v> {
    type Item = Value<'v>;

    #[inline]
    fn next(&mut self) -> Option<Value<'v>> {
        let pair = self.0.as_pair()?;
        self.0 = pair.cdr();
        Some(pair.car())
    }
}

/// A proper list, with its length.
#[derive(Clone, Copy)]
pub struct List<'v>(Value<'v>, usize);

impl<'v> List<'v> {
    /// This as a value of any kind.
    pub fn value(self) -> Value<'v> {
        self.0
    }

    /// The number of items.
    pub fn len(self) -> usize {
        self.1
    }

    /// Whether this is the empty list.
    pub fn is_empty(self) -> bool {
        self.1 == 0
    }

    /// The items in order.
    pub fn iter(self) -> Items<'v> {
        self.0.items()
    }

    /// A copy of the items.
    pub fn to_vec(self) -> Vec<Value<'v>> {
        let mut items = Vec::with_capacity(self.1);
        items.extend(self.iter());
        items
    }
}

impl<'v> FromValue<'v> for List<'v> {
    const EXPECTED: &'static str = "list?";
    fn from_value(value: Value<'v>) -> Option<Self> {
        value.as_list()
    }
}

impl<'v> IntoValue<'v> for List<'v> {
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        self.0
    }
}

impl<'v> From<List<'v>> for Value<'v> {
    fn from(list: List<'v>) -> Self {
        list.0
    }
}

impl<'v> Value<'v> {
    /// The items of the chain of pairs that starts here, however it ends.
    #[inline]
    pub fn items(self) -> Items<'v> {
        Items(self)
    }

    /// This as a [`List`], if it is one. That takes a walk to its end.
    pub fn as_list(self) -> Option<List<'v>> {
        self.distance_to(Value::NULL).map(|len| List(self, len))
    }

    /// How many pairs precede `known` or the empty list, if the chain comes to either.
    #[inline]
    fn distance_to(self, known: Value<'v>) -> Option<usize> {
        let (mut rest, mut len, mut landmark) = (self, 0_usize, Value::FALSE);
        while rest != known && !rest.is_null() {
            // Brent's test for a cycle.
            if rest == landmark {
                return None;
            }
            len += 1;
            if len & (len - 1) == 0 {
                landmark = rest;
            }
            rest = rest.as_pair()?.cdr();
        }
        Some(len)
    }
}

impl<'v> Cx<'v> {
    /// A new pair.
    #[inline(always)]
    pub fn cons(self, car: Value<'v>, cdr: Value<'v>) -> Value<'v> {
        let pair = self.core.heap.allocate_small(2);
        // SAFETY: the two words are ours to fill.
        unsafe {
            *pair.cast() = [car.word(), cdr.word()];
            Value::from_word(pair as Word | tag::PAIR)
        }
    }

    /// A new list.
    pub fn list(self, items: impl IntoIterator<Item = Value<'v>>) -> Value<'v> {
        self.list_onto(items, Value::NULL)
    }

    /// New pairs for `items`, ending in `tail`.
    pub fn list_onto(
        self,
        items: impl IntoIterator<Item = Value<'v>>,
        tail: Value<'v>,
    ) -> Value<'v> {
        let mut head = tail.word();
        let mut hole = &raw mut head;
        for item in items {
            let pair = self.cons(item, tail).word();
            // SAFETY: `hole` is `head` or the `cdr` of a pair made here, which is too new to
            // need the write barrier.
            unsafe {
                *hole = pair;
                hole = address(pair).add(1);
            }
        }
        // SAFETY: `head` is `tail` or a pair made here.
        unsafe { Value::from_word(head) }
    }

    /// Whether `value` is a proper list. The last list found is remembered, so that asking at
    /// each step of a walk down a list, or of building one, takes constant time.
    pub fn is_list(self, value: Value<'v>) -> bool {
        let Some(pair) = value.as_pair() else { return value.is_null() };
        let cache = &self.core.heap.known_list;
        // SAFETY: each collection resets the cache.
        let known = unsafe { Value::from_word(cache.get()) };
        let is_tail = known.as_pair().is_some_and(|known| known.cdr() == value);
        if is_tail || value == known {
            cache.set(value.word());
            return true;
        }
        let distance = pair.cdr().distance_to(if known.is_false() { Value::NULL } else { known });
        // A short list is quick to check again, and must not displace a long one.
        if distance.is_some_and(|distance| distance > 8 || pair.cdr() == known) {
            cache.set(value.word());
        }
        distance.is_some()
    }
}

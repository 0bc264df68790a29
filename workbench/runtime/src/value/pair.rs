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
    #[inline]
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
    #[inline]
    pub fn as_list(self) -> Option<List<'v>> {
        let mut len = 0;
        let walk = self.search(|_| {
            len += 1;
            false
        });
        matches!(walk, Walk::End).then_some(List(self, len))
    }

    /// Goes along the chain of pairs that starts here until one passes `test`.
    #[inline(always)]
    pub(crate) fn search(self, mut test: impl FnMut(Pair<'v>) -> bool) -> Walk<'v> {
        // Brent's test for a cycle: the landmark moves on after each power of two steps.
        let (mut rest, mut steps, mut landmark) = (self, 0_usize, Value::FALSE);
        while let Some(pair) = rest.as_pair() {
            if rest == landmark {
                break;
            }
            if test(pair) {
                return Walk::Found(pair);
            }
            steps += 1;
            if steps & (steps - 1) == 0 {
                landmark = rest;
            }
            rest = pair.cdr();
        }
        if rest.is_null() { Walk::End } else { Walk::Improper }
    }
}

/// How a search along a chain of pairs ends.
pub(crate) enum Walk<'v> {
    Found(Pair<'v>),
    End,
    /// At something other than the empty list, or in a cycle.
    Improper,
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

    /// Puts a new pair after `last`, which no program has seen yet.
    #[inline(always)]
    pub(crate) fn extend(self, last: Pair<'v>, car: Value<'v>, cdr: Value<'v>) -> Pair<'v> {
        let pair = self.cons(car, cdr);
        last.slots().set(self, 1, pair);
        Pair(pair)
    }

    /// A new list.
    #[inline]
    pub fn list(self, items: impl IntoIterator<Item = Value<'v>>) -> Value<'v> {
        self.list_onto(items, Value::NULL)
    }

    /// New pairs for `items`, ending in `tail`.
    #[inline]
    pub fn list_onto(
        self,
        items: impl IntoIterator<Item = Value<'v>>,
        tail: Value<'v>,
    ) -> Value<'v> {
        let items = items.into_iter();
        if self.refuses(items.size_hint().0, 2 * size_of::<Word>()) {
            return tail;
        }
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
}

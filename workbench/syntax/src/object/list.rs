//! Lists of syntax, which share their tails.
//!
//! A list is a run of items, perhaps linked to another list that continues it. A macro that
//! rewrites `(m first rest ...)` to `(m rest ...)` therefore takes constant time.

use std::rc::Rc;

use super::{Body, Header, Pending, Syntax};
use crate::deep::{is_stack_short, on_more_stack};

#[derive(Clone)]
pub(super) struct List {
    children: Children,
    /// How many of `children` precede this list.
    start: u32,
    /// The number of items, through every link.
    len: u32,
    link: Link,
    pub proper: bool,
}

/// What the last of a list's children is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Item,
    /// The syntax after a dot, which may be a list.
    Dotted,
    /// A list that only lends its items.
    Shared,
}

#[derive(Clone)]
pub(super) struct Children(pub Rc<[Syntax]>);

/// What an item counts for toward the heap: a reference, and a share in a node.
const ITEM_BYTES: usize = 64;

/// How many items this thread's lists and vectors hold. The growth of this during a macro step
/// is the size of that step, however deep in its result the growth lies.
#[inline]
pub fn items_held() -> usize {
    wb_limits::held() / ITEM_BYTES
}

impl Children {
    #[inline]
    pub fn new(items: Rc<[Syntax]>) -> Children {
        wb_limits::hold(items.len() * ITEM_BYTES);
        Children(items)
    }
}

impl Drop for Children {
    #[inline]
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 && !self.0.is_empty() {
            wb_limits::release(self.0.len() * ITEM_BYTES);
            if is_stack_short() {
                let items = std::mem::take(&mut self.0);
                on_more_stack(|| drop(items));
            }
        }
    }
}

impl List {
    /// Its leading items, and then any list that continues them.
    #[inline]
    pub fn own_children(&self) -> &[Syntax] {
        &self.children.0[self.start as usize..]
    }

    #[inline]
    fn split(&self) -> (&[Syntax], Option<&Syntax>) {
        let own = self.own_children();
        match own.split_last() {
            Some((next, own)) if self.link != Link::Item => (own, Some(next)),
            _ => (own, None),
        }
    }
}

/// What follows the leading items of a list that is being built.
pub enum Tail<'a> {
    /// The syntax after a dot. If it is a list, its items continue the new one.
    Dotted(Syntax),
    /// The items of a proper list, less this many at its start.
    Rest(&'a Syntax, usize),
}

impl Syntax {
    /// A proper list, with no place and no scopes of its own.
    #[inline]
    pub fn list(items: impl IntoIterator<Item = Syntax>) -> Syntax {
        let children = Children::new(items.into_iter().collect());
        let len = children.0.len() as u32;
        let list = List { children, start: 0, len, link: Link::Item, proper: true };
        Syntax::new(Header::default(), Body::List(list))
    }

    /// A list of `items` followed by `tail`, which is not copied.
    pub fn list_onto(items: impl IntoIterator<Item = Syntax>, tail: Tail<'_>) -> Syntax {
        /// Copying this many items costs less than a node to share them.
        const FEW: usize = 6;
        let items = items.into_iter();
        match tail {
            Tail::Dotted(tail) => Syntax::linked(items.chain([tail]).collect(), true),
            Tail::Rest(list, skip) if list.len() <= skip + FEW => {
                let mut rest = list.items().skip(skip);
                // A mapped range tells `collect` its exact length, which saves an allocation.
                Syntax::list(items.chain((skip..list.len()).map(|_| rest.next().expect("counted"))))
            }
            Tail::Rest(list, skip) => {
                Syntax::linked(items.chain([list.suffix(skip).0]).collect(), false)
            }
        }
    }

    /// A list whose last child continues it.
    pub(super) fn linked(children: Rc<[Syntax]>, dotted: bool) -> Syntax {
        let (next, own) = children.split_last().expect("a linked list has a tail");
        if own.is_empty() && dotted {
            return next.clone();
        }
        let (more, proper) = next.as_list().map_or((0, false), |list| (list.len, list.proper));
        let (len, link) =
            (own.len() as u32 + more, if dotted { Link::Dotted } else { Link::Shared });
        let list = List { children: Children::new(children), start: 0, len, link, proper };
        Syntax::new(Header::default(), Body::List(list))
    }

    #[inline]
    fn as_list(&self) -> Option<&List> {
        match &self.node.body {
            Body::List(list) => Some(list),
            _ => None,
        }
    }

    /// Whether this is a proper list, perhaps empty.
    #[inline]
    pub fn is_list(&self) -> bool {
        self.as_list().is_some_and(|list| list.proper)
    }

    /// Whether this is a proper or dotted list with at least one item.
    #[inline]
    pub fn is_pair(&self) -> bool {
        self.as_list().is_some_and(|list| list.len > 0)
    }

    /// Whether this is `()`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.as_list().is_some_and(|list| list.len == 0)
    }

    /// The number of [`Syntax::items`].
    #[inline]
    pub fn len(&self) -> usize {
        match &self.node.body {
            Body::Atom(_) => 0,
            Body::List(list) => list.len as usize,
            Body::Aggregate(_, children) => children.0.len(),
        }
    }

    /// What a compound datum holds, less any dotted tail. An atom has no items.
    #[inline]
    pub fn items(&self) -> Items<'_> {
        let (own, next) = match &self.node.body {
            Body::Atom(_) => (&[][..], None),
            Body::List(list) => list.split(),
            Body::Aggregate(_, children) => (&children.0[..], None),
        };
        Items { own, next, pending: self.pending, len: self.len() }
    }

    /// The item at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Syntax> {
        self.items().nth(index)
    }

    /// The first item of a proper or dotted list.
    #[inline]
    pub fn head(&self) -> Option<Syntax> {
        if self.is_pair() { self.items().next() } else { None }
    }

    /// The items of a proper list that has exactly `N`.
    #[inline]
    pub fn array<const N: usize>(&self) -> Option<[Syntax; N]> {
        let mut items = self.items();
        (self.is_list() && items.len == N)
            .then(|| std::array::from_fn(|_| items.next().expect("counted")))
    }

    /// Whether any item is a keyword.
    #[inline]
    pub fn has_keyword(&self) -> bool {
        match self.as_list().map(List::split) {
            Some((own, None)) => own.iter().any(|item| item.keyword().is_some()),
            _ => self.ignoring_scopes().items().any(|item| item.keyword().is_some()),
        }
    }

    /// What follows the dot, if this is a list that does not end in `()`.
    pub fn dotted_tail(&self) -> Option<Syntax> {
        self.as_list().is_some_and(|list| !list.proper).then(|| self.skip(self.len()))
    }

    /// The syntax after a dot, even if it is a list, and how many items precede it.
    pub fn written_tail(&self) -> Option<(usize, Syntax)> {
        let mut list = self.as_list()?;
        let mut count = list.split().0.len();
        while list.link == Link::Shared {
            list = list.split().1?.as_list()?;
            count += list.split().0.len();
        }
        (list.link == Link::Dotted).then(|| (count, self.skip(count)))
    }

    /// What remains of a list after `count` items, as `(_ _ . rest)` would match it.
    ///
    /// # Panics
    /// If there are fewer items.
    pub fn skip(&self, count: usize) -> Syntax {
        match self.suffix(count) {
            (rest, None) => rest,
            (rest, Some(owner)) => {
                Syntax::linked(Rc::new([rest]), false).in_context_of(&owner).at(owner.span())
            }
        }
    }

    /// What remains after `count` items. If those items are lent, also the list that borrows
    /// them, whose context the result lacks.
    fn suffix(&self, mut count: usize) -> (Syntax, Option<Syntax>) {
        assert!(count <= self.len(), "skipping past the end of a list");
        let (mut rest, mut owner) = (self.clone(), None);
        while let Some(list) = rest.as_list().filter(|_| count > 0) {
            match list.split() {
                (own, Some(next)) if count >= own.len() => {
                    count -= own.len();
                    let (next, lent) = (next.changed(rest.pending), list.link == Link::Shared);
                    let passed = std::mem::replace(&mut rest, next);
                    owner = if lent { owner.or(Some(passed)) } else { None };
                }
                _ => {
                    let (start, len) = (list.start + count as u32, list.len - count as u32);
                    let Header { span, scopes, shift, .. } = rest.node.header;
                    let header = Header { span, scopes, shift, ..Header::default() };
                    let node = Syntax::new(header, Body::List(List { start, len, ..list.clone() }));
                    return (Syntax { pending: rest.pending, ..node }, owner);
                }
            }
        }
        (rest, owner)
    }
}

/// The items of a compound datum, in order.
#[derive(Clone)]
pub struct Items<'a> {
    own: &'a [Syntax],
    next: Option<&'a Syntax>,
    pending: Pending,
    len: usize,
}

impl Items<'_> {
    /// Follows links until item number `index` is among `own`, and gives its number there.
    #[cold]
    fn follow(&mut self, mut index: usize) -> Option<usize> {
        while index >= self.own.len() {
            index -= self.own.len();
            let next = self.next?;
            (self.own, self.next) = next.as_list()?.split();
            self.pending = next.pending.then(self.pending);
        }
        Some(index)
    }
}

impl Iterator for Items<'_> {
    type Item = Syntax;

    #[inline]
    fn next(&mut self) -> Option<Syntax> {
        self.nth(0)
    }

    #[inline]
    fn nth(&mut self, mut index: usize) -> Option<Syntax> {
        if index >= self.len {
            self.len = 0;
            return None;
        }
        self.len -= index + 1;
        if index >= self.own.len() {
            index = self.follow(index)?;
        }
        let item = self.own[index].changed(self.pending);
        self.own = &self.own[index + 1..];
        Some(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len, Some(self.len))
    }
}

impl ExactSizeIterator for Items<'_> {}

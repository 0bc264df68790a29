//! A mutable table: buckets of chains, threaded through one vector of entries.
//!
//! An entry is three slots: its key, its value, and a fixnum with its code and a link to the
//! next entry. The collector sees only the slots that were written since it last ran.
//!
//! An entry never moves, so its index is a position for iteration. One that is removed keeps
//! its link until it is reused, so a loop may remove entries as it goes.

use std::cell::Cell;

use super::{Entry, Header, Retention};
use crate::value::layout::Kind;
use crate::{Cx, Handle, Slots, Value};

const MIN_BUCKETS: usize = 8;
const CODE_BITS: u32 = 30;

// The slots of a table.
const BUCKETS: usize = 0;
const ENTRIES: usize = 1;

/// One more than the index of an entry, or zero for none.
type Link = usize;

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    live: u32,
    /// The entries that have ever been used.
    used: u32,
    /// A link to the first unused entry below `used`. The value of each links to the next.
    free: u32,
    /// No bucket before this one has an entry.
    lowest: u32,
    /// The number of the collection after which a weak table last dropped its dead entries.
    swept: u32,
    /// Whether the keys have crowded into so few buckets that their order was given up.
    is_scrambled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Chains<'v>(pub Handle<'v, Header>);

/// The slots of an empty table.
pub(super) fn empty(cx: Cx<'_>) -> [Value<'_>; 2] {
    [cx.array(MIN_BUCKETS, [0_i64]).value(), cx.vector(&[]).value()]
}

/// Folds the high bits of a code into the low ones, which choose its bucket.
#[inline]
pub(super) fn spread(hash: i64) -> u64 {
    let folded = [32, 16, 8].into_iter().fold(hash, |code, shift| code ^ (code >> shift));
    // With no low bits, as in a round float, each folded byte would be the same.
    let is_round = hash.trailing_zeros() >= 24;
    let extra =
        if is_round { (hash as u64 >> 24).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 46 } else { 0 };
    (folded as u64 ^ extra << 12) & ((1 << CODE_BITS) - 1)
}

impl<'v> Chains<'v> {
    #[inline]
    fn buckets(self) -> &'v [Cell<i64>] {
        let buckets = self.0.slots().at(BUCKETS).as_fxvector();
        buckets.and_then(|it| it.cells()).expect("a table has buckets")
    }

    #[inline]
    fn bucket_index(self, hash: u64) -> usize {
        let scrambled = || hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let hash = if self.0.counts.get().is_scrambled { scrambled() } else { hash };
        hash as usize & (self.buckets().len() - 1)
    }

    #[inline]
    fn bucket(self, hash: u64) -> &'v Cell<i64> {
        &self.buckets()[self.bucket_index(hash)]
    }

    #[inline]
    fn slots(self) -> Slots<'v> {
        self.0.slots().at(ENTRIES).as_vector().expect("a table has entries").slots()
    }

    #[inline]
    fn is_weak(self) -> bool {
        self.0.retention != Retention::Strong
    }

    #[inline]
    fn count(self, change: impl FnOnce(&mut Counts)) {
        let mut counts = self.0.counts.get();
        change(&mut counts);
        self.0.counts.set(counts);
    }

    /// The code and the link of an entry.
    #[inline]
    fn tag(slots: Slots<'v>, index: usize) -> (u64, Link) {
        let tag = slots.at(3 * index + 2).as_index().unwrap_or(0);
        ((tag & ((1 << CODE_BITS) - 1)) as u64, tag >> CODE_BITS)
    }

    #[inline]
    fn set_tag(self, cx: Cx<'v>, index: usize, hash: u64, next: Link) {
        self.slots().set(cx, 3 * index + 2, Value::index(next << CODE_BITS | hash as usize));
    }

    /// The entry at `index`, unless it is unused or its key has been collected.
    #[inline(always)]
    pub fn entry(self, index: usize) -> Option<Entry<'v>> {
        let slots = self.slots();
        let held = slots.get(index.checked_mul(3)?).filter(|&key| key != Value::VACANT)?;
        let key = if self.is_weak() { held.as_weak_box()?.get()? } else { held };
        Some(Entry { key, value: slots.at(3 * index + 1), hash: Self::tag(slots, index).0, index })
    }

    /// The indices along a chain.
    #[inline]
    fn chain(self, mut link: Link) -> impl Iterator<Item = usize> {
        let slots = self.slots();
        std::iter::from_fn(move || {
            let index = link.checked_sub(1)?;
            link = Self::tag(slots, index).1;
            Some(index)
        })
    }

    fn indices_from(self, bucket: usize) -> impl Iterator<Item = usize> {
        let heads = self.buckets()[bucket..].iter().map(|head| head.get() as Link);
        heads.filter(|&head| head != 0).flat_map(move |head| self.chain(head))
    }

    pub fn entries(self) -> impl Iterator<Item = Entry<'v>> {
        self.indices_from(0).filter_map(move |index| self.entry(index))
    }

    #[inline(always)]
    pub fn find(self, hash: u64, mut test: impl FnMut(Value<'v>) -> bool) -> Option<Entry<'v>> {
        let slots = self.slots();
        let mut link = self.bucket(hash).get() as Link;
        while let Some(index) = link.checked_sub(1) {
            let (other, next) = Self::tag(slots, index);
            if other == hash
                && let Some(entry) = self.entry(index)
                && test(entry.key)
            {
                return Some(entry);
            }
            link = next;
        }
        None
    }

    pub fn len(self, cx: Cx<'v>) -> usize {
        let collections = cx.core.heap.collections.get();
        if self.is_weak() && self.0.counts.get().swept != collections {
            self.count(|counts| counts.swept = collections);
            let dead = self.indices_from(0).filter(|&index| self.entry(index).is_none());
            dead.collect::<Vec<_>>().into_iter().for_each(|index| self.remove(cx, index));
        }
        self.0.counts.get().live as usize
    }

    #[inline]
    pub fn replace(self, cx: Cx<'v>, index: usize, value: Value<'v>) {
        self.slots().set(cx, 3 * index + 1, value);
    }

    pub fn add(self, cx: Cx<'v>, hash: u64, key: Value<'v>, value: Value<'v>) {
        let index = self.claim(cx);
        let key = if self.is_weak() { cx.weak_box(key).value() } else { key };
        self.slots().set(cx, 3 * index, key);
        self.replace(cx, index, value);
        self.link(cx, index, hash);
        self.count(|counts| counts.live += 1);
        let (live, buckets) = (self.0.counts.get().live as usize, self.buckets().len());
        if live > buckets || (live < buckets / 8 && buckets > MIN_BUCKETS) {
            self.rebucket(cx, live.next_power_of_two().max(MIN_BUCKETS));
        }
    }

    /// Puts an entry at the head of its chain.
    #[inline]
    fn link(self, cx: Cx<'v>, index: usize, hash: u64) {
        let next = self.bucket(hash).replace(index as i64 + 1);
        self.set_tag(cx, index, hash, next as Link);
        let bucket = self.bucket_index(hash);
        self.count(|counts| counts.lowest = counts.lowest.min(bucket as u32));
    }

    /// The index of an unused entry.
    fn claim(self, cx: Cx<'v>) -> usize {
        let (Counts { used, free, .. }, old) = (self.0.counts.get(), self.slots());
        if let Some(index) = (free as Link).checked_sub(1) {
            self.count(|counts| counts.free = old.at(3 * index + 1).as_index().unwrap_or(0) as u32);
            return index;
        }
        if 3 * used as usize == old.len() {
            let slot = |index| old.get(index).unwrap_or(Value::VACANT);
            let grown = cx.object(Kind::Vector, (2 * old.len()).max(3 * 4), slot);
            self.0.slots().set(cx, ENTRIES, grown);
            // Growth pays for the search that frees the entries of collected keys.
            self.len(cx);
        }
        self.count(|counts| counts.used += 1);
        used as usize
    }

    fn rebucket(self, cx: Cx<'v>, count: usize) {
        let (old, slots) = (self.buckets(), self.slots());
        self.0.slots().set(cx, BUCKETS, cx.array(count, [0_i64]).value());
        let is_crowded = self.is_crowded(old);
        self.count(|counts| {
            (counts.lowest, counts.is_scrambled) = (0, counts.is_scrambled || is_crowded)
        });
        for index in old.iter().flat_map(|head| self.chain(head.get() as Link)) {
            self.link(cx, index, Self::tag(slots, index).0);
        }
    }

    /// Whether a search among these buckets would be long, on average.
    fn is_crowded(self, buckets: &[Cell<i64>]) -> bool {
        const LONG: usize = 12;
        let lengths = buckets.iter().map(|head| self.chain(head.get() as Link).count());
        lengths.map(|len| len * len).sum::<usize>() > LONG * self.0.counts.get().live as usize
    }

    pub fn remove(self, cx: Cx<'v>, index: usize) {
        let slots = self.slots();
        let (hash, next) = Self::tag(slots, index);
        let bucket = self.bucket(hash);
        match self.chain(bucket.get() as Link).take_while(|&other| other != index).last() {
            Some(previous) => self.set_tag(cx, previous, Self::tag(slots, previous).0, next),
            None => bucket.set(next as i64),
        }
        slots.set(cx, 3 * index, Value::VACANT);
        self.replace(cx, index, Value::index(self.0.counts.get().free as Link));
        self.count(|counts| (counts.free, counts.live) = (index as u32 + 1, counts.live - 1));
    }

    pub fn clear(self, cx: Cx<'v>) {
        for (index, slot) in empty(cx).into_iter().enumerate() {
            self.0.slots().set(cx, index, slot);
        }
        self.0.counts.take();
    }

    pub fn copy(self, cx: Cx<'v>) -> Handle<'v, Header> {
        let (buckets, slots) = (self.buckets(), self.slots());
        let buckets = cx.array(buckets.len(), buckets.iter().map(Cell::get));
        let entries = cx.object(Kind::Vector, slots.len(), |index| slots.at(index));
        let header = Header { counts: self.0.counts.clone(), ..*self.0.data() };
        cx.native(header, &[buckets.value(), entries])
    }

    pub fn index_after(self, index: Option<usize>) -> Option<usize> {
        let is_live = |&index: &usize| self.entry(index).is_some();
        let Some(index) = index else {
            let first = self.indices_from(self.0.counts.get().lowest as usize).find(is_live)?;
            let bucket = self.bucket_index(Self::tag(self.slots(), first).0);
            self.count(|counts| counts.lowest = bucket as u32);
            return Some(first);
        };
        if index >= self.0.counts.get().used as usize {
            return None;
        }
        let (hash, next) = Self::tag(self.slots(), index);
        let in_later_bucket = || self.indices_from(self.bucket_index(hash) + 1).find(is_live);
        self.chain(next).find(is_live).or_else(in_later_bucket)
    }
}

//! Vectors with typed indices.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A vector that hands out an [`Id`] or a [`Run`] for what is added to it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<T>(Vec<T>);

/// The place of one item in a [`Table`].
#[derive(Serialize, Deserialize)]
pub struct Id<T>(u32, PhantomData<fn() -> T>);

/// The place of consecutive items in a [`Table`].
#[derive(Serialize, Deserialize)]
pub struct Run<T>(u32, u32, PhantomData<fn() -> T>);

impl<T> Table<T> {
    /// Adds one item.
    #[inline]
    pub fn push(&mut self, item: T) -> Id<T> {
        self.0.push(item);
        Id(self.0.len() as u32 - 1, PhantomData)
    }

    /// Adds consecutive items.
    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Run<T> {
        self.append(|table| table.extend(items))
    }

    /// Makes room for `count` more items.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        self.0.reserve(count);
    }

    /// The items that have been added since there were `start`.
    pub fn since(&self, start: usize) -> Run<T> {
        Run(start as u32, self.0.len() as u32, PhantomData)
    }

    /// Adds the items that `fill` pushes.
    #[inline]
    pub fn append(&mut self, fill: impl FnOnce(&mut Vec<T>)) -> Run<T> {
        let start = self.0.len() as u32;
        fill(&mut self.0);
        Run(start, self.0.len() as u32, PhantomData)
    }
}

impl<T> Id<T> {
    /// How many items precede this one.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl<T> Run<T> {
    /// The place of each item.
    #[inline]
    pub fn ids(self) -> impl ExactSizeIterator<Item = Id<T>> + DoubleEndedIterator + Clone {
        (self.0..self.1).map(|index| Id(index, PhantomData))
    }

    /// The place of the item that has `index` others before it in the run.
    #[inline]
    pub fn get(self, index: usize) -> Option<Id<T>> {
        (index < self.len()).then(|| Id(self.0 + index as u32, PhantomData))
    }

    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        (self.1 - self.0) as usize
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table(Vec::new())
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Table<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Table<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<T> Index<Run<T>> for Table<T> {
    type Output = [T];
    #[inline]
    fn index(&self, run: Run<T>) -> &[T] {
        &self.0[run.0 as usize..run.1 as usize]
    }
}

// Deriving the rest would ask the same of `T`.

impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Id<T> {}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

impl<T> Copy for Run<T> {}
impl<T> Clone for Run<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> fmt::Debug for Run<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}..{}", self.0, self.1)
    }
}

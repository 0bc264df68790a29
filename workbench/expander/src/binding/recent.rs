//! Remembers recent module-level look-ups.
//!
//! Nearly every identifier has a set of scopes that no other had, but few names are bound at
//! module level with any scope other than a module's. For the rest, the identifier's module
//! scopes alone decide the answer, and those repeat.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use wb_syntax::{ScopeSet, Symbol};

use super::Global;
use crate::Phase;

/// A name, the module scopes that it has, and the phase.
pub(super) type Question = (Symbol, ScopeSet, Phase);

#[derive(Default)]
pub(crate) struct Recent {
    /// Each question with the generation that asked it, and its answer.
    slots: Vec<Option<(Question, u32, Option<Global>)>>,
    generation: u32,
}

impl Recent {
    const SLOTS: usize = 512;

    #[inline]
    fn slot(question: Question) -> usize {
        FxBuildHasher.hash_one(question) as usize % Recent::SLOTS
    }

    #[inline]
    pub(super) fn get(&self, question: Question) -> Option<Option<Global>> {
        let (asked, generation, answer) = self.slots.get(Recent::slot(question))?.as_ref()?;
        (*asked == question && *generation == self.generation).then_some(*answer)
    }

    pub(super) fn put(&mut self, question: Question, answer: Option<Global>) {
        self.slots.resize(Recent::SLOTS, None);
        self.slots[Recent::slot(question)] = Some((question, self.generation, answer));
    }

    /// A number that changes whenever a namespace does.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Must follow every change to a namespace.
    pub fn forget(&mut self) {
        self.generation += 1;
    }
}

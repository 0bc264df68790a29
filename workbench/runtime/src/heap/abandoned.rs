//! Frees the values of module-level variables that nothing can read any more.
//!
//! A variable is a root for as long as it has an [owner](crate::Cx::set_owner). After that, a
//! major collection keeps its value only if it reaches a unit that is linked to it. That value
//! may hold closures of other units, so the search goes round until it finds no more.

use rustc_hash::FxHashMap;

use super::major::Survey;
use crate::code::Loaded;
use crate::context::Core;
use crate::value::Word;
use crate::value::layout::{is_pointer, marker};
use crate::{Link, Slot, Value};

/// What one major collection has yet to decide.
#[derive(Default)]
pub(super) struct Abandoned {
    /// Where each variable that has no owner keeps its value.
    variables: FxHashMap<Slot, *mut Word>,
    /// Each unit that is linked to some of those.
    units: Vec<(Word, Vec<Slot>)>,
}

impl Abandoned {
    /// # Safety
    /// The nursery must be empty, and no old object may have moved yet in this collection.
    pub unsafe fn find(core: &Core) -> Abandoned {
        let mut variables = FxHashMap::default();
        core.globals.for_each(|global| {
            if is_pointer(global.word.get()) && global.is_abandoned() {
                variables.insert(global.slot, global.word.as_ptr());
            }
        });
        if variables.is_empty() {
            return Abandoned::default();
        }
        let among_them = |link: &Link| match link {
            Link::Slot(slot) if variables.contains_key(slot) => Some(*slot),
            _ => None,
        };
        let natives = core.heap.old_natives.borrow();
        let units = natives.iter().filter_map(|&object| {
            // SAFETY: a listed object has not been dropped, and is still in place.
            let unit = unsafe { Value::from_word(object) }.downcast::<Loaded>()?;
            let slots: Vec<_> = unit.links.iter().filter_map(among_them).collect();
            (!slots.is_empty()).then_some((object, slots))
        });
        Abandoned { units: units.collect(), variables }
    }

    pub fn includes(&self, slot: Slot) -> bool {
        self.variables.contains_key(&slot)
    }

    /// Marks the variables that live code is linked to, and undefines the rest.
    ///
    /// # Safety
    /// `survey` must have marked all that its other roots reach, and none of these variables.
    pub unsafe fn settle(mut self, survey: &mut Survey) {
        // SAFETY: the units and the variables hold values from before the collection, and a
        // variable leaves the table as it is visited. A global never moves.
        unsafe {
            loop {
                let is_alive = |unit: &mut (Word, _)| survey.is_alive(unit.0);
                let reached: Vec<_> = self.units.extract_if(.., is_alive).collect();
                if reached.is_empty() {
                    break;
                }
                let slots = reached.iter().flat_map(|unit| &unit.1);
                let mut pending = Vec::new();
                for variable in slots.filter_map(|slot| self.variables.remove(slot)) {
                    survey.reach(*variable, &mut pending);
                }
                survey.mark_all(pending);
            }
            self.variables.values().for_each(|&variable| *variable = marker::UNDEFINED);
        }
    }
}

//! Module-level variables.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use wb_datum::Symbol;

use crate::tier::Assumption;
use crate::value::Word;
use crate::value::layout::marker;
use crate::{Cx, Value};

const CHUNK: usize = 256;

/// Names a module-level variable of one machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    /// How many slots were made before this one.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A variable. Bytecode holds its address, which never changes.
pub struct Global {
    owner: OnceCell<Weak<()>>,
    is_known_abandoned: Cell<bool>,
    /// Its value, or a marker while it has none.
    pub(crate) word: Cell<Word>,
    pub(crate) name: Cell<Option<Symbol>>,
    /// Whether it belongs to a namespace of `eval`, as its errors say.
    pub(crate) is_top_level: Cell<bool>,
    /// That it keeps the first value that it was given.
    pub(crate) constancy: Assumption,
    pub(crate) slot: Slot,
}

impl Global {
    /// Gives it a value, or a marker.
    #[inline]
    pub(crate) fn set(&self, cx: Cx<'_>, value: Value<'_>) {
        if !marker::is_marker(self.word.get()) {
            self.constancy.refute(cx);
        }
        // SAFETY: a full collection traces every global, and this one is never freed.
        unsafe { cx.core.heap.write(self.word.as_ptr(), value.word()) }
    }
}

#[derive(Default)]
pub(crate) struct Globals {
    chunks: RefCell<Vec<Rc<[Global]>>>,
    count: Cell<usize>,
}

impl Global {
    /// Whether it had an owner, which has gone.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.owner.get().is_some_and(|owner| owner.strong_count() == 0)
    }

    /// Whether it has been abandoned since this was last asked.
    pub(crate) fn is_newly_abandoned(&self) -> bool {
        self.is_abandoned() && !self.is_known_abandoned.replace(true)
    }
}

impl Globals {
    pub fn for_each(&self, visit: impl FnMut(&Global)) {
        self.chunks.borrow().iter().flat_map(|chunk| chunk.iter()).for_each(visit);
    }
}

impl<'v> Cx<'v> {
    /// A new variable, which is undefined. Its name is for error messages.
    pub fn new_slot(self, name: Symbol) -> Slot {
        let globals = &self.core.globals;
        let index = globals.count.replace(globals.count.get() + 1);
        if index.is_multiple_of(CHUNK) {
            let chunk = (index..index + CHUNK).map(|index| Global {
                owner: OnceCell::new(),
                is_known_abandoned: Cell::new(false),
                word: Cell::new(marker::UNDEFINED),
                name: Cell::new(None),
                is_top_level: Cell::new(false),
                constancy: Assumption::default(),
                slot: Slot(index as u32),
            });
            globals.chunks.borrow_mut().push(chunk.collect());
        }
        let global = self.global(Slot(index as u32));
        global.name.set(Some(name));
        global.slot
    }

    /// Lets `slot` lose its value once `owner` has been dropped and no live code is linked to it.
    pub fn set_owner(self, slot: Slot, owner: &Rc<()>) {
        self.global(slot).owner.get_or_init(|| Rc::downgrade(owner));
    }

    /// Notes that `slot` belongs to a namespace of `eval`.
    pub fn mark_top_level(self, slot: Slot) {
        self.global(slot).is_top_level.set(true);
    }

    /// Makes the next read of `slot` stop with [`Outcome::Initialise`](crate::Outcome).
    pub fn make_lazy(self, slot: Slot) {
        self.global(slot).set(self, Value::marker(marker::LAZY));
    }

    /// Whether `slot` is lazy and has not been read.
    pub fn is_lazy(self, slot: Slot) -> bool {
        self.global(slot).word.get() == marker::LAZY
    }

    /// Takes away the value of `slot`.
    pub fn undefine(self, slot: Slot) {
        self.global(slot).set(self, Value::marker(marker::UNDEFINED));
    }

    /// The value of `slot`, if it has one.
    pub fn slot_value(self, slot: Slot) -> Option<Value<'v>> {
        let word = self.global(slot).word.get();
        // SAFETY: the collector updates every global.
        (!marker::is_marker(word)).then(|| unsafe { Value::from_word(word) })
    }

    /// Gives `slot` a value.
    pub fn define(self, slot: Slot, value: Value<'v>) {
        self.global(slot).set(self, value);
    }

    pub(crate) fn global(self, slot: Slot) -> &'v Global {
        let chunks = self.core.globals.chunks.borrow();
        let global: *const Global = &chunks[slot.index() / CHUNK][slot.index() % CHUNK];
        // SAFETY: a chunk neither moves nor goes before the core does.
        unsafe { &*global }
    }
}

//! The capability to look at and make values.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::rc::Rc;

use wb_limits::{Governor, Limits};

use crate::code::Globals;
use crate::define::Request;
use crate::heap::Heap;
use crate::machine::Stack;
use crate::machine::tier::Tier;
use crate::machine::trace::TailCalls;
use crate::value::{Brand, SymbolTable, Word};
use crate::{Root, Value};

/// Access to one machine for a stretch `'v` in which nothing is collected.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Cx<'v> {
    pub(crate) core: &'v Core,
    brand: Brand<'v>,
}

/// All that a machine owns.
#[derive(Default)]
pub(crate) struct Core {
    pub heap: Heap,
    pub stack: Stack,
    pub governor: Rc<Governor>,
    pub tier: Tier,
    /// The innermost entry of the dynamic chain.
    pub entries: Entries,
    pub tail_calls: TailCalls,
    pub globals: Globals,
    pub symbols: SymbolTable,
    /// Each [`Constant`](crate::Constant) that has been built, by its number.
    pub constants: RefCell<Vec<Option<Root>>>,
    /// What the running primitive wants done next, with its operands in `values`.
    pub request: Cell<Request>,
    /// Multiple values or arguments on their way.
    pub values: RefCell<Vec<Word>>,
    /// Whether a port may hold output that [`flush_all`](crate::port::flush_all) would send.
    pub has_output: Cell<bool>,
    states: RefCell<Vec<Rc<dyn Any>>>,
}

impl Core {
    pub fn new(limits: Limits) -> Core {
        let mut core = Core { stack: Stack::new(limits.stack), ..Core::default() };
        let signals = core.heap.signals.clone();
        core.governor = Rc::new(Governor::new(limits, move || signals.interrupt()));
        core
    }
}

pub(crate) struct Entries(pub Cell<Word>);

impl Default for Entries {
    fn default() -> Entries {
        Entries(Cell::new(Value::FALSE.word()))
    }
}

impl<'v> Cx<'v> {
    #[inline(always)]
    pub(crate) fn new(core: &'v Core) -> Cx<'v> {
        Cx { core, brand: PhantomData }
    }

    /// This machine's one `T`, made when it is first asked for.
    pub fn state<T: Any + Default>(self) -> &'v T {
        self.state_or(T::default)
    }

    /// This machine's one `T`, made by `make` if it has none yet.
    pub fn state_or<T: Any>(self, make: impl FnOnce() -> T) -> &'v T {
        self.existing_state().unwrap_or_else(|| {
            let state = Rc::new(make());
            self.core.states.borrow_mut().push(state);
            self.existing_state().expect("it was just added")
        })
    }

    /// This machine's one `T`, if it has been made.
    pub fn existing_state<T: Any>(self) -> Option<&'v T> {
        let states = self.core.states.borrow();
        let state: *const T = states.iter().find_map(|state| state.downcast_ref::<T>())?;
        // SAFETY: each state has an allocation of its own, and none is removed before the
        // core is dropped, which `'v` cannot outlast.
        Some(unsafe { &*state })
    }
}

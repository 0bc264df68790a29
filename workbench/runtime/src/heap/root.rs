//! Values that Rust keeps across collections.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::value::Word;
use crate::value::layout::is_pointer;
use crate::{Cx, Value};

/// Keeps a value alive, and finds it again after it has moved. Cloning is cheap.
#[derive(Clone)]
pub struct Root(Rc<Rooted>);

pub(super) struct Rooted {
    pub word: Cell<Word>,
    machine: u64,
}

/// The heap's share of each root. One that nobody else shares is dropped by a collection.
pub(super) struct Roots {
    machine: u64,
    pub young: RefCell<Vec<Rc<Rooted>>>,
    pub old: RefCell<Vec<Rc<Rooted>>>,
}

impl Default for Roots {
    fn default() -> Roots {
        static MACHINES: AtomicU64 = AtomicU64::new(0);
        let machine = MACHINES.fetch_add(1, Ordering::Relaxed);
        Roots { machine, young: RefCell::default(), old: RefCell::default() }
    }
}

impl Root {
    /// The value.
    ///
    /// # Panics
    /// If it belongs to another machine.
    #[inline]
    pub fn get<'v>(&self, cx: Cx<'v>) -> Value<'v> {
        self.try_get(cx).expect("a root is used with the machine that made it")
    }

    /// The value, unless it belongs to another machine.
    #[inline]
    pub fn try_get<'v>(&self, cx: Cx<'v>) -> Option<Value<'v>> {
        let ours = self.0.machine == cx.core.heap.roots.machine;
        // SAFETY: the value is this machine's, whose collections update every shared root.
        ours.then(|| unsafe { Value::from_word(self.0.word.get()) })
    }

    /// Where the value is kept, for as long as this root lasts.
    pub(crate) fn address(&self) -> *const Word {
        self.0.word.as_ptr()
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Root")
    }
}

impl<'v> Cx<'v> {
    /// Keeps `value` for as long as the result or a clone of it lasts.
    pub fn root(self, value: impl Into<Value<'v>>) -> Root {
        let (heap, word) = (&self.core.heap, value.into().word());
        let rooted = Rc::new(Rooted { word: Cell::new(word), machine: heap.roots.machine });
        if is_pointer(word) {
            heap.roots.young.borrow_mut().push(rooted.clone());
            heap.charge(4 * size_of::<Rooted>());
        }
        Root(rooted)
    }
}

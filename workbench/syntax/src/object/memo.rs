//! Remembers what was computed from a syntax object, for as long as that object lasts.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::{Node, Pending, Syntax};

/// A table whose keys are syntax objects, compared as [`Syntax::is`] compares them.
pub struct Memo<T>(RefCell<FxHashMap<(*const Node, Pending), Entry<T>>>);

struct Entry<T> {
    /// Keeps the address of the key from being used again.
    key: Weak<Node>,
    value: Rc<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(RefCell::default())
    }
}

impl<T> Memo<T> {
    /// What `compute` gave for `key`, which it is asked only once unless it fails.
    pub fn get_or_try<E>(
        &self,
        key: &Syntax,
        compute: impl FnOnce() -> Result<T, E>,
    ) -> Result<Rc<T>, E> {
        let identity = (Rc::as_ptr(&key.node), key.pending);
        if let Some(entry) = self.0.borrow().get(&identity) {
            return Ok(Rc::clone(&entry.value));
        }
        let value = Rc::new(compute()?);
        let mut table = self.0.borrow_mut();
        if table.len() == table.capacity() {
            table.retain(|_, entry| entry.key.strong_count() > 0);
            let live = table.len();
            table.reserve(live);
        }
        table.insert(identity, Entry { key: Rc::downgrade(&key.node), value: Rc::clone(&value) });
        Ok(value)
    }
}

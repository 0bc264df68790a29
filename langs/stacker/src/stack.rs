//! The stack that a running program works on.

use std::cell::RefCell;
use std::rc::Rc;

use workbench::{Module, Number};

#[derive(Default)]
pub struct Stack(RefCell<Vec<Number>>);

impl Stack {
    pub fn push<const N: usize>(&self, values: [Number; N]) {
        self.0.borrow_mut().extend(values);
    }

    /// Removes the top `N` values, and gives them with the topmost last.
    pub fn pop<const N: usize>(&self) -> Result<[Number; N], &'static str> {
        let mut values = self.0.borrow_mut();
        let start = values.len().checked_sub(N).ok_or("stack underflow")?;
        Ok(std::array::from_fn(|_| values.remove(start)))
    }
}

/// Declares `stacker/stack`. Programs see an `Rc` as an opaque value.
pub fn library(module: &mut Module) {
    module.export_function("empty-stack", Rc::<Stack>::default);
    module.export_function("push!", |stack: Rc<Stack>, value| stack.push([value]));
    module.export_function("pop!", |stack: Rc<Stack>| stack.pop().map(|[value]| value));
    module.export_function("top", |stack: Rc<Stack>| stack.0.borrow().last().cloned());
}

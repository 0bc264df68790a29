//! The machine as its embedder sees it.

use crate::Cx;
use crate::context::Core;

/// A heap and an interpreter.
#[derive(Default)]
pub struct Vm {
    core: Box<Core>,
}

impl Vm {
    /// Gives `work` access to the heap. Nothing is collected meanwhile.
    pub fn enter<R>(&self, work: impl for<'v> FnOnce(Cx<'v>) -> R) -> R {
        work(Cx::new(&self.core))
    }
}

//! The native tier: compiles hot bytecode, with what the interpreter has seen it do.
//!
//! ```text
//! bytecode ─build→ graph ─passes→ graph ─lower→ Cranelift → memory
//!   inlines, guesses     unboxes, hoists, simplifies, sweeps
//! ```
//!
//! The runtime's [`tier`](wb_runtime::tier) module decides what to compile and when, and says what
//! native code must obey. Nothing here knows of syntax, and no primitive has its meaning here:
//! only a fast path, which leaves every other case to the primitive.

mod build;
mod ir;
mod lower;
mod memory;
mod passes;

use wb_runtime::tier::{Compiler, Entry, Native};
use wb_runtime::{Cx, Root};

use lower::Backend;

/// A compiler for one machine.
#[derive(Default)]
pub struct Jit {
    /// Made at the first compilation, and dropped with all its code.
    backend: Option<Backend>,
    /// The constants of that code.
    roots: Vec<Root>,
    outlines: build::Outlines,
    listener: Option<Box<Listener>>,
}

type Listener = dyn FnMut(&str);

impl Jit {
    /// Whether there is a back end for this target.
    pub const IS_SUPPORTED: bool = cfg!(all(target_arch = "x86_64", unix));

    /// A compiler that shows `listener` each graph that it is about to make code of.
    pub fn showing(listener: impl FnMut(&str) + 'static) -> Jit {
        Jit { listener: Some(Box::new(listener)), ..Jit::default() }
    }
}

// SAFETY: `build` gives each instruction the interpreter's meaning or an exit, the passes keep
// that, and the backend owns the code and its exits until it is dropped here.
unsafe impl Compiler for Jit {
    unsafe fn compile<'v>(&mut self, cx: Cx<'v>, entry: &'v Entry) -> Option<Native> {
        if self.backend.is_none() && Jit::IS_SUPPORTED {
            self.backend = Backend::new(cx.addresses());
        }
        let backend = self.backend.as_mut()?;
        let (mut graph, roots) = build::build(cx, entry, &mut self.outlines)?;
        passes::optimise(&mut graph);
        if let Some(listener) = &mut self.listener {
            let name = entry.profile().name().map_or("anonymous", |name| name.as_str());
            let kind = if entry.parameters.is_some() { "procedure" } else { "loop in" };
            listener(&format!("{kind} {name}\n{graph}"));
        }
        let native = backend.compile(&graph, entry)?;
        self.roots.extend(roots);
        Some(native)
    }

    fn bytes(&self) -> usize {
        self.backend.as_ref().map_or(0, Backend::bytes)
    }

    fn clear(&mut self) {
        *self = Jit { listener: self.listener.take(), ..Jit::default() };
    }
}

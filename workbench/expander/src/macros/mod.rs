//! Macros: what they are, how one step of expansion runs, and what they may ask for.

mod evaluate;
mod lift;
mod local_expand;
mod log;
mod parameters;
mod step;
mod trace;
mod worklist;

use std::any::Any;
use std::rc::Rc;

pub(crate) use lift::{Lift, LiftTarget};
pub use local_expand::{DefinitionContext, Stops};
pub(crate) use log::StepLog;
pub(crate) use parameters::Parameters;
pub use step::ContextKind;
pub(crate) use step::{Head, Site, Step};
pub(crate) use trace::Tracer;
pub use trace::{Author, Provenance, Trace, TracedStep};
use wb_datum::Opaque;
use wb_syntax::{ScopeSet, Syntax};
pub(crate) use worklist::Worklist;

use crate::core_form::CoreForm;
use crate::{Expander, Result};

/// What `define-syntaxes` binds a name to.
#[derive(Clone)]
pub struct CompileTimeValue {
    /// What a use of the name does.
    pub transformer: Transformer,
    /// The run-time value, unless Rust code defined the name.
    pub value: Option<Opaque>,
}

/// What a use of a name that is bound as syntax does.
#[derive(Clone)]
pub enum Transformer {
    /// The expander handles it.
    Core(CoreForm),
    /// Rust code rewrites it.
    Native(Rc<NativeMacro>),
    /// A procedure of the language rewrites it.
    Procedure(Opaque),
    /// It stands for another identifier.
    Rename(Syntax),
    /// This transformer rewrites it, even as the target of a `set!`.
    Assignable(Rc<Transformer>),
    /// It is an error: the value is only for other macros to read.
    Data,
    /// The definition had an error, which its uses do not repeat.
    Broken,
}

impl From<Transformer> for CompileTimeValue {
    fn from(transformer: Transformer) -> CompileTimeValue {
        CompileTimeValue { transformer, value: None }
    }
}

type Rewrite = dyn Fn(&mut Expander, &Syntax) -> Result<Syntax>;

/// A macro that runs in Rust.
///
/// Its input is not marked. Instead, its templates add [`wb_syntax::introduced_scopes`] to
/// their own text.
#[derive(Clone)]
pub struct NativeMacro {
    rewrite: Rc<Rewrite>,
    /// The scopes of the module that its templates belong to.
    pub(crate) scopes: ScopeSet,
    pub(crate) only_for_keywords: bool,
    data: Option<Rc<dyn Any>>,
}

impl NativeMacro {
    /// A macro that gives what `rewrite` makes of each use.
    pub fn new(
        rewrite: impl Fn(&mut Expander, &Syntax) -> Result<Syntax> + 'static,
    ) -> NativeMacro {
        NativeMacro {
            rewrite: Rc::new(rewrite),
            scopes: ScopeSet::EMPTY,
            only_for_keywords: false,
            data: None,
        }
    }

    /// Promises that, as `#%app`, this differs from `#%plain-app` only for a call with a
    /// keyword among its arguments. Other calls then take no macro step.
    pub fn only_for_keywords(self) -> NativeMacro {
        NativeMacro { only_for_keywords: true, ..self }
    }

    /// Attaches data for other macros to read, once they have found this one by its name.
    pub fn with_data(self, data: impl Any) -> NativeMacro {
        NativeMacro { data: Some(Rc::new(data)), ..self }
    }

    /// What [`NativeMacro::with_data`] attached.
    pub fn data(&self) -> Option<Rc<dyn Any>> {
        self.data.clone()
    }

    /// Rewrites `usage` on behalf of the macro that is running, as calling a transformer does.
    pub fn call(&self, expander: &mut Expander, usage: &Syntax) -> Result<Syntax> {
        let step = expander.frame.step.as_ref().map_or(ScopeSet::EMPTY, |step| step.introduced);
        self.run(expander, usage, self.scopes.union(step))
    }

    fn run(&self, expander: &mut Expander, usage: &Syntax, introduced: ScopeSet) -> Result<Syntax> {
        wb_syntax::introducing(introduced, || {
            wb_syntax::walking(usage, || (self.rewrite)(expander, usage))?
        })
    }
}

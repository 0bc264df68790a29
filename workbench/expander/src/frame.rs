//! The state of one expansion in progress: a module's, or a top-level form's.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use wb_ir::Variable;
use wb_syntax::{Diagnostic, ScopeSet, SourceId, Span, Symbol, Syntax};

use crate::binding::Home;
use crate::emit::Emitter;
use crate::expression::LastImplicits;
use crate::macros::{LiftTarget, Parameters, Step};
use crate::module::Declarations;
use crate::{CompileTimeValue, Expander, ModuleKind, Phase, Result};

pub(crate) struct Frame {
    pub home: Rc<Home>,
    /// The text that the user wrote this module in.
    pub source: Option<SourceId>,
    /// The innermost place in that text that expansion has reached.
    pub place: Span,
    /// Whether forms at the top level are expanded as the body of a module.
    pub stands_for_module: bool,
    /// Whether its language has called [`Expander::forgo_reentry`](crate::Expander::forgo_reentry).
    pub forgoes_reentry: bool,
    pub phase: Phase,
    pub emitter: Emitter,
    /// The enclosing binding forms, after the module itself.
    pub regions: Vec<Region>,
    /// The first of `regions` that belongs to the current phase.
    pub phase_floor: usize,
    pub parameters: Parameters,
    pub lifts: Vec<LiftTarget>,
    pub implicits: LastImplicits,
    /// The macro that is running.
    pub step: Option<Step>,
    /// The macros of modules other than libraries, by the shift of their instance.
    pub macros: FxHashMap<(Variable, Phase), CompileTimeValue>,
    pub declarations: Declarations,
    pub errors: Vec<Diagnostic>,
    /// Names that a failed form may have been meant to define.
    pub excused: FxHashSet<Symbol>,
    /// Set when going on could only bring noise.
    pub halted: bool,
    pub steps: usize,
    pub depth: usize,
}

/// The extent of a binding form, or of a module.
#[derive(Clone, Copy, Default)]
pub(crate) struct Region {
    /// Zero for the module.
    pub id: u32,
    /// The scopes that the form added.
    pub scopes: ScopeSet,
    /// The use-site scopes made here, which definitions here ignore.
    pub use_sites: ScopeSet,
    /// One more than the last of its definitions that anything has referred to.
    pub referenced: u32,
}

impl Frame {
    pub fn new(home: Rc<Home>) -> Frame {
        Frame {
            home,
            source: None,
            place: Span::NONE,
            stands_for_module: false,
            forgoes_reentry: false,
            phase: 0,
            emitter: Emitter::default(),
            regions: vec![Region::default()],
            phase_floor: 0,
            parameters: Parameters::default(),
            lifts: Vec::new(),
            implicits: LastImplicits::default(),
            step: None,
            macros: FxHashMap::default(),
            declarations: Declarations::default(),
            errors: Vec::new(),
            excused: FxHashSet::default(),
            halted: false,
            steps: 0,
            depth: 0,
        }
    }

    /// Whether its forms are in a module, as opposed to being given to `eval`.
    pub fn is_in_module(&self) -> bool {
        self.stands_for_module || !self.home.is(ModuleKind::TopLevel)
    }

    pub fn region(&mut self) -> &mut Region {
        self.regions.last_mut().expect("the module is a region")
    }
}

impl Expander {
    /// Does `work` in `frame`, failing if it reports any error.
    pub(crate) fn in_frame<T>(
        &mut self,
        mut frame: Frame,
        work: impl FnOnce(&mut Expander) -> Result<T>,
    ) -> Result<T> {
        frame.depth = self.frame.depth;
        let outer = std::mem::replace(&mut self.frame, Box::new(frame));
        self.frame.emitter = self.fresh_emitter();
        let result = wb_syntax::introducing(ScopeSet::EMPTY, || self.attempt(work));
        self.frame = outer;
        result
    }

    /// Does `work` inside a binding form that added `scopes`. Its bindings end with it.
    pub(crate) fn in_region<T>(
        &mut self,
        scopes: ScopeSet,
        work: impl FnOnce(&mut Expander) -> T,
    ) -> T {
        let id = self.next_serial();
        self.frame.regions.push(Region { id, scopes, ..Region::default() });
        let result = work(self);
        self.frame.regions.pop();
        result
    }

    /// Moves [`Frame::place`] to `stx`, if the user wrote that in this module.
    #[inline]
    pub(crate) fn reach(&mut self, stx: &Syntax) {
        let mut span = stx.span();
        if !span.is_none() && Some(span.source) != self.frame.source {
            span = self.sources.place(span);
        }
        if Some(span.source) == self.frame.source {
            self.frame.place = span;
        }
    }

    /// The phase that is being expanded.
    pub fn phase(&self) -> Phase {
        self.frame.phase
    }
}

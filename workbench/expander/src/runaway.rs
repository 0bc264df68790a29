//! Turns an expansion that would never end into an error that names the macro at fault.

use rustc_hash::FxHashMap;
use wb_limits::Stop;
use wb_syntax::{Diagnostic, Symbol, Syntax};

use crate::{Binding, Expander, ModuleName, Result};

/// What each byte of a module's source adds to the limits on its macros.
const PER_BYTE: usize = 8;

impl Expander {
    /// Counts a macro step, or like work that a macro can multiply.
    #[inline]
    pub(crate) fn count_step(&mut self, usage: &Syntax) -> Result<()> {
        self.frame.steps += 1;
        if self.frame.steps > self.for_this_module(self.limits.macro_steps) {
            self.run_away(Stop::MacroSteps(self.frame.steps - 1));
        } else if let Err(stop) = wb_limits::poll() {
            self.run_away(stop);
        }
        match self.frame.halted {
            true => Err(Diagnostic::error(usage, "expansion has stopped")),
            false => Ok(()),
        }
    }

    /// Halts expansion if the expression that has just been entered is one too many.
    #[inline]
    pub(crate) fn count_expression(&mut self) {
        let unit = &self.frame.emitter.unit;
        if self.frame.depth > self.limits.nesting {
            self.run_away(Stop::Nesting(self.limits.nesting));
        } else if let Err(stop) =
            self.fits(unit.nodes.len() + unit.parts.len()).and(wb_limits::poll())
        {
            self.run_away(stop);
        }
    }

    /// Fails if so many pieces of syntax are more than a step or a module may come to.
    #[inline]
    pub(crate) fn fits(&self, pieces: usize) -> Result<(), Stop> {
        let allowed = self.for_this_module(self.limits.expansion_size);
        if pieces > allowed { Err(wb_limits::stop(Stop::ExpansionSize(allowed))) } else { Ok(()) }
    }

    #[inline]
    fn for_this_module(&self, limit: usize) -> usize {
        limit.saturating_add(PER_BYTE * self.frame.declarations.source_length)
    }

    #[cold]
    fn run_away(&mut self, stop: Stop) {
        if !self.frame.halted {
            let error = self.runaway(stop);
            self.halt(error);
        }
    }

    /// The error for `stop`, which was met between macro steps.
    #[cold]
    pub(crate) fn runaway(&mut self, stop: Stop) -> Diagnostic {
        let error = Diagnostic::from(stop).or_at(self.frame.place);
        match (error.stop, self.suspect()) {
            (Some(Stop::Interrupted), _) | (_, None) => error,
            (Some(Stop::ExpansionSize(_)), Some(name)) => {
                error.note(format!("the macro `{name}` may be multiplying its input at each step"))
            }
            (_, Some(name)) => error.note(format!(
                "the macro `{name}` may be expanding into a use of itself without end"
            )),
        }
    }

    /// The error for `stop`, which was met while the macro `id` was running.
    #[cold]
    pub(crate) fn runaway_in(&mut self, id: &Syntax, stop: Stop) -> Diagnostic {
        let mut error = self.runaway(stop);
        if error.notes.is_empty() {
            error = error.note(format!("the macro `{id}` was running"));
        }
        error
    }

    /// The macro that is behind most of the latest steps, preferring one that is not built in.
    fn suspect(&mut self) -> Option<Symbol> {
        const RECENT: usize = 2000;
        const OFTEN: usize = 10;
        let mut tally = FxHashMap::<Symbol, (Syntax, usize)>::default();
        for id in self.steps.latest_macros().take(RECENT) {
            tally.entry(id.symbol()?).or_insert((id, 0)).1 += 1;
        }
        let frequent = tally.into_iter().filter(|(_, (_, count))| *count >= OFTEN);
        let ranked = frequent.map(|(name, (id, count))| {
            let is_built_in = matches!(self.binding_of(&id, self.frame.phase),
                Ok(Some(Binding::Global(it))) if ModuleName(it.variable.module).is_library());
            (!is_built_in, count, name.as_str(), name)
        });
        ranked.max_by_key(|it| (it.0, it.1, it.2)).map(|it| it.3)
    }
}

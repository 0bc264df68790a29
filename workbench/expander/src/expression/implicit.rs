//! The forms that no program writes: `#%app`, `#%datum` and `#%top`.
//!
//! Nearly every expression needs one, and neighbours nearly always have the same scopes, so the
//! last answer for each is kept.

use wb_syntax::{ScopeSet, Symbol, Syntax, Tail, symbol};

use crate::binding::Meaning;
use crate::core_form::CoreForm;
use crate::{Expander, Phase, Result, Transformer};

#[derive(Clone, Copy)]
pub(crate) enum Implicit {
    App,
    Datum,
    Top,
}

/// What an implicit form comes to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    /// The core form of its name.
    Core,
    /// The same, unless an argument is a keyword.
    CoreWithoutKeywords,
    Macro,
    Unbound,
}

/// A lexical context and a phase, and how many changes the bindings have seen.
type Question = (ScopeSet, Phase, Phase, u32);

#[derive(Default)]
pub(crate) struct LastImplicits([Option<(Question, Outcome)>; 3]);

impl Implicit {
    pub fn name(self) -> Symbol {
        match self {
            Implicit::App => symbol!("#%app"),
            Implicit::Datum => symbol!("#%datum"),
            Implicit::Top => symbol!("#%top"),
        }
    }

    /// `(implicit . stx)`, in the context of `stx`.
    pub fn around(self, stx: &Syntax) -> Syntax {
        let head = Syntax::identifier(self.name()).in_context_of(stx).at(stx.span());
        Syntax::list_onto([head], Tail::Dotted(stx.clone())).like(stx)
    }
}

impl Expander {
    /// What `implicit` means around `stx`.
    #[inline]
    pub(crate) fn implicit(&mut self, implicit: Implicit, stx: &Syntax) -> Result<Outcome> {
        let question = (stx.scopes(), stx.shift(), self.frame.phase, self.recent.generation());
        let is_steady = self.frame.parameters.is_empty() && !self.locals.has_bound(implicit.name());
        match self.frame.implicits.0[implicit as usize] {
            Some((asked, outcome)) if asked == question && is_steady => return Ok(outcome),
            _ => {}
        }
        let outcome = match (implicit, self.meaning(implicit.name(), stx)?) {
            (Implicit::App, Meaning::Syntax(Transformer::Core(CoreForm::App), _))
            | (Implicit::Datum, Meaning::Syntax(Transformer::Core(CoreForm::Datum), _))
            | (Implicit::Top, Meaning::Syntax(Transformer::Core(CoreForm::Top), _)) => {
                Outcome::Core
            }
            (Implicit::App, Meaning::Syntax(Transformer::Native(native), _))
                if native.only_for_keywords =>
            {
                Outcome::CoreWithoutKeywords
            }
            (_, Meaning::Syntax(..)) => Outcome::Macro,
            _ => Outcome::Unbound,
        };
        self.frame.implicits.0[implicit as usize] = is_steady.then_some((question, outcome));
        Ok(outcome)
    }
}

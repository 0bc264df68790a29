//! Facts that native code relies on without checking.

use std::cell::Cell;

use crate::Cx;

/// Something that holds until it is refuted, such as that a variable is never assigned.
#[derive(Clone, Default)]
pub struct Assumption(Cell<Standing>);

#[derive(Clone, Copy, Default, PartialEq)]
enum Standing {
    #[default]
    Unused,
    ReliedOn,
    Refuted,
}

impl Assumption {
    /// Whether it holds. If so, refuting it will discard all native code.
    pub fn rely(&self) -> bool {
        let holds = self.0.get() != Standing::Refuted;
        if holds {
            self.0.set(Standing::ReliedOn);
        }
        holds
    }

    /// Notes that it holds no longer. Running native code unwinds when the primitive returns.
    #[inline]
    pub fn refute(&self, cx: Cx<'_>) {
        if self.0.replace(Standing::Refuted) == Standing::ReliedOn {
            cx.core.tier.stale.set(true);
        }
    }
}

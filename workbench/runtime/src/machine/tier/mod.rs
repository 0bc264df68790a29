//! The machine's side of the native tier: all that a [`Compiler`] needs, and all that it must obey.
//!
//! Native code keeps its values in registers and on the processor's stack, and never touches the
//! value stack. When it meets anything that needs the machine (a failed guess, a collection, an
//! error, a continuation) it *unwinds*: each native frame describes the bytecode frames that it
//! stands for and returns [`UNWIND`], those are laid out on the value stack, and the interpreter
//! goes on. So no native frame exists during a collection, or while code is compiled or freed.

mod assumption;
mod exit;
mod feedback;
mod kinds;
mod known;
mod policy;
mod profile;
mod support;

use std::cell::{Cell, OnceCell};

pub use assumption::Assumption;
pub use exit::{Activation, Cause, Deferred, Exit, Recipe, State};
pub(super) use feedback::observe;
pub use feedback::{Feedback, Target};
pub use kinds::Kinds;
pub use known::{Ancestry, StructOperation, primitive_in};
pub use policy::Policy;
pub(crate) use policy::discard;
pub(super) use policy::{after_native, call_directly, promote, release_abandoned};
pub use profile::{Entry, Profile};
pub use support::{Addresses, MOST_ARGUMENTS, MOST_SPILLED, MOST_VALUES};

use crate::Cx;
pub use crate::code::{
    ARGUMENTS, Binary, Branch, CLOSURE, Call, Callee, Code, Comparison, Global, Liveness, Op,
    Operand, Reg, Sharing, Source, Unary,
};
use crate::value::layout::Immediate;
pub use crate::value::{Word, layout};

/// What native code returns in place of a value while it unwinds.
pub const UNWIND: Word = Immediate::Marker.word(5);

/// Makes native code from bytecode.
///
/// # Safety
/// The code must do what the interpreter would, or unwind to a point at which the interpreter
/// will. It and the [`Exit`]s that it names must last until `clear`.
pub unsafe trait Compiler {
    /// Code that starts at `entry`, unless the interpreter is better left to it.
    ///
    /// # Safety
    /// `cx` must be that of the one machine that this compiler serves, and `entry` one of its own.
    unsafe fn compile<'v>(&mut self, cx: Cx<'v>, entry: &'v Entry) -> Option<Native>;

    /// The memory that its code takes.
    fn bytes(&self) -> usize;

    /// Frees all of its code.
    fn clear(&mut self);
}

/// Compiled code. That of a clause takes its closure and its parameters. That of a loop takes the
/// address of a frame.
#[derive(Clone, Copy)]
pub struct Native {
    /// Where it starts. Only native code knows how to call this.
    pub code: *const u8,
    /// Calls `code` with a word, and then with as many more as it takes from an array.
    pub adapter: Adapter,
    /// The number of its operations, which says what compiling it again would cost.
    pub size: u32,
}

/// How Rust calls native code.
pub type Adapter = unsafe extern "C" fn(*const u8, Word, *const Word) -> Word;

/// A machine's native tier. By default it has none.
#[derive(Default)]
pub(crate) struct Tier {
    /// How many more instructions the interpreter is to observe.
    window: Cell<u32>,
    /// Whether an assumption of the native code has been refuted.
    stale: Cell<bool>,
    compiler: Option<(std::cell::RefCell<Box<dyn Compiler>>, Policy)>,
    profiles: profile::Profiles,
    ledger: policy::Ledger,
    /// Made when code is first compiled.
    exchange: OnceCell<Box<support::Exchange>>,
}

impl Tier {
    pub fn new(compiler: Box<dyn Compiler>, policy: Policy) -> Tier {
        Tier { compiler: Some((compiler.into(), policy)), ..Tier::default() }
    }

    #[inline(always)]
    pub fn is_observing(&self) -> bool {
        self.window.get() != 0
    }
}

/// What each [`Code`] holds for the native tier.
pub(crate) struct Tiering {
    /// Calls and turns of loops until the interpreter next asks whether to run native code.
    countdown: Cell<u32>,
    /// The number of arguments with which native code may call `native`.
    count: Cell<u32>,
    /// The same for a tail call from a user's code, which must leave a trace if this is a library's.
    tail_count: Cell<u32>,
    native: Cell<*const u8>,
    adapter: Cell<Option<Adapter>>,
    profile: Cell<*const Profile>,
}

impl Default for Tiering {
    fn default() -> Tiering {
        Tiering {
            countdown: Cell::new(u32::MAX),
            count: Cell::new(u32::MAX),
            tail_count: Cell::new(u32::MAX),
            native: Cell::default(),
            adapter: Cell::default(),
            profile: Cell::default(),
        }
    }
}

impl Tiering {
    /// Counts a call or a turn of a loop, and says whether the code is hot.
    #[inline(always)]
    pub fn warm(&self) -> bool {
        self.countdown.get().checked_sub(1).map(|left| self.countdown.set(left)).is_none()
    }

    /// Starts counting afresh.
    pub fn cool(&self, cx: Cx<'_>) {
        self.countdown.set(cx.core.tier.compiler.as_ref().map_or(u32::MAX, |it| it.1.heat));
    }
}

//! What the tier keeps about code that it has looked at.
//!
//! A profile keeps its code's unit alive, so native code can hold the address of any code that
//! has one. All profiles and all native code are discarded together.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use wb_datum::Symbol;

use super::{Feedback, Native};
use crate::code::{Closure, Code, Link, Liveness, Loaded, Op, Reg};
use crate::{Arity, Cx, Primitive, Root, Value, compiler};

/// The most that one profile counts for. A huge unit that is hot would otherwise have everything
/// discarded each time it was looked at.
const MOST_COUNTED: usize = 8 << 20;
/// The instructions to a page of feedback.
const PAGE: usize = 32;

/// Code that has been compiled to bytecode, with its feedback and its native code.
pub struct Profile {
    code: *const Code,
    unit: Root,
    /// A closure that can stand for any other in a frame, if the code never looks at its own.
    stand_in: Option<Root>,
    /// By page. Long code is mostly cold, so a page is made when it is first written. The second
    /// part is what the others hold.
    feedback: RefCell<(Vec<Vec<Feedback>>, Feedback)>,
    /// One for each clause.
    clauses: Box<[Entry]>,
    loops: RefCell<FxHashMap<u32, Rc<Entry>>>,
}

/// A place at which native code can start: a clause or the head of a loop.
pub struct Entry {
    profile: *const Profile,
    /// The position of its first instruction.
    pub start: usize,
    /// For a clause, the number of its parameters.
    pub parameters: Option<usize>,
    /// What native callers call.
    address: Cell<*const u8>,
    pub(super) native: Cell<Option<Native>>,
    pub(super) stage: Cell<Stage>,
    pub(super) versions: Cell<u32>,
    /// What its wrong guesses have cost.
    pub(super) regret: Cell<u32>,
}

/// How far an entry is on its way to being compiled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// It has been reached this often since its code turned hot.
    Warming(u32),
    Observed,
    Declined,
}

#[derive(Default)]
pub(super) struct Profiles {
    all: RefCell<Vec<Rc<Profile>>>,
    /// Roughly the memory that they keep alive.
    pub bytes: Cell<usize>,
    units: RefCell<FxHashSet<*const wb_ir::Unit>>,
}

impl Profiles {
    /// Whether they keep alive a variable that has lost its owner since this was last asked.
    pub fn hold_newly_abandoned(&self, cx: Cx<'_>) -> bool {
        let all = self.all.borrow();
        let units: FxHashSet<_> = all.iter().map(|profile| profile.unit.get(cx)).collect();
        let links = units
            .into_iter()
            .flat_map(|it| it.downcast::<Loaded>())
            .flat_map(|it| &it.data().links);
        let is_new = |link: &&Link| matches!(link, Link::Slot(slot) if cx.global(*slot).is_newly_abandoned());
        // Each must be asked, or the next collection would discard the code again.
        links.filter(is_new).count() > 0
    }

    /// Drops every profile, and leaves its code cold.
    pub fn clear(&self, cx: Cx<'_>) {
        for profile in self.all.take() {
            let tiering = &profile.code().tiering;
            tiering.profile.take();
            tiering.count.set(u32::MAX);
            tiering.tail_count.set(u32::MAX);
            tiering.cool(cx);
        }
        self.units.take();
        self.bytes.take();
    }
}

impl<'v> Cx<'v> {
    /// The profile of a closure that has bytecode.
    #[inline]
    pub(super) fn profile(self, closure: Closure<'v>) -> &'v Profile {
        self.profile_in(closure.code(), closure.unit())
    }

    #[inline]
    fn profile_in(self, code: &Code, unit: Value<'v>) -> &'v Profile {
        // SAFETY: profiles are dropped only by the driver, which holds none then, and which
        // resets this pointer.
        unsafe {
            code.tiering.profile.get().as_ref().unwrap_or_else(|| &*self.add_profile(code, unit))
        }
    }

    #[cold]
    fn add_profile(self, code: &Code, unit: Value<'v>) -> *const Profile {
        let bytecode = code.bytecode();
        let is_anonymous = code.captures.is_empty() && code.lambda.is_none_or(|it| it.1.is_none());
        let closure = is_anonymous.then(|| Closure::new(self, code, unit, |_| Value::FALSE));
        let profile = Rc::new_cyclic(|profile| {
            let clause = |(arity, &start): (&Arity, &u32)| {
                let parameters = arity.min as usize + usize::from(arity.max.is_none());
                Entry::new(profile.as_ptr(), start as usize, Some(parameters))
            };
            Profile {
                code,
                unit: self.root(unit),
                stand_in: closure.map(|closure| self.root(closure.0)),
                feedback: (
                    vec![Vec::new(); bytecode.ops.len().div_ceil(PAGE)],
                    Feedback::default(),
                )
                    .into(),
                clauses: code.arities.iter().zip(&bytecode.entries).map(clause).collect(),
                loops: RefCell::default(),
            }
        });
        let profiles = &self.core.tier.profiles;
        let loaded = unit.downcast::<Loaded>().expect("a unit").data();
        let is_new = profiles.units.borrow_mut().insert(Rc::as_ptr(&loaded.unit));
        let kept = if is_new { crate::Native::owned_bytes(loaded) } else { 0 };
        let bytes = kept + 512 + bytecode.ops.len() * size_of::<Feedback>();
        profiles.bytes.update(|it| it + bytes.min(MOST_COUNTED));
        code.tiering.profile.set(Rc::as_ptr(&profile));
        profiles.all.borrow_mut().push(profile);
        code.tiering.profile.get()
    }

    /// The profile of `value`, if that is a closure.
    pub fn profile_of(self, value: Value<'v>) -> Option<&'v Profile> {
        let closure = Closure::of(value)?;
        compiler::bytecode(self, closure).ok().map(|_| self.profile(closure))
    }
}

impl Profile {
    /// Its code.
    #[inline]
    pub fn code(&self) -> &Code {
        // SAFETY: the unit owns the code, and this keeps the unit alive.
        unsafe { &*self.code }
    }

    /// The instructions.
    pub fn ops(&self) -> &[Op] {
        &self.code().bytecode().ops
    }

    /// Visits the registers that the instruction at a position reads.
    pub fn for_each_read(&self, at: usize, visit: impl FnMut(Reg)) {
        self.ops()[at].for_each_read(visit);
    }

    /// Which of the first `size` registers are live in `range`, which no jump leaves.
    pub fn liveness(&self, range: Range<usize>, size: usize) -> Option<Liveness> {
        Liveness::of_registers(self.ops(), range, size)
    }

    /// The primitive that the instruction at a position stands for.
    pub fn primitive(&self, at: usize) -> Option<&'static Primitive> {
        self.code().bytecode().sites[at].primitive
    }

    /// The positions of the clause or the top-level form that an instruction is in.
    pub fn extent(&self, at: usize) -> Range<usize> {
        self.code().bytecode().extent(at)
    }

    /// The procedure's name.
    pub fn name(&self) -> Option<Symbol> {
        self.code().name
    }

    /// Whether it has no place in the user's program.
    pub fn is_library(&self) -> bool {
        self.code().is_library
    }

    /// Whether a tail call to it with `count` arguments is remembered for traces.
    pub fn hides_caller(&self, count: usize) -> bool {
        self.is_library() || self.code().direct_count.get() as usize != count
    }

    /// The unit, which each closure holds.
    pub fn unit(&self) -> &Root {
        &self.unit
    }

    /// A closure that can stand for any other in a frame, if there is one.
    pub fn stand_in(&self) -> Option<&Root> {
        self.stand_in.as_ref()
    }

    /// The profile of the code that the instruction at a position makes a closure of, if it has run.
    pub fn inner<'v>(&self, cx: Cx<'v>, at: usize) -> Option<&'v Profile> {
        let Op::Closure(_, code) = self.ops()[at] else { return None };
        // SAFETY: the unit owns that code too.
        let code = unsafe { &*code };
        code.compiled.get().map(|_| cx.profile_in(code, self.unit.get(cx)))
    }

    /// What is known of the instruction at a position.
    pub fn feedback(&self, at: usize) -> Ref<'_, Feedback> {
        Ref::map(self.feedback.borrow(), |(pages, blank)| {
            pages[at / PAGE].get(at % PAGE).unwrap_or(blank)
        })
    }

    pub(super) fn feedback_mut(&self, at: usize) -> RefMut<'_, Feedback> {
        RefMut::map(self.feedback.borrow_mut(), |(pages, _)| {
            pages[at / PAGE].resize_with(PAGE, Feedback::default);
            &mut pages[at / PAGE][at % PAGE]
        })
    }

    /// The clause that takes `count` arguments, and whether its last parameter is a list of the rest.
    #[inline]
    pub fn clause(&self, count: usize) -> Option<(&Entry, bool)> {
        let clause = self.code().clause_for(count)?;
        Some((&self.clauses[clause], self.code().arities[clause].max.is_none()))
    }

    /// The entry at a safe point. The start of a top-level form counts as a loop.
    #[inline]
    pub(super) fn entry(&self, at: usize) -> &Entry {
        self.clauses.iter().find(|clause| clause.start == at).unwrap_or_else(|| {
            let mut loops = self.loops.borrow_mut();
            let entry =
                loops.entry(at as u32).or_insert_with(|| Rc::new(Entry::new(self, at, None)));
            // SAFETY: an entry has an allocation of its own, and none is removed.
            unsafe { &*Rc::as_ptr(entry) }
        })
    }
}

impl Entry {
    fn new(profile: *const Profile, start: usize, parameters: Option<usize>) -> Entry {
        Entry {
            profile,
            start,
            parameters,
            address: Cell::default(),
            native: Cell::default(),
            stage: Cell::new(Stage::Warming(0)),
            versions: Cell::default(),
            regret: Cell::default(),
        }
    }

    /// The code that it is in.
    pub fn profile(&self) -> &Profile {
        // SAFETY: the profile owns the entry.
        unsafe { &*self.profile }
    }

    /// Where native callers find what to call.
    pub fn address(&self) -> *const *const u8 {
        self.address.as_ptr()
    }

    /// Gives native callers something to call, unless they have that already.
    ///
    /// # Safety
    /// `code` must do what this entry does, and last as long as it.
    pub unsafe fn stand_by(&self, code: *const u8) {
        self.address.update(|known| if known.is_null() { code } else { known });
    }

    /// Whether it has native code.
    pub fn is_compiled(&self) -> bool {
        self.native.get().is_some()
    }

    /// Whether the compiler has left it to the interpreter.
    pub fn is_declined(&self) -> bool {
        self.stage.get() == Stage::Declined
    }

    /// How often it has been compiled.
    pub fn versions(&self) -> u32 {
        self.versions.get()
    }

    /// Makes `native` the code that every caller reaches.
    pub(super) fn install(&self, native: Native) {
        self.native.set(Some(native));
        self.address.set(native.code);
        let code = self.profile().code();
        let Some(count) = self.parameters else { return };
        let is_direct =
            |(clause, has_rest): (&Entry, bool)| std::ptr::eq(clause, self) && !has_rest;
        if self.profile().clause(count).is_some_and(is_direct) {
            let is_hidden = self.profile().hides_caller(count);
            code.tiering.native.set(native.code);
            code.tiering.adapter.set(Some(native.adapter));
            code.tiering.count.set(count as u32);
            code.tiering.tail_count.set(if is_hidden { u32::MAX } else { count as u32 });
        }
    }
}

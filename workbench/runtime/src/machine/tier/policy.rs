//! When to compile, when to compile again, and when to discard everything.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use super::profile::Stage;
use super::{Cause, Entry, Native, UNWIND, exit};
use crate::Cx;
use crate::code::{ARGUMENTS, CLOSURE, Closure, Op};
use crate::machine::{Frame, Next, may_proceed, running_closure};
use crate::value::Word;

/// The memory that native code and profiles may hold on to. Past it, all is discarded, and what
/// is still hot is compiled again.
const MOST_BYTES: usize = 48 << 20;
/// How much of the processor's stack native code may use, and the least that it leaves for
/// primitives. It also leaves half of what there is, since those include the host's functions.
const NATIVE_STACK: usize = 16 << 20;
const RED_ZONE: usize = 192 << 10;
/// How often code that was declined asks again, for the sake of its other entries.
const DECLINED_HEAT: u32 = 64;
/// After this many failures at one instruction, observing it again teaches nothing.
const MOST_LESSONS: u16 = 3;

/// How eager the tier is. Work is counted in calls and turns of loops.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// The work that makes a procedure hot.
    pub heat: u32,
    /// The work that hot procedures must do before the first is compiled, so that a short
    /// program never pays for the compiler.
    pub warm_up: u32,
    /// The visits to one entry of a hot procedure before that is compiled.
    pub visits: u32,
    /// The instructions to observe before compiling.
    pub window: u32,
    /// The wrong guesses to bear for each operation of some code, before compiling it again.
    pub patience: u32,
}

impl Policy {
    /// Compiles what is likely to repay it.
    pub const AUTO: Policy =
        Policy { heat: 4_000, warm_up: 200_000, visits: 500, window: 3_000, patience: 2 };
    /// Compiles every procedure and loop when it is first reached.
    pub const ALWAYS: Policy = Policy { heat: 0, warm_up: 0, visits: 0, window: 0, patience: 0 };
}

#[derive(Default)]
pub(super) struct Ledger {
    /// The work toward [`Policy::warm_up`].
    work: Cell<u32>,
    /// Where on its stack the driver last entered native code, and the floor that goes with that.
    stack: Cell<(usize, usize)>,
}

/// Goes on from a safe point in hot code.
#[inline]
pub fn promote<'v>(cx: Cx<'v>, frame: Frame, pc: *const Op) -> Next<'v> {
    let closure = running_closure(frame);
    let tier = &cx.core.tier;
    if !closure.code().tiering.profile.get().is_null() && !tier.stale.get() && !tier.is_observing()
    {
        let entry = cx.profile(closure).entry(closure.code().position(pc));
        if let Some(native) = entry.native.get() {
            return run(cx, frame, entry, native);
        }
    }
    consider(cx, frame, pc)
}

/// Takes a hot entry one step toward native code.
#[inline(never)]
fn consider<'v>(cx: Cx<'v>, frame: Frame, pc: *const Op) -> Next<'v> {
    let (tier, closure) = (&cx.core.tier, running_closure(frame));
    let code = closure.code();
    let Some((compiler, policy)) = &tier.compiler else {
        code.tiering.cool(cx);
        return Next::Run(frame, pc);
    };
    if tier.stale.take() || tier.profiles.bytes.get() + compiler.borrow().bytes() > MOST_BYTES {
        discard(cx);
    }
    if tier.ledger.work.get() < policy.warm_up {
        tier.ledger.work.update(|work| work + policy.heat);
        code.tiering.cool(cx);
        return Next::Run(frame, pc);
    }
    let at = code.position(pc);
    let bytecode = code.bytecode();
    let is_loop = || bytecode.extent(at).any(|from| bytecode.ops[from].target(from) == Some(at));
    let runs_once = code.lambda.is_none() && bytecode.extent(at).start == at && !is_loop();
    if runs_once || tier.is_observing() {
        return Next::Run(frame, pc);
    }
    let entry = cx.profile(closure).entry(at);
    match entry.stage.get() {
        Stage::Declined => code.tiering.countdown.set(DECLINED_HEAT.min(policy.heat)),
        Stage::Warming(visits) if visits < policy.visits => {
            entry.stage.set(Stage::Warming(visits + 1))
        }
        Stage::Warming(_) if policy.window > 0 => {
            entry.stage.set(Stage::Observed);
            tier.window.set(policy.window);
        }
        Stage::Warming(_) | Stage::Observed => {
            compile(cx, entry);
            return Next::Hot(frame, pc);
        }
    }
    Next::Run(frame, pc)
}

/// Drops every profile and all native code. None may be in use.
pub fn discard(cx: Cx<'_>) {
    cx.core.tier.profiles.clear(cx);
    cx.core.tier.compiler.iter().for_each(|(compiler, _)| compiler.borrow_mut().clear());
}

/// Lets the major collection that comes next free the data of hot modules that have been dropped.
pub fn release_abandoned(cx: Cx<'_>) {
    if cx.core.tier.profiles.hold_newly_abandoned(cx) {
        discard(cx);
    }
}

fn compile<'v>(cx: Cx<'v>, entry: &'v Entry) {
    let (compiler, _) = cx.core.tier.compiler.as_ref().expect("there is a tier");
    // SAFETY: the machine owns its compiler, and the entry has its brand.
    match unsafe { compiler.borrow_mut().compile(cx, entry) } {
        Some(native) => entry.install(native),
        None => entry.stage.set(Stage::Declined),
    }
    entry.versions.update(|count| count + 1);
    entry.regret.set(0);
}

/// Runs native code in place of `frame`.
#[inline]
fn run<'v>(cx: Cx<'v>, frame: Frame, entry: &'v Entry, native: Native) -> Next<'v> {
    if !set_floor(cx) {
        return Next::Run(frame, &entry.profile().ops()[entry.start]);
    }
    cx.core.stack.current.set(Frame(std::ptr::null_mut()));
    let first = entry.parameters.map_or(frame.0 as Word, |_| frame.get(CLOSURE).word());
    // SAFETY: the frame is at this entry, and holds the parameters or registers that it takes.
    let result = unsafe { (native.adapter)(native.code, first, frame.plus(ARGUMENTS as usize).0) };
    after_native(cx, frame, result)
}

/// What the procedure in `frame` gives for its `count` arguments, if it has native code for them
/// and there is nothing to attend to first.
#[inline(always)]
pub fn call_directly(cx: Cx<'_>, frame: Frame, count: usize) -> Option<Word> {
    let (tier, closure) = (&cx.core.tier, Closure::of(frame.get(CLOSURE))?);
    let tiering = &closure.code().tiering;
    let is_ready =
        tiering.count.get() as usize == count && !tier.stale.get() && !tier.is_observing();
    if !(is_ready && may_proceed(&cx.core.heap.signals, frame) && set_floor(cx)) {
        return None;
    }
    let (adapter, arguments) = (tiering.adapter.get()?, frame.plus(ARGUMENTS as usize).0);
    cx.core.stack.current.set(Frame(std::ptr::null_mut()));
    // SAFETY: `Entry::install` set these three together, and `discard` resets the count.
    Some(unsafe { adapter(tiering.native.get(), closure.0.word(), arguments) })
}

/// Goes on from what native code gave in place of `frame`.
#[inline]
pub fn after_native<'v>(cx: Cx<'v>, frame: Frame, result: Word) -> Next<'v> {
    cx.core.stack.current.set(frame);
    if result == UNWIND { exit::lay_out(cx, frame) } else { exit::deliver(cx, frame, result) }
}

/// Tells native code how deep it may go, and says whether there is room for it at all.
#[inline(always)]
fn set_floor(cx: Cx<'_>) -> bool {
    let (heap, ledger) = (&cx.core.heap, &cx.core.tier.ledger);
    let here = std::ptr::from_ref(&heap) as usize;
    let floor = heap.signals.native_floor.load(Ordering::Relaxed);
    if ledger.stack.get() != (here, floor) {
        move_floor(cx, here);
    }
    here - ledger.stack.get().1 > RED_ZONE / 4
}

#[inline(never)]
fn move_floor(cx: Cx<'_>, here: usize) {
    let (heap, ledger) = (&cx.core.heap, &cx.core.tier.ledger);
    if ledger.stack.get().0 != here {
        let remaining = stacker::remaining_stack().unwrap_or(0);
        let room = remaining.saturating_sub(RED_ZONE.max(remaining / 2));
        ledger.stack.set((here, here.saturating_sub(room.min(NATIVE_STACK))));
    }
    let (signals, floor) = (&heap.signals, ledger.stack.get().1);
    if signals.native_floor.load(Ordering::Relaxed) != floor {
        // A stop that comes after this store overwrites it; an earlier one is seen below.
        signals.native_floor.store(floor, Ordering::SeqCst);
        let is_stopped = signals.frame_limit.load(Ordering::SeqCst) == 0 && !heap.ration();
        if is_stopped || signals.interrupted.load(Ordering::SeqCst) {
            signals.stop();
        }
    }
}

/// Learns from a wrong guess by the code of `entry`, which has unwound this many `frames`.
pub(super) fn learn<'v>(cx: Cx<'v>, entry: &'v Entry, cause: Cause, frames: usize) {
    let (Cause::Guess(profile, at) | Cause::Unreached(profile, at)) = cause else { return };
    let tier = &cx.core.tier;
    let (_, policy) = tier.compiler.as_ref().expect("there is a tier");
    let lessons = {
        // SAFETY: profiles last as long as native code.
        let feedback = &mut *unsafe { &*profile }.feedback_mut(at as usize);
        let tally = match cause {
            Cause::Guess(..) => &mut feedback.failures,
            _ => &mut feedback.surprises,
        };
        *tally = tally.saturating_add(1);
        *tally
    };
    if lessons <= MOST_LESSONS {
        tier.window.set(policy.window.max(400) / 2);
    }
    let size = entry.native.get().map_or(0, |native| native.size);
    if entry.regret.get() > policy.patience * size && !entry.is_declined() && !tier.stale.get() {
        compile(cx, entry);
    } else {
        entry.regret.update(|regret| regret.saturating_add(frames as u32));
    }
}

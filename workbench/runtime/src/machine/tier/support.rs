//! The functions that native code calls, and the memory that it shares with them.
//!
//! Each takes the machine first. A panic in one aborts, since native frames cannot be unwound.

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use std::sync::atomic::Ordering;

use smallvec::SmallVec;

use super::exit::{Pending, Suspended};
use super::{Exit, Tiering, UNWIND};
use crate::code::{Closure, Code, Stub};
use crate::context::Core;
use crate::define::Request;
use crate::machine::dynamic::Entry;
use crate::machine::{apply, jump};
use crate::value::Word;
use crate::value::layout::marker;
use crate::value::structure::Operation;
use crate::{Cx, Primitive, Result, Step, Value};

/// The most arguments that native code passes.
pub const MOST_ARGUMENTS: usize = 64;
/// The most results that native code returns.
pub const MOST_VALUES: usize = 16;
/// The most words that one native frame hands over when it unwinds.
pub const MOST_SPILLED: usize = 1024;

pub(super) struct Exchange {
    arguments: Cell<[Word; MOST_ARGUMENTS]>,
    /// The number of `values`, and the closure and the instruction that returned them.
    pub values_header: Cell<[Word; 3]>,
    values: Cell<[Word; MOST_VALUES]>,
    spilled: Cell<[Word; MOST_SPILLED]>,
    /// The frames that have unwound, innermost first, and their words.
    pub unwound: RefCell<(Vec<Suspended>, Vec<Word>)>,
    pub pending: Cell<Pending>,
}

/// Where native code finds the parts of its machine.
pub struct Addresses {
    /// The first argument of each function here.
    pub machine: usize,
    /// A safe point unwinds if the stack pointer is below the word here.
    pub floor: usize,
    /// The next free address in the nursery is kept here.
    pub top: usize,
    /// The limit of that is kept here.
    pub end: usize,
    /// The addresses of young objects.
    pub young: std::ops::Range<usize>,
    /// An array for the arguments of `call` and `call_primitive`.
    pub arguments: usize,
    /// The number of `values`, then the closure and the instruction that returned them.
    pub values_header: usize,
    /// An array for several results, in place of which a call gives the marker.
    pub values: usize,
    /// An array for the words that `suspend` takes.
    pub spilled: usize,
    /// `(callee, count)`: calls anything.
    pub call: usize,
    /// `(primitive, count, takes_many)`: calls a primitive that needs no frame.
    pub call_primitive: usize,
    /// `(exit)`: notes a frame that is unwinding, and gives [`UNWIND`].
    pub suspend: usize,
    /// `(slot, value)`: stores a young value in an old object.
    pub write: usize,
    /// `(n)`: gives an exact integer of any size.
    pub integer: usize,
    /// `(key, value, is_new)`: does what `PushMark` or `AddMark` does.
    pub mark: usize,
    /// `()`: does what `PopMarks` does.
    pub unmark: usize,
}

impl Addresses {
    /// Where in a [`Code`] its native code is.
    pub const NATIVE: usize = offset_of!(Code, tiering) + offset_of!(Tiering, native);
    /// Where it has the 32-bit number of arguments that its native code takes, if it has any.
    pub const COUNT: usize = offset_of!(Code, tiering) + offset_of!(Tiering, count);
    /// The same, for a tail call from a user's code.
    pub const TAIL_COUNT: usize = offset_of!(Code, tiering) + offset_of!(Tiering, tail_count);
}

impl<'v> Cx<'v> {
    #[inline]
    pub(super) fn exchange(self) -> &'v Exchange {
        self.core.tier.exchange.get_or_init(|| {
            Box::new(Exchange {
                arguments: [0; _].into(),
                values_header: [0; _].into(),
                values: [0; _].into(),
                spilled: [0; _].into(),
                unwound: RefCell::default(),
                pending: Cell::default(),
            })
        })
    }

    /// Where native code finds the parts of this machine.
    pub fn addresses(self) -> Addresses {
        let (heap, exchange) = (&self.core.heap, self.exchange());
        let [top, end] = heap.bump_pointers().map(|pointer| pointer as usize);
        Addresses {
            machine: std::ptr::from_ref(self.core) as usize,
            floor: heap.signals.native_floor.as_ptr() as usize,
            top,
            end,
            young: heap.young(),
            arguments: exchange.arguments.as_ptr() as usize,
            values_header: exchange.values_header.as_ptr() as usize,
            values: exchange.values.as_ptr() as usize,
            spilled: exchange.spilled.as_ptr() as usize,
            call: call as *const () as usize,
            call_primitive: call_primitive as *const () as usize,
            suspend: suspend as *const () as usize,
            write: write as *const () as usize,
            integer: integer as *const () as usize,
            mark: mark as *const () as usize,
            unmark: unmark as *const () as usize,
        }
    }
}

impl Exchange {
    /// The several values that native code last returned.
    fn values<'v>(&self) -> &[Value<'v>] {
        let count = self.values_header.get()[0] as usize;
        // SAFETY: native code has put that many there, and callers copy them before it runs again.
        unsafe { std::slice::from_raw_parts(self.values.as_ptr().cast(), count) }
    }

    /// Puts those where the interpreter expects them.
    pub fn publish_values(&self, cx: Cx<'_>) {
        cx.set_values(&[self.values()]);
    }

    /// Stops the unwinding, if it is for a jump that stops at `entry`, and gives the next step.
    fn intercept<'v>(&self, cx: Cx<'v>, entry: Entry<'v>) -> Option<Result<Step<'v>>> {
        let pending = self.pending.take();
        let is_request = matches!(pending, Pending::Obey(_, Ok(marker::REQUEST)));
        let Some(next) = is_request.then(|| jump::intercepted(cx, entry)).flatten() else {
            self.pending.set(pending);
            return None;
        };
        let (frames, words) = &mut *self.unwound.borrow_mut();
        frames.clear();
        words.clear();
        Some(next)
    }

    fn unwind(&self, pending: Pending) -> Word {
        self.pending.set(pending);
        UNWIND
    }
}

/// # Safety
/// Native code must have stored `count` values. A primitive has returned before any is overwritten.
#[inline(always)]
unsafe fn arguments<'v>(cx: Cx<'v>, count: usize) -> &'v [Value<'v>] {
    // SAFETY: the caller's promise, and native code runs only once there is an exchange.
    unsafe {
        let exchange = cx.core.tier.exchange.get().unwrap_unchecked();
        std::slice::from_raw_parts(exchange.arguments.as_ptr().cast(), count)
    }
}

unsafe extern "C" fn call<'v>(cx: Cx<'v>, callee: Value<'v>, count: usize) -> Word {
    // SAFETY: native code has stored them.
    call_anything(cx, callee, unsafe { arguments(cx, count) }, false)
}

unsafe extern "C" fn call_primitive(
    core: &Core,
    primitive: &'static Primitive,
    count: usize,
    takes_many: usize,
) -> Word {
    let cx = Cx::new(core);
    // SAFETY: native code has stored them.
    let args = unsafe { arguments(cx, count) };
    finish(cx, Value::primitive(primitive), args, (primitive.function)(cx, args), takes_many != 0)
}

unsafe extern "C" fn suspend(core: &Core, exit: &Exit) -> Word {
    let exchange = Cx::new(core).exchange();
    let (frames, words) = &mut *exchange.unwound.borrow_mut();
    frames.push(Suspended::Native(exit));
    // SAFETY: a state lasts as long as its exits, and native code is not writing now.
    words.extend_from_slice(unsafe { &(&*exchange.spilled.as_ptr())[..(*exit.state).spilled] });
    UNWIND
}

unsafe extern "C" fn write(core: &Core, slot: *mut Word, value: Word) {
    // SAFETY: native code stores only values, and only in objects and variables.
    unsafe { core.heap.write(slot, value) }
}

extern "C" fn integer(cx: Cx<'_>, n: i64) -> Word {
    cx.integer(n).word()
}

extern "C" fn mark<'v>(cx: Cx<'v>, key: Value<'v>, value: Value<'v>, is_new: usize) {
    if is_new != 0 { cx.push_marks(key, value, None) } else { cx.add_mark(key, value) }
}

extern "C" fn unmark(cx: Cx<'_>) {
    cx.pop_entry();
}

/// Calls `callee` with no frame, or unwinds if it needs one. Several results come only from native
/// code, or if the caller `takes_many`: otherwise the interpreter must find the culprit.
fn call_anything<'v>(
    cx: Cx<'v>,
    callee: Value<'v>,
    args: &'v [Value<'v>],
    takes_many: bool,
) -> Word {
    if let Some(closure) = Closure::of(callee) {
        if let Some(result) = call_closure(cx, closure, args) {
            return result;
        }
    } else if let Some(result) = Operation::quick(cx, callee, args) {
        return result.word();
    } else if callee.as_primitive().is_none_or(|primitive| !primitive.needs_frame)
        && let Some(result) = apply::call_foreign(cx, callee, args)
    {
        return finish(cx, callee, args, result, takes_many);
    }
    let call = std::iter::once(&callee).chain(args).map(|value| value.word());
    cx.exchange().unwind(Pending::Apply(call.collect()))
}

/// The result of a closure, if it has native code for these arguments.
fn call_closure<'v>(cx: Cx<'v>, closure: Closure<'v>, args: &[Value<'v>]) -> Option<Word> {
    /// A call that unwinds costs about as much as this many in the interpreter.
    const COST: u32 = 8;
    let tiering = &closure.code().tiering;
    let clause = (!tiering.profile.get().is_null()).then(|| cx.profile(closure).clause(args.len()));
    let compiled =
        clause.flatten().and_then(|(entry, rest)| Some((entry, entry.native.get()?, rest)));
    let Some((entry, native, has_rest)) = compiled else {
        tiering.countdown.update(|left| left.saturating_sub(COST));
        return None;
    };
    let mut packed = SmallVec::<[_; 8]>::new();
    if has_rest {
        let (fixed, rest) = args.split_at(entry.parameters? - 1);
        packed.extend_from_slice(fixed);
        packed.push(rest.iter().rfold(Value::NULL, |rest, &item| cx.cons(item, rest)));
    }
    let args = if has_rest { &packed } else { args };
    // SAFETY: there is a value for each parameter.
    Some(unsafe { (native.adapter)(native.code, closure.0.word(), args.as_ptr().cast()) })
}

/// The word for what a primitive has given.
#[inline(always)]
fn finish<'v>(
    cx: Cx<'v>,
    primitive: Value<'v>,
    args: &[Value<'v>],
    result: Result<Step<'v>>,
    takes_many: bool,
) -> Word {
    match result {
        Ok(Step(value)) if value.word() != marker::REQUEST && !cx.core.tier.stale.get() => {
            value.word()
        }
        result => serve(
            cx,
            primitive,
            result.or_else(|it| apply::retry(cx, it, primitive, args)),
            takes_many,
        ),
    }
}

/// Does what a primitive asks for as long as that needs no frame, as the driver would.
#[inline(never)]
fn serve<'v>(
    cx: Cx<'v>,
    primitive: Value<'v>,
    mut result: Result<Step<'v>>,
    takes_many: bool,
) -> Word {
    let exchange = cx.exchange();
    let floor = &cx.core.heap.signals.native_floor;
    while let Ok(Step(value)) = result
        && !cx.core.tier.stale.get()
    {
        if value.word() != marker::REQUEST {
            return value.word();
        }
        if (std::ptr::from_ref(&floor) as usize) < floor.load(Ordering::Relaxed) {
            break;
        }
        let copy = SmallVec::<[Word; 12]>::from_slice(&cx.core.values.borrow());
        // SAFETY: the words are current values. The functions that are given the slice are generic
        // over `'v` and return no reference, so it does not outlive the copy.
        let operands = unsafe { &*(copy.as_slice() as *const [_] as *const [Value<'v>]) };
        let (saved, stub, resume) = match cx.core.request.get() {
            Request::TailCall => return call_anything(cx, operands[0], &operands[1..], takes_many),
            Request::Return if takes_many && (2..=MOST_VALUES).contains(&copy.len()) => {
                exchange.values_header.set([copy.len() as Word, 0, 0]);
                exchange
                    .values
                    .as_array_of_cells()
                    .iter()
                    .zip(copy)
                    .for_each(|(cell, word)| cell.set(word));
                return marker::SEVERAL;
            }
            Request::Call(saved, resume) => (saved, Stub::Resume, resume as usize),
            Request::CallForValues(saved, resume) => (saved, Stub::ResumeValues, resume as usize),
            _ => break,
        };
        let (request, (state, call)) = (cx.core.request.get(), operands.split_at(saved));
        let entry = cx.claim_entry();
        let answer = call_anything(cx, call[0], &call[1..], stub == Stub::ResumeValues);
        if answer == UNWIND
            && let Some(next) = entry.and_then(|entry| exchange.intercept(cx, entry))
        {
            result = next;
            continue;
        }
        if answer == UNWIND || answer == marker::SEVERAL && stub == Stub::Resume {
            let (frames, words) = &mut *exchange.unwound.borrow_mut();
            frames.push(Suspended::Primitive(
                1 + saved,
                stub,
                resume,
                entry.map(|it| it.to_value().word()),
            ));
            words.push(primitive.word());
            words.extend_from_slice(&copy[..saved]);
            return UNWIND;
        }
        // SAFETY: nothing has been collected since the call gave it.
        let answer = unsafe { Value::from_word(answer) };
        result = match request {
            Request::Call(_, resume) => apply::resume(cx, resume, state, answer),
            Request::CallForValues(_, resume) => {
                let is_several = answer.word() == marker::SEVERAL;
                let one = [answer];
                let answers = SmallVec::<[_; 4]>::from_slice(if is_several {
                    exchange.values()
                } else {
                    &one
                });
                // SAFETY: as for `operands`.
                resume(cx, state, unsafe { &*std::ptr::from_ref(answers.as_slice()) })
            }
            _ => unreachable!("only calls are resumed"),
        };
    }
    exchange.unwind(Pending::Obey(primitive.word(), result.map(|step| step.0.word())))
}

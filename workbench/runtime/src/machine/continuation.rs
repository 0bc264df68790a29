//! Continuations as values.
//!
//! An escape continuation only names an entry of the dynamic chain. Any other is a copy of
//! the stack above a prompt, with the entries inside that prompt. Frames refer to one another
//! by distance, so the copy works wherever it is put back.

use super::dynamic::{Entry, Role};
use super::jump::{call_within, cut_to, deliver, jump, misplaced};
use super::snapshot::Snapshot;
use super::{Frame, prompt};
use crate::code::Stub;
use crate::{Arity, Callable, Cx, Error, Exn, Handle, Native, Object, Result, Step, Value};

/// Unless it is an escape, its slots are its tag, its frames and its entries, outermost first.
pub(crate) struct Continuation {
    pub extent: Extent,
    /// Where its frames were.
    origin: Frame,
    /// Whether it is composable, and its outermost frame has marks.
    starts_marked: bool,
}

impl Continuation {
    /// How far into its frames the owner of one of its entries is.
    fn offset(&self, entry: Entry<'_>) -> usize {
        entry.frame().above(self.origin)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// It can be called only from inside the call that made it.
    Escape,
    /// Calling it replaces the continuation up to a prompt.
    Full,
    /// Calling it extends the continuation.
    Composable,
}

const TAG: usize = 0;
const FRAMES: usize = 1;
const ENTRIES: usize = 2;

impl Native for Continuation {
    fn expected() -> &'static str {
        "continuation?"
    }

    fn type_name(&self) -> &'static str {
        "procedure"
    }

    fn as_callable(&self) -> Option<&dyn Callable> {
        Some(self)
    }
}

impl Callable for Continuation {
    fn arity(&self) -> Arity {
        Arity::at_least(0)
    }

    fn call<'v>(&self, cx: Cx<'v>, this: Object<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
        let values = cx.list(args.iter().copied());
        if self.extent == Extent::Escape && cx.core.stack.is_frameless() {
            return escape(cx, this.value(), values);
        }
        Ok(cx.detach(throw, &[this.value(), values]))
    }
}

/// `call/ec`.
pub(crate) fn call_with_escape<'v>(cx: Cx<'v>, receiver: Value<'v>) -> Step<'v> {
    let origin = cx.core.stack.current.get();
    let escape = cx
        .native(Continuation { extent: Extent::Escape, origin, starts_marked: false }, &[])
        .value();
    call_within(cx, (Role::Escape, escape, Value::FALSE), receiver, &[escape])
}

/// The continuation of the running primitive, up to the innermost prompt with this tag.
pub(crate) fn capture<'v>(cx: Cx<'v>, tag: Value<'v>, extent: Extent) -> Result<Value<'v>> {
    let prompt = prompt::find(cx, tag)?;
    let entries = cx.entries().take_while(|&it| it != prompt);
    if extent == Extent::Composable && entries.clone().any(is_barrier) {
        return Err(Error::new(Exn::Continuation, "cannot capture past continuation barrier"));
    }
    super::spill::spill(cx)?;
    let origin = prompt::body_of(prompt);
    let frames = Snapshot::take(cx, origin).0;
    let is_marked = cx.core.stack.return_address_of(origin) == Stub::Unmark.address();
    let starts_marked = is_marked && extent == Extent::Composable;
    let len = ENTRIES + entries.clone().count();
    let slot = |index| if index == FRAMES { frames } else { tag };
    let captured = cx.native_with(Continuation { extent, origin, starts_marked }, len, slot);
    for (index, entry) in (ENTRIES..len).rev().zip(entries) {
        captured.slots().set(cx, index, entry.to_value());
    }
    Ok(captured.value())
}

fn is_barrier(entry: Entry<'_>) -> bool {
    matches!(entry.role(), Role::Barrier | Role::Run)
}

type Captured<'v> = Handle<'v, Continuation>;

fn entries_of(continuation: Captured<'_>) -> impl DoubleEndedIterator<Item = Entry<'_>> {
    continuation.slots().slice(ENTRIES..).iter().filter_map(Entry::from_value)
}

fn entry_of(continuation: Captured<'_>, index: usize) -> Entry<'_> {
    Entry::from_value(continuation.slots().at(ENTRIES + index)).expect("an entry")
}

fn frames_of(continuation: Captured<'_>) -> Snapshot<'_> {
    Snapshot(continuation.slots().at(FRAMES))
}

/// The entries that would be in effect in a continuation, innermost first.
pub(crate) fn entries<'v>(cx: Cx<'v>, continuation: Captured<'v>) -> Option<Entry<'v>> {
    match continuation.extent {
        Extent::Escape => cx.entries().find(|entry| entry.key() == continuation.value()),
        Extent::Full | Extent::Composable => entries_of(continuation).next_back(),
    }
}

/// Calls a continuation with a list of values, or with a thunk to call inside it.
pub(crate) fn throw<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let (continuation, values) = (cx.expect::<Captured>(args[0])?, args[1]);
    match continuation.extent {
        Extent::Composable => {
            let base = cx.core.stack.own_frame();
            super::walk::unprotect(cx, base);
            reinstate(
                cx,
                continuation,
                values,
                Progress { base, words: 1, entries: 0, entered: 0, at_prompt: false },
            )
        }
        Extent::Full => replace(cx, continuation, values),
        Extent::Escape => escape(cx, continuation.value(), values),
    }
}

fn escape<'v>(cx: Cx<'v>, continuation: Value<'v>, values: Value<'v>) -> Result<Step<'v>> {
    let target = cx.entries().find(|entry| entry.key() == continuation);
    let target = target.ok_or_else(|| misplaced("attempt to jump into an escape continuation"))?;
    jump(cx, target, values, |cx, target, values| {
        cut_to(cx, target);
        Ok(deliver(cx, values))
    })
}

/// Leaves the winders that the continuation is not inside, and then puts it in place.
fn replace<'v>(cx: Cx<'v>, continuation: Captured<'v>, values: Value<'v>) -> Result<Step<'v>> {
    let prompt = prompt::find(cx, continuation.slots().at(TAG));
    let prompt = prompt.map_err(|error| error.who("continuation application"))?;
    let guards = |entry: &Entry<'v>| entry.role() == Role::Wind || is_barrier(*entry);
    let mut current: Vec<_> = cx.entries().take_while(|&it| it != prompt).filter(guards).collect();
    let (mut innermost_shared, mut shared) = (prompt, 0);
    let mut wanted = entries_of(continuation).enumerate().filter(|it| guards(&it.1)).peekable();
    while let Some(entry) = current.pop()
        && let Some((index, _)) = wanted.next_if(|(_, wanted)| wanted.key() == entry.key())
    {
        (innermost_shared, shared) = (entry, index + 1);
    }
    if wanted.any(|(_, entry)| is_barrier(entry)) {
        return Err(misplaced("attempt to cross a continuation barrier"));
    }
    let cargo = cx.vector(&[continuation.value(), values, Value::index(shared)]).value();
    jump(cx, innermost_shared, cargo, |cx, _, cargo| {
        // The jump may have come from a primitive whose state is where the frames will go.
        Ok(cx.detach(arrive, &cargo.as_vector().expect("a vector").slots().to_vec()))
    })
}

fn arrive<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let continuation = cx.expect::<Captured>(args[0])?;
    let prompt = prompt::find(cx, continuation.slots().at(TAG))?;
    let (stack, base) = (&cx.core.stack, prompt::body_of(prompt));
    let frames = frames_of(continuation);
    stack.reserve(base.plus(frames.len()))?;
    let common = frames.common_len(cx, base);
    if common > 0 {
        stack.lift_watermark();
        frames.restore(base, common..common + 1);
        stack.set_watermark(base.plus(common));
    } else {
        stack.disturb(base);
        frames.restore(base, 0..1);
    }
    cx.set_entries(Some(prompt));
    let progress = Progress {
        base,
        words: common + 1,
        entries: 0,
        entered: cx.expect(args[2])?,
        at_prompt: true,
    };
    reinstate(cx, continuation, args[1], progress)
}

/// How much of a continuation is back in place.
struct Progress {
    /// Where its outermost frame goes.
    base: Frame,
    words: usize,
    entries: usize,
    /// The winders before this entry need not be entered again.
    entered: usize,
    /// Whether `base` is known to return to a prompt, as the frame that was copied did.
    at_prompt: bool,
}

/// Puts back the rest of a continuation's entries and frames, and returns `values` to them.
fn reinstate<'v>(
    cx: Cx<'v>,
    continuation: Captured<'v>,
    values: Value<'v>,
    Progress { base, words, entries, entered, at_prompt }: Progress,
) -> Result<Step<'v>> {
    let (stack, frames) = (&cx.core.stack, frames_of(continuation));
    stack.reserve(base.plus(frames.len()))?;
    let restore_through = |last: usize| {
        frames.restore(base, words..last + 1);
        stack.current.set(base.plus(last));
    };
    for index in entries..continuation.slots().len() - ENTRIES {
        let entry = entry_of(continuation, index);
        match entry.role() {
            // These marks took the return address to the prompt, for which the caller's stands.
            Role::Marks if index == 0 && continuation.starts_marked => {
                cx.push_again(entry, base.return_address());
                base.set_return_address(Stub::Unmark.address());
            }
            Role::Marks => cx.push_again(entry, entry.return_address()),
            Role::Wind if index >= entered => {
                restore_through(continuation.offset(entry));
                let pre = entry.key().as_pair().expect("two thunks").car();
                let state = [continuation.value(), values, Value::index(index)];
                return Ok(cx.call_for_values_then(pre, &[], &state, |cx, state, _| {
                    Ok(cx.detach(rewound, state))
                }));
            }
            _ => cx.push_again(entry, base.plus(continuation.offset(entry)).0),
        }
    }
    restore_through(frames.len() - 1);
    if at_prompt {
        frames.share(cx, base);
    }
    Ok(deliver(cx, values))
}

/// Goes on from the frame of a winder whose pre thunk has run.
fn rewound<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let (continuation, winder) = (cx.expect::<Captured>(args[0])?, cx.expect(args[2])?);
    let offset = continuation.offset(entry_of(continuation, winder));
    let base = cx.core.stack.own_frame().minus(offset);
    let progress = Progress {
        base,
        words: offset + 1,
        entries: winder,
        entered: winder + 1,
        at_prompt: false,
    };
    reinstate(cx, continuation, args[1], progress)
}

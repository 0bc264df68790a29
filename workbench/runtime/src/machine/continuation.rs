//! Continuations as values.
//!
//! An escape continuation only names an entry of the dynamic chain. Any other is a copy of
//! the stack above a prompt, with the entries inside that prompt. Frames refer to one another
//! by distance, so the copy works wherever it is put back.

use super::dynamic::{Entry, Role};
use super::jump::{call_within, cut_to, jump, misplaced, return_list};
use super::{Frame, prompt};
use crate::code::Stub;
use crate::value::layout::Kind;
use crate::{Arity, Callable, Cx, Error, Exn, Handle, Native, Object, Result, Step, Value};

/// Unless it is an escape, its slots are its tag, its frames and its entries, outermost first.
pub(crate) struct Continuation {
    pub extent: Extent,
    /// Where its frames were.
    origin: Frame,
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
        Ok(cx.detach(throw, &[this.value(), cx.list(args.iter().copied())]))
    }
}

/// `call/ec`.
pub(crate) fn call_with_escape<'v>(cx: Cx<'v>, receiver: Value<'v>) -> Step<'v> {
    let origin = cx.core.stack.current.get();
    let escape = cx.native(Continuation { extent: Extent::Escape, origin }, &[]).value();
    call_within(cx, (Role::Escape, escape, Value::FALSE), receiver, &[escape])
}

/// The continuation of the running primitive, up to the innermost prompt with this tag.
pub(crate) fn capture<'v>(cx: Cx<'v>, tag: Value<'v>, extent: Extent) -> Result<Value<'v>> {
    let prompt = prompt::find(cx, tag)?;
    let mut entries: smallvec::SmallVec<[_; 8]> =
        cx.entries().take_while(|&it| it != prompt).collect();
    if extent == Extent::Composable && entries.iter().any(|&entry| is_barrier(entry)) {
        return Err(Error::new(Exn::Continuation, "cannot capture past continuation barrier"));
    }
    entries.reverse();
    let origin = prompt::body_of(prompt);
    cx.core.stack.disturb(origin);
    let frames = origin.slice(cx.core.stack.current.get().above(origin) + 1);
    let frames = cx.object_of(Kind::Record, frames);
    let slot = |index| match index {
        TAG => tag,
        FRAMES => frames,
        _ => entries[index - ENTRIES].to_value(),
    };
    Ok(cx.native_with(Continuation { extent, origin }, ENTRIES + entries.len(), slot).value())
}

fn is_barrier(entry: Entry<'_>) -> bool {
    matches!(entry.role(), Role::Barrier | Role::Run)
}

type Captured<'v> = Handle<'v, Continuation>;

fn entries_of(continuation: Captured<'_>) -> impl DoubleEndedIterator<Item = Entry<'_>> {
    continuation.slots().slice(ENTRIES..).iter().filter_map(Entry::from_value)
}

/// The entries that would be in effect in a continuation, innermost first.
pub(crate) fn entries<'v>(cx: Cx<'v>, continuation: Captured<'v>) -> Option<Entry<'v>> {
    match continuation.extent {
        Extent::Escape => cx.entries().find(|entry| entry.key() == continuation.value()),
        Extent::Full | Extent::Composable => entries_of(continuation).next_back(),
    }
}

/// Calls a continuation with a list of values.
fn throw<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let (continuation, values) = (cx.expect::<Captured>(args[0])?, args[1]);
    match continuation.extent {
        Extent::Composable => reinstate(cx, continuation, values, None, 0),
        Extent::Full => replace(cx, continuation, values),
        Extent::Escape => {
            let target = entries(cx, continuation)
                .ok_or_else(|| misplaced("attempt to jump into an escape continuation"))?;
            jump(cx, target, values, |cx, target, values| {
                cut_to(cx, target);
                Ok(return_list(cx, values))
            })
        }
    }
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
    cx.set_entries(Some(prompt));
    let body = prompt::body_of(prompt);
    cx.core.stack.disturb(body);
    body.set_return_address(Stub::ResumeValues.address());
    cx.core.stack.current.set(body);
    reinstate(cx, continuation, args[1], None, cx.expect(args[2])?)
}

/// Puts back a continuation's entries and frames, and returns `values` to them. The winders
/// before the index `entered` need not be entered again.
///
/// The current frame stands for the continuation's outermost one, or else for that of the
/// winder `resumed`, whose pre thunk has just run and before which all is in place.
fn reinstate<'v>(
    cx: Cx<'v>,
    continuation: Captured<'v>,
    values: Value<'v>,
    resumed: Option<usize>,
    entered: usize,
) -> Result<Step<'v>> {
    let stack = &cx.core.stack;
    let frames = continuation.slots().at(FRAMES).slots_of(Kind::Record).expect("frames");
    let offset = |entry: Entry<'v>| entry.frame().above(continuation.origin);
    let slots = continuation.slots().slice(ENTRIES..);
    let entry_at = |index| Entry::from_value(slots.at(index)).expect("an entry");
    let done = resumed.map_or(0, |winder| offset(entry_at(winder)));
    let base = stack.current.get().minus(done);
    stack.disturb(stack.current.get());
    stack.reserve(base.plus(frames.len()))?;
    let copy_through = |last: usize| {
        base.plus(done + 1).fill(frames.slice(done + 1..last + 1).words());
        stack.current.set(base.plus(last));
    };
    for index in resumed.unwrap_or(0)..slots.len() {
        let entry = entry_at(index);
        match entry.role() {
            Role::Marks if index == 0 && frames.at(0) == Value::address(Stub::Unmark.address()) => {
                cx.push_again(entry, base.return_address());
                base.set_return_address(Stub::Unmark.address());
            }
            Role::Marks => cx.push_again(entry, entry.return_address()),
            Role::Wind if index >= entered => {
                copy_through(offset(entry));
                let pre = entry.key().as_pair().expect("two thunks").car();
                let state = [continuation.value(), values, Value::index(index)];
                return Ok(cx.call_for_values_then(pre, &[], &state, |cx, state, _| {
                    Ok(cx.detach(rewound, state))
                }));
            }
            _ => cx.push_again(entry, base.plus(offset(entry)).0),
        }
    }
    copy_through(frames.len() - 1);
    Ok(return_list(cx, values))
}

fn rewound<'v>(cx: Cx<'v>, args: &'v [Value<'v>]) -> Result<Step<'v>> {
    let winder = cx.expect(args[2])?;
    reinstate(cx, cx.expect(args[0])?, args[1], Some(winder), winder + 1)
}

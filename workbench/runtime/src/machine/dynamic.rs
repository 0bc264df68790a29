//! What the continuation holds besides frames: marks, prompts, winders and handlers.
//!
//! These form a chain of immutable entries in the heap, innermost first, so a mark set or a
//! continuation can keep the chain as it is.
//!
//! Marks that are set in tail position belong to a frame that will simply return. So the
//! first of them takes the frame's return address, and leaves one that drops the entry.

use super::Frame;
use crate::code::{Op, Stub};
use crate::value::layout::Kind;
use crate::{Cx, Slots, Value};

/// What an entry is for, and what its key and value are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The value is a list of pairs, one for each mark on a frame.
    Marks,
    /// A tag and a handler.
    Prompt,
    /// The key is a pair of the thunks of a `dynamic-wind`.
    Wind,
    /// The key is an escape continuation.
    Escape,
    /// The value lists the predicates and handlers of a `with-handlers`.
    Catch,
    /// The value is a procedure that `raise` calls.
    Handler,
    /// The value is an exception whose handler is running.
    Handling,
    /// No continuation may enter. The key is unique.
    Barrier,
    /// A barrier at which a run starts.
    Run,
}

const ROLES: [Role; 9] = [
    Role::Marks,
    Role::Prompt,
    Role::Wind,
    Role::Escape,
    Role::Catch,
    Role::Handler,
    Role::Handling,
    Role::Barrier,
    Role::Run,
];

const ROLE: usize = 0;
const NEXT: usize = 1;
const KEY: usize = 2;
const VALUE: usize = 3;
/// For marks, the return address that they took, or null. Otherwise the frame that owns it.
const ADDRESS: usize = 4;
/// The innermost parameterization, so that finding it takes no search.
const PARAMETERIZATION: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Entry<'v>(Value<'v>);

impl<'v> Entry<'v> {
    /// The entry that [`Entry::to_value`] gave this for.
    #[inline]
    pub fn from_value(value: Value<'v>) -> Option<Entry<'v>> {
        value.is(Kind::Record).then_some(Entry(value))
    }

    pub fn to_value(self) -> Value<'v> {
        self.0
    }

    #[inline]
    fn slots(self) -> Slots<'v> {
        // SAFETY: a record holds values alone.
        unsafe { self.0.slots() }
    }

    #[inline]
    pub fn role(self) -> Role {
        ROLES[(self.slots().at(ROLE).word() >> 3) as usize]
    }

    #[inline]
    pub fn next(self) -> Option<Entry<'v>> {
        self.slots().at(NEXT).if_true().map(Entry)
    }

    /// This entry and those outside it.
    pub fn chain(self) -> impl Iterator<Item = Entry<'v>> + Clone {
        std::iter::successors(Some(self), |entry| entry.next())
    }

    #[inline]
    pub fn key(self) -> Value<'v> {
        self.slots().at(KEY)
    }

    #[inline]
    pub fn value(self) -> Value<'v> {
        self.slots().at(VALUE)
    }

    /// The frame of the primitive that pushed it.
    pub(super) fn frame(self) -> Frame {
        Frame(self.slots().at(ADDRESS).word() as *mut _)
    }

    /// Says where the frame of the primitive that pushed it now is.
    #[inline]
    pub(super) fn house(self, cx: Cx<'v>, frame: Frame) {
        self.slots().set(cx, ADDRESS, Value::address(frame.0));
    }

    pub(super) fn return_address(self) -> *const Op {
        self.slots().at(ADDRESS).word() as *const Op
    }

    pub fn is_prompt(self, tag: Value<'v>) -> bool {
        self.role() == Role::Prompt && self.key() == tag
    }

    /// The value of a mark, if this entry has it.
    pub fn mark(self, key: Value<'v>) -> Option<Value<'v>> {
        if self.role() == Role::Marks { find_mark(self.value(), key) } else { None }
    }
}

fn find_mark<'v>(marks: Value<'v>, key: Value<'v>) -> Option<Value<'v>> {
    marks.items().filter_map(Value::as_pair).find(|mark| mark.car() == key).map(|mark| mark.cdr())
}

impl<'v> Cx<'v> {
    #[inline]
    pub(crate) fn innermost_entry(self) -> Option<Entry<'v>> {
        // SAFETY: the collector updates this word.
        unsafe { Value::from_word(self.core.entries.0.get()) }.if_true().map(Entry)
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = Entry<'v>> + Clone {
        std::iter::successors(self.innermost_entry(), |entry| entry.next())
    }

    #[inline]
    pub(super) fn set_entries(self, innermost: Option<Entry<'v>>) {
        self.core.entries.0.set(innermost.map_or(Value::FALSE, Entry::to_value).word());
    }

    /// The innermost parameterization, or `#f`.
    #[inline]
    pub(crate) fn parameterization(self) -> Value<'v> {
        self.innermost_entry().map_or(Value::FALSE, |entry| entry.slots().at(PARAMETERIZATION))
    }

    #[inline]
    fn link(self, role: Role, key: Value<'v>, value: Value<'v>, address: Value<'v>) {
        let own = (role == Role::Marks).then(|| find_mark(value, Value::PARAMETERIZATION_KEY));
        let parameterization = own.flatten().unwrap_or_else(|| self.parameterization());
        let next = self.innermost_entry().map_or(Value::FALSE, Entry::to_value);
        let slots = [Value::index(role as usize), next, key, value, address, parameterization];
        self.set_entries(Some(Entry(self.object_of(Kind::Record, &slots))));
    }

    /// Pushes an entry for the running primitive, which must pop it when it resumes. If that
    /// has no frame, native code [claims](Cx::claim_entry) the entry.
    #[inline]
    pub(super) fn push_entry(self, role: Role, key: Value<'v>, value: Value<'v>) {
        self.link(role, key, value, Value::address(self.core.stack.current.get().0));
    }

    /// The entry that a primitive with no frame has just pushed, if it has. Should that
    /// primitive be given a frame after all, the entry must be [told](Entry::house).
    #[inline]
    pub(super) fn claim_entry(self) -> Option<Entry<'v>> {
        let is_new = |entry: &Entry<'v>| entry.frame().0.is_null() && entry.role() != Role::Marks;
        let entry = self.innermost_entry().filter(is_new)?;
        entry.house(self, Frame(std::ptr::dangling_mut()));
        Some(entry)
    }

    /// Pushes an entry of a captured continuation, which now has `address`.
    pub(super) fn push_again<T>(self, entry: Entry<'v>, address: *const T) {
        let address = Value::address(address);
        if entry.next() == self.innermost_entry() && entry.slots().at(ADDRESS) == address {
            return self.set_entries(Some(entry));
        }
        self.link(entry.role(), entry.key(), entry.value(), address);
    }

    #[inline]
    pub(super) fn pop_entry(self) -> Entry<'v> {
        let entry = self.innermost_entry().expect("pushes and pops are paired");
        self.set_entries(entry.next());
        entry
    }

    pub(super) fn push_marks(self, key: Value<'v>, value: Value<'v>, taken: Option<*const Op>) {
        let marks = self.cons(self.cons(key, value), Value::NULL);
        self.link(Role::Marks, Value::FALSE, marks, Value::address(taken.unwrap_or_default()));
    }

    /// Sets a mark among the innermost ones.
    pub(super) fn add_mark(self, key: Value<'v>, value: Value<'v>) {
        let entry = self.pop_entry();
        let is_other = |mark: &Value<'v>| mark.as_pair().is_some_and(|mark| mark.car() != key);
        let marks =
            self.cons(self.cons(key, value), self.list(entry.value().items().filter(is_other)));
        self.link(Role::Marks, Value::FALSE, marks, entry.slots().at(ADDRESS));
    }

    pub(super) fn mark_frame(self, frame: Frame, key: Value<'v>, value: Value<'v>) {
        if has_marks(frame) {
            return self.add_mark(key, value);
        }
        super::walk::unprotect(self, frame);
        self.push_marks(key, value, Some(frame.return_address()));
        frame.set_return_address(Stub::Unmark.address());
    }

    /// The mark on the frame of the running primitive's own continuation.
    pub(crate) fn immediate_mark(self, key: Value<'v>) -> Option<Value<'v>> {
        self.innermost_entry().filter(|_| has_marks(self.core.stack.own_frame()))?.mark(key)
    }

    /// Calls `procedure` in tail position, as the body of a `with-continuation-mark`.
    pub(crate) fn tail_call_marked(
        self,
        [key, value]: [Value<'v>; 2],
        procedure: Value<'v>,
        args: &[Value<'v>],
    ) -> crate::Step<'v> {
        self.mark_frame(self.core.stack.own_frame(), key, value);
        self.tail_call(procedure, args)
    }
}

/// Whether the innermost entry holds the marks of `frame`.
pub(super) fn has_marks(frame: Frame) -> bool {
    // SAFETY: every frame starts with a return address.
    unsafe { Op::call_before(frame.return_address()) }.0.is_marked()
}

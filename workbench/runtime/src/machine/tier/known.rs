//! What a compiler may take for granted about the values that it finds in a running program.

use super::Kinds;
use crate::code::{Closure, Global};
use crate::value::Word;
use crate::value::structure::{Action, Operation};
use crate::{Cx, Root, StructType, Value};

/// An operation on the instances of one structure type. An instance's slots are its type and then
/// its fields.
#[derive(Clone, Copy)]
pub enum StructOperation {
    /// Makes one from this many fields.
    Construct(usize),
    /// Tests for one.
    Test,
    /// Reads a field, and says whether that can change.
    Get(usize, bool),
    /// Changes a field.
    Set(usize),
}

/// How to tell that a structure type extends a given one.
#[derive(Clone, Copy)]
pub enum Ancestry {
    /// None does.
    Final,
    /// Its object has a slot of this index, and that holds the given type.
    InSlot(usize),
}

impl Global {
    /// Its value, if native code may rely on that never changing.
    pub fn constant<'v>(&self, cx: Cx<'v>) -> Option<Value<'v>> {
        cx.slot_value(self.slot).filter(|_| self.constancy.rely())
    }

    /// Where its value is kept.
    pub fn address(&self) -> *mut Word {
        self.word.as_ptr()
    }

    /// Notes that native code is going to assign it.
    pub fn will_change(&self, cx: Cx<'_>) {
        self.constancy.refute(cx);
    }
}

impl Root {
    /// Where the value is kept, for as long as this root lasts.
    pub fn location(&self) -> *const Word {
        self.address()
    }
}

impl<'v> Cx<'v> {
    /// The value that is kept at `location`.
    ///
    /// # Safety
    /// It must be that of a live [`Root`] of this machine, such as a literal of some bytecode.
    pub unsafe fn value_at(self, location: *const Word) -> Value<'v> {
        // SAFETY: the collector updates every root.
        unsafe { Value::from_word(*location) }
    }
}

/// The primitive in the word of an instruction, if it holds one.
///
/// # Safety
/// The word must be that of a value.
pub unsafe fn primitive_in<'v>(word: Word) -> Option<Value<'v>> {
    // SAFETY: it is kept only if it is a primitive, which every machine shares.
    Some(unsafe { Value::from_word(word) }).filter(|value| value.as_primitive().is_some())
}

impl<'v> Value<'v> {
    /// The length of a vector or another array.
    pub fn array_length(self) -> Option<usize> {
        let arrays =
            Kinds::VECTOR | Kinds::STRING | Kinds::BYTES | Kinds::FLVECTOR | Kinds::FXVECTOR;
        // SAFETY: these all have a header.
        Kinds::of(self).within(arrays).then(|| unsafe { self.header() }.len())
    }

    /// What this closure has captured at an index.
    pub fn captured(self, index: usize) -> Option<Value<'v>> {
        Closure::of(self)?.contents().get(Closure::PREFIX + index)
    }

    /// What this does and to which type, if it is a plain operation on structures.
    pub fn as_struct_operation(self) -> Option<(StructOperation, StructType<'v>)> {
        let operation = Operation::of(self)?;
        let (owner, number) = (operation.owner(), operation.number());
        let action = match operation.action() {
            Action::Construct => StructOperation::Construct(number),
            Action::Test => StructOperation::Test,
            Action::Get => StructOperation::Get(number, owner.is_mutable(number)),
            Action::Set => StructOperation::Set(number),
            Action::Elaborate | Action::GetAny | Action::SetAny => return None,
        };
        Some((action, owner))
    }
}

impl StructType<'_> {
    /// How native code can tell the types that extend this one.
    pub fn ancestry(self) -> Ancestry {
        if self.layout().finality.rely() {
            return Ancestry::Final;
        }
        // A subtype has the same slots, and then this type.
        // SAFETY: a structure type is an object with a header.
        Ancestry::InSlot(unsafe { self.value().header() }.len())
    }
}

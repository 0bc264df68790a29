//! Rust data as a value: hash tables, ports, regexps, paths, syntax objects.
//!
//! A native object is `[header][class][the Rust data][slots]`. The collector moves the data
//! as Rust would, traces the slots, and drops the data when the object dies. The data is
//! `'static` and so holds no [`Value`]: there is no tracing code to get wrong. Whatever must
//! grow goes in a vector in a slot.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::layout::{Header, Kind, address, tag};
use super::{Callable, Slots, Value, Word};
use crate::{Cx, FromValue, IntoValue};

/// A Rust type that can be a value. It is shared, so it changes only through cells.
pub trait Native: Any {
    /// What a contract violation says was expected when an argument is not of this type.
    fn expected() -> &'static str
    where
        Self: Sized,
    {
        "opaque value"
    }

    /// The name in the default printed form, `#<name>`.
    fn type_name(&self) -> &'static str;

    /// Appends the printed form, which is the same for `write`, `display` and `print`.
    fn print<'v>(&self, _cx: Cx<'v>, _slots: Slots<'v>, out: &mut String) {
        out.extend(["#<", self.type_name(), ">"]);
    }

    /// Whether this is `equal?` to another object.
    fn equal(&self, _other: &dyn Native) -> bool {
        false
    }

    /// A hash that agrees with [`Native::equal`], if that is overridden.
    fn equal_hash(&self) -> Option<u64> {
        None
    }

    /// What `object-name` gives.
    fn object_name<'v>(&self, _cx: Cx<'v>, _slots: Slots<'v>) -> Option<Value<'v>> {
        None
    }

    /// The memory that this owns outside the heap. Report growth to [`Cx::charge`].
    fn owned_bytes(&self) -> usize {
        0
    }

    /// This as a procedure, if it is one.
    fn as_callable(&self) -> Option<&dyn Callable> {
        None
    }
}

impl dyn Native {
    /// This as a `T`, if it is one.
    pub fn downcast_ref<T: Native>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// What the machine must know of the type of a native object.
pub(crate) struct Class {
    type_id: TypeId,
    /// The words before the first slot.
    pub prefix: usize,
    as_dyn: fn(*mut Word) -> *mut dyn Native,
}

impl Class {
    const fn of<T: Native>() -> Class {
        assert!(align_of::<T>() <= align_of::<Word>(), "put highly aligned data in a `Box`");
        Class {
            type_id: TypeId::of::<T>(),
            prefix: 2 + size_of::<T>().div_ceil(size_of::<Word>()),
            as_dyn: |data| data.cast::<T>(),
        }
    }

    /// # Safety
    /// `object` must be a native object that has not been forwarded.
    #[inline(always)]
    pub unsafe fn at(object: *mut Word) -> &'static Class {
        // SAFETY: `Cx::native` put a static class in the second word.
        unsafe { &*(*object.add(1) as *const Class) }
    }

    /// Drops the Rust data of an object. A panic in its destructor goes no further, since the
    /// heap is in no state to be left.
    ///
    /// # Safety
    /// As for [`Class::at`], and the data must never be used again.
    pub unsafe fn drop_data(object: *mut Word) {
        // SAFETY: the caller's promise.
        _ = catch_unwind(AssertUnwindSafe(|| unsafe { Class::data(object).drop_in_place() }));
    }

    /// The Rust data of an object.
    ///
    /// # Safety
    /// As for [`Class::at`].
    pub unsafe fn data(object: *mut Word) -> *mut dyn Native {
        // SAFETY: the data follows the header and the class.
        unsafe { (Class::at(object).as_dyn)(object.add(2)) }
    }
}

wrapper!(
    /// A native object of any type.
    Object, as_object, "opaque value", |value| value.is(Kind::Native)
);

impl<'v> Object<'v> {
    /// The Rust data.
    pub fn data(self) -> &'v dyn Native {
        // SAFETY: this is a native object, which stays in place for `'v`.
        unsafe { &*Class::data(address(self.0.word())) }
    }

    /// The values that the object holds. The machine trusts those of its own types, so other
    /// crates reach slots only through a [`Handle`], whose type they must be able to name.
    #[inline(always)]
    pub(crate) fn slots(self) -> Slots<'v> {
        let object = address(self.0.word());
        // SAFETY: the slots run from the end of the prefix to the end of the object.
        unsafe {
            let prefix = Class::at(object).prefix;
            Slots::new(object.add(prefix), self.0.header().len() + 1 - prefix)
        }
    }
}

/// A native object whose data is a `T`.
pub struct Handle<'v, T>(Object<'v>, PhantomData<&'v T>);

impl<'v, T: Native> Handle<'v, T> {
    /// # Safety
    /// `value` must be a native object whose data is a `T`.
    #[inline(always)]
    pub(crate) unsafe fn assume(value: Value<'v>) -> Self {
        Handle(Object(value), PhantomData)
    }

    /// This as a value of any kind.
    #[inline(always)]
    pub fn value(self) -> Value<'v> {
        self.0.0
    }

    /// The Rust data.
    #[inline(always)]
    pub fn data(self) -> &'v T {
        // SAFETY: a handle is made only for an object whose class is that of `T`.
        unsafe { &*address(self.0.0.word()).add(2).cast() }
    }

    /// The values that the object holds.
    #[inline(always)]
    pub fn slots(self) -> Slots<'v> {
        let (object, prefix) = (self.0.0, const { Class::of::<T>().prefix });
        // SAFETY: the slots run from the end of the prefix to the end of the object.
        unsafe {
            Slots::new(address(object.word()).add(prefix), object.header().len() + 1 - prefix)
        }
    }
}

impl<T> Copy for Handle<'_, T> {}
impl<T> Clone for Handle<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Native> Deref for Handle<'_, T> {
    type Target = T;
    #[inline(always)]
    fn deref(&self) -> &T {
        self.data()
    }
}

impl<'v, T: Native> FromValue<'v> for Handle<'v, T> {
    const EXPECTED: &'static str = "";

    fn expected() -> &'static str {
        T::expected()
    }

    #[inline(always)]
    fn from_value(value: Value<'v>) -> Option<Self> {
        value.downcast()
    }
}

impl<'v, T> IntoValue<'v> for Handle<'v, T> {
    #[inline(always)]
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        self.0.0
    }
}

impl<'v, T> From<Handle<'v, T>> for Value<'v> {
    #[inline(always)]
    fn from(handle: Handle<'v, T>) -> Self {
        handle.0.0
    }
}

impl<'v> Value<'v> {
    /// This as a native object, if it is one whose data is a `T`.
    #[inline(always)]
    pub fn downcast<T: Native>(self) -> Option<Handle<'v, T>> {
        let object = self.as_object()?;
        // SAFETY: this is a native object.
        let class = unsafe { Class::at(address(self.word())) };
        if class.type_id == TypeId::of::<T>() { Some(Handle(object, PhantomData)) } else { None }
    }
}

impl<'v> Cx<'v> {
    /// A new object that holds `data` and `slots`. Data with no destructor costs no more to
    /// make or to collect than a vector does.
    #[inline]
    pub fn native<T: Native>(self, data: T, slots: &[Value<'v>]) -> Handle<'v, T> {
        self.native_with(data, slots.len(), |index| slots[index])
    }

    /// As [`Cx::native`], with `len` slots taken from `slot`.
    #[inline]
    pub fn native_with<T: Native>(
        self,
        data: T,
        len: usize,
        mut slot: impl FnMut(usize) -> Value<'v>,
    ) -> Handle<'v, T> {
        let class: &'static Class = const { &Class::of::<T>() };
        let heap = &self.core.heap;
        let owned = data.owned_bytes();
        let header = Header::new(Kind::Native, len.saturating_add(class.prefix - 1));
        let object = heap.allocate_object(header);
        // SAFETY: the object has room for the prefix and the slots. It is made whole before
        // `slot` runs, so a panic there leaves nothing that could mislead the collector.
        let value = unsafe {
            *object.add(1) = std::ptr::from_ref(class) as Word;
            object.add(2).cast::<T>().write(data);
            object.add(class.prefix).write_bytes(0, len);
            for index in 0..len {
                *object.add(class.prefix + index) = slot(index).word();
            }
            Value::from_word(object as Word | tag::OBJECT)
        };
        if std::mem::needs_drop::<T>() {
            heap.finalise_later(value.word(), owned);
        }
        Handle(Object(value), PhantomData)
    }
}

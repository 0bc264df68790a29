//! Values: one word each, with three tag bits.
//!
//! | Tag | Value | The rest of the word |
//! |---|---|---|
//! | 0 | fixnum | a signed 61-bit integer |
//! | 1 | pair | the address of two words |
//! | 2 | float | the address of a header and the float |
//! | 3 | closure | the address of a header, its code and what it captured |
//! | 4 | other object | the address of a header and its contents |
//! | 6 | immediate | five bits of type, then a character, a constant or a fixed address |
//! | 7 | not a value | the header of an object |
//!
//! Each kind of object has a wrapper, such as [`Pair`], that proves the kind was checked.

/// Declares a [`Value`] that is known to be of one kind, with its conversions.
macro_rules! wrapper {
    ($(#[$doc:meta])* $name:ident, $cast:ident, $expected:literal, |$value:ident| $test:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<'v>($crate::Value<'v>);

        impl<'v> $name<'v> {
            /// This as a value of any kind.
            #[inline(always)]
            pub fn value(self) -> $crate::Value<'v> {
                self.0
            }
        }

        impl<'v> $crate::Value<'v> {
            #[doc = concat!("This as a [`", stringify!($name), "`], if it is one.")]
            #[inline(always)]
            pub fn $cast(self) -> Option<$name<'v>> {
                let $value = self;
                if $test { Some($name(self)) } else { None }
            }
        }

        impl<'v> From<$name<'v>> for $crate::Value<'v> {
            #[inline(always)]
            fn from(wrapper: $name<'v>) -> Self {
                wrapper.0
            }
        }

        impl<'v> $crate::FromValue<'v> for $name<'v> {
            const EXPECTED: &'static str = $expected;
            #[inline(always)]
            fn from_value(value: $crate::Value<'v>) -> Option<Self> {
                value.$cast()
            }
        }

        impl<'v> $crate::IntoValue<'v> for $name<'v> {
            #[inline(always)]
            fn into_value(self, _: $crate::Cx<'v>) -> $crate::Value<'v> {
                self.0
            }
        }
    };
}

mod array;
mod container;
pub mod layout;
mod native;
mod number;
mod pair;
mod procedure;
mod slots;
pub(crate) mod structure;
mod symbol;
mod view;

use std::fmt;
use std::marker::PhantomData;

pub use array::{Array, Bytes, Element, FlVector, FxVector, Str};
pub use container::{Boxed, MutablePair, Vector, WeakBox};
pub(crate) use native::Class;
pub use native::{Handle, Native, Object};
pub(crate) use pair::Walk;
pub use pair::{Items, List, Pair};
pub use procedure::{Callable, Procedure};
pub use slots::Slots;
pub use structure::{Instance, Property, StructType};
pub(crate) use symbol::SymbolTable;
pub use symbol::{Keyword, Sym};
pub use view::View;

use crate::Primitive;
use layout::{Immediate, tag};

/// A value without its brand, as the heap and the stack hold it.
pub type Word = u64;

/// Makes `'v` invariant, so that values of two machines never have the same type, and keeps a
/// value on its machine's thread.
pub(crate) type Brand<'v> = PhantomData<*mut &'v ()>;

/// Any Racket value. `==` is Racket's `eq?`.
///
/// `Hash` goes by address, so it holds for `'v` only; [`Cx::identity_hash`] lasts.
///
/// It cannot go to another thread, where it would race for the heap:
///
/// ```compile_fail,E0277
/// wb_runtime::Vm::default().enter(|cx| {
///     let text = cx.string("shared");
///     std::thread::scope(|threads| drop(threads.spawn(move || text.is_immutable())));
/// });
/// ```
///
/// [`Cx::identity_hash`]: crate::Cx::identity_hash
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'v>(Word, Brand<'v>);

impl<'v> Value<'v> {
    /// `#f`.
    pub const FALSE: Self = Value::immediate(Immediate::Boolean, 0);
    /// `#t`.
    pub const TRUE: Self = Value::immediate(Immediate::Boolean, 1);
    /// The empty list.
    pub const NULL: Self = Value::immediate(Immediate::Constant, 0);
    /// The result of an effect.
    pub const VOID: Self = Value::immediate(Immediate::Constant, 1);
    /// The end of a port.
    pub const EOF: Self = Value::immediate(Immediate::Constant, 2);
    /// The `undefined` of `racket/undefined`.
    pub const UNDEFINED: Self = Value::immediate(Immediate::Constant, 3);

    /// Marks a slot or an argument as absent. No program sees it.
    pub(crate) const VACANT: Self = Value::immediate(Immediate::Marker, 0x101);
    /// The key of the continuation mark that holds a parameterization.
    pub(crate) const PARAMETERIZATION_KEY: Self = Value::immediate(Immediate::Constant, 4);

    /// The least fixnum.
    pub const MIN_FIXNUM: i64 = i64::MIN >> 3;
    /// The greatest fixnum.
    pub const MAX_FIXNUM: i64 = i64::MAX >> 3;

    /// # Safety
    /// `word` must be a value of the machine that `'v` brands, and current: read from a
    /// place that the collector updates, or made since the last collection.
    #[inline(always)]
    pub(crate) const unsafe fn from_word(word: Word) -> Self {
        Value(word, PhantomData)
    }

    /// Its bits.
    #[inline(always)]
    pub const fn word(self) -> Word {
        self.0
    }

    #[inline(always)]
    const fn immediate(kind: Immediate, payload: u64) -> Self {
        Value(kind.word(payload), PhantomData)
    }

    #[inline(always)]
    fn payload(self, kind: Immediate) -> Option<u64> {
        if self.0 as u8 == kind.word(0) as u8 { Some(self.0 >> 8) } else { None }
    }

    /// `n`, if it fits 61 bits. [`Cx::integer`](crate::Cx::integer) takes any.
    #[inline(always)]
    pub const fn fixnum(n: i64) -> Option<Self> {
        if n << 3 >> 3 == n { Some(Value::wrapping_fixnum(n)) } else { None }
    }

    /// The low 61 bits of `n`.
    #[inline(always)]
    pub const fn wrapping_fixnum(n: i64) -> Self {
        Value((n << 3) as Word, PhantomData)
    }

    /// A length or an index of something in memory, which always fits a fixnum.
    #[inline(always)]
    pub const fn index(n: usize) -> Self {
        Value::wrapping_fixnum(n as i64)
    }

    /// The integer, if this is a fixnum.
    #[inline(always)]
    pub fn as_fixnum(self) -> Option<i64> {
        if self.0 & 7 == tag::FIXNUM { Some(self.0 as i64 >> 3) } else { None }
    }

    /// The integer, if this is a fixnum and not negative.
    #[inline(always)]
    pub fn as_index(self) -> Option<usize> {
        if self.0 & (1 << 63 | 7) == tag::FIXNUM { Some((self.0 >> 3) as usize) } else { None }
    }

    /// The character, if this is one.
    #[inline(always)]
    pub fn as_char(self) -> Option<char> {
        char::from_u32(self.payload(Immediate::Char)? as u32)
    }

    /// The boolean, if this is one.
    #[inline(always)]
    pub fn as_bool(self) -> Option<bool> {
        Some(self.payload(Immediate::Boolean)? != 0)
    }

    /// The entry of a primitive table, if this is the procedure of one.
    #[inline(always)]
    pub fn as_primitive(self) -> Option<&'static Primitive> {
        // SAFETY: only `Value::primitive` makes an immediate of this type.
        Some(unsafe { &*(self.payload(Immediate::Primitive)? as *const Primitive) })
    }

    /// Whether this is in the heap. Any other value is equal only to itself.
    #[inline(always)]
    pub(crate) fn is_pointer(self) -> bool {
        layout::is_pointer(self.0)
    }

    /// Whether this is anything but `#f`.
    #[inline(always)]
    pub fn is_true(self) -> bool {
        self.0 != Value::FALSE.0
    }

    /// Whether this is `#f`.
    #[inline(always)]
    pub fn is_false(self) -> bool {
        self.0 == Value::FALSE.0
    }

    /// Whether this is the empty list.
    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0 == Value::NULL.0
    }

    /// This value, unless it is `#f`.
    #[inline(always)]
    pub fn if_true(self) -> Option<Self> {
        if self.is_true() { Some(self) } else { None }
    }
}

impl From<bool> for Value<'_> {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Value::immediate(Immediate::Boolean, truth as u64)
    }
}

impl From<char> for Value<'_> {
    #[inline(always)]
    fn from(c: char) -> Self {
        Value::immediate(Immediate::Char, c as u64)
    }
}

impl From<i32> for Value<'_> {
    #[inline(always)]
    fn from(n: i32) -> Self {
        Value::wrapping_fixnum(n as i64)
    }
}

impl Value<'_> {
    /// One of the words of [`layout::marker`].
    #[inline(always)]
    pub(crate) const fn marker(word: Word) -> Self {
        Value::immediate(Immediate::Marker, word >> 8)
    }

    /// An address that is a multiple of eight, which the collector takes for a fixnum.
    #[inline(always)]
    pub(crate) fn address<T>(address: *const T) -> Self {
        Value(address as Word & !7, PhantomData)
    }

    /// The procedure of a table entry whose body is a function.
    #[inline(always)]
    pub(crate) fn primitive(primitive: &'static Primitive) -> Self {
        Value::immediate(Immediate::Primitive, std::ptr::from_ref(primitive) as u64)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Value({:#x})", self.0)
    }
}

//! Strings, byte strings, flvectors and fxvectors: arrays that hold no values.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Write};
use std::marker::PhantomData;

use super::layout::{Header, Kind, address, tag};
use super::{Value, Word};
use crate::{Cx, FromValue, IntoValue, Result};

/// An array of characters, bytes or numbers. It is mutable or immutable from birth.
#[derive(Clone, Copy)]
pub struct Array<'v, T>(Value<'v>, PhantomData<T>);

/// A string.
pub type Str<'v> = Array<'v, char>;
/// A byte string.
pub type Bytes<'v> = Array<'v, u8>;
/// An flvector.
pub type FlVector<'v> = Array<'v, f64>;
/// An fxvector.
pub type FxVector<'v> = Array<'v, i64>;

/// What an [`Array`] can hold.
pub trait Element: sealed::Element {}

mod sealed {
    pub trait Element: Copy + Default + 'static {
        const KIND: super::Kind;
        const EXPECTED: &'static str;
    }
}

macro_rules! elements {
    ($($element:ty: $kind:ident, $cast:ident, $expected:literal;)*) => {$(
        impl Element for $element {}

        impl sealed::Element for $element {
            const KIND: Kind = Kind::$kind;
            const EXPECTED: &'static str = $expected;
        }

        impl<'v> Value<'v> {
            #[doc = concat!("This as an array, if it satisfies `", $expected, "`.")]
            #[inline(always)]
            pub fn $cast(self) -> Option<Array<'v, $element>> {
                Array::from_value(self)
            }
        }
    )*};
}

elements! {
    char: String, as_string, "string?";
    u8: Bytes, as_bytes, "bytes?";
    f64: FlVector, as_flvector, "flvector?";
    i64: FxVector, as_fxvector, "fxvector?";
}

impl<'v, T: Element> Array<'v, T> {
    /// This as a value of any kind.
    #[inline(always)]
    pub fn value(self) -> Value<'v> {
        self.0
    }

    #[inline(always)]
    fn raw(self) -> *const [T] {
        // SAFETY: the header counts the elements that follow it.
        unsafe {
            let start = address(self.0.word()).add(1);
            std::ptr::slice_from_raw_parts(start.cast(), self.0.header().len())
        }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.raw().len()
    }

    /// Whether there are no elements.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The element at `index`, if that is in range.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: the index is in range, and every element is written at birth.
        if index < self.len() { Some(unsafe { *self.raw().cast::<T>().add(index) }) } else { None }
    }

    /// The elements in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone {
        self.range(0..self.len())
    }

    /// The elements in `range`, which must be within the array.
    #[inline]
    pub fn range(
        self,
        range: std::ops::Range<usize>,
    ) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone {
        assert!(range.end <= self.len(), "the range is within the array");
        // SAFETY: the index is in range, and the closure holds `self` and so its brand.
        range.map(move |index| unsafe { *self.raw().cast::<T>().add(index) })
    }

    /// The elements, to read and write, unless the array is immutable.
    #[inline(always)]
    pub fn cells(self) -> Option<&'v [Cell<T>]> {
        // SAFETY: `contents` lends a plain slice only of an array that is immutable for life.
        if self.0.is_immutable() { None } else { Some(unsafe { &*(self.raw() as *const _) }) }
    }

    /// The elements: borrowed if the array is immutable, and otherwise copied.
    pub fn contents(self) -> Cow<'v, [T]> {
        // SAFETY: nothing writes to an immutable array, nor to another while it is copied.
        let elements = unsafe { &*self.raw() };
        if self.0.is_immutable() { elements.into() } else { elements.to_vec().into() }
    }

    /// Whether the two have equal elements.
    #[inline]
    pub fn has_elements_of(self, other: Self) -> bool
    where
        T: PartialEq,
    {
        // SAFETY: nothing writes to either while they are compared.
        unsafe { *self.raw() == *other.raw() }
    }

    /// This array if it is immutable, or else an immutable copy.
    pub fn to_immutable(self, cx: Cx<'v>) -> Self {
        if self.0.is_immutable() { self } else { cx.immutable_array(self.len(), self.iter()) }
    }
}

impl<'v, T: Element> FromValue<'v> for Array<'v, T> {
    const EXPECTED: &'static str = <T as sealed::Element>::EXPECTED;
    #[inline(always)]
    fn from_value(value: Value<'v>) -> Option<Self> {
        if value.is(T::KIND) { Some(Array(value, PhantomData)) } else { None }
    }
}

impl<'v, T> IntoValue<'v> for Array<'v, T> {
    #[inline(always)]
    fn into_value(self, _: Cx<'v>) -> Value<'v> {
        self.0
    }
}

impl<'v, T> From<Array<'v, T>> for Value<'v> {
    #[inline(always)]
    fn from(array: Array<'v, T>) -> Self {
        array.0
    }
}

impl fmt::Display for Str<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|c| f.write_char(c))
    }
}

impl<'v> Cx<'v> {
    /// A new mutable array of the first `len` of `elements`, padded with zeros.
    #[inline]
    pub fn array<T: Element>(
        self,
        len: usize,
        elements: impl IntoIterator<Item = T>,
    ) -> Array<'v, T> {
        let len = if self.refuses(len, size_of::<T>()) { 0 } else { len };
        let object = self.core.heap.allocate_object(Header::new(T::KIND, len));
        // SAFETY: the object has room for `len` elements, and each is written.
        unsafe {
            let (start, mut written) = (object.add(1).cast::<T>(), 0);
            // Two loops, because the first can often become a block move.
            for (index, element) in (0..len).zip(elements) {
                start.add(index).write(element);
                written = index + 1;
            }
            (written..len).for_each(|index| start.add(index).write(T::default()));
            Array(Value::from_word(object as Word | tag::OBJECT), PhantomData)
        }
    }

    /// As [`Cx::array`], but immutable.
    pub fn immutable_array<T: Element>(
        self,
        len: usize,
        elements: impl IntoIterator<Item = T>,
    ) -> Array<'v, T> {
        let array = self.array(len, elements);
        array.0.freeze();
        array
    }

    /// A new mutable array of `len` elements, or a refusal if it would not fit in memory.
    pub fn make_array<T: Element>(self, len: usize, fill: T) -> Result<Array<'v, T>> {
        self.reserve(len, size_of::<T>())?;
        Ok(self.array(len, std::iter::repeat(fill)))
    }

    /// A new mutable string.
    pub fn string(self, text: &str) -> Value<'v> {
        match text.is_ascii() {
            true => self.array(text.len(), text.bytes().map(char::from)).0,
            false => self.array(text.chars().count(), text.chars()).0,
        }
    }

    /// A new immutable string.
    pub fn immutable_string(self, text: &str) -> Value<'v> {
        let string = self.string(text);
        string.freeze();
        string
    }

    /// A new mutable byte string.
    pub fn bytes(self, bytes: &[u8]) -> Value<'v> {
        self.array(bytes.len(), bytes.iter().copied()).0
    }

    /// A new immutable byte string.
    pub fn immutable_bytes(self, bytes: &[u8]) -> Value<'v> {
        self.immutable_array(bytes.len(), bytes.iter().copied()).0
    }
}

//! Numbers as values: a fixnum, a boxed float, or else a [`Number`] in a native object.

use wb_datum::Number;

use super::layout::{Header, Kind, tag};
use super::{Native, Value, Word};
use crate::Cx;

impl Native for Number {
    fn type_name(&self) -> &'static str {
        "number"
    }

    fn owned_bytes(&self) -> usize {
        const OVERHEAD: usize = 64;
        OVERHEAD + self.size()
    }
}

impl<'v> Value<'v> {
    /// The float, if this is one.
    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        let float = (self.word().wrapping_sub(tag::FLOAT).wrapping_add(8)) as *const f64;
        // SAFETY: a value with this tag points to a header and a float.
        if self.has_tag(tag::FLOAT) { Some(unsafe { *float }) } else { None }
    }

    /// The number, if this is an exact one and not a fixnum.
    #[inline]
    pub fn as_big(self) -> Option<&'v Number> {
        Some(self.downcast::<Number>()?.data())
    }

    /// The number, if this is one. A big one is shared, not copied.
    #[inline]
    pub fn as_number(self) -> Option<Number> {
        match (self.as_fixnum(), self.as_float()) {
            (Some(n), _) => Some(Number::Int(n)),
            (_, Some(x)) => Some(Number::Float(x)),
            _ => self.as_big().cloned(),
        }
    }

    /// Whether this is a number.
    #[inline]
    pub fn is_number(self) -> bool {
        self.has_tag(tag::FIXNUM) || self.has_tag(tag::FLOAT) || self.as_big().is_some()
    }

    /// Racket's `eqv?`.
    #[inline]
    pub fn is_eqv(self, other: Value<'v>) -> bool {
        self == other
            || match (self.as_float(), other.as_float()) {
                (Some(x), Some(y)) => x.to_bits() == y.to_bits() || (x.is_nan() && y.is_nan()),
                _ => self.as_big().is_some_and(|big| Some(big) == other.as_big()),
            }
    }
}

impl<'v> Cx<'v> {
    /// A float.
    #[inline(always)]
    pub fn float(self, x: f64) -> Value<'v> {
        let object = self.core.heap.allocate_small(2);
        // SAFETY: the two words are ours to fill.
        unsafe {
            *object.cast() = [Header::new(Kind::Float, 1).0, x.to_bits()];
            Value::from_word(object as Word | tag::FLOAT)
        }
    }

    /// An exact integer.
    #[inline]
    pub fn integer(self, n: i64) -> Value<'v> {
        Value::fixnum(n).unwrap_or_else(|| self.native(Number::Int(n), &[]).value())
    }

    /// Any number.
    #[inline]
    pub fn number(self, number: Number) -> Value<'v> {
        match number {
            Number::Int(n) => self.integer(n),
            Number::Float(x) => self.float(x),
            big => {
                _ = Number::allow_bits(8 * big.size());
                self.native(big, &[]).value()
            }
        }
    }
}

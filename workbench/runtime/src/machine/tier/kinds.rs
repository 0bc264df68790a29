//! Sets of the kinds of value that native code tells apart.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use crate::Value;
use crate::value::layout::{Header, Immediate, Kind, tag};

/// A set of kinds: what a value has been seen to be, or is known to be.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Kinds(u32);

macro_rules! kinds {
    ($($name:ident)*; $($object:ident = $kind:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name,)* $($object,)* }

        const NAMES: &[&str] = &[$(stringify!($name),)* $(stringify!($object),)*];
        const OBJECTS: &[(Kinds, Kind)] = &[$((Kinds::$object, Kind::$kind)),*];

        #[allow(missing_docs)]
        impl Kinds {
            $(pub const $name: Kinds = Kinds(1 << Bit::$name as u32);)*
            $(pub const $object: Kinds = Kinds(1 << Bit::$object as u32);)*
        }
    };
}

kinds! {
    FIXNUM FLOAT PAIR CLOSURE FALSE TRUE NULL CHAR SYMBOL MARKER OTHER_IMMEDIATE OTHER_OBJECT;
    VECTOR = Vector BOX = Box MUTABLE_PAIR = MutablePair INSTANCE = Instance
    STRING = String BYTES = Bytes FLVECTOR = FlVector FXVECTOR = FxVector
}

impl Kinds {
    /// No kind at all.
    pub const NONE: Kinds = Kinds(0);
    /// Every kind.
    pub const ANY: Kinds = Kinds((1 << NAMES.len()) - 1);
    /// `#t` or `#f`.
    pub const BOOLEAN: Kinds = Kinds(Kinds::TRUE.0 | Kinds::FALSE.0);
    /// The kinds that are not in the heap.
    pub const IMMEDIATE: Kinds = Kinds(
        Kinds::FIXNUM.0
            | Kinds::BOOLEAN.0
            | Kinds::NULL.0
            | Kinds::CHAR.0
            | Kinds::SYMBOL.0
            | Kinds::MARKER.0
            | Kinds::OTHER_IMMEDIATE.0,
    );

    /// The kind of a value.
    pub fn of(value: Value<'_>) -> Kinds {
        match value.word() & 7 {
            tag::PAIR => Kinds::PAIR,
            tag::FLOAT => Kinds::FLOAT,
            tag::CLOSURE => Kinds::CLOSURE,
            tag::OBJECT => {
                OBJECTS.iter().find(|it| value.is(it.1)).map_or(Kinds::OTHER_OBJECT, |it| it.0)
            }
            _ => Kinds::of_immediate(value.word()),
        }
    }

    /// The kind of a word that is not a pointer.
    pub fn of_immediate(word: u64) -> Kinds {
        let is = |kind: Immediate| word as u8 == kind.word(0) as u8;
        match word {
            _ if word & 7 == tag::FIXNUM => Kinds::FIXNUM,
            _ if word == Value::FALSE.word() => Kinds::FALSE,
            _ if word == Value::TRUE.word() => Kinds::TRUE,
            _ if word == Value::NULL.word() => Kinds::NULL,
            _ if is(Immediate::Char) => Kinds::CHAR,
            _ if is(Immediate::Symbol) => Kinds::SYMBOL,
            _ if is(Immediate::Marker) => Kinds::MARKER,
            _ => Kinds::OTHER_IMMEDIATE,
        }
    }

    /// The header of an object of this one kind, if the kind is told by its header.
    pub fn header(self, len: usize) -> Option<Header> {
        OBJECTS.iter().find(|it| it.0 == self).map(|it| Header::new(it.1, len))
    }

    /// Whether every kind here is in `other`.
    pub fn within(self, other: Kinds) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether some kind here is in `other`.
    pub fn meets(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether there is exactly one.
    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }
}

impl BitOr for Kinds {
    type Output = Kinds;
    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;
    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl Not for Kinds {
    type Output = Kinds;
    fn not(self) -> Kinds {
        Kinds(self.0 ^ Kinds::ANY.0)
    }
}

impl fmt::Debug for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let members = NAMES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        let names: Vec<_> = members.map(|(_, name)| name.to_lowercase()).collect();
        f.write_str(&if names.len() > NAMES.len() / 2 { "any".into() } else { names.join("|") })
    }
}

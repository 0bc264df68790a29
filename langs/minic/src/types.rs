//! The types of values and variables, and how C spells them.

use std::fmt;
use std::rc::Rc;

/// A type. Functions are not values, so they have none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// No value.
    Void,
    /// Signed, of 8 bits.
    Char,
    /// Signed, of 32 bits.
    Int,
    /// Floating, of 64 bits.
    Double,
    /// A pointer to this.
    Pointer(Rc<Type>),
    /// So many of these, or an [`UNKNOWN`] number.
    Array(Rc<Type>, u32),
}

/// The length of an array that its initialiser or a macro's argument is yet to give.
pub const UNKNOWN: u32 = 0;

impl Type {
    pub fn pointer(self) -> Type {
        Type::Pointer(self.into())
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Type::Char | Type::Int)
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_integer() || *self == Type::Double
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Type::Pointer(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Type::Array(..))
    }

    /// What this points to.
    pub fn target(&self) -> Option<&Type> {
        match self {
            Type::Pointer(target) => Some(target),
            _ => None,
        }
    }

    /// The type that is not an array which this is made of, and how many of those it holds.
    pub fn scalars(&self) -> (&Type, u32) {
        let Type::Array(element, length) = self else { return (self, 1) };
        let (scalar, count) = element.scalars();
        (scalar, count * length)
    }

    /// The size in bytes, as `sizeof` gives it, unless there is none that fits an `int`.
    pub fn size(&self) -> Option<i32> {
        match self {
            Type::Void => None,
            Type::Char => Some(1),
            Type::Int => Some(4),
            Type::Double | Type::Pointer(_) => Some(8),
            Type::Array(element, length) => element.size()?.checked_mul((*length).try_into().ok()?),
        }
    }

    /// The C text that declares `name` with this type.
    pub fn declare(&self, name: &str) -> String {
        let base = match self {
            Type::Void => "void",
            Type::Char => "char",
            Type::Int => "int",
            Type::Double => "double",
            Type::Pointer(target) if matches!(**target, Type::Array(..)) => {
                return target.declare(&format!("(*{name})"));
            }
            Type::Pointer(target) => return target.declare(&format!("*{name}")),
            Type::Array(element, UNKNOWN) => return element.declare(&format!("{name}[]")),
            Type::Array(element, length) => return element.declare(&format!("{name}[{length}]")),
        };
        let gap = if name.is_empty() || name.starts_with('[') { "" } else { " " };
        format!("{base}{gap}{name}")
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.declare(""))
    }
}

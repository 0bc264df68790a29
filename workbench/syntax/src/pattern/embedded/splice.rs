//! Between Rust values and captures.

use std::marker::PhantomData;
use std::rc::Rc;

use wb_datum::{Atom, Number, Symbol};

use crate::pattern::{Capture, Sequence};
use crate::{Syntax, introduced_scopes};

/// A Rust value that a template can hold as one term.
#[diagnostic::on_unimplemented(
    message = "a template cannot hold `{Self}` as one term",
    note = "a sequence needs `...` after it; any other type needs to implement `ToSyntax`"
)]
pub trait ToSyntax {
    /// The term. A name or a literal has the context of the template's own text.
    fn to_syntax(&self) -> Syntax;
}

impl ToSyntax for Syntax {
    #[inline]
    fn to_syntax(&self) -> Syntax {
        self.clone()
    }
}

impl<T: ToSyntax + ?Sized> ToSyntax for &T {
    #[inline]
    fn to_syntax(&self) -> Syntax {
        T::to_syntax(self)
    }
}

macro_rules! atoms {
    ($($($type:ty),+ => |$value:ident| $atom:expr;)+) => {$(
        atoms!(@each |$value| $atom; $($type),+);
    )+};
    (@each |$value:ident| $atom:expr; $($type:ty),+) => {$(
        impl ToSyntax for $type {
            fn to_syntax(&self) -> Syntax {
                let $value = self;
                Syntax::atom($atom).with_context(introduced_scopes(), 0)
            }
        }
    )+};
}

atoms! {
    Atom => |atom| atom.clone();
    Symbol => |name| Atom::Symbol(*name);
    bool => |truth| Atom::Bool(*truth);
    char => |character| Atom::Char(*character);
    str, String, Rc<str> => |text| Atom::String(text[..].into());
    Number => |number| Atom::Number(number.clone());
    f64 => |float| Atom::Number(Number::Float(*float));
    i64 => |integer| Atom::Number(Number::Int(*integer));
    i8, i16, i32, u8, u16, u32 => |integer| Atom::Number(Number::Int(i64::from(*integer)));
    u64, usize => |count| Atom::Number(match i64::try_from(*count) {
        Ok(small) => Number::Int(small),
        Err(_) => Number::Big(Rc::new((*count).into())),
    });
}

/// A term, or a sequence of any depth.
#[diagnostic::on_unimplemented(message = "a template cannot hold `{Self}`")]
pub trait Splice {
    /// How many ellipses must follow it.
    const DEPTH: usize;

    /// Its terms.
    fn capture(&self) -> Capture;
}

impl<T: ToSyntax + ?Sized> Splice for T {
    const DEPTH: usize = 0;
    fn capture(&self) -> Capture {
        Capture::One(self.to_syntax())
    }
}

macro_rules! sequences {
    ($([$($parameters:tt)*] $type:ty,)+) => {$(
        impl<T: Splice, $($parameters)*> Splice for $type {
            const DEPTH: usize = T::DEPTH + 1;
            fn capture(&self) -> Capture {
                Capture::Many(self.iter().map(T::capture).collect())
            }
        }
    )+};
}

sequences! {
    [] [T],
    [] Vec<T>,
    [] Option<T>,
    [const N: usize] [T; N],
}

impl Splice for Sequence {
    const DEPTH: usize = 1;
    fn capture(&self) -> Capture {
        self.capture.clone()
    }
}

/// A capture, with the type that it came from and how many sequences were put around that.
pub struct Spliced<T: ?Sized, const AROUND: usize>(pub Capture, PhantomData<T>);

impl<T: Splice + ?Sized, const AROUND: usize> Spliced<T, AROUND> {
    /// How many ellipses must follow it.
    pub const DEPTH: usize = T::DEPTH + AROUND;
}

/// Method lookup tries this on a variable, and on whatever that dereferences to.
pub trait SpliceBorrowed: Splice {
    /// Captures a value and leaves it in place.
    fn spliced_into_template(&self) -> Spliced<Self, 0> {
        Spliced(self.capture(), PhantomData)
    }
}

impl<T: Splice + ?Sized> SpliceBorrowed for T {}

/// Method lookup prefers this for an iterator.
pub trait SpliceIterator: Iterator<Item: Splice> + Sized {
    /// Captures all that an iterator yields.
    fn spliced_into_template(self) -> Spliced<Self::Item, 1> {
        Spliced(Capture::Many(self.map(|item| item.capture()).collect()), PhantomData)
    }
}

impl<I: Iterator<Item: Splice>> SpliceIterator for I {}

/// The type of a Rust variable that a pattern binds.
pub trait Extract {
    /// Takes over a capture of the type's depth.
    fn extract(capture: &mut Capture) -> Self;
}

impl Extract for Syntax {
    #[inline]
    fn extract(capture: &mut Capture) -> Syntax {
        std::mem::take(capture).into_term().expect("of depth zero")
    }
}

impl Extract for Sequence {
    #[inline]
    fn extract(capture: &mut Capture) -> Sequence {
        Sequence::new(std::mem::take(capture))
    }
}

impl<T: Extract> Extract for Vec<T> {
    fn extract(capture: &mut Capture) -> Vec<T> {
        capture.repetitions().map(|mut inner| T::extract(&mut inner)).collect()
    }
}

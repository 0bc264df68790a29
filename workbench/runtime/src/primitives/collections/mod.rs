//! Pairs, lists, vectors, boxes and hash tables, and equality on all of them.
//!
//! Whatever calls a procedure for each item, as `map` does, is in the library.

pub(super) mod cell;
pub(super) mod equality;
pub(super) mod graph;
pub(super) mod hash;
pub(super) mod hash_entry;
pub(super) mod hash_iteration;
pub(super) mod list;
pub(super) mod pair;
pub(super) mod sequence;
pub(super) mod sort;
pub(super) mod vector;

use crate::{Cx, FromValue, List, Result, Value};

/// Converts `args[index]`. A contract violation shows the other arguments too.
#[inline]
fn argument<'v, T: FromValue<'v>>(cx: Cx<'v>, index: usize, args: &[Value<'v>]) -> Result<T> {
    T::from_value(args[index]).ok_or_else(|| cx.wrong_argument(T::expected(), index, args))
}

/// Declares an argument type for the values of `$inner` that pass a further test.
macro_rules! refinement {
    ($(#[$doc:meta])* $name:ident($inner:ident), $expected:literal, |$it:ident| $test:expr) => {
        $(#[$doc])*
        struct $name<'v>($inner<'v>);

        impl<'v> $crate::FromValue<'v> for $name<'v> {
            const EXPECTED: &'static str = $expected;

            #[inline]
            fn from_value(value: $crate::Value<'v>) -> Option<Self> {
                $inner::from_value(value).filter(|$it| $test).map($name)
            }
        }
    };
}
use refinement;

refinement!(Pairs(List), "(listof pair?)", |list| list.iter().all(|it| it.as_pair().is_some()));

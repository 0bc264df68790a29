//! Rust data as the values of programs, and back.
//!
//! The same two traits serve both directions of call: the host's into a program, and a
//! program's into the host.

mod collection;
mod deserialize;
mod handle;
mod scalar;
mod serialize;

pub use handle::{Procedure, Value};
use wb_runtime::{Call, Cx, Result};

type Heap<'v> = wb_runtime::Value<'v>;

/// A Rust type that a program's value converts to.
///
/// | Rust | Program |
/// |---|---|
/// | `bool`, `char`, `String`, [`Symbol`](crate::Symbol) | The same. Anything but `#f` is `true` |
/// | `i8` to `i128`, `u8` to `u128`, `isize`, `usize` | An exact integer in the type's range |
/// | `f32`, `f64`, [`Number`](crate::Number) | Any number |
/// | `()` | `(void)`. Any value converts to it |
/// | `Option<T>` | `#f` for `None`. For `Option<bool>`, though, `#f` is `Some(false)` |
/// | `Vec<T>`, tuples | A list. A vector converts too |
/// | `HashMap<K, V>`, `BTreeMap<K, V>` | A hash table |
/// | [`Serde<T>`] | The data of any serde type |
/// | `Rc<T>` | An opaque value, which the program can only pass around |
/// | [`Value`], [`Procedure`] | Anything, or any procedure, with no conversion |
#[diagnostic::on_unimplemented(
    note = "wrap a serde type in `Serde`, or share an opaque one in an `Rc`"
)]
pub trait FromValue: Sized {
    /// Whether `#f` stands for one of these, and so cannot be the `None` of an `Option`.
    #[doc(hidden)]
    const HAS_FALSE: bool = false;

    /// Converts `value`, or says what was expected of it.
    fn from_value<'v>(cx: Cx<'v>, value: Heap<'v>, budget: &mut Budget) -> Result<Self>;
}

/// A Rust type that converts to a program's value: those of [`FromValue`], `&str`, slices, and
/// `Result`, whose `Err` is raised as an exception.
#[diagnostic::on_unimplemented(
    note = "wrap a serde type in `Serde`, or share an opaque one in an `Rc`"
)]
pub trait IntoValue {
    /// Converts it.
    fn into_value<'v>(self, cx: Cx<'v>) -> Result<Heap<'v>>;
}

/// Converts the `T` inside by way of its `Serialize` or `Deserialize`.
///
/// | Rust | Program |
/// |---|---|
/// | A struct | An immutable `hasheq` with symbols for keys. A field that is `None` is left out |
/// | A sequence or a tuple | A list |
/// | A map | An immutable `hash` |
/// | A variant | `'Name`, `'(Name item ...)`, or `'(Name table)` for one with named fields |
///
/// The other way is more lenient. A symbol does for a string, and a vector for a list. A struct
/// also comes from any table or association list, or from a list or a structure that has its
/// fields in order.
///
/// ```
/// # use workbench::{Engine, Options, Procedure, Serde};
/// # let mut engine = Engine::new([wb_lang_racket::language()], Options::default());
/// #[derive(Debug, PartialEq, serde::Deserialize, serde::Serialize)]
/// struct Point {
///     x: i32,
///     y: i32,
/// }
///
/// let nudge: Procedure = engine.eval("racket/base", "(λ (p) (hash-update p 'x add1))")?;
/// let Serde::<Point>(moved) = engine.call(&nudge, (Serde(Point { x: 1, y: 2 }),))?;
/// assert_eq!(moved, Point { x: 2, y: 2 });
/// # Ok::<(), workbench::Errors>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Serde<T>(pub T);

/// How much Rust data one conversion has made.
///
/// A value that shares its parts can stand for far more than it takes, so the copy is held to
/// the limit on the heap.
#[derive(Default)]
pub struct Budget {
    words: usize,
}

impl Budget {
    /// Counts `bytes` more, and fails if that is too many or the engine has been interrupted.
    #[inline]
    pub fn spend(&mut self, cx: Cx<'_>, bytes: usize) -> Result<()> {
        self.words = self.words.saturating_add(bytes / 8 + 1);
        cx.check_interrupt()?;
        cx.reserve(self.words, 8)
    }
}

/// The arguments of [`Engine::call`](crate::Engine::call): a tuple of up to eight, or a `Vec` of
/// any number.
#[diagnostic::on_unimplemented(note = "arguments are a tuple: `()`, `(x,)`, `(x, y)` and so on")]
pub trait Arguments {
    /// Adds each to `call`.
    #[doc(hidden)]
    fn push<'v>(self, cx: Cx<'v>, call: &mut Call<'v>) -> Result<()>;
}

impl<T: IntoValue> Arguments for Vec<T> {
    fn push<'v>(self, cx: Cx<'v>, call: &mut Call<'v>) -> Result<()> {
        self.into_iter().try_for_each(|argument| call.push(argument.into_value(cx)?))
    }
}

/// Gives a macro the type parameters and the indices of each size of tuple.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement! {
            () (A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4)
            (A 0 B 1 C 2 D 3 E 4 G 5) (A 0 B 1 C 2 D 3 E 4 G 5 H 6)
            (A 0 B 1 C 2 D 3 E 4 G 5 H 6 I 7)
        }
    };
}
pub(crate) use for_each_tuple;

macro_rules! arguments {
    ($(($($type:ident $index:tt)*))*) => {$(
        impl<$($type: IntoValue),*> Arguments for ($($type,)*) {
            #[inline]
            fn push<'v>(self, _cx: Cx<'v>, _call: &mut Call<'v>) -> Result<()> {
                $(_call.push(self.$index.into_value(_cx)?)?;)*
                Ok(())
            }
        }
    )*};
}

for_each_tuple!(arguments);

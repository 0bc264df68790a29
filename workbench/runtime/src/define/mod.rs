//! How Rust code defines primitives.

mod constant;
mod convert;
pub(crate) mod parameter;
mod step;

pub use constant::Constant;
pub use convert::{FromValue, IntoValue, OrFalse, Param, Rest};
pub use parameter::Parameter;
pub(crate) use step::Request;
pub use step::{IntoStep, Resume, ResumeValues, Step};

use crate::{Cx, Result, Value};

/// Defines a static table of primitives, all in one group.
///
/// Each `fn` is an ordinary Rust function with a lifetime `'v` in scope, whose first parameter
/// is the [`Cx`]. The types of the others ([`Param`]) give its arity and its contract
/// violations. It may return anything that is [`IntoStep`]. A `const` names a static
/// [`Constant`] or [`Parameter`]. A `control` is a `fn` that looks at its continuation or changes
/// it, which native code must leave to the interpreter.
///
/// ```
/// use wb_runtime::{Constant, Error, Rest, Result, Str, Value, primitives};
///
/// static ANSWER: Constant = Constant::new(|_| Value::from(42));
///
/// primitives! {
///     pub static DEMO in "#%demo";
///
///     /// The character at an index, or the first.
///     fn "letter"(cx, text: Str<'v>, index: Option<usize>) -> Result<char> {
///         let index = index.unwrap_or(0);
///         text.get(index).ok_or_else(|| cx.out_of_range("string", text, index, text.len()))
///     }
///
///     /// The total length of some strings.
///     fn "letters"(_, texts: Rest<'v, Str<'v>>) -> usize {
///         texts.iter().map(Str::len).sum()
///     }
///
///     /// The answer.
///     const "answer" = ANSWER;
/// }
///
/// assert_eq!(DEMO[0].arity.max, Some(2));
/// ```
#[macro_export]
macro_rules! primitives {
    (
        $vis:vis static $table:ident in $group:literal;
        $(
            $(#[doc = $doc:literal])+
            $kind:ident $name:literal
            $(($($params:tt)*) $(-> $result:ty)? $body:block)?
            $(= $constant:expr;)?
        )*
    ) => {
        #[doc = concat!("Primitives of `'", $group, "`.")]
        $vis static $table: &[$crate::Primitive] = &[$(
            $crate::primitive!(
                $kind $group, $name, concat!($($doc),+),
                $(($($params)*) $(-> $result)? $body)? $($constant)?
            )
        ),*];
    };
}

/// One entry of [`primitives!`].
#[doc(hidden)]
#[macro_export]
macro_rules! primitive {
    (const $group:expr, $name:expr, $doc:expr, $constant:expr) => {
        $crate::Primitive::constant([$group, $name, $doc], |cx, _| Ok($constant.value(cx).into()))
    };
    (control $($definition:tt)*) => { $crate::primitive!(fn $($definition)*).needing_frame() };
    (
        fn $group:expr, $name:expr, $doc:expr,
        ($cx:tt $(, $param:tt : $type:ty)* $(,)?) $(-> $result:ty)? $body:block
    ) => {{
        #[inline(always)]
        #[allow(clippy::too_many_arguments, clippy::needless_lifetimes)]
        fn body<'v>($cx: $crate::Cx<'v> $(, $param: $type)*) $(-> $result)? $body

        fn entry<'v>(
            cx: $crate::Cx<'v>,
            mut _args: &'v [$crate::Value<'v>],
        ) -> $crate::Result<$crate::Step<'v>> {
            let result = body(cx $(, <$type as $crate::Param<'v>>::take(cx, &mut _args)?)*);
            $crate::IntoStep::into_step(result, cx)
        }

        #[allow(clippy::extra_unused_lifetimes)]
        const fn arity<'v>() -> $crate::Arity {
            $crate::Arity::exactly(0) $(.then(<$type as $crate::Param<'v>>::ARITY))*
        }

        $crate::Primitive::procedure([$group, $name, $doc], arity(), entry)
    }};
}

/// An entry in a table of primitives.
pub struct Primitive {
    /// The module that exports it, such as `#%base`.
    pub group: &'static str,
    /// Its name in Racket. A leading `%` is left out of error messages.
    pub name: &'static str,
    /// What it does, in a line.
    pub doc: &'static str,
    /// The numbers of arguments that a function takes.
    pub arity: Arity,
    /// Private, because some primitives may run only in a frame of their own.
    pub(crate) function: Function,
    /// Whether it stands for what `function` gives, and not for `function` itself.
    is_constant: bool,
    /// Whether its callers' frames must be on the value stack.
    pub needs_frame: bool,
}

/// The code of a primitive. The machine has checked the number of arguments.
pub type Function = for<'v> fn(Cx<'v>, &'v [Value<'v>]) -> Result<Step<'v>>;

impl Primitive {
    #[doc(hidden)]
    pub const fn procedure(
        [group, name, doc]: [&'static str; 3],
        arity: Arity,
        function: Function,
    ) -> Primitive {
        Primitive {
            group,
            name,
            doc: doc.trim_ascii(),
            arity,
            function,
            is_constant: false,
            needs_frame: false,
        }
    }

    #[doc(hidden)]
    pub const fn needing_frame(self) -> Primitive {
        Primitive { needs_frame: true, ..self }
    }

    #[doc(hidden)]
    pub const fn constant(names: [&'static str; 3], get: Function) -> Primitive {
        Primitive { is_constant: true, ..Primitive::procedure(names, Arity::exactly(0), get) }
    }

    /// What its name evaluates to.
    pub fn value<'v>(&'static self, cx: Cx<'v>) -> Value<'v> {
        if !self.is_constant {
            return Value::primitive(self);
        }
        let value = (self.function)(cx, &[]).ok().filter(|step| step.0 != Step::REQUEST.0);
        value.expect("a constant gives a value").0
    }

    /// Whether it is a function that takes `count` arguments.
    #[inline(always)]
    pub fn takes(&self, count: usize) -> bool {
        !self.is_constant && self.arity.includes(count)
    }

    #[inline(always)]
    pub(crate) fn function_for(&self, count: usize) -> Option<Function> {
        if self.takes(count) { Some(self.function) } else { None }
    }
}

/// A range of numbers of arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arity {
    /// The fewest.
    pub min: u32,
    /// The most, if there is a limit.
    pub max: Option<u32>,
}

impl Arity {
    /// Just `count`.
    pub const fn exactly(count: u32) -> Arity {
        Arity::between(count, count)
    }

    /// From `min` to `max`, inclusive.
    pub const fn between(min: u32, max: u32) -> Arity {
        Arity { min, max: Some(max) }
    }

    /// `min` or more.
    pub const fn at_least(min: u32) -> Arity {
        Arity { min, max: None }
    }

    /// The arity of these parameters followed by `next`.
    pub const fn then(self, next: Arity) -> Arity {
        match (self.max, next.max) {
            (Some(first), Some(second)) => Arity::between(self.min + next.min, first + second),
            _ => Arity::at_least(self.min + next.min),
        }
    }

    /// Whether `count` is in the range.
    #[inline(always)]
    pub fn includes(self, count: usize) -> bool {
        count >= self.min as usize
            && match self.max {
                Some(max) => count <= max as usize,
                None => true,
            }
    }
}

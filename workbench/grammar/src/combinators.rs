//! The Rust spelling that patterns and terms share.

/// Gives a type with `Sequence`, `Choice` and `repeat` its shorthands: tuples are sequences,
/// while arrays and `|` are choices.
macro_rules! combinators {
    ($type:ident) => {
        impl $type {
            /// Any number of matches.
            pub fn star(self) -> $type {
                self.repeat(0, None)
            }

            /// One match or more.
            pub fn plus(self) -> $type {
                self.repeat(1, None)
            }

            /// One match or none.
            pub fn optional(self) -> $type {
                self.repeat(0, Some(1))
            }
        }

        impl<T: Into<$type>> BitOr<T> for $type {
            type Output = $type;

            fn bitor(self, other: T) -> $type {
                let mut choices = match self {
                    $type::Choice(choices) => choices,
                    first => vec![first],
                };
                choices.push(other.into());
                $type::Choice(choices)
            }
        }

        impl<T: Into<$type>, const N: usize> From<[T; N]> for $type {
            fn from(choices: [T; N]) -> $type {
                $type::Choice(choices.map(Into::into).into())
            }
        }

        impl From<()> for $type {
            fn from((): ()) -> $type {
                $type::Sequence(Vec::new())
            }
        }

        combinators!($type: A a B b C c D d E e F f G g H h I i J j);
    };
    ($type:ident: $Last:ident $last:ident) => {};
    ($type:ident: $First:ident $first:ident $($Rest:ident $rest:ident)+) => {
        impl<$First: Into<$type>, $($Rest: Into<$type>),+> From<($First, $($Rest),+)> for $type {
            fn from(($first, $($rest),+): ($First, $($Rest),+)) -> $type {
                $type::Sequence(vec![$first.into(), $($rest.into()),+])
            }
        }

        combinators!($type: $($Rest $rest)+);
    };
}

//! The parameters that switch parts of the notation.

use wb_runtime::{Cx, Parameter, Procedure, Step, Value, primitives};
use wb_syntax::sexp::Options;

use super::readtable;

/// Defines each parameter with the field of [`Options`] that it sets.
macro_rules! switches {
    ($(#[doc = $doc:literal] $name:literal, $static:ident, $field:ident = $default:literal;)*) => {
        $(static $static: Parameter = Parameter::flag($name, $default);)*

        /// The notation that the parameters ask for.
        pub(super) fn options(cx: Cx<'_>) -> Options {
            Options { $($field: $static.get(cx).is_true()),* }
        }

        fn defaults(cx: Cx<'_>) -> Vec<(Value<'_>, Value<'_>)> {
            let table = (readtable::CURRENT.value(cx), Value::FALSE);
            vec![table, $(($static.value(cx), $default.into())),*]
        }

        primitives! {
            pub static BASE in "#%base";

            $(#[doc = $doc] const $name = $static;)*

            /// Calls a procedure with every parameter of the reader as it was at the start.
            fn "call-with-default-reading-parameterization"(cx, thunk: Procedure<'v>) -> Step<'v> {
                cx.call_parameterized(&defaults(cx), thunk, &[])
            }
        }
    };
}

switches! {
    /// Whether `A` and `a` are different symbols.
    "read-case-sensitive", CASE, case_sensitive = true;
    /// Whether `[` and `]` make a list.
    "read-square-bracket-as-paren", SQUARE, square_brackets = true;
    /// Whether `{` and `}` make a list.
    "read-curly-brace-as-paren", CURLY, curly_braces = true;
    /// Whether `[a]` is `(#%brackets a)`.
    "read-square-bracket-with-tag", SQUARE_TAG, tag_brackets = false;
    /// Whether `{a}` is `(#%braces a)`.
    "read-curly-brace-with-tag", CURLY_TAG, tag_braces = false;
    /// Whether `#&` makes a box.
    "read-accept-box", BOXES, boxes = true;
    /// Whether `|` quotes part of a symbol.
    "read-accept-bar-quote", BARS, bars = true;
    /// Whether `(a . b)` is a pair.
    "read-accept-dot", DOTS, dots = true;
    /// Whether `(a . op . b)` is `(op a b)`.
    "read-accept-infix-dot", INFIX, infix_dots = true;
    /// Whether backquote and comma are abbreviations.
    "read-accept-quasiquote", QUASIQUOTE, quasiquote = true;
    /// Whether `1.5` is a float, as opposed to a fraction.
    "read-decimal-as-inexact", DECIMALS, inexact_decimals = true;
    /// Whether `read` takes `#0=` and `#0#`.
    "read-accept-graph", GRAPHS, graphs = true;
    /// Whether `#reader` and `#lang` may be used.
    "read-accept-reader", READERS, readers = false;
    /// Whether `#lang` may be used where `#reader` may.
    "read-accept-lang", LANGUAGES, languages = true;
}

/// The parameters under which a module's text is read.
pub(crate) fn module_parameterization(cx: Cx<'_>) -> Vec<(Value<'_>, Value<'_>)> {
    let readers = READERS.value(cx);
    defaults(cx)
        .into_iter()
        .map(|(it, value)| (it, if it == readers { Value::TRUE } else { value }))
        .collect()
}

/// What changes while a REPL reads: `#reader` may be used, but not `#lang`.
pub(crate) fn interaction_parameterization(cx: Cx<'_>) -> [(Value<'_>, Value<'_>); 2] {
    [(READERS.value(cx), Value::TRUE), (LANGUAGES.value(cx), Value::FALSE)]
}

//! The part of the library that is written in Rust. `Stdlib.NAME` is the ml value `NAME`.
//!
//! The build script includes this too, so it uses nothing else of the crate.

mod compare;
pub mod format;
pub mod text;

use workbench::runtime::primitives::Int63;
use workbench::runtime::{Bytes, Error, Exn, List, Pair, Result, Value, Vector, primitives};
use workbench::{Diagnostic, Module, Syntax, bridge};

pub fn declare(module: &mut Module) {
    for table in [LIBRARY, compare::COMPARISONS, format::PRINTERS] {
        module.export_primitives(table);
    }
}

primitives! {
    static LIBRARY in "ml";

    /// A float to a power, as C has it.
    fn "Stdlib.**"(_, base: f64, exponent: f64) -> f64 {
        base.powf(exponent)
    }

    /// The decimal digits of an integer.
    fn "Stdlib.string_of_int"(cx, n: Int63) -> Value<'v> {
        cx.immutable_bytes(n.0.to_string().as_bytes())
    }

    /// Some strings, with a separator between them.
    fn "String.concat"(cx, separator: Bytes<'v>, texts: List<'v>) -> Result<Value<'v>> {
        let texts = texts.iter().map(|text| cx.expect::<Bytes>(text)).collect::<Result<Vec<_>>>()?;
        cx.reserve(texts.iter().map(|text| text.len() + separator.len()).sum(), 1)?;
        let texts: Vec<_> = texts.into_iter().map(Bytes::contents).collect();
        Ok(cx.immutable_bytes(&texts.join(&separator.contents()[..])))
    }

    /// The integer that a string spells, or `#f`.
    fn "parse-int"(_, digits: Bytes<'v>) -> Option<i64> {
        str::from_utf8(&digits.contents()).ok().and_then(text::parse_int)
    }

    /// The float that a string spells, or `#f`.
    fn "parse-float"(_, digits: Bytes<'v>) -> Option<f64> {
        str::from_utf8(&digits.contents()).ok().and_then(text::parse_float)
    }

    /// A float to some significant digits, with a point if it would otherwise read as an integer.
    fn "spell-float"(cx, x: f64, digits: usize) -> Value<'v> {
        let text = text::format_float('g', digits, x);
        let point = if text.contains(['.', 'e', 'n']) { "" } else { "." };
        cx.immutable_bytes((text + point).as_bytes())
    }

    /// The inside of the literal for a string, which `quote` delimits.
    fn "escape"(cx, content: Bytes<'v>, quote: char) -> Value<'v> {
        cx.immutable_bytes(text::escape(&content.contents(), quote).as_bytes())
    }

    /// The string that the inside of a literal denotes, or `#f`.
    fn "unescape"(cx, literal: Bytes<'v>) -> Option<Value<'v>> {
        text::unescape(literal.iter()).map(|content| cx.immutable_bytes(&content))
    }

    /// Gives a new pair or vector the contents of another of its size.
    fn "overwrite!"(cx, empty: Value<'v>, full: Value<'v>) {
        let slots = |it: Value<'v>| it.as_pair().map(Pair::slots).or(it.as_vector().map(Vector::slots));
        if let Some((empty, full)) = slots(empty).zip(slots(full)) {
            full.iter().enumerate().for_each(|(index, value)| empty.set(cx, index, value));
        }
    }

    /// Raises an `exn:fail` that is reported with no place.
    fn "raise-unplaced"(cx, message: String) -> Result<()> {
        bridge::if_uncaught(cx, message.clone(), Diagnostic::error(&Syntax::list([]), &message));
        Err(Error::plain(Exn::Fail, message))
    }
}

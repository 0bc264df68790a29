//! Between exact and inexact numbers, and between numbers and text.

use wb_datum::{Number, NumberError, Rounding};

use super::{Rational, Real};
use crate::{Cx, Error, Exn, Result, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// The nearest float.
    fn "exact->inexact"(_, number: Number) -> f64 {
        number.to_f64()
    }

    /// The nearest float.
    fn "real->double-flonum"(_, real: Real) -> f64 {
        real.0.to_f64()
    }

    /// Fails, as there are no single-precision floats.
    fn "real->single-flonum"(_, _: Real) -> Result<()> {
        Err(Error::new(Exn::Unsupported, "unsupported"))
    }

    /// The exact number of the same value.
    fn "inexact->exact"(_, number: Number) -> Result<Number> {
        let none = || Error::contract(format!("no exact representation for {number}")).who("exact");
        number.to_exact().ok_or_else(none)
    }

    /// The digits of a number.
    fn "number->string"(cx, number: Number, radix: Option<Value<'v>>) -> Result<String> {
        let radix = match radix.map(|radix| (radix, radix.as_index())) {
            None => 10,
            Some((_, Some(radix @ (2 | 8 | 10 | 16)))) => radix as u32,
            Some((radix, _)) => return Err(cx.wrong_type("(or/c 2 8 10 16)", radix)),
        };
        number.in_radix(radix).ok_or_else(|| {
            Error::contract("inexact numbers can only be printed in base 10")
                .field("number", &number)
                .field("requested base", radix)
        })
    }

    /// The number that a string spells, or `#f`.
    fn "string->number"(
        cx, text: String, radix: Option<Value<'v>>, failure: Option<Value<'v>>,
        decimals: Option<Value<'v>>, singles: Option<Value<'v>>
    ) -> Result<Value<'v>> {
        let radix = match radix.map(|radix| (radix, radix.as_index())) {
            None => 10,
            Some((_, Some(radix @ 2..=16))) => radix as u32,
            Some((radix, _)) => return Err(cx.wrong_type("(integer-in 2 16)", radix)),
        };
        let explains = is_second(cx, failure, ["number-or-false", "read"])?;
        let exact = is_second(cx, decimals, ["decimal-as-inexact", "decimal-as-exact"])?;
        is_second(cx, singles, ["single", "double"])?;
        match Number::parse_with(&text, radix, exact) {
            Ok(number) => Ok(cx.number(number)),
            Err(NumberError::NotANumber) => Ok(Value::FALSE),
            Err(NumberError::TooLarge) if text.len() > cx.limits().literal_size => {
                Err(wb_limits::Stop::LiteralSize(cx.limits().literal_size).into())
            }
            Err(error) if explains => Ok(cx.string(&error.describe(&text))),
            Err(_) => Ok(Value::FALSE),
        }
    }

    /// A number with a fixed count of digits after the point, two by default.
    fn "real->decimal-string"(_, number: Rational, places: Option<usize>) -> Result<String> {
        let (Rational(number), places) = (number, places.unwrap_or(2));
        let size = number.abs().to_exact().unwrap_or(Number::Int(0));
        let scaled = (&size * &Number::Int(10).pow(&places.into())?).round(Rounding::Nearest);
        let digits = scaled.to_string();
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if number.to_f64().is_sign_negative() { "-" } else { "" };
        Ok(format!("{sign}{whole}.{fraction}"))
    }
}

primitives! {
    pub static INTERNAL in "#%internal";

    /// The digits of an exact number in a radix from 2 to 36.
    fn "%digits"(_, number: Number, radix: u8) -> Option<String> {
        number.in_radix(radix.clamp(2, 36).into())
    }
}

/// Whether an optional argument is the second of two symbols.
fn is_second<'v>(cx: Cx<'v>, choice: Option<Value<'v>>, names: [&str; 2]) -> Result<bool> {
    let Some(choice) = choice else { return Ok(false) };
    match names.iter().position(|name| cx.symbol(name).value() == choice) {
        Some(position) => Ok(position == 1),
        None => Err(cx.wrong_type(&format!("(or/c '{} '{})", names[0], names[1]), choice)),
    }
}

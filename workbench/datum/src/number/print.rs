//! Writes numbers as Racket does.

use std::fmt;

use super::{Number, large};

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int(integer) => integer.fmt(f),
            _ if large::is_long(self.size()) => f.write_str(&large::long_digits(self, digits, 10)),
            Number::Big(integer) => integer.fmt(f),
            Number::Ratio(ratio) => write!(f, "{}/{}", ratio.numerator(), ratio.denominator()),
            Number::Float(float) => write_float(f, *float),
        }
    }
}

impl Number {
    /// The digits in a radix from 2 to 36. An inexact number has them only in radix 10.
    pub fn in_radix(&self, radix: u32) -> Option<String> {
        Some(match self {
            _ if radix == 10 => self.to_string(),
            Number::Float(_) => return None,
            _ if large::is_long(self.size()) => large::long_digits(self, digits, radix),
            _ => digits(self, radix),
        })
    }
}

fn digits(exact: &Number, radix: u32) -> String {
    match exact {
        Number::Ratio(ratio) => {
            let (above, below) = (ratio.numerator(), ratio.denominator());
            format!("{}/{}", above.in_radix(radix), below.in_radix(radix))
        }
        _ => exact.integer().in_radix(radix).to_string(),
    }
}

/// Writes the fewest digits that read back, with an exponent if it saves many zeros.
fn write_float(f: &mut fmt::Formatter<'_>, float: f64) -> fmt::Result {
    if float.is_nan() {
        return f.write_str("+nan.0");
    }
    if float.is_infinite() {
        return f.write_str(if float > 0.0 { "+inf.0" } else { "-inf.0" });
    }
    if float == 0.0 || (1e-4..1e14).contains(&float.abs()) {
        return write!(f, "{float:?}");
    }
    let scientific = format!("{float:e}");
    let (mantissa, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    match exponent + 1 - digits {
        _ if exponent < 0 => f.write_str(&scientific),
        ..0 => write!(f, "{float}"),
        0..=3 => write!(f, "{float}.0"),
        _ => write!(f, "{mantissa}e+{exponent}"),
    }
}

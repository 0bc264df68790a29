//! Reads numbers as Racket's reader and `string->number` do.
//!
//! The text is first cut into a [`Real`], which allocates nothing and so rejects symbols
//! cheaply. Only then is its value worked out.

use std::fmt;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Number;

/// Why a text has no value as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    /// It is not spelt like one, so a reader takes it for a symbol.
    NotANumber,
    /// It starts with `#`, but no number follows the prefix: `#xg`.
    Malformed,
    /// `1/0`.
    DivisionByZero,
    /// `#e+inf.0`.
    NoExactValue,
    /// `1+2i` or `1@2`.
    Complex,
    /// `1t2`.
    Extflonum,
    /// `#e1e1000000000`: it has more digits than the limit on a literal.
    TooLarge,
}

impl NumberError {
    /// What is wrong with `text`, the literal that gave this error.
    pub fn describe(self, text: &str) -> String {
        let limit = wb_limits::Stop::LiteralSize(wb_limits::current().literal_size);
        match limit.help().filter(|_| self == NumberError::TooLarge) {
            Some(help) => format!("{limit}\n  {help}"),
            None => format!("{self} in `{text}`"),
        }
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            NumberError::NotANumber | NumberError::Malformed => "bad digit or prefix",
            NumberError::DivisionByZero => "division by zero",
            NumberError::NoExactValue => "no exact representation",
            NumberError::Complex => "wb does not have complex numbers, as",
            NumberError::Extflonum => "wb does not have extflonums, as",
            NumberError::TooLarge => "too many digits",
        })
    }
}

impl std::error::Error for NumberError {}

impl Number {
    /// The number that all of `text` spells. A prefix overrides `radix`, which is from 2 to 16.
    #[inline]
    pub fn parse(text: &str, radix: u32) -> Result<Number, NumberError> {
        Number::parse_with(text, radix, false)
    }

    /// Like [`Number::parse`], but `1.5` is exact too if `exact_decimals` is set.
    #[inline]
    pub fn parse_with(text: &str, radix: u32, exact_decimals: bool) -> Result<Number, NumberError> {
        let may_start = |c: char| c.is_digit(radix) || matches!(c, '+' | '-' | '.' | '#');
        if !text.bytes().next().is_some_and(|byte| may_start(byte.into())) {
            return Err(NumberError::NotANumber);
        }
        if let Ok(integer) = i64::from_str_radix(text, radix) {
            return Ok(Number::Int(integer));
        }
        let default = if exact_decimals { Exactness::ExactIfFinite } else { Exactness::AsWritten };
        let mut cursor = Cursor { rest: text, radix, exactness: default };
        match cursor.prefixes().and_then(|()| cursor.number()) {
            Some(result) => result,
            None if text.starts_with('#') => Err(NumberError::Malformed),
            None => Err(NumberError::NotANumber),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Exactness {
    AsWritten,
    ExactIfFinite,
    Exact,
    Inexact,
}

/// A real number, cut into its parts.
enum Real<'a> {
    /// An infinity or the NaN.
    Special(f64),
    Extflonum,
    Finite(Finite<'a>),
}

/// `-WHOLE.FRACTIONeEXPONENT` or `-WHOLE/DENOMINATOReEXPONENT`. A `#` among digits is a zero.
#[derive(Default)]
struct Finite<'a> {
    negative: bool,
    whole: &'a str,
    fraction: Option<&'a str>,
    denominator: Option<&'a str>,
    exponent: Option<i64>,
}

/// Each method consumes what it names, or gives `None` if the text is something else.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    rest: &'a str,
    radix: u32,
    exactness: Exactness,
}

impl<'a> Cursor<'a> {
    fn prefixes(&mut self) -> Option<()> {
        let (mut radix, mut exactness) = (None, None);
        while self.one_of(b"#").is_some() {
            let repeated = match self.one_of(b"eibodx")? {
                b'e' => exactness.replace(Exactness::Exact).is_some(),
                b'i' => exactness.replace(Exactness::Inexact).is_some(),
                b'b' => radix.replace(2).is_some(),
                b'o' => radix.replace(8).is_some(),
                b'd' => radix.replace(10).is_some(),
                _ => radix.replace(16).is_some(),
            };
            if repeated {
                return None;
            }
        }
        self.radix = radix.unwrap_or(self.radix);
        self.exactness = exactness.unwrap_or(self.exactness);
        Some(())
    }

    /// All the rest of the text. A complex literal has a value only if it is really real.
    fn number(&mut self) -> Option<Result<Number, NumberError>> {
        let mut ahead = *self;
        let (real, other) = if let Some(imaginary) = ahead.imaginary() {
            (Real::Finite(Finite::default()), imaginary)
        } else {
            let real = self.real()?;
            if self.rest.is_empty() {
                return Some(self.value(&real));
            } else if self.one_of(b"@").is_some() {
                (real, self.real().filter(|_| self.rest.is_empty())?)
            } else {
                (real, self.imaginary()?)
            }
        };
        Some(self.value(&real).and_then(|real| match self.value(&other)? {
            Number::Int(0) => Ok(real),
            _ => Err(NumberError::Complex),
        }))
    }

    /// `+2i` or `-i`, at the end of the text.
    fn imaginary(&mut self) -> Option<Real<'a>> {
        self.rest = self.rest.strip_suffix(['i', 'I'])?;
        if matches!(self.rest, "+" | "-") {
            return Some(Real::Finite(Finite { whole: "1", ..Finite::default() }));
        }
        self.rest.starts_with(['+', '-']).then(|| self.real())?.filter(|_| self.rest.is_empty())
    }

    fn real(&mut self) -> Option<Real<'a>> {
        let sign = self.one_of(b"+-");
        let negative = sign == Some(b'-');
        let infinity = if negative { f64::NEG_INFINITY } else { f64::INFINITY };
        for (name, value) in [("inf.", infinity), ("nan.", f64::NAN)] {
            if sign.is_some() && self.rest.get(..4).is_some_and(|s| s.eq_ignore_ascii_case(name)) {
                self.rest = &self.rest[4..];
                let is_extended = self.one_of(b"0ft")? == b't';
                return Some(if is_extended { Real::Extflonum } else { Real::Special(value) });
            }
        }

        let mut finite = Finite { negative, whole: self.padded_digits(), ..Finite::default() };
        if self.one_of(b".").is_some() {
            finite.fraction = Some(match finite.whole.as_bytes() {
                [] => Some(self.padded_digits()).filter(|digits| !digits.is_empty())?,
                [.., b'#'] => self.take(self.padding_after(0)),
                _ => self.take(self.padding_after(self.digit_count())),
            });
        } else if finite.whole.is_empty() {
            return None;
        } else if self.one_of(b"/").is_some() {
            finite.denominator = Some(Some(self.padded_digits()).filter(|d| !d.is_empty())?);
        }
        if let Some(marker) = self.one_of(b"sldeft") {
            finite.exponent = Some(self.exponent()?);
            if marker == b't' {
                return Some(Real::Extflonum);
            }
        }
        Some(Real::Finite(finite))
    }

    fn exponent(&mut self) -> Option<i64> {
        let negative = self.one_of(b"+-") == Some(b'-');
        let digits = Some(self.take(self.digit_count())).filter(|digits| !digits.is_empty())?;
        let size = i64::from(u32::from_str_radix(digits, self.radix).unwrap_or(u32::MAX));
        Some(if negative { -size } else { size })
    }

    /// Digits and the `#`s after them, or nothing.
    fn padded_digits(&mut self) -> &'a str {
        match self.digit_count() {
            0 => "",
            count => self.take(self.padding_after(count)),
        }
    }

    fn digit_count(&self) -> usize {
        self.rest.bytes().take_while(|&byte| char::from(byte).is_digit(self.radix)).count()
    }

    fn padding_after(&self, start: usize) -> usize {
        start + self.rest[start..].bytes().take_while(|&byte| byte == b'#').count()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn one_of(&mut self, choices: &[u8]) -> Option<u8> {
        let byte = self.rest.bytes().next()?.to_ascii_lowercase();
        choices.contains(&byte).then(|| self.take(1)).map(|_| byte)
    }

    fn value(&self, real: &Real<'_>) -> Result<Number, NumberError> {
        match (real, self.exactness) {
            (Real::Extflonum, _) => Err(NumberError::Extflonum),
            (Real::Special(_), Exactness::Exact) => Err(NumberError::NoExactValue),
            (Real::Special(float), _) => Ok(Number::Float(*float)),
            (Real::Finite(finite), exactness) => {
                let is_inexact = exactness == Exactness::Inexact
                    || (exactness == Exactness::AsWritten && finite.looks_inexact());
                if is_inexact {
                    let size = finite.inexact_size(self.radix)?;
                    Ok(Number::Float(if finite.negative { -size } else { size }))
                } else {
                    let size = finite.exact_size(self.radix)?;
                    Ok(if finite.negative { -size } else { size }.into())
                }
            }
        }
    }
}

impl Finite<'_> {
    fn looks_inexact(&self) -> bool {
        self.fraction.is_some()
            || self.exponent.is_some()
            || self.whole.ends_with('#')
            || self.denominator.is_some_and(|digits| digits.ends_with('#'))
    }

    /// All the digits above the line, and the power of the radix that scales them.
    fn mantissa(&self) -> (String, i64) {
        let fraction = self.fraction.unwrap_or("");
        let digits = ["0", self.whole, fraction].concat().replace('#', "0");
        (digits, self.exponent.unwrap_or(0) - fraction.len() as i64)
    }

    fn exact_size(&self, radix: u32) -> Result<RBig, NumberError> {
        let natural = |digits: &str| UBig::from_str_radix(digits, radix).unwrap_or_default();
        let (digits, scale) = self.mantissa();
        if !is_allowed(digits.len() + self.denominator.map_or(0, str::len)) {
            return Err(NumberError::TooLarge);
        }
        let above = natural(&digits);
        let below = self.denominator.map_or(UBig::ONE, |d| natural(&d.replace('#', "0")));
        if below.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        if above.is_zero() {
            return Ok(RBig::ZERO);
        }
        if !is_allowed(self.exponent.unwrap_or(0).unsigned_abs() as usize) {
            return Err(NumberError::TooLarge);
        }
        let power = UBig::from(radix).pow(scale.unsigned_abs() as usize);
        let (above, below) =
            if scale < 0 { (above, below * power) } else { (above * power, below) };
        Ok(RBig::from_parts(IBig::from(above), below))
    }

    fn inexact_size(&self, radix: u32) -> Result<f64, NumberError> {
        let (digits, scale) = self.mantissa();
        if radix == 10 && self.denominator.is_none() {
            return format!("{digits}e{scale}").parse().map_err(|_| NumberError::NotANumber);
        }
        // No digits can bring an exponent larger than this back within the range of floats.
        let max_exponent = (digits.len() + self.denominator.map_or(0, str::len)) as i64 + 1100;
        let is_rounded_zero = self.denominator.is_some_and(|digits| digits.ends_with('#'));
        match self.exact_size(radix) {
            Ok(size) => Ok(Number::from(size).to_f64()),
            Err(NumberError::TooLarge) if self.exponent.unwrap_or(0).abs() > max_exponent => {
                Ok(if scale < 0 { 0.0 } else { f64::INFINITY })
            }
            Err(NumberError::DivisionByZero) if is_rounded_zero => Ok(f64::INFINITY),
            Err(error) => Err(error),
        }
    }
}

/// Whether a literal may stand for this many digits.
fn is_allowed(digits: usize) -> bool {
    digits < 1000 || digits <= wb_limits::current().literal_size && wb_limits::check().is_ok()
}

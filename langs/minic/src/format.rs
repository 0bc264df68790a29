//! The formats of `printf`: split when a program is checked, and applied when it runs.

use std::iter::repeat_n;

/// The most that a width or a precision may be.
pub const WIDEST: usize = 4095;

/// A part of a format.
pub enum Piece<'a> {
    /// Bytes that print as they are.
    Text(&'a [u8]),
    /// A place for an argument.
    Directive(Directive),
}

/// What a directive takes.
pub enum Conversion {
    Integer,
    Floating,
    String,
}

/// A conversion such as `%-8.3f`.
#[derive(Clone, Copy)]
pub struct Directive {
    left: bool,
    plus: bool,
    zeros: bool,
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

/// The pieces of a format, which ends at its first zero byte. A wrong directive is `None`.
pub fn pieces(mut format: &[u8]) -> impl Iterator<Item = Option<Piece<'_>>> {
    let mut rest = take(&mut format, |&byte| byte != 0);
    std::iter::from_fn(move || {
        Some(match rest {
            [] => return None,
            [b'%', b'%', after @ ..] => {
                rest = after;
                Some(Piece::Text(b"%"))
            }
            [b'%', after @ ..] => {
                rest = after;
                Directive::read(&mut rest).map(Piece::Directive)
            }
            _ => Some(Piece::Text(take(&mut rest, |&byte| byte != b'%'))),
        })
    })
}

fn take<'a>(text: &mut &'a [u8], wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(text.iter().take_while(|byte| wanted(byte)).count());
    taken
}

fn number(text: &mut &[u8]) -> Option<usize> {
    take(text, u8::is_ascii_digit).iter().try_fold(0, |number, digit| {
        Some(number * 10 + usize::from(digit - b'0')).filter(|&number| number <= WIDEST)
    })
}

impl Directive {
    fn read(text: &mut &[u8]) -> Option<Directive> {
        let flags = take(text, |byte| b"-+0".contains(byte));
        let [left, plus, zeros] = b"-+0".map(|flag| flags.contains(&flag));
        let width = number(text)?;
        let precision = match take(text, |&byte| byte == b'.').len() {
            0 => None,
            1 => Some(number(text)?),
            _ => return None,
        };
        let letter = *text.split_off_first().filter(|letter| b"dxcsfeg".contains(letter))?;
        Some(Directive { left, plus, zeros, width, precision, letter })
    }

    pub fn conversion(self) -> Conversion {
        match self.letter {
            b'd' | b'x' | b'c' => Conversion::Integer,
            b's' => Conversion::String,
            _ => Conversion::Floating,
        }
    }

    /// How many bytes of a string it may read.
    pub fn most(self) -> usize {
        self.precision.unwrap_or(usize::MAX)
    }

    /// Prints by `%s`.
    pub fn string(self, bytes: &[u8], out: &mut Vec<u8>) {
        self.pad("", bytes, false, out);
    }

    /// Prints by `%d`, `%x` or `%c`.
    pub fn integer(self, value: i32, out: &mut Vec<u8>) {
        let least = self.precision.unwrap_or(1);
        let (sign, digits) = match self.letter {
            b'c' => return self.pad("", &[value as u8], false, out),
            b'x' => ("", format!("{value:0least$x}")),
            _ => (self.sign(value < 0), format!("{:0least$}", value.unsigned_abs())),
        };
        let digits = if value == 0 && least == 0 { "" } else { &digits };
        self.pad(sign, digits.as_bytes(), self.precision.is_none(), out);
    }

    /// Prints by `%f`, `%e` or `%g`.
    pub fn floating(self, value: f64, out: &mut Vec<u8>) {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let digits = match self.letter {
            _ if value.is_nan() => "nan".into(),
            _ if value.is_infinite() => "inf".into(),
            b'f' => format!("{size:.precision$}"),
            b'e' => {
                let (digits, power) = scientific(size, precision);
                format!("{digits}e{power:+03}")
            }
            _ => general(size, precision.saturating_sub(1)),
        };
        self.pad(self.sign(value.is_sign_negative()), digits.as_bytes(), value.is_finite(), out);
    }

    fn sign(self, is_negative: bool) -> &'static str {
        match (is_negative, self.plus) {
            (true, _) => "-",
            (false, true) => "+",
            (false, false) => "",
        }
    }

    fn pad(self, sign: &str, body: &[u8], takes_zeros: bool, out: &mut Vec<u8>) {
        let room = self.width.saturating_sub(sign.len() + body.len());
        let [before, zeros, after] = match (self.left, self.zeros && takes_zeros) {
            (true, _) => [0, 0, room],
            (false, true) => [0, room, 0],
            (false, false) => [room, 0, 0],
        };
        out.extend(repeat_n(b' ', before).chain(sign.bytes()).chain(repeat_n(b'0', zeros)));
        out.extend(body.iter().copied().chain(repeat_n(b' ', after)));
    }
}

fn scientific(size: f64, decimals: usize) -> (String, isize) {
    let text = format!("{size:.decimals$e}");
    let (digits, power) = text.split_once('e').expect("a finite number has an exponent");
    (digits.into(), power.parse().expect("an exponent is an integer"))
}

fn general(size: f64, decimals: usize) -> String {
    let trim = |text: String| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').into(),
        false => text,
    };
    let (digits, power) = scientific(size, decimals);
    match decimals.checked_add_signed(-power).filter(|_| power >= -4) {
        Some(decimals) => trim(format!("{size:.decimals$}")),
        None => format!("{}e{power:+03}", trim(digits)),
    }
}

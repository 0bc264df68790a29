//! The formats of `Printf`, which are taken apart when the program is compiled.

use workbench::{Syntax, syntax};

use super::Callee;
use crate::check::Checker;
use crate::tree::bytes;

/// The widest field, and the most digits, that a format may ask for.
const WIDEST: u32 = 60_000;

pub struct Format {
    conversions: Vec<Conversion>,
    /// The text after the last conversion.
    tail: Vec<u8>,
    flushes: bool,
}

struct Conversion {
    before: Vec<u8>,
    flags: String,
    width: u32,
    precision: Option<u32>,
    letter: char,
}

impl Format {
    pub fn parse(text: &[u8]) -> Result<Format, String> {
        let mut format = Format { conversions: Vec::new(), tail: Vec::new(), flushes: false };
        let mut rest = text.iter().map(|&byte| char::from(byte)).peekable();
        while let Some(next) = rest.next() {
            if next != '%' {
                format.tail.push(next as u8);
                continue;
            }
            let flags = std::iter::from_fn(|| rest.next_if(|it| "-0+ ".contains(*it))).collect();
            let sizes: String =
                std::iter::from_fn(|| rest.next_if(|it| it.is_ascii_digit() || *it == '.'))
                    .collect();
            let number = |digits: &str| {
                format!("0{digits}")
                    .parse()
                    .ok()
                    .filter(|&it| it <= WIDEST)
                    .ok_or(format!("a width or precision is a number up to {WIDEST}"))
            };
            let (width, precision) = match sizes.split_once('.') {
                Some((width, precision)) => (number(width)?, Some(number(precision)?)),
                None => (number(&sizes)?, None),
            };
            match rest.next().ok_or("it ends within a conversion")? {
                '%' => format.tail.push(b'%'),
                '!' => format.flushes = true,
                letter if "dixXosScbBfeg".contains(letter) => {
                    format.conversions.push(Conversion {
                        before: std::mem::take(&mut format.tail),
                        flags,
                        width,
                        precision,
                        letter,
                    });
                }
                letter => return Err(format!("there is no conversion `%{letter}`")),
            }
        }
        Ok(format)
    }

    /// The types of its arguments.
    pub fn types(&self) -> impl DoubleEndedIterator<Item = &'static str> {
        self.conversions.iter().map(|conversion| match conversion.letter {
            's' | 'S' => "string",
            'c' => "char",
            'b' | 'B' => "bool",
            'f' | 'e' | 'g' => "float",
            _ => "int",
        })
    }
}

impl Checker<'_> {
    /// What the function `printer` of `Printf` makes of a format.
    pub fn formatter(&mut self, format: &Format, printer: &str) -> Callee {
        let parameters: Vec<_> = format.conversions.iter().map(|_| self.temporary()).collect();
        let mut pieces = Vec::<Syntax>::new();
        for (Conversion { before, flags, width, precision, letter }, value) in
            format.conversions.iter().zip(&parameters)
        {
            let precision = precision.map_or(syntax!("#f"), |digits| syntax!("$digits"));
            pieces.extend([
                syntax!("'$text", text = bytes(before)),
                syntax!("(convert '$letter '$flags '$width '$precision $value)"),
            ]);
        }
        let text = syntax!("(bytes-append $pieces ... '$tail)", tail = bytes(&format.tail));
        let body = match printer {
            "sprintf" => text,
            "eprintf" => syntax!("(print-error $text)"),
            _ if format.flushes => syntax!("(begin (Stdlib.print_string $text) (flush-output))"),
            _ => syntax!("(Stdlib.print_string $text)"),
        };
        Callee::Code(
            if parameters.is_empty() { body } else { syntax!("(lambda ($parameters ...) $body)") },
            parameters.len(),
        )
    }
}

//! The spellings of numbers and strings, for the compiler and for the library.

/// Reads an integer of 63 bits. With a radix prefix it may use the sign bit too.
pub fn parse_int(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits, limit) = match digits.get(..2) {
        Some("0x" | "0X") => (16, &digits[2..], i64::MAX),
        Some("0o" | "0O") => (8, &digits[2..], i64::MAX),
        Some("0b" | "0B") => (2, &digits[2..], i64::MAX),
        Some("0u" | "0U") => (10, &digits[2..], i64::MAX),
        _ => (10, digits, (1 << 62) - i64::from(!text.starts_with('-'))),
    };
    digits.chars().next()?.to_digit(radix)?;
    let size =
        i64::from_str_radix(&digits.replace('_', ""), radix).ok().filter(|&it| it <= limit)?;
    Some((if text.starts_with('-') { -size } else { size }) << 1 >> 1)
}

pub fn parse_float(text: &str) -> Option<f64> {
    let text = text.trim_start().replace('_', "").to_lowercase();
    let Some((sign @ ("" | "+" | "-"), digits)) = text.split_once("0x") else {
        return text.parse().ok();
    };
    let (digits, exponent) = digits.split_once('p').unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let exponent = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    Some(if sign == "-" { -mantissa } else { mantissa } * exponent.exp2())
}

/// What C's `printf` gives for the conversion `e`, `f` or `g`.
pub fn format_float(conversion: char, precision: usize, x: f64) -> String {
    let scientific = |places: usize| {
        let text = format!("{x:.places$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        (digits.to_owned(), exponent.parse::<i64>().unwrap_or(0))
    };
    let trimmed = |digits: String| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits,
    };
    match conversion {
        _ if x.is_nan() && x.is_sign_negative() => "-nan".into(),
        _ if !x.is_finite() => x.to_string().to_lowercase(),
        'f' => format!("{x:.precision$}"),
        'e' => {
            let (digits, exponent) = scientific(precision);
            format!("{digits}e{exponent:+03}")
        }
        _ => {
            let last = precision.max(1) as i64 - 1;
            match scientific(last as usize) {
                (_, exponent) if (-4..=last).contains(&exponent) => {
                    trimmed(format!("{x:.*}", (last - exponent) as usize))
                }
                (digits, exponent) => format!("{}e{exponent:+03}", trimmed(digits)),
            }
        }
    }
}

/// The inside of a literal that `quote` delimits.
pub fn escape(text: &[u8], quote: char) -> String {
    let escaped = text.iter().map(|&byte| match char::from(byte) {
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        '\r' => "\\r".into(),
        '\u{8}' => "\\b".into(),
        c if c == quote || c == '\\' => format!("\\{c}"),
        c @ ' '..='~' => c.to_string(),
        _ => format!("\\{byte:03}"),
    });
    escaped.collect()
}

/// The bytes that the inside of a literal denotes, unless a code is out of range.
pub fn unescape(text: impl IntoIterator<Item = u8>) -> Option<Vec<u8>> {
    let text: Vec<_> = text.into_iter().collect();
    let (mut rest, mut decoded) = (&text[..], Vec::new());
    let code = |digits: &[u8], radix| u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    loop {
        let (byte, length) = match rest {
            [] => return Some(decoded),
            [b'\\', b'\n', after @ ..] | [b'\\', b'\r', b'\n', after @ ..] => {
                rest = &after[after.iter().take_while(|it| b" \t".contains(it)).count()..];
                continue;
            }
            [b'\\', b'u', b'{', after @ ..] => {
                let end = after.iter().position(|&it| it == b'}')?;
                decoded.extend(char::from_u32(code(&after[..end], 16)?)?.to_string().bytes());
                rest = &after[end + 1..];
                continue;
            }
            [b'\\', b'0'..=b'9', _, _, ..] => (code(&rest[1..4], 10)?.try_into().ok()?, 4),
            [b'\\', b'x', _, _, ..] => (code(&rest[2..4], 16)? as u8, 4),
            [b'\\', b'o', _, _, _, ..] => (code(&rest[2..5], 8)?.try_into().ok()?, 5),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b'b', ..] => (8, 2),
            [b'\\', byte @ (b'\\' | b'"' | b'\'' | b' '), ..] => (*byte, 2),
            [byte, ..] => (*byte, 1),
        };
        decoded.push(byte);
        rest = &rest[length..];
    }
}

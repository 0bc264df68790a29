//! The values of literals, from their spelling.

/// The value of a decimal, octal or hexadecimal token of up to 32 bits, wrapped to an `int`.
pub fn integer(spelling: &str) -> Option<i32> {
    let (digits, radix) = match spelling.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&spelling[2..], 16),
        [b'0', ..] => (spelling, 8),
        _ => (spelling, 10),
    };
    u32::from_str_radix(digits, radix).ok().map(u32::cast_signed)
}

/// The bytes between the quotes of a string or character token, unless an escape is wrong.
pub fn bytes(spelling: &str) -> Option<Vec<u8>> {
    let mut rest = spelling.get(1..spelling.len().checked_sub(1)?)?;
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        if let Some(next_line) = escape.trim_start_matches('\r').strip_prefix('\n') {
            rest = next_line;
        } else {
            let byte;
            (byte, rest) = unescape(escape)?;
            bytes.push(byte);
        }
    }
    bytes.extend(rest.bytes());
    Some(bytes)
}

/// The byte that the text after a backslash stands for, and what follows it.
fn unescape(text: &str) -> Option<(u8, &str)> {
    let (digits, radix, most) = match text.chars().next()? {
        'x' => (&text[1..], 16, usize::MAX),
        '0'..='7' => (text, 8, 3),
        letter => {
            return Some((
                b"\x07\x08\x0c\n\r\t\x0b\\'\"?"["abfnrtv\\'\"?".find(letter)?],
                &text[1..],
            ));
        }
    };
    let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    Some((u8::from_str_radix(&digits[..length], radix).ok()?, &digits[length..]))
}

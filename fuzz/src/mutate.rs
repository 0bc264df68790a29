//! Mutations that keep brackets balanced, so that most mutants get past the reader.

use std::ops::Range;

use fastrand::Rng;

/// `stock` with one of its phrases removed, or replaced or joined by one of `donor`.
pub fn graft(stock: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    let site = rng.choice(phrases(stock)).unwrap_or_default();
    let scion = &donor[rng.choice(phrases(donor)).unwrap_or_default()];
    let middle = match rng.u8(..6) {
        0 => Vec::new(),
        1 => [&stock[site.clone()], b" ", scion].concat(),
        2 => [b"(", &stock[site.clone()], b")"].concat(),
        _ => scion.to_vec(),
    };
    [&stock[..site.start], &middle, &stock[site.end..]].concat()
}

/// Copies as much as fits, and says how much that is.
pub fn copy(from: &[u8], to: &mut [u8]) -> usize {
    let length = from.len().min(to.len());
    to[..length].copy_from_slice(&from[..length]);
    length
}

/// Each word, and each pair of brackets with what it holds.
fn phrases(text: &[u8]) -> Vec<Range<usize>> {
    let (mut phrases, mut open, mut word) = (Vec::new(), Vec::new(), 0);
    for (at, byte) in text.iter().chain(b" ").enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => phrases.extend(open.pop().map(|start| start..at + 1)),
            b' ' | b'\n' => {}
            _ => continue,
        }
        phrases.extend((word < at).then_some(word..at));
        word = at + 1;
    }
    phrases
}

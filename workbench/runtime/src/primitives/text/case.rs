//! Letter case.
//!
//! Rust has Unicode's full mappings, in which one character may become several. The simple
//! mappings, title case and case folding follow from those, with a few exceptions.

use unicode_segmentation::UnicodeSegmentation;

use super::chars::category;

/// The simple upper-case mapping.
pub(crate) fn upper(c: char) -> char {
    let mut full = c.to_uppercase();
    match (c, full.len()) {
        (_, 1) => full.next().unwrap_or(c),
        // Greek letters with an iota below keep it there.
        ('ᾀ'..='ᾇ' | 'ᾐ'..='ᾗ' | 'ᾠ'..='ᾧ', _) => offset(c, 8),
        ('ᾳ' | 'ῃ' | 'ῳ', _) => offset(c, 9),
        _ => c,
    }
}

/// The simple lower-case mapping.
pub(crate) fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

/// The simple title-case mapping.
pub(crate) fn title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        // Georgian does not capitalise words.
        '\u{10D0}'..='\u{10FF}' => c,
        _ => upper(c),
    }
}

/// The simple case folding.
pub(crate) fn fold(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'İ' | 'ı' => c,
        // Cherokee had only capitals when its folding was fixed.
        '\u{13A0}'..='\u{13FD}' | '\u{AB70}'..='\u{ABBF}' => upper(c),
        _ => lower(upper(c)),
    }
}

/// The full case folding: `ss` for `ß`.
pub(super) fn fold_fully(c: char) -> impl Iterator<Item = char> {
    let expanded = c.to_lowercase().flat_map(char::to_uppercase);
    expanded.map(move |part| if c == 'ı' { c } else { fold(part) })
}

/// Capitalises the first cased letter of each word, and lowers the others.
pub(super) fn title_words(text: &str) -> String {
    let mut titled = String::with_capacity(text.len());
    for word in text.split_word_bounds() {
        let Some((start, first)) = word.char_indices().find(|&(_, c)| is_cased(c)) else {
            titled.push_str(word);
            continue;
        };
        let (uncased, word) = word.split_at(start);
        titled.push_str(uncased);
        match first.to_uppercase() {
            mut full if full.len() > 1 && category(title(first)) != "Lt" => {
                titled.extend(full.next());
                titled.extend(full.flat_map(char::to_lowercase));
            }
            _ => titled.push(title(first)),
        }
        // Lowering the whole word gives a final sigma its own form.
        titled.extend(word.to_lowercase().chars().skip(first.to_lowercase().len()));
    }
    titled
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase() || category(c) == "Lt"
}

fn offset(c: char, distance: u32) -> char {
    char::from_u32(u32::from(c) + distance).unwrap_or(c)
}

//! Sets of characters.

use std::ops::RangeInclusive;

/// The characters that are in some ranges, or all the others.
#[derive(Clone, Debug, Default)]
pub struct Set {
    /// The ranges, which may overlap.
    pub ranges: Vec<RangeInclusive<char>>,
    /// Whether the set is all the others.
    pub negated: bool,
}

/// Each class of ASCII characters, as the two ends of each of its ranges in order.
const CLASSES: [(&str, &str); 13] = [
    ("alpha", "AZaz"),
    ("upper", "AZ"),
    ("lower", "az"),
    ("digit", "09"),
    ("xdigit", "09AFaf"),
    ("alnum", "09AZaz"),
    ("word", "09AZ__az"),
    ("blank", "\t\t  "),
    ("space", "\t\n\x0C\r  "),
    ("graph", "!~"),
    ("print", "\t\t ~"),
    ("cntrl", "\0\x1F"),
    ("ascii", "\0\x7F"),
];

impl Set {
    /// The class that `[:name:]` stands for.
    pub(super) fn named(name: &str) -> Option<Set> {
        let ends = CLASSES.iter().find(|class| class.0 == name)?.1.as_bytes();
        let ranges = ends.chunks(2).map(|ends| ends[0].into()..=ends[1].into()).collect();
        Some(Set { ranges, negated: false })
    }

    /// The class that a backslash and this letter stand for, among characters up to `last`.
    pub(super) fn escaped(letter: char, last: char) -> Option<Set> {
        let class = Set::named(match letter.to_ascii_lowercase() {
            'd' => "digit",
            'w' => "word",
            's' => "space",
            _ => return None,
        })?;
        if letter.is_ascii_lowercase() {
            return Some(class);
        }
        let beside = |c: &char, step: i8| char::from((*c as u8).wrapping_add_signed(step));
        let starts = ['\0'].into_iter().chain(class.ranges.iter().map(|it| beside(it.end(), 1)));
        let ends = class.ranges.iter().map(|it| beside(it.start(), -1)).chain([last]);
        Some(Set { ranges: starts.zip(ends).map(|(from, to)| from..=to).collect(), negated: false })
    }

    /// Adds a range, and the other cases of its letters up to `last_cased`.
    pub(super) fn add(&mut self, range: RangeInclusive<char>, last_cased: Option<char>) {
        self.ranges.push(range.clone());
        let Some(last_cased) = last_cased else { return };
        for c in *range.start()..=last_cased.min(*range.end()) {
            let others = [only(c.to_lowercase()), only(c.to_uppercase())].into_iter().flatten();
            self.ranges.extend(others.filter(|it| !range.contains(it)).map(|it| it..=it));
        }
    }

    /// The character, if the set is written as just one.
    pub fn single(&self) -> Option<char> {
        match &self.ranges[..] {
            [range] if !self.negated && range.start() == range.end() => Some(*range.start()),
            _ => None,
        }
    }
}

fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}

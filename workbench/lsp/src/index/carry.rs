//! Carries what was known of a file over an edit, for as long as its reader gives nothing.

use std::ops::Range;

use super::{Definition, Index, Occurrence, Target, Texts};

/// The one stretch in which two texts differ.
pub struct Shift {
    start: usize,
    old_end: usize,
    new_end: usize,
}

impl Shift {
    pub fn between(old: &str, new: &str) -> Shift {
        let same = |(a, b): &(u8, u8)| a == b;
        let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(same).count());
        let tail =
            old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(same).count();
        let old_end = old.ceil_char_boundary(old.len() - tail);
        Shift { start, old_end, new_end: old_end + new.len() - old.len() }
    }

    /// Where a token is now, unless the edit was in it.
    pub fn token(&self, range: &Range<usize>) -> Option<Range<usize>> {
        self.phrase(range).filter(|_| range.end <= self.start || range.start >= self.old_end)
    }

    /// Where a phrase is now, unless the edit took one of its ends.
    pub fn phrase(&self, range: &Range<usize>) -> Option<Range<usize>> {
        let later = |offset: usize| Some(offset.checked_sub(self.old_end)? + self.new_end);
        let start = if range.start < self.start { range.start } else { later(range.start)? };
        Some(start..if range.end <= self.start { range.end } else { later(range.end)? })
    }
}

impl Index {
    /// Takes on the names of `earlier` that `shift` has left alone.
    pub fn inherit(&mut self, earlier: &Index, shift: &Shift) {
        let definition = |it: Definition| match it.file == earlier.file {
            true => {
                shift.token(&it.range()).map(|Range { start, end }| Definition { start, end, ..it })
            }
            false => Some(it),
        };
        let target = |it: Target| match it {
            Target::Written(written) => definition(written).map(Target::Written),
            other => Some(other),
        };
        let occurrence = |it: &Occurrence| {
            Some(Occurrence {
                range: shift.token(&it.range)?,
                target: target(it.target)?,
                kind: it.kind,
            })
        };
        self.occurrences = earlier.occurrences.iter().filter_map(occurrence).collect();
        self.roles =
            earlier.roles.iter().filter_map(|(&it, &role)| Some((definition(it)?, role))).collect();
        let outline = earlier.outline.iter();
        self.outline = outline.filter_map(|it| definition(it.0).zip(shift.phrase(&it.1))).collect();
        let hovers =
            earlier.hovers.all.iter().filter_map(|it| Some((shift.token(&it.0)?, it.1.clone())));
        self.hovers = Texts { all: hovers.collect(), ..Texts::default() };
    }
}

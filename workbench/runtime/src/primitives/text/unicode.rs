//! Normal forms, grapheme clusters, and the ranges of characters that Unicode assigns.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use wb_datum::written;

use super::case;
use super::chars::category;
use crate::primitives::arrays::{self, Index};
use crate::{Result, Str, Value, primitives};

primitives! {
    pub static BASE in "#%base";

    /// A string in Unicode's normal form C.
    fn "string-normalize-nfc"(_, string: Str<'v>) -> String {
        string.iter().nfc().collect()
    }

    /// A string in Unicode's normal form D.
    fn "string-normalize-nfd"(_, string: Str<'v>) -> String {
        string.iter().nfd().collect()
    }

    /// A string in Unicode's normal form KC.
    fn "string-normalize-nfkc"(_, string: Str<'v>) -> String {
        string.iter().nfkc().collect()
    }

    /// A string in Unicode's normal form KD.
    fn "string-normalize-nfkd"(_, string: Str<'v>) -> String {
        string.iter().nfkd().collect()
    }

    /// The number of grapheme clusters in a range of a string.
    fn "string-grapheme-count"(
        cx, string: Str<'v>, start: Option<Index<'v>>, end: Option<Index<'v>>
    ) -> Result<usize> {
        let text: String = string.range(arrays::range(cx, string, start, end)?).collect();
        Ok(text.graphemes(true).count())
    }

    /// The number of characters in the first grapheme cluster of a range of a string.
    fn "string-grapheme-span"(
        cx, string: Str<'v>, start: Index<'v>, end: Option<Index<'v>>
    ) -> Result<usize> {
        Ok(first_cluster(string, arrays::range(cx, string, Some(start), end)?))
    }

    /// Each run of assigned characters as `(first last same-properties?)`.
    fn "make-known-char-range-list"(cx) -> Vec<Value<'v>> {
        let known = ('\0'..=char::MAX).filter(|&c| category(c) != "Cn");
        let known: Vec<u32> = known.map(u32::from).collect();
        let entry = |run: &[u32]| {
            let (first, last) = (run[0], run[run.len() - 1]);
            let is_uniform = run.iter().all(|&code| properties(code) == properties(first));
            cx.list([cx.value(first), cx.value(last), is_uniform.into()])
        };
        known.chunk_by(|x, y| x + 1 == *y).map(entry).collect()
    }
}

fn properties(code: u32) -> Option<impl PartialEq> {
    let c = char::from_u32(code)?;
    let classes = [c.is_alphabetic(), c.is_lowercase(), c.is_uppercase(), c.is_whitespace()];
    let cases = [case::lower(c), case::upper(c), case::title(c)];
    let shifts = cases.map(|other| u32::from(other).wrapping_sub(code));
    Some((category(c), classes, written::is_blank(c), shifts, c.nfkd().eq([c])))
}

/// Looks at no more than it needs, so that stepping through a long string takes linear time.
fn first_cluster(string: Str<'_>, range: Range<usize>) -> usize {
    let mut window = 8;
    loop {
        let text: String = string.range(range.clone()).take(window).collect();
        let span = text.graphemes(true).next().map_or(0, |cluster| cluster.chars().count());
        if span < window {
            return span;
        }
        window *= 2;
    }
}

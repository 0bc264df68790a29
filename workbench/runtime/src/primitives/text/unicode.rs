//! Normal forms and grapheme clusters.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::primitives::arrays::{self, Index};
use crate::{Result, Str, primitives};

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

//! The editor's features, one to a file. They speak of files and bytes, and not the protocol.

pub mod colours;
pub mod completion;
pub mod diagnostics;
pub mod expansion;
pub mod hover;
pub mod navigation;
pub mod outline;
pub mod rename;
mod tokens;

use std::ops::Range;

use crate::index::FileId;

/// Some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRange {
    pub file: FileId,
    pub range: Range<usize>,
}

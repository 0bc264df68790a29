//! Primitives on characters, strings, byte strings, symbols and keywords.

pub(super) mod bytes;
mod case;
pub(super) mod chars;
pub(super) mod encoding;
pub(super) mod strings;
pub(super) mod symbols;
pub(super) mod unicode;

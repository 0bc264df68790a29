//! Decision trees and coverage for pattern matches.
//!
//! A language describes its patterns with a few connectives over its own tests and views (see
//! [`Vocabulary`]). They become the naive [`Matcher`], which tries each case from top to bottom
//! and from left to right. Both results come from following that matcher with what each path
//! has learnt so far:
//!
//! ```text
//! (Nil, _)     => 0        0 is Nil?  ─yes→ case 0
//! (_, Nil)     => 1           └no→ 1 is Nil?  ─yes→ case 1
//! (Cons, Cons) => 2                   └no→ case 2       both of its tests are known to pass
//! ```
//!
//! [`Matcher::decide`] keeps the tests whose answers are not known. [`Matcher::coverage`] sees
//! which cases, and whether the end, can be reached.
//!
//! Nothing here knows any language's patterns, or generates code.

mod coverage;
mod graph;
mod knowledge;
mod matcher;
mod pattern;
mod tree;

pub use coverage::{Coverage, Example};
pub use matcher::{Matcher, Place, Scope};
pub use pattern::{Case, Pattern, TestKind, Vocabulary};
pub use tree::{Label, Node, NodeId, Tree};

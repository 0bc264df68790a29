//! Spells a Racket pattern in the syntax of `fancy-regex`.
//!
//! Besides the exact pattern there is its *probe*, which tells whether the start of a text is
//! enough to decide a search. In the probe each step may instead meet the end of the text, and
//! set a group to say so: `ab` becomes `(?:\z()|a)(?:\z()|b)`. The probe tries paths in the
//! same order as the pattern. So if its match sets no group, no path that the pattern would
//! try has reached the end, and more text would change nothing.

use std::fmt::{self, Display, Write};

use regex_syntax::hir::{Class, HirKind};
use regex_syntax::utf8::Utf8Sequences;
use wb_datum::regexp::{Anchor, Node, Set};

const WORD: &str = "[0-9A-Za-z_]";
const AT_END: &str = r"\z()";

/// A node, and how to spell it.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'a> {
    pub node: &'a Node,
    pub bytes: bool,
    pub form: Form,
}

/// Which of a pattern's relatives is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// The pattern itself.
    Exact,
    /// The pattern with no groups.
    Groupless,
    /// Its probe. A pattern that refers back to its groups has none.
    Probe,
}

impl Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |node| Spelling { node, ..*self };
        let groupless = Spelling { form: Form::Groupless, ..*self };
        match (self.node, self.form) {
            (Node::Sequence(nodes), _) => nodes.iter().try_for_each(|node| match node {
                Node::Choice(_) => part(node).grouped().fmt(f),
                _ => part(node).fmt(f),
            }),
            (Node::Choice(nodes), _) => {
                let branches: Vec<String> = nodes.iter().map(|it| part(it).to_string()).collect();
                f.write_str(&branches.join("|"))
            }
            (Node::Repeat { body, min, max: Some(max), .. }, _) if max < min => {
                write!(f, "(?!){}", part(body).grouped())
            }
            (Node::Repeat { body, min, max, greedy }, form) => {
                // The library refuses to repeat a bare assertion, but accepts it as an option.
                match (min, max, greedy) {
                    (0, Some(1), true) => return write!(f, "(?:{}|)", part(body)),
                    (0, Some(1), false) => return write!(f, "(?:|{})", part(body)),
                    (_, Some(max), _) => write!(f, "{}{{{min},{max}}}", part(body).grouped())?,
                    (_, None, _) => write!(f, "{}{{{min},}}", part(body).grouped())?,
                }
                match (greedy, form) {
                    (false, _) => f.write_char('?'),
                    // A loop skips a round that matches nothing, and so would not note the end.
                    (true, Form::Probe) if *max != Some(*min) => write!(f, "(?:{AT_END}|)"),
                    (true, _) => Ok(()),
                }
            }
            (Node::Capture(body), Form::Exact) => write!(f, "({})", part(body)),
            (Node::Capture(body), _) => part(body).grouped().fmt(f),
            (Node::Atomic(body), _) => write!(f, "(?>{})", part(body)),
            (Node::Anchor(Anchor::Start), _) => f.write_str(r"\A"),
            (Node::Look { body, behind: false, .. }, Form::Probe) => {
                write!(f, "(?:{}{AT_END}|{groupless})", part(body).grouped())
            }
            (_, Form::Probe) => write!(f, "(?:{AT_END}|{groupless})"),
            (Node::Look { body, behind, negated }, _) => {
                let (direction, sense) =
                    (if *behind { "<" } else { "" }, if *negated { '!' } else { '=' });
                write!(f, "(?{direction}{sense}{})", part(body))
            }
            (Node::Anchor(Anchor::End), _) => f.write_str(r"\z"),
            (Node::Anchor(Anchor::LineStart), _) => f.write_str("(?m:^)"),
            (Node::Anchor(Anchor::LineEnd), _) => f.write_str("(?m:$)"),
            // The library's own `\b` would take letters of every script for word characters.
            (Node::Anchor(Anchor::WordEdge), _) => {
                write!(f, "(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))")
            }
            (Node::Anchor(Anchor::NotWordEdge), _) => {
                write!(f, "(?:(?<={WORD})(?={WORD})|(?<!{WORD})(?!{WORD}))")
            }
            (Node::Set(set), _) => self.set(f, set),
            (Node::Categories { names, negated }, _) => {
                // No character is a surrogate, so the library has no name for them.
                let class =
                    |name| if name == "Cs" { r"\P{Any}".into() } else { format!(r"\p{{{name}}}") };
                let classes: String = names.iter().copied().map(class).collect();
                let class = format!("[{}{classes}]", if *negated { "^" } else { "" });
                f.write_str(&if self.bytes { encodings(&class) } else { class })
            }
            // The whole match has not ended, so there is nothing to match again.
            (Node::Backreference { group: 0, .. }, _) => f.write_str("(?!)"),
            (Node::Backreference { group, folded }, _) => {
                write!(f, r"(?{}:\k<{group}>)", if *folded { "i" } else { "" })
            }
            (Node::Conditional(nodes), _) => {
                let [test, yes, no] = nodes.each_ref().map(part);
                match test.node {
                    Node::Backreference { group: group @ 1.., .. } => {
                        write!(f, "(?({group}){yes}|{no})")
                    }
                    _ => write!(f, "(?({test}){yes}|{no})"),
                }
            }
        }
    }
}

/// A byte pattern for the UTF-8 of any one character in `class`.
fn encodings(class: &str) -> String {
    let ranges = match regex_syntax::parse(class).map(|it| it.into_kind()) {
        Ok(HirKind::Class(Class::Unicode(class))) => class.ranges().to_vec(),
        Ok(HirKind::Literal(only)) => {
            return only.0.iter().map(|it| format!(r"\x{it:02X}")).collect();
        }
        _ => return "(?!)".to_owned(),
    };
    let sequences = ranges.iter().flat_map(|range| Utf8Sequences::new(range.start(), range.end()));
    let choices = sequences.map(|sequence| {
        let bytes = sequence.as_slice().iter();
        bytes.map(|it| format!(r"[\x{:02X}-\x{:02X}]", it.start, it.end)).collect()
    });
    format!("(?:{})", choices.collect::<Vec<String>>().join("|"))
}

impl Spelling<'_> {
    /// As one unit. The library limits nesting, so this adds no brackets to those of a group.
    fn grouped(self) -> impl Display {
        fmt::from_fn(move |f| match self.node {
            Node::Capture(_) | Node::Atomic(_) => self.fmt(f),
            _ => write!(f, "(?:{self})"),
        })
    }

    fn set(&self, f: &mut fmt::Formatter<'_>, set: &Set) -> fmt::Result {
        let escaped = |c: char| {
            fmt::from_fn(move |f| match u32::from(c) {
                _ if c.is_ascii_alphanumeric() => f.write_char(c),
                code if self.bytes => write!(f, r"\x{code:02X}"),
                code => write!(f, r"\x{{{code:X}}}"),
            })
        };
        if let Some(c) = set.single() {
            return escaped(c).fmt(f);
        }
        if set.ranges.is_empty() {
            return f.write_str("(?s:.)");
        }
        f.write_str(if set.negated { "[^" } else { "[" })?;
        for range in &set.ranges {
            write!(f, "{}-{}", escaped(*range.start()), escaped(*range.end()))?;
        }
        f.write_char(']')
    }
}

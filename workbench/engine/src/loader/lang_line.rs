//! Finds the `#lang` line, which white space, comments and a `#!` line may precede.

use std::ops::Range;

/// Where `#lang NAME` stands in a text.
pub(crate) struct LangLine {
    pub start: usize,
    pub name: Range<usize>,
}

pub(crate) fn find(text: &str) -> Option<LangLine> {
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        if rest.starts_with(';') || is_script_line(rest) {
            rest = &rest[line_end(rest)..];
        } else if rest.starts_with("#|") {
            rest = after_block_comment(rest)?;
        } else {
            break;
        }
    }
    let after = rest
        .strip_prefix("#lang")
        .filter(|it| it.is_empty() || it.starts_with(char::is_whitespace));
    let name =
        after.map(|it| it.trim_start_matches([' ', '\t'])).or_else(|| rest.strip_prefix("#!"))?;
    let start = text.len() - name.len();
    Some(LangLine {
        start: text.len() - rest.len(),
        name: start..start + name.find(char::is_whitespace).unwrap_or(name.len()),
    })
}

/// Where the text of a file with no `#lang` line starts.
pub(crate) fn body_start(text: &str) -> usize {
    if is_script_line(text) { line_end(text) } else { 0 }
}

fn is_script_line(text: &str) -> bool {
    text.starts_with("#!/") || text.starts_with("#! ")
}

fn line_end(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

fn after_block_comment(text: &str) -> Option<&str> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"#|" => (depth, at) = (depth + 1, at + 2),
            b"|#" if depth == 1 => return Some(&text[at + 2..]),
            b"|#" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

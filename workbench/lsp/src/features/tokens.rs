//! Guesses what kind of token each one is, in a language that has not said.
//!
//! The evidence is the name of its kind, its text, and what the reader made of it. A word that
//! is named after itself, or that leaves no trace in the syntax, is a keyword.

use workbench::Role;
use workbench::editor::{Reading, Token};

use super::colours::Colour;

/// What languages call the tokens of their names.
const NAMES: [&str; 10] =
    ["id", "ident", "identifier", "lower", "name", "symbol", "upper", "var", "variable", "word"];
/// What comments commonly start with.
const COMMENT_OPENERS: [&str; 8] = ["#", "//", "/*", "(*", ";", "--", "%", "{-"];

/// The colour of a token, unless it is plain or its binding decides.
pub fn classify(token: &Token, text: &str, reading: &Reading) -> Option<Colour> {
    let kind = token.kind.map_or("", |kind| kind.as_str());
    let is_called = |name: &str| kind.eq_ignore_ascii_case(name);
    let mentions = |word: &str| {
        kind != text
            && kind
                .as_bytes()
                .windows(word.len())
                .any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    let atom = reading.atoms.binary_search_by_key(&token.range.start, |atom| atom.range.start);
    let atom =
        atom.ok().map(|index| &reading.atoms[index]).filter(|atom| atom.range == token.range);
    let text = text.trim();
    let is_word = text.starts_with(|c: char| c.is_alphabetic() || c == '_');
    Some(match kind {
        _ if text.is_empty() => return None,
        "Lang" | "Boolean" => Colour::Keyword,
        "Keyword" if text.starts_with("#:") => Colour::Name(Role::Parameter),
        "Keyword" => Colour::Keyword,
        "Error" | "Open" | "Close" | "Dot" | "Prefix" | "Datum" if !is_called(text) => return None,
        _ if mentions("comment") => Colour::Comment,
        _ if token.is_skipped && (text.len() > 1 || opens_comment(text)) => Colour::Comment,
        _ if kind != text && NAMES.iter().any(|name| is_called(name)) => return None,
        _ if is_word && is_called(text) => Colour::Keyword,
        _ if is_called("type") => Colour::Name(Role::Type),
        _ if is_called("macro") => Colour::Name(Role::Macro),
        _ if is_called("parameter") => Colour::Name(Role::Parameter),
        _ if mentions("regex") => Colour::Regexp,
        _ if is_quoted(text) || mentions("string") || mentions("quotation") => Colour::String,
        _ if text.starts_with(|c: char| c.is_ascii_digit()) => Colour::Number,
        _ if let Some(literal) = atom.and_then(literal) => literal,
        _ if is_word && atom.is_none() && !reading.atoms.is_empty() => Colour::Keyword,
        "" if atom.is_none() && text.len() > 2 && opens_comment(text) => Colour::Comment,
        _ if text.chars().all(|c| c.is_ascii_punctuation() && !"()[]{},;.".contains(c)) => {
            Colour::Operator
        }
        _ => return None,
    })
}

/// The colour of one of [`Reading::atoms`], unless it is a name.
pub fn literal(atom: &Token) -> Option<Colour> {
    Some(match atom.kind?.as_str() {
        "Number" => Colour::Number,
        "String" | "Character" => Colour::String,
        "Regexp" => Colour::Regexp,
        "Boolean" => Colour::Keyword,
        "Keyword" => Colour::Name(Role::Parameter),
        _ => return None,
    })
}

pub fn opens_comment(text: &str) -> bool {
    COMMENT_OPENERS.iter().any(|opener| text.starts_with(opener)) && !text.starts_with("#lang")
}

fn is_quoted(text: &str) -> bool {
    text.starts_with("#\\")
        || text.len() > 1
            && ['"', '\''].iter().any(|&it| text.starts_with(it) && text.ends_with(it))
}

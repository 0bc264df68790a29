//! Syntax errors, and the words for them.

use wb_datum::{Span, Symbol};
use wb_syntax::Diagnostic;

const END: &str = "the end of the input";

/// No more of a token's text than this many characters is quoted.
const MAX_QUOTED: usize = 40;

/// A place where no parse can go on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The index of the token there, or the number of tokens if the input ends too soon.
    pub token: usize,
    /// What is wrong.
    pub problem: Problem,
}

/// What is wrong at a [`SyntaxError`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    /// Only these tokens would fit here, and the end of the input if the flag is set.
    Expected(Vec<Symbol>, bool),
    /// The input up to here has more readings than there is room for.
    TooAmbiguous,
}

impl SyntaxError {
    /// The error in words, given the text of the token, or `None` at the end of the input.
    pub fn message(&self, found: Option<&str>) -> String {
        let Problem::Expected(names, end) = &self.problem else {
            let help = wb_limits::Stop::AutomatonSize(0).help().unwrap_or_default();
            return format!("the grammar is too ambiguous for an input this long\n  {help}");
        };
        // A name such as `NUMBER` describes a token, where one such as `if` spells it.
        let describe = |name: &Symbol| match name.as_str() {
            name if name.starts_with(char::is_uppercase) => name.to_string(),
            text => quote(text),
        };
        let expected: Vec<_> = names.iter().map(describe).chain(end.then(|| END.into())).collect();
        let found = found.map_or(END.into(), quote);
        match &expected[..] {
            [] => format!("syntax error: did not expect {found}"),
            [only] => format!("syntax error: expected {only}, found {found}"),
            [most @ .., last] => {
                format!("syntax error: expected {} or {last}, found {found}", most.join(", "))
            }
        }
    }

    /// The error at `span`. See [`SyntaxError::message`].
    pub fn diagnostic(&self, span: Span, found: Option<&str>) -> Diagnostic {
        let mut error = Diagnostic::error(span, self.message(found));
        error.is_cut_short = found.is_none();
        error
    }
}

fn quote(text: &str) -> String {
    let visible = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let shown: String = text.chars().take(MAX_QUOTED).map(visible).collect();
    let more = if text.chars().nth(MAX_QUOTED).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}

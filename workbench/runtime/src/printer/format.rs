//! The patterns of `format` and `printf`.

use wb_datum::Number;

use super::{Mode, Text, encode, error_text, style};
use crate::{Cx, Error, Result, Str, Value};

impl<'v> Text<'v> {
    /// Adds `pattern`, with `args` in place of its directives.
    pub fn format(&mut self, cx: Cx<'v>, pattern: Str<'v>, args: &[Value<'v>]) -> Result<()> {
        let (mut pattern, mut wanted, mut misfit) = (pattern.iter().peekable(), 0, None);
        while let Some(character) = pattern.next() {
            if character != '~' {
                encode(&mut self.bytes, [character].into_iter());
                continue;
            }
            let tag = pattern.next().ok_or_else(|| ill_formed("cannot end in `~`"))?;
            let brief = (tag == '.').then(|| pattern.next_if(|next| "asvASV".contains(*next)));
            let directive = match brief.unwrap_or(Some(tag)).map(|it| it.to_ascii_lowercase()) {
                Some(literal @ ('~' | 'n' | '%')) => {
                    self.push_str(if literal == '~' { "~" } else { "\n" });
                    continue;
                }
                Some(space) if space.is_whitespace() => {
                    skip_space(&mut pattern, space);
                    continue;
                }
                Some(directive @ ('a' | 's' | 'v' | 'e' | 'c' | 'b' | 'o' | 'x')) => directive,
                Some(_) => return Err(ill_formed(&format!("tag `~{tag}` not allowed"))),
                None => return Err(ill_formed("tag `~.` not followed by `a`, `s`, or `v`")),
            };
            if let Some(&value) = args.get(wanted)
                && let Err(kind) = self.directive(cx, directive, brief.is_some(), value)
            {
                misfit = misfit.or(Some((kind, value)));
            }
            wanted += 1;
        }
        let problem = match misfit {
            _ if wanted != args.len() => format!("{wanted} arguments, given {}", args.len()),
            Some((kind, value)) => {
                format!("a {kind}, given something else\n  bad argument: {}", error_text(cx, value))
            }
            None => return Ok(()),
        };
        let shown: String = args.iter().map(|&arg| format!(" {}", error_text(cx, arg))).collect();
        let heading = if args.is_empty() { "" } else { "; arguments were:" };
        Err(Error::contract(format!("format string requires {problem}{heading}{shown}")))
    }

    /// Adds one argument, or says what kind it should have been.
    fn directive(
        &mut self,
        cx: Cx<'v>,
        directive: char,
        brief: bool,
        value: Value<'v>,
    ) -> std::result::Result<(), &'static str> {
        let mode = match directive {
            'c' if value.as_char().is_none() => return Err("character"),
            'a' | 'c' => Mode::Display,
            's' => Mode::Write,
            'v' | 'e' => Mode::Print,
            _ => {
                let radix = match directive {
                    'b' => 2,
                    'o' => 8,
                    _ => 16,
                };
                let exact = value.as_number().filter(|it| !matches!(it, Number::Float(_)));
                self.push_str(&exact.and_then(|it| it.in_radix(radix)).ok_or("exact integer")?);
                return Ok(());
            }
        };
        if brief || directive == 'e' {
            self.brief_value(cx, value, mode, style::error_width(cx));
        } else {
            self.value(cx, value, mode);
        }
        Ok(())
    }
}

/// Skips the whitespace that follows `~` and `first`, up to its second line break.
fn skip_space(pattern: &mut std::iter::Peekable<impl Iterator<Item = char>>, first: char) {
    let is_break = |character| character == '\n' || character == '\r';
    let mut last = first;
    while !is_break(last) {
        let Some(next) = pattern.next_if(|next| next.is_whitespace()) else { return };
        last = next;
    }
    pattern.next_if(|&next| last == '\r' && next == '\n');
    while pattern.next_if(|&next| next.is_whitespace() && !is_break(next)).is_some() {}
}

fn ill_formed(explanation: &str) -> Error {
    Error::contract("ill-formed pattern string").field("explanation", explanation)
}

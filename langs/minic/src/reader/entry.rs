//! The entries of a REPL, where statements stand among the definitions.

use workbench::{Operators, Parse, Source};

use super::macros::Kinds;
use super::{COMMA, Phrase, Reader, Token};

/// A reader for the entries of one session, which remembers their macros.
pub fn entries() -> impl FnMut(&Source) -> Parse {
    let mut known = Kinds::default();
    move |source| {
        let before = known.len();
        let mut reader = Reader::new(source, std::mem::take(&mut known));
        let mut forms = Vec::new();
        while !reader.parser.at_end() {
            match reader.entry_item() {
                Ok(form) => forms.push(form),
                Err(fault) => {
                    reader.report(fault);
                    break;
                }
            }
        }
        let Reader { parser, macros, .. } = reader;
        let parse = parser.finish(forms);
        known = macros;
        if parse.has_errors() {
            known.truncate(before);
        }
        parse
    }
}

impl Reader<'_> {
    /// As in a block, but a last expression with no `;` is `(#:show expression)`.
    fn entry_item(&mut self) -> Phrase {
        if self.parser.at(Token::Type) || self.at("$$[") || self.starts_statement() {
            return self.item();
        }
        let (start, value) = (self.start(), self.operation(COMMA)?);
        if self.parser.at_end() {
            return Ok(self.node(start, "show", [value]));
        }
        self.expect(";")?;
        Ok(self.node(start, "evaluate", [value]))
    }
}

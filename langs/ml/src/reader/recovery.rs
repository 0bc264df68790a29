//! Goes on from the next phrase after a syntax error.

use workbench::{Syntax, node};

use super::{Kind, Mark, Parser};
use crate::tree::{flag, leaf};

/// The feature of OCaml that a word out of place is likely to belong to.
pub(super) fn absent_feature(word: &str) -> Option<&'static str> {
    Some(match word {
        "functor" => "functors",
        "class" | "object" | "new" | "method" => "objects",
        "lazy" => "`lazy`",
        "include" => "`include`",
        "external" => "`external`",
        "`" => "polymorphic variants",
        "~" | "?" => "labels",
        _ => return None,
    })
}

impl Parser<'_> {
    /// Skips the rest of a phrase, and gives `(#:broken (definition ...) path)` in its place. The
    /// definitions bind all that it may have been meant to. The path is there if it broke off
    /// after `M.`, where an editor can offer what follows.
    pub(super) fn broken_phrase(&mut self, start: Mark) -> Syntax {
        let path = self.unfinished_path().unwrap_or_else(|| flag(false));
        while self.kind() != Kind::End && !self.eat(";;") {
            let starts_line = self.text[..self.tokens[self.next].range.start].ends_with('\n');
            let defines =
                matches!(self.word(), "let" | "type" | "module" | "exception" | "open" | "#");
            if self.next > start.0 && starts_line && defines {
                break;
            }
            self.bump();
        }
        (self.in_grammar, self.holes) = (false, None);
        let definitions = Syntax::list(self.guess_definitions(start));
        self.tree.node(start.1, "Error");
        node("broken", self.since(start), [definitions, path])
    }

    fn unfinished_path(&self) -> Option<Syntax> {
        let dot = self.next.checked_sub(1).filter(|&dot| self.token(dot).1 == ".")?;
        let module = dot.checked_sub(1).filter(|&module| self.token(module).0 == Kind::Upper)?;
        let (end, span) =
            (self.tokens[dot].range.end, self.span(self.tokens[module].range.clone()));
        let parts = [leaf("uid", span, self.token(module).1), leaf("lid", self.span(end..end), "")];
        Some(node("dot", span, parts))
    }

    fn guess_definitions(&self, start: Mark) -> Vec<Syntax> {
        let (span, keyword) = (self.since(start), self.token(start.0).1);
        let (mut definitions, mut is_left_of_equals) = (Vec::new(), false);
        let mut define = |tag, name| definitions.push(leaf(tag, span, name));
        for index in start.0..self.next {
            let (before, (kind, word)) = (self.token(index.wrapping_sub(1)).1, self.token(index));
            is_left_of_equals =
                index == start.0 || word == "and" || is_left_of_equals && word != "=";
            match (keyword, kind) {
                ("open" | "#", _) => define("open", word),
                ("let", Kind::Lower | Kind::Operator | Kind::Recogniser) if is_left_of_equals => {
                    define("lid", word)
                }
                ("type", Kind::Lower) if is_left_of_equals => define("abstract", word),
                ("type", Kind::Lower) if self.token(index + 1).1 == ":" => define("member", word),
                ("type" | "exception", Kind::Upper) => define("member", word),
                ("module", Kind::Upper) if before == "module" => define("module", word),
                ("module", Kind::Upper) if before == "type" => define("signature", word),
                _ => {}
            }
        }
        definitions
    }
}

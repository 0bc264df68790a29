//! Goes on after an error. What the failed phrase would have defined is bound as broken, so that
//! its uses are no errors of their own.

use workbench::{Diagnostic, Syntax, deep};

use super::Checker;
use crate::environment::{Entry, Space};
use crate::tree::{Leaf, cases_of};

const MEMBERS: &[Space] = &[Space::Constructor, Space::Case, Space::Field];

impl Checker<'_> {
    pub(super) fn recover(&mut self, phrase: &Syntax, error: Diagnostic) {
        if !error.message.is_empty() {
            self.cx.report(error);
        }
        self.failures += 1;
        self.mark_broken(phrase);
    }

    fn mark_broken(&mut self, node: &Syntax) {
        let mut mark = |spaces: &[Space], name| {
            spaces.iter().for_each(|&it| self.set(it, name, Entry::Broken))
        };
        let inner = match node.tag() {
            "open" | "load" | "quotation" => return self.is_lost = true,
            "evaluate" => return,
            "module" => return mark(&[Space::Module], node.name()),
            "signature" => return mark(&[Space::Signature], node.name()),
            "abstract" => return mark(&[Space::Type], node.name()),
            "member" => return mark(MEMBERS, node.name()),
            "lid" => {
                for case in cases_of(node.name().as_str()).unwrap_or_default().0 {
                    mark(&[Space::Case], case.into());
                }
                // A value is bound with the scopes of its identifier, and so must this be.
                self.known.names.bind(Space::Value, &node.part(0), Entry::Broken);
                return;
            }
            "type" => {
                mark(&[Space::Type], node.name());
                let has_members = |body: &Syntax| matches!(body.tag(), "fields" | "variants");
                Syntax::list(Some(node.part(2)).filter(has_members))
            }
            "binding" | "typed" | "broken" => Syntax::list([node.part(0)]),
            "label" => Syntax::list([node.part(1)]),
            _ if node.is_list() => node.clone(),
            _ => return,
        };
        inner.items().for_each(|part| deep(|| self.mark_broken(&part)));
    }
}

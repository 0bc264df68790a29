//! Warns of matches that miss a value or have a useless case, and spells the missing value.

use wb_matching::{Coverage, Example};
use workbench::{Diagnostic, Span, Symbol, Syntax, deep};

use super::{Ml, Test, View};
use crate::check::Checker;
use crate::native::text::escape;
use crate::tree::cases_of;

/// A pattern, and how tightly it binds.
struct Shown(String, Tightness);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Infix,
    Application,
    Atom,
}

impl Shown {
    fn atom(text: impl Into<String>) -> Shown {
        Shown(text.into(), Tightness::Atom)
    }

    fn at(&self, least: Tightness) -> String {
        if self.1 < least { format!("({})", self.0) } else { self.0.clone() }
    }

    fn applied(name: impl std::fmt::Display, arguments: &[Shown]) -> Shown {
        match arguments {
            [] => Shown::atom(name.to_string()),
            [only] => Shown(format!("{name} {}", only.at(Tightness::Atom)), Tightness::Application),
            _ => Shown(format!("{name} ({})", joined(arguments, ", ")), Tightness::Application),
        }
    }
}

fn joined(parts: &[Shown], separator: &str) -> String {
    parts.iter().map(|part| &part.0[..]).collect::<Vec<_>>().join(separator)
}

/// A test that the example passes, or else one of the same family that it does not fail.
fn witness(example: &Example<Ml>) -> Option<Test> {
    let candidate = |n: usize| match example.fails.first()? {
        &Test::Constructor { id, count, .. } => {
            (n < count).then_some(Test::Constructor { id, index: n, count })
        }
        Test::Int(_) => Some(Test::Int(n as i64)),
        Test::Char(_) => (n < 256).then_some(Test::Char((n + usize::from(b'a')) as u8)),
        Test::Float(_) => Some(Test::Float((n as f64).to_bits())),
        Test::String(_) => Some(Test::String(vec![b'*'; n].into())),
        Test::Length(_) => Some(Test::Length(n)),
        _ => None,
    };
    example
        .passes
        .first()
        .cloned()
        .or_else(|| (0..).map_while(candidate).find(|test| !example.fails.contains(test)))
}

impl Checker<'_> {
    /// Reports the faults of the match `whole`, whose patterns are at `spans`.
    pub(super) fn warn(&mut self, whole: &Syntax, spans: &[Span], coverage: Coverage<Ml>) {
        if let Some(missing) = coverage.missing.filter(|_| whole.tag() != "try") {
            let message = format!(
                "this pattern-matching is not exhaustive; it does not match {}",
                self.example(&missing[0]).0
            );
            self.cx
                .report(Diagnostic::warning(whole, message).caption("Warning 8 [partial-match]"));
        }
        for case in coverage.unused {
            let warning = Diagnostic::warning(spans[case], "this match case is unused");
            self.warnings.push(warning.caption("Warning 11 [redundant-case]"));
        }
    }

    /// What is known of a value directly, and through each call, joined by `&`.
    fn example(&self, example: &Example<Ml>) -> Shown {
        let calls = example.views.iter().filter_map(|(view, result)| match view {
            View::Call(number) => self.active_example(*number, result),
            _ => None,
        });
        let mut facets: Vec<_> =
            deep(|| self.plain_example(example).into_iter().chain(calls).collect());
        match facets.len() {
            0 => Shown::atom("_"),
            1 => facets.remove(0),
            _ => Shown(joined(&facets, " & "), Tightness::Infix),
        }
    }

    fn parts(
        &self,
        example: &Example<Ml>,
        count: usize,
        view: impl Fn(usize) -> View,
    ) -> Vec<Shown> {
        let part = |index| example.views.iter().find(|it| it.0 == view(index));
        (0..count)
            .map(|index| part(index).map_or(Shown::atom("_"), |it| self.example(&it.1)))
            .collect()
    }

    fn plain_example(&self, example: &Example<Ml>) -> Option<Shown> {
        let Some(test) = witness(example) else { return self.product_example(example) };
        Some(match test {
            Test::Constructor { id, index, .. } => {
                let member = &self.known.definitions[&id].members[index];
                match &self.parts(example, member.types.len(), |at| View::Argument(id, index, at))[..]
                {
                    [head, tail] if id.as_str() == "list" => Shown(
                        format!("{}::{}", head.at(Tightness::Application), tail.0),
                        Tightness::Infix,
                    ),
                    arguments => Shown::applied(member.name, arguments),
                }
            }
            Test::Exception(address, name, arity) => {
                Shown::applied(name, &self.parts(example, arity, |at| View::Payload(address, at)))
            }
            Test::Int(n) => {
                Shown(n.to_string(), if n < 0 { Tightness::Application } else { Tightness::Atom })
            }
            Test::Char(code) => Shown::atom(format!("'{}'", escape(&[code], '\''))),
            Test::Float(bits) => {
                Shown::atom(format!("{:?}", f64::from_bits(bits)).trim_end_matches('0'))
            }
            Test::String(text) => Shown::atom(format!("\"{}\"", escape(&text, '"'))),
            Test::Length(length) => Shown::atom(format!(
                "[|{}|]",
                joined(&self.parts(example, length, |at| View::Element(at, length)), "; ")
            )),
            Test::Tag(_) | Test::Shape(_) => return None,
        })
    }

    fn product_example(&self, example: &Example<Ml>) -> Option<Shown> {
        let record = |id: Symbol| {
            let members = &self.known.definitions[&id].members;
            let fields =
                members.iter().zip(self.parts(example, members.len(), |at| View::Field(id, at)));
            format!(
                "{{{}}}",
                fields
                    .map(|(member, it)| format!("{}={}", member.name, it.0))
                    .collect::<Vec<_>>()
                    .join("; ")
            )
        };
        example.views.iter().find_map(|(view, _)| match *view {
            View::Component(_, size) => Some(Shown::atom(format!(
                "({})",
                joined(&self.parts(example, size, |at| View::Component(at, size)), ", ")
            ))),
            View::Field(id, _) => Some(Shown::atom(record(id))),
            _ => None,
        })
    }

    /// The case that a call's `result` stands for. The failure of a partial one has no name.
    fn active_example(&self, number: usize, result: &Example<Ml>) -> Option<Shown> {
        let call = &self.calls[number];
        let (cases, is_partial) = cases_of(call.name.as_str())?;
        let (case, payload) = match witness(result) {
            _ if cases.len() == 1 && !is_partial => {
                (0, Some(self.example(result)).filter(|it| it.0 != "_")?)
            }
            Some(Test::Constructor { id, index, .. }) => (
                index.checked_sub(is_partial.into())?,
                self.parts(result, 1, |at| View::Argument(id, index, at)).remove(0),
            ),
            _ => return None,
        };
        let parameters: String =
            call.written.iter().map(|it| format!(" {}", self.quotations.unparse(it))).collect();
        Some(match call.payloads[case].id() {
            "unit" if parameters.is_empty() => Shown::atom(cases[case]),
            _ => Shown::applied(format!("{}{parameters}", cases[case]), &[payload]),
        })
    }
}

//! Trees as run-time values, of the types `MLast.expr` and `MLast.patt`.
//!
//! A node is the vector `#(tag location introduced? part ...)`, and a name is a byte string.

use workbench::bridge;
use workbench::runtime::{Result, Value, primitives};
use workbench::{ScopeSet, Shape, Source, SourceId, Span, Symbol, Syntax, deep, node, syntax};

use crate::reader::{Origin, Sort, read_fragment};
use crate::tree::bytes;

/// The slots of a node before its parts.
pub const HEADER: usize = 3;

primitives! {
    pub static PARSER in "ml";

    /// The tree of a text, or else a list of an error's location and message.
    fn "parse-ml"(cx, is_expression: bool, text: String) -> Result<Value<'v>> {
        let sort = if is_expression { Sort::Expression } else { Sort::Pattern };
        let parsed = read_fragment(&text, sort, Origin::From(Span { source: SourceId(1), start: 0, end: 0 }), None);
        bridge::to_datum(cx, &match parsed {
            Ok(tree) => value(&tree),
            Err(error) => Syntax::list([location(error.primary.span), bytes(error.message.trim_start_matches("Syntax error: ").as_bytes())]),
        })
    }
}

fn location(Span { start, end, .. }: Span) -> Syntax {
    syntax!("#($start $end)")
}

/// The datum that stands for a part of a tree.
fn value(part: &Syntax) -> Syntax {
    deep(|| match (part.tag(), part.symbol()) {
        (_, Some(name)) => bytes(name.as_str().as_bytes()),
        ("", _) if part.is_list() => Syntax::list(part.items().map(|it| value(&it))),
        ("", _) => part.clone(),
        (tag, _) => {
            let header = [Syntax::identifier(tag), location(part.span()), crate::tree::flag(false)];
            Syntax::compound(
                Shape::Vector,
                header.into_iter().chain(part.items().skip(1).map(|it| value(&it))),
            )
        }
    })
}

/// Turns the tree that an expander gave into syntax, with places and scopes.
pub struct Placer {
    pub source: Option<Source>,
    pub origin: Origin,
    pub quotation: Span,
    /// What marks the names that templates introduced.
    pub introduced: ScopeSet,
}

impl Placer {
    /// The place of some offsets in the quotation's text. It never lies outside the quotation.
    pub fn place(&self, start: i64, end: i64) -> Span {
        let (Origin::From(text), Some(source)) = (self.origin, &self.source) else {
            return self.quotation;
        };
        let [start, end] = [start, end.max(start)].map(|offset| {
            let offset =
                offset.saturating_add(text.start.into()).clamp(text.start.into(), text.end.into());
            source.text().floor_char_boundary(offset as usize)
        });
        source.span(start..end)
    }

    /// Under `$anti:$`, locations are trusted, and count from `base`.
    pub fn syntax(&self, value: &Syntax, base: Option<i64>) -> Syntax {
        let Some(tag) = value.get(0).and_then(|it| it.symbol()).map(Symbol::as_str) else {
            return if value.is_list() {
                Syntax::list(value.items().map(|it| deep(|| self.syntax(&it, base))))
            } else {
                value.clone()
            };
        };
        let [location, introduced] = value.parts();
        let [start, end] = [0, 1].map(|index| {
            location
                .get(index)
                .and_then(|it| it.integer())
                .unwrap_or(0)
                .saturating_add(base.unwrap_or(0))
        });
        if tag == "anti" {
            return deep(|| self.syntax(&value.part(HEADER - 1), Some(start)));
        }
        let span = if base.is_some() { self.place(start, end) } else { self.quotation };
        let parts = value.items().skip(HEADER).map(|part| match part.as_atom() {
            Some(workbench::Atom::Bytes(name)) if !matches!(tag, "str" | "quotation") => {
                let id = Syntax::identifier(&*String::from_utf8_lossy(name)).at(span);
                if introduced.is_false() { id } else { id.add_scopes(self.introduced) }
            }
            _ => deep(|| self.syntax(&part, base)),
        });
        node(tag, span, parts)
    }
}

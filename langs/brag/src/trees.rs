//! Builds what a parser returns: syntax, or a plain datum.

use std::ops::Range;
use std::rc::Rc;
use std::vec::Drain;

use rustc_hash::FxHashMap;
use wb_grammar::{Builder, Phrase};
use workbench::runtime::{Cx, Result, Value, View};
use workbench::{
    Atom, Coordinates, Origin, Property, PropertyValue, Sources, Span, Symbol, Syntax, bridge,
    symbol,
};

use crate::tokens::{Tokens, srcloc};

/// Makes spans for places in one source.
pub struct Spans<'v> {
    sources: &'v Sources,
    origin: Rc<Origin>,
    /// The last place asked for. Nested phrases often share theirs.
    last: (Coordinates, Span),
}

impl<'v> Spans<'v> {
    pub fn new(cx: Cx<'v>, source: Value<'v>) -> Spans<'v> {
        let (sources, nowhere) = (bridge::sources(cx), Coordinates::default());
        let span = bridge::span_of(cx, srcloc(cx, source, nowhere)).unwrap_or(Span::NONE);
        Spans { sources, origin: sources.origin(sources.location(span)), last: (nowhere, span) }
    }

    #[inline]
    pub fn of(&mut self, place: Coordinates) -> Span {
        if self.last.0 != place {
            self.last = (place, self.sources.claim_in(&self.origin, place));
        }
        self.last.1
    }
}

pub struct Objects<'a, 'v> {
    cx: Cx<'v>,
    tokens: &'a Tokens<'v>,
    spans: Spans<'v>,
    /// The spans of the tokens, for as long as they are true places in a text.
    exact: Vec<Span>,
    /// The span of whatever has no place, and the identifiers that all uses of a name can share there.
    nowhere: (Span, FxHashMap<Symbol, Syntax>),
    /// The first value that could not be made syntax.
    pub outcome: Result<()>,
}

impl<'a, 'v> Objects<'a, 'v> {
    pub fn new(cx: Cx<'v>, tokens: &'a Tokens<'v>, source: Value<'v>) -> Objects<'a, 'v> {
        let spans = Spans::new(cx, source);
        let places = (0..tokens.offered.len()).map(|index| tokens.at(index).place);
        let exact = places.map_while(|place| spans.origin.exact(place)).collect();
        let nowhere = (spans.last.1, FxHashMap::default());
        Objects { cx, tokens, spans, exact, nowhere, outcome: Ok(()) }
    }

    #[inline]
    fn span(&mut self, tokens: Range<usize>) -> Span {
        match self.exact.get(tokens.clone()) {
            Some(&[only]) => only,
            Some(&[first, .., last]) if first.end <= last.end => first.to(last),
            _ => match self.tokens.place_of(&tokens) {
                place if place == Coordinates::default() => self.nowhere.0,
                place => self.spans.of(place),
            },
        }
    }

    fn identifier(&mut self, name: Symbol, span: Span) -> Syntax {
        let fresh = || Syntax::identifier(name).read_at(span);
        if span != self.nowhere.0 {
            return fresh();
        }
        self.nowhere.1.entry(name).or_insert_with(fresh).clone()
    }

    fn name(&mut self, phrase: &Phrase) -> Syntax {
        let span = self.span(phrase.tokens.clone());
        self.identifier(phrase.name, span)
    }
}

/// Leaves on `stx` the name of a rule that has been removed from the tree.
fn marked(stx: Syntax, phrase: &Phrase, name: Syntax) -> Syntax {
    let property = |key, value| Property { key: Atom::Symbol(key), value, preserved: false };
    stx.with_property(property(phrase.name, PropertyValue::Syntax(name)))
        .with_property(property(symbol!("rule"), PropertyValue::Atom(Atom::Symbol(phrase.name))))
}

impl Builder for Objects<'_, '_> {
    type Output = Syntax;

    fn token(&mut self, index: usize) -> Syntax {
        let value = self.tokens.at(index).value(self.cx);
        if let Some(name) = value.as_symbol() {
            let span = self.span(index..index + 1);
            return self.identifier(name.to_syntax(self.cx), span);
        }
        bridge::syntax_of(value).unwrap_or_else(|| {
            let span = self.span(index..index + 1);
            let made = bridge::to_syntax(self.cx, value, None, span);
            made.map_err(|error| self.outcome = Err(error))
                .unwrap_or_else(|()| Syntax::list([]))
                .read_at(span)
        })
    }

    fn node(&mut self, phrase: &Phrase, children: Drain<Syntax>) -> Syntax {
        let name = self.name(phrase);
        let span = name.span();
        match phrase.named {
            true => Syntax::list([name].into_iter().chain(children)).read_at(span),
            false => marked(Syntax::list(children).read_at(span), phrase, name),
        }
    }

    fn lifted(&mut self, child: Syntax, from: &Phrase) -> Syntax {
        marked(child, from, self.name(from))
    }
}

pub struct Data<'a, 'v> {
    pub cx: Cx<'v>,
    pub tokens: &'a Tokens<'v>,
    /// The first value that could not be made a datum.
    pub outcome: Result<()>,
}

impl<'v> Builder for Data<'_, 'v> {
    type Output = Value<'v>;

    fn token(&mut self, index: usize) -> Value<'v> {
        let (cx, value) = (self.cx, self.tokens.at(index).value(self.cx));
        if matches!(
            value.view(),
            View::Symbol(_) | View::String(_) | View::Fixnum(_) | View::Float(_) | View::Bool(_)
        ) {
            return value;
        }
        // Anything else may have syntax inside it.
        let datum = bridge::to_syntax(cx, value, None, Span::NONE)
            .and_then(|stx| bridge::to_datum(cx, &stx));
        datum.map_err(|error| self.outcome = Err(error)).unwrap_or(value)
    }

    fn node(&mut self, phrase: &Phrase, children: Drain<Value<'v>>) -> Value<'v> {
        let children = children.rfold(Value::NULL, |rest, child| self.cx.cons(child, rest));
        if phrase.named { self.cx.cons(self.cx.value(phrase.name), children) } else { children }
    }
}

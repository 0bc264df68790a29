//! Builds what a parser returns: syntax, or a plain datum.

use std::vec::Drain;

use rustc_hash::FxHashMap;
use wb_grammar::{Builder, Phrase};
use workbench::bridge;
use workbench::runtime::{Cx, Result, Value, View};
use workbench::{Atom, Location, Property, PropertyValue, Span, Symbol, Syntax, symbol};

use crate::tokens::{Place, Token};

/// Makes spans for places in one source.
pub struct Spans<'v> {
    cx: Cx<'v>,
    source: Location,
    /// The last place asked for. Nested phrases often share theirs.
    last: Option<(Place, Span)>,
}

impl<'v> Spans<'v> {
    pub fn new(cx: Cx<'v>, source: Value<'v>) -> Spans<'v> {
        let nowhere = bridge::span_of(cx, Place::default().srcloc(cx, source));
        Spans {
            cx,
            source: bridge::sources(cx).location(nowhere.unwrap_or(Span::NONE)),
            last: None,
        }
    }

    pub fn of(&mut self, place: Place) -> Span {
        let known = self.last.filter(|last| last.0 == place).map(|last| last.1);
        let span = known.unwrap_or_else(|| {
            let Place { line, column, position, span } = place;
            bridge::sources(self.cx).claim(Location {
                line,
                column,
                position,
                span,
                ..self.source.clone()
            })
        });
        self.last = Some((place, span));
        span
    }
}

/// The place of some consecutive tokens.
pub fn place_of(tokens: &[Token<'_>]) -> Place {
    tokens
        .first()
        .zip(tokens.last())
        .map_or_else(Place::default, |(first, last)| first.place.to(last.place))
}

pub struct Objects<'a, 'v> {
    pub tokens: &'a [Token<'v>],
    pub spans: Spans<'v>,
    /// The identifiers that have no place, which all uses of a name can share.
    pub identifiers: FxHashMap<Symbol, Syntax>,
    /// The first value that could not be made syntax.
    pub outcome: Result<()>,
}

impl Objects<'_, '_> {
    fn identifier(&mut self, name: Symbol, place: Place) -> Syntax {
        let span = self.spans.of(place);
        let fresh = || Syntax::identifier(name).read_at(span);
        if place != Place::default() {
            return fresh();
        }
        self.identifiers.entry(name).or_insert_with(fresh).clone()
    }

    fn name(&mut self, phrase: &Phrase) -> Syntax {
        self.identifier(phrase.name, place_of(&self.tokens[phrase.tokens.clone()]))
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
        let Token { value, place, .. } = self.tokens[index];
        if let Some(name) = value.as_symbol() {
            return self.identifier(name.to_syntax(self.spans.cx), place);
        }
        bridge::syntax_of(value).unwrap_or_else(|| {
            let span = self.spans.of(place);
            let made = bridge::to_syntax(self.spans.cx, value, None, span);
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
    pub tokens: &'a [Token<'v>],
    /// The first value that could not be made a datum.
    pub outcome: Result<()>,
}

impl<'v> Builder for Data<'_, 'v> {
    type Output = Value<'v>;

    fn token(&mut self, index: usize) -> Value<'v> {
        let (cx, value) = (self.cx, self.tokens[index].value);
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

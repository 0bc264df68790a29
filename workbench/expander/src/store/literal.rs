//! Stores the syntax literals of one unit, flat and in postfix order, as data are stored.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use wb_syntax::{
    Atom, Bracket, Kind, Location, Part, Property, PropertyValue, ScopeSet, Shape, SourceId, Span,
    Syntax, deep,
};

use super::scope::ScopeName;
use super::{INTACT, Unstorable};
use crate::{Expander, ModuleName};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Literals {
    sets: Vec<Vec<ScopeName>>,
    sources: Vec<StoredSource>,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
enum StoredSource {
    Text(String),
    Claim(Location),
}

/// One step of a stack machine.
#[derive(Serialize, Deserialize)]
enum Step {
    /// Pushes syntax. The `source` of its span counts from 1 in [`Literals::sources`].
    Syntax { part: Part, set: u32, shift: i8, span: Span, bracket: Bracket, original: bool },
    /// Pushes an atom as the value of a property.
    Atom(Atom),
    /// Pops two values of a property and pushes them merged.
    Merge,
    /// Pops a value, and makes it a property of the syntax beneath.
    Attach { key: Atom, preserved: bool },
}

struct Encoder<'a> {
    expander: &'a mut Expander,
    file: ModuleName,
    stored: Literals,
    sets: FxHashMap<ScopeSet, u32>,
    sources: FxHashMap<SourceId, SourceId>,
}

impl Literals {
    pub fn encode(
        literals: &[Syntax],
        file: ModuleName,
        expander: &mut Expander,
    ) -> Result<Literals, Unstorable> {
        let mut encoder = Encoder {
            expander,
            file,
            stored: Literals::default(),
            sets: FxHashMap::default(),
            sources: FxHashMap::default(),
        };
        literals.iter().try_for_each(|literal| encoder.syntax(literal))?;
        Ok(encoder.stored)
    }

    pub fn decode(self, expander: &mut Expander) -> Vec<Syntax> {
        let sets: Vec<_> = self.sets.iter().map(|names| expander.named_scopes(names)).collect();
        let whole = |source: StoredSource| match source {
            StoredSource::Text(name) => {
                (expander.sources.named(&name).map_or(Span::NONE, |it| it.span(0..0)), true)
            }
            StoredSource::Claim(location) => (expander.sources.claim(location), false),
        };
        let sources: Vec<_> =
            [(Span::NONE, false)].into_iter().chain(self.sources.into_iter().map(whole)).collect();
        let syntax = |value: PropertyValue| match value {
            PropertyValue::Syntax(stx) => stx,
            _ => panic!("{INTACT}"),
        };
        let mut stack = Vec::new();
        for step in self.steps {
            let value = match step {
                Step::Syntax { part, set, shift, span, bracket, original } => {
                    let stx = match part {
                        Part::Atom(atom) => Syntax::atom(atom),
                        Part::Compound(shape, count) => Syntax::compound(
                            shape,
                            stack.drain(stack.len() - count as usize..).map(syntax),
                        ),
                    };
                    let span = match sources[span.source.0 as usize] {
                        (text, true) => Span { source: text.source, ..span },
                        (claim, false) => claim,
                    };
                    let stx = if original { stx.read_at(span) } else { stx.at(span) };
                    PropertyValue::Syntax(
                        stx.with_context(sets[set as usize], shift).with_bracket(bracket),
                    )
                }
                Step::Atom(atom) => PropertyValue::Atom(atom),
                Step::Merge => {
                    let (second, first) = stack.pop().zip(stack.pop()).expect(INTACT);
                    PropertyValue::Merged(Rc::new((first, second)))
                }
                Step::Attach { key, preserved } => {
                    let (value, target) = stack.pop().zip(stack.pop()).expect(INTACT);
                    PropertyValue::Syntax(syntax(target).with_property(Property {
                        key,
                        value,
                        preserved,
                    }))
                }
            };
            stack.push(value);
        }
        stack.into_iter().map(syntax).collect()
    }
}

impl Encoder<'_> {
    fn syntax(&mut self, stx: &Syntax) -> Result<(), Unstorable> {
        let part = match (stx.kind(), stx.written_tail()) {
            (Kind::Atom(atom), _) => Part::Atom(atom.clone()),
            (Kind::Compound(shape), tail) => {
                let (shape, count) =
                    tail.as_ref().map_or((shape, stx.len()), |tail| (Shape::Dotted, tail.0));
                let items = stx.items().take(count).chain(tail.map(|tail| tail.1));
                let count = deep(|| {
                    items
                        .map(|item| self.syntax(&item))
                        .try_fold(0, |count, done| done.map(|()| count + 1))
                })?;
                Part::Compound(shape, count)
            }
        };
        let (set, span) = (self.set(stx.scopes())?, self.span(stx.span()));
        let (shift, bracket, original) = (stx.shift(), stx.bracket(), stx.is_original());
        self.stored.steps.push(Step::Syntax { part, set, shift, span, bracket, original });
        for property in stx.properties().collect::<Vec<_>>().into_iter().rev() {
            self.value(&property.value)?;
            self.stored
                .steps
                .push(Step::Attach { key: property.key.clone(), preserved: property.preserved });
        }
        Ok(())
    }

    fn value(&mut self, value: &PropertyValue) -> Result<(), Unstorable> {
        // Merged values share their parts, so there may be far too many to write.
        if self.stored.steps.len() > wb_limits::current().expansion_size {
            return Err(Unstorable);
        }
        let step = match value {
            PropertyValue::Syntax(stx) => return deep(|| self.syntax(stx)),
            PropertyValue::Atom(atom) => Step::Atom(atom.clone()),
            PropertyValue::Merged(both) => {
                deep(|| self.value(&both.0).and_then(|()| self.value(&both.1)))
                    .map(|()| Step::Merge)?
            }
        };
        self.stored.steps.push(step);
        Ok(())
    }

    fn set(&mut self, scopes: ScopeSet) -> Result<u32, Unstorable> {
        let next = self.stored.sets.len() as u32;
        let number = *self.sets.entry(scopes).or_insert(next);
        if number == next {
            self.stored.sets.push(self.expander.name_scopes(scopes, self.file)?);
        }
        Ok(number)
    }

    /// A library's own text is not shipped, so its literals have no places.
    fn span(&mut self, span: Span) -> Span {
        if span.is_none() || self.file.file().is_none() {
            return Span::NONE;
        }
        let source = *self.sources.entry(span.source).or_insert_with(|| {
            let sources = &self.expander.sources;
            self.stored.sources.push(match sources.text(span.source) {
                Some(text) => StoredSource::Text(text.name().to_owned()),
                None => StoredSource::Claim(sources.location(span)),
            });
            SourceId(self.stored.sources.len() as u32)
        });
        Span { source, ..span }
    }
}

//! Makes out the many kinds of value that a program may offer as a token.

use std::ops::Range;

use wb_grammar::{Blocks, Misaligned, Offside};
use workbench::runtime::{Cx, Instance, Slots, StructType, Value, View};
use workbench::{Coordinates, Symbol, symbol};

/// The parts of a value that is offered as a token.
#[derive(Clone, Copy)]
pub struct Token<'v> {
    /// Its type as given: a symbol, a string or a character, unless it is no token at all.
    pub kind: Value<'v>,
    /// Its value, if it has one besides its type.
    value: Option<Value<'v>>,
    pub place: Coordinates,
    /// The source in its `srcloc`, or `#f`.
    pub source: Value<'v>,
    pub is_skipped: bool,
}

impl<'v> Token<'v> {
    /// The name of its type.
    #[inline]
    pub fn name(self, cx: Cx<'v>) -> Option<Symbol> {
        match self.kind.view() {
            View::Symbol(name) => Some(name.to_syntax(cx)),
            View::Char(c) => Some(Symbol::new(c.encode_utf8(&mut [0; 4]))),
            View::String(text) => Some(cx.symbol(&text.to_string()).to_syntax(cx)),
            _ if self.kind == Value::EOF || self.kind == Value::VOID => Some(end()),
            _ => None,
        }
    }

    /// What stands for it in a tree.
    #[inline]
    pub fn value(self, cx: Cx<'v>) -> Value<'v> {
        match (self.value, self.kind.as_char()) {
            (None, Some(c)) => cx.string(c.encode_utf8(&mut [0; 4])),
            (value, _) => value.unwrap_or(self.kind),
        }
    }
}

/// The name of every token that ends the input.
pub fn end() -> Symbol {
    symbol!("EOF")
}

/// The structure types of `token-struct`, `token`, `srcloc-token` and `position-token`.
#[derive(Clone, Copy)]
pub struct Types<'v>(pub [StructType<'v>; 4]);

impl<'v> Types<'v> {
    /// Takes a token apart. That is quick, so a parser does it again and keeps no parts.
    #[inline(always)]
    pub fn decode(&self, mut value: Value<'v>) -> Token<'v> {
        let [token_struct, named, with_srcloc, with_positions] = self.0;
        let (mut place, mut source, mut is_skipped) = (Coordinates::default(), Value::FALSE, false);
        let (kind, value) = loop {
            let Some(instance) = value.as_instance() else { break (value, None) };
            let field = |index| instance.fields().at(index);
            if instance.is_a(with_srcloc) {
                place = coordinates(fields(field(1), [1, 2, 3, 4])).or(place);
                source = fields(field(1), [0; 4])[0];
            } else if instance.is_a(token_struct) {
                is_skipped = field(6).is_true();
                place = coordinates([3, 4, 2, 5].map(field)).or(place);
                break (field(0), Some(field(1)));
            } else if instance.is_a(named) {
                break (field(0), Some(field(1)));
            } else if instance.is_a(with_positions) {
                let [start, end] =
                    [1, 2].map(|index| coordinates(fields(field(index), [1, 2, 0, 3])));
                place = start.to(Coordinates { span: Some(0), ..end }).or(place);
            } else {
                break (value, None);
            }
            value = field(0);
        };
        Token { kind, value, place, source, is_skipped }
    }

    /// A token with no text, just after the place `previous`.
    fn implied(&self, cx: Cx<'v>, name: Symbol, previous: Coordinates) -> Value<'v> {
        let column =
            previous.column.zip(previous.span).map(|(column, span)| column.saturating_add(span));
        let [position, line, column, span] =
            [previous.end(), previous.line, column, Some(0)].map(|it| cx.value(it));
        let name = cx.value(name);
        self.0[0].instantiate(cx, &[name, name, position, line, column, span, Value::FALSE]).value()
    }
}

/// The tokens that a parser takes, as they were offered.
pub struct Tokens<'v> {
    pub types: Types<'v>,
    pub offered: Vec<Value<'v>>,
}

impl<'v> Tokens<'v> {
    /// Takes the tokens of a list, up to the end of the input and less those to be skipped, and
    /// gives `each` their names. If the grammar `indents`, it adds `NEWLINE`, `INDENT` and
    /// `DEDENT`, or else stops at a misaligned token.
    pub fn take(
        &mut self,
        cx: Cx<'v>,
        list: Value<'v>,
        indents: bool,
        mut each: impl FnMut(Option<Symbol>),
    ) -> Result<(), (Token<'v>, Misaligned)> {
        let (types, end) = (self.types, Some(end()));
        let mut blocks = indents.then(|| Blocks::new(Offside::default()));
        let mut previous = Coordinates::default();
        let mut add = |name, value| {
            self.offered.push(value);
            each(name);
        };
        for value in list.items() {
            let token = types.decode(value);
            let name = token.name(cx);
            if token.is_skipped {
                continue;
            } else if name == end {
                break;
            }
            if let Some(blocks) = &mut blocks {
                let column = token.place.column.filter(|_| token.place.line != previous.line);
                let emit = |name| add(Some(name), types.implied(cx, name, previous));
                blocks
                    .before(name.unwrap_or(symbol!("")), column, emit)
                    .map_err(|fault| (token, fault))?;
                previous = token.place;
            }
            add(name, value);
        }
        if let Some(mut blocks) = blocks {
            blocks.finish(|name| add(Some(name), types.implied(cx, name, previous)));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Token<'v>> {
        Some(self.types.decode(*self.offered.get(index)?))
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> Token<'v> {
        self.types.decode(self.offered[index])
    }

    /// The place of some consecutive tokens.
    pub fn place_of(&self, range: &Range<usize>) -> Coordinates {
        match range.len() {
            0 => Coordinates::default(),
            1 => self.at(range.start).place,
            _ => self.at(range.start).place.to(self.at(range.end - 1).place),
        }
    }
}

#[inline(always)]
fn coordinates(fields: [Value<'_>; 4]) -> Coordinates {
    let [line, column, position, span] = fields.map(|field| field.as_index()?.try_into().ok());
    Coordinates { line, column, position, span }
}

/// A `srcloc` for a place in a source.
pub fn srcloc<'v>(cx: Cx<'v>, source: Value<'v>, at: Coordinates) -> Value<'v> {
    let [line, column, position, span] =
        [at.line, at.column, at.position, at.span].map(|it| cx.value(it));
    cx.srcloc_type().instantiate(cx, &[source, line, column, position, span]).value()
}

/// Some fields of a structure, with `#f` for any that it lacks.
#[inline(always)]
fn fields<'v>(structure: Value<'v>, indices: [usize; 4]) -> [Value<'v>; 4] {
    let fields: Option<Slots> = structure.as_instance().map(Instance::fields);
    indices.map(|index| fields.and_then(|fields| fields.get(index)).unwrap_or(Value::FALSE))
}

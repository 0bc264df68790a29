//! Makes out the many kinds of value that a program may offer as a token.

use wb_grammar::{Blocks, Misaligned, Offside};
use workbench::runtime::{Cx, Instance, Slots, StructType, Value, View};
use workbench::{Symbol, symbol};

/// What a parser knows of a token.
#[derive(Clone, Copy)]
pub struct Token<'v> {
    /// Its type, unless the value is no token at all.
    pub name: Option<Symbol>,
    pub value: Value<'v>,
    pub place: Place,
    /// The source in its `srcloc`, or `#f`.
    pub source: Value<'v>,
}

/// Where a token or a phrase is, as far as that is known.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Place {
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub position: Option<u32>,
    pub span: Option<u32>,
}

impl Place {
    fn new(fields: [Value<'_>; 4]) -> Place {
        let [line, column, position, span] = fields.map(|field| field.as_index()?.try_into().ok());
        Place { line, column, position, span }
    }

    pub fn srcloc<'v>(self, cx: Cx<'v>, source: Value<'v>) -> Value<'v> {
        let [line, column, position, span] =
            [self.line, self.column, self.position, self.span].map(|it| cx.value(it));
        cx.srcloc_type().instantiate(cx, &[source, line, column, position, span]).value()
    }

    fn end(self) -> Option<u32> {
        self.position?.checked_add(self.span?)
    }

    /// From the start of this place to the end of `last`.
    pub fn to(self, last: Place) -> Place {
        Place {
            span: last.end().zip(self.position).and_then(|(end, start)| end.checked_sub(start)),
            ..self
        }
    }

    fn or(self, other: Place) -> Place {
        Place {
            line: self.line.or(other.line),
            column: self.column.or(other.column),
            position: self.position.or(other.position),
            span: self.span.or(other.span),
        }
    }
}

/// What one value in a stream of tokens comes to.
pub enum Drawn<'v> {
    Token(Token<'v>),
    Skipped,
    End,
}

/// The structure types of `token-struct`, `token`, `srcloc-token` and `position-token`.
#[derive(Clone, Copy)]
pub struct Types<'v>(pub [StructType<'v>; 4]);

impl<'v> Types<'v> {
    /// The tokens of a list, up to the end of the input and less those to be skipped.
    pub fn decode_all(self, cx: Cx<'v>, values: Value<'v>) -> Vec<Token<'v>> {
        let mut tokens = Vec::with_capacity(values.items().count());
        for value in values.items() {
            match self.decode(cx, value, true) {
                Drawn::Token(token) => tokens.push(token),
                Drawn::Skipped => {}
                Drawn::End => break,
            }
        }
        tokens
    }

    /// Unless `skips`, a token that is marked to be skipped is like any other.
    #[inline]
    pub fn decode(self, cx: Cx<'v>, mut value: Value<'v>, skips: bool) -> Drawn<'v> {
        let [token_struct, named, with_srcloc, with_positions] = self.0;
        let (mut place, mut source) = (Place::default(), Value::FALSE);
        let (name, value) = loop {
            let Some(instance) = value.as_instance() else {
                break (
                    value,
                    value.as_char().map_or(value, |c| cx.string(c.encode_utf8(&mut [0; 4]))),
                );
            };
            let field = |index| instance.fields().at(index);
            if instance.is_a(token_struct) {
                if skips && field(6).is_true() {
                    return Drawn::Skipped;
                }
                place = Place::new([3, 4, 2, 5].map(field)).or(place);
                break (field(0), field(1));
            } else if instance.is_a(named) {
                break (field(0), field(1));
            } else if instance.is_a(with_srcloc) {
                place = Place::new(fields(field(1), [1, 2, 3, 4])).or(place);
                source = fields(field(1), [0; 4])[0];
            } else if instance.is_a(with_positions) {
                let [start, end] =
                    [1, 2].map(|index| Place::new(fields(field(index), [1, 2, 0, 3])));
                place = start.to(Place { span: Some(0), ..end }).or(place);
            } else {
                break (value, value);
            }
            value = field(0);
        };
        let name = match name.view() {
            _ if name == Value::EOF || name == Value::VOID => return Drawn::End,
            View::Symbol(name) => Some(name.to_syntax(cx)),
            View::Char(c) => Some(Symbol::new(c.encode_utf8(&mut [0; 4]))),
            View::String(text) => Some(cx.symbol(&text.to_string()).to_syntax(cx)),
            _ => None,
        };
        if name == Some(symbol!("EOF")) {
            Drawn::End
        } else {
            Drawn::Token(Token { name, value, place, source })
        }
    }
}

/// Some fields of a structure, with `#f` for any that it lacks.
fn fields<'v>(structure: Value<'v>, indices: [usize; 4]) -> [Value<'v>; 4] {
    let fields: Option<Slots> = structure.as_instance().map(Instance::fields);
    indices.map(|index| fields.and_then(|fields| fields.get(index)).unwrap_or(Value::FALSE))
}

/// The tokens with `NEWLINE`, `INDENT` and `DEDENT` among them, or else a misaligned one.
pub fn with_layout<'v>(
    cx: Cx<'v>,
    tokens: &[Token<'v>],
) -> Result<Vec<Token<'v>>, (Token<'v>, Misaligned)> {
    let mut blocks = Blocks::new(Offside::default());
    let mut all = Vec::new();
    let mut previous = Place::default();
    // An implied token is empty, and sits just after the one before it.
    let implied = |name, previous: Place| {
        let column =
            previous.column.zip(previous.span).map(|(column, span)| column.saturating_add(span));
        let place = Place { column, position: previous.end(), span: Some(0), ..previous };
        Token { name: Some(name), value: cx.value(name), place, source: Value::FALSE }
    };
    for &token in tokens {
        let column = token.place.column.filter(|_| token.place.line != previous.line);
        let emit = |name| all.push(implied(name, previous));
        blocks
            .before(token.name.unwrap_or(symbol!("")), column, emit)
            .map_err(|fault| (token, fault))?;
        all.push(token);
        previous = token.place;
    }
    blocks.finish(|name| all.push(implied(name, previous)));
    Ok(all)
}

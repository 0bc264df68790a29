//! A value, sorted by kind for `match`.

use wb_datum::Number;

use super::layout::Kind;
use super::{
    Boxed, Bytes, FlVector, FxVector, Instance, Keyword, MutablePair, Object, Pair, Procedure, Str,
    Sym, Value, Vector, WeakBox,
};

/// What a value is.
#[derive(Clone, Copy)]
pub enum View<'v> {
    /// An exact integer of up to 61 bits.
    Fixnum(i64),
    /// An inexact number.
    Float(f64),
    /// Any other number.
    Big(&'v Number),
    /// `#t` or `#f`.
    Bool(bool),
    /// A character.
    Char(char),
    /// The empty list.
    Null,
    /// The result of an effect.
    Void,
    /// The end of a port.
    Eof,
    /// The `undefined` of `racket/undefined`.
    Undefined,
    /// A symbol.
    Symbol(Sym<'v>),
    /// A keyword.
    Keyword(Keyword<'v>),
    /// An immutable pair.
    Pair(Pair<'v>),
    /// A mutable pair.
    MutablePair(MutablePair<'v>),
    /// A string.
    String(Str<'v>),
    /// A byte string.
    Bytes(Bytes<'v>),
    /// A vector.
    Vector(Vector<'v>),
    /// An flvector.
    FlVector(FlVector<'v>),
    /// An fxvector.
    FxVector(FxVector<'v>),
    /// A box.
    Box(Boxed<'v>),
    /// A weak box.
    WeakBox(WeakBox<'v>),
    /// A structure, which may be a procedure too.
    Instance(Instance<'v>),
    /// Any other procedure.
    Procedure(Procedure<'v>),
    /// Rust data that is neither a number nor a procedure.
    Object(Object<'v>),
}

impl<'v> Value<'v> {
    /// What this value is.
    #[inline(always)]
    pub fn view(self) -> View<'v> {
        use super::layout::tag;
        let view = match self.word() & 7 {
            tag::FIXNUM => self.as_fixnum().map(View::Fixnum),
            tag::PAIR => self.as_pair().map(View::Pair),
            tag::FLOAT => self.as_float().map(View::Float),
            // SAFETY: a value with this tag points to a header.
            tag::OBJECT => self.view_object(unsafe { self.header() }.kind()),
            _ if self == Value::NULL => Some(View::Null),
            _ if self == Value::VOID => Some(View::Void),
            _ if self == Value::EOF => Some(View::Eof),
            _ => (self.as_symbol().map(View::Symbol))
                .or_else(|| self.as_bool().map(View::Bool))
                .or_else(|| self.as_char().map(View::Char))
                .or_else(|| self.as_keyword().map(View::Keyword))
                .or_else(|| self.as_procedure().map(View::Procedure)),
        };
        view.unwrap_or(View::Undefined)
    }

    #[inline(always)]
    fn view_object(self, kind: Kind) -> Option<View<'v>> {
        match kind {
            Kind::Vector => self.as_vector().map(View::Vector),
            Kind::Box => self.as_box().map(View::Box),
            Kind::MutablePair => self.as_mutable_pair().map(View::MutablePair),
            Kind::Instance => self.as_instance().map(View::Instance),
            Kind::WeakBox => self.as_weak_box().map(View::WeakBox),
            Kind::FlVector => self.as_flvector().map(View::FlVector),
            Kind::FxVector => self.as_fxvector().map(View::FxVector),
            Kind::String => self.as_string().map(View::String),
            Kind::Bytes => self.as_bytes().map(View::Bytes),
            _ => (self.as_big().map(View::Big))
                .or_else(|| self.as_procedure().map(View::Procedure))
                .or_else(|| self.as_object().map(View::Object)),
        }
    }
}

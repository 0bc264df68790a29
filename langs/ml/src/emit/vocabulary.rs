//! The tests and views that ml's patterns are made of, for the match compiler.

use std::rc::Rc;

use wb_matching::{TestKind, Vocabulary};
use workbench::{Atom, Number, Symbol, Syntax, deep};

use super::head_of;
use crate::check::Checker;
use crate::environment::{Address, Value};
use crate::tree::{Leaf, last_of};
use crate::types::Type;

pub struct Ml;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Test {
    Constructor {
        id: Symbol,
        index: usize,
        count: usize,
    },
    /// With its name and arity.
    Exception(Address, Symbol, usize),
    Int(i64),
    Char(u8),
    Float(u64),
    String(Rc<[u8]>),
    /// Of an array.
    Length(usize),
    /// The kind of a node of a tree.
    Tag(Symbol),
    /// A part of a tree that is `#t`, `#f` or a list of some length.
    Shape(Result<bool, usize>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// An index, and the size of the tuple.
    Component(usize, usize),
    /// An index, and the length of the array.
    Element(usize, usize),
    /// The record's type, and an index.
    Field(Symbol, usize),
    /// A type, a constructor's index and the argument's.
    Argument(Symbol, usize, usize),
    /// An exception, and the argument's index.
    Payload(Address, usize),
    /// An index in a node of a tree that has this tag.
    Part(Symbol, usize),
    /// An index in a list of this length within a tree.
    Item(usize, usize),
    /// An index in [`Checker::calls`].
    Call(usize),
}

impl Vocabulary for Ml {
    type Test = Test;
    type View = View;
    type Action = std::convert::Infallible;
    type Variable = Address;

    fn kind(test: &Test) -> TestKind {
        match test {
            Test::Constructor { count, .. } => TestKind::OneOf(*count as u32),
            Test::Char(_) => TestKind::OneOf(256),
            _ => TestKind::Exclusive,
        }
    }

    fn is_call(view: &View) -> bool {
        matches!(view, View::Call(_))
    }
}

impl Test {
    /// The test for the `value` of a literal whose node has this `tag`.
    pub fn literal(tag: &str, value: &Syntax) -> Test {
        match value.as_atom() {
            Some(&Atom::Number(Number::Int(code))) if tag == "char" => Test::Char(code as u8),
            Some(&Atom::Number(Number::Int(n))) => Test::Int(n),
            // Adding zero makes the two zeros one.
            Some(&Atom::Number(Number::Float(x))) => Test::Float((x + 0.0).to_bits()),
            _ => Test::String(value.bytes().into()),
        }
    }
}

/// A recogniser with its parameters.
pub struct Call {
    pub name: Symbol,
    pub recogniser: Rc<Value>,
    pub parameters: Vec<Syntax>,
    /// The parameters as they were written.
    pub written: Vec<Syntax>,
    /// The type of each case's payload.
    pub payloads: Vec<Type>,
}

/// Whether an expression is made only of constants and variables.
fn is_constant(node: &Syntax) -> bool {
    match last_of(node).tag() {
        "int" | "flo" | "char" | "str" | "lid" | "uid" => true,
        "tuple" => node.part(0).items().all(|it| deep(|| is_constant(&it))),
        "apply" => last_of(&node.part(0)).tag() == "uid" && deep(|| is_constant(&node.part(1))),
        _ => false,
    }
}

/// Whether the code for two constants is the same, but for the parameters that `pairs` relates.
/// Those belong to the wrappers that curry a named function.
fn is_same_code(a: &Syntax, b: &Syntax, pairs: &mut Vec<(Syntax, Syntax)>) -> bool {
    if a.is_identifier() {
        return a.binds_like(b) || pairs.iter().any(|it| it.0.binds_like(a) && it.1.binds_like(b));
    }
    if !(a.is_list() && b.is_list()) {
        return a.same_datum(b);
    }
    if head_of(a) == "#%plain-lambda" {
        pairs.extend(a.get(1).zip(b.get(1)).iter().flat_map(|(a, b)| a.items().zip(b.items())));
    }
    a.len() == b.len()
        && a.items().zip(b.items()).all(|(a, b)| deep(|| is_same_code(&a, &b, pairs)))
}

impl Checker<'_> {
    /// The number of a call, which it shares with any earlier one that is the same.
    pub fn intern_call(&mut self, call: Call) -> usize {
        let is_same = |other: &Call| {
            let mut parameters = other.parameters.iter().zip(&call.parameters);
            (other.recogniser.address, other.parameters.len())
                == (call.recogniser.address, call.parameters.len())
                && call.written.iter().chain(&other.written).all(is_constant)
                && parameters.all(|(a, b)| is_same_code(a, b, &mut Vec::new()))
        };
        self.calls.iter().position(is_same).unwrap_or_else(|| {
            self.calls.push(call);
            self.calls.len() - 1
        })
    }
}

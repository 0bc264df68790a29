//! Gives the match compiler ml's tests and views, and writes its trees as code.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_matching::{Case, Label, Matcher, Node, NodeId, Pattern, Place, TestKind, Tree, Vocabulary};
use workbench::{Atom, Number, Span, Symbol, Syntax, deep, syntax};

use super::Callee;
use crate::check::Checker;
use crate::environment::{Address, Value};
use crate::tree::{Node as _, bytes, last_of};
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
    /// A type and a constructor's index, or an exception, and then the argument's index.
    Argument(Symbol, usize, usize),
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
    recogniser: Rc<Value>,
    parameters: Vec<Syntax>,
    /// The parameters as they were written.
    pub written: Vec<Syntax>,
    /// The type of each case's payload.
    pub payloads: Vec<Type>,
}

impl Call {
    pub fn new(
        name: Symbol,
        recogniser: Rc<Value>,
        written: &[Syntax],
        parameters: Vec<Syntax>,
        payloads: Vec<Type>,
    ) -> Call {
        Call { name, recogniser, parameters, written: written.to_vec(), payloads }
    }
}

/// A checked case.
pub struct Arm {
    pub span: Span,
    pub pattern: Pattern<Ml>,
    pub guard: Option<Syntax>,
    pub body: Syntax,
}

/// Whether an expression is a constant or a variable.
fn is_inert(node: &Syntax) -> bool {
    match last_of(node).tag() {
        "int" | "flo" | "char" | "str" | "lid" | "uid" => true,
        "tuple" => node.part(0).items().all(|it| deep(|| is_inert(&it))),
        "apply" => last_of(&node.part(0)).tag() == "uid" && deep(|| is_inert(&node.part(1))),
        _ => false,
    }
}

impl Checker<'_> {
    /// The number of a call, which it shares with any earlier one that is the same.
    pub fn intern_call(&mut self, call: Call) -> usize {
        let same_parameter = |(a, b): (&Syntax, &Syntax)| {
            a.same_datum(b) || named_function(a).is_some_and(|it| Some(it) == named_function(b))
        };
        let is_same = |other: &Call| {
            (other.recogniser.address, other.parameters.len())
                == (call.recogniser.address, call.parameters.len())
                && call.written.iter().chain(&other.written).all(is_inert)
                && other.parameters.iter().zip(&call.parameters).all(same_parameter)
        };
        self.calls.iter().position(is_same).unwrap_or_else(|| {
            self.calls.push(call);
            self.calls.len() - 1
        })
    }

    /// The code that matches the variable `subject` on behalf of `whole`. Warns of its faults.
    pub fn decision(&mut self, whole: &Syntax, subject: &Syntax, arms: Vec<Arm>) -> Syntax {
        let split = |Arm { span, pattern, guard, body }| {
            (Case { patterns: vec![pattern], guarded: guard.is_some() }, (span, (guard, body)))
        };
        let (cases, (spans, arms)): (Vec<_>, (Vec<_>, Vec<_>)) =
            arms.into_iter().map(split).unzip();
        let matcher = Matcher::new(1, cases);
        self.warn(whole, &spans, matcher.coverage());
        let tree = matcher.decide();
        let cells: Vec<_> = tree.remembered().iter().map(|_| self.temporary()).collect();
        let places = [(Place(0), subject.clone())].into_iter().collect();
        let code = Writer {
            checker: self,
            tree: &tree,
            whole,
            arms,
            cells: &cells,
            places,
            labels: FxHashMap::default(),
        }
        .node(tree.root());
        if cells.is_empty() { code } else { syntax!("(let ([$cells eof] ...) $code)") }
    }
}

/// The procedure behind the curried wrapper that is written for the name of a function.
fn named_function(code: &Syntax) -> Option<String> {
    let (mut code, mut parameters) = (code.clone(), Vec::new());
    while code.head()?.symbol()?.as_str() == "#%plain-lambda" {
        parameters.push(code.get(1)?.head()?.to_string());
        code = code.get(2)?;
    }
    (!parameters.is_empty()).then(|| {
        parameters
            .iter()
            .fold(code.to_string(), |text, name| text.replace(&format!(" {name}"), " _"))
    })
}

struct Writer<'a, 'c> {
    checker: &'a mut Checker<'c>,
    tree: &'a Tree<Ml>,
    whole: &'a Syntax,
    arms: Vec<(Option<Syntax>, Syntax)>,
    /// A variable for each remembered call. It holds `eof`, which no ml value is, until then.
    cells: &'a [Syntax],
    places: FxHashMap<Place, Syntax>,
    labels: FxHashMap<Label, Syntax>,
}

impl Writer<'_, '_> {
    fn place(&mut self, place: Place) -> Syntax {
        self.places.entry(place).or_insert_with(|| self.checker.temporary()).clone()
    }

    fn all(&mut self, places: &[Place]) -> Vec<Syntax> {
        places.iter().map(|&place| self.place(place)).collect()
    }

    fn node(&mut self, id: NodeId) -> Syntax {
        let tree = self.tree;
        deep(|| match &tree[id] {
            Node::Let { place, view, of, then } => {
                let of = self.place(*of);
                let mut value = self.view(*view, of);
                if let Some(index) = tree.remembered().iter().position(|it| it == place) {
                    value = syntax!(
                        "(begin (when (eof-object? $cell) (set! $cell $value)) $cell)",
                        cell = &self.cells[index]
                    );
                }
                syntax!(
                    "(let-values ([($name) $value]) $then)",
                    name = self.place(*place),
                    then = self.node(*then)
                )
            }
            Node::Switch { place, arms, otherwise } => {
                let (value, otherwise) = (self.place(*place), self.node(*otherwise));
                // Neighbouring characters that go the same way are a range.
                let runs = arms.chunk_by(|(a, this), (b, that)| {
                    match (a, b, &tree[*this], &tree[*that]) {
                        (
                            Test::Char(a),
                            Test::Char(b),
                            Node::Jump(this, these),
                            Node::Jump(that, those),
                        ) => a.checked_add(1) == Some(*b) && (this, these) == (that, those),
                        _ => false,
                    }
                });
                runs.rev().fold(otherwise, |otherwise, run| {
                    let test = match run {
                        [(Test::Char(low), _), .., (Test::Char(high), _)] => {
                            syntax!("(if (<= '$low $value) (<= $value '$high) '#f)")
                        }
                        _ => self.test(&run[0].0, &value),
                    };
                    syntax!("(if $test $then $otherwise)", then = self.node(run[0].1))
                })
            }
            Node::Accept { case, scope, otherwise } => {
                let (names, values): (Vec<_>, Vec<_>) = tree
                    .bindings(*scope)
                    .map(|(name, place)| (self.checker.reference(*name), self.place(place)))
                    .unzip();
                let body = match (self.arms[*case].clone(), otherwise) {
                    ((Some(guard), body), Some(otherwise)) => {
                        syntax!("(if $guard $body $rest)", rest = self.node(*otherwise))
                    }
                    ((_, body), _) => body,
                };
                if names.is_empty() {
                    body
                } else {
                    syntax!("(let-values ([($names) $values] ...) $body)")
                }
            }
            Node::Join { label, parameters, shared, then } => {
                let name = self.checker.temporary();
                self.labels.insert(*label, name.clone());
                let (parameters, shared, then) =
                    (self.all(parameters), self.node(*shared), self.node(*then));
                syntax!("(let-values ([($name) (#%plain-lambda ($parameters ...) $shared)]) $then)")
            }
            Node::Jump(label, places) => syntax!(
                "($name $arguments ...)",
                name = self.labels[label].clone(),
                arguments = self.all(places)
            ),
            Node::Fail if self.whole.tag() == "try" => {
                syntax!("(raise $raised)", raised = self.place(Place(0)))
            }
            Node::Fail => self.checker.failure("Stdlib.Match_failure", self.whole.span()),
            Node::Act { action, .. } => match *action {},
        })
    }

    fn view(&mut self, view: View, of: Syntax) -> Syntax {
        match view {
            View::Argument(id, _, 0) if id.as_str() == "list" => syntax!("(car $of)"),
            View::Argument(id, ..) if id.as_str() == "list" => syntax!("(cdr $of)"),
            View::Argument(.., index) => syntax!("(vector-ref $of '$slot)", slot = index + 1),
            View::Component(index, _)
            | View::Element(index, _)
            | View::Field(_, index)
            | View::Part(_, index) => syntax!("(vector-ref $of '$index)"),
            View::Item(index, _) => syntax!("(list-ref $of '$index)"),
            View::Call(number) => {
                let call = &self.checker.calls[number];
                let (callee, arguments) = (
                    Callee::Value(call.recogniser.clone()),
                    [&call.parameters[..], &[of]].concat(),
                );
                self.checker.call(&callee, arguments, "")
            }
        }
    }

    fn test(&mut self, test: &Test, value: &Syntax) -> Syntax {
        match test {
            Test::Constructor { id, index, .. } => {
                let members = &self.checker.known.definitions[id].members;
                let tag = super::tag(*index);
                let blocks = members.iter().filter(|it| !it.types.is_empty()).count();
                match (id.as_str(), index) {
                    ("unit", _) => syntax!("'#t"),
                    ("bool", 0) => syntax!("(not $value)"),
                    ("bool", _) => value.clone(),
                    ("list", 0) => syntax!("(null? $value)"),
                    ("list", _) => syntax!("(pair? $value)"),
                    _ if members[*index].types.is_empty() => syntax!("(eq? $value '$index)"),
                    _ if blocks == 1 => syntax!("(vector? $value)"),
                    _ if blocks == members.len() => syntax!("(eq? (vector-ref $value '0) '$tag)"),
                    _ => syntax!("(if (vector? $value) (eq? (vector-ref $value '0) '$tag) '#f)"),
                }
            }
            Test::Exception(address, ..) => {
                syntax!("(eq? (vector-ref $value '0) $tag)", tag = self.checker.reference(*address))
            }
            Test::Int(n) => syntax!("(= $value '$n)"),
            Test::Char(code) => syntax!("(eq? $value '$code)"),
            Test::Float(bits) => syntax!("(= $value '$x)", x = f64::from_bits(*bits)),
            Test::String(text) => syntax!("(equal? $value '$text)", text = bytes(text)),
            Test::Length(length) => syntax!("(eq? (vector-length $value) '$length)"),
            Test::Tag(tag) => {
                syntax!("(if (vector? $value) (eq? (vector-ref $value '0) '$tag) '#f)")
            }
            Test::Shape(Ok(flag)) => syntax!("(eq? $value '$flag)"),
            Test::Shape(Err(count)) => {
                syntax!("(if (list? $value) (eq? (length $value) '$count) '#f)")
            }
        }
    }
}

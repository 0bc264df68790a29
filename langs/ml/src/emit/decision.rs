//! Writes the trees of the match compiler as code.

use rustc_hash::FxHashMap;
use wb_matching::{Case, Label, Matcher, Node, NodeId, Pattern, Place, Tree};
use workbench::{Span, Syntax, deep, syntax};

use super::{Callee, Ml, View, is_atomic};
use crate::check::Checker;

/// A checked case.
pub struct Arm {
    pub span: Span,
    pub pattern: Pattern<Ml>,
    pub guard: Option<Syntax>,
    pub body: Syntax,
}

/// The code for what is matched.
pub enum Subject {
    Whole(Syntax),
    /// Those of a tuple that is written there, and need not be made.
    Components(Vec<Syntax>),
}

impl Subject {
    pub fn new(code: Syntax, is_tuple: bool) -> Subject {
        if is_tuple { Subject::Components(code.items().skip(1).collect()) } else { code.into() }
    }
}

impl From<Syntax> for Subject {
    fn from(code: Syntax) -> Subject {
        Subject::Whole(code)
    }
}

const SUBJECT: Place = Place(0);

impl Checker<'_> {
    /// The code that matches a `subject` on behalf of `whole`. Warns of its faults.
    pub fn decision(&mut self, whole: &Syntax, subject: Subject, arms: Vec<Arm>) -> Syntax {
        let split = |Arm { span, pattern, guard, body }| {
            (Case { patterns: vec![pattern], guarded: guard.is_some() }, (span, (guard, body)))
        };
        let (cases, (spans, arms)): (Vec<_>, (Vec<_>, Vec<_>)) =
            arms.into_iter().map(split).unzip();
        let matcher = Matcher::new(1, cases);
        self.warn(whole, &spans, matcher.coverage());
        let tree = &matcher.decide();
        let cells: Vec<_> = tree.remembered().iter().map(|_| self.temporary()).collect();
        let (operands, is_whole) = match subject {
            Subject::Whole(code) => (vec![code], true),
            Subject::Components(codes) => (codes, false),
        };
        let code = self.sharing(&operands, is_atomic, |checker, operands| {
            let (components, subject) = match is_whole {
                true => (&[][..], operands[0].clone()),
                false => (operands, syntax!("(vector $operands ...)")),
            };
            let (places, labels) = ([(SUBJECT, subject)].into_iter().collect(), Default::default());
            let mut writer =
                Writer { checker, tree, whole, arms, cells: &cells, components, places, labels };
            writer.name_places();
            writer.node(tree.root())
        });
        if cells.is_empty() { code } else { syntax!("(let ([$cells eof] ...) $code)") }
    }
}

pub(super) struct Writer<'a, 'c> {
    pub checker: &'a mut Checker<'c>,
    pub tree: &'a Tree<Ml>,
    whole: &'a Syntax,
    arms: Vec<(Option<Syntax>, Syntax)>,
    /// A variable for each remembered call. It holds `eof`, which no ml value is, until then.
    cells: &'a [Syntax],
    /// Those of the subject, if it is a tuple that has not been made.
    components: &'a [Syntax],
    places: FxHashMap<Place, Syntax>,
    labels: FxHashMap<Label, Syntax>,
}

impl Writer<'_, '_> {
    /// Calls each place after a variable that is bound to it, which then needs no `let` of its own.
    fn name_places(&mut self) {
        for node in self.tree.nodes() {
            if let Node::Accept { scope, .. } = node {
                for (variable, place) in self.tree.bindings(*scope) {
                    self.places.entry(place).or_insert_with(|| self.checker.reference(*variable));
                }
            }
        }
    }

    fn place(&mut self, place: Place) -> Syntax {
        self.places.entry(place).or_insert_with(|| self.checker.temporary()).clone()
    }

    fn all(&mut self, places: &[Place]) -> Vec<Syntax> {
        places.iter().map(|&place| self.place(place)).collect()
    }

    pub fn node(&mut self, id: NodeId) -> Syntax {
        let tree = self.tree;
        deep(|| match &tree[id] {
            Node::Let { place, view, of, then } => {
                let mut value = self.view(*view, *of);
                if let Some(index) = tree.remembered().iter().position(|it| it == place) {
                    value = syntax!(
                        "(begin (when (eof-object? $cell) (set! $cell $value)) $cell)",
                        cell = &self.cells[index]
                    );
                }
                let (name, then) = (self.place(*place), self.node(*then));
                syntax!("(let-values ([($name) $value]) $then)")
            }
            Node::Switch { place, arms, otherwise } => {
                let value = self.place(*place);
                self.switch(&value, arms, *otherwise)
            }
            Node::Accept { case, scope, otherwise } => {
                let (names, values): (Vec<_>, Vec<_>) = tree
                    .bindings(*scope)
                    .map(|(name, place)| (self.checker.reference(*name), self.place(place)))
                    .filter(|(name, value)| !name.binds_like(value))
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
                let name = self.checker.label();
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
                syntax!("(raise $raised)", raised = self.place(SUBJECT))
            }
            Node::Fail => self.checker.failure("Stdlib.Match_failure", self.whole.span()),
            Node::Act { action, .. } => match *action {},
        })
    }

    fn view(&mut self, view: View, place: Place) -> Syntax {
        let of = self.place(place);
        match view {
            View::Component(index, _) if place == SUBJECT && !self.components.is_empty() => {
                self.components[index].clone()
            }
            View::Argument(id, _, 0) if id.as_str() == "list" => syntax!("(car $of)"),
            View::Argument(id, ..) if id.as_str() == "list" => syntax!("(cdr $of)"),
            View::Argument(.., index) | View::Payload(_, index) => {
                syntax!("(vector-ref $of '$slot)", slot = index + 1)
            }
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
                self.checker.call(&callee, arguments, None)
            }
        }
    }
}

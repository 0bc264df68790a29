//! Compiles a template into steps that build syntax.
//!
//! A variable of depth *n* drives the *n* ellipses nearest to it, and is repeated whole by
//! any others. A part that holds no variable is kept as it is, and shared by every result.

use wb_datum::Shape;

use super::{Classify, NodeId, Role, Term, malformed};
use crate::{Diagnostic, Kind, Syntax, deep};

/// A compiled template.
pub struct Template {
    pub(super) text: Syntax,
    /// The root is the last.
    pub(super) nodes: Vec<Node>,
    /// How many [`Place::Element`]s there are.
    pub(super) elements: usize,
}

/// A step that yields any number of terms.
pub(super) enum Node {
    Text(Syntax),
    Variable(Use),
    /// `variable ...`.
    Sequence(Use),
    Repeat {
        body: NodeId,
        drivers: Vec<Driver>,
        text: Syntax,
    },
    Compound {
        items: Vec<NodeId>,
        tail: Option<NodeId>,
        shape: Shape,
        text: Syntax,
    },
    /// `(~@ item ... . tail)`.
    Splice {
        items: Vec<NodeId>,
        tail: Option<NodeId>,
        text: Syntax,
    },
    /// The items of a list. At the end of another, it may have a dotted tail.
    Spliced(NodeId),
    /// `(~? first second)`.
    Choice(NodeId, Option<NodeId>),
}

/// Where a capture is found during instantiation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Captured(usize),
    /// The current repetition of a sequence.
    Element(usize),
}

#[derive(Clone)]
pub(super) struct Use {
    pub place: Place,
    pub name: Syntax,
}

/// A sequence that an ellipsis steps through.
pub(super) struct Driver {
    pub sequence: Use,
    pub element: usize,
}

impl Template {
    /// Compiles `text`.
    pub fn compile(text: &Syntax, classify: &mut Classify<'_>) -> Result<Template, Diagnostic> {
        let template = Template { text: text.clone(), nodes: Vec::new(), elements: 0 };
        let root = Term::new(text.clone(), classify);
        let mut compiler =
            Compiler { classify, template, ellipses: Vec::new(), escaped: false, uses: 0 };
        compiler.term(&root, Position::Single)?;
        Ok(compiler.template)
    }

    /// The result, if it is the same whatever the captures.
    pub fn as_constant(&self) -> Option<&Syntax> {
        match self.nodes.last()? {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    fn error(&self, part: &Syntax, message: &str) -> Diagnostic {
        malformed("syntax", &self.text, part, message)
    }
}

struct Compiler<'a, 'c> {
    classify: &'a mut Classify<'c>,
    template: Template,
    /// The drivers of each enclosing ellipsis, outermost first.
    ellipses: Vec<Vec<Driver>>,
    /// Inside `(... template)`, where only variables are special.
    escaped: bool,
    /// How many uses of variables have been met.
    uses: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// Exactly one term is wanted.
    Single,
    /// Among the items of a list, where any number will do.
    Item,
}

type Compiled<T = NodeId> = Result<T, Diagnostic>;

impl Compiler<'_, '_> {
    fn push(&mut self, node: Node) -> Compiled {
        self.template.nodes.push(node);
        Ok(self.template.nodes.len() - 1)
    }

    fn classified(&mut self, syntax: Syntax) -> Term {
        let mut term = Term::new(syntax, self.classify);
        term.role.take_if(|role| {
            self.escaped && !matches!(role, Role::Captured { .. } | Role::Spliced(_))
        });
        term
    }

    fn term(&mut self, term: &Term, position: Position) -> Compiled {
        let text = &term.syntax;
        match (&term.role, text.kind()) {
            (Some(Role::Captured { slot, depth }), _) => self.variable(text, *slot, *depth),
            (Some(Role::Spliced(slot)), _) if position == Position::Item => {
                let list = self.variable(text, *slot, 0)?;
                self.push(Node::Spliced(list))
            }
            (Some(Role::Ellipsis | Role::Splice | Role::Choice), _) if !self.escaped => {
                Err(self.template.error(text, "illegal use"))
            }
            (_, Kind::Atom(_) | Kind::Compound(Shape::Hash(_))) => {
                self.push(Node::Text(text.clone()))
            }
            (_, Kind::Compound(shape)) => deep(|| self.compound(text, shape, position)),
        }
    }

    fn variable(&mut self, name: &Syntax, slot: usize, depth: usize) -> Compiled {
        let Some(outermost) = self.ellipses.len().checked_sub(depth) else {
            let message = match self.ellipses.len() {
                0 => "missing ellipsis with pattern variable in template",
                _ => "too few ellipses for pattern variable in template",
            };
            let more = "...".to_owned() + &" ...".repeat(depth - 1);
            let error = self.template.error(name, message);
            return Err(error.caption(format!("its pattern has `{more}` after it")));
        };
        self.uses += 1;
        let mut current = Use { place: Place::Captured(slot), name: name.clone() };
        for drivers in &mut self.ellipses[outermost..] {
            let known = drivers.iter().find(|driver| driver.sequence.place == current.place);
            let element = known.map_or(self.template.elements, |driver| driver.element);
            if known.is_none() {
                self.template.elements += 1;
                drivers.push(Driver { sequence: current.clone(), element });
            }
            current.place = Place::Element(element);
        }
        self.push(Node::Variable(current))
    }

    fn compound(&mut self, text: &Syntax, shape: Shape, position: Position) -> Compiled {
        let terms: Vec<_> = text.items().map(|item| self.classified(item)).collect();
        let tail = text.dotted_tail().map(|tail| self.classified(tail));
        let is_list = matches!(shape, Shape::List | Shape::Dotted);
        match (terms.first().and_then(|head| head.role.as_ref()), &terms[..]) {
            (Some(Role::Ellipsis), [_, inner]) if shape == Shape::List => {
                self.escaped = true;
                let node = self.term(inner, Position::Single);
                self.escaped = false;
                node
            }
            (Some(Role::Choice), [head, options @ ..]) if shape == Shape::List => {
                self.choice(head, options, position)
            }
            (Some(Role::Splice), [_, terms @ ..]) if is_list && position == Position::Item => {
                let (items, tail) = self.items(text, terms, tail)?;
                self.push(Node::Splice { items, tail, text: text.clone() })
            }
            _ => {
                let start = self.template.nodes.len();
                let originals = terms.iter().chain(&tail).map(|term| term.syntax.clone());
                let originals: Vec<_> = originals.collect();
                let (items, tail) = self.items(text, &terms, tail)?;
                let nodes = &mut self.template.nodes;
                let kept =
                    |(node, text): (&Node, &Syntax)| matches!(node, Node::Text(it) if it.is(text));
                if nodes.len() - start == originals.len()
                    && nodes[start..].iter().zip(&originals).all(kept)
                {
                    nodes.truncate(start);
                    return self.push(Node::Text(text.clone()));
                }
                let shape = if is_list { Shape::List } else { shape };
                self.push(Node::Compound { items, tail, shape, text: text.clone() })
            }
        }
    }

    fn choice(&mut self, head: &Term, options: &[Term], position: Position) -> Compiled {
        let node = match options {
            [only] if position == Position::Item => Node::Choice(self.term(only, position)?, None),
            [first, second] => {
                Node::Choice(self.term(first, position)?, Some(self.term(second, position)?))
            }
            _ => return Err(self.template.error(&head.syntax, "illegal use")),
        };
        self.push(node)
    }

    fn items(
        &mut self,
        text: &Syntax,
        mut terms: &[Term],
        tail: Option<Term>,
    ) -> Compiled<(Vec<NodeId>, Option<NodeId>)> {
        let mut items = Vec::with_capacity(terms.len());
        while let [term, rest @ ..] = terms {
            // This is how `(item . (~? first second))` reads.
            if let (Some(Role::Choice), 2, true) = (&term.role, rest.len(), text.is_list()) {
                return Ok((items, Some(self.choice(term, rest, Position::Single)?)));
            }
            let ellipses = rest.iter().take_while(|term| term.is_ellipsis()).count();
            items.push(self.repeated(term, &rest[..ellipses])?);
            terms = &rest[ellipses..];
        }
        Ok((items, tail.map(|tail| self.term(&tail, Position::Single)).transpose()?))
    }

    fn repeated(&mut self, term: &Term, ellipses: &[Term]) -> Compiled {
        let uses = self.uses;
        self.ellipses.resize_with(self.ellipses.len() + ellipses.len(), Vec::new);
        let mut body = self.term(term, Position::Item)?;
        for ellipsis in ellipses {
            let mut drivers = self.ellipses.pop().expect("pushed above");
            if drivers.is_empty() {
                let (part, message) = match self.uses - uses {
                    0 => (term, "no pattern variables before ellipsis in template"),
                    _ => (ellipsis, "too many ellipses in template"),
                };
                return Err(self.template.error(&part.syntax, message));
            }
            match &mut self.template.nodes[body] {
                node @ Node::Variable(_) => *node = Node::Sequence(drivers.remove(0).sequence),
                _ => {
                    let text = Syntax::list([term.syntax.clone(), ellipsis.syntax.clone()]);
                    body = self.push(Node::Repeat { body, drivers, text })?;
                }
            }
        }
        Ok(body)
    }
}

//! Builds syntax from a compiled template and the captures of a match.

use smallvec::{SmallVec, smallvec};
use wb_datum::{Shape, Span};

use super::template::{Driver, Node, Place, Use};
use super::{Capture, NodeId, Template, malformed};
use crate::{Diagnostic, ScopeSet, Syntax, Tail, deep, introduced_scopes};

impl Template {
    /// The template's text, with the [`introduced_scopes`], and `captures` for its variables.
    ///
    /// # Errors
    /// If one ellipsis steps through sequences of different lengths, if a capture is absent
    /// outside `~?`, or if `~@` is given something other than a list.
    pub fn instantiate(&self, captures: &[Capture]) -> Result<Syntax, Diagnostic> {
        let mut builder = Builder {
            nodes: &self.nodes,
            captures,
            elements: smallvec![Capture::Absent; self.elements],
            built: &mut SmallVec::new(),
            scopes: introduced_scopes(),
        };
        builder.single(self.nodes.len() - 1).map_err(|fault| match fault {
            Fault::Absent(name, wanted) => Diagnostic::in_form(
                &name,
                format!("attribute contains non-{wanted} value\n  value: #f"),
            ),
            Fault::Counts(text) => {
                let (ellipsis, whole) = (text.get(1).expect("an ellipsis"), text);
                let message = "incompatible ellipsis match counts for template";
                malformed("syntax", &whole, &ellipsis, message)
            }
            Fault::Unspliceable { term, text } => {
                let got = term.abbreviated(200);
                let message = format!(
                    "splicing template did not produce a syntax list\n  got: #<syntax {got}>"
                );
                malformed("syntax", &text, &text.head().expect("a `~@`"), &message)
            }
        })
    }

    /// Instantiates the template at `span`, unless it is only a variable, as `syntax/loc` does.
    pub fn instantiate_at(&self, captures: &[Capture], span: Span) -> Result<Syntax, Diagnostic> {
        let result = self.instantiate(captures)?;
        let is_own_text = match self.nodes.last() {
            Some(Node::Compound { tail: Some(_), .. }) => result.span() == self.text.span(),
            root => matches!(root, Some(Node::Text(_) | Node::Compound { .. })),
        };
        Ok(if is_own_text && !span.is_none() { result.at(span) } else { result })
    }
}

enum Fault {
    /// A variable, and the kind of value that it lacks.
    Absent(Syntax, &'static str),
    Counts(Syntax),
    Unspliceable {
        term: Syntax,
        text: Syntax,
    },
}

struct Builder<'a> {
    nodes: &'a [Node],
    captures: &'a [Capture],
    elements: SmallVec<[Capture; 4]>,
    /// The items of every list that is under construction.
    built: &'a mut SmallVec<[Syntax; 24]>,
    scopes: ScopeSet,
}

impl Builder<'_> {
    #[inline]
    fn capture(&self, variable: &Use) -> &Capture {
        match variable.place {
            Place::Captured(slot) => &self.captures[slot],
            Place::Element(index) => &self.elements[index],
        }
    }

    fn sequence(&self, variable: &Use) -> Result<Capture, Fault> {
        match self.capture(variable) {
            Capture::Absent => Err(Fault::Absent(variable.name.clone(), "list")),
            capture => Ok(capture.clone()),
        }
    }

    fn single(&mut self, id: NodeId) -> Result<Syntax, Fault> {
        self.emit(id)?;
        Ok(self.built.pop().expect("the compiler allows only one term here"))
    }

    #[inline]
    fn emit(&mut self, id: NodeId) -> Result<(), Fault> {
        match &self.nodes[id] {
            Node::Text(text) => self.built.push(text.add_scopes(self.scopes)),
            Node::Variable(variable) => self.emit_term(variable, self.capture(variable).clone())?,
            node => deep(|| self.emit_nested(node))?,
        }
        Ok(())
    }

    #[inline]
    fn emit_term(&mut self, variable: &Use, capture: Capture) -> Result<(), Fault> {
        self.built.push(
            capture.into_term().ok_or_else(|| Fault::Absent(variable.name.clone(), "syntax"))?,
        );
        Ok(())
    }

    fn emit_all(&mut self, items: &[NodeId]) -> Result<(), Fault> {
        items.iter().try_for_each(|&item| self.emit(item))
    }

    fn emit_nested(&mut self, node: &Node) -> Result<(), Fault> {
        match node {
            Node::Text(_) | Node::Variable(_) => unreachable!("these are emitted directly"),
            Node::Sequence(variable) => {
                let sequence = self.sequence(variable)?;
                sequence.repetitions().try_for_each(|one| self.emit_term(variable, one))?;
            }
            Node::Repeat { body, drivers, text } => self.repeat(*body, drivers, text)?,
            Node::Compound { items, tail, shape, text } => {
                let compound = self.compound(items, *tail, *shape, text)?;
                self.built.push(compound);
            }
            Node::Splice { items, tail, text } => {
                self.emit_all(items)?;
                match tail.map(|tail| self.single(tail)).transpose()? {
                    Some(list) if list.is_list() => self.built.extend(list.items()),
                    Some(term) => return Err(Fault::Unspliceable { term, text: text.clone() }),
                    None => {}
                }
            }
            Node::Spliced(list) => {
                let list = self.single(*list)?;
                self.built.extend(list.items());
            }
            Node::Choice(first, second) => {
                let start = self.built.len();
                match self.emit(*first) {
                    Err(Fault::Absent(..)) => {
                        self.built.truncate(start);
                        self.emit_all(second.as_slice())?;
                    }
                    result => result?,
                }
            }
        }
        Ok(())
    }

    fn repeat(&mut self, body: NodeId, drivers: &[Driver], text: &Syntax) -> Result<(), Fault> {
        let mut sequences = SmallVec::<[Capture; 4]>::new();
        for driver in drivers {
            sequences.push(self.sequence(&driver.sequence)?);
        }
        let mut cursors: SmallVec<[_; 4]> = sequences.iter().map(Capture::repetitions).collect();
        let count = cursors[0].len();
        if cursors.iter().any(|cursor| cursor.len() != count) {
            return Err(Fault::Counts(text.clone()));
        }
        (0..count).try_for_each(|_| {
            for (driver, cursor) in drivers.iter().zip(&mut cursors) {
                self.elements[driver.element] = cursor.next().expect("counted");
            }
            self.emit(body)
        })
    }

    fn compound(
        &mut self,
        items: &[NodeId],
        tail: Option<NodeId>,
        shape: Shape,
        text: &Syntax,
    ) -> Result<Syntax, Fault> {
        let start = self.built.len();
        let ending =
            if tail.is_none() && shape == Shape::List { self.ending(items)? } else { None };
        self.emit_all(&items[..items.len() - usize::from(ending.is_some())])?;
        let ending =
            ending.or(tail.map(|tail| self.single(tail)).transpose()?.map(|tail| (tail, None)));
        let tail = match &ending {
            Some((tail, None)) if self.built.len() == start => return Ok(tail.clone()),
            Some((tail, None)) => Some(Tail::Dotted(tail.clone())),
            Some((list, Some(skip))) => Some(Tail::Rest(list, *skip)),
            None => None,
        };
        // A mapped range tells `collect` its exact length, which saves an allocation.
        let count = self.built.len() - start;
        let mut own = self.built.drain(start..);
        let own = (0..count).map(|_| own.next().expect("counted"));
        let compound = match tail {
            Some(tail) => Syntax::list_onto(own, tail),
            None => Syntax::compound(shape, own),
        };
        Ok(compound.like(&text.add_scopes(self.scopes)))
    }

    /// The tail that the last of `items` can be, without a copy. If it is a proper list that
    /// only lends its items, also how many of them to leave out.
    fn ending(&mut self, items: &[NodeId]) -> Result<Option<(Syntax, Option<usize>)>, Fault> {
        Ok(match items.last().map(|&last| &self.nodes[last]) {
            Some(Node::Sequence(variable)) => match self.capture(variable) {
                Capture::Rest(list, skip) => Some((list.clone(), Some(*skip as usize))),
                _ => None,
            },
            Some(Node::Spliced(list)) => {
                let list = self.single(*list)?;
                let skip = list.is_list().then_some(0);
                Some((list, skip))
            }
            _ => None,
        })
    }
}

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
            built: SmallVec::new(),
            scopes: introduced_scopes(),
        };
        builder.single(self.nodes.len() - 1).map_err(|fault| match fault {
            Fault::Absent(name) => {
                Diagnostic::in_form(&name, "attribute contains non-syntax value\n  value: #f")
            }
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
    Absent(Syntax),
    Counts(Syntax),
    Unspliceable { term: Syntax, text: Syntax },
}

struct Builder<'a> {
    nodes: &'a [Node],
    captures: &'a [Capture],
    elements: SmallVec<[Capture; 4]>,
    /// The items of every list that is under construction.
    built: SmallVec<[Syntax; 24]>,
    scopes: ScopeSet,
}

impl Builder<'_> {
    #[inline]
    fn capture(&self, variable: &Use) -> Result<&Capture, Fault> {
        let capture = match variable.place {
            Place::Captured(slot) => &self.captures[slot],
            Place::Element(index) => &self.elements[index],
        };
        match capture {
            Capture::Absent => Err(Fault::Absent(variable.name.clone())),
            _ => Ok(capture),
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
            Node::Variable(variable) => {
                self.emit_term(variable, self.capture(variable)?.clone())?
            }
            node => deep(|| self.emit_nested(node))?,
        }
        Ok(())
    }

    #[inline]
    fn emit_term(&mut self, variable: &Use, capture: Capture) -> Result<(), Fault> {
        self.built.push(capture.into_term().ok_or_else(|| Fault::Absent(variable.name.clone()))?);
        Ok(())
    }

    fn emit_all(&mut self, items: &[NodeId]) -> Result<(), Fault> {
        items.iter().try_for_each(|&item| self.emit(item))
    }

    fn emit_nested(&mut self, node: &Node) -> Result<(), Fault> {
        match node {
            Node::Text(_) | Node::Variable(_) => unreachable!("these are emitted directly"),
            Node::Sequence(variable) => {
                let sequence = self.capture(variable)?.clone();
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
            Node::Choice(first, second) => {
                let start = self.built.len();
                match self.emit(*first) {
                    Err(Fault::Absent(_)) => {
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
            sequences.push(self.capture(&driver.sequence)?.clone());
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
        let shared = if tail.is_none() && shape == Shape::List { self.rest(items) } else { None };
        self.emit_all(&items[..items.len() - usize::from(shared.is_some())])?;
        let tail = match (tail, &shared) {
            (Some(tail), _) if self.built.len() == start => return self.single(tail),
            (Some(tail), _) => Some(Tail::Dotted(self.single(tail)?)),
            (None, shared) => shared.as_ref().map(|(list, skip)| Tail::Rest(list, *skip)),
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

    /// The list whose last items the last of `items` yields, and how many others it has.
    fn rest(&self, items: &[NodeId]) -> Option<(Syntax, usize)> {
        let Node::Sequence(variable) = &self.nodes[*items.last()?] else { return None };
        let Ok(Capture::Rest(list, skip)) = self.capture(variable) else { return None };
        Some((list.clone(), *skip as usize))
    }
}

//! Between syntax and plain data.

use wb_datum::{Part, Shape};

use super::{Kind, Pending, Syntax};
use crate::deep;

impl Syntax {
    /// Every identifier in this, at any depth and in no particular order.
    pub fn identifiers(&self) -> impl Iterator<Item = Syntax> + use<> {
        self.descendants().filter(Syntax::is_identifier)
    }

    /// This and all that is in it, at any depth and in no particular order.
    pub fn descendants(&self) -> impl Iterator<Item = Syntax> + use<> {
        let mut pending = vec![self.clone()];
        std::iter::from_fn(move || {
            let stx = pending.pop()?;
            pending.extend(stx.items().chain(stx.dotted_tail()));
            Some(stx)
        })
    }

    /// The same data without the scopes that are pending on it. Taking it apart is then free
    /// of work on scopes, for callers that ignore them.
    pub(crate) fn ignoring_scopes(&self) -> Syntax {
        Syntax { node: self.node.clone(), pending: Pending::NONE }
    }

    /// Appends the datum that this holds: `syntax->datum`.
    pub fn write_parts(&self, parts: &mut Vec<Part>) {
        match self.kind() {
            Kind::Atom(atom) => parts.push(Part::Atom(atom.clone())),
            Kind::Compound(shape) => {
                let bare = self.ignoring_scopes();
                let items = bare.items().chain(bare.dotted_tail());
                deep(|| items.for_each(|item| item.write_parts(parts)));
                let count = self.len() + usize::from(shape == Shape::Dotted);
                parts.push(Part::Compound(shape, count as u32));
            }
        }
    }

    /// The syntax for a datum, with no place and no scopes.
    ///
    /// # Panics
    /// If the parts do not build a datum.
    pub fn from_parts(parts: &[Part]) -> Syntax {
        let mut stack = Vec::new();
        for part in parts {
            let built = match part {
                Part::Atom(atom) => Syntax::atom(atom.clone()),
                Part::Compound(shape, count) => {
                    Syntax::compound(*shape, stack.drain(stack.len() - *count as usize..))
                }
            };
            stack.push(built);
        }
        stack.pop().expect("the parts build a datum")
    }

    /// Whether the two hold equal data, whatever their scopes and places.
    pub fn same_datum(&self, other: &Syntax) -> bool {
        match (self.kind(), other.kind()) {
            (Kind::Atom(a), Kind::Atom(b)) => a == b,
            (Kind::Compound(a), Kind::Compound(b)) if a == b && self.len() == other.len() => {
                let (a, b) = (self.ignoring_scopes(), other.ignoring_scopes());
                let others = b.items().chain(b.dotted_tail());
                deep(|| a.items().chain(a.dotted_tail()).zip(others).all(|(a, b)| a.same_datum(&b)))
            }
            _ => false,
        }
    }
}

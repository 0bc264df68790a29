//! Between syntax and plain data.

use wb_datum::{Part, Shape};
use wb_limits::Stop;

use super::{Body, Kind, Pending, Syntax, items_held};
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

    /// Stops the engine if this is too large to spell out.
    ///
    /// Syntax shares its parts, so forty steps that each use their argument twice make a small
    /// object that stands for a trillion pieces.
    #[inline]
    pub fn check_size(&self) -> Result<(), Stop> {
        if self.as_atom().is_some() || self.is_in_proportion() {
            return Ok(());
        }
        Err(wb_limits::stop(Stop::ExpansionSize(wb_limits::current().expansion_size)))
    }

    /// Whether sharing adds no more pieces than the limit. Without any, each is one that is held.
    pub(super) fn is_in_proportion(&self) -> bool {
        self.spend(&mut wb_limits::current().expansion_size.saturating_add(items_held()))
    }

    fn spend(&self, budget: &mut usize) -> bool {
        let children = match &self.node.body {
            Body::Atom(_) => return true,
            Body::List(list) => list.own_children(),
            Body::Aggregate(_, children) => &children.0,
        };
        let Some(left) = budget.checked_sub(children.len()) else { return false };
        *budget = left;
        deep(|| children.iter().all(|child| child.spend(budget)))
    }

    /// Appends the datum that this holds: `syntax->datum`. See [`Syntax::check_size`].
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

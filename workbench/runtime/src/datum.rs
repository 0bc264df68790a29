//! Literal data as values, and back.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use wb_datum::{Atom, Opaque, Part, Shape};

use crate::primitives::prefabs;
use crate::table::{Retention, Table};
use crate::{Cx, Error, Native, Result, Root, Value, View};

/// What another part of the workbench put into syntax, as a value.
struct Embedded(Opaque);

impl Native for Embedded {
    fn type_name(&self) -> &'static str {
        "value"
    }
}

impl<'v> Cx<'v> {
    /// The value of an atom. An opaque one that holds a [`Root`] is that root's value.
    pub fn from_atom(self, atom: &Atom) -> Value<'v> {
        match atom {
            Atom::Bool(truth) => (*truth).into(),
            Atom::Char(c) => (*c).into(),
            Atom::Number(number) => self.number(number.clone()),
            Atom::Symbol(symbol) => self.symbol_from_syntax(*symbol).value(),
            Atom::Keyword(name) => self.symbol_from_syntax(*name).to_keyword().value(),
            Atom::String(text) => self.immutable_string(text),
            Atom::Bytes(bytes) => self.immutable_bytes(bytes),
            Atom::Regexp(literal) => self.regexp(literal.clone()),
            Atom::Void => Value::VOID,
            Atom::Eof => Value::EOF,
            Atom::Opaque(opaque) => match opaque.0.downcast_ref::<Root>() {
                Some(root) => root.get(self),
                None => self.native(Embedded(opaque.clone()), &[]).value(),
            },
        }
    }

    /// The immutable datum that `parts` build.
    pub fn from_parts(self, parts: &[Part]) -> Result<Value<'v>> {
        if let [Part::Atom(atom)] = parts {
            return Ok(self.from_atom(atom));
        }
        let mut stack = Vec::new();
        for part in parts {
            self.check_interrupt()?;
            let value = match *part {
                Part::Atom(ref atom) => self.from_atom(atom),
                Part::Compound(shape, count) => {
                    let first = stack.len() - count as usize;
                    let compound = self.from_shape(shape, &stack[first..])?;
                    stack.truncate(first);
                    compound
                }
            };
            stack.push(value);
        }
        Ok(stack.pop().expect("the parts build a datum"))
    }

    /// The immutable datum of this shape that holds `items`.
    pub fn from_shape(self, shape: Shape, items: &[Value<'v>]) -> Result<Value<'v>> {
        Ok(match shape {
            Shape::List => self.list(items.iter().copied()),
            Shape::Dotted => {
                let (tail, items) = items.split_last().expect("a tail");
                self.list_onto(items.iter().copied(), *tail)
            }
            Shape::Vector => self.vector(items).freeze().value(),
            Shape::Box => self.boxed(items[0]).freeze().value(),
            Shape::Hash(equivalence) => {
                let table = Table::new(self, equivalence, Retention::Immutable);
                table.fill(self, items.chunks_exact(2).map(|entry| (entry[0], entry[1])));
                table.value()
            }
            Shape::Prefab(key) => prefabs::instantiate(self, prefabs::read_key(self, key), items)?,
        })
    }

    /// `value` as an atom, if it is one that text can spell, or void or the end of a port.
    pub fn to_atom(self, value: Value<'v>) -> Option<Atom> {
        Some(match value.view() {
            View::Fixnum(_) | View::Float(_) | View::Big(_) => Atom::Number(value.as_number()?),
            View::Bool(truth) => Atom::Bool(truth),
            View::Char(c) => Atom::Char(c),
            View::Void => Atom::Void,
            View::Eof => Atom::Eof,
            View::Symbol(symbol) => Atom::Symbol(symbol.to_syntax(self)),
            View::Keyword(keyword) => Atom::Keyword(keyword.to_symbol().to_syntax(self)),
            View::String(text) => Atom::String(text.to_string().into()),
            View::Bytes(bytes) => Atom::Bytes(bytes.iter().collect()),
            _ => match value.downcast::<Embedded>() {
                Some(embedded) => Atom::Opaque(embedded.0.clone()),
                None => Atom::Regexp(value.as_regexp_literal()?),
            },
        })
    }

    /// The shape and the items of `value`, if it is a compound datum.
    pub fn to_shape(self, value: Value<'v>) -> Option<(Shape, Vec<Value<'v>>)> {
        Some(match value.view() {
            View::Null => (Shape::List, Vec::new()),
            View::Pair(_) => {
                // A cycle of pairs is cut off, and its tail then found to contain itself.
                let (mut rest, mut items, mut landmark) = (value, Vec::new(), Value::FALSE);
                while let Some(pair) = rest.as_pair().filter(|_| rest != landmark) {
                    items.push(pair.car());
                    if items.len().is_power_of_two() {
                        landmark = rest;
                    }
                    rest = pair.cdr();
                }
                items.extend(Some(rest).filter(|rest| !rest.is_null()));
                (if rest.is_null() { Shape::List } else { Shape::Dotted }, items)
            }
            View::Vector(vector) => (Shape::Vector, vector.slots().to_vec()),
            View::Box(boxed) => (Shape::Box, vec![boxed.get()]),
            View::Instance(instance) if instance.struct_type().is_prefab() => {
                let key = prefabs::write_key(self, instance.struct_type());
                (Shape::Prefab(key), instance.fields().to_vec())
            }
            _ => {
                let table = value.as_table().filter(|table| !table.is_mutable())?;
                let items = table.entries().into_iter().flat_map(|entry| [entry.key, entry.value]);
                (Shape::Hash(table.equivalence()), items.collect())
            }
        })
    }

    /// Appends the parts of `value`. What is not a datum becomes an opaque atom that holds a
    /// [`Root`]. A cycle is an error.
    pub fn to_parts(self, value: Value<'v>, parts: &mut Vec<Part>) -> Result<()> {
        let (mut pending, mut open) = (vec![(value, None)], FxHashSet::default());
        while let Some((value, closing)) = pending.pop() {
            self.reserve(parts.len(), 2 * size_of::<Part>()).and(self.check_interrupt())?;
            if let Some(part) = closing {
                open.remove(&value);
                parts.push(part);
            } else if let Some((shape, items)) = self.to_shape(value) {
                if !open.insert(value) {
                    return Err(Error::contract("cannot create syntax from cyclic datum"));
                }
                pending.push((value, Some(Part::Compound(shape, items.len() as u32))));
                pending.extend(items.into_iter().rev().map(|item| (item, None)));
            } else {
                let opaque = || Atom::Opaque(Opaque(Rc::new(self.root(value))));
                parts.push(Part::Atom(self.to_atom(value).unwrap_or_else(opaque)));
            }
        }
        Ok(())
    }
}

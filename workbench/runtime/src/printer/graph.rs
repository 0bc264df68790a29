//! What the printer must know of a whole value before it prints any of it.
//!
//! Two things: which parts need `#0=` labels, and which cannot stand inside a quotation. Both
//! come from one depth-first walk. Most values are small trees with nothing to find, and a
//! quicker walk that keeps no table proves that first.

use rustc_hash::FxHashMap;
use wb_datum::Equivalence;

use super::style::{self, is_set};
use crate::{Cx, Instance, Value, View};

/// A value as the printer sees it.
pub(super) enum Form<'v> {
    /// It shows no other value.
    Leaf,
    Pair(Value<'v>, Value<'v>),
    MutablePair(Value<'v>, Value<'v>),
    Vector(Vec<Value<'v>>),
    Box(Value<'v>),
    /// Keys and values alternate.
    Table(Equivalence, Vec<Value<'v>>),
    /// A structure that shows some of its fields.
    Structure(Instance<'v>),
    /// A structure with `prop:custom-write`, and its `prop:custom-print-quotable`.
    Custom(&'v str),
}

impl<'v> Form<'v> {
    pub fn of(cx: Cx<'v>, value: Value<'v>) -> Form<'v> {
        match value.view() {
            View::Pair(pair) => Form::Pair(pair.car(), pair.cdr()),
            View::MutablePair(pair) => Form::MutablePair(pair.car(), pair.cdr()),
            View::Vector(vector) => Form::Vector(vector.slots().to_vec()),
            View::Box(boxed) if is_set(cx, &style::BOXES) => Form::Box(boxed.get()),
            View::Instance(_) if style::CUSTOM_WRITE.property_of(cx, value).is_some() => {
                let quotable = style::QUOTABLE.property_of(cx, value).and_then(Value::as_symbol);
                Form::Custom(quotable.map_or("self", |it| it.as_str()))
            }
            View::Instance(instance)
                if instance.struct_type().lineage().any(|it| it.is_transparent())
                    && is_set(cx, &style::STRUCTS) =>
            {
                Form::Structure(instance)
            }
            View::Object(_) => {
                match value.as_table().filter(|it| it.is_strong() && is_set(cx, &style::TABLES)) {
                    Some(table) => {
                        let entries = table.sorted_entries().into_iter();
                        Form::Table(
                            table.equivalence(),
                            entries.flat_map(|it| [it.key, it.value]).collect(),
                        )
                    }
                    None => Form::Leaf,
                }
            }
            _ => Form::Leaf,
        }
    }

    /// Whether a quotation could hold it, if it could hold its parts.
    fn is_quotable(&self) -> bool {
        match self {
            Form::MutablePair(..) | Form::Custom("never") => false,
            Form::Structure(instance) => instance.struct_type().is_prefab(),
            _ => true,
        }
    }

    fn parts(self, mut take: impl FnMut(Value<'v>)) {
        match self {
            Form::Leaf | Form::Custom(_) => {}
            Form::Pair(car, cdr) | Form::MutablePair(car, cdr) => {
                [car, cdr].into_iter().for_each(take)
            }
            Form::Vector(items) | Form::Table(_, items) => items.into_iter().for_each(take),
            Form::Box(content) => take(content),
            Form::Structure(instance) => shown_fields(instance).flatten().for_each(take),
        }
    }
}

/// The fields of a structure, with `None` for each run of hidden ones.
pub(super) fn shown_fields<'v>(instance: Instance<'v>) -> impl Iterator<Item = Option<Value<'v>>> {
    let mut fields = Vec::new();
    for level in instance.struct_type().lineage() {
        if level.is_transparent() {
            fields.extend(instance.fields().slice(level.own_fields()).iter().map(Some));
        } else if fields.last() != Some(&None) {
            fields.push(None);
        }
    }
    fields.into_iter()
}

#[derive(Default)]
pub(super) struct Graph<'v> {
    nodes: FxHashMap<Value<'v>, Node>,
    /// Whether shared parts get labels, as they do when there is a cycle.
    labelled: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    finished: bool,
    unquotable: bool,
    /// Given when the walk comes to the node for the second time.
    label: Option<usize>,
    printed: bool,
}

/// How a value that has a label is printed.
pub(super) enum Label {
    Definition(usize),
    Reference(usize),
}

impl<'v> Graph<'v> {
    pub fn new(cx: Cx<'v>, root: Value<'v>, needs_quoting: bool) -> Graph<'v> {
        let mut graph = Graph { labelled: is_set(cx, &style::GRAPH), ..Graph::default() };
        if graph.labelled || !is_small_tree(cx, root, needs_quoting) {
            graph.walk(cx, root);
        }
        graph
    }

    fn walk(&mut self, cx: Cx<'v>, root: Value<'v>) {
        // Each open node, with the height of `ahead` at which it is finished.
        let (mut ahead, mut open, mut labels) = (vec![root], Vec::new(), 0..);
        let mut unquotable = vec![false];
        while let Some(value) = ahead.pop() {
            if let Some(node) = self.nodes.get_mut(&value) {
                node.label = node.label.or_else(|| labels.next());
                self.labelled |= !node.finished;
                unquotable[open.len()] |= node.unquotable;
            } else if let form = Form::of(cx, value)
                && !matches!(form, Form::Leaf)
            {
                let height = ahead.len();
                self.nodes.insert(value, Node::default());
                open.push((value, height));
                unquotable.push(!form.is_quotable());
                form.parts(|part| ahead.push(part));
                ahead[height..].reverse();
            }
            while let Some((value, _)) = open.pop_if(|node| node.1 == ahead.len()) {
                let node = self.nodes.entry(value).or_default();
                (node.finished, node.unquotable) = (true, unquotable.pop() == Some(true));
                unquotable[open.len()] |= node.unquotable;
            }
        }
    }

    pub fn is_quotable(&self, value: Value<'v>) -> bool {
        self.nodes.get(&value).is_none_or(|node| !node.unquotable)
    }

    pub fn has_label(&self, value: Value<'v>) -> bool {
        self.labelled && self.nodes.get(&value).is_some_and(|node| node.label.is_some())
    }

    /// The label of a value that is about to be printed.
    pub fn label(&mut self, value: Value<'v>) -> Option<Label> {
        let node = self.labelled.then(|| self.nodes.get_mut(&value))??;
        let printed = std::mem::replace(&mut node.printed, true);
        node.label.map(if printed { Label::Reference } else { Label::Definition })
    }
}

/// Whether a walk ends soon, having met nothing that matters.
fn is_small_tree<'v>(cx: Cx<'v>, root: Value<'v>, needs_quoting: bool) -> bool {
    const SMALL: usize = 10_000;
    let (mut ahead, mut count) = (vec![root], 0);
    while let Some(value) = ahead.pop() {
        let form = Form::of(cx, value);
        if count > SMALL || needs_quoting && !form.is_quotable() {
            return false;
        }
        form.parts(|part| {
            ahead.push(part);
            count += 1;
        });
    }
    true
}

//! Stores a unit. Its places and operands are most of it, so they are plain words, which cost
//! far less to write than numbers of varying length.

use serde::{Deserialize, Serialize, Serializer};
use wb_ir::{Binding, Clause, Expr, External, Id, Local, Node, Table, Unit};
use wb_syntax::{Part, Source, Span};

use super::{INTACT, Unstorable, append};

#[derive(Serialize)]
struct Written<'a> {
    #[serde(serialize_with = "expressions")]
    nodes: &'a [Node],
    #[serde(serialize_with = "bytes")]
    words: &'a [u8],
    forms: &'a [Id<Node>],
    clauses: &'a Table<Clause>,
    bindings: &'a Table<Binding>,
    locals: &'a Table<Local>,
    externals: &'a Table<External>,
    parts: &'a Table<Part>,
}

#[derive(Deserialize)]
struct Read<'a> {
    expressions: Vec<Expr>,
    /// The start and the end of each expression, and then the operands.
    words: &'a [u8],
    forms: Vec<Id<Node>>,
    clauses: Table<Clause>,
    bindings: Table<Binding>,
    locals: Table<Local>,
    externals: Table<External>,
    parts: Table<Part>,
}

fn expressions<S: Serializer>(nodes: &[Node], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(nodes.iter().map(|node| &node.expr))
}

fn bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

pub(super) fn write(mut bytes: Vec<u8>, unit: &Unit) -> Result<Vec<u8>, Unstorable> {
    let Unit { forms, nodes, operands, clauses, bindings, locals, externals, parts } = unit;
    let mut words = Vec::with_capacity(2 * nodes.len() + operands.len());
    words.extend(
        nodes.iter().flat_map(|node| [node.span.start, node.span.end].map(u32::to_le_bytes)),
    );
    words.extend(operands.iter().map(|operand| (operand.index() as u32).to_le_bytes()));
    bytes.reserve(6 * words.len() + 4 * nodes.len());
    append(
        bytes,
        &Written {
            nodes,
            words: words.as_flattened(),
            forms,
            clauses,
            bindings,
            locals,
            externals,
            parts,
        },
    )
}

/// The unit that `bytes` start with, and what follows. Its places are all in `text`.
pub(super) fn read<'a>(bytes: &'a [u8], text: Option<&Source>) -> (Unit, &'a [u8]) {
    let (stored, rest): (Read, _) = postcard::take_from_bytes(bytes).expect(INTACT);
    let Read { expressions, words, forms, clauses, bindings, locals, externals, parts } = stored;
    let mut unit = Unit { forms, clauses, bindings, locals, externals, parts, ..Unit::default() };
    let (places, operands) = words.as_chunks().0.split_at(2 * expressions.len());
    let number = |word: &[u8; 4]| u32::from_le_bytes(*word) as usize;
    let span = |[start, end]: &[[u8; 4]; 2]| {
        text.filter(|_| number(end) > 0)
            .map_or(Span::NONE, |text| text.span(number(start)..number(end)))
    };
    let nodes = std::iter::zip(expressions, places.as_chunks().0)
        .map(|(expr, place)| Node { expr, span: span(place) });
    let all = unit.nodes.extend(nodes);
    unit.operands.extend(operands.iter().map(|word| all.get(number(word)).expect(INTACT)));
    (unit, rest)
}

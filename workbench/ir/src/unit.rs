//! The piece of a module that is stored, linked and compiled as one.

use wb_datum::{Part, Span};

use crate::{Binding, Clause, Expr, External, Id, Local, Node, Table};

/// Consecutive top-level forms of one module, at one phase.
///
/// Children precede their parents in `nodes`. The tables may hold entries that no form uses.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// The forms to evaluate in order. The last gives the unit's values.
    pub forms: Vec<Id<Node>>,
    /// Every expression.
    pub nodes: Table<Node>,
    /// The operands of calls and sequences.
    pub operands: Table<Id<Node>>,
    /// The clauses of procedures.
    pub clauses: Table<Clause>,
    /// The clauses of `let` forms.
    pub bindings: Table<Binding>,
    /// Every local variable.
    pub locals: Table<Local>,
    /// What the unit needs from its linker.
    pub externals: Table<External>,
    /// Quoted data.
    pub parts: Table<Part>,
}

impl Unit {
    /// Adds an expression.
    #[inline]
    pub fn add(&mut self, expr: Expr, span: Span) -> Id<Node> {
        self.nodes.push(Node { expr, span })
    }
}

//! Compiles a pattern into the shape that it asks of its input.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wb_datum::{Shape, Symbol};

use super::{Class, Classify, NodeId, Role, Term, malformed};
use crate::{Diagnostic, Kind, ScopeSet, Syntax, deep};

/// A compiled pattern.
pub struct Pattern {
    pub(super) text: Syntax,
    /// The root is the last.
    pub(super) nodes: Vec<Node>,
    variables: Vec<Variable>,
    slots: FxHashMap<(Option<Symbol>, ScopeSet), usize>,
}

/// A variable of a pattern.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its identifier.
    pub name: Syntax,
    /// How many ellipses follow it.
    pub depth: usize,
}

pub(super) enum Node {
    /// Any term of the class, captured if there is a slot.
    Term(Class, Option<usize>),
    Literal(Syntax),
    Datum(Syntax),
    Compound(Compound),
}

/// `(before ... repeated <ellipsis> after ... . tail)`, or a vector or the like.
pub(super) struct Compound {
    /// [`Shape::List`] for a dotted pattern too.
    pub shape: Shape,
    pub before: Vec<NodeId>,
    pub repeat: Option<Repeat>,
    pub after: Vec<NodeId>,
    pub tail: Option<NodeId>,
}

pub(super) struct Repeat {
    pub node: NodeId,
    pub at_least: usize,
    /// The variables inside `node`.
    pub slots: Range<usize>,
}

impl Pattern {
    /// Compiles `text`. Errors are in the name of `who`.
    pub fn compile(
        who: &str,
        text: &Syntax,
        classify: &mut Classify<'_>,
    ) -> Result<Pattern, Diagnostic> {
        let (nodes, variables, slots) = Default::default();
        let pattern = Pattern { text: text.clone(), nodes, variables, slots };
        let root = Term::new(text.clone(), classify);
        let mut compiler = Compiler { who, classify, pattern };
        compiler.term(root, Nesting::default())?;
        Ok(compiler.pattern)
    }

    /// The variables, in the order of their captures.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The role that `id` has in a template, if it is one of the variables.
    pub fn captured(&self, id: &Syntax) -> Option<Role> {
        let slot = *self.slots.get(&(id.symbol(), id.scopes()))?;
        Some(Role::Captured { slot, depth: self.variables[slot].depth })
    }

    /// Whether matching may have to compare identifiers by binding.
    pub fn has_literals(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Literal(_)))
    }
}

struct Compiler<'a, 'c> {
    who: &'a str,
    classify: &'a mut Classify<'c>,
    pattern: Pattern,
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    /// Inside `(... pattern)`, where an ellipsis is a literal.
    escaped: bool,
}

impl Compiler<'_, '_> {
    fn error(&self, part: &Syntax, message: &str) -> Diagnostic {
        malformed(self.who, &self.pattern.text, part, message)
    }

    fn term(&mut self, term: Term, nesting: Nesting) -> Result<NodeId, Diagnostic> {
        let Term { syntax, role } = term;
        let node = match (role, syntax.kind()) {
            (Some(Role::Ellipsis | Role::EllipsisPlus), _) if !nesting.escaped => {
                return Err(self.error(&syntax, "misplaced ellipsis in pattern"));
            }
            (Some(Role::Ellipsis | Role::EllipsisPlus), _) => Node::Literal(syntax),
            (Some(Role::Literal(id)), _) => Node::Literal(id),
            (Some(Role::Datum(id)), _) => Node::Datum(id),
            (Some(Role::Wildcard(class)), _) => Node::Term(class, None),
            (Some(Role::Typed(name, class)), _) => self.variable(name, class, nesting)?,
            (Some(_), _) => self.variable(syntax, Class::Any, nesting)?,
            (None, Kind::Atom(_) | Kind::Compound(Shape::Hash(_))) => Node::Datum(syntax),
            (None, Kind::Compound(shape)) => {
                let mut terms: Vec<_> =
                    syntax.items().map(|item| Term::new(item, self.classify)).collect();
                if shape == Shape::List
                    && !nesting.escaped
                    && matches!(&terms[..], [head, _] if head.is_ellipsis())
                {
                    return deep(|| {
                        self.term(terms.remove(1), Nesting { escaped: true, ..nesting })
                    });
                }
                Node::Compound(deep(|| self.compound(shape, terms, syntax.dotted_tail(), nesting))?)
            }
        };
        self.pattern.nodes.push(node);
        Ok(self.pattern.nodes.len() - 1)
    }

    fn variable(&mut self, name: Syntax, class: Class, at: Nesting) -> Result<Node, Diagnostic> {
        let slot = self.pattern.variables.len();
        if self.pattern.slots.insert((name.symbol(), name.scopes()), slot).is_some() {
            return Err(self.error(&name, "variable used twice in pattern"));
        }
        self.pattern.variables.push(Variable { name, depth: at.depth });
        Ok(Node::Term(class, Some(slot)))
    }

    fn compound(
        &mut self,
        shape: Shape,
        terms: Vec<Term>,
        tail: Option<Syntax>,
        nesting: Nesting,
    ) -> Result<Compound, Diagnostic> {
        let shape = if shape == Shape::Dotted { Shape::List } else { shape };
        let (mut before, mut repeat, mut after) = (Vec::new(), None, Vec::new());
        let repeats = |term: &Term| {
            !nesting.escaped && matches!(term.role, Some(Role::Ellipsis | Role::EllipsisPlus))
        };
        let mut terms = terms.into_iter().peekable();
        while let Some(term) = terms.next() {
            let ellipsis = if repeats(&term) { None } else { terms.next_if(repeats) };
            match (ellipsis, &repeat) {
                (None, None) => before.push(self.term(term, nesting)?),
                (None, Some(_)) if !repeats(&term) => after.push(self.term(term, nesting)?),
                (ellipsis, Some(_)) => {
                    let message = "misplaced ellipsis in pattern (follows other ellipsis)";
                    return Err(self.error(&ellipsis.unwrap_or(term).syntax, message));
                }
                (Some(ellipsis), None) => {
                    let first = self.pattern.variables.len();
                    let node = self.term(term, Nesting { depth: nesting.depth + 1, ..nesting })?;
                    let slots = first..self.pattern.variables.len();
                    repeat =
                        Some(Repeat { node, at_least: (!ellipsis.is_ellipsis()).into(), slots });
                }
            }
        }
        let tail = tail.map(|tail| Term::new(tail, self.classify));
        let tail = tail.map(|tail| self.term(tail, nesting)).transpose()?;
        Ok(Compound { shape, before, repeat, after, tail })
    }
}

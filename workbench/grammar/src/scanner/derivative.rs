//! Regular expressions and their derivatives (Brzozowski, 1964).
//!
//! The derivative of an expression by a character matches what may follow that character:
//! by `a`, `ab|ac*` becomes `b|c*`. Intersection and complement cost nothing extra, since
//! deriving passes straight through them. Expressions are interned in a normal form, which
//! leaves each one finitely many derivatives: they are the states of its automaton.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wb_syntax::deep;

use crate::Interner;

/// An interned expression.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Regex(u32);

/// Ranges of code points: inclusive, in order, and not touching.
pub type Ranges = Vec<(u32, u32)>;

type Operands = SmallVec<[Regex; 4]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    Empty,
    Class(usize),
    Then(Regex, Regex),
    Or(Operands),
    And(Operands),
    Not(Regex),
    Repeat(Regex, u32, Option<u32>),
}

impl Regex {
    /// Matches no text.
    pub const NOTHING: Regex = Regex(0);
    /// Matches only the empty text.
    pub const EMPTY: Regex = Regex(1);
    const ANY_CHAR: Regex = Regex(2);
    const ANYTHING: Regex = Regex(3);
}

/// The table of expressions.
pub struct Regexes {
    nodes: Interner<Node>,
    nullable: Vec<bool>,
    classes: Interner<Ranges>,
    derivatives: FxHashMap<(Regex, char), Regex>,
}

impl Regexes {
    pub fn new() -> Regexes {
        let mut table = Regexes {
            nodes: Interner::default(),
            nullable: Vec::new(),
            classes: Interner::default(),
            derivatives: FxHashMap::default(),
        };
        table.intern(Node::Or(Operands::new()), false);
        table.intern(Node::Empty, true);
        table.class(vec![(0, char::MAX as u32)]);
        table.intern(Node::Repeat(Regex::ANY_CHAR, 0, None), true);
        table
    }

    fn intern(&mut self, node: Node, nullable: bool) -> Regex {
        let (index, new) = self.nodes.insert_full(node);
        if new {
            self.nullable.push(nullable);
        }
        Regex(index as u32)
    }

    fn node(&self, regex: Regex) -> &Node {
        &self.nodes[regex.0 as usize]
    }

    /// Whether `regex` matches the empty text.
    pub fn is_nullable(&self, regex: Regex) -> bool {
        self.nullable[regex.0 as usize]
    }

    /// Every character class in use.
    pub fn classes(&self) -> impl Iterator<Item = &Ranges> + Clone {
        self.classes.iter()
    }

    /// One character from `ranges`, which may overlap and be in any order.
    pub fn class(&mut self, mut ranges: Ranges) -> Regex {
        ranges.retain(|(low, high)| low <= high);
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        if ranges.is_empty() {
            return Regex::NOTHING;
        }
        let (index, _) = self.classes.insert_full(ranges);
        self.intern(Node::Class(index), false)
    }

    pub fn then(&mut self, first: Regex, second: Regex) -> Regex {
        match (first, second) {
            (Regex::NOTHING, _) | (_, Regex::NOTHING) => Regex::NOTHING,
            (Regex::EMPTY, only) | (only, Regex::EMPTY) => only,
            _ => {
                let nullable = self.is_nullable(first) && self.is_nullable(second);
                self.intern(Node::Then(first, second), nullable)
            }
        }
    }

    pub fn or(&mut self, choices: &[Regex]) -> Regex {
        let flat = self.flatten(choices, Regex::NOTHING, |node| match node {
            Node::Or(inner) => Some(inner),
            _ => None,
        });
        let nullable = flat.iter().any(|&regex| self.is_nullable(regex));
        match flat[..] {
            [only] => only,
            _ if flat.contains(&Regex::ANYTHING) => Regex::ANYTHING,
            _ => self.intern(Node::Or(flat), nullable),
        }
    }

    pub fn and(&mut self, conditions: &[Regex]) -> Regex {
        let flat = self.flatten(conditions, Regex::ANYTHING, |node| match node {
            Node::And(inner) => Some(inner),
            _ => None,
        });
        let nullable = flat.iter().all(|&regex| self.is_nullable(regex));
        match flat[..] {
            [] => Regex::ANYTHING,
            [only] => only,
            [Regex::EMPTY, ..] if nullable => Regex::EMPTY,
            [Regex::NOTHING | Regex::EMPTY, ..] => Regex::NOTHING,
            _ => self.intern(Node::And(flat), nullable),
        }
    }

    /// The distinct operands in order, with nested uses of the same operator opened.
    fn flatten(
        &self,
        operands: &[Regex],
        identity: Regex,
        nested: fn(&Node) -> Option<&Operands>,
    ) -> Operands {
        let mut flat = Operands::new();
        for &operand in operands.iter().filter(|&&operand| operand != identity) {
            match nested(self.node(operand)) {
                Some(inner) => flat.extend_from_slice(inner),
                None => flat.push(operand),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        flat
    }

    pub fn not(&mut self, regex: Regex) -> Regex {
        match (regex, self.node(regex)) {
            (Regex::NOTHING, _) => Regex::ANYTHING,
            (Regex::ANYTHING, _) => Regex::NOTHING,
            (_, &Node::Not(inner)) => inner,
            _ => self.intern(Node::Not(regex), !self.is_nullable(regex)),
        }
    }

    pub fn repeat(&mut self, body: Regex, min: u32, max: Option<u32>) -> Regex {
        if max.is_some_and(|max| max < min) {
            return Regex::NOTHING;
        }
        let min = if self.is_nullable(body) { 0 } else { min };
        match (body, min, max) {
            (_, _, Some(0)) | (Regex::EMPTY, ..) | (Regex::NOTHING, 0, _) => Regex::EMPTY,
            (Regex::NOTHING | Regex::ANYTHING, ..) | (_, 1, Some(1)) => body,
            _ => self.intern(Node::Repeat(body, min, max), min == 0),
        }
    }

    /// About how many bytes these take.
    #[inline]
    pub fn bytes(&self) -> usize {
        128 * self.nodes.len() + 32 * self.derivatives.len()
    }

    /// What `regex` can match after `c`.
    pub fn derive(&mut self, regex: Regex, c: char) -> Regex {
        match *self.node(regex) {
            Node::Empty => Regex::NOTHING,
            Node::Class(index) => {
                let ranges = &self.classes[index];
                let candidate = ranges.get(ranges.partition_point(|range| range.1 < c as u32));
                let holds = candidate.is_some_and(|range| range.0 <= c as u32);
                if holds { Regex::EMPTY } else { Regex::NOTHING }
            }
            // Most of a lexicon is fixed text, which is quicker to derive than to look up.
            Node::Then(first, rest) if matches!(self.node(first), Node::Class(_)) => {
                let first = self.derive(first, c);
                self.then(first, rest)
            }
            _ => self.derivatives.get(&(regex, c)).copied().unwrap_or_else(|| {
                let derivative = deep(|| self.derive_compound(regex, c));
                self.derivatives.insert((regex, c), derivative);
                derivative
            }),
        }
    }

    fn derive_compound(&mut self, regex: Regex, c: char) -> Regex {
        match self.node(regex).clone() {
            Node::Empty | Node::Class(_) => self.derive(regex, c),
            Node::Then(first, second) => {
                let inside = self.derive(first, c);
                let inside = self.then(inside, second);
                if !self.is_nullable(first) {
                    return inside;
                }
                let beyond = self.derive(second, c);
                self.or(&[inside, beyond])
            }
            Node::Or(operands) => {
                let derived = self.derive_each(&operands, c);
                self.or(&derived)
            }
            Node::And(operands) => {
                let derived = self.derive_each(&operands, c);
                self.and(&derived)
            }
            Node::Not(inner) => {
                let derived = self.derive(inner, c);
                self.not(derived)
            }
            Node::Repeat(body, min, max) => {
                let first = self.derive(body, c);
                let others = self.repeat(body, min.saturating_sub(1), max.map(|max| max - 1));
                self.then(first, others)
            }
        }
    }

    fn derive_each(&mut self, operands: &[Regex], c: char) -> Operands {
        operands.iter().map(|&operand| self.derive(operand, c)).collect()
    }
}

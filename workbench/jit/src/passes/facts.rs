//! What is known of values at a place: their kinds, the ranges of their words, and the results of tests.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wb_runtime::tier::Kinds;

use crate::ir::{Access, Block, Flow, Graph, Id, IntOp, Op, Order, Type, Width};

/// The least and the greatest that a word may be, read as signed.
type Range = (i64, i64);

const ANY: Range = (i64::MIN, i64::MAX);

#[derive(Clone, Copy, PartialEq)]
pub struct Fact {
    pub kinds: Kinds,
    pub range: Range,
}

/// Each fact holds in the blocks that the one in which it was learnt dominates.
pub struct Facts<'f> {
    flow: &'f Flow,
    /// The block that questions are about.
    pub here: Block,
    values: FxHashMap<Id, SmallVec<[(Block, Fact); 2]>>,
    tests: FxHashMap<Id, SmallVec<[(Block, bool); 2]>>,
}

impl Fact {
    fn of_range(range: Range) -> Fact {
        Fact { kinds: Kinds::ANY, range }
    }

    /// What holds if both do.
    fn and(self, other: Fact) -> Fact {
        let range = (self.range.0.max(other.range.0), self.range.1.min(other.range.1));
        Fact { kinds: self.kinds & other.kinds, range }
    }

    /// What holds if either does.
    pub fn or(self, other: Fact) -> Fact {
        let range = (self.range.0.min(other.range.0), self.range.1.max(other.range.1));
        Fact { kinds: self.kinds | other.kinds, range }
    }
}

impl<'f> Facts<'f> {
    pub fn new(flow: &'f Flow) -> Facts<'f> {
        Facts {
            flow,
            here: Block::ENTRY,
            values: FxHashMap::default(),
            tests: FxHashMap::default(),
        }
    }

    pub fn of(&self, graph: &Graph, id: Id) -> Fact {
        let range = graph.as_word(id).map_or(ANY, |word| (word, word));
        let learnt = self.values.get(&id).into_iter().flatten();
        let valid = learnt.filter(|it| self.flow.dominates(it.0, self.here));
        let fact = valid.fold(Fact { kinds: graph.kinds(id), range }, |all, it| all.and(it.1));
        match fact.kinds {
            // The word of a fixnum is a multiple of eight.
            Kinds::FIXNUM if graph.as_word(id).is_none() => {
                Fact { range: (fact.range.0.saturating_add(7) & !7, fact.range.1 & !7), ..fact }
            }
            _ => fact,
        }
    }

    pub fn add(&mut self, block: Block, id: Id, fact: Fact) {
        self.values.entry(id).or_default().push((block, fact));
    }

    /// Works out the range of a node that has just been placed.
    pub fn define(&mut self, graph: &Graph, id: Id) {
        let operand = |index: usize| self.of(graph, graph[id].args[index]);
        let range = match graph[id].op {
            Op::Load(Access { width: Width::U8, .. }) => Some((0, u8::MAX.into())),
            Op::Load(Access { width: Width::I8, .. }) => Some((i8::MIN.into(), i8::MAX.into())),
            Op::Load(Access { width: Width::U32, .. }) => Some((0, u32::MAX.into())),
            Op::Load(Access { width: Width::I32, .. }) => Some((i32::MIN.into(), i32::MAX.into())),
            Op::Select => Some(operand(1).or(operand(2)).range),
            Op::Int(op) => range_of(op, operand(0).range, operand(1).range),
            _ => None,
        };
        range.into_iter().for_each(|range| self.add(self.here, id, Fact::of_range(range)));
    }

    /// Notes that a test has this result throughout `block`.
    pub fn learn(&mut self, graph: &Graph, block: Block, test: Id, truth: bool) {
        self.tests.entry(test).or_default().push((block, truth));
        let facts: SmallVec<[_; 2]> =
            graph[test].args.iter().map(|&it| self.of(graph, it)).collect();
        let of_kinds = |kinds| Fact { kinds, range: ANY };
        // That `facts[low]` is at least `gap` less than the other.
        let ordered = |low: usize, gap: i64| {
            let below = Fact::of_range((i64::MIN, facts[1 - low].range.1.saturating_sub(gap)));
            let above = Fact::of_range((facts[low].range.0.saturating_add(gap), i64::MAX));
            if low == 0 { [below, above] } else { [above, below] }
        };
        let learnt = match (graph[test].op, truth) {
            (Op::Is(kinds), _) => [of_kinds(if truth { kinds } else { !kinds }); 2],
            (Op::Compare(Order::Equal), true) => [facts[1], facts[0]],
            (Op::Compare(Order::Equal), false) => match (facts[0].range, facts[1]) {
                (_, Fact { kinds: it @ (Kinds::FALSE | Kinds::NULL), .. }) => {
                    [of_kinds(!it), facts[1]]
                }
                ((low, high), it) if it.range == (low, low) => {
                    [Fact::of_range((low.saturating_add(1), high)), it]
                }
                _ => return,
            },
            (Op::Compare(Order::Less), _) => ordered(usize::from(!truth), truth.into()),
            (Op::Compare(Order::AtMost), _) => ordered(usize::from(!truth), (!truth).into()),
            (Op::Compare(Order::Below), true) if facts[1].range.0 >= 0 => {
                [Fact::of_range((0, facts[1].range.1 - 1)), facts[1]]
            }
            _ => return,
        };
        for (&id, fact) in graph[test].args.iter().zip(learnt) {
            // A raw integer only looks like a value.
            let fact = if graph[id].ty == Type::Raw { Fact::of_range(fact.range) } else { fact };
            if !matches!(graph[id].op, Op::Word(_)) {
                self.add(block, id, fact);
            }
        }
    }

    /// The result of a test, if it is known here.
    pub fn decide(&self, graph: &Graph, test: Id) -> Option<bool> {
        let mut learnt = self.tests.get(&test).into_iter().flatten();
        if let Some(&(_, truth)) = learnt.find(|it| self.flow.dominates(it.0, self.here)) {
            return Some(truth);
        }
        let operand = |index: usize| self.of(graph, graph[test].args[index]);
        let either = |holds: bool, fails: bool| (holds || fails).then_some(holds);
        graph.decide(test).or_else(|| match graph[test].op {
            Op::Is(kinds) => either(operand(0).kinds.within(kinds), !operand(0).kinds.meets(kinds)),
            Op::Fits(op) => range_of(op, operand(0).range, operand(1).range).map(|_| true),
            Op::Compare(order) => {
                let ((a, b), (c, d)) = (operand(0).range, operand(1).range);
                match order {
                    Order::Equal => {
                        either(false, b < c || d < a || !operand(0).kinds.meets(operand(1).kinds))
                    }
                    Order::Less => either(b < c, a >= d),
                    Order::AtMost => either(b <= c, a > d),
                    Order::Below => either(a >= 0 && b < c, false),
                }
            }
            _ => None,
        })
    }
}

/// The range of an operation, unless it may overflow or nothing is known.
pub fn range_of(op: IntOp, (a, b): Range, (c, d): Range) -> Option<Range> {
    let corners = |op: fn(i64, i64) -> Option<i64>| {
        let corners = [op(a, c)?, op(a, d)?, op(b, c)?, op(b, d)?];
        corners.into_iter().min().zip(corners.into_iter().max())
    };
    let is_count = c >= 0 && d < 63;
    match op {
        IntOp::Add => corners(i64::checked_add),
        IntOp::Subtract => corners(i64::checked_sub),
        IntOp::Multiply => corners(i64::checked_mul),
        IntOp::ShiftLeft if is_count => corners(|n, count| n.checked_mul(1 << count)),
        IntOp::ShiftRight if is_count => corners(|n, count| Some(n >> count)),
        IntOp::ShiftDown if is_count && a >= 0 => corners(|n, count| Some(n >> count)),
        IntOp::ShiftDown if is_count && c > 0 => Some((0, (u64::MAX >> c) as i64)),
        IntOp::And if a >= 0 || c >= 0 => Some((
            0,
            if a < 0 {
                d
            } else if c < 0 {
                b
            } else {
                b.min(d)
            },
        )),
        IntOp::And | IntOp::Or | IntOp::Xor => {
            let bits = [a, b, c, d].into_iter().fold(0, |all, end| all | end ^ end >> 63);
            let most = i64::MAX >> (bits.leading_zeros() - 1).min(63);
            Some((if a >= 0 && c >= 0 { 0 } else { !most }, most))
        }
        IntOp::Quotient => Some(((a / c.max(1)).min(0), (b / c.max(1)).max(0))),
        IntOp::Remainder if d > 0 => Some((if a >= 0 { 0 } else { 1 - d }, d - 1)),
        IntOp::Modulo if d > 0 => Some((0, d - 1)),
        _ => None,
    }
}

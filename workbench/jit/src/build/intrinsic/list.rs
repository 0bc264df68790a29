//! Walks along short lists, for which a call would cost more than the walk.
//!
//! Each gives up after so many pairs. The primitive deals with cycles, and remembers long lists.

use wb_runtime::Value;
use wb_runtime::tier::Kinds;

use super::data::{CAR, CDR};
use super::{Builder, Case, case};
use crate::ir::{Access, Args, Id, IntOp, Op, Order, Type};

const SHORT: i64 = 12;
/// The longest list of arguments to spread in line.
const MOST_SPREAD: usize = 4;
/// A search costs the primitive as much, so only a cycle need end it.
const LONG: i64 = 1 << 16;

pub(super) fn case_of(name: &str, count: usize) -> Option<Case> {
    // `eqv?` and `equal?` are `eq?` on an immediate.
    let key = if name.ends_with('q') { Kinds::ANY } else { Kinds::IMMEDIATE };
    let part = |path: &'static [Access]| {
        case(&[], move |b, a| {
            b.short_length(a[0])?;
            b.follow(a[0], path)
        })
    };
    Some(match (name, count) {
        ("length", 1) => case(&[], |b, a| b.short_length(a[0])),
        ("list?", 1) => case(&[], |b, a| b.short_length(a[0]).map(|_| b.constant(Value::TRUE))),
        ("first", 1) => part(&[CAR]),
        ("rest", 1) => part(&[CDR]),
        ("second", 1) => part(&[CDR, CAR]),
        ("third", 1) => part(&[CDR, CDR, CAR]),
        ("apply", 2..) => case(&[], |b, a| b.apply(a[0], &a[1..])),
        ("memq" | "memv", 2) => case(&[key], |b, a| {
            b.walk_list(a[1], LONG, |b, pair| b.answer_if_holds(pair, a[0]))?;
            Some(b.constant(Value::FALSE))
        }),
        ("assq" | "assv", 2) => case(&[key], |b, a| {
            b.walk_list(a[1], LONG, |b, pair| {
                let item = b.load(pair, CAR, Type::ANY);
                b.require_kind(item, Kinds::PAIR)?;
                b.answer_if_holds(item, a[0])
            })?;
            Some(b.constant(Value::FALSE))
        }),
        _ => return None,
    })
}

impl Builder<'_> {
    fn is_new_pair(&self, id: Id) -> bool {
        matches!(self.graph[id].op, Op::Allocate(shape) if shape.header.is_none())
    }

    /// The length of a list, unless a long one has been met here.
    fn short_length(&mut self, list: Id) -> Option<Id> {
        if !self.may_guess_here() && !self.is_new_pair(list) {
            return self.give_up();
        }
        self.walk_list(list, SHORT, |_, _| Some(()))
    }

    /// Makes a call for each length that the last of `given` may have.
    fn apply(&mut self, callee: Id, given: &[Id]) -> Option<Id> {
        let (&(mut list), first) = given.split_last()?;
        let mut args = Args::from(first);
        loop {
            let is_empty = self.is(list, Kinds::NULL);
            let [ends, goes_on] = self.branch(is_empty);
            if let Some(block) = ends {
                self.block = block;
                self.call_spread(callee, &args);
            }
            self.block = goes_on?;
            if args.len() >= if self.is_new_pair(list) { 4 * MOST_SPREAD } else { MOST_SPREAD } {
                return self.give_up();
            }
            args.push(self.follow(list, &[CAR])?);
            list = self.load(list, CDR, Type::ANY);
        }
    }

    /// Visits each pair of a list of at most `most`, and gives their number.
    fn walk_list(
        &mut self,
        mut list: Id,
        most: i64,
        visit: impl Fn(&mut Self, Id) -> Option<()>,
    ) -> Option<Id> {
        let mut known = 0;
        while self.is_new_pair(list) {
            visit(self, list)?;
            (list, known) = (self.load(list, CDR, Type::ANY), known + 8);
        }
        let known = self.word(known);
        if self.graph.kinds(list) == Kinds::NULL {
            return Some(known);
        }
        let head = self.graph.new_block();
        self.place(Op::Jump(head), &[list, known], Type::None);
        self.block = head;
        let (rest, count) =
            (self.graph.add_param(head, Type::ANY), self.graph.add_param(head, Type::FIXNUM));
        let is_pair = self.is(rest, Kinds::PAIR);
        let [more, end] = self.branch(is_pair);
        self.block = more?;
        let (limit, one) = (self.word(8 * most), self.word(8));
        if visit(self, rest).and_then(|()| self.require_order(Order::Less, count, limit)).is_some()
        {
            let next = [self.load(rest, CDR, Type::ANY), self.fixnum(IntOp::Add, count, one)];
            self.place(Op::Jump(head), &next, Type::None);
        }
        self.block = end?;
        self.require_kind(rest, Kinds::NULL).map(|()| count)
    }

    /// Gives `pair` for the call in hand if its `car` is `key`, and otherwise goes on.
    fn answer_if_holds(&mut self, pair: Id, key: Id) -> Option<()> {
        let item = self.load(pair, CAR, Type::ANY);
        let is_key = self.compare(Order::Equal, item, key);
        let [found, other] = self.branch(is_key);
        if let Some(block) = found {
            self.block = block;
            self.deliver(pair);
        }
        self.block = other?;
        Some(())
    }
}

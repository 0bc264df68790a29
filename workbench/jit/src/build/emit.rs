//! Makes nodes, and tries fast paths in turn.
//!
//! A function that gives `None` has found that its path cannot be taken, and has ended it.

use wb_runtime::Value;
use wb_runtime::tier::layout::{self, tag};
use wb_runtime::tier::{Cause, Kinds, Word};

use super::Builder;
use crate::ir::{Access, Block, FloatOp, Id, IntOp, Op, Order, Shape, Type};

impl<'v> Builder<'v> {
    pub(super) fn place(&mut self, op: Op, args: &[Id], ty: Type) -> Id {
        self.graph.fold(op, args).unwrap_or_else(|| {
            let id = self.graph.add(op, args, ty);
            if !op.floats() {
                self.graph[self.block].nodes.push(id);
            }
            id
        })
    }

    pub(super) fn word(&mut self, word: i64) -> Id {
        self.graph.word(word as Word)
    }

    pub(super) fn constant(&mut self, value: Value<'v>) -> Id {
        let id = match self.rooted.get(&value) {
            Some(&id) => id,
            None if !layout::is_pointer(value.word()) => self.graph.word(value.word()),
            None => {
                let root = self.cx.root(value);
                let op = Op::Root(root.location() as usize, value.as_float().map(f64::to_bits));
                let id = self.graph.constant(op, Type::Value(Kinds::of(value)));
                self.roots.push(root);
                self.rooted.insert(value, id);
                id
            }
        };
        self.values.insert(id, value);
        id
    }

    pub(super) fn load(&mut self, base: Id, access: Access, ty: Type) -> Id {
        self.place(Op::Load(access), &[base], ty)
    }

    /// A store that the program can see, after which nothing before it may be done again.
    pub(super) fn store(&mut self, op: Op, base: Id, value: Id) -> Id {
        self.place(op, &[base, value], Type::None);
        self.frame.is_dirty = true;
        self.constant(Value::VOID)
    }

    /// An object of a kind that has a header.
    pub(super) fn allocate(&mut self, kind: Kinds, slots: &[Id]) -> Id {
        let header = kind.header(slots.len()).map(|header| header.0);
        let shape = Shape { header, tag: tag::OBJECT, is_patched: false };
        self.place(Op::Allocate(shape), slots, Type::Value(kind))
    }

    pub(super) fn cons(&mut self, car: Id, cdr: Id) -> Id {
        self.place(Op::Allocate(Shape::PAIR), &[car, cdr], Type::Value(Kinds::PAIR))
    }

    pub(super) fn list_onto(&mut self, items: &[Id], tail: Id) -> Id {
        items.iter().rfold(tail, |rest, &item| self.cons(item, rest))
    }

    pub(super) fn list(&mut self, items: &[Id]) -> Id {
        let empty = self.constant(Value::NULL);
        self.list_onto(items, empty)
    }

    /// Arithmetic whose result is not a value.
    pub(super) fn raw(&mut self, op: IntOp, a: Id, b: i64) -> Id {
        let b = self.word(b);
        self.place(Op::Int(op), &[a, b], Type::Raw)
    }

    /// Arithmetic whose result is the word of a fixnum.
    pub(super) fn fixnum(&mut self, op: IntOp, a: Id, b: Id) -> Id {
        self.place(Op::Int(op), &[a, b], Type::FIXNUM)
    }

    pub(super) fn untag(&mut self, fixnum: Id) -> Id {
        self.raw(IntOp::ShiftRight, fixnum, 3)
    }

    /// The low 61 bits of an integer.
    pub(super) fn tag(&mut self, raw: Id) -> Id {
        let three = self.word(3);
        self.fixnum(IntOp::ShiftLeft, raw, three)
    }

    pub(super) fn float(&mut self, op: FloatOp, args: &[Id]) -> Id {
        self.place(
            Op::Float(op),
            args,
            if op == FloatOp::ToInteger { Type::Raw } else { Type::Float },
        )
    }

    pub(super) fn unbox(&mut self, value: Id) -> Id {
        self.load(value, Access::FLOAT, Type::Float)
    }

    pub(super) fn boxed(&mut self, float: Id) -> Id {
        self.place(Op::Box, &[float], Type::Value(Kinds::FLOAT))
    }

    pub(super) fn is(&mut self, value: Id, kinds: Kinds) -> Id {
        self.place(Op::Is(kinds), &[value], Type::None)
    }

    pub(super) fn compare(&mut self, order: Order, a: Id, b: Id) -> Id {
        let is_negation = self.graph[b].op == Op::Word(Value::FALSE.word());
        // Tests of tests would otherwise be computed again at each level.
        let operands = [a, b].map(|operand| match self.graph[operand].op {
            Op::Truth
                if !is_negation || self.graph.negated(self.graph[operand].args[0]).is_some() =>
            {
                let zero = self.word(0);
                self.place(Op::Int(IntOp::Or), &[operand, zero], self.graph[operand].ty)
            }
            _ => operand,
        });
        self.place(Op::Compare(order), &operands, Type::None)
    }

    pub(super) fn compare_to(&mut self, order: Order, a: Id, b: i64) -> Id {
        let b = self.word(b);
        self.compare(order, a, b)
    }

    /// A test to branch on.
    pub(super) fn is_false(&mut self, value: Id) -> Id {
        let nothing = self.constant(Value::FALSE);
        self.place(Op::Compare(Order::Equal), &[value, nothing], Type::None)
    }

    pub(super) fn truth(&mut self, test: Id) -> Id {
        self.place(Op::Truth, &[test], Type::Value(Kinds::BOOLEAN))
    }

    /// Ends the block, and gives those in which the test holds and fails, if it can.
    pub(super) fn branch(&mut self, test: Id) -> [Option<Block>; 2] {
        if let Some(opposite) = self.graph.negated(test) {
            let [yes, no] = self.branch(opposite);
            return [no, yes];
        }
        if let Some(truth) = self.graph.decide(test) {
            return [truth, !truth].map(|taken| taken.then_some(self.block));
        }
        let blocks = [(); 2].map(|()| self.graph.new_block());
        blocks.iter().for_each(|&block| self.graph[block].is_cold = self.graph[self.block].is_cold);
        self.place(Op::Branch(blocks[0], blocks[1]), &[test], Type::None);
        blocks.map(Some)
    }

    /// Unwinds unless the test has the result `sense`.
    pub(super) fn guard(&mut self, test: Id, sense: bool, cause: Cause) -> Option<()> {
        if let Some(opposite) = self.graph.negated(test) {
            return self.guard(opposite, !sense, cause);
        }
        match self.graph.decide(test) {
            Some(truth) if truth == sense => {}
            Some(_) => {
                self.place(Op::Exit(cause), &[], Type::None);
                return None;
            }
            None => _ = self.place(Op::Guard(sense, cause), &[test], Type::None),
        }
        Some(())
    }

    pub(super) fn leave_to_interpreter(&mut self) {
        self.left += u64::from(self.frame.profile.feedback(self.frame.at).count);
        self.place(Op::Exit(Cause::Interpret), &[], Type::None);
    }

    /// Whether a guess about the instruction in hand is still worth making.
    pub(super) fn may_guess_here(&self) -> bool {
        self.may_guess && self.frame.profile.feedback(self.frame.at).failures == 0
    }

    /// Builds one way to do the instruction in hand, and says whether the next way is needed. If
    /// there is none to be, what this one requires is guarded.
    pub(super) fn attempt(
        &mut self,
        has_next: bool,
        path: impl FnOnce(&mut Self) -> Option<()>,
    ) -> bool {
        let outer = std::mem::replace(&mut self.frame.fallback, has_next.then(Vec::new));
        let (slots, is_cold) = (self.frame.slots.clone(), self.graph[self.block].is_cold);
        path(self);
        (self.frame.slots, self.frame.is_dirty) = (slots, false);
        let failed = std::mem::replace(&mut self.frame.fallback, outer).unwrap_or_default();
        if let [only] = failed[..] {
            self.block = only;
        } else if !failed.is_empty() {
            let next = self.graph.new_block();
            for &block in &failed {
                self.block = block;
                self.place(Op::Jump(next), &[], Type::None);
            }
            self.block = next;
            self.graph[next].is_cold = is_cold;
        }
        !failed.is_empty()
    }

    /// Goes on with the path that is being attempted only if the test has the result `sense`.
    pub(super) fn require_that(&mut self, test: Id, sense: bool) -> Option<()> {
        if self.frame.fallback.is_none() {
            return self.guard(test, sense, Cause::Guess(self.frame.profile, self.frame.at as u32));
        }
        let blocks = self.branch(test);
        self.frame.fallback.as_mut()?.extend(blocks[usize::from(sense)]);
        self.block = blocks[usize::from(!sense)]?;
        Some(())
    }

    /// Ends the path that is being attempted, which turns out never to apply.
    pub(super) fn give_up<T>(&mut self) -> Option<T> {
        self.frame.fallback.get_or_insert_default().push(self.block);
        None
    }

    pub(super) fn require(&mut self, test: Id) -> Option<()> {
        self.require_that(test, true)
    }

    pub(super) fn require_kind(&mut self, value: Id, kinds: Kinds) -> Option<()> {
        let test = self.is(value, kinds);
        self.require(test)
    }

    pub(super) fn require_order(&mut self, order: Order, a: Id, b: Id) -> Option<()> {
        let test = self.compare(order, a, b);
        self.require(test)
    }

    /// Requires that a word is in `low..=high`.
    pub(super) fn require_between(&mut self, word: Id, low: i64, high: i64) -> Option<()> {
        let distance = if low == 0 { word } else { self.raw(IntOp::Subtract, word, low) };
        let test = self.compare_to(Order::Below, distance, high.wrapping_sub(low).wrapping_add(1));
        self.require(test)
    }

    /// Gives `result` for the instruction in hand unless the test holds, and goes on if it does.
    pub(super) fn answer_unless(&mut self, test: Id, result: Value<'v>) -> Option<()> {
        let [yes, no] = self.branch(test);
        if let Some(block) = no {
            self.block = block;
            let result = self.constant(result);
            self.deliver(result);
        }
        self.block = yes?;
        Some(())
    }
}

//! Each instruction, as nodes.

use wb_runtime::Value;
use wb_runtime::tier::layout::{Header, Kind, marker, tag};
use wb_runtime::tier::{
    self, Binary, CLOSURE, Cause, Global, Kinds, MOST_VALUES, Operand, Reg, Sharing, Source, Unary,
};

use super::Builder;
use super::walk::{Return, Wanted};
use crate::ir::{Access, Args, Id, Op, Order, Region, Shape, Type};

/// The content of a box.
pub const CELL: Access = Access::word(tag::OBJECT, 1, Region::Field);
/// A closure's code, which its unit and its captures follow.
pub const CODE: Access = Access::word(tag::CLOSURE, 1, Region::Fixed);

fn capture(index: u32) -> Access {
    Access::word(tag::CLOSURE, 3 + index as usize, Region::Fixed)
}

fn at_address(index: usize) -> Access {
    Access::word(0, index, Region::Static)
}

impl<'v> Builder<'v> {
    pub(super) fn op(&self) -> tier::Op {
        self.frame.profile.ops()[self.frame.at]
    }

    /// Builds the instruction in hand, and ends every path through it.
    pub(super) fn instruction(&mut self) {
        let op = self.op();
        if let Some(call) = op.as_call() {
            self.call(call);
        } else if let Some(operation) = op.as_operation() {
            let primitive =
                self.frame.profile.primitive(self.frame.at).expect("it has a primitive");
            let count = if primitive.takes(operation.operands.len()) {
                operation.operands.len()
            } else {
                1
            };
            let operand = |operand: &Operand| match *operand {
                Operand::Register(register) => self.get(register),
                Operand::Word(word) => self.graph.word(word),
            };
            let args: Args = operation.operands[..count].iter().map(operand).collect();
            self.primitive(primitive, &args);
        } else if self.plain_instruction(op).is_some() {
            self.go_to(op.target(self.frame.at).unwrap_or(self.frame.at + 1));
        }
    }

    /// Gives the result of the call or operation in hand to what follows it.
    pub(super) fn deliver(&mut self, result: Id) {
        use tier::Op::*;
        let (op, next) = (self.op(), self.frame.at + 1);
        if let Some(target) = op.target(self.frame.at) {
            let jumps_if = match op {
                IfTag(sense, _) | IfKind(sense, _) => sense,
                IfLess(it, _)
                | IfEqual(it, _)
                | IfGreater(it, _)
                | IfLessFixnum(it, _)
                | IfEqualFixnum(it, _)
                | IfGreaterFixnum(it, _) => it.sense != it.opposite,
                _ => unreachable!("no other operation jumps"),
            };
            let is_false = self.is_false(result);
            let (if_false, if_true) = if jumps_if { (next, target) } else { (target, next) };
            return self.go_to_either(is_false, if_false, if_true);
        }
        if !op.falls_through() {
            return self.leave(&[result]);
        }
        let slots = self.frame.slots.clone();
        op.writes().for_each(|register| self.set(register, result));
        self.go_to(next);
        self.frame.slots = slots;
    }

    /// Returns from the clause.
    fn leave(&mut self, values: &[Id]) {
        if self.frame.wanted == Wanted::Unknown {
            self.place(Op::Return, values, Type::None);
        } else {
            let (block, is_dirty) = (self.block, self.frame.is_dirty);
            self.frame.returns.push(Return { block, values: values.into(), is_dirty });
        }
    }

    /// `None` if it has ended its paths, and does not simply go on.
    fn plain_instruction(&mut self, op: tier::Op) -> Option<()> {
        use tier::Op::*;
        let (dst, value) = match op {
            Move(Unary { dst, src }) => (dst, self.get(src)),
            // SAFETY: the instruction holds a value.
            Immediate(dst, word) => match unsafe { tier::primitive_in(word) } {
                Some(primitive) => (dst, self.constant(primitive)),
                None => (dst, self.graph.word(word)),
            },
            // SAFETY: the bytecode keeps its literals.
            Constant(dst, root) => (dst, self.constant(unsafe { self.cx.value_at(root) })),
            Captured(dst, index) => (dst, self.captured(index)),
            // SAFETY: a variable lasts as long as the machine.
            Global(dst, global) => (dst, self.global(unsafe { &*global })?),
            // SAFETY: likewise.
            SetGlobal(src, global) => return self.set_global(unsafe { &*global }, self.get(src)),
            MakeCell(Sharing::Shared, Unary { dst, src }) => {
                (dst, self.allocate(Kinds::BOX, &[self.get(src)]))
            }
            MakeCell(Sharing::Private, Unary { dst, src }) => {
                self.set_content(dst, self.get(src));
                (dst, self.constant(Value::FALSE))
            }
            Load(Sharing::Shared, Unary { dst, src }) => {
                (dst, self.load(self.get(src), CELL, Type::ANY))
            }
            Load(Sharing::Private, Unary { dst, src }) => {
                (dst, self.frame.slots[self.frame.outline.size + src as usize])
            }
            Store(sharing, Unary { dst, src }) => {
                if sharing == Sharing::Shared || !self.is_virtual_cell(dst) {
                    self.store(Op::Write(CELL), self.get(dst), self.get(src));
                }
                if sharing == Sharing::Private {
                    self.set_content(dst, self.get(src));
                }
                return Some(());
            }
            CheckInitialised { src, .. } => {
                let content = self.load(self.get(src), CELL, Type::ANY);
                return self.guard_defined(content);
            }
            Closure(dst, code) => (dst, self.closure(code)),
            Patch(Binary { dst, a, b }) => {
                self.patch(self.get(dst), a, self.get(b));
                return Some(());
            }
            Receive { first, count, src, .. } => return self.receive(self.get(src), first, count),
            Pack(Unary { dst, src }) => {
                self.guard_defined(self.get(src))?;
                (dst, self.list(&[self.get(src)]))
            }
            PushMark(key, value) | AddMark(key, value) => {
                let is_new = matches!(op, PushMark(..));
                self.store(Op::Mark(is_new), self.get(key), self.get(value));
                return Some(());
            }
            PopMarks => {
                self.place(Op::Unmark, &[], Type::None);
                self.frame.is_dirty = true;
                return Some(());
            }
            Jump(_) | Loop(_) => return Some(()),
            _ => {
                self.final_instruction(op);
                return None;
            }
        };
        self.set(dst, value);
        Some(())
    }

    fn final_instruction(&mut self, op: tier::Op) {
        use tier::Op::*;
        match op {
            Return(src) => self.leave(&[self.get(src)]),
            ReturnValues { first, count } => {
                let values: Args = (first..first + count).map(|it| self.get(it)).collect();
                self.return_values(&values);
            }
            IfSame(sense, it) | IfWord(sense, it) => {
                let b = if let IfSame(..) = op {
                    self.get(it.b)
                } else {
                    self.word((it.b as i32).into())
                };
                let test = self.compare(Order::Equal, self.get(it.a), b);
                let (target, next) =
                    (op.target(self.frame.at).expect("it jumps"), self.frame.at + 1);
                let (yes, no) = if sense { (target, next) } else { (next, target) };
                self.go_to_either(test, yes, no);
            }
            _ => self.leave_to_interpreter(),
        }
    }

    fn set_content(&mut self, cell: Reg, content: Id) {
        self.frame.slots[self.frame.outline.size + cell as usize] = content;
    }

    /// Leaves a marker, which stands for no value or for several, to the interpreter.
    fn guard_defined(&mut self, value: Id) -> Option<()> {
        let test = self.is(value, Kinds::MARKER);
        self.guard(test, false, Cause::Interpret)
    }

    pub(super) fn global(&mut self, global: &Global) -> Option<Id> {
        if let Some(value) = global.constant(self.cx) {
            return Some(self.constant(value));
        }
        let address = self.word(global.address() as i64);
        let value = self.load(address, at_address(0), Type::ANY);
        self.guard_defined(value).map(|()| value)
    }

    fn set_global(&mut self, global: &Global, value: Id) -> Option<()> {
        global.will_change(self.cx);
        self.global(global)?;
        let address = self.word(global.address() as i64);
        self.store(Op::Write(at_address(0)), address, value);
        Some(())
    }

    fn captured(&mut self, index: u32) -> Id {
        let closure = self.get(CLOSURE);
        match self.values.get(&closure).and_then(|closure| closure.captured(index as usize)) {
            Some(value) => self.constant(value),
            None => self.load(closure, capture(index), Type::ANY),
        }
    }

    fn closure(&mut self, code: *const tier::Code) -> Id {
        let profile = self.frame.profile;
        let mut slots = vec![self.word(code as i64), self.constant(profile.unit().get(self.cx))];
        // SAFETY: the unit owns the code of each closure that it makes.
        for &source in unsafe { &*code }.captures() {
            slots.push(match source {
                Source::Register(register) => self.get(register),
                Source::Captured(index) => self.captured(index),
            });
        }
        let header = Some(Header::new(Kind::Closure, slots.len()).0);
        let shape = Shape { header, tag: tag::CLOSURE, is_patched: false };
        let closure = self.place(Op::Allocate(shape), &slots, Type::Value(Kinds::CLOSURE));
        self.closures.extend(profile.inner(self.cx, self.frame.at).map(|inner| (closure, inner)));
        closure
    }

    /// The closure is new, so this needs no barrier and can be done again.
    fn patch(&mut self, closure: Id, index: u32, value: Id) {
        let nothing = self.constant(Value::FALSE);
        let node = &mut self.graph[closure];
        let Op::Allocate(shape) = &mut node.op else { unreachable!("the closure was just made") };
        shape.is_patched = true;
        node.args[2 + index as usize] = nothing;
        self.place(Op::Store(capture(index)), &[closure, value], Type::None);
    }

    fn return_values(&mut self, values: &[Id]) {
        match self.frame.wanted {
            Wanted::Exactly(count) if count == values.len() => self.leave(values),
            Wanted::Unknown | Wanted::Any if values.len() <= MOST_VALUES => {
                let op = std::ptr::from_ref(&self.frame.profile.ops()[self.frame.at]);
                let header = [
                    self.word(values.len() as i64),
                    self.closure_for_frames(),
                    self.word(op as i64),
                ];
                for (address, words) in
                    [(self.addresses.values, values), (self.addresses.values_header, &header)]
                {
                    let address = self.word(address as i64);
                    for (index, &word) in words.iter().enumerate() {
                        self.place(Op::Store(at_address(index)), &[address, word], Type::None);
                    }
                }
                let several = self.graph.word(marker::SEVERAL);
                self.leave(&[several]);
            }
            _ => self.leave_to_interpreter(),
        }
    }

    fn receive(&mut self, result: Id, first: Reg, count: u32) -> Option<()> {
        let is_several = self.compare_to(Order::Equal, result, marker::SEVERAL as i64);
        self.guard(is_several, true, Cause::Interpret)?;
        let header = self.word(self.addresses.values_header as i64);
        let given = self.load(header, at_address(0), Type::Raw);
        let is_right = self.compare_to(Order::Equal, given, count.into());
        self.guard(is_right, true, Cause::Interpret)?;
        let values = self.word(self.addresses.values as i64);
        for (index, register) in (first..first + count).enumerate().take(MOST_VALUES) {
            let value = self.load(values, at_address(index), Type::ANY);
            self.set(register, value);
        }
        // The next call overwrites those values.
        self.frame.is_dirty = true;
        Some(())
    }
}

//! Values, memory and control flow.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::{self as cl, InstBuilder, types};
use wb_runtime::Value;
use wb_runtime::tier::Cause;
use wb_runtime::tier::layout::{Header, Kind, tag};

use super::Lowerer;
use crate::ir::{Access, Block, Id, IntOp, Op, Shape, Width};

impl Lowerer<'_> {
    /// Writes a placed node, and gives its value if it has one.
    pub(super) fn node(&mut self, id: Id) -> Option<cl::Value> {
        let graph = self.graph;
        let args = &graph[id].args[..];
        match graph[id].op {
            Op::Int(op) => return Some(self.int(op, args[0], args[1])),
            Op::Float(op) => return Some(self.float(op, args)),
            Op::Select => {
                let [yes, no] = [args[1], args[2]].map(|arg| self.value(arg));
                let condition = self.comparison(args[0]);
                return Some(self.out.cursor().ins().select(condition, yes, no));
            }
            Op::Load(access) => return Some(self.load(access, args[0])),
            Op::Allocate(shape) => {
                let slots = self.values(args);
                return Some(self.allocate(shape, &slots));
            }
            Op::Call(via, takes_many) => return Some(self.call(via, takes_many, args)),
            Op::CallPrimitive(primitive, results) => {
                return Some(self.call_primitive(primitive, results, args));
            }
            Op::Store(access) => self.store(access, args[0], args[1]),
            Op::Write(access) => self.write(access, args[0], args[1]),
            Op::Checkpoint => self.checkpoint = Some(args[0]),
            Op::Guard(sense, cause) => {
                let (exit, next) = (self.exit(cause), self.out.new_block());
                if sense {
                    self.branch(args[0], next, exit)
                } else {
                    self.branch(args[0], exit, next)
                }
                self.out.switch_to(next);
            }
            Op::Poll => {
                let floor = self.out.load_from(self.out.addresses.floor);
                // The stack grows only on entry. Elsewhere, only a floor above all memory matters.
                let stops = if self.here == Block::ENTRY {
                    let pointer = self.out.cursor().ins().get_stack_pointer(types::I64);
                    self.out.cursor().ins().icmp(IntCC::UnsignedLessThan, pointer, floor)
                } else {
                    self.out.compare_to(IntCC::SignedLessThan, floor, 0)
                };
                let exit = self.exit(Cause::Poll);
                self.out.leave_if(stops, true, exit);
            }
            Op::Mark(is_new) => {
                let args = [self.value(args[0]), self.value(args[1]), self.out.word(is_new)];
                self.out.call_machine(self.out.addresses.mark, &args);
            }
            Op::Unmark => _ = self.out.call_machine(self.out.addresses.unmark, &[]),
            Op::Jump(block) => {
                let args = self.values(args);
                self.out.jump(self.blocks[block.index()], &args);
            }
            Op::Branch(yes, no) => {
                self.jump_table(id);
                self.branch(args[0], self.blocks[yes.index()], self.blocks[no.index()]);
            }
            Op::Return => {
                let result = self.value(args[0]);
                self.out.cursor().ins().return_(&[result]);
            }
            Op::TailCall(via) => self.tail_call(via, args),
            Op::Exit(cause) => {
                let exit = self.exit(cause);
                self.out.jump(exit, &[]);
            }
            op => unreachable!("{op:?} is not placed"),
        }
        None
    }

    pub(super) fn values(&mut self, ids: &[Id]) -> Vec<cl::Value> {
        // Boxes come first, so that constants are not kept in registers while they are made.
        ids.iter().filter(|&&id| self.graph[id].op == Op::Box).for_each(|&id| _ = self.value(id));
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// The value of a node, computed now if it floats.
    pub(super) fn value(&mut self, id: Id) -> cl::Value {
        let graph = self.graph;
        match graph[id].op {
            Op::Word(word) => self.out.word(word as i64),
            Op::Real(bits) => self.out.cursor().ins().f64const(Ieee64::with_bits(bits)),
            Op::Root(address, _) => self.out.load_from(address),
            op @ Op::Box => self.once((op, id, id), |this| {
                let header = Some(Header::new(Kind::Float, 1).0);
                let float = this.value(graph[id].args[0]);
                this.allocate(Shape { header, tag: tag::FLOAT, is_patched: false }, &[float])
            }),
            op @ Op::Integer => self.once((op, id, id), |this| this.integer(graph[id].args[0])),
            Op::Truth => self.truth(graph[id].args[0]),
            _ => self.values[id.index()].expect("a value is placed before it is used"),
        }
    }

    pub(super) fn earlier(&self, key: (Op, Id, Id)) -> Option<cl::Value> {
        self.shared.get(&key)?.iter().find(|it| self.flow.dominates(it.0, self.here)).map(|it| it.1)
    }

    /// What `compute` gave for this key on the way here, or else what it gives now.
    pub(super) fn once(
        &mut self,
        key: (Op, Id, Id),
        compute: impl FnOnce(&mut Self) -> cl::Value,
    ) -> cl::Value {
        self.earlier(key).unwrap_or_else(|| {
            let value = compute(self);
            self.shared.entry(key).or_default().push((self.here, value));
            value
        })
    }

    fn truth(&mut self, test: Id) -> cl::Value {
        // One that only frames hold has not been simplified, and an exit cannot make a box.
        if let Some(truth) = self.graph.decide(test) {
            return self.out.word(Value::from(truth).word());
        }
        if let Op::Compare(_) | Op::CompareFloats(_) = self.graph[test].op {
            let [yes, no] = [Value::TRUE, Value::FALSE].map(|it| self.out.word(it.word()));
            let condition = self.comparison(test);
            return self.out.cursor().ins().select(condition, yes, no);
        }
        let (sides, (join, truth)) = ([(); 2].map(|()| self.out.new_block()), self.out.new_join());
        self.branch(test, sides[0], sides[1]);
        for (side, value) in sides.into_iter().zip([Value::TRUE, Value::FALSE]) {
            self.out.switch_to(side);
            let value = self.out.word(value.word());
            self.out.jump(join, &[value]);
        }
        self.out.switch_to(join);
        truth
    }

    fn integer(&mut self, raw: Id) -> cl::Value {
        let raw = self.value(raw);
        let fixnum = self.out.with(IntOp::ShiftLeft, raw, 3);
        let back = self.out.with(IntOp::ShiftRight, fixnum, 3);
        let (big, (join, integer)) = (self.out.new_block(), self.out.new_join());
        let fits = self.out.cursor().ins().icmp(IntCC::Equal, raw, back);
        self.out.leave_if(fits, false, big);
        self.out.jump(join, &[fixnum]);
        self.out.switch_to_cold(big);
        let boxed = self.out.call_machine(self.out.addresses.integer, &[raw]);
        self.out.jump(join, &[boxed]);
        self.out.switch_to(join);
        integer
    }

    fn load(&mut self, Access { offset, width, .. }: Access, base: Id) -> cl::Value {
        let (base, flags) = (self.value(base), cl::MemFlagsData::new().with_notrap());
        let mut cursor = self.out.cursor();
        match width {
            Width::U8 => cursor.ins().uload8(types::I64, flags, base, offset),
            Width::I8 => cursor.ins().sload8(types::I64, flags, base, offset),
            Width::U32 => cursor.ins().uload32(flags, base, offset),
            Width::I32 => cursor.ins().sload32(flags, base, offset),
            Width::Word => cursor.ins().load(types::I64, flags, base, offset),
            Width::Float => cursor.ins().load(types::F64, flags, base, offset),
        }
    }

    fn store(&mut self, Access { offset, width, .. }: Access, base: Id, value: Id) {
        let (value, base, flags) =
            (self.value(value), self.value(base), cl::MemFlagsData::new().with_notrap());
        let mut cursor = self.out.cursor();
        match width {
            Width::U8 | Width::I8 => cursor.ins().istore8(flags, value, base, offset),
            Width::U32 | Width::I32 => cursor.ins().istore32(flags, value, base, offset),
            Width::Word | Width::Float => cursor.ins().store(flags, value, base, offset),
        };
    }

    /// A store behind the write barrier.
    fn write(&mut self, access: Access, base: Id, value: Id) {
        let (value, base) = (self.value(value), self.value(base));
        let [young, remember, plain, done] = [(); 4].map(|()| self.out.new_block());
        let is_young = self.is_young(value);
        self.out.branch(is_young, young, plain);
        self.out.switch_to(young);
        let is_young = self.is_young(base);
        self.out.branch(is_young, plain, remember);
        self.out.switch_to_cold(remember);
        let slot = self.out.with(IntOp::Add, base, access.offset.into());
        self.out.call_machine(self.out.addresses.write, &[slot, value]);
        self.out.jump(done, &[]);
        self.out.switch_to(plain);
        self.out.store(value, base, access.offset);
        self.out.jump(done, &[]);
        self.out.switch_to(done);
    }

    fn is_young(&mut self, address: cl::Value) -> cl::Value {
        let young = self.out.addresses.young.clone();
        let distance = self.out.with(IntOp::Add, address, -(young.start as i64));
        self.out.compare_to(IntCC::UnsignedLessThan, distance, young.len() as i64)
    }

    fn allocate(&mut self, shape: Shape, slots: &[cl::Value]) -> cl::Value {
        let addresses = self.out.addresses;
        let heap = self.out.word(addresses.top);
        let object = self.out.load(heap, 0);
        let size = 8 * (slots.len() + usize::from(shape.header.is_some()));
        let top = self.out.with(IntOp::Add, object, size as i64);
        let end = self.out.load(heap, addresses.end.wrapping_sub(addresses.top) as i32);
        let is_full = self.out.cursor().ins().icmp(IntCC::UnsignedGreaterThan, top, end);
        let exit = self.exit(Cause::Allocation);
        self.out.leave_if(is_full, true, exit);
        self.out.store(top, heap, 0);
        if let Some(header) = shape.header {
            let header = self.out.word(header as i64);
            self.out.store(header, object, 0);
        }
        for (index, &slot) in slots.iter().enumerate() {
            self.out.store(slot, object, shape.offset(index) + shape.tag as i32);
        }
        self.out.with(IntOp::Add, object, shape.tag as i64)
    }
}

//! Calls. Each is followed by a test for the marker with which its callee unwinds.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self as cl, InstBuilder, types};
use cranelift_codegen::isa::CallConv;
use wb_runtime::Primitive;
use wb_runtime::tier::layout::tag;
use wb_runtime::tier::{Addresses, Cause, Kinds, UNWIND};

use super::Lowerer;
use crate::ir::{Id, Results, Via};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, via: Via, takes_many: bool, args: &[Id]) -> cl::Value {
        let values = self.values(&args[1..]);
        let code = self.code(via, &values);
        let result = self.out.call(CallConv::Tail, code, &values);
        self.check(result, takes_many, args[0])
    }

    pub(super) fn tail_call(&mut self, via: Via, args: &[Id]) {
        let values = self.values(args);
        let (code, signature) =
            (self.code(via, &values), self.out.import(CallConv::Tail, values.len()));
        self.out.cursor().ins().return_call_indirect(signature, code, &values);
    }

    pub(super) fn call_primitive(
        &mut self,
        primitive: *const Primitive,
        results: Results,
        args: &[Id],
    ) -> cl::Value {
        let values = self.values(&args[1..]);
        self.out.fill(self.out.addresses.arguments, &values);
        let operands = [primitive as usize, values.len(), usize::from(results == Results::Many)];
        let operands = operands.map(|operand| self.out.word(operand));
        let result = self.out.call_machine(self.out.addresses.call_primitive, &operands);
        self.check(result, results != Results::One, args[0])
    }

    /// Unwinds if the callee has, or if it has given several values that are not wanted.
    fn check(&mut self, result: cl::Value, takes_many: bool, frame: Id) -> cl::Value {
        let (exit, next) = (self.exit_from(frame, Cause::Call), self.out.new_block());
        if takes_many {
            let unwinds = self.out.compare_to(IntCC::Equal, result, UNWIND as i64);
            self.out.branch(unwinds, exit, next);
        } else {
            self.out.branch_on_kind(result, Kinds::MARKER, exit, next);
        }
        self.out.switch_to(next);
        result
    }

    /// The code to call, given the callee and the arguments.
    fn code(&mut self, via: Via, values: &[cl::Value]) -> cl::Value {
        let (callee, count) = (values[0], values.len() - 1);
        let code_offset = 8 - tag::CLOSURE as i32;
        match via {
            // SAFETY: an entry lasts as long as native code.
            Via::Entry(entry) => self.out.load_from(unsafe { (*entry).address() } as usize),
            Via::Compiled => {
                let code = self.out.load(callee, code_offset);
                self.out.load(code, Addresses::NATIVE as i32)
            }
            Via::Unknown => {
                let ([closure, other], (join, chosen)) =
                    ([(); 2].map(|()| self.out.new_block()), self.out.new_join());
                self.out.branch_on_kind(callee, Kinds::CLOSURE, closure, other);
                self.out.switch_to(closure);
                let code = self.out.load(callee, code_offset);
                let mut cursor = self.out.cursor();
                let takes = cursor.ins().load(
                    types::I32,
                    cl::MemFlagsData::trusted(),
                    code,
                    Addresses::COUNT as i32,
                );
                let given = cursor.ins().iconst(types::I32, count as i64);
                let is_ready = cursor.ins().icmp(IntCC::Equal, takes, given);
                self.out.leave_if(is_ready, false, other);
                let native = self.out.load(code, Addresses::NATIVE as i32);
                self.out.jump(join, &[native]);
                self.out.switch_to_cold(other);
                let machine = self.out.word(self.adapters[&count].to_machine as usize);
                self.out.jump(join, &[machine]);
                self.out.switch_to(join);
                chosen
            }
        }
    }
}

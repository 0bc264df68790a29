//! The small functions that join Rust's calling convention and native code's.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::isa::CallConv;
use wb_runtime::tier::Word;

use super::{Backend, Writer};

type ToNative = unsafe extern "C" fn(*const u8, Word, *const Word) -> Word;

/// For one number of arguments.
#[derive(Clone, Copy)]
pub struct Adapters {
    /// How Rust calls native code.
    pub to_native: ToNative,
    /// What native code calls in place of anything that has no native code.
    pub to_machine: *const u8,
}

impl Backend {
    pub(super) fn adapters(&mut self, count: usize) -> Option<Adapters> {
        if let Some(&adapters) = self.adapters.get(&count) {
            return Some(adapters);
        }
        let mut out = Writer::start(&mut self.context, &self.addresses, CallConv::SystemV, 3);
        let (code, array) = (out.params()[0], out.params()[2]);
        let mut args = vec![out.params()[1]];
        args.extend((0..count as i32).map(|index| out.load(array, 8 * index)));
        let result = out.call(CallConv::Tail, code, &args);
        out.cursor().ins().return_(&[result]);
        // SAFETY: that is the function that was just written.
        let to_native = unsafe { std::mem::transmute::<*const u8, ToNative>(self.emit()?) };

        let mut out = Writer::start(&mut self.context, &self.addresses, CallConv::Tail, 1 + count);
        let params = out.params().to_vec();
        out.fill(out.addresses.arguments, &params[1..]);
        let args = [params[0], out.word(count)];
        let result = out.call_machine(out.addresses.call, &args);
        out.cursor().ins().return_(&[result]);

        let adapters = Adapters { to_native, to_machine: self.emit()? };
        self.adapters.insert(count, adapters);
        Some(adapters)
    }
}

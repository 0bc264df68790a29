//! Gives a machine its native tier, if this build has one.

use wb_runtime::Vm;

use crate::Options;

/// When code is compiled to native code. A program does the same in every mode. Without the `jit`
/// feature, or on a target other than x86-64 Unix, each mode is `Off`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jit {
    /// Never.
    Off,
    /// Once it has run for long enough to repay that.
    #[default]
    Auto,
    /// When it is first reached. This is slow, and is for testing the compiler.
    Always,
}

#[cfg(feature = "jit")]
pub(crate) fn install(vm: &mut Vm, options: &Options) {
    use wb_runtime::tier::Policy;
    let policy = match options.jit {
        Jit::Auto if wb_jit::Jit::IS_SUPPORTED => Policy::AUTO,
        Jit::Always if wb_jit::Jit::IS_SUPPORTED => Policy::ALWAYS,
        _ => return,
    };
    let compiler = options.show_native.map(wb_jit::Jit::showing).unwrap_or_default();
    vm.set_compiler(Box::new(compiler), policy);
}

#[cfg(not(feature = "jit"))]
pub(crate) fn install(_: &mut Vm, _: &Options) {}

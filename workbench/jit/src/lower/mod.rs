//! Makes machine code of a graph, through Cranelift.
//!
//! Native code uses Cranelift's `tail` convention: a closure and its parameters in, one word out.
//! Cranelift only selects instructions and allocates registers. Its own optimiser is off.

mod adapter;
mod arithmetic;
mod call;
mod exit;
mod node;
mod table;
mod test;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::{self as cl, InstBuilder, types};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, control::ControlPlane};
use rustc_hash::FxHashMap;
use wb_runtime::tier::{Addresses, Entry, Native};

use crate::ir::{Block, Flow, Graph, Id, Op, Type, Via};
use crate::memory::CodeMemory;

/// The code of one machine, with all that it points to.
pub struct Backend {
    isa: OwnedTargetIsa,
    context: Context,
    addresses: Addresses,
    memory: CodeMemory,
    /// By number of arguments.
    adapters: FxHashMap<usize, adapter::Adapters>,
    exits: exit::Store,
}

/// Writes one Cranelift function.
struct Writer<'a> {
    function: &'a mut cl::Function,
    addresses: &'a Addresses,
    block: cl::Block,
    is_cold: bool,
    signatures: FxHashMap<(CallConv, usize), cl::SigRef>,
}

/// Writes the function for a graph.
struct Lowerer<'a> {
    out: Writer<'a>,
    graph: &'a Graph,
    flow: &'a Flow,
    adapters: &'a FxHashMap<usize, adapter::Adapters>,
    values: Vec<Option<cl::Value>>,
    blocks: Vec<cl::Block>,
    /// The block of the graph that is in hand, and the frame of its last checkpoint.
    here: Block,
    checkpoint: Option<Id>,
    /// The boxes and checked results that have been computed, each with its block.
    shared: FxHashMap<(Op, Id, Id), Vec<(Block, cl::Value)>>,
    exits: exit::Pending,
}

impl Backend {
    /// `None` if Cranelift has no back end for this processor.
    pub fn new(addresses: Addresses) -> Option<Backend> {
        let mut flags = settings::builder();
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [
            ("opt_level", "none"),
            ("enable_verifier", verify),
            ("preserve_frame_pointers", "true"),
            ("unwind_info", "false"),
        ] {
            flags.set(name, value).expect("Cranelift has this setting");
        }
        Some(Backend {
            isa: cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?,
            context: Context::new(),
            addresses,
            memory: CodeMemory::default(),
            adapters: FxHashMap::default(),
            exits: exit::Store::default(),
        })
    }

    pub fn bytes(&self) -> usize {
        // The exits take about as much again.
        2 * self.memory.bytes()
    }

    pub fn compile(&mut self, graph: &Graph, entry: &Entry) -> Option<Native> {
        let flow = &Flow::new(graph);
        let mut size = 0;
        for node in flow.order.iter().flat_map(|&it| &graph[it].nodes).map(|&id| &graph[id]) {
            let (via, count) = match node.op {
                Op::Call(via, _) => (via, node.args.len() - 2),
                Op::TailCall(via) => (via, node.args.len() - 1),
                _ => (Via::Compiled, usize::MAX),
            };
            size += 1;
            if via != Via::Compiled {
                let machine = self.adapters(count)?.to_machine;
                if let Via::Entry(callee) = via {
                    // SAFETY: an entry lasts as long as native code, and the machine can call anything.
                    unsafe { (*callee).stand_by(machine) };
                }
            }
        }
        let count = entry.parameters.unwrap_or(0);
        let adapter = self.adapters(count)?.to_native;

        let out = Writer::start(&mut self.context, &self.addresses, CallConv::Tail, 1 + count);
        let mut lowerer = Lowerer {
            out,
            graph,
            flow,
            adapters: &self.adapters,
            values: vec![None; graph.node_count()],
            blocks: Vec::new(),
            here: Block::ENTRY,
            checkpoint: None,
            shared: FxHashMap::default(),
            exits: exit::Pending::default(),
        };
        lowerer.blocks();
        lowerer.finish_exits(entry, &mut self.exits)?;
        Some(Native { code: self.emit()?, adapter, size })
    }

    /// Compiles the function that has been written.
    fn emit(&mut self) -> Option<*const u8> {
        let compiled = self.context.compile(&*self.isa, &mut ControlPlane::default());
        let compiled = compiled
            .unwrap_or_else(|error| panic!("Cranelift refuses our code: {:?}", error.inner));
        // An old processor needs a library for rounding, and is left to interpret that.
        compiled.buffer.relocs().is_empty().then(|| self.memory.add(compiled.code_buffer()))?
    }
}

impl Lowerer<'_> {
    fn blocks(&mut self) {
        let graph = self.graph;
        self.blocks = vec![self.out.block; graph.block_count()];
        for (index, &param) in graph[Block::ENTRY].params.iter().enumerate() {
            self.values[param.index()] = Some(self.out.params()[index]);
        }
        for &block in &self.flow.order[1..] {
            let lowered = self.out.new_block();
            self.blocks[block.index()] = lowered;
            for &param in &graph[block].params {
                let ty = if graph[param].ty == Type::Float { types::F64 } else { types::I64 };
                self.values[param.index()] =
                    Some(self.out.function.dfg.append_block_param(lowered, ty));
            }
        }
        let mut checkpoints = vec![None; graph.block_count()];
        for &block in &self.flow.order {
            if block != Block::ENTRY {
                self.out.is_cold = graph[block].is_cold;
                self.out.switch_to(self.blocks[block.index()]);
            }
            (self.here, self.checkpoint) = (block, checkpoints[self.flow.dominator(block).index()]);
            for &id in &graph[block].nodes {
                self.values[id.index()] = self.node(id);
            }
            checkpoints[block.index()] = self.checkpoint;
        }
    }
}

fn signature(convention: CallConv, count: usize) -> cl::Signature {
    let word = cl::AbiParam::new(types::I64);
    cl::Signature { params: vec![word; count], returns: vec![word], call_conv: convention }
}

impl<'a> Writer<'a> {
    /// Starts a function of `count` words.
    fn start(
        context: &'a mut Context,
        addresses: &'a Addresses,
        convention: CallConv,
        count: usize,
    ) -> Self {
        context.clear();
        let function = &mut context.func;
        function.signature = signature(convention, count);
        let block = function.dfg.make_block();
        function.layout.append_block(block);
        (0..count).for_each(|_| _ = function.dfg.append_block_param(block, types::I64));
        Writer { function, addresses, block, is_cold: false, signatures: FxHashMap::default() }
    }

    fn params(&self) -> &[cl::Value] {
        self.function.dfg.block_params(self.block)
    }

    fn cursor(&mut self) -> FuncCursor<'_> {
        FuncCursor::new(self.function).at_bottom(self.block)
    }

    fn new_block(&mut self) -> cl::Block {
        self.function.dfg.make_block()
    }

    /// A block with one word as its parameter.
    fn new_join(&mut self) -> (cl::Block, cl::Value) {
        let block = self.new_block();
        (block, self.function.dfg.append_block_param(block, types::I64))
    }

    fn switch_to(&mut self, block: cl::Block) {
        self.function.layout.append_block(block);
        self.block = block;
        if self.is_cold {
            self.function.layout.set_cold(block);
        }
    }

    fn switch_to_cold(&mut self, block: cl::Block) {
        self.switch_to(block);
        self.function.layout.set_cold(block);
    }

    fn word(&mut self, word: impl TryInto<i64>) -> cl::Value {
        let word = word.try_into().ok().expect("an address fits 63 bits");
        self.cursor().ins().iconst(types::I64, word)
    }

    fn load(&mut self, base: cl::Value, offset: i32) -> cl::Value {
        self.cursor().ins().load(types::I64, cl::MemFlagsData::trusted(), base, offset)
    }

    fn load_from(&mut self, address: usize) -> cl::Value {
        let address = self.word(address);
        self.load(address, 0)
    }

    fn store(&mut self, value: cl::Value, base: cl::Value, offset: i32) {
        self.cursor().ins().store(cl::MemFlagsData::trusted(), value, base, offset);
    }

    /// Stores `words` in an array.
    fn fill(&mut self, address: usize, words: &[cl::Value]) {
        let array = self.word(address);
        (0..).zip(words).for_each(|(index, &word)| self.store(word, array, 8 * index));
    }

    fn jump(&mut self, target: cl::Block, args: &[cl::Value]) {
        let args: Vec<_> = args.iter().map(|&arg| cl::BlockArg::from(arg)).collect();
        self.cursor().ins().jump(target, &args);
    }

    fn branch(&mut self, condition: cl::Value, yes: cl::Block, no: cl::Block) {
        self.cursor().ins().brif(condition, yes, &[], no, &[]);
    }

    /// Goes to `other` if the truth of the condition is `sense`, and otherwise goes on.
    fn leave_if(&mut self, condition: cl::Value, sense: bool, other: cl::Block) {
        let next = self.new_block();
        if sense {
            self.branch(condition, other, next)
        } else {
            self.branch(condition, next, other)
        }
        self.switch_to(next);
    }

    fn import(&mut self, convention: CallConv, count: usize) -> cl::SigRef {
        let import = || self.function.import_signature(signature(convention, count));
        *self.signatures.entry((convention, count)).or_insert_with(import)
    }

    fn call(&mut self, convention: CallConv, code: cl::Value, args: &[cl::Value]) -> cl::Value {
        let signature = self.import(convention, args.len());
        let call = self.cursor().ins().call_indirect(signature, code, args);
        self.function.dfg.first_result(call)
    }

    /// Calls a function of the machine. The result of one that has none is junk.
    fn call_machine(&mut self, function: usize, args: &[cl::Value]) -> cl::Value {
        let (code, machine) = (self.word(function), self.word(self.addresses.machine));
        self.call(CallConv::SystemV, code, &[&[machine], args].concat())
    }
}

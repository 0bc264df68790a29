//! A graph as text. It shows no address, so it is the same on every run.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashMap;
use wb_runtime::Value;
use wb_runtime::tier::{Cause, Kinds};

use super::{Block, FloatOp, Flow, Graph, Id, Op, Type, Via};

struct Printer<'g> {
    graph: &'g Graph,
    order: Vec<Block>,
    /// The placed values, numbered in order.
    numbers: FxHashMap<Id, usize>,
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let order = Flow::new(self).order;
        let placed = order.iter().flat_map(|&it| self[it].params.iter().chain(&self[it].nodes));
        let numbers = placed.copied().filter(|&id| self[id].ty != Type::None).zip(0..).collect();
        let printer = Printer { graph: self, order, numbers };
        for &block in &printer.order {
            let param = |&id: &Id| format!("{}: {}", printer.operand(id), self[id].ty);
            let params: Vec<_> = self[block].params.iter().map(param).collect();
            writeln!(f, "{}({}):", printer.label(block), params.join(", "))?;
            for &id in &self[block].nodes {
                let result = printer.numbers.get(&id).map(|number| format!("v{number} = "));
                writeln!(f, "  {}{}", result.unwrap_or_default(), printer.node(id))?;
            }
        }
        Ok(())
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Type::Value(kinds) => write!(f, "{kinds:?}"),
            Type::Float => f.write_str("f64"),
            Type::Raw | Type::None => f.write_str("i64"),
        }
    }
}

impl Printer<'_> {
    fn label(&self, block: Block) -> String {
        format!("b{}", self.order.iter().position(|&it| it == block).unwrap_or(0))
    }

    fn operand(&self, id: Id) -> String {
        match (self.numbers.get(&id), self.graph[id].op) {
            (Some(number), _) => format!("v{number}"),
            (_, Op::Word(word)) if word == Value::FALSE.word() => "#f".into(),
            (_, Op::Word(word)) if word == Value::TRUE.word() => "#t".into(),
            (_, Op::Word(word)) if (word as i64).unsigned_abs() < 1 << 36 => {
                (word as i64).to_string()
            }
            (_, Op::Word(word)) if Kinds::of_immediate(word) == Kinds::SYMBOL => "symbol".into(),
            (_, Op::Word(_)) => "word".into(),
            (_, Op::Real(bits)) => format!("{:?}", f64::from_bits(bits)),
            (_, Op::Root(..)) => "constant".into(),
            _ => format!("({})", self.node(id)),
        }
    }

    fn node(&self, id: Id) -> String {
        let why = |cause| match cause {
            Cause::Guess(..) => "guess".into(),
            Cause::Unreached(..) => "unreached".into(),
            cause => format!("{cause:?}"),
        };
        let name = match self.graph[id].op {
            Op::Int(op) => format!("{op:?}"),
            Op::Float(FloatOp::Function(_)) => "float-function".into(),
            Op::Float(op) => format!("float-{op:?}"),
            Op::Compare(order) => format!("{order:?}"),
            Op::CompareFloats(order) => format!("float-{order:?}"),
            Op::Is(kinds) => format!("is-{kinds:?}"),
            Op::Fits(op) => format!("fits-{op:?}"),
            Op::Frame(index) => format!("frame@{}", self.graph.frames[index as usize].position),
            Op::Load(access) => format!("load[{}]", access.offset),
            Op::Store(access) => format!("store[{}]", access.offset),
            Op::Write(access) => format!("write[{}]", access.offset),
            Op::Allocate(_) => format!("new-{}", self.graph[id].ty),
            Op::Guard(true, _) => "guard".into(),
            Op::Guard(false, _) => "guard-not".into(),
            Op::Call(Via::Entry(_), _) => "call-known".into(),
            Op::Call(..) => "call".into(),
            Op::CallPrimitive(primitive, _) => {
                // SAFETY: primitives are static.
                let name = unsafe { (*primitive).name };
                format!("primitive:{name}")
            }
            Op::TailCall(_) => "tail-call".into(),
            Op::Jump(block) => format!("jump {}", self.label(block)),
            Op::Branch(yes, no) => format!("branch {} {}", self.label(yes), self.label(no)),
            Op::Exit(cause) => format!("exit {}", why(cause)),
            op => format!("{op:?}"),
        };
        let args = self.graph[id].args.iter().map(|&arg| self.operand(arg));
        std::iter::once(name.to_lowercase()).chain(args).collect::<Vec<_>>().join(" ")
    }
}

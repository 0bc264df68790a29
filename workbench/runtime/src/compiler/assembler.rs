//! Collects instructions, and resolves their jumps.

use smallvec::SmallVec;
use wb_datum::Span;

use crate::code::{Bytecode, Op, Site};
use crate::{Primitive, Root};

/// A place to jump to. Until the end, a jump holds this in place of its offset.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Label(pub i32);

#[derive(Default)]
pub(super) struct Assembler {
    ops: Vec<Op>,
    sites: Vec<Site>,
    labels: Vec<Option<u32>>,
    /// Whether something other than the last instruction leads to the next.
    at_target: bool,
    pub constants: Vec<Root>,
    /// The source of the instructions that are being emitted.
    pub span: Span,
}

impl Assembler {
    pub fn reserve(&mut self, count: usize) {
        self.ops.reserve(count);
        self.sites.reserve(count);
    }

    #[inline]
    pub fn emit(&mut self, op: Op) {
        self.emit_for(None, op);
    }

    /// Emits an instruction that falls back on `primitive`.
    #[inline]
    pub fn emit_for(&mut self, primitive: Option<&'static Primitive>, op: Op) {
        self.ops.push(op);
        self.sites.push(Site { span: self.span, primitive });
        self.at_target = false;
    }

    /// The position of the next instruction, at which a call can start.
    pub fn start_entry(&mut self) -> u32 {
        self.at_target = true;
        self.ops.len() as u32
    }

    pub fn new_label(&mut self) -> Label {
        self.labels.push(None);
        Label(self.labels.len() as i32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        if !self.at_target && matches!(self.ops.last(), Some(&Op::Jump(to)) if to == label.0) {
            self.ops.pop();
            self.sites.pop();
        }
        self.labels[label.0 as usize] = Some(self.start_entry());
    }

    /// Jumps to `label`, unless nothing leads here.
    pub fn jump(&mut self, label: Label) {
        if self.at_target || self.ops.last().is_none_or(Op::falls_through) {
            let is_back = self.labels[label.0 as usize].is_some();
            self.emit(if is_back { Op::Loop(label.0) } else { Op::Jump(label.0) });
        }
    }

    pub fn finish(mut self, entries: SmallVec<[u32; 2]>, frame_size: usize) -> Bytecode {
        // Going backward, each forward jump finds its target's own jump already resolved.
        for at in (0..self.ops.len()).rev() {
            let Some(&mut label) = self.ops[at].offset_mut() else { continue };
            let mut target = self.labels[label as usize].expect("each label is placed") as usize;
            if let (true, Some(&Op::Jump(onward))) = (target > at, self.ops.get(target)) {
                target += 1 + onward as usize;
            }
            *self.ops[at].offset_mut().expect("it jumps") = target as i32 - at as i32 - 1;
        }
        let (ops, sites) = (self.ops.into(), self.sites.into());
        Bytecode { ops, sites, entries, frame_size, _constants: self.constants }
    }
}

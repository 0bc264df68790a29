//! Follows the control flow of one clause.
//!
//! Every jump but a loop's goes forward, so taking instructions in order reaches each after all
//! that lead to it. Code that starts in an inner loop meets jumps back to heads that it has not
//! passed. It then follows the clause again from there, so that every loop has one way in.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_runtime::Value;
use wb_runtime::tier::{self, CLOSURE, Cause, Entry, Kinds, Profile, Reg};

use super::Builder;
use super::outline::Outline;
use crate::ir::{Args, Block, FrameShape, Id, Op, Type};

const MOST_NODES: usize = 30_000;
const MOST_NODES_PAST_LOOP: usize = 2_500;

/// A clause that is being compiled or inlined.
pub struct Activation<'v> {
    pub profile: &'v Profile,
    pub outline: Rc<Outline>,
    /// Whether it has feedback. If not, all of it is compiled.
    pub is_observed: bool,
    /// The position of the instruction in hand.
    pub at: usize,
    pub slots: Vec<Id>,
    /// Whether there has been a side effect since the last checkpoint.
    pub is_dirty: bool,
    /// The frame of the call that this is inlined in.
    pub caller: Option<Id>,
    pub wanted: Wanted,
    pub returns: Vec<Return>,
    /// The blocks in which a fast path has not applied, if there is another path to try.
    pub fallback: Option<Vec<Block>>,
    /// The paths that wait at later instructions, and at the heads of outer loops.
    ahead: BTreeMap<usize, Vec<Path>>,
    behind: BTreeMap<usize, Vec<Path>>,
    /// The block at the head of each open loop, with the slots that are its parameters.
    heads: FxHashMap<usize, (Block, Vec<usize>)>,
}

/// How many results the caller takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// The caller is another native frame.
    Unknown,
    One,
    Any,
    /// It is about to spread this many over registers.
    Exactly(usize),
}

/// A way out of an inlined clause: one value, or the number that is wanted exactly.
pub struct Return {
    pub block: Block,
    pub values: Args,
    pub is_dirty: bool,
}

/// A block that has no terminator yet.
struct Path {
    block: Block,
    slots: Vec<Id>,
}

impl<'v> Activation<'v> {
    pub fn new(entry: &'v Entry, outline: Rc<Outline>, nothing: Id, wanted: Wanted) -> Self {
        Activation {
            profile: entry.profile(),
            is_observed: entry.profile().feedback(entry.start).count > 0,
            at: entry.start,
            slots: vec![nothing; outline.slot_count()],
            outline,
            is_dirty: false,
            caller: None,
            wanted,
            returns: Vec::new(),
            fallback: None,
            ahead: BTreeMap::new(),
            behind: BTreeMap::new(),
            heads: FxHashMap::default(),
        }
    }
}

impl Builder<'_> {
    pub(super) fn get(&self, register: Reg) -> Id {
        self.frame.slots[register as usize]
    }

    pub(super) fn set(&mut self, register: Reg, value: Id) {
        self.frame.slots[register as usize] = value;
    }

    /// Builds all that can be reached from the instruction in hand.
    pub(super) fn walk(&mut self) {
        let path = Path { block: self.block, slots: self.frame.slots.clone() };
        let mut next = Some((self.frame.at, vec![path]));
        while let Some((at, paths)) = next {
            self.frame.at = at;
            self.join(paths);
            self.open_loop();
            self.covered += u64::from(self.frame.profile.feedback(at).count);
            self.frame.is_dirty = false;
            match self.is_full() {
                true => self.leave_to_interpreter(),
                false => self.instruction(),
            }
            next = self.frame.ahead.pop_first().or_else(|| {
                self.frame.heads.clear();
                self.frame.behind.pop_last()
            });
        }
    }

    /// Whether the rest is to be left out. Code that starts at a loop need not go far past it.
    fn is_full(&self) -> bool {
        let is_past = self.callers.is_empty() && !self.purpose.contains(&self.frame.at);
        self.graph.node_count() > if is_past { MOST_NODES_PAST_LOOP } else { MOST_NODES }
    }

    fn join(&mut self, mut paths: Vec<Path>) {
        if paths.len() == 1 {
            let path = paths.remove(0);
            return (self.block, self.frame.slots) = (path.block, path.slots);
        }
        let (outline, at) = (self.frame.outline.clone(), self.frame.at);
        let differs = |&slot: &usize| paths.iter().any(|it| it.slots[slot] != paths[0].slots[slot]);
        let merged: Vec<_> = outline.live_slots(at).filter(differs).collect();
        self.block = self.graph.new_block();
        self.graph[self.block].is_cold = paths.iter().all(|path| self.graph[path.block].is_cold);
        self.frame.slots.clone_from(&paths[0].slots);
        for &slot in &merged {
            let kinds =
                paths.iter().fold(Kinds::NONE, |all, it| all | self.graph.kinds(it.slots[slot]));
            self.frame.slots[slot] = self.graph.add_param(self.block, Type::Value(kinds));
        }
        paths.iter().for_each(|path| self.jump(path, self.block, &merged));
        self.checkpoint(at);
    }

    fn jump(&mut self, path: &Path, target: Block, slots: &[usize]) {
        let args: Args = slots.iter().map(|&slot| path.slots[slot]).collect();
        let jump = self.graph.add(Op::Jump(target), &args, Type::None);
        self.graph[path.block].nodes.push(jump);
    }

    fn open_loop(&mut self) {
        let (outline, at) = (self.frame.outline.clone(), self.frame.at);
        let Some(&end) = outline.loops.get(&at) else { return };
        let changes = outline.changes(self.frame.profile, at);
        // A box that is live at the head is the same on every turn, though a way out may reuse
        // its register.
        let is_cell =
            |it: usize| it < outline.size && outline.content_slot(at, it as Reg).is_some();
        let changing: Vec<_> =
            outline.live_slots(at).filter(|&it| changes[it] && !is_cell(it)).collect();
        let entrance = Path { block: self.block, slots: self.frame.slots.clone() };
        self.block = self.graph.new_block();
        self.jump(&entrance, self.block, &changing);
        for &slot in &changing {
            self.frame.slots[slot] = self.graph.add_param(self.block, Type::ANY);
        }
        let may_hoist = self.may_guess && self.frame.profile.feedback(end).failures == 0;
        self.graph[self.block].hoisting =
            may_hoist.then_some(Cause::Guess(self.frame.profile, end as u32));
        self.frame.heads.insert(at, (self.block, changing));
        self.checkpoint(at);
        self.place(Op::Poll, &[], Type::None);
    }

    /// Ends the path in hand at the instruction `target`.
    pub(super) fn go_to(&mut self, target: usize) {
        let target = self.skip_settled_jumps(target);
        if self.frame.is_dirty {
            self.checkpoint(target);
        }
        let path = Path { block: self.block, slots: self.frame.slots.clone() };
        if target > self.frame.at {
            self.frame.ahead.entry(target).or_default().push(path);
        } else if let Some((head, slots)) = self.frame.heads.get(&target).cloned() {
            self.jump(&path, head, &slots);
        } else {
            self.frame.behind.entry(target).or_default().push(path);
        }
    }

    /// Follows tests of constants before paths are joined, so that an inlined predicate costs
    /// no boolean.
    fn skip_settled_jumps(&self, mut at: usize) -> usize {
        while !self.frame.outline.loops.contains_key(&at) {
            let op = self.frame.profile.ops()[at];
            let jumps = match op {
                tier::Op::Jump(_) => true,
                tier::Op::IfWord(sense, it) => match self.graph.as_word(self.get(it.a)) {
                    Some(word) => (word == i64::from(it.b as i32)) == sense,
                    None => break,
                },
                _ => break,
            };
            let next = op.target(at).filter(|_| jumps).unwrap_or(at + 1);
            if self.is_unreached(next) {
                break;
            }
            at = next;
        }
        at
    }

    fn is_unreached(&self, at: usize) -> bool {
        let feedback = self.frame.profile.feedback(at);
        self.may_guess && self.frame.is_observed && feedback.count == 0 && feedback.surprises == 0
    }

    /// Goes to one of two instructions. One that has never run is left to the interpreter.
    pub(super) fn go_to_either(&mut self, test: Id, yes: usize, no: usize) {
        let (profile, is_dirty) = (self.frame.profile, self.frame.is_dirty);
        let unreached = |at: usize| Cause::Unreached(profile, at as u32);
        let count = |at: usize| profile.feedback(at).count;
        let sides = [(true, yes, no), (false, no, yes)];
        let sure = sides.iter().find(|it| self.is_unreached(it.2) && !self.is_unreached(it.1));
        if let Some(&(sense, taken, other)) = sure.filter(|_| !is_dirty) {
            if self.guard(test, sense, unreached(other)).is_some() {
                self.go_to(taken);
            }
            return;
        }
        for (block, (_, target, other)) in self.branch(test).into_iter().zip(sides) {
            let Some(block) = block else { continue };
            self.block = block;
            if self.is_unreached(target) {
                if is_dirty {
                    self.checkpoint(target);
                }
                self.place(Op::Exit(unreached(target)), &[], Type::None);
            } else {
                self.graph[block].is_cold |= count(target) < count(other) / 64;
                self.go_to(target);
            }
        }
    }

    /// Makes the instruction `at` the one that guards go back to.
    pub(super) fn checkpoint(&mut self, at: usize) {
        let frame = self.describe(at, at, Reg::MAX);
        self.place(Op::Checkpoint, &[frame], Type::None);
    }

    /// The frame at the instruction `at`, with the registers below `limit` that are live at `live_at`.
    pub(super) fn describe(&mut self, at: usize, live_at: usize, limit: Reg) -> Id {
        let outline = self.frame.outline.clone();
        let registers: Vec<_> = outline.live_registers(live_at).filter(|&it| it < limit).collect();
        let mut args = Args::new();
        for &register in &registers {
            let value = match outline.content_slot(live_at, register) {
                Some(slot) if self.is_virtual_cell(register) => {
                    self.allocate(Kinds::BOX, &[self.frame.slots[slot]])
                }
                _ if register == CLOSURE => self.closure_for_frames(),
                _ => self.get(register),
            };
            args.push(value);
        }
        args.extend(self.frame.caller);
        self.graph.frames.push(FrameShape {
            op: &self.frame.profile.ops()[at],
            position: at,
            registers,
        });
        self.graph.add(Op::Frame(self.graph.frames.len() as u32 - 1), &args, Type::None)
    }

    /// The running closure, or a constant that will do as well.
    pub(super) fn closure_for_frames(&mut self) -> Id {
        match self.frame.profile.stand_in() {
            Some(closure) => self.constant(closure.get(self.cx)),
            None => self.get(CLOSURE),
        }
    }

    /// Whether a private box is made only if the frame is rebuilt. One that the interpreter made
    /// is kept up to date, since a continuation may share it.
    pub(super) fn is_virtual_cell(&self, register: Reg) -> bool {
        self.graph[self.get(register)].op == Op::Word(Value::FALSE.word())
    }
}

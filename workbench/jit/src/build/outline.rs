//! What is worked out about a clause before its instructions are followed.
//!
//! The builder keeps a *slot* for each register, and a second for each register that holds the
//! private box of an assigned variable: the box's content. So such a variable is an SSA value.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wb_runtime::tier::{CLOSURE, Entry, Liveness, Op, Profile, Reg, Sharing};

const MOST_REGISTERS: usize = 768;
const MOST_INSTRUCTIONS: usize = 1_000_000;

pub struct Outline {
    pub size: usize,
    live: Liveness,
    cells: Option<Liveness>,
    /// For the head of each loop, the position of the last jump back to it.
    pub loops: FxHashMap<usize, usize>,
}

/// The outline of each clause that has been looked at, by its first instruction. A long clause
/// may have many loops that are compiled one by one.
#[derive(Default)]
pub struct Outlines(FxHashMap<*const Op, Option<Rc<Outline>>>);

impl Outlines {
    pub fn get(&mut self, entry: &Entry) -> Option<Rc<Outline>> {
        let first = &entry.profile().ops()[entry.profile().extent(entry.start).start];
        self.0.entry(first).or_insert_with(|| Outline::of(entry).map(Rc::new)).clone()
    }
}

impl Outline {
    /// `None` if the clause is too large.
    fn of(entry: &Entry) -> Option<Outline> {
        let profile = entry.profile();
        let (ops, extent) = (profile.ops(), profile.extent(entry.start));
        // A frame has room for the largest clause, or the largest of a module's forms.
        let mut size = entry.parameters.unwrap_or(0) + 2;
        for (at, op) in extent.clone().zip(&ops[extent.clone()]).take(MOST_INSTRUCTIONS) {
            profile.for_each_read(at, |register| size = size.max(register as usize + 1));
            size = size.max(op.writes().end as usize);
        }
        if size > MOST_REGISTERS || extent.len() > MOST_INSTRUCTIONS {
            return None;
        }
        let is_cell = |op: &Op| matches!(op, Op::MakeCell(Sharing::Private, _));
        let cells = match ops[extent.clone()].iter().any(is_cell) {
            true => Some(Liveness::of_private_cells(ops, extent.clone(), size)?),
            false => None,
        };
        let live = profile.liveness(extent.clone(), size)?;
        let jumps_back = extent.filter(|&at| matches!(ops[at], Op::Loop(_)));
        let loops = jumps_back.filter_map(|at| Some((ops[at].target(at)?, at))).collect();
        Some(Outline { size, live, cells, loops })
    }

    /// The position of the last instruction in the loop at `head`. An inner loop may end after
    /// the last jump back, and lead from there to it.
    pub fn last_of_loop(&self, head: usize) -> usize {
        let (mut at, mut last) = (head, head);
        while at <= last {
            last = self.loops.get(&at).map_or(last, |&end| last.max(end));
            at += 1;
        }
        last
    }

    /// Whether each slot may change in the loop at `head`.
    pub fn changes(&self, profile: &Profile, head: usize) -> Vec<bool> {
        let ops = &profile.ops()[head..=self.last_of_loop(head)];
        let mut changes = vec![false; 2 * self.size];
        for op in ops {
            op.writes().for_each(|register| changes[register as usize] = true);
            if let Op::Store(Sharing::Private, it) | Op::MakeCell(Sharing::Private, it) = op {
                changes[self.size + it.dst as usize] = true;
            }
        }
        changes
    }

    pub fn slot_count(&self) -> usize {
        if self.cells.is_some() { 2 * self.size } else { self.size }
    }

    pub fn live_registers(&self, at: usize) -> impl Iterator<Item = Reg> {
        (CLOSURE..self.size as Reg).filter(move |&register| self.live.is_live(at, register))
    }

    /// The slot for the content of a register's box, if it holds a private one that is live.
    pub fn content_slot(&self, at: usize, register: Reg) -> Option<usize> {
        self.cells.as_ref()?.is_live(at, register).then_some(self.size + register as usize)
    }

    pub fn live_slots(&self, at: usize) -> impl Iterator<Item = usize> {
        let slots = move |register| [Some(register as usize), self.content_slot(at, register)];
        self.live_registers(at).flat_map(slots).flatten()
    }
}

//! What is worked out about a clause before its instructions are followed.
//!
//! The builder keeps a *slot* for each register, and a second for each register that holds the
//! private box of an assigned variable: the box's content. So such a variable is an SSA value.

use rustc_hash::FxHashMap;
use wb_runtime::tier::{CLOSURE, Entry, Liveness, Op, Reg, Sharing};

const MOST_REGISTERS: usize = 768;
const MOST_INSTRUCTIONS: usize = 20_000;

pub struct Outline {
    pub size: usize,
    live: Liveness,
    cells: Option<Liveness>,
    /// By the position of its head.
    pub loops: FxHashMap<usize, Loop>,
    /// How many of its instructions have been seen to run, or how many it has if none has.
    pub weight: usize,
    pub is_observed: bool,
}

pub struct Loop {
    /// The position of the last jump back to its head.
    pub end: usize,
    /// Whether each slot may change in it.
    pub changes: Vec<bool>,
}

impl Outline {
    /// `None` if the clause is too large.
    pub fn of(entry: &Entry) -> Option<Outline> {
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
        let is_observed = profile.feedback(entry.start).count > 0;
        let mut outline = Outline {
            size,
            live: profile.liveness(extent.clone(), size)?,
            cells,
            loops: FxHashMap::default(),
            weight: extent
                .clone()
                .filter(|&at| !is_observed || profile.feedback(at).count > 0)
                .count(),
            is_observed,
        };
        let jumps_back = extent.filter(|&at| matches!(ops[at], Op::Loop(_)));
        let jumps_back: Vec<_> =
            jumps_back.filter_map(|at| Some((ops[at].target(at)?, at))).collect();
        for &(head, end) in jumps_back.iter().rev() {
            if !outline.loops.contains_key(&head) {
                // An inner loop may end later, and lead from there to this one's end.
                let widen = |last: usize, &(inner, end): &(usize, usize)| {
                    if (head..=last).contains(&inner) { last.max(end) } else { last }
                };
                let mut last = end;
                while let wider = jumps_back.iter().fold(last, widen)
                    && wider > last
                {
                    last = wider;
                }
                let changes = outline.changes(&ops[head..=last]);
                outline.loops.insert(head, Loop { end, changes });
            }
        }
        Some(outline)
    }

    fn changes(&self, ops: &[Op]) -> Vec<bool> {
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

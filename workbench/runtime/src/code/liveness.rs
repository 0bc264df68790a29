//! Which registers may still be read, at each instruction.
//!
//! The collector clears the others, so that a variable which is no longer needed, such as the
//! head of a stream, keeps nothing alive. Native code keeps only these.

use std::ops::Range;

use super::{CLOSURE, Op, Reg, Sharing};

/// A set of registers for each of some instructions.
pub struct Liveness {
    first: usize,
    /// The words in each set.
    width: usize,
    bits: Vec<u64>,
}

impl Liveness {
    /// Which of the first `size` registers are live in `range`, which no jump leaves. `None`
    /// if loops are nested too deeply to tell in linear time.
    pub(crate) fn of_registers(ops: &[Op], range: Range<usize>, size: usize) -> Option<Liveness> {
        Liveness::solve(ops, range, size, |op, read| {
            (0..=CLOSURE).for_each(&mut *read);
            op.for_each_read(read);
        })
    }

    /// The same, for the registers that hold the private box of a variable.
    pub fn of_private_cells(ops: &[Op], range: Range<usize>, size: usize) -> Option<Liveness> {
        Liveness::solve(ops, range, size, |op, read| match op {
            Op::Load(Sharing::Private, it) => read(it.src),
            Op::Store(Sharing::Private, it) => read(it.dst),
            _ => {}
        })
    }

    fn solve(
        ops: &[Op],
        range: Range<usize>,
        size: usize,
        reads: impl Fn(&Op, &mut dyn FnMut(Reg)),
    ) -> Option<Liveness> {
        const MOST_PASSES: usize = 64;
        let width = size.div_ceil(64);
        let mut live = Liveness { first: range.start, width, bits: vec![0; range.len() * width] };
        let mut set = vec![0; width];
        for _ in 0..MOST_PASSES {
            let (mut changed, mut loops) = (false, false);
            for (at, op) in range.clone().zip(&ops[range.clone()]).rev() {
                set.fill(0);
                for next in op.falls_through().then_some(at + 1).into_iter().chain(op.target(at)) {
                    set.iter_mut().zip(live.before(next)).for_each(|(word, more)| *word |= more);
                    loops |= next <= at;
                }
                op.writes().for_each(|register| put(&mut set, register, false));
                reads(op, &mut |register| put(&mut set, register, true));
                changed |= live.before(at) != set;
                live.bits[(at - live.first) * width..][..width].copy_from_slice(&set);
            }
            if !(changed && loops) {
                return Some(live);
            }
        }
        None
    }

    pub(super) fn before(&self, at: usize) -> &[u64] {
        &self.bits[(at - self.first) * self.width..][..self.width]
    }

    /// Whether `register` may be read from the instruction `at` on.
    pub fn is_live(&self, at: usize, register: Reg) -> bool {
        self.before(at)[register as usize / 64] >> (register % 64) & 1 != 0
    }
}

fn put(set: &mut [u64], register: Reg, member: bool) {
    if let Some(word) = set.get_mut(register as usize / 64) {
        *word = *word & !(1 << (register % 64)) | u64::from(member) << (register % 64);
    }
}

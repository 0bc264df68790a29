//! What places that can change are known to hold. Nothing is known at the head of a loop.

use crate::ir::{Access, Graph, Id, Op, Region, Width};

const MOST_PLACES: usize = 48;

#[derive(Clone, Default)]
pub struct Memory(Vec<(Id, Access, Id)>);

impl Memory {
    pub fn find(&self, base: Id, access: Access) -> Option<Id> {
        self.0.iter().rev().find(|it| (it.0, it.1) == (base, access)).map(|it| it.2)
    }

    /// Forgets what another path to the same place does not know.
    pub fn retain_shared(&mut self, other: &Memory) {
        self.0.retain(|place| other.0.contains(place));
    }

    /// Takes account of a node that stays in the graph.
    pub fn apply(&mut self, graph: &Graph, id: Id) {
        let args = &graph[id].args;
        match graph[id].op {
            Op::Load(access) if access.region != Region::Fixed => {
                self.0.push((args[0], access, id))
            }
            Op::Store(access) | Op::Write(access) => {
                self.0.retain(|&(base, other, _)| !may_alias((args[0], access), (base, other)));
                // A narrow store drops bits.
                if matches!(access.width, Width::Word | Width::Float) {
                    self.0.push((args[0], access, args[1]));
                }
            }
            Op::Allocate(shape) if shape.header.is_some() => {
                let is_vector = graph.kinds(id) == wb_runtime::tier::Kinds::VECTOR;
                let region = if is_vector { Region::Items } else { Region::Field };
                let slot = |(index, &value)| {
                    (id, Access::new(shape.offset(index), Width::Word, region), value)
                };
                self.0.extend(args.iter().enumerate().map(slot));
            }
            Op::Call(..) | Op::CallPrimitive(..) => self.0.clear(),
            _ => {}
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_PLACES));
    }
}

fn may_alias((a, first): (Id, Access), (b, second): (Id, Access)) -> bool {
    first.region == second.region
        && match first.region {
            Region::Fixed | Region::Elements => true,
            Region::Field => first.offset == second.offset,
            Region::Items => a != b || first.offset == second.offset,
            Region::Static => a == b && first.offset == second.offset,
        }
}

//! What places that can change are known to hold.

use rustc_hash::FxHashSet;
use wb_runtime::tier::layout::tag;

use crate::ir::{Access, Block, Graph, Id, Op, Region, Width};

const MOST_PLACES: usize = 48;

#[derive(Clone, Default)]
pub struct Memory(Vec<(Id, Access, Id)>);

/// The stores in some blocks. `None` if there is a call, which may store anywhere.
pub struct Effects(Option<Vec<(Id, Access)>>);

impl Effects {
    pub fn of(graph: &Graph, blocks: &FxHashSet<Block>) -> Effects {
        let mut stores = Vec::new();
        for node in blocks.iter().flat_map(|&block| &graph[block].nodes).map(|&id| &graph[id]) {
            match node.op {
                Op::Store(access) | Op::Write(access) => {
                    stores.push((graph.resolve(node.args[0]), access))
                }
                Op::Call(..) | Op::CallPrimitive(..) => return Effects(None),
                _ => {}
            }
        }
        Effects(Some(stores))
    }

    /// Whether they leave a place as it was.
    pub fn spare(&self, base: Id, access: Access) -> bool {
        let misses =
            |stores: &Vec<_>| !stores.iter().any(|&store| may_alias(store, (base, access)));
        access.region == Region::Fixed || self.0.as_ref().is_some_and(misses)
    }
}

impl Memory {
    pub fn retain_spared(&mut self, effects: &Effects) {
        self.0.retain(|&(base, access, _)| {
            access.region != Region::Fixed && effects.spare(base, access)
        });
    }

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
                if shape.tag == tag::OBJECT {
                    self.0.push((id, Access::STATE, id));
                }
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
